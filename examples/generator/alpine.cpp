#include <array>

#include "course.h"
#include "erosion.h"
#include "landscapes.h"

namespace vegbake::examples {
namespace {

constexpr double valley_extent = 2048;
constexpr int valley_samples = 1025;

std::array<Course, 3> valley_rivers() {
    const Course main = meandering(rounded({{{-40, 760}, 1410, 6},
                                            {{380, 860}, 1375, 7},
                                            {{800, 1130}, 1350, 8},
                                            {{1300, 1060}, 1328, 10},
                                            {{1700, 1180}, 1312, 11},
                                            {{2100, 1400}, 1300, 11}},
                                           6),
                                   31, 260, 4);
    const Course north = rounded({{{1250, 330}, 1480, 1.5},
                                  {{1430, 560}, 1410, 2.5},
                                  {{1400, 840}, 1350, 4},
                                  main[main.size() * 5 / 8]},
                                 5);
    const Course south = rounded({{{420, 1760}, 1490, 1.5},
                                  {{620, 1560}, 1415, 2.5},
                                  {{690, 1330}, 1375, 4},
                                  main[main.size() * 7 / 16]},
                                 5);
    return {main, meandering(north, 32, 150, 5), meandering(south, 33, 150, 5)};
}

}  // namespace

Grid make_alpine_valley() {
    const std::array<Course, 3> rivers = valley_rivers();
    const Corridor trough = corridor_of(rivers, 129, valley_extent, 900);
    const Grid floor_width = blurred(trough.width, 8);
    Geology geology{.catchment = 40'000};
    geology.steepness = grid_of(257, valley_extent, [&](Vec2 place) {
        const double out = trough.distance.at(warped(34, place, 300, 40)) - 9 * floor_width.at(place);
        const double floor = mix(0.4, 0.1, ease(2, 9, floor_width.at(place)));
        return mix(floor, 0.64 + 0.3 * noise(35, place, 500, 2), ease(-30, 170, out));
    });
    // Two tilted bands of hard rock stand as cliffs, each with a bench above it.
    const Grid dip = grid_of(257, valley_extent, [](Vec2 place) { return 130 * noise(36, place, 520, 4); });
    const Grid outcrop =
        grid_of(257, valley_extent, [](Vec2 place) { return ease(-0.2, 0.15, noise(37, place, 330, 3)); });
    geology.hardness = [&](Vec2 place, double height) {
        const auto band = [level = height + dip.at(place)](double middle, double half) {
            return ease(half, half / 2, std::abs(level - middle));
        };
        return 1 + outcrop.at(place) * (2.2 * band(1570, 36) - 0.45 * band(1625, 26) + 2 * band(1730, 50));
    };
    geology.outlets = [&](Grid& outlets) {
        const Corridor water = corridor_of(rivers, outlets.side, valley_extent, outlets.step());
        for (int i = 0; i < outlets.count(); ++i) {
            if (water.distance[i] < outlets.step()) outlets[i] = water.height[i];
        }
    };

    const Grid flanks = grid_of(129, valley_extent, [&](Vec2 place) {
        const double to_edge = std::min({place.x, place.z, valley_extent - place.x, valley_extent - place.z});
        return ease(20, 200, trough.distance.at(place)) * ease(0, 160, to_edge);
    });
    Grid heights = blurred(folded(raise_land(geology, 513), 330, 48, flanks), 1);
    for (int i = 0; i < heights.count(); ++i) {
        const Vec2 place = heights.place_of(i);
        heights[i] += 13 * geology.steepness.at(place) * noise(38, place, 60, 3);
    }
    open_valleys(heights, rivers, 60);
    rain_on(heights, 120'000, 0.45, flanks);
    heights = blurred(resampled(heights, valley_samples), 1);

    const Corridor water = corridor_of(rivers, valley_samples, valley_extent, 24);
    for (int i = 0; i < heights.count(); ++i) {
        const double bed = water.height[i] - 1.5 + 0.15 * water.distance[i];
        heights[i] = std::min(heights[i], mix(bed, heights[i], ease(2, 22, water.distance[i])));
    }
    return heights;
}

}  // namespace vegbake::examples
