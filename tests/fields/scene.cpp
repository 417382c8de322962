#include "scene.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "core/hash.h"

namespace vegbake::impl::testing {
namespace {

double sample_position(std::int32_t from, std::int32_t to, std::int32_t index, std::int32_t count,
                       Sampling sampling) {
    const double share =
        sampling == Sampling::vertex && count > 1 ? index / (count - 1.0) : (index + 0.5) / count;
    return (from + (to - from) * share) / 1024;
}

}  // namespace

void ListedPlants::collect(std::span<const SpeciesId> species, const Rect& area,
                           std::vector<Plant>& out) const {
    for (const Plant& plant : plants) {
        if (area.contains(plant.position()) && std::count(species.begin(), species.end(), plant.species) > 0)
            out.push_back(plant);
    }
}

Scene::Scene(double size, double pixel, const Formula& height)
    : Scene({0, 0, to_units(size), to_units(size)}, round_to_int(size / pixel) + 1,
            round_to_int(size / pixel) + 1, height) {}

Scene::Scene(const Rect& bounds, std::int32_t columns, std::int32_t rows, const Formula& height) {
    world.terrain.bounds = bounds;
    world.tiers.resize(2);
    add_map(paint(columns, rows, Sampling::vertex, height));
}

Map Scene::paint(std::int32_t columns, std::int32_t rows, Sampling sampling, const Formula& value,
                 SampleType type) const {
    const Rect& bounds = world.terrain.bounds;
    return with_sample_type(type, [&](auto zero) {
        std::vector<decltype(zero)> samples;
        for (std::int32_t row = 0; row < rows; ++row) {
            const double z = sample_position(bounds.z0, bounds.z1, row, rows, sampling);
            for (std::int32_t column = 0; column < columns; ++column) {
                samples.push_back(static_cast<decltype(zero)>(
                    value(sample_position(bounds.x0, bounds.x1, column, columns, sampling), z)));
            }
        }
        return Map{"map", make_raster(columns, rows, type, own_bytes(std::move(samples))), sampling};
    });
}

MapId Scene::add_map(Map map) {
    world.maps.push_back(std::move(map));
    return static_cast<MapId>(world.maps.size() - 1);
}

FieldId Scene::add(FieldSource source) {
    world.fields.push_back({"field", std::move(source)});
    return static_cast<FieldId>(world.fields.size() - 1);
}

FieldId Scene::add_painted(std::int32_t samples, const Formula& value) {
    return add(MapField{add_map(paint(samples, samples, Sampling::texel, value))});
}

SpeciesId Scene::add_species(Species species) {
    world.species.push_back(std::move(species));
    return static_cast<SpeciesId>(world.species.size() - 1);
}

std::vector<double> Scene::values(FieldId field, const std::vector<Point>& points) const {
    const Fields fields(shared());
    FieldSampler sampler(fields, listed, 1);
    sampler.move_to(points);
    const std::span<const double> found = sampler.values(field);
    return {found.begin(), found.end()};
}

double Scene::at(FieldId field, double x, double z) const {
    return values(field, {to_units(Vec2{x, z})})[0];
}

Range Scene::excess(FieldId field, const std::vector<Point>& points, const Formula& expected) const {
    const std::vector<double> found = values(field, points);
    Range range{unbounded, -unbounded};
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double wanted = expected(to_metres(points[i].x), to_metres(points[i].z));
        if (std::isnan(wanted) != std::isnan(found[i])) return {no_value, no_value};
        const double over = std::isnan(wanted) ? 0 : found[i] - wanted;
        range = {std::min(range.low, over), std::max(range.high, over)};
    }
    return range;
}

double Scene::error(FieldId field, const std::vector<Point>& points, const Formula& expected) const {
    const Range range = excess(field, points, expected);
    return std::max(std::abs(range.low), std::abs(range.high));
}

std::vector<Point> scatter(Vec2 low, Vec2 high, int count, std::uint64_t seed) {
    std::vector<Point> points;
    for (int i = 0; i < count; ++i) {
        const std::uint64_t hash = derive(seed, static_cast<std::uint64_t>(i));
        points.push_back(
            to_units(Vec2{mix(low.x, high.x, unit_high(hash)), mix(low.z, high.z, unit_low(hash))}));
    }
    return points;
}

bool same_values(std::span<const double> a, std::span<const double> b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](double one, double other) {
        return std::bit_cast<std::uint64_t>(one) == std::bit_cast<std::uint64_t>(other) ||
               (std::isnan(one) && std::isnan(other));
    });
}

double degrees(double radians) {
    return radians * 180 / std::numbers::pi;
}

Response band(double min, double max) {
    return {Response::Kind::band, min, max};
}

Instruction push(FieldId field) {
    return {Operation::field, field};
}

Instruction number(double constant) {
    return {Operation::constant, 0, constant};
}

}  // namespace vegbake::impl::testing
