#include "placement/quadtree.h"

#include <limits>
#include <numeric>

#include "placement/lanes.h"

namespace vegbake::impl {
namespace {

/// Every second depth is left out: a level more costs each query more than its looseness does.
constexpr std::int64_t level_ratio = 4;

}  // namespace

void Quadtree::lay_out_levels(std::span<const Circle> circles) {
    Point low{circles[0].x, circles[0].z}, high = low;
    std::int64_t radii = 0;
    std::int32_t largest = 0;
    for (const Circle& circle : circles) {
        low = {std::min(low.x, circle.x), std::min(low.z, circle.z)};
        high = {std::max(high.x, circle.x), std::max(high.z, circle.z)};
        radii += circle.radius;
        largest = std::max(largest, circle.radius);
    }
    origin_ = low;

    // At four radii, a query covers two rows. But the squares are not so small that most are empty.
    const auto count = static_cast<std::int64_t>(circles.size());
    const std::int64_t width = std::int64_t{high.x} - low.x, depth = std::int64_t{high.z} - low.z;
    std::int64_t side = 4 * std::min<std::int64_t>(largest, 3 * radii / (2 * count)) + 4;
    while ((width / side + 1) * (depth / side + 1) > 2 * count) side += side / 4;

    std::uint32_t squares = 0;
    for (; levels_.empty() || levels_.back().fits < largest; side *= level_ratio) {
        Level& level =
            levels_.emplace_back(Level{.per_unit = (std::int64_t{1} << 32) / side, .first = squares});
        level.columns = level.square(high.x - low.x) + 1;
        level.rows = level.square(high.z - low.z) + 1;
        level.fits = static_cast<std::int32_t>(side / 2);
        squares += static_cast<std::uint32_t>(level.columns * level.rows);
    }
    starts_.assign(squares + 2, 0);
}

void Quadtree::build(std::span<const Circle> circles) {
    levels_.clear();
    if (circles.empty()) return;
    lay_out_levels(circles);

    // A counting sort. Counts go two places on, so that filling the slots leaves each square's start.
    const std::size_t count = circles.size();
    squares_.resize(count);
    const Point origin = origin_;
    std::int32_t too_small = -1;
    for (Level& kept : levels_) {
        Level level = kept;
        for (std::size_t i = 0; i < count; ++i) {
            const Circle circle = circles[i];
            if (circle.radius <= too_small || circle.radius > level.fits) continue;
            level.largest = std::max(level.largest, circle.radius);
            const std::uint32_t square = level.first + level.square(circle.z - origin.z) * level.columns +
                                         level.square(circle.x - origin.x);
            squares_[i] = square;
            ++starts_[square + 2];
        }
        kept = level;
        too_small = level.fits;
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::erase_if(levels_, [](const Level& level) { return level.largest < 0; });

    for (Buffer<std::int32_t>* column : {&x_, &z_, &rank_}) column->resize(count + most_lanes);
    radius_.resize(count + most_lanes);
    index_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const Circle circle = circles[i];
        const std::uint32_t slot = starts_[squares_[i] + 1]++;
        x_[slot] = circle.x;
        z_[slot] = circle.z;
        radius_[slot] = static_cast<float>(circle.radius);
        rank_[slot] = circle.rank;
        index_[slot] = i;
    }
    std::fill_n(&x_[count], most_lanes, origin.x);
    std::fill_n(&z_[count], most_lanes, origin.z);
    std::fill_n(&rank_[count], most_lanes, 0);
    std::fill_n(&radius_[count], most_lanes, std::numeric_limits<float>::quiet_NaN());
}

/// The batch queries, once for each kernel.
struct QuadtreeScan {
    const Quadtree& tree;
    std::span<std::uint8_t> marks;
    std::span<const Circle> queries;
    const Quadtree::TieBreak* gives_way;  ///< If set, the queries are the tree's own circles.

    // What a mark holds until its doubts are settled.
    static constexpr std::uint8_t sure = 1, maybe = 2;

