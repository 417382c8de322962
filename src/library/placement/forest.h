// The plants of a world, grown wherever they are asked for. Any part equals that part of the whole.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/error.h"
#include "core/jobs.h"
#include "placement/finish.h"
#include "placement/reach.h"

namespace vegbake::impl {

struct ForestOptions {
    /// The memory for keeping blocks of plants while neighbours need them.
    std::size_t cache_bytes = std::size_t{384} << 20;
    /// A forest of an earlier version of the world, whose unchanged fields and layers are taken over.
    const class Forest* earlier = nullptr;
};

/// Thread-safe. Making one throws an input Error for rules past placement's limits.
class Forest : public PlantQuery {
public:
    explicit Forest(std::shared_ptr<const World> world, const ForestOptions& options = {});
    ~Forest() override;

    [[nodiscard]] const World& world() const;
    [[nodiscard]] const Fields& fields() const;
    [[nodiscard]] const Reach& reach() const;

    /// Called on any thread with each cell. What it returns, if anything, is then called in the
    /// cells' ascending order, one at a time.
    using CellSink = std::function<std::function<void()>(GrownCell&&)>;

    /// Grows the cells that meet `area`, cut to the area, and leaves out those in which no candidate ended.
    /// Throws a cancelled Error soon after `*cancel` turns true. The `unposed` species get no height,
    /// rotation or variant.
    void grow(const Rect& area, const Jobs& jobs, const CellSink& sink,
              const std::atomic<bool>* cancel = nullptr, std::span<const SpeciesId> unposed = {}) const;

    /// One cell's plants, not yet in the file's order. It keeps more for the cells around than `grow` does,
    /// and counts no losses. Throws an input Error for one that is over the budget.
    [[nodiscard]] std::vector<Plant> cell(Cell cell, const std::atomic<bool>* cancel = nullptr) const;

    /// The plants of `area`, cell by cell.
    [[nodiscard]] std::vector<Plant> plants(const Rect& area, const Jobs& jobs = Jobs()) const;

    /// The candidates that ended in `area`, from the very code that bakes.
    [[nodiscard]] std::vector<Fate> fates(const Rect& area) const;

    /// What became of one of the world's edits.
    [[nodiscard]] EditResult edit_result(std::size_t edit) const;

    [[nodiscard]] bool is_locked(Point place) const;

    /// For a caller that schedules the work itself, with blocks/schedule.h.
    [[nodiscard]] const struct ForestState& state() const { return *state_; }

    void collect(std::span<const SpeciesId> species, const Rect& area,
                 std::vector<Plant>& out) const override;
    void choose_variants(std::span<Plant> plants) const override;

private:
    std::unique_ptr<struct ForestState> state_;
};

/// Throws an input Error that names the cells which stay over the budget, if any.
void refuse_over_budget(const World& world, std::vector<BudgetCell> cells);

}  // namespace vegbake::impl
