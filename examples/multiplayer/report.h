#pragma once

#include <string>

#include "vegbake/vegbake.h"

namespace game {

/// Prints the state hash, and a hash of the plants themselves as this process would draw them.
void report_state(const std::string& name, const vegbake::Vegetation& vegetation,
                  const vegbake::Harvest& harvest);

}  // namespace game
