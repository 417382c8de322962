// Edits, locks, counts and budgets, as the library sees them.
#include <numeric>

#include "bake/baked.h"
#include "fields/surface.h"
#include "format/reader.h"
#include "support/catch.h"

using namespace vegbake::test;

namespace {

const std::string wood_rules = R"("shapes": {"valley": {"circle": [100, 100], "radius": 60}},
    "tiers": ["canopy", "ground"],
    "species": {
        "oak": {"density": 300, "radius": 1.6, "trunk_radius": 0.3, "shade_radius": 3, "scale": [0.7, 1.2], "harvest": true,
                "y_offset": -0.1, "rotation": {"wobble": 5}, "variants": ["a", "b"], "cost": 10},
        "fern": {"tier": "ground", "density": 3000, "radius": 0.3, "viability": {"shade": {"curve": [[0, 0.5], [1, 1]]}}},
        "rock": {"tier": "ground", "density": 100, "radius": 0.5, "scale": 1.5, "placed": [{"x": 90, "z": 90}, {"x": 5, "z": 5}]}})";

struct Wood {
    /// On a slope, whose heights are `lift` higher in the west.
    [[nodiscard]] std::shared_ptr<const World> load(const std::vector<std::string>& overrides = {},
                                                    double lift = 0) const {
        MemoryFiles all = files;
        all.add("height.r32",
                painted(200, 5, [&](double x, double z) { return 10 + x * z / 900 + (x < 100 ? lift : 0); }));
        return world_from(
            all, R"({"terrain": {"size": [200, 200], "heightmap": "height.r32"}, )" + wood_rules + "}",
            overrides);
    }
    [[nodiscard]] Garden grow(const std::vector<std::string>& overrides = {}, double lift = 0) const {
        return Garden(load(overrides, lift));
    }

    /// Bakes it into approved.bin.
    Garden approve(const std::vector<std::string>& overrides = {}) {
        files.add("approved.bin", own_bytes(bake_whole(load(overrides)).bytes));
        return grow(overrides);
    }

    MemoryFiles files;
};

std::string place_of(Point at) {
    return fmt::format("[{}, {}]", to_metres(at.x), to_metres(at.z));
}

const Plant& oak_near(const Garden& garden, Vec2 place) {
    const auto distance = [&](const Plant& plant) {
        return garden.species(plant).name == "oak" ? length(to_metres(plant.position()) - place) : 1e9;
    };
    return *std::min_element(garden.plants.begin(), garden.plants.end(),
                             [&](const Plant& a, const Plant& b) { return distance(a) < distance(b); });
}

/// All that a game sees of the plants in the valley, whatever their species' numbers.
std::set<std::string> valley_of(const Garden& garden, bool with_heights = true) {
    std::set<std::string> lines;
    for (const Plant& plant : garden.plants) {
        if (length(to_metres(plant.position()) - Vec2{100, 100}) > 60) continue;
        const Species& species = garden.species(plant);
        lines.insert(fmt::format("{} {} {} {} {} {} {} {} {} {} {}", species.salt,
                                 species.variants[plant.variant].asset, plant.x, with_heights ? plant.y : 0,
                                 plant.z, garden.scale(plant), plant.yaw, plant.tilt_x, plant.tilt_z,
                                 garden.age(plant), plant.color.r));
    }
    return lines;
}

double nearest_pair(const std::vector<Plant>& plants) {
    double nearest = 1e9;
    for_each_near_pair(plants, 500, [&](const Plant& a, const Plant& b) {
        nearest = std::min(nearest, metres_between(a, b));
    });
    return nearest;
}

const std::string lock_valley = R"(locked=[{"in": "valley", "from": "approved.bin"}])";

}  // namespace

TEST_CASE("Removing a plant changes nothing else, and the funnel counts it") {
    const Wood wood;
    const Garden before = wood.grow();
    const Plant oak = oak_near(before, {64, 64});
    const Garden after =
        wood.grow({fmt::format(R"(edits=[{{"remove": {}, "species": "oak"}}, {{"remove": [5, 5.1]}}])",
                               place_of({oak.x + 200, oak.z}))});
    const std::vector<Plant> changed = differences(before, after);
    REQUIRE(changed.size() == 2);
    CHECK(changed[0].position() == Point{5120, 5120});
    CHECK(changed[1] == oak);
    CHECK(after.funnel("oak").count(Outcome::Kind::removed) == 1);
    CHECK(after.funnel("oak").asked() == before.funnel("oak").asked());
}

