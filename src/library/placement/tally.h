#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "placement/candidate.h"
#include "placement/funnel.h"

namespace vegbake::impl {

/// Candidates of one species that were lost in one cell, in one way.
struct Loss {
    Point at;  ///< Of the first.
    SpeciesId species = 0;
    Outcome outcome;
    std::uint64_t count = 0;
};

/// Notes what became of the candidates that were lost in an area.
struct Tally {
    Rect area;
    /// If set, receives each candidate singly, and none may stand for others.
    std::vector<Fate>* fates = nullptr;
    std::vector<Loss> losses;
    bool samples = false;  ///< Whether the candidates now being scored are samples of the hopeless.

    void lose(SpeciesId species, Point at, Outcome outcome, std::uint64_t count = 1,
              std::optional<Point> blocker = std::nullopt) {
        if (!area.contains(at) || count == 0) return;
        if (fates != nullptr) {
            fates->push_back({species, at, outcome, blocker});
            return;
        }
        // Losses come cell by cell and of few kinds, so one of the last few entries usually fits.
        const std::size_t size = losses.size();
        for (std::size_t back = 1; back <= std::min<std::size_t>(size, 4); ++back) {
            Loss& loss = losses[size - back];
            if (loss.outcome == outcome && loss.species == species && cell_at(loss.at) == cell_at(at)) {
                loss.count += count;
                return;
            }
        }
        losses.push_back({at, species, outcome, count});
    }

    /// Those at `indices` of a batch of one species, each with the candidates that it stands for. The batch
    /// lies within `ground`.
    void lose_each(std::span<const Candidate> batch, std::span<const std::uint32_t> indices, Outcome outcome,
                   const Rect& ground) {
        if (intersection(area, ground).empty()) return;
        const Rect corner_cell = intersection(area, bounds_of(cell_at({ground.x0, ground.z0})));
        if (fates == nullptr && intersection(corner_cell, ground) == ground) {
            std::uint64_t count = 0;
            for (const std::uint32_t i : indices) count += samples ? batch[i].radius : 1;
            return lose(batch[0].species, batch[0].at, outcome, count);
        }
        for (auto next = indices.begin(); next != indices.end();) {
            const Candidate& first = batch[*next++];
            const Rect together =
                fates == nullptr ? intersection(area, bounds_of(cell_at(first.at))) : Rect{};
            std::uint64_t count = samples ? first.radius : 1;
            if (together.contains(first.at)) {
                for (; next != indices.end() && together.contains(batch[*next].at); ++next) {
                    prefetch_ahead(&batch[*next]);
                    count += samples ? batch[*next].radius : 1;
                }
            }
            lose(first.species, first.at, outcome, count);
        }
    }
};

}  // namespace vegbake::impl
