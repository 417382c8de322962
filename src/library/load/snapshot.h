// A raw map is sampled straight from its file, which may be saved over at any moment. Before a world is
// used, the samples that it needs are copied, so that its digests and its plants come from the same ones.
#pragma once

#include <string>
#include <vector>

#include "io/steady.h"
#include "load/draft.h"
#include "load/load.h"

namespace vegbake::impl {

/// Copies what lies on or near `ground` of each map that is a view of its file. Samples beyond the tiles
/// that digests take then have arbitrary values, as those of an image that is decoded in part do.
void snapshot_maps(World& world, const Rect& ground, const Jobs& jobs);

/// Fills in what `loaded` says of the maps' files. `paths` are all that loading looked at.
void note_map_files(const Draft& draft, std::vector<std::string> paths, const FileStamps& stamps,
                    LoadedWorld& loaded);

}  // namespace vegbake::impl
