// Tests eight pairs of circles at a time, for the quadtree. Places are `short_place`s, whose squared distance
// is one exact multiply-and-add of 16-bit numbers. The caller sees to it that they are near enough.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/vectorised.h"
#include "placement/quadtree.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <immintrin.h>
#define VEGBAKE_SSE2 1
#endif

namespace vegbake::impl {

inline constexpr std::uint32_t lane_count = 8;

struct ShortCircle {
    std::uint32_t place;
    std::int32_t radius, rank;
};

struct CircleColumns {
    const std::uint32_t* places;
    const std::int32_t *radii, *ranks;
};

/// Circles near a plant's retry places: where they are, and the squared distance that it must keep from each.
struct Neighbours {
    std::uint32_t* places;
    std::int32_t* limits;
};

struct ScalarLanes {
    /// Runs a loop that calls the other members.
    template <class Loop>
    static void run(const Loop& loop) {
        loop();
    }

    static std::uint32_t squared_distance(std::uint32_t a, std::uint32_t b) {
        const std::int32_t dx = static_cast<std::int16_t>(a - b),
                           dz = static_cast<std::int16_t>((a >> 16) - (b >> 16));
        return static_cast<std::uint32_t>(dx * dx) + static_cast<std::uint32_t>(dz * dz);
    }

    /// Which of `count` circles from `slot` on overlap the query and outrank it. Further bits mean nothing.
    static unsigned test(const CircleColumns& columns, std::uint32_t slot, std::uint32_t count,
                         const ShortCircle& query) {
        unsigned hits = 0;
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            const auto apart = static_cast<std::uint32_t>(columns.radii[slot + lane] + query.radius);
            const bool near = squared_distance(columns.places[slot + lane], query.place) < apart * apart;
            hits |= (unsigned{near} & unsigned{columns.ranks[slot + lane] > query.rank}) << lane;
        }
        return hits;
    }

    /// Lists the circles in these lanes, for a plant of that radius. It may write all eight entries.
    static void list(const CircleColumns& columns, std::uint32_t slot, unsigned lanes, std::int32_t radius,
                     const Neighbours& out) {
        for (std::uint32_t i = 0; i < lane_sets.sizes[lanes]; ++i) {
            const std::uint32_t from = slot + lane_sets.members[lanes][i];
            out.places[i] = columns.places[from];
            out.limits[i] = (columns.radii[from] + radius) * (columns.radii[from] + radius);
        }
    }

    /// Which retry places are too near to one of the neighbours.
    static unsigned test(const RetryPlaces& retry, const Neighbours& near, std::uint32_t count) {
        unsigned hits = 0;
        for (std::uint32_t lane = 0; lane < RetryPlaces::size; ++lane) {
            const std::uint32_t place = short_place(retry.x[lane], retry.z[lane]);
            for (std::uint32_t i = 0; i < count; ++i) {
                const auto limit = static_cast<std::uint32_t>(near.limits[i]);
                hits |= unsigned{squared_distance(near.places[i], place) < limit} << lane;
            }
        }
        return hits;
    }
};

#ifdef VEGBAKE_SSE2
struct Sse2Lanes : ScalarLanes {
    static unsigned test(const CircleColumns& columns, std::uint32_t slot, std::uint32_t /*count*/,
                         const ShortCircle& query) {
        const auto four = [&](std::uint32_t first) {
            const __m128i apart = _mm_add_epi32(load(columns.radii + first), _mm_set1_epi32(query.radius));
            const __m128i near =
                within(load(columns.places + first), all(query.place), _mm_madd_epi16(apart, apart));
            return bits(_mm_and_si128(
                near, _mm_cmpgt_epi32(load(columns.ranks + first), _mm_set1_epi32(query.rank))));
        };
        return four(slot) | four(slot + 4) << 4;
    }

