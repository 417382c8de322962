// A made-up terrain for tests.
#pragma once

#include <cstring>
#include <functional>
#include <string>

namespace vegbake::test {

/// The `terrain` member of a rule file whose heights are in height.r32.
inline const std::string terrain_of_256_metres =
    R"("terrain": { "size": [256, 256], "heightmap": "height.r32" })";

/// The content of that file, at one sample a metre.
inline std::string heights_r32(const std::function<double(double x, double z)>& height) {
    std::string bytes;
    for (int z = 0; z <= 256; ++z) {
        for (int x = 0; x <= 256; ++x) {
            const auto sample = static_cast<float>(height(x, z));
            bytes.append(reinterpret_cast<const char*>(&sample), sizeof sample);
        }
    }
    return bytes;
}

}  // namespace vegbake::test
