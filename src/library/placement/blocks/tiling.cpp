#include "placement/blocks/tiling.h"

namespace vegbake::impl {
namespace {

constexpr int widest_block_shift = cell_shift + 6, widest_patch_shift = cell_shift + 3;

// A block of fewer candidates is mostly overhead, and one of more leaves the processor's cache.
constexpr double few_candidates = 4'000, many_candidates = 100'000;

/// A few rows of blocks must fit in the forest's memory.
constexpr double many_in_a_row = 12e6;

/// Distances are made in tiles, and so read the plants of earlier tiers up to this much further.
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
           candidates_in(layer.sown, shift + 1) <= many_candidates) {
        ++shift;
    }
    return shift;
}

int fitted_shift(const Layer& layer, const Rect& ground, unsigned workers) {
    int shift = shared_shift(layer);
    // Where the ground decides, most candidates do not live to compete, and scoring a margin costs more.
    const double living_share = layer.depends_on_place ? 0.2 : 1;
    const auto pays_to_double = [&] {
        const double doubled = candidates_in(layer.sown, shift + 1);
        const std::int64_t side = std::int64_t{1} << shift;
        if (doubled <= 4 * few_candidates) return true;
        // Leaving the cache costs less than a margin that is a third of the block.
        const double most = many_candidates * (side < std::int64_t{12} * layer.margin() ? 4 : 1);
        if (doubled * living_share > most ||
            doubled * to_metres(ground.width()) / to_metres(2 * side) > many_in_a_row)
            return false;
        // Threads need several blocks to share.
        const double blocks = layer.sown * hectares(ground) * 10'000 / doubled;
        return side < std::int64_t{48} * std::max(layer.margin(), layer.furthest_throw / 2) &&
               (workers == 1 || blocks >= 2 * workers);
    };
    while (shift < widest_block_shift && pays_to_double()) ++shift;
    return shift;
}

/// Where fields look for the layer's plants when they are sampled on `ground`. It may be empty.
Rect sight_of_fields(const Dependencies& reader, const Layer& layer, const Rect& ground) {
    const auto is_seen = [&](SpeciesId id) { return reader.seen.contains(id); };
    if (std::none_of(layer.species.begin(), layer.species.end(), is_seen)) return {};
    return grown(whole_cells(ground), reader.sight + (reader.sees_through_tiles ? field_tile : 0));
}

}  // namespace

int stored_shift(const Layer& layer) {
    return std::max(stored_tile_shift, shared_shift(layer) - 1);
}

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
    const auto span = [&](std::int32_t place, std::int32_t first, std::int32_t end) {
        const std::int32_t side = 1 << shift;
        std::int32_t from = first + ((place - first) >> shift) * side;
        if (from > first && end - from <= sliver) from -= side;
        return std::pair(from, end - from - side <= sliver ? end : from + side);
    };
    const auto [x0, x1] = span(inside.x, origin.x, ground.x1);
    const auto [z0, z1] = span(inside.z, origin.z, ground.z1);
    return intersection(ground, {x0, z0, x1, z1});
}

std::vector<LayerTilings> tile_layers(const Setup& setup, const Request& request, const Rect& wanted) {
    const Plan& plan = setup.plan;
    const Rect& terrain = setup.world.terrain.bounds;
    const std::size_t needed = wanted.empty()       ? 0
                               : request.only_layer ? *request.only_layer + 1
                                                    : plan.layers.size();
    std::vector<LayerTilings> tilings(plan.layers.size());
    for (std::size_t i = plan.layers.size(); i-- > 0;) {
        const Layer& layer = plan.layers[i];
        Rect ground = i < needed ? grown(wanted, request.only_layer ? 0 : plan.family_distance) : Rect{};
        for (std::size_t later = i + 1; later < needed; ++later) {
            const Layer& reader = plan.layers[later];
            if (reader.counted) continue;
            const Rect sown = grown(tilings[later].fitted.ground, reader.margin(request.tallied));
            if (const std::int32_t contact = contact_between(layer, reader); contact > 0)
                ground = hull(ground, grown(sown, contact));
            ground = hull(ground, sight_of_fields(setup.by_layer[later], layer, sown));
        }
        for (std::size_t id = 0; id < setup.by_species.size() && !request.only_layer && i < needed; ++id)
            ground = hull(ground, sight_of_fields(setup.by_species[id].dressing, layer, wanted));
        ground = intersection(ground, terrain);
        Tiling fitted{ground, corner_of_cell(ground), fitted_shift(layer, ground, request.workers)};
        fitted.sliver = std::min(4 * layer.margin(), 1 << (fitted.shift - 1));
        Tiling shared{terrain, {}, shared_shift(layer)};
        if (request.store) {
            fitted = {ground, {}, std::max(fitted.shift, stored_tile_shift)};
            shared.shift = std::max(shared.shift, stored_tile_shift);
        }
        tilings[i] = {fitted, shared};
    }
    return tilings;
}

Tiling tile_patches(const Plan& plan, const Request& request) {
    const Rect& area = request.area;
    if (request.store) return {area, {}, stored_tile_shift};
    double sown = 0;
    for (const Layer& layer : plan.layers) sown += layer.sown;
    int shift = cell_shift;
    // Every cell of a patch is visited, if only one holds a plant.
    while (shift < widest_patch_shift && candidates_in(sown, shift + 1) <= 200'000 &&
           (std::int64_t{8} << shift) <= longer_side(area)) {
        ++shift;
    }
    return {area, corner_of_cell(area), shift};
}

}  // namespace vegbake::impl
