#include "fields/bounds.h"

#include "fields/state.h"

namespace vegbake::impl {

struct FieldBounder::Known {
    std::uint64_t move = 0;
    Interval values;

    std::uint64_t grid = 0;  ///< Of its kept bounds.
    std::uint64_t cell = 0;  ///< The count of cells when these were found.
    const Interval* in_cell = nullptr;
    const SquareIntervals* in_squares = nullptr;
    SquareIntervals all_alike;
};

struct FieldBounder::Recent {
    explicit Recent(TileStore& store) : cells(store.bounds), squares(store.square_bounds) {}
    RecentTiles<KeptBounds> cells;
    RecentTiles<KeptSquares> squares;
};

namespace {

/// `bounds_of(field)` bounds each term.
template <class BoundsOf>
Interval bound_presence(const Species& species, const BoundsOf& bounds_of) {
    if (!species.presence) return exactly(1);
    Interval sum = exactly(0);
    for (const Presence& term : *species.presence) {
        const Interval values = bounds_of(term.field);
        if (values.empty()) return exactly(0);
        sum.holes = sum.holes || values.holes;
        if (term.weight == 0) continue;
        sum.low += term.weight * (term.weight > 0 ? values.low : values.high);
        sum.high += term.weight * (term.weight > 0 ? values.high : values.low);
    }
    return {sum.holes ? 0 : saturate(sum.low), std::isnan(sum.high) ? 1 : saturate(sum.high), false};
}

}  // namespace

FieldBounder::FieldBounder(const Fields& fields)
    : fields_(fields), places_(fields.world().fields.size() + fields.world().maps.size()) {}

FieldBounder::FieldBounder(const Fields& fields, const PlantQuery& plants, std::uint32_t tier)
    : FieldBounder(fields) {
    plants_ = &plants;
    tier_ = tier;
}

FieldBounder::~FieldBounder() = default;

void FieldBounder::move_to(const Box& box) {
    box_ = box;
    square_.reset();
    ++moves_;
    if (sampler_) sampler_->move_to({});  // Lets go of the last box's tiles.
}

void FieldBounder::move_to(const Square& square) {
    if (square_ == square) return;
    if (square.shift != cell_shift && square.shift != sowing_shift)
        return move_to(box_of_points(square.ground()));
    const int levels = cell_shift - square.shift;
    if (const Square cell{cell_shift, square.x >> levels, square.z >> levels}; !square_ || cell != cell_) {
        move_to(Box{});
        cell_ = cell;
        ++cells_;
        if (!recent_) recent_ = std::make_unique<Recent>(*shared().store);
        recent_->cells.release();
        recent_->squares.release();
    }
    go_to(square);
}

void FieldBounder::go_to(const Square& square) {
    box_ = box_of_points(square.ground());
    square_ = square;
    ++moves_;
}

FieldBounder::Known& FieldBounder::known(std::size_t index) {
    if (places_[index] == 0) [[unlikely]] {
        known_.push_back(std::make_unique<Known>());
        places_[index] = static_cast<std::uint32_t>(known_.size());
    }
    return *known_[places_[index] - 1];
}

FieldBounder::Known& FieldBounder::known_in_cell(FieldId id) {
    Known& its = known(id);
    if (its.cell == cells_) return its;
    if (its.cell == 0)
        its.grid =
            derive(shared().signature(id, tier_), plants_ != nullptr && shared().reads_plants[id] ? 1 : 0);
    its.cell = cells_;
    its.in_cell = nullptr;
    its.in_squares = nullptr;
    return its;
}

Interval FieldBounder::field(FieldId id) {
    if (!square_) {
        Known& its = known(id);
        if (its.move != moves_) its.values = shared().kinds[id]->bound(*this);
        its.move = moves_;
        return its.values;
    }
    if (square_->shift < cell_shift)
        return in_squares(id)[square_in_cell({square_->ground().x0, square_->ground().z0})];
    Known& its = known_in_cell(id);
    if (its.in_cell == nullptr) {
        const auto find = [&] { return KeptBounds{shared().kinds[id]->bound(*this)}; };
        its.in_cell = &recent_->cells.get({its.grid, cell_.x, cell_.z}, find).values;
    }
    return *its.in_cell;
}

const SquareIntervals& FieldBounder::in_squares(FieldId id) {
    Known& its = known_in_cell(id);
    if (its.in_squares != nullptr) return *its.in_squares;
    const Square asked = square_.value_or(cell_);
    go_to(cell_);
    if (const Interval whole = field(id); whole.low >= whole.high) {
        its.all_alike.fill(whole);
        its.in_squares = &its.all_alike;
    } else {
        const auto find = [&] {
            KeptSquares kept{std::make_unique<SquareIntervals>()};
            for (int i = 0; i < 16; ++i) {
                go_to(cell_.part(cell_shift - sowing_shift, i));
                (*kept.values)[i] = shared().kinds[id]->bound(*this);
            }
            return kept;
        };
        its.in_squares = recent_->squares.get({its.grid, cell_.x, cell_.z}, find).values.get();
    }
    go_to(asked);
    return *its.in_squares;
}

Interval FieldBounder::map(MapId id) {
    Known& its = known(places_.size() - 1 - id);
    if (its.move != moves_) its.values = shared().extremes(id).values(box_);
    its.move = moves_;
    return its.values;
}

Interval FieldBounder::expression(const Expression& expression) {
    return bound_expression(expression, stack_, [this](FieldId id) { return field(id); });
}

bool FieldBounder::terrain_holes() {
    return shared().map(heightmap_id).may_have_holes && map(heightmap_id).holes;
}

Interval FieldBounder::presence(const Species& species) {
    return bound_presence(species, [this](FieldId id) { return field(id); });
}

SquareIntervals FieldBounder::presence_in_squares(const Species& species) {
    SquareIntervals all;
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i] = bound_presence(species, [&](FieldId id) { return in_squares(id)[i]; });
    return all;
}

Interval FieldBounder::habitat(const Species& species) {
    const Interval present = presence(species);
    if (present.high == 0) return exactly(0);
    bool everywhere = present.low > 0;
    for (const Factor& factor : species.viability) {
        const Interval factors = bound_response(factor.response, field(factor.field));
        if (factors.high == 0) return exactly(0);
        everywhere = everywhere && factors.low > 0;
    }
    return {everywhere && !terrain_holes() ? 1.0 : 0.0, 1, false};
}

bool FieldBounder::may_build_tiles(FieldId id) const {
    constexpr double cell = to_metres(cell_units);
    return fields_.reads_plants(id) ? plants_ != nullptr && side() <= cell : side() <= 2 * cell;
}

FieldSampler& FieldBounder::sampler() {
    static const NoPlants none;
    if (!sampler_)
        sampler_ = std::make_unique<FieldSampler>(fields_, plants_ != nullptr ? *plants_ : none, tier_);
    return *sampler_;
}

FieldBounder& FieldBounder::around(double margin) {
    if (!wider_) wider_ = std::make_unique<FieldBounder>(fields_);
    wider_->move_to(grown(box_, margin));
    return *wider_;
}

int points_for_bounds(const Field& field) {
    return is_builtin(field, Builtin::slope) || is_builtin(field, Builtin::aspect) ? 512 : 64;
}

Interval bound_field(const Fields& fields, FieldId field, const Box& box) {
    FieldBounder bounder(fields);
    bounder.move_to(box);
    return bounder.field(field);
}

}  // namespace vegbake::impl
