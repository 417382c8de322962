#include "bake/rebake.h"

#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

#include "core/version.h"
#include "format/layout.h"
#include "format/xxh3.h"
#include "placement/by_cell.h"
#include "placement/sow.h"
#include "world/rules_walk.h"

namespace vegbake::impl {
namespace {

Cell tile_at(Point place, int shift) {
    return {place.x >> shift, place.z >> shift};
}

/// These keep the hashes of one rectangle apart.
constexpr std::uint64_t of_cells = 0, of_barren_ground = 1, of_summary = 2;

std::uint64_t derive_for(std::uint64_t key, const Rect& rect) {
    return derive(derive(key, rect.x0, rect.z0), rect.x1, rect.z1);
}

/// No other release has the same.
std::uint64_t joined_key(std::initializer_list<std::uint64_t> parts) {
    std::uint64_t key =
        derive(derive(derive(0, version()), stored_tile_layout), format_version, placement_revision);
    for (const std::uint64_t part : parts) key = derive(key, part);
    return key;
}

/// All the rules, with each map and shape as far as an edit reaches. Only hand-placed plants are left out.
Dependencies all_dependencies(const Setup& setup, const Reach& reach) {
    const World& world = setup.world;
    RulesWalk walk;
    Dependencies all{.rules = walk.of(world.direction), .reach = reach};
    for (const SpeciesDependencies& species : setup.by_species) (all += species.placing) += species.dressing;
    for (const Species& species : world.species) {
        // Each place of a row depends on all the path before it.
        if (const auto* along =
                species.pattern ? std::get_if<Pattern::Along>(&species.pattern->layout) : nullptr)
            all.rules = derive(all.rules, walk.of(world.fields[along->shape].source));
    }
    all.read_further(0, reach.metres);
    // A lock compares the heights in whole tiles of its own.
    all.reach.whole_terrain = all.reach.whole_terrain || !world.direction.locks.empty();
    return all;
}

void append(GrownLayer& to, const GrownLayer& more) {
    append(to.stems, more.stems);
    to.losses.insert(to.losses.end(), more.losses.begin(), more.losses.end());
}

/// Keeps the plants and the losses whose places pass a test.
template <class Test>
void keep_at(GrownLayer& layer, const Test& test) {
    keep_where(layer.stems, [&](const Stem& stem, std::size_t) { return test(stem.at); });
    std::erase_if(layer.losses, [&](const Loss& loss) { return !test(loss.at); });
}

/// The one empty rectangle, where they do not meet.
Rect part_within(const Rect& rect, const Rect& area) {
    return intersection(rect, area).empty() ? Rect{} : intersection(rect, area);
}

/// The smallest tiles that lie where both do.
std::vector<Cell> squares_of(const Rect& rect, const Rect& area) {
    std::vector<Cell> squares;
    for (const Rect& part : Tiling{area, {}, stored_tile_shift}.blocks_over(rect))
        squares.push_back(tile_at({part.x0, part.z0}, stored_tile_shift));
    return squares;
}

std::map<Cell, GrownLayer> cut_into_tiles(const GrownLayer& grown, int shift) {
    std::map<Cell, GrownLayer> tiles;
    std::map<Cell, std::vector<std::span<const Stem>>> runs;
    for (auto next = grown.stems.begin(); next != grown.stems.end();) {
        const Cell tile = tile_at(next->at, shift);
        const auto end = std::find_if(next, grown.stems.end(),
                                      [&](const Stem& stem) { return tile_at(stem.at, shift) != tile; });
        runs[tile].emplace_back(std::exchange(next, end), end);
    }
    for (const auto& [tile, its_runs] : runs) {
        Buffer<Stem>& stems = tiles[tile].stems;
        stems.reserve(std::transform_reduce(its_runs.begin(), its_runs.end(), std::size_t{0}, std::plus(),
                                            std::ranges::size));
        for (const std::span<const Stem> run : its_runs) append(stems, run);
    }
    for (const Loss& loss : grown.losses) tiles[tile_at(loss.at, shift)].losses.push_back(loss);
    return tiles;
}

}  // namespace

Rebake::Rebake(const Forest& forest, const Header& header, CacheFolder& cache, const Jobs& jobs)
    : setup_(forest.state().setup),
      header_(header),
      cache_(cache),
      everything_(all_dependencies(setup_, forest.reach())),
      inputs_(setup_.world, header, forest.reach(), everything_, jobs) {}

/// A sum, since their order depends on how the ground was cut.
std::uint64_t Rebake::hash_of(std::span<const Stem> plants) const {
    std::uint64_t sum = 0;
    for (const Stem& plant : plants) {
        const auto [place, state] = std::bit_cast<std::array<std::uint64_t, 2>>(plant);
        sum += derive(setup_.by_species[plant.species].placing.rules + place, state);
    }
    return sum;
}

std::optional<std::uint64_t> Rebake::key_of(const Surroundings& around, const Dependencies& dependencies,
                                            const Rect& ground, std::uint64_t more) const {
    const std::optional<std::uint64_t> inputs = inputs_.digest(dependencies, ground);
    if (!inputs) return std::nullopt;
    Buffer<Stem> seen;
    if (!dependencies.seen.empty())
        around.gather_species(std::vector(dependencies.seen.begin(), dependencies.seen.end()),
                              grown(ground, dependencies.sight), seen);
    // A stem does not show whether these were given by hand, or are yet to be worked out.
    for_each_within(setup_.hand_placed, grown(ground, dependencies.sight), [&](const HandPlaced& placed) {
        if (!dependencies.seen.contains(placed.plant.species)) return;
        const int given = (placed.rules->variant ? 1 : 0) + (placed.rules->viability ? 2 : 0);
        more += derive(given, placed.plant.x, placed.plant.z);
    });
    return joined_key({dependencies.rules, *inputs, hash_of(seen), more});
}

std::optional<std::uint64_t> Rebake::key_of_summary(const Rect& tile) const {
    const Rect near =
        intersection(grown(tile, to_units_up(everything_.reach.metres)), setup_.world.terrain.bounds);
    if (near == setup_.world.terrain.bounds) return std::nullopt;  // Every edit reaches it.
    const std::optional<std::uint64_t> inputs = inputs_.digest(everything_, tile);
    if (!inputs) return std::nullopt;
    RulesWalk walk;
    std::uint64_t placed = 0;
    for_each_within(setup_.hand_placed, near,
                    [&](const HandPlaced& one) { placed += walk.all(*one.rules, one.plant.species); });
    return joined_key({everything_.rules, *inputs, placed, derive_for(derive_for(of_summary, tile), near)});
}

Rebake::Lookup Rebake::key_of_layer(const Surroundings& around, std::size_t index, const Rect& area,
                                    const Rect& tallied) const {
    const Layer& layer = setup_.plan.layers[index];
    const Rect counted = part_within(area, tallied);
    const Rect ground =
        intersection(grown(area, layer.margin(!counted.empty())), setup_.world.terrain.bounds);
    Dependencies dependencies;
    std::vector<Rect> present;
    FieldBounder bounder(setup_.fields);
    for (const SpeciesId id : layer.species) {
        const std::size_t before = present.size();
        const Rect cells = grid_cover(ground, cell_shift);
        find_present(bounder, setup_.world.species[id], cells, std::max(cells.width(), cells.depth()),
                     present);
        if (present.size() > before) dependencies += setup_.by_species[id].placing;
    }
    if (present.empty()) return {.barren = true};
    Buffer<Stem> plants = around.obstacles(index, ground);
    setup_.locks.gather(grown(area, contact_with_fixed(setup_.plan, layer)), plants);
    // Each place of a row depends on all the path before it, so the places themselves count.
    std::uint64_t more = hash_of(plants) + setup_.locks.regrowth_in(area);
    for (const SpeciesId id : layer.species)
        for_each_within(setup_.rows[id], ground,
                        [&](const Candidate& one) { more += derive(one.id, one.yaw); });
    return {.key = key_of(around, dependencies, ground, derive_for(derive_for(more, area), counted))};
}

std::uint64_t Rebake::place_of(std::size_t index, const Rect& tile) const {
    return derive_for(setup_.world.species[setup_.plan.layers[index].species[0]].salt, tile);
}

/// Finds the tile's keys by strip, and takes what they allow from its last version.
void Rebake::salvage(const Surroundings& around, std::size_t index, const Rect& tallied,
                     Missing& missing) const {
    const Rect& tile = missing.tile;
    std::optional<StoredLayer> last =
        unpack_layer(cache_.read_latest(place_of(index, tile)).value_or(Bytes{}).view);
    const int shift = stored_shift(setup_.plan.layers[index]) - strips_shift;
    const Rect parts = grid_cover(tile, shift);
    std::array<Rect, 2> changed;  // Of the columns, and of the rows.
    for (std::size_t i = 0; i < missing.stored.strips.size(); ++i) {
        const auto step = static_cast<std::int32_t>(i / 2);
        const Rect part = grid_square(parts.x0 + step, parts.z0 + step, shift);
        const Rect strip = intersection(tile, i % 2 == 0 ? Rect{part.x0, tile.z0, part.x1, tile.z1}
                                                         : Rect{tile.x0, part.z0, tile.x1, part.z1});
        if (strip.empty()) continue;
        const Lookup lookup = key_of_layer(around, index, strip, tallied);
        missing.stored.strips[i] =
            lookup.barren ? derive_for(of_barren_ground, strip) : lookup.key.value_or(0);
        if (!last || last->strips[i] == 0 || last->strips[i] != missing.stored.strips[i])
            changed[i % 2] = hull(changed[i % 2], strip);
    }
    missing.stale = part_within(changed[0], changed[1]);
    if (!last || missing.stale == tile) return;
    missing.stored.grown = std::move(last->grown);
    keep_at(missing.stored.grown, [&](Point place) { return !missing.stale.contains(place); });
}

GrownLayer Rebake::grow(const Surroundings& around, std::size_t index, const Rect& block,
                        const Rect& tallied) {
    const int shift = stored_shift(setup_.plan.layers[index]);
    GrownLayer all;
    std::vector<Rect> gaps, barren;
    std::map<Cell, Missing> missing;
    for (const Rect& tile : Tiling{block, {}, shift}.blocks_over(block)) {
        if (setup_.locks.hold_all(tile)) continue;
        const Lookup lookup = key_of_layer(around, index, tile, tallied);
        if (lookup.barren) {
            barren.push_back(tile);
            continue;
        }
        if (lookup.key) {
            const std::lock_guard lock(counting_);
            for (const Cell square : squares_of(tile, tallied)) layer_keys_[square].push_back(*lookup.key);
        }
        const Bytes bytes = lookup.key ? cache_.read(*lookup.key).value_or(Bytes{}) : Bytes{};
        if (const std::optional<StoredLayer> kept = unpack_layer(bytes.view)) {
            append(all, kept->grown);
            continue;
        }
        Missing& its = missing[tile_at({tile.x0, tile.z0}, shift)] = {tile, lookup.key, tile};
        if (lookup.key) salvage(around, index, tallied, its);
        if (!its.stale.empty()) gaps.push_back(its.stale);
    }
    for (const Rect& gap : gaps) {
        const std::lock_guard lock(counting_);
        for (const Cell square : squares_of(gap, tallied)) grown_.insert(square);
    }
    for (const Rect& gap : joined(gaps, setup_.plan.layers[index].margin(), barren)) {
        for (auto& [cell, grown] :
             cut_into_tiles(grow_layer(around, index, gap, {.area = part_within(gap, tallied)}), shift)) {
            const auto its = missing.find(cell);
            if (its == missing.end() || intersection(its->second.stale, gap) != its->second.stale) continue;
            // Gaps may overlap, and the first that holds a tile's stale ground serves it.
            const Rect stale = std::exchange(its->second.stale, {});
            if (stale != its->second.tile)
                keep_at(grown, [stale](Point place) { return stale.contains(place); });
            append(grown, std::exchange(its->second.stored.grown, {}));
            its->second.stored.grown = std::move(grown);
        }
    }
    std::size_t count = all.stems.size();
    for (const auto& [cell, its] : missing) count += its.stored.grown.stems.size();
    all.stems.reserve(count);
    for (const auto& [cell, its] : missing) {
        if (its.key) cache_.store(*its.key, place_of(index, its.tile), pack_layer(its.stored));
        append(all, its.stored.grown);
    }
    return all;
}

std::optional<std::uint64_t> Rebake::key_of_cells(const Surroundings& around, const Rect& tile,
                                                  std::span<const SelectedCell> cells) const {
    std::set<SpeciesId> species;
    std::uint64_t content = 0;
    for (const SelectedCell& cell : cells) {
        for_each_batch(std::span(cell.stems),
                       [&](std::span<const Stem> batch) { species.insert(batch[0].species); });
        content += hash_of(cell.stems);
        if (cell.grown.plants.empty()) continue;
        for (const Plant& plant : cell.grown.plants) species.insert(plant.species);
        const EncodedCell dressed = encode_cell(header_, cell.grown.cell, cell.grown.plants);
        content += derive(derive(XXH3_64bits(dressed.bytes.data(), dressed.bytes.size()), cell.grown.cell.x,
                                 cell.grown.cell.z),
                          dressed.entry.y_min, dressed.entry.y_max);
    }
    if (species.empty()) return 0;
    Dependencies dependencies;
    for (const SpeciesId id : species) dependencies += setup_.by_species[id].dressing;
    return key_of(around, dependencies, tile, content);
}

std::optional<std::vector<EncodedCell>> Rebake::read_cells(std::uint64_t key) const {
    return key == 0 ? std::vector<EncodedCell>() : unpack_cells(cache_.read(key).value_or(Bytes{}).view);
}

bool Rebake::has_summary(const Rect& tile) const {
    const std::optional<std::uint64_t> key = key_of_summary(tile);
    return key && cache_.has(*key);
}

FinishedPatch Rebake::finish(const Grower& grower, const Rect& tile) {
    const std::optional<std::uint64_t> key = key_of_summary(tile);
    if (auto summary = key ? unpack_summary(cache_.read(*key).value_or(Bytes{}).view) : std::nullopt) {
        if (std::optional<std::vector<EncodedCell>> kept = read_cells(summary->cells)) {
            // The next change of rules will need them.
            for (const std::uint64_t layer : summary->layers) cache_.mark_used(layer);
            return {std::move(*kept), std::move(summary->account)};
        }
    }
    Finisher finisher = grower.finisher();
    std::vector<SelectedCell> cells = select_cells(grower, finisher, tile);
    const std::optional<std::uint64_t> cells_key = key_of_cells(grower, tile, cells);
    std::optional<std::vector<EncodedCell>> encoded = cells_key ? read_cells(*cells_key) : std::nullopt;
    if (!encoded) {
        encoded = dress_and_encode(header_, finisher, cells);
        if (cells_key) cache_.store(*cells_key, derive_for(of_cells, tile), pack_cells(*encoded));
    }
    StoredSummary summary{cells_key.value_or(0), {}, account_of(header_, cells)};
    if (key && cells_key) {
        std::unique_lock lock(counting_);
        summary.layers = layer_keys_[tile_at({tile.x0, tile.z0}, stored_tile_shift)];
        lock.unlock();
        cache_.store(*key, derive_for(of_summary, tile), pack_summary(summary));
    }
    return {std::move(*encoded), std::move(summary.account)};
}

CacheUse Rebake::use() const {
    const Rect tiles = grid_cover(header_.area.front(), stored_tile_shift);
    const std::lock_guard lock(counting_);
    return {static_cast<std::size_t>(tiles.width() * tiles.depth()), grown_.size()};
}

}  // namespace vegbake::impl
