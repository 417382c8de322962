// The ground that a distance is measured to, and points along its rim.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "fields/state.h"

namespace vegbake::impl {

/// Where a field is at least 0.5, or where a species cannot live.
struct Zone {
    FieldId field = 0;  ///< The target, or the species' edge field.
    const Species* barren_for = nullptr;
};

std::uint64_t zone_signature(const FieldSampler& sampler, const Zone& zone);

/// Gives 1 in the zone and 0 outside it, for the sampler's current batch.
void mark_zone(FieldSampler& sampler, const Zone& zone, std::span<double> out);

/// Bounds on the same over a box.
Interval bound_zone(FieldBounder& bounder, const Zone& zone);

/// Rims are traced in the tiles that meet this.
Rect traced_ground(const World& world);

/// How finely a rim is traced. Long distances take in so much of it that they use a rough one.
struct RimDetail {
    int tile_shift;
    double snap;  ///< Metres. Points are moved to the centres of squares this wide, unless it is 0.
};
inline constexpr RimDetail fine_rim{15, 0}, rough_rim{19, 4};

/// How far, in metres, a tile's points can lie outside it.
inline constexpr double rim_overhang = 2;

/// Where a zone is probed, so as to find all the detail that its maps and shapes can give its rim.
struct RimPlan {
    RimPlan(Fields::State* shared, const Zone& zone);

    /// Evenly spaced probes along one axis, in lattice units.
    struct Comb {
        double first = 0, step = units_per_metre;
        bool operator==(const Comb&) const = default;
    };
    std::vector<std::array<Comb, 2>> lattices;
    std::vector<FieldId> shapes;

    /// Species that read the same fields, as those of one template do, are traced together.
    std::vector<Zone> zones;
    unsigned own_bit = 1;  ///< Zone i has bit i.
};

/// Points of the rims that were traced together in one tile.
class Rim {
public:
    Rim(const GridTile& tile, unsigned own_bit) : values_(tile.values), own_bit_(own_bit) {}

    [[nodiscard]] std::size_t most_points() const { return values_.size() / 3; }

    /// Calls `visit` with each of one zone's points, in metres from the tile's corner.
    template <class Visit>
    void for_each_point(const Visit& visit) const {
        for (std::size_t i = 0; i < values_.size(); i += 3) {
            if ((static_cast<unsigned>(values_[i + 2]) & own_bit_) != 0) visit(values_[i], values_[i + 1]);
        }
    }

private:
    std::span<const float> values_;  ///< Of each point: x, z and the bits of its zones.
    unsigned own_bit_;
};

/// Fine points are at most about a metre apart round a field, and two round barren ground. It leaves the
/// sampler's batch alone, and is valid until the next.
Rim rim_of(const FieldSampler& sampler, const Zone& zone, const RimDetail& detail, std::int32_t x,
           std::int32_t z);

}  // namespace vegbake::impl
