#include <array>

#include "course.h"
#include "erosion.h"
#include "landscapes.h"

namespace vegbake::examples {
namespace {

constexpr double island_extent = 1024;
constexpr int island_samples = 1025;

/// Roughly the metres to the shore: positive on land.
double inland(Vec2 place) {
    const Vec2 bent = warped(11, place, 300, 62);
    const auto disc = [&](Vec2 centre, double radius) { return radius - length(bent - centre); };
    const auto joined = [](double a, double b) {
        const double closeness = saturate(1 - std::abs(a - b) / 70);
        return std::max(a, b) + 17.5 * closeness * closeness;
    };
    double metres = joined(disc({440, 410}, 345), disc({720, 340}, 235));
    metres = joined(metres, joined(disc({310, 720}, 215), disc({610, 640}, 250)));
    metres = joined(metres, disc({860, 590}, 95));
    metres = -joined(-metres, joined(disc({745, 905}, 105), disc({40, 560}, 70)));
    metres = std::max({metres, disc({905, 865}, 42), disc({105, 120}, 22)});
    return metres + 46 * noise(12, place, 110, 5);
}

/// From 0 on the sheltered south-east, which has beaches, to 1 on the north-west, which has cliffs.
double exposure(Vec2 place) {
    return ease(980, 620, 0.7 * place.x + place.z + 500 * noise(13, place, 260, 2));
}

std::array<Course, 2> island_rivers() {
    const Course main = meandering(rounded({{{400, 290}, 36, 1.5},
                                            {{470, 380}, 17, 4},
                                            {{455, 490}, 10, 7},
                                            {{540, 590}, 4.5, 10},
                                            {{610, 700}, 1.5, 13},
                                            {{680, 780}, 0, 17},
                                            {{750, 880}, 0, 26}},
                                           5),
                                   21, 120, 2.2);
    const Station& fork = main[main.size() / 2];
    const Course branch =
        rounded({{{740, 380}, 21, 1.5}, {{690, 480}, 12, 3}, {{600, 510}, 8, 4.5}, fork}, 5);
    return {main, meandering(branch, 22, 70, 2.8)};
}

Grid island_relief(const Grid& shore, std::span<const Course> rivers) {
    const Corridor valley = corridor_of(rivers, 129, island_extent, 200);
    Geology geology{.catchment = 1000};
    geology.steepness = grid_of(257, island_extent, [&](Vec2 place) {
        const Vec2 bent = warped(14, place, 200, 40);
        const double hills = 0.95 * bump(bent, {330, 290}, 330) + 0.6 * bump(bent, {680, 250}, 240) +
                             0.5 * bump(bent, {270, 700}, 220) + 0.35 * bump(bent, {830, 540}, 150) +
                             2.5 * bump(place, {905, 865}, 70);
        const double plain = ease(0, 25 + 7 * valley.width.at(place), valley.distance.at(place));
        const double beach = ease(5, 45, shore.at(place));
        const double cliff =
            (1.2 + 2 * noise(19, place, 90, 2)) * exposure(place) * ease(22, 4, shore.at(place));
        return 0.055 + std::max(0.0, cliff) +
               (0.14 + hills) * mix(0.1, 1, plain) * mix(beach, 1, exposure(place));
    });
    geology.outlets = [&](Grid& outlets) {
        const Corridor water = corridor_of(rivers, outlets.side, island_extent, outlets.step());
        for (int i = 0; i < outlets.count(); ++i) {
            if (water.distance[i] < outlets.step()) outlets[i] = water.height[i] + 0.4;
            if (shore.at(outlets.place_of(i)) < 0) outlets[i] = 0;
        }
    };
    const Grid upland = grid_of(129, island_extent, [&](Vec2 place) {
        return ease(4, 70, valley.distance.at(place)) * ease(0, 60, shore.at(place));
    });
    Grid heights = blurred(folded(raise_land(geology, 513), 130, 20, upland), 2);
    for (int i = 0; i < heights.count(); ++i) {
        const Vec2 place = heights.place_of(i);
        const double offshore = std::max(0.0, -shore.at(place));
        const double shelf = mix(0.035, 0.12, exposure(place)) * (1 + noise(15, place, 70, 3));
        const double depth = offshore * (shelf + offshore / 1100);
        heights[i] += 4.5 * geology.steepness.at(place) * noise(16, place, 30, 3) * ease(0, 6, heights[i]);
        heights[i] -= 30 * depth / (depth + 30);
    }
    open_valleys(heights, rivers, 36);
    rain_on(heights, 90'000, 0.6, upland);
    return blurred(resampled(heights, island_samples), 1);
}

void cut_rivers(Island& island, const Corridor& water) {
    for (int i = 0; i < island.heights.count(); ++i) {
        const double bank = water.distance[i] - water.width[i] / 2;
        if (water.width[i] == 0) continue;
        const double bed =
            water.height[i] + 0.5 * ease(-1, 3, bank) - 0.08 * water.width[i] * ease(1, -4, bank);
        island.heights[i] = std::min(island.heights[i], mix(bed, island.heights[i], ease(0, 9, bank)));
        island.river[i] = ease(0.8, -0.8, bank) * ease(0, 0.4, water.height[i]);
    }
}

void lay_road(Island& island) {
    const Grid coarse = blurred(resampled(island.heights, 257), 1);
    const Grid banks = blurred(resampled(blurred(island.river, 4), 257), 20);
    const std::array<Vec2, 4> stops{{{300, 945}, {690, 570}, {850, 340}, {770, 150}}};
    Course road = easiest_way(coarse, stops, [&](Vec2 place) {
        return 1 + 30 * ease(1.6, 0.4, coarse.at(place)) + 60 * banks.at(place) +
               4 * length(coarse.gradient(place));
    });
    const Corridor way = corridor_of({&road, 1}, island_samples, island_extent, 10);
    for (int i = 0; i < island.heights.count(); ++i) {
        const double ford = 1 - island.river[i];
        island.heights[i] = mix(island.heights[i], way.height[i], ford * ease(9, 3, way.distance[i]));
        island.road[i] = ease(3.4, 2, way.distance[i]);
    }
}

void paint_island(Island& island, const Grid& shore, const Corridor& valley) {
    const Grid smooth = blurred(resampled(island.heights, 257), 6);
    for (int i = 0; i < island.heights.count(); ++i) {
        const Vec2 place = island.heights.place_of(i);
        const double height = island.heights[i], ragged = noise(17, place, 22, 3);
        island.sand[i] = ease(1.8, 1.0, height + ragged) * ease(34, 18, shore.at(place) + 30 * ragged);
        island.rock[i] =
            ease(1.0, 1.25, length(island.heights.gradient(place)) + 0.3 * ragged + height / 900);
    }
    island.regions = grid_of(513, island_extent, [&](Vec2 place) {
        const double height = smooth.at(place), slope = length(smooth.gradient(place));
        const double patchy = noise(18, place, 130, 4), to_river = valley.distance.at(place);
        const double ridge = island.heights.at(place) - height;
        Region region = Region::forest;
        if (slope + 0.3 * patchy + height / 500 < 0.13) region = Region::meadow;
        if (height + 50 * patchy + 5 * ridge + 18 * exposure(place) * ease(90, 20, shore.at(place)) > 62) {
            region = Region::heath;
        }
        if (shore.at(place) + 50 * patchy < 48 && height < 7) region = Region::coast;
        if (to_river + 70 * patchy < 42 && height < 3.2) region = Region::marsh;
        if (height < -2) region = Region::offshore;
        return static_cast<double>(region);
    });
}

}  // namespace

Island make_island() {
    const Grid shore = grid_of(513, island_extent, inland);
    const std::array<Course, 2> rivers = island_rivers();
    const Grid blank{island_samples, island_extent};
    Island island{island_relief(shore, rivers), blank, blank, blank, blank, {}};
    cut_rivers(island, corridor_of(rivers, island_samples, island_extent, 24));
    lay_road(island);
    paint_island(island, shore, corridor_of(rivers, 129, island_extent, 120));
    return island;
}

}  // namespace vegbake::examples
