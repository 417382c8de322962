#include "load/snapshot.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "core/hash.h"
#include "format/digests.h"
#include "image/image.h"
#include "image/sidecar.h"
#include "io/files.h"

namespace vegbake::impl {
namespace {

/// The columns and rows of the digests' tiles that lie within `margin` pixels of `ground`.
Rect window_of(const World& world, MapId map, const Rect& ground, std::int32_t margin) {
    const Raster& raster = world.maps[map].raster;
    const Rect samples = ground.empty() ? Rect{} : samples_within(world, map, ground, {});
    const Rect tiles = grid_cover(grown(samples, margin), digest_tile_shift);
    return intersection(all_pixels(raster), {tiles.x0 * digest_tile_size, tiles.z0 * digest_tile_size,
                                             tiles.x1 * digest_tile_size, tiles.z1 * digest_tile_size});
}

/// Rows are only as far apart as the window is wide. So each sample still has an address, and memory is
/// touched for the window alone.
Raster copy_of_window(const Raster& raster, const Rect& window) {
    const auto size = static_cast<std::ptrdiff_t>(size_of(raster.type));
    const std::ptrdiff_t row_bytes = window.width() * size;
    // An odd number of cache lines. Maps are near a power of two wide, and their rows would evict each other.
    const std::ptrdiff_t pitch = (row_bytes + 63) / 64 * 64 | 64;
    const SampleBuffer memory(raster.height * pitch + raster.width * size);
    will_fill(memory.data() + window.z0 * pitch, window.depth() * pitch);
    std::uint8_t* const first = memory.data();
    constexpr std::int32_t rows_a_band = 64;
    for (std::int32_t row = window.z0; row < window.z1; ++row) {
        const std::uint8_t* const from =
            raster.first + row * raster.row_step + window.x0 * raster.column_step;
        std::uint8_t* const to = first + row * pitch + window.x0 * size;
        if (raster.column_step == size) {
            std::memcpy(to, from, row_bytes);
        } else {
            for (std::int64_t i = 0; i < window.width(); ++i)
                std::memcpy(to + i * size, from + i * raster.column_step, size);
        }
        if (row % rows_a_band != 0 || row - rows_a_band < window.z0) continue;
        // Or the map would be resident twice.
        const std::uint8_t* const behind = from - rows_a_band * raster.row_step;
        const Bytes band{{std::min(from, behind), std::max(from, behind)}, raster.owner};
        release_pages(band, 0, band.view.size());
    }
    Raster copy = raster;
    copy.first = first;
    copy.column_step = size;
    copy.row_step = pitch;
    copy.owner = memory.owner;
    return copy;
}

}  // namespace

void snapshot_maps(World& world, const Rect& ground, const Jobs& jobs) {
    // The ground was planned before it was known whether the heights have terraces to smooth.
    const Rect needed = grown(ground, world.terrain.terrace > 0 && !ground.empty() ? to_units(256) : 0);
    jobs.for_each(world.maps.size(), [&](std::size_t id) {
        // Bounds on a map read up to a few of its smallest tiles further, and under a lock the digests of the
        // heights reach a whole tile further.
        const std::int32_t margin =
            32 + (id == heightmap_id && !world.direction.locks.empty() ? digest_tile_size : 0);
        Raster& raster = world.maps[id].raster;
        if (is_mapped(raster.owner))
            raster = copy_of_window(raster, window_of(world, static_cast<MapId>(id), needed, margin));
    });
}

void note_map_files(const Draft& draft, std::vector<std::string> paths, const FileStamps& stamps,
                    LoadedWorld& loaded) {
    std::sort(paths.begin(), paths.end());
    // Of the sidecars, only those of the tiles that were read are among the paths.
    std::set<std::string> sidecars;
    for (const std::string& path : paths) {
        for (std::string& sidecar : sidecar_paths(path)) {
            if (sidecar != path) sidecars.insert(std::move(sidecar));
        }
    }
    for (const std::string& path : paths) {
        // The rules have a hash of their own.
        const std::string extension = extension_of(path);
        if (extension == "json" || extension == "jsonc" || extension == "geojson" || extension == "csv" ||
            sidecars.contains(path))
            continue;
        if (const auto stamp = stamps.find(path); stamp != stamps.end()) loaded.map_stamps.insert(*stamp);
        loaded.map_files.push_back(path);
        for (std::string& sidecar : sidecar_paths(path)) loaded.map_files.push_back(std::move(sidecar));
    }
    for (const PendingMap& map : draft.maps) {
        std::string settings;
        for (const JsonMember& member : map.rules.json().members()) {
            if (member.key == "file") continue;
            append_compact_json(settings.append(member.key), member.value, limits::text_bytes);
        }
        loaded.map_settings = derive(loaded.map_settings, settings);
    }
}

}  // namespace vegbake::impl
