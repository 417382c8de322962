#include "fields/grid.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace vegbake::impl {
namespace {

bool is_uniform(const GridTile& tile) {
    return tile.values.empty();
}

Rect with_far_nodes(const Rect& cells) {
    return {cells.x0, cells.z0, cells.x1 + 1, cells.z1 + 1};
}

}  // namespace

GridTile uniform_tile(float value) {
    return {.uniform = {value, value}};
}

GridTile tile_of_rows(const Rect& nodes, const std::function<NodeRow(std::int32_t)>& row_at) {
    GridTile tile;
    tile.values.reserve(static_cast<std::size_t>(nodes.width() * nodes.depth()));
    for (std::int32_t z = nodes.z0; z < nodes.z1; ++z) {
        const NodeRow row = row_at(z);
        tile.values.insert(tile.values.end(), row.begin(), row.begin() + nodes.width());
    }
    const float first = tile.values[0];
    if (std::all_of(tile.values.begin(), tile.values.end(), [&](float value) { return value == first; }))
        return uniform_tile(first);
    return tile;
}

GridReader::GridReader(FieldSampler& sampler, const Grid& grid, const BuildTile& build)
    : sampler_(sampler), grid_(grid), build_(build), views_(grid.shift + grid.cells_shift) {}

const GridTile& GridReader::tile(std::int32_t x, std::int32_t z) {
    return sampler_.state().recent_grids.get({grid_.signature, x, z}, [&] {
        return build_(with_far_nodes(grid_square(x, z, grid_.cells_shift)));
    });
}

std::optional<float> GridReader::uniform_value() {
    const Rect tiles = grid_cover(sampler_.bounds(), grid_.shift + grid_.cells_shift);
    if (tiles.empty() || std::cmp_greater(tiles.width() * tiles.depth(),
                                          std::min<std::size_t>(sampler_.points().size() / 4, 36)))
        return {};
    std::optional<float> value;
    for (std::int32_t z = tiles.z0; z < tiles.z1; ++z) {
        for (std::int32_t x = tiles.x0; x < tiles.x1; ++x) {
            const GridTile& found = tile(x, z);
            if (!is_uniform(found) || value.value_or(found.uniform[0]) != found.uniform[0]) return {};
            value = found.uniform[0];
        }
    }
    return value;
}

void GridReader::find(std::span<const Point> points, GridCells& cells) {
    const std::int32_t side = (1 << grid_.cells_shift) + 1;
    struct {
        std::array<std::uint32_t, run_length> slots;
        std::array<std::int32_t, run_length> offsets;
    } found;
    vectorised([&found, &cells, points, side, shift = grid_.shift, cells_shift = grid_.cells_shift] {
        const std::int32_t cell_mask = (1 << cells_shift) - 1, unit_mask = (1 << shift) - 1;
        const double per_unit = 1.0 / (1 << shift);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const std::int32_t x = points[i].x, z = points[i].z;
            found.slots[i] = slot_of(x >> shift >> cells_shift, z >> shift >> cells_shift);
            found.offsets[i] = (z >> shift & cell_mask) * side + (x >> shift & cell_mask);
            cells.across[i] = (x & unit_mask) * per_unit;
            cells.down[i] = (z & unit_mask) * per_unit;
        }
    });
    const auto open = [&](std::int32_t x, std::int32_t z) {
        const GridTile& opened = tile(x, z);
        return is_uniform(opened) ? View{opened.uniform.data(), 0, 0} : View{opened.values.data(), -1, side};
    };
    const auto copy = [&cells](std::size_t i, const float* upper, const float* lower) {
        std::memcpy(&cells.upper[2 * i], upper, 2 * sizeof(float));
        std::memcpy(&cells.lower[2 * i], lower, 2 * sizeof(float));
    };
    const Rect tiles = grid_cover(sampler_.bounds(), grid_.shift + grid_.cells_shift);
    if (tiles.width() == 1 && tiles.depth() == 1) {
        const View only = open(tiles.x0, tiles.z0);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const float* upper = only.nodes + (found.offsets[i] & only.mask);
            copy(i, upper, upper + only.south);
        }
        return;
    }
    // Scattered nodes are seldom in the cache, and many are fetched faster together than one by one.
    std::array<const float*, run_length> uppers, lowers;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const View& view = views_.at(points[i], found.slots[i], open);
        uppers[i] = view.nodes + (found.offsets[i] & view.mask);
        lowers[i] = uppers[i] + view.south;
        prefetch(uppers[i]);
        prefetch(lowers[i]);
    }
    for (std::size_t i = 0; i < points.size(); ++i) copy(i, uppers[i], lowers[i]);
}

