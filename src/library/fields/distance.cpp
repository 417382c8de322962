// Distances to a zone, from grids of the squared distance to its rim.
//
// A squared distance less |p|^2 is a minimum of linear functions, and so concave. Interpolating it
// between nodes therefore never gives too much, even beside a line that runs between them, and is
// exact where the four nodes share their nearest point. Below its limit, a value does not depend on
// the limit.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "fields/grid.h"
#include "fields/meshes.h"
#include "fields/nearby.h"
#include "fields/zone.h"

namespace vegbake::impl {
namespace {

/// A sampled distance errs on the short side, but is at least this share of the true one, less the slack.
constexpr double distance_share = 0.95, distance_slack = 1.5;

/// Distances are kept on grids of 1 m, 4 m, 16 m and so on, each good for 16 of its spacings.
constexpr int finest_distance_shift = 10;

constexpr double distance_range(int shift) {
    return 16 * spacing_of(shift);
}

constexpr int coarsest_distance_shift(double limit) {
    int shift = finest_distance_shift;
    while (distance_range(shift) < limit && shift < 24) shift += 2;
    return shift;
}

const RimDetail& rim_detail(int shift) {
    return spacing_of(shift) >= 16 * rough_rim.snap ? rough_rim : fine_rim;
}

/// Each node's squared distance from the nearest point, in spacings. Rows are worked on `width` nodes wide.
template <int width>
GridTile splat_points(const Rect& nodes, std::span<const std::array<float, 2>> points, float cap) {
    alignas(32) std::array<NodeRow, most_node_rows> rows;
    const auto last_node = static_cast<std::int32_t>(nodes.width() - 1);
    vectorised([&rows, points, cap, last_node] {
        for (NodeRow& row : std::span(rows).first(last_node + 1)) row.fill(cap * cap);
        // Points that follow one another lie near each other, and so share a pass over the rows.
        constexpr std::size_t together = 4;
        for (std::size_t first = 0; first < points.size(); first += together) {
            std::array<std::array<float, width>, together> across;
            std::array<float, together> zs;
            float north = 1e9F, south = -1e9F;
            for (std::size_t k = 0; k < together; ++k) {
                const auto [x, z] = points[std::min(first + k, points.size() - 1)];
                for (int i = 0; i < width; ++i)
                    across[k][i] = (static_cast<float>(i) - x) * (static_cast<float>(i) - x);
                const float aside = std::max({-x, x - static_cast<float>(last_node), 0.0F}),
                            reach = std::sqrt(std::max(cap * cap - aside * aside, 0.0F)) + 0.5F;
                zs[k] = z;
                north = std::min(north, z - reach);
                south = std::max(south, z + reach);
            }
            const std::int32_t last = std::min(floor_to_int(south), last_node);
            for (std::int32_t row = std::max(ceil_to_int(north), 0); row <= last; ++row) {
                std::array<float, together> down;
                for (std::size_t k = 0; k < together; ++k)
                    down[k] = (static_cast<float>(row) - zs[k]) * (static_cast<float>(row) - zs[k]);
                for (int i = 0; i < width; ++i) {
                    const float one = min_of<float>(across[1][i] + down[1], across[0][i] + down[0]),
                                other = min_of<float>(across[3][i] + down[3], across[2][i] + down[2]);
                    rows[row][i] = min_of<float>(rows[row][i], min_of<float>(other, one));
                }
            }
        }
    });
    return tile_of_rows(nodes, [&](std::int32_t z) { return rows[z - nodes.z0]; });
}

/// Squared distances in spacings, up to `cap` of them.
GridTile distance_tile(const FieldSampler& sampler, const Zone& zone, int shift, float cap,
                       const Rect& nodes) {
    const double spacing = spacing_of(shift), per_metre = 1 / spacing;
    const Box box{Vec2{nodes.x0 * spacing, nodes.z0 * spacing},
                  Vec2{(nodes.x1 - 1) * spacing, (nodes.z1 - 1) * spacing}};
    const RimDetail& detail = rim_detail(shift);
    const Rect terrain = traced_ground(sampler.world());
    const Rect tiles = grid_cover(
        intersection(rect_around(grown(box, cap * spacing + rim_overhang)), terrain), detail.tile_shift);

    Buffer<std::array<float, 2>> points;
    const auto cells = static_cast<float>(nodes.width() - 1);
    for (std::int32_t tile_z = tiles.z0; tile_z < tiles.z1; ++tile_z) {
        for (std::int32_t tile_x = tiles.x0; tile_x < tiles.x1; ++tile_x) {
            const Vec2 corner = Vec2{tile_x + 0.0, tile_z + 0.0} * spacing_of(detail.tile_shift) - box.low;
            const Rim rim = rim_of(sampler, zone, detail, tile_x, tile_z);
            std::size_t count = points.size();
            points.resize(count + rim.most_points());
            rim.for_each_point([&](float east, float south) {
                const auto x = static_cast<float>((corner.x + east) * per_metre);
                const auto z = static_cast<float>((corner.z + south) * per_metre);
                points[count] = {x, z};
                count += max_of(std::abs(x - cells / 2), std::abs(z - cells / 2)) <= cells / 2 + cap ? 1 : 0;
            });
            points.resize(count);
        }
    }
    if (points.empty()) return uniform_tile(cap * cap);
    return cells > 16 ? splat_points<row_length>(nodes, points, cap) : splat_points<24>(nodes, points, cap);
}

/// One of a zone's grids, and the distances that it is used for.
class DistanceLevel {
public:
    /// The finest.
    DistanceLevel(const FieldSampler& sampler, const Zone& zone, double limit)
        : sampler_(sampler), zone_(zone), limit_(limit) {}

