// Compiles a loop twice, and runs the AVX2 copy where the CPU has it. Each lane does the same IEEE
// operations in the same order, with no fused multiply-add, so both copies give the same bits.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

// GCC does not align the stack for AVX on Windows.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define VEGBAKE_AVX2 1
#endif

// Goes before a loop of a few fixed steps, which GCC would otherwise unroll and then not vectorise.
#if defined(__GNUC__) && !defined(__clang__)
#define VEGBAKE_VECTOR_LOOP _Pragma("GCC unroll 1")
#else
#define VEGBAKE_VECTOR_LOOP
#endif

namespace vegbake::impl {

#ifdef VEGBAKE_AVX2
inline bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

template <class Kernel>
[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] void run_with_avx2(const Kernel kernel) {
    kernel();
}
#endif

/// All that `kernel` calls is inlined, so it should be a plain loop. Capture by value, which tells
/// the compiler that the loop's stores leave the captures alone.
template <class Kernel>
void vectorised(const Kernel& kernel) {
#ifdef VEGBAKE_AVX2
    if (has_avx2()) return run_with_avx2(kernel);
#endif
    kernel();
}

/// Asks for memory that will soon be read.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

/// Calls `use` with the first index and the size of each run of at most `most` indices below `count`.
template <class Use>
void for_each_run(std::size_t count, std::size_t most, const Use& use) {
    for (std::size_t first = 0; first < count; first += most) use(first, std::min(most, count - first));
}

/// Sets `out[i]` to `value(i)` throughout a span.
template <class Span, class Value>
void fill_each(Span out, const Value& value) {
    vectorised([out, value] {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = value(i);
    });
}

/// For each set of eight lanes, its members and their number.
struct LaneSets {
    std::array<std::array<std::uint32_t, 8>, 256> members{};
    std::array<std::uint8_t, 256> sizes{};
};
inline constexpr LaneSets lane_sets = [] {
    LaneSets sets;
    for (unsigned set = 0; set < sets.sizes.size(); ++set) {
        for (unsigned left = set; left != 0; left &= left - 1)
            sets.members[set][sets.sizes[set]++] = static_cast<std::uint32_t>(std::countr_zero(left));
    }
    return sets;
}();

/// Lists the indices below `count` that pass a test, and returns how many they are. It needs room for all.
template <class Test>
std::size_t list_where(std::size_t count, std::uint32_t* indices, const Test& test) {
    std::uint32_t* end = indices;
    vectorised([count, test, &end] {
        std::uint32_t* next = end;
        for_each_run(count, 512, [&](std::size_t first, std::size_t size) {
            std::array<std::uint8_t, 512> passed;
            for (std::size_t i = 0; i < size; ++i) passed[i] = test(first + i) ? 1 : 0;
            auto index = static_cast<std::uint32_t>(first);
            for (const std::uint8_t* flags = passed.data(); size >= 8; size -= 8, flags += 8, index += 8) {
                std::uint64_t eight = 0;
                std::memcpy(&eight, flags, sizeof eight);
                const std::uint64_t set = eight * 0x0102040810204080 >> 56;
                std::array<std::uint32_t, 8> found;
                for (std::size_t lane = 0; lane < 8; ++lane)
                    found[lane] = index + lane_sets.members[set][lane];
                for (std::size_t lane = 0; lane < 8; ++lane) next[lane] = found[lane];
                next += lane_sets.sizes[set];
            }
            for (; size > 0; --size) {
                *next = index;
                next += passed[index++ - first];
            }
        });
        end = next;
    });
    return static_cast<std::size_t>(end - indices);
}

/// How many of a span's values pass a test.
template <class Span, class Test>
std::size_t count_where(Span values, const Test& test) {
    std::size_t count = 0;
    vectorised([values, test, &count] {
        std::size_t passed = 0;
        for (const auto value : values) passed += test(value) ? 1 : 0;
        count = passed;
    });
    return count;
}

}  // namespace vegbake::impl
