// A world made by hand, so that these tests depend on no placement.
#pragma once

#include <memory>
#include <vector>

#include "sync/source.h"

namespace vegbake::impl {

enum OrchardSpecies : SpeciesId { boulder, copper, iron, oak, relic };

/// An oak has a radius of 1 to 2.4 m and comes back as itself (6), iron (3) or copper (1). A boulder
/// is listed too, but is always larger. A relic never comes back.
inline Header orchard_header() {
    Header header{.seed = 5,
                  .rules_hash = 9,
                  .terrain = {-2 * cell_units, -2 * cell_units, 2 * cell_units, 2 * cell_units}};
    const auto add = [&](const char* name, double radius, double trunk_radius) {
        header.species.push_back({.name = name,
                                  .radius = radius,
                                  .trunk_radius = trunk_radius,
                                  .age_max = 10,
                                  .lone_ages = {0, 10},
                                  .variants = {{.name = name, .ages = {0, 10}}}});
    };
    add("boulder", 3, 0.1);
    add("copper", 0.5, 0.2);
    add("iron", 0.8, 0.25);
    add("oak", 2, 0.5);
    add("relic", 1, 1);
    header.species[iron].base_scale = {0.5, 3};
    header.species[copper].color = {200, 117, 51};
    header.species[oak].young_scale = 0.5;
    header.species[oak].old_scale = 1.2;
    header.species[oak].variants = {{.name = "young", .ages = {0, 3}}, {.name = "adult", .ages = {3, 10}}};
    header.species[oak].harvest = Harvest{{10, 20}, {{boulder, 50}, {copper, 1}, {iron, 3}, {oak, 6}}};
    header.species[relic].harvest = Harvest{};
    return header;
}

/// The key of the plant at 8i + 1, 8j + 1 metres, on the default grid of half a metre.
constexpr std::int32_t orchard_key(int i, int j) {
    return (16 * i + 2) * 65536 + ((16 * j + 2) & 0xffff);
}

/// Oaks every 8 m, for i and j from -16 to 15, but a relic at (0, 0).
inline std::vector<Plant> orchard_plants() {
    std::vector<Plant> plants;
    for (int j = -16; j < 16; ++j) {
        for (int i = -16; i < 16; ++i) {
            plants.push_back({.x = (8 * i + 1) * units_per_metre,
                              .y = i * j,
                              .z = (8 * j + 1) * units_per_metre,
                              .species = i == 0 && j == 0 ? relic : oak,
                              .scale = encode_scale(0.5 + 0.1 * (i & 7), 1),
                              .tilt_x = 3});
        }
    }
    return plants;
}

class Orchard : public PlantSource {
public:
    explicit Orchard(Header header = orchard_header(), std::vector<Plant> plants = orchard_plants())
        : PlantSource(1 << 20), header_(std::move(header)), plants_(std::move(plants)) {}

    [[nodiscard]] const Header& header() const override { return header_; }

    [[nodiscard]] std::vector<Cell> cells_in(const Rect& area) const override {
        std::vector<Cell> cells;
        for (int i = 0; i < 16; ++i) {
            const Cell cell{i % 4 - 2, i / 4 - 2};
            if (!intersection(area, bounds_of(cell)).empty()) cells.push_back(cell);
        }
        return cells;
    }

private:
    [[nodiscard]] std::vector<Plant> load(Cell cell, CancelFlag) const override {
        std::vector<Plant> plants = plants_;
        std::erase_if(plants, [&](const Plant& plant) { return cell_at(plant.position()) != cell; });
        return plants;
    }

    Header header_;
    std::vector<Plant> plants_;
};

}  // namespace vegbake::impl
