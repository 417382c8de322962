#include "placement/dependencies.h"

#include "world/rules_hash.h"
#include "world/rules_walk.h"

namespace vegbake::impl {
namespace {

/// Further than any field looks, so that a reach beyond it can only have come through plants.
constexpr double beyond_any_reach = 0x1p24;

void add_habitat_fields(const Species& species, std::vector<FieldId>& fields) {
    for (const Factor& factor : species.viability) fields.push_back(factor.field);
    if (!species.presence) return;
    for (const Presence& term : *species.presence) fields.push_back(term.field);
}

class DependencyFinder {
public:
    explicit DependencyFinder(const Plan& plan)
        : plan_(plan),
          world_(*plan.world),
          field_hashes_(world_.fields.size()),
          nowhere_(world_.species.size()),
          far_(world_.species.size(), beyond_any_reach) {
        const World& world = world_;
        RulesWalk walk = walk_of(Effect::looks);
        setting_ = walk.all(world.seed, world.terrain, world.maps, world.wind, world.sync, world.tiers);
        // Plants and losses name species by their numbers.
        for (const Species& species : world.species) setting_ = derive(setting_, species.name);
        for (const Lock& lock : world.direction.locks)
            setting_ = derive(setting_, walk.all(walk.field(lock.in), lock.area));
    }

    SpeciesDependencies of(const SpeciesPlan& plan) {
        const Species& species = *plan.rules;
        SpeciesDependencies found{through(placing_fields(world_, plan), species.tier),
                                  through(dressing_fields(world_, species), species.tier)};
        RulesWalk growth = walk_of(Effect::growth);
        found.placing.rules = growth.all(setting_, species);
        for (const SpeciesId rival : plan.rivals)
            found.placing.rules = derive(
                found.placing.rules, growth.all(rival, world_.species[rival].priority, hash_habitat(rival)));
        // One with a length is turned as it is placed, and reads the fields all along itself.
        if (plan.half_length > 0) {
            found.placing.rules = derive(found.placing.rules, walk_of(Effect::looks).of(species.rotation));
            found.placing.read_further(dressing_reach(species) + to_metres(heading_step));
            found.placing.sight += plan.half_length + heading_step;
        }
        if (species.parent) {
            for (const SpeciesId parent : species.parent->species) {
                found.placing.seen.insert(parent);
                if (!species.parent->variant.empty())
                    found.placing.rules = derive(found.placing.rules,
                                                 walk_of(Effect::looks).of(world_.species[parent].variants));
            }
            found.placing.read_further(to_metres(plan.parent_distance));
            found.placing.sight += plan.parent_distance;
        }

        if (species.remains) found.placing += of(plan_.species[species.remains->of]).placing;

        found.dressing.rules = walk_of(Effect::looks).all(setting_, species);
        found.dressing.read_further(to_metres(heading_step), dressing_reach(species));
        found.dressing.sight += heading_step;
        return found;
    }

private:
    RulesWalk walk_of(Effect least) {
        RulesWalk walk;
        walk.least = least;
        walk.skips_placed = true;
        walk.on_field = [this](FieldId id, const Response*) { return hash_field(id); };
        return walk;
    }

    std::uint64_t hash_habitat(SpeciesId id) {
        return walk_of(Effect::growth).all(world_.species[id].presence, world_.species[id].viability);
    }

    /// Of its definition, and of those of the fields that it is made from.
    std::uint64_t hash_field(FieldId id) {
        if (field_hashes_[id]) return *field_hashes_[id];
        // Its name stands in meanwhile, since a variant may be chosen by the field that measures it.
        const std::uint64_t name = field_hashes_[id].emplace(derive(0, world_.fields[id].name));
        if (is_geometry(world_.fields[id].source)) return name;
        const KindPointer kind = kind_of(world_, id);
        const FieldInputs inputs = kind->inputs();
        Signature signature{world_.fields[id].source.index()};
        kind->sign(signature);
        signature.join(RulesWalk().all(inputs.maps, inputs.species));
        for (const FieldId input : inputs.fields) signature.join(hash_field(input));
        for (const SpeciesId seen : inputs.variants ? inputs.species : std::vector<SpeciesId>())
            signature.join(walk_of(Effect::looks).of(world_.species[seen].variants));
        return field_hashes_[id].emplace(signature.hash);
    }

