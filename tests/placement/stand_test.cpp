#include "placement/garden.h"
#include "support/catch.h"

using namespace vegbake::test;

namespace {

Vec3 top_of(const Plant& plant) {
    return rotate(rotation_of(plant), {0, 1, 0});
}

double tilt_of(const Plant& plant) {
    return std::acos(std::min(top_of(plant).y, 1.0)) * 180 / pi;
}

/// Of the plants of one species on a plane that rises eastward by `rise` a metre.
Garden dressed(const std::string& keys, double rise = 0, const std::string& more = "") {
    Garden garden(
        plane(200, more + R"("species": {"a": {"density": 500, "radius": 0.5, )" + keys + "}}", {}, rise));
    REQUIRE(garden.plants.size() > 1000);
    return garden;
}

template <class Holds>
bool all_plants(const Garden& garden, const Holds& holds) {
    return std::all_of(garden.plants.begin(), garden.plants.end(), holds);
}

double pairs_a_plant(const Garden& garden, double metres) {
    double pairs = 0;
    for_each_near_pair(garden.plants, metres, [&](const Plant&, const Plant&) { ++pairs; });
    return pairs / static_cast<double>(garden.plants.size());
}

}  // namespace

TEST_CASE("Groves cluster and hold old trees and saplings in continuous sizes") {
    const std::string rules =
        R"("species": {"a": {"density": 10, "radius": 2, "groves": {"size": 20, "lone": 0},
                                                   "scale": {"young": 0.3, "old": 1.2}}})";
    const Garden groves(plane(3000, rules));
    CHECK(pairs_a_plant(groves, 12) >
          5 * pairs_a_plant(Garden(plane(3000, rules, {"species.a.groves.lone=1"})), 12));
    CHECK(pairs_a_plant(groves, 12) >
          2 * pairs_a_plant(Garden(plane(3000, rules, {"species.a.groves.spread=25"})), 12));

    std::set<std::uint16_t> sizes;
    double by_age[5] = {};
    for (const Plant& plant : groves.plants) {
        sizes.insert(plant.scale);
        by_age[std::min(static_cast<int>(groves.age(plant) / 2), 4)] += 1;
    }
    CHECK(sizes.size() > 80);
    CHECK(all_plants(groves, [&](const Plant& plant) {
        return groves.scale(plant) == Approx(0.3 + 0.09 * groves.age(plant)).epsilon(0.01);
    }));
    // Seedlings are born evenly over the 8 steps, and only the founders are older.
    const double counted = groves.count("a");
    for (int i = 0; i < 4; ++i) CHECK(by_age[i] / counted == Approx(0.95 / 4).margin(0.02));
    CHECK(by_age[4] / counted == Approx(0.05).margin(0.01));
}

TEST_CASE("A lone plant ends between the youngest initial age and the oldest plus the steps") {
    const Garden garden =
        dressed(R"("age": {"initial": [3, 5], "max": 20})", 0, R"("tiers": [{"name": "t", "steps": 6}],)");
    const auto [young, old] =
        std::minmax_element(garden.plants.begin(), garden.plants.end(),
                            [](const Plant& a, const Plant& b) { return a.age < b.age; });
    CHECK(garden.age(*young) == Approx(3).margin(0.1));
    CHECK(garden.age(*old) == Approx(11).margin(0.1));
}

TEST_CASE("Scale follows viability at the place where a plant ends up") {
    const Garden garden(
        plane(200, R"("fields": {"east": "x / 200"}, "species": {"a": {"density": 3000, "radius": 0.5,
        "viability": {"east": true}, "scale": {"by": {"viability": {"curve": [[0, 0.5], [1, 2]]}}}}})"));
    CHECK(garden.funnel("a").count(Outcome::Kind::crowded) > 100);
    CHECK(all_plants(garden, [&](const Plant& plant) {
        return garden.scale(plant) == Approx(0.5 + 1.5 * to_metres(plant.x) / 200).epsilon(0.015);
    }));
    CHECK(overlaps_in(garden) == 0);
}

