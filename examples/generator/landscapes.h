// The ground of the two examples. Both come out the same, bit for bit, on every platform.
#pragma once

#include <cstdint>

#include "grid.h"

namespace vegbake::examples {

enum class Region : std::uint8_t { offshore, coast, meadow, marsh, forest, heath };

/// A square kilometre at one sample a metre, with the sea at height 0.
struct Island {
    Grid heights;
    Grid sand, rock, road, river;  ///< 0..1.
    Grid regions;                  ///< Each sample is a Region.
};
Island make_island();

/// The heights of a glacial valley 2 km long, which runs from west to east.
Grid make_alpine_valley();

}  // namespace vegbake::examples
