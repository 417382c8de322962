#include "placement/blocks/block.h"

#include <numeric>

namespace vegbake::impl {

Block::Block(const Rect& area, const Layer& layer, GrownLayer&& grown)
    : cells_(grid_cover(area, cell_shift)), losses_(grown.losses.size()) {
    if (!losses_.empty())
        loss_starts_ = sort_into_bins(
            losses_.size(), index_of({cells_.x0, cells_.z1}),
            [&](std::size_t i) { return index_of(cell_at(grown.losses[i].at)); },
            [&](std::size_t i, std::size_t place) { losses_[place] = grown.losses[i]; });
    if (grown.stems.empty()) return;

    // A counting sort.
    std::vector<std::uint32_t> order(layer.species.back() + 1);
    for (std::uint32_t i = 0; i < layer.species.size(); ++i) order[layer.species[i]] = i;
    const auto kinds = static_cast<std::uint32_t>(layer.species.size());
    const auto bins = static_cast<std::uint32_t>(cells_.width() * cells_.depth()) * kinds;
    const auto bin_of = [&](const Stem& stem) {
        return static_cast<std::uint32_t>(index_of(cell_at(stem.at))) * kinds + order[stem.species];
    };
    // Most stems follow one of their own bin, and are moved with it.
    const std::span<const Stem> stems = grown.stems;
    Buffer<std::uint32_t> lasts(stems.size());
    lasts.resize(1 + list_where(stems.size() - 1, lasts.data(), [stems](std::size_t i) {
                     const Stem &one = stems[i], &next = stems[i + 1];
                     return (((one.at.x ^ next.at.x) | (one.at.z ^ next.at.z)) >> cell_shift |
                             (one.species ^ next.species)) != 0;
                 }));
    lasts.back() = static_cast<std::uint32_t>(stems.size() - 1);
    const auto for_each_stretch = [&](const auto& visit) {
        std::uint32_t first = 0;
        for (const std::uint32_t last : lasts) {
            visit(bin_of(stems[last]), stems.subspan(first, last + 1 - first));
            first = last + 1;
        }
    };
    std::vector<std::uint32_t> starts(bins + 1);
    for_each_stretch([&](std::uint32_t bin, std::span<const Stem> run) {
        starts[bin + 1] += static_cast<std::uint32_t>(run.size());
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t bin = 0; bin <= bins; bin += kinds) starts_.push_back(starts[bin]);
    stems_.resize(stems.size());
    for_each_stretch([&](std::uint32_t bin, std::span<const Stem> run) {
        std::copy(run.begin(), run.end(), &stems_[starts[bin]]);
        starts[bin] += static_cast<std::uint32_t>(run.size());
    });
}

void Block::append_within(const Rect& area, Buffer<Stem>& out) const {
    if (stems_.empty()) return;
    const Rect wanted = intersection(grid_cover(area, cell_shift), cells_);
    for (Cell cell{0, wanted.z0}; cell.z < wanted.z1; ++cell.z) {
        for (cell.x = wanted.x0; cell.x < wanted.x1; ++cell.x) {
            const std::uint32_t* const start = &starts_[index_of(cell)];
            const std::span<const Stem> some = std::span(stems_).subspan(start[0], start[1] - start[0]);
            if (intersection(area, bounds_of(cell)) == bounds_of(cell)) {
                append(out, some);
            } else {
                append_if_within(some, area, out);
            }
        }
    }
}

std::span<const Loss> Block::losses_in(Cell cell) const {
    if (losses_.empty()) return {};
    const std::uint32_t* const start = &loss_starts_[index_of(cell)];
    return std::span(losses_).subspan(start[0], start[1] - start[0]);
}

std::vector<Rect> joined(std::vector<Rect> rects, std::int32_t margin, std::span<const Rect> barren) {
    const auto cost = [&](const Rect& rect) {
        const Rect ground = grown(rect, margin);
        double sum = hectares(ground);
        for (const Rect& part : barren) {
            if (const Rect shared = intersection(ground, part); !shared.empty()) sum -= hectares(shared);
        }
        return sum;
    };
    for (std::size_t i = 0; i < rects.size(); ++i) {
        for (std::size_t j = i + 1; j < rects.size(); ++j) {
            const Rect both = hull(rects[i], rects[j]);
            if (cost(both) > cost(rects[i]) + cost(rects[j])) continue;
            rects[i] = both;
            rects.erase(rects.begin() + static_cast<std::ptrdiff_t>(j));
            j = i;
        }
    }
    return rects;
}

std::vector<BlockPart> cover(std::span<const BlockKey> kept, const BlockKey& wanted, std::int32_t margin) {
    std::vector<BlockPart> parts;
    std::vector<Rect> missing{wanted.rect}, rest;
    const auto take_from = [&](const BlockKey& key) {
        rest.clear();
        for (const Rect& gap : missing) {
            const Rect part = intersection(gap, key.rect);
            if (part.empty()) {
                rest.push_back(gap);
                continue;
            }
            parts.push_back({key, part});
            for (const Rect& side :
                 {Rect{gap.x0, gap.z0, gap.x1, part.z0}, Rect{gap.x0, part.z0, part.x0, part.z1},
                  Rect{part.x1, part.z0, gap.x1, part.z1}, Rect{gap.x0, part.z1, gap.x1, gap.z1}}) {
                if (!side.empty()) rest.push_back(side);
            }
        }
        missing.swap(rest);
    };
    for (const BlockKey& key : kept) take_from(key);
    for (const Rect& rect : joined(missing, margin)) take_from({wanted.signature, rect});
    return parts;
}

}  // namespace vegbake::impl
