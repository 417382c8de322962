// How far fields look. These need the rules alone, so they work before any image is read.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "fields/kind.h"

namespace vegbake::impl {

/// The furthest, in metres along x or z, that a change to a map or shape can alter the field as
/// `tier` sees it, besides the map's own interpolation of two pixels. `species_reach` gives the same
/// for the plants of each species of the earlier tiers. `flow` and `wetness` count as 0.
double field_reach(const World& world, FieldId field, std::uint32_t tier,
                   std::span<const double> species_reach);

/// How far from a point each map and each shape or mesh is read, in metres.
struct InputReaches {
    std::map<MapId, double> maps;
    std::map<FieldId, double> shapes;

    /// Reads the other's too, each as far as either does.
    InputReaches& operator+=(const InputReaches& other);
    /// Adds some metres to every reach, and makes it at least `least`.
    void lengthen(double metres, double least = 0);
};

/// `field_reach` for each input apart, leaving out what comes through plants.
InputReaches input_reaches(const World& world, FieldId field, std::uint32_t tier);

/// Whether the field is made from `flow` or `wetness`, which depend on every height.
bool reads_whole_terrain(const World& world, FieldId field);

}  // namespace vegbake::impl
