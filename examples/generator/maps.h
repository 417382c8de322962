// The landscapes as the files that the examples' rules name.
#pragma once

#include <string>

#include "landscapes.h"

namespace vegbake::examples {

void write_island(const Island& island, const std::string& folder);
void write_alpine_valley(const Grid& heights, const std::string& folder);

/// Writes the rules too. Holds one row of each raw map at a time.
void write_mainland(const Island& island, const std::string& folder, int metres, int samples);

}  // namespace vegbake::examples
