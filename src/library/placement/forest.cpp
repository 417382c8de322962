#include "placement/forest.h"

#include "core/text.h"
#include "placement/blocks/schedule.h"

namespace vegbake::impl {

Forest::Forest(std::shared_ptr<const World> world, const ForestOptions& options)
    : state_(std::make_unique<ForestState>(
          std::move(world), options.cache_bytes,
          options.earlier != nullptr ? options.earlier->state_.get() : nullptr)) {}

Forest::~Forest() = default;

const World& Forest::world() const {
    return state_->setup.world;
}

const Fields& Forest::fields() const {
    return state_->setup.fields;
}

const Reach& Forest::reach() const {
    return state_->reach;
}

void Forest::grow(const Rect& area, const Jobs& jobs, const CellSink& sink, const std::atomic<bool>* cancel,
                  std::span<const SpeciesId> unposed) const {
    const Rect inside = intersection(area, world().terrain.bounds);
    if (inside.empty()) return;
    const Request request{.area = inside, .tallied = true, .workers = jobs.workers(), .cancel = cancel};
    grow_in_bands(Grower(*state_, request), jobs, [&](const Grower& grower, const Rect& patch) {
        Handovers handovers;
        Finisher finisher = grower.finisher();
        grower.select_cells(patch, finisher, [&](SelectedCell&& selected) {
            const Cell cell = selected.grown.cell;
            selected.grown.plants = finisher.dress(selected, unposed);
            handovers.emplace_back(cell, sink(std::move(selected.grown)));
        });
        return handovers;
    });
}

std::vector<Plant> Forest::cell(Cell cell, const std::atomic<bool>* cancel) const {
    const Rect inside = intersection(bounds_of(cell), world().terrain.bounds);
    if (inside.empty()) return {};
    const Grower grower(*state_, {.area = inside, .cancel = cancel});
    Finisher finisher = grower.finisher();
    std::vector<Plant> plants;
    grower.select_cells(inside, finisher, [&](SelectedCell&& selected) {
        refuse_over_budget(world(), selected.grown.thinned);
        plants = finisher.dress(selected);
    });
    return plants;
}

std::vector<Plant> Forest::plants(const Rect& area, const Jobs& jobs) const {
    std::vector<Plant> all;
    grow(area, jobs, [&](GrownCell&& cell) {
        return
            [&all, plants = std::move(cell.plants)] { all.insert(all.end(), plants.begin(), plants.end()); };
    });
    return all;
}

std::vector<Fate> Forest::fates(const Rect& area) const {
    const Rect inside = intersection(area, world().terrain.bounds);
    return inside.empty() ? std::vector<Fate>() : Grower(*state_, {.area = inside, .tallied = true}).fates();
}

EditResult Forest::edit_result(std::size_t edit) const {
    return state_->edits.result_of(Grower(*state_, {}).anywhere(), edit);
}

bool Forest::is_locked(Point place) const {
    return state_->setup.locks.holds(place);
}

void Forest::collect(std::span<const SpeciesId> species, const Rect& area, std::vector<Plant>& out) const {
    // With no area of its own, a grower uses the blocks that all requests share.
    Grower(*state_, {}).collect(species, area, out);
}

void Forest::choose_variants(std::span<Plant> plants) const {
    Grower(*state_, {}).choose_variants(plants);
}

void refuse_over_budget(const World& world, std::vector<BudgetCell> cells) {
    std::erase_if(cells, [](const BudgetCell& cell) { return cell.over == 0; });
    if (cells.empty()) return;
    // A cell in which all has given way that can is the worse fault, so those are named first and alone.
    const auto is_bare = [](const BudgetCell& cell) { return cell.over == cell.fixed; };
    const bool bare = std::any_of(cells.begin(), cells.end(), is_bare);
    if (bare) std::erase_if(cells, std::not_fn(is_bare));
    constexpr std::size_t most_named = 12;
    const std::string excess =
        fmt::format("more than {} in {} cell{}", world.direction.budget.value_or(Budget()).cost,
                    with_commas(cells.size()), cells.size() == 1 ? "" : "s");
    std::string text =
        bare
            ? "budget: the plants that may not be thinned cost " + excess +
                  "; raise budget.cost, add species to budget.thin, or lower those plants' density"
            : "budget: with the plants that edits move in, plants cost " + excess +
                  R"(; move fewer there, remove others there, or list them under "placed", for which others give way)";
    for (const BudgetCell& cell : std::span(cells).first(std::min(cells.size(), most_named))) {
        const auto& [x0, z0, x1, z1] = cell.ground;
        text += fmt::format("\n  {},{},{},{} costs {}", to_metres(x0), to_metres(z0), to_metres(x1),
                            to_metres(z1), cell.over);
    }
    if (cells.size() > most_named)
        text += fmt::format("\n  and {} more", with_commas(cells.size() - most_named));
    throw Error(Error::Kind::input, text);
}

}  // namespace vegbake::impl
