// The lines that rivers and roads follow.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "grid.h"

namespace vegbake::examples {

struct Station {
    Vec2 place;
    double height = 0;
    double width = 0;
};

using Course = std::vector<Station>;

/// Cuts every corner, that many times over. The ends stay.
Course rounded(Course course, int times);

/// Swings a course from side to side, by up to about `swing` times its width.
Course meandering(Course course, std::uint64_t key, double bend_length, double swing);

/// For each sample of a grid, the nearest point of some courses.
struct Corridor {
    Grid distance;  ///< No more than the reach that it was made with.
    Grid height, width;
};
Corridor corridor_of(std::span<const Course> courses, int side, double extent, double reach);

/// Draws the ground within `metres` of the rivers toward their level, so that none runs on a dyke.
void open_valleys(Grid& heights, std::span<const Course> rivers, double metres);

/// The cheapest way through the stops, in their order, where gradients cost dearly and `toll`
/// multiplies the cost of each metre. Its stations lie on the ground and have no width.
Course easiest_way(const Grid& heights, std::span<const Vec2> stops, const std::function<double(Vec2)>& toll);

}  // namespace vegbake::examples
