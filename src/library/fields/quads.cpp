#include "fields/quads.h"

#include <utility>

namespace vegbake::impl {
namespace {

template <class Part>
void locate_along(const Axis axis, std::span<const Point> points, const Part& part, std::int32_t* indices,
                  double* shares) {
    vectorised([=] {
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Between between = axis.locate(part(points[i]));
            indices[i] = between.index;
            shares[i] = between.share;
        }
    });
}

void fetch_quads(const MapView& view, const LocationView at, std::size_t count, Quads& quads) {
    view.read([&view, &quads, at, count](const auto reader) {
        const std::ptrdiff_t east = view.axes.x.next * reader.column_step,
                             south = view.axes.z.next * reader.row_step;
        // A large map is seldom in the cache, and many rows are fetched faster together than one by one.
        std::array<const std::uint8_t*, run_length> uppers;
        for (std::size_t i = 0; i < count; ++i) {
            uppers[i] = reader.address(at.column[i], at.row[i]);
            prefetch(uppers[i]);
            prefetch(uppers[i] + south);
        }
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint8_t *upper = uppers[i], *lower = upper + south;
            quads.nw[i] = reader.decode(upper);
            quads.ne[i] = reader.decode(upper + east);
            quads.sw[i] = reader.decode(lower);
            quads.se[i] = reader.decode(lower + east);
        }
    });
}

/// A quad's corners, and for each its neighbour outside the quad along x and along z: or itself, at a
/// map's edge.
struct Stencils {
    Quads own, along_x, along_z;
};

void fetch_stencils(const MapView& view, const LocationView at, std::size_t count, Stencils& stencils) {
    const Axis x = view.axes.x, z = view.axes.z;
    bool inland = false;
    vectorised([&inland, at, count, x, z] {
        std::int32_t room = 0;
        for (std::size_t i = 0; i < count; ++i)
            room |=
                (at.column[i] - 1) | (at.row[i] - 1) | (x.last - 2 - at.column[i]) | (z.last - 2 - at.row[i]);
        inland = room >= 0;
    });
    view.read([&stencils, at, count, x, z, inland](const auto reader) {
        const std::ptrdiff_t east = x.next * reader.column_step, south = z.next * reader.row_step;
        const auto fetch = [&](std::size_t i, const std::uint8_t* upper, std::ptrdiff_t before,
                               std::ptrdiff_t after, const std::uint8_t* above, const std::uint8_t* below) {
            const std::uint8_t* const lower = upper + south;
            stencils.along_z.nw[i] = reader.decode(above);
            stencils.along_z.ne[i] = reader.decode(above + east);
            stencils.along_x.nw[i] = reader.decode(upper + before);
            stencils.own.nw[i] = reader.decode(upper);
            stencils.own.ne[i] = reader.decode(upper + east);
            stencils.along_x.ne[i] = reader.decode(upper + after);
            stencils.along_x.sw[i] = reader.decode(lower + before);
            stencils.own.sw[i] = reader.decode(lower);
            stencils.own.se[i] = reader.decode(lower + east);
            stencils.along_x.se[i] = reader.decode(lower + after);
            stencils.along_z.sw[i] = reader.decode(below);
            stencils.along_z.se[i] = reader.decode(below + east);
        };
        for (std::size_t i = 0; i < count && inland; ++i) {
            const std::uint8_t* const upper = reader.address(at.column[i], at.row[i]);
            for (int down = -1; down <= 2; ++down) prefetch(upper + down * south);
        }
        for (std::size_t i = 0; i < count && inland; ++i) {
            const std::uint8_t* const upper = reader.address(at.column[i], at.row[i]);
            fetch(i, upper, -east, 2 * east, upper - south, upper + 2 * south);
        }
        for (std::size_t i = 0; i < count && !inland; ++i) {
            const std::int32_t column = at.column[i], row = at.row[i];
            const std::uint8_t* const upper = reader.address(column, row);
            fetch(i, upper, column > 0 ? -east : 0, column + 1 < x.last ? 2 * east : east,
                  row > 0 ? upper - south : upper, upper + (row + 1 < z.last ? 2 : 1) * south);
        }
    });
}

/// Sets `out[i]` to the surface in `quad_at(i)` at `location_at(i)`.
template <class QuadAt, class LocationAt>
void blend(Surface surface, const QuadAt& quad_at, const LocationAt& location_at, std::span<double> out) {
    const auto blend_as = [&]<Surface fixed>() {
        fill_each(out, [=](std::size_t i) { return surface_in_quad(fixed, quad_at(i), location_at(i)); });
    };
    switch (surface) {
        case Surface::diagonal: return blend_as.template operator()<Surface::diagonal>();
        case Surface::antidiagonal: return blend_as.template operator()<Surface::antidiagonal>();
        case Surface::checker: return blend_as.template operator()<Surface::checker>();
        case Surface::bilinear: return blend_as.template operator()<Surface::bilinear>();
    }
}