    [[nodiscard]] bool past_limit() const { return from_ >= limit_; }
    void coarsen() {
        from_ = to();
        shift_ += 2;
    }

    [[nodiscard]] double from() const { return from_; }
    [[nodiscard]] double to() const {
        return shift_ == coarsest_distance_shift(limit_) ? limit_ : distance_range(shift_);
    }

    /// In spacings. It is rounded, so that limits share tiles.
    [[nodiscard]] std::int32_t cap() const { return 4 * ceil_to_int(to() / spacing_of(shift_) / 4) + 3; }
    [[nodiscard]] Grid grid() const {
        const int cells_shift = std::max(5 - (shift_ - finest_distance_shift) / 2, 3);
        return {derive(zone_signature(sampler_, zone_), shift_, cap()), shift_, cells_shift};
    }
    [[nodiscard]] BuildTile builder() const {
        return [this](const Rect& nodes) {
            return distance_tile(sampler_, zone_, shift_, static_cast<float>(cap()), nodes);
        };
    }

    /// Turns a squared distance in spacings into metres, from `from` to `to`.
    [[nodiscard]] auto in_metres() const {
        // Exclusion must win, so a field's distance allows for the rim between its traced points.
        const bool cautious = zone_.barren_for == nullptr;
        const double half_gap_squared = cautious ? 0.25 : 0,
                     bulge = cautious ? 0.1 + 0.71 * rim_detail(shift_).snap : 0;
        return [half_gap_squared, bulge, spacing = spacing_of(shift_), least = from_,
                most = to()](double squared) {
            const double distance =
                std::sqrt(max_of(squared * spacing * spacing - half_gap_squared, 0)) - bulge;
            return min_of(max_of(distance, least), most);
        };
    }

private:
    const FieldSampler& sampler_;
    Zone zone_;
    double limit_, from_ = 0;
    int shift_ = finest_distance_shift;
};

/// Carries on each distance that finer grids left at the level's start.
void extend_distances(FieldSampler& sampler, const DistanceLevel& level, std::span<double> out) {
    const BuildTile build = level.builder();
    GridReader reader(sampler, level.grid(), build);
    const double from = level.from(), to = level.to();
    if (reader.uniform_value() == static_cast<float>(level.cap() * level.cap()))
        return fill_each(out, [=](std::size_t i) { return out[i] == from ? to : out[i]; });

    GridCells cells;
    for_each_run(out.size(), run_length, [&](std::size_t first, std::size_t count) {
        const std::span<double> run = out.subspan(first, count);
        reader.find(sampler.points().subspan(first, count), cells);
        fill_each(run, [run, from, in_metres = level.in_metres(), &cells](std::size_t i) {
            const double across = cells.across[i], down = cells.down[i];
            const double distance =
                in_metres(bilinear(cells.quad(i), across, down) - across * (1 - across) - down * (1 - down));
            return run[i] == from ? distance : run[i];
        });
    });
}

void sample_zone_distance(FieldSampler& sampler, const Zone& zone, double limit, std::span<double> out) {
    constexpr double inside = -1;
    mark_zone(sampler, zone, out);
    fill_each(out, [=](std::size_t i) { return out[i] * inside; });
    for (DistanceLevel level(sampler, zone, limit); !level.past_limit(); level.coarsen()) {
        if (count_where(out, [from = level.from()](double value) { return value == from; }) == 0) break;
        extend_distances(sampler, level, out);
    }
    fill_each(out, [=](std::size_t i) { return out[i] > 0 ? out[i] : 0; });
}

Interval bound_zone_distance(FieldBounder& bounder, const Zone& zone, double limit) {
    const Interval inside = bound_zone(bounder, zone);
    if (inside.low == 1) return exactly(0);
    // Barren ground is costly to trace, and a species seldom lives all over a cell.
    if (zone.barren_for != nullptr && bounder.side() > to_metres(1 << sowing_shift)) return {0, limit, false};
    if (!bounder.may_build_tiles(zone.field)) {
        const double clear = std::min(limit, bounder.side());
        const bool is_far =
            inside.high == 0 &&
            bound_zone(bounder.around((clear + distance_slack) / distance_share), zone).high == 0;
        return {is_far ? clear : 0, limit, false};
    }
    // Each end goes on to the next grid just as a sample would.
    Interval distances = exactly(0);
    for (DistanceLevel level(bounder.sampler(), zone, limit);
         !level.past_limit() && distances.high == level.from(); level.coarsen()) {
        const Interval squares =
            interpolated(bound_grid(bounder.sampler(), level.grid(), level.builder(), bounder.box()));
        if (distances.low == level.from()) distances.low = level.in_metres()(squares.low - 0.501);
        distances.high = level.in_metres()(squares.high);
    }
    if (inside.high == 1) distances.low = 0;
    return distances;
}

/// The nodes round a point have nearest points of their own, which probes 2 m apart find.
double reach_on_grids(double limit) {
    return limit + 3 * spacing_of(coarsest_distance_shift(limit)) + 3;
}

/// A union is measured part by part, so that the shapes and meshes in it stay exact.
class DistanceKind final : public KindOf<DistanceField> {
public:
    using KindOf::KindOf;

