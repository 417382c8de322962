#include "fields/grid.h"

namespace vegbake::impl {

double bilinear_around_holes(const GridCell& cell) {
    const std::array values{cell.quad.nw, cell.quad.ne, cell.quad.sw, cell.quad.se};
    double sum = 0, weights = 0;
    for (int corner = 0; corner < 4; ++corner) {
        if (std::isnan(values[corner])) continue;
        // Never quite zero, or a point on the side of two holes would be a hole itself.
        const double weight =
            (corner % 2 == 1 ? cell.across : 1 - cell.across) * (corner >= 2 ? cell.down : 1 - cell.down) +
            1e-9;
        sum += weight * values[corner];
        weights += weight;
    }
    return weights > 0 ? sum / weights : hole;
}

}  // namespace vegbake::impl
