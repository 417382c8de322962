// The quadtree's queries, once for each kernel.
#include <bit>

#include "placement/lanes.h"
#include "placement/quadtree.h"

namespace vegbake::impl {

template <class Lanes>
class QuadtreeScan {
public:
    explicit QuadtreeScan(const Quadtree& tree)
        : tree_(tree), columns_{tree.places_.data(), tree.radii_.data(), tree.ranks_.data()} {}

    void mark_overlapping(std::span<const Circle> queries, std::span<std::uint8_t> marks) const {
        for_each_run(queries.size(), chunk_size, [&](std::size_t first, std::size_t count) {
            const std::span out = marks.subspan(first, count);
            const auto take_rows = [out](const RowHits& hits) {
                fill_each(out, [out, &hits](std::size_t i) {
                    return static_cast<std::uint8_t>(out[i] | std::min<std::uint8_t>(hits.any(i), 1));
                });
            };
            scan(queries.subspan(first, count), take_rows,
                 [out](std::uint32_t i, std::uint32_t, unsigned) { out[i] = 1; });
        });
    }

    /// It goes slot by slot, so that neighbours are in the cache in whatever order the circles came.
    void mark_outranked(std::span<std::uint8_t> marks) const {
        for_each_run(tree_.circles_.size(), chunk_size, [&](std::size_t first, std::size_t count) {
            std::array<Circle, chunk_size> queries;
            std::array<std::int32_t, chunk_size> others;
            const std::uint32_t* const indices = &tree_.indices_[first];
            for (std::size_t i = 0; i < count; ++i) queries[i] = tree_.circles_[indices[i]];
            vectorised([&queries, &others, count] {
                for (std::size_t i = 0; i < count; ++i) {
                    queries[i] = {queries[i].x, queries[i].z, queries[i].radius, queries[i].rank - 1};
                    others[i] = queries[i].radius > 0 ? -1 : 0;  // It will meet itself.
                }
            });
            const auto take_rows = [&](const RowHits& hits) {
                fill_each(std::span(others).first(count), [&others, &hits](std::size_t i) {
                    return others[i] + static_cast<std::uint8_t>(up_to_two(hits.lanes[0][i]) +
                                                                 up_to_two(hits.lanes[1][i]) +
                                                                 up_to_two(hits.lanes[2][i]));
                });
            };
            scan({queries.data(), count}, take_rows,
                 [&others](std::uint32_t i, std::uint32_t, unsigned lanes) {
                     others[i] += lane_sets.sizes[lanes];
                 });
            std::uint8_t* const out = marks.data();
            for (std::size_t i = 0; i < count; ++i)
                out[indices[i]] |= static_cast<std::uint8_t>(others[i] > 0);
        });
    }

    void for_each_overlap(std::span<const Circle> queries,
                          const std::function<void(std::uint32_t, std::uint32_t)>& visit) const {
        for_each_run(queries.size(), chunk_size, [&](std::size_t first, std::size_t count) {
            const auto take = [&](std::uint32_t i, std::uint32_t slot, unsigned lanes) {
                for (; lanes != 0; lanes &= lanes - 1)
                    visit(static_cast<std::uint32_t>(first) + i,
                          tree_.indices_[slot + std::countr_zero(lanes)]);
            };
            const auto take_rows = [&](const RowHits& hits) {
                std::array<std::uint32_t, chunk_size> busy;
                for (const std::uint32_t i : std::span(busy).first(hits.list_busy(count, busy.data()))) {
                    for (unsigned lanes = hits.all(i); lanes != 0; lanes &= lanes - 1) {
                        const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
                        take(i, hits.slots[lane / lane_count][i] + lane % lane_count, 1);
                    }
                }
            };
            scan(queries.subspan(first, count), take_rows, take);
        });
    }

