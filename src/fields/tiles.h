// How a sampler finds the tile of each point without taking the store's lock.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/lattice.h"
#include "core/tile_cache.h"

namespace vegbake::impl {

/// No two tiles of an 8 by 8 block share one.
constexpr std::uint32_t slot_of(std::int32_t x, std::int32_t z) {
    return static_cast<std::uint32_t>((x & 7) | (z & 7) << 3);
}

/// The tiles that one thread used last.
template <class Tile>
class RecentTiles {
public:
    explicit RecentTiles(TileCache<Tile>& cache) : cache_(cache) {}

    /// The tile is valid until a call for another grid or for the same slot. `compute` takes the
    /// tile's x and z, and must not use this object.
    template <class Compute>
    const Tile& get(const TileKey& key, const Compute& compute) {
        if (entries_.empty()) entries_.resize(count);
        Entry& entry = entries_[(key.grid + slot_of(key.x, key.z)) % count];
        if (entry.key != key || !entry.tile) {
            entry.tile = cache_.get(key, [&] { return compute(key.x, key.z); });
            entry.key = key;
        }
        return *entry.tile;
    }

private:
    static constexpr std::size_t count = 1024;
    struct Entry {
        TileKey key;
        std::shared_ptr<const Tile> tile;
    };
    TileCache<Tile>& cache_;
    std::vector<Entry> entries_;
};

/// Keeps a `View` of each tile that one pass over a batch has met. Tiles are 2^shift units wide.
template <class View>
class TileViews {
public:
    explicit TileViews(int shift)
        : shift_(shift), corner_mask_(std::bit_cast<std::uint64_t>(Point{-(1 << shift), -(1 << shift)})) {
        corners_.fill(~std::uint64_t{0});
    }

    /// `open` gives the view of the tile at an x and z.
    template <class Open>
    const View& at(Point point, std::uint32_t slot, const Open& open) {
        const std::uint64_t corner = std::bit_cast<std::uint64_t>(point) & corner_mask_;
        if (corners_[slot] != corner) [[unlikely]] {
            views_[slot] = open(point.x >> shift_, point.z >> shift_);
            corners_[slot] = corner;
        }
        return views_[slot];
    }

    template <class Open>
    const View& at(Point point, const Open& open) {
        return at(point, slot_of(point.x >> shift_, point.z >> shift_), open);
    }

private:
    int shift_;
    std::uint64_t corner_mask_;
    std::array<std::uint64_t, 64> corners_;
    std::array<View, 64> views_;
};

}  // namespace vegbake::impl
