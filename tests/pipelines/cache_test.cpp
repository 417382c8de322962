#include <algorithm>
#include <filesystem>

#include "bake/cache_folder.h"
#include "bake/stored_tile.h"
#include "support/catch.h"
#include "support/sandbox.h"

namespace vegbake::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Its edges cut cells and squares, and it lies across the origin. It meets 9 x 5 squares.
const std::string moor_rules = R"({
  "terrain": { "size": [2048, 1024], "origin": [-300.5, -100],
               "heightmap": { "file": "height.r8", "range": [0, 60], "raw": { "size": [64, 32] } } },
  "maps": { "soil": { "file": "soil.r8", "raw": { "size": [2048, 1024] } } },
  "fields": { "bare": "soil < 0.1", "to_bare": { "distance_to": "bare", "limit": 30 } },
  "tiers": [{ "name": "canopy", "steps": 2 }, "ground"],
  "species": {
    "pine": { "density": 40, "radius": 2, "trunk_radius": 0.3, "shade_radius": 4, "groves": { "size": 5 },
              "viability": { "soil": true, "to_bare": { "min": 0, "fade": 30 } } },
    "fern": { "tier": "ground", "density": 60, "radius": 0.4, "viability": { "shade": false, "soil": true } },
    "palm": { "density": 5, "radius": 1, "trunk_radius": 0.3, "viability": { "height": { "min": 900 } } }
  }
})";
constexpr std::size_t moor_squares = 45;
/// For each square: its three layers, its finished cells and its summary.
constexpr std::size_t moor_files = 5 * moor_squares;

class Moor : public Sandbox {
public:
    Moor() {
        for (std::size_t i = 0; i < heights_.size(); ++i)
            heights_[i] = static_cast<char>(i % 64 + i / 64 * 2);
        write("world.json", moor_rules);
        write("height.r8", heights_);
        write("soil.r8", soil_);
    }

    /// In pixels, which are metres from the corner.
    void paint(std::size_t x, std::size_t z, std::size_t side, char value) {
        for (std::size_t row = z; row < z + side; ++row) soil_.replace(row * 2048 + x, side, side, value);
        write("soil.r8", soil_);
    }

    void raise(std::size_t column, std::size_t row) {
        heights_[row * 64 + column] += 20;
        write("height.r8", heights_);
    }

    /// Bakes with the cache and without, requires the same of both, and returns the squares grown.
    std::size_t rebake(Words options = {}) const {
        options.insert(options.begin(), {"world.json", "-o", "out.bin"});
        const Run cold = vegbake(options);
        const std::string expected = read("out.bin");
        fs::remove(path("out.bin"));
        options.insert(options.end(), {"--cache", "the cache/moor"});
        const Run cached = vegbake(options);
        INFO(cached.err);
        REQUIRE(cold.status == 0);
        REQUIRE(cached.status == 0);
        REQUIRE((read("out.bin") == expected));
        const auto before_the_time = [](const Run& run) { return run.out.substr(0, run.out.rfind(", in ")); };
        CHECK(before_the_time(cached) == before_the_time(cold));
        CHECK(cached.err == cold.err);
        return std::stoul(cached.out.substr(cached.out.rfind("Grew ") + 5));
    }

    [[nodiscard]] Words cached_files() const {
        Words files;
        for (const auto& entry : fs::directory_iterator(path("the cache/moor"))) {
            files.push_back("the cache/moor/" + entry.path().filename().string());
        }
        std::sort(files.begin(), files.end());
        return files;
    }

private:
    std::string heights_ = std::string(std::size_t{64} * 32, '\0');
    std::string soil_ = std::string(std::size_t{2048} * 1024, '\xc8');
};

TEST_CASE("a cached bake equals a cold one with its funnel and warnings") {
    const Moor moor;
    CHECK(moor.rebake() == moor_squares);
    CHECK(moor.rebake({"--threads", "3"}) == 0);
    CHECK_THAT(moor.vegbake({"world.json", "-o", "out.bin", "--cache", "the cache/moor"}).err,
               has_text("species.palm: no plants"));
}

