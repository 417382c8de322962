#include "format/digests.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <system_error>

#include "core/hash.h"
#include "core/vectorised.h"
#include "format/xxh3.h"
#include "io/native.h"

namespace vegbake::impl {
namespace {

/// Two samples of interpolation, and one for the difference between the two samplings.
constexpr double sample_margin = 3;

/// Half-open.
struct SampleSpan {
    std::int32_t first, end;
};

/// The samples, along one axis, near `from` to `to` on a terrain from `low` to `high`.
SampleSpan samples_near(double from, double to, double low, double high, std::int32_t samples) {
    const auto sample_at = [&](double place, double shift) {
        const double sample = (place - low) / (high - low) * samples + shift;
        return floor_to_int(std::clamp(sample, 0.0, samples - 1.0));
    };
    return {sample_at(from, -sample_margin), sample_at(to, sample_margin) + 1};
}

/// Zero has two spellings, and files differ in which they hold.
template <class Sample>
float digested_value(const Raster& raster, std::int32_t column, std::int32_t row) {
    const float value = raster.typed_at<Sample>(column, row);
    return value == 0 ? 0.0F : value;
}

/// The value of every bit pattern of an 8 or 16-bit raster, and nothing for a wider one.
std::vector<float> value_table(const Raster& raster) {
    const std::size_t size = size_of(raster.type);
    if (size > 2) return {};
    std::vector<float> values(std::size_t{1} << 8 * size);
    std::uint32_t pattern = 0;
    Raster one = raster;
    one.first = reinterpret_cast<const std::uint8_t*>(&pattern);
    for (float& value : values) {
        value =
            with_sample_type(one.type, [&](auto zero) { return digested_value<decltype(zero)>(one, 0, 0); });
        ++pattern;
    }
    return values;
}

template <class Sample>
void decode_row(const Raster& raster, const float* table, std::int32_t column, std::int32_t row,
                std::span<float> values) {
    if constexpr (sizeof(Sample) <= 2) {
        const std::ptrdiff_t step = raster.column_step;
        const std::uint8_t* samples = raster.first + row * raster.row_step + column * step;
        std::ptrdiff_t at = 0;
        for (float& value : values) {
            std::make_unsigned_t<Sample> pattern;
            std::memcpy(&pattern, samples + at, sizeof pattern);
            value = table[pattern];
            at += step;
        }
    } else {
        for (float& value : values) value = digested_value<Sample>(raster, column++, row);
    }
}

/// Most of a painted map does. It may miss some samples that do.
bool repeats_row_before(const Raster& raster, std::int32_t column, std::int32_t row, std::size_t count) {
    const std::uint8_t* const bytes = raster.first + row * raster.row_step + column * raster.column_step;
    const std::size_t size = (count - 1) * raster.column_step + size_of(raster.type);
    return raster.column_step > 0 && std::memcmp(bytes, bytes - raster.row_step, size) == 0;
}

/// Digests neighbouring tiles of one row of tiles. It goes row by row across them all, as the
/// samples lie in memory, and folds the hash of each row of a tile into its digest.
void digest_strip(const Raster& raster, const float* table, std::int32_t side, std::span<TileDigest> tiles) {
    const std::int32_t top = tiles.front().z * side;
    std::array<float, digest_tile_size> buffer{};
    std::vector<std::uint64_t> row_hashes(tiles.size());
    for (std::int32_t row = top; row < std::min(top + side, raster.height); ++row) {
        for (TileDigest& tile : tiles) {
            const std::int32_t left = tile.x * side;
            const auto values = std::span(buffer).first(std::min(side, raster.width - left));
            std::uint64_t& hash = row_hashes[&tile - tiles.data()];
            if (row == top || !repeats_row_before(raster, left, row, values.size())) {
                with_sample_type(raster.type, [&](auto zero) {
                    decode_row<decltype(zero)>(raster, table, left, row, values);
                });
                hash = XXH3_64bits(values.data(), values.size_bytes());
            }
            tile.digest = derive(tile.digest, hash);
        }
    }
}

/// The samples of one axis that matter to some ground, each with a random weight.
struct WeightedSamples {
    std::int32_t first = 0;
    std::vector<std::uint64_t> weights;
};

/// A weight is the difference of two hashes, of the ends of the ground that the sample matters to. So where
/// that ground is cut in two, the hash of the cut cancels in the sum. `looks` is in samples.
WeightedSamples weigh_samples(std::uint64_t salt, SampleSpan ground, SampleSpan terrain, std::int32_t samples,
                              double looks) {
    const double per_sample = (static_cast<double>(terrain.end) - terrain.first) / samples;
    const auto place = [&](double sample) {
        return floor_to_int(
            std::clamp<double>(terrain.first + sample * per_sample, ground.first, ground.end));
    };
    WeightedSamples found;
    for (std::int32_t sample = 0; sample < samples; ++sample) {
        const std::int32_t from = place(sample - looks), to = place(sample + 1 + looks);
        if (from == to) continue;
        if (found.weights.empty()) found.first = sample;
        found.weights.push_back(derive(salt, sample, to) - derive(salt, sample, from));
    }
    return found;
}

std::uint64_t weighted_sum(const Raster& raster, const WeightedSamples& columns, const WeightedSamples& rows,
                           const Jobs& jobs) {
    constexpr std::size_t band_rows = 64;
    const std::vector<float> table = value_table(raster);
    std::vector<std::uint64_t> sums((rows.weights.size() + band_rows - 1) / band_rows);
    jobs.for_each(sums.size(), [&](std::size_t band) {
        const std::size_t top = band * band_rows, bottom = std::min(top + band_rows, rows.weights.size());
        for_each_run(columns.weights.size(), digest_tile_size, [&](std::size_t first, std::size_t count) {
            const std::int32_t left = columns.first + static_cast<std::int32_t>(first);
            std::array<float, digest_tile_size> values;
            const auto sum_row = [&](std::int32_t row) {
                with_sample_type(raster.type, [&](auto zero) {
                    decode_row<decltype(zero)>(raster, table.data(), left, row, {values.data(), count});
                });
                std::uint64_t sum = 0;
                for (std::size_t i = 0; i < count; ++i) {
                    // Round values differ only in their high bits, which a product would push out.
                    const auto bits = std::bit_cast<std::uint32_t>(values[i]);
                    sum += columns.weights[first + i] * (bits ^ bits >> 20);
                }
                return sum;
            };
            std::uint64_t in_row = 0;
            for (std::size_t k = top; k < bottom; ++k) {
                const std::int32_t row = rows.first + static_cast<std::int32_t>(k);
                if (k == top || !repeats_row_before(raster, left, row, count)) in_row = sum_row(row);
                sums[band] += in_row * rows.weights[k];
            }
        });
    });
    return std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
}

}  // namespace

std::optional<std::uint64_t> digest_reach(const World& world, std::span<const Rect> area, const Reach& reach,
                                          const Jobs& jobs) {
    const Rect& bounds = world.terrain.bounds;
    if (area.empty() || area.front() == bounds) return std::nullopt;
    std::uint64_t sum = 0;
    for (MapId id = 0; id < world.maps.size(); ++id) {
        const Raster& raster = world.maps[id].raster;
        // A locked plant is set on the ground again if anything in its tile of heights has changed.
        const bool locks = id == heightmap_id && !world.direction.locks.empty();
        const double metres = id == heightmap_id && reach.whole_terrain ? 2 * max_coordinate : reach.metres;
        const auto looks = [&](std::int32_t samples, std::int64_t extent) {
            return metres / to_metres(extent) * samples + sample_margin + (locks ? digest_tile_size : 0);
        };
        for (const Rect& rect : area) {
            sum += weighted_sum(raster,
                                weigh_samples(derive(id, "x"), {rect.x0, rect.x1}, {bounds.x0, bounds.x1},
                                              raster.width, looks(raster.width, bounds.width())),
                                weigh_samples(derive(id, "z"), {rect.z0, rect.z1}, {bounds.z0, bounds.z1},
                                              raster.height, looks(raster.height, bounds.depth())),
                                jobs);
        }
    }
    return sum;
}

Rect samples_within(const World& world, MapId map, const Rect& area, const Reach& reach) {
    const Raster& raster = world.maps[map].raster;
    const Rect& bounds = world.terrain.bounds;
    const Rect& seen = map == heightmap_id && reach.whole_terrain ? bounds : area;
    const double margin = reach.metres * units_per_metre;
    const SampleSpan x = samples_near(seen.x0 - margin, seen.x1 + margin, bounds.x0, bounds.x1, raster.width);
    const SampleSpan z =
        samples_near(seen.z0 - margin, seen.z1 + margin, bounds.z0, bounds.z1, raster.height);
    return {x.first, z.first, x.end, z.end};
}

std::vector<TileDigest> digest_tiles(const World& world, MapId map, const Rect& samples, int shift,
                                     const Jobs& jobs) {
    const Raster& raster = world.maps[map].raster;
    const Rect cover = grid_cover(samples, shift);
    std::vector<TileDigest> tiles;
    for (std::int32_t z = cover.z0; z < cover.z1; ++z) {
        for (std::int32_t x = cover.x0; x < cover.x1; ++x)
            tiles.push_back({map, static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(z)});
    }
    const std::vector<float> table = value_table(raster);
    const auto width = static_cast<std::size_t>(cover.width());
    jobs.for_each(static_cast<std::size_t>(cover.depth()), [&](std::size_t row) {
        digest_strip(raster, table.data(), 1 << shift, std::span(tiles).subspan(row * width, width));
    });
    return tiles;
}

std::vector<TileDigest> digest_maps(const World& world, const Rect& area, const Reach& reach,
                                    const Jobs& jobs) {
    std::vector<TileDigest> tiles;
    for (MapId id = 0; id < world.maps.size() && !area.empty(); ++id) {
        const std::vector<TileDigest> own =
            digest_tiles(world, id, samples_within(world, id, area, reach), digest_tile_shift, jobs);
        tiles.insert(tiles.end(), own.begin(), own.end());
    }
    return tiles;
}

std::optional<std::uint64_t> digest_map_files(std::span<const std::string> paths, std::uint64_t settings,
                                              const Rect& terrain, std::span<const Rect> area) {
    if (area.empty() || area.front().empty() || area.front() == terrain) return std::nullopt;
    // Hashing 4 MB takes about a fifth as long as growing a hectare of forest.
    double budget = 64e6;
    for (const Rect& rect : area) budget += 4e6 * hectares(rect);
    for (const std::string& path : paths) {
        std::error_code missing;
        const std::uintmax_t size = std::filesystem::file_size(native::from_utf8(path), missing);
        if (!missing) budget -= static_cast<double>(size);
    }
    if (budget < 0) return std::nullopt;

    std::uint64_t digest = settings;
    std::string piece(std::size_t{1} << 18, '\0');
    for (const std::string& path : paths) {
        for (std::ifstream file(native::from_utf8(path), std::ios::binary); file;) {
            file.read(piece.data(), std::ssize(piece));
            digest = derive(digest, XXH3_64bits(piece.data(), static_cast<std::size_t>(file.gcount())));
        }
    }
    return digest;
}

}  // namespace vegbake::impl