    FieldInputs inputs() const override { return {.fields = {source_.target}}; }
    Range range() const override { return {0, source_.limit}; }
    double reach(const EarlierTiers&) const override {
        return is_geometry(world_.fields[source_.target].source) ? source_.limit
                                                                 : reach_on_grids(source_.limit);
    }
    void sign(Signature& signature) const override { signature.add(source_.limit); }

    Interval bound(FieldBounder& bounder) const override {
        Interval nearest = exactly(source_.limit);
        for (const FieldId part : bounder.shared().distance_parts[id_]) {
            nearest = bound_operation(Operation::min, nearest, bound_part(bounder, part));
        }
        return nearest;
    }

    void sample(FieldSampler& sampler, std::span<double> out) const override {
        const std::vector<FieldId>& parts = sampler.state().shared.distance_parts[id_];
        sample_part(sampler, parts[0], out);
        for (const FieldId part : std::span(parts).subspan(1)) {
            Scratch room(sampler);
            const std::span<double> to_part = room.values();
            sample_part(sampler, part, to_part);
            fill_each(out, [=](std::size_t i) { return min_of(out[i], to_part[i]); });
        }
    }

private:
    [[nodiscard]] bool is_shape(FieldId field) const {
        return std::holds_alternative<Shape>(world_.fields[field].source);
    }

    [[nodiscard]] const Mesh* outlined_mesh(FieldId field) const {
        const auto* source = std::get_if<MeshField>(&world_.fields[field].source);
        return source != nullptr && source->measure == MeshField::Measure::outline ? source->mesh.get()
                                                                                   : nullptr;
    }

    Interval bound_part(FieldBounder& bounder, FieldId part) const {
        if (const Mesh* mesh = outlined_mesh(part))
            return bound_mesh_distance(*mesh, bounder.box(), source_.limit);
        return is_shape(part) ? bound_shape_distance(bounder, part, source_.limit)
                              : bound_zone_distance(bounder, {part}, source_.limit);
    }

    void sample_part(FieldSampler& sampler, FieldId part, std::span<double> out) const {
        if (const Mesh* mesh = outlined_mesh(part))
            return sample_mesh_distance(sampler, *mesh, source_.limit, out);
        if (is_shape(part)) return sample_shape_distance(sampler, part, source_.limit, out);
        sample_zone_distance(sampler, {part}, source_.limit, out);
    }
};

class EdgeKind final : public KindOf<EdgeField> {
public:
    using KindOf::KindOf;

    FieldInputs inputs() const override {
        FieldInputs inputs{.maps = {heightmap_id}};
        for (const Presence& term : presence()) inputs.fields.push_back(term.field);
        for (const Factor& factor : species_.viability) inputs.fields.push_back(factor.field);
        return inputs;
    }
    Range range() const override { return {0, source_.limit}; }
    double reach(const EarlierTiers&) const override { return reach_on_grids(source_.limit); }

    void sign(Signature& signature) const override {
        signature.add(source_.limit, species_.presence.has_value(), species_.viability.size(), species_.tier);
        for (const Presence& term : presence()) signature.add(term.weight);
        for (const Factor& factor : species_.viability) {
            const auto& [kind, min, max, fade_low, fade_high, wraps, curve] = factor.response;
            signature.add(static_cast<int>(kind), min, max, fade_low, fade_high, wraps, curve.size());
            for (const Response::Knot& knot : curve) signature.add(knot.value, knot.factor);
        }
    }

    Interval bound(FieldBounder& bounder) const override {
        return bound_zone_distance(bounder, {id_, &species_}, source_.limit);
    }
    void sample(FieldSampler& sampler, std::span<double> out) const override {
        sample_zone_distance(sampler, {id_, &species_}, source_.limit, out);
    }

private:
    [[nodiscard]] std::span<const Presence> presence() const {
        return species_.presence ? std::span(*species_.presence) : std::span<const Presence>();
    }

    const Species& species_ = world_.species[source_.species];
};

}  // namespace

KindPointer kind_of(const World& world, FieldId id, const DistanceField&) {
    return std::make_unique<DistanceKind>(world, id);
}

KindPointer kind_of(const World& world, FieldId id, const EdgeField&) {
    return std::make_unique<EdgeKind>(world, id);
}

}  // namespace vegbake::impl
