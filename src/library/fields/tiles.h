// How a sampler finds the tile of each point, seldom taking a lock.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "core/lattice.h"
#include "core/tile_cache.h"

namespace vegbake::impl {

/// No two tiles of an 8 by 8 block share one.
constexpr std::uint32_t slot_of(std::int32_t x, std::int32_t z) {
    return static_cast<std::uint32_t>((x & 7) | (z & 7) << 3);
}

/// Keeps the results of a pure function of a TileKey, in pages of 8 by 8 tiles: a search of the cache
/// for each tile would cost more than many tiles do. Thread-safe.
template <class Tile>
class TilePages {
public:
    /// Its tiles are computed one by one, where they are first needed.
    class Page {
    public:
        [[nodiscard]] std::size_t bytes() const { return sizeof(Content); }

    private:
        friend TilePages;
        struct Content {
            typename TileCache<Page>::Entry* entry = nullptr;
            std::atomic<std::uint64_t> ready{0};
            std::array<Tile, 64> tiles;
            std::mutex mutex;
            std::condition_variable finished;
            std::uint64_t under_way = 0;
        };
        std::unique_ptr<Content> content_ = std::make_unique<Content>();
    };

    explicit TilePages(std::size_t budget_bytes) : pages_(budget_bytes) {}

    static constexpr TileKey page_key(const TileKey& key) { return {key.grid, key.x >> 3, key.z >> 3}; }

    std::shared_ptr<const Page> page_of(const TileKey& key) {
        const auto entry = pages_.entry(page_key(key));
        const auto blank = [&] {
            Page page;
            page.content_->entry = entry.get();
            return page;
        };
        return {entry, pages_.tile_of(*entry, blank).get()};
    }

    /// `compute` may get other tiles, provided that none of them needs this one.
    template <class Compute>
    const Tile& get(const Page& page, const TileKey& key, const Compute& compute) {
        typename Page::Content& content = *page.content_;
        const std::uint32_t slot = slot_of(key.x, key.z);
        if ((content.ready.load(std::memory_order_acquire) >> slot & 1) == 0) fill(content, key, compute);
        return content.tiles[slot];
    }

    template <class Compute>
    std::shared_ptr<const Tile> get(const TileKey& key, const Compute& compute) {
        const std::shared_ptr<const Page> page = page_of(key);
        return {page, &get(*page, key, compute)};
    }

private:
    template <class Compute>
    void fill(typename Page::Content& content, const TileKey& key, const Compute& compute) {
        const std::uint32_t slot = slot_of(key.x, key.z);
        const std::uint64_t bit = std::uint64_t{1} << slot;
        {
            std::unique_lock lock(content.mutex);
            content.finished.wait(lock, [&] { return (content.under_way & bit) == 0; });
            if ((content.ready & bit) != 0) return;
            content.under_way |= bit;
        }
        const auto finish = [&](std::uint64_t made) {
            const std::lock_guard lock(content.mutex);
            content.ready |= made;
            content.under_way &= ~bit;
            content.finished.notify_all();
        };
        try {
            content.tiles[slot] = compute();
        } catch (...) {
            finish(0);
            throw;
        }
        finish(bit);
        if (const std::size_t bytes = content.tiles[slot].bytes(); bytes > 0)
            pages_.add_bytes(*content.entry, bytes);
    }

    TileCache<Page> pages_;
};

/// The pages that one thread used last.
template <class Tile>
class RecentTiles {
public:
    explicit RecentTiles(TilePages<Tile>& pages) : pages_(pages) {}

    /// The tile is valid until `release`.
    template <class Compute>
    const Tile& get(const TileKey& key, const Compute& compute) {
        return pages_.get(page_of(key), key, compute);
    }

    void release() { displaced_.clear(); }

private:
    using PagePointer = std::shared_ptr<const typename TilePages<Tile>::Page>;
    static constexpr std::size_t count = 1024;
    struct Entry {
        TileKey key;
        PagePointer page;
    };

    const typename TilePages<Tile>::Page& page_of(const TileKey& key) {
        const TileKey page_key = TilePages<Tile>::page_key(key);
        const std::size_t index = (key.grid + slot_of(page_key.x, page_key.z)) % count;
        if (entries_.empty() || entries_[index].key != page_key || !entries_[index].page) [[unlikely]]
            fetch(index, key.grid, key.x, key.z);
        return *entries_[index].page;
    }

    /// It takes the key in parts, which can then stay in registers.
    void fetch(std::size_t index, std::uint64_t grid, std::int32_t x, std::int32_t z) {
        entries_.resize(count);
        Entry& entry = entries_[index];
        if (entry.page) displaced_.push_back(std::move(entry.page));
        entry = {TilePages<Tile>::page_key({grid, x, z}), pages_.page_of({grid, x, z})};
    }

    TilePages<Tile>& pages_;
    std::vector<Entry> entries_;
    std::vector<PagePointer> displaced_;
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
