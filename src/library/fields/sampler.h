// Evaluates fields for batches of points. A value depends on the world and the point alone: never on
// the batch, the thread or what was asked before.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/plant.h"
#include "fields/interval.h"
#include "world/world.h"

namespace vegbake::impl {

class FieldBounder;

/// How fields see the plants of earlier tiers. Thread-safe.
class PlantQuery {
public:
    virtual ~PlantQuery() = default;

    /// Appends the plants of these species whose positions lie in `area`, in no set order. Only
    /// x, z, species and scale are filled in.
    virtual void collect(std::span<const SpeciesId> species, const Rect& area,
                         std::vector<Plant>& out) const = 0;

    /// Gives plants that came from `collect` the variants that they have in the bake.
    virtual void choose_variants(std::span<Plant> plants) const;
};

/// For sampling fields that read no plants.
class NoPlants : public PlantQuery {
public:
    void collect(std::span<const SpeciesId> /*species*/, const Rect& /*area*/,
                 std::vector<Plant>& /*out*/) const override {}
};

/// What a world's samplers share: indexes, and grids that are computed where they are first needed.
/// Thread-safe, and cheap to make.
class Fields {
public:
    /// If `earlier` is given, grids that this world defines in the same way, over the very same
    /// rasters, are taken over from it.
    explicit Fields(std::shared_ptr<const World> world, const Fields* earlier = nullptr);
    ~Fields();

    [[nodiscard]] const World& world() const { return *world_; }

    /// Whether a field's values depend on the plants of earlier tiers.
    [[nodiscard]] bool reads_plants(FieldId field) const;

    /// Among Fields that took over from one another, equal signatures mean equal values.
    [[nodiscard]] std::uint64_t signature(FieldId field) const;
    [[nodiscard]] std::uint64_t terrain_signature() const;
    [[nodiscard]] std::span<const std::uint64_t> map_signatures() const;

    struct State;
    [[nodiscard]] State& state() const { return *state_; }

private:
    std::shared_ptr<const World> world_;
    std::unique_ptr<State> state_;
};

/// One thread's view of the fields as `tier` sees them: with the plants of the tiers before it.
/// All samplers of one Fields must be given the same plants.
class FieldSampler {
public:
    FieldSampler(const Fields& fields, const PlantQuery& plants, std::uint32_t tier);
    ~FieldSampler();

    [[nodiscard]] const World& world() const;

    /// Starts a batch. The points must outlive it, and may lie outside the terrain. It is fastest
    /// when they are near each other.
    void move_to(std::span<const Point> points);
    /// Goes on with some of the batch, whose values are then not computed again. `kept` ascends, and has the
    /// index that each of `points` had.
    void narrow_to(std::span<const Point> points, std::span<const std::uint32_t> kept);
    [[nodiscard]] std::span<const Point> points() const;
    /// The least rectangle that holds the points.
    [[nodiscard]] Rect bounds();

    /// False if `heights` and `gradients` never give NaN.
    [[nodiscard]] bool terrain_may_have_holes() const;

    /// One value a point, computed once a batch and valid until the next. Not for an OfPlant field.
    std::span<const double> values(FieldId field);

    /// Bounds on the same, from those that are kept for each cell. They say nothing of a scattered batch,
    /// which costs less to sample than to bound.
    Interval bounds_on(FieldId field);

    /// What finds those. Any call on the sampler may move it.
    FieldBounder& bounder();

    /// The surface that plants stand on, never smoothed; NaN on a hole.
    std::span<const double> heights();

    /// The rise per metre along x and z, from which slope and aspect come; NaN if that needs a hole.
    std::span<const Vec2> gradients();

    /// Where the air goes, before shelter.
    std::span<const Vec2> winds();

    struct State;
    [[nodiscard]] State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

}  // namespace vegbake::impl
