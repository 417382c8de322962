#include "placement/tiling.h"

namespace vegbake::impl {
namespace {

constexpr int widest_block_shift = cell_shift + 6;

// A block of fewer candidates is mostly overhead, and one of more leaves the processor's cache.
constexpr double few_candidates = 4'000, many_candidates = 100'000;

/// Fields make their grids in tiles, and so read the plants of earlier tiers up to this much further.
constexpr std::int32_t field_tile = 2 * cell_units;

double candidates_in(double per_square_metre, int shift) {
    const double side = to_metres(std::int64_t{1} << shift);
    return per_square_metre * side * side;
}

std::int64_t longer_side(const Rect& area) {
    return std::max(area.width(), area.depth());
}

Point corner_of_cell(const Rect& area) {
    const Rect cell = bounds_of(cell_at({area.x0, area.z0}));
    return {cell.x0, cell.z0};
}

int shared_shift(const Layer& layer) {
    int shift = cell_shift;
    while (shift < widest_block_shift && (1 << shift) < 2 * layer.margin() &&
           candidates_in(layer.sown, shift + 1) <= 4 * many_candidates) {
        ++shift;
    }
    return shift;
}

int fitted_shift(const Layer& layer, const Rect& area) {
    int shift = shared_shift(layer);
    const auto pays_to_double = [&] {
        const double doubled = candidates_in(layer.sown, shift + 1);
        const std::int64_t side = std::int64_t{1} << shift;
        if (doubled <= 4 * few_candidates) return true;
        if (doubled > many_candidates) return false;
        // Threads need several blocks to share, but for a request so small that they are of no use.
        const bool leaves_several = 4 * side <= longer_side(area) || longer_side(area) <= 2 * cell_units;
        return side < std::int64_t{12} * layer.margin() && leaves_several;
    };
    while (shift < widest_block_shift && pays_to_double()) ++shift;
    return shift;
}

/// How far from a point fields look for the layer's plants; nothing if none does.
std::optional<std::int32_t> sight_of_fields(const Plan& plan, const Layer& layer) {
    std::optional<double> metres;
    for (const SpeciesId id : layer.species) {
        const Species& species = plan.world->species[id];
        if (species.shade_radius > 0)
            metres = std::max(metres.value_or(0), species.shade_radius * largest_scale(species));
        for (const Field& field : plan.world->fields) {
            const auto* distance = std::get_if<PlantDistanceField>(&field.source);
            if (distance != nullptr && distance->species == id)
                metres = std::max(metres.value_or(0), distance->limit);
        }
    }
    if (!metres) return std::nullopt;
    return to_units_up(std::min(*metres, 8192.0)) + field_tile;
}

}  // namespace

std::vector<Rect> Tiling::blocks_over(const Rect& area) const {
    const Rect inside = intersection(area, ground);
    if (inside.empty()) return {};
    std::vector<Rect> blocks;
    for (std::int32_t z = inside.z0; z < inside.z1; z = blocks.back().z1) {
        for (std::int32_t x = inside.x0; x < inside.x1; x = blocks.back().x1)
            blocks.push_back(block_at({x, z}));
    }
    return blocks;
}

Rect Tiling::block_at(Point inside) const {
    const Rect square = grid_square((inside.x - origin.x) >> shift, (inside.z - origin.z) >> shift, shift);
    return intersection(
        ground, {origin.x + square.x0, origin.z + square.z0, origin.x + square.x1, origin.z + square.z1});
}

std::vector<LayerTilings> tile_layers(const Plan& plan, const Rect& area) {
    const Rect& terrain = plan.world->terrain.bounds;
    std::vector<LayerTilings> tilings(plan.layers.size());
    std::vector<std::int32_t> beyond(plan.layers.size());
    for (std::size_t i = plan.layers.size(); i-- > 0;) {
        const Layer& layer = plan.layers[i];
        const std::optional<std::int32_t> sight = sight_of_fields(plan, layer);
        for (std::size_t later = i + 1; later < plan.layers.size(); ++later) {
            if (tilings[later].fitted.ground.empty()) continue;
            const Layer& reader = plan.layers[later];
            const std::int32_t reads =
                std::max(contact_between(layer, reader), reader.tier > layer.tier ? sight.value_or(0) : 0);
            beyond[i] = std::max(beyond[i], std::min(beyond[later] + reader.margin() + reads, 1 << 24));
        }
        tilings[i].shared = {terrain, {}, shared_shift(layer)};
        const Rect ground = intersection(grown(area, beyond[i]), terrain);
        if (area == terrain || longer_side(area) >= std::int64_t{4} * layer.margin()) {
            tilings[i].fitted = {ground, corner_of_cell(ground), fitted_shift(layer, area)};
        }
    }
    return tilings;
}

Tiling tile_patches(const Plan& plan, const Rect& area) {
    double sown = 0;
    for (const Layer& layer : plan.layers) sown += layer.sown;
    int shift = cell_shift;
    while (shift < widest_block_shift && candidates_in(sown, shift + 1) <= many_candidates / 2 &&
           (std::int64_t{8} << shift) <= longer_side(area)) {
        ++shift;
    }
    return {area, corner_of_cell(area), shift};
}

}  // namespace vegbake::impl
