#include "placement/reach.h"

#include <algorithm>

#include "core/error.h"
#include "fields/reach.h"
#include "placement/dependencies.h"
#include "placement/direction/edits.h"

namespace vegbake::impl {
namespace {

/// The longest chain of causes by which an edit reaches some plants.
struct CauseChain {
    double metres = 0;
    double longest_link = 0;
    std::string rule;  ///< Of that link.

    [[nodiscard]] CauseChain then(double link, const std::string& its_rule) const {
        return link > longest_link ? CauseChain{metres + link, link, its_rule}
                                   : CauseChain{metres + link, longest_link, rule};
    }
    void or_else(const CauseChain& other) {
        if (other.metres > metres) *this = other;
    }
};

double extent_of(const Shape& shape) {
    double longest = 0;
    const auto measure = [&](const std::vector<Vec2>& path) {
        const auto [west, east] =
            std::minmax_element(path.begin(), path.end(), [](Vec2 a, Vec2 b) { return a.x < b.x; });
        const auto [north, south] =
            std::minmax_element(path.begin(), path.end(), [](Vec2 a, Vec2 b) { return a.z < b.z; });
        if (!path.empty()) longest = std::max({longest, east->x - west->x, south->z - north->z});
    };
    for (const Shape::Line& line : shape.lines) measure(line.points);
    for (const Shape::Polygon& polygon : shape.polygons)
        std::for_each(polygon.rings.begin(), polygon.rings.end(), measure);
    for (const Shape::Circle& circle : shape.circles) longest = std::max(longest, 2 * circle.radius);
    return longest;
}

/// Moving one point of a path shifts all of the rows along it.
double reach_along_path(const World& world, const Species& species) {
    const auto* along = species.pattern ? std::get_if<Pattern::Along>(&species.pattern->layout) : nullptr;
    if (along == nullptr) return 0;
    double aside = 0;
    for (const double offset : along->offsets) aside = std::max(aside, std::abs(offset));
    return extent_of(std::get<Shape>(world.fields[along->shape].source)) + aside + species.pattern->jitter;
}

class ReachFinder {
public:
    ReachFinder(const World& world, bool of_shapes)
        : world_(world),
          plan_(plan_placement(world)),
          of_shapes_(of_shapes),
          by_species_(world.species.size()) {}

    StatedReach find() {
        std::vector<CauseChain> by_layer;
        const CauseChain fixed = to_fixed_plants();
        CauseChain longest = fixed;
        for (const Layer& layer : plan_.fixed) {
            for (const SpeciesId id : layer.species) by_species_[id] = fixed.metres;
        }
        for (const Layer& layer : plan_.layers) {
            CauseChain chain = fixed;
            chain.metres += to_metres(contact_with_fixed(plan_, layer));
            for (std::size_t earlier = 0; earlier < by_layer.size(); ++earlier)
                chain.or_else(by_layer[earlier].then(to_metres(contact_between(layer, plan_.layers[earlier])),
                                                     widest_rule(layer)));
            for (const SpeciesId id : layer.species) {
                chain.or_else(through(placing_fields(world_, plan_.species[id]), layer.tier, longest));
                const SpeciesPlan& species = plan_.species[id];
                if (const std::optional<Remains>& remains = species.rules->remains)
                    chain.or_else(
                        through(placing_fields(world_, plan_.species[remains->of]), layer.tier, longest));
                if (species.half_length > 0)
                    chain = chain.then(dressing_reach(*species.rules) + to_metres(heading_step),
                                       key(id, "length"));
                chain = chain.then(to_metres(species.parent_distance), key(id, "parent"));
            }
            by_layer.push_back(chain.then(to_metres(layer.margin()), widest_rule(layer)));
            for (const SpeciesId id : layer.species) by_species_[id] = by_layer.back().metres;
            longest.or_else(by_layer.back());
        }
        for (const SpeciesPlan& species : plan_.species) {
            const CauseChain dressing =
                through(dressing_fields(world_, *species.rules), species.rules->tier, longest);
            longest.or_else(dressing.then(to_metres(heading_step), dressing.rule));
            longest.or_else(
                CauseChain().then(dressing_reach(*species.rules), key(species.id, "root_radius")));
        }
        const Rect& terrain = world_.terrain.bounds;
        const double across = to_metres(std::max(terrain.width(), terrain.depth()));
        if (std::min(longest.metres, across) > max_reach_metres && !of_shapes_) {
            throw input_error(
                "{}: with these rules an edit could be felt {:.0f} m away, mostly through {}, and the limit "
                "is {:.0f} m; use "
                "smaller radii, fewer priorities, or shorter limits in fields",
                world_.species[std::max_element(by_species_.begin(), by_species_.end()) - by_species_.begin()]
                    .where,
                longest.metres, longest.rule, max_reach_metres);
        }
        CauseChain rows;
        for (const SpeciesPlan& species : plan_.species) {
            // Panels are laid over the ground, so a height shifts them as a point of the path does.
            if (of_shapes_ || species.panels)
                rows.or_else(CauseChain().then(reach_along_path(world_, *species.rules),
                                               key(species.id, "pattern.along")));
        }
        longest = longest.then(rows.metres, rows.rule).then(to_metres(plan_.family_distance), "parent");
        if (!world_.direction.locks.empty())
            longest.or_else(CauseChain().then(to_metres(cell_units), "locked"));
        // A cell's bill after edits reads the thinning wherever they take plants from.
        if (const std::optional<Budget>& budget = world_.direction.budget)
            longest = longest.then((world_.direction.edits.empty() ? 2 : 3) * budget->cell, "budget.cell");
        longest = longest.then(to_metres(reach_of_edits(plan_)), "edits");
        for (const SpeciesPlan& species : plan_.species) {
            if (species.rules->count) longest = {across, across, key(species.id, "count")};
        }
        return {{std::min(longest.metres, across), whole_terrain_}, longest.rule};
    }

private:
    [[nodiscard]] std::string key(SpeciesId id, const char* name) const {
        return "species." + world_.species[id].name + "." + name;
    }

