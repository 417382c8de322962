#include "placement/retries.h"

#include <algorithm>
#include <numeric>

#include "core/vectorised.h"

namespace vegbake::impl {

RetrySpirals::Spiral RetrySpirals::make_spiral(std::int32_t distance, std::uint32_t index) {
    constexpr double places_an_octave = 7, golden_angle = 137.50776405003785;
    Spiral spiral;
    if (distance == 0) return spiral;
    // The spirals are out of step, so that a change of size swaps one place in only some of them.
    const double phase = (index + 0.5) / spirals_a_species;
    std::array<std::int32_t, RetryPlaces::size - 1> steps;
    std::iota(steps.rbegin(), steps.rend(), 0);
    for (std::int32_t& step : steps) step = floor_to_int(log_two(distance) * places_an_octave - phase) - step;
    // The nearest first would pack plants so tightly that any growth moved them. This order mixes distances.
    const auto order = [index](std::int32_t step) {
        return static_cast<std::uint32_t>(step) * 0xc13fa9a9U + index * 0x9e3779b9U;
    };
    std::sort(steps.begin(), steps.end(),
              [&](std::int32_t a, std::int32_t b) { return order(a) < order(b); });
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const Vec2 place =
            direction_of(steps[i] * golden_angle) * power_of_two((steps[i] + phase) / places_an_octave);
        spiral.x[i + 1] = static_cast<float>(place.x);
        spiral.z[i + 1] = static_cast<float>(place.z);
        spiral.reach = std::max(spiral.reach, ceil_to_int(length(place) * 1.00001));
    }
    return spiral;
}

RetrySpirals::RetrySpirals(const Plan& plan) : plan_(plan) {
    spirals_.reserve(plan.species.size() * spirals_a_species);
    for (const SpeciesPlan& species : plan.species) {
        // One unit short, which leaves room for the rounding of a turn.
        for (std::uint32_t i = 0; i < spirals_a_species; ++i)
            spirals_.push_back(make_spiral(std::max(species.retry_distance - 1, 0), i));
    }
    for (std::uint32_t i = 0; i < turns_.size(); ++i)
        turns_[i] = {static_cast<float>(random_direction(i).x), static_cast<float>(random_direction(i).z)};
}

struct RetrySpirals::TurnedSpiral {
    Point home;
    const Spiral& spiral;
    float cos, sin;

    [[nodiscard]] Point place(std::uint32_t k) const {
        return {home.x + static_cast<std::int32_t>(spiral.x[k] * cos - spiral.z[k] * sin),
                home.z + static_cast<std::int32_t>(spiral.x[k] * sin + spiral.z[k] * cos)};
    }
};

RetrySpirals::TurnedSpiral RetrySpirals::spiral_of(const Candidate& candidate, int wave) const {
    const std::uint64_t hash = draw(candidate.id, Draw::retries) ^ (wave == wave_count - 1 ? 128 : 0);
    return {candidate.at, spirals_[candidate.species * spirals_a_species + (hash >> 8) % spirals_a_species],
            turns_[hash & 255][0], turns_[hash & 255][1]};
}

Point RetrySpirals::place(const Candidate& candidate, int wave, unsigned index) const {
    return spiral_of(candidate, wave).place(index);
}

void RetrySpirals::open(std::span<const Candidate> candidates, int wave, RetryPlaces* tries,
                        RetryPlaces::Mask* outside) const {
    vectorised([=, this, terrain = plan_.world->terrain.bounds] {
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            const Point home = candidates[i].at;
            const TurnedSpiral spiral = spiral_of(candidates[i], wave);
            RetryPlaces& retry = tries[i];
            VEGBAKE_VECTOR_LOOP
            for (std::uint32_t k = 0; k < RetryPlaces::size; ++k) {
                retry.x[k] = spiral.place(k).x;
                retry.z[k] = spiral.place(k).z;
            }
            retry.reach = spiral.spiral.reach;
            unsigned mask = 0;
            if (std::min({home.x - terrain.x0, home.z - terrain.z0, terrain.x1 - home.x,
                          terrain.z1 - home.z}) <= retry.reach) {
                for (unsigned k = 0; k < RetryPlaces::size; ++k)
                    mask |= terrain.contains(retry.place(k)) ? 0 : 1U << k;
            }
            outside[i] = static_cast<RetryPlaces::Mask>(mask);
        }
    });
}

}  // namespace vegbake::impl