    static unsigned test(const RetryPlaces& retry, const Neighbours& near, std::uint32_t count) {
        unsigned hits = 0;
        for (std::uint32_t first = 0; first < RetryPlaces::size; first += 4) {
            const __m128i places = _mm_or_si128(_mm_and_si128(load(&retry.x[first]), all(0xffff)),
                                                _mm_slli_epi32(load(&retry.z[first]), 16));
            __m128i taken = _mm_setzero_si128();
            for (std::uint32_t i = 0; i < count; ++i)
                taken =
                    _mm_or_si128(taken, within(places, all(near.places[i]), _mm_set1_epi32(near.limits[i])));
            hits |= bits(taken) << first;
        }
        return hits;
    }

private:
    static __m128i load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }
    static __m128i all(std::uint32_t value) { return _mm_set1_epi32(static_cast<std::int32_t>(value)); }
    static unsigned bits(__m128i lanes) { return _mm_movemask_ps(_mm_castsi128_ps(lanes)); }
    static __m128i within(__m128i a, __m128i b, __m128i limits) {
        const __m128i step = _mm_sub_epi16(a, b);
        return _mm_cmpgt_epi32(limits, _mm_madd_epi16(step, step));
    }
};
using BaselineLanes = Sse2Lanes;
#else
using BaselineLanes = ScalarLanes;
#endif

#ifdef VEGBAKE_AVX2
struct Avx2Lanes {
    template <class Loop>
    static void run(const Loop& loop) {
        run_with_avx2(loop);
    }

    [[gnu::target("avx2")]] static unsigned test(const CircleColumns& columns, std::uint32_t slot,
                                                 std::uint32_t /*count*/, const ShortCircle& query) {
        const __m256i near =
            within(load(columns.places + slot), all(query.place), limits(columns, slot, query.radius));
        return bits(_mm256_and_si256(
            near, _mm256_cmpgt_epi32(load(columns.ranks + slot), _mm256_set1_epi32(query.rank))));
    }

    [[gnu::target("avx2")]] static void list(const CircleColumns& columns, std::uint32_t slot, unsigned lanes,
                                             std::int32_t radius, const Neighbours& out) {
        const __m256i order = load(&lane_sets.members[lanes]);
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(out.places),
                            _mm256_permutevar8x32_epi32(load(columns.places + slot), order));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(out.limits),
                            _mm256_permutevar8x32_epi32(limits(columns, slot, radius), order));
    }

    [[gnu::target("avx2")]] static unsigned test(const RetryPlaces& retry, const Neighbours& near,
                                                 std::uint32_t count) {
        const __m256i first = places_of(retry, 0), second = places_of(retry, lane_count);
        __m256i first_taken = _mm256_setzero_si256(), second_taken = first_taken;
        for (std::uint32_t i = 0; i < count; ++i) {
            const __m256i place = all(near.places[i]), limit = _mm256_set1_epi32(near.limits[i]);
            first_taken = _mm256_or_si256(first_taken, within(first, place, limit));
            second_taken = _mm256_or_si256(second_taken, within(second, place, limit));
        }
        return bits(first_taken) | bits(second_taken) << lane_count;
    }

private:
    [[gnu::target("avx2")]] static __m256i load(const void* from) {
        return _mm256_loadu_si256(static_cast<const __m256i*>(from));
    }
    [[gnu::target("avx2")]] static __m256i all(std::uint32_t value) {
        return _mm256_set1_epi32(static_cast<std::int32_t>(value));
    }
    [[gnu::target("avx2")]] static unsigned bits(__m256i lanes) {
        return _mm256_movemask_ps(_mm256_castsi256_ps(lanes));
    }
    [[gnu::target("avx2")]] static __m256i within(__m256i a, __m256i b, __m256i squared) {
        const __m256i step = _mm256_sub_epi16(a, b);
        return _mm256_cmpgt_epi32(squared, _mm256_madd_epi16(step, step));
    }
    [[gnu::target("avx2")]] static __m256i limits(const CircleColumns& columns, std::uint32_t slot,
                                                  std::int32_t radius) {
        const __m256i apart = _mm256_add_epi32(load(columns.radii + slot), _mm256_set1_epi32(radius));
        return _mm256_madd_epi16(apart, apart);
    }
    [[gnu::target("avx2")]] static __m256i places_of(const RetryPlaces& retry, std::uint32_t first) {
        return _mm256_blend_epi16(load(&retry.x[first]), _mm256_slli_epi32(load(&retry.z[first]), 16), 0xaa);
    }
};
#endif

}  // namespace vegbake::impl
