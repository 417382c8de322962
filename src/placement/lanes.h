// Tests one circle against several at a time, for the quadtree.
#pragma once

#include <cstdint>

#include "placement/quadtree.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#define VEGBAKE_SSE2 1
// GCC does not align the stack for AVX on Windows.
#if defined(__GNUC__) && !defined(_WIN32)
#define VEGBAKE_AVX2 1
#endif
#endif

namespace vegbake::impl {

inline constexpr std::uint32_t most_lanes = 8;

struct CircleColumns {
    const std::int32_t *x, *z, *rank;
    const float* radius;
};

/// A bit for each lane. `maybe` holds every true hit, and `sure` holds no false one.
struct LaneHits {
    unsigned sure = 0, maybe = 0;
};

/// Far more than the few roundings of a test can add up to.
inline constexpr float lane_slack = 1.0F / 65536;

struct ScalarLanes {
    static constexpr std::uint32_t count = 1;

    template <bool ranked>
    static LaneHits test(const CircleColumns& columns, std::uint32_t slot, const Circle& query) {
        const auto dx = static_cast<float>(columns.x[slot] - query.x);
        const auto dz = static_cast<float>(columns.z[slot] - query.z);
        const float apart = columns.radius[slot] + static_cast<float>(query.radius);
        const float distance = dx * dx + dz * dz, limit = apart * apart;
        const bool above = !ranked || columns.rank[slot] > query.rank;
        const bool level = !ranked || columns.rank[slot] >= query.rank;
        return {static_cast<unsigned>(distance < limit * (1 - lane_slack)) & static_cast<unsigned>(above),
                static_cast<unsigned>(distance < limit * (1 + lane_slack)) & static_cast<unsigned>(level)};
    }
};

#ifdef VEGBAKE_SSE2
struct Sse2Lanes {
    static constexpr std::uint32_t count = 4;

    template <bool ranked>
    static LaneHits test(const CircleColumns& columns, std::uint32_t slot, const Circle& query) {
        const __m128 dx = _mm_cvtepi32_ps(_mm_sub_epi32(load(columns.x + slot), _mm_set1_epi32(query.x)));
        const __m128 dz = _mm_cvtepi32_ps(_mm_sub_epi32(load(columns.z + slot), _mm_set1_epi32(query.z)));
        const __m128 apart =
            _mm_add_ps(_mm_loadu_ps(columns.radius + slot), _mm_set1_ps(static_cast<float>(query.radius)));
        const __m128 distance = _mm_add_ps(_mm_mul_ps(dx, dx), _mm_mul_ps(dz, dz));
        const __m128 limit = _mm_mul_ps(apart, apart);
        __m128 sure = _mm_cmplt_ps(distance, _mm_mul_ps(limit, _mm_set1_ps(1 - lane_slack)));
        __m128 maybe = _mm_cmplt_ps(distance, _mm_mul_ps(limit, _mm_set1_ps(1 + lane_slack)));
        if constexpr (ranked) {
            const __m128i theirs = load(columns.rank + slot), ours = _mm_set1_epi32(query.rank);
            sure = _mm_and_ps(_mm_castsi128_ps(_mm_cmpgt_epi32(theirs, ours)), sure);
            maybe = _mm_andnot_ps(_mm_castsi128_ps(_mm_cmpgt_epi32(ours, theirs)), maybe);
        }
        return {static_cast<unsigned>(_mm_movemask_ps(sure)), static_cast<unsigned>(_mm_movemask_ps(maybe))};
    }

    static __m128i load(const std::int32_t* from) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
    }
};
using BaselineLanes = Sse2Lanes;
#else
using BaselineLanes = ScalarLanes;
#endif

#ifdef VEGBAKE_AVX2
struct Avx2Lanes {
    static constexpr std::uint32_t count = 8;

    template <bool ranked>
    [[gnu::target("avx2")]] static LaneHits test(const CircleColumns& columns, std::uint32_t slot,
                                                 const Circle& query) {
        const __m256i x = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(columns.x + slot));
        const __m256i z = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(columns.z + slot));
        const __m256 dx = _mm256_cvtepi32_ps(_mm256_sub_epi32(x, _mm256_set1_epi32(query.x)));
        const __m256 dz = _mm256_cvtepi32_ps(_mm256_sub_epi32(z, _mm256_set1_epi32(query.z)));
        const __m256 apart = _mm256_loadu_ps(columns.radius + slot) + static_cast<float>(query.radius);
        const __m256 distance = dx * dx + dz * dz, limit = apart * apart;
        __m256 sure = _mm256_cmp_ps(distance, limit * (1 - lane_slack), _CMP_LT_OQ);
        __m256 maybe = _mm256_cmp_ps(distance, limit * (1 + lane_slack), _CMP_LT_OQ);
        if constexpr (ranked) {
            const __m256i theirs = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(columns.rank + slot));
            const __m256i ours = _mm256_set1_epi32(query.rank);
            sure = _mm256_and_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(theirs, ours)), sure);
            maybe = _mm256_andnot_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(ours, theirs)), maybe);
        }
        return {static_cast<unsigned>(_mm256_movemask_ps(sure)),
                static_cast<unsigned>(_mm256_movemask_ps(maybe))};
    }
};
#endif

}  // namespace vegbake::impl
