#include "placement/score.h"

#include <cmath>
#include <limits>
#include <utility>

#include "core/error.h"
#include "core/vectorised.h"
#include "fields/habitat.h"
#include "fields/meshes.h"
#include "placement/lengths.h"
#include "placement/sow.h"

namespace vegbake::impl {
namespace {

Outcome outcome_of(Outcome::Kind kind, std::size_t detail) {
    return {kind, static_cast<std::uint16_t>(detail)};
}

}  // namespace

Scorer::Scorer(const Plan& plan, FieldSampler& sampler, const Rect& ground)
    : plan_(plan), fields_(sampler), ground_(ground), has_holes_(sampler.terrain_may_have_holes()) {}

void Scorer::close_gaps() {
    if (lost_ == 0) return;
    std::uint32_t* const living = indices_.data();
    double *const draws = draws_.data(), *const chances = chances_.data(),
                  *const viabilities = viabilities_.data();
    Candidate* const batch = batch_.data();
    const std::size_t kept =
        list_where(batch_.size(), living, [draws](std::size_t i) { return !std::isnan(draws[i]); });
    for (std::size_t i = 0; i < kept; ++i) {
        const std::uint32_t from = living[i];
        batch[i] = batch[from];
        draws[i] = draws[from];
        chances[i] = chances[from];
        viabilities[i] = viabilities[from];
    }
    batch_ = batch_.first(kept);
    for (Buffer<double>* column : {&draws_, &chances_, &viabilities_}) column->resize(kept);
    lost_ = 0;
}

template <class Fails>
void Scorer::drop(std::optional<Outcome> outcome, const Fails fails) {
    const std::span failed(indices_.data(), list_where(batch_.size(), indices_.data(), fails));
    if (failed.empty()) return;
    if (outcome) tally_->lose_each(batch_, failed, *outcome, batch_ground_);
    for (const std::uint32_t i : failed) draws_[i] = std::numeric_limits<double>::quiet_NaN();
    lost_ += failed.size();
    if (3 * lost_ > batch_.size()) {
        close_gaps();
        fields_.narrow_to({indices_.data(), batch_.size()});
    }
}

template <class Fails>
void Scorer::drop_if_alive(Outcome outcome, const Fails& fails) {
    drop(outcome, [fails, draws = draws_.data()](std::size_t i) {
        return (static_cast<int>(fails(i)) & static_cast<int>(!std::isnan(draws[i]))) != 0;
    });
}

void Scorer::drop_unlucky(std::optional<Outcome> outcome) {
    drop(outcome, [draws = draws_.data(), chances = chances_.data(), viabilities = viabilities_.data()](
                      std::size_t i) { return draws[i] >= chances[i] * viabilities[i]; });
}

void Scorer::draw_ages(const SpeciesPlan& species) {
    if (std::exchange(ageless_, false)) draw_lone_ages(species, batch_);
}

void Scorer::note_viabilities(std::span<const double> viabilities) {
    set_each(
        batch_, [=](std::size_t i) { return viability_steps(viabilities[i]); },
        [](Candidate& one, std::int32_t steps) { one.viability = static_cast<std::uint8_t>(steps); });
}

void Scorer::multiply_by_density_factor(const SpeciesPlan& species, std::size_t index, Range within) {
    const std::optional<double> constant = species.constant_factors[index];
    factors_.assign(batch_.size(), constant.value_or(1));
    if (!constant) fields_.multiply(species, batch_, {&species.rules->density.by[index], 1}, 0, factors_);
    fill_each(std::span(chances_),
              [within, chances = chances_.data(), factors = factors_.data()](std::size_t i) {
                  return chances[i] * min_of(max_of(factors[i], within.low), within.high);
              });
}

/// Presence, and whatever factors raise above 1, say what the rules ask for. The funnel starts after them.
void Scorer::drop_unasked(const SpeciesPlan& species) {
    const Species& rules = *species.rules;
    if (rules.presence) sample_presence(fields_.sampler(), rules, chances_);
    for (std::size_t k = 0; k < rules.density.by.size() && species.boost > 1; ++k) {
        const Factor& factor = rules.density.by[k];
        if (factor_range(factor.response).high <= 1) continue;
        if (std::holds_alternative<OfPlant>(plan_.world->fields[factor.field].source)) {
            draw_ages(species);
            factors_.resize(batch_.size());
            sample_viability(fields_.sampler(), rules, factors_);
            note_viabilities(factors_);
        }
        multiply_by_density_factor(species, k, {1, unbounded});
    }
    if (rules.presence || species.boost > 1) drop_unlucky(std::nullopt);
}

void Scorer::score(const SpeciesPlan& species) {
    const Species& rules = *species.rules;
    FieldSampler& sampler = fields_.sampler();
    drop_unasked(species);
    if (has_holes_ && !batch_.empty()) {
        const std::span<const double> heights = heights_under(sampler, *species.rules);
        const std::span<const Vec2> rises = gradients_under(sampler, *species.rules);
        drop_if_alive({Outcome::Kind::hole},
                      [&](std::size_t i) { return std::isnan(heights[i] + rises[i].x + rises[i].z); });
    }
    for (std::size_t k = 0; k < rules.viability.size() && !batch_.empty(); ++k) {
        // After the first, a factor that changes nothing can lose none.
        if (multiply_by_factor(sampler, rules.viability[k], viabilities_) || k == 0)
            drop_unlucky(outcome_of(Outcome::Kind::viability, k));
    }
    for (const SpeciesId rival : species.rivals) {
        if (batch_.empty()) break;
        multiply_by_share(sampler, rules, plan_.world->species[rival], viabilities_, chances_);
        drop_unlucky(Outcome{Outcome::Kind::contest, rival});
    }
    draw_ages(species);
    if (!rules.viability.empty() || species.boost > 1) note_viabilities(viabilities_);
    for (std::size_t k = 0; k < rules.density.by.size() && !batch_.empty(); ++k) {
        multiply_by_density_factor(species, k, {0, 1});
        drop_unlucky(outcome_of(Outcome::Kind::density, k));
    }
    if (species.base * species.boost > species.cap)
        drop_if_alive({Outcome::Kind::capped},
                      [batch = batch_, cap = species.cap](std::size_t i) { return batch[i].arrival >= cap; });
}

void Scorer::grow(const SpeciesPlan& species) {
    const Species& rules = *species.rules;
    if (batch_.empty()) return;
    if (species.scales.low == species.scales.high && rules.scale.by.empty()) {
        const std::uint16_t scale = species.scale_code(species.scales.high);
        for (Candidate& candidate : batch_) {
            candidate.scale = scale;
            candidate.radius = species.radius;
        }
        return;
    }
    factors_.assign(batch_.size(), 1);
    fields_.multiply(species, batch_, rules.scale.by, species.key_for(Purpose::scale), factors_);
    const std::span<Candidate> batch = batch_;
    double* const scales = factors_.data();
    std::array<double, longest_batch> draws;
    fill_each(std::span(draws).first(batch.size()),
              [batch](std::size_t i) { return size_draw(batch[i].id); });
    for (std::size_t i = 0; i < batch.size(); ++i) scales[i] *= species.scale_by_age(batch[i].age, draws[i]);
    // The codes go through memory as wide numbers, since narrow ones would make the loop too long to
    // vectorise.
    std::array<std::uint64_t, longest_batch> codes;
    fill_each(std::span(codes).first(batch.size()),
              [scales, range = species.scales, unit = species.scale_unit](std::size_t i) {
                  return wide_scale_code(min_of(max_of(scales[i], range.low), range.high), unit);
              });
    std::uint32_t* const radii = indices_.data();
    fill_each(std::span(radii, batch.size()),
              [&codes, radius = rules.radius, unit = species.scale_unit](std::size_t i) {
                  return grown_radius(radius, codes[i], unit);
              });
    for (std::size_t i = 0; i < batch.size(); ++i) {
        batch[i].scale = static_cast<std::uint16_t>(codes[i]);
        batch[i].radius = static_cast<std::int32_t>(radii[i]);
    }
    if (species.scales.low <= 0)
        drop_if_alive({Outcome::Kind::scale}, [&](std::size_t i) { return factors_[i] <= 0; });
}

/// Only competition sees a candidate's radius, so that is all that soft spacing needs to change.
void Scorer::soften(const SpeciesPlan& species) {
    const Species& rules = *species.rules;
    if (rules.soft_radius <= 0) return;
    for (Candidate& candidate : batch_) {
        const std::uint64_t hash = draw(candidate.id, Draw::softness);
        const double share = unit_low(hash) < rules.soft_share ? unit_high(hash) : 0;
        candidate.radius = species.grown(mix(rules.radius, rules.soft_radius, share), candidate.scale);
    }
}

void Scorer::keep_clear(const SpeciesPlan& species) {
    const Species& rules = *species.rules;
    const double widest =
        rules.trunk_radius * decode_scale(species.scale_code(species.scales.high), species.scale_unit);
    for (std::size_t k = 0; k < rules.keep_clear.size() && !batch_.empty(); ++k) {
        const Clearance& clearance = rules.keep_clear[k];
        const double enough = std::max(clearance.metres + widest, to_metres(1));
        const Interval known =
            species.half_length > 0 ? Interval{} : fields_.sampler().bounds_on(clearance.distance);
        if (!known.holes && known.low >= enough) continue;
        const std::vector<double> along = species.half_length > 0
                                              ? least_along(fields_, species, batch_, clearance.distance)
                                              : std::vector<double>();
        const std::span<const double> distances =
            along.empty() ? fields_.sampler().values(clearance.distance) : along;
        if (count_where(distances, [enough](double metres) { return !(metres >= enough); }) == 0) continue;
        drop_if_alive(outcome_of(Outcome::Kind::keep_clear, k), [&](std::size_t i) {
            const double trunk = rules.trunk_radius * decode_scale(batch_[i].scale, species.scale_unit);
            return !(distances[i] > 0 && distances[i] >= clearance.metres + trunk);
        });
    }
}

void Scorer::score_and_grow(Buffer<Candidate>& candidates, std::size_t first, Ages ages, Tally& tally) {
    tally_ = &tally;
    Candidate* end = candidates.data() + first;
    for_each_batch(std::span(candidates).subspan(first), [&](std::span<Candidate> batch) {
        const SpeciesPlan& species = plan_.species[batch[0].species];
        batch_ = batch;
        draws_.resize(batch.size());
        indices_.resize(batch.size());
        ageless_ = ages == Ages::draw;
        fill_each(std::span(draws_),
                  [batch, step = 1 / species.base](std::size_t i) { return batch[i].arrival * step; });
        for (Buffer<double>* column : {&chances_, &viabilities_}) {
            column->resize(batch.size());
            fill_each(std::span(*column), [](std::size_t) { return 1.0; });
        }
        fields_.move_to(batch);
        batch_ground_ = fields_.sampler().bounds();
        ensure(intersection(batch_ground_, ground_) == batch_ground_,
               "a candidate lies beyond its layer's margin");

        score(species);
        grow(species);
        soften(species);
        if (species.half_length > 0 && !batch_.empty()) turn_lengthwise(fields_, species, batch_);
        keep_clear(species);

        close_gaps();
        end = end == batch_.data() ? end + batch_.size() : std::copy(batch_.begin(), batch_.end(), end);
    });
    candidates.resize(end - candidates.data());
}

}  // namespace vegbake::impl
