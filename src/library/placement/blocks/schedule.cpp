#include "placement/blocks/schedule.h"

#include <map>
#include <mutex>
#include <optional>

namespace vegbake::impl {
namespace {

/// With more candidates than this in the blocks that are grown ahead, they would not all be kept.
constexpr double most_ahead = 3e7;

/// What a block keeps for each candidate that its layer could sow, on a usual level.
constexpr double bytes_a_candidate = 2.5;

/// Grows one block of a layer, or else finishes one patch.
struct Task {
    std::optional<std::size_t> layer;
    Rect rect;
    std::size_t band = 0;
    /// Blocks that end north of this are no longer needed once the task begins.
    std::optional<std::int32_t> passed;
};

/// One row of patches. Its cells are handed over together, since the file holds them row by row.
struct Band {
    std::size_t patches_left = 0;
    Handovers handovers;
};

struct Schedule {
    std::vector<Task> tasks;
    std::vector<Band> bands;
};

/// The patches that may hold plants, row by row. Empty ground costs nothing from here on.
std::vector<Rect> occupied_patches(const Grower& grower) {
    const Rect& area = grower.request().area;
    const Tiling tiling = tile_patches(grower.setup.plan, grower.request());
    std::vector<Rect> parts = grower.setup.occupied(area, 1 << (tiling.shift - cell_shift));
    for (const auto& [cell, groups] : grower.state().edits.groups().touching)
        parts.push_back({cell.x, cell.z, cell.x + 1, cell.z + 1});
    std::map<Cell, Rect> patches;
    for (const Rect& cells : parts) {
        // A candidate that loses its home stays where its species is present, so nothing lies outside these.
        const Rect ground = intersection(area, {cells.x0 * cell_units, cells.z0 * cell_units,
                                                cells.x1 * cell_units, cells.z1 * cell_units});
        for (const Rect& patch : tiling.blocks_over(ground)) patches[{patch.x0, patch.z0}] = patch;
    }
    std::vector<Rect> in_order;
    in_order.reserve(patches.size());
    for (const auto& entry : patches) in_order.push_back(entry.second);
    return in_order;
}

/// Any task can grow the blocks that it lacks. But two threads would then often want the same one,
/// and one would wait. So each block is a task of its own, well before those that need it.
Schedule make_schedule(const Grower& grower) {
    const std::vector<Layer>& layers = grower.setup.plan.layers;
    const std::vector<Rect> patches = occupied_patches(grower);
    std::vector<std::map<Cell, Rect>> waiting(layers.size());
    double sown = 0;
    for (const Rect& patch : patches) {
        if (grower.request().is_stored && grower.request().is_stored(patch)) continue;
        for (std::size_t i = 0; i < layers.size(); ++i) {
            sown += layers[i].sown * 10'000 * hectares(patch);
            for (const Rect& block : grower.tiling(i).blocks_over(patch))
                waiting[i][{block.x0, block.z0}] = block;
        }
    }
    // The next request may want the same blocks, but that is no use if only the last few would be left.
    const bool keeps_all =
        !grower.request().last &&
        sown * bytes_a_candidate <= static_cast<double>(grower.state().caches->blocks.budget());
    const std::int32_t reach = to_units_up(grower.state().reach.metres);
    Schedule schedule;
    std::vector<std::int32_t> grown_to(layers.size(), grower.request().area.z0);
    for (std::size_t index = 0; index < patches.size(); ++index) {
        const Rect& patch = patches[index];
        std::optional<std::int32_t> passed;
        if (index == 0 || patch.z0 != patches[index - 1].z0) {
            if (index > 0 && !keeps_all) passed = patches[index - 1].z0 - reach;
            std::vector<Task> due;
            double candidates = 0;
            std::int32_t south = grower.state().budgeter.ground_for(patch).z1;
            for (std::size_t i = layers.size(); i-- > 0;) {
                const auto end = waiting[i].lower_bound({INT32_MIN, south});
                for (auto block = std::make_reverse_iterator(end); block != waiting[i].rend(); ++block) {
                    due.push_back({i, block->second});
                    grown_to[i] = std::max(grown_to[i], block->second.z1);
                    candidates += layers[i].sown * 10'000 * hectares(block->second);
                }
                waiting[i].erase(waiting[i].begin(), end);
                south = std::max(south, grown_to[i] + layers[i].margin() + 1);
            }
            if (candidates <= most_ahead)
                schedule.tasks.insert(schedule.tasks.end(), due.rbegin(), due.rend());
            schedule.bands.emplace_back();
        }
        schedule.tasks.push_back({std::nullopt, patch, schedule.bands.size() - 1, passed});
        ++schedule.bands.back().patches_left;
    }
    return schedule;
}

/// Calls what the sink returned, in the cells' order.
class HandoverQueue {
public:
    HandoverQueue(std::vector<Band>& bands, const std::function<void(double)>& progress)
        : bands_(bands), progress_(progress) {}

    void add(std::size_t index, Handovers&& patch) {
        {
            const std::lock_guard lock(filling_);
            Band& band = bands_[index];
            std::move(patch.begin(), patch.end(), std::back_inserter(band.handovers));
            if (--band.patches_left > 0) return;
        }
        // Waiting here keeps the workers from running far ahead of a slow disk.
        const std::lock_guard lock(handing_over_);
        while (std::optional<Handovers> handovers = take_next()) {
            failed_ = true;
            std::sort(handovers->begin(), handovers->end(),
                      [](const auto& a, const auto& b) { return a.first < b.first; });
            for (const auto& [cell, handover] : *handovers) {
                if (handover) handover();
            }
            if (progress_) progress_(static_cast<double>(next_) / static_cast<double>(bands_.size()));
            failed_ = false;
        }
    }

private:
    std::optional<Handovers> take_next() {
        const std::lock_guard lock(filling_);
        if (failed_ || next_ == bands_.size() || bands_[next_].patches_left > 0) return std::nullopt;
        return std::move(bands_[next_++].handovers);
    }

    std::vector<Band>& bands_;
    const std::function<void(double)>& progress_;
    std::mutex filling_, handing_over_;
    std::size_t next_ = 0;
    bool failed_ = false;  ///< After a handover that threw, no later one is called.
};

}  // namespace

void grow_in_bands(const Grower& grower, const Jobs& jobs, const PatchSink& sink,
                   const std::function<void(double)>& progress) {
    Schedule schedule = make_schedule(grower);
    HandoverQueue queue(schedule.bands, progress);
    jobs.for_each(schedule.tasks.size(), [&](std::size_t i) {
        const Task& task = schedule.tasks[i];
        if (const std::optional<std::int32_t> north = task.passed) {
            const auto is_passed = [&](const BlockKey& key) { return key.rect.z1 <= north; };
            grower.state().caches->blocks.forget_where(is_passed);
            grower.state().caches->candidates.forget_where(is_passed);
        }
        if (task.layer) {
            grower.block(*task.layer, task.rect);
        } else {
            queue.add(task.band, sink(grower, task.rect));
        }
    });
}

}  // namespace vegbake::impl
