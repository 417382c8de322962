#include "image/image.h"

#include <cstdlib>
#include <new>

#include "core/text.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace vegbake::impl {

[[maybe_unused]] static constexpr std::size_t large_page = 2 << 20;

Rect window_pixels(Range x, Range z, std::int32_t width, std::int32_t height, std::int32_t extra) {
    const Rect inner{floor_to_int(saturate(x.low) * width), floor_to_int(saturate(z.low) * height),
                     ceil_to_int(saturate(x.high) * width), ceil_to_int(saturate(z.high) * height)};
    return intersection(grown(inner, 513 + extra), {0, 0, width, height});
}

Rect needed_pixels(const Need& need, std::int32_t width, std::int32_t height) {
    if (need.pixels) return intersection(*need.pixels, {0, 0, width, height});
    return window_pixels(need.x, need.z, width, height, label_reach);
}

void set_filled(Image& image, const Rect& area, std::int32_t width, std::int32_t height) {
    if (area != Rect{0, 0, width, height}) image.filled = area;
}

void check_image_size(std::int64_t width, std::int64_t height, std::int64_t bytes_per_pixel) {
    if (width < 1 || height < 1) throw input_error("has no pixels: its size is {} x {}", width, height);
    if (width > max_image_side || height > max_image_side || width * height > max_image_pixels) {
        throw input_error(
            "is too large: {} x {} pixels, where the limit is {} a side and {} in all; scale it down or "
            "split the world",
            width, height, with_commas(max_image_side), with_commas(max_image_pixels));
    }
    check_decoded_bytes(width * height * bytes_per_pixel);
}

void check_decoded_bytes(std::int64_t bytes) {
    if (bytes > max_image_bytes) {
        throw input_error("is too large: {} once decoded, where the limit is {}; save each channel apart",
                          size_in_words(bytes), size_in_words(max_image_bytes));
    }
}

SampleBuffer::SampleBuffer(std::size_t size) {
#ifdef __linux__
    // The heap would clear it by touching every page, though a window may need few of them.
    if (size >= large_page) {
        void* const start =
            ::mmap(nullptr, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) throw std::bad_alloc();
        owner.reset(static_cast<std::uint8_t*>(start), [size](std::uint8_t* at) { ::munmap(at, size + 1); });
        return;
    }
#endif
    owner.reset(static_cast<std::uint8_t*>(std::calloc(size + 1, 1)),
                [](std::uint8_t* at) { std::free(at); });
    if (!owner) throw std::bad_alloc();
}

void will_fill([[maybe_unused]] void* first, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    if (std::align(large_page, large_page, first, size) != nullptr)
        ::madvise(first, size / large_page * large_page, MADV_HUGEPAGE);
#endif
}

SampleBuffer dense_buffer(std::size_t size) {
    SampleBuffer buffer(size);
    will_fill(buffer.data(), size);
    return buffer;
}

Plane::Plane(std::int32_t width, std::int32_t height, SampleType type)
    : buffer(size_of(type) * width * height),
      raster(make_raster(width, height, type,
                         {{buffer.data(), size_of(type) * width * height}, buffer.owner})) {}

Raster Plane::standing_for(const Raster& other) const {
    Raster same = raster;
    same.scale = other.scale;
    same.offset = other.offset;
    same.nodata = other.nodata;
    return same;
}

Raster upside_down(Raster raster) {
    raster.first = sample_address(raster, 0, raster.height - 1);
    raster.row_step = -raster.row_step;
    return raster;
}

double full_scale_of(SampleType type) {
    if (type == SampleType::f32) return 1;
    return with_sample_type(
        type, [](auto zero) { return static_cast<double>(std::numeric_limits<decltype(zero)>::max()); });
}

std::string usual_channel_name(int index, int count) {
    return {(count < 3 ? "YA" : "RGBA")[index]};
}

std::vector<Channel> interleaved_channels(const Raster& first, int count) {
    std::vector<Channel> channels;
    for (int index = 0; index < count; ++index) {
        channels.push_back({usual_channel_name(index, count), first, full_scale_of(first.type)});
        channels.back().samples.first += index * size_of(first.type);
    }
    return channels;
}

std::vector<Channel> unread_channels(std::int64_t width, std::int64_t height, SampleType type, int count) {
    const Raster shape{static_cast<std::int32_t>(width), static_cast<std::int32_t>(height), type};
    std::vector<Channel> channels;
    channels.reserve(count);
    for (int index = 0; index < count; ++index)
        channels.push_back({usual_channel_name(index, count), shape, full_scale_of(type)});
    return channels;
}

double as_stored(double nodata, SampleType type) {
    constexpr double largest = std::numeric_limits<float>::max();
    return type == SampleType::f32 ? static_cast<float>(std::clamp(nodata, -largest, largest)) : nodata;
}

Error damaged(std::string_view format, std::string_view fault) {
    return input_error("is a damaged {} file: {}; export or copy it again", format, fault);
}

}  // namespace vegbake::impl
