#include "placement/quadtree.h"

#include <cmath>
#include <random>

#include "support/catch.h"

using namespace vegbake::impl;

namespace {

const Quadtree::Kernel all_kernels[] = {Quadtree::Kernel::fastest, Quadtree::Kernel::baseline,
                                        Quadtree::Kernel::scalar};

bool truly_overlap(const Circle& a, const Circle& b) {
    const auto squared = [](long long value) { return value * value; };
    return squared(a.x - b.x) + squared(a.z - b.z) < squared(a.radius + b.radius);
}

/// From 10 cm grass to 10 m oaks, with few ranks, so that many tie.
Buffer<Circle> mixed_circles(std::mt19937& random, std::size_t count, std::int32_t side, std::int32_t corner,
                             std::uint32_t largest = 10'000) {
    Buffer<Circle> circles(count);
    for (Circle& circle : circles) {
        circle.x = corner + static_cast<std::int32_t>(random() % side);
        circle.z = corner + static_cast<std::int32_t>(random() % side);
        circle.radius = static_cast<std::int32_t>(random() % (random() % 40 == 0 ? largest : 300));
        circle.rank = static_cast<std::int32_t>(random() % 5);
    }
    return circles;
}

}  // namespace

TEST_CASE("The quadtree agrees with brute force in every kernel") {
    std::mt19937 random(1);
    for (const std::size_t count : {0, 1, 2, 9, 100, 1500}) {
        for (const std::int32_t side : {1, 3000, 70'000, 200'000, 700'000, 30'000'000}) {
            const std::int32_t corner = side == 3000 ? -1'000'000'000 : 500'000'000;
            const Buffer<Circle> circles = mixed_circles(random, count, side, corner);
            const Buffer<Circle> queries = mixed_circles(random, 300, side + 40'000, corner - 20'000);
            std::vector<std::uint8_t> overlapping(queries.size()), outranked(count);
            std::vector<std::vector<std::uint32_t>> neighbours(queries.size());
            for (std::uint32_t i = 0; i < count; ++i) {
                for (std::size_t q = 0; q < queries.size(); ++q) {
                    if (!truly_overlap(circles[i], queries[q]) || circles[i].rank <= queries[q].rank)
                        continue;
                    overlapping[q] = 1;
                    neighbours[q].push_back(i);
                }
                for (std::uint32_t j = 0; j < count; ++j) {
                    const bool lower = i != j && circles[i].rank <= circles[j].rank;
                    if (lower && truly_overlap(circles[i], circles[j])) outranked[i] = 1;
                }
            }
            for (const Quadtree::Kernel kernel : all_kernels) {
                CAPTURE(count, side, kernel);
                Quadtree tree(kernel);
                tree.build(queries);
                tree.build(circles, count == 100 ? 100'000 : 0);
                std::vector<std::uint8_t> marks(queries.size());
                tree.mark_overlapping(queries, marks);
                CHECK(marks == overlapping);
                marks.assign(count, 0);
                tree.mark_outranked(marks);
                CHECK(marks == outranked);

                std::vector<std::vector<std::uint32_t>> found(queries.size());
                tree.for_each_overlap(queries,
                                      [&](std::uint32_t q, std::uint32_t i) { found[q].push_back(i); });
                for (std::vector<std::uint32_t>& some : found) std::sort(some.begin(), some.end());
                CHECK(found == neighbours);
            }
        }
    }
}

TEST_CASE("Each retry place agrees with brute force and still does once circles are erased") {
    std::mt19937 random(2);
    // Four of each six go, and so many of those by their marks. Many marks make the tree rearrange itself.
    const std::size_t marked = GENERATE(1, 3);
    for (const std::size_t count : {1, 9, 1500}) {
        for (const std::int32_t side : {3000, 70'000, 200'000, 700'000, 30'000'000}) {
            const Buffer<Circle> circles = mixed_circles(random, count, side, 500'000'000);
            std::vector<std::uint8_t> erased(count);
            Buffer<Circle> kept;
            for (std::size_t i = 0; i < count; ++i) {
                erased[i] = i % 6 >= 6 - marked ? 1 : 0;
                if (i % 6 < 2) kept.push_back(circles[i]);
            }
            // A run of small circles is tested in lanes, and one with large circles is not.
            Buffer<Circle> centres = mixed_circles(random, 300, side + 40'000, 500'000'000 - 20'000, 2000);
            centres.back().radius = 9000;
            std::vector<RetryPlaces> tries;
            std::vector<RetryPlaces::Mask> expected(centres.size());
            for (const Circle& centre : centres) {
                RetryPlaces& retry = tries.emplace_back(RetryPlaces{.reach = 3 * centre.radius + 500});
                const std::int32_t most = retry.reach * 7 / 10;
                for (unsigned index = 0; index < RetryPlaces::size; ++index) {
                    retry.x[index] = centre.x + static_cast<std::int32_t>(random() % (2 * most + 1)) - most;
                    retry.z[index] = centre.z + static_cast<std::int32_t>(random() % (2 * most + 1)) - most;
                    const Circle place{retry.x[index], retry.z[index], centre.radius, 0};
                    if (std::any_of(kept.begin(), kept.end(), [&](const Circle& one) {
                            return one.rank > centre.rank && truly_overlap(one, place);
                        }))
                        expected[tries.size() - 1] |= static_cast<RetryPlaces::Mask>(1U << index);
                }
            }
            for (const Quadtree::Kernel kernel : all_kernels) {
                CAPTURE(count, side, kernel);
                Quadtree tree(kernel);
                tree.build(circles, count == 9 ? 100'000 : 0);
                tree.erase(erased);
                for (std::uint32_t i = 0; i < count; ++i) {
                    if (i % 6 >= 2 && erased[i] == 0) tree.erase(i);
                }
                std::vector<RetryPlaces::Mask> masks(tries.size());
                tree.mask_overlapping(centres, tries, masks);
                CHECK(masks == expected);

                int misnumbered = 0;
                tree.for_each_overlap(centres, [&](std::uint32_t q, std::uint32_t i) {
                    misnumbered += i % 6 < 2 && truly_overlap(circles.at(i), centres[q]) ? 0 : 1;
                });
                CHECK(misnumbered == 0);
            }
        }
    }
}

TEST_CASE("Circles that touch do not overlap and one unit nearer they do") {
    // 3, 4, 5, at a size where a float cannot tell the two apart.
    for (const Quadtree::Kernel kernel : all_kernels) {
        for (const std::int32_t unit : {1, 1000, 3'000'001}) {
            Quadtree tree(kernel);
            tree.build(Buffer<Circle>{{0, 0, 2 * unit, 1}});
            const Buffer<Circle> queries{{3 * unit, 4 * unit, 3 * unit}, {3 * unit - 1, 4 * unit, 3 * unit}};
            std::vector<std::uint8_t> marks(2);
            tree.mark_overlapping(queries, marks);
            CHECK(marks == std::vector<std::uint8_t>{0, 1});

            RetryPlaces retry{.reach = 1};
            retry.x.fill(3 * unit);
            retry.z.fill(4 * unit);
            --retry.x[1], ++retry.x[2], --retry.z[3], ++retry.z[4];
            RetryPlaces::Mask mask = 0;
            tree.mask_overlapping({queries.data(), 1}, {&retry, 1}, {&mask, 1});
            CHECK(mask == 0b01010);
        }
    }
}

TEST_CASE("Circles that are a whole number of cells apart do not overlap") {
    // Their low 16 bits are equal. The trees range from fine boxes to one box for all.
    for (const Quadtree::Kernel kernel : all_kernels) {
        for (std::size_t expected_queries = 1; expected_queries < 4000;
             expected_queries += expected_queries / 3 + 1) {
            Buffer<Circle> circles, queries;
            for (std::int32_t z = -2; z <= 2; ++z) {
                for (std::int32_t x = -2; x <= 2; ++x) {
                    const bool is_query = (x + z) % 2 != 0 || std::abs(x) == 2;
                    (is_query ? queries : circles)
                        .push_back({x * 65'536, z * 65'536, 9000, is_query ? 0 : 1});
                }
            }
            Quadtree tree(kernel);
            tree.build(circles, expected_queries);
            std::vector<std::uint8_t> marks(queries.size());
            tree.mark_overlapping(queries, marks);
            CHECK(marks == std::vector<std::uint8_t>(queries.size()));
        }
    }
}
