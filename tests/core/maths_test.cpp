#include "core/maths.h"

#include <cmath>

#include "core/plant.h"
#include "support/catch.h"

namespace vegbake::impl {

TEST_CASE("The portable functions agree with the C library") {
    double worst = 0;
    const auto compare = [&](double ours, double theirs) {
        worst = std::max(worst, std::abs(ours - theirs));
    };
    for (int step = -5000; step <= 5000; ++step) {
        const double degrees = step * 0.1447, radians = degrees * radians_per_degree;
        compare(sin_cos(degrees).sin, std::sin(radians));
        compare(sin_cos(degrees).cos, std::cos(radians));
        compare(atan2_degrees(std::sin(radians), std::cos(radians)) * radians_per_degree,
                std::atan2(std::sin(radians), std::cos(radians)));
        compare(power_of_two(radians) / std::exp2(radians), 1);
        compare(log_two(std::exp2(radians)), radians);
    }
    CHECK(worst < 1e-12);
}

TEST_CASE("Bearings run clockwise from north which is -Z") {
    CHECK(direction_of(0) == Vec2{0, -1});
    CHECK(direction_of(90) == Vec2{1, 0});
    CHECK(bearing_of({0, 1}) == 180);
    CHECK(bearing_of({-1, 0}) == 270);
}

TEST_CASE("A stored scale is within 0.8% and a constant one is exact") {
    for (int step = 0; step < 1000; ++step) {
        const double scale = 0.004 * std::pow(1.011, step);
        REQUIRE(decode_scale(encode_scale(scale, 1), 1) == Approx(scale).epsilon(0.008));
    }
    CHECK(encode_scale(1.37, 1.37) == unit_scale_code);
    CHECK(decode_scale(unit_scale_code, 1.37) == 1.37);
    CHECK(decode_scale(unit_scale_code + 64 + 32, 1) == 3);
}

TEST_CASE("A plant faces its yaw and leans toward its tilt") {
    const Vec3 front = rotate(rotation_of({.yaw = 64}), {0, 0, -1});
    CHECK(front.x == Approx(1));
    const Vec3 up = rotate(rotation_of({.yaw = 200, .tilt_x = 24, .tilt_z = -32}), {0, 1, 0});
    CHECK(up.x == Approx(0.6 * 0.5));
    CHECK(up.z == Approx(-0.8 * 0.5));
}

TEST_CASE("A network key holds x in its high half and z in its low half") {
    CHECK(network_key({}, to_units(Vec2{1.2, 3})) == 0x00020006);
    CHECK(network_key({}, to_units(Vec2{0.1, -0.1})) == 0x0000ffff);
    CHECK(network_key({}, to_units(Vec2{-0.1, 0})) == -65536);
    CHECK(network_key({2, {100, 100}}, to_units(Vec2{102, 104})) == 0x00010002);
    CHECK_FALSE(network_key({}, to_units(Vec2{16384, 0})));
}

}  // namespace vegbake::impl
