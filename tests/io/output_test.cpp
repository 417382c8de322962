#include "io/output.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "core/error.h"
#include "support/catch.h"
#include "support/sandbox.h"

using namespace vegbake;
using namespace vegbake::impl;
using namespace vegbake::test;

namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// More than the file's buffer holds, so that some of it is on disk.
std::string long_text() {
    std::string text(1'000'000, 'n');
    return text;
}

bool save_text(const std::string& path, std::string_view text) {
    AtomicFile file(path);
    file.write_text(text);
    return file.commit();
}

/// Runs `work` in a process of its own, and returns its result, or 128 plus the signal that ended it.
template <class Work>
int in_child(Work work) {
    const pid_t child = fork();
    if (child == 0) {
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, SIG_DFL);
        try {
            _exit(work());
        } catch (...) {
            _exit(99);
        }
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int status_after_signal(const Sandbox& box, int number) {
    return in_child([&] {
        remove_temporaries_on_signal();
        AtomicFile first(box.path("a.bin")), second(box.path("b.bin"));
        first.write_text(long_text());
        if (box.names().size() != 3) return 1;
        return std::raise(number);
    });
}

}  // namespace

TEST_CASE("a file takes its name only on commit") {
    const Sandbox box;
    AtomicFile file(box.write("森 a.bin", "old"));
    file.write_text("small");
    file.write_text(long_text());
    file.write_text("end");
    CHECK(box.read("森 a.bin") == "old");
    CHECK(file.commit());
    CHECK((box.read("森 a.bin") == "small" + long_text() + "end"));
    CHECK(box.names() == Names{"森 a.bin"});
}

TEST_CASE("a write that is given up leaves the old file and nothing else") {
    const Sandbox box;
    AtomicFile(box.write("a.bin", "old")).write_text(long_text());
    CHECK(box.read("a.bin") == "old");
    CHECK(box.names() == Names{"a.bin"});
}

TEST_CASE("a killed process leaves the old file whole") {
    const Sandbox box;
    box.write("a.bin", "old");
    CHECK(status_after_signal(box, SIGKILL) == 128 + SIGKILL);
    CHECK(box.read("a.bin") == "old");
    CHECK_FALSE(box.has("b.bin"));
}

TEST_CASE("a signal removes every temporary and still ends the process") {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        const Sandbox box;
        box.write("a.bin", "old");
        CHECK(status_after_signal(box, number) == 128 + number);
        CHECK(box.read("a.bin") == "old");
        CHECK(box.names() == Names{"a.bin"});
    }
}

TEST_CASE("a signal that the caller ignores stays ignored") {
    CHECK(in_child([] {
              std::signal(SIGHUP, SIG_IGN);
              remove_temporaries_on_signal();
              return std::raise(SIGHUP);
          }) == 0);
}

TEST_CASE("running out of room is an output error that leaves the old file whole") {
    // The smaller size fails only in the last flush.
    for (const std::size_t size : {5000, 1'000'000}) {
        const Sandbox box;
        box.write("a.bin", "old");
        CHECK(in_child([&] {
                  remove_temporaries_on_signal();
                  const rlimit room{4096, 4096};
                  setrlimit(RLIMIT_FSIZE, &room);
                  try {
                      return save_text(box.path("a.bin"), std::string(size, 'n')) ? 1 : 2;
                  } catch (const Error& error) {
                      return error.kind() == Error::Kind::output ? 3 : 4;
                  }
              }) == 3);
        CHECK(box.read("a.bin") == "old");
        CHECK(box.names() == Names{"a.bin"});
    }
}

TEST_CASE("unchanged bytes leave the time alone and a changed last byte does not") {
    const Sandbox box;
    std::string text = long_text();
    const std::string path = box.write("a.bin", text);
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(24));
    const auto yesterday = fs::last_write_time(path);
    CHECK_FALSE(save_text(path, text));
    CHECK((fs::last_write_time(path) == yesterday));
    CHECK(box.names() == Names{"a.bin"});

    text.back() = 'x';
    CHECK(save_text(path, text));
    CHECK((fs::last_write_time(path) > yesterday));
    CHECK((box.read("a.bin") == text));
}

TEST_CASE("a replaced file keeps its permissions and the links to it") {
    const Sandbox box;
    const fs::perms shared = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    fs::permissions(box.write("real/a.bin", "old"), shared);
    fs::create_symlink("real/a.bin", box.path("link.bin"));
    save_text(box.path("link.bin"), "new");
    CHECK(fs::is_symlink(box.path("link.bin")));
    CHECK(box.read("real/a.bin") == "new");
    CHECK(fs::status(box.path("real/a.bin")).permissions() == shared);
}

TEST_CASE("a pipe is written through") {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    save_text("/dev/fd/" + std::to_string(ends[1]), "plants");
    close(ends[1]);
    std::string got(16, '\0');
    got.resize(read(ends[0], got.data(), got.size()));
    close(ends[0]);
    CHECK(got == "plants");
}

TEST_CASE("a path that cannot be written says why") {
    const Sandbox box;
    fs::create_symlink("loop", box.path("loop"));
    CHECK_THROWS_WITH(AtomicFile(box.path()), has_text("it is a folder"));
    CHECK_THROWS_WITH(AtomicFile(box.path("none/a.bin")), has_text("there is no folder"));
    CHECK_THROWS_WITH(AtomicFile(""), has_text("name is empty"));
    CHECK_THROWS_AS(AtomicFile(box.path("loop")), Error);
}
