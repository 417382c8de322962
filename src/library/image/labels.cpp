// A pixel is "solid" where it lies in an area of its own colour, and then has the nearest listed one.
// Any other may be part of a soft edge, unless it has a listed colour exactly and no mixed one beside it.
// It looks along eight rays for solid pixels and takes their
// regions, nearest first, until it meets its own, or until a mix of those met explains its colour.
#include "image/labels.h"

#include <cstdlib>
#include <string_view>
#include <tuple>

#include "core/buffer.h"
#include "core/vectorised.h"
#include "image/binary.h"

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

    /// The first listed colour that a blend from `ground` through `color` leads to, or 0.
    [[nodiscard]] std::uint8_t beyond(const Rgb& color, std::uint8_t ground) const {
        std::uint8_t best = 0;
        for (std::size_t index = 1; index < colors.size(); ++index) {
            const auto label = static_cast<std::uint8_t>(index);
            if (!lies_between(color, colors[ground], colors[label], tolerance + 1)) continue;
            if (best == 0 || rank(color, label) < rank(color, best)) best = label;
        }
        return best;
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

/// Calls `visit` with the index of each.
template <class Visit>
void for_each_zero(ByteView flags, const Visit& visit) {
    const std::string_view bytes(reinterpret_cast<const char*>(flags.data()), flags.size());
    for (std::size_t at = bytes.find('\0'); at != std::string_view::npos; at = bytes.find('\0', at + 1))
        visit(static_cast<std::int32_t>(at));
}

/// A block of the map and its surroundings, as far as the image goes.
class Patch {
public:
    Patch(const ColorMap& map, const Swatches& swatches, const Rect& area)
        : swatches_(swatches),
          area_(area),
          colors_(area.width() * area.depth()),
          matches_(colors_.size()),
          solid_(colors_.size(), 1) {
        for (std::int32_t z = area.z0; z < area.z1; ++z) {
            read_colors(map, area.x0, z, std::span(colors_).subspan(index({area.x0, z}), area.width()));
        }
        match_colors();
        if (map.soft_edges) find_solids();
    }

    /// Labels the pixels from `start` to the right.
    void label_row(Point start, std::span<std::uint8_t> labels) const {
        const std::size_t first = index(start);
        std::copy_n(&matches_[first], labels.size(), labels.data());
        for_each_zero(ByteView(solid_).subspan(first, labels.size()), [&](std::int32_t along) {
            labels[along] = edge_label({start.x + along, start.z});
        });
    }

private:
    [[nodiscard]] std::size_t index(Point at) const {
        return (at.z - area_.z0) * area_.width() + at.x - area_.x0;
    }

    [[nodiscard]] std::size_t clamped_index(Point from, Point step, std::int32_t steps) const {
        return index({std::clamp(from.x + step.x * steps, area_.x0, area_.x1 - 1),
                      std::clamp(from.z + step.z * steps, area_.z0, area_.z1 - 1)});
    }

    /// Takes each run of one colour at once.
    void match_colors() {
        std::vector<std::pair<std::uint32_t, std::uint8_t>> seen(4096, {~0U, 0});
        std::array<std::uint32_t, 1024> lasts;
        for_each_run(colors_.size(), lasts.size(), [&](std::size_t first, std::size_t count) {
            const std::uint32_t* const colors = &colors_[first];
            const std::size_t changes = list_where(
                count - 1, lasts.data(), [colors](std::size_t i) { return colors[i] != colors[i + 1]; });
            lasts[changes] = static_cast<std::uint32_t>(count - 1);
            std::uint32_t from = 0;
            for (const std::uint32_t last : std::span(lasts).first(changes + 1)) {
                const std::uint32_t color = colors[last];
                auto& known = seen[color * 0x9e3779b1 >> 20];
                if (known.first != color)
                    known = {color, color == unpainted ? std::uint8_t{0} : swatches_.match(unpacked(color))};
                std::fill_n(&matches_[first + from], last + 1 - from, known.second);
                from = last + 1;
            }
        });
    }

    /// Most pixels lie in a square of four equal ones that match a region, and those are solid.
    void find_solids() {
        const auto width = static_cast<std::size_t>(area_.width());
        // By the corner in the middle of each square, north and south of a row.
        std::vector<std::uint8_t> north(width + 1), south(width + 1);
        for (std::int32_t z = area_.z0; z < area_.z1; ++z, north.swap(south)) {
            const std::size_t first = index({area_.x0, z});
            std::fill(south.begin(), south.end(), 0);
            fill_each(std::span(south).subspan(1, z + 1 < area_.z1 ? width - 1 : 0),
                      [own = &colors_[first], matches = &matches_[first], width](std::size_t x) {
                          const std::uint32_t differs = (own[x] ^ own[x + 1]) | (own[x] ^ own[x + width]) |
                                                        (own[x] ^ own[x + width + 1]);
                          return static_cast<std::uint8_t>(int{differs == 0} & int{matches[x] != 0});
                      });
            const std::span row(&solid_[first], width);
            fill_each(row, [above = north.data(), below = south.data()](std::size_t x) {
                return static_cast<std::uint8_t>(above[x] | above[x + 1] | below[x] | below[x + 1]);
            });
            for_each_zero(row, [&](std::int32_t x) { row[x] = is_well_inside({area_.x0 + x, z}) ? 1 : 0; });
        }
    }

    /// Where there is noise, that makes it solid too. An unlisted colour must be flat all round, since the
    /// tail of a blur can be over a square.
    [[nodiscard]] bool is_well_inside(Point at) const {
        const std::size_t here = index(at);
        if (colors_[here] == unpainted) return true;
        const auto ringed = [&](const auto& values, std::int32_t radius) {
            return std::all_of(ray_steps.begin(), ray_steps.end(), [&](Point step) {
                return values[clamped_index(at, step, radius)] == values[here];
            });
        };
        if (matches_[here] == 0) return ringed(colors_, 1) && ringed(colors_, 2);
        return ringed(matches_, ring_radius) && ringed(matches_, 2);
    }

    [[nodiscard]] bool is_listed(std::size_t pixel) const {
        return matches_[pixel] != 0 && unpacked(colors_[pixel]) == swatches_.colors[matches_[pixel]];
    }

    /// A blur passes through colours that are not listed, and a thin line of one class does not.
    [[nodiscard]] bool is_beside_a_mix(Point at) const {
        return std::any_of(ray_steps.begin(), ray_steps.end(), [&](Point step) {
            const std::size_t next = clamped_index(at, step, 1);
            return solid_[next] == 0 && !is_listed(next);
        });
    }

    [[nodiscard]] std::uint8_t edge_label(Point at) const {
        const std::uint8_t own = matches_[index(at)];
        if (is_listed(index(at)) && !is_beside_a_mix(at)) return own;
        const Rgb color = unpacked(colors_[index(at)]);
        std::array<std::uint8_t, ray_steps.size() + 1> met{};
        std::size_t count = 0;
        std::array<bool, ray_steps.size()> stopped{};
        std::array<std::uint8_t, ray_steps.size() * ray_length> passed{};
        std::array<std::uint32_t, ray_steps.size() * ray_length> blends{};
        std::size_t passed_count = 0, blend_count = 0;

        for (std::int32_t steps = 1; steps <= ray_length; ++steps) {
            const std::size_t before = count;
            for (std::size_t ray = 0; ray < ray_steps.size(); ++ray) {
                const Point to{at.x + ray_steps[ray].x * steps, at.z + ray_steps[ray].z * steps};
                if (stopped[ray] || !area_.contains(to)) continue;
                const std::uint8_t label = matches_[index(to)];
                stopped[ray] = solid_[index(to)] != 0;
                if (stopped[ray] && label == own) return own;
                if (label == 0 && !stopped[ray]) blends[blend_count++] = colors_[index(to)];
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
        const ByteView around(met.data(), count), nearby(passed.data(), passed_count);
        for (const std::uint8_t ground : around) {
            const std::uint8_t label = stroke_label(color, own, ground, nearby, {blends.data(), blend_count});
            if (label != own) return label;
        }
        return own == 0 && is_gradual(at) && is_fading(color, around, nearby)
                   ? swatches_.nearest(color, around)
                   : own;
    }

    /// Unlike a hard line or dot, it has neighbours of other colours that are not solid either.
    [[nodiscard]] bool is_gradual(Point at) const {
        return std::count_if(ray_steps.begin(), ray_steps.end(), [&](Point step) {
                   const std::size_t next = clamped_index(at, step, 1);
                   return solid_[next] == 0 && colors_[next] != colors_[index(at)];
               }) >= 2;
    }

    /// Where a blur has swallowed a region's tip, the rays may miss that region altogether.
    [[nodiscard]] bool is_fading(const Rgb& color, ByteView around, ByteView nearby) const {
        const auto fades_from = [&](std::uint8_t ground) {
            return std::any_of(swatches_.colors.begin() + 1, swatches_.colors.end(), [&](const Rgb& other) {
                return lies_between(color, swatches_.colors[ground], other, swatches_.tolerance + 1);
            });
        };
        std::vector<std::uint8_t> seen(nearby.begin(), nearby.end());
        seen.insert(seen.end(), around.begin(), around.end());
        return !around.empty() &&
               (swatches_.explains(color, 0, seen) || std::any_of(around.begin(), around.end(), fades_from));
    }

    /// A thin soft stroke has no solid core: its colour is the furthest from the ground's nearby.
    /// Where unlisted `blends` go further still, the rays missed the core, and it is what they lead to.
    [[nodiscard]] std::uint8_t stroke_label(const Rgb& color, std::uint8_t own, std::uint8_t ground,
                                            ByteView nearby, std::span<const std::uint32_t> blends) const {
        const auto contrast = [&](std::uint8_t label) {
            return color_gap(swatches_.colors[label], swatches_.colors[ground]);
        };
        std::array pair{ground, ground};
        for (const std::uint8_t label : nearby) {
            if (contrast(label) > contrast(pair[1])) pair[1] = label;
        }
        if (const std::uint8_t seen = pair[1] != ground ? pair[1] : own; seen != 0) {
            const Rgb &base = swatches_.colors[ground], &passed = swatches_.colors[seen];
            Rgb peak = passed;
            for (const std::uint32_t blend : blends) {
                if (color_gap(unpacked(blend), base) > color_gap(peak, base)) peak = unpacked(blend);
            }
            const std::uint8_t core = peak != passed ? swatches_.beyond(peak, ground) : 0;
            if (core != 0 &&
                lies_between(passed, base, swatches_.colors[core], 2 * swatches_.tolerance + 1)) {
                pair[1] = core;
            }
        }
        const bool mixed = pair[1] != ground && pair[1] != own && swatches_.explains(color, own, pair);
        return mixed ? swatches_.nearest(color, pair) : own;
    }

    const Swatches& swatches_;
    Rect area_;
    Buffer<std::uint32_t> colors_;
    Buffer<std::uint8_t> matches_;
    std::vector<std::uint8_t> solid_;
};

void read_rgb(const std::array<Channel, 3>& rgb, std::int32_t x0, std::int32_t row,
              std::span<std::uint32_t> colors) {
    const auto start_of = [&](std::size_t part) { return sample_address(rgb[part].samples, x0, row); };
    if (rgb[0].samples.type == SampleType::u8 && rgb[0].full_scale == 255) {
        const std::uint8_t *red = start_of(0), *green = start_of(1), *blue = start_of(2);
        const std::ptrdiff_t step = rgb[0].samples.column_step;
        if (step == 3 && green == red + 1 && blue == red + 2) {  // The usual layout, which vectorises.
            return fill_each(colors, [red](std::size_t x) {
                return static_cast<std::uint32_t>(red[3 * x] << 16 | red[3 * x + 1] << 8 | red[3 * x + 2]);
            });
        }
        for (std::ptrdiff_t x = 0; x < std::ssize(colors); ++x)
            colors[x] = red[x * step] << 16 | green[x * step] << 8 | blue[x * step];
        return;
    }
    std::fill(colors.begin(), colors.end(), 0);
    for (const Channel& channel : rgb) {
        const std::uint8_t* start = sample_address(channel.samples, x0, row);
        const std::ptrdiff_t step = channel.samples.column_step;
        const auto top = static_cast<std::uint32_t>(channel.full_scale);
        const bool wide = channel.samples.type == SampleType::u16;
        for (std::ptrdiff_t x = 0; x < std::ssize(colors); ++x) {
            const std::uint32_t sample = wide ? peek<std::uint16_t>(start + x * step) : start[x * step];
            colors[x] = colors[x] << 8 | (std::min(sample, top) * 255 + top / 2) / top;
        }
    }
}

}  // namespace

void read_colors(const ColorMap& map, std::int32_t x0, std::int32_t row, std::span<std::uint32_t> colors) {
    read_rgb(map.rgb, x0, row, colors);
    for (const Channel* alpha : map.opacity) {
        const double least = alpha->is_mask ? 0 : alpha->full_scale / 2;
        with_sample_type(alpha->samples.type, [&](auto zero) {
            for (std::int32_t x = 0; x < std::ssize(colors); ++x) {
                if (peek<decltype(zero)>(sample_address(alpha->samples, x0 + x, row)) <= least)
                    colors[x] = unpainted;
            }
        });
    }
}

void label_pixels(const ColorMap& map, const RegionPalette& palette, const Rect& area, const Plane& labels) {
    ensure(palette.regions.size() < 256, "a label fits a byte");
    Swatches swatches{{Rgb{}}, std::clamp(palette.tolerance, 0, 255)};
    for (const auto& [name, color] : palette.regions) swatches.colors.push_back({color.r, color.g, color.b});
    const Patch patch(
        map, swatches,
        intersection(grown(area, label_reach), {0, 0, labels.raster.width, labels.raster.height}));
    for (std::int32_t z = area.z0; z < area.z1; ++z)
        patch.label_row({area.x0, z}, {labels.at(area.x0, z), labels.at(area.x1, z)});
}

}  // namespace vegbake::impl
