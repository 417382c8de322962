// Upper bounds on a species' chance in the squares of a cell.
#include <algorithm>
#include <cmath>
#include <vector>

#include "fields/habitat.h"
#include "fields/state.h"
#include "fields/surface.h"

namespace vegbake::impl {
namespace {

// With fewer candidates in a square, scoring them costs less than bounding it. A slope or a noise costs most,
// and seldom rules them all out.
constexpr double worth_presence = 8, worth_factor = 32, worth_costly_factor = 200;

bool is_worth_bounding(const Field& field, double candidates) {
    const bool costly = is_builtin(field, Builtin::slope) || is_builtin(field, Builtin::aspect) ||
                        std::holds_alternative<NoiseField>(field.source);
    return candidates >= (costly ? worth_costly_factor : worth_factor);
}

/// One height at the centre usually shows that not all are holes.
bool is_all_holes(FieldBounder& bounder) {
    Fields::State& shared = bounder.shared();
    return shared.map(heightmap_id).may_have_holes &&
           std::isnan(surface_height(shared.world, bounder.box().centre())) &&
           bounder.map(heightmap_id).empty();
}

}  // namespace

SquareChances chances_in_cell(FieldBounder& bounder, const Species& species, Cell cell, double candidates) {
    const Square whole{cell_shift, cell.x, cell.z};
    bounder.move_to(whole);
    if (!species.on && is_all_holes(bounder)) return {};
    const Interval presence = bounder.presence(species);
    if (!(presence.high > 0)) return {};

    // Most factors are the same all over the cell, and only the others are bounded square by square.
    const bool presence_varies = candidates >= worth_presence && presence.low < presence.high;
    double most = (presence_varies ? 1 : presence.high) * (1 + 1e-9);  // For the order of rounding.
    std::vector<const Factor*> varying;
    for (const std::vector<Factor>* factors : {&species.viability, &species.density.by}) {
        for (const Factor& factor : *factors) {
            const Field& field = bounder.shared().world.fields[factor.field];
            const bool pays = 16 * candidates >= points_for_bounds(field);
            const Interval found =
                bound_response(factor.response, pays ? bounder.field(factor.field) : Interval{});
            if (found.high == 0) return {};
            if (found.low < found.high && is_worth_bounding(field, candidates * most)) {
                varying.push_back(&factor);
            } else {
                most *= found.high;
            }
        }
    }
    SquareChances chances;
    chances.fill(most);
    if (presence_varies) {
        const SquareIntervals present = bounder.presence_in_squares(species);
        for (std::size_t i = 0; i < chances.size(); ++i) chances[i] *= present[i].high;
    }
    for (const Factor* factor : varying) {
        if (chances == SquareChances{}) break;
        const SquareIntervals& values = bounder.in_squares(factor->field);
        for (std::size_t i = 0; i < chances.size(); ++i) {
            if (chances[i] > 0) chances[i] *= bound_response(factor->response, values[i]).high;
        }
    }
    return chances;
}

}  // namespace vegbake::impl
