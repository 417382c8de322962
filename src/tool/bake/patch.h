// From a patch's grown plants to the cells of a file. A cache takes these steps one by one.
#pragma once

#include <span>
#include <vector>

#include "format/writer.h"
#include "placement/blocks/grower.h"
#include "placement/direction/budget.h"

namespace vegbake::impl {

/// What a bake needs of a patch beside its cells.
struct PatchAccount {
    std::vector<Funnel> funnels;  ///< By species.
    std::vector<BudgetCell> thinned;
};

struct FinishedPatch {
    std::vector<EncodedCell> cells;
    PatchAccount account;
};

std::vector<SelectedCell> select_cells(const Grower& grower, Finisher& finisher, const Rect& patch);

PatchAccount account_of(const Header& header, std::span<const SelectedCell> cells);

/// Leaves out cells without plants.
std::vector<EncodedCell> dress_and_encode(const Header& header, Finisher& finisher,
                                          std::span<SelectedCell> cells);

/// All three steps.
FinishedPatch finish_patch(const Header& header, const Grower& grower, const Rect& patch);

}  // namespace vegbake::impl
