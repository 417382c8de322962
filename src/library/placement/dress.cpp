#include "placement/dress.h"

#include <array>
#include <vector>

#include "core/error.h"
#include "core/vectorised.h"
#include "fields/habitat.h"
#include "fields/meshes.h"
#include "placement/candidate.h"
#include "placement/lengths.h"
#include "placement/orient.h"

namespace vegbake::impl {
namespace {

/// For an offset with no value, and for the ground under a hand-placed plant that has its own y.
double or_zero(double metres) {
    return std::isnan(metres) ? 0 : metres;
}

std::int32_t height_code(double metres) {
    return round_to_int(min_of(max_of(metres, -max_coordinate), max_coordinate) * height_units_per_metre);
}

void stand_on_ground(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    const Species& rules = *species.rules;
    const World& world = fields.sampler().world();
    std::array<double, longest_batch> rests;
    const bool on_a_point = rules.root_radius <= 0 && species.half_length == 0;
    const double* const grounds = on_a_point ? heights_under(fields.sampler(), rules).data() : rests.data();
    for (std::size_t i = 0; i < batch.size() && !on_a_point; ++i) {
        Plant& plant = batch[i];
        rests[i] = species.half_length > 0
                       ? rest_on_ends(world, species, plant)
                       : resting_height_under(
                             world, rules, to_metres(plant.position()),
                             rules.root_radius * decode_scale(plant.scale, species.scale_unit), up_of(plant));
    }
    const auto store = [](Plant& plant, std::int32_t code) { plant.y = code; };
    if (rules.y_offset_field) {
        const std::span<const double> offsets =
            fields.values(species, batch, *rules.y_offset_field, species.key_for(Purpose::offset));
        set_each(
            batch, [=](std::size_t i) { return height_code(or_zero(grounds[i]) + or_zero(offsets[i])); },
            store);
    } else {
        set_each(
            batch,
            [grounds, offset = rules.y_offset](std::size_t i) {
                return height_code(or_zero(grounds[i]) + offset);
            },
            store);
    }
}

using Tints = std::array<std::array<double, longest_batch>, 3>;

/// A gradient is its first colour, plus the share of each later change that a value has passed.
void multiply_by_gradient(const Gradient& gradient, std::span<const double> values, Tints& tints) {
    const auto parts_of = [](Color color) {
        return std::array{decode_share(color.r), decode_share(color.g), decode_share(color.b)};
    };
    Tints colors;
    std::array<double, longest_batch> shares;
    for (std::size_t part = 0; part < 3; ++part)
        std::fill_n(colors[part].begin(), values.size(), parts_of(gradient.stops[0].color)[part]);
    for (std::size_t k = 1; k < gradient.stops.size(); ++k) {
        const Gradient::Stop from = gradient.stops[k - 1], to = gradient.stops[k];
        fill_each(std::span(shares).first(values.size()), [=](std::size_t i) {
            return max_of(saturate((values[i] - from.value) / (to.value - from.value)),
                          values[i] >= to.value ? 1.0 : 0.0);
        });
        for (std::size_t part = 0; part < 3; ++part) {
            const std::span color(colors[part].data(), values.size());
            const double change = parts_of(to.color)[part] - parts_of(from.color)[part];
            fill_each(color,
                      [&shares, color, change](std::size_t i) { return color[i] + change * shares[i]; });
        }
    }
    for (std::size_t part = 0; part < 3; ++part) {
        const std::span tint(tints[part].data(), values.size());
        fill_each(tint, [tint, color = colors[part].data()](std::size_t i) { return tint[i] * color[i]; });
    }
}

void tint(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    const Species& rules = *species.rules;
    if (rules.gradients.empty()) {
        for (Plant& plant : batch) plant.color = rules.color;
        return;
    }
    Tints tints;
    std::fill_n(tints[0].begin(), batch.size(), decode_share(rules.color.r));
    std::fill_n(tints[1].begin(), batch.size(), decode_share(rules.color.g));
    std::fill_n(tints[2].begin(), batch.size(), decode_share(rules.color.b));
    for (std::size_t k = 0; k < rules.gradients.size(); ++k) {
        const Gradient& gradient = rules.gradients[k];
        multiply_by_gradient(
            gradient, fields.values(species, batch, gradient.by, derive(species.key_for(Purpose::color), k)),
            tints);
    }
    set_each(
        batch,
        [&tints](std::size_t i) {
            return share_steps(tints[0][i]) | share_steps(tints[1][i]) << 8 | share_steps(tints[2][i]) << 16;
        },
        [](Plant& plant, std::int32_t code) {
            plant.color = {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(code >> 8),
                           static_cast<std::uint8_t>(code >> 16)};
        });
}

void stretch_heights(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    const std::optional<Stretch>& rules = species.rules->scale.stretch;
    if (!rules) return;
    const std::uint64_t key = derive(species.key, "stretch");
    std::array<double, longest_batch> factors;
    const std::span<const double> shares = fields.random(key);
    for (std::size_t i = 0; i < batch.size(); ++i) factors[i] = mix(rules->base, shares[i]);
    fields.multiply(species, batch, rules->by, derive(key, "by"), {factors.data(), batch.size()});
    for (std::size_t i = 0; i < batch.size(); ++i) batch[i].stretch = encode_stretch(factors[i]);
}

/// `random` is drawn by the attribute's name, so that a new attribute changes no other.
void record_attributes(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    const std::vector<Attribute>& attributes = species.rules->attributes;
    for (std::size_t k = 0; k < attributes.size(); ++k) {
        const auto& [name, field, range] = attributes[k];
        const std::span<const double> values =
            fields.values(species, batch, field, derive(derive(species.key, "attribute"), name));
        for (std::size_t i = 0; i < batch.size(); ++i)
            batch[i].attributes[k] = encode_attribute(values[i], range);
    }
}

void finish_dressing(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    stand_on_ground(fields, species, batch);
    tint(fields, species, batch);
    choose_variants(fields, species, batch);
    stretch_heights(fields, species, batch);
    record_attributes(fields, species, batch);
}

/// With the viability of its place, where it leaves the fields.
Plant scored(const Plan& plan, PlantFields& fields, const HandPlaced& placed) {
    Plant plant = placed.plant;
    double viability = 0;
    fields.move_to(std::span(&plant, 1));
    sample_viability(fields.sampler(), *plan.species[plant.species].rules, {&viability, 1});
    plant.viability = static_cast<std::uint8_t>(viability_steps(placed.rules->viability.value_or(viability)));
    return plant;
}

}  // namespace

void choose_variants(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    const std::vector<Variant>& variants = species.rules->variants;
    const std::size_t count = batch.size();
    if (variants.size() == 1) return;
    std::vector<double> weights(variants.size() * count);
    for (std::size_t k = 0; k < variants.size(); ++k) {
        const std::span<double> row = std::span(weights).subspan(k * count, count);
        std::fill(row.begin(), row.end(), variants[k].weight);
        fields.multiply(species, batch, variants[k].when, derive(species.key_for(Purpose::when), k), row);
    }
    const std::span<const double> shares = fields.random(species.key_for(Purpose::variant));
    for (std::size_t i = 0; i < count; ++i) {
        double total = 0;
        for (std::size_t k = 0; k < variants.size(); ++k) total += weights[k * count + i];
        if (total <= 0) {
            for (std::size_t k = 0; k < variants.size(); ++k)
                total += weights[k * count + i] = variants[k].weight;
        }
        const double drawn = shares[i] * total;
        double below = 0;
        std::size_t chosen = 0;
        for (std::size_t k = 0; k + 1 < variants.size(); ++k) {
            below += weights[k * count + i];
            chosen += below <= drawn ? 1 : 0;
        }
        batch[i].variant = static_cast<std::uint8_t>(chosen);
    }
}

std::uint8_t variant_of(const Plan& plan, PlantFields& fields, const HandPlaced& placed) {
    Plant plant = scored(plan, fields, placed);
    choose_variants(fields, plan.species[plant.species], {&plant, 1});
    return placed.rules->variant.value_or(plant.variant);
}

void dress(const Plan& plan, PlantFields& fields, std::span<const Stem> stems,
           std::span<const SpeciesId> unposed, std::vector<Plant>& out) {
    const std::size_t first = out.size();
    for (const Stem& stem : stems) stem.copy_to(out.emplace_back());
    for_each_batch(std::span(out).subspan(first), [&](std::span<Plant> batch) {
        const SpeciesPlan& species = plan.species[batch[0].species];
        if (std::find(unposed.begin(), unposed.end(), species.id) != unposed.end()) {
            fields.move_to(batch);
            stretch_heights(fields, species, batch);
            return tint(fields, species, batch);
        }
        orient(fields, species, batch);
        finish_dressing(fields, species, batch);
    });
}

bool set_on_ground(const Plan& plan, PlantFields& fields, Plant& plant) {
    const std::span batch(&plant, 1);
    fields.move_to(batch);
    if (std::isnan(heights_under(fields.sampler(), *plan.species[plant.species].rules)[0])) return false;
    stand_on_ground(fields, plan.species[plant.species], batch);
    return true;
}

Plant dress(const Plan& plan, PlantFields& fields, const HandPlaced& placed) {
    const PlacedPlant& given = *placed.rules;
    Plant plant = scored(plan, fields, placed);
    const SpeciesPlan& species = plan.species[plant.species];
    const std::span batch(&plant, 1);

    if (!given.y && std::isnan(heights_under(fields.sampler(), *species.rules)[0])) {
        throw input_error("{}.placed: the plant at {},{} is on a hole in the terrain; give it a y",
                          species.rules->where, to_metres(plant.x), to_metres(plant.z));
    }
    orient(fields, species, batch);
    if (given.rotation) set_rotation(plant, *given.rotation);
    finish_dressing(fields, species, batch);
    // One with a length is tilted by the ground, unless it was given a height or a tilt of its own.
    if (given.rotation && (given.y || given.rotation->x != 0 || given.rotation->z != 0))
        set_rotation(plant, *given.rotation);
    if (given.y) plant.y = height_code(*given.y);
    plant.color = given.color.value_or(plant.color);
    plant.variant = given.variant.value_or(plant.variant);
    if (given.stretch) plant.stretch = encode_stretch(*given.stretch);
    return plant;
}

}  // namespace vegbake::impl
