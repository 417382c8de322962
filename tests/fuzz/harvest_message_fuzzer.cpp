// Gives a client a series of messages, each after a byte that holds its size. The checksums are
// added here, or next to no mutation would get past them.
#include <algorithm>

#include "core/error.h"
#include "sync/replica.h"
#include "sync/wire.h"

namespace {

using namespace vegbake::impl;

void check_receiving(Replica& client, const std::vector<std::uint8_t>& message) {
    using Outcome = vegbake::Receipt::Outcome;
    const Ledger before = client.ledger();
    const vegbake::Receipt receipt = client.receive(message);
    ensure(receipt.problem.empty() != (receipt.outcome == Outcome::refused), "a refusal has a reason");
    if (receipt.outcome != Outcome::refused) {
        ensure(encode_message(decode_message(message)) == message, "a message has one encoding");
    }
    if (receipt.outcome == Outcome::applied) {
        ensure(client.receive(message).outcome == Outcome::repeated, "a repeat is known for one");
    } else {
        ensure(receipt.changed.empty(), "only an applied message changes anything");
    }

    Ledger told = before;
    for (const std::int32_t key : receipt.changed) told[key] = turn_at(client.ledger(), key);
    std::erase_if(told, [](const auto& entry) { return entry.second == 0; });
    ensure(told == client.ledger(), "the receipt lists every change");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Replica client(1);
    check_receiving(client, {data, data + size});
    for (ByteCursor input({data, size}); input.left() > 0;) {
        const std::size_t wanted = input.take<std::uint8_t>();
        const auto content = input.bytes(std::min(wanted, input.left()));
        check_receiving(client, sealed({content.begin(), content.end()}));
    }
    return 0;
}
