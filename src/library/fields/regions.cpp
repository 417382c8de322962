// A blended region is its share of a square round each point. Areas are whole numbers, so the
// share is exactly 0 or 1 away from a border.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "fields/grid.h"

namespace vegbake::impl {
namespace {

std::uint8_t label_at(const Raster& labels, std::int32_t column, std::int32_t row) {
    return labels.first[row * labels.row_step + column * labels.column_step];
}

/// The pixels along one axis that lie under the squares of a tile's nodes. Lengths are whole numbers of
/// lattice units from the first square's start, so their sums and products are exact.
struct PixelRun {
    PixelRun(const Axis& axis, std::int32_t first_node, std::int32_t end_node, int shift,
             std::int64_t half_side) {
        const auto position = [&](std::int32_t node) { return node * (std::int64_t{1} << shift); };
        const auto start_of = [&](std::int32_t pixel) {
            return static_cast<std::int64_t>(std::ceil(axis.first + (pixel - 0.5) / axis.per_unit));
        };
        const std::int64_t from = position(first_node) - half_side, to = position(end_node - 1) + half_side;
        first = axis.locate(static_cast<double>(from)).index;
        if (first < axis.last && start_of(first + 1) <= from) ++first;
        edges.reserve(static_cast<std::size_t>(
                          std::min<double>(static_cast<double>(to - from) * axis.per_unit, axis.last)) +
                      3);
        edges.push_back(0);
        for (std::int32_t pixel = first + 1; pixel <= axis.last; ++pixel) {
            const std::int64_t start = start_of(pixel);
            if (start >= to) break;
            edges.push_back(static_cast<double>(start - from));
        }
        edges.push_back(static_cast<double>(to - from));
    }

    [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(edges.size()) - 1; }

    std::int32_t first = 0;
    std::vector<double> edges;
};

/// One number for each node of a row, padded so that loops over it vectorise.
using NodeSums = std::array<double, 36>;

/// For each node: how much of a row of pixels has the label, across its square.
NodeSums lengths_in_row(const Raster& labels, std::uint8_t label, const PixelRun& columns, std::int32_t row,
                        double spacing, double side) {
    const std::uint8_t* const pixels =
        &labels.first[row * labels.row_step + columns.first * labels.column_step];
    const auto end_of_run = [&](std::int32_t from) {
        // A pixel is like the next for eight in a row, mostly.
        std::int32_t at = from;
        while (labels.column_step == 1 && at + 8 < columns.count() &&
               load_sample<std::uint64_t>(pixels + at) == load_sample<std::uint64_t>(pixels + at + 1))
            at += 8;
        while (at < columns.count() && pixels[at * labels.column_step] == pixels[from * labels.column_step])
            ++at;
        return at;
    };
    NodeSums lengths{};
    for (std::int32_t from = 0, to = 0; from < columns.count(); from = to) {
        to = end_of_run(from);
        if (pixels[from * labels.column_step] != label) continue;
        const double west = columns.edges[from], east = columns.edges[to];
        for (int x = 0; x < std::ssize(lengths); ++x)
            lengths[x] += max_of(min_of(east, x * spacing + side) - max_of(west, x * spacing), 0);
    }
    return lengths;
}

Interval bound_by_labels(Fields::State& shared, const RegionField& region, const Box& box) {
    const MapExtremes& labels = shared.extremes(region.labels);
    if (!labels.may_hold(box, region.label)) return {0, 0, false};
    const Interval ends = labels.values(box);
    if (!ends.exact()) return {0, 1, false};
    return exactly(ends.low == region.label ? 1 : 0);
}

GridTile blend_tile(Fields::State& shared, const RegionField& region, int shift, const Rect& nodes) {
    // Interpolating between nodes widens the fade by about one spacing.
    const std::int64_t half_side =
        std::max(to_units(std::max(region.blend - spacing_of(shift), region.blend / 2) / 2), 1);
    const Box box{Vec2{nodes.x0 - 1.0, nodes.z0 - 1.0} * spacing_of(shift),
                  Vec2{nodes.x1 + 0.0, nodes.z1 + 0.0} * spacing_of(shift)};
    const Interval found = bound_by_labels(shared, region, grown(box, region.blend / 2));
    if (found.low == found.high) return uniform_tile(static_cast<float>(found.low));

    const MapView& view = shared.map(region.labels);
    const PixelRun columns(view.axes.x, nodes.x0, nodes.x1, shift, half_side),
        rows(view.axes.z, nodes.z0, nodes.z1, shift, half_side);
    const auto width = static_cast<int>(nodes.width());
    alignas(32) std::array<NodeSums, most_node_rows> norths;  // The area north of each row of squares.
    alignas(32) std::array<NodeRow, most_node_rows> shares{};
    vectorised(
        [&, width, spacing = static_cast<double>(1 << shift), side = static_cast<double>(2 * half_side)] {
            NodeSums areas{};
            int begun = 0, ended = 0;
            for (std::int32_t row = 0; row < rows.count(); ++row) {
                const NodeSums lengths =
                    lengths_in_row(*view.raster, region.label, columns, rows.first + row, spacing, side);
                const double north = rows.edges[row], south = rows.edges[row + 1];
                const auto area_to = [&](double place, std::size_t x) {
                    return areas[x] + lengths[x] * (place - north);
                };
                for (; begun < width && begun * spacing <= south; ++begun) {
                    VEGBAKE_VECTOR_LOOP
                    for (std::size_t x = 0; x < areas.size(); ++x)
                        norths[begun][x] = area_to(begun * spacing, x);
                }
                for (; ended < width && ended * spacing + side <= south; ++ended) {
                    VEGBAKE_VECTOR_LOOP
                    for (std::size_t x = 0; x < areas.size(); ++x) {
                        const double area = area_to(ended * spacing + side, x) - norths[ended][x];
                        shares[ended][x] = static_cast<float>(area / (side * side));
                    }
                }
                VEGBAKE_VECTOR_LOOP
                for (std::size_t x = 0; x < areas.size(); ++x) areas[x] = area_to(south, x);
            }
        });
    return tile_of_rows(nodes, [&](std::int32_t z) { return shares[z - nodes.z0]; });
}

void sample_labels(FieldSampler& sampler, const RegionField& region, std::span<double> out) {
    const LocationView locations = locations_in(sampler, region.labels).from(0);
    const Raster& labels = sampler.world().maps[region.labels].raster;
    for (std::size_t i = 0; i < out.size(); ++i) {
        const Location at = locations[i];
        const std::uint8_t label =
            label_at(labels, at.column + (at.across >= 0.5 ? 1 : 0), at.row + (at.down >= 0.5 ? 1 : 0));
        out[i] = label == region.label ? 1 : 0;
    }
}

class RegionKind final : public KindOf<RegionField> {
public:
    using KindOf::KindOf;

