// What placement works out from the rules alone, before it sows anything.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "placement/paths.h"
#include "world/world.h"

namespace vegbake::impl {

// Placement refuses rules past these limits, which would take more time or memory than any machine has.
inline constexpr double max_reach_metres = 8192;
inline constexpr double max_candidates = 2e10;
inline constexpr double max_candidates_per_square_metre = 1000;
/// Of one species, that groves or jitter can throw as far as one spot. Every block must sow them all.
inline constexpr double max_candidates_in_throw = 4e6;
/// Of one species, along shapes. These are all held in memory.
inline constexpr double max_row_candidates = 1e7;

/// Candidates claim their homes in the first wave, and those that lose try other places in the rest.
inline constexpr int wave_count = 4;

/// What a species' hashes are for. Each value keeps its number: changing one moves plants.
enum class Purpose : std::uint8_t {
    lone,
    grove,
    pattern,
    sample,
    density,
    scale,
    yaw,
    wobble,
    lean,
    offset,
    color,
    variant,
    when,
    budget,
    children
};

/// A field's gradient is its change from this far to one side of a plant to as far on the other.
inline constexpr std::int32_t heading_step = units_per_metre;

/// Rounds up, so that plants whose lattice circles are apart are truly apart.
constexpr std::int32_t grown_radius(double metres, std::uint64_t scale_code, double scale_unit) {
    const double units = metres * decode_scale(scale_code, scale_unit) * units_per_metre;
    const double below = static_cast<std::int32_t>(units);
    return static_cast<std::int32_t>(below + (below < units ? 1.0 : 0.0));
}

/// What is added to the radii of a plant with a length. Rounding its tilt turns it a little, as seen from
/// above.
constexpr std::int32_t length_slack(std::int32_t half_length) {
    return half_length > 0 ? half_length / 256 + 2 : 0;
}

/// Lengths are in lattice units, unless they are doubles.
struct SpeciesPlan {
    const Species* rules = nullptr;
    SpeciesId id = 0;
    std::uint64_t key = 0;  ///< Of all its hashes.
    int steps = 0;
    std::vector<SpeciesId> rivals;
    std::optional<std::size_t> layer;  ///< None for a species that is not sown.

    double scale_unit = 1;
    Range scales;
    std::uint16_t largest_scale = unit_scale_code;  ///< Hand-placed and locked plants included.
    std::int32_t radius = 0, trunk_radius = 0;      ///< The largest of those that are sown.
    std::int32_t half_length = 0;                   ///< Likewise.
    std::int32_t spacing = 0;
    std::int32_t parent_distance = 0;            ///< The furthest that it stands from its parent.
    bool panels = false;                         ///< Its plants join end to end along a path.
    std::shared_ptr<const PathDirections> path;  ///< What its yaw follows, if that is a shape.
    std::int32_t retry_distance = 0;             ///< How far from its home a loser tries again.

    // Arrivals, in plants a square.
    double base = 0;   ///< What the factors multiply. For a pattern it is 1.
    double boost = 1;  ///< The most that factors above 1 multiply it by.
    /// Whatever the density, none arrives later than this, at which they would cover the ground twice.
    double cap = unbounded;
    /// By factor of `density.by`: the mean of one on `random`, which thins as a constant does.
    std::vector<std::optional<double>> constant_factors;

    double sown = 0;    ///< The most candidates per square metre.
    double spread = 0;  ///< Sigma of a seed's throw.
    double grove_extent = 0;
    double furthest_throw = 0;  ///< By a grove, or by a pattern's jitter.

    std::shared_ptr<const struct Ageing> ageing;  ///< Set for a species with `cohorts`: see deaths.h.
    bool has_remains = false;                     ///< Whether another species is made of its dead.
    std::int32_t death_reach = 0;                 ///< How far round a candidate others decide who dies.

    [[nodiscard]] std::uint64_t key_for(Purpose purpose) const;

    /// The share of its candidates that belong to no grove.
    [[nodiscard]] double lone() const { return rules->groves ? rules->groves->lone : rules->cohorts ? 0 : 1; }

