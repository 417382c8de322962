// Maps that are edited between the parts of a bake, or while one runs.
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/sandbox.h"

namespace vegbake::test {
namespace {

/// A strip of 128 m by 2048 m at a pixel a metre, with trees wherever lake.r8 is black.
class LakeStrip : public Sandbox {
public:
    LakeStrip() {
        write("height.r32", std::string(4 * 128 * 2048, '\0'));
        paint_lake_at(-1);
        write("world.json", R"({
            "terrain": {"size": [128, 2048], "heightmap": {"file": "height.r32", "raw": {"size": [128, 2048]}}},
            "maps": {"lake": {"file": "lake.r8", "raw": {"size": [128, 2048]}}},
            "species": {"oak": {"density": 100, "radius": 1, "viability": {"lake": false}}}})");
    }

    /// There is always a pond at the far end.
    void paint_lake_at(int row) const {
        std::string mask(128 * 2048, '\0');
        mask.replace(128 * 2040, 128, 128, '\xff');
        if (row >= 0) mask.replace(128 * row, 128 * 100, 128 * 100, '\xff');
        write("lake.r8", mask);
    }

    void bake_shards(const std::string& numbers) const {
        const Run run =
            shell("for i in " + numbers + "; do vegbake world.json --shard $i/4 -o s$i.bin || exit 1; done");
        INFO(run.err);
        REQUIRE(run.status == 0);
    }

    [[nodiscard]] Run merge(const std::string& options = "") const {
        return shell("vegbake merge s?.bin -o all.bin " + options);
    }

    [[nodiscard]] bool merged_equals_whole() const {
        return vegbake({"world.json", "-o", "whole.bin"}).status == 0 && read("all.bin") == read("whole.bin");
    }
};

TEST_CASE("merge refuses a stale part and joins a rebaked one with those that are still valid") {
    const LakeStrip strip;
    strip.bake_shards("0 1 2 3");
    CHECK(strip.merge().err.find("warning") == std::string::npos);
    CHECK(strip.merged_equals_whole());

    strip.paint_lake_at(50);
    strip.bake_shards("2 3");
    const Run alone = strip.merge(), checked = strip.merge("--world world.json");
    CHECK((alone.status == 2 && checked.status == 2));
    CHECK_THAT(alone.err, has_text("different versions of the maps") && has_text("--world"));
    CHECK_THAT(checked.err, has_text("s0.bin: is stale") && has_text("0,0,128,512") && !has_text("s1.bin"));

    strip.bake_shards("0");
    CHECK(strip.merge("--world world.json").status == 0);
    CHECK(strip.merged_equals_whole());
    CHECK_THAT(strip.merge("--world world.json --set species.oak.density=5").err,
               has_text("its rules differ"));
}

TEST_CASE("an edit of a coarse map makes only the parts within its reach stale") {
    const LakeStrip strip;
    REQUIRE(strip.shell("sed -i '/lake.r8/s/128, 2048/8, 128/' world.json").status == 0);
    const auto paint_row = [&](int row) {
        strip.write("lake.r8", std::string(8 * 128, '\0').replace(8 * row, 8, 8, '\xff'));
    };
    paint_row(5);
    strip.bake_shards("0 1 2 3");
    paint_row(10);
    CHECK_THAT(strip.merge("--world world.json").err, has_text("s0.bin: is stale") && !has_text("s1.bin"));
    strip.bake_shards("0");
    CHECK(strip.merge("--world world.json").status == 0);
    CHECK(strip.merged_equals_whole());

    // Parts that were joined are judged as one, and a pixel beside the border is felt on both sides.
    REQUIRE(strip.shell("vegbake merge s2.bin s3.bin --partial -o s4.bin && rm s2.bin s3.bin").status == 0);
    paint_row(31);
    CHECK_THAT(strip.merge("--world world.json").err,
               has_text("s0.bin: is stale") && has_text("s1.bin: is stale") && !has_text("s4.bin"));
    strip.bake_shards("0 1");
    CHECK(strip.merge("--world world.json").status == 0);
    CHECK(strip.merged_equals_whole());
    paint_row(127);
    CHECK_THAT(strip.merge("--world world.json").err, has_text("s4.bin: is stale"));
}

TEST_CASE("shards read a fine map as far as the smoothing of coarse terraced heights reaches") {
    const LakeStrip strip;
    std::string heights;
    for (int row = 0; row < 512; ++row) heights.append(32, static_cast<char>(row / 3));
    strip.write("height.r8", heights);
    for (int tile = 0; tile < 32; ++tile)
        strip.write("lake_0_" + std::to_string(tile) + ".r8", std::string(8 * 1024, '\x40'));
    strip.write("world.json", R"({
        "terrain": {"size": [128, 2048], "heightmap": {"file": "height.r8", "range": [0, 400], "raw": {"size": [32, 512]}}},
        "maps": {"lake": {"file": "lake_{x}_{y}.r8", "raw": {"size": [8, 1024]}}},
        "species": {"oak": {"density": 100, "radius": 1, "viability": {"lake": false}}}})");
    strip.bake_shards("0 1 2 3");
    CHECK(strip.merge("--world world.json").status == 0);
    CHECK(strip.merged_equals_whole());
}

