// What each species' plants depend on. Every cache names its contents by this, so an edit keeps all that
// does not depend on it, and the blocks of earlier layers are grown only as far as later ones look.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "fields/reach.h"
#include "placement/plan.h"

namespace vegbake::impl {

struct Dependencies {
    /// A hash of the rules that count, but for the outlines of shapes and the hand-placed plants. Those
    /// matter only nearby, as the maps' values do.
    std::uint64_t rules = 0;
    /// How far from a plant anything is read. The heights, the wind and meshes are taken to be read that far,
    /// since not only fields read them.
    Reach reach;
    InputReaches inputs;  ///< Those that its fields are made from.

    std::set<SpeciesId> seen;  ///< Those whose plants its fields read,
    std::int32_t sight = 0;    ///< up to this far away.
    /// Whether they read them through a distance's tiles, which are made whole.
    bool sees_through_tiles = false;

    /// Adds some metres to every reach, and makes it at least `least`.
    void read_further(double metres, double least = 0);

    /// The order in which they are added does not matter.
    Dependencies& operator+=(const Dependencies& other);
};

struct SpeciesDependencies {
    Dependencies placing;   ///< Where its plants stand, and how large they are.
    Dependencies dressing;  ///< All else that is stored about them.
};

/// By species.
std::vector<SpeciesDependencies> find_dependencies(const Plan& plan);

/// The fields that decide where a species' plants stand: its own, and those of its rivals' habitats.
std::vector<FieldId> placing_fields(const World& world, const SpeciesPlan& species);

/// Those that are read once they stand.
std::vector<FieldId> dressing_fields(const World& world, const Species& species);

}  // namespace vegbake::impl
