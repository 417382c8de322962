#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/maths.h"

namespace vegbake::impl {

/// Entries sorted into the squares of a grid, row by row, by their `at`: metres from the grid's corner.
template <class Entry>
class PointGrid {
public:
    PointGrid(std::span<const Entry> entries, Vec2 size, double side)
        : side_(side),
          columns_(floor_to_int(size.x / side) + 1),
          rows_(floor_to_int(size.z / side) + 1),
          entries_(entries.size()) {
        starts_ = sort_into_bins(
            entries.size(), index_of(0, rows_),
            [&](std::size_t i) {
                return index_of(step(entries[i].at.x, columns_), step(entries[i].at.z, rows_));
            },
            [&](std::size_t i, std::size_t place) { entries_[place] = entries[i]; });
    }

    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

    /// How many pairs of entries share a square, which is what searching round all of them costs.
    [[nodiscard]] double crowding() const {
        double pairs = 0;
        for (std::size_t i = 1; i < starts_.size(); ++i) {
            const double count = starts_[i] - starts_[i - 1];
            pairs += count * count;
        }
        return pairs;
    }

    /// Visits at least the entries that are within `metres`, but none before `first`.
    template <class Visit>
    void for_each_near(Vec2 at, double metres, const Visit& visit, std::uint32_t first = 0) const {
        const int west = step(at.x - metres, columns_), east = step(at.x + metres, columns_);
        for (int row = step(at.z - metres, rows_), last = step(at.z + metres, rows_); row <= last; ++row) {
            const std::uint32_t end = starts_[index_of(east + 1, row)];
            for (std::uint32_t i = std::max(first, starts_[index_of(west, row)]); i < end; ++i)
                visit(entries_[i]);
        }
    }

private:
    [[nodiscard]] int step(double metres, int count) const {
        return std::clamp(floor_to_int(metres / side_), 0, count - 1);
    }
    [[nodiscard]] std::size_t index_of(int column, int row) const {
        return static_cast<std::size_t>(row) * columns_ + column;
    }

    double side_;
    int columns_, rows_;
    std::vector<std::uint32_t> starts_;
    std::vector<Entry> entries_;
};

}  // namespace vegbake::impl
