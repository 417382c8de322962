// Where a candidate that has lost its home tries again.
#pragma once

#include <span>

#include "placement/candidate.h"
#include "placement/plan.h"
#include "placement/quadtree.h"

namespace vegbake::impl {

/// The places that each of `some` candidates tries in one round of a wave, and a mask of those that are
/// off the terrain. They are steps of the R2 sequence from a random start, and so cover the ground round
/// it more evenly than random places would. The first of a wave is its home.
void open_fans(const Plan& plan, std::span<const Candidate> candidates, std::span<const std::int32_t> some,
               int wave, int round, Fan* fans, std::uint8_t* outside);

}  // namespace vegbake::impl
