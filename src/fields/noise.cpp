// Gradient noise, each octave half the size and strength of the last, and turned so that no two
// share a direction.
#include <array>

#include "fields/sources.h"

namespace vegbake::impl {
namespace {

/// Nothing finer can be seen, and it keeps an octave's coordinates within an int64.
constexpr double finest_noise = 1.0 / units_per_metre;

const std::array<Vec2, 32>& noise_directions() {
    static const std::array<Vec2, 32> directions = [] {
        std::array<Vec2, 32> all;
        for (int i = 0; i < 32; ++i) all[i] = direction_of((i + 0.5) * (360.0 / 32));
        return all;
    }();
    return directions;
}

constexpr double ease(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

/// Adds `strength` times noise in -0.71..0.71.
void add_octave(std::span<const Point> points, std::uint64_t key, double size, double strength,
                std::span<double> out) {
    constexpr std::uint64_t step_x = 0x9e3779b97f4a7c15ULL, step_z = 0xc2b2ae3d27d4eb4fULL;
    constexpr double positive = 0x1p33;  // Makes truncation round down.
    const Vec2* directions = noise_directions().data();
    const auto direction = [&](std::uint64_t corner) {
        return directions[((corner ^ (corner >> 32)) * 0xd6e8feb86659fd93ULL) >> 59];
    };
    const Vec2 along = direction_of(360 * unit_high(key)) * (1 / (size * units_per_metre));
    const Vec2 start{positive + unit_low(key), positive + unit_low(scramble(key))};
    for (std::size_t i = 0; i < out.size(); ++i) {
        const Vec2 place{static_cast<double>(points[i].x), static_cast<double>(points[i].z)};
        const double u = dot(place, along) + start.x, v = dot(place, {-along.z, along.x}) + start.z;
        const auto column = static_cast<std::int64_t>(u), row = static_cast<std::int64_t>(v);
        const double x = u - static_cast<double>(column), z = v - static_cast<double>(row);
        const std::uint64_t corner =
            key + static_cast<std::uint64_t>(column) * step_x + static_cast<std::uint64_t>(row) * step_z;
        const Quad ramps{dot(direction(corner), {x, z}), dot(direction(corner + step_x), {x - 1, z}),
                         dot(direction(corner + step_z), {x, z - 1}),
                         dot(direction(corner + step_x + step_z), {x - 1, z - 1})};
        out[i] += strength * bilinear(ramps, ease(x), ease(z));
    }
}

}  // namespace

void sample_noise(FieldSampler& sampler, const NoiseField& noise, std::span<double> out) {
    // Scaled so that the spread of values is the same for any number of octaves.
    double power = 0, part = 1;
    for (int octave = 0; octave < noise.octaves; ++octave, part /= 4) power += part;
    double strength = 0.7 / std::sqrt(power), size = noise.size;

    const std::uint64_t key = derive(sampler.world().seed, noise.salt);
    std::fill(out.begin(), out.end(), 0.5);
    for (int octave = 0; octave < noise.octaves; ++octave, strength /= 2, size /= 2) {
        add_octave(sampler.points(), derive(key, static_cast<std::uint64_t>(octave)),
                   std::max(size, finest_noise), strength, out);
    }
    for (double& value : out) value = saturate(value);
}

}  // namespace vegbake::impl
