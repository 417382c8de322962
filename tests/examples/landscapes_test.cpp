// The two examples show what their pictures promise.
#include "fields/surface.h"
#include "grown.h"
#include "image/read.h"

namespace vegbake::test {
namespace {

impl::Rect rect_of(double x0, double z0, double x1, double z1) {
    return {impl::to_units(x0), impl::to_units(z0), impl::to_units(x1), impl::to_units(z1)};
}

impl::Raster channel_of(const std::string& path, const std::optional<std::string>& channel) {
    const impl::MapRequest request{{.path = path, .channel = channel}};
    const impl::MapResult result = impl::read_maps(impl::DiskFiles(), {&request, 1})[0];
    REQUIRE(result.error.value_or("").empty());
    return result.raster;
}

bool same_samples(const impl::Raster& a, const impl::Raster& b) {
    if (a.width != b.width || a.height != b.height) return false;
    for (int i = 0; i < a.width * a.height; ++i) {
        if (a.at(i % a.width, i / a.width) != b.at(i % a.width, i / a.width)) return false;
    }
    return true;
}

/// The ground's rise per metre along a direction, over 8 m.
double rise_at(const impl::World& world, const Specimen& plant, impl::Vec2 direction) {
    const impl::Vec2 place{plant.x, plant.z};
    return (surface_height(world, place + direction * 4) - surface_height(world, place - direction * 4)) / 8;
}

/// Some hundreds of a stand's plants, for checks that take long.
Stand sample_of(const Stand& stand) {
    Stand some;
    for (std::size_t i = 0; i < stand.size(); i += 1 + stand.size() / 300) some.push_back(stand[i]);
    return some;
}

void check_mountain_woods(const Grown& valley, double tree_line) {
    const impl::World& world = *valley.world;
    Stand trees;
    for (const char* name : {"spruce", "larch", "beech", "willow"}) {
        trees.insert(trees.end(), valley[name].begin(), valley[name].end());
    }
    CHECK(mean(trees, [&](auto& p) { return p.y > tree_line + 60; }) < 0.001);
    CHECK(mean(valley["dwarf_pine"], &Specimen::y) > mean(valley["larch"], &Specimen::y));
    CHECK(mean(valley["larch"], &Specimen::y) > mean(valley["beech"], &Specimen::y) + 20);

    const auto rise_to_north = [&](const Specimen& p) { return rise_at(world, p, {0, -1}); };
    CHECK(mean(valley["beech"], rise_to_north) > mean(valley["spruce"], rise_to_north) + 0.2);
    CHECK(mean(valley["larch"], rise_to_north) > mean(valley["spruce"], rise_to_north) + 0.2);

    const auto steepness = [&](const Specimen& p) {
        return std::hypot(rise_at(world, p, {1, 0}), rise_to_north(p));
    };
    CHECK(mean(trees, [&](auto& p) { return steepness(p) > 1.43; }) < 0.001);  // 55 degrees.
    CHECK(mean(valley["rubble"], steepness) > 2 * mean(valley["reed"], steepness));

    // Streams lie lower than their banks, so leaning toward one is leaning downhill.
    for (const char* name : {"willow", "reed"}) {
        const Stand leaning = those(valley[name], [](auto& p) { return length(p.lean) > 5; });
        CHECK(leaning.size() > valley[name].size() / 2);
        CHECK(mean(leaning, [&](auto& p) { return rise_at(world, p, p.lean * (1 / length(p.lean))) < 0; }) >
              0.7);
    }
    // No crown is wider than 7 m, but a few ferns stand under trees outside the baked strip.
    const Measure to_tree = distance_to(trees);
    CHECK(mean(sample_of(valley["fern"]), [&](auto& p) { return to_tree(p) < 7; }) > 0.98);
}

}  // namespace

TEST_CASE("the island bakes as it is checked out with every species and no warning") {
    const Sandbox folder;
    const Run bake = folder.vegbake({source_path("examples/island/world.json"), "-o", "island.bin",
                                     "--preview", "island.png", "--strict"});
    INFO(bake.err);
    CHECK(bake.status == 0);
    CHECK(folder.read("island.png").size() > 100'000);
}

TEST_CASE("the island's trees keep off its road and out of its waters") {
    const Grown island(source_path("examples/island/world.json"), rect_of(300, 400, 800, 900));
    const impl::Raster road = channel_of(source_path("examples/island/splat.png"), "b");
    const impl::Raster river = channel_of(source_path("examples/island/river.png"), {});
    for (const char* name : {"oak", "birch", "willow", "hazel"}) {
        for (const impl::Raster* map : {&road, &river}) {
            CHECK(most(island[name], [&](auto& p) {
                      return map->at(impl::round_to_int(p.x), impl::round_to_int(p.z));
                  }) < 0.75);
        }
        CHECK(least(island[name], [&](auto& p) { return surface_height(*island.world, {p.x, p.z}); }) >= 0);
    }
    CHECK(mean(island["pine"], &Specimen::y) > mean(island["willow"], &Specimen::y) + 5);
}

TEST_CASE("the alpine rules make mountain woods of the example's heights") {
    check_mountain_woods(Grown(source_path("examples/alpine/world.json"), rect_of(900, 200, 1300, 1900)),
                         1600);
}

TEST_CASE("the alpine rules make mountain woods of bevy_terrain") {
    const std::optional<std::string> heights = public_data("terrains/bevy_terrain/height_0_0.png");
    if (!heights) return;
    const Sandbox folder;
    const std::string rules = fmt::format(R"({{ "include": ["{}"],
        "terrain": {{ "size": [2048, 2048], "heightmap": {{ "file": "{}", "range": [1280, 1900] }} }} }})",
                                          source_path("examples/alpine/species.json"), *heights);
    check_mountain_woods(Grown(folder.write("world.json", rules), rect_of(800, 200, 1200, 1900)), 1600);
}

TEST_CASE("the generator makes the committed maps") {
    const Sandbox folder;
    REQUIRE(folder.shell("make_example island island && make_example alpine alpine").status == 0);
    const auto check = [&](const std::string& name, const std::optional<std::string>& channel) {
        CAPTURE(name);
        CHECK(same_samples(channel_of(folder.path(name), channel),
                           channel_of(source_path("examples/" + name), channel)));
    };
    for (const char* name : {"island/height.png", "island/river.png", "alpine/height.png"}) check(name, {});
    for (const char* channel : {"r", "g", "b"}) {
        check("island/splat.png", channel);
        check("island/regions.png", channel);
    }
}

TEST_CASE("a generated mainland grows the island's plants beyond the island's size") {
    const Sandbox folder;
    REQUIRE(folder.shell("make_example mainland large 2000 1001").status == 0);
    const Grown mainland(folder.path("large/world.json"), rect_of(1400, 1400, 1700, 1700));
    for (const char* name : {"oak", "pine", "willow", "fern", "stone"}) CHECK(mainland[name].size() > 10);
}

}  // namespace vegbake::test
