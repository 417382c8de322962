// Fields that look at the terrain round a point: curvature, occlusion, sunlight and shelter. Each
// works on a row of nodes at a time, since all of them look the same way by the same steps.
#include <algorithm>
#include <cmath>

#include "fields/grid.h"
#include "fields/ground.h"
#include "fields/sources.h"

namespace vegbake::impl {
namespace {

/// The ground round one tile.
class Relief {
public:
    Relief(const Fields& fields, int shift, Beyond beyond, const Rect& nodes, double metres)
        : spacing_(spacing_of(shift)),
          radius_(std::max(metres / spacing_, 1.5)),
          first_(nodes.x0),
          ground_(ground_at(
              fields, shift, beyond,
              grown({nodes.x0, nodes.z0, nodes.x0 + row_length, nodes.z1}, floor_to_int(radius_) + 1))) {
        for (const float height : ground_.heights) highest_ = height > highest_ ? height : highest_;
    }

    [[nodiscard]] double spacing() const { return spacing_; }
    [[nodiscard]] double radius() const { return radius_; }  ///< In nodes.
    [[nodiscard]] const float* row(std::int32_t z) const { return ground_.at(first_, z); }

    /// The heights at an offset, in nodes, from each node of a row.
    [[nodiscard]] NodeRow beside(std::int32_t z, Vec2 offset) const {
        const std::int32_t east = floor_to_int(offset.x), south = floor_to_int(offset.z);
        const auto across = static_cast<float>(offset.x - east), down = static_cast<float>(offset.z - south);
        const float *upper = row(z + south) + east, *lower = row(z + south + 1) + east;
        NodeRow heights;
        for (int x = 0; x < row_length; ++x) {
            const float above = upper[x] + (upper[x + 1] - upper[x]) * across;
            const float below = lower[x] + (lower[x + 1] - lower[x]) * across;
            heights[x] = above + (below - above) * down;
        }
        return heights;
    }

    /// The tangent of the horizon toward a unit vector, but at least `least`. Holes hide nothing.
    [[nodiscard]] NodeRow horizon(std::int32_t z, Vec2 toward, float least) const {
        // Each step crosses one line of nodes, between two of them.
        const bool along_x = std::abs(toward.x) >= std::abs(toward.z);
        const double ahead = along_x ? toward.x : toward.z, stride = 1 / std::abs(ahead);
        const double drift = (along_x ? toward.z : toward.x) * stride;
        const std::ptrdiff_t width = ground_.nodes.width(), sideways = along_x ? width : 1;
        const std::ptrdiff_t forward = (along_x ? 1 : width) * (ahead < 0 ? -1 : 1);

        const float* own = row(z);
        float lowest = highest_;
        for (int x = 0; x < row_length && least > 0; ++x) lowest = own[x] < lowest ? own[x] : lowest;
        const double most_rise = (static_cast<double>(highest_) - lowest) * 1.001 + 0.01;

        NodeRow tangents;
        tangents.fill(least);
        for (int step = 1; step * stride <= radius_ && step * stride * spacing_ * least < most_rise; ++step) {
            const std::int32_t aside = floor_to_int(step * drift);
            const auto share = static_cast<float>(step * drift - aside);
            const auto per_metre = static_cast<float>(1 / (step * stride * spacing_));
            const float *left = own + step * forward + aside * sideways, *right = left + sideways;
            for (int x = 0; x < row_length; ++x) {
                const float tangent = (left[x] - own[x] + (right[x] - left[x]) * share) * per_metre;
                tangents[x] = tangent > tangents[x] ? tangent : tangents[x];
            }
        }
        return tangents;
    }

