// Square grids of samples over a square of ground, and the noise that they are sketched with.
#pragma once

#include <cstdint>
#include <vector>

#include "core/maths.h"

namespace vegbake::examples {

using impl::mix;
using impl::saturate;
using impl::Vec2;

/// The first and last samples of each row and column lie on the ground's edges.
struct Grid {
    int side = 0;
    double extent = 0;  ///< Metres.
    std::vector<double> values = std::vector<double>(std::size_t(side) * side);

    [[nodiscard]] double step() const { return extent / (side - 1); }
    [[nodiscard]] int count() const { return side * side; }
    [[nodiscard]] Vec2 place_of(int index) const {
        const int column = index % side, row = index / side;
        return Vec2{1.0 * column, 1.0 * row} * step();
    }

    double& operator[](int index) { return values[index]; }
    double operator[](int index) const { return values[index]; }

    /// Bilinear, and flat beyond the edges.
    [[nodiscard]] double at(Vec2 place) const;

    /// The rise per metre.
    [[nodiscard]] Vec2 gradient(Vec2 place) const;
};

template <class Function>
Grid grid_of(int side, double extent, const Function& value_at) {
    Grid grid{side, extent};
    for (int i = 0; i < grid.count(); ++i) grid[i] = value_at(grid.place_of(i));
    return grid;
}

Grid resampled(const Grid& grid, int side);

/// Each pass averages a sample with its eight neighbours.
Grid blurred(Grid grid, int passes);

/// Fractal noise about zero, mostly within -0.5..0.5, whose largest features are `size` metres wide.
double noise(std::uint64_t key, Vec2 place, double size, int octaves);

/// A place pushed about by up to about `metres`.
Vec2 warped(std::uint64_t key, Vec2 place, double size, double metres);

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower.
constexpr double ease(double from, double to, double value) {
    const double share = saturate((value - from) / (to - from));
    return share * share * (3 - 2 * share);
}

/// 1 at `centre`, falling smoothly to 0 at `radius` from it.
inline double bump(Vec2 place, Vec2 centre, double radius) {
    return ease(radius, 0, length(place - centre));
}

}  // namespace vegbake::examples
