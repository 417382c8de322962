#include "fields/sampler.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "fields/state.h"
#include "fields/zone.h"

namespace vegbake::impl {
namespace {

bool same_map(const Map& a, const Map& b) {
    const Raster &r = a.raster, &s = b.raster;
    return a.sampling == b.sampling && r.first == s.first && r.width == s.width && r.height == s.height &&
           r.type == s.type && r.column_step == s.column_step && r.row_step == s.row_step &&
           r.scale == s.scale && r.offset == s.offset && r.nodata == s.nodata;
}

/// Notes what a field reads, after its inputs.
void note_inputs(Fields::State& shared, FieldId id, std::vector<bool>& done) {
    if (done[id]) return;
    done[id] = true;
    const FieldInputs inputs = shared.kinds[id]->inputs();
    bool shade = inputs.shade, plants = inputs.reads_plants();
    for (const FieldId input : inputs.fields) {
        note_inputs(shared, input, done);
        shade = shade || shared.reads_shade[input];
        plants = plants || shared.reads_plants[input];
    }
    shared.reads_shade[id] = shade;
    shared.reads_plants[id] = plants;
}

}  // namespace

Fields::State::State(const World& rules, const State* earlier)
    : world(rules),
      store(earlier != nullptr ? earlier->store : std::make_shared<TileStore>()),
      own_signature(scramble(++store->serials)),
      reads_plants(rules.fields.size()),
      reads_shade(rules.fields.size()),
      distance_parts(rules.fields.size()),
      shapes_(rules.fields.size()),
      rim_plans_(2 * rules.fields.size()) {
    const bool same_bounds = earlier != nullptr && earlier->world.terrain.bounds == world.terrain.bounds;
    for (const Map& map : world.maps) {
        // The earlier world still owns its rasters, so an equal address means the very same samples.
        std::size_t old = 0;
        while (same_bounds && old < earlier->maps_.size() && !same_map(map, earlier->world.maps[old])) ++old;
        const bool kept = same_bounds && old < earlier->maps_.size();
        maps_.push_back(kept ? earlier->maps_[old] : std::make_shared<KnownMap>(map));
        map_signatures.push_back(kept ? earlier->map_signatures[old] : scramble(++store->serials));
    }
    terrain_signature = sign_terrain(world, map_signatures[heightmap_id]);
    field_signatures = sign_fields(world, map_signatures, own_signature);

    for (FieldId id = 0; id < world.fields.size(); ++id) kinds.push_back(kind_of(world, id));
    shading.resize(world.tiers.size() + 1);
    for (std::size_t id = 0; id < world.species.size(); ++id) {
        const Species& species = world.species[id];
        for (std::size_t tier = species.tier + 1; tier < shading.size() && species.shade_radius > 0; ++tier)
            shading[tier].push_back(static_cast<SpeciesId>(id));
    }
    std::vector<bool> done(world.fields.size());
    for (FieldId id = 0; id < world.fields.size(); ++id) {
        note_inputs(*this, id, done);
        const auto* distance = std::get_if<DistanceField>(&world.fields[id].source);
        if (distance != nullptr) distance_parts[id] = union_parts(world, distance->target);
    }
}

Fields::State::~State() = default;

Fields::Fields(std::shared_ptr<const World> world, const Fields* earlier)
    : world_(std::move(world)),
      state_(std::make_unique<State>(*world_, earlier != nullptr ? earlier->state_.get() : nullptr)) {}

Fields::~Fields() = default;

bool Fields::reads_plants(FieldId field) const {
    return state_->reads_plants[field];
}

std::uint64_t Fields::signature(FieldId field) const {
    return state_->field_signatures[field];
}

std::span<const std::uint64_t> Fields::map_signatures() const {
    return state_->map_signatures;
}

std::uint64_t Fields::terrain_signature() const {
    return state_->terrain_signature;
}

void PlantQuery::choose_variants(std::span<Plant> plants) const {
    if (!plants.empty()) throw std::logic_error("these plants have no variants");
}

bool FieldSampler::terrain_may_have_holes() const {
    return state_->shared.map(heightmap_id).may_have_holes;
}

Rect FieldSampler::bounds() {
    State& state = *state_;
    if (state.points.empty()) return {};
    if (!state.bounds) {
        vectorised([&bounds = state.bounds, points = state.points] {
            std::int32_t x0 = points[0].x, z0 = points[0].z, x1 = x0, z1 = z0;
            for (const Point& point : points) {
                const std::int32_t x = point.x, z = point.z;
                x0 = std::min(x0, x);
                z0 = std::min(z0, z);
                x1 = std::max(x1, x);
                z1 = std::max(z1, z);
            }
            bounds = Rect{x0, z0, x1 + 1, z1 + 1};
        });
    }
    return state.bounds.value_or(Rect{});
}

FieldSampler::State::State(const Fields& shared_fields, const PlantQuery& plant_query, std::uint32_t own_tier)
    : fields(shared_fields),
      shared(shared_fields.state()),
      world(shared_fields.world()),
      plants(plant_query),
      tier(own_tier),
      map_values(world.maps.size()),
      located(world.maps.size()) {
    for (const Map& map : world.maps) {
        const auto alike = std::find_if(world.maps.begin(), world.maps.end(), [&](const Map& other) {
            return other.raster.width == map.raster.width && other.raster.height == map.raster.height &&
                   other.sampling == map.sampling;
        });
        located_as.push_back(static_cast<MapId>(alike - world.maps.begin()));
    }
}

FieldSampler::FieldSampler(const Fields& fields, const PlantQuery& plants, std::uint32_t tier)
    : state_(std::make_unique<State>(fields, plants, tier)) {}

FieldSampler::~FieldSampler() = default;

const World& FieldSampler::world() const {
    return state_->world;
}

void FieldSampler::move_to(std::span<const Point> points) {
    state_->points = points;
    state_->bounds.reset();
    state_->whole_batch = ++state_->batch;
    state_->recent_grids.release();
    state_->recent_rims.release();
    state_->recent_capsules.release();
    state_->recent_crowns.release();
    state_->recent_stems.release();
}

void FieldSampler::narrow_to(std::span<const Point> points, std::span<const std::uint32_t> kept) {
    State& state = *state_;
    const auto step = static_cast<std::size_t>(state.batch++ - state.whole_batch);
    if (state.narrowings.size() <= step) state.narrowings.resize(step + 1);
    state.narrowings[step].assign(kept.begin(), kept.end());
    state.points = points;
    state.bounds.reset();
}

std::span<const Point> FieldSampler::points() const {
    return state_->points;
}

std::span<const double> FieldSampler::values(FieldId field) {
    // The values of maps are kept already, and need no copy.
    const Field& rules = state_->world.fields[field];
    if (const auto* map = std::get_if<MapField>(&rules.source)) return map_values(*this, map->map);
    if (is_builtin(rules, Builtin::height)) return heights();
    if (state_->field_values.empty())
        state_->field_values.resize(state_->world.fields.size());  // Many only build tiles.
    return state_->once(state_->field_values[field],
                        [&](std::span<double> out) { state_->shared.kinds[field]->sample(*this, out); });
}

FieldBounder& FieldSampler::bounder() {
    State& state = *state_;
    if (!state.bounder)
        state.bounder = std::make_unique<FieldBounder>(state.fields, state.plants, state.tier);
    return *state.bounder;
}

Interval FieldSampler::bounds_on(FieldId field) {
    const Rect cells = grid_cover(bounds(), cell_shift);
    if (cells.empty() ||
        cells.width() * cells.depth() * points_for_bounds(world().fields[field]) > std::ssize(points()))
        return {};
    Interval all = no_values;
    for (std::int32_t z = cells.z0; z < cells.z1; ++z) {
        for (std::int32_t x = cells.x0; x < cells.x1; ++x) {
            bounder().move_to(Square{cell_shift, x, z});
            all = hull(all, bounder().field(field));
        }
    }
    return all;
}

std::span<const double> FieldSampler::heights() {
    return state_->once(state_->heights, [&](std::span<double> out) {
        interpolate(state_->shared.map(heightmap_id), world().terrain.surface,
                    locations_in(*this, heightmap_id), out);
    });
}

std::span<const Vec2> FieldSampler::winds() {
    return state_->once(state_->winds, [&](std::span<Vec2> out) {
        const Wind& wind = state_->world.wind;
        if (!wind.maps) return std::fill(out.begin(), out.end(), wind.velocity);
        const std::span<const double> x = map_values(*this, wind.maps->first),
                                      z = map_values(*this, wind.maps->second);
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = {x[i], z[i]};
    });
}

const Locations& locations_in(FieldSampler& sampler, MapId map) {
    FieldSampler::State& state = sampler.state();
    FieldSampler::State::Located& located = state.located[state.located_as[map]];
    if (located.batch != state.batch) located.locations.find(state.shared.map(map).axes, state.points);
    located.batch = state.batch;
    return located.locations;
}

std::span<const double> map_values(FieldSampler& sampler, MapId map) {
    FieldSampler::State& state = sampler.state();
    return state.once(state.map_values[map], [&](std::span<double> out) {
        // Most of a painted map is one value, and a compact batch there need not read it.
        const Rect ground = sampler.bounds();
        if (out.size() >= 16 && std::max(ground.width(), ground.depth()) <= 3 * cell_units) {
            const Interval known = state.shared.extremes(map).values(box_of_points(ground));
            if (known.exact()) return std::fill(out.begin(), out.end(), known.low);
        }
        interpolate(state.shared.map(map), Surface::bilinear, locations_in(sampler, map), out);
    });
}

std::vector<Plant> plants_around(const FieldSampler::State& state, std::span<const SpeciesId> species,
                                 const Rect& square, double margin) {
    const Rect area = intersection(rect_around(box_around(square, margin)), state.world.terrain.bounds);
    std::vector<Plant> plants;
    if (!area.empty()) state.plants.collect(species, area, plants);
    return plants;
}

}  // namespace vegbake::impl
