#include "placement/obstacles.h"

#include <cstring>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <utility>

namespace vegbake::impl {
namespace {

/// Few enough queries to keep on the stack.
constexpr std::size_t queries_at_once = 512;

/// Two plants with one network key are less than twice this apart, in metres.
double key_radius(const World& world) {
    return 0.72 * world.sync.cell;
}

/// False if its plants keep their half of that distance from others of their tier in any case.
bool may_share_keys(const Plan& plan, SpeciesId id) {
    const SpeciesPlan& species = plan.species[id];
    return species.rules->harvest && species.rules->radius * species.scales.low < key_radius(*plan.world);
}

bool may_share_keys(const Plan& plan, const Layer& layer) {
    return std::any_of(layer.species.begin(), layer.species.end(),
                       [&](SpeciesId id) { return may_share_keys(plan, id); });
}

}  // namespace

template <class Item>
void Obstacles::find_circles(const Circles& circles, std::span<const Item> items, Rank rank,
                             Circle* out) const {
    const auto fill = [&](auto radius_of) {
        auto ranked_by = [items, out, radius_of](const auto rank_of) mutable {
            for (std::size_t i = 0; i < items.size(); ++i) {
                prefetch_ahead(&items[i]);
                out[i] = {items[i].at.x, items[i].at.z, radius_of(items[i]), rank_of(items[i])};
            }
        };
        if constexpr (std::is_same_v<Item, Candidate>) {
            if (rank == Rank::lowest) return ranked_by([](const Item&) { return 0; });
            ranked_by([less = rank == Rank::own ? 0 : 1](const Item& item) { return item.rank() - less; });
        } else {
            ranked_by([](const Item&) { return standing_rank; });
        }
    };
    const SpeciesPlan* const species = plan_.species.data();
    if (circles.clash == Clash::key) {
        return fill([species, radius = to_units_up(key_radius(*plan_.world))](const Item& plant) {
            return species[plant.species].rules->harvest ? radius : 0;
        });
    }
    if (circles.clash == Clash::spacing)
        return fill([species](const Item& plant) { return (species[plant.species].spacing + 1) / 2; });
    const double Species::*const metres =
        circles.clash == Clash::crown ? &Species::radius : &Species::trunk_radius;
    if (circles.bounds) {
        return fill([species, metres](const Item& plant) {
            return species[plant.species].bounding_radius(species[plant.species].rules->*metres, plant.scale);
        });
    }
    if constexpr (std::is_same_v<Item, Candidate>) {
        if (circles.clash == Clash::crown) return fill([](const Item& plant) { return plant.radius; });
    }
    // Most small plants have no trunk, and the species seldom changes from one to the next.
    fill([species, metres, last = SpeciesId{0},
          radius = species[0].rules->*metres](const Item& plant) mutable {
        if (plant.species != last) radius = species[last = plant.species].rules->*metres;
        return radius > 0 ? species[last].grown(radius, plant.scale) : 0;
    });
}

template <class Use>
void Obstacles::for_each_query(const Circles& circles, std::span<const Candidate> candidates, Rank rank,
                               const Use& use) const {
    if (circles.tree.empty()) return;
    std::array<Circle, queries_at_once> queries;
    for_each_run(candidates.size(), queries_at_once, [&](std::size_t first, std::size_t count) {
        find_circles(circles, candidates.subspan(first, count), rank, queries.data());
        use(first, std::span<const Circle>(queries.data(), count));
    });
}

bool Obstacles::truly_clash(Clash clash, const Stem& a, const Stem& b) const {
    if (clash == Clash::key) {
        const std::optional<std::int32_t> key = key_of(*plan_.world, a.species, a.at);
        return key && key == key_of(*plan_.world, b.species, b.at);
    }
    const auto footprint = [&](const Stem& plant) {
        const SpeciesPlan& its = plan_.species[plant.species];
        return footprint_of(its, plant, clash == Clash::crown ? its.rules->radius : its.rules->trunk_radius);
    };
    return overlap(footprint(a), footprint(b)) && !may_overlap(plan_, a, b);
}

template <class Visit>
void Obstacles::for_each_clash(const Circles& circles, std::span<const Candidate> candidates, Rank rank,
                               const Visit& visit) const {
    for_each_query(circles, candidates, rank, [&](std::size_t first, std::span<const Circle> queries) {
        const auto take = [&](std::uint32_t query, std::uint32_t i) {
            if (!circles.bounds ||
                truly_clash(circles.clash, stem_of(candidates[first + query]), plant_of(circles, i)))
                visit(first + query, i);
        };
        circles.tree.for_each_overlap(queries, std::cref(take));
    });
}

Obstacles::Obstacles(const Plan& plan, const Layer& layer, std::span<const Stem> plants, std::size_t queries)
    : plan_(plan), plants_(plants) {
    const bool is_small = may_share_keys(plan, layer);
    const auto clashes_by = [&](const Circles& circles, SpeciesId id) {
        const Species& species = plan.world->species[id];
        const auto is_its_parent = [&](SpeciesId own) {
            return std::binary_search(species.parents.begin(), species.parents.end(), own);
        };
        const bool plain = layer.plain && species.length == 0 &&
                           (species.parents.empty() ||
                            std::none_of(layer.species.begin(), layer.species.end(), is_its_parent));
        switch (circles.clash) {
            case Clash::crown: return species.tier == layer.tier && plain != circles.bounds;
            case Clash::trunk: return species.tier != layer.tier && plain != circles.bounds;
            case Clash::key:
                return species.harvest && layer.largest.key_cell > 0 &&
                       (species.tier != layer.tier || !plain || is_small || may_share_keys(plan, id) ||
                        !species.placed.empty() || species.locked);
            case Clash::spacing: break;
        }
        return layer.spacing > 0 && id == layer.species[0];
    };
    std::array<Buffer<Circle>, std::tuple_size_v<decltype(circles_)>> found;
    for_each_batch(plants, [&](std::span<const Stem> batch) {
        for (std::size_t k = 0; k < circles_.size(); ++k) {
            Circles& circles = circles_[k];
            if (!clashes_by(circles, batch[0].species)) continue;
            const std::size_t before = found[k].size();
            if (before == 0) {
                found[k].reserve(plants.size());
                circles.plants.reserve(plants.size());
            }
            found[k].resize(before + batch.size());
            circles.plants.resize(before + batch.size());
            find_circles(circles, batch, Rank::standing, &found[k][before]);
            std::iota(circles.plants.begin() + static_cast<std::ptrdiff_t>(before), circles.plants.end(),
                      static_cast<std::uint32_t>(batch.data() - plants.data()));
        }
    });
    for (std::size_t k = 0; k < circles_.size(); ++k) circles_[k].tree.build(std::move(found[k]), queries);
}

Obstacles::Obstacles(const Plan& plan, const Layer& layer, std::span<const Candidate> claims,
                     std::span<std::uint8_t> lost)
    : plan_(plan), claims_(claims), lost_(lost) {
    const bool any_lost = std::memchr(lost.data(), 1, lost.size()) != nullptr;
    for (Circles& circles : circles_) {
        if (circles.clash == Clash::trunk ||
            (circles.clash == Clash::crown && layer.plain == circles.bounds) ||
            (circles.clash == Clash::key && !may_share_keys(plan, layer)) ||
            (circles.clash == Clash::spacing && layer.spacing == 0))
            continue;
        Buffer<Circle> found(claims.size());
        find_circles(circles, claims, Rank::own, found.data());
        for (std::size_t i = 0; i < claims.size() && any_lost; ++i)
            found[i].rank = lost[i] == 0 ? found[i].rank : no_rank;
        circles.tree.build(std::move(found));
    }
    for (const Circles& circles : circles_) {
        if (!circles.bounds) {
            circles.tree.mark_outranked(lost);
            continue;
        }
        for_each_clash(circles, claims, Rank::below_own,
                       [&](std::size_t i, std::uint32_t other) { lost[i] |= other != i ? 1 : 0; });
    }
}

void Obstacles::remove_lost() {
    for (Circles& circles : circles_) {
        if (circles.tree.empty()) continue;
        if (!evicted_) {
            circles.tree.erase(lost_);
            continue;
        }
        for (const std::uint32_t i : *evicted_) circles.tree.erase(i);
    }
    evicted_.emplace();
}

void Obstacles::mark_blocked(std::span<const Candidate> candidates, std::span<std::uint8_t> marks) const {
    for (const Circles& circles : circles_) {
        if (circles.bounds) {
            for_each_clash(circles, candidates, Rank::own,
                           [&](std::size_t i, std::uint32_t) { marks[i] = 1; });
            continue;
        }
        for_each_query(circles, candidates, Rank::own,
                       [&](std::size_t first, std::span<const Circle> queries) {
                           circles.tree.mark_overlapping(queries, marks.subspan(first, queries.size()));
                       });
    }
}

void Obstacles::mask_blocked(std::span<const Candidate> candidates, std::span<const RetryPlaces> tries,
                             std::span<RetryPlaces::Mask> masks) const {
    for (const Circles& circles : circles_) {
        for_each_query(
            circles, candidates, Rank::own, [&](std::size_t first, std::span<const Circle> queries) {
                const std::size_t count = queries.size();
                if (!circles.bounds)
                    return circles.tree.mask_overlapping(queries, tries.subspan(first, count),
                                                         masks.subspan(first, count));
                std::array<RetryPlaces::Mask, queries_at_once> near{};
                circles.tree.mask_overlapping(queries, tries.subspan(first, count), {near.data(), count});
                Buffer<Candidate> doubts;
                std::vector<std::pair<std::size_t, unsigned>> places;
                for (std::size_t i = first; i < first + count; ++i) {
                    for (unsigned left = near[i - first] & ~unsigned{masks[i]}; left != 0; left &= left - 1) {
                        places.emplace_back(i, std::countr_zero(left));
                        doubts.push_back(candidates[i]);
                        doubts.back().at = tries[i].place(places.back().second);
                    }
                }
                for_each_clash(circles, doubts, Rank::own, [&](std::size_t k, std::uint32_t) {
                    masks[places[k].first] |= static_cast<RetryPlaces::Mask>(1U << places[k].second);
                });
            });
    }
}

std::span<const std::uint32_t> Obstacles::evict(std::span<const Candidate> newcomers) {
    Buffer<std::uint32_t>& evicted = evicted_.emplace();
    // A newcomer overlaps no earlier arrival, since it looked for a free place.
    for (const Circles& circles : circles_) {
        for_each_clash(circles, newcomers, Rank::lowest, [&](std::size_t, std::uint32_t i) {
            if (std::exchange(lost_[i], 1) == 0) evicted.push_back(i);
        });
    }
    return evicted;
}

void Obstacles::find_blockers(std::span<const Candidate> candidates,
                              std::span<std::optional<Blocker>> blockers) const {
    // Radius, then position and species, so that the order of the search does not matter.
    using Size = std::tuple<std::int32_t, std::int32_t, std::int32_t, SpeciesId>;
    for (const Circles& circles : circles_) {
        if (circles.tree.empty()) continue;
        std::vector<std::optional<Size>> largest(candidates.size());
        for_each_clash(circles, candidates, Rank::lowest, [&](std::size_t k, std::uint32_t i) {
            if (blockers[k] && !largest[k]) return;
            const Stem plant = plant_of(circles, i);
            const SpeciesPlan& species = plan_.species[plant.species];
            const Size found(species.grown(species.rules->radius, plant.scale), plant.at.x, plant.at.z,
                             plant.species);
            if (largest[k] > found) return;
            largest[k] = found;
            const bool by_key = circles.clash == Clash::key;
            blockers[k] = {{by_key ? Outcome::Kind::key : Outcome::Kind::crowded, plant.species}, plant.at};
        });
    }
}

}  // namespace vegbake::impl
