#include "placement/blocks/tiling.h"

#include "placement/blocks/block.h"
#include "support/catch.h"

namespace vegbake::test {

using impl::cell_shift;
using impl::grid_square;
using impl::joined;
using impl::Rect;
using impl::Tiling;

TEST_CASE("Blocks cover their ground once, and a sliver joins the block before it") {
    constexpr std::int32_t side = 1 << 17, sliver = side / 4;
    for (const std::int32_t extent :
         {1, sliver, side, side + 1, side + sliver, side + sliver + 1, 3 * side + 9}) {
        INFO(extent);
        const Rect ground{-side, 0, -side + extent, extent};
        const Tiling tiling{ground, {-side, 0}, 17, sliver};
        std::int64_t covered = 0;
        for (const Rect& block : tiling.blocks_over(ground)) {
            covered += block.width() * block.depth();
            CHECK(tiling.block_at({block.x0, block.z0}) == block);
            CHECK(tiling.block_at({block.x1 - 1, block.z1 - 1}) == block);
            CHECK(std::min(block.width(), block.depth()) >= std::min(extent, sliver + 1));
            CHECK(std::max(block.width(), block.depth()) <= side + sliver);
        }
        CHECK(covered == ground.width() * ground.depth());
    }
}

TEST_CASE("Two squares that meet at a corner are grown as one if the ground round them is barren") {
    const std::vector<Rect> squares{grid_square(0, 0, cell_shift), grid_square(1, 1, cell_shift)};
    std::vector<Rect> round_them;
    for (std::int32_t z = -1; z <= 2; ++z) {
        for (std::int32_t x = -1; x <= 2; ++x) {
            if (x != z || x < 0 || x > 1) round_them.push_back(grid_square(x, z, cell_shift));
        }
    }
    constexpr std::int32_t margin = 1 << (cell_shift - 3);
    CHECK(joined(squares, margin) == squares);
    CHECK(joined(squares, margin, round_them) == std::vector{grid_square(0, 0, cell_shift + 1)});
}

}  // namespace vegbake::test
