#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "core/tile_cache.h"
#include "placement/block.h"
#include "placement/forest.h"
#include "placement/hand_placed.h"
#include "placement/tiling.h"

namespace vegbake::impl {

/// What all requests to one forest share.
struct Nursery {
    Nursery(std::shared_ptr<const World> world, std::size_t cache_bytes, const Nursery* earlier);

    Plan plan;
    Fields fields;
    std::vector<HandPlaced> hand_placed;
    std::vector<Buffer<Candidate>> rows;       ///< By species.
    std::vector<std::uint64_t> signatures;     ///< By layer.
    std::shared_ptr<TileCache<Block>> blocks;  ///< Shared with earlier versions of the world.
};

/// Serves one request: grows each block when it is first needed. Thread-safe.
class Grower : public PlantQuery {
public:
    /// `area` lies inside the terrain. Losses are counted within it.
    Grower(const Nursery& nursery, const Rect& area, const std::atomic<bool>* cancel = nullptr);

    /// How the area itself is cut for a layer.
    [[nodiscard]] const Tiling& tiling(std::size_t layer) const { return tilings_[layer].for_area(area_); }

    /// `rect` is a block of one of the layer's tilings.
    std::shared_ptr<const Block> block(std::size_t layer, const Rect& rect) const;

    /// Calls `take` with each cell of part of the area, dressed, row by row.
    void dress_cells(const Rect& part, const std::function<void(GrownCell&&)>& take) const;

    [[nodiscard]] std::vector<Fate> fates() const;

    void collect(std::span<const SpeciesId> species, const Rect& area,
                 std::vector<Plant>& out) const override;

private:
    void check_cancel() const;
    [[nodiscard]] Block grow(std::size_t layer, const Rect& rect, Tally tally) const;
    void gather(std::size_t layer, const Rect& rect, std::vector<Plant>& out) const;
    void gather_hand_placed(const Rect& rect, std::vector<Plant>& out) const;

    const Nursery& nursery_;
    Rect area_;
    const std::atomic<bool>* cancel_;
    std::vector<LayerTilings> tilings_;
};

}  // namespace vegbake::impl
