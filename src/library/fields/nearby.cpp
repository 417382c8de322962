// Shapes, and exact distances to them.
#include "fields/nearby.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "fields/state.h"

namespace vegbake::impl {
namespace {

/// Rounding leaves a point of a boundary about this far from it.
constexpr double on_boundary = 1e-9;

/// What bounds on the distance to a shape allow for rounding.
constexpr double shape_rounding = 1e-6;

/// Fills `out` with `value(tile, bin, place)`, where `make` gives the tile of a square.
template <class Make, class Value>
void sample_bins(FieldSampler& sampler, std::uint64_t grid, const Make& make, const Value& value,
                 std::span<double> out) {
    FieldSampler::State& state = sampler.state();
    const auto open = [&](std::int32_t x, std::int32_t z) {
        return &state.recent_capsules.get({grid, x, z},
                                          [&] { return make(grid_square(x, z, CapsuleTile::shift)); });
    };
    TileViews<const CapsuleTile*> tiles(CapsuleTile::shift);
    // Scattered bins are seldom in the cache, and many are fetched faster together than one by one.
    for_each_run(out.size(), run_length, [&](std::size_t first, std::size_t count) {
        const Point* const points = &state.points[first];
        std::array<const CapsuleTile*, run_length> homes;
        std::array<const CapsuleTile::Bin*, run_length> bins;
        for (std::size_t i = 0; i < count; ++i) prefetch(homes[i] = tiles.at(points[i], open));
        for (std::size_t i = 0; i < count; ++i) prefetch(bins[i] = &homes[i]->bin_at(points[i]));
        for (std::size_t i = 0; i < count; ++i)
            out[first + i] = value(*homes[i], *bins[i], to_metres(points[i]));
    });
}

double nearest_in_bin(const CapsuleTile& tile, const CapsuleTile::Bin& bin, Vec2 place, double limit) {
    double nearest = limit;
    for (std::uint32_t i = bin.begin; i < bin.end; ++i) {
        nearest = std::min(nearest, tile.capsules[tile.members[i]].distance(place));
    }
    return nearest;
}

/// A point is in a shape where the distance to it is 0.
class ShapeKind final : public KindOf<Shape> {
public:
    using KindOf::KindOf;

    FieldInputs inputs() const override { return {}; }
    Range range() const override { return {0, 1}; }
    double reach(const EarlierTiers&) const override { return 0; }

    void sign(Signature& signature) const override {
        const auto add_path = [&](const std::vector<Vec2>& path) {
            signature.add(path.size());
            for (const Vec2 point : path) signature.add(point.x, point.z);
        };
        signature.add(source_.polygons.size(), source_.lines.size(), source_.circles.size());
        for (const Shape::Polygon& polygon : source_.polygons) {
            signature.add(polygon.rings.size());
            for (const std::vector<Vec2>& ring : polygon.rings) add_path(ring);
        }
        for (const Shape::Line& line : source_.lines) {
            add_path(line.points);
            for (std::size_t point = 0; point < line.points.size(); ++point)
                signature.add(line.width_at(point));
        }
        for (const Shape::Circle& circle : source_.circles)
            signature.add(circle.centre.x, circle.centre.z, circle.radius);
    }

    Interval bound(FieldBounder& bounder) const override {
        const Interval distance = bound_shape_distance(bounder, id_, to_metres(1));
        return {distance.high == 0 ? 1.0 : 0.0, distance.low == 0 ? 1.0 : 0.0, false};
    }

    void sample(FieldSampler& sampler, std::span<double> out) const override {
        sample_shape_distance(sampler, id_, to_metres(1), out);
        fill_each(out, [=](std::size_t i) { return out[i] == 0 ? 1.0 : 0.0; });
    }
};

}  // namespace

Interval bound_shape_distance(FieldBounder& bounder, FieldId shape, double limit) {
    const ShapeIndex& index = bounder.shared().shape(shape);
    const Vec2 centre = bounder.box().centre();
    const double to_corner = bounder.box().to_corner() + shape_rounding;
    const double clear = index.clearance(bounder.box(), limit + 2 * shape_rounding) - shape_rounding;
    const bool inside = index.in_polygon(centre);
    if (inside && clear > 0) return exactly(0);
    if (clear >= limit) return exactly(limit);
    const double at_centre = index.nearest(centre, limit);
    if (at_centre <= -to_corner) return exactly(0);
    return clamped({clear, (inside ? min_of(at_centre, 0) : at_centre) + to_corner, false}, {0, limit});
}

void sample_shape_distance(FieldSampler& sampler, FieldId shape, double limit, std::span<double> out) {
    Fields::State& shared = sampler.state().shared;
    const ShapeIndex& index = shared.shape(shape);
    // Most batches lie far from a shape, or deep inside it, and then need no tile.
    if (out.size() >= 8) {
        const Box box = box_of_points(sampler.bounds());
        if (index.clearance(box, limit + 2 * shape_rounding) > limit + shape_rounding)
            return std::fill(out.begin(), out.end(), index.in_polygon(box.centre()) ? 0.0 : limit);
    }
    const auto make = [&](const Rect& square) {
        // What is further from the centre is the nearest to no point of the square, however long the limit.
        const Box box = box_around(square, 0.01);
        const double nearest = max_of(index.nearest(box.centre(), limit), 0);
        const double furthest = min_of(nearest + box.to_corner(), limit) + box.to_corner();
        return bin_nearest(square, index.within(box.centre(), furthest), limit,
                           index.has_polygons() ? &index : nullptr);
    };
    const auto value = [&](const CapsuleTile& tile, const CapsuleTile::Bin& bin, Vec2 place) {
        if (bin.cover == CapsuleTile::Cover::inside) return 0.0;
        const double nearest = nearest_in_bin(tile, bin, place, limit);
        if (nearest <= on_boundary) return 0.0;
        return bin.cover == CapsuleTile::Cover::mixed && index.in_polygon(place) ? 0.0 : nearest;
    };
    sample_bins(sampler, derive(shared.field_signatures[shape], std::bit_cast<std::uint64_t>(limit)), make,
                value, out);
}

KindPointer kind_of(const World& world, FieldId id, const Shape&) {
    return std::make_unique<ShapeKind>(world, id);
}

}  // namespace vegbake::impl
