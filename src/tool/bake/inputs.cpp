#include "bake/inputs.h"

#include <algorithm>

#include "format/digests.h"
#include "placement/by_cell.h"
#include "world/mesh.h"
#include "world/rules_walk.h"

namespace vegbake::impl {
namespace {

/// An edit counts as covering all of its tile, so a coarse map gets smaller tiles than the header's.
constexpr double widest_tile_metres = 256;
constexpr int least_tile_shift = 2;

int tile_shift_for(const Raster& raster, const Rect& terrain) {
    const double pixel =
        std::max(to_metres(terrain.width()) / raster.width, to_metres(terrain.depth()) / raster.height);
    int shift = digest_tile_shift;
    while (shift > least_tile_shift && pixel * (1 << shift) > widest_tile_metres) --shift;
    return shift;
}

/// Hashes a shape or a mesh into the cells that each of its parts meets.
class ShapeDigester {
public:
    explicit ShapeDigester(const Rect& terrain) : terrain_(terrain) {}

    std::map<Cell, std::uint64_t> digest(const Shape& shape) {
        const auto& [polygons, lines, circles] = shape;
        for (const Shape::Polygon& polygon : polygons) add_polygon(polygon);
        for (const auto& [points, width, widths] : lines) {
            for (std::size_t i = 0; i + 1 < std::max<std::size_t>(points.size(), 2); ++i) {
                const std::size_t next = std::min(i + 1, points.size() - 1);
                const Range ends = widths.empty() ? Range{width, width} : Range{widths[i], widths[next]};
                add_segment(points[i], points[next], std::max(ends.low, ends.high) / 2, walk_.all(1, ends),
                            cells_);
            }
        }
        for (const auto& [centre, radius] : circles)
            add_segment(centre, centre, radius, walk_.all(2, radius), cells_);
        return std::move(cells_);
    }

    std::map<Cell, std::uint64_t> digest(const Mesh& mesh) {
        for (const Mesh::Triangle& triangle : mesh.triangles()) {
            const auto [x0, z0, x1, z1] = triangle.bounds();
            for_each_cell(ground_of(to_metres(Point{x0, z0}), to_metres(Point{x1, z1}), 0),
                          [&, hash = triangle.digest()](Cell cell) { cells_[cell] += hash; });
        }
        return std::move(cells_);
    }

private:
    [[nodiscard]] Rect ground_of(Vec2 a, Vec2 b, double radius) const {
        const auto x = [&](double metres) {
            return std::clamp(to_units(metres), terrain_.x0, terrain_.x1 - 1);
        };
        const auto z = [&](double metres) {
            return std::clamp(to_units(metres), terrain_.z0, terrain_.z1 - 1);
        };
        const double margin = radius + 1;
        return {x(std::min(a.x, b.x) - margin), z(std::min(a.z, b.z) - margin),
                x(std::max(a.x, b.x) + margin) + 1, z(std::max(a.z, b.z) + margin) + 1};
    }

    /// In pieces, so that a long diagonal does not count in all of its box.
    void add_segment(Vec2 from, Vec2 to, double radius, std::uint64_t kind,
                     std::map<Cell, std::uint64_t>& cells) {
        const std::uint64_t hash = walk_.all(kind, from, to);
        const int pieces = ceil_to_int(std::clamp(length(to - from) / std::max(64.0, radius), 1.0, 1e4));
        for (int i = 0; i < pieces; ++i) {
            const Vec2 a = from + (to - from) * (1.0 * i / pieces),
                       b = from + (to - from) * ((i + 1.0) / pieces);
            for_each_cell(ground_of(a, b, radius), [&](Cell cell) { cells[cell] += hash; });
        }
    }

    /// Within a cell, a polygon follows from the edges that meet the cell and whether one point is inside.
    void add_polygon(const Shape::Polygon& polygon) {
        std::map<Cell, std::uint64_t> own;
        std::map<std::int32_t, std::vector<double>> crossings;  // By row of cells, along its middle.
        const Rect cells = grid_cover(terrain_, cell_shift);
        for (const std::vector<Vec2>& ring : polygon.rings) {
            for (std::size_t i = 0; i < ring.size(); ++i) {
                const Vec2 a = ring[i], b = ring[(i + 1) % ring.size()];
                add_segment(a, b, 0, 3, own);
                const Rect rows = grid_cover(ground_of(a, b, 0), cell_shift);
                for (std::int32_t row = rows.z0; row < rows.z1; ++row) {
                    const double z = 64 * (row + 0.5);
                    if ((a.z <= z) != (b.z <= z))
                        crossings[row].push_back(mix(a.x, b.x, (z - a.z) / (b.z - a.z)));
                }
            }
        }
        for (auto& [row, xs] : crossings) {
            std::sort(xs.begin(), xs.end());
            const auto column = [&](double x) {
                return std::clamp(ceil_to_int(x / 64 - 0.5), cells.x0, cells.x1);
            };
            for (std::size_t i = 0; i + 1 < xs.size(); i += 2) {
                for (std::int32_t x = column(xs[i]); x < column(xs[i + 1]); ++x) ++own[{x, row}];
            }
        }
        for (const auto& [cell, hash] : own) cells_[cell] += derive(hash, 0);
    }

