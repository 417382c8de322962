#include "image/raw_layout.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/text.h"
#include "image/binary.h"

namespace vegbake::impl {
namespace {

std::int64_t square_root_of(std::int64_t count) {
    return static_cast<std::int64_t>(std::sqrt(static_cast<double>(count)));
}

/// The side of a square of samples that fills the file, or 0.
std::int64_t square_side(std::size_t file_size, std::size_t sample) {
    const std::int64_t side = square_root_of(static_cast<std::int64_t>(file_size / sample));
    return side * side * sample == file_size ? side : 0;
}

/// Short runs spread over a file, so that judging a huge one reads little of it.
std::vector<ByteView> probe_runs(ByteView file) {
    constexpr std::size_t count = 31, longest = 4096;
    if (file.size() <= count * longest) return {file};
    std::vector<ByteView> runs;
    for (std::size_t run = 0; run < count; ++run) {
        runs.push_back(file.subspan((file.size() - longest) / (count - 1) * run / 4 * 4, longest));
    }
    return runs;
}

/// In 8-bit samples a byte resembles the next one; in wider ones, the byte that is four further on.
bool looks_like_bytes(ByteView file) {
    std::int64_t to_next = 0, to_fourth = 0;
    for (const ByteView run : probe_runs(file)) {
        for (std::size_t at = 0; at + 4 < run.size(); ++at) {
            to_next += std::abs(run[at] - run[at + 1]);
            to_fourth += std::abs(run[at] - run[at + 4]);
        }
    }
    return to_next <= to_fourth;
}

/// Those of a sample that is 1, 2 or 4 bytes wide.
std::uint32_t bits_at(const std::uint8_t* at, std::size_t bytes) {
    return bytes == 1 ? *at : bytes == 2 ? peek<std::uint16_t>(at) : peek<std::uint32_t>(at);
}

/// The bits of the probed samples, as read in one byte order.
std::vector<std::uint32_t> probed_bits(ByteView file, RawLayout::Type type, bool big_endian) {
    const std::size_t bytes = kind_of(type).bytes;
    const bool is_signed = type == RawLayout::Type::i16;
    std::vector<std::uint32_t> samples;
    for (const ByteView run : probe_runs(file)) {
        for (std::size_t at = 0; at + bytes <= run.size(); at += bytes) {
            std::uint32_t bits = bits_at(&run[at], bytes);
            // A void of -32768, in either order, would pass for a cliff.
            if (is_signed && (bits == 0x8000 || bits == 0x0080)) continue;
            if (big_endian) bits = swapped(bits) >> (32 - 8 * bytes);
            samples.push_back(is_signed ? bits ^ 0x8000 : bits);
        }
    }
    return samples;
}

std::vector<std::uint32_t> distinct_bits(std::vector<std::uint32_t> samples) {
    std::sort(samples.begin(), samples.end());
    samples.erase(std::unique(samples.begin(), samples.end()), samples.end());
    return samples;
}

/// Counts the different floats that no map holds. A huge one counts half, since it may mark holes.
std::size_t float_oddness(const std::vector<std::uint32_t>& samples) {
    std::size_t oddness = 0;
    for (const std::uint32_t bits : distinct_bits(samples)) {
        float value = 0;
        std::memcpy(&value, &bits, sizeof value);
        if (value != 0 && std::abs(value) < 1e-20F) oddness += 2;
        if (std::isnan(value) || std::abs(value) > 1e20F) oddness += 1;
    }
    return oddness;
}

struct Roughness {
    double steps = 0;     ///< The sum of the steps between neighbours.
    double relative = 0;  ///< That, over the sum of the distances from the mean.
};

Roughness raw_roughness(const std::vector<std::uint32_t>& samples) {
    double steps = 0, sum = 0, spread = 0;
    for (std::size_t at = 0; at < samples.size(); ++at) {
        if (at > 0) steps += std::abs(static_cast<double>(samples[at]) - samples[at - 1]);
        sum += samples[at];
    }
    const double mean = sum / static_cast<double>(samples.size());
    for (const double value : samples) spread += std::abs(value - mean);
    return {steps, spread > 0 ? steps / spread : 0};
}

/// A sample resembles its neighbours, so the distance along a file at which samples are most alike tells the
/// length of a pixel and of a row. The file holds at least 16 x 16 pixels, and the width in `rows` is not
/// read.
class RawLikeness {
public:
    RawLikeness(ByteView file, const StoredRows& rows)
        : file_(file),
          rows_(rows),
          count_(static_cast<std::int64_t>(file.size() / bytes_ / rows.channels)),
          side_(square_root_of(count_)) {}

