// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The pieces of a catalog's text; private to this library.

#ifndef KARAT_CATALOG_PLANTEXT_H
#define KARAT_CATALOG_PLANTEXT_H

#include "Kernel/Contract.h"
#include "Unrolled/Plan.h"

namespace karat {

/// The timing rule and the core, such as "branch-free classic".
std::string targetText(const Contract &Spec);
bool parseTarget(llvm::ArrayRef<llvm::StringRef> Words, Contract &Spec);

/// A line for each node, parents first.
void printPlan(llvm::raw_ostream &OS, const Plan &Node, unsigned Depth = 0);

/// Reads one line's node. Its children are there, but still open.
llvm::Error parseNode(llvm::ArrayRef<llvm::StringRef> Words, Plan &Node);

} // namespace karat

#endif // KARAT_CATALOG_PLANTEXT_H