    void mask_overlapping(std::span<const Circle> queries, std::span<const RetryPlaces> tries,
                          std::span<RetryPlaces::Mask> masks) const {
        for_each_run(tries.size(), chunk_size, [&](std::size_t first, std::size_t count) {
            mask_chunk(queries.subspan(first, count), &tries[first], &masks[first]);
        });
    }

private:
    /// Few enough queries that what is worked out for them ahead stays in the first-level cache.
    static constexpr std::uint32_t chunk_size = 256;
    static constexpr std::int32_t most_rows = 3;

    /// The boxes under each query of a chunk. All look at as many rows, so that no branch depends on that.
    struct Windows {
        std::array<std::int32_t, chunk_size> row, column, width;
        std::array<std::uint32_t, chunk_size> place;
        std::int32_t depth, radius;  ///< The most of any.
        Rect all;
    };

    /// For a few rows of each window: the first slot, and which of the eight from there the query meets.
    struct RowHits {
        std::array<std::array<std::uint32_t, chunk_size>, most_rows> slots;
        std::array<std::array<std::uint8_t, chunk_size>, most_rows> lanes{};
        std::int32_t rows = 0;

        [[nodiscard]] std::uint8_t any(std::size_t i) const {
            return static_cast<std::uint8_t>(lanes[0][i] | lanes[1][i] | lanes[2][i]);
        }
        [[nodiscard]] unsigned all(std::size_t i) const {
            return lanes[0][i] | lanes[1][i] << lane_count | lanes[2][i] << 2 * lane_count;
        }
        std::size_t list_busy(std::size_t count, std::uint32_t* busy) const {
            std::size_t listed = 0;
            for (std::uint32_t i = 0; i < count; ++i) {
                busy[listed] = i;
                listed += any(i) != 0 ? 1 : 0;
            }
            return listed;
        }
    };

    /// These two count lanes in ways that vectorise.
    static constexpr std::uint8_t size_of(std::uint8_t lanes) {
        const auto pairs = static_cast<std::uint8_t>(lanes - (lanes >> 1 & 0x55));
        const auto fours = static_cast<std::uint8_t>((pairs & 0x33) + (pairs >> 2 & 0x33));
        return static_cast<std::uint8_t>((fours & 0x0f) + (fours >> 4));
    }
    static constexpr std::uint8_t up_to_two(std::uint8_t lanes) {
        return static_cast<std::uint8_t>(
            std::min<std::uint8_t>(lanes, 1) +
            std::min<std::uint8_t>(static_cast<std::uint8_t>(lanes & (lanes - 1)), 1));
    }

    /// A query's neighbours are those that a circle round all its retry places meets.
    void mask_chunk(std::span<const Circle> queries, const RetryPlaces* tries,
                    RetryPlaces::Mask* masks) const {
        const std::size_t count = queries.size();
        std::array<Circle, chunk_size> spans;
        for (std::size_t i = 0; i < count; ++i) {
            spans[i] = queries[i];
            spans[i].radius += tries[i].reach;
            spans[i].rank = masks[i] == 0xffff ? INT32_MAX : spans[i].rank;
        }
        const auto take_rows = [&](const RowHits& hits) {
            if (hits.rows == 2) return mask_rows<2>(hits, queries, tries, masks);
            mask_rows<3>(hits, queries, tries, masks);
        };
        const auto take = [=, columns = columns_](std::uint32_t i, std::uint32_t slot, unsigned lanes) {
            std::array<std::uint32_t, lane_count> places;
            std::array<std::int32_t, lane_count> limits;
            const Neighbours near{places.data(), limits.data()};
            Lanes::list(columns, slot, lanes, queries[i].radius, near);
            masks[i] |= static_cast<RetryPlaces::Mask>(Lanes::test(tries[i], near, lane_sets.sizes[lanes]));
        };
        const auto take_far = [&](std::uint32_t i, std::uint32_t slot) {
            for (unsigned k = 0; k < RetryPlaces::size; ++k) {
                const Circle there{tries[i].x[k], tries[i].z[k], queries[i].radius, 0};
                masks[i] |= static_cast<RetryPlaces::Mask>(unsigned{overlap(there, circle_at(slot))} << k);
            }
        };
        for (const Quadtree::Level& level : tree_.levels_)
            scan_level(level, {spans.data(), count}, take_rows, take, take_far);
    }

