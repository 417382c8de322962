// Heights that can only be a marker of holes, which neither the file nor the rules declare.
#pragma once

#include "image/image.h"
#include "image/source.h"

namespace vegbake::impl {

/// The pixels to look at.
struct Sweep {
    Rect area;
    std::int32_t row_step = 1;
};

struct StrayMarker {
    double nodata = 0;  ///< As the rules should write it.
    std::string message;
};

/// The first in row order. `declared` says that the file or the rules name a marker of their own.
std::optional<StrayMarker> find_stray_marker(const Raster& heights, const ImageSource& source, bool declared,
                                             const Sweep& sweep, const Jobs& jobs);

}  // namespace vegbake::impl
