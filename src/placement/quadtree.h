// The broad phase of every overlap test.
//
// A loose quadtree without pointers: each level is a dense grid, and a circle lies at the level that
// suits its radius, in the square that holds its centre. So a 10 m oak does not slow the search among
// 10 cm grass. A level's circles are stored row by row, which makes each row of a query one run of
// memory, tested several circles at a time. Those tests use floats, and whatever they cannot decide
// for certain is decided again in integers, so every processor gives the same answers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/lattice.h"

namespace vegbake::impl {

/// In lattice units.
struct Circle {
    std::int32_t x = 0, z = 0, radius = 0;
    std::int32_t rank = 0;  ///< Read by `mark_outranked` alone.
};

/// Circles that touch do not overlap.
constexpr bool overlap(const Circle& a, const Circle& b) {
    const std::int64_t dx = std::int64_t{a.x} - b.x, dz = std::int64_t{a.z} - b.z;
    const std::int64_t apart = std::int64_t{a.radius} + b.radius;
    return dx * dx + dz * dz < apart * apart;
}

class Quadtree {
public:
    /// Which instructions test circles. The answers do not depend on it.
    enum class Kernel : std::uint8_t { fastest, baseline, scalar };

    explicit Quadtree(Kernel kernel = Kernel::fastest) : kernel_(kernel) {}

    /// Replaces the content. Radii are below 2^24.
    void build(std::span<const Circle> circles);

    [[nodiscard]] bool empty() const { return levels_.empty(); }

    /// Sets each query's mark to whether it overlaps any circle.
    void mark_overlapping(std::span<const Circle> queries, std::span<std::uint8_t> marks) const;

    /// Whether the circle with the first index gives way to that with the second, at equal rank.
    using TieBreak = std::function<bool(std::uint32_t, std::uint32_t)>;

    /// Sets each circle's mark to whether it overlaps one of higher rank.
    void mark_outranked(const TieBreak& gives_way, std::span<std::uint8_t> marks) const;

    /// Calls `visit` with the index of each circle that overlaps `query`.
    template <class Visit>
    void for_each_overlap(const Circle& query, const Visit& visit) const {
        for_each_slot(query, [&](std::uint32_t slot) { visit(index_[slot]); });
    }

private:
    friend struct QuadtreeScan;

    struct Level {
        int shift = 0;  ///< Squares are 2^shift wide.
        std::int32_t columns = 0, rows = 0;
        std::int32_t largest = -1;  ///< The largest radius; negative while it is empty.
        std::uint32_t first = 0;    ///< Where its squares begin in `starts_`.
    };

    /// Calls `visit` with runs of slots that hold every circle that might overlap `query`.
    template <class Visit>
    void for_each_run(const Circle& query, const Visit& visit) const {
        const std::int32_t x = query.x - origin_.x, z = query.z - origin_.z;
        for (const Level& level : levels_) {
            const std::int32_t reach = query.radius + level.largest;
            const auto square = [&](std::int32_t offset, std::int32_t count) {
                return std::min(std::max(offset >> level.shift, 0), count - 1);
            };
            const std::int32_t left = square(x - reach, level.columns);
            const std::int32_t right = square(x + reach, level.columns);
            const std::int32_t top = square(z - reach, level.rows);
            std::int32_t rows = square(z + reach, level.rows) - top;
            const std::uint32_t* row = &starts_[level.first + static_cast<std::size_t>(top) * level.columns];
            for (; rows >= 0; --rows, row += level.columns) visit(row[left], row[right + 1]);
        }
    }

    template <class Visit>
    void for_each_slot(const Circle& query, const Visit& visit) const {
        for_each_run(query, [&](std::uint32_t begin, std::uint32_t end) {
            for (std::uint32_t slot = begin; slot < end; ++slot) {
                if (overlap(query, circle_at(slot))) visit(slot);
            }
        });
    }

    [[nodiscard]] Circle circle_at(std::uint32_t slot) const {
        return {x_[slot], z_[slot], static_cast<std::int32_t>(radius_[slot]), rank_[slot]};
    }

    void lay_out_levels(std::span<const Circle> circles);

    Kernel kernel_;
    Point origin_;
    std::vector<Level> levels_;
    std::vector<std::uint32_t> starts_;  ///< The first slot of each square.
    // By slot. They are padded, so that a kernel may read past the last circle.
    std::vector<std::int32_t> x_, z_, rank_;
    std::vector<float> radius_;
    std::vector<std::uint32_t> index_;
    std::vector<std::uint32_t> squares_;  ///< Room for `build`.
};

}  // namespace vegbake::impl
