#include "placement/quadtree.h"

#include "core/vectorised.h"

namespace vegbake::impl {
namespace {

/// Every second depth is left out: a level more costs each query more than its looseness does.
constexpr std::int64_t level_ratio = 4;

struct CircleSurvey {
    Point low, high;
    std::int32_t largest = 0;
    std::int64_t radii = 0;
};

CircleSurvey survey_circles(std::span<const Circle> circles) {
    CircleSurvey survey;
    vectorised([&survey, circles] {
        std::int32_t x0 = circles[0].x, z0 = circles[0].z, x1 = x0, z1 = z0, largest = 0;
        std::int64_t radii = 0;
        for (const Circle& circle : circles) {
            const std::int32_t x = circle.x, z = circle.z, radius = circle.radius;
            x0 = std::min(x0, x);
            z0 = std::min(z0, z);
            x1 = std::max(x1, x);
            z1 = std::max(z1, z);
            largest = std::max(largest, radius);
            radii += radius;
        }
        survey = {{x0, z0}, {x1, z1}, largest, radii};
    });
    return survey;
}

}  // namespace

std::uint32_t Quadtree::lay_out_levels(std::int64_t count, std::size_t queries) {
    const auto [low, high, largest, radii] = survey_circles(circles_);
    origin_ = low;

    // At 4.5 radii, a query covers two rows and its retry places three. But the boxes are not so full that a
    // row of a query seldom fits the lanes, nor so small that most are empty.
    const std::int64_t width = std::int64_t{high.x} - low.x, depth = std::int64_t{high.z} - low.z;
    std::int64_t side = 9 * std::min<std::int64_t>(largest, 3 * radii / (2 * std::ssize(circles_))) / 2 + 8;
    const auto box_count = [&] { return (2 * width / side + 1) * (depth / side + 1); };
    if (2 * count > 3 * box_count()) side /= 2;
    while (box_count() > 3 * count + static_cast<std::int64_t>(queries / 2)) side += side / 4;

    std::uint32_t boxes = 0;
    for (; levels_.empty() || levels_.back().row_depth / 2 < largest; side *= level_ratio) {
        Level& level = levels_.emplace_back(
            Level{.row_depth = side, .per_row = 1 / static_cast<float>(side), .first = boxes});
        level.columns = level.column(high.x - low.x) + 1;
        level.rows = level.row(high.z - low.z) + 1;
        boxes += static_cast<std::uint32_t>(level.columns * level.rows);
    }
    return boxes;
}

void Quadtree::find_boxes() {
    boxes_.resize(circles_.size());
    std::int32_t too_small = -1;
    for (Level& kept : levels_) {
        const auto fits = static_cast<std::int32_t>(std::min<std::int64_t>(kept.row_depth / 2, INT32_MAX));
        // A circle that is too large for this level gets its box again from a later one.
        vectorised([&largest = kept.largest, level = kept, origin = origin_, too_small, fits,
                    circles = std::span(circles_), boxes = boxes_.data()] {
            std::int32_t most = -1;
            for (std::size_t i = 0; i < circles.size(); ++i) {
                const std::int32_t radius = circles[i].radius;
                const std::uint32_t box = level.first + level.row(circles[i].z - origin.z) * level.columns +
                                          level.column(circles[i].x - origin.x);
                boxes[i] = radius > too_small ? box : boxes[i];
                most = std::max(most, radius <= fits ? radius : -1);
            }
            largest = most > too_small ? most : -1;
        });
        too_small = fits;
    }
    std::erase_if(levels_, [](const Level& level) { return level.largest < 0; });
}

template <class IndexOf>
void Quadtree::arrange(std::uint32_t count, const IndexOf& index_of, std::size_t queries) {
    levels_.clear();
    if (count == 0) return;
    const std::uint32_t box_count = lay_out_levels(count, queries);
    find_boxes();

    indices_.resize(count);
    std::uint32_t* const indices = indices_.data();
    starts_ = sort_into_bins(
        count, box_count, [index_of, boxes = boxes_.data()](std::uint32_t i) { return boxes[index_of(i)]; },
        [index_of, indices](std::uint32_t i, std::size_t slot) { indices[slot] = index_of(i); });

    const auto sized = [count](auto& column) {
        column.resize(count + padding);
        std::fill_n(&column[count], padding, 0);
        return column.data();
    };
    std::uint32_t* const places = sized(places_);
    std::int32_t *const radii = sized(radii_), *const ranks = sized(ranks_);
    const Circle* const unsorted = circles_.data();
    for (std::uint32_t slot = 0; slot < count; ++slot) {
        const Circle circle = unsorted[indices[slot]];
        places[slot] = short_place(circle.x, circle.z);
        radii[slot] = circle.radius;
        ranks[slot] = circle.rank;
    }
}

void Quadtree::build(Buffer<Circle> circles, std::size_t queries) {
    circles_ = std::move(circles);
    arrange(static_cast<std::uint32_t>(circles_.size()), std::identity(), queries);
}

void Quadtree::erase(std::span<const std::uint8_t> marks) {
    if (empty()) return;
    const std::size_t marked = count_where(marks, [](std::uint8_t mark) { return mark != 0; });
    if (3 * marked <= marks.size()) {
        for (std::size_t slot = 0; slot < indices_.size(); ++slot)
            ranks_[slot] |= marks[indices_[slot]] != 0 ? no_rank : 0;
        return;
    }
    // Boxes that were cut for so many more would have each query look at too many rows.
    Buffer<std::uint32_t> kept(marks.size());
    kept.resize(list_where(marks.size(), kept.data(), [marks](std::size_t i) { return marks[i] == 0; }));
    arrange(
        static_cast<std::uint32_t>(kept.size()), [kept = kept.data()](std::uint32_t i) { return kept[i]; },
        0);
}

void Quadtree::erase(std::uint32_t index) {
    if (empty()) return;
    for (std::uint32_t slot = starts_[boxes_[index]]; slot < starts_[boxes_[index] + 1]; ++slot)
        ranks_[slot] = indices_[slot] == index ? no_rank : ranks_[slot];
}

}  // namespace vegbake::impl
