// Any image file, as heights and as a region map. Its name ends in .tga, since that format alone has
// no signature. PNG's checksums stop most mutations here; png_fuzzer.cpp gets past them.
#include "image_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    vegbake::impl::MemoryFiles files;
    files.add("map.tga", {{data, size}});
    vegbake::test::check_maps(files, {"map.tga"});
    return 0;
}
