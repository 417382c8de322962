// Each crown lets through (distance / radius)^4 of the light, and crowns multiply.
#include <algorithm>
#include <tuple>

#include "fields/sources.h"

namespace vegbake::impl {
namespace {

/// In lattice units from a tile's corner.
struct Crown {
    double x, z, radius;
};

std::vector<Crown> crowns_over(const FieldSampler::State& state, const Rect& square) {
    std::vector<Crown> crowns;
    for (std::size_t index = 0; index < state.world.species.size(); ++index) {
        const Species& species = state.world.species[index];
        if (species.tier >= state.tier || species.shade_radius <= 0) continue;
        const double unit = scale_unit(species), widest = species.shade_radius * largest_scale(species);
        for (const Plant& plant : plants_around(state, static_cast<SpeciesId>(index), square, widest)) {
            const double radius = species.shade_radius * decode_scale(plant.scale, unit) * units_per_metre;
            crowns.push_back({static_cast<double>(plant.x - square.x0),
                              static_cast<double>(plant.z - square.z0), std::max(radius, 1.0)});
        }
    }
    // A product's rounding follows its order, which must not follow names or distant plants.
    std::sort(crowns.begin(), crowns.end(), [](const Crown& a, const Crown& b) {
        return std::tie(a.x, a.z, a.radius) < std::tie(b.x, b.z, b.radius);
    });
    return crowns;
}

/// Calls `visit(bin)` for each bin that a crown touches.
template <class Visit>
void for_bins_under(const Crown& crown, int depth, const Visit& visit) {
    const double side = 1 << (CrownTile::shift - depth), radius = crown.radius * 1.001;
    const auto first = [&](double centre) { return std::max(floor_to_int((centre - radius) / side), 0); };
    const auto last = [&](double centre) {
        return std::min(floor_to_int((centre + radius) / side), (1 << depth) - 1);
    };
    const auto gap = [&](double centre, int bin) {
        return std::clamp(centre, bin * side, (bin + 1) * side) - centre;
    };
    const int from_x = first(crown.x), to_x = last(crown.x), to_z = last(crown.z);
    for (int z = first(crown.z); z <= to_z; ++z) {
        for (int x = from_x; x <= to_x; ++x) {
            const Vec2 away{gap(crown.x, x), gap(crown.z, z)};
            if (dot(away, away) <= radius * radius) visit((z << depth) + x);
        }
    }
}

CrownTile bin_crowns(const std::vector<Crown>& crowns) {
    CrownTile tile;
    tile.depth = crowns.empty() ? 0 : crowns.size() < 256 ? 3 : crowns.size() < 2048 ? 4 : 5;
    std::vector<std::uint32_t> counts(std::size_t{1} << (2 * tile.depth));
    for (const Crown& crown : crowns) for_bins_under(crown, tile.depth, [&](int bin) { ++counts[bin]; });

    // An empty bin has a group too, so that the number of groups is easier to predict.
    tile.starts.resize(counts.size() + 1);
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        tile.starts[bin + 1] = tile.starts[bin] + std::max((std::exchange(counts[bin], 0) + 3) / 4, 1U);
    }
    tile.groups.resize(tile.starts.back());
    for (const Crown& crown : crowns) {
        const auto per_squared_radius = static_cast<float>(1 / (crown.radius * crown.radius));
        for_bins_under(crown, tile.depth, [&](int bin) {
            CrownTile::Group& group = tile.groups[tile.starts[bin] + counts[bin] / 4];
            const std::uint32_t lane = counts[bin]++ % 4;
            group.x[lane] = static_cast<float>(crown.x);
            group.z[lane] = static_cast<float>(crown.z);
            group.per_squared_radius[lane] = per_squared_radius;
        });
    }
    return tile;
}

double shade_at(const CrownTile& tile, Point point) {
    constexpr std::int32_t mask = (1 << CrownTile::shift) - 1;
    const int bin_shift = CrownTile::shift - tile.depth;
    const std::uint32_t* bin =
        &tile.starts[((point.z & mask) >> bin_shift << tile.depth) + ((point.x & mask) >> bin_shift)];
    const auto x = static_cast<float>(point.x & mask), z = static_cast<float>(point.z & mask);
    float root_of_light = 1;
    for (std::uint32_t index = bin[0]; index < bin[1]; ++index) {
        const CrownTile::Group& group = tile.groups[index];
        std::array<float, 4> outward;
        for (std::size_t lane = 0; lane < 4; ++lane) {
            const float dx = x - group.x[lane], dz = z - group.z[lane];
            const float squared = (dx * dx + dz * dz) * group.per_squared_radius[lane];
            outward[lane] = squared < 1 ? squared : 1;
        }
        root_of_light = root_of_light * outward[0] * outward[1] * outward[2] * outward[3];
    }
    return 1 - static_cast<double>(root_of_light) * root_of_light;
}

}  // namespace

void sample_shade(FieldSampler& sampler, std::span<double> out) {
    FieldSampler::State& state = sampler.state();
    const std::uint64_t grid = derive(state.shared.own_signature, state.tier);
    const auto open = [&](std::int32_t x, std::int32_t z) {
        return &state.recent_crowns.get({grid, x, z}, [&](std::int32_t, std::int32_t) {
            return bin_crowns(crowns_over(state, grid_square(x, z, CrownTile::shift)));
        });
    };
    TileViews<const CrownTile*> tiles(CrownTile::shift);
    const std::span<const Point> points = state.points;
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = shade_at(*tiles.at(points[i], open), points[i]);
}

}  // namespace vegbake::impl
