// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A frame of twice the run-time length, in a proof by induction. The state's
// own stack leaves it out: what is pushed below the frame lies right below
// what was pushed above it.

#ifndef KARAT_VERIFY_VARIABLEFRAME_H
#define KARAT_VERIFY_VARIABLEFRAME_H

#include "Verify/Counts.h"

namespace karat {

class VariableFrame {
public:
  /// Executes \p Code as far as it reads or sets the stack pointer, and returns
  /// whether it starts with that. S.Next is past its first instruction.
  llvm::Expected<bool> execute(llvm::ArrayRef<Instr> Code, const Core &Target,
                               State &S, Counts &Control);
  bool isOpen() const { return Now == Life::Open; }
  /// Refuses a pop that has reached into the frame.
  llvm::Error checkStack(const State &S) const;

  bool operator==(const VariableFrame &Other) const {
    return Now == Other.Now && Above == Other.Above;
  }

private:
  enum class Life : uint8_t { Unopened, Open, Closed };
  Index stackPointer(const State &S, bool WithFrame) const;

  Life Now = Life::Unopened;
  /// The offset of the state's stack pointer when the real one was first read.
  /// The frame lies right below that.
  std::optional<int> Above;
};

} // namespace karat

#endif // KARAT_VERIFY_VARIABLEFRAME_H
