#include "placement/deaths.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <utility>

#include "core/error.h"
#include "core/point_grid.h"
#include "world/limits.h"

namespace vegbake::impl {
namespace {

constexpr std::uint32_t no_killer = UINT32_MAX;

/// Two plants that cannot both live, as indices.
struct Conflict {
    std::uint32_t earlier, later;
};

struct SizedPlant {
    Vec2 at;
    double scale;
    std::uint32_t index;
};

PointGrid<SizedPlant> grid_of(const CohortPlan& plan, std::span<const Candidate> plants) {
    Rect ground;
    for (const Candidate& plant : plants) ground = hull(ground, rect_at(plant.at));
    std::vector<SizedPlant> sized(plants.size());
    for (std::uint32_t i = 0; i < plants.size(); ++i)
        sized[i] = {to_metres(plants[i].at) - to_metres(Point{ground.x0, ground.z0}),
                    plan.scale_of(plants[i]), i};
    // The squares are no more than the plants, however short the range.
    const double width = to_metres(ground.width()), depth = to_metres(ground.depth());
    const auto count = static_cast<double>(plants.size());
    return {sized,
            {width, depth},
            std::max({plan.kill_range / 4, std::sqrt(width * depth / count), (width + depth) / count})};
}

bool arrives_before(const Candidate& a, const Candidate& b) {
    return std::tie(a.arrival, a.id) < std::tie(b.arrival, b.id);
}

/// A pair conflicts within `kill_radius` times the difference of its scales: surely within a third of that,
/// and with a chance that falls to nothing at the whole.
std::vector<Conflict> find_conflicts(const CohortPlan& plan, std::span<const Candidate> plants) {
    std::vector<Conflict> conflicts;
    const PointGrid<SizedPlant> grid = grid_of(plan, plants);
    for (const SizedPlant& large : grid.entries()) {
        const double furthest = plan.kill_radius * (large.scale - plan.least_scale);
        grid.for_each_near(large.at, furthest, [&](const SizedPlant& lesser) {
            const Vec2 apart = large.at - lesser.at;
            const double squared = dot(apart, apart);
            const double most = plan.kill_radius * max_of(large.scale - lesser.scale, 0);
            if (squared >= most * most) return;
            const Candidate &a = plants[large.index], &b = plants[lesser.index];
            const double drawn = most * mix(1.0 / 3, 1, unit_high(derive(a.id, b.id)));
            if (squared >= drawn * drawn) return;
            conflicts.push_back(arrives_before(a, b) ? Conflict{large.index, lesser.index}
                                                     : Conflict{lesser.index, large.index});
        });
    }
    return conflicts;
}

/// For each plant, the largest living one that it dies of, or `no_killer`.
///
/// In each pass a plant dies of an earlier one that lived in the pass before. Odd passes kill too many and
/// even ones too few, so whatever kills in the last pass is alive after it.
std::vector<std::uint32_t> find_killers(const CohortPlan& plan, std::span<const Candidate> plants) {
    static_assert(death_passes % 2 == 0);
    std::vector<std::uint32_t> killers(plants.size(), no_killer);
    if (plants.empty()) return killers;
    const std::vector<Conflict> conflicts = find_conflicts(plan, plants);
    std::vector<std::uint8_t> alive(plants.size(), 1), next;
    for (int pass = 1; pass < death_passes; ++pass) {
        next.assign(plants.size(), 1);
        for (const auto [earlier, later] : conflicts)
            next[later] &= static_cast<std::uint8_t>(alive[earlier] ^ 1);
        alive.swap(next);
    }
    const auto weight = [&](std::uint32_t i) { return std::pair(plan.scale_of(plants[i]), plants[i].id); };
    for (const auto [earlier, later] : conflicts) {
        if (alive[earlier] != 0 && (killers[later] == no_killer || weight(earlier) > weight(killers[later])))
            killers[later] = earlier;
    }
    return killers;
}

// A trial is known by its crowd: the plants that are sown within the kill range of a spot.
constexpr std::array<double, 5> trial_crowds{4, 12, 36, 108, 324};
/// A trial is read off when these shares of its cohorts have arrived. The first trial uses them all.
constexpr std::array<double, 5> trial_stops{0.08, 0.25, 0.5, 0.72, 1};
using TrialSurvival = std::array<double, trial_stops.size()>;

TrialSurvival run_trial(const CohortPlan& plan, double crowd) {
    // Members share their cohort's fate, so it is the cohorts that must be many. A sparse trial has few
    // deaths.
    const double plants =
        std::clamp(2000 * plan.typical_members, 16'000.0, 120'000.0) * std::min(crowd / 16, 1.0);
    const int cohorts = ceil_to_int(plants / plan.mean_members);
    const std::int32_t side = to_units(plan.kill_range * std::sqrt(cohorts * plan.mean_members * pi / crowd));
    const std::int32_t extent = to_units_up(plan.extent);

    Buffer<Candidate> sown;
    std::array<std::size_t, trial_stops.size()> ends{};
    for (int i = 0; i < cohorts; ++i) {
        const std::uint64_t id = derive(std::bit_cast<std::uint64_t>(crowd), i);
        const Point at{floor_to_int(unit_high(id) * side), floor_to_int(unit_low(id) * side)};
        // Steps of the golden ratio give every stretch of arrivals an even mix of ages.
        const double age = unit_high(0x9e3779b97f4a7c15ULL * static_cast<std::uint64_t>(i));
        sow_cohort(plan, {.at = at, .id = id, .arrival = static_cast<float>(i + 1)}, age,
                   grown(rect_at(at), extent), sown);
        for (std::size_t k = 0; k < ends.size(); ++k) {
            if (i < trial_stops[k] * cohorts) ends[k] = sown.size();
        }
    }
    for (Candidate& plant : sown)
        plant.at = {(plant.at.x % side + side) % side, (plant.at.z % side + side) % side};

    const std::vector<std::uint32_t> killers = find_killers(plan, sown);
    const Rect inside = grown({0, 0, side, side}, -to_units(plan.kill_range));
    TrialSurvival shares{};
    double counted = 0, living = 0;
    for (std::size_t k = 0, i = 0; k < ends.size(); ++k) {
        for (; i < ends[k]; ++i) {
            if (!inside.contains(sown[i].at)) continue;
            ++counted;
            living += killers[i] == no_killer ? 1 : 0;
        }
        shares[k] = counted > 0 ? living / counted : 1;
    }
    return shares;
}

/// A world is planned several times for one bake, and again at each edit, so trials are remembered.
TrialSurvival trial_of(const CohortPlan& plan, double crowd) {
    std::uint64_t key = 0;
    const auto add = [&](std::initializer_list<double> numbers) {
        for (const double number : numbers) key = derive(key, std::bit_cast<std::uint64_t>(number));
    };
    add({crowd, plan.ages.low, plan.ages.high, plan.base_scale.low, plan.base_scale.high, plan.kill_radius});
    for (const CohortPlan::Stage& stage : plan.by_age)
        add({stage.members, stage.disc, stage.throw_by, stage.scale});

    static std::mutex mutex;
    static std::map<std::uint64_t, TrialSurvival> known;
    {
        const std::lock_guard lock(mutex);
        if (const auto found = known.find(key); found != known.end()) return found->second;
    }
    const TrialSurvival shares = run_trial(plan, crowd);
    const std::lock_guard lock(mutex);
    if (known.size() >= 2 * trial_crowds.size() * limits::species) known.clear();
    return known[key] = shares;
}

double along_curve(const std::vector<double>& from, const std::vector<double>& to, double value) {
    const auto above =
        static_cast<std::size_t>(std::upper_bound(from.begin() + 1, from.end(), value) - from.begin());
    if (above == from.size()) return to.back() + (value - from.back());
    return mix(to[above - 1], to[above], (value - from[above - 1]) / (from[above] - from[above - 1]));
}

}  // namespace

SurvivalCurve::SurvivalCurve(const CohortPlan& plan, double most) {
    if (plan.kill_range <= 0) return;
    for (const double crowd : trial_crowds) {
        if (living_.back() > most) break;
        const TrialSurvival shares = trial_of(plan, crowd);
        for (std::size_t k = 0; k < shares.size(); ++k) {
            const double all =
                trial_stops[k] * crowd * square_metres / (pi * plan.kill_range * plan.kill_range);
            if (all <= sown_.back()) continue;
            // Trials disagree a little, and the curve must rise.
            living_.push_back(std::max(all * shares[k], living_.back() + (all - sown_.back()) / 16));
            sown_.push_back(all);
        }
    }
}

double SurvivalCurve::living(double sown) const {
    return along_curve(sown_, living_, sown);
}

double SurvivalCurve::sown(double living) const {
    return along_curve(living_, sown_, living);
}

void plan_ageing(const World& world, SpeciesPlan& species) {
    const CohortPlan cohorts = plan_cohorts(world, *species.rules);
    const double deaths = (death_passes + 1) * cohorts.kill_range, reach = std::max(deaths, cohorts.extent);
    if (!(reach <= max_reach_metres)) {
        throw input_error(
            "{}: one of its plants could affect another {:.0f} m away, and the limit is {:.0f} m; lower its "
            "{}",
            species.rules->where, reach, max_reach_metres,
            reach == deaths ? "cohorts.kill_radius" : "cohorts.spread or cohorts.size");
    }
    // `explain` sows all that the base asks for, whatever the factors leave of it.
    const double most = std::min(species.base * species.boost, species.cap);
    species.ageing = std::make_shared<const Ageing>(Ageing{cohorts, SurvivalCurve(cohorts, most)});
    species.cap = std::min(species.cap, species.ageing->survival.highest());
    species.sown = std::min(species.sown, species.cap / square_metres);
    species.grove_extent = cohorts.extent;
    // One range more than deaths need, for `follow_killers`.
    species.death_reach = (death_passes + 1) * to_units_up(cohorts.kill_range);
}

void plan_remains(Plan& plan) {
    for (SpeciesPlan& species : plan.species) {
        const std::optional<Remains>& remains = species.rules->remains;
        if (!remains) continue;
        SpeciesPlan& source = plan.species[remains->of];
        source.has_remains = true;
        if (!source.ageing) {
            throw input_error(R"({}.remains.of: no plant of "{}" dies; give that species "cohorts")",
                              species.rules->where, source.rules->name);
        }
        const double living = source.sown * square_metres;
        species.sown = remains->share * (source.ageing->survival.sown(living) - living) / square_metres;
        // A plant with a length is scored all along itself.
        species.death_reach =
            source.death_reach +
            (source.half_length > 0 ? to_units_up(dressing_reach(*source.rules)) + heading_step : 0);
    }
}

Buffer<Candidate> remove_the_dead(const SpeciesPlan& species, const Rect& area, Buffer<Candidate>& candidates,
                                  std::size_t first, Tally& tally) {
    const CohortPlan& plan = species.ageing->cohorts;
    const std::span<const Candidate> own = std::span(candidates).subspan(first);
    const std::vector<std::uint32_t> killers = find_killers(plan, own);
    Buffer<Candidate> dead;
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (killers[i] == no_killer || !area.contains(own[i].at)) continue;
        const Candidate& killer = own[killers[i]];
        const bool shaded = plan.scale_of(killer) > plan.scale_of(own[i]);
        tally.lose(species.id, own[i].at,
                   {shaded ? Outcome::Kind::overtopped : Outcome::Kind::fell, species.id}, 1, killer.at);
        dead.push_back(own[i]);
    }
    keep_where(candidates, [&](const Candidate& one, std::size_t i) {
        return i < first || (killers[i - first] == no_killer && area.contains(one.at));
    });
    return dead;
}

