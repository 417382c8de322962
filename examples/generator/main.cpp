// Writes the examples' maps, or a world of any size that is planted by the island's rules.
#include <cstdio>
#include <filesystem>
#include <string>

#include "core/error.h"
#include "core/text.h"
#include "maps.h"

namespace {

constexpr const char* usage = R"(usage: make_example island FOLDER
       make_example alpine FOLDER
       make_example mainland FOLDER METRES SAMPLES

island, alpine  Write that example's maps.
mainland        Write a whole world, METRES square, with raw maps of SAMPLES x SAMPLES.
                It repeats the island's interior in mirror image, under the island's rules.
)";

int whole_number(const std::string& text, int low, int high) {
    const double number = vegbake::impl::parse_number(text).value_or(0);
    if (number < low || number > high || number != static_cast<int>(number)) {
        throw vegbake::impl::input_error("\"{}\" is not a whole number from {} to {}", text, low, high);
    }
    return static_cast<int>(number);
}

bool make_example(const std::vector<std::string>& words) {
    using namespace vegbake::examples;
    const bool mainland = words.size() == 4 && words[0] == "mainland";
    if (!mainland && (words.size() != 2 || (words[0] != "island" && words[0] != "alpine"))) return false;
    std::filesystem::create_directories(words[1]);
    if (mainland) {
        const int metres = whole_number(words[2], 64, 100'000), samples = whole_number(words[3], 65, 32'769);
        write_mainland(make_island(), words[1], metres, samples);
    } else if (words[0] == "island") {
        write_island(make_island(), words[1]);
    } else {
        write_alpine_valley(make_alpine_valley(), words[1]);
    }
    return true;
}

}  // namespace

int main(int count, char** words) {
    try {
        if (make_example({words + 1, words + count})) return 0;
        std::fputs(usage, stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
    }
    return 2;
}