TEST_CASE("painting regrows the squares nearby and no others") {
    Moor moor;
    moor.rebake();
    // Across a corner of the digests' tiles, at the ends of tiles, and in the terrain's corners.
    const std::size_t patches[][3] = {
        {490, 230, 60}, {1023, 400, 1}, {1280, 767, 1}, {0, 0, 30}, {2018, 994, 30}};
    for (const auto& [x, z, side] : patches) {
        const std::string before = moor.read("out.bin");
        moor.paint(x, z, side, 0);
        const std::size_t grown = moor.rebake();
        CHECK(grown > 0);
        CHECK(grown <= 16);
        CHECK((moor.read("out.bin") != before));
    }
}

TEST_CASE("a square that no edit reaches is taken without its layers") {
    Moor moor;
    Words rules{"--set", R"(shapes.yard={"circle": [1500, 700], "radius": 10})",
                "--set", R"(species.fern.keep_clear={"yard": 1})",
                "--set", R"(species.palm.placed=[{"x": 1510, "z": 730}])",
                "--set", R"(budget={"cost": 25})",
                "--set", "seed=1"};
    moor.rebake(rules);
    const auto files_of = [&](const auto& unpack, const auto& pack) {
        const impl::CacheFolder cache(moor.path("the cache/moor"), "world.json");
        Words files = moor.cached_files();
        std::erase_if(files, [&](const std::string& file) {
            const impl::Bytes bytes =
                cache.read(std::stoull(file.substr(file.rfind('-') + 1), nullptr, 16)).value();
            const auto content = unpack(bytes.view);
            return !content || !std::ranges::equal(pack(*content), bytes.view);
        });
        return files;
    };
    const Words layers = files_of(impl::unpack_layer, impl::pack_layer);
    REQUIRE(layers.size() == 3 * moor_squares);
    for (const std::string& file : layers) fs::remove(moor.path(file));
    CHECK(moor.rebake(rules) == 0);

    const auto squares_reached_by = [&](const char* setting) {
        const Words before = files_of(impl::unpack_summary, impl::pack_summary);
        rules.insert(rules.end(), {"--set", setting});
        moor.rebake(rules);
        return std::ranges::count_if(
            files_of(impl::unpack_summary, impl::pack_summary),
            [&](const std::string& file) { return !std::ranges::binary_search(before, file); });
    };
    moor.paint(1900, 900, 30, 0);
    for (const char* setting :
         {"seed=1", "shapes.yard.radius=30", R"(species.palm.placed=[{"x": 1510, "z": 730, "scale": 2}])"}) {
        CAPTURE(setting);
        const auto reached = squares_reached_by(setting);
        CHECK((reached > 0 && reached <= 20));
    }
    CHECK(squares_reached_by("budget.cost=20") == std::ptrdiff_t{moor_squares});
}

TEST_CASE("an edit reaches as far as the hand-placed and locked plants that it turns or frees are felt") {
    const Moor moor;
    // The oaks' square is further from the pond than any one field looks, and the ferns' is further still.
    Words rules{
        "--set",
        R"(shapes={"pond": {"circle": [221, 400], "radius": 5}, "glade": {"circle": [435, 400], "radius": 2.5}})",
        "--set",
        R"(fields={"to_pond": {"distance_to": "pond", "limit": 200}, "shore": "to_pond < 199",
                                    "to_oak": {"distance_to": "species.oak", "limit": 150}})",
        "--set",
        R"(species={"pine": null, "palm": null,
                    "fern": {"tier": "ground", "density": 40, "radius": 0.3, "viability": {"to_oak": {"max": 140}}},
                                     "oak": {"density": 0, "radius": 1, "placed": [{"x": 418, "z": 400}]}})"};
    const auto set = [&](const char* setting) { rules.insert(rules.end(), {"--set", setting}); };
    SECTION("a log that keeps the oaks out until it turns") {
        set(R"(species.oak={"density": 3000, "radius": 1, "in": "glade", "placed": []})");
        set(R"(species.log={"radius": 4, "length": 40, "rotation": {"yaw": {"down": "to_pond"}}, "placed": [{"x": 418, "z": 400}]})");
    }
    SECTION("an oak that only a lock holds") {
        moor.rebake(rules);
        moor.write("approved.bin", moor.read("out.bin"));
        set("species.oak.placed=[]");
        set(R"(locked=[{"in": "shore", "from": "approved.bin"}])");
    }
    moor.rebake(rules);
    set("shapes.pond.circle=[221, 900]");
    CHECK(moor.rebake(rules) > 0);
}

