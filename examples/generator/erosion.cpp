#include "erosion.h"

#include <array>
#include <limits>
#include <queue>

#include "core/hash.h"

namespace vegbake::examples {
namespace {

constexpr double least_fall = 1e-3;

template <class Visit>
void each_neighbour(int side, int index, const Visit& visit) {
    const int x = index % side, z = index / side;
    for (int row = std::max(z - 1, 0); row <= std::min(z + 1, side - 1); ++row) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, side - 1); ++column) {
            if (row != z || column != x)
                visit(row * side + column, row != z && column != x ? std::sqrt(2.0) : 1.0);
        }
    }
}

/// Floods inland from the outlets, so that every other sample has a lower neighbour.
void fill_pits(Grid& heights, const Grid& outlets) {
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> shore;
    std::vector<bool> reached(heights.values.size());
    for (int i = 0; i < heights.count(); ++i) {
        if (std::isnan(outlets[i])) continue;
        heights[i] = outlets[i];
        reached[i] = true;
        shore.emplace(heights[i], i);
    }
    while (!shore.empty()) {
        const Entry lowest = shore.top();
        shore.pop();
        each_neighbour(heights.side, lowest.second, [&](int next, double /*steps*/) {
            if (reached[next]) return;
            reached[next] = true;
            heights[next] = std::max(heights[next], lowest.first + least_fall);
            shore.emplace(heights[next], next);
        });
    }
}

struct Drain {
    int to = -1;  ///< None at an outlet.
    double steps = 0;
};

/// Draws a lower neighbour for each sample. Always taking the steepest would align valleys to the grid.
std::vector<Drain> choose_drains(const Grid& heights, const Grid& outlets, std::uint64_t key) {
    std::vector<Drain> drains(heights.values.size());
    for (int i = 0; i < heights.count(); ++i) {
        if (!std::isnan(outlets[i])) continue;
        std::array<Drain, 8> lower;
        std::array<double, 8> odds{};
        std::size_t found = 0;
        double total = 0;
        each_neighbour(heights.side, i, [&](int next, double steps) {
            const double fall = (heights[i] - heights[next]) / steps;
            if (fall <= 0) return;
            total += fall * fall * fall;
            odds[found] = total;
            lower[found++] = {next, steps};
        });
        const double drawn = total * impl::unit_high(impl::derive(key, std::uint64_t(i)));
        std::size_t pick = 0;
        while (pick + 1 < found && odds[pick] < drawn) ++pick;
        drains[i] = lower[pick];
    }
    return drains;
}

/// Every sample, after all that drain to it.
std::vector<int> downstream_order(const std::vector<Drain>& drains) {
    std::vector<int> waiting(drains.size()), order;
    for (const Drain& drain : drains) {
        if (drain.to >= 0) ++waiting[drain.to];
    }
    for (std::size_t source = 0; source < drains.size(); ++source) {
        for (auto i = static_cast<int>(source); i >= 0 && waiting[i] == 0;) {
            order.push_back(i);
            waiting[i] = -1;
            i = drains[i].to;
            if (i >= 0) --waiting[i];
        }
    }
    return order;
}

/// Moves each height toward the one that the stream-power law gives it above its drain.
void settle(Grid& heights, const Grid& outlets, const Geology& geology, int rounds) {
    const double step = heights.step();
    // Patches of softer ground make the streams wander.
    const Grid steepness = grid_of(heights.side, heights.extent, [&](Vec2 place) {
        return geology.steepness.at(place) * std::max(0.2, 1 + 0.9 * noise(2, place, 14 * step, 2));
    });
    for (int round = 0; round < rounds; ++round) {
        const std::vector<Drain> drains =
            choose_drains(heights, outlets, impl::derive(0, heights.side, round));
        std::vector<int> order = downstream_order(drains);
        std::vector<double> drained(drains.size(), step * step);
        for (const int i : order) {
            if (drains[i].to >= 0) drained[drains[i].to] += drained[i];
        }
        std::reverse(order.begin(), order.end());
        for (const int i : order) {
            if (drains[i].to < 0) continue;
            double slope = steepness[i] / std::sqrt(1 + drained[i] / geology.catchment);
            if (geology.hardness) slope *= geology.hardness(heights.place_of(i), heights[i]);
            const double below = heights[drains[i].to];
            heights[i] =
                std::max(below + least_fall, mix(heights[i], below + slope * drains[i].steps * step, 0.6));
        }
    }
}

void add_at(Grid& grid, Vec2 place, double amount) {
    const double x = place.x / grid.step(), z = place.z / grid.step();
    const int column = static_cast<int>(x), row = static_cast<int>(z), first = row * grid.side + column;
    const double right = x - column, down = z - row;
    grid[first] += amount * (1 - right) * (1 - down);
    grid[first + 1] += amount * right * (1 - down);
    grid[first + grid.side] += amount * (1 - right) * down;
    grid[first + grid.side + 1] += amount * right * down;
}

void run_drop(Grid& heights, Vec2 place, double strength) {
    Vec2 heading;
    double load = 0;
    for (int move = 0; move < 48; ++move) {
        heading = heading * 0.15 - heights.gradient(place);
        if (length(heading) < 1e-9) return;
        heading = heading * (1 / length(heading));
        const Vec2 next = place + heading * heights.step();
        if (std::min(next.x, next.z) <= 0 || std::max(next.x, next.z) >= heights.extent) return;
        const double fall = heights.at(place) - heights.at(next);
        const double taken =
            std::min(0.15 * (strength * std::max(fall, 0.0) - load), std::max(fall, 0.0) / 2);
        add_at(heights, place, -taken);
        load += taken;
        place = next;
    }
}

}  // namespace

Grid raise_land(const Geology& geology, int side) {
    Grid heights{33, geology.steepness.extent};
    for (int rounds = 40;; rounds = rounds * 3 / 5) {
        Grid outlets{heights.side, heights.extent};
        outlets.values.assign(outlets.values.size(), std::numeric_limits<double>::quiet_NaN());
        geology.outlets(outlets);
        // Roughness gives each finer grid's streams something to gather round.
        for (int i = 0; i < heights.count(); ++i) {
            const Vec2 place = heights.place_of(i);
            heights[i] += noise(heights.side, place, 5 * heights.step(), 2) * 3 * heights.step() *
                          geology.steepness.at(place);
        }
        fill_pits(heights, outlets);
        settle(heights, outlets, geology, rounds);
        if (heights.side >= side) return heights;
        heights = resampled(heights, 2 * heights.side - 1);
    }
}

Grid folded(const Grid& heights, double size, double metres, const Grid& free) {
    return grid_of(heights.side, heights.extent,
                   [&](Vec2 place) { return heights.at(warped(3, place, size, metres * free.at(place))); });
}

void rain_on(Grid& heights, int drops, double strength, const Grid& exposed) {
    const Grid before = heights;
    for (int drop = 0; drop < drops; ++drop) {
        const std::uint64_t hash = impl::derive(1, std::uint64_t(drop));
        run_drop(heights, Vec2{impl::unit_high(hash), impl::unit_low(hash)} * heights.extent, strength);
    }
    for (int i = 0; i < heights.count(); ++i) {
        heights[i] = mix(before[i], heights[i], exposed.at(heights.place_of(i)));
    }
}

}  // namespace vegbake::examples
