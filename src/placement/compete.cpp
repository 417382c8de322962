#include "placement/compete.h"

#include <bit>
#include <numeric>
#include <tuple>

#include "core/error.h"
#include "placement/room.h"

namespace vegbake::impl {
namespace {

/// Size, then age, then chance. Priority has put the candidate in its layer already.
std::int32_t rank_of(const Candidate& candidate) {
    // A float's exponent and first seven bits: 12 bits that follow the radius to within 1%.
    const std::uint32_t size = (std::bit_cast<std::uint32_t>(static_cast<float>(candidate.radius + 1)) >> 16) - (127 << 7);
    return static_cast<std::int32_t>(size << 19 | std::uint32_t{candidate.age} << 11 | candidate.id >> 53);
}

class Competition {
public:
    Competition(const Plan& plan, const Layer& layer, std::vector<Candidate> candidates,
                std::span<const Plant> earlier, Scorer& scorer)
        : plan_(plan), layer_(layer), scorer_(scorer), room_(plan, layer, earlier), waiting_(std::move(candidates)) {
        standing_.reserve(waiting_.size());
    }

    /// The wave's winners will be right within `area`.
    void run_wave(int wave, const Rect& area) {
        if (wave > 0) {
            const Rect homes = grown(area, layer_.contact + layer_.stray);
            keep_where(waiting_, [&](const Candidate& candidate, std::size_t) { return homes.contains(candidate.at); });
        }
        if (waiting_.empty()) return;
        room_.stand(standing_);
        find_places(wave);
        if (wave > 0) score_claims();
        settle_claims();
    }

    std::vector<Candidate> finish(Tally& tally, bool alone) {
        for (const Candidate& loser : waiting_) {
            if (!tally.area.contains(loser.at)) continue;
            const Room::Blocker blocker = alone ? Room::Blocker{{Outcome::Kind::crowded, loser.species}} : room_.blocker_of(loser);
            tally.lose(loser.species, loser.at, blocker.outcome, 1, blocker.at);
        }
        return std::move(standing_);
    }

private:
    /// Fills `places_` with one try of each candidate that is still `looking_`.
    void try_places(int wave, int attempt) {
        const bool at_home = attempt == 0 && (wave == 0 || wave == wave_count - 1);
        const Rect terrain = plan_.world->terrain.bounds;
        places_.resize(looking_.size());
        std::size_t count = 0;
        for (const std::int32_t i : looking_) {
            const Candidate& candidate = waiting_[i];
            Point at = candidate.at;
            if (!at_home) {
                const std::uint64_t hash = draw(candidate.id, Draw::tries, wave * 16 + attempt);
                const std::int32_t stray = plan_.species[candidate.species].stray;
                const std::uint64_t choices = 2 * stray + 1;
                at.x += static_cast<std::int32_t>((hash >> 32) * choices >> 32) - stray;
                at.z += static_cast<std::int32_t>((hash & 0xffffffff) * choices >> 32) - stray;
            }
            places_[count] = {at.x, at.z, candidate.radius, i};
            count += terrain.contains(at);
        }
        places_.resize(count);
    }

    /// Each candidate claims the first free place that it tries.
    void find_places(int wave) {
        looking_.resize(waiting_.size());
        std::iota(looking_.begin(), looking_.end(), 0);
        marks_.assign(waiting_.size(), 0);
        found_.resize(waiting_.size());
        const int tries = layer_.stray > 0 ? tries_by_wave[wave] : 1;
        for (int attempt = 0; attempt < tries && !looking_.empty(); ++attempt) {
            try_places(wave, attempt);
            room_.keep_free(places_, waiting_);
            std::uint8_t* const marks = marks_.data();
            for (const Circle& place : places_) {
                found_[place.rank] = {place.x, place.z};
                marks[place.rank] = 1;
            }
            keep_where(looking_, [&](std::int32_t i, std::size_t) { return marks[i] == 0; });
        }
        claims_.resize(waiting_.size() + 1);
        std::size_t count = 0;
        for (std::uint32_t i = 0; i < waiting_.size(); ++i) {
            Candidate& claim = claims_[count] = waiting_[i];
            claim.at = found_[i];
            claim.tag = i;
            count += marks_[i];
        }
        claims_.resize(count);
    }

