// Maths that gives the same bits on every platform. The C library's sin, exp and pow do not, so
// these are built from + - * / and sqrt alone. Errors are below 1e-12. Angles are in degrees.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace vegbake::impl {

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double radians_per_degree = pi / 180;

/// A place or direction on the map, in metres.
struct Vec2 {
    double x = 0, z = 0;
    bool operator==(const Vec2&) const = default;
};

struct Vec3 {
    double x = 0, y = 0, z = 0;
};

/// A rotation.
struct Quaternion {
    double x = 0, y = 0, z = 0, w = 1;
};

/// A closed interval.
struct Range {
    double low = 0, high = 0;
    bool operator==(const Range&) const = default;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) {
    return {a.x + b.x, a.z + b.z};
}
constexpr Vec2 operator-(Vec2 a, Vec2 b) {
    return {a.x - b.x, a.z - b.z};
}
constexpr Vec2 operator*(Vec2 a, double factor) {
    return {a.x * factor, a.z * factor};
}
constexpr double dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.z * b.z;
}
inline double length(Vec2 a) {
    return std::sqrt(dot(a, a));
}

constexpr double mix(double from, double to, double share) {
    return from + (to - from) * share;
}
constexpr double mix(Range range, double share) {
    return mix(range.low, range.high, share);
}

/// Like std::min and std::max, NaN in `a` being kept, but by value, which compilers vectorise better.
template <class Real = double>
constexpr Real min_of(std::type_identity_t<Real> a, std::type_identity_t<Real> b) {
    return b < a ? b : a;
}
constexpr double max_of(double a, double b) {
    return b > a ? b : a;
}

/// Clamps to 0..1. NaN becomes 0, so nothing grows on a hole.
constexpr double saturate(double value) {
    return min_of(max_of(0, value), 1);
}

/// Rounds down. `value` must fit.
constexpr std::int32_t floor_to_int(double value) {
    const auto truncated = static_cast<std::int32_t>(value);
    return truncated - (value < truncated ? 1 : 0);
}
constexpr std::int32_t ceil_to_int(double value) {
    return -floor_to_int(-value);
}
constexpr std::int32_t round_to_int(double value) {
    return floor_to_int(value + 0.5);
}

/// Division that rounds down. `divisor` must be positive.
constexpr std::int64_t floor_divide(std::int64_t value, std::int64_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

struct SinCos {
    double sin, cos;
};

/// Exact at multiples of 90.
SinCos sin_cos(double degrees);

/// The angle of (x, y) from the x axis, in -180..180. Zero at the origin.
double atan2_degrees(double y, double x);

double power_of_two(double exponent);

/// NaN for a negative number, and minus infinity for zero.
double log_two(double value);

/// The unit vector of a bearing: 0 is north (-Z) and 90 is east (+X).
Vec2 direction_of(double bearing);

/// The bearing of a vector, in [0, 360). Zero for the zero vector.
double bearing_of(Vec2 direction);

/// The rotation that applies `second` after `first`.
Quaternion operator*(const Quaternion& second, const Quaternion& first);

Vec3 rotate(const Quaternion& rotation, const Vec3& vector);

}  // namespace vegbake::impl
