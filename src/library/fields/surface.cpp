#include "fields/surface.h"

#include <array>
#include <cmath>

#include "core/vectorised.h"
#include "fields/map_view.h"

namespace vegbake::impl {
namespace {

/// The plane of a disc, and the ellipse that it covers on the map. Places are from its centre.
struct Disc {
    Vec2 rise;  ///< Of its plane, per metre.
    double radius = 0;

    /// The dot product of two steps on the map, once they are lifted into the plane.
    [[nodiscard]] double lifted_dot(Vec2 a, Vec2 b) const { return dot(a, b) + dot(rise, a) * dot(rise, b); }

    /// The point of the rim that lies furthest in a direction.
    [[nodiscard]] Vec2 furthest(Vec2 direction) const {
        const Vec2 step = direction - rise * (dot(rise, direction) / (1 + dot(rise, rise)));
        return step * (radius / std::sqrt(lifted_dot(step, step) + 1e-200));
    }
};

struct Corner {
    Vec2 place;
    double height = 0;  ///< Over the disc's plane.
};

// The least heights under a disc, or `unbounded`. They have no branches, so that they vectorise.

inline double lowest_on_edge(const Disc& disc, const Corner& from, const Corner& to) {
    const Vec2 step = to.place - from.place;
    const double a = disc.lifted_dot(step, step), b = disc.lifted_dot(from.place, step);
    const double discriminant =
        b * b - a * (disc.lifted_dot(from.place, from.place) - disc.radius * disc.radius);
    const double root = std::sqrt(max_of(discriminant, 0));
    const double enters = max_of(-b - root, 0), leaves = min_of(root - b, a);
    const double change = to.height - from.height;
    return from.height + min_of(change * enters, change * leaves) / a +
           (min_of(discriminant, leaves - enters) >= 0 ? 0 : unbounded);
}

/// At the rim's furthest point downhill. The right angle is at `corner`.
inline double lowest_in_triangle(const Disc& disc, const Corner& corner, const Corner& along_x,
                                 const Corner& along_z, Vec2 per_side) {
    const Vec2 rise{(along_x.height - corner.height) * per_side.x,
                    (along_z.height - corner.height) * per_side.z};
    const Vec2 offset = disc.furthest(rise * -1) - corner.place;
    const double u = offset.x * per_side.x, v = offset.z * per_side.z;
    return corner.height + dot(rise, offset) + (min_of(min_of(u, v), 1 - u - v) >= 0 ? 0 : unbounded);
}

/// A few quads, each split from its first corner to its last. Most discs cover no more than these.
struct SplitQuads {
    static constexpr std::size_t size = 4;
    std::array<double, size> x0, z0, x1, z1;
    std::array<std::array<double, size>, 4> heights;

    void set(std::size_t i, const std::array<Corner, 4>& corners) {
        x0[i] = corners[0].place.x;
        z0[i] = corners[0].place.z;
        x1[i] = corners[3].place.x;
        z1[i] = corners[3].place.z;
        for (std::size_t k = 0; k < corners.size(); ++k) heights[k][i] = corners[k].height;
    }

    [[nodiscard]] double lowest(const Disc& disc, std::size_t i) const {
        const Corner first{{x0[i], z0[i]}, heights[0][i]}, across{{x1[i], z0[i]}, heights[1][i]},
            down{{x0[i], z1[i]}, heights[2][i]}, last{{x1[i], z1[i]}, heights[3][i]};
        const Vec2 per_side{1 / (x1[i] - x0[i]), 1 / (z1[i] - z0[i])};
        const double inside = min_of(lowest_in_triangle(disc, across, first, last, {-per_side.x, per_side.z}),
                                     lowest_in_triangle(disc, down, last, first, {per_side.x, -per_side.z}));
        const double sides =
            min_of(min_of(lowest_on_edge(disc, first, across), lowest_on_edge(disc, down, last)),
                   min_of(lowest_on_edge(disc, first, down), lowest_on_edge(disc, across, last)));
        return min_of(min_of(inside, sides), lowest_on_edge(disc, first, last));
    }
};

Quad read_quad(const Raster& raster, const MapAxes& axes, std::int32_t column, std::int32_t row) {
    const std::int32_t east = column + axes.x.next, south = row + axes.z.next;
    return with_sample_type(raster.type, [&]<class Sample>(Sample) {
        return Quad{raster.typed_at<Sample>(column, row), raster.typed_at<Sample>(east, row),
                    raster.typed_at<Sample>(column, south), raster.typed_at<Sample>(east, south)};
    });
}

/// Finds the least height of the surface over a disc's plane. Over a triangle that is linear, so it
/// lies where an edge ends or leaves the disc, or at the rim's furthest point downhill.
class RestingSearch {
public:
    RestingSearch(const World& world, Vec2 centre, const Disc& disc)
        : raster_(world.maps[heightmap_id].raster),
          axes_(world.terrain.bounds, world.maps[heightmap_id]),
          surface_(world.terrain.surface),
          centre_(centre),
          disc_(disc) {}

