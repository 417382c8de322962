#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "support/catch.h"
#include "worlds.h"

namespace vegbake::test {
namespace {

using Outcome = Receipt::Outcome;

/// A client on a channel that drops out, loses messages and repeats old ones.
struct Unlucky {
    explicit Unlucky(const Vegetation& vegetation) : client(vegetation), area(vegetation.terrain()) {}

    void deliver(const std::vector<std::uint8_t>& message) {
        const Receipt receipt = client.receive(message);
        ++outcomes[receipt.outcome];
        behind = behind || receipt.outcome == Outcome::needs_snapshot;
        for (const Key key : receipt.changed) drawn[key] = client.state(key);
    }

    HarvestClient client;
    Area area;
    Feed feed;
    bool online = false, behind = true;
    std::vector<std::vector<std::uint8_t>> history;
    std::map<Key, KeyState> drawn;  ///< What a game knows that looks only at the receipts.
    std::map<Outcome, int> outcomes;
};

void serve(HarvestServer& server, Unlucky& player, std::mt19937& random, bool calm) {
    const auto one_in = [&](unsigned odds) { return !calm && random() % odds == 0; };
    if (player.online ? one_in(25) : calm || one_in(6)) {
        player.online = !player.online;
        player.feed = {};
        player.behind = true;
    }
    if (!player.online) return;
    if (one_in(30)) {
        const double x = static_cast<double>(random() % 200) - 100;
        player.area = {x, -50, x + 90, 100};
        player.behind = true;
    }
    const std::vector<std::uint8_t> message = std::exchange(player.behind, false)
                                                  ? server.snapshot(player.feed, player.area)
                                                  : server.delta(player.feed);
    if (message.empty()) return;
    player.history.push_back(message);
    if (one_in(20)) return;
    player.deliver(message);
    if (one_in(4)) player.deliver(player.history[random() % player.history.size()]);
    if (!player.behind) REQUIRE(player.client.hash() == server.hash(player.area));
}

TEST_CASE("clients converge through random disconnects and repeats and losses and restarts") {
    const unsigned seed = GENERATE(1U, 2U, 3U);
    std::mt19937 random(seed);
    const Vegetation& baked = baked_world();
    const Vegetation grown = generated_world();
    const std::vector<Key> keys = keys_of(everything(baked));
    HarvestServer server(baked);
    std::array players{Unlucky(baked), Unlucky(grown)};

    std::map<Key, KeyState> expected;
    double now = 0;
    for (int felled = 0; felled < 10'000; now += 1) {
        for (int i = 0; i < 30; ++i) {
            const Key key = keys[random() % keys.size()];
            REQUIRE(server.fell(key, now) == !expected[key].felled);
            if (!std::exchange(expected[key].felled, true)) ++felled;
        }
        for (const Key key : server.advance(now)) expected[key] = {expected[key].generation + 1, false};
        if (random() % 100 == 0) {
            server = HarvestServer::resume_memory(grown, server.save_memory(now), now);
            for (Unlucky& player : players) player.online = false;
        }
        for (Unlucky& player : players) serve(server, player, random, false);
    }

    for (Unlucky& player : players) {
        player.area = baked.terrain();
        player.behind = true;
        serve(server, player, random, true);
        CHECK(player.client.hash() == server.hash());
        for (const auto& [key, state] : expected) REQUIRE((player.drawn[key] == state));
        CHECK(player.outcomes[Outcome::repeated] > 10);
        CHECK(player.outcomes[Outcome::needs_snapshot] > 2);
        CHECK(player.outcomes[Outcome::refused] == 0);
    }
    CHECK((players[0].client.standing(everything(baked)) == players[1].client.standing(everything(grown))));
}

TEST_CASE("what stands follows felling and respawning and fits in the baked plant's place") {
    const Vegetation& vegetation = baked_world();
    const std::vector<Plant> all = everything(vegetation);
    const std::vector<Key> keys = keys_of(all);
    HarvestServer server(vegetation);
    for (const Key key : keys) server.fell(key, 0);
    CHECK_FALSE(server.plant(keys[0]));
    CHECK(server.standing(all).size() == all.size() - keys.size());
    CHECK(server.advance(4.9).empty());
    CHECK(server.advance(30).size() == keys.size());

    const std::vector<Plant> standing = server.standing(all);
    REQUIRE(standing.size() == all.size());
    std::size_t turned_to_ore = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Plant &old = all[i], &now = standing[i];
        const Species &was = vegetation.species()[old.species], &is = vegetation.species()[now.species];
        REQUIRE((now.x == old.x && now.y == old.y && now.z == old.z && now.key == old.key));
        REQUIRE((old.key ? vegetation.respawn(*old.key, 1) == now : old == now));
        REQUIRE(is.radius * now.scale <= was.radius * old.scale * 1.000001);
        REQUIRE(is.trunk_radius * now.scale <= was.trunk_radius * old.scale * 1.000001);
        if (now.species == old.species) continue;
        ++turned_to_ore;
        REQUIRE(now.color == std::array<std::uint8_t, 3>{0xc8, 0x75, 0x33});
    }
    CHECK(turned_to_ore > keys.size() / 6);
    CHECK(turned_to_ore < keys.size() / 3);
}

TEST_CASE("a save on disk resumes and a failed one leaves no file") {
    const Sandbox box;
    HarvestServer server(baked_world());
    const Key key = keys_of(everything(baked_world())).front();
    server.fell(key, 0);
    server.save(box.path("a.save"), 0);
    const HarvestServer resumed = HarvestServer::resume(generated_world(), box.path("a.save"), 0);
    CHECK((resumed.state(key) == KeyState{0, true}));
    CHECK(resumed.respawn_time(key) == server.respawn_time(key));
    CHECK(resumed.save_memory(0) == server.save_memory(0));

    CHECK_THAT(failure_of([&] { server.save(box.path("a.save/b.save"), 0); }), has_text("output: "));
    CHECK(box.names() == std::vector<std::string>{"a.save"});
}

TEST_CASE("the migrate command carries a save over and lists the keys that went") {
    const Sandbox box;
    const Vegetation before = Vegetation::open(bake_world(box, "old.bin"));
    const Vegetation after =
        Vegetation::open(bake_world(box, "new.bin", {"--set", "species.pine.density=200"}));
    HarvestServer server(before);
    const std::vector<Plant> rebaked = everything(after);
    std::set<Key> kept, lost;
    for (const Plant& plant : before.in_cell(0, 0)) {
        if (!plant.key) continue;
        server.fell(*plant.key, 0);
        const auto same = [&](const Plant& p) {
            return p.x == plant.x && p.z == plant.z && p.species == plant.species;
        };
        (std::any_of(rebaked.begin(), rebaked.end(), same) ? kept : lost).insert(*plant.key);
    }
    REQUIRE((!kept.empty() && !lost.empty()));
    server.save(box.path("old.save"), 0);
    CHECK_THAT(failure_of([&] { HarvestServer::resume(after, box.path("old.save"), 0); }),
               has_text("old.save: this save is of another bake"));

    const Run report = box.vegbake({"migrate", "old.save", "new.bin"});
    CHECK_THAT(report.out,
               has_text(std::to_string(kept.size()) + " kept, " + std::to_string(lost.size()) + " lost\n"));
    const Run run = box.vegbake({"migrate", "old.save", "new.bin", "-o", "new.save", "--json"});
    REQUIRE(run.status == 0);
    const HarvestServer resumed = HarvestServer::resume(after, box.path("new.save"), 0);
    for (const Key key : kept) CHECK(resumed.respawn_time(key) == server.respawn_time(key));
    for (const Key key : lost) {
        CHECK_FALSE(resumed.state(key).felled);
        CHECK_THAT(report.out, has_text("lost " + std::to_string(key) + ": "));
        CHECK_THAT(run.out, has_text("\"key\": " + std::to_string(key) + ","));
    }
    CHECK(migrate_save(server.save_memory(0), after).save == resumed.save_memory(0));

    const std::string original = box.read("old.save");
    CHECK(box.vegbake({"migrate", "old.save", "new.bin", "-o", "old.save"}).status == 2);
    CHECK(box.read("old.save") == original);
    const Run swapped = box.vegbake({"migrate", "new.bin", "old.save"});
    CHECK(swapped.status == 2);
    CHECK_THAT(swapped.err, has_text("new.bin: not a vegbake save"));
}

}  // namespace
}  // namespace vegbake::test
