#include "placement/score.h"

#include <cmath>
#include <limits>

#include "core/error.h"
#include "fields/habitat.h"

namespace vegbake::impl {
namespace {

Outcome outcome_of(Outcome::Kind kind, std::size_t detail) {
    return {kind, static_cast<std::uint16_t>(detail)};
}

}  // namespace

Scorer::Scorer(const Plan& plan, FieldSampler& sampler, const Rect& ground)
    : plan_(plan), fields_(sampler), ground_(ground) {
    const Raster& heights = plan.world->maps[heightmap_id].raster;
    has_holes_ = heights.type == SampleType::f32 || heights.nodata.has_value();
}

void Scorer::close_gaps() {
    if (lost_ == 0) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        const bool lives = !std::isnan(draws_[i]);
        batch_[kept] = batch_[i];
        draws_[kept] = draws_[i];
        chances_[kept] = chances_[i];
        viabilities_[kept] = viabilities_[i];
        kept += lives;
    }
    batch_ = batch_.first(kept);
    for (Buffer<double>* column : {&draws_, &chances_, &viabilities_}) column->resize(kept);
    lost_ = 0;
}

template <class Fails>
void Scorer::drop(Outcome outcome, const Fails fails) {
    failed_.resize(batch_.size() + 1);
    std::uint32_t* const failed = failed_.data();
    std::size_t count = 0;
    for (std::uint32_t i = 0, size = static_cast<std::uint32_t>(batch_.size()); i < size; ++i) {
        failed[count] = i;
        count += fails(i);
    }
    tally_->lose_each(batch_, {failed, count}, outcome);
    for (std::size_t i = 0; i < count; ++i) draws_[failed[i]] = std::numeric_limits<double>::quiet_NaN();
    lost_ += count;
    if (3 * lost_ > batch_.size()) {
        close_gaps();
        fields_.move_to(batch_);
    }
}

template <class Fails>
void Scorer::drop_if_alive(Outcome outcome, const Fails& fails) {
    drop(outcome, [&](std::size_t i) {
        return static_cast<int>(fails(i)) & static_cast<int>(!std::isnan(draws_[i]));
    });
}

void Scorer::drop_unlucky(Outcome outcome) {
    drop(outcome, [draws = draws_.data(), chances = chances_.data(), viabilities = viabilities_.data()](
                      std::size_t i) { return draws[i] >= chances[i] * viabilities[i]; });
}

void Scorer::score(const SpeciesPlan& species) {
    const Species& rules = *species.rules;
    FieldSampler& sampler = fields_.sampler();
    if (has_holes_) {
        const std::span<const double> heights = sampler.heights();
        const std::span<const Vec2> rises = sampler.gradients();
        drop_if_alive({Outcome::Kind::hole},
                      [&](std::size_t i) { return std::isnan(heights[i] + rises[i].x + rises[i].z); });
    }
    if (rules.presence && !batch_.empty()) {
        sample_presence(sampler, rules, chances_);
        drop_unlucky({Outcome::Kind::absent});
    }
    for (std::size_t k = 0; k < rules.viability.size() && !batch_.empty(); ++k) {
        multiply_by_response(rules.viability[k].response, sampler.values(rules.viability[k].field),
                             viabilities_);
        drop_unlucky(outcome_of(Outcome::Kind::viability, k));
    }
    for (const SpeciesId rival : species.rivals) {
        if (batch_.empty()) break;
        multiply_by_share(sampler, rules, plan_.world->species[rival], viabilities_, chances_);
        drop_unlucky({Outcome::Kind::contest, rival});
    }
    const Range lone_ages{rules.age.initial.low / rules.age.max,
                          (rules.age.initial.high + species.steps) / rules.age.max};
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        Candidate& candidate = batch_[i];
        candidate.viability = viability_code(viabilities_[i]);
        if (!candidate.has_age) candidate.age = encode_share(mix(lone_ages, age_draw(candidate.id)));
    }
    for (std::size_t k = 0; k < rules.density.by.size() && !batch_.empty(); ++k) {
        fields_.multiply(species, batch_, {&rules.density.by[k], 1}, species.key_for(Purpose::density),
                         chances_);
        drop_unlucky(outcome_of(Outcome::Kind::density, k));
    }
}

void Scorer::grow(const SpeciesPlan& species) {
    const Species& rules = *species.rules;
    if (batch_.empty()) return;
    if (species.scales.low == species.scales.high && rules.scale.by.empty()) {
        for (Candidate& candidate : batch_) candidate.radius = species.radius;
        return;
    }
    factors_.assign(batch_.size(), 1);
    fields_.multiply(species, batch_, rules.scale.by, species.key_for(Purpose::scale), factors_);
    for (std::size_t i = 0; i < batch_.size(); ++i) {
        Candidate& candidate = batch_[i];
        factors_[i] *= species.scale_by_age(candidate.age, size_draw(candidate.id));
        candidate.scale = species.scale_code(factors_[i]);
        candidate.radius = species.grown(rules.radius, candidate.scale);
    }
    if (species.scales.low <= 0)
        drop_if_alive({Outcome::Kind::scale}, [&](std::size_t i) { return factors_[i] <= 0; });
}

void Scorer::keep_clear(const SpeciesPlan& species) {
    const Species& rules = *species.rules;
    for (std::size_t k = 0; k < rules.keep_clear.size() && !batch_.empty(); ++k) {
        const Clearance& clearance = rules.keep_clear[k];
        const std::span<const double> distances = fields_.sampler().values(clearance.distance);
        drop_if_alive(outcome_of(Outcome::Kind::keep_clear, k), [&](std::size_t i) {
            const double trunk = rules.trunk_radius * decode_scale(batch_[i].scale, species.scale_unit);
            return !(distances[i] > 0 && distances[i] >= clearance.metres + trunk);
        });
    }
}

bool Scorer::depends_on_place(const Layer& layer) const {
    return has_holes_ || std::any_of(layer.species.begin(), layer.species.end(), [&](SpeciesId id) {
               const Species& rules = *plan_.species[id].rules;
               return rules.presence || !rules.viability.empty() || !plan_.species[id].rivals.empty() ||
                      !rules.density.by.empty() || !rules.scale.by.empty() || !rules.keep_clear.empty();
           });
}

void Scorer::score_and_grow(Buffer<Candidate>& candidates, std::size_t first, Tally& tally) {
    tally_ = &tally;
    Candidate* end = candidates.data() + first;
    for_each_batch(std::span(candidates).subspan(first), [&](std::span<Candidate> batch) {
        const SpeciesPlan& species = plan_.species[batch[0].species];
        batch_ = batch;
        draws_.resize(batch.size());
        for (std::size_t i = 0; i < batch.size(); ++i) {
            ensure(ground_.contains(batch[i].at), "a candidate lies beyond its layer's margin");
            draws_[i] = life_draw(batch[i].id) * species.sown_share;
        }
        chances_.assign(batch.size(), 1);
        viabilities_.assign(batch.size(), 1);
        fields_.move_to(batch);

        score(species);
        grow(species);
        keep_clear(species);

        close_gaps();
        end = end == batch_.data() ? end + batch_.size() : std::copy(batch_.begin(), batch_.end(), end);
    });
    candidates.resize(end - candidates.data());
}

}  // namespace vegbake::impl
