// A small world whose every value can be worked out by hand, and the program run on it.
#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/sandbox.h"

namespace vegbake::test {

using nlohmann::json;

/// The bytes of a square raw image whose samples are `value(column, row)`.
template <class Sample, class Value>
std::string raw_image(int side, const Value& value) {
    std::vector<Sample> samples;
    samples.reserve(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i) samples.push_back(static_cast<Sample>(value(i % side, i / side)));
    return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample)};
}

/// 256 m square, with height = x / 4 and so a slope of 14.04 degrees. west.r8 is 1 up to x = 128 and 0 from
/// 132.
class Hillside : public Sandbox {
public:
    Hillside() {
        write("height.r32", raw_image<float>(65, [](int column, int) { return column; }));
        write("west.r8",
              raw_image<unsigned char>(65, [](int column, int) { return column <= 32 ? 255 : 0; }));
    }

    /// Writes world.json from the members of `species`, and other top-level members that end in a comma.
    void rules(const std::string& species, const std::string& more = "") const {
        write("world.json", R"({"terrain": {"size": [256, 256], "heightmap": "height.r32"},)" + more +
                                R"("species": {)" + species + "}}");
    }

    /// The JSON that a command prints.
    [[nodiscard]] json ask(std::vector<std::string> words, int status = 0) const {
        words.emplace_back("--json");
        const Run run = vegbake(words);
        INFO(run.err);
        REQUIRE(run.status == status);
        return json::parse(run.out);
    }

    void bake(const std::string& file, std::vector<std::string> more = {}) const {
        more.insert(more.begin(), {"world.json", "-o", file});
        const Run run = vegbake(more);
        INFO(run.err);
        REQUIRE(run.status == 0);
    }

    struct Row {
        std::string species;
        double x = 0, z = 0;
    };

    /// A bake's plants, by way of its CSV export.
    [[nodiscard]] std::vector<Row> rows(const std::string& file) const {
        REQUIRE(vegbake({"export", file, "-o", "rows.csv"}).status == 0);
        std::istringstream text(shell("tail -n +2 rows.csv | cut -d, -f1,3,5 | tr , ' '").out);
        std::vector<Row> found;
        for (Row row; text >> row.species >> row.x >> row.z;) found.push_back(row);
        return found;
    }
};

inline constexpr double hillside_hectares = 256 * 256 / 1e4;
inline constexpr const char* west_map = R"("maps": {"west": "west.r8"},)";
inline constexpr const char* two_tiers = R"("tiers": [{"name": "canopy"}, {"name": "ground"}],)";

}  // namespace vegbake::test
