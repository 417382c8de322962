#include <algorithm>
#include <map>

#include "inspect/hillside.h"

namespace vegbake::test {
namespace {

TEST_CASE("the report's funnel adds up and its busiest cells are those of the export") {
    const Hillside hill;
    hill.rules(R"("pine": {"density": 400, "radius": 0.5, "viability": {"height": {"max": 48}}})");
    hill.bake("a.bin", {"--report", "report.json"});
    const json report = json::parse(hill.read("report.json"));
    const std::vector<Hillside::Row> rows = hill.rows("a.bin");
    CHECK(report["count"] == rows.size());
    CHECK(report["bytes"] == hill.read("a.bin").size());
    CHECK(!report.at("seconds").empty());

    const json& funnel = report["species"]["pine"]["funnel"];
    std::size_t sum = funnel["placed"];
    for (const json& lost : funnel["lost"]) sum += lost.get<std::size_t>();
    CHECK(funnel["asked"] == sum);
    CHECK(funnel["placed"] == rows.size());
    CHECK(funnel["lost"]["viability.height"].get<double>() ==
          Approx(400 * hillside_hectares / 4).epsilon(0.15));

    std::map<std::pair<int, int>, int> cells;
    for (const Hillside::Row& row : rows) ++cells[{int(row.x / 64) * 64, int(row.z / 64) * 64}];
    REQUIRE(report["busiest_cells"].size() == 10);
    for (const json& cell : report["busiest_cells"]) {
        const auto entry = cells.extract({cell["area"][0].get<int>(), cell["area"][1].get<int>()});
        REQUIRE(!entry.empty());
        CHECK(cell["count"] == entry.mapped());
        for (const auto& other : cells) CHECK(other.second <= entry.mapped());
    }
}

TEST_CASE("the report's histograms put each plant in its bin") {
    const Hillside hill;
    hill.rules(R"("oak": {"density": 0, "radius": 1, "variants": [{"name": "a"}, {"name": "b"}], "placed": [
        {"x": 10, "z": 10, "age": 0.5, "scale": 1, "viability": 0.25, "variant": "a"},
        {"x": 20, "z": 10, "age": 4.5, "scale": 1.75, "viability": 1, "variant": "b"},
        {"x": 90, "z": 10, "age": 10, "scale": 2, "viability": 1, "variant": "b"}]})");
    hill.bake("a.bin", {"--report", "report.json"});
    const json oak = json::parse(hill.read("report.json"))["species"]["oak"];
    CHECK(oak["histograms"]["age"]["counts"] == json{1, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    CHECK(oak["histograms"]["age"]["mean"].get<double>() == Approx(5).margin(0.02));
    CHECK(oak["histograms"]["scale"]["range"] == json{1, 2});
    CHECK(oak["histograms"]["scale"]["counts"] == json{1, 0, 0, 0, 0, 0, 0, 1, 0, 1});
    CHECK(oak["histograms"]["viability"]["counts"] == json{0, 0, 1, 0, 0, 0, 0, 0, 0, 2});
    CHECK(oak["variants"] == json{{"a", 1}, {"b", 2}});
    CHECK(oak["most_per_cell"] == 2);
}

TEST_CASE("an expectation fails just past its limit and still leaves the file") {
    const Hillside hill;
    const auto baked = [&](const std::string& own, const std::string& all) {
        hill.rules(R"("yew": {"density": 0, "radius": 1, "placed": [{"x": 80, "z": 9}]},
                      "oak": {"density": 0, "radius": 1, "expect": )" +
                       own + R"(,
                              "placed": [{"x": 10, "z": 10}, {"x": 70, "z": 10}, {"x": 90, "z": 10}]})",
                   R"("expect": )" + all + ",");
        return hill.vegbake({"world.json", "-o", "a.bin", "--report", "report.json"});
    };
    const Run failed = baked(R"({"count": [4, 9], "per_cell": 1})", R"({"count": [0, 3], "per_cell": 2})");
    CHECK(failed.status == 1);
    CHECK(hill.rows("a.bin").size() == 4);
    CHECK_THAT(failed.err, has_text("species.oak.expect.count: 3 plants, but at least 4 expected"));
    CHECK(json::parse(hill.read("report.json"))["failed_expectations"] ==
          json{"expect.count: 4 plants, but at most 3 expected",
               "expect.per_cell: 3 plants in the cell 64,0,128,64, but at most 2 expected",
               "species.oak.expect.count: 3 plants, but at least 4 expected",
               "species.oak.expect.per_cell: 2 plants in the cell 64,0,128,64, but at most 1 expected"});
    CHECK(baked(R"({"count": [3, 3], "per_cell": 2})", R"({"count": [4, 4], "per_cell": 3})").status == 0);
}

}  // namespace
}  // namespace vegbake::test
