// PNG. stb_image decodes the pixels, and libspng those of a huge image. Every chunk's checksum is verified
// here, and either library sees the pixels alone, so both read the same files alike. Gamma and colour
// profiles are ignored: samples are data.
#include <array>
#include <new>

#include "core/checksum.h"
#include "image/binary.h"
#include "image/decode.h"
#include "image/formats.h"
#include "image/stb.h"
#include "io/files.h"

#if VEGBAKE_HAS_SPNG
#include <spng.h>
#endif

namespace vegbake::impl {
namespace {

struct PngFile {
    std::int32_t width = 0, height = 0;
    unsigned depth = 0;
    int channels = 0;
    bool indexed = false;
    ByteView palette, transparency;
    std::vector<ByteView> kept;  ///< The signature, and the whole chunks IHDR, IDAT and IEND.
    std::size_t kept_size = 0;

    [[nodiscard]] SampleType type() const { return depth == 16 ? SampleType::u16 : SampleType::u8; }
    [[nodiscard]] std::size_t pixel_bytes() const { return (depth * channels + 7) / 8; }
    /// What a sample of fewer than 8 bits is multiplied by.
    [[nodiscard]] unsigned widening() const { return depth < 8 ? 255 / ((1U << depth) - 1) : 1; }
};

void read_png_header(ByteView chunk, PngFile& png) {
    if (chunk.size() != 13) throw damaged("PNG", "its header is not valid");
    ImageCursor fields(chunk, "PNG");
    const auto width = fields.big<std::uint32_t>();
    const auto height = fields.big<std::uint32_t>();
    png.depth = fields.byte();
    const unsigned kind = fields.byte();
    const auto methods = fields.little<std::uint16_t>();
    const unsigned interlace = fields.byte();
    constexpr std::array channels_of_kind{1, 0, 3, 1, 2, 0, 4};
    png.channels = kind < channels_of_kind.size() ? channels_of_kind[kind] : 0;
    png.indexed = kind == 3;
    if (png.channels == 0 || !std::has_single_bit(png.depth) || png.depth > (png.indexed ? 8U : 16U) ||
        (png.depth < 8 && png.channels > 1) || methods != 0 || interlace > 1) {
        throw damaged("PNG", "its header is not valid");
    }
    check_image_size(width, height, png.indexed ? 4 : static_cast<std::int64_t>(png.pixel_bytes()));
    png.width = static_cast<std::int32_t>(width);
    png.height = static_cast<std::int32_t>(height);
}

PngFile read_png_chunks(ByteView file, bool header_only) {
    PngFile png;
    ImageCursor cursor(file, "PNG");
    png.kept = {cursor.take(8)};
    png.kept_size = 8;
    for (;;) {
        const ByteView from_here = cursor.rest();
        const auto size = cursor.big<std::uint32_t>();
        const ByteView checked = cursor.take(std::uint64_t{size} + 4);
        const std::string_view type(reinterpret_cast<const char*>(checked.data()), 4);
        const ByteView chunk = checked.subspan(4);
        if (cursor.big<std::uint32_t>() != checksum_of(checked)) throw damaged("PNG", "a checksum is wrong");
        if (type == "CgBI") throw input_error("is a PNG that Xcode has repacked; use the original file");
        if ((type == "IHDR") != (png.width == 0)) throw damaged("PNG", "its header is out of place");
        if (type == "IHDR" || type == "IEND" || (type == "IDAT" && size > 0)) {
            png.kept_size += png.kept.emplace_back(from_here.first(chunk.size() + 12)).size();
        }
        if (type == "IEND") return png;
        if (type == "IHDR") read_png_header(chunk, png);
        if (header_only) return png;
        if (type == "PLTE") png.palette = chunk;
        if (type == "tRNS") png.transparency = chunk;
    }
}

/// The file with nothing but its pixels. Indices into a palette are marked as greys.
SampleBuffer bare_png(const PngFile& png) {
    SampleBuffer bare = dense_buffer(png.kept_size);
    std::uint8_t* end = bare.data();
    for (const ByteView part : png.kept) end = std::copy(part.begin(), part.end(), end);
    if (png.indexed) {
        bare.data()[25] = 0;
        poke(bare.data() + 29, swapped(checksum_of({bare.data() + 12, 17})));
    }
    return bare;
}

/// Whole pixels, with each sample widened to at least 8 bits.
Bytes inflate_png(const SampleBuffer& bare, const PngFile& png) {
    const std::size_t area = std::size_t{1} * png.width * png.height;
    const std::size_t size = area * png.pixel_bytes();
#if VEGBAKE_HAS_SPNG
    // stb_image is up to several times as fast, but holds the image twice, and stops at 2^30 samples.
    if (size > std::size_t{1} << 28) {
        const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> decoder(spng_ctx_new(0), spng_ctx_free);
        if (!decoder) throw std::bad_alloc();
        const SampleBuffer pixels = dense_buffer(size);
        spng_set_png_buffer(decoder.get(), bare.data(), png.kept_size);
        const int fault = spng_decode_image(decoder.get(), pixels.data(), size,
                                            png.depth < 8 ? SPNG_FMT_G8 : SPNG_FMT_PNG, 0);
        if (fault != 0)
            throw damaged("PNG", fmt::format("its pixels do not decompress ({})", spng_strerror(fault)));
        return {{pixels.data(), size}, pixels.owner};
    }
#endif
    if (area * png.channels > 1 << 30)
        throw input_error(
            "is too large for this build, which was made without libspng; save it as a tile set");
    const Raster pixels = stb_decode({bare.data(), png.kept_size}, "PNG").channels[0].samples;
    return {{pixels.first, size}, pixels.owner};
}

/// Their first channel.
Raster png_pixels(const ImageFile& file, const PngFile& png) {
    constexpr std::size_t worth_caching = 1 << 20;
    const std::size_t area = std::size_t{1} * png.width * png.height, size = area * png.pixel_bytes();
    if (area * png.depth * png.channels / 8 > png.kept_size * max_deflate_ratio)
        throw damaged("PNG", "it holds too few pixels for its size");
    // A copy, so the pixels that are kept belong to it even if the file is saved meanwhile.
    const SampleBuffer bare = bare_png(png);
    release_pages(file.bytes, 0, file.bytes.view.size());
    const auto inflate = [&] { return inflate_png(bare, png); };
    const Bytes pixels = file.pixels && size > worth_caching
                             ? file.pixels(file.path, {bare.data(), png.kept_size}, size, inflate)
                             : inflate();
    const auto pixel = static_cast<std::ptrdiff_t>(png.pixel_bytes()), row = pixel * png.width;
    return {png.width, png.height, png.type(), pixels.view.data(), pixel, row, pixels.owner};
}

std::vector<Channel> apply_png_palette(const PngFile& png, const Raster& indices) {
    const std::size_t colors = std::min<std::size_t>(png.palette.size() / 3, 1U << png.depth);
    const int count = png.transparency.empty() ? 3 : 4;
    std::array<std::array<std::uint8_t, 4>, 256> table{};
    for (std::size_t index = 0; index < colors; ++index) {
        auto& color = table[index * png.widening()];
        std::copy_n(&png.palette[3 * index], 3, color.begin());
        color[3] = index < png.transparency.size() ? png.transparency[index] : 255;
    }
    const std::size_t past_palette = colors * png.widening();
    const std::ptrdiff_t pitch = std::ptrdiff_t{count} * png.width;
    const SampleBuffer pixels = dense_buffer(pitch * png.height + 1);
    std::uint8_t* to = pixels.data();
    for (std::int32_t y = 0; y < png.height; ++y) {
        for (const std::uint8_t index : ByteView(sample_address(indices, 0, y), png.width)) {
            if (index >= past_palette) throw damaged("PNG", "a pixel is not in the palette");
            std::memcpy(to, table[index].data(), 4);
            to += count;
        }
    }
    return interleaved_channels(
        {png.width, png.height, SampleType::u8, pixels.data(), count, pitch, pixels.owner}, count);
}

/// Adds the alpha channel that a single transparent colour stands for.
void apply_png_color_key(const PngFile& png, Image& image) {
    ImageCursor cursor(png.transparency, "PNG");
    std::vector<float> key(png.channels);
    const unsigned top = (1U << png.depth) - 1;
    for (float& part : key) part = static_cast<float>((cursor.big<std::uint16_t>() & top) * png.widening());
    const Plane alpha(png.width, png.height, SampleType::u8);
    for (std::int32_t y = 0; y < png.height; ++y) {
        for (std::int32_t x = 0; x < png.width; ++x) {
            for (std::size_t part = 0; part < key.size(); ++part) {
                if (image.channels[part].samples.at(x, y) != key[part]) *alpha.at(x, y) = 255;
            }
        }
    }
    if (png.channels == 1) image.transparent = key[0];
    image.channels.push_back({"A", alpha.raster, 255});
}

}  // namespace

Image decode_png(const ImageFile& file, const Need& need) {
    const PngFile png = read_png_chunks(file.bytes.view, need.header_only());
    if (need.header_only())
        return {"PNG", unread_channels(png.width, png.height, png.type(), png.indexed ? 3 : png.channels)};
    const Raster pixels = png_pixels(file, png);
    if (png.indexed) return {"PNG", apply_png_palette(png, pixels)};
    Image image{"PNG", interleaved_channels(pixels, png.channels)};
    if (png.channels % 2 == 1 && !png.transparency.empty()) apply_png_color_key(png, image);
    return image;
}

}  // namespace vegbake::impl
