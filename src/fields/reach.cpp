#include "fields/reach.h"

#include <algorithm>

namespace vegbake::impl {
namespace {

bool is_builtin(const Field& field, Builtin builtin) {
    const Builtin* source = std::get_if<Builtin>(&field.source);
    return source != nullptr && *source == builtin;
}

}  // namespace

double field_reach(const World& world, FieldId field, std::uint32_t tier,
                   std::span<const double> species_reach) {
    const FieldSource& source = world.fields[field].source;
    double reach = 0;
    for (const FieldId input : field_inputs(world, field))
        reach = std::max(reach, field_reach(world, input, tier, species_reach));
    if (const auto* distance = std::get_if<DistanceField>(&source)) return reach + distance->limit;
    if (const auto* distance = std::get_if<PlantDistanceField>(&source))
        return species_reach[distance->species] + distance->limit;
    for (std::size_t id = 0; id < world.species.size() && is_builtin(world.fields[field], Builtin::shade);
         ++id) {
        const Species& species = world.species[id];
        if (species.tier < tier && species.shade_radius > 0)
            reach = std::max(reach, species_reach[id] + species.shade_radius * largest_scale(species));
    }
    return reach;
}

std::vector<FieldId> field_operands(const World& world, FieldId field) {
    const FieldSource& source = world.fields[field].source;
    std::vector<FieldId> operands;
    if (const auto* expression = std::get_if<Expression>(&source)) {
        for (const Instruction& step : expression->program) {
            if (step.operation == Operation::field) operands.push_back(step.field);
        }
    } else if (const auto* distance = std::get_if<DistanceField>(&source)) {
        operands.push_back(distance->target);
    } else if (const auto* edge = std::get_if<EdgeField>(&source)) {
        const Species& species = world.species[edge->species];
        if (species.presence) {
            for (const Presence& term : *species.presence) operands.push_back(term.field);
        }
        for (const Factor& factor : species.viability) operands.push_back(factor.field);
    }
    return operands;
}

std::vector<FieldId> field_inputs(const World& world, FieldId field) {
    std::vector<FieldId> inputs = field_operands(world, field);
    std::sort(inputs.begin(), inputs.end());
    inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
    return inputs;
}

bool reads_whole_terrain(const World& world, FieldId field) {
    std::vector<bool> seen(world.fields.size());
    for (std::vector<FieldId> pending{field}; !pending.empty();) {
        const FieldId id = pending.back();
        pending.pop_back();
        if (is_builtin(world.fields[id], Builtin::flow) || is_builtin(world.fields[id], Builtin::wetness))
            return true;
        for (const FieldId input : field_inputs(world, id)) {
            if (!seen[input]) pending.push_back(input);
            seen[input] = true;
        }
    }
    return false;
}

}  // namespace vegbake::impl