double bilinear_around_holes(const Quad& quad, double across, double down) {
    const std::array values{quad.nw, quad.ne, quad.sw, quad.se};
    double sum = 0, weights = 0;
    for (int corner = 0; corner < 4; ++corner) {
        if (std::isnan(values[corner])) continue;
        // Never quite zero, or a point on the side of two holes would be a hole itself.
        const double weight =
            (corner % 2 == 1 ? across : 1 - across) * (corner >= 2 ? down : 1 - down) + 1e-9;
        sum += weight * values[corner];
        weights += weight;
    }
    return weights > 0 ? sum / weights : hole;
}

static Interval scan_nodes(const float* first, std::int64_t width, std::int64_t depth, std::int64_t stride) {
    // Columns are taken eight at a time. The last eight may overlap those before, which changes no extreme.
    constexpr std::int64_t lanes = 8;
    std::array<float, lanes> lows, highs, taints{};
    lows.fill(std::numeric_limits<float>::infinity());
    highs.fill(-std::numeric_limits<float>::infinity());
    const auto take = [&](std::int64_t lane, float value) {
        lows[lane] = value < lows[lane] ? value : lows[lane];
        highs[lane] = value > highs[lane] ? value : highs[lane];
        taints[lane] += value * 0;
    };
    for (std::int64_t z = 0; z < depth; ++z) {
        const float* row = first + z * stride;
        for (std::int64_t x = 0; x < width && width < lanes; ++x) take(x, row[x]);
        for (std::int64_t x = 0; x < width && width >= lanes; x += lanes) {
            const float* values = row + std::min(x, width - lanes);
            VEGBAKE_VECTOR_LOOP
            for (std::int64_t lane = 0; lane < lanes; ++lane) take(lane, values[lane]);
        }
    }
    Interval all = no_values;
    for (std::int64_t lane = 0; lane < lanes; ++lane)
        all = hull(all, {lows[lane], highs[lane], std::isnan(taints[lane])});
    return all;
}

Interval bound_nodes(const float* first, std::int64_t width, std::int64_t depth, std::int64_t stride) {
    Interval all;
    vectorised([=, &all] { all = scan_nodes(first, width, depth, stride); });
    return all;
}

Interval bound_grid(FieldSampler& sampler, const Grid& grid, const BuildTile& build, const Box& box) {
    const Rect cells = grid_cover(rect_around(box), grid.shift), tiles = grid_cover(cells, grid.cells_shift);
    Interval all = no_values;
    for (std::int32_t z = tiles.z0; z < tiles.z1; ++z) {
        for (std::int32_t x = tiles.x0; x < tiles.x1; ++x) {
            const Rect nodes = with_far_nodes(grid_square(x, z, grid.cells_shift));
            const Rect part = intersection(nodes, with_far_nodes(cells));
            const GridTile& tile =
                sampler.state().recent_grids.get({grid.signature, x, z}, [&] { return build(nodes); });
            if (is_uniform(tile)) {
                all = hull(all, exactly(tile.uniform[0]));
            } else {
                const float* first = &tile.values[(part.z0 - nodes.z0) * nodes.width() + part.x0 - nodes.x0];
                all = hull(all, bound_nodes(first, part.width(), part.depth(), nodes.width()));
            }
        }
    }
    return all;
}

void sample_grid(FieldSampler& sampler, const Grid& grid, const BuildTile& build, std::span<double> out) {
    GridReader reader(sampler, grid, build);
    if (const std::optional<float> value = reader.uniform_value())
        return std::fill(out.begin(), out.end(), *value);
    GridCells cells;
    for_each_run(out.size(), run_length, [&](std::size_t first, std::size_t count) {
        const std::span<double> run = out.subspan(first, count);
        reader.find(sampler.points().subspan(first, count), cells);
        fill_each(
            run, [&cells](std::size_t i) { return bilinear(cells.quad(i), cells.across[i], cells.down[i]); });
        if (count_where(run, [](double value) { return std::isnan(value); }) == 0) return;
        for (std::size_t i = 0; i < count; ++i) {
            if (std::isnan(run[i]))
                run[i] = bilinear_around_holes(cells.quad(i), cells.across[i], cells.down[i]);
        }
    });
}

}  // namespace vegbake::impl