    Rect terrain_;
    RulesWalk walk_;
    std::map<Cell, std::uint64_t> cells_;
};

}  // namespace

LocalInputs::MapSums LocalInputs::sum_map(const World& world, const Header& header, MapId map,
                                          const Reach& reach, const Jobs& jobs) {
    const Raster& raster = world.maps[map].raster;
    const int shift = tile_shift_for(raster, world.terrain.bounds);
    const Rect samples = samples_within(world, map, header.area.front(), reach),
               tiles = grid_cover(samples, shift);
    MapSums table{shift, tiles, std::vector<std::uint64_t>((tiles.width() + 1) * (tiles.depth() + 1))};
    const bool in_header = shift == digest_tile_shift;
    const std::vector<TileDigest> own =
        in_header ? std::vector<TileDigest>() : digest_tiles(world, map, samples, shift, jobs);
    for (const TileDigest& tile : in_header ? header.digests : own) {
        if (tile.map == map) table.sums[table.index(tile.x + 1, tile.z + 1)] = tile.digest;
    }
    const auto sum = [&](std::int32_t x, std::int32_t z) -> std::uint64_t& {
        return table.sums[table.index(x, z)];
    };
    for (std::int32_t z = tiles.z0; z < tiles.z1; ++z) {
        for (std::int32_t x = tiles.x0; x < tiles.x1; ++x)
            sum(x + 1, z + 1) = derive(sum(x + 1, z + 1), x, z) + sum(x + 1, z) + sum(x, z + 1) - sum(x, z);
    }
    return table;
}

LocalInputs::LocalInputs(const World& world, const Header& header, const Reach& reach,
                         const Dependencies& all, const Jobs& jobs)
    : world_(world) {
    for (MapId map = 0; map < world.maps.size(); ++map)
        maps_.push_back(sum_map(world, header, map, reach, jobs));
    for (const auto& [id, metres] : all.inputs.shapes) {
        ShapeDigester digester(world.terrain.bounds);
        const auto* shape = std::get_if<Shape>(&world.fields[id].source);
        shapes_[id] = shape != nullptr ? digester.digest(*shape)
                                       : digester.digest(*std::get<MeshField>(world.fields[id].source).mesh);
    }
}

std::optional<std::uint64_t> LocalInputs::digest(const Dependencies& dependencies, const Rect& ground) const {
    std::uint64_t hash = 0;
    const Reach& furthest = dependencies.reach;
    std::map<MapId, double> maps = dependencies.inputs.maps;
    maps[heightmap_id] = furthest.metres;
    if (const auto& wind = world_.wind.maps) maps[wind->first] = maps[wind->second] = furthest.metres;
    for (const auto& [map, metres] : maps) {
        const MapSums& table = maps_[map];
        const Rect tiles =
            grid_cover(samples_within(world_, map, ground, {metres, furthest.whole_terrain}), table.shift);
        if (intersection(tiles, table.tiles) != tiles) return std::nullopt;
        const auto sum = [&](std::int32_t x, std::int32_t z) { return table.sums[table.index(x, z)]; };
        hash = derive(hash, sum(tiles.x1, tiles.z1) - sum(tiles.x0, tiles.z1) - sum(tiles.x1, tiles.z0) +
                                sum(tiles.x0, tiles.z0));
    }
    std::uint64_t shapes = 0;
    for (const auto& [id, own_reach] : dependencies.inputs.shapes) {
        const double metres =
            std::holds_alternative<Shape>(world_.fields[id].source) ? own_reach : furthest.metres;
        const Rect cells = grid_cover(grown(ground, to_units_up(metres + 1)), cell_shift);
        const std::map<Cell, std::uint64_t>& parts = shapes_.at(id);
        const std::uint64_t name = derive(0, world_.fields[id].name);
        for (std::int32_t z = cells.z0; z < cells.z1; ++z) {
            for (auto part = parts.lower_bound({cells.x0, z});
                 part != parts.end() && part->first < Cell{cells.x1, z}; ++part)
                shapes += derive(name + part->second, part->first.x, z);
        }
    }
    return derive(hash, shapes);
}

}  // namespace vegbake::impl
