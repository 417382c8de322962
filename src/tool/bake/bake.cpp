#include "bake/bake.h"

#include <map>

#include "bake/patch.h"
#include "bake/rebake.h"
#include "bake/warnings.h"
#include "format/digests.h"
#include "format/writer.h"
#include "placement/blocks/schedule.h"

namespace vegbake::impl {
namespace {

/// Grows the area and writes its cells, and adds up their plants and funnels in `result`.
void write_cells(const Forest& forest, const Header& header, const BakeOptions& options, Writer& writer,
                 BakeResult& result) {
    Request request{.area = options.area,
                    .tallied = true,
                    .workers = options.jobs.workers(),
                    .cancel = options.cancel,
                    .last = options.last};
    std::optional<Rebake> rebake;
    if (options.cache != nullptr) {
        rebake.emplace(forest, header, *options.cache, options.jobs);
        request.store = std::bind_front(&Rebake::grow, &*rebake);
        request.is_stored = std::bind_front(&Rebake::has_summary, &*rebake);
    }
    std::mutex adding;
    std::map<Cell, BudgetCell> thinned;
    const auto take_patch = [&](const Grower& grower, const Rect& patch) {
        FinishedPatch finished = rebake ? rebake->finish(grower, patch) : finish_patch(header, grower, patch);
        Handovers handovers;
        for (EncodedCell& encoded : finished.cells) {
            const Cell cell = encoded.entry.cell;
            handovers.emplace_back(cell, [&, kept = std::move(encoded)] {
                writer.add(kept);
                result.plants += kept.entry.count;
            });
        }
        const std::lock_guard lock(adding);
        for (std::size_t i = 0; i < result.funnels.size(); ++i)
            result.funnels[i] += finished.account.funnels[i];
        for (const BudgetCell& one : finished.account.thinned) thinned[{one.ground.x0, one.ground.z0}] = one;
        return handovers;
    };
    const Grower grower(forest.state(), request);
    grow_in_bands(grower, options.jobs, take_patch, options.progress);

    for (const auto& entry : thinned) result.thinned.push_back(entry.second);
    refuse_over_budget(forest.world(), result.thinned);
    const std::vector<Edit>& edits = forest.world().direction.edits;
    for (std::size_t i = 0; i < edits.size(); ++i) {
        if (options.area.contains(edits[i].at) || options.area == forest.world().terrain.bounds)
            result.edits[i] = forest.state().edits.result_of(grower.anywhere(), i);
    }
    if (!rebake) return;
    result.cache = rebake->use();
    options.cache->prune_if_grown();
}

}  // namespace

Rect shard_of(const Rect& area, std::uint32_t index, std::uint32_t count) {
    const Rect cells = grid_cover(area, cell_shift);
    const auto edge = [&](std::int64_t i) {
        return static_cast<std::int32_t>(cells.z0 + cells.depth() * i / count) * cell_units;
    };
    const Rect band = intersection(area, {area.x0, edge(index), area.x1, edge(index + 1)});
    return band.empty() ? Rect{} : band;
}

BakeResult bake(const Forest& forest, const BakeOptions& options, Output& output) {
    const World& world = forest.world();
    BakeResult result{.area = options.area,
                      .reach = stated_reach(world),
                      .funnels = std::vector<Funnel>(world.species.size())};
    Stopwatch stopwatch;

    Header header = describe_bake(world, options.area, forest.reach(), options.jobs);
    header.map_files = options.map_files;
    header.within_reach = digest_reach(world, header.area, forest.reach(), options.jobs);
    result.times.push_back(stopwatch.lap("fingerprint"));

    Writer writer(output, header);
    if (options.cache != nullptr) result.cache = CacheUse{};
    if (!options.area.empty()) write_cells(forest, header, options, writer, result);
    result.bytes = writer.finish();
    result.times.push_back(stopwatch.lap("place"));

    result.warnings = warn_of_losses(world, result.funnels, options.area == world.terrain.bounds);
    for (Warning& warning : warn_of_edits(world, result.edits)) result.warnings.push_back(std::move(warning));
    return result;
}

}  // namespace vegbake::impl
