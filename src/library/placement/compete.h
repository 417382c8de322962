#pragma once

#include <span>

#include "placement/retries.h"
#include "placement/score.h"

namespace vegbake::impl {

/// Gives the ground to a layer's candidates, in a fixed number of waves, and returns the winners in `area`.
///
/// In the first wave each candidate claims its home. A claim is lost if it overlaps an earlier arrival's. In
/// each later wave, the losers claim the first place near home that suits them and that is clear of all that
/// earlier arrivals claimed in the wave before. Lost claims count too: leaving them out would widen the
/// margin, and fill no more ground. One that finds no place waits for the last wave.
///
/// So a candidate heeds only earlier arrivals, and more density changes none of the plants that were there.
/// No wave reads its own results, so the order of work is free and the reach is bounded.
///
/// It needs the candidates within the layer's margin of `area`, and the `earlier` plants that those can meet.
Buffer<Stem> compete(const Plan& plan, const Layer& layer, const RetrySpirals& retries, const Rect& area,
                     std::span<const Candidate> candidates, std::span<const Stem> earlier, Scorer& scorer,
                     Tally& tally);

}  // namespace vegbake::impl
