#include "placement/quadtree.h"

#include <bit>
#include <limits>
#include <numeric>

#include "placement/lanes.h"

namespace vegbake::impl {
namespace {

/// Every second depth is left out: a level more costs each query more than its looseness does.
constexpr int depths_per_level = 2;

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
    const auto level_at = [&](int shift) {
        return Level{shift, ((high.x - low.x) >> shift) + 1, ((high.z - low.z) >> shift) + 1};
    };

    // The finest squares are about two mean circles wide, unless most of them would then be empty.
    const auto count = static_cast<std::int64_t>(circles.size());
    int shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(3 * radii / count)));
    while (std::int64_t{level_at(shift).columns} * level_at(shift).rows > 4 * count) ++shift;

    std::uint32_t squares = 0;
    for (bool fits = false; !fits; shift += depths_per_level) {
        Level& level = levels_.emplace_back(level_at(shift));
        level.first = squares;
        squares += static_cast<std::uint32_t>(level.columns * level.rows);
        fits = 2 * std::int64_t{largest} <= std::int64_t{1} << shift;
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
    for (std::size_t i = 0; i < count; ++i) {
        const Circle circle = circles[i];
        Level* level = levels_.data();
        while (2 * std::int64_t{circle.radius} > std::int64_t{1} << level->shift) ++level;
        if (circle.radius > level->largest) level->largest = circle.radius;
        const std::uint32_t square = level->first + ((circle.z - origin.z) >> level->shift) * level->columns +
                                     ((circle.x - origin.x) >> level->shift);
        squares_[i] = square;
        ++starts_[square + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::erase_if(levels_, [](const Level& level) { return level.largest < 0; });

    for (std::vector<std::int32_t>* column : {&x_, &z_, &rank_}) column->resize(count + most_lanes);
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
    std::fill_n(&radius_[count], most_lanes, std::numeric_limits<float>::quiet_NaN());
}

/// The batch queries, once for each kernel.
struct QuadtreeScan {
    const Quadtree& tree;
    std::uint8_t* marks;
    std::span<const Circle> queries;      ///< For `mark_overlapping`.
    const Quadtree::TieBreak* gives_way;  ///< For `mark_outranked`.

    /// Lanes past the end of a run hold other circles or padding, so testing them does no harm.
    template <class Lanes, bool ranked>
    [[nodiscard]] LaneHits hits(const CircleColumns& columns, const Circle& query, std::uint32_t self) const {
        LaneHits all;
        tree.for_each_run(query, [&](std::uint32_t slot, std::uint32_t end) {
            do {
                const LaneHits some = Lanes::template test<ranked>(columns, slot, query);
                all.sure |= some.sure;
                all.maybe |= ranked ? some.maybe & ~(1U << std::min(self - slot, 31U)) : some.maybe;
                slot += Lanes::count;
            } while (slot < end);
        });
        return all;
    }

    [[nodiscard]] bool overlaps_exactly(const Circle& query) const {
        bool found = false;
        tree.for_each_slot(query, [&](std::uint32_t) { found = true; });
        return found;
    }

    [[nodiscard]] bool outranked_exactly(std::uint32_t self) const {
        bool found = false;
        tree.for_each_slot(tree.circle_at(self), [&](std::uint32_t slot) {
            if (slot == self || tree.rank_[slot] < tree.rank_[self]) return;
            found = found || tree.rank_[slot] > tree.rank_[self] ||
                    (*gives_way)(tree.index_[self], tree.index_[slot]);
        });
        return found;
    }

    static bool in_doubt(LaneHits found) {
        return static_cast<int>(found.maybe != 0) > static_cast<int>(found.sure != 0);
    }

    template <class Lanes>
    void run() const {
        const CircleColumns columns{tree.x_.data(), tree.z_.data(), tree.rank_.data(), tree.radius_.data()};
        if (gives_way == nullptr) {
            for (std::size_t i = 0; i < queries.size(); ++i) {
                const Circle query = queries[i];
                const LaneHits found = hits<Lanes, false>(columns, query, 0);
                marks[i] = in_doubt(found) ? overlaps_exactly(query) : found.sure != 0;
            }
            return;
        }
        const auto count = static_cast<std::uint32_t>(tree.index_.size());
        for (std::uint32_t slot = 0; slot < count; ++slot) {
            const LaneHits found = hits<Lanes, true>(columns, tree.circle_at(slot), slot);
            marks[tree.index_[slot]] = in_doubt(found) ? outranked_exactly(slot) : found.sure != 0;
        }
    }

#ifdef VEGBAKE_AVX2
    [[gnu::target("avx2"), gnu::flatten]] void run_avx2() const { run<Avx2Lanes>(); }
#endif

    void dispatch() const {
#ifdef VEGBAKE_AVX2
        if (tree.kernel_ == Quadtree::Kernel::fastest && __builtin_cpu_supports("avx2")) return run_avx2();
#endif
        if (tree.kernel_ == Quadtree::Kernel::scalar) return run<ScalarLanes>();
        run<BaselineLanes>();
    }
};

void Quadtree::mark_overlapping(std::span<const Circle> queries, std::span<std::uint8_t> marks) const {
    QuadtreeScan{*this, marks.data(), queries, nullptr}.dispatch();
}

void Quadtree::mark_outranked(const TieBreak& gives_way, std::span<std::uint8_t> marks) const {
    if (!empty()) QuadtreeScan{*this, marks.data(), {}, &gives_way}.dispatch();
}

}  // namespace vegbake::impl
