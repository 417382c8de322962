#include "fields/habitat.h"

#include <algorithm>
#include <cmath>

#include "fields/meshes.h"
#include "fields/state.h"

namespace vegbake::impl {

namespace {

bool is_all_zero(std::span<const double> values) {
    return values.empty() ||
           (values[0] == 0 && count_where(values, [](double one) { return one != 0; }) == 0);
}

}  // namespace

void sample_presence(FieldSampler& sampler, const Species& species, std::span<double> out) {
    fill_each(out, [all = species.presence ? 0.0 : 1.0](std::size_t) { return all; });
    if (!species.presence) return;
    for (const auto [field, weight] : *species.presence) {
        if (const Interval known = sampler.bounds_on(field); !known.exact()) {
            fill_each(out, [out, by = weight, values = sampler.values(field)](std::size_t i) {
                return out[i] + by * values[i];
            });
        } else if (known.low != 0) {
            fill_each(out, [out, more = weight * known.low](std::size_t i) { return out[i] + more; });
        }
    }
    fill_each(out, [=](std::size_t i) { return saturate(out[i]); });
}

bool multiply_by_factor(FieldSampler& sampler, const Factor& factor, std::span<double> products) {
    const Interval known = bound_response(factor.response, sampler.bounds_on(factor.field));
    if (!known.exact()) {
        multiply_by_response(factor.response, sampler.values(factor.field), products);
    } else if (known.low != 1) {
        fill_each(products, [products, by = known.low](std::size_t i) { return products[i] * by; });
    }
    return !known.exact() || known.low != 1;
}

void sample_viability(FieldSampler& sampler, const Species& species, std::span<double> out) {
    if (sampler.terrain_may_have_holes()) {
        const std::span<const double> heights = heights_under(sampler, species);
        fill_each(out, [=](std::size_t i) { return std::isnan(heights[i]) ? 0.0 : 1.0; });
    } else {
        fill_each(out, [](std::size_t) { return 1.0; });
    }
    for (const Factor& factor : species.viability) {
        if (is_all_zero(out)) return;
        multiply_by_factor(sampler, factor, out);
    }
}

std::vector<SpeciesId> rivals_of(const World& world, SpeciesId species) {
    const Species& own = world.species[species];
    std::vector<SpeciesId> rivals;
    for (std::size_t id = 0; id < world.species.size() && !own.niche.empty(); ++id) {
        const Species& other = world.species[id];
        if (id != species && other.tier == own.tier && other.niche == own.niche &&
            other.priority >= own.priority) {
            rivals.push_back(static_cast<SpeciesId>(id));
        }
    }
    std::stable_sort(rivals.begin(), rivals.end(),
                     [&](SpeciesId a, SpeciesId b) { return world.species[a].salt < world.species[b].salt; });
    return rivals;
}

void multiply_by_share(FieldSampler& sampler, const Species& species, const Species& rival,
                       std::span<const double> viability, std::span<double> products) {
    Scratch presence_room(sampler), viability_room(sampler);
    const std::span<double> presence = presence_room.values(), theirs = viability_room.values();
    sample_presence(sampler, rival, presence);
    if (is_all_zero(presence)) return;
    sample_viability(sampler, rival, theirs);
    if (is_all_zero(theirs)) return;

    const auto leave = [&](const auto& suppression) {
        fill_each(products, [=](std::size_t i) { return products[i] * (1 - presence[i] * suppression(i)); });
    };
    const double width = sampler.world().tiers[species.tier].mix;
    if (rival.priority > species.priority) {
        leave([=](std::size_t i) { return theirs[i]; });
    } else if (rival.priority == species.priority && width > 0) {
        leave([&](std::size_t i) { return saturate((theirs[i] - viability[i]) / width); });
    } else if (rival.priority == species.priority) {
        leave([=](std::size_t i) { return theirs[i] > viability[i] ? 1.0 : 0.0; });
    }
}

}  // namespace vegbake::impl
