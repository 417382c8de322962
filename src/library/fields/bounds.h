// What can be known of fields over a box without sampling them, so that ground can be skipped. Bounds depend
// on the world and the box alone.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "fields/box.h"
#include "fields/interval.h"
#include "fields/sampler.h"

namespace vegbake::impl {

/// One square of a world-aligned grid whose squares are 2^shift units wide.
struct Square {
    int shift = cell_shift;
    std::int32_t x = 0, z = 0;
    bool operator==(const Square&) const = default;

    [[nodiscard]] Rect ground() const { return grid_square(x, z, shift); }
    /// One of the 4^levels squares that it splits into, row by row.
    [[nodiscard]] Square part(int levels, int index) const {
        return {shift - levels, x * (1 << levels) + index % (1 << levels),
                z * (1 << levels) + (index >> levels)};
    }
};

/// Which of its cell's 16 squares a point lies in, row by row.
constexpr int square_in_cell(Point point) {
    return (point.z >> sowing_shift & 3) * 4 + (point.x >> sowing_shift & 3);
}

/// Bounds over each square of a cell.
using SquareIntervals = std::array<Interval, 16>;

/// One thread's bounds on fields, over one box at a time. Over a box of up to two cells a side, they come
/// from the grids that sampling there would need. A larger one costs no grid, so a field that has one is then
/// known only by its range.
class FieldBounder {
public:
    /// Fields that are made from plants are known only by their range.
    explicit FieldBounder(const Fields& fields);
    /// Within a cell, those are bounded as `tier` sees them.
    FieldBounder(const Fields& fields, const PlantQuery& plants, std::uint32_t tier);
    ~FieldBounder();

    void move_to(const Box& box);
    /// Bounds over a cell, or over one of its 16 squares, are worked out once for all species and threads.
    void move_to(const Square& square);

    /// Each is worked out once a box.
    Interval field(FieldId id);
    /// Over the squares of the cell that it is in. They are valid until it leaves that.
    const SquareIntervals& in_squares(FieldId id);
    Interval presence(const Species& species);
    SquareIntervals presence_in_squares(const Species& species);
    /// Whether presence and viability are both above 0: nowhere if `high` is 0, and everywhere if `low` is 1.
    Interval habitat(const Species& species);

    // For the kinds of field.

    [[nodiscard]] const Box& box() const { return box_; }
    [[nodiscard]] double side() const { return std::max(box_.high.x - box_.low.x, box_.high.z - box_.low.z); }
    [[nodiscard]] Fields::State& shared() const { return fields_.state(); }
    /// Whether the box is small enough to be worth a field's tiles, and the plants for them are at hand.
    [[nodiscard]] bool may_build_tiles(FieldId id) const;
    /// What builds them. Its batch is free for any use.
    FieldSampler& sampler();
    /// Another bounder, over the box and a margin.
    FieldBounder& around(double margin);

    Interval map(MapId id);
    Interval expression(const Expression& expression);
    /// Whether the heights may have a hole in the box.
    bool terrain_holes();

private:
    struct Known;
    struct Recent;

    /// Fields come first, and then maps.
    Known& known(std::size_t index);
    /// The same, with nothing left in it from another cell.
    Known& known_in_cell(FieldId id);
    void go_to(const Square& square);

    const Fields& fields_;
    const PlantQuery* plants_ = nullptr;
    std::uint32_t tier_ = 0;
    Box box_;
    std::optional<Square> square_;  ///< Set where bounds over the box are kept.
    Square cell_;                   ///< That holds `square_`.
    std::uint64_t moves_ = 1, cells_ = 1;
    std::vector<std::uint32_t> places_;  ///< In `known_`, from 1. Most bounders meet few of a world's fields.
    std::vector<std::unique_ptr<Known>> known_;
    std::vector<Interval> stack_;  ///< Of the expressions under way.
    std::unique_ptr<FieldSampler> sampler_;
    std::unique_ptr<FieldBounder> wider_;
    std::unique_ptr<Recent> recent_;
};

/// How many points of a cell can be sampled for what it costs to bound the field there.
int points_for_bounds(const Field& field);

Interval bound_field(const Fields& fields, FieldId field, const Box& box);

}  // namespace vegbake::impl
