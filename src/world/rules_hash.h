#pragma once

#include <cstdint>

#include "world/world.h"

namespace vegbake::impl {

/// A hash of everything in a world that can change the instance file, except the seed and the maps'
/// values. Paths, encodings, `expect` and `allow` play no part.
std::uint64_t hash_rules(const World& world);

}  // namespace vegbake::impl
