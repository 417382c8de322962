// What users stored with a release must open whole in every later one.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/sandbox.h"
#include "vegbake/vegbake.h"

using namespace vegbake;
using namespace vegbake::test;

namespace {

std::string from_release(int release, const std::string& name) {
    return source_path("tests/fixtures/released/" + std::to_string(release) + "/" + name);
}

auto every_release() {
    return Catch::Generators::values({1, 2});
}

}  // namespace

TEST_CASE("an instance file of any release exports as it did then") {
    const int release = GENERATE(every_release());
    CAPTURE(release);
    const Sandbox box;
    REQUIRE(box.vegbake({"export", from_release(release, "foliage.bin"), "-o", "now.csv"}).status == 0);
    CHECK(box.read("now.csv") == read_whole(from_release(release, "foliage.csv")));
}

TEST_CASE("info says of release 2's bake and thinned export all that it said then") {
    const std::string name = GENERATE("foliage", "thinned");
    const Sandbox box;
    const nlohmann::json then = nlohmann::json::parse(read_whole(from_release(2, name + ".json"))).flatten();
    const nlohmann::json now =
        nlohmann::json::parse(box.vegbake({"info", from_release(2, name + ".bin"), "--json"}).out).flatten();
    for (const auto& item : then.items()) {
        CAPTURE(name, item.key());
        CHECK(now.at(item.key()) == item.value());
    }
}

TEST_CASE("shards of release 2 merge into its whole bake") {
    const Sandbox box;
    REQUIRE(box.vegbake(
                   {"merge", from_release(2, "shard_0.bin"), from_release(2, "shard_1.bin"), "-o", "now.bin"})
                .status == 0);
    CHECK(box.read("now.bin") == read_whole(from_release(2, "foliage.bin")));
}

TEST_CASE("an instance file of release 2 keeps a species' own seed") {
    const Sandbox box;
    box.write("height.r8", read_whole(from_release(2, "height.r8")));
    box.write("world.json", R"({
        "terrain": {"size": [96, 80], "origin": [-32, -16], "heightmap": {"file": "height.r8", "range": [0, 100]}},
        "species": {"metal": {"seed": "iron", "count": 6, "radius": 0.3}}})");
    REQUIRE(box.vegbake({"world.json", "-o", "now.bin"}).status == 0);
    CHECK_THAT(box.vegbake({"diff", from_release(2, "foliage.bin"), "now.bin"}).out,
               has_text("metal: was named ore"));
}

// This alone may go, when the placement revision is raised.
TEST_CASE("the rules of release 2 give the same plants, also with some ground locked to its bake") {
    const std::string ground = GENERATE("x < -100", "x < 0", "x > 0", "z < 0");
    CAPTURE(ground);
    const Sandbox box;
    const std::string lock =
        R"(locked=[{"in": "approved", "from": ")" + from_release(2, "foliage.bin") + R"("}])";
    REQUIRE(box.vegbake({"bake", from_release(2, "world.json"), "-o", "now.bin", "--set", lock, "--set",
                         "fields.approved=" + ground})
                .status == 0);
    REQUIRE(box.vegbake({"export", "now.bin", "-o", "now.csv"}).status == 0);
    CHECK(box.read("now.csv") == read_whole(from_release(2, "foliage.csv")));
}

TEST_CASE("an instance file of release 2 keeps its links to parents, which an export leaves out") {
    const Vegetation vegetation = Vegetation::open(from_release(2, "foliage.bin"));
    const std::vector<Plant> plants = vegetation.in_area(vegetation.terrain());
    const auto name_of = [&](const Plant& plant) { return vegetation.species()[plant.species].name; };
    int mushrooms = 0;
    for (const Plant& child : plants) {
        REQUIRE(child.parent.has_value() == (name_of(child) == "mushroom"));
        if (!child.parent) continue;
        ++mushrooms;
        CHECK(std::ranges::any_of(plants, [&, parent = *child.parent](const Plant& plant) {
            return name_of(plant) == "log" && plant.x == parent.x && plant.z == parent.z;
        }));
    }
    CHECK(mushrooms == 9);
}