TEST_CASE("Plants tilt toward the normal and never past the cap") {
    const double slope = std::atan(0.5) * 180 / pi;
    CHECK(
        all_plants(dressed(R"("scale": 1)", 0.5), [](const Plant& plant) { return tilt_of(plant) < 1e-4; }));
    CHECK(all_plants(dressed(R"("rotation": {"align": 0.5})", 0.5), [&](const Plant& plant) {
        return tilt_of(plant) == Approx(slope / 2).margin(0.5) && top_of(plant).x < 0 &&
               std::abs(top_of(plant).z) < 1e-9;
    }));
    CHECK(all_plants(dressed(R"("rotation": {"align": 1, "wobble": 15, "max_tilt": 8})", 0.5),
                     [](const Plant& plant) { return tilt_of(plant) <= 8 && tilt_of(plant) > 7; }));
}

TEST_CASE("Plants lean and face along a field or the wind") {
    const auto front = [](const Plant& plant) { return rotate(rotation_of(plant), {0, 0, -1}); };
    const double sine = std::sin(12 * pi / 180);
    CHECK(all_plants(dressed(R"("rotation": {"lean": {"up": "z", "angle": 12}})"),
                     [&](const Plant& plant) { return top_of(plant).z == Approx(sine).margin(0.01); }));
    CHECK(all_plants(
        dressed(R"("rotation": {"lean": {"along": "wind", "angle": 12}})", 0, R"("wind": {"from": 90},)"),
        [&](const Plant& plant) { return top_of(plant).x == Approx(-sine).margin(0.01); }));
    CHECK(all_plants(dressed(R"("rotation": {"yaw": {"down": "height"}})", 0.2),
                     [&](const Plant& plant) { return front(plant).x < -0.999; }));
    CHECK(all_plants(dressed(R"("rotation": {"yaw": [80, 100]})"),
                     [&](const Plant& plant) { return front(plant).x > std::cos(11 * pi / 180); }));
    std::set<int> yaws;
    for (const Plant& plant : dressed(R"("scale": 1)").plants) yaws.insert(plant.yaw);
    CHECK(yaws.size() > 250);
}

TEST_CASE("Roots sink on a slope until their downhill rim meets the ground") {
    const auto sunk_by = [](const std::string& keys, double metres) {
        return all_plants(dressed(keys, 0.5), [&](const Plant& plant) {
            const double x = to_metres(plant.x);
            return x < 2 || x > 198 || position_of(plant).y == Approx(10 + 0.5 * x - metres).margin(0.01);
        });
    };
    CHECK(sunk_by(R"("scale": 1)", 0));
    CHECK(sunk_by(R"("root_radius": 0.4, "scale": 1.5)", 0.3));
    CHECK(sunk_by(R"("root_radius": 0.4, "y_offset": -0.1)", 0.3));
    CHECK(sunk_by(R"("root_radius": 0.4, "rotation": {"align": 1})", 0));
}

TEST_CASE("Colour gradients multiply and variants are drawn by weight and age") {
    const Garden garden = dressed(R"("color": [{"by": "x", "stops": [[50, "#00ffff"], [150, "#c8ffff"]]},
                                               {"by": "age", "stops": [[0, "#80ff00"], [10, "#80ffff"]]}],
        "variants": [{"name": "young", "when": {"age": {"max": 3}}}, {"name": "adult", "weight": 3, "when": {"age": {"min": 3}}},
                     {"name": "dead", "when": {"age": {"min": 3}}}])");
    CHECK(all_plants(garden, [&](const Plant& plant) {
        const double red = std::clamp((to_metres(plant.x) - 50) * 2, 0.0, 200.0) * 128 / 255;
        return std::abs(plant.color.r - red) < 0.51 && plant.color.g == 255 && plant.color.b == plant.age &&
               (plant.variant == 0) == (garden.age(plant) < 3);
    }));
    double counts[3] = {};
    for (const Plant& plant : garden.plants) ++counts[plant.variant];
    CHECK(counts[1] / counts[2] == Approx(3).epsilon(0.15));
}

