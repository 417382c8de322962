#include "bake/stored_tile.h"

#include <bit>
#include <cstring>
#include <type_traits>

#include "format/layout.h"

namespace vegbake::impl {
namespace {

static_assert(std::has_unique_object_representations_v<Stem>, "stems are stored as they lie in memory");

template <class Take>
auto unpacked(std::span<const std::uint8_t> bytes, const Take& take)
    -> std::optional<decltype(take(std::declval<ByteCursor&>()))> {
    try {
        ByteCursor cursor(bytes);
        return take(cursor);
    } catch (const Damage&) {
        return std::nullopt;
    }
}

Outcome take_outcome(ByteCursor& cursor) {
    return {static_cast<Outcome::Kind>(cursor.take<std::uint8_t>()), cursor.take<std::uint16_t>()};
}

}  // namespace

std::vector<std::uint8_t> pack_layer(const StoredLayer& stored) {
    const GrownLayer& layer = stored.grown;
    std::vector<std::uint8_t> bytes;
    for (const std::uint64_t key : stored.strips) put_numbers(bytes, key);
    put_numbers(bytes, static_cast<std::uint32_t>(layer.losses.size()));
    for (const auto& [at, species, outcome, count] : layer.losses)
        put_numbers(bytes, at.x, at.z, species, static_cast<std::uint8_t>(outcome.kind), outcome.detail,
                    count);
    put_numbers(bytes, static_cast<std::uint32_t>(layer.stems.size()));
    const auto* const stems = reinterpret_cast<const std::uint8_t*>(layer.stems.data());
    bytes.insert(bytes.end(), stems, stems + layer.stems.size() * sizeof(Stem));
    return bytes;
}

std::optional<StoredLayer> unpack_layer(std::span<const std::uint8_t> bytes) {
    return unpacked(bytes, [](ByteCursor& cursor) {
        StoredLayer stored;
        for (std::uint64_t& key : stored.strips) key = cursor.take<std::uint64_t>();
        GrownLayer& layer = stored.grown;
        for (auto left = cursor.take<std::uint32_t>(); left > 0; --left) {
            layer.losses.push_back({{cursor.take<std::int32_t>(), cursor.take<std::int32_t>()},
                                    cursor.take<SpeciesId>(),
                                    take_outcome(cursor),
                                    cursor.take<std::uint64_t>()});
        }
        const std::span<const std::uint8_t> stems =
            cursor.bytes(std::uint64_t{cursor.take<std::uint32_t>()} * sizeof(Stem));
        layer.stems.resize(stems.size() / sizeof(Stem));
        if (!stems.empty()) std::memcpy(static_cast<void*>(layer.stems.data()), stems.data(), stems.size());
        return stored;
    });
}

std::vector<std::uint8_t> pack_cells(std::span<const EncodedCell> cells) {
    std::vector<std::uint8_t> bytes;
    put_numbers(bytes, static_cast<std::uint32_t>(cells.size()));
    for (const auto& [entry, content] : cells) {
        put_numbers(bytes, entry.cell.x, entry.cell.z, entry.count, entry.y_min, entry.y_max, entry.size,
                    entry.checksum);
        bytes.insert(bytes.end(), content.begin(), content.end());
    }
    return bytes;
}

std::optional<std::vector<EncodedCell>> unpack_cells(std::span<const std::uint8_t> bytes) {
    return unpacked(bytes, [](ByteCursor& cursor) {
        std::vector<EncodedCell> cells;
        for (auto left = cursor.take<std::uint32_t>(); left > 0; --left) {
            const CellEntry entry{.cell = {cursor.take<std::int32_t>(), cursor.take<std::int32_t>()},
                                  .count = cursor.take<std::uint32_t>(),
                                  .y_min = cursor.take<std::int32_t>(),
                                  .y_max = cursor.take<std::int32_t>(),
                                  .size = cursor.take<std::uint32_t>(),
                                  .checksum = cursor.take<std::uint32_t>()};
            const std::span<const std::uint8_t> content = cursor.bytes(entry.size);
            cells.push_back({entry, {content.begin(), content.end()}});
        }
        return cells;
    });
}

std::vector<std::uint8_t> pack_summary(const StoredSummary& summary) {
    const auto& [funnels, thinned] = summary.account;
    std::vector<std::uint8_t> bytes;
    put_numbers(bytes, summary.cells, static_cast<std::uint32_t>(summary.layers.size()));
    for (const std::uint64_t key : summary.layers) put_numbers(bytes, key);
    put_numbers(bytes, static_cast<std::uint32_t>(funnels.size()));
    for (const Funnel& funnel : funnels) {
        put_numbers(bytes, static_cast<std::uint32_t>(funnel.counts.size()));
        for (const auto& [outcome, count] : funnel.counts)
            put_numbers(bytes, static_cast<std::uint8_t>(outcome.kind), outcome.detail, count);
    }
    put_numbers(bytes, static_cast<std::uint32_t>(thinned.size()));
    for (const auto& [ground, asked, fixed, over, threshold] : thinned) {
        put_numbers(bytes, ground.x0, ground.z0, ground.x1, ground.z1);
        for (const double number : {asked, fixed, over, threshold})
            put_numbers(bytes, std::bit_cast<std::uint64_t>(number));
    }
    return bytes;
}

std::optional<StoredSummary> unpack_summary(std::span<const std::uint8_t> bytes) {
    return unpacked(bytes, [](ByteCursor& cursor) {
        const auto edge = [&] { return cursor.take<std::int32_t>(); };
        const auto number = [&] { return std::bit_cast<double>(cursor.take<std::uint64_t>()); };
        StoredSummary summary{cursor.take<std::uint64_t>()};
        for (auto left = cursor.take<std::uint32_t>(); left > 0; --left)
            summary.layers.push_back(cursor.take<std::uint64_t>());
        for (auto species = cursor.take<std::uint32_t>(); species > 0; --species) {
            Funnel& funnel = summary.account.funnels.emplace_back();
            for (auto left = cursor.take<std::uint32_t>(); left > 0; --left) {
                const Outcome outcome = take_outcome(cursor);
                funnel.counts[outcome] = cursor.take<std::uint64_t>();
            }
        }
        for (auto left = cursor.take<std::uint32_t>(); left > 0; --left)
            summary.account.thinned.push_back(
                {{edge(), edge(), edge(), edge()}, number(), number(), number(), number()});
        return summary;
    });
}

}  // namespace vegbake::impl
