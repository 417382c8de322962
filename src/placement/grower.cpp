#include "placement/grower.h"

#include <tuple>

#include "core/error.h"
#include "placement/by_cell.h"
#include "placement/dress.h"
#include "placement/patterns.h"
#include "placement/signatures.h"

namespace vegbake::impl {
namespace {

std::uint64_t hash_with(std::uint64_t key, const Rect& rect) {
    return derive(derive(key, rect.x0, rect.z0), rect.x1, rect.z1);
}

Rect whole_cells(const Rect& area) {
    const Rect cells = grid_cover(area, cell_shift);
    return {cells.x0 * cell_units, cells.z0 * cell_units, cells.x1 * cell_units, cells.z1 * cell_units};
}

/// A sampler for each tier, made when it is first needed.
class TierFields {
public:
    TierFields(const Fields& fields, const PlantQuery& plants)
        : fields_(fields), plants_(plants), by_tier_(fields.world().tiers.size()) {}

    PlantFields& of(std::uint32_t tier) {
        if (!by_tier_[tier]) by_tier_[tier] = std::make_unique<Entry>(fields_, plants_, tier);
        return by_tier_[tier]->fields;
    }

private:
    struct Entry {
        Entry(const Fields& all, const PlantQuery& plants, std::uint32_t tier) : sampler(all, plants, tier) {}
        FieldSampler sampler;
        PlantFields fields{sampler};
    };

