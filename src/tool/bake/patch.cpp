#include "bake/patch.h"

namespace vegbake::impl {

std::vector<SelectedCell> select_cells(const Grower& grower, Finisher& finisher, const Rect& patch) {
    std::vector<SelectedCell> cells;
    grower.select_cells(patch, finisher, [&](SelectedCell&& cell) { cells.push_back(std::move(cell)); });
    return cells;
}

PatchAccount account_of(const Header& header, std::span<const SelectedCell> cells) {
    PatchAccount account{std::vector<Funnel>(header.species.size())};
    for (const SelectedCell& cell : cells) {
        for (std::size_t i = 0; i < account.funnels.size(); ++i) account.funnels[i] += cell.grown.funnels[i];
        account.thinned.insert(account.thinned.end(), cell.grown.thinned.begin(), cell.grown.thinned.end());
    }
    return account;
}

std::vector<EncodedCell> dress_and_encode(const Header& header, Finisher& finisher,
                                          std::span<SelectedCell> cells) {
    std::vector<EncodedCell> encoded;
    for (SelectedCell& cell : cells) {
        std::vector<Plant> plants = finisher.dress(cell);
        if (!plants.empty()) encoded.push_back(encode_cell(header, cell.grown.cell, plants));
    }
    return encoded;
}

FinishedPatch finish_patch(const Header& header, const Grower& grower, const Rect& patch) {
    Finisher finisher = grower.finisher();
    std::vector<SelectedCell> cells = select_cells(grower, finisher, patch);
    return {dress_and_encode(header, finisher, cells), account_of(header, cells)};
}

}  // namespace vegbake::impl
