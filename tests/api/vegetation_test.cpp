#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <thread>

#include "support/catch.h"
#include "worlds.h"

namespace vegbake::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Wanted>
std::vector<Plant> only(std::vector<Plant> plants, const Wanted& wanted) {
    std::erase_if(plants, [&](const Plant& plant) { return !wanted(plant); });
    return plants;
}

std::vector<Plant> inside(const std::vector<Plant>& plants, const Area& a) {
    return only(plants,
                [&](const Plant& p) { return p.x >= a.x0 && p.x < a.x1 && p.z >= a.z0 && p.z < a.z1; });
}

void run_on_threads(unsigned count, const std::function<void()>& work) {
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (unsigned i = 0; i < count; ++i) threads.emplace_back(work);
    for (std::thread& thread : threads) thread.join();
}

template <class Number>
constexpr bool names_a_cell = requires(const Vegetation& vegetation, Number at) {
    vegetation.in_cell(at, at);
};
static_assert(names_a_cell<int> && !names_a_cell<double> && !names_a_cell<float>);

TEST_CASE("a generated world equals the program's bake in plants and order and fingerprint") {
    const Sandbox box;
    const Vegetation baked = Vegetation::open(bake_world(box, "foliage.bin"));
    REQUIRE(everything(baked).size() > 2000);
    for (const Vegetation& grown : {generated_world(), Vegetation::generate(box.path("world.json"))}) {
        CHECK(grown.fingerprint() == baked.fingerprint());
        CHECK(grown.species() == baked.species());
        CHECK(grown.terrain() == Area{-100, -70, 156, 130});
        CHECK((everything(grown) == everything(baked)));
    }
}

TEST_CASE("any cell alone equals that cell of the bake") {
    const std::vector<Plant> all = everything(baked_world());
    for (int i = 0; i < 7; ++i) {
        const int x = i - 3, z = i * 2 % 5 - 2;
        const std::vector<Plant> expected = inside(all, {x * 64.0, z * 64.0, x * 64.0 + 64, z * 64.0 + 64});
        CHECK((generated_world().in_cell(x, z) == expected));
        CHECK((baked_world().in_cell(x, z) == expected));
    }
    CHECK(generated_world().in_cell(INT32_MAX, INT32_MIN).empty());
}

TEST_CASE("the seed and overrides act as the program's options and change the fingerprint") {
    const Sandbox box;
    const Vegetation baked =
        Vegetation::open(bake_world(box, "a.bin", {"--seed", "3", "--set", "species.pine.density=90"}));
    WorldOptions options;
    options.seed = 3;
    const std::uint64_t seeded = generated_world(options).fingerprint();
    options.overrides = {"species.pine.density=90"};
    CHECK(generated_world(options).fingerprint() == baked.fingerprint());
    CHECK((everything(generated_world(options)) == everything(baked)));

    FileSet files = world_files();
    files["maps/height.r8"][500] += 1;
    const std::uint64_t repainted = Vegetation::generate_memory(files, "world.json").fingerprint();
    CHECK(std::set{seeded, repainted, baked.fingerprint(), baked_world().fingerprint()}.size() == 4);
}

TEST_CASE("a bake of a region has only that region's plants and a fingerprint of its own") {
    const Sandbox box;
    const Vegetation part = Vegetation::open(bake_world(box, "a.bin", {"--region", "10,-20,90,70"}));
    CHECK((everything(part) == inside(everything(baked_world()), {10, -20, 90, 70})));
    CHECK(part.fingerprint() != baked_world().fingerprint());
}

TEST_CASE("rectangles and circles find what a search of every plant finds") {
    const std::vector<Plant> all = everything(baked_world());
    const Plant first = all[100], second = all[all.size() - 100];
    for (const Vegetation& vegetation : {baked_world(), generated_world()}) {
        for (const Area& area :
             {Area{first.x, first.z, second.x, second.z}, Area{-0.3, -64.5, 64.0001, 3},
              Area{-infinity, -1e300, infinity, 0}, Area{5, 5, 0, 0}, Area{500, 0, 600, 9}}) {
            CHECK((vegetation.in_area(area) == inside(all, area)));
        }
        for (const double radius : {0.0, 3.0, 70.0, infinity}) {
            const auto near = [&](const Plant& p) {
                return std::hypot(p.x - first.x, p.z - first.z) <= radius;
            };
            CHECK((vegetation.in_radius(first.x, first.z, radius) == only(all, near)));
        }
        const std::vector<Plant> rim = vegetation.in_radius(first.x - 3, first.z, 3);
        CHECK(std::count(rim.begin(), rim.end(), first) == 1);
    }
}

