// Writes down all that must be the same on every platform, for check.py to hash.
//
// Usage: platform_probe THREADS WORLD...
//
// For each WORLD.json in the current folder it writes WORLD.bin, the bake; WORLD.fields, the unrounded
// value of every field, which shows a difference long before one moves a plant; and WORLD.library, the
// public library's answers to many threads at once.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cstdio>
#include <future>

#include "bake/bake.h"
#include "core/checksum.h"
#include "load/load.h"
#include "vegbake/vegbake.h"

namespace {

namespace impl = vegbake::impl;

void write_file(const std::string& path, std::span<const std::uint8_t> bytes) {
    impl::AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

/// The sign and payload of a NaN differ by CPU, and nothing reads them.
std::uint64_t bits_of(double value) {
    return value != value ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(value);
}

/// A line for each field, with a checksum of its values at points on and just off the terrain.
std::string field_lines(const impl::Forest& forest) {
    const impl::World& world = forest.world();
    const impl::Rect& bounds = world.terrain.bounds;
    std::vector<impl::Point> points;
    for (std::int32_t z = bounds.z0 - 700; z < bounds.z1 + 700; z += 3001) {
        for (std::int32_t x = bounds.x0 - 700; x < bounds.x1 + 700; x += 2903) points.push_back({x, z});
    }
    impl::FieldSampler sampler(forest.fields(), forest, static_cast<std::uint32_t>(world.tiers.size() - 1));
    sampler.move_to(points);
    std::string lines;
    for (impl::FieldId id = 0; id < world.fields.size(); ++id) {
        if (std::holds_alternative<impl::OfPlant>(world.fields[id].source)) continue;
        std::vector<std::uint64_t> bits;
        for (const double value : sampler.values(id)) bits.push_back(bits_of(value));
        lines +=
            fmt::format("{} {:08x}\n", world.fields[id].name, impl::checksum_of(impl::own_bytes(bits).view));
    }
    return lines;
}

void bake_with_fields(const std::string& name, unsigned threads) {
    const impl::Jobs jobs(threads);
    const impl::Forest forest(impl::load_world(impl::DiskFiles(), name + ".json", {.jobs = jobs}).world);
    impl::MemoryOutput output;
    const impl::BakeResult result =
        impl::bake(forest, {.area = forest.world().terrain.bounds, .jobs = jobs}, output);
    write_file(name + ".bin", output.bytes);
    write_file(name + ".fields", impl::own_bytes(field_lines(forest)).view);
    if (result.plants == 0) throw std::runtime_error(name + " has no plants");
}

std::string line_of(const vegbake::Plant& plant) {
    std::string line = fmt::format("{} {} {} {}", plant.species, plant.variant, plant.key.value_or(0),
                                   fmt::join(plant.color, " "));
    for (const double value : {plant.x, plant.y, plant.z}) line += fmt::format(" {:x}", bits_of(value));
    for (const float value : plant.rotation) line += fmt::format(" {:x}", bits_of(value));
    for (const float value : {plant.scale, plant.age, plant.viability})
        line += fmt::format(" {:x}", bits_of(value));
    return line + "\n";
}

/// Fells and respawns around a point, and gives the plants, messages and save that come of it.
std::string play_at(const vegbake::Vegetation& vegetation, double x, double z) {
    const std::vector<vegbake::Plant> plants = vegetation.in_radius(x, z, 30);
    const vegbake::LodSplit split = vegbake::split_by_lod(vegetation.species(), plants, {x + 25, 20, z, 0.6});
    std::string lines =
        fmt::format("mesh {}\nimpostor {}\n", fmt::join(split.mesh, " "), fmt::join(split.impostor, " "));

    vegbake::HarvestServer server(vegetation);
    vegbake::HarvestClient client(vegetation);
    vegbake::Feed feed;
    const auto send = [&](const std::vector<std::uint8_t>& message) {
        if (!message.empty() && client.receive(message).outcome != vegbake::Receipt::Outcome::applied) {
            throw std::runtime_error("the client did not apply a message");
        }
        lines += fmt::format("message of {}, state {:x}\n", message.size(), client.hash());
    };
    send(server.snapshot(feed, vegetation.terrain()));
    for (const double now : {0.1, 700.3, 1400.7}) {
        for (const vegbake::Plant& plant : plants) {
            if (plant.key) server.fell(*plant.key, now);
        }
        lines += fmt::format("respawned {}\n", fmt::join(server.advance(now + 650), " "));
        send(server.delta(feed));
    }
    for (const vegbake::Plant& plant : client.standing(plants)) lines += line_of(plant);
    return lines + fmt::format("save {:02x}\n", fmt::join(server.save_memory(2100.9), ""));
}

/// Six games share one Vegetation, on overlapping ground.
std::string play_together(const vegbake::Vegetation& vegetation) {
    const vegbake::Area area = vegetation.terrain();
    std::vector<std::future<std::string>> games;
    for (int i = 1; i <= 6; ++i) {
        games.push_back(std::async(std::launch::async, play_at, vegetation,
                                   area.x0 + (area.x1 - area.x0) * i / 8,
                                   area.z0 + (area.z1 - area.z0) * (1 + i % 3) / 4));
    }
    std::string lines = fmt::format("fingerprint {:x}\n", vegetation.fingerprint());
    for (auto& game : games) lines += game.get();
    return lines;
}

void use_library(const std::string& name, unsigned threads) {
    vegbake::WorldOptions options;
    options.jobs = {threads, [](unsigned count, const std::function<void()>& work) {
                        std::vector<std::future<void>> jobs;
                        for (unsigned i = 0; i < count; ++i)
                            jobs.push_back(std::async(std::launch::async, work));
                    }};
    const std::string lines = play_together(vegbake::Vegetation::generate(name + ".json", options));
    options.cache_bytes = 64 << 10;  // So that threads also evict one another's cells.
    if (lines != play_together(vegbake::Vegetation::open(name + ".bin", options))) {
        throw std::runtime_error(name + ": generating and opening the bake give different answers");
    }
    write_file(name + ".library", impl::own_bytes(lines).view);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        for (int i = 2; i < argc; ++i) {
            const auto threads = static_cast<unsigned>(std::stoi(argv[1]));
            bake_with_fields(argv[i], threads);
            use_library(argv[i], threads);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
