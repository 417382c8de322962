// What a map holds under a box of any size, from summaries of ever larger tiles of it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "fields/box.h"
#include "fields/interval.h"
#include "fields/lazy.h"
#include "fields/map_view.h"

namespace vegbake::impl {

/// Bounds on the gradients of some ground: on the rise per metre along x and along z, and on its length.
struct GradientBounds {
    Interval x = no_values, z = no_values;
    double steepest = 0;
};

/// A summary of each tile of 16 by 16 quads, of each group of 4 by 4 tiles, of each 4 by 4 groups, and so on.
/// A group's are found where one is first needed. Thread-safe.
template <class Summary>
class Pyramid {
public:
    /// For a rectangle of at most 17 by 17 samples.
    using Summarise = Summary (*)(const MapView& view, const Rect& samples);

    Pyramid(const MapView& view, Summarise summarise);

    /// Joins the summaries of a rectangle of tiles. It may leave out a part if
    /// `matters(so_far, summary of some ground round the part)` is false.
    template <class Matters>
    [[nodiscard]] Summary over(const Rect& tiles, const Matters& matters) const;

private:
    struct Group {
        Group(const Pyramid* pyramid, int level, Point place);
        Summary whole;
        std::array<Summary, 16> parts;  ///< Row by row.
    };
    struct Row {
        explicit Row(std::int32_t count) : groups(count) {}
        mutable std::vector<Lazy<Group>> groups;
    };

    /// A group of level 0 holds tiles.
    [[nodiscard]] const Group& at(int level, Point place) const;

    template <class Matters>
    void descend(int level, Point place, const Rect& tiles, const Matters& matters, Summary& so_far) const;

    const MapView& view_;
    Summarise summarise_;
    Point last_;                                          ///< Of the tiles.
    mutable std::vector<std::vector<Lazy<Row>>> levels_;  ///< A region of a large map needs few rows.
};

/// Thread-safe.
class MapExtremes {
public:
    explicit MapExtremes(const MapView& view);

    /// Bounds on the interpolated map.
    [[nodiscard]] Interval values(const Box& box) const;

    /// For a u8 map: false only if no sample under the box is `label`.
    [[nodiscard]] bool may_hold(const Box& box, std::uint8_t label) const;

    /// Bounds on the gradients from central differences.
    [[nodiscard]] GradientBounds gradients(const Box& box) const;

private:
    [[nodiscard]] Rect quads_under(const Box& box) const;
    [[nodiscard]] Rect corners_of(const Rect& quads) const;

    const MapView& view_;
    Pyramid<Interval> values_;
    Pyramid<GradientBounds> gradients_;
    Pyramid<std::bitset<256>> labels_;
};

}  // namespace vegbake::impl
