#include "scene.h"

namespace vegbake::test {
namespace {

const std::string sloping_rules = R"(
    "fields": { "wave": "0.3 * x - sin(z) * 7", "tall": "height > 40" },
    "species": { "oak": { "density": 200, "radius": 2, "viability": { "x": { "min": 64, "fade": 128 } } } })";

double ramp_to_south(double /*x*/, double z) {
    return z / 2;
}

/// The line that `vegbake field` says to add to "maps".
std::string snippet_in(const std::string& printed) {
    return printed.substr(printed.find("\n  ") + 1);
}

/// The most by which two images differ. They must have the same holes.
double largest_difference(const impl::Raster& a, const impl::Raster& b) {
    REQUIRE(a.width == b.width);
    REQUIRE(a.height == b.height);
    double largest = 0;
    for (int y = 0; y < a.height; ++y) {
        for (int x = 0; x < a.width; ++x) {
            if (std::isnan(a.at(x, y)) != std::isnan(b.at(x, y))) return HUGE_VAL;
            largest = std::max(largest, std::abs(double{a.at(x, y)} - b.at(x, y)));
        }
    }
    return largest;
}

}  // namespace

TEST_CASE("a field is written at the heightmap's own samples") {
    const Scene scene(sloping_rules, ramp_to_south);
    CHECK_THAT(scene.run("vegbake field world.json height -o h.exr"), has_text("from 0 to 128, 257 x 257"));
    const impl::Raster heights = scene.image("h.exr");
    CHECK(heights.at(3, 0) == 0);
    CHECK(heights.at(256, 101) == 50.5F);
    CHECK(heights.at(0, 256) == 128);

    CHECK_THAT(scene.run("vegbake field world.json slope -o s.png"), has_text(R"("range": [0, 90])"));
    CHECK(scene.image("s.png").at(40, 40) * 90 == Approx(26.565).margin(0.002));
}

TEST_CASE("a species' viability is written as a field") {
    const Scene scene(sloping_rules);
    scene.run("vegbake field world.json species.oak --size 9 -o oak.png");
    const impl::Raster viability = scene.image("oak.png");
    REQUIRE(viability.width == 9);
    const double expected[] = {0, 0, 0, 0.25, 0.5, 0.75, 1, 1, 1};
    for (int x = 0; x < 9; ++x) CHECK(viability.at(x, 4) == Approx(expected[x]).margin(1e-4));
}

TEST_CASE("the printed line reads a field back with its values and its holes") {
    const std::string name = GENERATE("height", "wave", "slope", "tall");
    const std::string format = GENERATE("png", "exr");
    const Scene scene(sloping_rules, [](double x, double z) {
        return std::hypot(x - 90, z - 60) < 9 ? NAN : 0.002 * x * z - 20;
    });
    // The rules that read it lie in another folder than the one that the command runs in.
    scene.run("mkdir rules maps && cp height.r32 world.json rules");
    const std::string printed = scene.run("vegbake field rules/world.json " + name + " -o maps/f." + format);
    scene.write("rules/back.json", R"({ "include": ["world.json"], "maps": {)" + snippet_in(printed) + "} }");
    scene.run("vegbake field world.json " + name + " -o before.exr");
    scene.run("vegbake field rules/back.json " + name + "_map -o after.exr");

    const impl::Raster before = scene.image("before.exr"), after = scene.image("after.exr");
    CAPTURE(name, printed);
    if (name == "height") CHECK(std::isnan(after.at(90, 60)));
    // Reading a map widens its holes by a sample, so compare the quarter that has none.
    const auto far_corner = [](impl::Raster raster) {
        raster.first += 128 * (raster.row_step + raster.column_step);
        raster.width = raster.height = 129;
        return raster;
    };
    CHECK(largest_difference(far_corner(before), far_corner(after)) <= (format == "png" ? 0.002 : 0));
}

TEST_CASE("the printed line for flow takes the built-in field's place") {
    const Scene scene(R"("species": {})");
    CHECK_THAT(snippet_in(scene.run("vegbake field world.json flow -o flow.exr")), has_text(R"("flow": {)"));
}

