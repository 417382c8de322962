// Aging and spreading. A family tree is blind to terrain and to survival: a seed's place depends on
// where its ancestors were sown, never on whether they lived, so a road takes only the trees on it.
#pragma once

#include "placement/candidate.h"
#include "placement/plan.h"

namespace vegbake::impl {

class GroveSpreader {
public:
    explicit GroveSpreader(const SpeciesPlan& species) : species_(species) {}

    /// Runs a grove through all its steps, and appends the members that lie in `area`. They arrive
    /// together, the elder just before the younger, so a density decides how many groves there are.
    void spread(const Candidate& founder, const Rect& area, Buffer<Candidate>& out);

private:
    struct Member {
        Vec2 place;  ///< Metres from the founder.
        double radius = 0;
        std::uint64_t id = 0;
        std::uint32_t parent = 0;
        std::uint8_t age = 0;
    };

    const SpeciesPlan& species_;
    Buffer<Member> family_;
};

}  // namespace vegbake::impl
