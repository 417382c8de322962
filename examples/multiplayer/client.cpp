// A player who goes from place to place and fells what stands there.
#include <cstdio>
#include <exception>
#include <random>
#include <stdexcept>
#include <string>

#include "link.h"
#include "report.h"

namespace game {
namespace {

constexpr std::size_t fellings_per_turn = 40;
constexpr double axe_reach = 30;

class Client {
public:
    Client(std::string name, const vegbake::Vegetation& vegetation)
        : name_(std::move(name)), vegetation_(vegetation), harvest_(vegetation) {
        std::seed_seq seed(name_.begin(), name_.end());
        random_.seed(seed);
    }

    /// Plays to the end and returns true, or else hangs up without a word at turn `drop_at`.
    bool play(std::uint16_t port, int drop_at) {
        const Link link = Link::connect(port);
        if (!link.greet(vegetation_.fingerprint())) {
            throw std::runtime_error("the server has another world, or did not answer");
        }
        int turn = 0;
        while (const std::optional<Frame> frame = link.receive()) {
            if (frame->kind == Kind::harvest) take(frame->body);
            if (frame->kind == Kind::end) return true;
            if (frame->kind != Kind::turn) continue;
            if (++turn == drop_at) return false;
            link.send(std::exchange(behind_, false) ? Frame{Kind::resync, {}} : choose_plants());
        }
        throw std::runtime_error("the server has gone");
    }

    void report() const {
        std::printf("%s: received %zu bytes for %zu changes\n", name_.c_str(), bytes_, changes_);
        report_state(name_, vegetation_, harvest_);
    }

private:
    void take(const std::vector<std::uint8_t>& message) {
        using Outcome = vegbake::Receipt::Outcome;
        const vegbake::Receipt receipt = harvest_.receive(message);
        if (receipt.outcome == Outcome::refused) throw std::runtime_error(receipt.problem);
        if (receipt.outcome == Outcome::needs_snapshot) behind_ = true;
        // A game would now draw harvest_.plant(key), or nothing, for each of these keys.
        changes_ += receipt.changed.size();
        bytes_ += message.size();
    }

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random_()) * 0x1p-32;
    }

    Frame choose_plants() {
        const vegbake::Area terrain = vegetation_.terrain();
        const double x = between(terrain.x0, terrain.x1);
        const double z = between(terrain.z0, terrain.z1);
        Frame request{Kind::fell, {}};
        for (const vegbake::Plant& plant : harvest_.standing(vegetation_.in_radius(x, z, axe_reach))) {
            if (plant.key && request.body.size() < 4 * fellings_per_turn) append(request.body, *plant.key);
        }
        return request;
    }

    std::string name_;
    vegbake::Vegetation vegetation_;
    vegbake::HarvestClient harvest_;
    std::mt19937 random_;
    bool behind_ = false;
    std::size_t bytes_ = 0, changes_ = 0;
};

}  // namespace
}  // namespace game

int main(int argc, char** argv) {
    if (argc != 4 && argc != 5) {
        std::fputs("usage: multiplayer_client NAME PORT BAKE|RULES.json [TURN_TO_DROP_OUT_AT]\n", stderr);
        return 2;
    }
    try {
        const std::string world = argv[3];
        game::Client client(argv[1], world.ends_with(".json") ? vegbake::Vegetation::generate(world)
                                                              : vegbake::Vegetation::open(world));
        const auto port = static_cast<std::uint16_t>(std::stoi(argv[2]));
        if (!client.play(port, argc == 5 ? std::stoi(argv[4]) : 0)) client.play(port, 0);
        client.report();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", argv[1], error.what());
        return 1;
    }
}
