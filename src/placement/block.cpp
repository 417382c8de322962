#include "placement/block.h"

#include <numeric>

#include "placement/by_cell.h"
#include "placement/compete.h"
#include "placement/patterns.h"
#include "placement/score.h"
#include "placement/sow.h"

namespace vegbake::impl {
namespace {

Buffer<Candidate> sow_and_score(const Surroundings& around, const Layer& layer, const Rect& area,
                                Scorer& scorer, Tally& tally) {
    Buffer<Candidate> candidates;
    candidates.reserve(static_cast<std::size_t>(layer.sown * hectares(area) * 10'500) + 64);
    const auto score_what = [&](const auto& sow) {
        const std::size_t first = candidates.size();
        sow();
        scorer.score_and_grow(candidates, first, tally);
    };
    for (const SpeciesId id : layer.species) {
        score_what([&, &species = around.plan.species[id]] {
            if (!species.rules->pattern) {
                sow_groves(around.fields, species, area, tally, candidates);
            } else if (const auto* grid = std::get_if<Pattern::Grid>(&species.rules->pattern->layout)) {
                sow_grid(species, *grid, area, candidates);
            } else {
                append_within(around.rows[id], area, candidates);
            }
        });
    }
    // Row by row of cells, so that the species find the maps in the processor's cache. A dense one goes
    // cell by cell, since many fields are the same all over a cell.
    const Rect cells = whole_cells(area);
    for (std::int32_t z = cells.z0; z < cells.z1; z += cell_units) {
        for (const SpeciesId id : layer.species) {
            const SpeciesPlan& species = around.plan.species[id];
            if (species.rules->pattern) continue;
            const std::int64_t step =
                species.sown * species.lone() * 64 * 64 >= 128 ? cell_units : cells.width();
            for (std::int64_t x = cells.x0; x < cells.x1; x += step) {
                const Rect patch{static_cast<std::int32_t>(x), z, static_cast<std::int32_t>(x + step),
                                 z + cell_units};
                score_what(
                    [&] { sow_lone(around.fields, species, intersection(area, patch), tally, candidates); });
            }
        }
    }
    return candidates;
}

/// A counting sort.
Block in_cell_order(const Rect& area, const Layer& layer, Buffer<Candidate>& winners) {
    std::vector<std::uint32_t> order(layer.species.back() + 1);
    for (std::uint32_t i = 0; i < layer.species.size(); ++i) order[layer.species[i]] = i;
    const Rect cells = grid_cover(area, cell_shift);
    const auto kinds = static_cast<std::uint32_t>(layer.species.size());
    const auto columns = static_cast<std::uint32_t>(cells.width());
    const auto bins = columns * static_cast<std::uint32_t>(cells.depth()) * kinds;

    std::vector<std::uint32_t> starts(bins + 1);
    for (Candidate& winner : winners) {
        const Cell cell = cell_at(winner.at);
        winner.tag = ((cell.z - cells.z0) * columns + (cell.x - cells.x0)) * kinds + order[winner.species];
        ++starts[winner.tag + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Block block{cells, Buffer<Stem>(winners.size())};
    for (std::uint32_t bin = 0; bin <= bins; bin += kinds) block.starts.push_back(starts[bin]);
    for (const Candidate& winner : winners) {
        block.stems[starts[winner.tag]++] = {winner.at, winner.species, winner.scale, winner.age,
                                             winner.viability};
    }
    return block;
}

}  // namespace

std::span<const Stem> Block::stems_in(Cell cell) const {
    const std::uint32_t* const start = &starts[(cell.z - cells.z0) * cells.width() + (cell.x - cells.x0)];
    return std::span(stems).subspan(start[0], start[1] - start[0]);
}

void Block::append_within(const Rect& area, Buffer<Stem>& out) const {
    const Rect wanted = intersection(grid_cover(area, cell_shift), cells);
    for (Cell cell{0, wanted.z0}; cell.z < wanted.z1; ++cell.z) {
        for (cell.x = wanted.x0; cell.x < wanted.x1; ++cell.x) {
            const std::span<const Stem> some = stems_in(cell);
            const std::size_t first = out.size();
            out.resize(first + some.size());
            if (intersection(area, bounds_of(cell)) == bounds_of(cell)) {
                std::copy(some.begin(), some.end(), out.begin() + static_cast<std::ptrdiff_t>(first));
                continue;
            }
            Stem* kept = out.data() + first;
            for (const Stem& stem : some) {
                *kept = stem;
                kept += area.contains(stem.at);
            }
            out.resize(kept - out.data());
        }
    }
}

Buffer<Candidate> find_living(const Surroundings& around, const Layer& layer, const Rect& area) {
    FieldSampler sampler(around.fields, around.earlier_tiers, layer.tier);
    Scorer scorer(around.plan, sampler, area);
    Tally unseen;
    Buffer<Candidate> living = sow_and_score(around, layer, area, scorer, unseen);
    living.shrink_to_fit();
    return living;
}

Block grow_block(const Surroundings& around, const Layer& layer, const Rect& area, Tally tally) {
    const bool tallied = !tally.area.empty();
    const Rect ground = intersection(grown(area, layer.margin(tallied)), around.plan.world->terrain.bounds);
    FieldSampler sampler(around.fields, around.earlier_tiers, layer.tier);
    Scorer scorer(around.plan, sampler, ground);

    Buffer<Candidate> candidates = around.living && !tallied
                                       ? around.living(ground)
                                       : sow_and_score(around, layer, ground, scorer, tally);
    if (!candidates.empty())
        compete(around.plan, layer, area, candidates, around.obstacles(ground), scorer, tally);
    // The last stage, dressing, waits until a cell's plants are asked for: no later layer needs it.
    sort_by_cell(tally.losses);
    tally.losses.shrink_to_fit();
    Block block = in_cell_order(area, layer, candidates);
    block.losses = std::move(tally.losses);
    return block;
}

}  // namespace vegbake::impl
