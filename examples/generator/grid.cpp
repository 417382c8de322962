#include "grid.h"

#include <algorithm>

#include "core/hash.h"

namespace vegbake::examples {
namespace {

double gradient_noise(std::uint64_t key, Vec2 place) {
    const int x = impl::floor_to_int(place.x), z = impl::floor_to_int(place.z);
    const Vec2 inside{place.x - x, place.z - z};
    const auto corner = [&](int right, int down) {
        const std::uint64_t hash = impl::derive(key, x + right, z + down);
        const Vec2 rise{2 * impl::unit_high(hash) - 1, 2 * impl::unit_low(hash) - 1};
        return dot(rise, inside - Vec2{1.0 * right, 1.0 * down});
    };
    const double across = ease(0, 1, inside.x);
    return mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across),
               ease(0, 1, inside.z));
}

}  // namespace

double Grid::at(Vec2 place) const {
    const double last = side - 1;
    const double x = std::clamp(place.x * last / extent, 0.0, last);
    const double z = std::clamp(place.z * last / extent, 0.0, last);
    const int column = std::min(static_cast<int>(x), side - 2), row = std::min(static_cast<int>(z), side - 2);
    const double* corner = &values[std::size_t(row) * side + column];
    return mix(mix(corner[0], corner[1], x - column), mix(corner[side], corner[side + 1], x - column),
               z - row);
}

Vec2 Grid::gradient(Vec2 place) const {
    const Vec2 east{step(), 0}, south{0, step()};
    return Vec2{at(place + east) - at(place - east), at(place + south) - at(place - south)} * (0.5 / step());
}

Grid resampled(const Grid& grid, int side) {
    return grid_of(side, grid.extent, [&](Vec2 place) { return grid.at(place); });
}

Grid blurred(Grid grid, int passes) {
    // Each sweep blurs the rows and writes them as columns, so two make a pass.
    Grid turned{grid.side, grid.extent};
    const int side = grid.side;
    for (int sweep = 0; sweep < 2 * passes; ++sweep) {
        for (int row = 0; row < side; ++row) {
            const double* line = &grid[row * side];
            for (int x = 0; x < side; ++x) {
                const double beside = line[std::max(x - 1, 0)] + line[std::min(x + 1, side - 1)];
                turned[x * side + row] = beside / 4 + line[x] / 2;
            }
        }
        std::swap(grid, turned);
    }
    return grid;
}

double noise(std::uint64_t key, Vec2 place, double size, int octaves) {
    double sum = 0, weight = 1;
    place = place * (1 / size);
    for (int octave = 0; octave < octaves; ++octave, weight /= 2) {
        // Turning each octave hides the lattice.
        place = {0.8 * place.x - 0.6 * place.z, 0.6 * place.x + 0.8 * place.z};
        sum += weight * gradient_noise(impl::derive(key, std::uint64_t(octave)), place);
        place = place * 2.03;
    }
    return sum;
}

Vec2 warped(std::uint64_t key, Vec2 place, double size, double metres) {
    return place + Vec2{noise(key, place, size, 3), noise(~key, place, size, 3)} * (2 * metres);
}

}  // namespace vegbake::examples
