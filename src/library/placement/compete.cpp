#include "placement/compete.h"

#include <bit>
#include <optional>

#include "core/vectorised.h"
#include "placement/obstacles.h"

namespace vegbake::impl {
namespace {

/// Few enough for them and their places to stay in the processor's cache.
constexpr std::size_t candidates_at_once = 256;

/// A candidate makes no claim in a wave once so many of its free places have not suited it.
constexpr int most_scorings = 4;

constexpr std::uint8_t is_lost = 1, has_no_claim = 2;

/// The places claimed in one wave.
struct Wave {
    Buffer<Candidate> moved;          ///< Each claimant as it would be there. The first wave needs no copies.
    Buffer<std::uint32_t> claimants;  ///< Their indices among the candidates, likewise.
    std::span<const Candidate> claims;
    std::vector<std::uint8_t> lost;
    std::optional<Obstacles> obstacles;

    [[nodiscard]] std::uint32_t claimant(std::uint32_t claim) const {
        return claimants.empty() ? claim : claimants[claim];
    }
};

/// A loser that tries another place.
struct Attempt {
    std::uint32_t claimant;
    RetryPlaces::Mask ruled_out;  ///< The places that are taken or were tried, this one too.
    std::uint16_t scorings;
};
constexpr RetryPlaces::Mask all_ruled_out = 0xffff;

struct Attempts {
    Buffer<Attempt> attempts;
    Buffer<Candidate> moved;  ///< Each as it would be there.

    void add(const Attempt& attempt, const Candidate& there) {
        attempts.push_back(attempt);
        moved.push_back(there);
    }
    void clear() {
        attempts.clear();
        moved.clear();
    }
};

class Competition {
public:
    Competition(const Plan& plan, const Layer& layer, const RetrySpirals& retries,
                std::span<const Candidate> candidates, std::span<const Stem> earlier, Scorer& scorer)
        : plan_(plan),
          layer_(layer),
          retries_(retries),
          scorer_(scorer),
          rescores_(scorer.depends_on_place(layer)),
          candidates_(candidates),
          earlier_(plan, layer, earlier, candidates.size()),
          states_(candidates.size()),
          waiting_(rescores_ ? layer.species.back() + 1 : 0) {}

    /// The wave's claims will be right within `area`.
    void run_wave(int number, const Rect& area) {
        Wave& wave = waves_[wave_ = number];
        if (number == 0) {
            wave.claims = candidates_;
            wave.lost.resize(candidates_.size());
            // Each kind of obstacle then finds them in the processor's cache.
            for_each_run(
                candidates_.size(), 16 * candidates_at_once, [&](std::size_t first, std::size_t count) {
                    earlier_.mark_blocked(candidates_.subspan(first, count), {&wave.lost[first], count});
                });
        } else {
            claim_places(wave, grown(area, layer_.retry_distance));
            remove_lost();
            if (wave.claims.empty()) return;
            evict_later_arrivals(wave.claims);
        }
        wave.obstacles.emplace(plan_, layer_, wave.claims, wave.lost);
        add_losers_of(wave);
    }

    void tally_losers(Tally& tally, bool alone) {
        if (tally.area.empty()) return;
        const Buffer<std::uint32_t> all = list_in(is_lost | has_no_claim);
        if (alone)
            return tally.lose_each(candidates_, all, {Outcome::Kind::crowded, layer_.species[0]},
                                   plan_.world->terrain.bounds);
        remove_lost();
        Buffer<Candidate> losers;
        for (const std::uint32_t i : all) {
            if (tally.area.contains(candidates_[i].at)) losers.push_back(candidates_[i]);
        }
        std::vector<std::optional<Blocker>> blockers(losers.size());
        for_each_obstacles([&](const Obstacles& some) { some.find_blockers(losers, blockers); });
        for (std::size_t i = 0; i < losers.size(); ++i) {
            const Candidate& loser = losers[i];
            // With none, it lost to a claim that was lost in turn.
            const Blocker blocker = blockers[i].value_or(Blocker{{Outcome::Kind::crowded, loser.species}});
            tally.lose(loser.species, loser.at, blocker.outcome, 1, blocker.at);
        }
    }