    [[nodiscard]] std::string widest_rule(const Layer& layer) const {
        for (const SpeciesId id : layer.species) {
            if (2 * plan_.species[id].death_reach > layer.margin())
                return key(id, world_.species[id].remains ? "remains" : "cohorts.kill_radius");
        }
        const auto narrower = [&](SpeciesId a, SpeciesId b) {
            return plan_.species[a].radius < plan_.species[b].radius;
        };
        return key(*std::max_element(layer.species.begin(), layer.species.end(), narrower),
                   layer.spacing > 0 ? "spacing" : "radius");
    }

    /// A field decides which plants a lock holds, and which way a hand-placed one with a length lies.
    CauseChain to_fixed_plants() {
        CauseChain chain;
        for (const Lock& lock : world_.direction.locks) {
            if (lock.in) chain.or_else(through({*lock.in}, 0, {}));
        }
        for (const SpeciesPlan& species : plan_.species) {
            const Species& rules = *species.rules;
            const std::optional<Heading>& face = rules.rotation.face;
            if (rules.placed.empty() || species.half_length == 0 || !face ||
                face->kind == Heading::Kind::wind)
                continue;
            chain.or_else(
                through({face->field}, 0, {})
                    .then(dressing_reach(rules) + to_metres(heading_step), key(species.id, "length")));
        }
        return chain;
    }

    /// `plants` is the longest chain that reaches any earlier plants.
    CauseChain through(const std::vector<FieldId>& fields, std::uint32_t tier, const CauseChain& plants) {
        const std::vector<double> nowhere(world_.species.size());
        CauseChain chain;
        for (const FieldId field : fields) {
            const double own = field_reach(world_, field, tier, nowhere),
                         all = field_reach(world_, field, tier, by_species_);
            const CauseChain before =
                all > own ? CauseChain{all - own, std::min(plants.longest_link, all - own), plants.rule}
                          : CauseChain();
            chain.or_else(before.then(own, "the field " + world_.fields[field].name));
            whole_terrain_ = whole_terrain_ || reads_whole_terrain(world_, field);
        }
        return chain;
    }

    const World& world_;
    Plan plan_;
    bool of_shapes_;
    std::vector<double> by_species_;
    bool whole_terrain_ = false;
};

}  // namespace

Reach reach_of(const World& world) {
    return ReachFinder(world, false).find().reach;
}

StatedReach stated_reach(const World& world) {
    return ReachFinder(world, true).find();
}

Rect ground_within(const World& world, const Rect& area, const Reach& reach) {
    if (reach.whole_terrain) return world.terrain.bounds;
    return intersection(grown(area, to_units_up(reach.metres)), world.terrain.bounds);
}

}  // namespace vegbake::impl
