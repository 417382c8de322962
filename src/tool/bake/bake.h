// The main job: grows an area and streams it into an instance file.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/error.h"
#include "io/output.h"
#include "placement/forest.h"
#include "placement/reach.h"

namespace vegbake::impl {

class CacheFolder;

struct BakeOptions {
    Rect area;  ///< Inside the terrain.
    Jobs jobs;
    /// Receives the share that is done, from one thread at a time.
    std::function<void(double)> progress;
    const std::atomic<bool>* cancel = nullptr;
    /// If set, only the tiles that it lacks are grown. The result is the same.
    CacheFolder* cache = nullptr;
    std::optional<std::uint64_t> map_files;  ///< See Header.
    bool last = false;                       ///< See Request.
};

struct StageTime {
    std::string stage;
    double seconds = 0;
};

class Stopwatch {
public:
    /// The time since the last lap, or since it was made.
    StageTime lap(std::string stage) {
        const auto before = std::exchange(last_, std::chrono::steady_clock::now());
        return {std::move(stage), std::chrono::duration<double>(last_ - before).count()};
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

struct CacheUse {
    std::size_t tiles = 0;  ///< That the area meets.
    std::size_t grown = 0;  ///< The others came from the cache.
};

struct BakeResult {
    Rect area;
    StatedReach reach;
    std::vector<Funnel> funnels;              ///< By species.
    std::map<std::size_t, EditResult> edits;  ///< By index, those that take a plant from the area.
    std::vector<BudgetCell> thinned;
    std::uint64_t plants = 0;
    std::uint64_t bytes = 0;
    std::vector<Warning> warnings;  ///< Without those that the rules allow.
    std::vector<StageTime> times;   ///< By the wall clock, in the order that the stages ran.
    std::optional<CacheUse> cache;
};

/// One of `count` bands of whole cells, from north to south. It is empty if there are too few rows.
Rect shard_of(const Rect& area, std::uint32_t index, std::uint32_t count);

BakeResult bake(const Forest& forest, const BakeOptions& options, Output& output);

}  // namespace vegbake::impl
