// The heart of placement: one pure function from a layer and a rectangle to the plants in it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "fields/sampler.h"
#include "placement/candidate.h"
#include "placement/plan.h"
#include "placement/tally.h"

namespace vegbake::impl {

/// One layer's plants in a rectangle, not yet dressed.
struct Block {
    std::vector<Plant> plants;  ///< By cell, then by species.
    std::vector<Loss> losses;   ///< By cell.

    [[nodiscard]] std::size_t bytes() const {
        return plants.capacity() * sizeof(Plant) + losses.capacity() * sizeof(Loss);
    }
};

/// What a block is grown from.
struct Surroundings {
    const Plan& plan;
    const Fields& fields;
    const PlantQuery& earlier_tiers;
    /// By species: its candidates along shapes, sorted by cell.
    std::span<const Buffer<Candidate>> rows;
    /// The hand-placed plants, and those of earlier layers, that a candidate in the rectangle can meet.
    std::function<std::vector<Plant>(const Rect&)> obstacles;
};

/// `area` lies inside the terrain. `tally.area` lies inside that.
Block grow_block(const Surroundings& around, const Layer& layer, const Rect& area, Tally tally);

}  // namespace vegbake::impl