TEST_CASE("a harvest save of any release resumes with its felled and respawned plants and its timers") {
    const int release = GENERATE(every_release());
    CAPTURE(release);
    // The first ten oaks were felled at 0 s and came back. The next ten were felled at 150 s, and it was
    // saved at 180 s.
    const Vegetation vegetation = Vegetation::open(from_release(release, "foliage.bin"));
    const HarvestServer server =
        HarvestServer::resume(vegetation, from_release(release, "harvest.save"), 1000);
    int oaks = 0;
    for (const Plant& plant : vegetation.in_area(vegetation.terrain())) {
        if (vegetation.species()[plant.species].name != "oak") continue;
        const int batch = oaks++ / 10;
        const Key key = plant.key.value();
        CHECK(server.state(key) == KeyState{batch == 0 ? 1U : 0U, batch == 1});
        CHECK(server.respawn_time(key) == (batch == 1 ? std::optional(1070.0) : std::nullopt));
    }
    CHECK(oaks > 20);
}

TEST_CASE("a save of release 1 follows a species that is renamed with its old name as seed") {
    // Plants have moved since, so the old ones are placed by hand.
    const Sandbox box;
    const Vegetation old = Vegetation::open(from_release(1, "foliage.bin"));
    std::string places = "x,z\n";
    for (const Plant& plant : old.in_area(old.terrain())) {
        if (old.species()[plant.species].name == "oak")
            places += std::to_string(plant.x) + "," + std::to_string(plant.z) + "\n";
    }
    box.write("oaks.csv", places);
    box.write("height.r8", read_whole(from_release(1, "height.r8")));
    box.write("world.json", R"({
        "terrain": {"size": [96, 80], "origin": [-32, -16], "heightmap": {"file": "height.r8", "range": [0, 100]}},
        "species": {"quercus": {"seed": "oak", "radius": 0.1, "placed": "oaks.csv",
                                "harvest": {"respawn": {"delay": 100}}}}})");
    REQUIRE(box.vegbake({"world.json", "-o", "now.bin"}).status == 0);
    CHECK(box.vegbake({"migrate", from_release(1, "harvest.save"), "now.bin"}).out == "20 kept, 0 lost\n");
    const std::string diff = box.vegbake({"diff", from_release(1, "foliage.bin"), "now.bin"}).out;
    CHECK_THAT(diff, has_text("quercus: was named oak"));
}

TEST_CASE("a rule file of any release bakes without a warning") {
    const int release = GENERATE(every_release());
    CAPTURE(release);
    const Sandbox box;
    CHECK(box.vegbake({"bake", from_release(release, "world.json"), "-o", "now.bin", "--strict"}).status ==
          0);
}

TEST_CASE(
    "locking the terrain to a bake of any release keeps its forest, and migrate then keeps all of its save") {
    const int release = GENERATE(every_release());
    CAPTURE(release);
    const Sandbox box;
    const std::string lock = R"(locked=[{"from": ")" + from_release(release, "foliage.bin") + R"("}])";
    REQUIRE(
        box.vegbake({"bake", from_release(release, "world.json"), "-o", "now.bin", "--strict", "--set", lock})
            .status == 0);
    REQUIRE(box.vegbake({"export", "now.bin", "-o", "now.csv"}).status == 0);
    CHECK(box.read("now.csv") == read_whole(from_release(release, "foliage.csv")));

    CHECK_THAT(
        box.vegbake({"migrate", from_release(release, "harvest.save"), "now.bin", "-o", "now.save"}).out,
        has_text("20 kept, 0 lost"));
    const Vegetation then = Vegetation::open(from_release(release, "foliage.bin")),
                     now = Vegetation::open(box.path("now.bin"));
    const HarvestServer old_server = HarvestServer::resume(then, from_release(release, "harvest.save"), 1000);
    const HarvestServer server = HarvestServer::resume(now, box.path("now.save"), 1000);
    for (const Plant& plant : then.in_area(then.terrain())) {
        if (!plant.key) continue;
        CHECK(server.state(*plant.key) == old_server.state(*plant.key));
        CHECK(server.respawn_time(*plant.key) == old_server.respawn_time(*plant.key));
    }
}
