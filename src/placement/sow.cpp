#include "placement/sow.h"

#include "fields/habitat.h"
#include "placement/groves.h"

namespace vegbake::impl {
namespace {

/// Sowing squares are 16 m wide.
constexpr int sowing_shift = 14;
constexpr double square_metres = 16 * 16, cell_square_metres = 64 * 64;

/// With fewer candidates in a cell, scoring them costs less than asking whether any can live.
constexpr double worth_skipping = 48;

struct SowingSquare {
    Point corner;
    std::uint64_t hash = 0;

    [[nodiscard]] std::uint32_t count(double per_square_metre) const {
        return static_cast<std::uint32_t>(std::min(per_square_metre * square_metres + unit_high(hash), 4e9));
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

/// One of a species' two supplies of candidates: lone plants, or the founders of groves.
struct Supply {
    std::uint64_t key = 0;
    double per_square_metre = 0;
    double family = 1;        ///< The mean number of candidates that each becomes.
    std::int32_t extent = 0;  ///< How far from it they can lie.
};

class Sower {
public:
    Sower(const Fields& fields, const SpeciesPlan& species, const Rect& area, const Tally& tally,
          std::vector<Candidate>& out)
        : fields_(fields), species_(species), area_(area), tally_(tally), out_(out) {}

    /// Calls `take` with the place and identity of each that could give a living plant in the area.
    template <class Take>
    void sow(const Supply& supply, const Take& take) {
        if (supply.per_square_metre <= 0) return;
        const bool skips = tally_.fates == nullptr &&
                           supply.per_square_metre * supply.family * cell_square_metres >= worth_skipping;
        const Rect near = grown(area_, supply.extent), cells = grid_cover(near, cell_shift);
        for (Cell cell{cells.x0, cells.z0}; cell.z < cells.z1; ++cell.z) {
            for (cell.x = cells.x0; cell.x < cells.x1; ++cell.x) {
                const Rect ground = intersection(grown(bounds_of(cell), supply.extent), fields_.world().terrain.bounds);
                if (skips && !may_live(fields_, *species_.rules, ground)) {
                    sample_barren(supply, intersection(bounds_of(cell), tally_.area));
                    continue;
                }
                for_each_square(supply.key, intersection(bounds_of(cell), near), [&](const SowingSquare& square) {
                    for (std::uint32_t k = 0, count = square.count(supply.per_square_metre); k < count; ++k) {
                        const std::uint64_t id = square.id(k);
                        if (const Point at = square.place(id); near.contains(at)) take(at, id);
                    }
                });
            }
        }
    }

private:
    /// Where nothing can live, one candidate a square finds the reason on behalf of all.
    void sample_barren(const Supply& supply, const Rect& ground) {
        for_each_square(supply.key, ground, [&](const SowingSquare& square) {
            const std::uint32_t count = square.count(supply.per_square_metre * supply.family);
            const std::uint64_t id = square.id(0);
            if (count == 0 || !ground.contains(square.place(id))) return;
            out_.push_back({.at = square.place(id), .id = id, .tag = count, .species = species_.id});
        });
    }

    const Fields& fields_;
    const SpeciesPlan& species_;
    Rect area_;
    const Tally& tally_;
    std::vector<Candidate>& out_;
};

}  // namespace

void sow(const Fields& fields, const SpeciesPlan& species, const Rect& area, Tally& tally,
         std::vector<Candidate>& out) {
    const std::optional<Groves>& groves = species.rules->groves;
    const double lone = groves ? groves->lone : 1;
    Sower sower(fields, species, area, tally, out);
    sower.sow({species.key_for(Purpose::lone), species.sown * lone}, [&](Point at, std::uint64_t id) {
        out.push_back({.at = at, .id = id, .species = species.id, .age = lone_age(species, id)});
    });
    if (groves) {
        const double size = std::max(groves->size, 1.0);
        GroveSpreader spreader(species);
        sower.sow({species.key_for(Purpose::grove), species.sown * (1 - lone) / size, size,
                   to_units_up(species.grove_extent) + 1},
                  [&](Point at, std::uint64_t id) { spreader.spread(at, id, area, out); });
    }
    if (species.capped > 0 && tally.fates == nullptr) {
        for_each_square(species.key_for(Purpose::capped), tally.area, [&](const SowingSquare& square) {
            tally.lose(species.id, square.place(square.id(0)), {Outcome::Kind::capped}, square.count(species.capped));
        });
    }
}

}  // namespace vegbake::impl
