#include "image/levels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "core/text.h"
#include "io/files.h"

namespace vegbake::impl {
namespace {

/// Where the ground changes along some rows and columns. A sea or a plain adds nothing.
struct HeightChanges {
    std::vector<float> heights;  ///< Of the samples that differ from the one before.
    std::vector<float> kinks;    ///< By how much a step differs from the one before.
    std::int64_t samples = 0;

    template <class Sample>
    void add_line(const Raster& raster, Point from, Point step, std::int64_t count) {
        const auto at = [&](std::int32_t i) {
            return raster.typed_at<Sample>(from.x + i * step.x, from.z + i * step.z);
        };
        if (count <= 2) return;
        float last = at(0), here = at(1);
        for (std::int32_t i = 2; i < count; ++i) {
            const float before = std::exchange(last, std::exchange(here, at(i)));
            const float kink = std::abs((here - last) - (last - before));
            if (!std::isfinite(kink)) continue;
            ++samples;
            if (here != last) heights.push_back(here);
            if (kink > 0) kinks.push_back(kink);
        }
    }

    void add(const Raster& raster, const Rect& area) {
        constexpr std::int32_t apart = 4;
        with_sample_type(raster.type, [&]<class Sample>(Sample) {
            for (std::int32_t z = area.z0; z < area.z1; z += apart)
                add_line<Sample>(raster, {area.x0, z}, {1, 0}, area.width());
            for (std::int32_t x = area.x0; x < area.x1; x += apart)
                add_line<Sample>(raster, {x, area.z0}, {0, 1}, area.depth());
        });
        std::sort(heights.begin(), heights.end());
    }

    /// Nothing while there are too few levels to tell them from plateaus with cliffs between, or while some
    /// ground lies between the levels, as where a road was sculpted later.
    [[nodiscard]] std::optional<double> terrace(double level_of_8_bits) const {
        constexpr std::size_t fewest_levels = 24;
        std::vector<double> levels;
        std::ptrdiff_t on_levels = 0;
        for (auto run = heights.begin(); run != heights.end();) {
            const auto end = std::upper_bound(run, heights.end(), *run);
            if (end - run > std::ssize(heights) / 2048 + 1) {
                levels.push_back(*run);
                on_levels += end - run;
            }
            run = end;
        }
        if (2 * (std::ssize(heights) - on_levels) > samples) return 0;
        if (levels.size() < 4 || 4 * on_levels < 3 * std::ssize(heights)) return std::nullopt;

        std::vector<double> gaps;
        for (std::size_t i = 1; i < levels.size(); ++i) gaps.push_back(levels[i] - levels[i - 1]);
        std::sort(gaps.begin(), gaps.end());
        const double usual = gaps[gaps.size() / 2];
        if (levels.size() < fewest_levels && std::abs(usual - level_of_8_bits) > 0.01 * usual)
            return std::nullopt;
        const auto is_one_level = [&](double metres) { return std::abs(metres - usual) < 0.3 * usual; };
        std::erase_if(gaps, [&](double gap) { return !is_one_level(gap); });
        // Among few samples, fine heights recur by chance, at uneven gaps.
        if (2 * gaps.size() < levels.size()) return std::nullopt;
        // An exact ramp has few levels too, but only rounding makes its steps differ by one of them.
        if (4 * std::count_if(kinks.begin(), kinks.end(), is_one_level) < std::ssize(heights)) return 0;
        return std::accumulate(gaps.begin(), gaps.end(), 0.0) / static_cast<double>(gaps.size());
    }
};

/// So that the same heights give the same terrace from any type of sample.
double to_three_digits(double metres) {
    return parse_number(fmt::format("{:.3g}", metres * (1 + 0x1p-14))).value_or(0);
}

}  // namespace

double terrace_of(std::int32_t width, std::int32_t height,
                  const std::function<HeightPatch(const Rect&)>& heights) {
    constexpr std::int32_t half_side = 128, one_patch = 2 * half_side + 1;
    HeightChanges changes;
    // The middle nearly always tells.
    for (const std::int32_t down : {3, 1, 5}) {
        for (const std::int32_t across : {3, 1, 5}) {
            if ((across != 3 && width <= one_patch) || (down != 3 && height <= one_patch)) continue;
            const Point middle{width * across / 6, height * down / 6};
            const auto [raster, area] = heights(intersection(
                grown({middle.x, middle.z, middle.x, middle.z}, half_side), {0, 0, width, height}));
            if (area.empty()) continue;
            if (raster.type == SampleType::u8) return to_three_digits(std::abs(raster.scale));
            changes.add(raster, area);
            const std::uint8_t* const first = sample_address(raster, area.x0, area.z0);
            const std::uint8_t* const last = sample_address(raster, area.x0, area.z1 - 1);
            const Bytes rows{{std::min(first, last), std::max(first, last)}, raster.owner};
            release_pages(rows, 0, rows.view.size());
            const double level_of_8_bits = std::abs(raster.scale) * full_scale_of(raster.type) / 255;
            if (const std::optional<double> terrace = changes.terrace(level_of_8_bits))
                return to_three_digits(*terrace);
        }
    }
    return 0;
}

}  // namespace vegbake::impl