    [[nodiscard]] std::int32_t grown(double metres, std::uint16_t scale_code) const {
        return grown_radius(metres, scale_code, scale_unit);
    }

    /// The radius of a circle that holds a plant's footprint, where `metres` is one of its radii.
    [[nodiscard]] std::int32_t bounding_radius(double metres, std::uint16_t scale_code) const {
        const std::int32_t half = rules->length > 0 ? grown(rules->length / 2, scale_code) : 0;
        return grown(metres, scale_code) + half + 2 * length_slack(half);
    }

    /// The scale that age alone gives a plant whose draw for `base` is `share`.
    [[nodiscard]] double scale_by_age(std::uint8_t age, double share) const {
        return mix(rules->scale.base, share) * mix(rules->scale.young, rules->scale.old, age * (1.0 / 255));
    }
    [[nodiscard]] std::uint16_t scale_code(double scale) const {
        return encode_scale(std::min(std::max(scale, scales.low), scales.high), scale_unit);
    }
    [[nodiscard]] std::uint8_t age_code(double age) const { return encode_share(age / rules->age.max); }
};

/// The largest circles among some plants, in lattice units.
struct MaxRadii {
    std::int32_t radius = 0, trunk_radius = 0;
    std::int32_t key_cell = 0;  ///< Zero if none can be harvested.
};

/// Species that compete with each other in the same waves: those of one tier and priority, and of
/// about one size. A layer yields to all before it, so grass need not look as far around as oaks do.
struct Layer {
    std::uint32_t tier = 0;
    std::vector<SpeciesId> species;
    bool plain = true;  ///< Its plants are circles, and none has a parent.
    bool counted =
        false;  ///< It is one species with a `count`, whose places are chosen over the whole terrain.
    std::int32_t spacing = 0;  ///< If set, it is one species, whose plants keep this far apart.
    MaxRadii largest;
    std::int32_t contact = 0;  ///< Two of its plants further apart than this never meet.
    std::int32_t retry_distance = 0, furthest_throw = 0, death_reach = 0;
    double sown = 0;                ///< The most candidates per square metre.
    bool depends_on_place = false;  ///< Whether the rules may treat a candidate differently in another place.

    /// How far beyond an area the claims of a wave must be known, for the winners in it to be.
    [[nodiscard]] std::int32_t margin_of(int wave) const {
        return (wave_count - 1 - wave) * (2 * retry_distance + contact) + contact;
    }
    /// How far beyond an area its plants must be known, to say what became of its candidates.
    [[nodiscard]] std::int32_t tally_margin() const { return std::max(retry_distance, contact); }
    /// How far beyond an area candidates are sown.
    [[nodiscard]] std::int32_t margin(bool tallied = true) const {
        return counted ? 0 : (tallied ? tally_margin() : 0) + margin_of(0) + death_reach;
    }
};

/// Plants of `layer` and of `other` further apart than this never meet.
std::int32_t contact_between(const Layer& layer, const Layer& other);

struct Plan {
    const World* world = nullptr;
    std::vector<SpeciesPlan> species;
    std::vector<Layer> layers;  ///< In the order that they are placed.
    std::vector<Layer> fixed;   ///< One for each tier's hand-placed and locked plants, to give their size.
    std::int32_t contact = 0;   ///< Two plants of any kind further apart than this never meet.
    std::int32_t family_distance = 0;  ///< The furthest that a plant stands from an ancestor.
};

/// The furthest that a hand-placed or locked plant can be from a plant of the layer that it meets.
std::int32_t contact_with_fixed(const Plan& plan, const Layer& layer);

/// How far from a plant its height and rotation read the terrain and shapes, in metres.
double dressing_reach(const Species& species);

/// Throws an input Error for rules past placement's limits. The world must outlive the plan.
Plan plan_placement(const World& world);

/// Throws an input Error past `max_candidates`. `count` gives how many a species sows on the terrain.
void refuse_too_many(const Plan& plan, const std::function<double(const SpeciesPlan&)>& count);

}  // namespace vegbake::impl
