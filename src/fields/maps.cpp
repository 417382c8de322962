#include <algorithm>

#include "fields/sources.h"

namespace vegbake::impl {
namespace {

/// Clamps to 0..1, but keeps a hole.
double as_weight(double value) {
    return std::min(std::max(value, 0.0), 1.0);
}

void sample_layered(FieldSampler& sampler, const SplatField& splat, std::span<double> out) {
    const bool is_remainder = splat.layer == splat.layers.size();
    std::fill(out.begin(), out.end(), 1.0);
    for (std::size_t layer = is_remainder ? 0 : splat.layer; layer < splat.layers.size(); ++layer) {
        const std::span<const double> weights = map_values(sampler, splat.layers[layer]);
        if (layer == splat.layer) {
            std::transform(weights.begin(), weights.end(), out.begin(), as_weight);
        } else {
            for (std::size_t i = 0; i < out.size(); ++i) out[i] *= 1 - as_weight(weights[i]);
        }
    }
}

void sample_normalised(FieldSampler& sampler, const SplatField& splat, std::span<double> out) {
    std::fill(out.begin(), out.end(), 0.0);
    for (const MapId layer : splat.layers) {
        const std::span<const double> weights = map_values(sampler, layer);
        for (std::size_t i = 0; i < out.size(); ++i) out[i] += std::max(weights[i], 0.0);
    }
    if (splat.layer == splat.layers.size()) {
        // Weights are floats, so those that are meant to sum to 1 can miss it by their rounding.
        for (double& sum : out) sum = sum > 1 - 1e-6 ? 0 : 1 - sum;
        return;
    }
    const double least_sum = splat.has_remainder ? 1 : std::numeric_limits<double>::min();
    const std::span<const double> own = map_values(sampler, splat.layers[splat.layer]);
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = std::max(own[i], 0.0) / std::max(out[i], least_sum);
}

}  // namespace

std::span<const Location> locations_in(FieldSampler& sampler, MapId map) {
    FieldSampler::State& state = sampler.state();
    return state.once(state.locations[state.located_as[map]], [&](std::span<Location> out) {
        const MapAxes axes = state.shared.map(map).axes;
        const Point* points = state.points.data();
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = locate(axes, points[i].x, points[i].z);
    });
}

void sample_map(FieldSampler& sampler, MapId map, std::span<double> out) {
    const std::span<const Location> locations = locations_in(sampler, map);
    const MapView& view = sampler.state().shared.map(map);
    view.read([&, axes = view.axes](const auto reader) {
        for (std::size_t i = 0; i < out.size(); ++i) {
            const Location& at = locations[i];
            out[i] = bilinear(reader.quad(axes, at), at.across, at.down);
        }
    });
}

std::span<const double> map_values(FieldSampler& sampler, MapId map) {
    FieldSampler::State& state = sampler.state();
    return state.once(state.map_values[map], [&](std::span<double> out) { sample_map(sampler, map, out); });
}

void sample_splat(FieldSampler& sampler, const SplatField& splat, std::span<double> out) {
    if (splat.layered) return sample_layered(sampler, splat, out);
    sample_normalised(sampler, splat, out);
}

}  // namespace vegbake::impl
