#include "image/stb.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <memory>
#include <new>

#include "core/checksum.h"

#if VEGBAKE_HAS_LIBDEFLATE
#include <libdeflate.h>
#endif

namespace {

/// stb inflates a PNG for as long as its data lasts, whatever the header says.
thread_local std::size_t stb_largest_buffer = 0;

/// Zeroed, since a damaged JPEG can leave blocks unwritten.
void* allocate_for_stb(std::size_t size) {
    void* const bytes = std::calloc(size, 1);
    if (bytes != nullptr) vegbake::impl::will_fill(bytes, size);
    return bytes;
}

#if VEGBAKE_HAS_LIBDEFLATE
unsigned char* deflate_for_stb(unsigned char* plain, int size, int* packed_size, int) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> state(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!state) return nullptr;
    const std::size_t room = libdeflate_zlib_compress_bound(state.get(), size);
    auto* packed = static_cast<unsigned char*>(std::malloc(room));
    if (packed != nullptr)
        *packed_size = static_cast<int>(libdeflate_zlib_compress(state.get(), plain, size, packed, room));
    return packed;
}
#define STBIW_ZLIB_COMPRESS deflate_for_stb
#define STBI_NO_ZLIB
#endif

}  // namespace

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD  // One code path, so that a JPEG has the same samples on every CPU.
#define STBI_ASSERT(holds) ((void)0)
#define STBI_MALLOC allocate_for_stb
#define STBI_REALLOC(at, size) ((size) > stb_largest_buffer ? nullptr : std::realloc(at, size))
#define STBI_FREE std::free
#include <stb_image.h>

#if VEGBAKE_HAS_LIBDEFLATE
/// In place of stb's own, which is slower and skips zlib's checksum. Interlacing can double its guess.
static char* stbi_zlib_decode_malloc_guesssize_headerflag(const char* packed, int packed_size, int guess,
                                                          int* size, int) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> state(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::size_t room = std::min<std::size_t>(2 * static_cast<std::size_t>(guess) + 4096, INT_MAX);
    std::unique_ptr<char, decltype(&std::free)> plain(static_cast<char*>(std::malloc(room)), std::free);
    if (plain) vegbake::impl::will_fill(plain.get(), guess);
    if (!state || !plain ||
        libdeflate_zlib_decompress(state.get(), packed, packed_size, plain.get(), room, &room) != 0) {
        stbi__err("its pixels do not decompress", "");
        return nullptr;
    }
    *size = static_cast<int>(room);
    return plain.release();
}
#endif

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_CRC32(bytes, size) vegbake::impl::checksum_of({bytes, static_cast<std::size_t>(size)})
#include <stb_image_write.h>

namespace vegbake::impl {
namespace {

int stb_size(std::size_t size) {
    if (size > INT_MAX) throw input_error("is too large: over 2 GB in one piece; save it as a tile set");
    return static_cast<int>(size);
}

}  // namespace

Image stb_decode(ByteView file, std::string_view format) {
    const int size = stb_size(file.size());
    const bool wide = stbi_is_16_bit_from_memory(file.data(), size) != 0;
    const int sample = wide ? 2 : 1;
    int width = 0, height = 0, count = 0;
    if (stbi_info_from_memory(file.data(), size, &width, &height, &count) != 0) {
        check_image_size(width, height, count * sample);
        const std::size_t bytes = stb_size(std::size_t{1} * width * height * count * sample);
        stb_largest_buffer = 8 * (bytes + file.size()) + 4096;
    }
    const std::shared_ptr<void> pixels(
        wide ? static_cast<void*>(stbi_load_16_from_memory(file.data(), size, &width, &height, &count, 0))
             : stbi_load_from_memory(file.data(), size, &width, &height, &count, 0),
        stbi_image_free);
    if (!pixels) {
        const char* reason = stbi_failure_reason();
        throw damaged(format, reason != nullptr ? reason : "it cannot be decoded");
    }
    check_image_size(width, height, count * sample);
    const std::ptrdiff_t pixel = count * sample;
    const Raster first{width,
                       height,
                       wide ? SampleType::u16 : SampleType::u8,
                       static_cast<const std::uint8_t*>(pixels.get()),
                       pixel,
                       pixel * width,
                       pixels};
    return {std::string(format), interleaved_channels(first, count)};
}

std::vector<std::uint8_t> stb_encode_png(ByteView rows, std::int32_t height) {
    // Nearly as tight as trying all five filters, in a fraction of the time.
    [[maybe_unused]] static const int filter = stbi_write_force_png_filter = 2;
    if (rows.size() > 1'800'000'000)
        throw output_error("the picture is too large for a PNG; make it smaller");
    int size = 0;
    const std::shared_ptr<std::uint8_t> file(
        stbi_write_png_to_mem(rows.data(), 0, static_cast<int>(rows.size() / height), height, 1, &size),
        stbi_image_free);
    if (!file) throw std::bad_alloc();
    return {file.get(), file.get() + size};
}

}  // namespace vegbake::impl
