// Plants into a cell's bytes: one run of records for each species.
#include <algorithm>
#include <limits>
#include <utility>

#include "core/error.h"
#include "format/columns.h"
#include "format/writer.h"

namespace vegbake::impl {
namespace {

/// The columns after the position, as 16-bit lanes so that their bounds take few instructions.
constexpr std::size_t attribute_count = column::known - column::scale;
using Attributes = std::array<std::int16_t, attribute_count>;

Attributes attributes_of(const Plant& p) {
    const auto scale = static_cast<std::int16_t>(p.scale);
    return {scale, p.yaw, p.tilt_x, p.tilt_z, p.age, p.viability, p.color.r, p.color.g, p.color.b, p.variant};
}

/// The columns in which a run departs from `usual`: where its values do not fit, or where the bits
/// saved pay for saying so. They follow from the run's plants alone, so `merge` finds the same.
std::vector<Column> own_columns(const RecordLayout& usual, std::span<const Plant> run, std::int32_t y_min,
                                std::size_t variants) {
    Attributes low = attributes_of(run.front()), high = low;
    std::int32_t y_low = run.front().y, y_high = y_low;
    for (const Plant& plant : run) {
        const Attributes values = attributes_of(plant);
        [&]<std::size_t... i>(std::index_sequence<i...>) {
            ((low[i] = std::min(low[i], values[i]), high[i] = std::max(high[i], values[i])), ...);
        }
        (std::make_index_sequence<attribute_count>());
        y_low = std::min(y_low, plant.y);
        y_high = std::max(y_high, plant.y);
    }
    ensure(low.front() >= 0 && high.front() <= max_scale_code && std::cmp_less(high.back(), variants),
           "a plant's scale and variant exist");

    std::vector<Column> own;
    const auto consider = [&](column::Id id, std::int32_t least, std::int32_t most, int widest) {
        const Column& offered = usual[id];
        const Column narrowest = column_for(id, least, most);
        const bool fits = offered.bits <= widest && least >= offered.base &&
                          (std::int64_t{most} - offered.base) >> offered.bits == 0;
        if (!fits || (offered.bits - narrowest.bits) * run.size() > column_size * 8) own.push_back(narrowest);
    };
    consider(column::y, y_low - y_min, y_high - y_min, 32);
    for (std::size_t i = 0; i < attribute_count; ++i) {
        consider(static_cast<column::Id>(column::scale + i), low[i], high[i], i == 0 ? 10 : 8);
    }
    return own;
}

/// Writes up to 56 bits at a time, and touches the 8 bytes after the last.
struct BitWriter {
    std::uint8_t* next;
    std::uint64_t pending = 0;
    unsigned count = 0;

    void put(std::uint64_t value, unsigned bits) {
        pending |= value << count;
        std::memcpy(next, &pending, sizeof pending);
        count += bits;
        next += count / 8;
        pending >>= count & ~7U;
        count %= 8;
    }
};

/// Joins neighbouring attributes into one word. As a sum of products, all their bases come off at once.
template <column::Id first, column::Id last>
class Joiner {
public:
    explicit Joiner(const RecordLayout& layout) {
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            weights_[i] = std::int64_t{1} << bits_;
            bases_ += layout[first + i].base * weights_[i];
            bits_ += layout[first + i].bits;
        }
    }

    void put(BitWriter& writer, const Attributes& values) const {
        const std::int64_t sum = [&]<std::size_t... i>(std::index_sequence<i...>) {
            return (... + (values[first - column::scale + i] * weights_[i]));
        }
        (std::make_index_sequence<last - first + 1>());
        writer.put(static_cast<std::uint64_t>(sum - bases_), bits_);
    }

private:
    std::array<std::int64_t, last - first + 1> weights_{};
    std::int64_t bases_ = 0;
    unsigned bits_ = 0;
};

void put_run(EncodedCell& cell, const SpeciesInfo& species, std::span<const Plant> run) {
    RecordLayout layout = usual_layout(species, cell.entry.y_min, cell.entry.y_max);
    ensure(std::all_of(layout.begin() + column::known, layout.end(), [](Column c) { return c.bits == 0; }),
           "every column to write is known");
    const std::vector<Column> own = own_columns(layout, run, cell.entry.y_min, species.variants.size());
    for (const Column& stated : own) layout[stated.id] = stated;
    put_numbers(cell.bytes, run.front().species, static_cast<std::uint32_t>(run.size()));
    put_columns(cell.bytes, own);

    const std::size_t start = cell.bytes.size();
    const std::size_t end = start + (record_width(layout) * run.size() + 7) / 8;
    cell.bytes.resize(end + sizeof(std::uint64_t));
    BitWriter writer{&cell.bytes[start]};
    const std::int64_t y_base = std::int64_t{cell.entry.y_min} + layout[column::y].base;
    const unsigned y_bits = layout[column::y].bits;
    const Joiner<column::scale, column::viability> form(layout);
    const Joiner<column::red, column::variant> look(layout);
    for (const Plant& plant : run) {
        const Attributes values = attributes_of(plant);
        writer.put((plant.x & 0xffff) | static_cast<std::uint32_t>(plant.z) << 16, 32);
        writer.put(static_cast<std::uint64_t>(plant.y - y_base), y_bits);
        form.put(writer, values);
        look.put(writer, values);
    }
    cell.bytes.resize(end);
}

}  // namespace

EncodedCell encode_cell(const Header& header, Cell cell, std::span<Plant> plants) {
    EncodedCell encoded{.entry = {.cell = cell}};
    if (plants.empty()) return encoded;
    constexpr std::size_t most_plants = std::size_t{1} << 27;
    if (plants.size() > most_plants) {
        throw input_error("the 64 m cell at {},{} holds more than {} plants; lower the densities there",
                          cell.x * 64, cell.z * 64, most_plants);
    }
    sort_canonically(plants);

    std::int32_t y_min = plants.front().y, y_max = y_min;
    for (const Plant& plant : plants) {
        ensure(cell_at(plant.position()) == cell, "a cell's plants lie in it");
        y_min = std::min(y_min, plant.y);
        y_max = std::max(y_max, plant.y);
    }
    if (std::int64_t{y_max} - y_min > std::numeric_limits<std::int32_t>::max()) {
        throw input_error("heights in the 64 m cell at {},{} are over 16,000 km apart; check their range",
                          cell.x * 64, cell.z * 64);
    }
    encoded.entry = {cell, static_cast<std::uint32_t>(plants.size()), y_min, y_max};

    encoded.bytes.reserve(plants.size() * 16 + 128);
    for (auto first = plants.begin(); first != plants.end();) {
        const SpeciesId species = first->species;
        const auto last =
            std::partition_point(first, plants.end(), [&](const Plant& p) { return p.species == species; });
        put_run(encoded, header.species.at(species), {&*first, static_cast<std::size_t>(last - first)});
        first = last;
    }
    encoded.entry.size = static_cast<std::uint32_t>(encoded.bytes.size());
    encoded.entry.checksum = checksum_of(encoded.bytes);
    return encoded;
}

}  // namespace vegbake::impl
