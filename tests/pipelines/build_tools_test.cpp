// The real Make, Ninja and CMake, on a world whose files have awkward names.
#include <algorithm>
#include <filesystem>
#include <span>

#include "support/catch.h"
#include "support/sandbox.h"

namespace vegbake::test {
namespace {

/// A project whose `build` command bakes foliage.bin, and then makes something of it.
class Estate : public Sandbox {
public:
    /// `marks` are part of two files' names.
    explicit Estate(const std::string& marks = "#1 $5")
        : marks_(marks),
          inputs_{"world.json",
                  "shared rules/树种 " + marks + ".json",
                  "shared rules/" + marks + ".csv",
                  "maps/road=a (100%).geojson",
                  "maps/高度 map.r16",
                  "maps/高度 map.json",
                  "maps/soil x0_y0.r8",
                  "maps/soil x1_y0.r8"} {
        write(inputs_[0], R"({ "include": [")" + inputs_[1] + R"("],
            "terrain": { "size": [100, 50], "heightmap": { "file": "maps/高度 map.r16", "range": [0, 9] } },
            "maps": { "soil": "maps/soil x{x}_y{y}.r8" },
            "shapes": { "road": { "file": "maps/road=a (100%).geojson", "width": 2 } } })");
        write(inputs_[1], oak_rules(100));
        write(inputs_[2], "x,z\n5,40\n");
        write(inputs_[3], R"({ "type": "LineString", "coordinates": [[0, 10], [100, 20]] })");
        write(inputs_[4], std::string(std::size_t{2} * 9 * 5, '\x20'));
        write(inputs_[5], R"({ "width": 9, "height": 5, "bbp": 16 })");
        write(inputs_[6], std::string(16, '\xf0'));
        write(inputs_[7], std::string(16, '\x80'));
        // The build tools run this, which notes each command.
        write("noting", "#!/bin/sh\nprintf '%s ' \"$1\" >>'" + path("noted") + "'\nexec vegbake \"$@\"\n");
        shell("chmod +x noting");
    }

    /// The commands of vegbake that a build ran.
    std::string work_of(const std::string& build) const {
        write("noted", "");
        // Files' times move in ticks of up to 10 ms, and an edit must not share one with a build.
        const Run run = shell("sleep 0.02 && " + build + " && sleep 0.02");
        INFO(run.out << run.err);
        REQUIRE(run.status == 0);
        return read("noted");
    }

    void check_rebuilds(const std::string& build, const std::string& output, std::size_t touched = 8) const {
        CHECK(work_of(build) == "bake export ");
        CHECK(work_of(build).empty());
        const auto baked = std::filesystem::last_write_time(path(output));
        for (const std::string& input : std::span(inputs_).first(touched)) {
            INFO(input);
            write(input, read(input));
            CHECK(work_of(build) == "bake ");
        }
        CHECK(work_of(build).empty());
        CHECK((std::filesystem::last_write_time(path(output)) == baked));

        write(inputs_[1], oak_rules(200));
        CHECK(work_of(build) == "bake export ");
        std::filesystem::remove(path(output));
        CHECK(work_of(build) == "bake export ");

        write(inputs_[1], R"({ "species": { "oak": { "radius": 1, "density": 50 } } })");
        std::filesystem::remove(path(inputs_[2]));
        CHECK(work_of(build) == "bake export ");
        CHECK(work_of(build).empty());

        // A failed check writes the file too, which must not pass for a good one the next time.
        write(
            inputs_[1],
            R"({ "species": { "oak": { "radius": 1, "density": 9, "expect": { "count": [900, 999] } } } })");
        CHECK(work_of("! " + build) == "bake ");
        CHECK(work_of("! " + build) == "bake ");
    }

private:
    [[nodiscard]] std::string oak_rules(int density) const {
        return R"({ "species": { "oak": { "radius": 1, "keep_clear": { "road": 1 }, "viability": { "soil": true },
            "placed": ")" +
               marks_ + R"(.csv", "density": )" + std::to_string(density) + "}}}";
    }

    std::string marks_;
    std::vector<std::string> inputs_;
};

TEST_CASE("a depfile lists every input with the escapes of Make") {
    const Estate estate;
    REQUIRE(estate.vegbake({"world.json", "-o", "a:b #2.bin", "--depfile", "out.d"}).status == 0);
    const std::string text = estate.read("out.d");
    CHECK(text.starts_with("a\\:b\\ \\#2.bin: \\\n  world.json \\\n"));
    CHECK_THAT(text, has_text("  shared\\ rules/树种\\ \\#1\\ $$5.json"));
    CHECK_THAT(text, has_text("\nshared\\ rules/\\#1\\ $$5.csv:\n"));

    REQUIRE(estate.vegbake({"world.json", "--report", "r.json", "--depfile", "out.d"}).status == 0);
    CHECK(estate.read("out.d").starts_with("r.json:"));
}

TEST_CASE("a depfile that would do harm or no good is refused") {
    const Estate estate;
    const auto error_of = [&](const std::string& options) {
        return estate.shell("vegbake world.json " + options).err;
    };
    CHECK_THAT(error_of("-o a.bin --depfile world.json"), has_text("also an input"));
    CHECK_THAT(error_of("-o a.bin --depfile a.bin"), has_text("two outputs"));
    CHECK_THAT(error_of("-o a.bin --depfile nowhere/a.d"), has_text("there is no folder nowhere"));
    CHECK_THAT(error_of("-o a.bin --depfile-target x"), has_text("needs a --depfile"));
    CHECK_THAT(error_of("-o a.bin --depfile a.d --depfile-target $'x\\ny'"), has_text("line break"));
    CHECK_FALSE(estate.has("a.bin"));
}