void follow_killers(const Plan& plan, std::span<const Candidate> living, std::span<const Stem> standing,
                    std::span<Fate> fates) {
    // A plant keeps its age when it moves. One that stands where it was sown is no other's new place.
    std::map<std::tuple<SpeciesId, std::int32_t, std::int32_t>, const Candidate*> sown;
    for (const Candidate& one : living) sown[{one.species, one.at.x, one.at.z}] = &one;
    std::multimap<std::pair<SpeciesId, std::uint8_t>, const Stem*> moved;
    for (const Stem& stem : standing) {
        if (sown.erase({stem.species, stem.at.x, stem.at.z}) == 0)
            moved.insert({{stem.species, stem.age}, &stem});
    }
    for (Fate& fate : fates) {
        const Outcome::Kind kind = fate.outcome.kind;
        if (!fate.blocker || (kind != Outcome::Kind::overtopped && kind != Outcome::Kind::fell)) continue;
        const auto found = sown.find({fate.species, fate.blocker->x, fate.blocker->z});
        if (found == sown.end()) continue;
        const Candidate& killer = *found->second;
        const std::int64_t furthest = plan.species[killer.species].retry_distance;
        std::optional<std::tuple<bool, std::int64_t, std::int32_t, std::int32_t>> best;
        for (auto [next, end] = moved.equal_range({killer.species, killer.age}); next != end; ++next) {
            const Stem& stem = *next->second;
            const std::int64_t squared = squared_distance(stem.at, killer.at);
            const std::tuple match(stem.scale != killer.scale, squared, stem.at.x, stem.at.z);
            if (squared <= furthest * furthest && (!best || match < *best)) best = match;
        }
        if (best) fate.blocker = Point{std::get<2>(*best), std::get<3>(*best)};
    }
}

void sow_remains(const SpeciesPlan& species, std::span<const Candidate> dead, Buffer<Candidate>& out) {
    for (const Candidate& body : dead) {
        const std::uint64_t id = derive(species.key, body.id);
        const float arrival = even_arrival(id);
        if (arrival < species.base * species.boost)
            out.push_back(
                {.at = body.at, .id = id, .arrival = arrival, .species = species.id, .age = body.age});
    }
}

}  // namespace vegbake::impl
