// Small bakes whose plants the tests know, because they are placed by hand.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/sandbox.h"

namespace vegbake::test {

/// An oak that faces east, and a fir that leans 30 degrees to the east, in another cell.
inline const std::string oak_and_fir = R"(
    "oak": {"density": 0, "radius": 1, "harvest": {}, "age": {"max": 10},
            "placed": [{"x": 10.5, "y": 3.25, "z": 20.25, "qx": 0, "qy": -0.70710678, "qz": 0, "qw": 0.70710678,
                        "scale": 2, "age": 4, "viability": 1, "r": 255, "g": 128, "b": 0}]},
    "fir": {"density": 0, "radius": 1, "age": {"max": 10},
            "placed": [{"x": 100.0009765625, "y": -1.5, "z": 70, "qx": 0, "qy": 0, "qz": -0.25881905,
                        "qw": 0.96592583, "scale": 0.5, "age": 10, "viability": 0.2, "r": 1, "g": 2, "b": 3}]})";

/// About 25,000 plants with every attribute in use.
inline const std::string thicket = R"(
    "reed": {"density": 20000, "radius": 0.05, "scale": [0.5, 2], "rotation": {"align": 1, "wobble": 9},
             "variants": [{"name": "short"}, {"name": "tall"}]})";

/// Holds world.json and its bake, foliage.bin. The terrain is 128 m by 96 m, with a height every 32 m.
class Garden : public Sandbox {
public:
    explicit Garden(const std::string& species = oak_and_fir, const std::string& terrain_keys = "") {
        write_heights({0, 1, 4, 9, 16, 2, 7, 3, 8, 1, 5, 5, 12, 0, 6, 9, 2, 4, 20, 3});
        write("world.json", R"({"terrain": {"size": [128, 96], )" + terrain_keys + R"(
            "heightmap": {"file": "height.raw", "raw": {"size": [5, 4], "type": "f32"}}},
            "species": {)" + species +
                                "}}");
        bake();
    }

    void write_heights(const std::vector<float>& heights) const {
        write("height.raw", {reinterpret_cast<const char*>(heights.data()), 4 * heights.size()});
    }

    void bake() const {
        const Run run = vegbake({"world.json", "-o", "foliage.bin"});
        INFO(run.err);
        REQUIRE(run.status == 0);
    }

    Run try_export(const std::string& name, std::vector<std::string> options = {}) const {
        options.insert(options.begin(), {"export", "foliage.bin", "-o", name});
        return vegbake(options);
    }

    [[nodiscard]] std::string exported(const std::string& name,
                                       const std::vector<std::string>& options = {}) const {
        const Run run = try_export(name, options);
        INFO(run.err);
        REQUIRE(run.status == 0);
        return read(name);
    }
};

/// A species of one plant, under a name that is given as JSON.
inline std::string lone_species(const std::string& name, double x, const std::string& keys = "") {
    return name + R"(: {"density": 0, "radius": 1, )" + keys + R"("placed": [{"z": 5, "x": )" +
           std::to_string(x) + "}]}";
}

template <class Number>
Number number_at(const std::string& bytes, std::size_t offset) {
    Number number{};
    if (offset + sizeof number > bytes.size()) FAIL("no number at " << offset);
    std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

}  // namespace vegbake::test
