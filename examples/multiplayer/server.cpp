// The authority. Each tick is one second of game time, and runs as soon as the players have answered.
#include <cstdio>
#include <exception>

#include "link.h"
#include "report.h"

namespace game {
namespace {

constexpr int goal = 10'000;
/// The second player, and one who dropped out, are let in after this many more fellings.
constexpr int fellings_missed = 2'000;

struct Player {
    Link link;
    vegbake::Feed feed;
    bool gone = false;
};

/// Messages of one sort, summed over the players.
struct Traffic {
    std::size_t messages = 0, bytes = 0;
};

class Server {
public:
    explicit Server(const vegbake::Vegetation& vegetation) : vegetation_(vegetation), harvest_(vegetation) {}

    void run() {
        std::printf("server: listening on port %u\n", unsigned{listener_.port()});
        for (double now = 0; felled_ < goal; now += 1) {
            if (players_.empty() || (players_.size() == 1 && felled_ >= next_admission_)) admit();
            for (Player& player : players_) play_turn(player, now);
            if (std::erase_if(players_, [](const Player& player) { return player.gone; }) > 0) {
                std::printf("server: a player dropped out at %d felled\n", felled_);
                next_admission_ = felled_ + fellings_missed;
            }
            respawned_ += harvest_.advance(now).size();
            for (Player& player : players_) {
                const std::vector<std::uint8_t> delta = harvest_.delta(player.feed);
                if (!delta.empty()) send(player, delta, deltas_);
            }
        }
        for (const Player& player : players_) wire_bytes_ += player.link.send({Kind::end, {}});
        report();
    }

private:
    void admit() {
        std::printf("server: waiting for player %zu at %d felled\n", players_.size() + 1, felled_);
        Player player{listener_.accept(), {}};
        if (!player.link.greet(vegetation_.fingerprint())) {
            std::puts("server: turned away a player with another world");
            return;
        }
        send_snapshot(player);
        players_.push_back(std::move(player));
    }

    void play_turn(Player& player, double now) {
        wire_bytes_ += player.link.send({Kind::turn, {}});
        const std::optional<Frame> answer = player.link.receive();
        if (answer && answer->kind == Kind::resync) {
            send_snapshot(player);
        } else if (answer && answer->kind == Kind::fell) {
            // A real game would first check that the player is within reach of the plant.
            for (std::span keys = answer->body; keys.size() >= 4 && felled_ < goal; keys = keys.subspan(4)) {
                if (harvest_.fell(number_at<vegbake::Key>(keys), now)) ++felled_;
            }
        } else {
            player.gone = true;
        }
    }

    void send_snapshot(Player& player) {
        // The whole terrain, so that all the hashes can be compared. A game asks for the player's
        // surroundings.
        send(player, harvest_.snapshot(player.feed, vegetation_.terrain()), snapshots_);
    }

    void send(const Player& player, const std::vector<std::uint8_t>& message, Traffic& traffic) {
        ++traffic.messages;
        traffic.bytes += message.size();
        wire_bytes_ += player.link.send({Kind::harvest, message});
    }

    void report() const {
        std::printf("server: %d felled, %zu respawned\n", felled_, respawned_);
        std::printf(
            "server: sent %zu bytes in %zu snapshots and %zu bytes in %zu deltas; %zu with the game's "
            "frames\n",
            snapshots_.bytes, snapshots_.messages, deltas_.bytes, deltas_.messages, wire_bytes_);
        report_state("server", vegetation_, harvest_);
    }

    vegbake::Vegetation vegetation_;
    vegbake::HarvestServer harvest_;
    Link listener_ = Link::listen();
    std::vector<Player> players_;
    int felled_ = 0, next_admission_ = fellings_missed;
    std::size_t respawned_ = 0, wire_bytes_ = 0;
    Traffic snapshots_, deltas_;
};

}  // namespace
}  // namespace game

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: multiplayer_server BAKE\n", stderr);
        return 2;
    }
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    try {
        game::Server(vegbake::Vegetation::open(argv[1])).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "server: %s\n", error.what());
        return 1;
    }
}