TEST_CASE("one pixel of a coarse map regrows only its part of the world") {
    Moor moor;
    moor.rebake();
    moor.raise(15, 15);
    const std::size_t grown = moor.rebake();
    CHECK(grown > 0);
    CHECK(grown <= 20);
}

TEST_CASE("an edit to a shape or a hand-placed plant regrows the squares nearby") {
    const Moor moor;
    Words rules{"--set", R"(species.pine.keep_clear={"road": 20, "yard": 9, "pond": 30})",
                "--set", R"(shapes.road={"line": [[0, 0], [200, 30], [400, 0], [1700, 0]], "width": 6})",
                "--set", R"(shapes.yard={"polygon": [[900, 700], [1000, 700], [1000, 760]]})",
                "--set", R"(shapes.pond={"circle": [1400, 380], "radius": 10})",
                "--set", R"(species.pine.placed=[{"x": 5, "z": 600}, {"x": 1500, "z": 800}])"};
    moor.rebake(rules);
    for (const char* edit :
         {"shapes.road.line=[[0, 0], [200, 250], [400, 0], [1700, 0]]",
          "shapes.yard.polygon=[[900, 700], [1020, 700], [1000, 766]]", "shapes.pond.radius=125",
          R"(species.pine.placed=[{"x": 5, "z": 600}, {"x": 1535, "z": 767}])",
          R"(species.pine.placed=[{"x": 5, "z": 600, "age": 1}, {"x": 1535, "z": 767}])"}) {
        INFO(edit);
        moor.write("before.bin", moor.read("out.bin"));
        rules.insert(rules.end(), {"--set", edit});
        CHECK(moor.rebake(rules) <= 12);
        CHECK(moor.vegbake({"diff", "before.bin", "out.bin"}).status == 1);
    }
}

TEST_CASE("a map or a shape counts only for the species that read it, and only as far as they do") {
    Moor moor;
    Words rules{"--set", R"(shapes.yard={"circle": [900, 380], "radius": 20})",
                "--set", R"(species.fern.keep_clear={"yard": 1})",
                "--set", R"(species.fern.viability={"soil": null, "sunlight": {"min": 0.1}})"};
    moor.rebake(rules);
    // The fern's sunlight reads the heights across a whole square, but the yard lies in the middle of one.
    rules.insert(rules.end(), {"--set", "shapes.yard.radius=30"});
    CHECK(moor.rebake(rules) == 1);

    rules.insert(rules.end(), {"--set", "species.pine.viability=null"});
    rules.insert(rules.end(),
                 {"--set", R"(species.reed={"density": 9, "radius": 9, "in": "yard", "priority": 1,
                                           "viability": {"to_bare": {"min": 1}}})"});
    moor.rebake(rules);
    moor.paint(100, 100, 50, 0);
    CHECK(moor.rebake(rules) == 0);
}

TEST_CASE("a shape in a formula counts only as far as it is read, whatever the rest of the formula reads") {
    const Moor moor;
    Words rules{"--set", R"(shapes.yard={"circle": [900, 380], "radius": 20})",
                "--set", R"(fields.far={"distance_to": "bare", "limit": 300})",
                "--set", "fields.open=far * (1 - yard)",
                "--set", R"(species.fern.viability={"open": {"min": 1}})"};
    moor.rebake(rules);
    rules.insert(rules.end(), {"--set", "shapes.yard.radius=30"});
    CHECK(moor.rebake(rules) == 1);
}

