// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The variables that decide how often a loop runs, and what the program shows
// of their values.

#ifndef KARAT_MATCHLOOPS_LENGTHS_H
#define KARAT_MATCHLOOPS_LENGTHS_H

#include "MatchLoops/Trace.h"

#include <vector>

namespace llvm {
class DataLayout;
class Loop;
} // namespace llvm

namespace karat::limbs {

/// A value for each length.
using LengthValues = llvm::SmallVector<uint64_t, 2>;

/// The integers that the exits of \p L depend on, or those of the helpers that
/// it calls. Where one is a count of bits or bytes that is divided, the
/// quotient takes its place. End pointers are among them.
llvm::SmallVector<Length, 2> findLengths(const llvm::Loop &L,
                                         llvm::ScalarEvolution &Evolution);

/// A condition from outside \p L that it uses and that does not follow from
/// \p Lengths, if there is just one.
llvm::Value *findSwitch(const llvm::Loop &L, llvm::ArrayRef<Length> Lengths);

struct PassedLengths {
  std::vector<LengthValues> Constants;
  /// No caller can pass anything else.
  bool Complete = false;
};

/// What callers pass, and what constant tables hold where a length is loaded.
PassedLengths findPassedLengths(llvm::ArrayRef<Length> Lengths,
                                const llvm::DataLayout &Layout);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_LENGTHS_H
