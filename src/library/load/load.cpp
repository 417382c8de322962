#include "load/load.h"

#include <algorithm>

#include "core/text.h"
#include "load/compose.h"
#include "load/draft.h"
#include "load/locks.h"
#include "load/overrides.h"
#include "load/plain_keys.h"
#include "load/scope.h"
#include "load/snapshot.h"

namespace vegbake::impl {
namespace {

Wind read_wind(const Draft& draft, const Value& rules) {
    Wind wind;
    if (!read_object(rules, keys::wind, wind)) return wind;
    wind.velocity = direction_of(rules["from"].number(any_bearing, 270) + 180) *
                    rules["speed"].number(keys::wind()["speed"].allowed, 1);
    if (const auto maps = rules["maps"].pair("[map of x, map of z]")) {
        for (const char* keys : {"maps from", "maps speed"}) std::ignore = rules.one_of(keys);
        wind.maps = std::pair{map_named(draft, maps->first).value_or(0), 0};
        wind.maps->second = map_named(draft, maps->second).value_or(0);
    }
    return wind;
}

std::vector<Tier> read_tiers(const Value& rules) {
    std::vector<Tier> tiers;
    for (const Value& item : rules.items(limits::tiers)) {
        Tier tier{fmt::format("tier {}", tiers.size() + 1)};
        if (item.is_text()) {
            tier.name = item.name();
        } else {
            read_object(item, keys::tier, tier);
        }
        if (std::any_of(tiers.begin(), tiers.end(),
                        [&](const Tier& other) { return other.name == tier.name; })) {
            item.fail("another tier is named {}", in_quotes(tier.name));
        }
        tiers.push_back(tier);
    }
    if (tiers.empty()) tiers.push_back({"default"});
    return tiers;
}

std::uint32_t tier_named(const World& world, const Value& rules) {
    const std::string name = rules.name(world.tiers[0].name);
    std::vector<std::string> known;
    for (const Tier& tier : world.tiers) {
        if (tier.name == name) return static_cast<std::uint32_t>(known.size());
        known.push_back(tier.name);
    }
    const std::string hint = did_you_mean(name, known);
    if (!rules.is_partial())
        rules.fail("no tier {}{}", in_quotes(name), hint.empty() ? R"(; list it in "tiers")" : hint);
    return 0;
}

/// The least cell size in whole centimetres at which all the ground has network keys.
double fitting_cell(const Rect& ground, Vec2 origin) {
    const double furthest = std::max({origin.x - to_metres(ground.x0), to_metres(ground.x1) - origin.x,
                                      origin.z - to_metres(ground.z0), to_metres(ground.z1) - origin.z});
    return std::ceil(furthest / 32768 * 100) / 100;
}

void check_network_keys(const World& world, const Value& blamed) {
    const Rect& ground = world.terrain.bounds;
    const SyncGrid& grid = world.sync;
    if (ground.empty() ||
        (network_key(grid, {ground.x0, ground.z0}) && network_key(grid, {ground.x1 - 1, ground.z1 - 1}))) {
        return;
    }
    const Vec2 centre =
        (to_metres(Point{ground.x0, ground.z0}) + to_metres(Point{ground.x1, ground.z1})) * 0.5;
    const double centred = std::max(grid.cell, fitting_cell(ground, centre));
    std::string advice = fmt::format("set sync.cell to {} or more", fitting_cell(ground, grid.origin));
    if (centred < fitting_cell(ground, grid.origin)) {
        advice += fmt::format(", or sync.origin to [{}, {}] with a cell of {}", centre.x, centre.z, centred);
    }
    blamed.fail(
        "the terrain is too large for network keys, which reach {} m from sync.origin with cells of {} m; {}",
        32768 * grid.cell, grid.cell, advice);
}

std::vector<std::string> read_allow(const Value& rules) {
    const std::vector<std::string> known = split_words(keys::warning_codes);
    std::set<std::string> codes;
    for (const Value& item : rules.one_or_more(limits::short_list)) {
        if (const std::optional<std::size_t> code = item.choice(keys::warning_codes))
            codes.insert(known[*code]);
    }
    return {codes.begin(), codes.end()};
}

/// A library's templates may name fields and tiers that this world lacks, so only their form is checked.
void check_templates(Draft& draft, const std::vector<Value>& templates) {
    const std::size_t fields = draft.world.fields.size();
    for (const Value& rules : templates) {
        Species unused{.name = std::string(rules.key()), .tier = tier_named(draft.world, rules["tier"])};
        read_species(draft, rules, unused, 0);
    }
    draft.world.fields.resize(fields);
}

/// Catches `--set species.pin.density=3`, which would otherwise start a new species.
bool is_mistyped_override(const Value& rules) {
    const bool complete = rules["radius"] && (rules["density"] || rules["count"] || rules["parent"] ||
                                              rules["remains"] || rules["pattern"] || rules["placed"]);
    return !rules.sources()[rules.place().source].label.empty() && rules.is_object() && !complete &&
           !rules["extends"];
}

void read_all_species(Draft& draft, const std::vector<Value>& all, const Value& top) {
    World& world = draft.world;
    std::map<std::uint64_t, std::size_t> salts;
    bool keys_checked = false;
    for (std::size_t index = 0, id = 0; index < all.size(); ++index) {
        const Value& rules = all[index];
        while (world.species[id].name != rules.key()) ++id;  // Those between are kept by a lock alone.
        Species& species = world.species[id];
        if (is_mistyped_override(rules)) {
            rules.fail_at_key(no_such_species(top["species"].json(), rules.key()));
            continue;
        }
        read_species(draft, rules, species, static_cast<SpeciesId>(id));
        if (species.harvest && !std::exchange(keys_checked, true)) {
            check_network_keys(world, top["sync"] ? top["sync"] : rules["harvest"]);
        }
        const auto [twin, added] = salts.try_emplace(species.salt, index);
        if (added || !rules.is_object()) continue;
        (rules["seed"] ? rules : all[twin->second])["seed"].fail(
            "{} and {} have the same seed, and would be sown on the same spots; give each its own",
            in_quotes(all[twin->second].key()), in_quotes(species.name));
    }
}

void read_rules(Draft& draft, const Value& rules, const LoadOptions& options) {
    World& world = draft.world;
    if (!read_object(rules, keys::world, world)) return;
    std::ignore = rules["$schema"].text();
    std::ignore = rules["version"].whole({1, 1}, 1);
    world.seed = rules["seed"].count().value_or(0);
    read_terrain(draft, rules.required("terrain", "it gives the size and the heightmap"), options);
    world.tiers = read_tiers(rules["tiers"]);
    read_object(rules["sync"], keys::sync, world.sync);
    read_object(rules["expect"], keys::expect, world.expect);
    world.allow = read_allow(rules["allow"]);

    const Lineage lineage = apply_extends(rules);
    draft.borrowers = lineage.borrowers;
    for (const Value& species : lineage.species) {
        world.species.push_back({.name = std::string(species.key()),
                                 .salt = read_salt(species["seed"], species.key()),
                                 .tier = tier_named(world, species["tier"]),
                                 .where = rules.sources().describe(species.place(), "", species.key_path())});
    }
    const LockReader locks(world, rules["locked"], options.jobs);
    read_fields(draft, rules);
    world.wind = read_wind(draft, rules["wind"]);
    check_templates(draft, lineage.templates);
    read_all_species(draft, lineage.species, rules);
    locks.finish(draft);
    for (const Value& species : lineage.species) {
        if (const std::optional<SpeciesId> id = find_species(world, species.key()))
            check_parent(world, species["parent"], *id);
    }
    read_edits(world, rules["edits"]);
    read_budget(world, rules["budget"]);
    check_measured_variants(draft);
}

LoadedWorld load_from(const SteadyFiles& files, const std::string& path, const LoadOptions& options) {
    std::vector<std::string> own_inputs;
    std::vector<std::string>& inputs = options.inputs != nullptr ? *options.inputs : own_inputs;
    Sources sources(files, &inputs);
    const Json rules = compose_rules(sources, path, options.overrides);
    Draft draft;
    read_rules(draft, Value(sources, rules), options);
    if (sources.has_faults()) note_missing_images(draft);
    sources.throw_faults();
    draft.world.seed = options.seed.value_or(draft.world.seed);

    const Rect ground = options.plan ? options.plan(draft.world) : draft.world.terrain.bounds;
    read_images(draft, ground, options);
    check_shape_files(draft);
    sources.throw_faults();
    snap_to_painted_values(draft);
    settle_ranges(draft);
    check_zero_holes(draft);
    check_spared_fades(draft);
    sources.throw_faults();
    check_faint_masks(draft);
    sources.throw_faults();
    snapshot_maps(draft.world, ground, options.jobs);  // After the checks, which may read all of a map.
    settle_attributes(draft.world);
    settle_locks(draft);

    std::erase_if(sources.warnings,
                  [&](const Warning& warning) { return allows(draft.world, warning.code); });
    LoadedWorld loaded{std::make_shared<const World>(std::move(draft.world)), std::move(sources.warnings)};
    note_map_files(draft, inputs, files.stamps(), loaded);
    return loaded;
}

}  // namespace

LoadedWorld load_world(const Files& files, const std::string& path, const LoadOptions& options) {
    const SteadyFiles steady(files);
    LoadedWorld loaded;
    try {
        loaded = load_from(steady, path, options);
    } catch (const Error&) {
        // The faults of a file that was half written would only mislead.
        require_unchanged(files, steady.stamps());
        throw;
    }
    require_unchanged(files, steady.stamps());
    return loaded;
}

}  // namespace vegbake::impl