TEST_CASE("a key follows the formula and finds its plant and no other key finds any") {
    const std::vector<Plant> all = everything(baked_world());
    const std::vector<Key> keys = keys_of(all);
    const std::set<Key> known(keys.begin(), keys.end());
    REQUIRE(known.size() > 500);
    REQUIRE(known.size() == keys.size());
    for (const Vegetation& vegetation : {baked_world(), generated_world()}) {
        for (const Plant& plant : all) {
            REQUIRE(plant.key.has_value() == (vegetation.species()[plant.species].name != "fern"));
            if (!plant.key) continue;
            const auto x = static_cast<int>(std::floor((plant.x - 0.2) / 0.7));
            const auto z = static_cast<int>(std::floor((plant.z + 0.1) / 0.7));
            const Key key = x * 65536 + (z & 0xffff);
            REQUIRE((plant.key == key && vegetation.find(key) == plant));
            REQUIRE(vegetation.find(key + 1).has_value() == known.contains(key + 1));
        }
        CHECK_FALSE(vegetation.find(INT32_MIN));
    }
}

TEST_CASE("species carry what the rules say of them") {
    const Species pine = baked_world().species().at(2);
    CHECK(pine == Species{"pine",
                          "canopy",
                          1.5,
                          0.4,
                          3,
                          0,
                          {{"young", "s.glb", ""}, {"adult", "l.glb", "far.glb"}},
                          40,
                          90,
                          true,
                          R"({"wood":3})"});
}

TEST_CASE("bad input is an input error that says what is wrong") {
    const Sandbox box;
    FileSet files = world_files();
    files.erase("maps/height.r8");
    CHECK_THAT(failure_of([&] { Vegetation::generate_memory(files, "world.json"); }),
               has_text("input: ") && has_text("height.r8"));
    CHECK_THAT(failure_of([&] { Vegetation::open(box.path("none.bin")); }), has_text("none.bin"));
    CHECK_THAT(failure_of([] { Vegetation::open_memory({1, 2, 3}); }), has_text("input: the bake in memory"));
    CHECK_THAT(failure_of([] {
                   (void)baked_world().in_area({0, not_a_number, 1, 1});
               }),
               has_text("not a number"));
    CHECK_THAT(failure_of([] { (void)baked_world().in_radius(0, 0, -1); }), has_text("radius -1"));
}

TEST_CASE("a damaged cell fails alone") {
    const std::string text = read_whole(bake_world(Sandbox(), "foliage.bin"));
    std::vector<std::uint8_t> bytes(text.begin(), text.end());
    bytes[20] ^= 1;
    const Vegetation damaged = Vegetation::open_memory(bytes);
    CHECK_THAT(failure_of([&] { everything(damaged); }), has_text("input: "));
    CHECK((damaged.in_cell(1, 1) == baked_world().in_cell(1, 1)));
}

TEST_CASE("work runs on the caller's job system") {
    unsigned largest = 0;
    WorldOptions options;
    options.jobs = {3, [&](unsigned count, const std::function<void()>& work) {
                        largest = std::max(largest, count);
                        run_on_threads(count, work);
                    }};
    const Vegetation vegetation = generated_world(options);
    largest = 0;
    CHECK((everything(vegetation) == everything(baked_world())));
    CHECK(largest == 3);
}

TEST_CASE("a job system may run another query on the thread that waits") {
    std::function<void()> other_job;
    WorldOptions options;
    options.jobs = {2, [&](unsigned, const std::function<void()>& work) {
                        if (other_job) std::exchange(other_job, nullptr)();
                        work();
                    }};
    const Vegetation vegetation = generated_world(options);
    std::vector<Plant> inner;
    other_job = [&] { inner = everything(vegetation); };
    const std::vector<Plant> outer = everything(vegetation);
    CHECK((outer == everything(baked_world()) && inner == outer));
}