TEST_CASE("A moved plant keeps its looks, stands on the ground and removes only what it would overlap") {
    const Wood wood;
    const Garden before = wood.grow();
    const Plant oak = oak_near(before, {30, 30}), other = oak_near(before, {150, 170});
    const Point to{other.x + 1024, other.z}, halfway{100'000, 20'000};
    const Garden after = wood.grow(
        {fmt::format(R"(edits=[{{"move": {}, "to": {}}}])", place_of(oak.position()), place_of(to))});
    Plant expected = oak;
    const Plant& moved = oak_near(after, to_metres(to));
    std::tie(expected.x, expected.y, expected.z) = std::tie(to.x, moved.y, to.z);
    CHECK(moved == expected);
    CHECK(position_of(moved).y == Approx(10 + to_metres(to.x) * to_metres(to.z) / 900 - 0.1).margin(0.8));
    CHECK(overlaps_in(after) == 0);
    CHECK(after.funnel("oak").count(Outcome::Kind::displaced) >= 1);
    for (const Plant& plant : differences(before, after)) {
        Garden pair = after;
        pair.plants = {plant, moved};
        CHECK((plant == oak || overlaps_in(pair) == 1));
    }

    const Garden twice =
        wood.grow({fmt::format(R"(edits=[{{"move": {0}, "to": {1}}}, {{"move": {1}, "to": {2}}}])",
                               place_of(oak.position()), place_of(halfway), place_of(to))});
    CHECK(oak_near(twice, to_metres(to)) == expected);
    CHECK(twice.funnel("oak").asked() == before.funnel("oak").asked());
}

TEST_CASE(
    "An edit with no plant is a warning, and a second edit of one place takes no second plant by accident") {
    const Wood wood;
    const std::string place = place_of(oak_near(wood.grow(), {64, 64}).position());
    const Baked baked = bake_whole(wood.load(
        {fmt::format(R"(edits=[{{"remove": {0}}}, {{"remove": {0}}}, {{"remove": [2e6, 0]}}])", place)}));
    REQUIRE(baked.result.warnings.size() == 2);
    CHECK_THAT(baked.result.warnings[0].message, has_text("edits[1]: no plant stands within 0.25 m of"));
    CHECK(baked.result.warnings[1].code == "stale_edit");
    CHECK(Reader(own_bytes(std::vector(baked.bytes)), "bake").header().alterations.edits.size() == 3);
    CHECK_THROWS_WITH(wood.load({R"(edits=[{"move": [1, 1], "to": [300, 1]}])"}),
                      has_text("to: it is off the terrain"));
    CHECK_THROWS_WITH(wood.load({R"(edits=[{"remove": [1, 1], "species": "oka"}])"}),
                      has_text(R"(did you mean "oak")"));
}

TEST_CASE("Locking a bake of the same rules changes no plant anywhere") {
    Wood wood;
    const Garden approved = wood.approve();
    const Garden locked = wood.grow({lock_valley});
    CHECK(differences(approved, locked).empty());
    CHECK(locked.funnel("oak").counts.at({Outcome::Kind::placed, Outcome::by_lock}) > 200);
    CHECK(static_cast<double>(locked.funnel("oak").asked()) ==
          Approx(approved.funnel("oak").asked()).epsilon(0.01));
}

