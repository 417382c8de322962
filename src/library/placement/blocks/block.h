// A block is a rectangle of one layer that is grown at once. Any part of it equals that part grown alone, so
// a request can be pieced together from the blocks that earlier ones left.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/tile_cache.h"
#include "placement/place.h"

namespace vegbake::impl {

/// A layer's plants, indexed by cell.
class Block {
public:
    Block(const Rect& area, const Layer& layer, GrownLayer&& grown);

    /// Appends them cell by cell, and within a cell species by species.
    void append_within(const Rect& area, Buffer<Stem>& out) const;

    /// The cell is one of the block's.
    [[nodiscard]] std::span<const Loss> losses_in(Cell cell) const;

    [[nodiscard]] std::size_t bytes() const {
        return stems_.capacity() * sizeof(Stem) + (starts_.capacity() + loss_starts_.capacity()) * 4 +
               losses_.capacity() * sizeof(Loss);
    }

private:
    [[nodiscard]] std::size_t index_of(Cell cell) const {
        return static_cast<std::size_t>((cell.z - cells_.z0) * cells_.width() + (cell.x - cells_.x0));
    }

    Rect cells_;
    Buffer<Stem> stems_;
    std::vector<Loss> losses_;
    /// Each cell's first, and then the end. Empty where there are none at all.
    std::vector<std::uint32_t> starts_, loss_starts_;
};

struct BlockKey {
    std::uint64_t signature = 0;  ///< Of all that decides the layer's plants.
    Rect rect;
    Rect tallied;  ///< Where its losses are counted.

    bool operator==(const BlockKey&) const = default;
    [[nodiscard]] std::uint64_t hash() const {
        return derive(derive(signature, rect.x0, rect.z0), rect.x1, rect.z1);
    }
};

struct BlockPart {
    BlockKey key;
    Rect rect;
};

/// Cuts `wanted.rect` into parts of the `kept` blocks, and of new ones for the rest. Growing a block is taken
/// to cost its area with `margin`.
std::vector<BlockPart> cover(std::span<const BlockKey> kept, const BlockKey& wanted, std::int32_t margin);

/// The same with the blocks that a cache holds.
template <class Tile>
std::vector<BlockPart> cover(TileCache<Tile, BlockKey>& cache, const BlockKey& wanted, std::int32_t margin) {
    const auto serves = [&](const BlockKey& key) {
        return key.signature == wanted.signature && !intersection(key.rect, wanted.rect).empty();
    };
    return cover(cache.keys_where(serves), wanted, margin);
}

/// Joins rectangles into their hull wherever that costs less, if each costs its area with a margin.
/// Ground in `barren`, whose parts do not overlap, costs nothing.
std::vector<Rect> joined(std::vector<Rect> rects, std::int32_t margin, std::span<const Rect> barren = {});

}  // namespace vegbake::impl