TEST_CASE("a region judges a faint mask by all of it, as a whole bake does") {
    const Sandbox box;
    box.write("height.r8", std::string(16, '\0'));
    box.write("world.json", R"({
        "terrain": {"size": [1400, 1400], "heightmap": {"file": "height.r8", "range": [0, 1]}},
        "maps": {"m": {"file": "m.r8", "raw": {"size": [1400, 1400]}}},
        "species": {"oak": {"density": 10, "radius": 1, "viability": {"m": false}}}})");
    // A speck beside the region is stray paint, and a patch far from it was meant.
    const auto [corner, side, status] = GENERATE(table<int, int, int>({{20, 26, 0}, {1200, 100, 2}}));
    std::string mask(1400 * 1400, '\0');
    mask[1400 * 30 + 30] = 1;
    for (int row = corner; row < corner + side; ++row) mask.replace(1400 * row + corner, side, side, '\1');
    box.write("m.r8", mask);
    CHECK(box.vegbake({"world.json", "-o", "whole.bin"}).status == status);
    CHECK(box.vegbake({"world.json", "-o", "part.bin", "--region", "0,0,64,64"}).status == status);
}

TEST_CASE("a partial merge of regions equals a bake of their ground, with or without the rule file") {
    const LakeStrip strip;
    strip.bake_shards("0 1");
    REQUIRE(strip.vegbake({"world.json", "--region", "0,0,128,1024", "-o", "half.bin"}).status == 0);
    for (const std::string options : {"--partial", "--partial --world world.json"}) {
        CHECK(strip.merge(options).status == 0);
        CHECK((strip.read("all.bin") == strip.read("half.bin")));
    }
}

TEST_CASE("a map that is copied over during a bake gives one version or a message, and no poisoned cache") {
    const LakeStrip strip;
    std::vector<std::string> bakes;
    for (const float metres : {10.0F, 50.0F}) {
        const std::vector<float> heights(128 * 2048, metres);
        strip.write("height.r32", {reinterpret_cast<const char*>(heights.data()), 4 * heights.size()});
        REQUIRE(
            strip.shell("cp height.r32 v" + std::to_string(bakes.size()) + " && vegbake world.json -o a.bin")
                .status == 0);
        bakes.push_back(strip.read("a.bin"));
    }
    // The pauses only choose where the race falls. Every outcome that is checked holds wherever it does.
    for (const std::string change :
         {"cp v1 height.r32", "dd if=v1 of=height.r32 bs=64 conv=notrunc status=none", ": >height.r32"}) {
        for (const std::string pause : {"0", "0.01", "0.03"}) {
            CAPTURE(change, pause);
            std::string script = "rm -rf cache; cp v0 height.r32; (sleep " + pause;
            script +=
                "; " + change +
                ") & vegbake world.json -o a.bin --cache cache --threads 1; status=$?; wait; exit $status";
            const Run run = strip.shell(script);
            INFO(run.err);
            if (run.status == 0) {
                CHECK((strip.read("a.bin") == bakes[0] || strip.read("a.bin") == bakes[1]));
            } else {
                CHECK(run.status == 2);
                CHECK_THAT(run.err, has_text("height.r32"));
            }
            CHECK(strip.shell("find . -name '*.tmp'").out.empty());
            REQUIRE(strip.shell("cp v0 height.r32 && vegbake world.json -o a.bin --cache cache").status == 0);
            CHECK((strip.read("a.bin") == bakes[0]));
        }
    }
}

TEST_CASE("an instance file that is cut short while it is read gives a message and no crash") {
    const LakeStrip strip;
    REQUIRE(strip
                .vegbake({"world.json", "-o", "a.bin", "--set", "species.oak.density=2000", "--set",
                          "species.oak.radius=0.1"})
                .status == 0);
    // The export cannot get past its first cells until the pipe is read, and by then the file is gone.
    const Run run = strip.shell(
        "mkfifo rows.csv; vegbake export a.bin -o rows.csv --threads 1 & "
        "{ head -c 1 >/dev/null; : >a.bin; cat >/dev/null; } <rows.csv; wait $!");
    CHECK(run.status == 2);
    CHECK_THAT(run.err, has_text("a.bin: was cut short"));
}

}  // namespace
}  // namespace vegbake::test
