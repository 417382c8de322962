// test_fuzz NAME SEED...: runs one fuzz target on each seed, and then on mutations of them that are
// the same in every run. It needs no libFuzzer, so it runs under ctest with any compiler.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "core/hash.h"
#include "io/files.h"

#define X(name) extern "C" int fuzz_##name(const std::uint8_t* data, std::size_t size);
VEGBAKE_FUZZ_TARGETS
#undef X

namespace {

using namespace vegbake::impl;
using Input = std::vector<std::uint8_t>;
using Target = int (*)(const std::uint8_t*, std::size_t);

constexpr std::uint64_t mutation_count = 2000;

struct Draws {
    std::uint64_t key, taken = 0;
    std::size_t below(std::size_t limit) { return derive(key, taken++) % limit; }
};

void overwrite(Input& input, std::size_t at, const void* bytes, std::size_t size) {
    std::memcpy(&input[at], bytes, std::min(size, input.size() - at));
}

void mutate(Input& input, const Input& other, Draws& draws) {
    constexpr std::array<std::uint32_t, 7> edges{0, 1, 0xff, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    constexpr std::array<std::string_view, 7> numerals{"0", "-1", "1e308", "1e-308", "4294967296", "-", "."};
    if (input.empty() || other.empty()) return;
    const std::size_t at = draws.below(input.size());
    const std::size_t length = std::min(1 + draws.below(16), input.size() - at);
    const auto place = input.begin() + static_cast<std::ptrdiff_t>(at);
    switch (draws.below(10)) {
        case 0: input.resize(at); break;
        case 1: input.erase(place, place + static_cast<std::ptrdiff_t>(length)); break;
        case 2: {
            const std::size_t from = draws.below(other.size());
            const auto piece = std::span(other).subspan(from, std::min(length, other.size() - from));
            input.insert(place, piece.begin(), piece.end());
            break;
        }
        case 3: {
            const std::string_view numeral = numerals[draws.below(numerals.size())];
            const auto digit = std::find_if(place, input.end(), [](int c) { return c >= '0' && c <= '9'; });
            input.insert(digit == input.end() ? digit : input.erase(digit), numeral.begin(), numeral.end());
            break;
        }
        case 4:
        case 5: overwrite(input, at, &edges[draws.below(edges.size())], sizeof edges[0]); break;
        case 6: input[at] = other[draws.below(other.size())]; break;
        case 7: input[at] = static_cast<std::uint8_t>(draws.below(256)); break;
        default: input[at] ^= static_cast<std::uint8_t>(1U << draws.below(8));
    }
}

/// Saves the input first, so that a crash or a hang leaves it behind.
void run_once(Target target, const Input& input, std::ofstream& record, const std::string& record_path) {
    record.seekp(0).write(reinterpret_cast<const char*>(input.data()), std::ssize(input)).flush();
    std::filesystem::resize_file(record_path, input.size());
    const Input exact(input.begin(), input.end());  // With no spare capacity to hide an overrun from ASan.
    target(exact.data(), exact.size());
}

}  // namespace

int main(int argc, char** argv) try {
#define X(name) {#name, fuzz_##name},
    const std::map<std::string, Target> targets{VEGBAKE_FUZZ_TARGETS};
#undef X
    if (argc < 3 || !targets.contains(argv[1])) {
        std::fputs("usage: test_fuzz NAME SEED...; see tests/fuzz/CMakeLists.txt\n", stderr);
        return 2;
    }
    const Target target = targets.at(argv[1]);
    std::vector<Input> seeds;
    for (int i = 2; i < argc; ++i) {
        const Bytes seed = DiskFiles().read(argv[i]);
        seeds.emplace_back(seed.view.begin(), seed.view.end());
    }

    const std::string record_path = std::filesystem::absolute(std::string(argv[1]) + ".failed").string();
    std::fprintf(stderr, "If this fails, the input is in %s\n", record_path.c_str());
    std::ofstream record(record_path, std::ios::binary);
    for (const Input& seed : seeds) run_once(target, seed, record, record_path);
    for (std::uint64_t round = 0; round < mutation_count; ++round) {
        Draws draws{derive(0, round)};
        Input input = seeds[round % seeds.size()];
        for (std::size_t edits = 1 + draws.below(3); edits > 0; --edits) {
            const Input& other = seeds[draws.below(seeds.size())];
            mutate(input, other, draws);
        }
        run_once(target, input, record, record_path);
    }
    record.close();
    std::filesystem::remove(record_path);
    return 0;
} catch (const std::exception& escaped) {
    std::fprintf(stderr, "%s\n", escaped.what());
    return 1;
}
