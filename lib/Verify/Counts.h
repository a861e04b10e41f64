// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instructions that count and that move pointers, on bytes that are
// expressions in a run-time length. Such a byte is a Content of kind Count, or
// a constant.

#ifndef KARAT_VERIFY_COUNTS_H
#define KARAT_VERIFY_COUNTS_H

#include "AVR/Instruction.h"
#include "Algebra/Index.h"
#include "Verify/State.h"

#include <map>

namespace karat {

class Counts {
public:
  /// \p Value must be known to fit a byte, or a flag.
  Content make(const Index &Value);
  std::optional<Index> valueOf(Content C) const;
  std::optional<Index> pairAt(const State &S, unsigned Reg) const;
  void setPair(State &S, unsigned Reg, const Index &Value);

  /// Executes \p I if it is arithmetic on counts, and returns whether it did.
  bool execute(const Instr &I, State &S);

  /// A branch that depends on a number that is never negative.
  struct Condition {
    Index Tested;
    bool TakenIfZero;
  };
  static bool isBranch(const Instr &I);
  /// None if the branch \p I may depend on something other than counts.
  std::optional<Condition> conditionOf(const Instr &I, const State &S) const;

private:
  uint32_t numberOf(const Index &Value);
  Content zeroFlag(const Index &Value);
  /// A number that is zero if the flag \p Z is set, and otherwise positive.
  std::optional<Index> zeroIfSet(Content Z) const;
  bool executeSum(const Instr &I, State &S, const Index &A, const Index &B);

  std::vector<Index> Values;
  std::map<Index, uint32_t, Index::FormOrder> Numbers;
};

} // namespace karat

#endif // KARAT_VERIFY_COUNTS_H
