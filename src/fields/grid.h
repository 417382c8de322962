// Values at the nodes of a world-aligned grid, computed a tile at a time where they are first needed.
#pragma once

#include <array>
#include <cmath>
#include <span>

#include "fields/spacing.h"
#include "fields/state.h"

namespace vegbake::impl {

/// A tile holds the nodes of all four of its sides row by row, or one value if they are all equal.
struct Grid {
    std::uint64_t signature = 0;
    int shift = 0;        ///< Of the nodes' spacing.
    int cells_shift = 5;  ///< A tile is 2^this cells wide, and at most 32.

    [[nodiscard]] std::int32_t nodes_a_side() const { return (1 << cells_shift) + 1; }

    /// The indices of a tile's nodes.
    [[nodiscard]] Rect nodes_of(std::int32_t x, std::int32_t z) const {
        const Rect cells = grid_square(x, z, cells_shift);
        return {cells.x0, cells.z0, cells.x1 + 1, cells.z1 + 1};
    }
};

/// One row of a tile's nodes, padded so that loops over it vectorise.
inline constexpr std::int32_t row_length = 36;
using NodeRow = std::array<float, row_length>;

/// A tile whose rows of nodes come from `row_at(z)`.
template <class RowAt>
GridTile tile_of_rows(const Rect& nodes, const RowAt& row_at) {
    GridTile tile;
    tile.values.reserve(static_cast<std::size_t>(nodes.width() * nodes.depth()));
    for (std::int32_t z = nodes.z0; z < nodes.z1; ++z) {
        const NodeRow row = row_at(z);
        tile.values.insert(tile.values.end(), row.begin(), row.begin() + nodes.width());
    }
    const float first = tile.values[0];
    if (std::all_of(tile.values.begin(), tile.values.end(), [&](float value) { return value == first; }))
        return {{first}};
    return tile;
}

/// The nodes round a point, and where it lies among them.
struct GridCell {
    Quad quad;
    double across, down;
};

/// Finds points in a grid. `build` makes the tile for a rectangle of nodes, and must not use the
/// same sampler.
template <class Build>
class GridReader {
public:
    GridReader(FieldSampler& sampler, const Grid& grid, const Build& build)
        : state_(sampler.state()), grid_(grid), build_(build), per_unit_(1.0 / (1 << grid.shift)) {}

    GridCell at(Point point) const {
        const std::int32_t x = point.x >> grid_.shift, z = point.z >> grid_.shift;
        const GridTile& tile = state_.recent_grids.get(
            state_.shared.store->grids, {grid_.signature, x >> grid_.cells_shift, z >> grid_.cells_shift},
            [&](std::int32_t tile_x, std::int32_t tile_z) { return build_(grid_.nodes_of(tile_x, tile_z)); });
        // A uniform tile is read with no branch, as one whose steps between nodes are zero.
        const std::int32_t east = tile.values.size() > 1 ? 1 : 0, south = east * grid_.nodes_a_side();
        const std::int32_t cell_mask = (1 << grid_.cells_shift) - 1, unit_mask = (1 << grid_.shift) - 1;
        const float* node = tile.values.data() + (z & cell_mask) * south + (x & cell_mask) * east;
        return {{node[0], node[east], node[south], node[south + east]},
                (point.x & unit_mask) * per_unit_,
                (point.z & unit_mask) * per_unit_};
    }

private:
    FieldSampler::State& state_;
    Grid grid_;
    const Build& build_;
    double per_unit_;
};

/// Interpolates between those of a cell's corners that are not holes.
double bilinear_around_holes(const GridCell& cell);

template <class Build>
void sample_grid(FieldSampler& sampler, const Grid& grid, const Build& build, std::span<double> out) {
    const GridReader reader(sampler, grid, build);
    const Point* points = sampler.state().points.data();
    for (std::size_t i = 0; i < out.size(); ++i) {
        const GridCell cell = reader.at(points[i]);
        const double value = bilinear(cell.quad, cell.across, cell.down);
        out[i] = std::isnan(value) ? bilinear_around_holes(cell) : value;
    }
}

}  // namespace vegbake::impl
