// Maps, splat sets, regions, noise, expressions and habitats.
#include <algorithm>
#include <numeric>

#include "fields/habitat.h"
#include "scene.h"
#include "support/catch.h"

namespace vegbake::impl::testing {
namespace {

Formula everywhere(double value) {
    return [value](double, double) { return value; };
}

/// The shares of layers with these weights, and then of the remainder if there is one.
std::vector<double> splat_shares(const std::vector<double>& weights, bool layered, bool has_remainder) {
    Scene scene(8, 8, everywhere(0));
    SplatField splat{{}, layered, has_remainder};
    for (const double weight : weights)
        splat.layers.push_back(scene.add_map(scene.paint(2, 2, Sampling::texel, everywhere(weight))));
    std::vector<double> shares;
    for (; splat.layer < weights.size() + (has_remainder ? 1 : 0); ++splat.layer)
        shares.push_back(scene.at(scene.add(splat), 3, 3));
    return shares;
}

using Program = std::vector<Instruction>;

/// Each operand is a part of a program. It may read the field 0, which is 1, and the field 1, a map's hole.
double result_of(Operation operation, const std::vector<Program>& operands) {
    Scene scene(2, 1, everywhere(0));
    const std::vector fields{scene.add(Builtin::x), scene.add_painted(1, everywhere(no_value))};
    Expression expression;
    for (const Program& operand : operands) {
        for (const Instruction& step : operand)
            expression.program.push_back(step.operation == Operation::field ? push(fields[step.field])
                                                                            : step);
    }
    expression.program.push_back({operation});
    return scene.at(scene.add(expression), 1, 1);
}

/// Constants, but for those whose bit is set, which are worked out for each point.
std::vector<Program> operands_of(const std::vector<double>& values, unsigned varying = 0) {
    std::vector<Program> operands;
    operands.reserve(values.size());
    for (const double value : values) {
        operands.push_back((varying >> operands.size() & 1) != 0
                               ? Program{push(0), number(value), {Operation::multiply}}
                               : Program{number(value)});
    }
    return operands;
}

}  // namespace

TEST_CASE("a map of any sample type is read bilinearly and continues flat") {
    const SampleType type = GENERATE(SampleType::u8, SampleType::u16, SampleType::i16, SampleType::u32,
                                     SampleType::i32, SampleType::f32);
    const Sampling sampling = GENERATE(Sampling::vertex, Sampling::texel);
    const bool on_edges = sampling == Sampling::vertex;
    Scene scene(16, 16, everywhere(0));
    Map map = scene.paint(
        on_edges ? 5 : 4, on_edges ? 9 : 8, sampling, [](double x, double z) { return x * z / 2; }, type);
    map.raster.scale = 0.5;
    map.raster.offset = -3;
    const Vec2 inset = on_edges ? Vec2{} : Vec2{2, 1};
    CHECK(scene.error(
              scene.add(MapField{scene.add_map(map)}), scatter({-5, -5}, {21, 21}, 300),
              [&](double x, double z) {
                  return std::clamp(x, inset.x, 16 - inset.x) * std::clamp(z, inset.z, 16 - inset.z) / 4 - 3;
              }) < 1e-12);
}

TEST_CASE("a batch on one colour of a map reads the same as its points alone") {
    Scene scene(128, 128, everywhere(0));
    const auto speck = [](double x, double z) { return std::hypot(x - 64.5, z - 80.5) < 0.1 ? 2 : 1; };
    const MapId map = scene.add_map(scene.paint(128, 128, Sampling::texel, speck, SampleType::u8));
    const FieldId value = scene.add(MapField{map});
    const FieldId high = scene.add(Expression{{push(value), number(1.5), {Operation::greater}}});
    for (const FieldId field : {value, scene.add(RegionField{map, 2, 0}), scene.add(RegionField{map, 1, 4}),
                                scene.add(DistanceField{high, 20})}) {
        const Fields fields(scene.shared());
        FieldSampler together(fields, scene.listed, 0), alone(fields, scene.listed, 0);
        for (const Point corner : scatter({30, 50}, {90, 100}, 60)) {
            const std::vector<Point> points = scatter(to_metres(corner), to_metres(corner) + Vec2{9, 9}, 300);
            std::vector<double> singly;
            for (const Point& point : points) {
                alone.move_to({&point, 1});
                singly.push_back(alone.values(field)[0]);
            }
            together.move_to(points);
            CHECK(same_values(together.values(field), singly));
        }
    }
}

TEST_CASE("nodata in an integer map is a hole") {
    Scene scene(4, 4, everywhere(0));
    Map map = scene.paint(
        5, 5, Sampling::vertex, [](double x, double) { return x == 0 ? -32768 : -7; }, SampleType::i16);
    map.raster.nodata = -32768;
    const FieldId field = scene.add(MapField{scene.add_map(map)});
    CHECK(std::isnan(scene.at(field, 0.9, 2)));
    CHECK(scene.at(field, 1.1, 2) == -7);
}

TEST_CASE("splat layers become shares of the surface") {
    using Shares = std::vector<double>;
    CHECK(splat_shares({0.125, 0.375}, false, false) == Shares{0.25, 0.75});
    CHECK(splat_shares({0, 0}, false, false) == Shares{0, 0});
    CHECK(splat_shares({0.125, 0.375}, false, true) == Shares{0.125, 0.375, 0.5});
    CHECK(splat_shares({1, 1}, false, true) == Shares{0.5, 0.5, 0});
    CHECK(splat_shares({1 / 255.0, 254 / 255.0}, false, true)[2] == 0);
    CHECK(splat_shares({1, 0.5, 0.25}, true, false) == Shares{0.375, 0.375, 0.25});
    CHECK(splat_shares({0.5, 0.5}, true, true) == Shares{0.25, 0.5, 0.25});
    CHECK(std::isnan(splat_shares({0.5, no_value}, false, true)[0]));
    CHECK(std::isnan(splat_shares({0.5, no_value}, true, true)[2]));
}

TEST_CASE("regions meet at pixel borders and cross-fade over the blend") {
    Scene scene(256, 256, everywhere(0));
    const std::int32_t pixels = GENERATE(32, 512);
    const double blend = GENERATE(0.0, 3.0, 8.0, 50.0);
    const MapId labels = scene.add_map(scene.paint(
        pixels, pixels, Sampling::texel, [](double x, double) { return x < 104 ? 1 : 3; }, SampleType::u8));
    const FieldId west = scene.add(RegionField{labels, 1, blend}),
                  east = scene.add(RegionField{labels, 3, blend});
    const std::vector<Point> points = scatter({100 - blend, -10}, {108 + blend, 266}, 600);
    CHECK(scene.error(east, points, [&](double x, double) {
        return blend > 0 ? std::clamp((x - 104) / blend + 0.5, 0.0, 1.0) : x >= 104;
    }) < 0.13);  // A cell, of up to a quarter of the blend, rounds the ramp's ends.
    const FieldId sum = scene.add(Expression{{push(west), push(east), {Operation::add}}});
    CHECK(scene.error(sum, points, everywhere(1)) < 1e-6);
    CHECK(scene.error(scene.add(RegionField{labels, 2, blend}), points, everywhere(0)) == 0);
    CHECK(scene.at(east, 103.99 - 0.7 * blend, 77) == 0);
    CHECK(scene.at(west, 103.99 - 0.7 * blend, 77) == 1);
}

TEST_CASE("noise is even and smooth at its size and follows the seed") {
    Scene scene(8, 8, everywhere(0));
    const FieldId noise = scene.add(NoiseField{50, GENERATE(1, 4), 9});
    const std::vector<Point> points = scatter({-900'000, -900'000}, {900'000, 900'000}, 8000);
    const auto mean_change = [&](double metres) {
        std::vector<Point> moved = points;
        for (Point& point : moved) point.x += to_units(metres);
        const std::vector<double> here = scene.values(noise, points), there = scene.values(noise, moved);
        double sum = 0;
        for (std::size_t i = 0; i < here.size(); ++i) sum += std::abs(here[i] - there[i]);
        return sum / 8000;
    };
    std::vector<double> values = scene.values(noise, points);
    CHECK(mean_change(0.5) < 0.01);
    CHECK(mean_change(50) == Approx(mean_change(5000)).epsilon(0.15));
    scene.world.seed = 1;
    CHECK(scene.values(noise, points) != values);
    std::sort(values.begin(), values.end());
    CHECK(values.front() >= 0);
    CHECK(values[800] == Approx(0.3).margin(0.02));
    CHECK(values[4000] == Approx(0.5).margin(0.01));
    CHECK(values[7200] == Approx(0.7).margin(0.02));
    CHECK(values.back() <= 1);
}

TEST_CASE("ground painted at a value equals it however the number is written") {
    using O = Operation;
    const int painted = GENERATE(3, 51, 77, 200, 254);
    Scene scene(16, 16, [](double, double) { return 0; });
    Map map = scene.paint(
        4, 4, Sampling::texel, [&](double, double) { return painted; }, SampleType::u8);
    map.raster.scale = 1.0 / 255;
    const FieldId value = scene.add(MapField{scene.add_map(map)});
    const FieldId whole = scene.add(Expression{{push(value), number(255), {O::multiply}}});
    const FieldId floored = scene.add(Expression{{push(whole), {O::floor}}});
    const FieldId apart = scene.add(Expression{{push(value), number(painted / 255.0), {O::subtract}}});
    const auto holds = [&](FieldId field, O comparison, double constant) {
        return scene.at(scene.add(Expression{
                            {push(field), push(scene.add(Expression{{number(constant)}})), {comparison}}}),
                        5, 5) == 1;
    };
    for (const auto& [field, constant] :
         {std::pair{value, painted / 255.0}, {whole, painted}, {floored, painted}}) {
        for (const O comparison : {O::equal, O::less_equal, O::greater_equal})
            CHECK(holds(field, comparison, constant));
        for (const O comparison : {O::not_equal, O::less, O::greater})
            CHECK(!holds(field, comparison, constant));
        CHECK(!holds(field, O::equal, constant * 1.00002));
    }
    CHECK(holds(apart, O::equal, 0));
    CHECK(respond(band(painted, painted), scene.at(whole, 5, 5)) == 1);
}

TEST_CASE("each operation gives its value and passes a hole on") {
    using O = Operation;
    struct Case {
        O operation;
        std::vector<double> operands;
        double result;
    };
    const std::vector<Case> cases{{O::negate, {2}, -2},
                                  {O::logical_not, {0.5}, 0},
                                  {O::logical_not, {0.25}, 1},
                                  {O::abs, {-2}, 2},
                                  {O::sqrt, {9}, 3},
                                  {O::floor, {-1.5}, -2},
                                  {O::sin, {30}, 0.5},
                                  {O::cos, {60}, 0.5},
                                  {O::exp, {2}, std::exp(2)},
                                  {O::log, {5}, std::log(5)},
                                  {O::add, {2, 3}, 5},
                                  {O::subtract, {2, 3}, -1},
                                  {O::multiply, {2, 3}, 6},
                                  {O::divide, {3, 2}, 1.5},
                                  {O::power, {-2, 3}, -8},
                                  {O::power, {2, -2}, 0.25},
                                  {O::power, {4, 1.5}, 8},
                                  {O::power, {0, 1.5}, 0},
                                  {O::power, {0, 0}, 1},
                                  {O::min, {2, 3}, 2},
                                  {O::max, {2, 3}, 3},
                                  {O::less, {2, 2}, 0},
                                  {O::less_equal, {2, 2}, 1},
                                  {O::greater, {3, 2}, 1},
                                  {O::greater_equal, {2, 3}, 0},
                                  {O::equal, {2, 2}, 1},
                                  {O::not_equal, {2, 2}, 0},
                                  {O::logical_and, {0.5, 0.25}, 0},
                                  {O::logical_or, {0.5, 0.25}, 1},
                                  {O::clamp, {5, 1, 3}, 3},
                                  {O::mix, {2, 6, 0.25}, 3},
                                  {O::smoothstep, {0, 4, 1}, 0.15625},
                                  {O::smoothstep, {4, 0, 3}, 0.15625},
                                  {O::smoothstep, {2, 2, 3}, 1}};
    const Program too_large{push(0), number(1e300), {O::multiply}, number(1e300), {O::multiply}};
    for (const Case& one : cases) {
        for (unsigned varying = 0; varying < 1U << one.operands.size(); ++varying) {
            CAPTURE(one.operation, one.operands, varying);
            const std::vector<Program> operands = operands_of(one.operands, varying);
            CHECK(result_of(one.operation, operands) == Approx(one.result).epsilon(1e-11));
            for (std::size_t i = 0; i < operands.size(); ++i) {
                for (const Program& lacking :
                     {Program{push(1)}, operands_of({no_value}, varying >> i)[0], too_large}) {
                    std::vector<Program> holed = operands;
                    holed[i] = lacking;
                    CHECK(std::isnan(result_of(one.operation, holed)));
                }
            }
        }
    }
    CHECK(std::isnan(result_of(O::divide, operands_of({1, 0}))));
    CHECK(std::isnan(result_of(O::log, operands_of({0}))));
    CHECK(std::isnan(result_of(O::sqrt, operands_of({-1}))));
    CHECK(std::isnan(result_of(O::power, operands_of({-8, 0.25}))));
}

TEST_CASE("a zero in an expression has no sign") {
    CHECK(!std::signbit(result_of(Operation::multiply, operands_of({0, -1}, 1))));
    CHECK(result_of(Operation::smoothstep, operands_of({0, -0.0, 1}, 2)) == 1);
}

TEST_CASE("an expression may read another in the middle of its own work") {
    Scene scene(8, 8, everywhere(0));
    const FieldId x = scene.add(Builtin::x), z = scene.add(Builtin::z);
    const FieldId inner =
        scene.add(Expression{{push(x), push(z), number(2), {Operation::multiply}, {Operation::add}}});
    const FieldId outer = scene.add(Expression{{push(z), push(inner), {Operation::subtract}}});
    CHECK(scene.error(outer, scatter({0, 0}, {8, 8}, 333), [](double a, double b) { return -a - b; }) == 0);
}

TEST_CASE("a curve gives a batch and each value the factor between its knots, at its steps and ends too") {
    const std::vector<double> values{-unbounded, -5, 1, 1.5, 3, 3.5, 4, 6, 8, 9, unbounded, no_value};
    const auto check = [&](const std::vector<Response::Knot>& knots, const std::vector<double>& expected) {
        const Response curve{Response::Kind::curve, 0, 0, 0, 0, false, knots};
        std::vector<double> products(values.size(), 0.7);
        multiply_by_response(curve, values, products);
        for (std::size_t i = 0; i < values.size(); ++i) {
            CAPTURE(knots.size(), values[i]);
            CHECK(respond(curve, values[i]) == expected.at(i));
            CHECK(products[i] == 0.7 * expected.at(i));
        }
    };
    check({{3, 2}}, {2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0});
    check({{3, 2}, {3, 4}}, {2, 2, 2, 2, 4, 4, 4, 4, 4, 4, 4, 0});
    check({{1, 0}, {3, 4}}, {0, 0, 0, 1, 4, 4, 4, 4, 4, 4, 4, 0});
    check({{3, 0}, {4, 2}, {4, 3}}, {0, 0, 0, 0, 0, 1, 3, 3, 3, 3, 3, 0});
    check({{1, 3}, {1, 1}, {3, 0.5}, {4, 2}, {4, 0.5}, {8, 0}},
          {3, 3, 1, 0.875, 0.5, 1.25, 0.5, 0.25, 0, 0, 0, 0});
}

TEST_CASE("a rival takes ground by its priority and viability") {
    Scene scene(8, 1, [](double x, double) { return x == 8 ? no_value : 0; });
    const auto species = [&](const char* niche, int priority, double presence, double viability) {
        Species made;
        made.niche = niche;
        made.priority = priority;
        made.salt = 100 - scene.world.species.size();
        made.presence = {{{scene.add_painted(1, everywhere(0.5)), 2 * presence}}};
        made.viability = {{scene.add_painted(1, everywhere(viability)), {}}};
        return scene.add_species(made);
    };
    const SpeciesId own = species("trees", 1, 3, 0.5), higher = species("trees", 2, 0.5, 0.25);
    const SpeciesId fitter = species("trees", 1, 1, 0.625), tied = species("trees", 1, 1, 0.5);
    species("trees", 0, 1, 1);
    species("rocks", 5, 1, 1);
    CHECK(rivals_of(scene.world, own) == std::vector{tied, fitter, higher});

    const auto left_by = [&](SpeciesId rival) {
        const Fields fields(scene.shared());
        FieldSampler sampler(fields, scene.listed, 0);
        const std::vector<Point> points{{1024, 1024}, {7700, 1024}};
        sampler.move_to(points);
        std::vector<double> presence(2), viability(2), shares{1, 1};
        sample_presence(sampler, scene.world.species[own], presence);
        sample_viability(sampler, scene.world.species[own], viability);
        CHECK(presence == std::vector{1.0, 1.0});
        CHECK(viability == std::vector{0.5, 0.0});
        multiply_by_share(sampler, scene.world.species[own], scene.world.species[rival], viability, shares);
        return shares[0];
    };
    CHECK(left_by(higher) == 0.875);
    CHECK(left_by(fitter) == 0.5);
    CHECK(left_by(tied) == 1);
    scene.world.tiers[0].mix = 0;
    CHECK(left_by(fitter) == 0);
    CHECK(left_by(tied) == 1);
}

}  // namespace vegbake::impl::testing
