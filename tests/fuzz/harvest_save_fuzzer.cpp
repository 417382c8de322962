// Reads a save, carries it over to a bake, and runs a server from it. The checksum is added here, or
// next to no mutation would get past it.
#include "../sync/orchard.h"
#include "core/error.h"
#include "sync/authority.h"
#include "sync/migrate.h"
#include "sync/wire.h"

namespace {

using namespace vegbake::impl;

/// A save that was accepted must work, so nothing here may throw.
void check_serving(Save save) {
    static const auto orchard = std::make_shared<const Orchard>();
    const vegbake::Migration migration = migrate(save, *orchard);
    ensure(migration.kept + migration.lost.size() == save.plants.size(), "each plant is kept or lost");
    const Authority migrated(orchard, 1, decode_save(migration.save, "migrated"), "migrated", 0);
    ensure(migrated.ledger().size() <= migration.kept, "migration invents nothing");

    save.fingerprint = fingerprint(orchard->header());
    if (save.species != empty_save(orchard->header()).species) return;
    Authority server(orchard, 1, save, "input", 1e300);
    server.advance(1e301);
    for (const SavedPlant& plant : save.plants) server.fell(plant.key, 0);
    const Save again = decode_save(encode_save(server.save(-1e308)), "again");
    ensure(again.plants.size() == save.plants.size(), "a server forgets no key");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::vector<std::uint8_t> bytes = sealed({data, data + size});
    Save save;
    try {
        save = decode_save(bytes, "input");
    } catch (const vegbake::Error&) {
        return 0;
    }
    ensure(encode_save(save) == bytes, "a save has one encoding");
    check_serving(std::move(save));
    return 0;
}
