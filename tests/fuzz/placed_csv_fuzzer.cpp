#include "load/load.h"

namespace {

using namespace vegbake::impl;

/// Thrown in place of reading images.
struct PlantsAreValid {};

Rect check_placed(const World& world) {
    for (const Species& species : world.species) {
        for (const PlacedPlant& plant : species.placed) {
            ensure(world.terrain.bounds.contains(plant.position), "a plant is on the terrain");
            ensure(plant.variant.value_or(0) < species.variants.size(), "a plant's variant exists");
            const Vec3 up = rotate(plant.rotation.value_or(Quaternion{}), {0, 1, 0});
            ensure(up.y > -0.03 && up.y < 1.001, "a plant does not hang");
        }
    }
    throw PlantsAreValid{};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    MemoryFiles files;
    files.add("plants.csv", own_bytes(std::vector(data, data + size)));
    files.add("world.json", own_bytes(std::string(R"({"terrain": {"size": [9000, 9000], "heightmap": "h"},
        "species": {"ash": {"radius": 1, "density": 1},
                    "oak": {"radius": 1, "harvest": true, "placed": "plants.csv", "variants": ["a", "b"]}}})")));
    try {
        load_world(files, "world.json", {.plan = check_placed});
    } catch (const vegbake::Error& error) {
        ensure(error.kind() == vegbake::Error::Kind::input, "a bad list is bad input");
    } catch (const PlantsAreValid&) {
        return 0;
    }
    return 0;
}
