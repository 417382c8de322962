#include "placement/sow.h"

#include <numeric>

#include "fields/bounds.h"
#include "fields/habitat.h"
#include "placement/deaths.h"
#include "placement/groves.h"

namespace vegbake::impl {
namespace {

/// With fewer candidates in a square, scoring those of a cell costs less than bounding their density.
constexpr double worth_bounding = 4;

constexpr int gap_table_bits = 10;
using GapTable = std::array<double, (1 << gap_table_bits) + 1>;

/// The quantiles of an exponential distribution, with the last set so that the mean between them is 1.
const GapTable& arrival_gaps() {
    static const GapTable gaps = [] {
        constexpr int size = 1 << gap_table_bits;
        GapTable table{};
        for (int i = 1; i < size; ++i)
            table[i] = -0.6931471805599453 * log_two(1 - static_cast<double>(i) / size);
        table[size] = 2 * (size - std::accumulate(table.begin(), table.end(), 0.0));
        return table;
    }();
    return gaps;
}

struct SowingSquare {
    Point corner;
    std::uint64_t hash = 0;

    /// An identity's low 28 bits give its place.
    [[nodiscard]] Point place(std::uint64_t id) const {
        constexpr std::uint64_t mask = (1 << sowing_shift) - 1;
        return {corner.x + static_cast<std::int32_t>(id & mask),
                corner.z + static_cast<std::int32_t>(id >> sowing_shift & mask)};
    }

