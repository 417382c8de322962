#include "fields/extremes.h"

#include <array>
#include <cmath>
#include <limits>
#include <type_traits>

#include "core/vectorised.h"

namespace vegbake::impl {
namespace {

constexpr int map_tile_shift = 4, most_channels = 4;

/// A large map is seldom in the cache, and many rows are fetched faster together than one by one.
void prefetch_samples(const Raster& raster, const Rect& samples) {
    const std::ptrdiff_t step =
        std::max<std::ptrdiff_t>(64 / std::max<std::ptrdiff_t>(std::abs(raster.column_step), 1), 1);
    for (std::int32_t row = samples.z0; row < samples.z1; ++row) {
        for (std::ptrdiff_t column = samples.x0; column < samples.x1; column += step)
            prefetch(raster.first + row * raster.row_step + column * raster.column_step);
    }
}

/// The least and the most raw sample of a tile. Rows are compared whole, other channels and all, and a
/// count that is a constant vectorises best.
template <class Sample, class Count>
std::array<Sample, 2> raw_extremes(const Raster& raster, const Rect& samples, const Count count) {
    const std::size_t stride =
        std::is_class_v<Count> ? 1 : static_cast<std::size_t>(raster.column_step) / sizeof(Sample);
    std::array<Sample, (most_channels << map_tile_shift) + 1> lows, highs;
    lows.fill(std::numeric_limits<Sample>::max());
    highs.fill(0);
    for (std::int32_t row = samples.z0; row < samples.z1; ++row) {
        const std::uint8_t* bytes = raster.first + row * raster.row_step + samples.x0 * raster.column_step;
        for (std::size_t i = 0; i < count; ++i) {
            const auto sample = load_sample<Sample>(bytes + i * sizeof(Sample));
            lows[i] = sample < lows[i] ? sample : lows[i];
            highs[i] = sample > highs[i] ? sample : highs[i];
        }
    }
    std::array<Sample, 2> ends{lows[0], highs[0]};
    for (std::size_t i = stride; i < count; i += stride)
        ends = {std::min(ends[0], lows[i]), std::max(ends[1], highs[i])};
    return ends;
}

template <class Sample>
Interval whole_number_extremes(const MapView& view, const Rect& samples) {
    const Raster& raster = *view.raster;
    const std::size_t count =
        static_cast<std::size_t>((samples.width() - 1) * raster.column_step) / sizeof(Sample) + 1;
    constexpr std::integral_constant<std::size_t, (1 << map_tile_shift) + 1> usual;
    const auto [low, high] = count == usual && samples.width() == std::int64_t{usual}
                                 ? raw_extremes<Sample>(raster, samples, usual)
                                 : raw_extremes<Sample>(raster, samples, count);
    return {std::min(view.table[low], view.table[high]), std::max(view.table[low], view.table[high]), false};
}

Interval extremes_of(const MapView& view, const Rect& samples) {
    const Raster& raster = *view.raster;
    const auto size = static_cast<std::ptrdiff_t>(size_of(raster.type));
    if (!view.may_have_holes && raster.column_step > 0 && raster.column_step % size == 0 &&
        raster.column_step <= most_channels * size) {
        if (raster.type == SampleType::u8) return whole_number_extremes<std::uint8_t>(view, samples);
        if (raster.type == SampleType::u16) return whole_number_extremes<std::uint16_t>(view, samples);
    }
    Interval found{unbounded, -unbounded, false};
    view.read([&](const auto reader) {
        for (std::int32_t row = samples.z0; row < samples.z1; ++row) {
            Interval in_row{unbounded, -unbounded, false};
            for (std::int32_t column = samples.x0; column < samples.x1; ++column) {
                const double value = reader.decode(reader.address(column, row));
                in_row = {min_of(in_row.low, value), max_of(in_row.high, value),
                          in_row.holes || std::isnan(value)};
            }
            found = {min_of(found.low, in_row.low), max_of(found.high, in_row.high),
                     found.holes || in_row.holes};
        }
    });
    return found;
}

/// Every gradient is a mean of the central differences at the samples round it.
GradientBounds gradients_of(const MapView& view, const Rect& samples) {
    // A frame of one sample goes round them, in which the map's edge repeats.
    constexpr int most = (1 << map_tile_shift) + 1, lanes = 24;
    const auto width = static_cast<int>(samples.width()), depth = static_cast<int>(samples.depth());
    const MapAxes& axes = view.axes;
    std::array<std::array<float, lanes + 2>, most + 2> heights{};
    view.read([&](const auto reader) {
        const std::int32_t west = std::max(samples.x0 - 1, 0), east = std::min(samples.x1, axes.x.last);
        for (int z = 0; z < depth + 2; ++z) {
            const std::int32_t row = std::clamp(samples.z0 + z - 1, 0, axes.z.last);
            heights[z][0] = reader.decode(reader.address(west, row));
            for (int x = 0; x < width; ++x)
                heights[z][x + 1] = reader.decode(reader.address(samples.x0 + x, row));
            heights[z][width + 1] = reader.decode(reader.address(east, row));
        }
    });
    const auto weight = [](const Axis& axis, std::int32_t sample) {
        return static_cast<float>(axis.per_metre() * (sample > 0 && sample < axis.last ? 0.5 : 1));
    };
    struct Lanes {
        std::array<float, lanes> weight, least_x, most_x, least_z, most_z, squared, taint;
    } found{};
    for (int x = 0; x < width; ++x) found.weight[x] = weight(axes.x, samples.x0 + x);
    for (auto* least : {&found.least_x, &found.least_z}) least->fill(std::numeric_limits<float>::infinity());
    for (auto* greatest : {&found.most_x, &found.most_z})
        greatest->fill(-std::numeric_limits<float>::infinity());
    vectorised([&found, &heights, &axes, &samples, weight, depth] {
        Lanes lane = found;
        for (int z = 0; z < depth; ++z) {
            const float z_weight = weight(axes.z, samples.z0 + z);
            for (int x = 0; x < lanes; ++x) {
                const float east = (heights[z + 1][x + 2] - heights[z + 1][x]) * lane.weight[x];
                const float south = (heights[z + 2][x + 1] - heights[z][x + 1]) * z_weight;
                const float squared = east * east + south * south;
                lane.least_x[x] = east < lane.least_x[x] ? east : lane.least_x[x];
                lane.most_x[x] = east > lane.most_x[x] ? east : lane.most_x[x];
                lane.least_z[x] = south < lane.least_z[x] ? south : lane.least_z[x];
                lane.most_z[x] = south > lane.most_z[x] ? south : lane.most_z[x];
                lane.squared[x] = squared > lane.squared[x] ? squared : lane.squared[x];
                lane.taint[x] += squared * 0;
            }
        }
        found = lane;
    });
    GradientBounds bounds;
    for (int x = 0; x < width; ++x) {
        const bool holes = std::isnan(found.taint[x]);
        bounds.x = hull(bounds.x, {found.least_x[x], found.most_x[x], holes});
        bounds.z = hull(bounds.z, {found.least_z[x], found.most_z[x], holes});
        bounds.steepest = max_of(bounds.steepest, found.squared[x]);
    }
    bounds.steepest = std::sqrt(bounds.steepest);
    return bounds;
}

std::bitset<256> labels_of(const MapView& view, const Rect& samples) {
    const Raster& raster = *view.raster;
    const Interval ends = extremes_of(view, samples);
    std::bitset<256> labels;
    const Rect distinct =
        ends.exact() ? Rect{samples.x0, samples.z0, samples.x0 + 1, samples.z0 + 1} : samples;
    for (std::int32_t row = distinct.z0; row < distinct.z1; ++row) {
        for (std::int32_t column = distinct.x0; column < distinct.x1; ++column)
            labels[raster.first[row * raster.row_step + column * raster.column_step]] = true;
    }
    return labels;
}

// How summaries join, and what one of no samples is.
void take_in(Interval& all, const Interval& part) {
    all = hull(all, part);
}
void take_in(GradientBounds& all, const GradientBounds& part) {
    all = {hull(all.x, part.x), hull(all.z, part.z), max_of(all.steepest, part.steepest)};
}
void take_in(std::bitset<256>& all, const std::bitset<256>& part) {
    all |= part;
}
template <class Summary>
Summary blank_summary() {
    if constexpr (std::is_same_v<Summary, Interval>) {
        return no_values;
    } else {
        return {};
    }
}

bool widens(const Interval& so_far, const Interval& other) {
    return other.low < so_far.low || other.high > so_far.high || (other.holes && !so_far.holes);
}

/// Whether so few quads, which fill no tile, are better read than looked up.
bool are_few(const Rect& quads) {
    constexpr std::int32_t side = 1 << map_tile_shift;
    const bool is_tile =
        quads == grid_square(quads.x0 >> map_tile_shift, quads.z0 >> map_tile_shift, map_tile_shift);
    return quads.width() <= side && quads.depth() <= side && !is_tile;
}

}  // namespace

template <class Summary>
Pyramid<Summary>::Pyramid(const MapView& view, Summarise summarise)
    : view_(view),
      summarise_(summarise),
      last_{view.axes.x.last >> map_tile_shift, view.axes.z.last >> map_tile_shift} {
    for (int shift = 2; shift == 2 || std::max(last_.x, last_.z) >> (shift - 2) > 0; shift += 2)
        levels_.emplace_back((last_.z >> shift) + 1);
}

template <class Summary>
Pyramid<Summary>::Group::Group(const Pyramid* pyramid, int level, Point place)
    : whole(blank_summary<Summary>()) {
    const MapView& view = pyramid->view_;
    const auto samples_of = [&](const Rect& quads) {
        return Rect{quads.x0, quads.z0, std::min(quads.x1, view.axes.x.last) + 1,
                    std::min(quads.z1, view.axes.z.last) + 1};
    };
    if (level == 0)
        prefetch_samples(*view.raster, samples_of(grid_square(place.x, place.z, map_tile_shift + 2)));
    for (int i = 0; i < 16; ++i) {
        const Point part{4 * place.x + i % 4, 4 * place.z + i / 4};
        if (part.x > pyramid->last_.x >> 2 * level || part.z > pyramid->last_.z >> 2 * level) continue;
        parts[i] = level > 0
                       ? pyramid->at(level - 1, part).whole
                       : pyramid->summarise_(view, samples_of(grid_square(part.x, part.z, map_tile_shift)));
        take_in(whole, parts[i]);
    }
}

template <class Summary>
auto Pyramid<Summary>::at(int level, Point place) const -> const Group& {
    return levels_[level][place.z]
        .get((last_.x >> 2 * (level + 1)) + 1)
        .groups[place.x]
        .get(this, level, place);
}

template <class Summary>
template <class Matters>
void Pyramid<Summary>::descend(int level, Point place, const Rect& tiles, const Matters& matters,
                               Summary& so_far) const {
    const Rect own = grid_square(place.x, place.z, 2 * (level + 1)), wanted = intersection(own, tiles);
    const Group& group = at(level, place);
    if (wanted == own) return take_in(so_far, group.whole);
    const Rect parts = grid_cover(wanted, 2 * level);
    for (std::int32_t z = parts.z0; z < parts.z1 && matters(so_far, group.whole); ++z) {
        for (std::int32_t x = parts.x0; x < parts.x1; ++x) {
            const Summary& part = group.parts[4 * (z & 3) + (x & 3)];
            if (level == 0) {
                take_in(so_far, part);
            } else if (matters(so_far, part)) {
                descend(level - 1, {x, z}, tiles, matters, so_far);
            }
        }
    }
}

template <class Summary>
template <class Matters>
Summary Pyramid<Summary>::over(const Rect& tiles, const Matters& matters) const {
    // A group reads all its ground, so it starts from ones that are narrower than the rectangle.
    int level = 0;
    while (std::min(tiles.width(), tiles.depth()) > std::int64_t{16} << 2 * level) ++level;
    auto so_far = blank_summary<Summary>();
    const Rect groups = grid_cover(tiles, 2 * (level + 1));
    for (std::int32_t z = groups.z0; z < groups.z1; ++z) {
        for (std::int32_t x = groups.x0; x < groups.x1; ++x) descend(level, {x, z}, tiles, matters, so_far);
    }
    return so_far;
}

MapExtremes::MapExtremes(const MapView& view)
    : view_(view), values_(view, extremes_of), gradients_(view, gradients_of), labels_(view, labels_of) {}

Rect MapExtremes::quads_under(const Box& box) const {
    const MapAxes& axes = view_.axes;
    const Location from = locate(axes, box.low.x * units_per_metre, box.low.z * units_per_metre);
    const Location to = locate(axes, box.high.x * units_per_metre, box.high.z * units_per_metre);
    return {from.column, from.row, to.column + 1, to.row + 1};
}

Rect MapExtremes::corners_of(const Rect& quads) const {
    return {quads.x0, quads.z0, quads.x1 + view_.axes.x.next, quads.z1 + view_.axes.z.next};
}

Interval MapExtremes::values(const Box& box) const {
    const Rect quads = quads_under(box);
    const Interval by_tiles = values_.over(grid_cover(quads, map_tile_shift), widens);
    return interpolated(by_tiles.exact() || !are_few(quads) ? by_tiles
                                                            : extremes_of(view_, corners_of(quads)));
}

bool MapExtremes::may_hold(const Box& box, std::uint8_t label) const {
    const auto finds = [label](const std::bitset<256>& so_far, const std::bitset<256>& other) {
        return other[label] && !so_far[label];
    };
    return labels_.over(grid_cover(quads_under(box), map_tile_shift), finds)[label];
}

GradientBounds MapExtremes::gradients(const Box& box) const {
    const Rect quads = quads_under(box);
    const auto steepens = [](const GradientBounds& so_far, const GradientBounds& other) {
        return widens(so_far.x, other.x) || widens(so_far.z, other.z) || other.steepest > so_far.steepest;
    };
    GradientBounds bounds = are_few(quads) ? gradients_of(view_, corners_of(quads))
                                           : gradients_.over(grid_cover(quads, map_tile_shift), steepens);
    // They were found in single precision.
    const double rounding = std::min(bounds.steepest, 1e30) * 1e-5;
    for (Interval* rise : {&bounds.x, &bounds.z})
        *rise = {rise->low - rounding, rise->high + rounding, rise->holes};
    bounds.steepest += rounding;
    return bounds;
}

}  // namespace vegbake::impl
