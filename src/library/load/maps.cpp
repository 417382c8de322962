// The keys that describe the terrain and images, and the reading of those images.
#include <algorithm>
#include <cmath>

#include "fields/ground.h"
#include "load/draft.h"
#include "load/load.h"
#include "load/plain_keys.h"

namespace vegbake::impl {
namespace {

std::optional<std::array<std::int32_t, 2>> read_counts(const Value& rules, const keys::Form& form,
                                                       std::string_view example) {
    const auto both = rules.pair(example);
    if (!both) return std::nullopt;
    const Range allowed = form.parts[0].allowed;
    return std::array{both->first.whole(allowed, 1), both->second.whole(allowed, 1)};
}

std::optional<bool> read_flag(const Value& rules) {
    return rules ? std::optional(rules.boolean(false)) : std::nullopt;
}

/// A word of the key's row in the table, as an enum whose values are in their order from `first` on.
template <class Enum>
std::optional<Enum> read_word(const Value& rules, keys::Set set, std::string_view key,
                              std::size_t first = 0) {
    const std::optional<std::size_t> index = rules[key].choice(set()[key].words);
    return index ? std::optional(static_cast<Enum>(first + *index)) : std::nullopt;
}

std::optional<RawLayout> read_raw_layout(const Value& rules) {
    if (!rules.object(keys::raw)) return std::nullopt;
    RawLayout raw{read_counts(rules["size"], keys::raw()["size"], "[width, height]"),
                  read_word<RawLayout::Type>(rules, keys::raw, "type"),
                  read_word<bool>(rules, keys::raw, "endian")};
    if (const Value channels = rules["channels"])
        raw.channels = channels.whole(keys::raw()["channels"].allowed, 1);
    return raw;
}

TileLayout read_tile_layout(const Value& rules) {
    TileLayout tiles;
    if (!rules.object(keys::tiles)) return tiles;
    tiles.count = read_counts(rules["count"], keys::tiles()["count"], "[columns, rows]");
    if (const Value first = rules["first"]) tiles.first = first.whole(keys::tiles()["first"].allowed, 0);
    tiles.shared_edges = read_flag(rules["shared_edges"]);
    tiles.flip_y = read_flag(rules["flip_y"]);
    return tiles;
}

/// The keys that every kind of image has.
PendingMap read_image_file(const Value& rules) {
    PendingMap map{rules};
    ImageSource& source = map.request.source;
    source.path = rules.required("file", "it names the image").file_path();
    source.flip_y = read_flag(rules["flip_y"]);
    source.tiles = read_tile_layout(rules["tiles"]);
    map.sampling = read_word<Sampling>(rules, keys::image, "sampling");
    if (map.sampling) map.request.on_edges = map.sampling == Sampling::vertex;
    return map;
}

/// How samples become values.
void read_image_values(const Value& rules, ImageSource& source) {
    if (const Value channel = rules["channel"]) source.channel = channel.name();
    if (const auto ends = rules["range"].pair("[value at zero, value at full scale]")) {
        source.range = Range{ends->first.number(any_number, 0), ends->second.number(any_number, 1)};
    }
    source.scale = rules["scale"].number(any_number);
    source.offset = rules["offset"].number(any_number);
    source.encoding =
        read_word<ImageSource::Encoding>(rules, keys::image, "encoding", 1).value_or(source.encoding);
    if (rules["range"] || rules["scale"] || rules["encoding"])
        std::ignore = rules.one_of("range scale encoding");
    source.z_scale = rules["z_scale"].number(keys::image()["z_scale"].allowed, source.z_scale);
    for (const Value& marker : rules["nodata"].one_or_more(limits::short_list)) {
        if (const std::optional<double> sample = marker.number({-unbounded, unbounded}))
            source.nodata.push_back(*sample);
    }
    source.raw = read_raw_layout(rules["raw"]);
}

MapId add_pending(Draft& draft, PendingMap map, std::string name) {
    draft.maps.push_back(std::move(map));
    draft.world.maps.push_back({std::move(name)});
    return static_cast<MapId>(draft.maps.size() - 1);
}

Value file_of(const PendingMap& map) {
    return map.rules.is_object() ? map.rules["file"] : map.rules;
}

/// Where a fault of its image is shown: at the file's name, under the key path of the whole map.
Value blamed_for(const PendingMap& map) {
    const Value file = file_of(map);
    return file ? map.rules.holding(file.json()) : file;
}

/// From `spacing` and the heightmap's header. Nothing after a fault.
std::optional<Vec2> size_from_spacing(const PendingMap& heights, const Value& rules,
                                      const LoadOptions& options) {
    Sources& sources = rules.sources();
    const Range allowed = keys::terrain()["spacing"].parts[0].allowed;
    const double even = rules.is_list() ? 0 : rules.number(allowed, 1);
    const Vec2 spacing = rules.is_list() ? rules.point(allowed) : Vec2{even, even};
    if (sources.has_faults()) return {};
    const MapResult measured = measure_map(sources.files(), heights.request.source,
                                           {.jobs = options.jobs, .cache = options.image_cache});
    for (const std::string& path : measured.files) sources.note_input(path);
    if (measured.error) {
        blamed_for(heights).fail_with(*measured.error);
        return {};
    }
    // To a micrometre, so that 0.1 times 10 ends on the same line of the lattice as 1.
    const auto span = [&](double step, std::int32_t samples) {
        return std::round(step * (samples - (heights.sampling == Sampling::texel ? 0 : 1)) * 1e6) / 1e6;
    };
    const Vec2 size{span(spacing.x, measured.raster.width), span(spacing.z, measured.raster.height)};
    for (const double side : {size.x, size.z}) {
        if (const std::optional<std::string> fault = outside(keys::terrain()["size"].allowed, side)) {
            rules.fail("makes {} x {} samples {} by {} m, and a side {}", measured.raster.width,
                       measured.raster.height, size.x, size.z, *fault);
            return {};
        }
    }
    return size;
}

/// Empty after a fault.
Rect read_bounds(const PendingMap& heights, const Value& terrain, const LoadOptions& options) {
    const std::size_t faults = terrain.sources().faults_noted();
    std::optional<Vec2> size;
    if (!terrain["spacing"]) {
        size = terrain.required("size", R"(the extent [x, z] in metres; or give "spacing")")
                   .point(keys::terrain()["size"].allowed);
    } else if (terrain.one_of("size spacing")) {
        size = size_from_spacing(heights, terrain["spacing"], options);
    }
    const Vec2 origin = terrain["origin"].point(keys::terrain()["origin"].allowed);
    const Vec2 far = origin + size.value_or(Vec2{});
    if (std::max(far.x, far.z) > max_coordinate) {
        terrain["origin"].fail(
            "the far corner, {}, {}, is past the limit of {} km from 0, 0; move the origin", far.x, far.z,
            max_coordinate / 1000);
    }
    if (!size || faults != terrain.sources().faults_noted()) return {};
    return {to_units_up(origin.x), to_units_up(origin.z), to_units_up(far.x), to_units_up(far.z)};
}

Range share_of(std::int32_t low, std::int32_t high, std::int32_t whole_low, std::int32_t whole_high) {
    const double whole = static_cast<double>(whole_high) - whole_low;
    return {saturate((static_cast<double>(low) - whole_low) / whole),
            saturate((static_cast<double>(high) - whole_low) / whole)};
}

std::vector<MapResult> read_images_on(const Draft& draft, const Rect& ground, const LoadOptions& options) {
    const Rect& bounds = draft.world.terrain.bounds;
    std::vector<MapRequest> requests;
    requests.reserve(draft.maps.size());
    for (const PendingMap& map : draft.maps) requests.push_back(map.request);
    return read_maps(draft.maps[heightmap_id].rules.sources().files(), requests,
                     {.jobs = options.jobs,
                      .cache = options.image_cache,
                      .window_x = share_of(ground.x0, ground.x1, bounds.x0, bounds.x1),
                      .window_z = share_of(ground.z0, ground.z1, bounds.z0, bounds.z1),
                      .all_or_none = true,
                      .pixels = options.pixel_cache});
}

void report_image(const Draft& draft, const PendingMap& map, const MapResult& result) {
    for (const std::string& path : result.files) map.rules.sources().note_input(path);
    const Value blamed = blamed_for(map);
    if (result.error) blamed.fail_with(*result.error);
    for (const Warning& warning : result.warnings) {
        if (!is_doubt(warning) || allows(draft.world, warning.code)) {
            blamed.warn(warning.code, warning.message);
        } else if (!result.error) {
            blamed.fail(R"({}; if it is right as it is, list "{}" under "allow")", warning.message,
                        warning.code);
        }
    }
}

void lay_map(Draft& draft, MapId id, std::span<const MapResult> results) {
    const MapResult& result = results[id];
    const Raster& heights = results[heightmap_id].raster;
    PendingMap& pending = draft.maps[id];
    pending.zero_is_hole = result.zero_is_hole;
    const bool like_heights = result.raster.width == heights.width && result.raster.height == heights.height;
    Map& map = draft.world.maps[id];
    map.raster = result.raster;
    map.sampling = result.on_edges.value_or(like_heights) ? Sampling::vertex : Sampling::texel;
    if (!result.on_edges) map.sampling = pending.sampling.value_or(map.sampling);
}

}  // namespace

void read_terrain(Draft& draft, const Value& rules, const LoadOptions& options) {
    Terrain& terrain = draft.world.terrain;
    const bool is_object = rules.object(keys::terrain);
    if (is_object) {
        draft.engine = read_word<TerrainEngine>(rules, keys::terrain, "engine");
        // Unity splits its quads on the diagonal too, but its rows run the other way.
        if (draft.engine == TerrainEngine::unity) terrain.surface = Surface::antidiagonal;
        if (draft.engine == TerrainEngine::hterrain) terrain.surface = Surface::checker;
        read_plain_keys(rules, keys::terrain, terrain);
        draft.smooth_given = static_cast<bool>(rules["smooth"]);
    }
    add_map(draft, rules.required("heightmap", "the image of the heights"), "terrain.heightmap",
            ImageSource::Use::height);
    if (is_object) terrain.bounds = read_bounds(draft.maps[heightmap_id], rules, options);
}

MapId add_map(Draft& draft, const Value& rules, std::string name, ImageSource::Use use) {
    PendingMap map{rules};
    if (rules.is_text()) {
        map.request.source.path = rules.file_path();
    } else if (!rules.is_object()) {
        rules.expected(R"(a file's name, or an object with "file")");
    } else if (rules.object(keys::image)) {
        map = read_image_file(rules);
        read_image_values(rules, map.request.source);
    }
    ImageSource& source = map.request.source;
    source.use = use;
    if (draft.engine) {
        apply_engine(*draft.engine, source);
        map.sampling = map.sampling.value_or(Sampling::vertex);
    }
    if (rules.is_object() && rules["z_scale"] && source.encoding != ImageSource::Encoding::unreal) {
        rules["z_scale"].fail_at_key(R"("z_scale" has no effect without "encoding": "unreal")");
    }
    return add_pending(draft, std::move(map), std::move(name));
}

MapId add_region_map(Draft& draft, const Value& rules, std::string name) {
    PendingMap map = read_image_file(rules);
    map.request.tolerance_given = static_cast<bool>(rules["tolerance"]);
    return add_pending(draft, std::move(map), std::move(name));
}

Range declared_range(const ImageSource& source) {
    if (source.use == ImageSource::Use::height || source.scale ||
        source.encoding != ImageSource::Encoding::plain) {
        return {-unbounded, unbounded};
    }
    const Range ends = source.range.value_or(Range{0, 1});
    const double offset = source.offset.value_or(0);
    return {std::min(ends.low, ends.high) + offset, std::max(ends.low, ends.high) + offset};
}

void note_missing_images(const Draft& draft) {
    for (const PendingMap& map : draft.maps) {
        const std::string& path = map.request.source.path;
        if (path.empty() || path.find('{') != std::string::npos) continue;
        Sources& sources = map.rules.sources();
        sources.note_input(path);
        try {
            if (!sources.files().stamp(path)) std::ignore = sources.files().read(path);
        } catch (const Error& error) {
            file_of(map).fail_with(error.what());
        }
    }
}

void read_images(Draft& draft, const Rect& ground, const LoadOptions& options) {
    Terrain& terrain = draft.world.terrain;
    std::vector<MapResult> results = read_images_on(draft, ground, options);
    lay_map(draft, heightmap_id, results);
    if (!draft.smooth_given) terrain.terrace = results[heightmap_id].terrace;
    // Lower ones put a slope off by less than 2 degrees.
    if (terrain.terrace > 0 && 14 * terrain.terrace < sample_spacing(draft.world)) terrain.terrace = 0;
    // The ground was planned without the 256 m that smoothing terraces may add to the reach. A coarse map has
    // that much in the margin of what was read.
    const auto is_fine = [&](const MapResult& map) {
        return map.raster.width - 1 > to_metres(terrain.bounds.width()) ||
               map.raster.height - 1 > to_metres(terrain.bounds.depth());
    };
    if (terrain.terrace > 0 && intersection(ground, terrain.bounds) != terrain.bounds &&
        std::any_of(results.begin(), results.end(), is_fine)) {
        results = read_images_on(draft, grown(ground, to_units(256)), options);
    }

    for (MapId id = 0; id < results.size(); ++id) {
        report_image(draft, draft.maps[id], results[id]);
        lay_map(draft, id, results);
    }
}

}  // namespace vegbake::impl
