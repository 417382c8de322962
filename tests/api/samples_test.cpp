// Every C++ sample of docs/library.md and docs/harvest.md, compiled and run.
#include <future>

#include "support/catch.h"
#include "worlds.h"

namespace vegbake::test {
namespace {

std::string without_spaces(std::string text) {
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n' || letter == '\r'; });
    return text;
}

TEST_CASE("every C++ sample in the docs is in this file") {
    const std::string compiled = without_spaces(read_whole(source_path("tests/api/samples_test.cpp")));
    const std::string fence = "```cpp";
    for (const char* page : {"docs/library.md", "docs/harvest.md"}) {
        const std::string text = read_whole(source_path(page));
        REQUIRE(text.find(fence) != std::string::npos);
        for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
            at += fence.size();
            const std::string sample = text.substr(at, text.find("```", at) - at);
            INFO(page << sample);
            CHECK((compiled.find(without_spaces(sample)) != std::string::npos));
        }
    }
}

TEST_CASE("the library's samples do what its page says") {
    const Sandbox box;
    const std::string bake_path = bake_world(box, "foliage.bin"), rules_path = box.path("world.json");
    const vegbake::Vegetation baked = vegbake::Vegetation::open(bake_path);
    const vegbake::Vegetation grown = vegbake::Vegetation::generate(rules_path);
    const bool same_world = baked.fingerprint() == grown.fingerprint();
    CHECK(same_world);

    vegbake::WorldOptions options;
    options.jobs.workers = 4;
    options.jobs.run = [](unsigned count, const std::function<void()>& work) {
        std::vector<std::future<void>> jobs;
        for (unsigned i = 1; i < count; ++i) jobs.push_back(std::async(std::launch::async, work));
        work();
        for (const std::future<void>& job : jobs) job.wait();
    };
    const vegbake::Vegetation vegetation = vegbake::Vegetation::generate(rules_path, options);
    std::map<std::string, int> drawn;
    const auto draw = [&](const std::string& asset, const Plant&) { ++drawn[asset]; };
    for (const vegbake::Plant& plant : vegetation.in_cell(0, 0)) {
        const vegbake::Species& species = vegetation.species()[plant.species];
        draw(species.variants[plant.variant].asset, plant);
    }
    CHECK(drawn["l.glb"] > 0);

    std::vector<Plant> plants;
    const double x = 0, z = 0;
    for (const bool left : {true, false}) {
        const std::atomic<bool> player_left = left;
        try {
            plants = vegetation.in_radius(x, z, 200, &player_left);
        } catch (const vegbake::Error& error) {
            if (error.kind() != vegbake::Error::Kind::cancelled) throw;
        }
        CHECK(plants.empty() == left);
    }

    const vegbake::View view{.x = 10, .y = 2, .z = 30, .quality = 0.5};
    const vegbake::LodSplit split = vegbake::split_by_lod(vegetation.species(), plants, view);
    for (const std::size_t i : split.impostor) {
        const vegbake::Species& species = vegetation.species()[plants[i].species];
        draw(species.variants[plants[i].variant].impostor, plants[i]);
    }
    CHECK(drawn["far.glb"] > 0);
}

TEST_CASE("the harvest samples do what their page says") {
    const Sandbox box;
    const std::string save_path = box.path("a.save");
    const Vegetation& vegetation = baked_world();
    const std::vector<Key> requests{keys_of(vegetation.in_cell(0, 0)).at(0), INT32_MIN};
    const double x = 0, z = 0, now = 0;
    std::vector<Key> rewarded, hidden;
    const auto reward = [&](Key key) { rewarded.push_back(key); };
    const auto redraw = [&](Key key, const std::optional<Plant>& plant) {
        if (!plant) hidden.push_back(key);
    };
    const auto ask_for_snapshot = [] { FAIL("no message is lost here"); };

    HarvestClient client(vegetation);
    const auto send = [&](const std::vector<std::uint8_t>& message) {
        const vegbake::Receipt receipt = client.receive(message);
        if (receipt.outcome == vegbake::Receipt::Outcome::needs_snapshot) ask_for_snapshot();
        for (const vegbake::Key key : receipt.changed) redraw(key, client.plant(key));
    };
    vegbake::HarvestServer server(vegetation);
    vegbake::Feed feed;
    send(server.snapshot(feed, {x - 500, z - 500, x + 500, z + 500}));
    for (const vegbake::Key key : requests) {
        if (server.fell(key, now)) reward(key);
    }
    server.advance(now);
    const std::vector<std::uint8_t> delta = server.delta(feed);
    if (!delta.empty()) send(delta);
    CHECK(rewarded == std::vector{requests[0]});
    CHECK(hidden == rewarded);

    server.save(save_path, now);
    vegbake::HarvestServer resumed = vegbake::HarvestServer::resume(vegetation, save_path, 0);
    CHECK(resumed.hash() == client.hash());
}

}  // namespace
}  // namespace vegbake::test
