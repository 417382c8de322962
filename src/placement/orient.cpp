#include "placement/orient.h"

#include <vector>

#include "placement/directions.h"

namespace vegbake::impl {
namespace {

/// The zero vector where there is no direction, as on level ground or a hole.
Vec2 unit_or_zero(Vec2 vector) {
    const double size = length(vector);
    return size > 1e-9 && size < unbounded ? vector * (1 / size) : Vec2{};
}

std::vector<Vec2> directions_of(PlantFields& fields, const Heading& heading, std::span<Plant> batch) {
    std::vector<Vec2> directions(batch.size());
    if (heading.kind == Heading::Kind::wind) {
        fields.move_to(batch);
        const std::span<const Vec2> winds = fields.sampler().winds();
        directions.assign(winds.begin(), winds.end());
    } else {
        const double sign = heading.kind == Heading::Kind::up ? 1 : -1;
        for (const Point side : {Point{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
            fields.move_to(batch, {side.x * heading_step, side.z * heading_step});
            const std::span<const double> values = fields.sampler().values(heading.field);
            const Vec2 toward{sign * side.x, sign * side.z};
            for (std::size_t i = 0; i < batch.size(); ++i) directions[i] = directions[i] + toward * values[i];
        }
    }
    for (Vec2& direction : directions) direction = unit_or_zero(direction);
    return directions;
}

std::uint8_t yaw_code(double bearing) {
    return static_cast<std::uint8_t>(round_to_int(bearing * (1 / degrees_per_yaw_step)) & 255);
}

/// `tilt` points where the top leans, and its length is in degrees. The cap holds for the stored value.
void set_tilt(Plant& plant, Vec2 tilt, double max_tilt) {
    const double most = std::min(max_tilt, 90.0) / degrees_per_tilt_step;
    Vec2 steps = tilt * (1 / degrees_per_tilt_step);
    if (dot(steps, steps) > most * most) steps = steps * (most / length(steps));
    int x = round_to_int(steps.x), z = round_to_int(steps.z);
    while (x * x + z * z > most * most) {
        // Undo the rounding that went furthest outward.
        const bool along_x =
            z == 0 || (x != 0 && std::abs(x) - std::abs(steps.x) >= std::abs(z) - std::abs(steps.z));
        int& part = along_x ? x : z;
        part -= part > 0 ? 1 : -1;
    }
    plant.tilt_x = static_cast<std::int8_t>(x);
    plant.tilt_z = static_cast<std::int8_t>(z);
}

void turn(const SpeciesPlan& species, std::span<const Vec2> faces, std::span<Plant> batch) {
    const std::uint64_t key = species.key_for(Purpose::yaw);
    const Range yaw = species.rules->rotation.yaw;
    for (std::size_t i = 0; i < batch.size(); ++i) {
        const double share = unit_high(derive(key, batch[i].x, batch[i].z));
        double bearing = mix(yaw, share);
        // With nothing to face, plants that all faced north would stand out.
        if (!faces.empty()) bearing = faces[i] == Vec2{} ? 360 * share : bearing + bearing_of(faces[i]);
        batch[i].yaw = yaw_code(bearing);
    }
}

void tip(PlantFields& fields, const SpeciesPlan& species, std::vector<Vec2> tilts, std::span<Plant> batch) {
    const Rotation& rules = species.rules->rotation;
    if (rules.lean) {
        std::vector<double> angles(batch.size(), rules.lean->angle);
        fields.multiply(species, batch, rules.lean->by, species.key_for(Purpose::lean), angles);
        for (std::size_t i = 0; i < batch.size(); ++i) tilts[i] = tilts[i] * angles[i];
    }
    tilts.resize(batch.size());
    if (rules.align > 0) {
        const std::span<const Vec2> rises = fields.sampler().gradients();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const double rise = length(rises[i]);
            if (!(rise > 0 && rise < unbounded)) continue;
            tilts[i] = tilts[i] - rises[i] * (rules.align * atan2_degrees(rise, 1) / rise);
        }
    }
    if (rules.wobble > 0) {
        const std::uint64_t key = species.key_for(Purpose::wobble);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const std::uint64_t hash = derive(key, batch[i].x, batch[i].z);
            tilts[i] = tilts[i] + random_direction(hash) * (rules.wobble * std::sqrt(unit_high(hash)));
        }
    }
    for (std::size_t i = 0; i < batch.size(); ++i) set_tilt(batch[i], tilts[i], rules.max_tilt);
}

}  // namespace

void orient(PlantFields& fields, const SpeciesPlan& species, std::span<Plant> batch) {
    const Rotation& rules = species.rules->rotation;
    std::vector<Vec2> faces, leans;
    if (rules.face) faces = directions_of(fields, *rules.face, batch);
    if (rules.lean) leans = directions_of(fields, rules.lean->heading, batch);
    fields.move_to(batch);
    turn(species, faces, batch);
    if (rules.lean || rules.align > 0 || rules.wobble > 0) tip(fields, species, std::move(leans), batch);
}

void set_rotation(Plant& plant, const Quaternion& rotation) {
    const Vec3 up = rotate(rotation, {0, 1, 0});
    const Vec2 toward{up.x, up.z};
    set_tilt(plant, unit_or_zero(toward) * atan2_degrees(length(toward), up.y), 90);
    // A tilt has no y part, so that part and w hold the yaw alone.
    plant.yaw = yaw_code(-2 * atan2_degrees(rotation.y, rotation.w));
}

Vec3 up_of(const Plant& plant) {
    const Vec2 tilt{static_cast<double>(plant.tilt_x), static_cast<double>(plant.tilt_z)};
    if (tilt == Vec2{}) return {0, 1, 0};
    const double steps = length(tilt);
    const SinCos angle = sin_cos(steps * degrees_per_tilt_step);
    return {tilt.x * (angle.sin / steps), angle.cos, tilt.z * (angle.sin / steps)};
}

}  // namespace vegbake::impl
