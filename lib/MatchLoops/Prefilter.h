// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells quickly which instructions may be steps of a loop idiom, so that
// ordinary code is never traced.

#ifndef KARAT_MATCHLOOPS_PREFILTER_H
#define KARAT_MATCHLOOPS_PREFILTER_H

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace karat::limbs {

class LoopIdiom;

class Prefilter {
public:
  enum class Look : uint8_t {
    Other,
    Limbs,    ///< A seed of the idiom.
    Carrying, ///< One whose top is added to something, or a call of a helper
              ///< with seeds.
  };

  explicit Prefilter(const LoopIdiom &Idiom) : Idiom(Idiom) {}
  /// One for each row of Idioms.def.
  static std::vector<Prefilter> all();

  const LoopIdiom &Idiom;
  Look at(const llvm::Instruction &I) { return at(I, 0); }

private:
  Look at(const llvm::Instruction &I, unsigned Depth);

  /// Whether each helper has seeds.
  llvm::DenseMap<const llvm::Function *, bool> Helpers;
};

/// Whether the top of \p Seed, or of a sum that it is in, is added to
/// something.
bool carries(const llvm::Instruction &Seed);

/// Keeps \p I, which has been dealt with, from being looked at again.
void markExamined(llvm::Instruction &I);
bool isExamined(const llvm::Instruction &I);

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_PREFILTER_H
