#include "placement/blocks/tiling.h"

#include "support/catch.h"

namespace vegbake::test {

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

}  // namespace vegbake::test
