// A bake through --cache. It keeps each layer's plants tile by tile, and each tile's finished cells.
//
// A key is a hash of the rules, maps and shapes that the tile depends on, and of the earlier plants that it
// can see. So a layer is grown again only where those really changed, and a tile is dressed again only where
// its plants or their looks did.
//
// A layer's tile also holds a key for each of a few rows and columns of it. Where the tile's own key has
// changed, its last version still serves for every cell whose row or column has the same key as it had.
#pragma once

#include <mutex>
#include <set>

#include "bake/bake.h"
#include "bake/cache_folder.h"
#include "bake/inputs.h"
#include "bake/stored_tile.h"

namespace vegbake::impl {

/// Thread-safe.
class Rebake {
public:
    Rebake(const Forest& forest, const Header& header, CacheFolder& cache, const Jobs& jobs);

    /// For `Request::store`.
    GrownLayer grow(const Surroundings& around, std::size_t layer, const Rect& block, const Rect& tallied);

    /// Encodes the cells of one tile, and leaves them without their plants.
    std::vector<EncodedCell> finish(const Surroundings& around, Finisher& finisher, const Rect& tile,
                                    std::span<SelectedCell> cells);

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
    [[nodiscard]] std::uint64_t hash_of(std::span<const Stem> plants) const;

    const Setup& setup_;
    const Header& header_;
    CacheFolder& cache_;
    LocalInputs inputs_;
    mutable std::mutex counting_;
    std::set<Cell> grown_;  ///< The area's tiles in which a layer was grown.
};

/// The ordinary way to do what `Rebake::finish` does.
std::vector<EncodedCell> dress_and_encode(const Header& header, Finisher& finisher,
                                          std::span<SelectedCell> cells);

}  // namespace vegbake::impl
