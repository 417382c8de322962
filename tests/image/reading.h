// What the tests of maps share.
#pragma once

#include <cmath>

#include "fixtures.h"
#include "image/read.h"
#include "support/catch.h"

namespace vegbake::test {

using impl::ImageSource;
using impl::MapResult;

/// Files in memory.
struct Folder : impl::MemoryFiles {
    void put(const std::string& path, std::string content) { add(path, impl::own_bytes(std::move(content))); }

    [[nodiscard]] MapResult map(const ImageSource& source, const impl::ReadOptions& options = {}) const {
        return impl::read_maps(*this, std::vector<impl::MapRequest>{{source}}, options)[0];
    }
};

inline MapResult map_of(const ImageSource& source, std::string content) {
    Folder folder;
    folder.put(source.path, std::move(content));
    return folder.map(source);
}

/// Asks for samples as they are stored.
inline ImageSource unscaled(const std::string& path, std::optional<std::string> channel = {}) {
    return {.path = path, .channel = std::move(channel), .scale = 1};
}

inline ImageSource as_heights(const std::string& path) {
    return {.path = path, .use = ImageSource::Use::height};
}

/// "exact", or what the first difference is.
inline std::string compared(const MapResult& map, int width, int height, const Truth& truth,
                            int channel = 0) {
    if (map.error) return *map.error;
    if (map.raster.width != width || map.raster.height != height) {
        return fmt::format("{} x {} pixels", map.raster.width, map.raster.height);
    }
    for (int z = 0; z < height; ++z) {
        for (int x = 0; x < width; ++x) {
            const float read = map.raster.at(x, z);
            const auto wanted = static_cast<float>(truth(x, z, channel));
            if (std::isfinite(wanted) ? read != wanted : !std::isnan(read)) {
                return fmt::format("{} at {},{} for {}", read, x, z, wanted);
            }
        }
    }
    return "exact";
}

inline std::string refusal(const MapResult& map) {
    return map.error.value_or("it was read");
}

/// Each as "code: message".
inline std::string warnings_of(const MapResult& map) {
    std::string text = map.error.value_or("");
    for (const Warning& warning : map.warnings)
        text += fmt::format("{}: {}\n", warning.code, warning.message);
    return text;
}

}  // namespace vegbake::test
