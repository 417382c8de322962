#include "world/response.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/vectorised.h"

namespace vegbake::impl {
namespace {

/// `inside` is the distance from a limit, negative outside it.
double ramp(double inside, double fade) {
    if (fade > 0) return saturate(inside / fade);
    return inside >= 0 ? 1 : 0;
}

double clockwise(double from, double to) {
    const double turn = std::fmod(to - from, 360);
    return turn < 0 ? turn + 360 : turn;
}

double bearing_band_factor(const Response& band, double bearing) {
    const double width = band.max - band.min >= 360 ? 360 : clockwise(band.min, band.max);
    const double inside = clockwise(band.min, bearing);
    return std::min(ramp(inside, band.fade_low), ramp(width - inside, band.fade_high));
}

/// Each piece is 1 outside its own stretch. A pass for each vectorises, where a search for the piece would
/// not.
template <class Use>
void for_each_piece(const std::vector<Response::Knot>& curve, const Use& use) {
    for (std::size_t k = 0; k == 0 || k + 1 < curve.size(); ++k) {
        const bool is_last = k + 2 >= curve.size();
        const Response::Knot from = curve[k], to = is_last ? curve.back() : curve[k + 1];
        // The outer pieces go on for ever, and no value reaches a NaN.
        const double start = k == 0 ? -unbounded : from.value,
                     end = is_last ? std::numeric_limits<double>::quiet_NaN() : to.value;
        use([=](double value) {
            double factor = mix(from.factor, to.factor, (value - from.value) / (to.value - from.value));
            factor = value >= from.value ? factor : 0;
            factor = value < from.value ? from.factor : factor;
            factor = value >= to.value ? to.factor : factor;
            factor = value < start ? 1 : factor;
            return value >= end ? 1 : factor;
        });
    }
}

/// A response is a product of functions of its value. Gives each to `use`, to apply to many values.
template <class Use>
void for_each_function(const Response& response, const Use& use) {
    switch (response.kind) {
        case Response::Kind::value: return use([](double value) { return saturate(value); });
        case Response::Kind::inverse: return use([](double value) { return saturate(1 - value); });
        case Response::Kind::curve: return for_each_piece(response.curve, use);
        case Response::Kind::band: break;
    }
    if (response.wraps) return use([&](double value) { return bearing_band_factor(response, value); });
    // Most bands are hard, or have one limit. Those need less arithmetic for the same result.
    const double low = response.fade_low, high = response.fade_high;
    const double min = low > 0 ? response.min : -past_rounding(-response.min);
    const double max = high > 0 ? response.max : past_rounding(response.max);
    if (low <= 0 && high <= 0)
        return use([=](double value) { return (value >= min ? 1.0 : 0.0) * (value <= max ? 1.0 : 0.0); });
    if (high <= 0)
        return use([=](double value) { return saturate((value - min) / low) * (value <= max ? 1.0 : 0.0); });
    if (low <= 0)
        return use([=](double value) { return saturate((max - value) / high) * (value >= min ? 1.0 : 0.0); });
    return use([=](double value) { return saturate(std::min((value - min) / low, (max - value) / high)); });
}

}  // namespace

double respond(const Response& response, double value) {
    double product = 1;
    for_each_function(response, [&](const auto& factor) { product *= factor(value); });
    return product;
}

void multiply_by_response(const Response& response, std::span<const double> values,
                          std::span<double> products) {
    for_each_function(response, [=](const auto factor) {
        fill_each(products, [=](std::size_t i) { return products[i] * factor(values[i]); });
    });
}

Range factor_range(const Response& response) {
    if (response.kind != Response::Kind::curve) return {0, 1};
    const auto [least, most] = std::minmax_element(response.curve.begin(), response.curve.end(),
                                                   [](auto a, auto b) { return a.factor < b.factor; });
    return {least->factor, most->factor};
}

}  // namespace vegbake::impl
