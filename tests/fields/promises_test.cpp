// What holds for every kind of field.
#include <algorithm>
#include <array>
#include <set>

#include "core/hash.h"
#include "core/jobs.h"
#include "fields/bounds.h"
#include "fields/habitat.h"
#include "fields/reach.h"
#include "scene.h"
#include "support/catch.h"
#include "world/mesh.h"

namespace vegbake::impl::testing {
namespace {

constexpr double side = 384;
constexpr Vec2 patch_centre{171, 203};
constexpr double patch_half = 9;

double beyond_patch(double x, double z) {
    return std::max(std::abs(x - patch_centre.x), std::abs(z - patch_centre.z)) - patch_half;
}

/// A world with every kind of field. An edit changes all its maps, its shape and its plants in one patch.
/// A negative `smooth` is the height of its terraces instead.
Scene varied_scene(bool edited, double smooth) {
    const auto patched = [=](double there, const Formula& elsewhere) {
        return
            [=](double x, double z) { return edited && beyond_patch(x, z) <= 0 ? there : elsewhere(x, z); };
    };
    Scene scene(side, 1, patched(400, [](double x, double z) {
                    return std::hypot(x - 60, z - 300) < 30
                               ? no_value
                               : 20 * std::sin(x / 41) * std::cos(z / 57) + std::sin(x / 3 + z / 5);
                }));
    scene.world.terrain.smooth = std::max(smooth, 0.0);
    scene.world.terrain.terrace = std::max(-smooth, 0.0);
    scene.world.wind.shelter = 60;
    const FieldId height = scene.add(Builtin::height), slope = scene.add(Builtin::slope);
    for (const Builtin builtin : {Builtin::x, Builtin::z, Builtin::aspect, Builtin::flow, Builtin::wetness,
                                  Builtin::latitude, Builtin::longitude, Builtin::wind})
        scene.add(builtin);
    const FieldId shade = scene.add(Builtin::shade);
    const MapId road = scene.add_map(
        scene.paint(384, 384, Sampling::texel,
                    patched(1, [](double x, double z) { return std::abs(x - 0.2 * z - 20) < 2; })));
    const MapId grass = scene.add_map(
        scene.paint(500, 400, Sampling::texel,
                    patched(0.7, [](double x, double) { return std::max(std::sin(x / 50), 0.0); })));
    const MapId labels = scene.add_map(
        scene.paint(384, 384, Sampling::texel,
                    patched(2, [](double x, double z) { return x + z < 500 ? 1 : 2; }), SampleType::u8));
    // The second channel of three, at 16 bits, flipped and with its range reversed.
    Map packed = scene.paint(
        3 * 384, 384, Sampling::texel,
        [&](double x, double z) {
            return std::fmod(3 * x, 3) < 1 || std::fmod(3 * x, 3) > 2
                       ? 65535
                       : patched(0, [](double east, double south) { return east + 9 * south; })(x, side - z);
        },
        SampleType::u16);
    Raster& channel = packed.raster;
    channel = {384,
               384,
               channel.type,
               channel.first + 2 + 383 * channel.row_step,
               6,
               -channel.row_step,
               channel.owner,
               -0.002,
               6};
    scene.add(MapField{scene.add_map(packed)});
    const FieldId on_road = scene.add(MapField{road}), forest = scene.add(RegionField{labels, 1, 12});
    scene.add(RegionField{labels, 2, 0});
    scene.add(SplatField{{road, grass}, false, true, 1});
    scene.add(SplatField{{road, grass}, true, true, 2});
    Shape village{
        {{{{{250, 20}, {370, 40}, {300, 150}}}}}, {{{{0, 100}, {120, 130}}, 0.3}}, {{{320, 320}, 60}}};
    if (edited) village.circles.push_back({patch_centre, patch_half});
    const FieldId shape = scene.add(village), noise = scene.add(NoiseField{30, 3, 1});
    const FieldId peak = scene.add(
        Expression{{push(height), push(noise), {Operation::add}, number(19), {Operation::greater}}});
    for (const FieldId target : {on_road, shape, peak})
        scene.add(DistanceField{target, target == peak ? 70.0 : 12.0});
    std::vector<Mesh::Triangle> triangles;
    for (const Point at : scatter({20, 200}, {160, 360}, 30))
        triangles.push_back({{at, {at.x + 9000, at.z + 700}, {at.x - 300, at.z + 14'000}}, {-10, 5, 25}});
    if (const Point at = to_units(patch_centre - Vec2{patch_half, patch_half}); edited) {
        const std::int32_t across = to_units(2 * patch_half);
        triangles.push_back({{at, {at.x + across, at.z}, {at.x, at.z + across}}, {500, 500, 501}});
    }
    const auto mesh = std::make_shared<const Mesh>("", triangles);
    const FieldId outline = scene.add(MeshField{mesh});
    scene.add(DistanceField{outline, 25});
    using Measure = MeshField::Measure;
    for (const Measure measure : {Measure::exposed, Measure::height, Measure::slope, Measure::aspect})
        scene.add(MeshField{mesh, measure, outline});
    for (const FieldSource& source : std::vector<FieldSource>{CurvatureField{}, OcclusionField{40},
                                                              SunlightField{70}, SunlightField{600}})
        scene.add(source);

    Species oak, fern;
    oak.shade_radius = 5;
    scene.add(PlantDistanceField{{scene.add_species(oak)}, 20});
    for (const Point point : scatter({0, 0}, {side, side}, 400)) {
        if (!edited || beyond_patch(to_metres(point.x), to_metres(point.z)) > 0)
            scene.listed.plants.push_back({point.x, 0, point.z});
    }
    if (edited)
        scene.listed.plants.push_back({to_units(patch_centre.x + patch_half), 0, to_units(patch_centre.z)});
    fern.tier = 1;
    fern.presence = {{{forest, 1}}};
    fern.viability = {{slope, band(-unbounded, 40)}, {shade, band(-unbounded, 0.9)}};
    scene.add(EdgeField{scene.add_species(fern), 15});
    return scene;
}

/// Appends a random expression over a world's first fields.
void append_random(Expression& expression, std::uint64_t hash, FieldId fields, int depth) {
    if (depth == 0) {
        const double constant = std::round(unit_high(hash) * 40 - 10) / 2;
        return expression.program.push_back(hash % 3 == 0 ? number(constant)
                                                          : push(static_cast<FieldId>(hash / 3 % fields)));
    }
    const auto operation = static_cast<Operation>(2 + hash % (static_cast<int>(Operation::smoothstep) - 1));
    for (int i = 0; i < operand_count(operation); ++i)
        append_random(expression, derive(hash, static_cast<std::uint64_t>(i)), fields, depth - 1);
    expression.program.push_back({operation});
}

Rect square_at(Point corner, double metres) {
    return {corner.x, corner.z, corner.x + to_units(metres), corner.z + to_units(metres)};
}

std::vector<Point> scatter_in(const Rect& area, int count) {
    return scatter(to_metres(Point{area.x0, area.z0}), to_metres(Point{area.x1 - 1, area.z1 - 1}), count);
}

}  // namespace

TEST_CASE("no value depends on the batch or the order or the thread") {
    const Scene scene = varied_scene(false, GENERATE(0.0, 5.0, -0.3));
    const std::vector<Point> points = scatter({-40, -40}, {side + 40, side + 40}, 700);
    const std::size_t count = scene.world.fields.size();
    const Fields fields(scene.shared());
    std::vector<std::vector<double>> in_parts(count, std::vector<double>(points.size()));
    Jobs(4).for_each(100, [&](std::size_t job) {
        FieldSampler sampler(fields, scene.listed, 1);
        const std::size_t first = (99 - job) * 7;
        for (const auto& [offset, size] : {std::pair<std::size_t, std::size_t>{6, 1}, {3, 0}, {0, 6}}) {
            sampler.move_to(std::span(points).subspan(first + offset, size));
            for (auto id = static_cast<FieldId>(count); id-- > 0;) {
                std::copy_n(sampler.values(id).begin(), size, &in_parts[id][first + offset]);
            }
        }
    });
    for (FieldId id = 0; id < count; ++id) {
        CAPTURE(id);
        CHECK(same_values(in_parts[id], scene.values(id, points)));
    }
}

TEST_CASE("a batch that is narrowed gives the values of single points") {
    Scene scene = varied_scene(false, 0);
    const auto sources = static_cast<FieldId>(scene.world.fields.size());
    for (std::uint64_t i = 0; i < 100; ++i) {
        Expression expression;
        append_random(expression, derive(5, i), sources + static_cast<FieldId>(i), 2);
        scene.add(expression);
    }
    const Fields fields(scene.shared());
    FieldSampler dense(fields, scene.listed, 1), single(fields, scene.listed, 1);
    std::set<FieldId> differing;
    for (const Point corner : scatter({0, 0}, {side, side}, 30)) {
        std::vector<Point> points = scatter_in(square_at(corner, 20), 64);
        dense.move_to(points);
        for (FieldId id = 0; id < scene.world.fields.size(); id += 2) dense.values(id);
        for (const std::vector<std::uint32_t>& kept :
             {std::vector<std::uint32_t>{1, 5, 9, 30, 63}, {0, 3, 4}}) {
            for (std::size_t i = 0; i < kept.size(); ++i) points[i] = points[kept[i]];
            dense.narrow_to(std::span(points).first(kept.size()), kept);
        }
        for (std::size_t i = 0; i < 3; ++i) {
            single.move_to({&points[i], 1});
            for (FieldId id = 0; id < scene.world.fields.size(); ++id) {
                if (!same_values(single.values(id), dense.values(id).subspan(i, 1))) differing.insert(id);
            }
        }
    }
    CAPTURE(differing);
    CHECK(differing.empty());
}

TEST_CASE("an edit changes no field beyond its declared reach") {
    const double smooth = GENERATE(0.0, 5.0, -0.3);
    const Scene before = varied_scene(false, smooth), after = varied_scene(true, smooth);
    std::vector<Point> points = scatter({40, 70}, {300, 330}, 20'000);
    for (const Point point : scatter(patch_centre - Vec2{30, 30}, patch_centre + Vec2{30, 30}, 10'000))
        points.push_back(point);
    const std::vector<double> species_reach{0, 0};
    int local_fields = 0;
    for (FieldId id = 0; id < before.world.fields.size(); ++id) {
        if (reads_whole_terrain(before.world, id)) continue;
        const std::vector<double> was = before.values(id, points), is = after.values(id, points);
        double furthest = -unbounded;
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (!same_values({&was[i], 1}, {&is[i], 1}))
                furthest = std::max(furthest, beyond_patch(to_metres(points[i].x), to_metres(points[i].z)));
        }
        if (furthest == -unbounded) continue;
        const double reach = field_reach(before.world, id, 1, species_reach);
        CAPTURE(id, smooth);
        CHECK(furthest <= reach + 2);
        // The points end 120 m from the patch, and terraces use their whole reach only in the worst case.
        if (smooth >= 0) CHECK(furthest > std::min(reach / 4 - 1, 100.0));
        ++local_fields;
    }
    // All but x, z, latitude, longitude, the noise, flow and wetness.
    CHECK(local_fields == static_cast<int>(before.world.fields.size()) - 7);
}

TEST_CASE("fields taken over from an earlier world equal fresh ones") {
    Scene scene = varied_scene(false, 0);
    const Scene edited = varied_scene(true, 0);
    const std::vector<std::function<void()>> edits{
        [] {},
        [&] { scene.world.maps[0] = edited.world.maps[0]; },
        [&] { std::copy(edited.world.maps.begin(), edited.world.maps.end(), scene.world.maps.begin()); },
        [&] { scene.world.fields = edited.world.fields; },
        [&] { scene.listed.plants = edited.listed.plants; },
        [&] { scene.world.maps[0].raster.scale = 0.5; },
        [&] { scene.world.terrain.smooth = 6; },
        [&] { scene.world.terrain.latitude = -20; },
        [&] {
            scene.world.wind.velocity = {0, 2};
        },
        [&] { scene.world.seed = 5; },
        [&] { scene.world.species[1].viability[0].response.max = 10; },
        [&] { scene.world.terrain.bounds.x1 += 30'000; }};
    const std::vector<Point> points = scatter({140, 170}, {200, 230}, 200);
    std::unique_ptr<Fields> kept;
    for (std::size_t step = 0; step < edits.size(); ++step) {
        edits[step]();
        kept = std::make_unique<Fields>(scene.shared(), kept.get());
        const Fields fresh(scene.shared());
        FieldSampler from_kept(*kept, scene.listed, 1), from_fresh(fresh, scene.listed, 1);
        from_kept.move_to(points);
        from_fresh.move_to(points);
        for (FieldId id = 0; id < scene.world.fields.size(); ++id) {
            CAPTURE(step, id);
            CHECK(same_values(from_kept.values(id), from_fresh.values(id)));
        }
    }
}

TEST_CASE("a grid over the very same raster is not computed again") {
    Scene scene(64, 1, [](double, double) { return 0; });
    std::vector<float> heights(65 * 65, 0);
    scene.world.maps[0].raster.first = reinterpret_cast<const std::uint8_t*>(heights.data());
    const FieldId occlusion = scene.add(OcclusionField{});
    const std::vector<Point> points{to_units(Vec2{20, 20})};
    const auto value_in = [&](const Fields& fields) {
        FieldSampler sampler(fields, scene.listed, 0);
        sampler.move_to(points);
        return sampler.values(occlusion)[0];
    };
    const Fields earlier(scene.shared());
    CHECK(value_in(earlier) == 0);
    // Changed behind their back, the heights show which Fields read them.
    std::fill(heights.begin() + 65 * 40, heights.end(), 30.0F);
    CHECK(value_in(Fields(scene.shared(), &earlier)) == 0);
    CHECK(value_in(Fields(scene.shared())) > 0.1);
}

TEST_CASE("bounds hold every value of every field and of random expressions") {
    Scene scene = varied_scene(false, GENERATE(0.0, 5.0, -0.3));
    const auto sources = static_cast<FieldId>(scene.world.fields.size());
    for (std::uint64_t i = 0; i < 300; ++i) {
        Expression expression;
        append_random(expression, derive(77, i), sources, 1 + static_cast<int>(i % 3));
        scene.add(expression);
    }
    const Fields fields(scene.shared());
    FieldSampler sampler(fields, scene.listed, 1);
    FieldBounder bounder(fields, scene.listed, 1);
    std::set<FieldId> liars;
    for (const Point corner : scatter({-30, -30}, {side, side}, 120)) {
        const Rect area = square_at(corner, std::array{0.5, 6.0, 16.0, 40.0, 140.0}[std::abs(corner.x) % 5]);
        bounder.move_to(box_of_points(area));
        const std::vector<Point> points = scatter_in(area, 128);
        sampler.move_to(points);
        for (FieldId id = 0; id < scene.world.fields.size(); ++id) {
            const Interval bounds = bounder.field(id);
            const auto held = [&](double value) {
                return std::isnan(value) ? bounds.holes : value >= bounds.low && value <= bounds.high;
            };
            if (!std::all_of(sampler.values(id).begin(), sampler.values(id).end(), held)) liars.insert(id);
        }
    }
    CAPTURE(liars);
    CHECK(liars.empty());
}

TEST_CASE("over a square the bounds of every kind of field are near its values") {
    const Scene scene = varied_scene(false, 0);
    const Fields fields(scene.shared());
    FieldSampler sampler(fields, scene.listed, 1);
    FieldBounder bounder(fields, scene.listed, 1);
    const std::size_t count = scene.world.fields.size();
    std::vector<Interval> everywhere(count, no_values);
    std::vector<double> slack(count);
    constexpr int squares = 60;
    for (const Point corner : scatter({100, 0}, {side - 16, side - 16}, squares)) {
        const Rect area = grid_square(corner.x >> sowing_shift, corner.z >> sowing_shift, sowing_shift);
        const std::vector<Point> points = scatter_in(area, 400);
        sampler.move_to(points);
        bounder.move_to(box_of_points(area));
        for (FieldId id = 0; id < count; ++id) {
            const auto [least, most] = std::ranges::minmax(sampler.values(id));
            everywhere[id] = hull(everywhere[id], {least, most});
            slack[id] += (bounder.field(id).high - bounder.field(id).low - (most - least)) / squares;
        }
    }
    for (FieldId id = 0; id < count; ++id) {
        CAPTURE(id);
        CHECK(slack[id] <= 0.4 * (everywhere[id].high - everywhere[id].low) + 1e-9);
    }
}

TEST_CASE("kilometres of ground far from a mask or a shape are ruled out at once") {
    Scene scene(8192, 8192, [](double, double) { return 0; });
    const auto pond = [](double x, double z) { return std::hypot(x - 500, z - 500) < 100; };
    const FieldId mask = scene.add_painted(512, pond), circle = scene.add(Shape{{}, {}, {{{500, 500}, 100}}});
    const FieldId region = scene.add(
        RegionField{scene.add_map(scene.paint(512, 512, Sampling::texel, pond, SampleType::u8)), 1, 16});
    for (const FieldId target : {mask, circle, region}) {
        const FieldId distance = scene.add(DistanceField{target, 50});
        const Fields fields(scene.shared());
        const Box away{{1100, 0}, {8192, 8192}}, over{{0, 0}, {4000, 4000}};
        CHECK(bound_field(fields, target, away).high == 0);
        CHECK(bound_field(fields, distance, away).low == 50);
        CHECK(bound_field(fields, target, over).high >= 1);
        CHECK(bound_field(fields, distance, over).low == 0);
    }
}

TEST_CASE("a species' chance never exceeds its bound and the bound often rules ground out") {
    Scene scene = varied_scene(false, 0);
    const Response peaked{Response::Kind::curve, 0, 0, 0, 0, false, {{4, 0.1}, {5, 0.8}, {26, 0}}};
    const Response faded{Response::Kind::band, -3, 9, 4, 7},
        northerly{Response::Kind::band, 300, 20, 15, 0, true};
    std::vector<Species>& all = scene.world.species;
    for (FieldId id = 0; id < scene.world.fields.size(); ++id) {
        all.emplace_back().presence = {{{id, 0.5}}};
        for (const Response& response : {Response{Response::Kind::inverse}, band(0.5, 3), band(1, 1),
                                         band(35, unbounded), peaked, faded, northerly}) {
            all.emplace_back().viability = {{id, response}};
        }
    }
    for (Species& species : std::span(all).subspan(1)) {
        species.tier = 1;
        species.density.base = 5000;
    }
    const Fields fields(scene.shared());
    FieldSampler sampler(fields, scene.listed, 1);
    FieldBounder bounder(fields, scene.listed, 1);
    int barren = 0, ruled_out = 0, lies = 0;
    for (const Point corner : scatter({-30, -30}, {side, side}, 150)) {
        const Point square{corner.x >> sowing_shift, corner.z >> sowing_shift};
        const Rect area = grid_square(square.x, square.z, sowing_shift);
        const std::vector<Point> points = scatter_in(area, 200);
        sampler.move_to(points);
        std::vector<double> presence(points.size()), viability(points.size());
        for (const Species& species : all) {
            sample_presence(sampler, species, presence);
            sample_viability(sampler, species, viability);
            double least = 1, most = 0;
            for (std::size_t i = 0; i < points.size(); ++i) {
                least = std::min(least, presence[i] * viability[i]);
                most = std::max(most, presence[i] * viability[i]);
            }
            const double bound =
                chances_in_cell(bounder, species, cell_at(corner), 128)[(square.z & 3) * 4 + (square.x & 3)];
            bounder.move_to(box_of_points(area));
            const Interval habitat = bounder.habitat(species);
            barren += most == 0 ? 1 : 0;
            ruled_out += bound == 0 ? 1 : 0;
            lies += most > std::min(bound, habitat.high) || (least == 0 && habitat.low == 1) ? 1 : 0;
        }
    }
    CHECK(lies == 0);
    CHECK(ruled_out > barren / 2);
}

}  // namespace vegbake::impl::testing