    /// Queries are taken in order of their number of neighbours, so that the loop over those is predicted.
    template <int rows>
    void mask_rows(const RowHits& hits, std::span<const Circle> queries, const RetryPlaces* tries,
                   RetryPlaces::Mask* masks) const {
        Lanes::run([=, &hits, columns = columns_] {
            constexpr std::uint32_t kinds = 16;
            std::array<std::uint8_t, chunk_size> sizes;
            for (std::size_t i = 0; i < queries.size(); ++i) {
                const auto size =
                    static_cast<std::uint8_t>(size_of(hits.lanes[0][i]) + size_of(hits.lanes[1][i]) +
                                              (rows > 2 ? size_of(hits.lanes[2][i]) : 0));
                sizes[i] = std::min<std::uint8_t>(size, kinds - 1);
            }
            std::array<std::array<std::uint8_t, chunk_size>, kinds> by_size;
            std::array<std::uint32_t, kinds> counts{};
            for (std::uint32_t i = 0; i < queries.size(); ++i)
                by_size[sizes[i]][counts[sizes[i]]++] = static_cast<std::uint8_t>(i);

            std::array<std::uint32_t, rows * lane_count> places;
            std::array<std::int32_t, rows * lane_count> limits;
            for (std::uint32_t size = 1; size < kinds; ++size)
                for (const std::size_t i : std::span(by_size[size]).first(counts[size])) {
                    const std::int32_t radius = queries[i].radius;
                    std::uint32_t listed = 0;
                    for (int row = 0; row < rows; ++row) {
                        const unsigned lanes = hits.lanes[row][i];
                        Lanes::list(columns, hits.slots[row][i], lanes, radius,
                                    {&places[listed], &limits[listed]});
                        listed += lane_sets.sizes[lanes];
                    }
                    masks[i] |= static_cast<RetryPlaces::Mask>(
                        Lanes::test(tries[i], {places.data(), limits.data()}, listed));
                }
        });
    }

    /// Hands over the circles that overlap and outrank each query: most to `take_rows`, and the rest to
    /// `take` as a query's index, a slot and lanes from there on.
    template <class TakeRows, class Take>
    void scan(std::span<const Circle> queries, const TakeRows& take_rows, const Take& take) const {
        for (const Quadtree::Level& level : tree_.levels_)
            scan_level(level, queries, take_rows, take,
                       [&](std::uint32_t i, std::uint32_t slot) { take(i, slot, 1); });
    }

    /// The same for one level. Where lanes cannot be used, `take_far` gets each slot.
    template <class TakeRows, class Take, class TakeFar>
    void scan_level(const Quadtree::Level& level, std::span<const Circle> queries, const TakeRows& take_rows,
                    const Take& take, const TakeFar& take_far) const {
        Windows windows;
        find_windows(level, queries, windows);
        if (is_empty(level, windows.all)) return;
        if (!fits_lanes(level, windows) || windows.depth > level.rows + most_rows)
            return scan_far(level, queries, take_far);
        for (std::int32_t down = 0; down < windows.depth;) {
            RowHits hits;
            std::array<Rest, most_rows * chunk_size> rests;
            const std::int32_t left = windows.depth - down;
            hits.rows = left == 3 || left > 4 ? 3 : 2;
            const Rest* const end = hits.rows == 2
                                        ? scan_rows<2>(level, queries, windows, down, hits, rests.data())
                                        : scan_rows<3>(level, queries, windows, down, hits, rests.data());
            down += hits.rows;
            take_rows(hits);
            if (end == rests.data()) continue;
            Lanes::run([&rests, end, &take, &windows, queries, columns = columns_] {
                for (const Rest* rest = rests.data(); rest != end; ++rest) {
                    const std::uint32_t i = rest->query;
                    const ShortCircle query{windows.place[i], queries[i].radius, queries[i].rank};
                    for (std::uint32_t slot = rest->slot; slot < rest->end; slot += lane_count) {
                        const std::uint32_t count = std::min(rest->end - slot, lane_count);
                        const unsigned lanes = Lanes::test(columns, slot, count, query) & ~(~0U << count);
                        if (lanes != 0) take(i, slot, lanes);
                    }
                }
            });
        }
    }

