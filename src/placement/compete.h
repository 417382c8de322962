#pragma once

#include <span>
#include <vector>

#include "placement/score.h"

namespace vegbake::impl {

/// Gives the ground to a layer's candidates, in a fixed number of waves, and returns the winners.
///
/// In a wave, each candidate that still waits looks for a free place, at home or near it, and is
/// scored there. It takes the place unless a candidate of higher rank wants one that overlaps it. No
/// wave reads its own results, so the order of work is free and the reach is bounded.
///
/// The winners are right within `area`, given the candidates within the layer's margin of it, and
/// the `earlier` plants that those can meet.
std::vector<Candidate> compete(const Plan& plan, const Layer& layer, const Rect& area,
                               std::vector<Candidate> candidates, std::span<const Plant> earlier,
                               Scorer& scorer, Tally& tally);

}  // namespace vegbake::impl
