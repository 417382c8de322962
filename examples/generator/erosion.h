// Turns a sketch of where the land is steep into ridges, valleys and gullies.
#pragma once

#include <functional>

#include "grid.h"

namespace vegbake::examples {

struct Geology {
    /// The rise per metre of a hillside. A stream's is less, the more ground it drains.
    Grid steepness;
    /// The square metres that a stream must drain to cut a valley. It sets how far apart they lie.
    double catchment = 500;
    /// Multiplies the steepness at a place and height, for bands of hard rock. May be empty.
    std::function<double(Vec2 place, double height)> hardness;
    /// Fills a grid with the heights of the water that all else drains to, and NaN elsewhere.
    std::function<void(Grid&)> outlets;
};

/// Heights at which the streams cut down as fast as the land rises, on a grid of `side` = 2^n + 1.
Grid raise_land(const Geology& geology, int side);

/// Bends straight ridges and valleys, wherever `free` is above 0.
Grid folded(const Grid& heights, double size, double metres, const Grid& free);

/// Runs drops of rain downhill. They cut rills where they speed up, and leave fans where they slow,
/// wherever `exposed` is above 0.
void rain_on(Grid& heights, int drops, double strength, const Grid& exposed);

}  // namespace vegbake::examples
