#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "format/header.h"

namespace vegbake::impl {

/// For each part of the header's area, a hash of all that decides its cells and funnels: the release,
/// the seed, the rules, its rectangle, and the maps' values within reach of it.
std::vector<std::uint64_t> square_keys(const World& world, const Header& header, const MapReach& reach,
                                       std::span<const Rect> parts, const Jobs& jobs);

/// The hash that belongs to `key` for a rectangle.
std::uint64_t derive_for(std::uint64_t key, const Rect& rect);

}  // namespace vegbake::impl
