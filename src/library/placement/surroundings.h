// What the stages work from: all that follows from the world alone, and the plants that stand already.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fields/sampler.h"
#include "placement/dependencies.h"
#include "placement/direction/hand_placed.h"
#include "placement/direction/locks.h"
#include "placement/retries.h"

namespace vegbake::impl {

/// Thread-safe. Making one throws an input Error for rules past placement's limits.
struct Setup {
    /// The grids of `earlier` fields are taken over where they still hold.
    Setup(std::shared_ptr<const World> its_world, const Fields* earlier);

    Plan plan;
    Fields fields;
    const World& world;
    RetrySpirals retries;
    std::vector<Buffer<Candidate>> rows;  ///< By species: its candidates along shapes, sorted by cell.
    std::vector<SpeciesDependencies> by_species;
    std::vector<Dependencies> by_layer;  ///< Of placing its species.
    Locks locks;
    std::vector<HandPlaced> hand_placed;

    /// The parts of `area` that may hold plants other than moved ones, as rectangles of cells. A part may be
    /// `smallest` cells across for one plant.
    [[nodiscard]] std::vector<Rect> occupied(const Rect& area, std::int32_t smallest) const;
};

/// The plants as they stand before edits and the budget. Thread-safe. Lists come in no set order.
class Surroundings : public PlantQuery {
public:
    explicit Surroundings(const Setup& its_setup) : setup(its_setup) {}

    const Setup& setup;

    /// Appends the plants that a layer grows in `area`.
    virtual void gather(std::size_t layer, const Rect& area, Buffer<Stem>& out) const = 0;

    /// The dead of a species with cohorts in `area`.
    [[nodiscard]] virtual Buffer<Candidate> dead(SpeciesId species, const Rect& area) const;
    /// Offers the same, which were found on the way to the living.
    virtual void keep_dead(SpeciesId /*species*/, const Rect& /*area*/, Buffer<Candidate> /*dead*/) const {}

    /// Appends the hand-placed and the locked plants in `area`.
    void gather_fixed(const Rect& area, Buffer<Stem>& out) const;

    /// Appends all of these species' plants in `area`.
    void gather_species(std::span<const SpeciesId> species, const Rect& area, Buffer<Stem>& out) const;

    [[nodiscard]] Buffer<Stem> all_plants(const Rect& area) const;

    /// The plants that stand before a layer, and that a candidate of it on `ground` can meet.
    [[nodiscard]] Buffer<Stem> obstacles(std::size_t layer, const Rect& ground) const;

    void collect(std::span<const SpeciesId> species, const Rect& area, std::vector<Plant>& out) const final;
    void choose_variants(std::span<Plant> plants) const final;
};

}  // namespace vegbake::impl
