// Where a candidate that has lost its place tries again.
//
// Its places lie on a spiral round its home, at distances that are fixed in metres. The plant's size only
// picks which stretch of the spiral is used, so a slightly larger plant tries nearly the same places.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "placement/candidate.h"
#include "placement/plan.h"
#include "placement/quadtree.h"

namespace vegbake::impl {

/// How far a species' furthest place is from home, given the diameters of its plants. Among mixed sizes, most
/// plants need less room than the largest.
constexpr double furthest_retry(double largest, double smallest) {
    return largest + smallest / 4;
}

class RetrySpirals {
public:
    explicit RetrySpirals(const Plan& plan);

    /// Makes each candidate's places, of which the first is its home, and a mask of the places that are off
    /// the terrain. The last wave has places of its own, opposite those of the others.
    void open(std::span<const Candidate> candidates, int wave, RetryPlaces* tries,
              RetryPlaces::Mask* outside) const;

    /// One of those places.
    [[nodiscard]] Point place(const Candidate& candidate, int wave, unsigned index) const;

private:
    /// In lattice units, in the order of trying.
    struct Spiral {
        std::array<float, RetryPlaces::size> x{}, z{};
        std::int32_t reach = 0;  ///< However it is turned and rounded.
    };
    static constexpr std::uint32_t spirals_a_species = 32;

    struct TurnedSpiral;

    static Spiral make_spiral(std::int32_t distance, std::uint32_t index);
    [[nodiscard]] TurnedSpiral spiral_of(const Candidate& candidate, int wave) const;

    const Plan& plan_;
    std::vector<Spiral> spirals_;  ///< By species.
    std::array<std::array<float, 2>, 256> turns_;
};

}  // namespace vegbake::impl