TEST_CASE("a frozen field grows the same plants as the field itself") {
    const Scene scene(
        R"("species": { "fir": { "density": 300, "radius": 1, "viability": { "x": { "max": 99.5 } } } })");
    const std::string printed = scene.run("vegbake field world.json x -o x.exr");
    scene.write("back.json",
                R"({ "include": ["world.json"], "maps": {)" + snippet_in(printed) +
                    R"(}, "species": { "fir": { "viability": { "x": null, "x_map": { "max": 99.5 } } } } })");
    scene.run(
        "for w in world back; do vegbake $w.json -o $w.bin && vegbake export $w.bin -o $w.csv || exit; done");
    CHECK(scene.read("world.csv").size() > 10'000);
    CHECK((scene.read("world.csv") == scene.read("back.csv")));
}

TEST_CASE("a range clamps a PNG") {
    const Scene scene(sloping_rules, ramp_to_south);
    scene.run("vegbake field world.json height --range 20,60 -o h.png");
    const impl::Raster heights = scene.image("h.png");
    CHECK(heights.at(0, 10) == 0);
    CHECK(heights.at(0, 60) == Approx(0.25).margin(1e-4));
    CHECK(heights.at(0, 200) == 1);
    scene.run("vegbake field world.json height --color --range 0,5e-324 -o too_fine_to_mark.png");
}

TEST_CASE("a constant field is written with a range that is not empty") {
    const Scene scene(
        R"("fields": { "seven": "7 + 0 * x" }, "species": { "oak": { "density": 1, "radius": 1 } })");
    const std::string printed = scene.run("vegbake field world.json seven -o f.png");
    scene.write("back.json", R"({ "include": ["world.json"], "maps": {)" + snippet_in(printed) + "} }");
    CHECK_THAT(scene.run("vegbake field back.json seven_map --color -o c.png"), has_text("from 7 to 7"));
}

TEST_CASE("shade is written with the crowns of the last tier") {
    const Scene scene(R"("species": {
        "oak": { "density": 0, "radius": 1, "shade_radius": 10, "placed": [{ "x": 50, "z": 200 }] } })");
    scene.run("vegbake field world.json shade -o shade.exr");
    const impl::Raster shade = scene.image("shade.exr");
    CHECK(shade.at(50, 200) > 0.9);
    CHECK(shade.at(50, 189) == 0);
    CHECK(shade.at(200, 50) == 0);
}

TEST_CASE("false colour gets lighter with the value and has a scale below") {
    const Scene scene(sloping_rules, ramp_to_south);
    scene.run("vegbake field world.json height --color --size 500 -o h.png");
    const impl::Raster green = scene.image("h.png", "g");
    CHECK(green.width == 500);
    CHECK(green.height > 550);
    for (int y = 50; y < 500; y += 50) CHECK(green.at(250, y) > green.at(250, y - 50));
    CHECK(green.at(450, 548) > green.at(50, 548) + 0.5);
}

TEST_CASE("the field command says what is wrong and writes nothing") {
    const Scene scene(sloping_rules);
    const auto refusal = [&](const std::string& rest) {
        return scene.refusal("vegbake field world.json " + rest);
    };
    CHECK_THAT(refusal("slop -o f.png"), has_text("did you mean \"slope\"?"));
    CHECK_THAT(refusal("species.oka -o f.png"), has_text("did you mean \"species.oak\"?"));
    CHECK_THAT(refusal("oak -o f.png"), has_text("ask for \"species.oak\""));
    CHECK_THAT(refusal("age -o f.png"), has_text("belongs to each plant"));
    CHECK_THAT(refusal("zzzzzzzz -o f.png"), has_text("choose from aspect, "));
    CHECK_THAT(refusal("slope -o f.jpg"), has_text(".png or .exr"));
    CHECK_THAT(refusal("slope --color -o f.exr"), has_text("--color is for a .png"));
    CHECK_THAT(refusal("slope --range 5,5 -o f.png"), has_text("low < high"));
    CHECK_THAT(refusal("slope --size 1 -o f.png"), has_text("--size"));
    CHECK(scene.names() == std::vector<std::string>{"height.r32", "world.json"});

    scene.run("vegbake field world.json slope -o f.png");
    CHECK_THAT(refusal("slope --set maps.old=f.png -o f.png"), has_text("also an input"));
}

}  // namespace vegbake::test
