// Rule files and small maps in memory.
#pragma once

#include <string>
#include <vector>

#include "image/write.h"
#include "load/load.h"
#include "support/catch.h"

namespace vegbake::test {

using namespace impl;

/// The first line of a rule file, so that the rest starts at line 2, column 1.
inline const std::string opening =
    R"({"terrain": {"size": [256, 256], "heightmap": {"file": "height.r16", "range": [0, 100]}},)"
    "\n";

struct Project {
    MemoryFiles files;
    LoadOptions options;
    std::vector<Warning> warnings;

    Project() {
        add("height.r16", std::string(32, '\0'));
        const std::vector<std::uint8_t> grey(4, 51),
            colors{46, 125, 50, 240, 230, 140, 46, 125, 50, 46, 125, 50};
        files.add("grey.png", own_bytes(encode_png({2, 2, 1}, grey)));
        files.add("tile_0_0.png", own_bytes(encode_png({2, 2, 1}, grey)));
        files.add("colors.png", own_bytes(encode_png({2, 2, 3}, colors)));
    }

    void add(const std::string& path, std::string text) { files.add(path, own_bytes(std::move(text))); }

    World load_whole(const std::string& text) {
        add("world.json", text);
        const LoadedWorld loaded = load_world(files, "world.json", options);
        warnings = loaded.warnings;
        return *loaded.world;
    }

    /// The error's text, or nothing if it loads.
    std::string faults_of_whole(const std::string& text) {
        try {
            load_whole(text);
        } catch (const Error& error) {
            CHECK(error.kind() == Error::Kind::input);
            return error.what();
        }
        return "";
    }

    /// These take the top-level members that follow `terrain`.
    World load(const std::string& members) { return load_whole(opening + members + "}"); }
    std::string faults(const std::string& members) { return faults_of_whole(opening + members + "}"); }
};

/// A `species` member that holds a valid oak, with these keys on a line of their own.
inline std::string oak_with(const std::string& keys) {
    return R"("species": {"oak": {"density": 10, "radius": 2,)"
           "\n" +
           keys + "}}";
}

inline Species load_oak(const std::string& keys) {
    return Project().load(oak_with(keys)).species.at(0);
}

inline const Field& field_named(const World& world, const std::string& name) {
    return world.fields.at(find_field(world, name).value_or(world.fields.size()));
}

inline std::string repeated(const std::string& text, std::size_t count) {
    std::string all;
    for (std::size_t i = 0; i < count; ++i) all += text;
    return all;
}

}  // namespace vegbake::test
