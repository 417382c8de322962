#pragma once

#include <vector>

#include "format/header.h"

namespace vegbake::impl {

/// Samples along a digested tile's side.
inline constexpr std::int32_t digest_tile_size = 256;

/// Digests the tiles of every map that can matter to the plants of `area`, in the header's order.
/// The tiles of the parts of a rectangle are together those of the rectangle.
std::vector<TileDigest> digest_maps(const World& world, const Rect& area, const MapReach& reach,
                                    const Jobs& jobs);

}  // namespace vegbake::impl
