// A bake through --cache. It keeps each layer's plants tile by tile, and each tile's finished cells.
//
// A key is a hash of the rules, maps and shapes that the tile depends on, and of the earlier plants that it
// can see. So a layer is grown again only where those really changed, and a tile is dressed again only where
// its plants or their looks did.
//
// A layer's tile also holds a key for each of a few rows and columns of it. Where the tile's own key has
// changed, its last version still serves for every cell whose row or column has the same key as it had.
//
// Those keys need the plants, and most of a large world lies beyond an edit's reach. So each tile also has a
// summary, whose key needs no plant: it is a hash of all the rules, and of all that lies within their reach.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "bake/bake.h"
#include "bake/cache_folder.h"
#include "bake/inputs.h"
#include "bake/stored_tile.h"
#include "placement/blocks/grower.h"

namespace vegbake::impl {

/// Thread-safe.
class Rebake {
public:
    Rebake(const Forest& forest, const Header& header, CacheFolder& cache, const Jobs& jobs);

    /// For `Request::store`.
    GrownLayer grow(const Surroundings& around, std::size_t layer, const Rect& block, const Rect& tallied);

    /// For `Request::is_stored`.
    [[nodiscard]] bool has_summary(const Rect& tile) const;

    /// Gives what `finish_patch` would.
    FinishedPatch finish(const Grower& grower, const Rect& tile);

    [[nodiscard]] CacheUse use() const;

private:
    struct Lookup {
        bool barren = false;               ///< None of the layer's species is present there.
        std::optional<std::uint64_t> key;  ///< None for a tile that cannot be kept.
    };

    /// A tile that the cache lacks.
    struct Missing {
        Rect tile;
        std::optional<std::uint64_t> key;
        Rect stale;          ///< What must be grown.
        StoredLayer stored;  ///< The rest.
    };

    /// For a tile, or any part of one.
    [[nodiscard]] Lookup key_of_layer(const Surroundings& around, std::size_t layer, const Rect& area,
                                      const Rect& tallied) const;
    [[nodiscard]] std::uint64_t place_of(std::size_t layer, const Rect& tile) const;
    void salvage(const Surroundings& around, std::size_t layer, const Rect& tallied, Missing& missing) const;
    [[nodiscard]] std::optional<std::uint64_t> key_of(const Surroundings& around,
                                                      const Dependencies& dependencies, const Rect& ground,
                                                      std::uint64_t more) const;
    [[nodiscard]] std::optional<std::uint64_t> key_of_summary(const Rect& tile) const;
    /// 0 if there are no plants.
    [[nodiscard]] std::optional<std::uint64_t> key_of_cells(const Surroundings& around, const Rect& tile,
                                                            std::span<const SelectedCell> cells) const;
    [[nodiscard]] std::optional<std::vector<EncodedCell>> read_cells(std::uint64_t key) const;
    [[nodiscard]] std::uint64_t hash_of(std::span<const Stem> plants) const;

    const Setup& setup_;
    const Header& header_;
    CacheFolder& cache_;
    Dependencies everything_;  ///< Of a tile's summary.
    LocalInputs inputs_;
    mutable std::mutex counting_;
    std::set<Cell> grown_;  ///< The area's tiles in which a layer was grown.
    std::map<Cell, std::vector<std::uint64_t>>
        layer_keys_;  ///< Of those that were used, by the area's tiles.
};

}  // namespace vegbake::impl