TEST_CASE("an edit regrows only the cells of a square that it can reach") {
    const Moor moor;
    Words rules{"--set", R"(shapes.yard={"circle": [990, 480], "radius": 10})", "--set",
                R"(species.fern.keep_clear={"yard": 1})"};
    moor.rebake(rules);
    // Ferns that are taken out of the cache stay missing wherever it is used.
    const auto ferns_in = [&](const std::string& region) {
        moor.vegbake({"export", "out.bin", "-o", "out.csv", "--species", "fern", "--region", region});
        const std::string rows = moor.read("out.csv");
        return std::count(rows.begin(), rows.end(), '\n') - 1;
    };
    REQUIRE(ferns_in("768,256,896,512") > 50);
    impl::CacheFolder cache(moor.path("the cache/moor"), "world.json");
    for (const std::string& file : moor.cached_files()) {
        const std::uint64_t key = std::stoull(file.substr(file.rfind('-') + 1), nullptr, 16);
        const impl::Bytes bytes = cache.read(key).value();
        std::optional<impl::StoredLayer> layer = impl::unpack_layer(bytes.view);
        if (!layer || layer->grown.stems.empty() || layer->grown.stems[0].species != 0) continue;
        layer->grown.stems.clear();
        cache.store(key, 0, pack_layer(*layer));
    }
    rules.insert(rules.end(), {"--set", "shapes.yard.radius=12", "world.json", "-o", "out.bin", "--cache",
                               "the cache/moor"});
    REQUIRE(moor.vegbake(rules).status == 0);
    CHECK(ferns_in("768,256,896,512") == 0);
    CHECK(ferns_in("896,256,1024,384") == 0);
    CHECK(ferns_in("896,384,1024,512") > 25);
}

TEST_CASE("what grows round one variant follows all that chooses the variant of a hand-placed plant") {
    Moor moor;
    Words rules{
        "--set", R"(species.oak={"radius": 1, "viability": {"soil": true}, "placed": [{"x": 100, "z": 100}],
                                "variants": [{"name": "big", "asset": "a", "when": {"viability": {"min": 0.5}}},
                                             {"name": "small", "asset": "b", "when": {"viability": {"max": 0.5}}}]})",
        "--set", R"(fields.to_big={"distance_to": "species.oak", "variant": "big", "limit": 20})",
        "--set", R"(species.moss={"tier": "ground", "density": 500, "radius": 0.05, "priority": 1,
                                          "viability": {"to_big": {"max": 10}}})",
        "--set", "species.pine=null"};
    const auto has_moss = [&] {
        moor.rebake(rules);
        Words command{"world.json", "-o", "out.bin"};
        command.insert(command.end(), rules.begin(), rules.end());
        return moor.vegbake(command).err.find("species.moss: no plants") == std::string::npos;
    };
    CHECK(has_moss());
    moor.paint(390, 190, 20, 40);
    CHECK_FALSE(has_moss());
    for (const char* given : {R"("variant": "big")", R"("viability": 1)"}) {
        rules.insert(rules.end(),
                     {"--set", R"(species.oak.placed=[{"x": 100, "z": 100, )" + std::string(given) + "}]"});
        CHECK(has_moss());
    }
}

TEST_CASE("a large PNG is decoded once for a cache, and again when it changes") {
    const Moor moor;
    const Words rules{"--set", R"(maps.soil={"file": "soil.png", "raw": null})"};
    const auto save = [&](const char* field) {
        moor.write("source.json", moor_rules);
        REQUIRE(moor.vegbake({"field", "source.json", field, "-o", "soil.png", "--size", "2048"}).status ==
                0);
    };
    save("slope");
    moor.rebake(rules);
    const Words files = moor.cached_files();
    CHECK(std::count_if(files.begin(), files.end(), [&](const std::string& file) {
              return fs::file_size(moor.path(file)) >= std::uintmax_t{2} * 2048 * 1024;
          }) == 1);
    CHECK(moor.rebake(rules) == 0);
    save("height");
    CHECK(moor.rebake(rules) == moor_squares);
}

TEST_CASE("moving the start of a path regrows the whole avenue along it") {
    const Moor moor;
    Words rules{"--set", R"(species.lime={"radius": 1, "pattern": {"along": "path", "spacing": 7}})", "--set",
                R"(shapes.path={"line": [[0, 0], [50, 0], [1700, 0]], "width": 1})"};
    moor.rebake(rules);
    rules.insert(rules.end(), {"--set", "shapes.path.line=[[3, 0], [50, 0], [1700, 0]]"});
    CHECK(moor.rebake(rules) >= 14);
}

