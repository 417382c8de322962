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

void GroveSpreader::spread(const Candidate& founder, const Rect& area, Buffer<Candidate>& out) {
    static const std::array<double, table_size + 1> throws = make_throws();
    const SpeciesPlan& species = species_;
    const Range& initial = species.rules->age.initial;
    const std::uint64_t family = draw(founder.id, Draw::family);
    const double mean_seeds = std::max(species.rules->groves->size - 1, 0.0);
    const int seeds = floor_to_int(mean_seeds * (0.5 + unit_high(family)) + unit_low(family));
    const auto born = [&species](Member& member, std::uint64_t id, double final_age) {
        member.id = id;
        member.age = species.age_code(final_age);
        member.radius = species.rules->radius * species.scale_by_age(member.age, size_draw(id));
    };

    family_.resize(seeds + 1);
    family_[0].place = {};
    born(family_[0], founder.id, mix(initial, age_draw(founder.id)) + species.steps);
    const double per_seed = 1.0 * species.steps / std::max(seeds, 1);
    for (int i = 0, step = 0, parents = 1; i < seeds; ++i) {
        // Births are spread evenly over the steps. Growth by a factor would leave nearly all seedlings.
        const std::uint64_t birth = draw(family, Draw::seeds, i), id = scramble(birth);
        const double time = (i + unit_high(birth)) * per_seed;
        parents = static_cast<int>(time) > step ? i + 1 : parents;
        step = static_cast<int>(time);
        Member& seed = family_[i + 1];
        seed.parent = static_cast<std::uint32_t>((birth & 0xffffffff) * parents >> 32);
        born(seed, id, species.steps > 0 ? species.steps - time : mix(initial, age_draw(id)));
    }
    // A pass of its own, since each waits for its parent's place.
    for (Member& seed : std::span(family_).subspan(1)) {
        const std::uint64_t hash = draw(seed.id, Draw::cast);
        const double quantile = unit_high(hash) * table_size;
        const auto below = static_cast<int>(quantile);
        const double beyond = mix(throws[below], throws[below + 1], quantile - below) * species.spread;
        const auto cast_from = [&, way = random_direction(hash)](const Member& parent) {
            return parent.place + way * (parent.radius + seed.radius + beyond);
        };
        const Vec2 place = cast_from(family_[seed.parent]);
        const bool strays = max_of(std::abs(place.x), std::abs(place.z)) > species.grove_extent;
        seed.place = strays ? cast_from(family_[0]) : place;
    }
    auto arrival_bits = std::bit_cast<std::uint32_t>(founder.arrival);
    std::size_t count = out.size();
    out.resize(count + family_.size());
    for (const Member& member : family_) {
        const Point at{founder.at.x + round_to_int(member.place.x * units_per_metre),
                       founder.at.z + round_to_int(member.place.z * units_per_metre)};
        const auto arrival = std::bit_cast<float>(arrival_bits++);
        out[count] = {
            .at = at, .id = member.id, .arrival = arrival, .species = species.id, .age = member.age};
        count += area.contains(at) ? 1 : 0;
    }
    out.resize(count);
}

}  // namespace vegbake::impl
