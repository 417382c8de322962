#include "course.h"

#include <limits>
#include <numeric>
#include <queue>

namespace vegbake::examples {
namespace {

Station between(const Station& a, const Station& b, double share) {
    return {a.place + (b.place - a.place) * share, mix(a.height, b.height, share),
            mix(a.width, b.width, share)};
}

/// For each sample, the next one on the cheapest way to `goal`.
std::vector<int> ways_to(const Grid& heights, const Grid& tolls, int goal) {
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    std::vector<double> costs(heights.values.size(), std::numeric_limits<double>::infinity());
    std::vector<int> onward(heights.values.size(), goal);
    costs[goal] = 0;
    for (open.emplace(0, goal); !open.empty();) {
        const auto [cost, here] = open.top();
        open.pop();
        if (cost > costs[here]) continue;
        // Sixteen directions, so that a road can hold a contour.
        for (int move = 0; move < 25; ++move) {
            const int dx = move % 5 - 2, dz = move / 5 - 2;
            const int x = here % heights.side + dx, z = here / heights.side + dz, next = z * heights.side + x;
            if (std::gcd(dx, dz) != 1 || std::min(x, z) < 0 || std::max(x, z) >= heights.side) continue;
            const double metres = std::sqrt(dx * dx + dz * dz) * heights.step();
            const double grade = (heights[next] - heights[here]) / metres;
            const double total = cost + metres * tolls[next] * (1 + 90 * grade * grade);
            if (total >= costs[next]) continue;
            costs[next] = total;
            onward[next] = here;
            open.emplace(total, next);
        }
    }
    return onward;
}

}  // namespace

Course rounded(Course course, int times) {
    for (int time = 0; time < times; ++time) {
        Course cut{course.front()};
        for (std::size_t i = 1; i < course.size(); ++i) {
            cut.push_back(between(course[i - 1], course[i], 0.25));
            cut.push_back(between(course[i - 1], course[i], 0.75));
        }
        cut.push_back(course.back());
        course = std::move(cut);
    }
    return course;
}

Course meandering(Course course, std::uint64_t key, double bend_length, double swing) {
    const Course straight = course;
    double along = 0;
    for (std::size_t i = 1; i + 1 < course.size(); ++i) {
        const Vec2 heading = straight[i + 1].place - straight[i - 1].place;
        along += length(heading) / 2;
        const double turn = 360 * along / bend_length + 420 * noise(key, {along, 0}, 1.3 * bend_length, 2);
        const double aside = impl::sin_cos(turn).sin * (0.7 + noise(~key, {along, 0}, bend_length, 1));
        const double taper = ease(0, bend_length / 2, length(straight[i].place - straight.back().place));
        const Vec2 right = Vec2{-heading.z, heading.x} * (1 / length(heading));
        course[i].place = course[i].place + right * (aside * swing * course[i].width * taper);
    }
    return course;
}

Corridor corridor_of(std::span<const Course> courses, int side, double extent, double reach) {
    Corridor corridor{grid_of(side, extent, [&](Vec2) { return reach; }), {side, extent}, {side, extent}};
    const auto sample = [&](double metres) {
        return std::clamp(impl::round_to_int(metres / corridor.distance.step()), 0, side - 1);
    };
    for (const Course& course : courses) {
        for (std::size_t i = 1; i < course.size(); ++i) {
            const Vec2 from = course[i - 1].place, span = course[i].place - from;
            const double margin = reach + length(span);
            const int left = sample(from.x - margin), right = sample(from.x + margin);
            for (int z = sample(from.z - margin); z <= sample(from.z + margin); ++z) {
                for (int index = z * side + left; index <= z * side + right; ++index) {
                    const Vec2 place = corridor.distance.place_of(index);
                    const double share = saturate(dot(place - from, span) / dot(span, span));
                    const Station nearest = between(course[i - 1], course[i], share);
                    const double distance = length(place - nearest.place);
                    if (distance >= corridor.distance[index]) continue;
                    corridor.distance[index] = distance;
                    corridor.height[index] = nearest.height;
                    corridor.width[index] = nearest.width;
                }
            }
        }
    }
    return corridor;
}

void open_valleys(Grid& heights, std::span<const Course> rivers, double metres) {
    const Corridor valley = corridor_of(rivers, 257, heights.extent, 2 * metres);
    const Grid level = blurred(valley.height, 4), distance = blurred(valley.distance, 2);
    for (int i = 0; i < heights.count(); ++i) {
        const Vec2 place = heights.place_of(i);
        const double out = distance.at(place), bank = level.at(place) + 0.4 + 0.03 * out;
        heights[i] = mix(heights[i], bank, ease(metres, 0, out) * ease(-0.5, 0.5, heights[i]));
    }
}

Course easiest_way(const Grid& heights, std::span<const Vec2> stops,
                   const std::function<double(Vec2)>& toll) {
    const Grid tolls = grid_of(heights.side, heights.extent, toll);
    const auto index_of = [&](Vec2 place) {
        return impl::round_to_int(place.z / heights.step()) * heights.side +
               impl::round_to_int(place.x / heights.step());
    };
    int here = index_of(stops.front());
    Course way{{heights.place_of(here), heights[here]}};
    for (const Vec2 stop : stops.subspan(1)) {
        const std::vector<int> onward = ways_to(heights, tolls, index_of(stop));
        while (here != index_of(stop)) {
            here = onward[here];
            way.push_back({heights.place_of(here), heights[here]});
        }
    }
    for (int pass = 0; pass < 5; ++pass) {
        const Course kinked = way;
        for (std::size_t i = 1; i + 1 < way.size(); ++i) {
            way[i] = between(kinked[i], between(kinked[i - 1], kinked[i + 1], 0.5), 0.5);
        }
    }
    return rounded(way, 1);
}

}  // namespace vegbake::examples