TEST_CASE("with flow in the rules a height regrows everything but a mask does not") {
    Moor moor;
    const Words flow{"--set", R"(species.fern.viability.flow={"max": 0.5})"};
    moor.rebake(flow);
    moor.paint(100, 100, 20, 0);
    CHECK(moor.rebake(flow) <= 9);
    moor.raise(60, 30);
    CHECK(moor.rebake(flow) == moor_squares);
}

TEST_CASE("another seed regrows everything and going back or new looks regrow nothing") {
    const Moor moor;
    moor.rebake();
    CHECK(moor.rebake({"--seed", "5"}) == moor_squares);
    CHECK(moor.rebake({"--set", "species.fern.color=#102030", "--set", "species.pine.rotation.wobble=9"}) ==
          0);
    CHECK(moor.rebake() == 0);
}

TEST_CASE("an edit of one species regrows only the ground where it is present") {
    const Moor moor;
    Words rules{"--set", R"(shapes.bog={"circle": [900, 380], "radius": 40})", "--set",
                R"(species.reed={"density": 500, "radius": 1.7, "in": "bog"})"};
    moor.rebake(rules);
    rules.insert(rules.end(), {"--set", "species.reed.density=300"});
    const std::size_t grown = moor.rebake(rules);
    CHECK(grown > 0);
    CHECK(grown <= 9);
}

TEST_CASE("a polygon that swallows another regrows all the ground within it") {
    const Moor moor;
    const std::string small = R"({"polygon": [[600, 300], [700, 300], [700, 400]]})";
    moor.rebake({"--set", "species.fern.in=yard", "--set", "shapes.yard=[" + small + "]"});
    moor.rebake({"--set", "species.fern.in=yard", "--set",
                 "shapes.yard=[" + small +
                     R"(, {"polygon": [[-900, -900], [3000, -900], [3000, 3000], [-900, 3000]]}])"});
    moor.rebake({"--set", "species.fern.in=yard", "--set",
                 R"(shapes.yard={"polygon": [[-900, -900], [3000, -900], [3000, 3000], [-900, 3000]]})"});
}

TEST_CASE("edits and a budget regrow nothing, and a count and a lock only what they change") {
    const Moor moor;
    Words rules{
        "--set",
        R"(species.herb={"tier": "ground", "count": 6, "spacing": 100, "radius": 0.3, "placed": [{"x": 9, "z": 9}]})"};
    const auto with = [&](const char* more) {
        moor.write("before.bin", moor.read("out.bin"));
        rules.insert(rules.end(), {"--set", more});
        return moor.rebake(rules);
    };
    moor.rebake(rules);
    CHECK(with(R"(edits=[{"move": [9, 9], "to": [1500, 700]}, {"remove": [5000, 0]}])") == 0);
    CHECK(moor.vegbake({"diff", "before.bin", "out.bin"}).status == 1);
    CHECK(with("budget.cost=20") == 0);
    CHECK(moor.vegbake({"diff", "before.bin", "out.bin"}).status == 1);
    CHECK(with("species.herb.count=7") <= 16);
    with("budget=null");

    moor.vegbake({"world.json", "-o", "approved.bin", "--seed", "1", "--region", "300,300,400,400"});
    with(R"(locked=[{"from": "approved.bin"}])");
    moor.vegbake({"world.json", "-o", "approved.bin", "--seed", "2", "--region", "300,300,400,400"});
    CHECK(with("seed=0") <= 9);
    CHECK(moor.vegbake({"diff", "before.bin", "out.bin"}).status == 1);
}

TEST_CASE("regions and shards share the squares that they cover whole") {
    const Moor moor;
    CHECK(moor.rebake({"--region", "0,0,512,300.25"}) == 4);
    CHECK(moor.rebake() == moor_squares - 2);
    CHECK(moor.rebake({"--region", "250,256,768,512"}) == 1);
    CHECK(moor.rebake({"--shard", "0/2"}) == 9);
    CHECK(moor.rebake({"--shard", "0/40"}) == 0);
}

