// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The arithmetic of a step: the parts that it makes must add up to those that
// it uses up, plus the limb products that it computes.

#ifndef KARAT_MATCHLOOPS_INDUCTION_BALANCE_H
#define KARAT_MATCHLOOPS_INDUCTION_BALANCE_H

#include "MatchLoops/Induction/Step.h"

namespace karat::limbs {

/// Gives a role to each of \p Values that has a word, and adds the step's
/// products to \p P. Memory comes first in \p Values. \p Inverse is that of a
/// Montgomery reduction.
void balance(const Claim &C, Path &P, WordGraph &G,
             llvm::MapVector<WordId, Role> Inputs, WordId Inverse,
             llvm::MutableArrayRef<Kept> Values);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_INDUCTION_BALANCE_H
