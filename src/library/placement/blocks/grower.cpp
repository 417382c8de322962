#include "placement/blocks/grower.h"

#include "core/error.h"
#include "placement/by_cell.h"
#include "placement/direction/count.h"
#include "placement/living.h"
#include "placement/reach.h"
#include "world/rules_walk.h"

namespace vegbake::impl {
namespace {

/// Every search for a part goes through all blocks, so they must be few.
constexpr std::size_t most_blocks = 16'384;

/// A layer's dependencies over the whole terrain, and the signatures of all layers before it.
std::vector<std::uint64_t> layer_signatures(const Setup& setup) {
    const World& world = setup.world;
    RulesWalk walk;
    std::uint64_t hash = 0;
    for (const std::uint64_t map : setup.fields.map_signatures()) hash = derive(hash, map);
    for (const Lock& lock : world.direction.locks) {
        hash = derive(hash, lock.digest);
        // These say how far round its edits a lock regrows plants.
        if (!lock.plants->alterations().edits.empty())
            hash = derive(hash, setup.plan.contact, setup.plan.family_distance);
    }
    // A count makes up for what edits did on locked ground.
    if (!setup.locks.empty() && std::any_of(setup.plan.layers.begin(), setup.plan.layers.end(),
                                            [](const Layer& layer) { return layer.counted; })) {
        for (const Edit& edit : world.direction.edits) {
            const Point to = edit.to.value_or(Point{INT32_MIN, 0});
            hash = derive(derive(derive(hash, edit.at.x, edit.at.z), to.x, to.z),
                          edit.species ? std::uint64_t{*edit.species} + 1 : 0);
        }
    }
    for (const Layer& fixed : setup.plan.fixed) {
        for (const SpeciesId id : fixed.species)
            hash = walk.all(hash, setup.by_species[id].placing.rules, world.species[id].placed);
    }
    std::set<FieldId> hashed;
    std::vector<std::uint64_t> signatures;
    for (const Dependencies& layer : setup.by_layer) {
        for (const auto& [shape, metres] : layer.inputs.shapes) {
            if (hashed.insert(shape).second)
                hash = walk.all(hash, world.fields[shape].name, world.fields[shape].source);
        }
        signatures.push_back(hash = derive(hash, layer.rules));
    }
    return signatures;
}

}  // namespace

ForestState::Caches::Caches(std::size_t bytes)
    : blocks(bytes / 4 * 3, bytes / most_blocks), candidates(bytes / 4, bytes / most_blocks) {}

ForestState::ForestState(std::shared_ptr<const World> world, std::size_t cache_bytes,
                         const ForestState* earlier)
    : reach(reach_of(*world)),
      setup(std::move(world), earlier != nullptr ? &earlier->setup.fields : nullptr),
      budgeter(setup),
      edits(setup.plan, budgeter),
      signatures(layer_signatures(setup)),
      caches(earlier != nullptr ? earlier->caches : std::make_shared<Caches>(cache_bytes)) {}

Grower::Grower(const ForestState& state, const Request& request)
    : Surroundings(state.setup),
      state_(state),
      request_(request),
      tilings_(tile_layers(setup, request,
                           request.only_layer || request.area.empty()
                               ? request.area
                               : state.budgeter.ground_for(request.area))) {}

void Grower::check_cancel() const {
    if (request_.cancel != nullptr && *request_.cancel) throw Error(Error::Kind::cancelled, "cancelled");
}

const Surroundings& Grower::anywhere() const {
    // A store has the whole area's tiles, or soon will.
    if (request_.store) return *this;
    return anywhere_;
}

void Grower::Anywhere::gather(std::size_t layer, const Rect& area, Buffer<Stem>& out) const {
    const Rect inside = intersection(area, setup.world.terrain.bounds);
    if (!inside.empty())
        Grower(grower_.state_, {.area = inside, .only_layer = layer, .cancel = grower_.request_.cancel})
            .gather(layer, inside, out);
}

Buffer<Candidate> Grower::candidates(const BlockKey& key, const KnownLiving& find) const {
    auto& cache = state_.caches->candidates;
    Buffer<Candidate> all;
    for (const BlockPart& part : cover(cache, key, 4 * units_per_metre)) {
        const auto found = cache.get(part.key, [&] {
            ForestState::Kept<Candidate> kept{find(part.key.rect)};
            kept.items.shrink_to_fit();
            return kept;
        });
        append_if_within(std::span(found->items), part.rect, all);
    }
    return all;
}

/// The last layer's signature takes in all the others.
BlockKey Grower::key_of_dead(SpeciesId species, const Rect& area) const {
    return {derive(state_.signatures.back(), species), area};
}

Buffer<Candidate> Grower::dead(SpeciesId species, const Rect& area) const {
    return candidates(key_of_dead(species, area),
                      [&](const Rect& part) { return Surroundings::dead(species, part); });
}

void Grower::keep_dead(SpeciesId species, const Rect& area, Buffer<Candidate> dead) const {
    state_.caches->candidates.get(key_of_dead(species, area),
                                  [&] { return ForestState::Kept<Candidate>{std::move(dead)}; });
}

void Grower::gather_counted(std::size_t layer, const Rect& area, Buffer<Stem>& out) const {
    const auto chosen = state_.caches->counted.get({state_.signatures[layer]}, [&] {
        ForestState::Kept<Stem> kept{choose_counted(anywhere(), layer)};
        sort_by_cell(kept.items);
        return kept;
    });
    for_each_within(chosen->items, area, [&](const Stem& stem) { out.push_back(stem); });
}

GrownLayer Grower::grow(std::size_t layer, const Rect& rect, Tally tally) const {
    check_cancel();
    if (setup.plan.layers[layer].counted) {
        GrownLayer grown;
        gather_counted(layer, rect, grown.stems);
        return grown;
    }
    if (request_.store) return request_.store(*this, layer, rect, tally.area);
    if (request_.tallied) return grow_layer(*this, layer, rect, std::move(tally));
    const auto find = [&](const Rect& part) {
        Tally unseen;
        return find_living(*this, setup.plan, setup.plan.layers[layer], part, unseen);
    };
    return grow_layer(*this, layer, rect, {}, [&](const Rect& ground) {
        return candidates({state_.signatures[layer], ground}, find);
    });
}

BlockKey Grower::key_of_block(std::size_t layer, const Rect& rect) const {
    const Rect inside = intersection(rect, request_.area);
    if (!request_.tallied || inside.empty()) return {state_.signatures[layer], rect};
    // Losses are kept by the cell. So only a block in which the area cuts a cell is this request's own.
    return {state_.signatures[layer], rect,
            !request_.store && intersection(rect, whole_cells(inside)) == inside ? rect : inside};
}

std::shared_ptr<const Block> Grower::block(std::size_t layer, const BlockKey& key) const {
    return state_.caches->blocks.get(key, [&] {
        return Block(key.rect, setup.plan.layers[layer], grow(layer, key.rect, {.area = key.tallied}));
    });
}

std::shared_ptr<const Block> Grower::block(std::size_t layer, const Rect& rect) const {
    return block(layer, key_of_block(layer, rect));
}

void Grower::gather(std::size_t layer, const Rect& area, Buffer<Stem>& out) const {
    if (setup.plan.layers[layer].counted) return gather_counted(layer, area, out);
    const Rect inside = intersection(area, setup.world.terrain.bounds);
    // All that a block lacks is grown at once, since the request will come to need it.
    for (const Rect& rect : tilings_[layer].for_area(inside).blocks_over(inside)) {
        const BlockKey key = key_of_block(layer, rect);
        const std::vector<BlockPart> parts =
            key.tallied.empty() && !request_.store
                ? cover(state_.caches->blocks, key, setup.plan.layers[layer].margin(false))
                : std::vector<BlockPart>{{key, rect}};
        for (const BlockPart& part : parts) {
            if (const Rect wanted = intersection(part.rect, inside); !wanted.empty())
                block(layer, part.key)->append_within(wanted, out);
        }
    }
}

void Grower::select_cells(const Rect& part, Finisher& finisher,
                          const std::function<void(SelectedCell&&)>& take) const {
    const std::size_t layers = setup.plan.layers.size();
    std::vector<Rect> rects(layers);
    std::vector<std::shared_ptr<const Block>> blocks(layers);
    std::size_t last_size = 0;
    for_each_cell(part, [&](Cell cell) {
        check_cancel();
        const Rect ground = intersection(bounds_of(cell), part);
        const Point corner{ground.x0, ground.z0};
        // Whether a cell that is locked all over was sown depends on its block, so its losses do not count.
        const std::size_t sown = setup.locks.hold_all(ground) ? 0 : layers;
        Buffer<Stem> stems;
        stems.reserve(last_size + last_size / 4);
        for (std::size_t i = 0; i < sown; ++i) {
            if (!request_.tallied) {
                gather(i, ground, stems);
                continue;
            }
            if (!rects[i].contains(corner)) blocks[i] = block(i, rects[i] = tiling(i).block_at(corner));
            blocks[i]->append_within(ground, stems);
        }
        last_size = stems.size();
        SelectedCell selected = finisher.select(ground, std::move(stems));
        std::vector<Funnel>& funnels = selected.grown.funnels;
        for (std::size_t i = 0; i < sown && request_.tallied; ++i) {
            for (const Loss& loss : blocks[i]->losses_in(cell))
                funnels[loss.species].counts[loss.outcome] += loss.count;
        }
        if (std::any_of(funnels.begin(), funnels.end(),
                        [](const Funnel& funnel) { return !funnel.counts.empty(); }))
            take(std::move(selected));
    });
}

std::vector<Fate> Grower::fates() const {
    const Rect& area = request_.area;
    std::vector<Fate> fates;
    std::vector<Block> blocks;
    for (std::size_t i = 0; i < setup.plan.layers.size(); ++i)
        blocks.emplace_back(area, setup.plan.layers[i], grow(i, area, {.area = area, .fates = &fates}));
    Finisher finishing = finisher();
    for_each_cell(area, [&](Cell cell) {
        const Rect ground = intersection(bounds_of(cell), area);
        Buffer<Stem> stems;
        for (const Block& grown : blocks) grown.append_within(ground, stems);
        finishing.select(ground, std::move(stems), &fates);
    });
    return fates;
}

}  // namespace vegbake::impl
