// The whole C++ library. Link the CMake target vegbake::vegbake.
//
// The frame is right-handed with Y up, in metres. Paths are UTF-8. Failures throw vegbake::Error,
// but running out of memory throws std::bad_alloc. The library has no global state, never prints or
// exits, and starts no thread.
#pragma once

#include "vegbake/error.h"
#include "vegbake/harvest.h"
#include "vegbake/lod.h"
#include "vegbake/plant.h"
#include "vegbake/vegetation.h"
