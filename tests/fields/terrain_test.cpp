// The fields of the heightmap against terrains whose answers are known.
#include <algorithm>
#include <numbers>

#include "fields/surface.h"
#include "scene.h"
#include "support/catch.h"

namespace vegbake::impl::testing {
namespace {

constexpr double to_radians = std::numbers::pi / 180;

double level(double, double) {
    return 10;
}

double from_middle(double x, double z) {
    return std::hypot(x - 128, z - 128);
}

double bumps(double x, double z) {
    return 3 * std::sin(x * 0.9) * std::cos(z * 1.3) + 0.4 * x;
}

/// Falls toward +Z along x = 128.
double valley(double x, double z) {
    return 0.5 * std::abs(x - 128) - 0.02 * z;
}

/// Square metres, from the documented scale of `flow`.
double catchment(double flow) {
    return 100 * std::pow(10, 5 * flow);
}

/// The sum of catchments across a valley's floor, on the nodes of a 256 m terrain's 1 m grid.
double catchment_across(const Scene& scene, FieldId flow, double z) {
    std::vector<Point> line;
    for (int x = 122; x <= 134; ++x) line.push_back(to_units(Vec2{x + 0.0, z}));
    double sum = 0;
    for (const double value : scene.values(flow, line)) sum += value > 0 ? catchment(value) : 0;
    return sum;
}

}  // namespace

TEST_CASE("each surface splits a quad its own way") {
    // Two quads side by side, with only the middle of the southern edge raised.
    Scene scene({0, 0, 2048, 1024}, 3, 2, [](double x, double z) { return x == 1 && z == 1 ? 8 : 0; });
    const FieldId height = scene.add(Builtin::height);
    const auto [surface, west, east] = GENERATE(table<Surface, double, double>({{Surface::diagonal, 4, 0},
                                                                                {Surface::antidiagonal, 0, 4},
                                                                                {Surface::checker, 4, 4},
                                                                                {Surface::bilinear, 2, 2}}));
    scene.world.terrain.surface = surface;
    CHECK(scene.at(height, 0.5, 0.5) == west);
    CHECK(scene.at(height, 1.5, 0.5) == east);
    CHECK(scene.error(height, scatter({-1, -1}, {3, 2}, 200), [&](double x, double z) {
        return surface_height(scene.world, {x, z});
    }) == 0);
}

TEST_CASE("a plane has one slope and aspect up to its edges whatever the cells' shape and the origin") {
    const std::int32_t columns = GENERATE(2, 31, 200);
    const Vec2 origin{-500'000, 300'000};
    const Point corner = to_units(origin);
    const auto plane = [&](double x, double z) { return 0.3 * (x - origin.x) - 0.4 * (z - origin.z); };
    Scene scene({corner.x, corner.z, corner.x + 100 * 1024, corner.z + 60 * 1024}, columns, 77, plane);
    scene.world.terrain.smooth = GENERATE(0, 6);
    const std::vector<Point> points = scatter(origin, origin + Vec2{100, 60}, 500);
    CHECK(scene.error(scene.add(Builtin::height), points, plane) < 1e-5);
    CHECK(scene.error(scene.add(Builtin::slope), points,
                      [](double, double) { return degrees(std::atan(0.5)); }) < 1e-3);
    // Downhill is west and south.
    CHECK(scene.error(scene.add(Builtin::aspect), points,
                      [](double, double) { return 180 + degrees(std::atan(0.75)); }) < 1e-3);
    CHECK(scene.error(scene.add(CurvatureField{16}), points, [](double, double) { return 0; }) < 1e-5);
    CHECK(scene.error(scene.add(Builtin::x), points, [](double x, double) { return x; }) == 0);
    CHECK(scene.error(scene.add(Builtin::z), points, [](double, double z) { return z; }) == 0);
}

TEST_CASE("slope is exact on the flat and at 45 degrees and close at any other") {
    const double rise = GENERATE(0.0, 1.0, 1.0 / 1024, 0.375, 3.25, 900.0);
    Scene scene(8, 1, [&](double x, double) { return rise * x; });
    CHECK(scene.at(scene.add(Builtin::slope), 3.3, 4.1) ==
          Approx(degrees(std::atan(rise))).epsilon(0).margin(rise == 0 || rise == 1 ? 0 : 1e-8));
}

TEST_CASE("a cone faces away from its tip") {
    Scene scene(256, GENERATE(0.5, 2.0), [](double x, double z) { return 100 - 0.6 * from_middle(x, z); });
    const FieldId aspect = scene.add(Builtin::aspect), slope = scene.add(Builtin::slope);
    for (int bearing = 10; bearing < 360; bearing += 35) {
        const double x = 128 + 70 * std::sin(bearing * to_radians),
                     z = 128 - 70 * std::cos(bearing * to_radians);
        CHECK(scene.at(aspect, x, z) == Approx(bearing).margin(0.05));
        CHECK(scene.at(slope, x, z) == Approx(degrees(std::atan(0.6))).margin(0.05));
    }
    CHECK(scene.at(scene.add(CurvatureField{64}), 128, 128) == Approx(0.6).margin(0.06));
}

TEST_CASE("a bowl curves by its depth over the scale") {
    Scene scene(256, GENERATE(0.5, 2.0),
                [](double x, double z) { return 0.002 * std::pow(from_middle(x, z), 2); });
    const double scale = GENERATE(10.0, 40.0);
    CHECK(scene.error(scene.add(CurvatureField{scale}), scatter({70, 70}, {190, 190}, 200),
                      [&](double, double) { return -0.002 * scale; }) < 0.0001 * scale);
}

TEST_CASE("occlusion is the mean sine of the horizon") {
    const double pixel = GENERATE(0.5, 2.0);
    Scene flat(256, pixel, level);
    CHECK(flat.error(flat.add(OcclusionField{}), scatter({0, 0}, {256, 256}, 50),
                     [](double, double) { return 0; }) == 0);

    Scene crater(256, pixel, from_middle);
    CHECK(crater.at(crater.add(OcclusionField{}), 128, 128) == Approx(std::sqrt(0.5)).margin(0.02));

    Scene trough(256, pixel, [](double x, double) { return 0.5 * std::abs(x - 128); });
    double mean = 0;
    for (int bearing = 0; bearing < 360; ++bearing)
        mean += std::sin(std::atan(0.5 * std::abs(std::sin(bearing * to_radians)))) / 360;
    CHECK(trough.at(trough.add(OcclusionField{}), 128, 100) == Approx(mean).margin(0.015));
}

TEST_CASE("sunlight on a plane is the cosine of its latitude less its tilt to the equator") {
    const double latitude = GENERATE(45.0, 0.0, -30.0, 65.0), tilt_south = GENERATE(0.0, 20.0, -20.0, -50.0);
    Scene scene(256, GENERATE(1.0, 4.0),
                [&](double, double z) { return -z * std::tan(tilt_south * to_radians); });
    scene.world.terrain.latitude = latitude;
    const double expected = std::max(std::cos((latitude - tilt_south) * to_radians), 0.0);
    CHECK(scene.at(scene.add(SunlightField{}), 130, 127) == Approx(expected).margin(0.002));
}

TEST_CASE("a wall from east to west shades as far north as the latitude says") {
    // At an equinox the shadow's edge stays put all day, at the height times the latitude's tangent.
    Scene scene(512, GENERATE(1.0, 2.0), [](double, double z) { return z >= 300 && z <= 320 ? 40 : 0; });
    const FieldId sunlight = scene.add(SunlightField{400}), near_only = scene.add(SunlightField{16});
    const double open = std::sqrt(0.5);
    CHECK(scene.at(sunlight, 256, 300 - 12) == 0);
    CHECK(scene.at(sunlight, 256, 300 - 28) == 0);
    CHECK(scene.at(sunlight, 256, 300 - 52) == Approx(open).margin(0.005));
    CHECK(scene.at(sunlight, 256, 332) == Approx(open).margin(0.005));
    CHECK(scene.at(near_only, 256, 300 - 28) == Approx(open).margin(0.005));
}

TEST_CASE("a distant mountain casts its shadow on ground that keeps its detail") {
    // A mountain 1000 m high in the south, and a bank that faces it.
    Scene scene({0, 0, 256 * 1024, 2048 * 1024}, 2, 1025,
                [](double, double z) { return z >= 1600 ? 1000 : std::clamp(120 - z, 0.0, 20.0); });
    const FieldId long_shadows = scene.add(SunlightField{4096});
    CHECK(scene.at(scene.add(SunlightField{}), 128, 900) == Approx(std::sqrt(0.5)).margin(0.002));
    CHECK(scene.at(long_shadows, 128, 900) <
          0.025);  // The first and last hours' sun comes from beyond the limit.
    CHECK(scene.at(long_shadows, 128, 300) == Approx(std::sqrt(0.5)).margin(0.002));
    CHECK(scene.at(long_shadows, 128, 110) == Approx(1).margin(0.002));
}

TEST_CASE("a ridge shelters its lee only") {
    Scene scene(512, GENERATE(1.0, 2.0), [](double x, double) { return x >= 190 && x <= 210 ? 15 : 0; });
    scene.world.wind.velocity = {6, 0};
    const FieldId wind = scene.add(Builtin::wind);
    CHECK(scene.at(wind, 150, 256) == 6);
    CHECK(scene.at(wind, 224, 256) == Approx(0).margin(1e-6));
    CHECK(scene.at(wind, 268, 256) == Approx(6 * (1 - 2 * 15.0 / 60)).margin(0.2));
    CHECK(scene.at(wind, 360, 256) == 6);

    // A map that blows east in the north, and west in the south.
    scene.world.wind.maps = {
        scene.add_map(scene.paint(8, 8, Sampling::texel, [](double, double z) { return z < 256 ? 3 : -4; })),
        scene.add_map(scene.paint(1, 1, Sampling::texel, [](double, double) { return 0; }))};
    CHECK(scene.at(wind, 224, 100) == Approx(0).margin(1e-6));
    CHECK(scene.at(wind, 224, 400) == 4);
    CHECK(scene.at(wind, 176, 400) == Approx(0).margin(1e-6));
    scene.world.wind.shelter = 0;
    CHECK(scene.at(wind, 224, 100) == 3);
}

TEST_CASE("a valley's floor carries all the ground above it") {
    Scene scene(256, GENERATE(0.5, 2.0), valley);
    const FieldId flow = scene.add(Builtin::flow), wetness = scene.add(Builtin::wetness);
    CHECK(catchment_across(scene, flow, 100) == Approx(256 * 100).epsilon(0.05));
    CHECK(catchment_across(scene, flow, 200) == Approx(256 * 200).epsilon(0.05));
    // A hillside 80 m below its crest: ln(80 / 0.5).
    CHECK(scene.at(wetness, 80, 128) == Approx((std::log(80 / 0.5) - 2) / 14).margin(0.005));
    CHECK(scene.at(wetness, 128, 200) > 0.85);
}

TEST_CASE("flow crosses a pit and a flat") {
    const bool pit = GENERATE(true, false);
    Scene scene(256, GENERATE(0.5, 2.0), [&](double x, double z) {
        if (pit) return valley(x, z) - std::max(0.0, 20 - std::hypot(x - 128, z - 100));
        return z > 60 && z < 160 && std::abs(x - 128) < 20 ? valley(128, 160) : valley(x, z);
    });
    CHECK(catchment_across(scene, scene.add(Builtin::flow), 220) == Approx(256 * 220).epsilon(0.05));
}

TEST_CASE("latitude and longitude count from the terrain's centre") {
    Scene scene(20'000, 10'000, level);
    scene.world.terrain.latitude = 60;
    scene.world.terrain.longitude = 179.9;
    // A nautical mile is a minute of latitude, and two of longitude at 60 degrees.
    CHECK(scene.at(scene.add(Builtin::latitude), 0, 10'000 - 3 * 1852) == Approx(60.05).margin(1e-4));
    CHECK(scene.at(scene.add(Builtin::longitude), 10'000 - 3 * 1852, 0) == Approx(179.8).margin(1e-4));
    CHECK(scene.at(scene.add(Builtin::longitude), 10'000 + 4.5 * 1852, 0) == Approx(-179.95).margin(2e-4));
}

TEST_CASE("the terraces of 8-bit heights reach neither slope nor the derived fields") {
    const auto [rise, step] = GENERATE(std::pair{0.3, 2.35}, std::pair{0.05, 1.2}, std::pair{0.1, 0.25});
    const auto plane = [rise = rise](double x, double z) { return rise * (0.8 * x + 0.6 * z); };
    Scene exact(512, 1, plane);
    Scene terraced(512, 1,
                   [&, step = step](double x, double z) { return step * std::round(plane(x, z) / step); });
    terraced.world.terrain.terrace = step;
    const std::vector<Point> points = scatter({200, 200}, {300, 300}, 300);
    const std::vector<std::pair<FieldSource, double>> tolerances{{Builtin::slope, 0.7},
                                                                 {Builtin::aspect, 10},
                                                                 {CurvatureField{4}, 0.01},
                                                                 {OcclusionField{8}, 0.01},
                                                                 {SunlightField{}, 0.01}};
    for (const auto& [source, tolerance] : tolerances) {
        const double expected = exact.at(exact.add(source), 250, 250);
        CAPTURE(rise, source.index());
        CHECK(terraced.error(terraced.add(source), points, [&](double, double) { return expected; }) <
              tolerance);
    }
}

TEST_CASE("a cliff in 8-bit heights stays steep and the ground beside it level") {
    Scene scene(256, 1, [](double x, double) {
        return 1.2 * std::round(std::clamp(3 * (x - 120), 0.0, 42.0) / 1.2);
    });
    scene.world.terrain.terrace = 1.2;
    const FieldId slope = scene.add(Builtin::slope);
    CHECK(scene.at(slope, 127, 128) == Approx(degrees(std::atan(3))).margin(4));
    for (const double x : {60, 104, 150, 200}) CHECK(scene.at(slope, x, 128) < 3);
}

TEST_CASE("smoothing takes the terraces out of slopes and leaves heights alone") {
    Scene scene(128, 1, [](double x, double) { return std::floor(x / 5); });
    const FieldId slope = scene.add(Builtin::slope), height = scene.add(Builtin::height);
    const std::vector<Point> points = scatter({20, 20}, {100, 100}, 300);
    const auto true_slope = [](double, double) { return degrees(std::atan(0.2)); };
    const std::vector<double> heights = scene.values(height, points);
    CHECK(scene.error(slope, points, true_slope) > 10);
    scene.world.terrain.smooth = 8;
    CHECK(scene.error(slope, points, true_slope) < 0.6);
    CHECK(scene.values(height, points) == heights);
}

TEST_CASE("a hole takes its own quads and the slopes computed from it and no more") {
    const double mark = GENERATE(values<double>({no_value, unbounded, -9999}));
    Scene scene(64, 1, [&](double x, double z) { return x == 32 && z == 32 ? mark : 0.1 * x; });
    if (mark == -9999) scene.world.maps[0].raster.nodata = mark;
    scene.world.terrain.smooth = GENERATE(0, 5);
    CAPTURE(mark, scene.world.terrain.smooth);
    const std::vector<Point> points = scatter({28.0005, 28.0005}, {36, 36}, 900);
    const auto within = [](double x, double z, double across, double down) {
        return x >= 32 - across && x < 32 + across && z >= 32 - down && z < 32 + down;
    };
    CHECK(scene.error(scene.add(Builtin::height), points,
                      [&](double x, double z) { return within(x, z, 1, 1) ? no_value : 0.1 * x; }) < 1e-6);
    CHECK(scene.error(scene.add(Builtin::slope), points, [&](double x, double z) {
        return within(x, z, 2, 1) || within(x, z, 1, 2) ? no_value : degrees(std::atan(0.1));
    }) < 1e-3);
    for (const FieldSource& source : std::vector<FieldSource>{
             CurvatureField{}, OcclusionField{}, SunlightField{}, Builtin::wind, Builtin::wetness}) {
        CAPTURE(source.index());
        CHECK(scene.error(scene.add(source), points,
                          [&](double x, double z) { return within(x, z, 1, 1) ? no_value : 0; }) <= 1);
    }
}

TEST_CASE("a resting disc touches the ground and is nowhere above it") {
    Scene scene({0, 0, 20 * 1024, 20 * 1024}, 21, 14, bumps);
    scene.world.terrain.surface =
        GENERATE(Surface::diagonal, Surface::antidiagonal, Surface::checker, Surface::bilinear);
    int trial = 0;
    for (const Point point : scatter({3, 3}, {17, 17}, 24)) {
        const double radius = 0.1 + 0.1 * ++trial, tilt = trial % 4 * 0.25, turn = trial * 2.4;
        const Vec3 up{std::sin(tilt) * std::cos(turn), std::cos(tilt), std::sin(tilt) * std::sin(turn)};
        const Vec3 u{std::cos(tilt) * std::cos(turn), -std::sin(tilt), std::cos(tilt) * std::sin(turn)},
            v{-std::sin(turn), 0, std::cos(turn)};
        double lowest = unbounded;
        for (int ring = 0; ring <= 40; ++ring) {
            for (int spoke = 0; spoke < 360; ++spoke) {
                const double a = radius * ring / 40 * std::cos(spoke * to_radians),
                             b = radius * ring / 40 * std::sin(spoke * to_radians);
                const Vec2 place = to_metres(point) + Vec2{a * u.x + b * v.x, a * u.z + b * v.z};
                lowest = std::min(lowest, surface_height(scene.world, place) - a * u.y);
            }
        }
        const double rests = resting_height(scene.world, to_metres(point), radius, up);
        CHECK(rests <= lowest + 1e-9);
        // The ground rises by up to 5 a metre between rings.
        CHECK(rests > lowest - 5 * radius / 80 - 0.002);
    }
}

}  // namespace vegbake::impl::testing
