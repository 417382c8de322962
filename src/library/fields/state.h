// The insides of Fields and FieldSampler, for the files that evaluate each kind of field.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/buffer.h"
#include "core/hash.h"
#include "core/tile_cache.h"
#include "core/vectorised.h"
#include "fields/bins.h"
#include "fields/bounds.h"
#include "fields/capsules.h"
#include "fields/extremes.h"
#include "fields/kind.h"
#include "fields/lazy.h"
#include "fields/map_view.h"
#include "fields/quads.h"
#include "fields/sampler.h"
#include "fields/tiles.h"

namespace vegbake::impl {

/// Numbers for one square of a grid. What they mean is up to the grid.
struct GridTile {
    std::vector<float> values;
    std::array<float, 2> uniform{};  ///< With no `values`, the one that all nodes have, twice.
    [[nodiscard]] std::size_t bytes() const { return values.capacity() * sizeof(float); }
};

struct KeptBounds {
    Interval values;
    [[nodiscard]] static std::size_t bytes() { return 0; }
};

struct KeptSquares {
    std::unique_ptr<SquareIntervals> values;
    [[nodiscard]] static std::size_t bytes() { return sizeof(SquareIntervals); }
};

/// Tiles by the signature of what defines them. Successive versions of a world share one store.
struct TileStore {
    TilePages<GridTile> grids{std::size_t{192} << 20};
    TilePages<KeptBounds> bounds{std::size_t{8} << 20};
    TilePages<KeptSquares> square_bounds{std::size_t{24} << 20};
    TilePages<CapsuleTile> capsules{std::size_t{32} << 20};
    TilePages<CrownCell> crowns{std::size_t{32} << 20};
    TilePages<StemCell> stems{std::size_t{32} << 20};
    TilePages<GridTile> rims{std::size_t{48} << 20};
    TileCache<GridTile> drainage{std::size_t{24} << 20};  ///< Apart, since it is costly to compute again.
    std::atomic<std::uint64_t> serials{0};
};

struct RimPlan;

struct Fields::State {
    State(const World& rules, const State* earlier);
    ~State();

    const World& world;
    std::shared_ptr<TileStore> store;
    std::vector<KindPointer> kinds;  ///< By field.

    /// Equal signatures mean equal values, in any world that shares the store.
    std::vector<std::uint64_t> map_signatures, field_signatures;
    std::uint64_t terrain_signature = 0;
    std::uint64_t own_signature = 0;                   ///< No other world shares it.
    std::vector<bool> reads_plants;                    ///< By field.
    std::vector<bool> reads_shade;                     ///< By field: whether tiers see it differently.
    std::vector<std::vector<SpeciesId>> shading;       ///< By tier: the species whose crowns it stands under.
    std::vector<std::vector<FieldId>> distance_parts;  ///< By field: `union_parts` of a distance's target.

    const MapView& map(MapId id) { return maps_[id]->view.get(world.terrain.bounds, maps_[id]->map); }
    const MapExtremes& extremes(MapId id) { return maps_[id]->extremes.get(map(id)); }
    const ShapeIndex& shape(FieldId id) { return shapes_[id].get(std::get<Shape>(world.fields[id].source)); }
    /// For the zone where a field is true, or else the barren ground of an edge field.
    Lazy<RimPlan>& rim_plan(FieldId id, bool barren) { return rim_plans_[2 * id + (barren ? 1 : 0)]; }

    [[nodiscard]] std::uint64_t signature(FieldId id, std::uint32_t tier) const {
        return reads_shade[id] ? derive(field_signatures[id], tier) : field_signatures[id];
    }

private:
    /// Successive versions of a world share one, while the map stays the same.
    struct KnownMap {
        explicit KnownMap(Map its_map) : map(std::move(its_map)) {}
        Map map;
        Lazy<MapView> view;
        Lazy<MapExtremes> extremes;
    };