    /// The new place must suit the candidate too, and have room for the size that it gives.
    void score_claims() {
        Tally unseen;
        scorer_.score_and_grow(claims_, unseen);
        places_.clear();
        marks_.assign(claims_.size(), 1);
        for (std::int32_t i = 0; i < static_cast<std::int32_t>(claims_.size()); ++i) {
            const Candidate& claim = claims_[i];
            if (claim.scale <= waiting_[claim.tag].scale) continue;
            places_.push_back({claim.at.x, claim.at.z, claim.radius, i});
            marks_[i] = 0;
        }
        if (places_.empty()) return;
        room_.keep_free(places_, claims_);
        for (const Circle& place : places_) marks_[place.rank] = 1;
        keep_where(claims_, [&](const Candidate&, std::size_t i) { return marks_[i] != 0; });
    }

    template <class CircleOf>
    void mark_outranked(const CircleOf& circle_of, std::vector<std::uint8_t>& marks) {
        places_.resize(claims_.size());
        for (std::size_t i = 0; i < claims_.size(); ++i) {
            places_[i] = circle_of(claims_[i]);
            places_[i].rank = rank_of(claims_[i]);
        }
        tree_.build(places_);
        marks.resize(claims_.size());
        tree_.mark_outranked(
            [&](std::uint32_t a, std::uint32_t b) {
                return std::tie(claims_[a].id, claims_[a].species) <= std::tie(claims_[b].id, claims_[b].species);
            },
            marks);
    }

    void settle_claims() {
        mark_outranked([](const Candidate& claim) { return Circle{claim.at.x, claim.at.z, claim.radius}; }, marks_);
        if (layer_.bulk.key_cell > 0) {
            mark_outranked([&](const Candidate& claim) { return key_circle(*plan_.world, claim.species, claim.at); },
                           key_marks_);
            for (std::size_t i = 0; i < claims_.size(); ++i) marks_[i] |= key_marks_[i];
        }
        keep_where(claims_, [marks = marks_.data()](const Candidate&, std::size_t i) { return marks[i] == 0; });

        // The room points into `standing_`.
        ensure(standing_.size() + claims_.size() <= standing_.capacity(), "more plants than candidates");
        standing_.insert(standing_.end(), claims_.begin(), claims_.end());
        marks_.assign(waiting_.size(), 0);
        std::uint8_t* const marks = marks_.data();
        for (const Candidate& winner : claims_) marks[winner.tag] = 1;
        keep_where(waiting_, [&](const Candidate&, std::size_t i) { return marks[i] == 0; });
    }

    const Plan& plan_;
    const Layer& layer_;
    Scorer& scorer_;
    Room room_;
    std::vector<Candidate> waiting_, claims_, standing_;

    // Kept between waves for their memory alone.
    Quadtree tree_;
    std::vector<std::int32_t> looking_;
    std::vector<Circle> places_;
    std::vector<Point> found_;
    std::vector<std::uint8_t> marks_, key_marks_;
};

}  // namespace

std::vector<Candidate> compete(const Plan& plan, const Layer& layer, const Rect& area,
                               std::vector<Candidate> candidates, std::span<const Plant> earlier,
                               Scorer& scorer, Tally& tally) {
    Competition competition(plan, layer, std::move(candidates), earlier, scorer);
    for (int wave = 0; wave < wave_count; ++wave) competition.run_wave(wave, grown(area, layer.margin_after(wave)));
    // A species with the ground to itself need not search for who crowded it.
    const bool alone = layer.species.size() == 1 && earlier.empty() && layer.bulk.key_cell == 0 && tally.fates == nullptr;
    return competition.finish(tally, alone);
}

}  // namespace vegbake::impl