TEST_CASE("A locked valley holds through any change of seed and rules and species, and others make room") {
    const std::vector<std::string> change = GENERATE(values<std::vector<std::string>>(
        {{"seed=9"},
         {"species.oak.density=900", "species.oak.y_offset=2", "species.fern.color=#102030"},
         {"species.rock.scale=[1, 1.4]", R"(species.oak.variants=["b", "c"])", "species.rock.placed=null"},
         {"species.oak=null", R"(species.ash={"density": 400, "radius": 2})"},
         {"species.fern=null",
          R"(species.bracken={"seed": "fern", "asset": "fern", "tier": "ground", "density": 50, "radius": 0.3})"},
         {R"(species.herb={"count": 20, "spacing": 10, "radius": 1})",
          R"(budget={"cell": 50, "cost": 1800})"}}));
    CAPTURE(change);
    Wood wood;
    const Garden approved = wood.approve();
    std::vector<std::string> overrides = change;
    overrides.push_back(lock_valley);
    const Garden locked = wood.grow(overrides);
    CHECK((valley_of(locked) == valley_of(approved)));
    CHECK((locked.spots() != approved.spots()));
    CHECK(overlaps_in(locked) == 0);
}

TEST_CASE("Locked plants follow ground that is raised or split another way") {
    Wood wood;
    const Garden approved = wood.approve();
    const Garden raised = wood.grow({lock_valley}, 7);
    CHECK((valley_of(raised, false) == valley_of(approved, false)));
    CHECK(differences(raised, wood.grow({}, 7)).empty());
    CHECK(differences(wood.grow({lock_valley, "terrain.surface=antidiagonal"}),
                      wood.grow({"terrain.surface=antidiagonal"}))
              .empty());
}

TEST_CASE("A lock outranks an edit, and is silent about one that it shows already") {
    Wood wood;
    const Garden first = wood.grow();
    const std::string removal =
        fmt::format(R"({{"remove": {}}})", place_of(oak_near(first, {100, 100}).position()));
    const std::string move =
        fmt::format(R"({{"move": {}, "to": [120, 120]}})", place_of(oak_near(first, {10, 190}).position()));
    const Garden approved = wood.approve({fmt::format("edits=[{}, {}]", removal, move)});
    const auto world =
        wood.load({lock_valley, fmt::format(R"(edits=[{}, {}, {{"remove": [90, 90]}}])", removal, move)});
    CHECK((Garden(world).spots() == approved.spots()));
    const std::vector<vegbake::Warning> warnings = bake_whole(world).result.warnings;
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(
        warnings[0].message,
        has_text("edits[2]: the edit at 90.00,90.00 does nothing, since it would change locked ground"));
}

