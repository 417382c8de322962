#include "fields/extremes.h"

#include <cmath>

namespace vegbake::impl {
namespace {

constexpr int block_shift = 4;
constexpr auto relaxed = std::memory_order_relaxed;

}  // namespace

MapExtremes::MapExtremes(const MapView& view)
    : view_(view),
      blocks_across_((view.axes.x.last >> block_shift) + 1),
      blocks_(static_cast<std::size_t>(blocks_across_) *
              static_cast<std::size_t>((view.axes.z.last >> block_shift) + 1)) {}

Rect MapExtremes::blocks_under(const Box& box) const {
    const MapAxes& axes = view_.axes;
    const Location from = locate(axes, box.low.x * units_per_metre, box.low.z * units_per_metre);
    const Location to = locate(axes, box.high.x * units_per_metre, box.high.z * units_per_metre);
    return grid_cover({from.column, from.row, to.column + axes.x.next + 1, to.row + axes.z.next + 1},
                      block_shift);
}

template <class Visit>
bool MapExtremes::for_blocks(const Rect& blocks, const Visit& visit) const {
    const Rect all{0, 0, view_.axes.x.last + 1, view_.axes.z.last + 1};
    for (std::int32_t z = blocks.z0; z < blocks.z1; ++z) {
        for (std::int32_t x = blocks.x0; x < blocks.x1; ++x) {
            Block& block = blocks_[static_cast<std::size_t>(z) * blocks_across_ + x];
            if (!visit(intersection(grid_square(x, z, block_shift), all), block)) return false;
        }
    }
    return true;
}

void MapExtremes::find_values(const Rect& samples, Block& block) const {
    float low = std::numeric_limits<float>::infinity(), high = -low;
    bool holes = false;
    view_.read([&](const auto reader) {
        for (std::int32_t row = samples.z0; row < samples.z1; ++row) {
            for (std::int32_t column = samples.x0; column < samples.x1; ++column) {
                const float value = reader.decode(reader.address(column, row));
                low = value < low ? value : low;
                high = value > high ? value : high;
                holes |= std::isnan(value);
            }
        }
    });
    block.low.store(low, relaxed);
    block.high.store(high, relaxed);
    block.holes.store(holes, relaxed);
    block.has_values.store(true, std::memory_order_release);
}

void MapExtremes::find_rise(const Rect& samples, Block& block) const {
    const MapAxes& axes = view_.axes;
    double most = 0;
    view_.read([&](const auto reader) {
        const auto value = [&](std::int32_t x, std::int32_t z) -> double {
            return reader.decode(reader.address(x, z));
        };
        for (std::int32_t row = samples.z0; row < samples.z1; ++row) {
            const std::int32_t north = std::max(row - 1, 0), south = std::min(row + 1, axes.z.last);
            const double z_weight = axes.z.per_metre() * (south - north == 2 ? 0.5 : 1);
            for (std::int32_t column = samples.x0; column < samples.x1; ++column) {
                const std::int32_t west = std::max(column - 1, 0), east = std::min(column + 1, axes.x.last);
                const double x_weight = axes.x.per_metre() * (east - west == 2 ? 0.5 : 1);
                const Vec2 rise{(value(east, row) - value(west, row)) * x_weight,
                                (value(column, south) - value(column, north)) * z_weight};
                most = std::max(most, dot(rise, rise));
            }
        }
    });
    block.rise.store(static_cast<float>(std::min(std::sqrt(most) * 1.0001, 1e30)), relaxed);
    block.has_rise.store(true, std::memory_order_release);
}

Interval MapExtremes::values(const Box& box) const {
    Interval all{unbounded, -unbounded, false};
    for_blocks(blocks_under(box), [&](const Rect& samples, Block& block) {
        if (!block.has_values.load(std::memory_order_acquire)) find_values(samples, block);
        all = {std::min<double>(all.low, block.low.load(relaxed)),
               std::max<double>(all.high, block.high.load(relaxed)), all.holes || block.holes.load(relaxed)};
        return true;
    });
    if (all.empty()) return all;
    const double rounding =
        (all.high - all.low) * 1e-9 + (all.low < all.high ? std::abs(all.high) * 1e-14 : 0);
    return {all.low - rounding, all.high + rounding, all.holes};
}

std::optional<float> MapExtremes::uniform_value(const Box& box, std::size_t most_blocks) const {
    const Rect blocks = blocks_under(box);
    if (std::cmp_greater(blocks.width() * blocks.depth(), most_blocks)) return {};
    const float value = view_.raster->at(blocks.x0 << block_shift, blocks.z0 << block_shift);
    const bool uniform = for_blocks(blocks, [&](const Rect& samples, Block& block) {
        if (!block.has_values.load(std::memory_order_acquire)) find_values(samples, block);
        return block.low.load(relaxed) == value && block.high.load(relaxed) == value &&
               !block.holes.load(relaxed);
    });
    return uniform ? std::optional(value) : std::nullopt;
}

double MapExtremes::steepest(const Box& box) const {
    float most = 0;
    for_blocks(blocks_under(box), [&](const Rect& samples, Block& block) {
        if (!block.has_rise.load(std::memory_order_acquire)) find_rise(samples, block);
        most = std::max(most, block.rise.load(relaxed));
        return true;
    });
    return most;
}

}  // namespace vegbake::impl
