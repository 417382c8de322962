#include "forest.h"

#include <vegbake/vegbake.h>

#if __has_include("core/error.h") || __has_include(<load/load.h>)
#error "vegbake's internal headers are on a user's include path"
#endif

long count_if_equal(const char* rules, const char* bake) {
    const vegbake::Vegetation grown = vegbake::Vegetation::generate(rules);
    const std::vector<vegbake::Plant> plants = grown.in_area(grown.terrain());
    const bool equal = plants == vegbake::Vegetation::open(bake).in_area(grown.terrain());
    return equal ? static_cast<long>(plants.size()) : -1;
}
