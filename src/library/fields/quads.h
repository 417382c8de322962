// Interpolation in two steps: a plain loop fetches the corners round each of a run of points, and
// a vectorised one does the arithmetic.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/vectorised.h"
#include "fields/map_view.h"

namespace vegbake::impl {

/// Few enough points that their corners stay in the first-level cache.
inline constexpr std::size_t run_length = 256;

struct Quads {
    /// Padded by a cache line, or the columns would compete for the same few sets of the cache.
    std::array<float, run_length + 16> nw, ne, sw, se;

    [[nodiscard]] Quad operator[](std::size_t i) const { return {nw[i], ne[i], sw[i], se[i]}; }
};

/// Some of a Locations.
struct LocationView {
    const std::int32_t *column, *row;
    const double *across, *down;

    [[nodiscard]] Location operator[](std::size_t i) const { return {column[i], row[i], across[i], down[i]}; }
};

/// Where points lie among a map's samples.
class Locations {
public:
    void find(const MapAxes& axes, std::span<const Point> points);

    [[nodiscard]] LocationView from(std::size_t first) const {
        return {columns_.data() + first, rows_.data() + first, across_.data() + first, down_.data() + first};
    }

private:
    std::vector<std::int32_t> columns_, rows_;
    std::vector<double> across_, down_;
};

/// A map's value at each location. Any map but the heights is `bilinear`.
void interpolate(const MapView& view, Surface surface, const Locations& locations, std::span<double> out);

/// The same at each crossing of these columns and rows, in lattice units, row by row.
void interpolate_lattice(const MapView& view, Surface surface, std::span<const std::int32_t> xs,
                         std::span<const std::int32_t> zs, double* out);

/// Central differences at the samples round each location, interpolated. Both parts are holes if either is.
void differentiate(const MapView& view, const Locations& locations, std::span<Vec2> out);

}  // namespace vegbake::impl
