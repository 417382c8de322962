// Looks at the terrain from a row of nodes at a time, since all of them look the same way by the same
// steps. Relief is all inline, for `vectorised`.
#pragma once

#include <algorithm>
#include <cmath>

#include "fields/grid.h"
#include "fields/ground.h"

namespace vegbake::impl {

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
        const auto count = static_cast<std::int64_t>(ground_.heights.size());
        highest_ = static_cast<float>(std::max(bound_nodes(ground_.heights.data(), count, 1, 0).high, -1e30));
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

    /// Where a line of sight crosses a line of nodes: `share` of the way from one node to the next.
    struct Crossing {
        std::ptrdiff_t left, right;  ///< From the node that looks.
        float share, per_metre;
        double metres;
    };
    using Ray = std::vector<Crossing>;

    /// Toward a unit vector. It passes over the ground within `beyond` metres.
    [[nodiscard]] Ray ray(Vec2 toward, double beyond = 0) const;

    /// The tangent of the horizon along a ray, but at least `least`. Holes hide nothing.
    [[nodiscard]] NodeRow horizon(std::int32_t z, const Ray& ray, float least) const {
        const float* own = row(z);
        float lowest = highest_;
        for (int x = 0; x < row_length && least > 0; ++x) lowest = own[x] < lowest ? own[x] : lowest;
        const double most_rise = (static_cast<double>(highest_) - lowest) * 1.001 + 0.01;

        NodeRow tangents;
        tangents.fill(least);
        for (const auto [to_left, to_right, share, per_metre, metres] : ray) {
            if (!(metres * least < most_rise)) break;
            const float *left = own + to_left, *right = own + to_right;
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
    GroundView ground_;
    float highest_ = 0;
};

template <class Make>
NodeRow vectorised_row(const Make& make) {
    NodeRow row;
    vectorised([&] { row = make(); });
    return row;
}

/// A field on a grid, whose nodes look at the ground around them.
class ReliefKind : public FieldKind {
public:
    /// How a field looks around.
    struct Survey {
        double metres;  ///< How far.
        Beyond beyond;
        int finest_shift;    ///< The spacing that the rules call for.
        int coarsest_shift;  ///< How far that may widen where the heights have no such detail.
    };

    /// For a search of the horizon: 4 m apart where that takes from 8 to `steps` steps.
    static Survey horizon_survey(double metres, double steps) {
        return {metres, Beyond::flat, shift_within(std::max(metres / steps, std::min(metres / 8, 4.0))),
                shift_within(std::clamp(metres / 2, 1.0, 4.0))};
    }

    ReliefKind(const World& world, FieldId id, const Survey& survey)
        : FieldKind(world, id), survey_(survey) {}

    FieldInputs inputs() const override { return {.maps = {heightmap_id}}; }
    double reach(const EarlierTiers&) const override { return reach_of(survey_); }
    Interval bound(FieldBounder& bounder) const override { return bound_nodes_within(bounder, range()); }
    void sample(FieldSampler& sampler, std::span<double> out) const override;

protected:
    /// It must not use the sampler's batch.
    virtual GridTile build(const FieldSampler& sampler, const Relief& relief, const Rect& nodes) const = 0;

    /// Needs the heightmap's size.
    [[nodiscard]] int shift_of(const Survey& survey) const;
    /// Needs the rules alone.
    [[nodiscard]] double widest_spacing(const Survey& survey) const;
    [[nodiscard]] double reach_of(const Survey& survey) const;
    [[nodiscard]] Interval bound_nodes_within(FieldBounder& bounder, Range ends) const;

    Survey survey_;

private:
    [[nodiscard]] Grid grid(const FieldSampler& sampler) const;
    [[nodiscard]] BuildTile builder(const FieldSampler& sampler) const;
};

}  // namespace vegbake::impl
