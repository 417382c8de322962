#include "worlds.h"

#include <stdexcept>

namespace vegbake::test {
namespace {

constexpr std::string_view rules = R"({
  "seed": 11,
  "terrain": { "size": [256, 200], "origin": [-100, -70],
               "heightmap": { "file": "maps/height.r8", "range": [0, 12] } },
  "sync": { "cell": 0.7, "origin": [0.2, -0.1] },
  "tiers": [{ "name": "canopy" }, { "name": "ground" }],
  "species": {
    "pine": {
      "tier": "canopy", "density": 250, "radius": 1.5, "trunk_radius": 0.4, "shade_radius": 3,
      "groves": { "size": 6 }, "scale": { "young": 0.6, "old": 1.2 },
      "rotation": { "align": 1, "max_tilt": 8 },
      "color": [{ "by": "age", "stops": [[0, "#b5e08a"], [10, "#ffffff"]] }],
      "variants": [{ "name": "young", "asset": "s.glb", "when": { "age": { "max": 3 } } },
                   { "name": "adult", "asset": "l.glb", "impostor": "far.glb", "when": { "age": { "min": 3 } } }],
      "lod": { "impostor": 40, "cull": 90 }, "data": { "wood": 3 },
      "harvest": { "respawn": { "delay": [5, 30], "weights": { "pine": 3, "copper": 1 } } }
    },
    "copper": {
      "tier": "ground", "density": 20, "radius": 0.2, "scale": [0.8, 1.5], "color": "#c87533",
      "harvest": { "respawn": { "delay": [5, 30], "weights": { "copper": 1 } } }
    },
    "fern": { "tier": "ground", "density": 3000, "radius": 0.3, "viability": { "shade": { "min": 0.05 } } }
  }
})";

}  // namespace

const FileSet& world_files() {
    static const FileSet files = [] {
        std::vector<std::uint8_t> heights(33 * 33);
        for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = static_cast<std::uint8_t>(i * i % 251);
        return FileSet{{"world.json", {rules.begin(), rules.end()}}, {"maps/height.r8", heights}};
    }();
    return files;
}

std::string bake_world(const Sandbox& box, const std::string& name, std::vector<std::string> arguments) {
    for (const auto& [path, bytes] : world_files()) box.write(path, std::string(bytes.begin(), bytes.end()));
    arguments.insert(arguments.begin(), {"world.json", "-o", name});
    const Run run = box.vegbake(arguments);
    if (run.status != 0) throw std::runtime_error(run.err);
    return box.path(name);
}

const Vegetation& baked_world() {
    static const Vegetation vegetation = [] {
        const std::string bytes = read_whole(bake_world(Sandbox(), "foliage.bin"));
        return Vegetation::open_memory({bytes.begin(), bytes.end()});
    }();
    return vegetation;
}

Vegetation generated_world(const WorldOptions& options) {
    return Vegetation::generate_memory(world_files(), "world.json", options);
}

std::vector<Plant> everything(const Vegetation& vegetation) {
    return vegetation.in_area(vegetation.terrain());
}

std::vector<Key> keys_of(const std::vector<Plant>& plants) {
    std::vector<Key> keys;
    for (const Plant& plant : plants) {
        if (plant.key) keys.push_back(*plant.key);
    }
    return keys;
}

std::string failure_of(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        if (error.kind() == Error::Kind::cancelled) return "cancelled";
        return (error.kind() == Error::Kind::input ? "input: " : "output: ") + std::string(error.what());
    }
    return "none";
}

}  // namespace vegbake::test
