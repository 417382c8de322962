#pragma once

#include <cmath>

#include "image/read.h"
#include "support/catch.h"
#include "support/heights.h"
#include "support/sandbox.h"

namespace vegbake::test {

/// A folder with a world.json of these members, on 256 m of ground.
struct Scene : Sandbox {
    explicit Scene(const std::string& members, const std::function<double(double, double)>& height = level) {
        write("height.r32", heights_r32(height));
        write("world.json", "{" + terrain_of_256_metres + "," + members + "}");
    }

    static double level(double /*x*/, double /*z*/) { return 10; }

    /// Runs a command that must succeed, and returns what it printed.
    std::string run(const std::string& command) const {
        const Run result = shell(command);
        INFO(command << "\n" << result.err);
        REQUIRE(result.status == 0);
        return result.out;
    }

    /// Runs a command that must be refused as bad input, and returns why.
    [[nodiscard]] std::string refusal(const std::string& command) const {
        const Run result = shell(command);
        INFO(command << "\n" << result.err);
        CHECK(result.status == 2);
        return result.err;
    }

    /// A PNG's values are 0..1.
    [[nodiscard]] impl::Raster image(const std::string& name, std::optional<std::string> channel = {}) const {
        const impl::MapRequest request{{.path = path(name), .channel = std::move(channel)}};
        const impl::MapResult result = impl::read_maps(impl::DiskFiles(), {&request, 1})[0];
        REQUIRE(result.error.value_or("").empty());
        return result.raster;
    }
};

inline double sum_of(const impl::Raster& raster) {
    double sum = 0;
    for (int y = 0; y < raster.height; ++y) {
        for (int x = 0; x < raster.width; ++x) sum += raster.at(x, y);
    }
    return sum;
}

}  // namespace vegbake::test
