#include "image/georeference.h"

#include <array>
#include <cmath>
#include <memory>
#include <new>
#include <string_view>

#include "core/error.h"
#include "core/text.h"

#if VEGBAKE_HAS_GEOTIFF
#include <geo_normalize.h>
#include <geotiff.h>
#include <proj.h>
#endif
#if defined(VEGBAKE_SONAME_geotiff) || defined(VEGBAKE_SONAME_proj)
#include <dlfcn.h>
#endif

namespace vegbake::impl {
namespace {

constexpr std::uint16_t geographic_system_key = 2048, projected_system_key = 3072;

/// The EPSG code under a key, or 0 if it has none or the file defines its own.
int epsg_code(const GeoKeys& keys, std::uint16_t key) {
    const auto found = keys.codes.find(key);
    return found == keys.codes.end() || found->second >= 32767 ? 0 : found->second;
}

/// A projection of the file's own also names the geographic system that it starts from.
int system_code(const GeoKeys& keys) {
    return epsg_code(
        keys, keys.codes.contains(projected_system_key) ? projected_system_key : geographic_system_key);
}

bool names_system(const GeoKeys& keys) {
    return !keys.wkt.empty() || keys.codes.contains(projected_system_key) ||
           keys.codes.contains(geographic_system_key);
}

/// Between two near places that are given as longitude and latitude.
double metres_between(Vec2 from, Vec2 to) {
    constexpr double metres_per_degree = 111'195;
    const double east = std::remainder(to.x - from.x, 360.0) * sin_cos((from.z + to.z) / 2).cos;
    return length({east, to.z - from.z}) * metres_per_degree;
}

#if VEGBAKE_HAS_GEOTIFF

#if defined(VEGBAKE_SONAME_geotiff) || defined(VEGBAKE_SONAME_proj)
/// Loads the library, which then stays.
void* function_in(const char* library, const char* name) {
    void* const loaded = dlopen(library, RTLD_LAZY);
    void* const function = loaded != nullptr ? dlsym(loaded, name) : nullptr;
    if (function == nullptr)
        throw input_error("names a coordinate system, so install the library {} ({})", library, dlerror());
    return function;
}
#endif

#ifdef VEGBAKE_SONAME_geotiff
#define IN_GEOTIFF(name) reinterpret_cast<decltype(&(name))>(function_in(VEGBAKE_SONAME_geotiff, #name))
#else
#define IN_GEOTIFF(name) name
#endif
#ifdef VEGBAKE_SONAME_proj
#define IN_PROJ(name) reinterpret_cast<decltype(&(name))>(function_in(VEGBAKE_SONAME_proj, #name))
#else
#define IN_PROJ(name) name
#endif

/// A file's keys, as libgeotiff and PROJ understand them. Neither library prints or uses the network.
class CoordinateSystem {
public:
    explicit CoordinateSystem(const GeoKeys& keys) : keys_(keys) {
        if (!context_ || !file_) throw std::bad_alloc();
        IN_PROJ(proj_log_func)(context_.get(), nullptr, [](void*, int, const char*) {});
        IN_PROJ(proj_context_set_enable_network)(context_.get(), 0);
        IN_GEOTIFF(GTIFAttachPROJContext)(file_.get(), context_.get());
        for (const auto& [key, code] : keys.codes)
            IN_GEOTIFF(GTIFKeySet)(file_.get(), static_cast<geokey_t>(key), TYPE_SHORT, 1, int{code});
        for (const auto& [key, number] : keys.numbers)
            IN_GEOTIFF(GTIFKeySet)(file_.get(), static_cast<geokey_t>(key), TYPE_DOUBLE, 1, number);
        defined_ = IN_GEOTIFF(GTIFGetDefn)(file_.get(), &definition_) != 0;
    }

