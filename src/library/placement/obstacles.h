// Plants as they stand in the way of one layer's candidates.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "placement/candidate.h"
#include "placement/footprint.h"
#include "placement/funnel.h"
#include "placement/plan.h"
#include "placement/quadtree.h"

namespace vegbake::impl {

/// The plant that took a candidate's room or network key.
struct Blocker {
    Outcome outcome;
    std::optional<Point> at;
};

/// A candidate heeds every plant that stood before its layer, but of its own layer only earlier arrivals.
class Obstacles {
public:
    /// Of plants that stood before the layer. They must outlive it. It expects about so many queries.
    Obstacles(const Plan& plan, const Layer& layer, std::span<const Stem> plants, std::size_t queries);

    /// Of a wave's claims that are not `lost`. Those that overlap an earlier one are then marked as lost too,
    /// but stay in the way until `remove_lost`. Both spans must outlive it.
    Obstacles(const Plan& plan, const Layer& layer, std::span<const Candidate> claims,
              std::span<std::uint8_t> lost);

    /// Marks the candidates whose places are taken. Other marks stay as they are.
    void mark_blocked(std::span<const Candidate> candidates, std::span<std::uint8_t> marks) const;

    /// Adds a bit to each candidate's mask for each of its retry places that is taken.
    void mask_blocked(std::span<const Candidate> candidates, std::span<const RetryPlaces> tries,
                      std::span<RetryPlaces::Mask> masks) const;

    void remove_lost();

    /// Marks as lost the claims that overlap an earlier arrival among `newcomers`, and returns their indices.
    /// Those that were lost before have been removed.
    std::span<const std::uint32_t> evict(std::span<const Candidate> newcomers);

    /// Gives each candidate that has no blocker yet the largest plant in its way, whenever that arrived.
    void find_blockers(std::span<const Candidate> candidates,
                       std::span<std::optional<Blocker>> blockers) const;

private:
    /// Within a tier, plants keep their radii apart. Between tiers it is their trunks. Two that can be
    /// harvested also need a network key each, and two of a species with a `spacing` keep that apart.
    enum class Clash : std::uint8_t { crown, trunk, key, spacing };

    struct Circles {
        explicit Circles(Clash its_clash, bool only_bound = false) : clash(its_clash), bounds(only_bound) {}
        Clash clash;
        /// They only bound what clashes, or hold plants that some may overlap, so each hit is looked into.
        bool bounds;
        Quadtree tree;
        Buffer<std::uint32_t> plants;  ///< By circle. Empty for claims, which have a circle each.
    };

    /// Whose rank a circle has.
    enum class Rank : std::uint8_t { own, below_own, lowest, standing };

    /// Writes the circle of each plant or candidate.
    template <class Item>
    void find_circles(const Circles& circles, std::span<const Item> items, Rank rank, Circle* out) const;

    /// Calls `use` with the index of the first of each few candidates, and their circles.
    template <class Use>
    void for_each_query(const Circles& circles, std::span<const Candidate> candidates, Rank rank,
                        const Use& use) const;

    [[nodiscard]] Stem plant_of(const Circles& circles, std::uint32_t index) const {
        return circles.plants.empty() ? stem_of(claims_[index]) : plants_[circles.plants[index]];
    }

    [[nodiscard]] bool truly_clash(Clash clash, const Stem& a, const Stem& b) const;

    /// Calls `visit` with the indices of each candidate and each circle above it whose plant is in its way.
    template <class Visit>
    void for_each_clash(const Circles& circles, std::span<const Candidate> candidates, Rank rank,
                        const Visit& visit) const;

    const Plan& plan_;
    std::span<const Stem> plants_;
    std::span<const Candidate> claims_;
    std::span<std::uint8_t> lost_;
    std::optional<Buffer<std::uint32_t>> evicted_;  ///< The claims to remove, once the first losers are gone.
    std::array<Circles, 6> circles_{Circles(Clash::crown),       Circles(Clash::trunk),
                                    Circles(Clash::crown, true), Circles(Clash::trunk, true),
                                    Circles(Clash::key, true),   Circles(Clash::spacing)};
};

}  // namespace vegbake::impl