    [[nodiscard]] Buffer<Stem> winners_in(const Rect area) const {
        Buffer<Stem> stems(candidates_.size() + 1);
        Stem* next = stems.data();
        std::array<std::uint32_t, longest_batch> winners;
        for (const Wave& wave : waves_) {
            for_each_run(wave.claims.size(), winners.size(), [&](std::size_t first, std::size_t count) {
                const auto has_won = [lost = &wave.lost[first]](std::size_t i) { return lost[i] == 0; };
                const Candidate* const claims = &wave.claims[first];
                Stem* out = next;
                for (const std::uint32_t i :
                     std::span(winners).first(list_where(count, winners.data(), has_won))) {
                    prefetch_ahead(&claims[i]);
                    *out = stem_of(claims[i]);
                    out += area.contains(claims[i].at) ? 1 : 0;
                }
                next = out;
            });
        }
        stems.resize(next - stems.data());
        return stems;
    }

private:
    template <class Use>
    void for_each_obstacles(const Use& use) const {
        use(earlier_);
        for (const Wave& wave : waves_) {
            if (wave.obstacles) use(*wave.obstacles);
        }
    }

    /// The indices of the candidates in any of these states.
    [[nodiscard]] Buffer<std::uint32_t> list_in(std::uint8_t states) const {
        Buffer<std::uint32_t> found(states_.size());
        found.resize(list_where(states_.size(), found.data(), [all = states_.data(), states](std::size_t i) {
            return (all[i] & states) != 0;
        }));
        return found;
    }

    void add_losers_of(const Wave& wave) {
        if (wave.claimants.empty()) states_ = wave.lost;
        for (std::size_t i = 0; i < wave.claimants.size(); ++i) states_[wave.claimants[i]] = wave.lost[i];
    }

    void remove_lost() {
        for (Wave& wave : waves_) {
            if (wave.obstacles) wave.obstacles->remove_lost();
        }
    }

    void evict_later_arrivals(std::span<const Candidate> claims) {
        for (Wave& wave : waves_) {
            if (!wave.obstacles) continue;
            for (const std::uint32_t claim : wave.obstacles->evict(claims))
                states_[wave.claimant(claim)] = is_lost;
        }
    }

    /// Each loser that is at home in `area` claims the first place that is free and suits it, if any.
    void claim_places(Wave& wave, const Rect area) {
        Buffer<std::uint32_t> all = list_in(wave_ == wave_count - 1 ? is_lost | has_no_claim : is_lost);
        wave.moved.reserve(all.size());
        wave.claimants.reserve(all.size());
        for_each_run(all.size(), candidates_at_once, [&](std::size_t first, std::size_t count) {
            std::array<std::uint32_t, candidates_at_once> losers;
            const Candidate* const candidates = candidates_.data();
            const std::uint32_t* const indices = all.data();
            Candidate* const homes = homes_.data();
            std::uint8_t* const states = states_.data();
            std::size_t kept = 0;
            for (std::size_t i = first, last = all.size() - 1; i < first + count; ++i) {
                prefetch(&candidates[indices[std::min(i + 32, last)]]);
                homes[kept] = candidates[indices[i]];
                losers[kept] = indices[i];
                kept += area.contains(candidates[indices[i]].at) ? 1 : 0;
                states[indices[i]] = has_no_claim;  // Unless it makes one.
            }
            try_first_free({losers.data(), kept}, {homes, kept}, wave);
        });
        for (Attempts& attempts : waiting_) {
            while (!attempts.moved.empty()) score_attempts(attempts, wave);
        }
        wave.claims = wave.moved;
        wave.lost.resize(wave.moved.size());
    }

    void try_first_free(std::span<const std::uint32_t> losers, std::span<const Candidate> homes, Wave& wave) {
        const std::size_t count = losers.size();
        const std::span tries = std::span(tries_).first(count);
        std::array<RetryPlaces::Mask, candidates_at_once> taken;
        retries_.open(homes, wave_, tries.data(), taken.data());
        for_each_obstacles([&](const Obstacles& obstacles) {
            obstacles.mask_blocked(homes, tries, {taken.data(), count});
        });
        std::array<std::uint32_t, candidates_at_once> hopeful;
        const auto has_room = [&taken](std::size_t i) { return taken[i] != all_ruled_out; };
        const std::span trying = std::span(hopeful).first(list_where(count, hopeful.data(), has_room));
        if (!rescores_) {
            const std::size_t first = wave.moved.size();
            wave.moved.resize(first + trying.size());
            wave.claimants.resize(first + trying.size());
            Candidate* there = wave.moved.data() + first;
            std::uint32_t* claimant = wave.claimants.data() + first;
            for (const std::uint32_t i : trying) {
                *there = homes[i];
                (there++)->at = tries[i].place(std::countr_one(taken[i]));
                *claimant++ = losers[i];
            }
            return;
        }
        for (const std::uint32_t i : trying) {
            Attempts& waiting = waiting_[homes[i].species];
            const int place = std::countr_one(taken[i]);
            waiting.add({losers[i], static_cast<RetryPlaces::Mask>(taken[i] | 1U << place), 1}, homes[i]);
            waiting.moved.back().at = tries[i].place(place);
            if (waiting.moved.size() >= longest_batch) score_attempts(waiting, wave);
        }
    }

