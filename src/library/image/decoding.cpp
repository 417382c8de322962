#include "image/decoding.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "core/hash.h"
#include "image/channels.h"

namespace vegbake::impl {

class ImageCache {
public:
    /// The header of an unchanged image, which spares opening its files.
    std::optional<ImageHeader> header_of(const Decoding& decoding) {
        const std::scoped_lock lock(mutex_);
        for (const Decoding& kept : kept_) {
            if (kept.key.source == decoding.key.source && kept.stamp == decoding.stamp) return kept.header;
        }
        return {};
    }

    /// Replaces `decoding` with a finished one, if its files are unchanged.
    void restore(Decoding& decoding) {
        const std::scoped_lock lock(mutex_);
        for (const Decoding& kept : kept_) {
            if (kept.key == decoding.key && kept.stamp == decoding.stamp) decoding = kept;
        }
        decoding.idle_loads = 0;
    }

    /// An image that the rules no longer name stays for a few loads, in case an edit is undone.
    void keep(std::vector<Decoding> fresh) {
        const std::scoped_lock lock(mutex_);
        for (Decoding& old : kept_) {
            const auto replaces = [&](const Decoding& other) { return other.key.source == old.key.source; };
            if (++old.idle_loads <= 4 && std::none_of(fresh.begin(), fresh.end(), replaces)) {
                fresh.push_back(std::move(old));
            }
        }
        std::erase_if(fresh, [](const Decoding& one) { return !one.stamp || !one.image; });
        kept_ = std::move(fresh);
    }

private:
    std::mutex mutex_;
    std::vector<Decoding> kept_;
};

namespace {

/// Taken before the files are read, so that one saved meanwhile is read again next time.
std::optional<std::uint64_t> joint_stamp(const Files& files, std::span<const std::string> paths) {
    std::uint64_t joint = 0;
    for (const std::string& path : paths) {
        const std::optional<std::uint64_t> stamp = files.stamp(path);
        if (!stamp) return {};
        joint = derive(derive(joint, path), *stamp);
        for (const std::string& sidecar : sidecar_paths(path))
            joint = derive(joint, files.stamp(sidecar).value_or(0));
    }
    return joint;
}

/// Keeps a refusal quick. Small images are still decoded, so that their faults are listed too.
void drop_large_decodings(std::span<Decoding> decodings) {
    std::int64_t room = 16'000'000;
    for (Decoding& decoding : decodings) {
        if (!decoding.opened || !decoding.header) continue;
        if (decoding.header->decoded_bytes <= room) {
            room -= decoding.header->decoded_bytes;
        } else {
            decoding.file.reset();
            decoding.opened = false;
        }
    }
}

/// Whether it is stored in pieces that can keep every worker busy.
bool decodes_in_pieces(const Decoding& decoding) {
    return !decoding.file || decoding.file->format == ImageFormat::exr ||
           decoding.file->format == ImageFormat::tiff;
}

}  // namespace

std::shared_ptr<ImageCache> make_image_cache() {
    return std::make_shared<ImageCache>();
}

void keep_decodings(ImageCache& cache, std::vector<Decoding> fresh) {
    cache.keep(std::move(fresh));
}

std::size_t plan_decoding(std::vector<Decoding>& decodings, const MapRequest& request) {
    const ImageSource& source = request.source;
    ImageSource stored{source.path};
    stored.raw = source.raw;
    if (is_tile_pattern(source.path)) {
        stored.tiles = source.tiles;
        stored.flip_y = source.flip_y;
    }
    std::size_t index = 0;
    while (index < decodings.size() && decodings[index].key.source != stored) ++index;
    if (index == decodings.size()) decodings.push_back({{stored, {{1, 0}, {1, 0}, false}}});

    Need& need = decodings[index].key.need;
    if (request.palette || source.packs_rgb()) {
        need.every_channel = true;
    } else if (std::count(need.channels.begin(), need.channels.end(), source.channel) == 0) {
        need.channels.push_back(source.channel);
    }
    return index;
}

void widen_need(Need& need, const ImageHeader& header, const MapRecipe& recipe) {
    Range x{0, 1}, z = rows_are_flipped(recipe.request.source, header.geo) ? Range{1, 0} : Range{0, 1};
    if (const std::optional<Overlay>& overlay = recipe.overlay) {
        const auto width = static_cast<double>(header.width), height = static_cast<double>(header.height);
        x = {overlay->x.low / width, overlay->x.high / width};
        z = {overlay->z.low / height, overlay->z.high / height};
    }
    const auto widen = [](Range& shares, Range terrain, Range window) {
        const double from = saturate(mix(terrain, window.low)), to = saturate(mix(terrain, window.high));
        shares = {std::min({shares.low, from, to}), std::max({shares.high, from, to})};
    };
    widen(need.x, x, recipe.window_x);
    widen(need.z, z, recipe.window_z);
}

void open_decoding(const Files& files, Decoding& decoding) {
    const auto& [source, need] = decoding.key;
    if (decoding.tiles) {
        decoding.header = measure_tiles(files, source, *decoding.tiles, need, decoding.touched);
    } else {
        decoding.file = open_image(files, source.path, source.raw, decoding.touched);
        decoding.header = read_header(*decoding.file, need);
    }
    decoding.opened = true;
}

void find_header(const Files& files, Decoding& decoding, ImageCache* cache) {
    keeping_error(decoding.error, [&] {
        const ImageSource& source = decoding.key.source;
        std::vector paths{source.path};
        if (is_tile_pattern(source.path)) {
            decoding.tiles = find_tiles(files, source.path, source.tiles, decoding.touched);
            decoding.touched = paths = decoding.tiles->paths;
        }
        if (cache != nullptr) {
            decoding.stamp = joint_stamp(files, paths);
            decoding.header = cache->header_of(decoding);
        }
        if (!decoding.header) open_decoding(files, decoding);
    });
}

void finish_decoding(const Files& files, Decoding& decoding, const Jobs& jobs) {
    keeping_error(decoding.error, [&] {
        if (decoding.error || !decoding.opened) return;
        const auto& [source, need] = decoding.key;
        if (decoding.file) decoding.image = decode_image(*decoding.file, need, jobs);
        if (decoding.tiles) {
            decoding.image = join_tiles(files, source, *decoding.tiles, need, jobs, decoding.touched);
            const Raster& joined = decoding.image->channels[0].samples;
            decoding.header = {joined.width, joined.height, decoding.image->geo};
        }
    });
    decoding.file.reset();
    decoding.opened = false;
    std::set<std::string> seen;
    std::erase_if(decoding.touched, [&](const std::string& path) { return !seen.insert(path).second; });
}

void decode_all(const Files& files, std::span<Decoding> decodings, const ReadOptions& options) {
    bool refused = false;
    for (Decoding& decoding : decodings) {
        if (!decoding.error && !decoding.image && options.cache != nullptr) options.cache->restore(decoding);
        if (!decoding.error && !decoding.image && !decoding.opened)
            keeping_error(decoding.error, [&] { open_decoding(files, decoding); });
        refused = refused || decoding.error;
    }
    if (refused && options.all_or_none) drop_large_decodings(decodings);

    std::vector<std::pair<std::int64_t, Decoding*>> whole;
    for (Decoding& decoding : decodings) {
        if (decodes_in_pieces(decoding)) {
            finish_decoding(files, decoding, options.jobs);
        } else if (decoding.file) {
            decoding.file->pixels = options.pixels;
            const bool needs_unpacking = decoding.file->format != ImageFormat::raw && decoding.header;
            whole.emplace_back(needs_unpacking ? decoding.header->decoded_bytes : 0, &decoding);
        }
    }
    // The slowest first, so that it does not run alone at the end.
    std::stable_sort(whole.begin(), whole.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    options.jobs.for_each(whole.size(),
                          [&](std::size_t at) { finish_decoding(files, *whole[at].second, Jobs()); });
}

}  // namespace vegbake::impl
