#include "placement/surroundings.h"

#include <map>
#include <tuple>

#include "placement/by_cell.h"
#include "placement/dress.h"
#include "placement/patterns.h"
#include "placement/sow.h"

namespace vegbake::impl {

Setup::Setup(std::shared_ptr<const World> its_world, const Fields* earlier)
    : plan(plan_placement(*its_world)),
      fields(std::move(its_world), earlier),
      world(fields.world()),
      retries(plan),
      by_species(find_dependencies(plan)),
      locks(plan, fields),
      hand_placed(list_hand_placed(plan, locks)) {
    double everywhere = 0;
    for (const Layer& layer : plan.layers) {
        everywhere += layer.sown * hectares(world.terrain.bounds) * 10'000;
        Dependencies& sum = by_layer.emplace_back();
        for (const SpeciesId id : layer.species) sum += by_species[id].placing;
    }
    if (everywhere > max_candidates)
        refuse_too_many(plan, [&](const SpeciesPlan& species) { return most_candidates(fields, species); });
    for (const SpeciesPlan& species : plan.species) rows.push_back(sow_along(world, species));
}

std::vector<Rect> Setup::occupied(const Rect& wanted, std::int32_t smallest) const {
    const Rect area = intersection(grown(wanted, plan.family_distance), world.terrain.bounds),
               cells = grid_cover(area, cell_shift);
    std::vector<Rect> parts;
    const auto add = [&](const auto& items) {
        for (const auto& item : between_cells(items, {cells.x0, cells.z0}, {cells.x1, cells.z1 - 1})) {
            const Cell cell = cell_at(item.position());
            const Rect part{cell.x, cell.z, cell.x + 1, cell.z + 1};
            if (area.contains(item.position()) && (parts.empty() || parts.back() != part))
                parts.push_back(part);
        }
    };
    add(hand_placed);
    FieldBounder bounder(fields);
    for (const Lock& lock : world.direction.locks) {
        for (const Rect& part : lock.area) parts.push_back(grid_cover(intersection(part, area), cell_shift));
    }
    for (const Layer& layer : plan.layers) {
        for (const SpeciesId id : layer.species) {
            const Species& species = world.species[id];
            if (species.parent) continue;
            if (species.pattern && std::holds_alternative<Pattern::Along>(species.pattern->layout)) {
                add(rows[id]);
                continue;
            }
            find_present(bounder, species, cells, smallest, parts);
            if (!parts.empty() && parts.back() == cells) return {cells};
        }
    }
    // Children stand near their ancestors.
    for (Rect& part : parts)
        part = part.empty() ? part : grown(part, (plan.family_distance + cell_units - 1) / cell_units);
    return parts;
}

void Surroundings::gather_fixed(const Rect& area, Buffer<Stem>& out) const {
    for_each_within(setup.hand_placed, area, [&](const HandPlaced& placed) {
        if (!placed.locked_out) out.push_back(stem_of(placed.plant));
    });
    setup.locks.gather(area, out);
}

void Surroundings::gather_species(std::span<const SpeciesId> species, const Rect& area,
                                  Buffer<Stem>& out) const {
    std::vector<bool> wanted(setup.plan.species.size()), layers(setup.plan.layers.size());
    for (const SpeciesId id : species) {
        wanted[id] = true;
        if (const std::optional<std::size_t> layer = setup.plan.species[id].layer) layers[*layer] = true;
    }
    const std::size_t before = out.size();
    gather_fixed(area, out);
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        if (layers[layer]) gather(layer, area, out);
    }
    keep_where(out, [&](const Stem& stem, std::size_t i) { return i < before || wanted[stem.species]; });
}

Buffer<Stem> Surroundings::all_plants(const Rect& area) const {
    Buffer<Stem> plants;
    gather_fixed(area, plants);
    for (std::size_t layer = 0; layer < setup.plan.layers.size(); ++layer) gather(layer, area, plants);
    return plants;
}

Buffer<Stem> Surroundings::obstacles(std::size_t index, const Rect& ground) const {
    const Plan& plan = setup.plan;
    const Layer& layer = plan.layers[index];
    const Rect near = grown(ground, contact_with_fixed(plan, layer));
    // A lock stands for what each layer grew, so that locking a bake of these very rules changes no plant.
    Buffer<Stem> plants;
    plants.reserve(4096);
    setup.locks.gather(near, plants);
    keep_where(plants,
               [&](const Stem& stem, std::size_t) { return plan.species[stem.species].layer < index; });
    for_each_within(setup.hand_placed, near,
                    [&](const HandPlaced& placed) { plants.push_back(stem_of(placed.plant)); });
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
        const std::int32_t contact = contact_between(layer, plan.layers[earlier]);
        if (contact > 0) gather(earlier, grown(ground, contact), plants);
    }
    return plants;
}

void Surroundings::collect(std::span<const SpeciesId> species, const Rect& area,
                           std::vector<Plant>& out) const {
    Buffer<Stem> stems;
    gather_species(species, area, stems);
    out.reserve(out.size() + stems.size());
    for (const Stem& stem : stems) out.push_back(stem.bare());
}

void Surroundings::choose_variants(std::span<Plant> plants) const {
    TierFields fields(setup.fields, *this);
    const auto fields_of = [&](SpeciesId id) -> PlantFields& {
        return fields.of(setup.world.species[id].tier);
    };
    Rect ground;
    for_each_batch(plants, [&](std::span<Plant> batch) {
        fields_of(batch[0].species).move_to(batch);
        impl::choose_variants(fields_of(batch[0].species), setup.plan.species[batch[0].species], batch);
        for (const Plant& plant : batch) ground = hull(ground, rect_at(plant.position()));
    });
    if (setup.plan.fixed.empty()) return;

    std::map<std::tuple<std::int32_t, std::int32_t, SpeciesId>, Plant*> by_place;
    for (Plant& plant : plants) by_place[{plant.x, plant.z, plant.species}] = &plant;
    const auto find = [&](const Stem& stem) {
        const auto found = by_place.find({stem.at.x, stem.at.z, stem.species});
        return found != by_place.end() ? found->second : nullptr;
    };
    for_each_within(setup.hand_placed, ground, [&](const HandPlaced& placed) {
        if (Plant* plant = find(stem_of(placed.plant)))
            plant->variant = variant_of(setup.plan, fields_of(plant->species), placed);
    });
    Buffer<Stem> locked;
    setup.locks.gather(ground, locked);
    for (const Stem& stem : locked) {
        if (Plant* plant = find(stem)) plant->variant = static_cast<std::uint8_t>(stem.variant);
    }
}

}  // namespace vegbake::impl
