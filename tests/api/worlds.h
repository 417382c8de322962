// The world of these tests, as files and as the program bakes it.
#pragma once

#include <string>
#include <vector>

#include "support/sandbox.h"
#include "vegbake/vegbake.h"

namespace vegbake::test {

/// From -100,-70 to 156,130: neither the terrain nor the key grid lines up with the cells.
const FileSet& world_files();

/// Writes `world_files` into the sandbox and bakes them to `name`. Returns its path.
std::string bake_world(const Sandbox& box, const std::string& name, std::vector<std::string> arguments = {});

/// The plain bake, made once.
const Vegetation& baked_world();
Vegetation generated_world(const WorldOptions& options = {});

std::vector<Plant> everything(const Vegetation& vegetation);
std::vector<Key> keys_of(const std::vector<Plant>& plants);

/// The kind and text of the Error that `call` throws, as "input: text", or "none".
std::string failure_of(const std::function<void()>& call);

}  // namespace vegbake::test
