// Distances to a zone, from grids of the squared distance to its rim.
//
// A squared distance less |p|^2 is a minimum of linear functions, and so concave. Interpolating it
// between nodes therefore never gives too much, even beside a line that runs between them, and is
// exact where the four nodes share their nearest point. Below its limit, a value does not depend on
// the limit.
#include <algorithm>
#include <cmath>

#include "fields/grid.h"
#include "fields/sources.h"
#include "fields/zone.h"

namespace vegbake::impl {
namespace {

/// Lowers each node to its squared distance from a point, in spacings.
template <int width>
void splat_point(std::vector<NodeRow>& rows, float x, float z, float cap) {
    std::array<float, width> across;
    for (int i = 0; i < width; ++i) across[i] = (static_cast<float>(i) - x) * (static_cast<float>(i) - x);
    const std::int32_t last = std::min(floor_to_int(z + cap), static_cast<std::int32_t>(rows.size()) - 1);
    for (std::int32_t row = std::max(ceil_to_int(z - cap), 0); row <= last; ++row) {
        const float down = (static_cast<float>(row) - z) * (static_cast<float>(row) - z);
        float* nodes = rows[row].data();
        for (int i = 0; i < width; ++i) nodes[i] = std::min(nodes[i], across[i] + down);
    }
}

/// Squared distances in spacings, up to `cap` of them.
GridTile distance_tile(const FieldSampler& sampler, const Zone& zone, int shift, float cap,
                       const Rect& nodes) {
    const double spacing = spacing_of(shift);
    const Box box{Vec2{nodes.x0 * spacing, nodes.z0 * spacing},
                  Vec2{(nodes.x1 - 1) * spacing, (nodes.z1 - 1) * spacing}};
    const Rect terrain = rect_around(box_around(sampler.world().terrain.bounds, 0));
    const Rect tiles = grid_cover(
        intersection(rect_around(grown(box, cap * spacing + rim_overhang)), terrain), rim_tile_shift);

    NodeRow capped;
    capped.fill(cap * cap);
    std::vector<NodeRow> rows(static_cast<std::size_t>(nodes.depth()), capped);
    const auto cells = static_cast<float>(nodes.width() - 1);
    for (std::int32_t tile_z = tiles.z0; tile_z < tiles.z1; ++tile_z) {
        for (std::int32_t tile_x = tiles.x0; tile_x < tiles.x1; ++tile_x) {
            const std::shared_ptr<const GridTile> rim = rim_of(sampler, zone, tile_x, tile_z);
            const Vec2 corner = Vec2{tile_x + 0.0, tile_z + 0.0} * spacing_of(rim_tile_shift) - box.low;
            for (std::size_t i = 0; i < rim->values.size(); i += 2) {
                const auto x = static_cast<float>((corner.x + rim->values[i]) / spacing);
                const auto z = static_cast<float>((corner.z + rim->values[i + 1]) / spacing);
                if (x < -cap || x > cells + cap || z < -cap || z > cells + cap) continue;
                if (cells > 16) {
                    splat_point<row_length>(rows, x, z, cap);
                } else {
                    splat_point<20>(rows, x, z, cap);
                }
            }
        }
    }
    return tile_of_rows(nodes, [&](std::int32_t z) { return rows[z - nodes.z0]; });
}

void sample_zone_distance(FieldSampler& sampler, const Zone& zone, double limit, std::span<double> out) {
    // Exclusion must win, so a field's distance allows for the rim between its traced points.
    const bool cautious = zone.barren_for == nullptr;
    const double half_gap_squared = cautious ? 0.25 : 0, bulge = cautious ? 0.1 : 0;

    mark_zone(sampler, zone, out);
    std::vector<std::uint32_t>& open = sampler.state().open_points;  // Those that no grid so far has settled.
    open.resize(out.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < out.size(); ++i) {
        open[count] = static_cast<std::uint32_t>(i);
        count += out[i] == 0 ? 1 : 0;
        out[i] = 0;
    }

    const std::uint64_t signature = zone_signature(sampler, zone);
    const Point* points = sampler.points().data();
    const int coarsest = coarsest_distance_shift(limit);
    for (int shift = finest_distance_shift; shift <= coarsest; shift += 2) {
        const double spacing = spacing_of(shift), range = shift == coarsest ? limit : distance_range(shift);
        const std::int32_t cap =
            4 * ceil_to_int(range / spacing / 4) + 3;  // Rounded, so that limits share tiles.
        const auto build = [&](const Rect& nodes) {
            return distance_tile(sampler, zone, shift, static_cast<float>(cap), nodes);
        };
        const int cells_shift = shift == finest_distance_shift       ? 5
                                : shift == finest_distance_shift + 2 ? 4
                                                                     : 3;
        const GridReader reader(sampler, {derive(signature, shift, cap), shift, cells_shift}, build);
        for (const std::uint32_t i : std::span(open).first(std::exchange(count, 0))) {
            const GridCell cell = reader.at(points[i]);
            const double squared = bilinear(cell.quad, cell.across, cell.down) -
                                   cell.across * (1 - cell.across) - cell.down * (1 - cell.down);
            const double distance =
                std::sqrt(std::max(squared * spacing * spacing - half_gap_squared, 0.0)) - bulge;
            out[i] = std::min(std::max(distance, out[i]), range);
            open[count] = i;
            count += distance >= range ? 1 : 0;
        }
    }
}

void sample_part_distance(FieldSampler& sampler, FieldId part, double limit, std::span<double> out) {
    if (std::holds_alternative<Shape>(sampler.world().fields[part].source))
        return sample_shape_distance(sampler, part, limit, out);
    sample_zone_distance(sampler, {part}, limit, out);
}

}  // namespace

// A union is measured part by part, so that the shapes in it stay exact.
void sample_distance(FieldSampler& sampler, FieldId id, const DistanceField& distance,
                     std::span<double> out) {
    const std::vector<FieldId>& parts = sampler.state().shared.distance_parts[id];
    sample_part_distance(sampler, parts[0], distance.limit, out);
    for (const FieldId part : std::span(parts).subspan(1)) {
        Scratch room(sampler);
        const std::span<double> to_part = room.values();
        sample_part_distance(sampler, part, distance.limit, to_part);
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = std::min(out[i], to_part[i]);
    }
}

void sample_edge(FieldSampler& sampler, FieldId id, const EdgeField& edge, std::span<double> out) {
    sample_zone_distance(sampler, {id, &sampler.world().species[edge.species]}, edge.limit, out);
}

}  // namespace vegbake::impl
