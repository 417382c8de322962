// What an image's samples stand for.
#pragma once

#include "image/image.h"
#include "image/source.h"

namespace vegbake::impl {

/// The source's channel with its scale, offset and holes, and with rows still in the file's order.
Raster map_values(const Image& image, const ImageSource& source, std::vector<Warning>& warnings);

/// The least and greatest value that is no hole, from about a million samples at most.
std::optional<Range> sampled_range(const Raster& raster);

}  // namespace vegbake::impl