    /// What a row holds beyond its first eight circles.
    struct Rest {
        std::uint32_t query, slot, end;
    };

    /// Tests the first eight circles in each of some rows of the windows. Lists the rest, and returns its
    /// end.
    template <int rows>
    Rest* scan_rows(const Quadtree::Level& level, std::span<const Circle> queries, const Windows& windows,
                    std::int32_t down, RowHits& hits, Rest* rests) const {
        const std::uint32_t* const starts = &tree_.starts_[level.first];
        const std::int64_t boxes = std::int64_t{level.columns} * level.rows;
        const bool sparse = std::int64_t{4} * (starts[boxes] - starts[0]) < boxes;
        Lanes::run([=, &windows, &hits, &rests, columns = columns_] {
            const auto count = static_cast<std::uint32_t>(queries.size());
            std::array<std::array<std::uint32_t, chunk_size>, rows> firsts, ends;
            for (int k = 0; k < rows; ++k) {
                const std::uint32_t depth = down + k < windows.depth ? level.rows : 0;
                for (std::size_t i = 0; i < count; ++i) {
                    const std::uint32_t row = windows.row[i] + down + k, inside = row < depth ? ~0U : 0;
                    firsts[k][i] = (row * level.columns + windows.column[i]) & inside;
                    ends[k][i] = firsts[k][i] + (windows.width[i] & inside);
                }
            }
            std::array<std::uint32_t, chunk_size> busy;
            std::uint32_t listed = sparse ? 0 : count;
            for (std::uint32_t i = 0; i < listed; ++i) busy[i] = i;
            for (std::uint32_t i = 0; i < count && sparse; ++i) {
                std::uint32_t held = 0;
                for (int k = 0; k < rows; ++k) held += starts[ends[k][i]] - starts[firsts[k][i]];
                busy[listed] = i;
                listed += held != 0 ? 1 : 0;
            }
            Rest* rest = rests;
            for (const std::size_t i : std::span(busy).first(listed)) {
                const ShortCircle query{windows.place[i], queries[i].radius, queries[i].rank};
                const auto scan_row = [&](int k) {
                    const std::uint32_t slot = starts[firsts[k][i]];
                    std::uint32_t held = starts[ends[k][i]] - slot;
                    if (held > lane_count) [[unlikely]] {
                        *rest++ = {static_cast<std::uint32_t>(i), slot + lane_count, slot + held};
                        held = lane_count;
                    }
                    hits.slots[k][i] = slot;
                    hits.lanes[k][i] =
                        static_cast<std::uint8_t>(Lanes::test(columns, slot, held, query) & ~(~0U << held));
                };
                scan_row(0);
                scan_row(1);
                if constexpr (rows > 2) scan_row(2);
            }
            rests = rest;
        });
        return rests;
    }

    void find_windows(const Quadtree::Level& level, std::span<const Circle> queries, Windows& windows) const {
        vectorised([level, queries, &windows, origin = tree_.origin_] {
            std::int32_t depth = 0, radius = 0, x0 = INT32_MAX, z0 = INT32_MAX, x1 = 0, z1 = 0;
            for (std::size_t i = 0; i < queries.size(); ++i) {
                const Circle query{queries[i].x, queries[i].z, queries[i].radius, 0};
                const Rect boxes = level.under(query, origin);
                windows.row[i] = boxes.z0;
                windows.column[i] = boxes.x0;
                windows.width[i] = boxes.x1 - boxes.x0;
                windows.place[i] = short_place(query.x, query.z);
                depth = boxes.z1 - boxes.z0 > depth ? boxes.z1 - boxes.z0 : depth;
                radius = query.radius > radius ? query.radius : radius;
                x0 = boxes.x0 < x0 ? boxes.x0 : x0;
                z0 = boxes.z0 < z0 ? boxes.z0 : z0;
                x1 = boxes.x1 > x1 ? boxes.x1 : x1;
                z1 = boxes.z1 > z1 ? boxes.z1 : z1;
            }
            windows.all = {x0, z0, x1, z1};
            windows.depth = depth;
            windows.radius = radius;
        });
    }

