// A decoded image file, and what the decoders share. Their errors leave out the file's path.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/jobs.h"
#include "core/lattice.h"
#include "image/georeference.h"
#include "world/raster.h"

namespace vegbake::impl {

using ByteView = std::span<const std::uint8_t>;

inline constexpr std::int64_t max_image_side = 65'537;
inline constexpr std::int64_t max_image_pixels = std::int64_t{32'769} * 32'769;
inline constexpr std::int64_t max_image_bytes = 5'000'000'000;
inline constexpr std::int64_t max_image_channels = 1024;

/// No pixel's region depends on a pixel further away, along either axis.
inline constexpr std::int32_t label_reach = 37;

/// Deflate packs no tighter, so a header that claims more is false.
inline constexpr std::int64_t max_deflate_ratio = 1032;

struct Channel {
    std::string name;
    Raster samples;         ///< Has no `first` if the channel was not asked for, and was skipped.
    double full_scale = 1;  ///< The sample that the top of a `range` stands for.
    std::optional<double> unit =
        std::nullopt;      ///< In metres, if the file states one. 0 if it is no known length.
    bool is_mask = false;  ///< It is 0 where the other channels have no data.

    /// Whether the file itself says what the samples stand for.
    [[nodiscard]] bool calibrated() const { return samples.scale != 1 || samples.offset != 0; }
};

struct Image {
    std::string format;  ///< "PNG", for messages.
    std::vector<Channel> channels;
    std::optional<double> transparent;  ///< A PNG's one transparent grey, which is how GDAL marks nodata.

    std::optional<Rect> filled;  ///< The pixels that were read, if not all.
    std::optional<Georeference> geo;
    bool has_transparency = false;  ///< Its alpha is known to be opacity, and not a layer of data.
    bool premultiplied = false;     ///< Its colours are already faded by that.
    bool square_by_length = false;  ///< Nothing but its length gave its shape.
    bool indexed = false;           ///< Its colours come from a palette.
    std::vector<Rect> tiles;        ///< Where each file of a tile set lies.
    std::vector<Warning> warnings;
};

/// What is known of an image or a tile set before its pixels are read.
struct ImageHeader {
    std::int64_t width = 0, height = 0;
    std::optional<Georeference> geo;
    std::int64_t decoded_bytes = 0;
};

/// What is needed of an image. A decoder may give more.
struct Need {
    Range x{0, 1}, z{0, 1};  ///< Shares of the width and height, with rows in the file's order.
    bool every_channel = true;
    std::vector<std::optional<std::string>> channels;  ///< Otherwise these, as the rules name them.
    std::optional<Rect> pixels = std::nullopt;         ///< In place of `x` and `z`, and with no margin.
    bool operator==(const Need&) const = default;

    /// With no channel to read, a decoder checks the header, and lists channels that may have no samples.
    [[nodiscard]] bool header_only() const { return !every_channel && channels.empty(); }
};

/// The window in pixels, with the margin that ReadOptions promises and `extra` more.
Rect window_pixels(Range x, Range z, std::int32_t width, std::int32_t height, std::int32_t extra = 0);

/// The pixels to decode: the window, and as far as a region's label looks beyond it.
Rect needed_pixels(const Need& need, std::int32_t width, std::int32_t height);

/// Notes in `image` that only `area` was read, unless that is all of it.
void set_filled(Image& image, const Rect& area, std::int32_t width, std::int32_t height);

/// Refuses an empty image, and one past the limits.
void check_image_size(std::int64_t width, std::int64_t height, std::int64_t bytes_per_pixel);

void check_decoded_bytes(std::int64_t bytes);

/// Zeroed bytes, which take no memory until they are written.
struct SampleBuffer {
    explicit SampleBuffer(std::size_t size);
    [[nodiscard]] std::uint8_t* data() const { return owner.get(); }
    std::shared_ptr<std::uint8_t> owner;
};

/// Asks for large pages under these bytes, which are faster to fault in.
void will_fill(void* first, std::size_t size);

/// For a buffer that will be written in full.
SampleBuffer dense_buffer(std::size_t size);

/// A raster being filled, in tightly packed rows.
struct Plane {
    Plane(std::int32_t width, std::int32_t height, SampleType type);
    [[nodiscard]] std::uint8_t* at(std::int32_t column, std::int32_t row) const {
        return buffer.data() + row * raster.row_step + column * raster.column_step;
    }
    /// Its raster, with the scale and the marker of holes of `other`.
    [[nodiscard]] Raster standing_for(const Raster& other) const;
    SampleBuffer buffer;
    Raster raster;
};

inline const std::uint8_t* sample_address(const Raster& raster, std::int32_t column, std::int32_t row) {
    return raster.first + row * raster.row_step + column * raster.column_step;
}

/// The sample as it is stored, without scale or holes.
inline double sample_at(const Raster& raster, std::int32_t column, std::int32_t row) {
    return with_sample_type(raster.type, [&](auto sample) {
        std::memcpy(&sample, sample_address(raster, column, row), sizeof sample);
        return static_cast<double>(sample);
    });
}

inline Rect all_pixels(const Raster& raster) {
    return {0, 0, raster.width, raster.height};
}

/// With each value equal to its sample.
inline Raster as_samples(Raster raster) {
    raster.scale = 1;
    raster.offset = 0;
    return raster;
}

Raster upside_down(Raster raster);

double full_scale_of(SampleType type);

constexpr bool is_unsigned(SampleType type) {
    return type == SampleType::u8 || type == SampleType::u16 || type == SampleType::u32;
}

/// Y, YA, RGB or RGBA, for one to four channels.
std::string usual_channel_name(int index, int count);

/// The channels of interleaved pixels, given the first.
std::vector<Channel> interleaved_channels(const Raster& first, int count);

/// The same, with no samples.
std::vector<Channel> unread_channels(std::int64_t width, std::int64_t height, SampleType type, int count);

/// A sample that marks holes, as a raster of this type would store it.
double as_stored(double nodata, SampleType type);

Error damaged(std::string_view format, std::string_view fault);

}  // namespace vegbake::impl
