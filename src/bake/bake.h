// The main job: grows an area and streams it into an instance file.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/error.h"
#include "io/output.h"
#include "placement/forest.h"
#include "placement/reach.h"

namespace vegbake::impl {

struct BakeOptions {
    Rect area;  ///< Inside the terrain.
    Jobs jobs;
    /// Receives the share that is done, from one thread at a time.
    std::function<void(double)> progress;
};

struct StageTime {
    std::string stage;
    double seconds = 0;
};

struct BakeResult {
    Rect area;
    Reach reach;
    std::vector<Funnel> funnels;  ///< By species.
    std::uint64_t plants = 0;
    std::uint64_t bytes = 0;
    std::vector<Warning> warnings;  ///< Without those that the rules allow.
    std::vector<StageTime> times;   ///< By the wall clock, in the order that the stages ran.
};

BakeResult bake(const Forest& forest, const BakeOptions& options, Output& output);

}  // namespace vegbake::impl
