#pragma once

#include "support/heights.h"
#include "support/sandbox.h"

namespace vegbake::test {

/// 256 m square with height = x / 4, and oaks that keep below 32 m.
class Ramp : public Sandbox {
public:
    Ramp() {
        write("height.r32", heights_r32([](double x, double) { return x / 4; }));
        rules(100);
    }

    void rules(int oaks) const {
        write("world.json", "{" + terrain_of_256_metres + R"(, "species": {
            "moss": {"radius": 0.1, "density": 500, "stand_in": {"form": "grass", "height": 0.1}},
            "oak": {"radius": 2, "viability": {"height": {"max": 32, "fade": 0}}, "density": )" +
                                std::to_string(oaks) + "}}}");
    }
};

}  // namespace vegbake::test
