#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/hash.h"

namespace vegbake::impl {

/// One tile of one of several grids.
struct TileKey {
    std::uint64_t grid = 0;
    std::int32_t x = 0, z = 0;
    bool operator==(const TileKey&) const = default;
    [[nodiscard]] std::uint64_t hash() const { return derive(grid, x, z); }
};

/// Keeps the results of a pure function of a key, and forgets the least recently used past a budget.
/// Thread-safe: of two threads that want one tile, one computes and the other waits. `Tile` has a `bytes()`.
template <class Tile, class Key = TileKey>
class TileCache {
public:
    /// Holds a tile, or the promise of one, even once the cache has forgotten it.
    class Entry {
    public:
        explicit Entry(const Key& its_key) : key(its_key) {}
        const Key key;

    private:
        friend TileCache;
        std::mutex computing_;
        std::atomic<bool> ready_{false};
        std::shared_ptr<const Tile> tile_;
        // The cache's mutex guards the rest.
        std::size_t bytes_ = 0;
        bool forgotten_ = false;
        typename std::list<std::shared_ptr<Entry>>::iterator use_;
    };

    /// Each entry is charged `bookkeeping` bytes besides its tile's, which also bounds their number.
    explicit TileCache(std::size_t budget_bytes, std::size_t bookkeeping = 320)
        : budget_(budget_bytes), bookkeeping_(bookkeeping) {}

    [[nodiscard]] std::size_t budget() const { return budget_; }

    /// `compute` may get other tiles, provided that none of them needs this one. If it throws, the next
    /// caller tries again.
    template <class Compute>
    std::shared_ptr<const Tile> get(const Key& key, const Compute& compute) {
        return tile_of(*entry(key), compute);
    }

    /// Finds or adds one, and marks it as used.
    std::shared_ptr<Entry> entry(const Key& key) {
        const std::lock_guard lock(mutex_);
        if (const auto found = entries_.find(key); found != entries_.end()) {
            by_use_.splice(by_use_.begin(), by_use_, found->second->use_);
            return by_use_.front();
        }
        auto added = std::make_shared<Entry>(key);
        added->use_ = by_use_.insert(by_use_.begin(), added);
        entries_[key] = added.get();
        charge(*added, bookkeeping_);
        return added;
    }

    template <class Compute>
    std::shared_ptr<const Tile> tile_of(Entry& held, const Compute& compute) {
        if (held.ready_) return held.tile_;
        const std::lock_guard lock(held.computing_);
        if (!held.ready_) {
            held.tile_ = std::make_shared<const Tile>(compute());
            held.ready_ = true;
            add_bytes(held, held.tile_->bytes());
        }
        return held.tile_;
    }

    /// The keys that pass a test, the last used first.
    template <class Test>
    std::vector<Key> keys_where(const Test& test) {
        const std::lock_guard lock(mutex_);
        std::vector<Key> keys;
        for (const std::shared_ptr<Entry>& kept : by_use_) {
            if (test(kept->key)) keys.push_back(kept->key);
        }
        return keys;
    }

    template <class Test>
    void forget_where(const Test& test) {
        const std::lock_guard lock(mutex_);
        for (auto next = by_use_.begin(); next != by_use_.end();) {
            if (Entry& kept = **next++; test(kept.key)) forget(kept);
        }
    }

    /// Also for a tile that has grown since it was computed.
    void add_bytes(Entry& held, std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        if (!held.forgotten_) charge(held, bytes);
    }

private:
    struct KeyHash {
        std::size_t operator()(const Key& key) const noexcept { return static_cast<std::size_t>(key.hash()); }
    };

    /// Needs the mutex, and may forget the entry.
    void charge(Entry& charged, std::size_t bytes) {
        charged.bytes_ += bytes;
        used_ += bytes;
        while (used_ > budget_) forget(*by_use_.back());
    }

    void forget(Entry& kept) {
        used_ -= kept.bytes_;
        kept.forgotten_ = true;
        entries_.erase(kept.key);
        by_use_.erase(kept.use_);
    }

    std::mutex mutex_;
    std::unordered_map<Key, Entry*, KeyHash> entries_;
    std::list<std::shared_ptr<Entry>> by_use_;
    std::size_t budget_, bookkeeping_;
    std::size_t used_ = 0;
};

}  // namespace vegbake::impl
