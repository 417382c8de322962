// Made-up worlds and plants, so that the file is tested apart from placement.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "format/reader.h"

namespace vegbake::test {

using FileBytes = std::vector<std::uint8_t>;

/// Straddles the origin, and ends in the middle of cells.
inline constexpr impl::Rect sample_terrain{-100 * 1024, -40 * 1024, 90 * 1024, 100 * 1024};

/// "oak" has every attribute, and four variants. "pine" is upright and untinted.
enum : impl::SpeciesId { oak, pine };

/// Its heightmap is 600 by 520 samples.
impl::World sample_world();

/// Plants all over `area`, of both species in turn, with each attribute's whole range in use and
/// heights up to `relief` metres apart.
std::vector<impl::Plant> sample_plants(std::size_t count, const impl::Rect& area = sample_terrain,
                                       int relief = 30);

impl::Header sample_header(const impl::Rect& area = sample_terrain,
                           const impl::World& world = sample_world());

/// The file of those of `plants` that lie in the header's area.
FileBytes file_of(const impl::Header& header, const std::vector<impl::Plant>& plants);

impl::Reader open_bytes(const FileBytes& file, const std::string& name = "a.bin");

/// In the file's order.
std::vector<impl::Plant> plants_in(const impl::Reader& reader);

}  // namespace vegbake::test
