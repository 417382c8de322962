#include "fields/sources.h"

namespace vegbake::impl {

void sample_region(FieldSampler& sampler, FieldId, const RegionField& region, std::span<double> out) {
    const std::span<const Location> locations = locations_in(sampler, region.labels);
    const Raster& labels = sampler.world().maps[region.labels].raster;
    for (std::size_t i = 0; i < out.size(); ++i) {
        const Location& at = locations[i];
        const std::int32_t column = at.column + (at.across >= 0.5 ? 1 : 0),
                           row = at.row + (at.down >= 0.5 ? 1 : 0);
        out[i] = labels.first[row * labels.row_step + column * labels.column_step] == region.label ? 1 : 0;
    }
}

}  // namespace vegbake::impl