TEST_CASE("An orchard stands on its turned grid and a wood makes room for it") {
    const Garden garden(plane(300, R"("shapes": {"plot": {"circle": [150, 150], "radius": 100}}, "species": {
        "apple": {"pattern": {"grid": [6, 8], "angle": 30, "jitter": 0.25}, "in": "plot", "radius": 2},
        "wild": {"density": 200, "radius": 2.5}})"));
    CHECK(garden.count("apple") == Approx(pi * 100 * 100 / 48).epsilon(0.02));
    double furthest = 0;
    for (const Plant& plant : garden.of("apple")) {
        const double x = to_metres(plant.x), z = to_metres(plant.z), cos = std::cos(pi / 6), sin = 0.5;
        furthest = std::max(
            furthest, std::hypot(std::remainder(x * cos + z * sin, 6), std::remainder(z * cos - x * sin, 8)));
    }
    CHECK(furthest == Approx(0.25).margin(0.002));
    CHECK(overlaps_in(garden) == 0);
}

TEST_CASE("An avenue follows its line on both sides") {
    const Garden garden(
        plane(200, R"("shapes": {"drive": {"line": [[20, 50], [45, 50], [45, 75]], "width": 4}},
        "species": {"lime": {"pattern": {"along": "drive", "spacing": 10, "offset": [-2, 3]}, "radius": 0.5}})"));
    std::set<Garden::Spot> expected;
    for (const int x : {20, 30, 40})
        expected.insert({{"lime", x * 1024, 48 * 1024}, {"lime", x * 1024, 53 * 1024}});
    for (const int z : {55, 65, 75})
        expected.insert({{"lime", 47 * 1024, z * 1024}, {"lime", 42 * 1024, z * 1024}});
    CHECK(garden.spots() == expected);
}

TEST_CASE("Hand-placed plants are kept against all rules and every tier makes room") {
    const Garden garden(plane(100, R"("tiers": [{"name": "first"}, {"name": "second"}], "species": {
        "early": {"tier": "first", "density": 3000, "radius": 1, "trunk_radius": 0.5, "priority": 5},
        "statue": {"tier": "second", "radius": 4, "trunk_radius": 3, "viability": {"height": {"min": 500}},
                   "placed": [{"x": 64, "z": 64, "scale": 2, "y": 12.5, "qx": 0.18301, "qy": 0.68301, "qz": 0.18301, "qw": 0.68301},
                              {"x": 20, "z": 30}]},
        "late": {"tier": "second", "density": 3000, "radius": 1, "trunk_radius": 0.1}})"));
    const std::vector<Plant> statues = garden.of("statue");
    REQUIRE(statues.size() == 2);
    CHECK(position_of(statues[0]).y == 10);
    CHECK(position_of(statues[1]).y == 12.5);
    CHECK(garden.scale(statues[1]) == 2);
    const Quaternion turn = rotation_of(statues[1]);
    CHECK(0.18301 * (turn.x + turn.z) + 0.68301 * (turn.y + turn.w) > std::cos(0.5 * pi / 180));
    CHECK(garden.count("early") > 1000);
    CHECK(garden.count("late") > 500);
    CHECK(overlaps_in(garden) == 0);
}

TEST_CASE("No two harvestable plants share a key across species and tiers") {
    const Garden garden(plane(
        200, R"("sync": {"cell": 3, "origin": [100.5, 77]}, "tiers": [{"name": "first"}, {"name": "second"}],
        "species": {"a": {"density": 300, "radius": 0.5, "harvest": true}, "b": {"density": 300, "radius": 0.6, "harvest": true},
                    "plain": {"density": 300, "radius": 0.5},
                    "c": {"tier": "second", "density": 900, "radius": 0.1, "harvest": true, "placed": [{"x": 5, "z": 5}]}})"));
    std::set<std::pair<double, double>> cells;
    for (const Plant& plant : garden.plants) {
        if (garden.species(plant).name == "plain") continue;
        cells.emplace(std::floor((to_metres(plant.x) - 100.5) / 3),
                      std::floor((to_metres(plant.z) - 77) / 3));
    }
    CHECK(static_cast<double>(cells.size()) == garden.count("a") + garden.count("b") + garden.count("c"));
    CHECK(garden.count("plain") == Approx(1200).epsilon(0.03));
    CHECK(garden.funnel("c").count(Outcome::Kind::key) > 500);
}

TEST_CASE("Nothing grows on a hole or on a slope that needs one") {
    MemoryFiles files;
    files.add("height.r32",
              painted(100, 11, [](double x, double z) { return x == 50 && z == 50 ? std::nan("") : 5; }));
    const Garden garden(world_from(
        files, R"({"terrain": {"size": [100, 100], "heightmap": "height.r32", "surface": "bilinear"},
                                              "species": {"a": {"density": 5000, "radius": 0.3}}})"));
    CHECK(all_plants(garden, [](const Plant& plant) {
        return std::max(std::abs(to_metres(plant.x) - 50), std::abs(to_metres(plant.z) - 50)) >= 10;
    }));
    CHECK(garden.funnel("a").count(Outcome::Kind::hole) >= 180);
    CHECK(garden.plants.size() > 4000);
    CHECK_THROWS_WITH(Garden(world_from(files, R"({"terrain": {"size": [100, 100], "heightmap": "height.r32"},
        "species": {"a": {"radius": 1, "placed": [{"x": 50, "z": 50}]}}})")),
                      has_text("at 50,50 is on a hole"));
}

TEST_CASE("Each crowded candidate's fate names a standing plant that overlaps it") {
    const auto world =
        plane(150, R"("species": {"a": {"density": 2000, "radius": 1}, "b": {"density": 100, "radius": 3}})");
    const Garden garden(world);
    const std::set<Garden::Spot> standing = garden.spots();
    std::vector<Funnel> funnels(2);
    double named = 0, wrong = 0;
    for (const Fate& fate : Forest(world).fates(world->terrain.bounds)) {
        ++funnels[fate.species].counts[fate.outcome];
        if (!fate.blocker) continue;
        const Species& blocker = world->species[fate.outcome.detail];
        const double apart = length(to_metres(*fate.blocker) - to_metres(fate.position));
        const bool stands = standing.contains({blocker.name, fate.blocker->x, fate.blocker->z});
        ++(stands && apart < blocker.radius + world->species[fate.species].radius ? named : wrong);
    }
    CHECK(wrong == 0);
    CHECK(named > 0.98 * static_cast<double>(garden.funnel("a").count(Outcome::Kind::crowded)));
    CHECK(funnels[0].counts == garden.funnels[0].counts);
    CHECK(funnels[1].counts == garden.funnels[1].counts);
}

TEST_CASE("Rules that no machine could bake are refused by name") {
    const auto refusal = [](double size, const std::string& keys) {
        return reach_of(*plane(size, R"("species": {"a": {)" + keys + "}}"));
    };
    CHECK_THROWS_WITH(refusal(100, R"("density": 1, "radius": 400)"),
                      has_text("species.a: one of its plants could affect"));
    CHECK_THROWS_WITH(
        refusal(100, R"("density": 1e7, "radius": 0.01}, "b": {"density": 1e7, "radius": 0.01)"),
        has_text("species.a.density: the species together ask for 2000"));
    CHECK_THROWS_WITH(
        refusal(100, R"("density": 1e7, "radius": 0.01}, "b": {"density": 100, "radius": 0.01)"),
        has_text("ask for 1000.01 plants a square metre, and the limit is 1000"));
    CHECK_THROWS_WITH(refusal(100'000, R"("density": 1e5, "radius": 0.1)"), has_text("about 1e+11 plants"));
    CHECK_THROWS_WITH(
        refusal(16, R"("density": 2e5, "radius": 0.05, "groves": {"size": 1000, "spread": 300})"),
        has_text("any one spot, and the limit is 4e+06; lower its groves.spread"));
    CHECK_THROWS_WITH(refusal(16, R"("radius": 0.01, "pattern": {"grid": 0.04, "jitter": 500})"),
                      has_text("lower its pattern.jitter"));
    CHECK(refusal(5000, R"("density": 100, "radius": 1)").metres == Approx(12.75 * 2).margin(0.5));
}

TEST_CASE("A plateau painted exactly at a hard limit is inside it") {
    const auto [level, band] =
        GENERATE(table<int, std::string>({{51, R"({"max": 0.2})"},
                                          {51, R"({"min": 0.2})"},
                                          {153, R"({"min": 0.6, "max": 0.6})"},
                                          {204, R"({"min": 0.1, "max": 0.8, "fade": [0.1, 0]})"}}));
    MemoryFiles files;
    files.add("height.r32", painted(100, 2, [](double, double) { return 0; }));
    files.add("paint.r8", own_bytes(std::string(16, static_cast<char>(level))));
    const Garden garden(world_from(
        files, R"({"terrain": {"size": [100, 100], "heightmap": "height.r32"}, "maps": {"paint": "paint.r8"},
        "species": {"a": {"density": 1000, "radius": 0.1, "viability": {"paint": )" +
                   band + "}}}}"));
    CHECK(garden.count("a") == Approx(1000).epsilon(0.03));
}

TEST_CASE("A plateau painted exactly at a number in a comparison is neither above nor below it") {
    // As floats, 0.2 is a little more and 0.7 a little less.
    const std::string level = GENERATE("0.2", "0.7", "-0.2", "-0.7");
    const std::string test = fmt::format(
        "h <= {0} and h >= {0} and {0} <= h and {0} >= h and not (h < {0} or h > {0} or {0} < h or {0} > h)",
        level);
    MemoryFiles files;
    files.add("height.r32", painted(100, 2, [&](double, double) { return std::stod(level); }));
    const Garden garden(world_from(
        files, R"({"terrain": {"size": [100, 100], "heightmap": "height.r32"},
        "fields": {"h": "height", "at": ")" +
                   test + R"("}, "species": {"a": {"density": 1000, "radius": 0.1, "in": "at"}}})"));
    CHECK(garden.count("a") == Approx(1000).epsilon(0.03));
}

TEST_CASE("Plants get smaller beside a painted trail that is narrower than a metre") {
    MemoryFiles files;
    files.add("height.r32", painted(64, 2, [](double, double) { return 0; }));
    files.add("trail.r32", painted(64, 129, [](double x, double) { return x == 31 || x == 31.5 ? 1 : 0; }));
    const Garden garden(world_from(files, R"({"terrain": {"size": [64, 64], "heightmap": "height.r32"},
        "maps": {"trail": {"file": "trail.r32", "sampling": "vertex"}}, "species": {"a": {"density": 9000, "radius": 0.1,
        "viability": {"trail": false}, "scale": {"by": {"edge": {"curve": [[0, 0.2], [8, 1]]}}}}}})"));
    CHECK(garden.count("a") > 3000);
    CHECK(all_plants(garden, [&](const Plant& plant) {
        return garden.scale(plant) ==
               Approx(std::min(0.2 + 0.1 * std::abs(to_metres(plant.x) - 31.25), 1.0)).margin(0.1);
    }));
}

TEST_CASE("Very small scales are stored within 1 percent and one that cannot be is refused") {
    const Garden garden = dressed(R"("scale": {"base": 0.001, "young": 1, "old": 2})");
    CHECK(all_plants(garden, [&](const Plant& plant) {
        return garden.scale(plant) == Approx(0.001 + 0.0001 * garden.age(plant)).epsilon(0.01).scale(0);
    }));
    CHECK_THROWS_WITH(dressed(R"("scale": 0.01, "placed": [{"x": 1, "z": 1, "scale": 3}])"),
                      has_text("2.54"));
}
