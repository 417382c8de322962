#include "placement/groves.h"

#include <array>

namespace vegbake::impl {
namespace {

constexpr int table_size = 256;

/// The quantiles of a half-Gaussian that is cut off at 3 sigma.
std::array<double, table_size + 1> make_throws() {
    std::array<double, table_size + 1> throws{};
    constexpr int slices = 512;
    constexpr double width = 3.0 / slices, log2_of_e = 1.4426950408889634;
    std::array<double, slices + 1> below{};
    for (int i = 0; i < slices; ++i) {
        const double middle = (i + 0.5) * width;
        below[i + 1] = below[i] + power_of_two(-middle * middle / 2 * log2_of_e);
    }
    for (int i = 0, slice = 0; i <= table_size; ++i) {
        const double wanted = below.back() * i / table_size;
        while (below[slice + 1] < wanted) ++slice;
        throws[i] = width * (slice + (wanted - below[slice]) / (below[slice + 1] - below[slice]));
    }
    return throws;
}

}  // namespace

GroveSpreader::GroveSpreader(const SpeciesPlan& species) : species_(species) {
    static const std::array<double, table_size + 1> throws = make_throws();
    throws_ = throws.data();
}

GroveSpreader::Member GroveSpreader::born(std::uint64_t id, double final_age) const {
    const std::uint8_t age = species_.age_code(final_age);
    return {{}, species_.rules->radius * species_.scale_by_age(age, size_draw(id)), id, age};
}

void GroveSpreader::cast(Member& seed, const Member& parent) const {
    const std::uint64_t hash = draw(seed.id, Draw::cast);
    const double quantile = unit_high(hash) * table_size;
    const auto below = static_cast<int>(quantile);
    const double beyond = mix(throws_[below], throws_[below + 1], quantile - below);
    const double distance = parent.radius + seed.radius + beyond * species_.spread;
    seed.place = parent.place + random_direction(hash) * distance;
}

void GroveSpreader::spread(const Candidate& founder, const Rect& area, Buffer<Candidate>& out) {
    const std::uint64_t id = founder.id;
    const Range& initial = species_.rules->age.initial;
    const auto initial_age = [&](std::uint64_t of) { return mix(initial, age_draw(of)); };
    const std::uint64_t family = draw(id, Draw::family);
    const double mean_seeds = std::max(species_.rules->groves->size - 1, 0.0);
    const int seeds = floor_to_int(mean_seeds * (0.5 + unit_high(family)) + unit_low(family));

    family_.resize(seeds + 1);
    family_[0] = born(id, initial_age(id) + species_.steps);
    const double per_seed = 1.0 * species_.steps / std::max(seeds, 1);
    for (int i = 0, step = 0, parents = 1; i < seeds; ++i) {
        // Births are spread evenly over the steps. Growth by a factor would leave nearly all seedlings.
        const std::uint64_t birth = draw(family, Draw::seeds, i), seed_id = scramble(birth);
        const double time = (i + unit_high(birth)) * per_seed;
        parents = std::max(parents, (i + 1) * (static_cast<int>(time) - step > 0 ? 1 : 0));
        step = static_cast<int>(time);
        const Member& parent = family_[(birth & 0xffffffff) * parents >> 32];
        Member& seed = family_[i + 1];
        seed = born(seed_id, species_.steps > 0 ? species_.steps - time : initial_age(seed_id));
        cast(seed, parent);
        if (std::max(std::abs(seed.place.x), std::abs(seed.place.z)) > species_.grove_extent) {
            cast(seed, family_[0]);
        }
    }
    auto arrival_bits = std::bit_cast<std::uint32_t>(founder.arrival);
    std::size_t count = out.size();
    out.resize(count + family_.size());
    for (const Member& member : family_) {
        const Point at{founder.at.x + round_to_int(member.place.x * units_per_metre),
                       founder.at.z + round_to_int(member.place.z * units_per_metre)};
        const auto arrival = std::bit_cast<float>(arrival_bits++);
        out[count] = {
            .at = at, .id = member.id, .arrival = arrival, .species = species_.id, .age = member.age};
        count += area.contains(at) ? 1 : 0;
    }
    out.resize(count);
}

}  // namespace vegbake::impl
