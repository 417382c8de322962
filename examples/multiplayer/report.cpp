#include "report.h"

#include <bit>
#include <cinttypes>
#include <cstdio>

namespace game {

void report_state(const std::string& name, const vegbake::Vegetation& vegetation,
                  const vegbake::Harvest& harvest) {
    const std::vector<vegbake::Plant> plants = harvest.standing(vegetation.in_area(vegetation.terrain()));
    std::uint64_t hash = 0;
    const auto add = [&hash](double value) {
        hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15ULL, 29);
    };
    for (const vegbake::Plant& plant : plants) {
        for (const double value : {plant.x, plant.y, plant.z}) add(value);
        for (const float value : plant.rotation) add(value);
        add(plant.scale);
        add(plant.age);
        add(plant.species);
    }
    std::printf("%s: state hash %016" PRIx64 ", %zu plants standing with hash %016" PRIx64 "\n", name.c_str(),
                harvest.hash(), plants.size(), hash);
}

}  // namespace game
