// Upper bounds on a species' chance. Those of a cell's sixteen squares are found together and kept,
// and so are each field's, which many species share.
#include <algorithm>

#include "fields/bounds.h"
#include "fields/habitat.h"
#include "fields/reach.h"
#include "fields/state.h"
#include "fields/surface.h"

namespace vegbake::impl {
namespace {

constexpr int bound_shift = 14;  ///< 16 m.

Rect square_of(Cell cell, int index) {
    return grid_square(4 * cell.x + index % 4, 4 * cell.z + index / 4, bound_shift);
}

class NoPlants : public PlantQuery {
public:
    void collect(std::span<const SpeciesId>, const Rect&, std::vector<Plant>&) const override {}
};

/// A distance changes no faster than the place does, so a few samples bound it wherever the square
/// is surely outside its target.
void tighten_distances(const Fields& fields, FieldId id, Cell cell, CellBounds& bounds) {
    constexpr std::int32_t step = 1 << (bound_shift - 2);
    const std::vector<FieldId>& parts = fields.state().distance_parts[id];
    std::vector<int> squares;
    std::vector<Point> points;
    for (int index = 0; index < 16; ++index) {
        const Rect square = square_of(cell, index);
        const auto misses = [&](FieldId part) {
            return bound_field(fields, part, box_of_points(square)).high < 0.5;
        };
        if (bounds.squares[index].low == bounds.squares[index].high ||
            !std::all_of(parts.begin(), parts.end(), misses))
            continue;
        squares.push_back(index);
        for (int i = 0; i < 16; ++i)
            points.push_back({square.x0 + i % 4 * step + step / 2, square.z0 + i / 4 * step + step / 2});
    }
    if (points.empty()) return;
    const NoPlants none;
    FieldSampler sampler(fields, none, 0);
    sampler.move_to(points);
    const double* distances = sampler.values(id).data();
    for (const int index : squares) {
        const double nearest = *std::min_element(distances, distances + 16) - to_metres(step) * 0.7072;
        bounds.squares[index].low = std::max(bounds.squares[index].low, least_sampled_distance(nearest));
        distances += 16;
    }
}

CellBounds bound_cell(const Fields& fields, FieldId id, Cell cell) {
    CellBounds bounds;
    const Interval whole = bound_field(fields, id, box_of_points(bounds_of(cell)));
    bounds.squares.fill(whole);
    if (whole.low >= whole.high) return bounds;
    for (int index = 0; index < 16; ++index)
        bounds.squares[index] = bound_field(fields, id, box_of_points(square_of(cell, index)));
    const Fields::State& shared = fields.state();
    if (!shared.distance_parts[id].empty() && !shared.reads_plants[id])
        tighten_distances(fields, id, cell, bounds);
    return bounds;
}

/// Whether a factor's bound would be too loose to be worth finding.
bool says_little(const World& world, const Factor& factor) {
    const Field& field = world.fields[factor.field];
    // Slope is known only from above, which cannot rule out a species that likes the flat.
    if (is_builtin(field, Builtin::slope)) return respond(factor.response, 0) == 1;
    return is_builtin(field, Builtin::shade) || std::holds_alternative<NoiseField>(field.source);
}

/// The bound in each of `count` boxes. `bounds_of_field` gives a field's intervals in them.
template <std::size_t count, class BoundsOfField>
std::array<double, count> most_chances(const World& world, const Species& species,
                                       const BoundsOfField& bounds_of_field) {
    std::array<double, count> chances;
    chances.fill(species.presence ? 0 : 1);
    if (species.presence) {
        for (const Presence& term : *species.presence) {
            const std::array<Interval, count> values = bounds_of_field(term.field);
            for (std::size_t i = 0; i < count && term.weight != 0; ++i) {
                chances[i] += term.weight * (term.weight > 0 ? values[i].high : values[i].low);
            }
        }
    }
    for (double& chance : chances) chance = std::isnan(chance) ? 1 : saturate(chance);
    for (const Factor& factor : species.viability) {
        if (chances == std::array<double, count>{}) break;
        if (says_little(world, factor)) continue;
        const std::array<Interval, count> values = bounds_of_field(factor.field);
        for (std::size_t i = 0; i < count; ++i) chances[i] *= bound_response(factor.response, values[i]).high;
    }
    for (double& chance : chances) chance = std::min(chance * (1 + 1e-9), 1.0);  // For the order of rounding.
    return chances;
}

CellBounds chances_in_cell(const Fields& fields, const Species& species, Cell cell) {
    Fields::State& shared = fields.state();
    const std::array<double, 16> chances = most_chances<16>(fields.world(), species, [&](FieldId id) {
        const TileKey key{derive(shared.own_signature, 0, static_cast<std::int32_t>(id)), cell.x, cell.z};
        return shared.store->bounds.get(key, [&] { return bound_cell(fields, id, cell); })->squares;
    });
    CellBounds bounds;
    for (std::size_t i = 0; i < 16; ++i) bounds.squares[i] = {0, chances[i], false};
    return bounds;
}

/// Over a rectangle within one cell.
double most_chance_in_cell(const Fields& fields, const Species& species, SpeciesId id, const Rect& area) {
    const Cell cell = cell_at({area.x0, area.z0});
    Fields::State& shared = fields.state();
    const auto bounds = shared.store->bounds.get({derive(shared.own_signature, 1, id), cell.x, cell.z},
                                                 [&] { return chances_in_cell(fields, species, cell); });
    const Rect squares = grid_cover(area, bound_shift);
    double most = 0;
    for (std::int32_t z = squares.z0; z < squares.z1; ++z) {
        for (std::int32_t x = squares.x0; x < squares.x1; ++x)
            most = std::max(most, bounds->squares[(z & 3) * 4 + (x & 3)].high);
    }
    return most;
}

}  // namespace

double chance_bound(const Fields& fields, const Species& species, const Rect& area) {
    if (area.empty()) return 0;
    const World& world = fields.world();
    const Box box = box_of_points(area);
    Fields::State& shared = fields.state();
    // One height at the centre usually shows that not all are holes.
    if (shared.map(heightmap_id).may_have_holes && std::isnan(surface_height(world, box.centre())) &&
        shared.extremes(heightmap_id).values(box).empty()) {
        return 0;
    }
    const Species* first = world.species.data();
    const bool is_listed =
        !std::less<>()(&species, first) && std::less<>()(&species, first + world.species.size());
    const Rect cells = grid_cover(area, cell_shift);
    if (!is_listed || cells.width() * cells.depth() > 16) {
        return most_chances<1>(world, species,
                               [&](FieldId id) { return std::array{bound_field(fields, id, box)}; })[0];
    }
    double most = 0;
    for (Cell cell{cells.x0, cells.z0}; cell.z < cells.z1; ++cell.z) {
        for (cell.x = cells.x0; cell.x < cells.x1 && most < 1; ++cell.x) {
            most =
                std::max(most, most_chance_in_cell(fields, species, static_cast<SpeciesId>(&species - first),
                                                   intersection(area, bounds_of(cell))));
        }
    }
    return most;
}

}  // namespace vegbake::impl