    [[nodiscard]] GeoUnits units() const {
        GeoUnits units;
        if (defined_ && definition_.UOMLengthInMeters > 0) units.length = definition_.UOMLengthInMeters;
        if (const Object flat = from_wkt(0);
            flat && IN_PROJ(proj_get_type)(flat.get()) == PJ_TYPE_PROJECTED_CRS)
            units.length = unit_of(flat).value_or(1);
        if (const Object vertical =
                keys_.wkt.empty() ? from_database(epsg_code(keys_, VerticalCSTypeGeoKey)) : from_wkt(1);
            vertical && IN_PROJ(proj_get_type)(vertical.get()) == PJ_TYPE_VERTICAL_CRS) {
            units.height = unit_of(vertical);
        }
        double metres = 0;
        if (const int unit = epsg_code(keys_, VerticalUnitsGeoKey);
            unit != 0 && IN_GEOTIFF(GTIFGetUOMLengthInfoEx)(context_.get(), unit, nullptr, &metres) != 0) {
            units.height = std::copysign(metres, units.height.value_or(1));
        }
        return units;
    }

    [[nodiscard]] std::optional<Vec2> degrees_at(Vec2 place) {
        PJ_CONTEXT* const context = context_.get();
        Object system = keys_.wkt.empty() ? from_database(system_code(keys_)) : from_wkt(0);
        if (!system && defined_) {
            const std::unique_ptr<char, decltype(&GTIFFreeMemory)> text(
                IN_GEOTIFF(GTIFGetProj4Defn)(&definition_), IN_GEOTIFF(GTIFFreeMemory));
            if (text)
                system.reset(IN_PROJ(proj_create)(context, fmt::format("{} +type=crs", text.get()).c_str()));
        }
        if (!system) return {};
        const Object globe(IN_PROJ(proj_crs_get_geodetic_crs)(context, system.get()));
        if (!globe) return {};
        const Object step(
            IN_PROJ(proj_create_crs_to_crs_from_pj)(context, system.get(), globe.get(), nullptr, nullptr));
        const Object east_first(step ? IN_PROJ(proj_normalize_for_visualization)(context, step.get())
                                     : nullptr);
        if (!east_first) return {};
        const PJ_COORD found =
            IN_PROJ(proj_trans)(east_first.get(), PJ_FWD, IN_PROJ(proj_coord)(place.x, place.z, 0, 0));
        if (!(std::abs(found.xy.x) <= 360 && std::abs(found.xy.y) <= 90)) return {};
        return Vec2{found.xy.x, found.xy.y};
    }

private:
    struct Destroy {
        void operator()(PJ* object) const { IN_PROJ(proj_destroy)(object); }
        void operator()(PJ_CONTEXT* context) const { IN_PROJ(proj_context_destroy)(context); }
        void operator()(GTIF* file) const { IN_GEOTIFF(GTIFFree)(file); }
    };
    using Object = std::unique_ptr<PJ, Destroy>;

    [[nodiscard]] Object from_database(int code) const {
        if (code == 0) return {};
        return Object(IN_PROJ(proj_create_from_database)(context_.get(), "EPSG", std::to_string(code).c_str(),
                                                         PJ_CATEGORY_CRS, 0, nullptr));
    }

    /// Part 0 is the horizontal system, and part 1 the vertical one.
    [[nodiscard]] Object from_wkt(int part) const {
        if (keys_.wkt.empty()) return {};
        PJ_CONTEXT* const context = context_.get();
        const std::array<const char*, 2> lenient{"STRICT=NO", nullptr};
        Object system(
            IN_PROJ(proj_create_from_wkt)(context, keys_.wkt.c_str(), lenient.data(), nullptr, nullptr));
        const auto is = [&](PJ_TYPE type) { return system && IN_PROJ(proj_get_type)(system.get()) == type; };
        if (is(PJ_TYPE_COMPOUND_CRS)) {
            system.reset(IN_PROJ(proj_crs_get_sub_crs)(context, system.get(), part));
        } else if (part > 0) {
            return {};
        }
        if (is(PJ_TYPE_BOUND_CRS)) system.reset(IN_PROJ(proj_get_source_crs)(context, system.get()));
        return system;
    }

    /// Of its first axis, in metres. Negative if that points down.
    [[nodiscard]] std::optional<double> unit_of(const Object& system) const {
        double metres = 0;
        const char* direction = "up";
        const Object axes(IN_PROJ(proj_crs_get_coordinate_system)(context_.get(), system.get()));
        if (!axes || IN_PROJ(proj_cs_get_axis_info)(context_.get(), axes.get(), 0, nullptr, nullptr,
                                                    &direction, &metres, nullptr, nullptr, nullptr) == 0) {
            return {};
        }
        return std::string_view(direction) == "down" ? -metres : metres;
    }

