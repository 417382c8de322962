#include "placement/plan.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "core/error.h"
#include "core/hash.h"
#include "fields/habitat.h"
#include "placement/deaths.h"
#include "placement/patterns.h"
#include "placement/retries.h"

namespace vegbake::impl {
namespace {

/// With as many digits as it takes to differ from the limit that it is past.
std::string told_from(double number, double limit) {
    int digits = 4;
    while (digits < 17 && fmt::format("{:.{}g}", number, digits) == fmt::format("{:.{}g}", limit, digits))
        ++digits;
    return fmt::format("{:.{}g}", number, digits);
}

/// Candidates are sown until their circles would cover the ground this many times.
constexpr double most_cover = 2;
/// A layer's margin is at most this many times the width of its widest plant.
constexpr double margin_in_diameters = wave_count + (2 * wave_count - 1) * furthest_retry(1, 1);

bool is_of_plant(const World& world, const Factor& factor, OfPlant what) {
    const auto* own = std::get_if<OfPlant>(&world.fields[factor.field].source);
    return own != nullptr && *own == what;
}

/// Over values spread evenly from 0 to 1.
double mean_factor(const Response& response) {
    constexpr int samples = 1 << 16;
    std::vector<double> values(samples), factors(samples, 1);
    for (int i = 0; i < samples; ++i) values[i] = (i + 0.5) / samples;
    multiply_by_response(response, values, factors);
    return std::accumulate(factors.begin(), factors.end(), 0.0) / samples;
}

/// The square metres that a candidate covers on average. One that its age rules out covers none.
double mean_footprint(const World& world, const SpeciesPlan& plan) {
    const Species& species = *plan.rules;
    const Range ages = lone_ages(species, plan.steps);
    constexpr int samples = 1024;
    double sum = 0;
    for (int i = 0; i < samples; ++i) {
        const std::uint8_t age = plan.age_code(mix(ages, (i + 0.5) / samples));
        const double scale = plan.scale_by_age(age, 0.5);
        double share = 1;
        for (const Factor& factor : species.density.by) {
            const double most = factor_range(factor.response).high;
            if (is_of_plant(world, factor, OfPlant::age) && most > 0)
                share *= respond(factor.response, decode_share(age) * species.age.max) / most;
        }
        sum += share * scale * scale;
    }
    // Where `by` makes plants small, more of them fit. The bound keeps the work bounded where it does not.
    Range by{1, 1};
    for (const Factor& factor : species.scale.by) {
        const Range factors = factor_range(factor.response);
        by = {by.low * factors.low, by.high * factors.high};
    }
    const double radius = species.radius * std::min(std::max(by.low, by.high / 4), 1.0);
    const double soft = std::max(species.soft_radius / species.radius, 1.0);
    const double softened = mix(1, (1 + soft + soft * soft) / 3, species.soft_share);
    return (pi * radius * radius * softened + 2 * radius * species.length * radius / species.radius) * sum /
           samples;
}

void plan_sowing(const World& world, SpeciesPlan& plan) {
    const Species& species = *plan.rules;
    double most = 1;
    for (const Factor& factor : species.density.by) {
        std::optional<double>& constant = plan.constant_factors.emplace_back();
        if (is_of_plant(world, factor, OfPlant::random)) constant = mean_factor(factor.response);
        const double high = constant ? *constant : factor_range(factor.response).high;
        most *= high;
        plan.boost *= std::max(high, 1.0);
    }
    if (species.parent) {
        plan.base = species.parent->species.empty() ? 0 : 1;
        return;
    }
    if (species.remains) {
        plan.base = species.remains->share;
        return;
    }
    if (species.count) {
        plan.base = 1;
        plan.sown = static_cast<double>(*species.count) / (hectares(world.terrain.bounds) * 10'000);
        return;
    }
    if (species.pattern) {
        const auto* grid = std::get_if<Pattern::Grid>(&species.pattern->layout);
        plan.base = 1;
        plan.sown = grid != nullptr ? 1 / (grid->spacing.x * grid->spacing.z) : 0;
        return;
    }
    plan.base = species.density.base * (square_metres / 10'000);
    if (const double footprint = mean_footprint(world, plan); footprint > 0)
        plan.cap = most_cover * square_metres / footprint;
    plan.sown = std::min(plan.base * most, plan.cap) / square_metres;
    if (species.cohorts) plan_ageing(world, plan);
    if (!species.groves) return;

    const double radius =
        species.radius * species.scale.base.high * std::max(species.scale.young, species.scale.old);
    const double size = std::max(species.groves->size, 1.0), steps = std::max(plan.steps, 1);
    plan.spread = species.groves->spread.value_or(radius * std::sqrt(size) * 0.75);
    // Room for all but a freak line of descent, whose seed is then cast from the founder.
    const double by_crowns = 2 * radius * std::min(steps, 2 + log_two(size)),
                 by_throws = 3 * plan.spread * std::min(steps, 1 + log_two(size) / 4);
    plan.grove_extent = std::max(length({by_crowns, by_throws}), 2 * radius + 3 * plan.spread);
}

SpeciesPlan plan_species(const World& world, SpeciesId id) {
    const Species& species = world.species[id];
    SpeciesPlan plan{.rules = &species,
                     .id = id,
                     .key = derive(scramble(world.seed), species.salt),
                     .steps = world.tiers[species.tier].steps,
                     .rivals = rivals_of(world, id),
                     .scale_unit = scale_unit(species),
                     .scales = scale_range(species)};
    plan_sowing(world, plan);

    const double key_cell = species.harvest ? world.sync.cell : 0;
    const double widest = std::max(
        (2 * std::max({species.radius, species.soft_radius, species.trunk_radius}) + species.length) *
            largest_scale(species),
        key_cell);
    const double spacing = species.count ? 0 : species.spacing;
    const double jitter = species.pattern ? species.pattern->jitter : 0;
    const double reach =
        std::max({std::max(widest, spacing) * margin_in_diameters, plan.grove_extent, jitter});
    if (!(reach <= max_reach_metres)) {
        throw input_error(
            "{}: one of its plants could affect another {:.0f} m away, and the limit is {:.0f} m; "
            "lower its {}",
            species.where, reach, max_reach_metres,
            reach == plan.grove_extent ? "groves.spread or groves.size"
            : spacing > widest         ? R"(spacing, or give a "count" in place of its density)"
                                       : "radius or scale");
    }
    plan.furthest_throw = std::max(plan.grove_extent, jitter);
    if (const double count = plan.sown * (species.pattern ? 1 : 1 - plan.lone()) * 4 * plan.furthest_throw *
                             plan.furthest_throw;
        !(count <= max_candidates_in_throw)) {
        throw input_error(
            "{}: about {:.3g} of its plants could be thrown as far as any one spot, and the limit is "
            "{:.3g}; lower its {}",
            species.where, count, max_candidates_in_throw,
            species.pattern   ? "pattern.jitter"
            : species.cohorts ? "cohorts.spread or cohorts.size"
                              : "groves.spread or groves.size");
    }
    plan.largest_scale = encode_scale(largest_scale(species), plan.scale_unit);
    const std::uint16_t largest = plan.scale_code(plan.scales.high);
    plan.radius = plan.grown(std::max(species.radius, species.soft_radius), largest);
    plan.trunk_radius = plan.grown(species.trunk_radius, largest);
    plan.half_length = plan.grown(species.length / 2, largest);
    plan.spacing = to_units_up(species.spacing);
    if (!species.pattern && !species.parent && !species.remains) {
        const double size = 2 * plan.radius + plan.half_length,
                     least = std::max(to_units_up(key_cell), plan.spacing);
        const double smallest = plan.scales.low > 0 ? size * plan.scales.low / plan.scales.high : 0;
        plan.retry_distance = ceil_to_int(furthest_retry(std::max(size, least), std::max(smallest, least)));
    }
    if (const auto* along = species.pattern ? std::get_if<Pattern::Along>(&species.pattern->layout) : nullptr)
        plan.panels = along->spacing <= 1.001 * species.length * largest_sown_scale(species) &&
                      species.rotation.face && species.rotation.face->kind == Heading::Kind::path &&
                      species.rotation.yaw == Range{};
    if (const std::optional<Heading>& face = species.rotation.face; face && face->kind == Heading::Kind::path)
        plan.path = std::make_shared<PathDirections>(std::get<Shape>(world.fields[face->field].source),
                                                     world.terrain.bounds);
    return plan;
}

/// The bounds are fixed, so that one species never moves another to a different layer.
int size_class(const SpeciesPlan& plan) {
    int result = 0;
    for (std::int32_t bound = units_per_metre / 10; plan.radius + plan.half_length > bound; bound *= 4)
        ++result;
    return result;
}

/// The tier; the priority; rows, counts or the rest; the size; the generation; and what sets a species apart.
using LayerOrder = std::tuple<std::uint32_t, std::int64_t, int, int, int, std::optional<std::uint64_t>>;

LayerOrder layer_order(const std::vector<SpeciesPlan>& plans, const SpeciesPlan& plan,
                       std::vector<std::optional<LayerOrder>>& known) {
    if (const std::optional<LayerOrder>& found = known[plan.id]) return *found;
    const Species& species = *plan.rules;
    // Rows go first: a gap in an avenue shows, and one in a wood does not. A count must be met, so it is
    // next. The dead give way to the living.
    const int kind = species.pattern ? 0 : species.count ? 1 : species.remains ? 3 : 2;
    const bool alone = species.count || species.parent || plan.spacing > 0 || plan.half_length > 0;
    LayerOrder order{species.tier, -std::int64_t{species.priority}, kind, -size_class(plan), 0, std::nullopt};
    for (const SpeciesId parent : species.parent ? species.parent->species : std::vector<SpeciesId>()) {
        LayerOrder after = layer_order(plans, plans[parent], known);
        ++std::get<4>(after);
        order = std::max(order, after);
    }
    std::get<5>(order) = alone ? std::optional(species.salt) : std::nullopt;
    return known[plan.id].emplace(order);
}

/// Parents come before their children here, as they do in the layers.
void plan_families(Plan& plan) {
    std::vector<std::int32_t> from_ancestors(plan.species.size());
    for (Layer& layer : plan.layers) {
        SpeciesPlan& child = plan.species[layer.species[0]];
        const std::optional<ParentRule>& rule = child.rules->parent;
        for (const SpeciesId id : rule ? rule->species : std::vector<SpeciesId>()) {
            const SpeciesPlan& parent = plan.species[id];
            const std::int32_t distance =
                parent.bounding_radius(parent.rules->trunk_radius, parent.largest_scale) +
                to_units_up(std::max(rule->rim.value_or(default_rim).high, 0.0)) + 2;
            child.parent_distance = std::max(child.parent_distance, distance);
            from_ancestors[child.id] = std::max(from_ancestors[child.id], from_ancestors[id] + distance);
            layer.sown = child.sown += parent.sown * mix(rule->count, 0.5);
        }
        plan.family_distance = std::max(plan.family_distance, from_ancestors[child.id]);
    }
}

bool depends_on_place(const SpeciesPlan& plan) {
    const Species& rules = *plan.rules;
    return rules.presence || !rules.viability.empty() || !plan.rivals.empty() || !rules.density.by.empty() ||
           !rules.scale.by.empty() || !rules.keep_clear.empty() || (rules.length > 0 && rules.rotation.face);
}

/// Regions share the ground, so of the species that keep to regions, only those of the fullest count.
double most_sown(const World& world, const std::vector<SpeciesPlan>& plans, const Layer& layer) {
    const auto region_of = [&](const Presence& term) {
        return std::get_if<RegionField>(&world.fields[term.field].source);
    };
    double anywhere = 0, in_regions = 0;
    std::array<double, 256> by_region{};
    for (const SpeciesId id : layer.species) {
        const std::optional<std::vector<Presence>>& presence = world.species[id].presence;
        if (!presence || !std::all_of(presence->begin(), presence->end(), region_of)) {
            anywhere += plans[id].sown;
            continue;
        }
        in_regions += plans[id].sown;
        for (const Presence& term : *presence)
            by_region[region_of(term)->label] += plans[id].sown * std::max(term.weight, 0.0);
    }
    return anywhere + std::min(in_regions, *std::max_element(by_region.begin(), by_region.end()));
}

std::vector<Layer> plan_layers(const World& world, const std::vector<SpeciesPlan>& plans) {
    std::map<LayerOrder, Layer> by_order;
    std::vector<std::optional<LayerOrder>> orders(plans.size());
    for (const SpeciesPlan& plan : plans) {
        const Species& species = *plan.rules;
        if (plan.base == 0) continue;
        Layer& layer = by_order[layer_order(plans, plan, orders)];
        const std::uint16_t largest = plan.scale_code(plan.scales.high);
        layer.plain = !species.parent && plan.half_length == 0;
        layer.counted = species.count.has_value();
        layer.spacing = plan.spacing;
        layer.tier = species.tier;
        layer.species.push_back(plan.id);
        layer.largest.radius =
            std::max({layer.largest.radius, plan.radius, plan.bounding_radius(species.radius, largest)});
        layer.largest.trunk_radius =
            std::max(layer.largest.trunk_radius, plan.bounding_radius(species.trunk_radius, largest));
        if (species.harvest) layer.largest.key_cell = to_units_up(world.sync.cell) + 1;
        layer.contact = std::max(contact_between(layer, layer), layer.spacing + 1);
        layer.retry_distance = std::max(layer.retry_distance, plan.retry_distance);
        layer.furthest_throw = std::max(layer.furthest_throw, to_units_up(plan.furthest_throw));
        layer.death_reach = std::max(layer.death_reach, plan.death_reach);
        layer.depends_on_place = layer.depends_on_place || depends_on_place(plan);
    }
    std::vector<Layer> layers;
    layers.reserve(by_order.size());
    for (auto& [order, layer] : by_order) {
        layer.sown = most_sown(world, plans, layer);
        layers.push_back(std::move(layer));
    }
    return layers;
}

std::vector<Layer> plan_fixed(const World& world, const std::vector<SpeciesPlan>& plans) {
    std::vector<Layer> by_tier(world.tiers.size());
    for (const SpeciesPlan& plan : plans) {
        const Species& species = *plan.rules;
        if (species.placed.empty() && !species.locked) continue;
        Layer& layer = by_tier[species.tier];
        layer.tier = species.tier;
        layer.species.push_back(plan.id);
        layer.largest.radius =
            std::max(layer.largest.radius, plan.bounding_radius(species.radius, plan.largest_scale));
        layer.largest.trunk_radius = std::max(layer.largest.trunk_radius,
                                              plan.bounding_radius(species.trunk_radius, plan.largest_scale));
        if (species.harvest) layer.largest.key_cell = to_units_up(world.sync.cell) + 1;
    }
    std::erase_if(by_tier, [](const Layer& layer) { return layer.species.empty(); });
    return by_tier;
}

std::string density_key(const SpeciesPlan& species) {
    return species.rules->where + (species.rules->pattern  ? ".pattern"
                                   : species.rules->parent ? ".parent"
                                                           : ".density");
}

void refuse_too_dense(const Plan& plan) {
    const World& world = *plan.world;
    double sown = 0;
    const SpeciesPlan* densest = nullptr;
    for (const SpeciesPlan& species : plan.species) {
        sown += species.sown;
        if (densest == nullptr || species.sown > densest->sown) densest = &species;
        if (const double count = count_along(world, *species.rules); !(count <= max_row_candidates)) {
            throw input_error(
                "{}.pattern: its rows hold about {} plants, and the limit is {:.3g}; "
                "raise its spacing",
                species.rules->where, told_from(count, max_row_candidates), max_row_candidates);
        }
    }
    if (densest != nullptr && !(sown <= max_candidates_per_square_metre)) {
        throw input_error(
            "{}: the species together ask for {} plants a square metre, and the limit is {:.0f}; "
            "density is per hectare",
            density_key(*densest), told_from(sown, max_candidates_per_square_metre),
            max_candidates_per_square_metre);
    }
}

}  // namespace

void refuse_too_many(const Plan& plan, const std::function<double(const SpeciesPlan&)>& count) {
    std::vector<double> counts(plan.species.size());
    std::transform(plan.species.begin(), plan.species.end(), counts.begin(), count);
    const double sum = std::accumulate(counts.begin(), counts.end(), 0.0);
    if (sum <= max_candidates) return;
    throw input_error(
        "{}: the species together ask for about {} plants, and the limit is {:.3g}; "
        "lower the density, or split the terrain into several worlds",
        density_key(plan.species[std::max_element(counts.begin(), counts.end()) - counts.begin()]),
        told_from(sum, max_candidates), max_candidates);
}

std::uint64_t SpeciesPlan::key_for(Purpose purpose) const {
    return derive(key, static_cast<std::uint64_t>(purpose));
}

std::int32_t contact_between(const Layer& layer, const Layer& other) {
    const MaxRadii &a = layer.largest, &b = other.largest;
    return std::max(layer.tier == other.tier ? a.radius + b.radius : a.trunk_radius + b.trunk_radius,
                    std::min(a.key_cell, b.key_cell));
}

std::int32_t contact_with_fixed(const Plan& plan, const Layer& layer) {
    std::int32_t furthest = 0;
    for (const Layer& fixed : plan.fixed)
        furthest = std::max({furthest, contact_between(layer, fixed), layer.counted ? 0 : layer.spacing + 1});
    return furthest;
}

double dressing_reach(const Species& species) {
    const bool follows_path = species.rotation.face && species.rotation.face->kind == Heading::Kind::path;
    return std::max(std::max(species.root_radius, species.length / 2) * largest_scale(species),
                    follows_path ? path_sight_metres : 0);
}

Plan plan_placement(const World& world) {
    Plan plan{.world = &world};
    for (std::size_t id = 0; id < world.species.size(); ++id) {
        plan.species.push_back(plan_species(world, static_cast<SpeciesId>(id)));
    }
    plan_remains(plan);
    plan.layers = plan_layers(world, plan.species);
    plan_families(plan);
    refuse_too_dense(plan);
    // Where a species has factors, only the maps can tell how many it sows.
    refuse_too_many(plan, [&](const SpeciesPlan& species) {
        const Species& rules = *species.rules;
        const bool everywhere = !rules.parent && !rules.remains && !rules.presence &&
                                rules.viability.empty() && rules.density.by.empty();
        return everywhere ? species.sown * hectares(world.terrain.bounds) * 10'000 : 0;
    });
    plan.fixed = plan_fixed(world, plan.species);
    for (std::size_t i = 0; i < plan.layers.size(); ++i) {
        for (const SpeciesId id : plan.layers[i].species) plan.species[id].layer = i;
    }
    for (const std::vector<Layer>* layers : {&plan.layers, &plan.fixed}) {
        for (const Layer& layer : *layers)
            plan.contact =
                std::max({plan.contact, 2 * layer.largest.trunk_radius, contact_between(layer, layer)});
    }
    return plan;
}

}  // namespace vegbake::impl
