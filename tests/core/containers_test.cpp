#include "core/buffer.h"
#include "core/tile_cache.h"
#include "core/vectorised.h"
#include "support/catch.h"

namespace vegbake::impl {

TEST_CASE("The indices that pass a test are listed in order, within room for all") {
    const std::size_t count = GENERATE(0, 1, 7, 8, 9, 511, 512, 513, 1301);
    const std::uint64_t one_in = GENERATE(1, 2, 40);
    const auto passes = [one_in](std::size_t i) { return scramble(i) % one_in == 0; };
    std::vector<std::uint32_t> expected, found(count + 1, 77);
    for (std::uint32_t i = 0; i < count; ++i) {
        if (passes(i)) expected.push_back(i);
    }
    const std::size_t listed = list_where(count, found.data(), passes);
    CHECK(found.back() == 77);
    found.resize(listed);
    CHECK(found == expected);
}

TEST_CASE("Sorting into bins keeps the order within each") {
    const std::string words = "c1a1c2a2d1";
    std::string sorted = words;
    const std::vector<std::uint32_t> starts = sort_into_bins(
        5, 5, [&](std::size_t i) { return static_cast<std::size_t>(words[2 * i] - 'a'); },
        [&](std::size_t i, std::size_t place) { sorted.replace(2 * place, 2, words, 2 * i, 2); });
    CHECK(sorted == "a1a2c1c2d1");
    CHECK(starts == std::vector<std::uint32_t>{0, 2, 2, 4, 5, 5});
}

TEST_CASE("A cache has room again for the tiles that it was told to forget") {
    struct Tile {
        [[nodiscard]] static std::size_t bytes() { return 10; }
    };
    TileCache<Tile> cache(30, 0);
    std::vector<std::int32_t> computed;
    const auto use = [&](std::initializer_list<std::int32_t> xs) {
        for (const std::int32_t x : xs) {
            cache.get({.x = x}, [&] {
                computed.push_back(x);
                return Tile();
            });
        }
    };
    use({1, 2, 3});
    cache.forget_where([](const TileKey& key) { return key.x > 1; });
    use({4, 3, 1, 5, 4});
    CHECK(computed == std::vector{1, 2, 3, 4, 3, 5, 4});
}

}  // namespace vegbake::impl