TEST_CASE("a species that keeps far apart is kept in few files, and still follows each edit") {
    Moor moor;
    const Words rules{
        "--set",
        R"(tiers=["rare", {"name": "canopy", "steps": 2}, "ground"])",
        "--set",
        "species.pine.tier=canopy",
        "--set",
        "species.palm.tier=canopy",
        "--set",
        R"(species.orchid={"tier": "rare", "density": 1, "radius": 25, "viability": {"soil": true}})"};
    CHECK(moor.rebake(rules) == moor_squares);
    CHECK(moor.cached_files().size() == moor_files + 3 * 2);  // Its squares are 1024 m.
    CHECK(moor.rebake(rules) == 0);
    for (const std::size_t x : {0, 200, 1250, 1848}) {
        moor.paint(x, 50, 200, 0);
        CHECK(moor.rebake(rules) > 0);
    }
}

TEST_CASE("a corner square that keeps its ground as the squares grow does not keep its plants") {
    const Moor moor;
    Words rules{"--set", "terrain.size=[2304, 2304]",
                "--set", "terrain.origin=[0, 0]",
                "--set", "fields.belt=x > 2260",
                "--set", R"(species.yew={"density": 5, "radius": 1, "spacing": 2, "in": "belt"})"};
    moor.rebake(rules);
    rules.insert(rules.end(), {"--set", "species.yew.spacing=40", "--set", "fields.belt=x < 1600"});
    CHECK(moor.rebake(rules) > 0);
}

TEST_CASE("a file that is used is kept for another thirty days") {
    const Moor moor;
    moor.rebake();
    const fs::file_time_type now = fs::file_time_type::clock::now();
    for (const std::string& file : moor.cached_files())
        fs::last_write_time(moor.path(file), now - std::chrono::hours(31 * 24));
    CHECK(moor.rebake() == 0);
    impl::CacheFolder(moor.path("the cache/moor"), moor.path("world.json")).prune();
    CHECK(moor.cached_files().size() == moor_files);
}

TEST_CASE("damaged and missing tiles are made again and mended") {
    const Moor moor;
    moor.rebake();
    const Words files = moor.cached_files();
    REQUIRE(files.size() == moor_files);
    std::vector<std::string> contents;
    contents.reserve(files.size());
    for (const std::string& file : files) contents.push_back(moor.read(file));
    std::string flipped = moor.read(files[0]);
    flipped[flipped.size() / 2] ^= 4;
    moor.write(files[0], flipped);
    moor.write(files[1], moor.read(files[1]).substr(0, 40));
    moor.write(files[2], "");
    moor.write(files[3], moor.read(files[10]));
    moor.write(files[4], moor.read(files[4]) + "more");
    fs::remove(moor.path(files[5]));
    CHECK(moor.rebake() <= 6);
    // Only a change of rules needs every layer.
    CHECK(moor.rebake({"--set", "species.palm.color=#ff0000"}) <= 6);
    for (std::size_t i = 0; i < files.size(); ++i) CHECK(moor.read(files[i]).size() == contents[i].size());
    CHECK(moor.rebake() == 0);
}

