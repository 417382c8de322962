// The measures that a whole process is too coarse for. Each prints one JSON object.
//
//     bench_in_process cells WORLD | quadtree COUNT

#include <ctime>
#include <random>

#include "bake/bake.h"
#include "load/load.h"
#include "placement/quadtree.h"
#include "vegbake/vegetation.h"

using namespace vegbake::impl;

namespace {

template <class Work>
double cpu_seconds(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// From loaded maps: a whole bake, and at each of nine places a first cell and a walk on from it.
void measure_cells(const std::string& path) {
    const auto world = load_world(DiskFiles(), path).world;
    const Rect& terrain = world->terrain.bounds;
    MemoryOutput output;
    const double whole = cpu_seconds([&] { bake(Forest(world), {.area = terrain}, output); });

    constexpr int side = 3, leg = 4;
    std::size_t plants = 0;
    double first = 0, walk = 0;
    for (int place = 0; place < side * side; ++place) {
        const vegbake::Vegetation vegetation = vegbake::Vegetation::generate(path);
        const auto between = [](std::int32_t from, std::int32_t to, int step) {
            return round_to_int(mix(from, to, (step + 1.0) / (side + 1)));
        };
        Cell cell = cell_at(
            {between(terrain.x0, terrain.x1, place % side), between(terrain.z0, terrain.z1, place / side)});
        const auto visit = [&] { plants += vegetation.in_cell(cell.x, cell.z).size(); };
        first += cpu_seconds(visit);
        walk += cpu_seconds([&] {
            for (const Cell step : {Cell{-1, 0}, Cell{0, 1}, Cell{1, 0}}) {
                for (int i = 0; i < leg; ++i) {
                    cell = {cell.x + step.x, cell.z + step.z};
                    visit();
                }
            }
        });
    }
    fmt::print("{{\"square_km\": {}, \"first\": {}, \"next\": {}, \"plants\": {}}}\n",
               whole * 100 / hectares(terrain), first / (side * side), walk / (side * side * 3 * leg),
               plants);
}

/// Which of `count` circles, 10 cm to 10 m in radius and covering a third of the ground, overlap a higher
/// one.
void measure_quadtree(std::size_t count) {
    std::mt19937 random(1);
    Buffer<Circle> circles(count);
    double area = 0;
    for (std::size_t i = 0; i < count; ++i) {
        // Each doubling of the radius has a quarter as many.
        const double share = static_cast<double>(random() % 10'000 + 1) / 10'000;
        circles[i] = {0, 0, to_units(0.1 / std::sqrt(share)), static_cast<std::int32_t>(i)};
        area += pi * circles[i].radius * circles[i].radius;
    }
    const auto side = static_cast<std::uint32_t>(std::sqrt(3 * area));
    for (Circle& circle : circles) {
        circle.x = static_cast<std::int32_t>(random() % side);
        circle.z = static_cast<std::int32_t>(random() % side);
    }
    std::vector<std::uint8_t> marks(count);
    const double tree_seconds = cpu_seconds([&] {
        Quadtree tree;
        tree.build(circles);
        tree.mark_outranked(marks);
    });
    // Brute force takes an even sample of the circles, and its time is scaled up.
    const std::size_t stride = std::max<std::size_t>(count * count / 200'000'000, 1);
    const double brute_seconds = cpu_seconds([&] {
        for (std::size_t i = 0; i < count; i += stride) {
            const auto overlaps = [&](const Circle& other) { return overlap(circles[i], other); };
            const bool outranked =
                std::any_of(circles.begin() + static_cast<std::ptrdiff_t>(i) + 1, circles.end(), overlaps);
            ensure(outranked == (marks[i] != 0), "the quadtree and brute force disagree");
        }
    });
    fmt::print("{{\"quadtree\": {}, \"brute_force\": {}}}\n", tree_seconds,
               brute_seconds * static_cast<double>(stride));
}

}  // namespace

int main(int count, char** words) try {
    const std::string measure = count == 3 ? words[1] : "";
    if (measure == "cells") {
        measure_cells(words[2]);
    } else if (measure == "quadtree") {
        measure_quadtree(std::stoul(words[2]));
    } else {
        throw input_error("usage: bench_in_process cells WORLD | quadtree COUNT");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
