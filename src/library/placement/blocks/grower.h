#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "placement/blocks/block.h"
#include "placement/blocks/tiling.h"
#include "placement/finish.h"

namespace vegbake::impl {

/// What all requests to one forest share.
struct ForestState {
    ForestState(std::shared_ptr<const World> world, std::size_t cache_bytes, const ForestState* earlier);

    template <class Item>
    struct Kept {
        Buffer<Item> items;
        [[nodiscard]] std::size_t bytes() const { return items.capacity() * sizeof(Item); }
    };

    /// Successive versions of a world share one.
    struct Caches {
        explicit Caches(std::size_t bytes);
        TileCache<Block, BlockKey> blocks;
        /// Small requests are mostly margin, and their neighbours need the same candidates. It also keeps
        /// the dead of cohorts, for their remains.
        TileCache<Kept<Candidate>, BlockKey> candidates;
        TileCache<Kept<Stem>> counted{std::size_t{64} << 20};
    };

    Reach reach;
    Setup setup;
    Budgeter budgeter;
    Edits edits;
    /// By layer. Among forests that took over from one another, equal signatures mean equal plants.
    std::vector<std::uint64_t> signatures;
    std::shared_ptr<Caches> caches;
};

/// Serves one request: grows each block when it is first needed. Thread-safe.
class Grower : public Surroundings {
public:
    /// The request's area lies inside the terrain.
    Grower(const ForestState& state, const Request& request);

    [[nodiscard]] const Request& request() const { return request_; }
    [[nodiscard]] const ForestState& state() const { return state_; }

    /// How the area itself is cut for a layer.
    [[nodiscard]] const Tiling& tiling(std::size_t layer) const { return tilings_[layer].fitted; }

    /// `rect` is a block of one of the layer's tilings. Its losses are counted within the area.
    std::shared_ptr<const Block> block(std::size_t layer, const Rect& rect) const;

    void gather(std::size_t layer, const Rect& area, Buffer<Stem>& out) const override;
    [[nodiscard]] Buffer<Candidate> dead(SpeciesId species, const Rect& area) const override;
    void keep_dead(SpeciesId species, const Rect& area, Buffer<Candidate> dead) const override;

    /// The same plants, for small areas that may lie anywhere.
    [[nodiscard]] const Surroundings& anywhere() const;

    [[nodiscard]] Finisher finisher() const { return {*this, anywhere(), state_.edits, state_.budgeter}; }

    /// Calls `take` with each cell of part of the area in which a candidate ended, row by row.
    void select_cells(const Rect& part, Finisher& finisher,
                      const std::function<void(SelectedCell&&)>& take) const;

    [[nodiscard]] std::vector<Fate> fates() const;

private:
    /// Serves each area by a request of its own, which grows no more than that needs.
    class Anywhere : public Surroundings {
    public:
        explicit Anywhere(const Grower& grower) : Surroundings(grower.setup), grower_(grower) {}
        void gather(std::size_t layer, const Rect& area, Buffer<Stem>& out) const override;

    private:
        const Grower& grower_;
    };

    void check_cancel() const;
    [[nodiscard]] BlockKey key_of_block(std::size_t layer, const Rect& rect) const;
    [[nodiscard]] std::shared_ptr<const Block> block(std::size_t layer, const BlockKey& key) const;
    [[nodiscard]] GrownLayer grow(std::size_t layer, const Rect& rect, Tally tally) const;
    /// From those that are kept, and from `find` for the rest of the key's rectangle.
    [[nodiscard]] Buffer<Candidate> candidates(const BlockKey& key, const KnownLiving& find) const;
    [[nodiscard]] BlockKey key_of_dead(SpeciesId species, const Rect& area) const;
    void gather_counted(std::size_t layer, const Rect& area, Buffer<Stem>& out) const;

    const ForestState& state_;
    Request request_;
    std::vector<LayerTilings> tilings_;
    Anywhere anywhere_{*this};
};

}  // namespace vegbake::impl
