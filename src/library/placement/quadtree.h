// The broad phase of every overlap test.
//
// A loose quadtree without pointers: each level is a dense grid, and a circle lies at the level that
// suits its radius, in the box that holds its centre. So a 10 m oak does not slow the search among
// 10 cm grass. A level's circles are stored row by row, which makes each row of a query one run of
// memory, tested eight circles at a time. Every test is in integers, so every processor gives the same
// answers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/lattice.h"

namespace vegbake::impl {

/// In lattice units. It has no default values, so that an array of them costs nothing to make.
struct Circle {
    std::int32_t x, z, radius;
    std::int32_t rank;  ///< A query heeds only circles of higher rank than its own.
};

/// The rank of a circle that nothing heeds. All others are positive.
inline constexpr std::int32_t no_rank = -1;

/// Circles that touch do not overlap.
constexpr bool overlap(const Circle& a, const Circle& b) {
    const std::int64_t dx = std::int64_t{a.x} - b.x, dz = std::int64_t{a.z} - b.z;
    const std::int64_t apart = std::int64_t{a.radius} + b.radius;
    return dx * dx + dz * dz < apart * apart;
}

/// Places near a circle's centre to which it might move. They share their neighbours, so testing all of them
/// costs little more than testing two.
struct RetryPlaces {
    static constexpr std::uint32_t size = 16;
    using Mask = std::uint16_t;  ///< A bit for each place.

    std::array<std::int32_t, size> x, z;
    std::int32_t reach;  ///< No place is further from the centre.

    [[nodiscard]] Point place(unsigned index) const { return {x[index], z[index]}; }
};

class Quadtree {
public:
    /// Which instructions test circles. The answers do not depend on it.
    enum class Kernel : std::uint8_t { fastest, baseline, scalar };

    explicit Quadtree(Kernel kernel = Kernel::fastest) : kernel_(kernel) {}

    /// Replaces the content. Radii are below 2^24. A tree that expects many queries is cut finer.
    void build(Buffer<Circle> circles, std::size_t queries = 0);

    /// Removes the marked circles, before any other is erased. The rest keep their indices.
    void erase(std::span<const std::uint8_t> marks);

    /// Removes one circle, by leaving it without a rank.
    void erase(std::uint32_t index);

    [[nodiscard]] bool empty() const { return levels_.empty(); }

    /// Marks each query that overlaps a circle of higher rank. Other marks stay as they are.
    void mark_overlapping(std::span<const Circle> queries, std::span<std::uint8_t> marks) const;

    /// Adds to each query's mask its retry places where it would overlap a circle of higher rank.
    void mask_overlapping(std::span<const Circle> queries, std::span<const RetryPlaces> tries,
                          std::span<RetryPlaces::Mask> masks) const;

    /// Marks each of its own circles that overlaps another of the same or a higher rank. None is erased yet.
    void mark_outranked(std::span<std::uint8_t> marks) const;

    /// Calls `visit` with the indices of each query and each circle that overlaps and outranks it.
    void for_each_overlap(std::span<const Circle> queries,
                          const std::function<void(std::uint32_t, std::uint32_t)>& visit) const;

private:
    template <class Lanes>
    friend class QuadtreeScan;

    /// Slots past the last circle, which a kernel may read.
    static constexpr std::uint32_t padding = 8;

    /// Its boxes are half as wide as they are deep, since a query pays for each row but not for each column.
    struct Level {
        std::int64_t row_depth = 0;
        float per_row = 0;  ///< Rows a lattice unit.
        std::int32_t columns = 0, rows = 0;
        std::int32_t largest = -1;  ///< The largest radius that it holds; negative while it is empty.
        std::uint32_t first = 0;    ///< Where its boxes begin in `starts_`.

        /// Rounding does no harm, since a larger offset never gives an earlier box. The sum makes it round
        /// down just before the first box too.
        [[nodiscard]] std::int32_t row(std::int32_t offset) const {
            return static_cast<std::int32_t>(static_cast<float>(offset) * per_row + 64) - 64;
        }
        [[nodiscard]] std::int32_t column(std::int32_t offset) const {
            return static_cast<std::int32_t>(static_cast<float>(offset) * (2 * per_row) + 64) - 64;
        }

        /// The boxes that hold every circle that might overlap `query`. The rows may lie outside the level.
        [[nodiscard]] Rect under(const Circle& query, Point origin) const {
            const std::int32_t x = query.x - origin.x, z = query.z - origin.z, reach = query.radius + largest;
            const auto within = [&](std::int32_t index) { return std::min(std::max(index, 0), columns); };
            return {within(column(x - reach)), row(z - reach), within(column(x + reach) + 1),
                    row(z + reach) + 1};
        }
    };

    /// Returns the number of boxes.
    std::uint32_t lay_out_levels(std::int64_t count, std::size_t queries);
    void find_boxes();
    /// Gives slots to `count` of the circles, whose indices `index_of` gives in ascending order.
    template <class IndexOf>
    void arrange(std::uint32_t count, const IndexOf& index_of, std::size_t queries);

    Kernel kernel_;
    Point origin_;
    std::vector<Level> levels_;
    std::vector<std::uint32_t> starts_;  ///< The first slot of each box.
    // By index.
    Buffer<Circle> circles_;
    Buffer<std::uint32_t> boxes_;
    // By slot.
    Buffer<std::uint32_t> places_;  ///< See `short_place`.
    Buffer<std::int32_t> radii_, ranks_;
    Buffer<std::uint32_t> indices_;
};

/// The low 16 bits of x and of z. Two places under 32 m apart differ in these as they do in whole.
constexpr std::uint32_t short_place(std::int32_t x, std::int32_t z) {
    return (static_cast<std::uint32_t>(x) & 0xffff) | static_cast<std::uint32_t>(z) << 16;
}

}  // namespace vegbake::impl
