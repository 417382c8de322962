#include <sstream>

#include "support/catch.h"
#include "support/sandbox.h"

namespace vegbake::test {
namespace {

/// The rest of the line that `start` begins.
std::string after(const std::string& text, const std::string& start) {
    const std::size_t found = text.find(start);
    REQUIRE(found != std::string::npos);
    const std::size_t from = found + start.size();
    return text.substr(from, text.find('\n', from) - from);
}

TEST_CASE("a server and two client processes end with one state after ten thousand fellings") {
    const Sandbox box;
    const Run run =
        box.shell("\"" + source_path("examples/multiplayer/run.sh") + "\" vegbake \"" EXAMPLE_PROGRAMS "\"");
    INFO(run.out << run.err);
    REQUIRE(run.status == 0);

    CHECK(std::stoi(after(run.out, "server: waiting for player 2 at ")) >= 2000);
    CHECK(std::stoi(after(run.out, "server: a player dropped out at ")) < 8000);
    CHECK(std::stoi(after(run.out, "server: 10000 felled, ")) > 1000);
    CHECK_THAT(after(run.out, "server: sent "), has_text(" in 3 snapshots"));

    const std::string state = after(run.out, "server: state hash ");
    CHECK_FALSE(state.starts_with("0000000000000000"));
    for (const std::string client : {"loader", "generator"}) {
        CHECK(after(run.out, client + ": state hash ") == state);
        std::istringstream words(after(run.out, client + ": received "));
        double bytes = 0, changes = 0;
        std::string skipped;
        words >> bytes >> skipped >> skipped >> changes;
        CHECK(changes > 10'000);
        CHECK(bytes / changes < 6);
    }
}

}  // namespace
}  // namespace vegbake::test