TEST_CASE("Make bakes when an input changes and exports when the plants do") {
    const Estate estate;
    estate.write("Makefile", read_whole(source_path("examples/pipelines/make/Makefile")));
    estate.check_rebuilds("make -j2 VEGBAKE=./noting", "foliage.bin");
}

TEST_CASE("Make follows files whose names it cannot escape") {
    const Estate estate("a;b|c:d");
    estate.write("Makefile", read_whole(source_path("examples/pipelines/make/Makefile")));
    estate.check_rebuilds("make VEGBAKE=./noting", "foliage.bin", 3);
}

TEST_CASE("Ninja bakes when an input changes and exports when the plants do") {
    const Estate estate;
    estate.write("build.ninja", R"(
rule bake
  command = ./noting bake $in -o $out --depfile $out.d --quiet
  depfile = $out.d
  deps = gcc
  restat = 1
rule export
  command = ./noting export $in -o $out
build foliage.bin: bake world.json
build foliage.glb: export foliage.bin
)");
    estate.check_rebuilds("ninja", "foliage.bin");
}

void check_cmake_with(const std::string& generator, const std::string& marks) {
    const Estate estate(marks);
    estate.write("CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.21)
project(game NONE)
include("${MODULE}")
add_executable(vegbake::program IMPORTED)
set_target_properties(vegbake::program PROPERTIES IMPORTED_LOCATION ${PROJECT_SOURCE_DIR}/noting)
vegbake_add_world(estate WORLD world.json OUTPUT "baked data/foliage.bin" CACHE_DIR cache
                  OPTIONS --seed 4 --set "species.oak.scale=[1, 2]")
vegbake_add_world(spare WORLD world.json EXCLUDE_FROM_ALL)
get_target_property(baked estate VEGBAKE_OUTPUT)
add_custom_command(OUTPUT foliage.glb COMMAND vegbake::program export ${baked} -o foliage.glb
                   DEPENDS estate ${baked} VERBATIM)
add_custom_target(pack ALL DEPENDS foliage.glb)
)");
    estate.work_of("cmake -B 'the build' -G '" + generator +
                   "' '-DMODULE=" + source_path("cmake/VegbakeWorld.cmake") + "'");
    estate.check_rebuilds("cmake --build 'the build' -j2", "the build/baked data/foliage.bin", 3);
    estate.shell("vegbake world.json -o direct.bin --seed 4 --set 'species.oak.scale=[1, 2]'");
    CHECK((estate.read("direct.bin") == estate.read("the build/baked data/foliage.bin")));
    CHECK(estate.has("the build/cache"));
    CHECK_FALSE(estate.has("the build/spare.bin"));
}

TEST_CASE("vegbake_add_world rebuilds no more than it must under Ninja") {
    // CMake 3.25 drops the escapes of # and $ when it rewrites a depfile for Ninja.
    check_cmake_with("Ninja", "(old)");
}

TEST_CASE("vegbake_add_world rebuilds no more than it must under Make") {
    check_cmake_with("Unix Makefiles", "#1 $5");
}

TEST_CASE("the nightly pipeline rebakes just the maps that an edit concerns") {
    const Estate estate;
    const std::string night = "ninja -C out -j1 -k0";
    estate.work_of("cp -r '" + source_path("examples/pipelines/nightly") +
                   "'/* . && rm -rf out && python3 configure.py out --vegbake ./noting");
    const auto count_of = [](const std::string& work, char initial) {
        return std::count(work.begin(), work.end(), initial);
    };
    const auto check_night = [&](const std::string& edit, int bakes, int exports) {
        INFO(edit);
        const std::string work = estate.work_of(edit + " && " + night);
        CHECK(count_of(work, 'b') == bakes);
        CHECK(count_of(work, 'x') == exports);
    };
    check_night("true", 2, 2);
    check_night("true", 0, 0);
    check_night("touch maps/fells/height.png", 1, 0);
    check_night("echo '// A remark.' >>library/species.json", 2, 0);
    check_night("sed -i 's/\"density\": 500/\"density\": 450/' library/species.json", 2, 2);
    check_night("cp -r maps/fells 'maps/北 $1 #2'", 1, 1);
    check_night("rm -r maps/downs", 0, 0);

    estate.vegbake({"maps/fells/world.json", "-o", "direct.bin"});
    CHECK((estate.read("direct.bin") == estate.read("out/北 $1 #2.bin")));
    CHECK(estate.has("out/fells.png"));
    CHECK(estate.has("out/fells.json"));
}

TEST_CASE("merge takes all the shards of one world and nothing else") {
    const Estate estate;
    estate.work_of(R"(
        bake() { vegbake world.json --set 'terrain.size=[100, 300]' -q "$@"; }
        bake -o whole.bin && bake -o half.bin --shard 0/2 && bake -o seed.bin --shard 2/3 --seed 1 &&
        for i in 0 1 2; do bake -o $i.bin --shard $i/3; done &&
        printf '%016d' 0 >'maps/soil x1_y0.r8' && bake -o repainted.bin --shard 2/3)");
    const auto merge = [&](const std::string& parts) {
        return estate.shell("vegbake merge -o all.bin " + parts);
    };
    CHECK_THAT(merge("0.bin 2.bin").err, has_text("uncovered"));
    CHECK_THAT(merge("0.bin 1.bin 2.bin half.bin").err, has_text("overlap"));
    CHECK_THAT(merge("0.bin 1.bin seed.bin").err, has_text("different worlds"));
    CHECK_THAT(merge("0.bin 1.bin repainted.bin").err, has_text("different maps"));
    CHECK_FALSE(estate.has("all.bin"));
    CHECK(merge("2.bin 0.bin 1.bin").status == 0);
    CHECK((estate.read("all.bin") == estate.read("whole.bin")));
}

}  // namespace
}  // namespace vegbake::test
