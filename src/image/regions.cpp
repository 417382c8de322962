// A pixel is "solid" where it lies in an area of its own colour, and then has the nearest listed one.
// Any other may be part of a soft edge. It looks along eight rays for solid pixels and takes their
// regions, nearest first, until it meets its own, or until a mix of those met explains its colour.
#include "image/regions.h"

#include <cstdlib>
#include <map>

#include "core/text.h"
#include "image/binary.h"
#include "image/channels.h"

namespace vegbake::impl {
namespace {

constexpr std::int32_t ring_radius = 5;
constexpr std::int32_t ray_length = label_reach - ring_radius;
constexpr std::array<Point, 8> ray_steps{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};

using Rgb = std::array<int, 3>;

Rgb unpacked(std::uint32_t color) {
    return {static_cast<int>(color >> 16), static_cast<int>(color >> 8 & 255), static_cast<int>(color & 255)};
}

int color_gap(const Rgb& a, const Rgb& b) {
    return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

/// Whether some mix of `a` and `b` is within `slack` of `color`.
bool lies_between(const Rgb& color, const Rgb& a, const Rgb& b, int slack) {
    int along = 0, squared = 0;
    for (int part = 0; part < 3; ++part) {
        along += (color[part] - a[part]) * (b[part] - a[part]);
        squared += (b[part] - a[part]) * (b[part] - a[part]);
    }
    if (along <= 0 || along >= squared) return false;
    for (int part = 0; part < 3; ++part) {
        const int off = (color[part] - a[part]) * squared - along * (b[part] - a[part]);
        if (std::abs(off) > slack * squared) return false;
    }
    return true;
}

struct Swatches {
    std::vector<Rgb> colors;  ///< By label; the first is unused.
    int tolerance = 0;

    /// The label with the nearest colour; the earlier one in a tie.
    [[nodiscard]] std::uint8_t nearest(const Rgb& color, ByteView labels) const {
        return *std::min_element(labels.begin(), labels.end(), [&](std::uint8_t a, std::uint8_t b) {
            return rank(color, a) < rank(color, b);
        });
    }

    [[nodiscard]] std::uint8_t match(const Rgb& color) const {
        std::uint8_t best = 0;
        for (std::size_t index = 1; index < colors.size(); ++index) {
            const auto label = static_cast<std::uint8_t>(index);
            if (color_gap(color, colors[label]) > tolerance) continue;
            if (best == 0 || rank(color, label) < rank(color, best)) best = label;
        }
        return best;
    }

    /// Whether blending these regions could give a colour that by itself matches `own`.
    [[nodiscard]] bool explains(const Rgb& color, std::uint8_t own, ByteView labels) const {
        if (own != 0 && labels.size() == 2) {
            // Blending in linear light bends the path, but seldom onto a listed colour exactly.
            const Rgb &a = colors[labels[0]], &b = colors[labels[1]];
            return lies_between(color, a, b,
                                tolerance + 1 + (color == colors[own] ? 0 : color_gap(a, b) / 6));
        }
        if (own != 0 && color == colors[own]) return false;
        for (int part = 0; part < 3; ++part) {
            const auto below = [&](std::uint8_t label) {
                return colors[label][part] + tolerance < color[part];
            };
            const auto above = [&](std::uint8_t label) {
                return colors[label][part] - tolerance > color[part];
            };
            if (std::all_of(labels.begin(), labels.end(), below)) return false;
            if (std::all_of(labels.begin(), labels.end(), above)) return false;
        }
        return true;
    }

private:
    /// Ties go by colour, so that the order of the rules' keys does not matter.
    [[nodiscard]] std::tuple<int, int, Rgb> rank(const Rgb& color, std::uint8_t label) const {
        const Rgb& listed = colors[label];
        int squared = 0;
        for (int part = 0; part < 3; ++part)
            squared += (color[part] - listed[part]) * (color[part] - listed[part]);
        return {color_gap(color, listed), squared, listed};
    }
};

/// A block of the map and its surroundings, as far as the image goes.
class Patch {
public:
    Patch(const std::array<Channel, 3>& rgb, const Swatches& swatches, const Rect& area)
        : swatches_(swatches),
          area_(area),
          colors_(area.width() * area.depth()),
          matches_(colors_.size()),
          solid_(colors_.size()) {
        for (std::int32_t z = area.z0; z < area.z1; ++z) {
            read_colors(rgb, area.x0, z, std::span(colors_).subspan(index({area.x0, z}), area.width()));
        }
        match_colors();
        for (std::int32_t z = area.z0; z < area.z1; ++z) {
            for (std::int32_t x = area.x0; x < area.x1; ++x) solid_[index({x, z})] = is_solid({x, z}) ? 1 : 0;
        }
    }

    [[nodiscard]] std::uint32_t color(Point at) const { return colors_[index(at)]; }

    [[nodiscard]] std::uint8_t label(Point at) const {
        return solid_[index(at)] != 0 ? matches_[index(at)] : edge_label(at);
    }

private:
    [[nodiscard]] std::size_t index(Point at) const {
        return (at.z - area_.z0) * area_.width() + at.x - area_.x0;
    }

    [[nodiscard]] std::size_t clamped_index(Point from, Point step, std::int32_t steps) const {
        return index({std::clamp(from.x + step.x * steps, area_.x0, area_.x1 - 1),
                      std::clamp(from.z + step.z * steps, area_.z0, area_.z1 - 1)});
    }

    void match_colors() {
        std::vector<std::pair<std::uint32_t, std::uint8_t>> seen(4096, {~0U, 0});
        for (std::size_t at = 0; at < colors_.size(); ++at) {
            auto& [color, label] = seen[colors_[at] * 0x9e3779b1 >> 20];
            if (color != colors_[at]) {
                color = colors_[at];
                label = swatches_.match(unpacked(color));
            }
            matches_[at] = label;
        }
    }

    /// In a square of four equal pixels, or, where there is noise, well inside its region.
    /// An unlisted colour must be flat for longer, since the tail of a blur can be.
    [[nodiscard]] bool is_solid(Point at) const {
        const std::size_t here = index(at);
        const auto ringed = [&](const auto& values, std::int32_t radius) {
            return std::all_of(ray_steps.begin(), ray_steps.end(), [&](Point step) {
                return values[clamped_index(at, step, radius)] == values[here];
            });
        };
        if (matches_[here] == 0) return ringed(colors_, 1) && ringed(colors_, 2);
        for (const Point step : std::span(ray_steps).last(4)) {
            if (!area_.contains({at.x + step.x, at.z + step.z})) continue;
            const std::size_t beyond = here + step.z * area_.width();
            if (colors_[here + step.x] == colors_[here] && colors_[beyond] == colors_[here] &&
                colors_[beyond + step.x] == colors_[here]) {
                return true;
            }
        }
        return ringed(matches_, ring_radius) && ringed(matches_, 2);
    }

    [[nodiscard]] std::uint8_t edge_label(Point at) const {
        const std::uint8_t own = matches_[index(at)];
        const Rgb color = unpacked(colors_[index(at)]);
        std::array<std::uint8_t, ray_steps.size() + 1> met{};
        std::size_t count = 0;
        std::array<bool, ray_steps.size()> stopped{};
        std::array<std::uint8_t, ray_steps.size() * ray_length> passed{};
        std::size_t passed_count = 0;
        for (std::int32_t steps = 1; steps <= ray_length; ++steps) {
            const std::size_t before = count;
            for (std::size_t ray = 0; ray < ray_steps.size(); ++ray) {
                const Point to{at.x + ray_steps[ray].x * steps, at.z + ray_steps[ray].z * steps};
                if (stopped[ray] || !area_.contains(to)) continue;
                const std::uint8_t label = matches_[index(to)];
                stopped[ray] = solid_[index(to)] != 0;
                if (stopped[ray] && label == own) return own;
                if (label == 0) continue;
                if (!stopped[ray]) {
                    passed[passed_count++] = label;
                } else if (std::count(met.begin(), met.end(), label) == 0) {
                    met[count++] = label;
                }
            }
            const ByteView around(met.data(), count);
            if (count > std::max<std::size_t>(before, 1) && swatches_.explains(color, own, around)) {
                return swatches_.nearest(color, around);
            }
        }
        return count == 0 ? own : stroke_label(color, own, met[0], {passed.data(), passed_count});
    }

    /// A thin soft stroke has no solid core: its colour is the furthest from the ground's nearby.
    [[nodiscard]] std::uint8_t stroke_label(const Rgb& color, std::uint8_t own, std::uint8_t ground,
                                            ByteView nearby) const {
        const auto contrast = [&](std::uint8_t label) {
            return color_gap(swatches_.colors[label], swatches_.colors[ground]);
        };
        std::array pair{ground, ground};
        for (const std::uint8_t label : nearby) {
            if (contrast(label) > contrast(pair[1])) pair[1] = label;
        }
        const bool mixed = pair[1] != ground && pair[1] != own && swatches_.explains(color, own, pair);
        return mixed ? swatches_.nearest(color, pair) : own;
    }

    const Swatches& swatches_;
    Rect area_;
    std::vector<std::uint32_t> colors_;
    std::vector<std::uint8_t> matches_, solid_;
};

/// Pixels that belong to no region. Past a bound, further colours count in the total alone.
struct Strays {
    struct Tally {
        std::uint64_t count = 0;
        Point first;
    };
    std::uint64_t total = 0;
    std::map<std::uint32_t, Tally> colors;

    void add(std::uint32_t color, const Tally& more, std::size_t most_colors) {
        if (colors.size() >= most_colors && !colors.contains(color)) return;
        colors.try_emplace(color, Tally{0, more.first}).first->second.count += more.count;
    }
};

Warning stray_warning(std::span<const Strays> blocks, int tolerance) {
    Strays all;
    for (const Strays& block : blocks) {
        all.total += block.total;
        for (const auto& [color, tally] : block.colors) all.add(color, tally, 1 << 16);
    }
    std::vector<std::pair<std::uint32_t, Strays::Tally>> sorted(all.colors.begin(), all.colors.end());
    std::stable_sort(sorted.begin(), sorted.end(),
                     [](const auto& a, const auto& b) { return a.second.count > b.second.count; });
    std::string commonest;
    for (const auto& [color, tally] : std::span(sorted).first(std::min<std::size_t>(sorted.size(), 4))) {
        commonest += fmt::format("{}#{:06x} ({}, as at pixel {},{})", commonest.empty() ? "" : ", ", color,
                                 with_commas(tally.count), tally.first.x, tally.first.z);
    }
    return {
        "unmatched_colors",
        fmt::format(R"({} {} no region's colour{}: {}; list them in "colors", or raise "tolerance" from {})",
                    with_commas(all.total), all.total == 1 ? "pixel matches" : "pixels match",
                    sorted.size() > 4 ? ", most often" : "", commonest, tolerance)};
}

}  // namespace

void read_colors(const std::array<Channel, 3>& rgb, std::int32_t x0, std::int32_t row,
                 std::span<std::uint32_t> colors) {
    std::fill(colors.begin(), colors.end(), 0);
    for (const Channel& channel : rgb) {
        const std::uint8_t* start = sample_address(channel.samples, x0, row);
        const std::ptrdiff_t step = channel.samples.column_step;
        const auto top = static_cast<std::uint32_t>(channel.full_scale);
        const bool wide = channel.samples.type == SampleType::u16;
        for (std::size_t x = 0; x < colors.size(); ++x) {
            const std::uint32_t sample = wide ? peek<std::uint16_t>(start + x * step) : start[x * step];
            colors[x] =
                colors[x] << 8 | (top == 255 ? sample : (std::min(sample, top) * 255 + top / 2) / top);
        }
    }
}

Raster label_regions(const Image& image, const RegionPalette& palette, const Need& need, const Jobs& jobs,
                     std::vector<Warning>& warnings) {
    ensure(palette.regions.size() < 256, "a label fits a byte");
    if (!has_colors(image)) {
        throw input_error("holds numbers, not colours; save a region map as an 8-bit PNG");
    }
    const std::array<Channel, 3> rgb = color_channels(image);
    Swatches swatches{{Rgb{}}, std::clamp(palette.tolerance, 0, 255)};
    for (const auto& [name, color] : palette.regions) swatches.colors.push_back({color.r, color.g, color.b});

    const Plane labels(rgb[0].samples.width, rgb[0].samples.height, SampleType::u8);
    const Rect whole{0, 0, labels.raster.width, labels.raster.height};
    const Rect window = window_pixels(need.x, need.z, whole.x1, whole.z1);
    constexpr int block_shift = 9;
    const Rect blocks = grid_cover(window, block_shift);
    std::vector<Strays> strays(blocks.width() * blocks.depth());
    jobs.for_each(strays.size(), [&](std::size_t block) {
        const Rect area = intersection(
            window, grid_square(blocks.x0 + static_cast<std::int32_t>(block % blocks.width()),
                                blocks.z0 + static_cast<std::int32_t>(block / blocks.width()), block_shift));
        const Patch patch(rgb, swatches, intersection(grown(area, label_reach), whole));
        for (std::int32_t z = area.z0; z < area.z1; ++z) {
            std::uint8_t* row = labels.at(0, z);
            for (std::int32_t x = area.x0; x < area.x1; ++x) {
                row[x] = patch.label({x, z});
                if (row[x] != 0) continue;
                ++strays[block].total;
                strays[block].add(patch.color({x, z}), {1, {x, z}}, 1024);
            }
        }
    });
    if (std::any_of(strays.begin(), strays.end(), [](const Strays& block) { return block.total > 0; })) {
        warnings.push_back(stray_warning(strays, palette.tolerance));
    }
    return labels.raster;
}

}  // namespace vegbake::impl