    /// Makes a hole of each value whose node is one.
    [[nodiscard]] NodeRow with_holes(std::int32_t z, NodeRow values) const {
        const float* own = row(z);
        for (int x = 0; x < row_length; ++x) values[x] += own[x] * 0;
        return values;
    }

private:
    double spacing_, radius_;
    std::int32_t first_;
    Ground ground_;
    float highest_ = -1e30F;
};

template <std::size_t count>
const std::array<Vec2, count>& compass() {
    static const std::array<Vec2, count> directions = [] {
        std::array<Vec2, count> all;
        for (std::size_t i = 0; i < count; ++i) all[i] = direction_of(360.0 * static_cast<double>(i) / count);
        return all;
    }();
    return directions;
}

/// Takes opposite points of the circle together, so that losing some to a hole leaves a plane flat.
NodeRow curvature_row(const Relief& relief, std::int32_t z) {
    const float* own = relief.row(z);
    NodeRow sums{}, pairs{};
    for (const Vec2 direction : std::span(compass<16>()).first(8)) {
        const NodeRow one = relief.beside(z, direction * relief.radius());
        const NodeRow other = relief.beside(z, direction * -relief.radius());
        for (int x = 0; x < row_length; ++x) {
            const float above = (own[x] - one[x]) + (own[x] - other[x]);
            sums[x] += std::isnan(above) ? 0.0F : above;
            pairs[x] += std::isnan(above) ? 0.0F : 1.0F;
        }
    }
    const auto diameter = static_cast<float>(2 * relief.radius() * relief.spacing());
    for (int x = 0; x < row_length; ++x)
        sums[x] = std::clamp(sums[x] / (std::max(pairs[x], 1.0F) * diameter), -1.0F, 1.0F);
    return relief.with_holes(z, sums);
}

NodeRow occlusion_row(const Relief& relief, std::int32_t z) {
    NodeRow sines{};
    for (const Vec2 direction : compass<16>()) {
        const NodeRow tangents = relief.horizon(z, direction, 0);
        for (int x = 0; x < row_length; ++x)
            sines[x] += tangents[x] / std::sqrt(1 + tangents[x] * tangents[x]);
    }
    for (float& sum : sines) sum = std::min(sum / 16, 1.0F);
    return relief.with_holes(z, sines);
}

/// Unit vectors to the sun in the middle of each hour of an equinox day.
struct SunPath {
    explicit SunPath(double latitude) {
        const SinCos tilt = sin_cos(std::clamp(latitude, -89.0, 89.0));
        for (int hour = 0; hour < 12; ++hour) {
            const SinCos turn = sin_cos((hour - 5.5) * 15);
            suns[hour] = {-turn.sin, tilt.cos * turn.cos, tilt.sin * turn.cos};
            most += turn.cos;
        }
    }
    std::array<Vec3, 12> suns;
    double most = 0;  ///< What ground that faces the noon sun receives.
};

NodeRow sunlight_row(const Relief& relief, std::int32_t z, const SunPath& path) {
    const float *own = relief.row(z), *north = relief.row(z - 1), *south = relief.row(z + 1);
    const auto spacing = static_cast<float>(relief.spacing());
    NodeRow rise_x, rise_z, light{};
    for (int x = 0; x < row_length; ++x) {
        rise_x[x] = rise_between(own[x - 1], own[x], own[x + 1], spacing);
        rise_z[x] = rise_between(north[x], own[x], south[x], spacing);
    }
    for (const Vec3& sun : path.suns) {
        // A shadow's edge is soft, in place of the sun's movement through the hour.
        const double level = length({sun.x, sun.z});
        const auto clear = static_cast<float>(0.85 * sun.y / level),
                   hidden = static_cast<float>(1.15 * sun.y / level);
        const NodeRow tangents = relief.horizon(z, Vec2{sun.x, sun.z} * (1 / level), clear);
        const auto east = static_cast<float>(sun.x), up = static_cast<float>(sun.y),
                   toward = static_cast<float>(sun.z);
        for (int x = 0; x < row_length; ++x) {
            const float seen = std::max((hidden - tangents[x]) / (hidden - clear), 0.0F);
            light[x] += seen * std::max(up - east * rise_x[x] - toward * rise_z[x], 0.0F);
        }
    }
    const auto most = static_cast<float>(path.most);
    for (int x = 0; x < row_length; ++x) {
        light[x] =
            std::min(light[x] / (most * std::sqrt(1 + rise_x[x] * rise_x[x] + rise_z[x] * rise_z[x])), 1.0F);
    }
    return relief.with_holes(z, light);
}

/// The share of the wind that is left, from the horizon within 30 degrees of upwind.
NodeRow exposure_row(const Relief& relief, std::int32_t z, std::span<const Vec2> winds) {
    constexpr double cos_30 = 0.866;
    constexpr float calm_tangent = 0.5F;
    std::array<Vec2, row_length> upwind{};
    for (std::size_t x = 0; x < winds.size(); ++x) {
        if (length(winds[x]) > 0) upwind[x] = winds[x] * (-1 / length(winds[x]));
    }
    NodeRow sheltered{}, totals{};
    for (const Vec2 direction : compass<24>()) {
        NodeRow weights;
        for (int x = 0; x < row_length; ++x)
            weights[x] = static_cast<float>(std::max(dot(upwind[x], direction) - cos_30, 0.0));
        if (weights == NodeRow{}) continue;
        const NodeRow tangents = relief.horizon(z, direction, 0);
        for (int x = 0; x < row_length; ++x) {
            sheltered[x] += weights[x] * std::min(tangents[x] / calm_tangent, 1.0F);
            totals[x] += weights[x];
        }
    }
    for (int x = 0; x < row_length; ++x) sheltered[x] = totals[x] > 0 ? 1 - sheltered[x] / totals[x] : 1;
    return relief.with_holes(z, sheltered);
}

template <class Make>
NodeRow vectorised_row(const Make& make) {
    NodeRow row;
    vectorised([&] { row = make(); });
    return row;
}

/// Samples the grid whose rows `row_at(relief, nodes, z)` makes from the ground within `metres`.
template <class RowAt>
void sample_relief(FieldSampler& sampler, FieldId id, int shift, Beyond beyond, double metres,
                   const RowAt& row_at, std::span<double> out) {
    const FieldSampler::State& state = sampler.state();
    const auto build = [&](const Rect& nodes) {
        const Relief relief(state.fields, shift, beyond, nodes, metres);
        return tile_of_rows(nodes, [&](std::int32_t z) { return row_at(relief, nodes, z); });
    };
    sample_grid(sampler, {state.shared.field_signatures[id], shift}, build, out);
    keep_terrain_holes(sampler, out);
}

}  // namespace

void sample_curvature(FieldSampler& sampler, FieldId id, double scale, std::span<double> out) {
    const auto row_at = [](const Relief& relief, const Rect&, std::int32_t z) {
        return vectorised_row([&] { return curvature_row(relief, z); });
    };
    sample_relief(sampler, id, curvature_shift(scale), Beyond::sloping, scale, row_at, out);
}

void sample_occlusion(FieldSampler& sampler, FieldId id, double scale, std::span<double> out) {
    const auto row_at = [](const Relief& relief, const Rect&, std::int32_t z) {
        return vectorised_row([&] { return occlusion_row(relief, z); });
    };
    sample_relief(sampler, id, occlusion_shift(scale), Beyond::flat, scale, row_at, out);
}

void sample_sunlight(FieldSampler& sampler, FieldId id, double limit, std::span<double> out) {
    std::optional<SunPath> path;
    const auto row_at = [&](const Relief& relief, const Rect&, std::int32_t z) {
        if (!path) path.emplace(sampler.world().terrain.latitude);
        return vectorised_row([&] { return sunlight_row(relief, z, *path); });
    };
    sample_relief(sampler, id, sunlight_shift(limit), Beyond::flat, limit, row_at, out);
}

void sample_wind(FieldSampler& sampler, FieldId id, std::span<double> out) {
    const FieldSampler::State& state = sampler.state();
    const double shelter = state.world.wind.shelter;
    const int shift = shelter_shift(shelter);
    std::optional<FieldSampler> at_nodes;
    const auto row_at = [&](const Relief& relief, const Rect& nodes, std::int32_t z) {
        if (!at_nodes) at_nodes.emplace(state.fields, state.plants, state.tier);
        std::array<Point, row_length> points;
        for (int x = 0; x < row_length; ++x) points[x] = node_position(nodes.x0 + x, z, shift);
        at_nodes->move_to(points);
        return vectorised_row([&, winds = at_nodes->winds()] { return exposure_row(relief, z, winds); });
    };
    std::fill(out.begin(), out.end(), 1.0);
    if (shelter > 0) sample_relief(sampler, id, shift, Beyond::flat, shelter, row_at, out);
    const std::span<const Vec2> winds = sampler.winds();
    fill_each(out, [=](std::size_t i) { return out[i] * length({winds[i].x, winds[i].z}); });
}

}  // namespace vegbake::impl