TEST_CASE("a cancelled call throws and spoils nothing") {
    std::atomic<bool> cancel = false;
    bool armed = false;
    WorldOptions options;
    options.jobs = {2, [&](unsigned, const std::function<void()>& work) {
                        if (armed) cancel = true;
                        work();
                    }};
    const Vegetation vegetation = generated_world(options);
    armed = true;
    CHECK(failure_of([&] { (void)vegetation.in_area(vegetation.terrain(), &cancel); }) == "cancelled");
    CHECK(failure_of([&] { (void)baked_world().in_cell(0, 0, &cancel); }) == "cancelled");
    CHECK(failure_of([&] { Vegetation::generate_memory(world_files(), "world.json", {}, &cancel); }) ==
          "cancelled");
    CHECK((everything(vegetation) == everything(baked_world())));
}

TEST_CASE("many threads share one world while some cancel and the cache is too small") {
    const std::vector<Plant> all = everything(baked_world());
    WorldOptions options;
    options.cache_bytes = 400'000;
    options.jobs = {2, run_on_threads};
    const Vegetation grown = generated_world(options);
    const Vegetation& baked = baked_world();
    HarvestServer server(grown);
    const Key key = keys_of(all).at(9);
    server.fell(key, 0);
    server.advance(100);
    const std::optional<Plant> respawned = baked.respawn(key, 1);

    std::atomic<int> next = 0, right = 0, wrong = 0;
    std::atomic<bool> cancel = false;
    run_on_threads(8, [&] {
        for (int i = next++; i < 48; i = next++) {
            const Area area{i * 37 % 200 - 100.0, i * 53 % 150 - 70.0, i * 37 % 200 - 40.0,
                            i * 53 % 150 - 20.0};
            cancel = i % 5 == 0;
            const std::string failure = failure_of([&] {
                const bool same = grown.in_area(area, i % 3 == 0 ? &cancel : nullptr) == inside(all, area) &&
                                  baked.in_area(area) == inside(all, area) && server.plant(key) == respawned;
                ++(same ? right : wrong);
            });
            if (failure != "none" && (failure != "cancelled" || i % 3 != 0)) ++wrong;
        }
    });
    CHECK(wrong == 0);
    CHECK(right >= 32);
}

TEST_CASE("lod splits at the species' distances") {
    const std::vector<Species> species{{.impostor_distance = 10, .cull_distance = 20}, {}};
    const std::vector<Plant> plants{
        {.x = 10.9}, {.x = 7, .y = 8}, {.x = 1, .z = -20}, {.x = 1e6, .species = 1}};
    using Indices = std::vector<std::size_t>;
    const LodSplit split = split_by_lod(species, plants, {.x = 1});
    CHECK(split.mesh == Indices{0, 3});
    CHECK(split.impostor == Indices{1});
    CHECK(split.culled == Indices{2});
    CHECK(split_by_lod(species, plants, {.x = 1, .distance_scale = 2}).impostor == Indices{2});
    CHECK_THAT(failure_of([&] { (void)split_by_lod(species, plants, {.quality = 2}); }), has_text("quality"));
    CHECK_THAT(failure_of([&] { (void)split_by_lod({}, plants, {}); }), has_text("only 0 are listed"));
}

TEST_CASE("quality keeps a prefix of each cell's species and every harvestable plant") {
    const std::vector<Plant> all = everything(baked_world());
    const auto harvestable = static_cast<double>(keys_of(all).size());
    for (const double quality : {0.0, 0.3, 0.7, 1.0}) {
        const LodSplit split =
            split_by_lod(baked_world().species(), all, {.quality = quality, .distance_scale = 1000});
        const double share = (static_cast<double>(split.mesh.size()) - harvestable) /
                             (static_cast<double>(all.size()) - harvestable);
        CHECK(share == Approx(quality).margin(0.04));
        const auto group = [&](std::size_t i) {
            return std::array<double, 3>{std::floor(all[i].x / 64), std::floor(all[i].z / 64),
                                         1.0 * all[i].species};
        };
        std::map<std::array<double, 3>, std::size_t> last_kept;
        for (const std::size_t i : split.mesh) last_kept[group(i)] = i;
        for (const std::size_t i : split.culled) REQUIRE((!all[i].key && i >= last_kept[group(i)]));
    }
}

}  // namespace
}  // namespace vegbake::test