TEST_CASE("Locking a bake with edits and a budget changes no plant anywhere") {
    Wood wood;
    std::vector<std::string> rules{
        R"(species.herb={"count": 30, "spacing": 6, "radius": 0.2})",
        R"(species.cone={"tier": "ground", "radius": 0.05, "parent": {"species": "oak", "count": 3, "rim": [0.2, 2.5]}})",
        R"(species.mould={"tier": "ground", "radius": 0.02, "parent": {"species": "cone", "count": 1, "top": true}})",
        R"(species.rock.placed=[{"x": 159, "z": 100, "scale": 4}])", "species.oak.harvest=null"};
    rules.emplace_back(GENERATE("seed=0", R"(budget={"cell": 50, "cost": 1500})"));
    CAPTURE(rules.back());

    // Oaks are removed, moved and moved twice, on either side of the border and across it.
    const Garden first = wood.grow(rules);
    const auto round = [](double bearing, double metres) {
        return Vec2{100, 100} + direction_of(bearing) * metres;
    };
    std::string edits = R"({"remove": [159, 100], "species": "rock"})";
    for (int i = 0; i < 18; ++i) {
        const std::string from = place_of(oak_near(first, round(20 * i + 5, 58.5 + i % 2 * 3)).position()),
                          via = place_of(to_units(round(20 * i + 11, 57))),
                          to = place_of(to_units(round(20 * i + 14, 59 + i / 2 % 2 * 2)));
        edits += i % 3 == 0   ? fmt::format(R"(, {{"remove": {}}})", from)
                 : i % 3 == 1 ? fmt::format(R"(, {{"move": {}, "to": {}}})", from, to)
                              : fmt::format(R"(, {{"move": {0}, "to": {1}}}, {{"move": {1}, "to": {2}}})",
                                            from, via, to);
    }
    const std::vector<Plant> herbs = first.of("herb");
    const auto outside =
        std::find_if(herbs.begin(), herbs.end(), [](const Plant& herb) { return herb.z < 30'000; });
    REQUIRE(outside != herbs.end());
    rules.push_back(
        fmt::format(R"(edits=[{}, {{"move": {}, "to": [100, 100]}}])", edits, place_of(outside->position())));

    const Garden approved = wood.approve(rules);
    rules.push_back(lock_valley);
    const auto world = wood.load(rules);
    CHECK(differences(approved, Garden(world)).empty());
    for (const vegbake::Warning& warning : bake_whole(world).result.warnings)
        CHECK(warning.code != "stale_edit");

    // What is regrown for the sake of the plants outside never shows, whatever the rules become.
    rules.insert(rules.end(), {"edits=null", "budget=null", "species.oak.density=500",
                               "species.fern.radius=0.35", "species.herb.count=90"});
    Garden changed = wood.grow(rules);
    CHECK((valley_of(changed) == valley_of(approved)));
    const std::set<Garden::Spot> spots = changed.spots();
    Garden locked = changed;
    locked.plants.clear();
    for (const Plant& plant : changed.plants) {
        const Point parent = plant.parent_position();
        if (length(to_metres(plant.position()) - Vec2{100, 100}) <= 60) {
            locked.plants.push_back(plant);
        } else if (plant.parent != 0) {
            CHECK(spots.contains({world->species[plant.parent_species()].name, parent.x, parent.z}));
        }
    }
    CHECK(overlaps_in(changed) == overlaps_in(locked));
    CHECK(changed.count("herb") == 90);
}

TEST_CASE("A lock does not make up for a counted plant that an edit took from it") {
    Wood wood;
    const std::string herb = R"(species.herb={"count": 30, "spacing": 15, "radius": 0.2})";
    const std::vector<Plant> herbs = wood.grow({herb}).of("herb");
    const auto inside = std::find_if(herbs.begin(), herbs.end(), [](const Plant& plant) {
        return length(to_metres(plant.position()) - Vec2{100, 100}) < 40;
    });
    REQUIRE(inside != herbs.end());
    const std::string edits = fmt::format(R"(edits=[{{"remove": {}}}])", place_of(inside->position()));
    const Garden approved = wood.approve({herb, edits});
    REQUIRE(approved.count("herb") == 29);
    CHECK(differences(approved, wood.grow({herb, edits, lock_valley})).empty());
    CHECK(differences(approved, wood.grow({herb, edits, R"(locked=[{"from": "approved.bin"}])"})).empty());
}

TEST_CASE("A locked child comes down to the ground when its parent outside the lock is gone") {
    Wood wood;
    std::vector<std::string> rules{
        "species.fern=null", R"(species.log={"density": 300, "radius": 0.3, "length": 8})",
        R"(species.cap={"radius": 0.05, "parent": {"species": "log", "count": 4, "top": true}})"};
    const Garden approved = wood.approve(rules);
    rules.push_back(lock_valley);
    CHECK(differences(approved, wood.grow(rules)).empty());
    rules.emplace_back("seed=3");
    const Garden locked = wood.grow(rules);
    const std::set<Garden::Spot> spots = locked.spots();
    int orphans = 0;
    for (const Plant& cap : locked.of("cap")) {
        const Point parent = cap.parent_position();
        if (spots.contains({"log", parent.x, parent.z})) continue;
        ++orphans;
        CHECK(cap.parent == 0);
        CHECK(1.0 * cap.y / height_units_per_metre ==
              Approx(surface_height(*locked.world, to_metres(cap.position()))).margin(0.01));
    }
    CHECK(orphans > 0);
}

TEST_CASE("A lock that cannot hold is refused") {
    Wood wood;
    wood.approve();
    CHECK_THROWS_WITH(wood.load({R"(locked=[{"from": "gone.bin"}])"}), has_text("gone.bin"));
    CHECK_THROWS_WITH(wood.load({R"(locked=[{"from": "height.r32"}])"}), has_text("height.r32"));
    CHECK_THROWS_WITH(wood.load({R"(locked=[{"from": "approved.bin", "in": "shade"}])"}),
                      has_text("is made from plants"));
    CHECK_THROWS_WITH(wood.load({lock_valley, "terrain.origin=[900, 900]", "species.rock.placed=null"}),
                      has_text("is not on this terrain"));
    CHECK_THROWS_WITH(wood.grow({lock_valley, "sync.cell=20"}), has_text("would share a network key"));
}

TEST_CASE("A count is met exactly at its spacing, and a larger one only adds") {
    const std::string rules =
        R"("tiers": ["canopy", "ground"], "species": {"oak": {"density": 200, "radius": 2, "shade_radius": 3},
        "herb": {"tier": "ground", "count": 25, "spacing": 60, "radius": 0.5, "placed": [{"x": 300, "z": 300}],
                 "viability": {"x": {"min": 100}, "shade": {"max": 0.1}}}})";
    const Garden garden(plane(600, rules)), more(plane(600, rules, {"species.herb.count=30"}));
    CHECK(garden.count("herb") == 25);
    CHECK(more.count("herb") == 30);
    CHECK(nearest_pair(more.of("herb")) >= 60);
    CHECK(differences(garden, more).size() == 5);
    CHECK(overlaps_in(more) == 0);
    for (const Plant& herb : more.of("herb")) CHECK(to_metres(herb.x) >= 100);
    CHECK(garden.count("oak") == Garden(plane(600, rules, {"species.herb.count=1"})).count("oak"));
}

