#include "placement/block.h"

#include <numeric>

#include "placement/by_cell.h"
#include "placement/compete.h"
#include "placement/patterns.h"
#include "placement/score.h"
#include "placement/sow.h"

namespace vegbake::impl {
namespace {

Buffer<Candidate> sow_and_spread(const Surroundings& around, const Layer& layer, const Rect& area,
                                 Tally& tally) {
    Buffer<Candidate> candidates;
    candidates.reserve(static_cast<std::size_t>(layer.sown * hectares(area) * 10'500) + 64);
    for (const SpeciesId id : layer.species) {
        const SpeciesPlan& species = around.plan.species[id];
        if (!species.rules->pattern) {
            sow(around.fields, species, area, tally, candidates);
        } else if (const auto* grid = std::get_if<Pattern::Grid>(&species.rules->pattern->layout)) {
            sow_grid(species, *grid, area, candidates);
        } else {
            append_within(around.rows[id], area, candidates);
        }
    }
    return candidates;
}

/// A counting sort.
std::vector<Plant> in_cell_order(const Rect& area, const Layer& layer, Buffer<Candidate>& winners) {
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
    std::vector<Plant> plants(winners.size());
    for (const Candidate& winner : winners) {
        Plant& plant = plants[starts[winner.tag]++];
        plant.x = winner.at.x;
        plant.z = winner.at.z;
        plant.species = winner.species;
        plant.scale = winner.scale;
        plant.age = winner.age;
        plant.viability = winner.viability;
    }
    return plants;
}

}  // namespace

Block grow_block(const Surroundings& around, const Layer& layer, const Rect& area, Tally tally) {
    const Rect ground = intersection(grown(area, layer.margin()), around.plan.world->terrain.bounds);
    FieldSampler sampler(around.fields, around.earlier_tiers, layer.tier);
    Scorer scorer(around.plan, sampler, ground);

    Buffer<Candidate> candidates = sow_and_spread(around, layer, ground, tally);
    scorer.score_and_grow(candidates, tally);
    if (!candidates.empty())
        compete(around.plan, layer, area, candidates, around.obstacles(ground), scorer, tally);
    // The last stage, dressing, waits until a cell's plants are asked for: no later layer needs it.
    sort_by_cell(tally.losses);
    tally.losses.shrink_to_fit();
    return {in_cell_order(area, layer, candidates), std::move(tally.losses)};
}

}  // namespace vegbake::impl
