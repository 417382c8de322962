// A painted colour map into region labels.
#pragma once

#include <array>

#include "image/image.h"
#include "image/read.h"

namespace vegbake::impl {

/// Part of a row as 0xrrggbb, from 8 or 16-bit channels.
void read_colors(const std::array<Channel, 3>& rgb, std::int32_t x0, std::int32_t row,
                 std::span<std::uint32_t> colors);

/// Labels the window that `need` gives, with rows in the file's order.
Raster label_regions(const Image& image, const RegionPalette& palette, const Need& need, const Jobs& jobs,
                     std::vector<Warning>& warnings);

}  // namespace vegbake::impl