    /// Calls `take` with the identity and arrival of each candidate before `limit`. `share` of the species'
    /// plants come from this stream.
    template <class Take>
    void read_stream(double share, double limit, const Take& take) const {
        if (limit <= 0) return;
        const double* const gaps = arrival_gaps().data();
        const double step = 1 / share;
        double time = 0;
        for (std::uint64_t k = 0;; ++k) {
            // Its high half gives the gap since the last.
            const std::uint64_t id = derive(hash, k), index = id >> (64 - gap_table_bits);
            time += mix(gaps[index], gaps[index + 1], unit_high(id << gap_table_bits));
            const auto arrival = static_cast<float>(time * step);
            if (!(arrival < limit)) return;
            take(id, arrival);
        }
    }
};

template <class Visit>
void for_each_square(std::uint64_t key, const Rect& area, const Visit& visit) {
    const Rect squares = grid_cover(area, sowing_shift);
    for (std::int32_t z = squares.z0; z < squares.z1; ++z) {
        for (std::int32_t x = squares.x0; x < squares.x1; ++x)
            visit(SowingSquare{{x * (1 << sowing_shift), z * (1 << sowing_shift)}, derive(key, x, z)});
    }
}

}  // namespace

void find_present(FieldBounder& bounder, const Species& species, const Rect& cells, std::int64_t smallest,
                  std::vector<Rect>& found) {
    if (!species.presence) return found.push_back(cells);
    // Bounds over a few cells would cost as much as those over each, which are kept.
    const std::int64_t side = std::max(cells.width(), cells.depth());
    if (side == 1) {
        bounder.move_to(Square{cell_shift, cells.x0, cells.z0});
    } else {
        bounder.move_to(box_of_points(
            {cells.x0 * cell_units, cells.z0 * cell_units, cells.x1 * cell_units, cells.z1 * cell_units}));
    }
    if (side != 2) {
        const Interval presence = bounder.presence(species);
        if (!(presence.high > 0)) return;
        if (presence.low > 0 || side <= smallest) return found.push_back(cells);
    }
    Rect first = cells, second = cells;
    if (cells.width() > cells.depth()) {
        first.x1 = second.x0 = std::midpoint(cells.x0, cells.x1);
    } else {
        first.z1 = second.z0 = std::midpoint(cells.z0, cells.z1);
    }
    for (const Rect& half : {first, second}) find_present(bounder, species, half, smallest, found);
}

void for_each_present_cell(FieldBounder& bounder, const Species& species, const Rect& area,
                           const std::function<void(Cell)>& visit) {
    std::vector<Rect> parts;
    if (!area.empty()) find_present(bounder, species, grid_cover(area, cell_shift), 1, parts);
    std::vector<Cell> cells;
    for (const Rect& part : parts) {
        for (std::int32_t z = part.z0; z < part.z1; ++z) {
            for (std::int32_t x = part.x0; x < part.x1; ++x) cells.push_back({x, z});
        }
    }
    if (parts.size() > 1) std::sort(cells.begin(), cells.end());
    for (const Cell cell : cells) visit(cell);
}

double most_candidates(const Fields& fields, const SpeciesPlan& species) {
    if (species.rules->parent) return 0;  // Their number follows their parents'.
    const Rect cells = grid_cover(fields.world().terrain.bounds, cell_shift);
    std::vector<Rect> parts;
    FieldBounder bounder(fields);
    find_present(bounder, *species.rules, cells, std::max(cells.width(), cells.depth()) / 128 + 1, parts);
    double count = 0;
    for (const Rect& part : parts)
        count += static_cast<double>(part.width() * part.depth()) * 64 * 64 * species.sown;
    return count;
}

void draw_lone_ages(const SpeciesPlan& species, std::span<Candidate> candidates) {
    const Species& rules = *species.rules;
    const Range ages = lone_ages(rules, species.steps),
                shares{ages.low / rules.age.max, ages.high / rules.age.max};
    for_each_run(candidates.size(), longest_batch, [=](std::size_t first, std::size_t count) {
        const std::span<Candidate> batch = candidates.subspan(first, count);
        set_each(
            batch, [=](std::size_t i) { return share_steps(mix(shares, age_draw(batch[i].id))); },
            [](Candidate& one, std::int32_t steps) { one.age = static_cast<std::uint8_t>(steps); });
    });
}

Sower::Sower(FieldBounder& bounder, const SpeciesPlan& species, const Rect& area, bool every)
    : species_(species), area_(area) {
    const double asked = species.base * species.boost;
    const double most = every ? std::min(asked, species.cap) : species.sown * square_metres;
    for_each_present_cell(bounder, *species.rules, area, [&](Cell cell) {
        CellLimits& limits = cells_.emplace_back(CellLimits{cell, {}});
        limits.squares.fill(most);
        if (every || most < worth_bounding) return;
        const SquareChances chances = chances_in_cell(bounder, *species.rules, cell, most);
        for (std::size_t i = 0; i < chances.size(); ++i)
            limits.squares[i] = std::min(most, species.base * chances[i]);
    });
    if (species.lone() < 1 && !cells_.empty()) sow_groves();
}

void Sower::sow(std::size_t cell, Buffer<Candidate>& out) const {
    const Rect area = area_;
    const CellLimits& limits = cells_[cell];
    const double share = species_.lone();
    const Candidate blank{.species = species_.id};
    Candidate *next = out.data() + out.size(), *end = next;
    const auto make_room = [&](std::size_t more) {
        const auto count = static_cast<std::size_t>(next - out.data());
        out.resize(std::max(count + more, out.capacity()));
        next = out.data() + count;
        end = out.data() + out.size();
    };
    const Rect ground = intersection(bounds_of(limits.cell), area);
    const double expected = share * std::accumulate(limits.squares.begin(), limits.squares.end(), 0.0);
    make_room(static_cast<std::size_t>(1.1 * expected * hectares(ground) / hectares(bounds_of(limits.cell))));
    for_each_square(species_.key_for(Purpose::lone), ground, [&](const SowingSquare square) {
        const std::ptrdiff_t first = next - out.data();
        const int index = square_in_cell(square.corner);
        square.read_stream(share, share > 0 ? limits.squares[index] : 0,
                           [&](std::uint64_t id, float arrival) {
                               if (next == end) [[unlikely]]
                                   make_room(256);
                               *next = blank;
                               next->at = square.place(id);
                               next->id = id;
                               (next++)->arrival = arrival;
                           });
        if (!area.contains(square.corner) || !area.contains(square.place(~std::uint64_t{0})))
            next = std::remove_if(out.data() + first, next,
                                  [&](const Candidate& one) { return !area.contains(one.at); });
        if (gives_ages()) draw_lone_ages(species_, {out.data() + first, next});
        if (starts_.empty()) return;
        const std::uint32_t* const start = &starts_[16 * cell + index];
        if (end - next < start[1] - start[0]) make_room(start[1] - start[0]);
        next = std::copy(members_.data() + start[0], members_.data() + start[1], next);
    });
    out.resize(next - out.data());
}

/// For each of `cells`, row by row: the latest arrival that can live within `extent` of it.
std::vector<double> Sower::founder_limits(const Rect& cells, std::int32_t extent) const {
    std::vector<double> limits(cells.width() * cells.depth());
    for (const CellLimits& its : cells_) {
        const double latest = *std::max_element(its.squares.begin(), its.squares.end());
        const Rect near = intersection(cells, grid_cover(grown(bounds_of(its.cell), extent), cell_shift));
        for (std::int32_t z = near.z0; z < near.z1; ++z) {
            double* const row = &limits[(z - cells.z0) * cells.width()];
            for (std::int32_t x = near.x0; x < near.x1; ++x)
                row[x - cells.x0] = std::max(row[x - cells.x0], latest);
        }
    }
    return limits;
}

void Sower::sow_groves() {
    const std::int32_t extent = to_units_up(species_.grove_extent) + 1;
    const Rect near = grown(area_, extent), cells = grid_cover(near, cell_shift);
    const auto index_of = [&](Cell cell) {
        return static_cast<std::size_t>((cell.z - cells.z0) * cells.width() + (cell.x - cells.x0));
    };
    const std::vector<double> limits = founder_limits(cells, extent);

    constexpr std::uint32_t absent = UINT32_MAX;
    std::vector<std::uint32_t> own_cells(limits.size(), absent);
    for (std::uint32_t i = 0; i < cells_.size(); ++i) own_cells[index_of(cells_[i].cell)] = i;
    const auto cell_of = [&](const Candidate& member) { return own_cells[index_of(cell_at(member.at))]; };
    const auto is_in_time = [&](const Candidate& member, std::size_t) {
        const std::uint32_t cell = cell_of(member);
        return cell != absent && member.arrival < cells_[cell].squares[square_in_cell(member.at)];
    };

    Buffer<Candidate> members, hopeful;
    GroveSpreader spreader(species_);
    const auto sow_square = [&](const SowingSquare& square, double limit) {
        const Ageing* const ageing = species_.ageing.get();
        const double founders = ageing != nullptr
                                    ? 1 / ageing->cohorts.mean_members
                                    : (1 - species_.lone()) / std::max(species_.rules->groves->size, 1.0);
        // More are sown than will live. A cohort's arrival is the density that lives when it is sown.
        if (ageing != nullptr) limit = ageing->survival.sown(limit * (1 + 0x1p-20));
        square.read_stream(founders, limit, [&](std::uint64_t id, float arrival) {
            Candidate founder{.at = square.place(id), .id = id, .arrival = arrival, .species = species_.id};
            if (!near.contains(founder.at)) return;
            if (ageing == nullptr) return spreader.spread(founder, area_, members);
            founder.arrival = static_cast<float>(ageing->survival.living(arrival));
            sow_cohort(ageing->cohorts, founder, age_draw(id), area_, members);
        });
    };
    for (Cell cell{0, cells.z0}; cell.z < cells.z1; ++cell.z) {
        for (cell.x = cells.x0; cell.x < cells.x1; ++cell.x) {
            const double limit = limits[index_of(cell)];
            if (limit <= 0) continue;
            for_each_square(species_.key_for(Purpose::grove), intersection(bounds_of(cell), near),
                            [&](const SowingSquare& square) { sow_square(square, limit); });
            keep_where(members, is_in_time);
            append(hopeful, members);
            members.clear();
        }
    }

    members_.resize(hopeful.size());
    starts_ = sort_into_bins(
        hopeful.size(), 16 * cells_.size(),
        [&](std::size_t i) { return std::size_t{16} * cell_of(hopeful[i]) + square_in_cell(hopeful[i].at); },
        [&](std::size_t i, std::size_t place) { members_[place] = hopeful[i]; });
}

void Sower::sample_hopeless(std::size_t cell, const Rect& counted, Buffer<Candidate>& out) const {
    const double asked = species_.base * species_.boost;
    const Rect ground = intersection(intersection(bounds_of(cells_[cell].cell), area_), counted);
    for_each_square(species_.key_for(Purpose::sample), ground, [&](const SowingSquare& square) {
        const double limit = cells_[cell].squares[square_in_cell(square.corner)];
        if (limit >= asked || !ground.contains(square.place(square.hash))) return;
        const std::uint64_t id = scramble(square.hash);
        // Beyond the limit by more than any rounding, so that it cannot live.
        const auto arrival = static_cast<float>(mix(limit, asked, unit_high(id)) * (1 + 0x1p-20));
        if (const auto count = static_cast<std::int32_t>(std::min(asked - limit + unit_low(id), 2e9));
            count > 0)
            out.push_back({.at = square.place(square.hash),
                           .id = id,
                           .arrival = arrival,
                           .radius = count,
                           .species = species_.id});
    });
}

}  // namespace vegbake::impl
