#include "image/png_filter.h"

#include <algorithm>
#include <array>
#include <utility>

namespace vegbake::impl {
namespace {

/// Paeth's choice without branches. With the two neighbours sorted, the corner wins between two
/// thresholds on 3 * corner - left - up, and a neighbour wins on either side.
inline int paeth_choice(int left, int up, int corner) {
    const int pivot = 3 * corner - up - left;
    const int low = std::min(left, up), high = std::max(left, up);
    const int inner = high <= pivot ? low : corner;
    return pivot <= low ? high : inner;
}

/// Each lane of a pixel is its own chain of dependent steps; unrolled, they stay in registers.
template <class Predict, std::size_t... lane>
void add_predictions(std::uint8_t* row, const std::uint8_t* above, std::size_t size, Predict predict,
                     std::index_sequence<lane...> /*lanes*/) {
    std::array<int, sizeof...(lane)> left{}, corner{};
    for (std::size_t at = 0; at < size; at += sizeof...(lane)) {
        const std::array<int, sizeof...(lane)> up{above[at + lane]...};
        left = {((row[at + lane] + predict(left[lane], up[lane], corner[lane])) & 255)...};
        ((row[at + lane] = static_cast<std::uint8_t>(left[lane])), ...);
        corner = up;
    }
}

template <std::size_t pixel>
bool unfilter_pixels(int filter, std::uint8_t* row, const std::uint8_t* above, std::size_t size) {
    const auto add = [&](auto predict) {
        add_predictions(row, above, size, predict, std::make_index_sequence<pixel>());
        return true;
    };
    switch (filter) {
        case 0: return true;
        case 1: return add([](int left, int, int) { return left; });
        case 2: return add([](int, int up, int) { return up; });
        case 3: return add([](int left, int up, int) { return (left + up) >> 1; });
        case 4: return add([](int left, int up, int corner) { return paeth_choice(left, up, corner); });
        default: return false;
    }
}

}  // namespace

bool unfilter_row(int filter, std::uint8_t* row, const std::uint8_t* above, std::size_t size,
                  std::size_t pixel) {
    switch (pixel) {
        case 1: return unfilter_pixels<1>(filter, row, above, size);
        case 2: return unfilter_pixels<2>(filter, row, above, size);
        case 3: return unfilter_pixels<3>(filter, row, above, size);
        case 4: return unfilter_pixels<4>(filter, row, above, size);
        case 6: return unfilter_pixels<6>(filter, row, above, size);
        default: return unfilter_pixels<8>(filter, row, above, size);
    }
}

}  // namespace vegbake::impl