    std::vector<std::shared_ptr<KnownMap>> maps_;
    std::vector<Lazy<ShapeIndex>> shapes_;
    std::vector<Lazy<RimPlan>> rim_plans_;
};

/// Something computed at most once a batch.
template <class Value>
struct PerBatch {
    std::uint64_t batch = 0;
    std::vector<Value> values;
};

/// What an expression's step works on: a number for each point of a run, or else one for all.
struct Operand {
    const double* values = nullptr;
    double constant = 0;
};

/// What a species on a mesh stands on, at each point of a batch.
struct MeshGround {
    std::uint64_t batch = 0;
    std::vector<double> heights, exposed;
    std::vector<Vec2> gradients;
};

struct FieldSampler::State {
    State(const Fields& shared_fields, const PlantQuery& plant_query, std::uint32_t own_tier);

    const Fields& fields;
    Fields::State& shared;
    const World& world;
    const PlantQuery& plants;
    std::uint32_t tier;

    std::span<const Point> points;
    std::uint64_t batch = 1;
    /// The batch that this one was narrowed from, and the points that each step since then kept.
    std::uint64_t whole_batch = 1;
    std::vector<std::vector<std::uint32_t>> narrowings;

    std::vector<PerBatch<double>> field_values, map_values;
    struct Located {
        std::uint64_t batch = 0;
        Locations locations;
    };
    std::vector<Located> located;  ///< By the first map with the same axes.
    std::vector<MapId> located_as;
    Locations in_drainage;
    PerBatch<double> heights;
    PerBatch<Vec2> gradients, winds;
    std::map<const Mesh*, MeshGround> mesh_grounds;

    std::optional<Rect> bounds;  ///< Of the batch.
    std::unique_ptr<FieldBounder> bounder;

    RecentTiles<GridTile> recent_grids{shared.store->grids}, recent_rims{shared.store->rims};
    std::shared_ptr<const GridTile> drainage;
    RecentTiles<CapsuleTile> recent_capsules{shared.store->capsules};
    RecentTiles<CrownCell> recent_crowns{shared.store->crowns};
    RecentTiles<StemCell> recent_stems{shared.store->stems};
    std::vector<std::vector<double>> spare_buffers;
    std::vector<std::array<double, run_length>> expression_stack;
    std::vector<Operand> expression_operands;

    /// A second sampler, for building a tile in the middle of this one's batch.
    FieldSampler& helper() {
        if (!helper_) {
            helper_ = std::make_unique<FieldSampler>(fields, plants, tier);
            // Bounds from plants need those of whole cells, which each helper of a helper would widen again.
            helper_->state().bounder = std::make_unique<FieldBounder>(fields);
        }
        return *helper_;
    }

    /// Has `fill` write one value a point, unless it already has for this batch.
    template <class Value, class Fill>
    std::span<const Value> once(PerBatch<Value>& kept, const Fill& fill) {
        if (kept.batch < whole_batch) {
            if (kept.values.size() < points.size()) kept.values.resize(points.size());
            fill(std::span(kept.values.data(), points.size()));
            kept.batch = batch;
        }
        for (; kept.batch < batch; ++kept.batch) {
            Value* next = kept.values.data();
            for (const std::uint32_t from : narrowings[kept.batch - whole_batch]) *next++ = kept.values[from];
        }
        return {kept.values.data(), points.size()};
    }

private:
    std::unique_ptr<FieldSampler> helper_;
};

// What several kinds read for the sampler's batch, each once.
const Locations& locations_in(FieldSampler& sampler, MapId map);
std::span<const double> map_values(FieldSampler& sampler, MapId map);

/// The plants of the earlier tiers that stand within `margin` metres of a square.
std::vector<Plant> plants_around(const FieldSampler::State& state, std::span<const SpeciesId> species,
                                 const Rect& square, double margin);

/// Borrows room for one number a point.
class Scratch {
public:
    explicit Scratch(FieldSampler& sampler) : state_(sampler.state()) {
        if (state_.spare_buffers.empty()) {
            state_.spare_buffers.reserve(state_.spare_buffers.capacity() +
                                         1);  // So that returning cannot fail.
        } else {
            buffer_ = std::move(state_.spare_buffers.back());
            state_.spare_buffers.pop_back();
        }
        if (buffer_.size() < state_.points.size()) buffer_.resize(state_.points.size());
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { state_.spare_buffers.push_back(std::move(buffer_)); }

    [[nodiscard]] std::span<double> values() { return {buffer_.data(), state_.points.size()}; }

private:
    FieldSampler::State& state_;
    std::vector<double> buffer_;
};

}  // namespace vegbake::impl