    const Fields& fields_;
    const PlantQuery& plants_;
    std::vector<std::unique_ptr<Entry>> by_tier_;
};

void count_placed(GrownCell& cell) {
    for_each_batch(std::span(cell.plants), [&](std::span<Plant> batch) {
        cell.funnels[batch[0].species].counts[Outcome{}] += batch.size();
    });
}

}  // namespace

Nursery::Nursery(std::shared_ptr<const World> world, std::size_t cache_bytes, const Nursery* earlier)
    : plan(plan_placement(*world)),
      fields(std::move(world), earlier != nullptr ? &earlier->fields : nullptr),
      hand_placed(list_hand_placed(plan)),
      signatures(layer_signatures(plan, fields)),
      blocks(earlier != nullptr ? earlier->blocks : std::make_shared<TileCache<Block>>(cache_bytes)) {
    for (const SpeciesPlan& species : plan.species) rows.push_back(sow_along(*plan.world, species));
}

Grower::Grower(const Nursery& nursery, const Rect& area, const std::atomic<bool>* cancel)
    : nursery_(nursery), area_(area), cancel_(cancel), tilings_(tile_layers(nursery.plan, area)) {}

void Grower::check_cancel() const {
    if (cancel_ != nullptr && *cancel_) throw Error(Error::Kind::cancelled, "cancelled");
}

Block Grower::grow(std::size_t index, const Rect& rect, Tally tally) const {
    check_cancel();
    const Plan& plan = nursery_.plan;
    const Layer& layer = plan.layers[index];
    const auto obstacles = [&](const Rect& ground) {
        std::vector<Plant> plants;
        gather_hand_placed(grown(ground, contact_with_hand_placed(plan, layer)), plants);
        for (std::size_t earlier = 0; earlier < index; ++earlier) {
            const std::int32_t contact = contact_between(layer, plan.layers[earlier]);
            if (contact > 0) gather(earlier, grown(ground, contact), plants);
        }
        return plants;
    };
    return grow_block({plan, nursery_.fields, *this, nursery_.rows, obstacles}, layer, rect,
                      std::move(tally));
}

std::shared_ptr<const Block> Grower::block(std::size_t layer, const Rect& rect) const {
    // Losses are kept by the cell. So only a block in which the area cuts a cell is this request's own.
    const Rect inside = intersection(rect, area_);
    const Rect counted = inside.empty() || intersection(rect, whole_cells(inside)) == inside ? rect : inside;
    const TileKey key{hash_with(hash_with(nursery_.signatures[layer], rect), counted), rect.x0, rect.z0};
    return nursery_.blocks->get(key, [&] { return grow(layer, rect, {.area = counted}); });
}

void Grower::gather(std::size_t layer, const Rect& rect, std::vector<Plant>& out) const {
    const Rect inside = intersection(rect, nursery_.plan.world->terrain.bounds);
    for (const Rect& part : tilings_[layer].for_area(inside).blocks_over(inside)) {
        append_within(block(layer, part)->plants, intersection(part, inside), out);
    }
}

void Grower::gather_hand_placed(const Rect& rect, std::vector<Plant>& out) const {
    std::vector<HandPlaced> found;
    append_within(nursery_.hand_placed, rect, found);
    for (const HandPlaced& placed : found) out.push_back(placed.plant);
}

void Grower::collect(std::span<const SpeciesId> species, const Rect& area, std::vector<Plant>& out) const {
    const auto wanted = [&](SpeciesId id) {
        return std::find(species.begin(), species.end(), id) != species.end();
    };
    const auto before = static_cast<std::ptrdiff_t>(out.size());
    gather_hand_placed(area, out);
    for (std::size_t i = 0; i < nursery_.plan.layers.size(); ++i) {
        const std::vector<SpeciesId>& in_layer = nursery_.plan.layers[i].species;
        if (std::any_of(in_layer.begin(), in_layer.end(), wanted)) gather(i, area, out);
    }
    out.erase(std::remove_if(out.begin() + before, out.end(),
                             [&](const Plant& plant) { return !wanted(plant.species); }),
              out.end());
    std::sort(out.begin() + before, out.end(), [](const Plant& a, const Plant& b) {
        return std::tie(a.z, a.x, a.species, a.scale) < std::tie(b.z, b.x, b.species, b.scale);
    });
}

void Grower::dress_cells(const Rect& part, const std::function<void(GrownCell&&)>& take) const {
    const Plan& plan = nursery_.plan;
    TierFields fields(nursery_.fields, *this);
    std::vector<Rect> rects(plan.layers.size());
    std::vector<std::shared_ptr<const Block>> blocks(plan.layers.size());
    for (const Rect& ground : Tiling{part}.blocks_over(part)) {
        check_cancel();
        const Point corner{ground.x0, ground.z0};
        GrownCell grown{cell_at(corner), {}, std::vector<Funnel>(plan.species.size())};
        std::size_t most = 0;
        for (std::size_t i = 0; i < plan.layers.size(); ++i) {
            if (!rects[i].contains(corner)) blocks[i] = block(i, rects[i] = tiling(i).block_at(corner));
            most += in_cell(blocks[i]->plants, grown.cell).size();
        }
        grown.plants.reserve(most);
        for (std::size_t i = 0; i < plan.layers.size(); ++i) {
            const std::size_t first = grown.plants.size();
            append_within(blocks[i]->plants, ground, grown.plants);
            if (grown.plants.size() > first)
                dress(plan, fields.of(plan.layers[i].tier), std::span(grown.plants).subspan(first));
            for (const Loss& loss : in_cell(blocks[i]->losses, grown.cell)) {
                grown.funnels[loss.species].counts[loss.outcome] += loss.count;
            }
        }
        for (const HandPlaced& placed : in_cell(nursery_.hand_placed, grown.cell)) {
            if (!ground.contains(placed.position())) continue;
            grown.plants.push_back(
                dress(plan, fields.of(plan.world->species[placed.plant.species].tier), placed));
        }
        count_placed(grown);
        take(std::move(grown));
    }
}

std::vector<Fate> Grower::fates() const {
    std::vector<Fate> fates;
    std::vector<Plant> plants;
    gather_hand_placed(area_, plants);
    for (std::size_t i = 0; i < nursery_.plan.layers.size(); ++i) {
        append_within(grow(i, area_, {.area = area_, .fates = &fates}).plants, area_, plants);
    }
    for (const Plant& plant : plants) fates.push_back({plant.species, plant.position()});
    return fates;
}

}  // namespace vegbake::impl
