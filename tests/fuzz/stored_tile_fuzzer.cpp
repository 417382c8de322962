// Reads the bytes as each kind of file that the cache keeps for a tile.
#include "bake/stored_tile.h"
#include "core/error.h"

namespace {

using namespace vegbake::impl;

template <class Unpack, class Pack>
void check_round_trip(std::span<const std::uint8_t> bytes, const Unpack& unpack, const Pack& pack) {
    const auto stored = unpack(bytes);
    if (!stored) return;
    const std::vector<std::uint8_t> packed = pack(*stored);
    ensure(packed.size() <= bytes.size(), "reading invents nothing");
    const auto again = unpack(packed);
    ensure(again && pack(*again) == packed, "what was packed reads back the same");
    ensure(!unpack(std::span(packed).first(packed.size() - 1)), "a file that is cut short gives nothing");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    check_round_trip({data, size}, unpack_layer, pack_layer);
    check_round_trip({data, size}, unpack_cells, pack_cells);
    check_round_trip({data, size}, unpack_summary, pack_summary);
    return 0;
}