    /// Whether every other sample runs on smoothly, as the high halves of wider samples do.
    [[nodiscard]] bool holds_wider_samples() const {
        return most_runs([&](std::int64_t start) {
            std::array<double, 2> to_second{};
            for (std::int64_t at = start; at < start + run_length() - 4; ++at)
                to_second[at % 2] += step(at, at + 2);
            // Values that only alternate are a dithered mask.
            const auto [least, most] = std::minmax(to_second[0], to_second[1]);
            const bool dithered = (rows_.type == RawLayout::Type::u8 ? least : most) == 0;
            return dithered ? std::pair{0.0, 0.0} : std::pair{24 * least, steps(start, 1)};
        });
    }

    /// The length of row at which the rows follow one another best, if that stands out from lengths near it.
    [[nodiscard]] std::optional<std::int64_t> likely_width() const {
        std::optional<std::int64_t> best;
        double least = 0;
        for (std::int64_t width = side_ / 4; width <= 4 * side_; ++width) {
            if (count_ % width != 0 || !stands_out(width)) continue;
            const double own = all_steps(width);
            if (best && own >= least) continue;
            best = width;
            least = own;
        }
        return best;
    }

    [[nodiscard]] bool has_four_channels() const {
        return most_runs([&](std::int64_t start) {
            return std::pair{3 * steps(start, 4), std::min(steps(start, 1), steps(start, 2))};
        });
    }

    /// For a square: a width that fits the length too, and at which the rows follow one another far better.
    [[nodiscard]] std::optional<std::int64_t> better_width() const {
        std::optional<std::int64_t> best;
        double least = 0;
        for (std::int64_t width = side_ / 8; width <= 8 * side_; ++width) {
            if (count_ % width != 0 || width == side_) continue;
            double total = 0;
            const bool better = most_runs([&](std::int64_t start) {
                const double other = steps(start, width);
                total += other;
                // A pattern such as a chessboard recurs further on too, but is as rough along its rows.
                return std::pair{std::max(other, width > side_ ? steps(start, 1) : 0),
                                 0.75 * steps(start, side_)};
            });
            if (!better || (best && total >= least)) continue;
            // Nearer samples are more alike on any slope, so shorter rows need more evidence.
            if (width < side_ && !breaks_every(width) && !moves_on_every(width)) continue;
            best = width;
            least = total;
        }
        return best;
    }

private:
    static constexpr std::int64_t runs = 32;

    [[nodiscard]] double sample(std::int64_t index) const {
        std::uint32_t bits = bits_at(&file_[index * rows_.channels * bytes_], bytes_);
        if (rows_.big_endian) bits = swapped(bits) >> (32 - 8 * bytes_);
        if (rows_.type == RawLayout::Type::f16) return half_to_float(static_cast<std::uint16_t>(bits));
        if (rows_.type == RawLayout::Type::f32) return std::bit_cast<float>(bits);
        return rows_.type == RawLayout::Type::i16 ? bits ^ 0x8000 : bits;
    }

    [[nodiscard]] double step(std::int64_t from, std::int64_t to) const {
        const double gap = std::abs(sample(to) - sample(from));
        return std::isfinite(gap) ? gap : 0;
    }

    [[nodiscard]] std::int64_t run_length() const { return std::min<std::int64_t>(side_, 2048); }

    /// How much the samples of a run differ from those so far on.
    [[nodiscard]] double steps(std::int64_t start, std::int64_t distance) const {
        // Most runs of a mask are flat.
        const std::size_t pixel = rows_.channels * bytes_;
        if (std::memcmp(&file_[start * pixel], &file_[(start + distance) * pixel],
                        (run_length() - 4) * pixel) == 0)
            return 0;
        double sum = 0;
        for (std::int64_t at = start; at < start + run_length() - 4; ++at) sum += step(at, at + distance);
        return sum;
    }

    [[nodiscard]] std::int64_t run_start(std::int64_t run) const { return (side_ - 9) * run / runs * side_; }

    [[nodiscard]] double all_steps(std::int64_t distance) const {
        double sum = 0;
        for (std::int64_t run = 0; run < runs; ++run) sum += steps(run_start(run), distance);
        return sum;
    }