TEST_CASE("A count that cannot be met says how many fit, and so many do") {
    const std::string rules = R"("species": {"herb": {"count": 500, "spacing": 50, "radius": 3}})";
    std::string message;
    try {
        const Garden garden(plane(200, rules));
    } catch (const vegbake::Error& error) {
        message = error.what();
    }
    REQUIRE_THAT(message, has_text(" of 500 fit"));
    const int fit = std::stoi(message.substr(message.find("only ") + 5));
    CHECK(fit >= 12);
    CHECK(Garden(plane(200, rules, {fmt::format("species.herb.count={}", fit)})).count("herb") == fit);
    CHECK_THROWS_WITH(plane(200, rules, {"species.herb.density=5"}), has_text("takes the place of"));
}

TEST_CASE("A spacing keeps a species with a density apart and no other away") {
    const Garden garden(plane(
        400,
        R"("species": {"shy": {"density": 15, "spacing": 12, "radius": 0.2, "placed": [{"x": 200, "z": 200}]},
        "grass": {"density": 2000, "radius": 0.2}})"));
    CHECK(nearest_pair(garden.of("shy")) >= 12);
    CHECK(garden.count("shy") == Approx(15 * 16).epsilon(0.2));
    CHECK(garden.count("grass") == Approx(2000 * 16).epsilon(0.02));
}

TEST_CASE("A budget holds in every cell, takes species in their order, and leaves a subset") {
    const Wood wood;
    const Garden free = wood.grow();
    const double cost = GENERATE(1300, 1010);
    const auto grow = [&](int seed) {
        return wood.grow(
            {fmt::format(R"(budget={{"cell": 50, "cost": {}, "thin": ["rock", "fern", "oak"]}})", cost),
             "species.rock.cost=3", fmt::format("seed={}", seed)});
    };
    // What one seed spends varies by over a hundredth.
    constexpr int seeds = 8;
    double total = 0;
    for (int seed = 0; seed < seeds; ++seed) {
        const Garden garden = grow(seed);
        std::map<std::pair<int, int>, double> sums;
        for (const Plant& plant : garden.plants)
            sums[{plant.x / 51'200, plant.z / 51'200}] += garden.species(plant).cost;
        for (const auto& [cell, sum] : sums) {
            CHECK(sum <= cost);
            total += sum;
        }
    }
    CHECK(total / seeds > (0.93 - 0.02) * 16 * cost);  // 2% is kept for moves.
    const Garden thinned = grow(0);
    CHECK(differences(free, thinned).size() == free.plants.size() - thinned.plants.size());
    CHECK(thinned.count("oak") == free.count("oak"));
    CHECK(thinned.count("rock") / free.count("rock") < thinned.count("fern") / free.count("fern"));
    CHECK(thinned.count("rock") >= 2);
    CHECK(thinned.funnel("fern").count(Outcome::Kind::budget) ==
          free.of("fern").size() - thinned.of("fern").size());
}

