#include "maps.h"

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "core/plant.h"
#include "image/write.h"
#include "io/output.h"

namespace vegbake::impl {
std::string_view island_species_json();
}

namespace vegbake::examples {
namespace {

using impl::Range;

// These are as the examples' world.json files give them.
constexpr Range island_heights{-32, 224}, valley_heights{1280, 1792};
constexpr std::array<impl::Color, 6> region_colors{
    {{21, 101, 192}, {240, 230, 140}, {156, 204, 101}, {38, 166, 154}, {46, 125, 50}, {171, 71, 188}}};

constexpr std::string_view mainland_rules = R"({{
  "include": ["species.json"],
  "seed": 7,
  "terrain": {{ "size": [{0}, {0}], "heightmap": {{ "file": "height.r16", "range": [{1}, {2}] }} }},
  "maps": {{ "sand": "sand.r8", "rock": "rock.r8", "road": "road.r8", "river": "river.r8" }},
  "splat": {{ "layers": ["sand", "rock", "road"], "mode": "layered", "remainder": "grass" }},
  "regions": {{
    "file": "regions.png", "blend": 14,
    "colors": {{
      "offshore": "#1565c0", "coast": "#f0e68c", "meadow": "#9ccc65",
      "marsh": "#26a69a", "forest": "#2e7d32", "heath": "#ab47bc"
    }}
  }}
}}
)";

void save(const std::string& path, std::span<const std::uint8_t> bytes) {
    impl::AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void save_text(const std::string& path, std::string_view text) {
    save(path, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

/// A 16-bit sample that is a multiple of `step`. A coarser step makes a smaller PNG.
std::uint16_t height_sample(double height, Range range, int step) {
    const double share = saturate((height - range.low) / (range.high - range.low));
    return static_cast<std::uint16_t>(std::min(impl::round_to_int(share * 65535 / step), 65535 / step) *
                                      step);
}

void save_heights(const std::string& path, const Grid& heights, Range range, int step) {
    std::vector<std::uint16_t> samples;
    samples.reserve(heights.values.size());
    for (const double height : heights.values) samples.push_back(height_sample(height, range, step));
    save(path, impl::encode_png({heights.side, heights.side, 1}, samples));
}

/// One channel for each grid, in sixteen levels.
void save_weights(const std::string& path, const std::vector<const Grid*>& grids) {
    std::vector<std::uint8_t> samples;
    for (int i = 0; i < grids[0]->count(); ++i) {
        for (const Grid* grid : grids) {
            samples.push_back(static_cast<std::uint8_t>(17 * impl::round_to_int(15 * saturate((*grid)[i]))));
        }
    }
    save(path, impl::encode_png({grids[0]->side, grids[0]->side, static_cast<int>(grids.size())}, samples));
}

/// `across` gives the place on the island of each column, and of each row.
void save_regions(const std::string& path, const Grid& regions, const std::vector<double>& across) {
    const auto nearest = [&](double metres) { return impl::round_to_int(metres / regions.step()); };
    std::vector<std::uint8_t> samples;
    for (const double z : across) {
        for (const double x : across) {
            const double region = regions[nearest(z) * regions.side + nearest(x)];
            const impl::Color color = region_colors[static_cast<std::size_t>(region)];
            samples.insert(samples.end(), {color.r, color.g, color.b});
        }
    }
    const auto side = static_cast<int>(across.size());
    save(path, impl::encode_png({side, side, 3}, samples));
}

/// Where on the island a place on the mainland comes from, along either axis.
double mirrored(double metres) {
    constexpr double from = 190, width = 640;
    const double within = metres - 2 * width * impl::floor_to_int(metres / (2 * width));
    return from + (within < width ? within : 2 * width - within);
}

template <class Append>
void save_raw(const std::string& path, const Grid& grid, const std::vector<double>& across,
              const Append& append) {
    impl::AtomicFile file(path);
    std::vector<std::uint8_t> row;
    for (const double z : across) {
        row.clear();
        for (const double x : across) append(row, grid.at({x, z}));
        file.write(row);
    }
    file.commit();
}

}  // namespace

void write_island(const Island& island, const std::string& folder) {
    save_heights(folder + "/height.png", island.heights, island_heights, 4);
    save_weights(folder + "/splat.png", {&island.sand, &island.rock, &island.road});
    save_weights(folder + "/river.png", {&island.river});
    std::vector<double> across(island.regions.side - 1);
    for (std::size_t i = 0; i < across.size(); ++i)
        across[i] = static_cast<double>(i) * island.regions.step();
    save_regions(folder + "/regions.png", island.regions, across);
}

void write_alpine_valley(const Grid& heights, const std::string& folder) {
    save_heights(folder + "/height.png", heights, valley_heights, 8);
}

void write_mainland(const Island& island, const std::string& folder, int metres, int samples) {
    std::vector<double> across(samples);
    for (int i = 0; i < samples; ++i) across[i] = mirrored(1.0 * i * metres / (samples - 1));
    save_raw(folder + "/height.r16", island.heights, across,
             [](std::vector<std::uint8_t>& row, double height) {
                 const std::uint16_t sample = height_sample(height, island_heights, 1);
                 row.push_back(static_cast<std::uint8_t>(sample));
                 row.push_back(static_cast<std::uint8_t>(sample >> 8));
             });
    const auto append_weight = [](std::vector<std::uint8_t>& row, double weight) {
        row.push_back(impl::encode_share(weight));
    };
    save_raw(folder + "/sand.r8", island.sand, across, append_weight);
    save_raw(folder + "/rock.r8", island.rock, across, append_weight);
    save_raw(folder + "/road.r8", island.road, across, append_weight);
    save_raw(folder + "/river.r8", island.river, across, append_weight);

    const int texels = samples / 4;
    across.resize(texels);
    for (int i = 0; i < texels; ++i) across[i] = mirrored((i + 0.5) * metres / texels);
    save_regions(folder + "/regions.png", island.regions, across);

    save_text(folder + "/species.json", impl::island_species_json());
    save_text(folder + "/world.json",
              fmt::format(mainland_rules, metres, island_heights.low, island_heights.high));
}

}  // namespace vegbake::examples