    const GeoKeys& keys_;
    std::unique_ptr<PJ_CONTEXT, Destroy> context_{IN_PROJ(proj_context_create)()};
    std::unique_ptr<GTIF, Destroy> file_{IN_GEOTIFF(GTIFNewEx)(nullptr, nullptr, nullptr)};
    GTIFDefn definition_{};
    bool defined_ = false;
};

#else

struct CoordinateSystem {
    explicit CoordinateSystem(const GeoKeys& /*keys*/) {}
    [[nodiscard]] static std::optional<Vec2> degrees_at(Vec2 /*place*/) { return {}; }
    [[noreturn]] static GeoUnits units() {
        throw input_error(
            R"(names a coordinate system, and this build was made without libgeotiff; give "scale", the metres in one unit of its heights)");
    }
};

#endif

}  // namespace

Vec2 Georeference::pixel_at(Vec2 place) const {
    const Vec2 to = place - corner;
    return {(to.x * row.z - to.z * row.x) / pixel_area(), (column.x * to.z - column.z * to.x) / pixel_area()};
}

bool seems_in_degrees(const Georeference& geo) {
    return length(geo.column) < 0.05 && std::abs(geo.corner.z) <= 90.1 && std::abs(geo.corner.x) <= 360;
}

bool is_a_place(const Georeference& geo) {
    // Libraries write the identity for a file that has no place.
    const bool identity = geo.corner == Vec2{} && geo.column == Vec2{1, 0} && geo.row == Vec2{0, 1};
    return !identity && std::abs(geo.pixel_area()) > 1e-24 &&
           length(geo.corner) + length(geo.column) + length(geo.row) < 1e12;
}

GeoUnits units_of(const GeoKeys& keys) {
    return keys.empty() ? GeoUnits{} : CoordinateSystem(keys).units();
}

std::optional<Vec2> degrees_at(const Georeference& geo, Vec2 place) {
    if (geo.in_degrees) {
        return std::abs(place.x) <= 360 && std::abs(place.z) <= 90 ? std::optional(place) : std::nullopt;
    }
    return names_system(geo.keys) ? CoordinateSystem(geo.keys).degrees_at(place) : std::nullopt;
}

Vec2 ground_spacing(const Georeference& geo, Vec2 pixel) {
    const Vec2 stated =
        Vec2{length(geo.column), length(geo.row)} * (geo.in_degrees ? 1 : units_of(geo.keys).length);
    const Vec2 place = geo.at(pixel);
    const std::optional<Vec2> here = degrees_at(geo, place), across = degrees_at(geo, place + geo.column),
                              down = degrees_at(geo, place + geo.row);
    if (!here || !across || !down) return stated;
    const Vec2 measured{metres_between(*here, *across), metres_between(*here, *down)};
    // A surveyor's projection is truer than this measure, which takes the Earth for a sphere.
    const bool to_scale = std::abs(measured.x - stated.x) < 0.01 * stated.x &&
                          std::abs(measured.z - stated.z) < 0.01 * stated.z;
    if (to_scale || !(measured.x > 0 && measured.z > 0)) return stated;
    const auto three_digits = [](double metres) {
        return parse_number(fmt::format("{:.3g}", metres)).value_or(metres);
    };
    return {three_digits(measured.x), three_digits(measured.z)};
}

bool same_system(const Georeference& a, const Georeference& b, Vec2 place) {
    if (!names_system(a.keys) || !names_system(b.keys) || a.keys == b.keys) return true;
    if (system_code(a.keys) != 0 && system_code(a.keys) == system_code(b.keys)) return true;
    const std::optional<Vec2> in_a = degrees_at(a, place), in_b = degrees_at(b, place);
    return in_a && in_b && metres_between(*in_a, *in_b) < 2;
}

std::string system_name(const GeoKeys& keys) {
    return system_code(keys) == 0 ? "" : fmt::format("EPSG:{}", system_code(keys));
}

}  // namespace vegbake::impl