    void try_next(const Attempt& failed, Attempts& waiting) const {
        if (failed.scorings == most_scorings || failed.ruled_out == all_ruled_out) return;
        const auto place = static_cast<unsigned>(std::countr_one(failed.ruled_out));
        const Candidate& home = candidates_[failed.claimant];
        waiting.add({failed.claimant, static_cast<RetryPlaces::Mask>(failed.ruled_out | 1U << place),
                     static_cast<std::uint16_t>(failed.scorings + 1)},
                    home);
        waiting.moved.back().at = retries_.place(home, wave_, place);
    }

    /// An attempt becomes a claim if the place suits the candidate, and has room for the size that it gives.
    /// Otherwise the candidate waits again, with its next place.
    void score_attempts(Attempts& waiting, Wave& wave) {
        std::swap(waiting, scored_);
        waiting.clear();
        Tally unseen;
        scorer_.score_and_grow(scored_.moved, 0, Scorer::Ages::known, unseen);
        const auto claim = [&](const Attempt& attempt, const Candidate& there) {
            wave.claimants.push_back(attempt.claimant);
            wave.moved.push_back(there);
        };
        changed_.clear();
        auto suited = scored_.moved.begin();
        for (const Attempt& attempt : scored_.attempts) {
            const Candidate& home = candidates_[attempt.claimant];
            if (suited == scored_.moved.end() || suited->id != home.id) {
                try_next(attempt, waiting);
            } else if (suited->scale > home.scale || suited->yaw != home.yaw) {
                changed_.add(attempt, *suited++);
            } else {
                claim(attempt, *suited++);
            }
        }
        if (changed_.moved.empty()) return;
        std::vector<std::uint8_t> blocked(changed_.moved.size());
        for_each_obstacles([&](const Obstacles& some) { some.mark_blocked(changed_.moved, blocked); });
        for (std::size_t i = 0; i < blocked.size(); ++i) {
            if (blocked[i] != 0) {
                try_next(changed_.attempts[i], waiting);
            } else {
                claim(changed_.attempts[i], changed_.moved[i]);
            }
        }
    }

    const Plan& plan_;
    const Layer& layer_;
    const RetrySpirals& retries_;
    Scorer& scorer_;
    bool rescores_;
    std::span<const Candidate> candidates_;
    Obstacles earlier_;
    std::array<Wave, wave_count> waves_;
    int wave_ = 0;                      ///< The one under way.
    std::vector<std::uint8_t> states_;  ///< By candidate; 0 while it holds a place.

    // For one run of losers. They are kept off the stack, since scoring may grow an earlier layer.
    Buffer<Candidate> homes_ = Buffer<Candidate>(candidates_at_once);
    Buffer<RetryPlaces> tries_ = Buffer<RetryPlaces>(candidates_at_once);
    /// By species, since fields are sampled for one at a time: those that wait until they fill a batch.
    std::vector<Attempts> waiting_;
    Attempts scored_, changed_;
};

}  // namespace

Buffer<Stem> compete(const Plan& plan, const Layer& layer, const RetrySpirals& retries, const Rect& area,
                     std::span<const Candidate> candidates, std::span<const Stem> earlier, Scorer& scorer,
                     Tally& tally) {
    Competition competition(plan, layer, retries, candidates, earlier, scorer);
    const Rect known = grown(area, tally.area.empty() ? 0 : layer.tally_margin());
    for (int wave = 0; wave < wave_count; ++wave)
        competition.run_wave(wave, grown(known, layer.margin_of(wave)));
    // A species with the ground to itself need not search for who crowded it.
    competition.tally_losers(tally, layer.species.size() == 1 && earlier.empty() &&
                                        layer.largest.key_cell == 0 && tally.fates == nullptr);
    return competition.winners_in(area);
}

}  // namespace vegbake::impl