    /// Lanes past the end of a row's run hold other circles or padding, so testing them does no harm.
    template <class Lanes, bool ranked>
    void scan(const Quadtree::Level level) const {
        const CircleColumns columns{tree.x_.data(), tree.z_.data(), tree.rank_.data(), tree.radius_.data()};
        const std::uint32_t* const starts = &tree.starts_[level.first];
        const std::uint32_t* const index = tree.index_.data();
        const Point origin = tree.origin_;
        const Circle* const asked = queries.data();
        std::uint8_t* const out = marks.data();
        for (std::uint32_t i = 0, count = static_cast<std::uint32_t>(marks.size()); i < count; ++i) {
            const Circle query = ranked
                                     ? Circle{columns.x[i], columns.z[i],
                                              static_cast<std::int32_t>(columns.radius[i]), columns.rank[i]}
                                     : asked[i];
            const Rect squares = level.under(query, origin);
            LaneHits all;
            const auto scan_row = [&](std::int32_t z) {
                const std::uint32_t* const row = starts + z * level.columns;
                std::uint32_t slot = row[squares.x0];
                do {
                    const LaneHits some = Lanes::template test<ranked>(columns, slot, query);
                    all.sure |= some.sure;
                    all.maybe |= ranked ? some.maybe & ~(1U << std::min(i - slot, 31U)) : some.maybe;
                    slot += Lanes::count;
                } while (slot < row[squares.x1 + 1]);
            };
            // Scanning one row twice costs less than a branch that is hard to predict.
            scan_row(squares.z0);
            scan_row(squares.z1);
            for (std::int32_t z = squares.z0 + 1; z < squares.z1; ++z) scan_row(z);
            out[ranked ? index[i] : i] |=
                static_cast<std::uint8_t>((all.sure != 0 ? sure : 0) | (all.maybe != 0 ? maybe : 0));
        }
    }

    [[nodiscard]] bool overlaps_exactly(const Circle& query) const {
        bool found = false;
        tree.for_each_slot(query, [&](std::uint32_t) { found = true; });
        return found;
    }

    [[nodiscard]] bool outranked_exactly(std::uint32_t self) const {
        const Circle circle = queries[self];
        bool found = false;
        tree.for_each_slot(circle, [&](std::uint32_t slot) {
            if (tree.index_[slot] == self || tree.rank_[slot] < circle.rank) return;
            found = found || tree.rank_[slot] > circle.rank || (*gives_way)(self, tree.index_[slot]);
        });
        return found;
    }

    template <class Lanes>
    void run() const {
        for (const Quadtree::Level& level : tree.levels_) {
            gives_way != nullptr ? scan<Lanes, true>(level) : scan<Lanes, false>(level);
        }
    }

#ifdef VEGBAKE_AVX2
    [[gnu::target("avx2"), gnu::flatten]] void run_avx2() const {
        run<Avx2Lanes>();
    }
#endif

    void run_kernel() const {
#ifdef VEGBAKE_AVX2
        if (tree.kernel_ == Quadtree::Kernel::fastest && __builtin_cpu_supports("avx2")) return run_avx2();
#endif
        if (tree.kernel_ == Quadtree::Kernel::scalar) return run<ScalarLanes>();
        run<BaselineLanes>();
    }

    void mark() const {
        const std::span<std::uint8_t> out = marks;
        std::fill(out.begin(), out.end(), 0);
        run_kernel();
        for (auto doubt = out.begin(); (doubt = std::find(doubt, out.end(), maybe)) != out.end();) {
            const auto i = static_cast<std::uint32_t>(doubt - out.begin());
            *doubt = gives_way != nullptr ? outranked_exactly(i) : overlaps_exactly(queries[i]);
        }
        for (std::uint8_t& found : out) found &= sure;
    }
};

void Quadtree::mark_overlapping(std::span<const Circle> queries, std::span<std::uint8_t> marks) const {
    QuadtreeScan{*this, marks, queries, nullptr}.mark();
}

void Quadtree::mark_outranked(std::span<const Circle> circles, const TieBreak& gives_way,
                              std::span<std::uint8_t> marks) {
    build(circles);
    QuadtreeScan{*this, marks, circles, &gives_way}.mark();
}

}  // namespace vegbake::impl
