#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "core/buffer.h"
#include "core/hash.h"
#include "core/plant.h"
#include "core/vectorised.h"

namespace vegbake::impl {

/// Candidates are sown in squares of this many square metres.
inline constexpr double square_metres = 16 * 16;

/// A possible plant. Scoring decides whether it lives, and competition whether it finds room.
struct Candidate {
    Point at;
    /// Its identity, from which all its draws come. It stays the same wherever the candidate moves.
    std::uint64_t id = 0;
    /// The density, in plants a square, above which it exists. A pattern's lie evenly in 0..1.
    float arrival = 0;
    /// Once it is scored. Before that, a sample of the hopeless keeps here how many it stands for.
    std::int32_t radius = 0;
    SpeciesId species = 0;
    std::uint16_t scale = unit_scale_code;
    std::uint8_t age = 0, viability = 255;
    std::uint8_t yaw = 0;     ///< Known only for a species with a length.
    std::uint8_t unused = 0;  ///< Fills it to 32 bytes, which are copied faster than 31.

    [[nodiscard]] Point position() const { return at; }

    /// Higher for an earlier arrival, and below `standing_rank`. Positive floats order as their bits do.
    [[nodiscard]] std::int32_t rank() const { return 0x7f800000 - std::bit_cast<std::int32_t>(arrival); }
};

/// The rank of a plant that stood before the candidates' layer.
inline constexpr std::int32_t standing_rank = INT32_MAX;

/// A plant that stands, before it is dressed.
struct Stem {
    Point at;
    SpeciesId species = 0;
    std::uint16_t scale = unit_scale_code;
    std::uint8_t age = 0, viability = 255;
    std::uint8_t variant = 0;  ///< Known only for one that is hand-placed or locked.
    std::uint8_t yaw = 0;      ///< Known only for a species with a length.

    [[nodiscard]] Point position() const { return at; }
    [[nodiscard]] Plant bare() const {
        Plant plant;
        copy_to(plant);
        return plant;
    }