void blend_quads(Surface surface, const Quads& quads, const LocationView at, std::span<double> out) {
    blend(
        surface, [&quads](std::size_t i) { return quads[i]; }, [at](std::size_t i) { return at[i]; }, out);
}

}  // namespace

void Locations::find(const MapAxes& axes, std::span<const Point> points) {
    if (columns_.size() < points.size()) {
        columns_.resize(points.size());
        rows_.resize(points.size());
        across_.resize(points.size());
        down_.resize(points.size());
    }
    locate_along(
        axes.x, points, [](const Point& point) { return point.x; }, columns_.data(), across_.data());
    locate_along(
        axes.z, points, [](const Point& point) { return point.z; }, rows_.data(), down_.data());
}

void interpolate(const MapView& view, Surface surface, const Locations& locations, std::span<double> out) {
    Quads quads;
    for_each_run(out.size(), run_length, [&](std::size_t first, std::size_t count) {
        const LocationView at = locations.from(first);
        const std::span<double> run = out.subspan(first, count);
        fetch_quads(view, at, count, quads);
        blend_quads(surface, quads, at, run);
    });
}

void interpolate_lattice(const MapView& view, Surface surface, std::span<const std::int32_t> xs,
                         std::span<const std::int32_t> zs, double* out) {
    for_each_run(xs.size(), run_length, [&](std::size_t first, std::size_t count) {
        std::array<std::int32_t, run_length> columns;
        std::array<double, run_length> across;
        for (std::size_t i = 0; i < count; ++i) {
            const Between between = view.axes.x.locate(xs[first + i]);
            columns[i] = between.index;
            across[i] = between.share;
        }
        // Neighbouring rows of the lattice mostly lie between the same samples.
        struct SampleRow {
            std::int32_t row = -1;
            std::array<float, run_length> west, east;
        };
        std::array<SampleRow, 2> kept;
        const auto fetch = [&](std::int32_t row) {
            SampleRow& samples = kept[row % 2];
            if (std::exchange(samples.row, row) == row) return &samples;
            view.read([&](const auto reader) {
                const std::ptrdiff_t east = view.axes.x.next * reader.column_step;
                for (std::size_t i = 0; i < count; ++i) {
                    samples.west[i] = reader.decode(reader.address(columns[i], row));
                    samples.east[i] = reader.decode(reader.address(columns[i], row) + east);
                }
            });
            return &samples;
        };
        for (std::size_t k = 0; k < zs.size(); ++k) {
            const Between down = view.axes.z.locate(zs[k]);
            const auto quad_at = [upper = fetch(down.index),
                                  lower = fetch(down.index + view.axes.z.next)](std::size_t i) {
                return Quad{upper->west[i], upper->east[i], lower->west[i], lower->east[i]};
            };
            const auto location_at = [&columns, &across, down](std::size_t i) {
                return Location{columns[i], down.index, across[i], down.share};
            };
            blend(surface, quad_at, location_at, {out + k * xs.size() + first, count});
        }
    });
}

void differentiate(const MapView& view, const Locations& locations, std::span<Vec2> out) {
    Stencils fetched;
    for_each_run(out.size(), run_length, [&](std::size_t first, std::size_t count) {
        const LocationView at = locations.from(first);
        fetch_stencils(view, at, count, fetched);
        vectorised([&fetched, at, x = view.axes.x, z = view.axes.z, count, run = &out[first]] {
            for (std::size_t i = 0; i < count; ++i) {
                const Quad own = fetched.own[i], by_x = fetched.along_x[i], by_z = fetched.along_z[i];
                const double across = at.across[i], down = at.down[i], column = at.column[i], row = at.row[i];
                const double west = mix(own.ne - by_x.nw, own.se - by_x.sw, down) * (column > 0 ? 0.5 : 1);
                const double east =
                    mix(by_x.ne - own.nw, by_x.se - own.sw, down) * (column + 1 < x.last ? 0.5 : 1);
                const double north = mix(own.sw - by_z.nw, own.se - by_z.ne, across) * (row > 0 ? 0.5 : 1);
                const double south =
                    mix(by_z.sw - own.nw, by_z.se - own.ne, across) * (row + 1 < z.last ? 0.5 : 1);
                const double rise_x = mix(west, east, across) * x.per_metre(),
                             rise_z = mix(north, south, down) * z.per_metre();
                run[i].x = rise_x + rise_z * 0;
                run[i].z = rise_z + rise_x * 0;
            }
        });
    });
}

}  // namespace vegbake::impl
