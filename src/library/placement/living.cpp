#include "placement/living.h"

#include <tuple>

#include "core/error.h"
#include "placement/by_cell.h"
#include "placement/children.h"
#include "placement/deaths.h"
#include "placement/patterns.h"
#include "placement/score.h"
#include "placement/sow.h"

namespace vegbake::impl {
namespace {

/// One species' candidates that wait until they are enough to be worth scoring.
struct Seedbed {
    void score(std::size_t least, Scorer& scorer, Tally& tally, Buffer<Candidate>& living) {
        const Scorer::Ages ages = sower.gives_ages() ? Scorer::Ages::known : Scorer::Ages::draw;
        if (sown.size() >= least) {
            scorer.score_and_grow(sown, 0, ages, tally);
            append(living, sown);
            sown.clear();
        }
        if (hopeless.size() >= least) {
            tally.samples = true;
            scorer.score_and_grow(hopeless, 0, Scorer::Ages::draw, tally);
            tally.samples = false;
            ensure(hopeless.empty(), "no candidate lives beyond the bound on its density");
        }
    }

    Sower sower;
    Buffer<Candidate> sown, hopeless;
};

/// For species that have a density. It takes a cell for all of them at once, while its maps and grids are in
/// the processor's cache.
void sow_and_score(FieldSampler& sampler, const Plan& plan, std::span<const SpeciesPlan* const> species,
                   const Rect& area, Tally& tally, Buffer<Candidate>& living) {
    std::vector<Seedbed> beds;
    std::vector<std::tuple<Cell, std::size_t, std::size_t>> turns;
    for (const SpeciesPlan* const one : species) {
        beds.push_back({Sower(sampler.bounder(), *one, area, tally.fates != nullptr)});
        const Sower& sower = beds.back().sower;
        for (std::size_t i = 0; i < sower.cells(); ++i) turns.emplace_back(sower.cell(i), beds.size() - 1, i);
    }
    std::sort(turns.begin(), turns.end());
    Scorer scorer(plan, sampler, area);
    for (const auto& [cell, index, own_cell] : turns) {
        Seedbed& bed = beds[index];
        bed.sower.sow(own_cell, bed.sown);
        if (tally.fates == nullptr) bed.sower.sample_hopeless(own_cell, tally.area, bed.hopeless);
        // Many fields are the same all over a cell, so a batch stays within one if that fills it well.
        bed.score(longest_batch / 2, scorer, tally, living);
    }
    for (Seedbed& bed : beds) bed.score(1, scorer, tally, living);
}

/// For a species with cohorts, whose deaths depend on the ground round the area. Returns the dead.
Buffer<Candidate> sow_and_thin(FieldSampler& sampler, const Plan& plan, const SpeciesPlan& species,
                               const Rect& area, Tally& tally, Buffer<Candidate>& living) {
    const Rect ground = intersection(grown(area, species.ageing->margin()), plan.world->terrain.bounds);
    const std::size_t first = living.size();
    sow_and_score(sampler, plan, std::array{&species}, ground, tally, living);
    return remove_the_dead(species, area, living, first, tally);
}

/// For a species whose places follow from a pattern, from its parents or from the dead.
void sow_in_place(const Surroundings& around, const SpeciesPlan& species, const Rect& area,
                  Buffer<Candidate>& out) {
    const Setup& setup = around.setup;
    const Species& rules = *species.rules;
    if (rules.parent) {
        for (const Child& child : sow_children(around, species, area)) out.push_back(child.candidate);
    } else if (rules.remains) {
        sow_remains(species, around.dead(rules.remains->of, area), out);
    } else if (const auto* grid =
                   rules.pattern ? std::get_if<Pattern::Grid>(&rules.pattern->layout) : nullptr) {
        FieldBounder bounder(setup.fields);
        for_each_present_cell(bounder, rules, area, [&](Cell cell) {
            sow_grid(species, *grid, intersection(area, bounds_of(cell)), out);
        });
    } else {
        for_each_within(setup.rows[species.id], area, [&](const Candidate& one) { out.push_back(one); });
    }
}

}  // namespace

Buffer<Candidate> Surroundings::dead(SpeciesId species, const Rect& area) const {
    const SpeciesPlan& source = setup.plan.species[species];
    FieldSampler sampler(setup.fields, *this, source.rules->tier);
    Tally unseen;
    Buffer<Candidate> survivors;
    return sow_and_thin(sampler, setup.plan, source, area, unseen, survivors);
}

Buffer<Candidate> find_living(const Surroundings& around, const Plan& plan, const Layer& layer,
                              const Rect& area, Tally& tally) {
    FieldSampler sampler(around.setup.fields, around, layer.tier);
    Buffer<Candidate> candidates;
    candidates.reserve(static_cast<std::size_t>(std::min(layer.sown * hectares(area) * 10'500, 1e6)) + 64);
    std::vector<const SpeciesPlan*> by_density;
    for (const SpeciesId id : layer.species) {
        const SpeciesPlan& species = plan.species[id];
        const Species& rules = *species.rules;
        if (rules.parent || rules.remains || rules.pattern) {
            const std::size_t first = candidates.size();
            sow_in_place(around, species, area, candidates);
            Scorer(plan, sampler, area)
                .score_and_grow(candidates, first, rules.remains ? Scorer::Ages::known : Scorer::Ages::draw,
                                tally);
        } else if (species.ageing) {
            Buffer<Candidate> dead = sow_and_thin(sampler, plan, species, area, tally, candidates);
            // A `count` tries other densities, whose dead are not the world's.
            if (species.has_remains && &plan == &around.setup.plan)
                around.keep_dead(id, area, std::move(dead));
        } else {
            by_density.push_back(&species);
        }
    }
    sow_and_score(sampler, plan, by_density, area, tally, candidates);
    return candidates;
}

}  // namespace vegbake::impl
