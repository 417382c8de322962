// What the fuzz targets of the image readers share.
#pragma once

#include "image/read.h"

namespace vegbake::test {

/// Reads the image in several ways. Each gives an error that names it, or a raster that can be sampled.
inline void check_maps(const impl::Files& files, const impl::ImageSource& source) {
    std::vector<impl::MapRequest> requests(4, {source});
    requests[0].source.use = impl::ImageSource::Use::height;
    requests[0].source.scale = 1;
    requests[1].source.channel = std::string("a");
    requests[1].source.flip_y = true;
    requests[2].source.encoding = impl::ImageSource::Encoding::terrain_rgb;
    requests[3].palette = {{{"dark", {0, 0, 0}}, {"grey", {128, 128, 128}}, {"light", {255, 255, 255}}}};
    // A small window keeps a small file of a huge flat image quick.
    for (const impl::MapResult& map : read_maps(files, requests, {.window_x = {0, 0}, .window_z = {0, 0}})) {
        if (map.error) {
            impl::ensure(map.error->starts_with("map"), "an error starts with the file's name");
            continue;
        }
        for (const std::int32_t row : {0, map.raster.height - 1}) {
            for (const std::int32_t column : {0, map.raster.width - 1}) {
                impl::ensure(!std::isinf(map.raster.at(column, row)), "a value is finite or a hole");
            }
        }
    }
}

}  // namespace vegbake::test