    /// A chunk's queries lie near each other, and many levels hold only a few large plants, or none round
    /// there.
    [[nodiscard]] bool is_empty(const Quadtree::Level& level, const Rect& boxes) const {
        for (std::int32_t z = std::max(boxes.z0, 0); z < std::min(boxes.z1, level.rows); ++z) {
            const std::uint32_t* row = &tree_.starts_[level.first + z * level.columns];
            if (row[boxes.x0] < row[boxes.x1]) return false;
        }
        return true;
    }

    /// Whether no circle in a window is so far off that its short place could pass for a near one, and no
    /// squared distance overflows. The sums leave a tenth of a box for rounding.
    static bool fits_lanes(const Quadtree::Level& level, const Windows& windows) {
        const std::int64_t reach = std::int64_t{windows.radius} + level.largest;
        return reach < 23'000 && reach + level.row_depth * 6 / 10 < 32'768 &&
               level.row_depth * (10 * windows.depth + 1) / 10 < 65'536 &&
               2 * reach + level.row_depth * 11 / 10 < 65'536;
    }

    template <class Take>
    void scan_far(const Quadtree::Level& level, std::span<const Circle> queries, const Take& take) const {
        for (std::uint32_t i = 0; i < queries.size(); ++i) {
            const Rect boxes = level.under(queries[i], tree_.origin_);
            for (std::int32_t z = std::max(boxes.z0, 0); z < std::min(boxes.z1, level.rows); ++z) {
                const std::uint32_t* row = &tree_.starts_[level.first + z * level.columns];
                for (std::uint32_t slot = row[boxes.x0]; slot < row[boxes.x1]; ++slot) {
                    if (overlap(queries[i], circle_at(slot)) && columns_.ranks[slot] > queries[i].rank)
                        take(i, slot);
                }
            }
        }
    }

    [[nodiscard]] const Circle& circle_at(std::uint32_t slot) const {
        return tree_.circles_[tree_.indices_[slot]];
    }

    const Quadtree& tree_;
    CircleColumns columns_;
};

namespace {

/// Calls `use` with the scan that the kernel asks for.
template <class Use>
void with_scan(const Quadtree& tree, Quadtree::Kernel kernel, const Use& use) {
#ifdef VEGBAKE_AVX2
    if (kernel == Quadtree::Kernel::fastest && has_avx2()) return use(QuadtreeScan<Avx2Lanes>(tree));
#endif
    if (kernel == Quadtree::Kernel::scalar) return use(QuadtreeScan<ScalarLanes>(tree));
    use(QuadtreeScan<BaselineLanes>(tree));
}

}  // namespace

void Quadtree::mark_overlapping(std::span<const Circle> queries, std::span<std::uint8_t> marks) const {
    with_scan(*this, kernel_, [&](const auto& scan) { scan.mark_overlapping(queries, marks); });
}

void Quadtree::mask_overlapping(std::span<const Circle> queries, std::span<const RetryPlaces> tries,
                                std::span<RetryPlaces::Mask> masks) const {
    with_scan(*this, kernel_, [&](const auto& scan) { scan.mask_overlapping(queries, tries, masks); });
}

void Quadtree::mark_outranked(std::span<std::uint8_t> marks) const {
    with_scan(*this, kernel_, [&](const auto& scan) { scan.mark_outranked(marks); });
}

void Quadtree::for_each_overlap(std::span<const Circle> queries,
                                const std::function<void(std::uint32_t, std::uint32_t)>& visit) const {
    with_scan(*this, kernel_, [&](const auto& scan) { scan.for_each_overlap(queries, visit); });
}

}  // namespace vegbake::impl
