#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace vegbake::impl {

template <class Item>
struct UnsetAllocator : std::allocator<Item> {
    static_assert(std::is_trivially_copyable_v<Item>);

    template <class Other>
    struct rebind {
        using other = UnsetAllocator<Other>;
    };

    UnsetAllocator() = default;
    template <class Other>
    UnsetAllocator(const UnsetAllocator<Other>&) {}

    void construct(Item*) {}
    template <class Source>
    void construct(Item* place, Source&& source) {
        *place = std::forward<Source>(source);
    }
};

/// A vector whose `resize` leaves new items unset, for hot loops that write every one.
template <class Item>
using Buffer = std::vector<Item, UnsetAllocator<Item>>;

/// With its own allocator, `insert` would copy item by item.
template <class Item>
void append(Buffer<Item>& items, std::type_identity_t<std::span<const Item>> more) {
    items.resize(items.size() + more.size());
    std::copy(more.begin(), more.end(), items.end() - std::ssize(more));
}

/// A counting sort of the indices below `count`, which keeps their order within each bin. It calls
/// `put(index, place)` for each, and returns each bin's first place, and then the end.
template <class BinOf, class Put>
std::vector<std::uint32_t> sort_into_bins(std::size_t count, std::size_t bins, const BinOf bin_of,
                                          const Put put) {
    // Counts go two places on, so that filling the bins leaves each one's start.
    std::vector<std::uint32_t> starts(bins + 2);
    std::uint32_t* const next = starts.data() + 1;
    for (std::uint32_t i = 0; i < count; ++i) ++next[bin_of(i) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t i = 0; i < count; ++i) put(i, next[bin_of(i)]++);
    starts.pop_back();
    return starts;
}

}  // namespace vegbake::impl
