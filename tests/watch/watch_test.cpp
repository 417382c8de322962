#include "io/watch.h"

#include <tuple>

#include "support/catch.h"
#include "support/heights.h"
#include "support/sandbox.h"

namespace vegbake::test {
namespace {

using impl::WatchedFiles;

std::string watched_rules(int density) {
    return "{" + terrain_of_256_metres + R"(, "species": {"oak": {"radius": 1, "density": )" +
           std::to_string(density) + R"(, "viability": {"height": {"max": 20}}}}})";
}

class WatchedWorld : public Sandbox {
public:
    WatchedWorld() {
        write("height.r32", heights_r32([](double, double) { return 10; }));
        write("slope.r32", heights_r32([](double x, double) { return x / 4; }));
        write("world.json", watched_rules(50));
        write("dense.json", watched_rules(200));
    }

    /// Runs `steps` beside a watching bake. In them, `after N` waits for the end of the N-th bake.
    [[nodiscard]] Run watch(const std::string& steps) const {
        return shell(R"sh(set -e; : >log
            vegbake world.json -o live.bin --preview live.png --watch >/dev/null 2>>log &
            watcher=$!
            trap 'kill $watcher; cat log >&2' EXIT
            after() {
                for _ in $(seq 3000); do (($(grep -c ^Watching log) < $1)) || return 0; sleep 0.02; done
                return 1
            }
            equals_a_fresh_bake() {
                vegbake world.json -o fresh.bin --preview fresh.png --quiet
                for _ in $(seq 3000); do
                    if cmp -s live.bin fresh.bin && cmp -s live.png fresh.png; then return 0; fi
                    sleep 0.02
                done
                return 1
            }
            after 1; cp live.bin first.bin || true
        )sh" + steps);
    }
};

void require_success(const Run& run) {
    INFO(run.err);
    REQUIRE(run.status == 0);
}

}  // namespace

TEST_CASE("A save between reading and waiting is not missed") {
    const Sandbox box;
    const std::string path = box.write("a.json", "1");
    WatchedFiles files;
    CHECK(files.read(path).text() == "1");
    CHECK(files.changes().empty());
    box.write("a.json", "22");
    std::ignore = files.read(path);
    REQUIRE(files.changes().size() == 1);
    CHECK(files.wait_for_changes(std::atomic{false}).contains(path));
    CHECK(files.changes().empty());
}

TEST_CASE("What was read outlives the shrinking of its file") {
    const Sandbox box;
    const std::string content(1 << 22, 'x');
    const impl::Bytes bytes = WatchedFiles().read(box.write("big.raw", content));
    box.write("big.raw", "");
    CHECK((bytes.text() == content));
}

TEST_CASE("A missing file that appears is a change") {
    const Sandbox box;
    const WatchedFiles files;
    CHECK_FALSE(files.find(box.path("late.png")));
    box.write("other.png", "x");
    CHECK(files.changes().empty());
    box.write("late.png", "x");
    CHECK(files.changes().contains(box.path("late.png")));
}

TEST_CASE("A new tile in a listed folder is a change but outputs and scratch files are not") {
    const Sandbox box;
    const WatchedFiles files({box.path("top.png")});
    std::ignore = files.list(box.path());
    for (const char* name : {"top.png", ".world.json.swp", "world.json~", "save.tmp"}) box.write(name, "x");
    CHECK(files.changes().empty());
    box.write("tile_x1_y0.png", "x");
    CHECK(files.changes().contains(box.path("tile_x1_y0.png")));
}

TEST_CASE("Watching follows rules saved in place and by renaming") {
    const Run run = WatchedWorld().watch(R"(
        cp world.json sparse.json; cat dense.json >world.json; equals_a_fresh_bake
        if cmp -s live.bin first.bin; then exit 1; fi
        mv world.json world.json~; mv sparse.json world.json; equals_a_fresh_bake
        cmp live.bin first.bin)");
    require_success(run);
    CHECK(run.err.find("world.json changed.") != std::string::npos);
}

TEST_CASE("Watching follows a map even after a save that kept it decoded") {
    require_success(WatchedWorld().watch(R"(
        cat dense.json >world.json; equals_a_fresh_bake; cp live.bin flat.bin
        cat slope.r32 >height.r32; equals_a_fresh_bake
        if cmp -s live.bin flat.bin; then exit 1; fi)"));
}

TEST_CASE("A half-saved file leaves the last good bake until it is whole") {
    const Run run = WatchedWorld().watch(R"(
        head -c 40 dense.json >half; mv half world.json; after 2; cmp live.bin first.bin
        cp dense.json whole; mv whole world.json; after 3; cp live.bin second.bin
        head -c 1001 slope.r32 >half; mv half height.r32; after 4; cmp live.bin second.bin
        cat slope.r32 >height.r32; equals_a_fresh_bake)");
    require_success(run);
    CHECK(run.err.find("error: world.json:1:") != std::string::npos);
}

TEST_CASE("Watching may begin with broken rules") {
    const WatchedWorld world;
    world.write("world.json", "{");
    require_success(world.watch("cat dense.json >world.json; equals_a_fresh_bake"));
}

TEST_CASE("Watching ends on a fault that no save could mend") {
    const Run run = WatchedWorld().vegbake({"world.json", "-o", "a.bin", "--watch", "--shard", "9/2"});
    CHECK(run.status == 2);
}

}  // namespace vegbake::test