TEST_CASE("no flipped bit or lost tail of a stored tile is accepted") {
    const impl::StoredLayer layer{
        {2, 3}, {{{{-3, 7}, 1}}, {{{5, 6}, 1, {impl::Outcome::Kind::crowded, 1}, 5'000'000'000}}}};
    const Sandbox box;
    impl::CacheFolder cache(box.path(), "world.json");
    cache.store(99, 1, pack_layer(layer));
    const auto [strips, back] = impl::unpack_layer(cache.read(99).value().view).value();
    CHECK(strips == layer.strips);
    CHECK(back.losses.at(0).count == 5'000'000'000);
    CHECK(back.stems.at(0).at == impl::Point{-3, 7});

    const std::string name = box.names().at(0), bytes = box.read(name);
    cache.store(98, 2, pack_layer(layer));
    REQUIRE(cache.read(98));
    for (const std::string& other : box.names()) box.write(other, bytes);
    CHECK_FALSE(cache.read(98));
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
        std::string flipped = bytes;
        flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
        box.write(name, flipped);
        REQUIRE_FALSE(cache.read(99));
        box.write(name, bytes.substr(0, bit / 8));
        REQUIRE_FALSE(cache.read(99));
    }
}

TEST_CASE("the cache keeps the pixels of a file until it changes or they are damaged") {
    const Sandbox box;
    int decodings = 0;
    const auto pixels_of = [&](const std::string& packed) {
        const impl::Bytes pixels = impl::CacheFolder(box.path(), "world.json")
                                       .pixels_of("map.png", impl::own_bytes(packed).view, 6, [&] {
                                           ++decodings;
                                           return impl::own_bytes(packed + packed);
                                       });
        return std::string(pixels.text());
    };
    CHECK(pixels_of("abc") == "abcabc");
    CHECK(pixels_of("abc") == "abcabc");
    CHECK(decodings == 1);
    box.write(box.names().at(0), "abcabd" + box.read(box.names().at(0)).substr(6));
    CHECK(pixels_of("abc") == "abcabc");
    CHECK(pixels_of("abd") == "abdabd");
    CHECK(decodings == 3);
}

TEST_CASE("bakes that share a cache and prune each other all get their own bytes") {
    const Moor moor;
    const Run run = moor.shell(R"(
        for seed in 1 2 3 4 5; do vegbake world.json -o cold$seed.bin --seed $seed -q 2>/dev/null; done
        for copy in a b; do for seed in 1 2 3 4 5; do
            (vegbake world.json -o $copy$seed.bin --seed $seed --cache c -q && cmp $copy$seed.bin cold$seed.bin &&
                printf +) &
        done; done
        wait)");
    INFO(run.err);
    CHECK(run.out == "++++++++++");
}

TEST_CASE("a cache keeps the three versions last used and every other world") {
    const Moor moor;
    moor.write("other.json", moor_rules);
    const auto bake = [&](const char* world, const char* seed) {
        return moor.vegbake({world, "-o", "out.bin", "--seed", seed, "--cache", "the cache/moor"}).out;
    };
    bake("other.json", "9");
    for (const char* seed : {"1", "2", "3", "1", "4", "5"}) bake("world.json", seed);
    CHECK(moor.cached_files().size() == 4 * moor_files);
    CHECK_THAT(bake("world.json", "1"), has_text("Grew 0 of 45 squares"));
    CHECK_THAT(bake("other.json", "9"), has_text("Grew 0 of 45 squares"));
    CHECK_THAT(bake("world.json", "3"), has_text("Grew 45 of 45 squares"));
}

TEST_CASE("pruning removes the cache's own files after thirty days and never another") {
    const Sandbox box;
    const Words others{"0123456789ABCDEF-0123456789abcdef.vegcache",
                       "0123456789abcdef-0123456789abcdef.vegcache.bak", "mine.vegcache", "notes.tmp", "x"};
    const Words stale{".vegbake-0123456789abcdef.tmp", "1123456789abcdef-0123456789abcdef.vegcache"};
    const Words recent{".vegbake-1123456789abcdef.tmp", "2123456789abcdef-1123456789abcdef.vegcache"};
    const auto make = [&](const Words& names, int days_ago) {
        for (const std::string& name : names) {
            fs::last_write_time(box.write(name, "?"),
                                fs::file_time_type::clock::now() - std::chrono::hours(24 * days_ago));
        }
    };
    make(others, 400);
    make(stale, 31);
    make(recent, 29);
    impl::CacheFolder(box.path(), "world.json").prune();

    Words kept = others;
    kept.insert(kept.end(), recent.begin(), recent.end());
    std::sort(kept.begin(), kept.end());
    CHECK(box.names() == kept);
}

TEST_CASE("a cache that cannot be written is an error that leaves the output as it was") {
    const Moor moor;
    moor.write("out.bin", "old");
    const Run on_a_file = moor.vegbake({"world.json", "-o", "out.bin", "--cache", "soil.r8"});
    CHECK(on_a_file.status == 3);
    CHECK_THAT(on_a_file.err, has_text("cannot keep a cache in soil.r8: it is a file"));
    const Run full = moor.shell("ulimit -f 1; vegbake world.json -o out.bin --cache c");
    CHECK(full.status == 3);
    CHECK_THAT(full.err, has_text("give --cache another folder"));
    CHECK(moor.read("out.bin") == "old");
}

}  // namespace
}  // namespace vegbake::test