    /// Whether the first of a run's two measures is the less, in most of the runs that are not flat.
    template <class Measure>
    [[nodiscard]] bool most_runs(const Measure& measure) const {
        int less = 0, telling = 0;
        for (std::int64_t run = 0; run < runs && 4 * (telling - less) < runs; ++run) {
            const auto [first, second] = measure(run_start(run));
            less += first < second ? 1 : 0;
            telling += first + second > 0 ? 1 : 0;
        }
        return less >= 8 && 4 * less > 3 * telling;
    }

    /// Whether samples so far apart are much more alike than those a little nearer or further.
    [[nodiscard]] bool stands_out(std::int64_t width) const {
        const std::int64_t near = width / 8 + 1;
        return most_runs([&](std::int64_t start) {
            return std::pair{1.5 * steps(start, width),
                             std::min(steps(start, width - near), steps(start, width + near))};
        });
    }

    /// Each such place along the square's row must show it, since one alone can by chance.
    [[nodiscard]] bool breaks_every(std::int64_t width) const {
        const auto kink = [&](std::int64_t on) {
            if (on < 1) return 0.0;
            const double bend = std::abs(sample(on - 1) - 2 * sample(on) + sample(on + 1));
            return std::isfinite(bend) ? bend : 0;
        };
        return most_runs([&](std::int64_t start) {
            std::pair found{0.0, 0.0};
            for (std::int64_t at = (start / width + 1) * width; at < start + side_; at += width) {
                // A jump stands out from the steps beside it, or on a slope from how little they change.
                const std::pair by_steps{2 * (step(at - 2, at - 1) + step(at, at + 1)), step(at - 1, at)},
                    by_kinks{4 * (kink(at - 2) + kink(at + 1)), std::min(kink(at - 1), kink(at))};
                if (by_steps.first + by_steps.second == 0) continue;
                found = by_kinks.first < by_kinks.second ? by_kinks : by_steps;
                if (found.first >= found.second) break;
            }
            return found;
        });
    }

    /// Rows that end in the sea, or on rough ground, show no jump. But each differs from the last about as
    /// much as any other does, whereas a pattern that repeats along the square's rows changes only where
    /// those end.
    [[nodiscard]] bool moves_on_every(std::int64_t width) const {
        const std::int64_t count = std::min({width, side_ - width, run_length()});
        return stands_out(width) && most_runs([&](std::int64_t start) {
                   double within = 0, across = 0;
                   for (std::int64_t at = start; at < start + count; ++at) {
                       within += step(at, at + width);
                       across += step(at + side_ - width, at + side_);
                   }
                   return std::pair{std::max(within, across), 2 * std::min(within, across)};
               });
    }

