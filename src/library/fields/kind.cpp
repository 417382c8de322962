#include "fields/kind.h"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "fields/reach.h"

namespace vegbake::impl {
namespace {

/// Placement supplies a plant's own fields, and the loader their ranges.
class PlantPropertyKind final : public KindOf<OfPlant> {
public:
    using KindOf::KindOf;

    FieldInputs inputs() const override { return {}; }
    Range range() const override { return world_.fields[id_].range; }
    double reach(const EarlierTiers&) const override { return 0; }
    void sign(Signature& signature) const override {
        signature.add(static_cast<int>(source_), range().low, range().high);
    }
    Interval bound(FieldBounder&) const override { return within(range()); }
    void sample(FieldSampler&, std::span<double>) const override {
        throw std::logic_error("a plant's own field has no value on the map");
    }
};

template <class Id>
void sort_without_repeats(std::vector<Id>& ids) {
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

/// Works out something for a field from the same of its inputs. Each is done once, since many expressions
/// may share an input.
template <class Value, class Make>
Value from_inputs(const World& world, FieldId id, std::vector<std::optional<Value>>& known,
                  const Make& make) {
    if (const std::optional<Value>& value = known[id]) return *value;
    const KindPointer kind = kind_of(world, id);
    std::vector<Value> of_inputs;
    for (const FieldId input : kind->inputs().fields)
        of_inputs.push_back(from_inputs(world, input, known, make));
    return known[id].emplace(make(id, *kind, of_inputs));
}

void split_union(const World& world, FieldId id, std::vector<FieldId>& parts, std::vector<FieldId>& unions) {
    const auto* expression = std::get_if<Expression>(&world.fields[id].source);
    const bool is_union =
        expression != nullptr &&
        std::all_of(expression->program.begin(), expression->program.end(), [](const Instruction& step) {
            return step.operation == Operation::field || step.operation == Operation::max ||
                   step.operation == Operation::logical_or;
        });
    std::vector<FieldId>& list = is_union ? unions : parts;
    if (std::find(list.begin(), list.end(), id) != list.end()) return;
    list.push_back(id);
    if (!is_union) return;
    for (const Instruction& step : expression->program) {
        if (step.operation == Operation::field) split_union(world, step.field, parts, unions);
    }
}

}  // namespace

KindPointer kind_of(const World& world, FieldId id, const OfPlant&) {
    return std::make_unique<PlantPropertyKind>(world, id);
}

template <class Source>
KindPointer kind_from_its_file(const World& world, FieldId id, const Source& source) {
    // This declares an ordinary function for each kind, so no header lists them.
    KindPointer kind_of(const World&, FieldId, const Source&);
    return kind_of(world, id, source);
}

KindPointer kind_of(const World& world, FieldId id) {
    return std::visit([&](const auto& source) { return kind_from_its_file(world, id, source); },
                      world.fields[id].source);
}

Range field_range(const World& world, FieldId field) {
    return kind_of(world, field)->range();
}

std::vector<FieldId> field_inputs(const World& world, FieldId field) {
    std::vector<FieldId> inputs = kind_of(world, field)->inputs().fields;
    sort_without_repeats(inputs);
    return inputs;
}

FieldInputs inputs_behind(const World& world, FieldId field) {
    FieldInputs all{.fields = {field}};
    std::vector<bool> seen(world.fields.size());
    for (std::size_t i = 0; i < all.fields.size(); ++i) {
        const FieldInputs own = kind_of(world, all.fields[i])->inputs();
        for (const FieldId input : own.fields) {
            if (!seen[input]) all.fields.push_back(input);
            seen[input] = true;
        }
        all.maps.insert(all.maps.end(), own.maps.begin(), own.maps.end());
        all.species.insert(all.species.end(), own.species.begin(), own.species.end());
        all.variants = all.variants || own.variants;
        all.shade = all.shade || own.shade;
        all.whole_terrain = all.whole_terrain || own.whole_terrain;
    }
    sort_without_repeats(all.maps);
    sort_without_repeats(all.species);
    return all;
}

bool is_builtin(const Field& field, Builtin builtin) {
    const Builtin* source = std::get_if<Builtin>(&field.source);
    return source != nullptr && *source == builtin;
}

std::vector<FieldId> union_parts(const World& world, FieldId field) {
    std::vector<FieldId> parts, unions;
    split_union(world, field, parts, unions);
    return parts;
}

std::uint64_t sign_terrain(const World& world, std::uint64_t heightmap) {
    Signature signature{heightmap};
    signature.add(static_cast<int>(world.terrain.surface), world.terrain.smooth, world.terrain.terrace);
    return signature.hash;
}

std::vector<std::uint64_t> sign_fields(const World& world, std::span<const std::uint64_t> maps,
                                       std::uint64_t plants) {
    const auto sign = [&](FieldId id, const FieldKind& kind, const std::vector<std::uint64_t>& of_inputs) {
        const Rect& bounds = world.terrain.bounds;
        Signature signature;
        signature.add(world.fields[id].source.index(), bounds.x0, bounds.z0, bounds.x1, bounds.z1);
        kind.sign(signature);
        const FieldInputs inputs = kind.inputs();
        for (const std::uint64_t input : of_inputs) signature.join(input);
        for (const MapId map : inputs.maps)
            signature.join(map == heightmap_id ? sign_terrain(world, maps[map]) : maps[map]);
        if (inputs.reads_plants()) signature.join(plants);
        return signature.hash;
    };
    std::vector<std::optional<std::uint64_t>> known(world.fields.size());
    std::vector<std::uint64_t> signatures(world.fields.size());
    for (FieldId id = 0; id < signatures.size(); ++id) signatures[id] = from_inputs(world, id, known, sign);
    return signatures;
}

double field_reach(const World& world, FieldId field, std::uint32_t tier,
                   std::span<const double> species_reach) {
    std::vector<std::optional<double>> known(world.fields.size());
    return from_inputs(world, field, known,
                       [&](FieldId, const FieldKind& kind, const std::vector<double>& of_inputs) {
                           const double longest =
                               of_inputs.empty() ? 0 : *std::max_element(of_inputs.begin(), of_inputs.end());
                           return longest + kind.reach({tier, species_reach});
                       });
}

InputReaches& InputReaches::operator+=(const InputReaches& other) {
    for (const auto& [map, metres] : other.maps) maps[map] = std::max(maps[map], metres);
    for (const auto& [shape, metres] : other.shapes) shapes[shape] = std::max(shapes[shape], metres);
    return *this;
}

void InputReaches::lengthen(double metres, double least) {
    for (auto& map : maps) map.second = std::max(map.second + metres, least);
    for (auto& shape : shapes) shape.second = std::max(shape.second + metres, least);
}

InputReaches input_reaches(const World& world, FieldId field, std::uint32_t tier) {
    const std::vector<double> nowhere(world.species.size());
    const auto join = [&](FieldId id, const FieldKind& kind, const std::vector<InputReaches>& of_inputs) {
        InputReaches all;
        for (const MapId map : kind.inputs().maps) all.maps[map] = 0;
        if (is_geometry(world.fields[id].source)) all.shapes[id] = 0;
        for (const InputReaches& input : of_inputs) all += input;
        all.lengthen(kind.reach({tier, nowhere}));
        return all;
    };
    std::vector<std::optional<InputReaches>> known(world.fields.size());
    return from_inputs(world, field, known, join);
}

bool reads_whole_terrain(const World& world, FieldId field) {
    return inputs_behind(world, field).whole_terrain;
}

}  // namespace vegbake::impl