    /// All but the hash.
    [[nodiscard]] Dependencies through(const std::vector<FieldId>& fields, std::uint32_t tier) const {
        Dependencies found;
        for (const FieldId id : std::set(fields.begin(), fields.end())) {
            found.reach.metres = std::max(found.reach.metres, field_reach(world_, id, tier, nowhere_));
            found.inputs += input_reaches(world_, id, tier);
            found.reach.whole_terrain = found.reach.whole_terrain || reads_whole_terrain(world_, id);
            const double sight = field_reach(world_, id, tier, far_) - beyond_any_reach;
            if (sight >= 0) found.sight = std::max(found.sight, to_units_up(sight) + 1);
            const FieldInputs behind = inputs_behind(world_, id);
            found.seen.insert(behind.species.begin(), behind.species.end());
            for (std::size_t other = 0; behind.shade && other < world_.species.size(); ++other) {
                if (world_.species[other].tier < tier && world_.species[other].shade_radius > 0)
                    found.seen.insert(static_cast<SpeciesId>(other));
            }
            for (const FieldId part : behind.fields) {
                const FieldSource& source = world_.fields[part].source;
                if (std::holds_alternative<DistanceField>(source) ||
                    std::holds_alternative<EdgeField>(source))
                    found.sees_through_tiles =
                        found.sees_through_tiles || inputs_behind(world_, part).reads_plants();
            }
        }
        return found;
    }

    const Plan& plan_;
    const World& world_;
    std::vector<std::optional<std::uint64_t>> field_hashes_;
    std::vector<double> nowhere_, far_;  ///< By species: two reaches of its plants, for `field_reach`.
    std::uint64_t setting_ = 0;
};

std::vector<FieldId> fields_where(const World& world, const Species& species, bool places) {
    // Every plant reads the slope, if only to see that it is no hole.
    std::vector<FieldId> fields{find_field(world, "slope").value()};
    for (const FieldRead& read : fields_read(world, species)) {
        if (read.places == places) fields.push_back(read.field);
    }
    return fields;
}

}  // namespace

void Dependencies::read_further(double metres, double least) {
    reach.metres = std::max(reach.metres + metres, least);
    inputs.lengthen(metres, least);
}

Dependencies& Dependencies::operator+=(const Dependencies& other) {
    rules += other.rules;
    inputs += other.inputs;
    reach = {std::max(reach.metres, other.reach.metres), reach.whole_terrain || other.reach.whole_terrain};
    seen.insert(other.seen.begin(), other.seen.end());
    sight = std::max(sight, other.sight);
    sees_through_tiles = sees_through_tiles || other.sees_through_tiles;
    return *this;
}

std::vector<SpeciesDependencies> find_dependencies(const Plan& plan) {
    DependencyFinder finder(plan);
    std::vector<SpeciesDependencies> found;
    found.reserve(plan.species.size());
    for (const SpeciesPlan& species : plan.species) found.push_back(finder.of(species));
    return found;
}

std::vector<FieldId> placing_fields(const World& world, const SpeciesPlan& species) {
    std::vector<FieldId> fields = fields_where(world, *species.rules, true);
    for (const SpeciesId rival : species.rivals) add_habitat_fields(world.species[rival], fields);
    const Species& rules = *species.rules;
    if (const std::optional<Heading>& face = rules.rotation.face;
        face && rules.length > 0 && face->kind != Heading::Kind::wind)
        fields.push_back(face->field);
    for (const SpeciesId parent :
         rules.parent && !rules.parent->variant.empty() ? rules.parent->species : std::vector<SpeciesId>()) {
        add_habitat_fields(world.species[parent], fields);
        for (const Variant& variant : world.species[parent].variants) {
            for (const Factor& factor : variant.when) fields.push_back(factor.field);
        }
    }
    for (const Lock& lock : world.direction.locks) {
        if (lock.in) fields.push_back(*lock.in);
    }
    return fields;
}

std::vector<FieldId> dressing_fields(const World& world, const Species& species) {
    std::vector<FieldId> fields = fields_where(world, species, false);
    if (species.on) fields.push_back(*species.on);
    if (!species.placed.empty())
        add_habitat_fields(species, fields);  // A hand-placed plant is scored as it is dressed.
    return fields;
}

}  // namespace vegbake::impl
