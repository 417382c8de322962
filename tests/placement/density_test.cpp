#include <numeric>

#include "placement/garden.h"
#include "support/catch.h"

using namespace vegbake::test;

namespace {

/// About `count` plants of one species whose circles would cover that share of the ground.
Garden stand_of(double per_hectare, double cover, double count, const std::string& more = "") {
    const double radius = std::sqrt(cover * 10'000 / per_hectare / pi);
    const double size = std::round(std::sqrt(count / per_hectare) * 100);
    return Garden(plane(size, fmt::format(R"("species": {{"a": {{"density": {}, "radius": {} {}}}}})",
                                          per_hectare, radius, more)));
}

double share_of_request(const Garden& garden, double per_hectare) {
    return static_cast<double>(garden.plants.size()) / (per_hectare * hectares(garden.world->terrain.bounds));
}

/// The share of a species' plants that stand in the same place in both.
double share_kept(const Garden& before, const Garden& after, const std::string& name) {
    const std::set<Garden::Spot> spots = after.spots();
    double kept = 0;
    for (const Plant& plant : before.of(name)) kept += spots.contains({name, plant.x, plant.z}) ? 1 : 0;
    return kept / before.count(name);
}

/// How far the fullest or emptiest bin is from the mean, in standard deviations of a random scatter.
double worst_bin(const std::vector<double>& bins) {
    const double mean = std::accumulate(bins.begin(), bins.end(), 0.0) / static_cast<double>(bins.size());
    const auto [least, most] = std::minmax_element(bins.begin(), bins.end());
    return std::max(mean - *least, *most - mean) / std::sqrt(mean);
}

}  // namespace

TEST_CASE("Lone plants come within 5 percent of their density up to 20 percent cover") {
    const auto [per_hectare, cover] = GENERATE(table<double, double>({{0.1, 0.001},
                                                                      {0.1, 0.2},
                                                                      {10, 0.2},
                                                                      {300, 0.05},
                                                                      {300, 0.2},
                                                                      {10'000, 0.2},
                                                                      {200'000, 0.01},
                                                                      {200'000, 0.2}}));
    CAPTURE(per_hectare, cover);
    const Garden garden = stand_of(per_hectare, cover, 44'000);
    CHECK(garden.plants.size() >= 40'000);
    CHECK(share_of_request(garden, per_hectare) == Approx(1).epsilon(0.05));
    CHECK(overlaps_in(garden) == 0);
}

TEST_CASE("Default groves come within 10 percent of their density at 5 percent cover") {
    const double per_hectare = GENERATE(0.1, 100.0, 200'000.0);
    CAPTURE(per_hectare);
    const Garden garden = stand_of(per_hectare, 0.05, 24'000, R"(, "groves": {})");
    CHECK(garden.plants.size() >= 20'000);
    CHECK(share_of_request(garden, per_hectare) == Approx(1).epsilon(0.1));
    CHECK(overlaps_in(garden) == 0);
}

TEST_CASE("A request for 200 percent cover or more fills at least 44 percent of the ground") {
    const double cover = GENERATE(2.0, 10.0, 1000.0);
    const std::string more = GENERATE("", R"(, "groves": {})", R"(, "scale": {"young": 0.6, "old": 1.4})");
    CAPTURE(cover, more);
    const Garden garden = stand_of(1000 * cover, cover, 20'000 * cover, more);
    CHECK(garden.cover() >= 0.44);
    CHECK(overlaps_in(garden) == 0);
    CHECK(static_cast<double>(garden.funnel("a").asked()) == Approx(20'000 * cover).epsilon(0.04));
}

TEST_CASE("A density that its factors bring back under the cap is met") {
    const Garden garden(plane(1000, R"("fields": {"rare": 0.002},
        "species": {"a": {"density": 100000, "radius": 1, "viability": {"rare": true}}})"));
    CHECK(garden.count("a") == Approx(100'000 * 0.002 * 100).epsilon(0.03));
    const auto count_with = [](const std::string& density) {
        const Garden thinned(plane(600, R"("species": {"a": {"radius": 2, "density": )" + density + "}}"));
        CHECK(thinned.funnel("a").count(Outcome::Kind::capped) == 0);
        return thinned.count("a");
    };
    CHECK(count_with(R"({"base": 50000, "by": {"random": {"max": 0.002}}})") ==
          Approx(100 * 36).epsilon(0.05));
    CHECK(count_with(R"({"base": 10000, "by": {"age": {"min": 9.9}}})") == Approx(100 * 36).epsilon(0.05));
}

TEST_CASE("A density by age goes by the species' own ages, whatever those of another") {
    const Garden garden(plane(400, R"("species": {
        "a": {"radius": 0.1, "age": {"initial": [2, 9], "max": 10},
              "density": {"base": 500, "by": {"age": {"min": 1}}}},
        "b": {"radius": 0.1, "age": {"initial": [60, 90], "max": 100},
              "density": {"base": 500, "by": {"age": {"min": 50}}}}})"));
    CHECK(garden.count("a") == Approx(500 * 16).epsilon(0.04));
    CHECK(garden.count("b") == Approx(500 * 16).epsilon(0.04));
}

TEST_CASE("A dense species on a small part of a vast terrain bakes, and its funnel starts from that part") {
    const auto world = plane(100'000, R"("shapes": {"oasis": {"circle": [5000, 5000], "radius": 40}},
        "species": {"a": {"density": 30000, "radius": 0.1, "in": "oasis"}})");
    const Garden garden(world, {4800 * 1024, 4800 * 1024, 5200 * 1024, 5200 * 1024});
    CHECK(static_cast<double>(garden.funnel("a").asked()) == Approx(3 * pi * 40 * 40).epsilon(0.03));
    CHECK(garden.count("a") > 0.98 * static_cast<double>(garden.funnel("a").asked()));
}

TEST_CASE("Large plants do not starve among small ones of their tier") {
    const double small = GENERATE(0.5, 2.0);
    const Garden garden(plane(1000, fmt::format(R"("species": {{"large": {{"density": 20, "radius": 4}},
        "small": {{"density": {}, "radius": {}}}}})",
                                                500 / (small * small), small)));
    CHECK(garden.count("large") >= 0.9 * 2000);
    CHECK(overlaps_in(garden) == 0);
}

TEST_CASE("Density is the product of presence and viability and its own factors") {
    const Garden garden(plane(1000, R"("fields": {"east": "x / 1000", "half": 0.5},
        "species": {"a": {"density": {"base": 3000, "by": {"z": {"curve": [[499, 1], [501, 0.25]]}}}, "radius": 0.3,
                          "in": "half", "viability": {"east": true}}})"));
    double quarters[2][2] = {};
    for (const Plant& plant : garden.plants) ++quarters[plant.z >= 512'000][plant.x >= 512'000];
    CHECK(quarters[0][0] == Approx(3000 * 25 * 0.5 * 0.25).epsilon(0.04));
    CHECK(quarters[0][1] == Approx(3000 * 25 * 0.5 * 0.75).epsilon(0.04));
    CHECK(quarters[1][0] == Approx(3000 * 25 * 0.5 * 0.25 * 0.25).epsilon(0.07));
    CHECK(quarters[1][1] == Approx(3000 * 25 * 0.5 * 0.75 * 0.25).epsilon(0.04));
}

TEST_CASE("There are no rows and no seams at the borders of squares or cells or blocks") {
    const std::string more = GENERATE("", R"(, "groves": {"size": 3})");
    const Garden garden(plane(2048, R"("species": {"a": {"density": 800, "radius": 1)" + more + "}}"));
    for (const std::int32_t period : {2, 16, 64, 512}) {
        CAPTURE(more, period);
        std::vector<double> along_x(32), along_z(32);
        for (const Plant& plant : garden.plants) {
            ++along_x[plant.x % (period * 1024) / (period * 32)];
            ++along_z[plant.z % (period * 1024) / (period * 32)];
        }
        CHECK(worst_bin(along_x) < 4.5);
        CHECK(worst_bin(along_z) < 4.5);
    }
    std::vector<double> bearings(12);
    for_each_near_pair(garden.plants, 3.5, [&](const Plant& a, const Plant& b) {
        const double degrees = std::atan2(b.z - a.z, b.x - a.x) * 180 / pi;
        ++bearings[static_cast<std::size_t>((degrees + 187.5) / 15) % 12];
    });
    CHECK(worst_bin(bearings) < 4.5);
}

TEST_CASE("More density keeps every plant on even ground, alone or in groves") {
    const std::string more =
        GENERATE("", R"(, "groves": {})", R"(, "scale": {"young": 0.5, "old": 1.3})", R"(, "harvest": true)");
    const double density = GENERATE(300, 1900);
    CAPTURE(more, density);
    const std::string rules =
        R"("sync": {"cell": 2}, "species": {"b": {"density": 200, "radius": 0.8}, "a": {"radius": 1)" + more +
        "}}";
    const auto at = [&](double per_hectare) {
        return Garden(plane(250, rules, {fmt::format("species.a.density={}", per_hectare)}));
    };
    const Garden before = at(density), after = at(density * 1.2);
    CHECK(share_kept(before, after, "a") == 1);
    CHECK(after.count("a") > before.count("a"));
}

TEST_CASE("More density keeps 97 percent of the plants where the density varies") {
    const std::string more = GENERATE("", R"(, "groves": {})");
    CAPTURE(more);
    const std::string rules =
        R"("fields": {"patches": {"noise": 40}}, "species": {"a": {"density": 3000, "radius": 1,
        "viability": {"patches": {"min": 0.3, "fade": 0.4}})" +
        more + "}}";
    CHECK(share_kept(Garden(plane(400, rules)), Garden(plane(400, rules, {"species.a.density=3600"})), "a") >=
          0.97);
}

TEST_CASE("Only the product of the base and the factors matters") {
    const std::string more = GENERATE("", R"(, "groves": {})");
    const auto spots = [&](const std::string& keys) {
        return Garden(plane(200, R"("fields": {"half": 0.5}, "species": {"a": {"radius": 1, )" + keys + more +
                                     "}}"))
            .spots();
    };
    const auto plain = spots(R"("density": 1500)");
    CHECK(plain.size() > 3000);
    CHECK((spots(R"("density": 3000, "viability": {"half": true})") == plain));
    CHECK((spots(R"("density": 3000, "in": "half")") == plain));
    CHECK((spots(R"("density": {"base": 500, "by": {"half": {"curve": [[0, 1], [1, 5]]}}})") == plain));
    CHECK((spots(R"("density": {"base": 1.5e6, "by": {"half": {"curve": [[0, 0.001]]}}})") == plain));
}

TEST_CASE("A factor above 1 adds plants where it applies and changes none far away") {
    const std::string rules =
        R"("shapes": {"here": {"circle": [100, 100], "radius": 60}}, "species": {"a": {"density": {"base": 800}, "radius": 1}})";
    const Garden before(plane(400, rules)),
        after(plane(400, rules, {R"(species.a.density.by={"here": {"curve": [[0, 1], [1, 1.5]]}})"}));
    const auto old_spots = before.spots(), new_spots = after.spots();
    std::vector<Garden::Spot> changed;
    std::set_symmetric_difference(old_spots.begin(), old_spots.end(), new_spots.begin(), new_spots.end(),
                                  std::back_inserter(changed));
    CHECK(changed.size() > 250);
    for (const auto& [name, x, z] : changed) CHECK(std::hypot(x / 1024.0 - 100, z / 1024.0 - 100) < 75);
    CHECK(static_cast<double>(after.funnel("a").asked()) == Approx(800 * 16 + 400 * pi * 0.36).epsilon(0.03));
}

TEST_CASE("Four percent more size keeps 80 percent of the plants at 40 percent cover") {
    const double radius = GENERATE(0.37, 1.0, 1.55, 2.0);
    CAPTURE(radius);
    const auto at = [&](double size) {
        return Garden(plane(std::round(250 * radius),
                            fmt::format(R"("species": {{"a": {{"density": {}, "radius": {}}}}})",
                                        4000 / (pi * radius * radius), size)));
    };
    CHECK(share_kept(at(radius), at(radius * 1.04), "a") >= 0.8);
}

TEST_CASE("Fill is within two points of the manual's table") {
    const auto [asked, lone, groves] = GENERATE(table<double, double, double>(
        {{10, 10, 9.4}, {30, 28.5, 25}, {40, 35, 31}, {60, 42, 39}, {100, 46, 45}, {200, 49, 49}}));
    CAPTURE(asked);
    CHECK(100 * stand_of(1000, asked / 100, 40'000).cover() == Approx(lone).margin(2));
    CHECK(100 * stand_of(1000, asked / 100, 80'000, R"(, "groves": {})").cover() == Approx(groves).margin(2));
}

TEST_CASE("Counts in the squares vary as those of a random scatter do") {
    const Garden garden(plane(1024, R"("species": {"a": {"density": 400, "radius": 0.05}})"));
    std::vector<double> counts(64 * 64);
    for (const Plant& plant : garden.plants) ++counts[plant.z / 16'384 * 64 + plant.x / 16'384];
    const double mean = garden.count("a") / 4096;
    const double variance =
        std::inner_product(counts.begin(), counts.end(), counts.begin(), 0.0) / 4096 - mean * mean;
    CHECK(variance / mean == Approx(1).margin(0.1));
}

TEST_CASE("Rivals of a niche share the ground by priority and viability") {
    const std::string rules = R"("fields": {"good": 0.8, "fair": 0.7, "half": 0.5}, "species": {
        "a": {"density": 400, "radius": 0.2, "niche": "n", "viability": {"good": true}},
        "b": {"density": 400, "radius": 0.2, "niche": "n", "viability": {"fair": true}},
        "rock": {"density": 400, "radius": 0.2, "priority": 9}})";
    const auto shares = [&](const std::vector<std::string>& overrides, double a, double b) {
        CAPTURE(overrides);
        const Garden garden(plane(1000, rules, overrides));
        CHECK(garden.count("a") / 40'000 == Approx(a).margin(0.01));
        CHECK(garden.count("b") / 40'000 == Approx(b).margin(0.01));
        CHECK(garden.count("rock") / 40'000 == Approx(1).margin(0.01));
    };
    shares({}, 0.8, 0.7 * (1 - 0.1 / 0.25));
    shares({"species.a.in=half"}, 0.4, 0.7 * (1 - 0.5 * 0.1 / 0.25));
    shares({"species.b.priority=1"}, 0.8 * (1 - 0.7), 0.7);
    shares({R"(tiers=[{"name": "all", "mix": 0}])"}, 0.8, 0);
    shares({R"(tiers=[{"name": "all", "mix": 0}])", "fields.fair=0.8"}, 0.8, 0.8);
    shares({"species.b.niche=other"}, 0.8, 0.7);
}

TEST_CASE("The higher priority wins an overlap whatever its size") {
    const std::string rules = R"("species": {"small": {"density": 600, "radius": 1, "priority": 1},
                                             "large": {"density": 300, "radius": 3}})";
    const Garden both(plane(400, rules));
    CHECK(both.count("large") > 100);
    CHECK(both.count("small") == Garden(plane(400, rules, {"species.large=null"})).count("small"));
}

TEST_CASE("The funnel names the rule that took each candidate and adds up to the request") {
    const Garden garden(plane(1024, R"("fields": {"west": "x < 512", "half": 0.5},
        "shapes": {"road": {"line": [[0, 100], [1024, 100]], "width": 20}},
        "species": {"a": {"density": {"base": 500, "by": {"half": true}}, "radius": 0.5, "in": "west",
                          "viability": {"z": {"max": 256}}, "keep_clear": {"road": 5.5}}})"));
    const Funnel& funnel = garden.funnel("a");
    const double asked = 500 * 104.8576;
    std::map<std::string, double> shares;
    for (const auto& [outcome, count] : funnel.counts) {
        shares[describe(*garden.world, 0, outcome)] = static_cast<double>(count) / asked;
    }
    CHECK(static_cast<double>(funnel.asked()) == Approx(asked / 2).epsilon(0.02));
    CHECK(funnel.placed() == garden.plants.size());
    CHECK(shares["viability.z"] == Approx(0.375).margin(0.01));
    CHECK(shares["density.by.half"] == Approx(0.0625).margin(0.005));
    CHECK(shares["keep_clear.road"] == Approx(0.0625 * 32 / 256).margin(0.002));
}

TEST_CASE("Plants that their ground makes small reach a density at which large ones would not fit") {
    const Garden garden(plane(
        200,
        R"("species": {"a": {"density": 10000, "radius": 2, "scale": {"by": {"x": {"curve": [[500, 0.05], [600, 1]]}}}}})"));
    CHECK(garden.count("a") == Approx(40'000).epsilon(0.02));
}