    ByteView file_;
    StoredRows rows_;
    std::size_t bytes_ = kind_of(rows_.type).bytes;
    std::int64_t count_, side_;
};

}  // namespace

RawLayout::Type raw_type(ByteView file, std::string_view extension, const RawLayout& layout) {
    using Type = RawLayout::Type;
    if (layout.type) return *layout.type;
    if (extension == "r8") return Type::u8;
    if (extension == "r16") return Type::u16;
    if (extension == "r32") return Type::f32;
    if (extension == "hgt") return Type::i16;
    const auto fits = [&](std::size_t sample) {
        const std::size_t pixel = sample * layout.channels.value_or(1);
        if (!layout.size) return square_side(file.size(), pixel) > 0;
        return pixel * (*layout.size)[0] * (*layout.size)[1] == file.size();
    };
    if (layout.floats && fits(4)) return *layout.floats ? Type::f32 : Type::u32;
    if (fits(1) && (!fits(4) || layout.channels > 1 || looks_like_bytes(file))) return Type::u8;
    if (fits(4)) {
        throw input_error(
            R"(its length does not tell its type; add "raw": {{ "type": "f32" }}, or "u32"{}, or for RGBA "type": "u8", "channels": 4)",
            fits(1) ? R"( or "u8")" : "");
    }
    return layout.floats.value_or(false) ? Type::f16 : Type::u16;
}

std::array<std::int64_t, 2> raw_size(std::size_t file_size, const RawKind& kind, const RawLayout& layout) {
    const std::size_t pixel = kind.bytes * layout.channels.value_or(1);
    if (layout.size) {
        const auto [width, height] = *layout.size;
        if (pixel * width * height == file_size) return {width, height};
        throw input_error(
            R"(has {} bytes, but {} x {} {} pixels take {}; correct "size", "type" or "channels" in "raw")",
            with_commas(file_size), width, height, kind.name, with_commas(pixel * width * height));
    }
    const std::int64_t side = square_side(file_size, pixel);
    if (side > 0) return {side, side};
    throw input_error(
        R"(its {} bytes are no square of {} samples; unless it is cut short, add "raw": {{ "size": [width, height], "type": "{}" }}, and "channels" if it has several)",
        with_commas(file_size), kind.name, kind.name);
}

bool looks_swapped(ByteView file, RawLayout::Type type, bool big_endian) {
    const std::vector<std::uint32_t> read = probed_bits(file, type, big_endian),
                                     other = probed_bits(file, type, !big_endian);
    if (type == RawLayout::Type::f32) return float_oddness(read) > 4 * float_oddness(other) + 1;
    const Roughness as_read = raw_roughness(read), as_other = raw_roughness(other);
    if (as_read.relative > 3 * as_other.relative) return true;
    // A swap inflates the spread too, so the plain steps count as well. They tell nothing of a few
    // flat levels, nor of 8-bit data that was shifted into wider unsigned samples.
    const bool shifted = type != RawLayout::Type::i16 &&
                         std::all_of(read.begin(), read.end(),
                                     [&](std::uint32_t bits) { return (bits & 255) == (read[0] & 255); });
    return type != RawLayout::Type::f16 && !shifted && as_read.steps > 8 * as_other.steps &&
           distinct_bits(read).size() >= 32;
}

void check_square_guess(ByteView file, const StoredRows& rows, const RawLayout& layout) {
    if (layout.size || rows.width < 16) return;
    const RawLikeness guess(file, rows);
    if (!layout.channels && rows.width % 2 == 0 && guess.has_four_channels()) {
        throw input_error(
            R"(seems to hold four channels of {0} x {0} pixels, not one of {1} x {1}; add "channels": 4 to "raw", or else "size": [{1}, {1}])",
            rows.width / 2, rows.width);
    }
    if (const std::optional<std::int64_t> width = guess.better_width()) {
        throw input_error(
            R"(its length fits {0} x {0} samples, but its rows seem to be {1} long; set raw.size, as "raw": {{ "size": [{1}, {2}] }}, or else to [{0}, {0}])",
            rows.width, *width, std::int64_t{rows.width} * rows.width / *width);
    }
}

/// Twice as long as wide, samples of twice the size fill a square's length.
void check_sample_size(ByteView file, const StoredRows& rows, const RawLayout& layout) {
    const std::size_t bytes = kind_of(rows.type).bytes;
    if (layout.size || rows.channels > 1 || bytes > 2 || rows.width < 16 || rows.width % 2 != 0) return;
    const RawLikeness likeness(file, rows);
    if (!likeness.holds_wider_samples() || (bytes == 1 && likeness.has_four_channels())) return;
    throw input_error(
        R"(its length fits {0} x {0} samples of {1} bits, but they seem to have {2}; set raw.size and raw.type, as "raw": {{ "size": [{0}, {3}], "type": "{4}" }} or with [{3}, {0}], or else "size": [{0}, {0}])",
        rows.width, 8 * bytes, 16 * bytes, rows.width / 2, bytes == 1 ? "u16" : "f32");
}

std::optional<RawLayout> likely_raw_layout(ByteView file, std::string_view extension,
                                           std::span<const std::array<std::int32_t, 2>> known_sizes) {
    using Type = RawLayout::Type;
    if (file.size() < 1024) return {};
    const auto likeness = [&](Type type, bool big) {
        return RawLikeness(file, {.type = type, .big_endian = big});
    };
    Type type = extension == "r32" ? Type::f32 : extension == "hgt" ? Type::i16 : Type::u16;
    if (extension == "r8" || (extension == "raw" && (file.size() % 2 == 1 || looks_like_bytes(file))))
        type = Type::u8;
    if (type == Type::u16 && file.size() % 4 == 0 && likeness(type, false).holds_wider_samples())
        type = Type::f32;
    const std::size_t bytes = kind_of(type).bytes;
    if (file.size() % bytes != 0) return {};
    const auto count = static_cast<std::int64_t>(file.size() / bytes);
    RawLayout layout{.type = type};
    if (bytes > 1 && looks_swapped(file, type, false)) layout.big_endian = true;
    for (const std::array<std::int32_t, 2>& size : known_sizes) {
        if (std::int64_t{size[0]} * size[1] == count) layout.size = size;
    }
    if (layout.size) return layout;
    const std::optional<std::int64_t> width = likeness(type, layout.big_endian.has_value()).likely_width();
    if (!width) return {};
    layout.size = {static_cast<std::int32_t>(*width), static_cast<std::int32_t>(count / *width)};
    return layout;
}

}  // namespace vegbake::impl
