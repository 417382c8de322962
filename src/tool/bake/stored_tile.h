// The bytes of what the cache keeps for one tile: one layer's plants and losses, the finished cells, or a
// summary of them. They are private to one release.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bake/patch.h"
#include "placement/blocks/tiling.h"

namespace vegbake::impl {

/// Goes up with any change to these bytes.
inline constexpr std::uint64_t stored_tile_layout = 5;

/// A tile is cut into 2^this columns, and as many rows. Those of the smallest are one cell wide.
inline constexpr int strips_shift = stored_tile_shift - cell_shift;

/// The keys of its columns and rows, by turns. 0 stands for none.
using StripKeys = std::array<std::uint64_t, 2 << strips_shift>;

struct StoredLayer {
    StripKeys strips{};
    GrownLayer grown;
};

struct StoredSummary {
    std::uint64_t cells = 0;            ///< Their key, or 0 if there are none.
    std::vector<std::uint64_t> layers;  ///< The keys of those that they were made from.
    PatchAccount account;
};

std::vector<std::uint8_t> pack_layer(const StoredLayer& stored);
std::vector<std::uint8_t> pack_cells(std::span<const EncodedCell> cells);
std::vector<std::uint8_t> pack_summary(const StoredSummary& summary);

// These give nothing if the bytes are too few.
std::optional<StoredLayer> unpack_layer(std::span<const std::uint8_t> bytes);
std::optional<std::vector<EncodedCell>> unpack_cells(std::span<const std::uint8_t> bytes);
std::optional<StoredSummary> unpack_summary(std::span<const std::uint8_t> bytes);

}  // namespace vegbake::impl
