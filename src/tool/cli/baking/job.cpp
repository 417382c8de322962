#include "cli/baking/job.h"

#include <algorithm>
#include <optional>

#include "bake/cache_folder.h"
#include "bake/depfile.h"
#include "cli/common.h"
#include "cli/terminal.h"
#include "core/text.h"
#include "format/digests.h"
#include "inspect/phrases.h"
#include "inspect/report.h"
#include "picture/preview.h"

namespace vegbake::impl {
namespace {

struct Shard {
    std::uint32_t index = 0, count = 1;
};

Shard shard_from(const Arguments& arguments) {
    const std::string text = arguments.text("--shard", "0/1");
    const std::size_t slash = text.find('/');
    const double index = parse_number(text.substr(0, slash)).value_or(-1);
    const double count = slash == std::string::npos ? 0 : parse_number(text.substr(slash + 1)).value_or(0);
    if (index < 0 || index >= count || count > 1e6 || index != std::floor(index) ||
        count != std::floor(count)) {
        throw input_error("--shard {} is no shard; it takes i/n with i from 0 to n - 1, as in 0/8", text);
    }
    return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(count)};
}

Rect area_to_bake(const World& world, const std::optional<Rect>& region, Shard shard) {
    const Rect& terrain = world.terrain.bounds;
    const Rect area = intersection(region.value_or(terrain), terrain);
    if (area.empty()) throw input_error("--region lies outside the terrain, which is {}", corners(terrain));
    return shard_of(area, shard.index, shard.count);
}

void write_whole(AtomicFile& file, std::span<const std::uint8_t> bytes) {
    file.write(bytes);
    file.commit();
}

/// The instance file. Without a regular file to read back, its bytes are kept for whatever needs them.
class InstanceOutput : public Output {
public:
    InstanceOutput(const std::string& path, bool read_back) : path_(path) {
        if (!path.empty()) file_.emplace(path);
        if (read_back && (!file_ || file_->is_stream())) kept_.emplace();
    }

    void write(std::span<const std::uint8_t> bytes) override {
        if (file_) file_->write(bytes);
        if (kept_) kept_->write(bytes);
    }
    void commit() {
        if (file_) file_->commit();
    }
    Reader reopen() { return {kept_ ? own_bytes(std::move(kept_->bytes)) : DiskFiles().read(path_), path_}; }

private:
    std::string path_;
    std::optional<AtomicFile> file_;
    std::optional<MemoryOutput> kept_;
};

bool expects_anything(const World& world) {
    const auto stated = [](const Expectation& expect) { return expect.count || expect.per_cell; };
    return stated(world.expect) ||
           std::any_of(world.species.begin(), world.species.end(),
                       [&](const Species& species) { return stated(species.expect); });
}

/// One name only, since Ninja refuses a depfile that names an output which its rule does not.
std::string depfile_target(const Arguments& arguments) {
    for (const char* option : {"--depfile-target", "--output", "--preview"}) {
        if (!arguments.text(option).empty()) return arguments.text(option);
    }
    return arguments.text("--report");
}

/// Loads the rules, and of the maps only what `area` needs. Opens the cache once the rules are valid.
LoadedWorld load_forest(const Arguments& arguments, BakeSession& session, std::optional<CacheFolder>& cache,
                        Rect& area) {
    const std::optional<Rect> region = region_from(arguments);
    const Shard shard = shard_from(arguments);
    LoadOptions options = load_options_from(arguments);
    options.image_cache = session.images.get();
    // A watch keeps its maps in memory, for longer than the folder may last.
    if (arguments.has("--cache") && !session.images)
        options.pixel_cache = [&](const auto&... what) { return cache.value().pixels_of(what...); };
    options.inputs = &session.inputs;
    options.plan = [&](const World& world) {
        area = area_to_bake(world, region, shard);
        if (arguments.has("--cache")) cache.emplace(arguments.text("--cache"), arguments.text("world"));
        return arguments.has("--preview") ? world.terrain.bounds
                                          : ground_within(world, area, reach_of(world));
    };
    session.inputs.clear();
    LoadedWorld loaded = load_world(*session.files, arguments.text("world"), options);
    const std::string outputs[] = {arguments.text("--output"), arguments.text("--preview"),
                                   arguments.text("--report"), arguments.text("--depfile")};
    refuse_overwriting(outputs, session.inputs);
    session.forest = std::make_unique<Forest>(loaded.world, ForestOptions{.earlier = session.forest.get()});
    return loaded;
}

}  // namespace

int run_bake_job(const Arguments& arguments, BakeSession& session) {
    Stopwatch stopwatch;
    BakeOptions options{.jobs = jobs_from(arguments), .last = !arguments.has("--watch")};
    std::optional<CacheFolder> cache;
    const LoadedWorld loaded = load_forest(arguments, session, cache, options.area);
    if (cache) options.cache = &*cache;
    print_warnings(loaded.warnings);
    options.map_files = digest_map_files(loaded.map_files, loaded.map_settings, loaded.world->terrain.bounds,
                                         {&options.area, 1});
    const StageTime load_time = stopwatch.lap("load");
    const Forest& forest = *session.forest;
    const World& world = forest.world();

    const PreviewOptions picture{.species = previewed_species(world, arguments.list("--preview-species")),
                                 .kept = &session.ground};

    // All are opened now, so that a mistyped folder is found before the work rather than after it.
    std::optional<AtomicFile> preview, report, depfile;
    if (arguments.has("--preview")) preview.emplace(arguments.text("--preview"));
    if (arguments.has("--report")) report.emplace(arguments.text("--report"));
    if (arguments.has("--depfile")) {
        depfile.emplace(arguments.text("--depfile"));
        depfile->write_text(depfile_text(depfile_target(arguments), session.inputs));
    }
    const bool judged = options.area == world.terrain.bounds && expects_anything(world);
    InstanceOutput output(arguments.text("--output"), preview || report || judged);

    BakeResult result = [&] {
        ProgressBar bar(!arguments.has("--quiet"));
        options.progress = [&](double share) { bar.show(share); };
        return bake(forest, options, output);
    }();
    stopwatch = {};
    // A map that has changed since may have been half written then. A watch bakes again by itself.
    if (options.map_files || !arguments.has("--watch")) require_unchanged(*session.files, loaded.map_stamps);
    if (depfile) depfile->commit();  // First, so that a new output never has an old list.
    output.commit();
    result.times.insert(result.times.begin(), load_time);
    result.times.push_back(stopwatch.lap("write"));
    print_warnings(result.warnings);
    result.warnings.insert(result.warnings.begin(), loaded.warnings.begin(), loaded.warnings.end());

    std::vector<std::string> failures;
    if (preview || report || judged) {
        const Reader reader = output.reopen();
        if (judged) failures = failed_expectations(world, reader);
        if (preview) {
            write_whole(*preview, draw_preview(forest.fields(), reader, options.jobs, picture).png());
            result.times.push_back(stopwatch.lap("preview"));
        }
        if (report) write_whole(*report, own_bytes(report_json(world, result, reader, failures)).view);
    }
    if (!arguments.has("--quiet")) print_result(bake_summary(world, result, arguments.text("--output")));

    if (arguments.has("--strict") && !result.warnings.empty()) {
        failures.push_back(counted(result.warnings.size(), "warning") +
                           " under --strict; mend the rules, or list the codes under \"allow\"");
    }
    for (const std::string& failure : failures) print_error(failure);
    return failures.empty() ? exit_done : exit_check_failed;
}

}  // namespace vegbake::impl
