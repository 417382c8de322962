#include "placement/sow.h"

#include "fields/habitat.h"
#include "placement/groves.h"

namespace vegbake::impl {
namespace {

/// Sowing squares are 16 m wide.
constexpr int sowing_shift = 14;
constexpr double square_metres = 16 * 16, cell_square_metres = 64 * 64;

/// With fewer candidates on some ground, scoring them costs less than bounding their chance.
constexpr double worth_bounding = 32;

struct SowingSquare {
    Point corner;
    std::uint64_t hash = 0;

    [[nodiscard]] std::uint32_t count(double per_square_metre) const {
        return static_cast<std::uint32_t>(std::min(per_square_metre * square_metres + unit_high(hash), 4e9));
    }
    [[nodiscard]] Rect bounds() const {
        return grid_square(corner.x >> sowing_shift, corner.z >> sowing_shift, sowing_shift);
    }
    [[nodiscard]] std::uint64_t id(std::uint32_t k) const { return derive(hash, k); }
    [[nodiscard]] Point place(std::uint64_t id) const {
        constexpr std::uint64_t mask = (1 << sowing_shift) - 1;
        return {corner.x + static_cast<std::int32_t>(id & mask),
                corner.z + static_cast<std::int32_t>(id >> sowing_shift & mask)};
    }
};

template <class Visit>
void for_each_square(std::uint64_t key, const Rect& area, const Visit& visit) {
    const Rect squares = grid_cover(area, sowing_shift);
    for (std::int32_t z = squares.z0; z < squares.z1; ++z) {
        for (std::int32_t x = squares.x0; x < squares.x1; ++x) {
            visit(SowingSquare{{x * (1 << sowing_shift), z * (1 << sowing_shift)}, derive(key, x, z)});
        }
    }
}

/// Most candidates fall where their species has little chance. Those whose draw is above a bound on that
/// chance need no scoring, but for one a square, which finds the reason on behalf of the others.
class Sower {
public:
    Sower(const Fields& fields, const SpeciesPlan& species, const Rect& area, const Tally& tally,
          Buffer<Candidate>& out)
        : fields_(fields), species_(species), area_(area), tally_(tally), out_(out) {}

    void sow_lone(double per_square_metre) {
        const std::uint64_t key = species_.key_for(Purpose::lone);
        for_each_cell(area_, [&](const Rect& cell) {
            const double in_cell = bound(cell, per_square_metre * cell_square_metres, 1);
            for_each_square(key, intersection(cell, area_), [&](const SowingSquare& square) {
                const std::uint32_t count = square.count(per_square_metre);
                const double chance =
                    in_cell > 0 ? bound(square.bounds(), per_square_metre * square_metres, in_cell) : 0;
                chance > 0 ? sow_square(square, count, chance) : stand_in(square, square.id(0), count);
            });
        });
    }

    void sow_groves(double per_square_metre) {
        const std::uint64_t key = species_.key_for(Purpose::grove);
        const double founders = per_square_metre / std::max(species_.rules->groves->size, 1.0);
        const std::int32_t extent = to_units_up(species_.grove_extent) + 1;
        const Rect near = grown(area_, extent);
        GroveSpreader spreader(species_);
        for_each_cell(near, [&](const Rect& cell) {
            const bool barren = bound(grown(cell, extent), per_square_metre * cell_square_metres, 1) == 0;
            for_each_square(key, intersection(cell, near), [&](const SowingSquare& square) {
                if (barren) return stand_in(square, square.id(0), square.count(per_square_metre));
                for (std::uint32_t k = 0, count = square.count(founders); k < count; ++k) {
                    const std::uint64_t id = square.id(k);
                    if (near.contains(square.place(id))) spreader.spread(square.place(id), id, area_, out_);
                }
            });
        });
    }

private:
    template <class Visit>
    static void for_each_cell(const Rect& area, const Visit& visit) {
        const Rect cells = grid_cover(area, cell_shift);
        for (std::int32_t z = cells.z0; z < cells.z1; ++z) {
            for (std::int32_t x = cells.x0; x < cells.x1; ++x) visit(bounds_of({x, z}));
        }
    }

    /// `known` is a bound already.
    [[nodiscard]] double bound(const Rect& ground, double candidates, double known) const {
        if (tally_.fates != nullptr || candidates * known < worth_bounding) return known;
        const Rect inside = intersection(ground, fields_.world().terrain.bounds);
        return inside.empty() ? 0 : chance_bound(fields_, *species_.rules, inside);
    }

    void stand_in(const SowingSquare& square, std::uint64_t id, std::uint32_t count) {
        if (count == 0 || !tally_.area.contains(square.place(id))) return;
        out_.push_back({.at = square.place(id), .id = id, .tag = count, .species = species_.id});
    }

    void sow_square(const SowingSquare& square, std::uint32_t count, double chance) {
        const std::size_t before = out_.size();
        out_.resize(before + count + 1);
        Candidate* next = &out_[before];
        const Rect area = area_;
        const double share = species_.sown_share;
        const SpeciesId species = species_.id;
        std::uint32_t hopeless = 0;
        std::uint64_t last_hopeless = 0;
        for (std::uint32_t k = 0; k < count; ++k) {
            const std::uint64_t id = square.id(k);
            const bool hopeful = life_draw(id) * share < chance;
            *next = {.at = square.place(id), .id = id, .species = species};
            next += static_cast<int>(hopeful) & static_cast<int>(area.contains(square.place(id)));
            hopeless += hopeful ? 0 : 1;
            last_hopeless = hopeful ? last_hopeless : id;
        }
        out_.resize(next - out_.data());
        stand_in(square, last_hopeless, hopeless);
    }

    const Fields& fields_;
    const SpeciesPlan& species_;
    Rect area_;
    const Tally& tally_;
    Buffer<Candidate>& out_;
};

}  // namespace

void sow(const Fields& fields, const SpeciesPlan& species, const Rect& area, Tally& tally,
         Buffer<Candidate>& out) {
    const double lone = species.rules->groves ? species.rules->groves->lone : 1;
    Sower sower(fields, species, area, tally, out);
    if (lone > 0) sower.sow_lone(species.sown * lone);
    if (lone < 1) sower.sow_groves(species.sown * (1 - lone));
    if (species.capped > 0 && tally.fates == nullptr) {
        for_each_square(species.key_for(Purpose::capped), tally.area, [&](const SowingSquare& square) {
            tally.lose(species.id, square.place(square.id(0)), {Outcome::Kind::capped},
                       square.count(species.capped));
        });
    }
}

}  // namespace vegbake::impl