    void copy_to(Plant& plant) const {
        plant.x = at.x;
        plant.z = at.z;
        plant.species = species;
        plant.scale = scale;
        plant.yaw = yaw;
        plant.age = age;
        plant.viability = viability;
    }
};

constexpr Stem stem_of(const Plant& plant) {
    return {plant.position(), plant.species, plant.scale, plant.age,
            plant.viability,  plant.variant, plant.yaw};
}
constexpr Stem stem_of(const Candidate& candidate) {
    return {candidate.at, candidate.species, candidate.scale, candidate.age, candidate.viability, 0,
            candidate.yaw};
}
constexpr Stem stem_of(const Stem& stem) {
    return stem;
}

/// Tells apart the plants of a forest, but for twins that were placed by hand.
constexpr std::tuple<std::int32_t, std::int32_t, SpeciesId> place_order(const Stem& plant) {
    return {plant.at.x, plant.at.z, plant.species};
}

/// The arrival of a candidate whose place no density decides.
constexpr float even_arrival(std::uint64_t id) {
    return static_cast<float>(id >> 40) * 0x1p-24F;
}

/// The way that a model's -Z faces.
inline Vec2 direction_of_yaw(std::uint8_t yaw) {
    static const std::array<Vec2, 256> directions = [] {
        std::array<Vec2, 256> table;
        for (int i = 0; i < 256; ++i) table[i] = direction_of(i * degrees_per_yaw_step);
        return table;
    }();
    return directions[yaw];
}

constexpr std::int32_t yaw_steps(double bearing) {
    return round_to_int(bearing * (1 / degrees_per_yaw_step)) & 255;
}
constexpr std::uint8_t yaw_code(double bearing) {
    return static_cast<std::uint8_t>(yaw_steps(bearing));
}

template <class Items>
std::vector<Point> positions_of(const Items& items) {
    std::vector<Point> points;
    points.reserve(items.size());
    for (const auto& item : items) points.push_back(item.position());
    return points;
}

/// The least rectangle that holds a point.
constexpr Rect rect_at(Point point) {
    return {point.x, point.z, point.x + 1, point.z + 1};
}

constexpr std::int64_t squared_distance(Point a, Point b) {
    const std::int64_t dx = std::int64_t{a.x} - b.x, dz = std::int64_t{a.z} - b.z;
    return dx * dx + dz * dz;
}

/// What a candidate's hashes are for. A grove's seeds count up from theirs.
enum class Draw : std::uint32_t { growth, family, cast, jitter, retries, yaw, softness, seeds = 256 };

constexpr std::uint64_t draw(std::uint64_t id, Draw what, std::uint32_t index = 0) {
    return derive(id, std::uint64_t{static_cast<std::uint32_t>(what)} + index);
}

/// One of 256 evenly spread unit vectors, by a hash's lowest byte.
inline Vec2 random_direction(std::uint64_t hash) {
    static const std::array<Vec2, 256> directions = [] {
        std::array<Vec2, 256> table;
        for (int i = 0; i < 256; ++i) table[i] = direction_of((i + 0.5) * (360.0 / 256));
        return table;
    }();
    return directions[hash & 255];
}

/// Where it lies in the range of its possible ages.
constexpr double age_draw(std::uint64_t id) {
    return unit_high(draw(id, Draw::growth));
}

/// Where it lies in the range of `scale.base`.
constexpr double size_draw(std::uint64_t id) {
    return unit_low(draw(id, Draw::growth));
}

/// For a pass over more than the processor's cache holds. The processor itself stops fetching at each page.
inline void prefetch_ahead(const void* address) {
    prefetch(std::bit_cast<const void*>(std::bit_cast<std::uintptr_t>(address) + 4096));
}

/// Keeps the order, and has no branch for the processor to mispredict.
template <class Item, class Keep>
void keep_where(Buffer<Item>& items, const Keep& keep) {
    Item* const data = items.data();
    std::size_t kept = 0;
    for (std::size_t i = 0, count = items.size(); i < count; ++i) {
        const bool stays = keep(data[i], i);
        data[kept] = data[i];
        kept += stays;
    }
    items.resize(kept);
}

template <class Item>
void append_if_within(std::span<const Item> items, const Rect area, Buffer<Item>& out) {
    std::array<std::uint32_t, 256> within;
    for_each_run(items.size(), within.size(), [&](std::size_t first, std::size_t count) {
        const Item* const run = &items[first];
        const std::size_t kept =
            list_where(count, within.data(), [run, area](std::size_t i) { return area.contains(run[i].at); });
        out.resize(out.size() + kept);
        Item* next = out.data() + (out.size() - kept);
        for (const std::uint32_t i : std::span(within).first(kept)) *next++ = run[i];
    });
}

/// Few enough plants for their fields to stay in the processor's cache.
inline constexpr std::size_t longest_batch = 512;

/// Calls `store` with each item of a batch and its `code_at(index)`. The codes are worked out apart, since a
/// loop that stores into structs does not vectorise.
template <class Item, class CodeAt, class Store>
void set_each(std::span<Item> batch, const CodeAt& code_at, const Store& store) {
    std::array<std::int32_t, longest_batch> codes;
    fill_each(std::span(codes).first(batch.size()), code_at);
    for (std::size_t i = 0; i < batch.size(); ++i) store(batch[i], codes[i]);
}

/// Calls `use` with runs of one species.
template <class Item, class Use>
void for_each_batch(std::span<Item> items, const Use& use) {
    while (!items.empty()) {
        const auto most = items.first(std::min(items.size(), longest_batch));
        const auto count = static_cast<std::size_t>(
            std::find_if(most.begin(), most.end(),
                         [id = most[0].species](const Item& item) { return item.species != id; }) -
            most.begin());
        use(items.first(count));
        items = items.subspan(count);
    }
}

}  // namespace vegbake::impl