TEST_CASE("A budget saves the cost of the children that go with a parent") {
    const Garden garden(
        plane(128, R"("tiers": ["canopy", "ground"], "budget": {"cell": 32, "cost": 60, "thin": "oak"},
        "species": {"oak": {"density": 200, "radius": 1},
                    "cone": {"tier": "ground", "radius": 0.05, "parent": {"species": "oak", "count": 6, "rim": [0.5, 3]}}})"));
    std::map<std::pair<int, int>, int> sums;
    for (const Plant& plant : garden.plants) ++sums[{plant.x / 32'768, plant.z / 32'768}];
    for (const auto& [cell, sum] : sums) CHECK(sum <= 60);
    CHECK(garden.plants.size() > 16 * 45);
}

TEST_CASE("A budget shows no step at the border of a cell") {
    // Trees take most of the budget in the west, so the grass is thinned there and not in the east.
    const Garden garden(
        plane(256, R"("fields": {"west": "x < 128"}, "budget": {"cell": 128, "cost": 17000, "thin": "grass"},
        "species": {"tree": {"density": 80, "radius": 0.1, "in": "west", "cost": 100}, "grass": {"density": 10000, "radius": 0.05}})"));
    std::vector<double> strips(32);
    for (const Plant& plant : garden.of("grass")) ++strips[plant.x / 8192];
    CHECK(strips[0] < 0.4 * strips[31]);
    CHECK(strips[16] / strips[15] == Approx(1).margin(0.2));
}

TEST_CASE("Under a budget a removed plant is not spent on others") {
    const Wood wood;
    const std::string budget = R"(budget={"cell": 50, "cost": 1200})";
    const Garden before = wood.grow({budget});
    CHECK(
        differences(before, wood.grow({budget, fmt::format(R"(edits=[{{"remove": {}}}])",
                                                           place_of(oak_near(before, {70, 70}).position()))}))
            .size() == 1);
}

TEST_CASE("Under a budget an edit takes the nearest plant that is left, and says if there is none") {
    const std::string rules = R"("species": {"grass": {"density": 30000, "radius": 0.05}})",
                      budget = R"(budget={"cell": 16, "cost": 400})";
    const Garden all(plane(32, rules)), thinned(plane(32, rules, {budget}));
    const auto left_near = [&](const Plant& plant) {
        std::vector<Plant> near;
        std::copy_if(thinned.plants.begin(), thinned.plants.end(), std::back_inserter(near),
                     [&](const Plant& other) { return metres_between(plant, other) <= 0.25; });
        return near;
    };
    const std::vector<Plant> gone = differences(all, thinned);
    const auto gone_with = [&](std::size_t neighbours) {
        return *std::find_if(gone.begin(), gone.end(),
                             [&](const Plant& plant) { return left_near(plant).size() == neighbours; });
    };
    const auto edited = [&](const std::string& edit) {
        return plane(32, rules, {budget, "edits=[{" + edit + "}]"});
    };
    const Plant beside = gone_with(1), alone = gone_with(0);
    CHECK((differences(thinned, Garden(edited(R"("remove": )" + place_of(beside.position())))) ==
           left_near(beside)));

    const auto idle = edited(R"("remove": )" + place_of(alone.position()));
    CHECK(differences(thinned, Garden(idle)).empty());
    CHECK_THAT(bake_whole(idle).result.warnings.at(0).message, has_text("the budget has taken the plant at"));

    // A plant that was moved before there was a budget stays where it was put.
    const Garden moved(edited(R"("to": [8, 8], "move": )" + place_of(alone.position())));
    CHECK(moved.spots().contains({"grass", 8192, 8192}));
}

TEST_CASE("A move into a full cell of the budget takes no other plant, and too many are refused") {
    const std::string rules = R"("budget": {"cell": 50, "cost": 1000, "thin": "grass"}, "species": {
        "oak": {"density": 100, "radius": 0.01, "cost": 10}, "grass": {"density": 6000, "radius": 0.01}})";
    const Garden before(plane(100, rules));
    std::vector<Plant> oaks = before.of("oak");
    std::erase_if(oaks, [](const Plant& oak) { return oak.x < 51'200; });
    const auto moving = [&](std::size_t count) {
        std::string edits;
        for (std::size_t i = 0; i < count; ++i)
            edits +=
                fmt::format(R"({{"move": {}, "to": [{}, 20]}},)", place_of(oaks.at(i).position()), 10 + i);
        return plane(100, rules, {"edits=[" + edits + "]"});
    };
    CHECK(differences(before, Garden(moving(2))).size() == 4);
    CHECK_NOTHROW(bake_whole(moving(2)));
    CHECK_THROWS_WITH(bake_whole(moving(30)),
                      has_text("with the plants that edits move in") && has_text("\n  0,0,50,50 costs "));
}

TEST_CASE("A budget leaves a subset of the bake with the same edits") {
    const Wood wood;
    const std::string
        cone =
            R"(species.cone={"tier": "ground", "radius": 0.4, "parent": {"species": "oak", "count": 8, "rim": [0.5, 3]}})",
        budget = R"(budget={"cell": 50, "cost": 1500, "thin": ["cone", "fern"]})";
    const Garden before = wood.grow({cone, budget});
    const std::string edits = fmt::format(R"(edits=[{{"move": {}, "to": [130, 130], "species": "oak"}}])",
                                          place_of(oak_near(before, {70, 70}).position()));
    const Garden all = wood.grow({cone, edits}), thinned = wood.grow({cone, edits, budget});
    CHECK(differences(all, thinned).size() == all.plants.size() - thinned.plants.size());
    CHECK(thinned.count("cone") <= before.count("cone"));
}

TEST_CASE("A move that breaks a spacing is refused, unless the other plant is removed") {
    const std::string rules = R"("species": {"herb": {"count": 2, "spacing": 40, "radius": 0.2}})";
    const std::vector<Plant> herbs = Garden(plane(200, rules)).plants;
    const Point other = herbs[1].position(), to{other.x + (other.x < 100'000 ? 10'240 : -10'240), other.z};
    const std::string move =
        fmt::format(R"({{"move": {}, "to": {}}})", place_of(herbs[0].position()), place_of(to));
    CHECK_THROWS_WITH(Garden(plane(200, rules, {"edits=[" + move + "]"})),
                      has_text("is 10.00 m from the one at") && has_text("their spacing is 40 m"));
    CHECK(Garden(plane(200, rules, {fmt::format(R"(edits=[{}, {{"remove": {}}}])", move, place_of(other))}))
              .count("herb") == 1);
}

TEST_CASE("A budget that no thinning can meet fails the bake and a game's cell, and names the cells") {
    const auto world = Wood().load({R"(budget={"cell": 100, "cost": 50})"});
    CHECK_THROWS_WITH(bake_whole(world),
                      has_text("cost more than 50 in 4 cells") && has_text("\n  100,0,200,100 costs "));
    CHECK_THROWS_WITH(Forest(world).cell({0, 0}), has_text("0,0,100,100 costs "));
}

TEST_CASE("The stated reach is true of a row along a path, and names the rule that sets it") {
    const std::string rules = R"("shapes": {"r": {"line": [[10, 10], [300, 200], [900, 300]], "width": 4}},
        "species": {"a": {"radius": 1, "pattern": {"along": "r", "spacing": 8}}})";
    const auto world = plane(1024, rules);
    double furthest = 0;
    for (const Plant& plant : differences(
             Garden(world), Garden(plane(1024, rules, {"shapes.r.line=[[13, 10], [300, 200], [900, 300]]"}))))
        furthest = std::max(furthest, to_metres(plant.x) - 10);
    CHECK(furthest > 800);
    CHECK(stated_reach(*world).reach.metres >= furthest);
    CHECK(stated_reach(*world).rule == "species.a.pattern.along");
    CHECK(stated_reach(
              *plane(1024,
                     R"("species": {"a": {"density": 9, "radius": 1}, "b": {"density": 9, "radius": 9}})"))
              .rule == "species.b.radius");
}
