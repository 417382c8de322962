// How a request is cut into blocks. A block is a pure function of its layer and rectangle, so this
// decides speed and memory alone, never a plant.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "placement/place.h"

namespace vegbake::impl {

/// A store keeps world-aligned tiles of 4 x 4 cells, or 256 m.
inline constexpr int stored_tile_shift = cell_shift + 2;

/// Those of a layer that looks further than that are larger, since one edit would reach them all.
int stored_shift(const Layer& layer);

struct Request {
    Rect area;
    bool tallied = false;  ///< Whether the losses in the area are wanted, beside its plants.
    unsigned workers = 1;
    std::optional<std::size_t> only_layer;  ///< If set, no later layer is wanted.
    const std::atomic<bool>* cancel = nullptr;
    bool last = false;  ///< No request follows, so a block is forgotten once this one has passed it.

    /// If set, it gives what `grow_layer` would for a block, with the losses in the last rectangle. Blocks
    /// are then made of stored tiles, and each patch is one.
    std::function<GrownLayer(const Surroundings&, std::size_t layer, const Rect&, const Rect&)> store;
    /// If set, it tells the patches that are unlikely to need any block, so that none is grown ahead for
    /// them.
    std::function<bool(const Rect&)> is_stored;
};

/// Squares of whole cells, cut to some ground.
struct Tiling {
    Rect ground;
    Point origin;  ///< A corner of a cell.
    int shift = cell_shift;
    /// A last row or column up to this wide would be mostly margin, and joins the one before.
    std::int32_t sliver = 0;

    /// The squares that meet `area`, row by row.
    [[nodiscard]] std::vector<Rect> blocks_over(const Rect& area) const;
    [[nodiscard]] Rect block_at(Point inside) const;
};

struct LayerTilings {
    /// Cut to what the request needs, and with blocks large enough for their margins to cost little.
    Tiling fitted;
    /// Serves whatever a field turns out to read beyond the fitted ground.
    Tiling shared;

    [[nodiscard]] const Tiling& for_area(const Rect& area) const {
        return intersection(area, fitted.ground) == area ? fitted : shared;
    }
};

/// By layer, for a request that needs all plants on `wanted`.
std::vector<LayerTilings> tile_layers(const Setup& setup, const Request& request, const Rect& wanted);

/// Squares with enough plants for one task to dress and hand over.
Tiling tile_patches(const Plan& plan, const Request& request);

}  // namespace vegbake::impl
