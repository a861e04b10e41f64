// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Random changes to a plan. Each keeps it correct, as every plan is.

#ifndef KARAT_SEARCH_MOVES_H
#define KARAT_SEARCH_MOVES_H

#include "Search/LeafSearch.h"

namespace karat {

/// Gives every leaf under \p Root one of the library's orders.
void polishLeaves(Plan &Root, LeafLibrary &Leaves);

/// Whether to try \p Node, which has the form that is on offer, for \p S. If
/// so, it gives the node its settings.
using Proposal = bool(const Shape &S, Random &Dice, Plan &Node);
#define KARAT_FORM(Name, Text, Fits, Multiply, Propose, ...) Proposal Propose;
#include "Unrolled/Forms.def"

/// A random node for \p S, with its children open.
Plan randomNode(const Shape &S, Random &Dice);

/// Changes \p Root, which has been expanded. With \p Fine, registers are being
/// chosen, so ties between them are worth changing too.
void mutate(Plan &Root, LeafLibrary &Leaves, Random &Dice, bool Fine);

} // namespace karat

#endif // KARAT_SEARCH_MOVES_H
