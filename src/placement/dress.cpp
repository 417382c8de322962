#include "placement/dress.h"

#include <vector>

#include "core/error.h"
#include "fields/habitat.h"
#include "fields/surface.h"
#include "placement/candidate.h"
#include "placement/orient.h"

namespace vegbake::impl {
namespace {

/// For an offset with no value, and for the ground under a hand-placed plant that has its own y.
double or_zero(double metres) {
    return std::isnan(metres) ? 0 : metres;
}

std::int32_t height_code(double metres) {
    return round_to_int(std::clamp(metres, -max_coordinate, max_coordinate) * height_units_per_metre);
}

void stand_on_ground(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    const Species& rules = *species.rules;
    std::span<const double> heights, offsets;
    if (rules.root_radius <= 0) heights = fields.sampler().heights();
    if (rules.y_offset_field)
        offsets = fields.values(species, batch, *rules.y_offset_field, species.key_for(Purpose::offset));
    for (std::size_t i = 0; i < batch.size(); ++i) {
        Plant& plant = batch[i];
        const double ground =
            !heights.empty()
                ? heights[i]
                : resting_height(fields.sampler().world(), to_metres(plant.position()),
                                 rules.root_radius * decode_scale(plant.scale, species.scale_unit),
                                 up_of(plant));
        plant.y = height_code(or_zero(ground) + (offsets.empty() ? rules.y_offset : or_zero(offsets[i])));
    }
}

/// In 0..255, and flat beyond the stops.
Vec3 color_at(const Gradient& gradient, double value) {
    std::size_t after = 0;
    for (const Gradient::Stop& stop : gradient.stops) after += stop.value <= value ? 1 : 0;
    const Gradient::Stop& from = gradient.stops[after > 0 ? after - 1 : 0];
    const Gradient::Stop& to = gradient.stops[std::min(after, gradient.stops.size() - 1)];
    const double share = &from == &to ? 0 : (value - from.value) / (to.value - from.value);
    return {mix(from.color.r, to.color.r, share), mix(from.color.g, to.color.g, share),
            mix(from.color.b, to.color.b, share)};
}

void tint(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    const Species& rules = *species.rules;
    if (rules.gradients.empty()) {
        for (Plant& plant : batch) plant.color = rules.color;
        return;
    }
    std::vector<Vec3> tints(batch.size(), {decode_share(rules.color.r), decode_share(rules.color.g),
                                           decode_share(rules.color.b)});
    for (std::size_t k = 0; k < rules.gradients.size(); ++k) {
        const Gradient& gradient = rules.gradients[k];
        const std::span<const double> values =
            fields.values(species, batch, gradient.by, derive(species.key_for(Purpose::color), k));
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const Vec3 color = color_at(gradient, values[i]);
            constexpr double full = 1.0 / 255;
            tints[i] = {tints[i].x * color.x * full, tints[i].y * color.y * full,
                        tints[i].z * color.z * full};
        }
    }
    for (std::size_t i = 0; i < batch.size(); ++i) {
        batch[i].color = {encode_share(tints[i].x), encode_share(tints[i].y), encode_share(tints[i].z)};
    }
}

/// Where no variant's `when` allows it, their weights alone decide.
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
    const std::uint64_t key = species.key_for(Purpose::variant);
    for (std::size_t i = 0; i < count; ++i) {
        double total = 0;
        for (std::size_t k = 0; k < variants.size(); ++k) total += weights[k * count + i];
        if (total <= 0) {
            for (std::size_t k = 0; k < variants.size(); ++k)
                total += weights[k * count + i] = variants[k].weight;
        }
        const double drawn = unit_high(derive(key, batch[i].x, batch[i].z)) * total;
        double below = 0;
        std::size_t chosen = 0;
        for (std::size_t k = 0; k + 1 < variants.size(); ++k) {
            below += weights[k * count + i];
            chosen += below <= drawn ? 1 : 0;
        }
        batch[i].variant = static_cast<std::uint8_t>(chosen);
    }
}

void finish_dressing(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    stand_on_ground(fields, species, batch);
    tint(fields, species, batch);
    choose_variants(fields, species, batch);
}

}  // namespace

void dress(const Plan& plan, PlantFields& fields, std::span<Plant> plants) {
    for_each_batch(plants, [&](std::span<Plant> batch) {
        const SpeciesPlan& species = plan.species[batch[0].species];
        orient(fields, species, batch);
        finish_dressing(fields, species, batch);
    });
}

Plant dress(const Plan& plan, PlantFields& fields, const HandPlaced& placed) {
    const PlacedPlant& given = *placed.rules;
    Plant plant = placed.plant;
    const SpeciesPlan& species = plan.species[plant.species];
    const std::span batch(&plant, 1);

    double viability = 0;
    fields.move_to(batch);
    if (!given.y && std::isnan(fields.sampler().heights()[0])) {
        throw input_error("species.{}.placed: the plant at {},{} is on a hole in the terrain; give it a y",
                          species.rules->name, to_metres(plant.x), to_metres(plant.z));
    }
    sample_viability(fields.sampler(), *species.rules, {&viability, 1});
    plant.viability = viability_code(given.viability.value_or(viability));
    orient(fields, species, batch);
    if (given.rotation) set_rotation(plant, *given.rotation);
    finish_dressing(fields, species, batch);
    if (given.y) plant.y = height_code(*given.y);
    plant.color = given.color.value_or(plant.color);
    plant.variant = given.variant.value_or(plant.variant);
    return plant;
}

}  // namespace vegbake::impl
