// Curvature, occlusion and shelter from the wind.
#include "fields/relief.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace vegbake::impl {
namespace {

template <std::size_t count>
const std::array<Vec2, count>& compass() {
    static const std::array<Vec2, count> directions = [] {
        std::array<Vec2, count> all;
        for (std::size_t i = 0; i < count; ++i) all[i] = direction_of(360.0 * static_cast<double>(i) / count);
        return all;
    }();
    return directions;
}

template <std::size_t count>
std::array<Relief::Ray, count> rays_all_round(const Relief& relief) {
    std::array<Relief::Ray, count> rays;
    for (std::size_t i = 0; i < count; ++i) rays[i] = relief.ray(compass<count>()[i]);
    return rays;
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

NodeRow occlusion_row(const Relief& relief, std::int32_t z, const std::array<Relief::Ray, 16>& rays) {
    NodeRow sines{};
    for (const Relief::Ray& ray : rays) {
        const NodeRow tangents = relief.horizon(z, ray, 0);
        for (int x = 0; x < row_length; ++x)
            sines[x] += tangents[x] / std::sqrt(1 + tangents[x] * tangents[x]);
    }
    for (float& sum : sines) sum = std::min(sum / 16, 1.0F);
    return relief.with_holes(z, sines);
}

/// The share of the wind that is left, from the horizon within 30 degrees of upwind.
NodeRow exposure_row(const Relief& relief, std::int32_t z, const std::array<Relief::Ray, 24>& rays,
                     std::span<const Vec2> winds) {
    constexpr double cos_30 = 0.866;
    constexpr float calm_tangent = 0.5F;
    std::array<Vec2, row_length> upwind{};
    for (std::size_t x = 0; x < winds.size(); ++x) {
        if (length(winds[x]) > 0) upwind[x] = winds[x] * (-1 / length(winds[x]));
    }
    const bool steady = std::count(upwind.begin(), upwind.end(), upwind[0]) == row_length;
    NodeRow sheltered{}, totals{};
    for (std::size_t k = 0; k < rays.size(); ++k) {
        const Vec2 direction = compass<24>()[k];
        if (steady && dot(upwind[0], direction) <= cos_30) continue;
        NodeRow weights;
        for (int x = 0; x < row_length; ++x)
            weights[x] = static_cast<float>(std::max(dot(upwind[x], direction) - cos_30, 0.0));
        if (weights == NodeRow{}) continue;
        const NodeRow tangents = relief.horizon(z, rays[k], 0);
        for (int x = 0; x < row_length; ++x) {
            sheltered[x] += weights[x] * std::min(tangents[x] / calm_tangent, 1.0F);
            totals[x] += weights[x];
        }
    }
    for (int x = 0; x < row_length; ++x) sheltered[x] = totals[x] > 0 ? 1 - sheltered[x] / totals[x] : 1;
    return relief.with_holes(z, sheltered);
}

class CurvatureKind final : public ReliefKind {
public:
    CurvatureKind(const World& world, FieldId id, double scale)
        : ReliefKind(
              world, id,
              {scale, Beyond::sloping, shift_within(scale / 4), shift_within(std::min(scale / 2, 4.0))}) {}

    Range range() const override { return {-1, 1}; }
    void sign(Signature& signature) const override { signature.add(survey_.metres); }

private:
    GridTile build(const FieldSampler&, const Relief& relief, const Rect& nodes) const override {
        return tile_of_rows(
            nodes, [&](std::int32_t z) { return vectorised_row([&] { return curvature_row(relief, z); }); });
    }
};

class OcclusionKind final : public ReliefKind {
public:
    OcclusionKind(const World& world, FieldId id, double scale)
        : ReliefKind(world, id, horizon_survey(scale, 16)) {}

    Range range() const override { return {0, 1}; }
    void sign(Signature& signature) const override { signature.add(survey_.metres); }

private:
    GridTile build(const FieldSampler&, const Relief& relief, const Rect& nodes) const override {
        const auto rays = rays_all_round<16>(relief);
        return tile_of_rows(nodes, [&](std::int32_t z) {
            return vectorised_row([&] { return occlusion_row(relief, z, rays); });
        });
    }
};

/// Its grid holds the share of the wind that the terrain leaves.
class WindKind final : public ReliefKind {
public:
    WindKind(const World& world, FieldId id)
        : ReliefKind(world, id, horizon_survey(world.wind.shelter, 32)) {}

    FieldInputs inputs() const override {
        if (!wind_.maps) return {.maps = {heightmap_id}};
        return {.maps = {heightmap_id, wind_.maps->first, wind_.maps->second}};
    }
    Range range() const override { return {0, unbounded}; }
    double reach(const EarlierTiers&) const override { return wind_.shelter > 0 ? reach_of(survey_) : 0; }
    void sign(Signature& signature) const override {
        signature.add(static_cast<int>(Builtin::wind), wind_.velocity.x, wind_.velocity.z, wind_.shelter);
    }

    Interval bound(FieldBounder& bounder) const override {
        Interval speed = exactly(length(wind_.velocity));
        if (wind_.maps) {
            const Interval x = bound_operation(Operation::abs, bounder.map(wind_.maps->first));
            const Interval z = bound_operation(Operation::abs, bounder.map(wind_.maps->second));
            if (x.empty() || z.empty()) return x.empty() ? x : z;
            speed = {length({x.low, z.low}), length({x.high, z.high}), x.holes || z.holes};
        }
        const Interval left = wind_.shelter > 0 ? bound_nodes_within(bounder, {0, 1}) : exactly(1);
        return bound_operation(Operation::multiply, left, speed);
    }

    void sample(FieldSampler& sampler, std::span<double> out) const override {
        std::fill(out.begin(), out.end(), 1.0);
        if (wind_.shelter > 0) ReliefKind::sample(sampler, out);
        if (!wind_.maps)
            return fill_each(out,
                             [out, speed = length(wind_.velocity)](std::size_t i) { return out[i] * speed; });
        const std::span<const Vec2> winds = sampler.winds();
        fill_each(out, [=](std::size_t i) { return out[i] * length({winds[i].x, winds[i].z}); });
    }

private:
    GridTile build(const FieldSampler& sampler, const Relief& relief, const Rect& nodes) const override {
        FieldSampler& at_nodes = sampler.state().helper();
        const int shift = shift_of(survey_);
        const auto rays = rays_all_round<24>(relief);
        return tile_of_rows(nodes, [&](std::int32_t z) {
            std::array<Point, row_length> points;
            for (int x = 0; x < row_length; ++x) points[x] = node_position(nodes.x0 + x, z, shift);
            at_nodes.move_to(points);
            return vectorised_row(
                [&, winds = at_nodes.winds()] { return exposure_row(relief, z, rays, winds); });
        });
    }

    const Wind& wind_ = world_.wind;
};

/// Well smoothed ground has no detail for a fine grid, and would take very long to smooth on one.
int shift_for_smoothing(const World& world) {
    return shift_within(world.terrain.smooth / 16);
}

}  // namespace

Relief::Ray Relief::ray(Vec2 toward, double beyond) const {
    const bool along_x = std::abs(toward.x) >= std::abs(toward.z);
    const double ahead = along_x ? toward.x : toward.z, stride = 1 / std::abs(ahead);
    const double drift = (along_x ? toward.z : toward.x) * stride;
    const std::ptrdiff_t width = ground_.nodes.width(), sideways = along_x ? width : 1;
    const std::ptrdiff_t forward = (along_x ? 1 : width) * (ahead < 0 ? -1 : 1);
    Ray crossings;
    for (int step = 1 + floor_to_int(beyond / (stride * spacing_)); step * stride <= radius_; ++step) {
        const std::int32_t aside = floor_to_int(step * drift);
        const std::ptrdiff_t left = step * forward + aside * sideways;
        const double metres = step * stride * spacing_;
        crossings.push_back({left, left + sideways, static_cast<float>(step * drift - aside),
                             static_cast<float>(1 / metres), metres});
    }
    return crossings;
}

int ReliefKind::shift_of(const Survey& survey) const {
    const int of_samples = std::min(shift_within(sample_spacing(world_) * 1.01), survey.coarsest_shift);
    return std::max({survey.finest_shift, of_samples, shift_for_smoothing(world_)});
}

double ReliefKind::widest_spacing(const Survey& survey) const {
    return spacing_of(std::max({survey.finest_shift, survey.coarsest_shift, shift_for_smoothing(world_)}));
}

// A node is a spacing from the point, looks a spacing past its distance, and averages its cell.
double ReliefKind::reach_of(const Survey& survey) const {
    const double spacing = widest_spacing(survey);
    return std::max(survey.metres, 1.5 * spacing) + 2.25 * spacing + smoothing_reach(world_);
}

Grid ReliefKind::grid(const FieldSampler& sampler) const {
    return {sampler.state().shared.field_signatures[id_], shift_of(survey_)};
}

BuildTile ReliefKind::builder(const FieldSampler& sampler) const {
    return [this, &sampler](const Rect& nodes) {
        return build(sampler,
                     Relief(sampler.state().fields, shift_of(survey_), survey_.beyond, nodes, survey_.metres),
                     nodes);
    };
}

Interval ReliefKind::bound_nodes_within(FieldBounder& bounder, Range ends) const {
    if (!bounder.may_build_tiles(id_)) return within(ends, bounder.shared().map(heightmap_id).may_have_holes);
    FieldSampler& sampler = bounder.sampler();
    Interval values =
        clamped(interpolated(bound_grid(sampler, grid(sampler), builder(sampler), bounder.box())), ends);
    values.holes = values.holes || bounder.terrain_holes();
    return values;
}

void ReliefKind::sample(FieldSampler& sampler, std::span<double> out) const {
    sample_grid(sampler, grid(sampler), builder(sampler), out);
    keep_terrain_holes(sampler, out);
}

KindPointer kind_of(const World& world, FieldId id, const CurvatureField& curvature) {
    return std::make_unique<CurvatureKind>(world, id, curvature.scale);
}

KindPointer kind_of(const World& world, FieldId id, const OcclusionField& occlusion) {
    return std::make_unique<OcclusionKind>(world, id, occlusion.scale);
}

KindPointer wind_kind(const World& world, FieldId id) {
    return std::make_unique<WindKind>(world, id);
}

}  // namespace vegbake::impl