    FieldInputs inputs() const override { return {.maps = {source_.labels}, .keeps_detail = true}; }
    Range range() const override { return {0, 1}; }
    double reach(const EarlierTiers&) const override {
        return source_.blend > 0 ? source_.blend / 2 + spacing_of(shift_) : 0;
    }
    void sign(Signature& signature) const override { signature.add(source_.label, source_.blend); }

    Interval bound(FieldBounder& bounder) const override {
        Fields::State& shared = bounder.shared();
        // Over a whole cell, the blend's nodes say little more than the labels do.
        if (source_.blend == 0 || bounder.side() > to_metres(cell_units) * 0.75)
            return bound_by_labels(shared, source_, grown(bounder.box(), reach({})));
        return clamped(
            interpolated(bound_grid(bounder.sampler(), grid(shared), builder(shared), bounder.box())),
            range());
    }

    void sample(FieldSampler& sampler, std::span<double> out) const override {
        Fields::State& shared = sampler.state().shared;
        if (source_.blend == 0) return sample_labels(sampler, source_, out);
        sample_grid(sampler, grid(shared), builder(shared), out);
    }

private:
    [[nodiscard]] Grid grid(const Fields::State& shared) const {
        return {shared.field_signatures[id_], shift_};
    }
    [[nodiscard]] BuildTile builder(Fields::State& shared) const {
        return [this, &shared](const Rect& nodes) { return blend_tile(shared, source_, shift_, nodes); };
    }

    int shift_ = shift_within(std::max(source_.blend / 16, std::min(source_.blend / 4, 2.0)));
};

}  // namespace

KindPointer kind_of(const World& world, FieldId id, const RegionField&) {
    return std::make_unique<RegionKind>(world, id);
}

}  // namespace vegbake::impl