    double lowest() {
        lowest_ = height_at({});
        if (std::isnan(lowest_)) return lowest_;
        const Vec2 extent{disc_.furthest({1, 0}).x, disc_.furthest({0, 1}).z};
        const Location from = located(extent * -1), to = located(extent);
        for (std::int32_t row = from.row; row <= to.row; ++row) {
            for (std::int32_t column = from.column; column <= to.column; ++column) search_quad(column, row);
        }
        search_waiting();
        if (overhangs(from, to)) search_rim(32);
        return lowest_;
    }

private:
    [[nodiscard]] Location located(Vec2 offset) const {
        const Vec2 units = (centre_ + offset) * units_per_metre;
        return locate(axes_, units.x, units.z);
    }

    /// Whether the disc may pass the outermost samples, where the ground continues flat.
    [[nodiscard]] bool overhangs(const Location& from, const Location& to) const {
        return from.column + from.across == 0 || from.row + from.down == 0 ||
               to.column + to.across == axes_.x.last || to.row + to.down == axes_.z.last;
    }

    [[nodiscard]] double height_at(Vec2 offset) const {
        const Location at = located(offset);
        return surface_in_quad(surface_, read_quad(raster_, axes_, at.column, at.row), at);
    }

    void take(double height) { lowest_ = height < lowest_ ? height : lowest_; }

    void search_rim(int places) {
        for (int i = 0; i < places; ++i) {
            const Vec2 offset = disc_.furthest(direction_of(360.0 * i / places));
            take(height_at(offset) - dot(disc_.rise, offset));
        }
    }

    void search_waiting() {
        if (waiting_ == 0) return;
        std::array<double, SplitQuads::size> found;
        vectorised([&found, &quads = quads_, disc = disc_] {
            std::array<double, SplitQuads::size> lowest;
            VEGBAKE_VECTOR_LOOP
            for (std::size_t i = 0; i < lowest.size(); ++i) lowest[i] = quads.lowest(disc, i);
            found = lowest;
        });
        for (std::size_t i = 0; i < found.size(); ++i) take(i < waiting_ ? found[i] : unbounded);
        waiting_ = 0;
    }

    void search_split(const std::array<Corner, 4>& corners, bool diagonal) {
        const auto& [nw, ne, sw, se] = corners;
        quads_.set(waiting_++, diagonal ? corners : std::array{ne, nw, se, sw});
        if (waiting_ == SplitQuads::size) search_waiting();
    }

    /// A twisted quad is cut up until triangles follow it to a millimetre; the lower split lies under it.
    void search_twisted(const std::array<Corner, 4>& corners, int depth) {
        const auto& [nw, ne, sw, se] = corners;
        const double radius = disc_.radius;
        if (nw.place.x > radius || nw.place.z > radius || se.place.x < -radius || se.place.z < -radius)
            return;
        if (std::min({nw.height, ne.height, sw.height, se.height}) >= lowest_) return;
        const double twist = nw.height + se.height - ne.height - sw.height;
        if (std::abs(twist) <= 0.004 || depth == 8) return search_split(corners, twist < 0);
        const auto middle = [](const Corner& a, const Corner& b) {
            return Corner{(a.place + b.place) * 0.5, (a.height + b.height) / 2};
        };
        const Corner n = middle(nw, ne), s = middle(sw, se), w = middle(nw, sw), e = middle(ne, se),
                     c = middle(n, s);
        search_twisted({nw, n, w, c}, depth + 1);
        search_twisted({n, ne, c, e}, depth + 1);
        search_twisted({w, c, sw, s}, depth + 1);
        search_twisted({c, e, s, se}, depth + 1);
    }

    void search_quad(std::int32_t column, std::int32_t row) {
        const Quad quad = read_quad(raster_, axes_, column, row);
        if (std::isnan(quad.nw + quad.ne + quad.sw + quad.se)) return;
        const Vec2 from = Vec2{axes_.x.first, axes_.z.first} * (1.0 / units_per_metre) +
                          Vec2{column * side_.x, row * side_.z} - centre_;
        const auto corner = [&](double height, Vec2 step) {
            return Corner{from + step, height - dot(disc_.rise, from + step)};
        };
        const std::array corners{corner(quad.nw, {}), corner(quad.ne, {side_.x, 0}),
                                 corner(quad.sw, {0, side_.z}), corner(quad.se, side_)};
        if (surface_ == Surface::bilinear) return search_twisted(corners, 0);
        search_split(corners, surface_ == Surface::diagonal ||
                                  (surface_ == Surface::checker && (column + row) % 2 == 0));
    }

    const Raster& raster_;
    MapAxes axes_;
    Vec2 side_{1 / axes_.x.per_metre(), 1 / axes_.z.per_metre()};
    Surface surface_;
    Vec2 centre_;
    Disc disc_;
    double lowest_ = 0;
    SplitQuads quads_{};
    std::size_t waiting_ = 0;
};

}  // namespace

double surface_height(const World& world, Vec2 place) {
    const Map& map = world.maps[heightmap_id];
    const MapAxes axes(world.terrain.bounds, map);
    const Location at = locate(axes, place.x * units_per_metre, place.z * units_per_metre);
    return surface_in_quad(world.terrain.surface, read_quad(map.raster, axes, at.column, at.row), at);
}

double resting_height(const World& world, Vec2 centre, double radius, const Vec3& up) {
    if (!(radius > 0)) return surface_height(world, centre);
    const double upright = std::max(up.y, 1e-4);  // A disc on edge has no plane over the map.
    const Disc disc{{-up.x / upright, -up.z / upright}, radius};
    return RestingSearch(world, centre, disc).lowest();
}

}  // namespace vegbake::impl
