// Values at the nodes of a world-aligned grid, computed a tile at a time where they are first needed.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>

#include "fields/spacing.h"
#include "fields/state.h"

namespace vegbake::impl {

/// A tile holds the nodes of all four of its sides row by row, or is uniform.
struct Grid {
    std::uint64_t signature = 0;
    int shift = 0;        ///< Of the nodes' spacing.
    int cells_shift = 5;  ///< A tile is 2^this cells wide, and at most 32.
};

/// Makes the tile for a rectangle of nodes. It must not use the sampler that asks for it.
using BuildTile = std::function<GridTile(const Rect& nodes)>;

GridTile uniform_tile(float value);

inline constexpr std::size_t most_node_rows = 33;

/// One row of a tile's nodes, padded so that loops over it vectorise.
inline constexpr std::int32_t row_length = 40;
using NodeRow = std::array<float, row_length>;

/// A tile whose rows of nodes come from `row_at(z)`. It is uniform if all are equal.
GridTile tile_of_rows(const Rect& nodes, const std::function<NodeRow(std::int32_t)>& row_at);

/// The nodes round each of a run of points, and where it lies among them.
struct GridCells {
    /// West, then east. Padded by a cache line, as Quads is.
    std::array<float, 2 * run_length + 16> upper, lower;
    std::array<double, run_length> across, down;

    [[nodiscard]] Quad quad(std::size_t i) const {
        return {upper[2 * i], upper[2 * i + 1], lower[2 * i], lower[2 * i + 1]};
    }
};

/// Finds points in a grid. A sampler reads one grid at a time.
class GridReader {
public:
    GridReader(FieldSampler& sampler, const Grid& grid, const BuildTile& build);

    /// The grid's value, if it is quickly seen to be the same all over the sampler's batch.
    std::optional<float> uniform_value();

    /// For a run of points.
    void find(std::span<const Point> points, GridCells& cells);

private:
    /// A uniform tile is read with no branch, by masking its offsets to zero.
    struct View {
        const float* nodes;
        std::int32_t mask, south;
    };

    const GridTile& tile(std::int32_t x, std::int32_t z);

    FieldSampler& sampler_;
    Grid grid_;
    const BuildTile& build_;
    TileViews<View> views_;
};

/// Interpolates between those of a quad's corners that are not holes.
double bilinear_around_holes(const Quad& quad, double across, double down);

/// The least and the most of a rectangle of nodes, whose rows are `stride` apart.
Interval bound_nodes(const float* first, std::int64_t width, std::int64_t depth, std::int64_t stride);

/// The least and the most of the nodes of the cells that a box meets.
Interval bound_grid(FieldSampler& sampler, const Grid& grid, const BuildTile& build, const Box& box);

void sample_grid(FieldSampler& sampler, const Grid& grid, const BuildTile& build, std::span<double> out);

}  // namespace vegbake::impl
