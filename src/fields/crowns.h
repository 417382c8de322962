#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace vegbake::impl {

/// The crowns over one square of ground, in bins, and four at a time for a vectorised test.
struct CrownTile {
    static constexpr int shift = 15;  ///< 32 m.

    /// In lattice units from the tile's corner. A spare lane is too far away to cast shade.
    struct Group {
        std::array<float, 4> x{1e9F, 1e9F, 1e9F, 1e9F}, z{}, per_squared_radius{1, 1, 1, 1};
    };

    int depth = 0;                      ///< There are 2^depth bins a side.
    std::vector<std::uint32_t> starts;  ///< Each bin's first group, and then the end.
    std::vector<Group> groups;

    [[nodiscard]] std::size_t bytes() const { return starts.size() * 4 + groups.size() * sizeof(Group); }
};

}  // namespace vegbake::impl
