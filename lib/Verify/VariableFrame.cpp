// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/VariableFrame.h"
#include "AVR/Sequences.h"
#include "Kernel/Invariant.h"

using namespace karat;
using namespace llvm;

Index VariableFrame::stackPointer(const State &S, bool WithFrame) const {
  return symbols::frame() - 1 + (WithFrame ? 0 : 2 * symbols::length()) +
         (S.Mem.stackPointer().Offset - Above.value_or(0));
}

Expected<bool> VariableFrame::execute(ArrayRef<Instr> Code, const Core &Target,
                                      State &S, Counts &Control) {
  const Instr &I = Code.front();
  const int Depth = S.Mem.stackPointer().Offset;
  if (I.Op == Opcode::In && (I.Imm == PortSPL || I.Imm == PortSPH)) {
    Above = Above.value_or(Depth);
    const Index Pointer = stackPointer(S, isOpen());
    S.Regs[I.Rd] = Control.make(Pointer / (I.Imm == PortSPL ? 1 : 256) % 256);
    return true;
  }

  // The one sequence that is known to be safe from interrupts.
  const auto Sets = setStackPointer(RegZ, 0, Target);
  if (Code.size() < Sets.size() ||
      !all_of_zip(Sets, Code.take_front(Sets.size()),
                  [](const Instr &X, const Instr &Y) {
                    return std::tie(X.Op, X.Rd, X.Imm) ==
                           std::tie(Y.Op, Y.Rd, Y.Imm);
                  }))
    return false;
  const std::optional<Index> To = Control.pairAt(S, RegZ);
  if (Now == Life::Closed || Above != Depth || !To ||
      !((*To - stackPointer(S, !isOpen())).reduced(1 << 16) == 0))
    return createStringError("the stack pointer does not move by a frame of "
                             "twice the length");
  Now = isOpen() ? Life::Closed : Life::Open;
  S.Regs[0] = Content();
  S.Next += Sets.size() - 1;
  return true;
}

Error VariableFrame::checkStack(const State &S) const {
  if (isOpen() && (S.Returned || S.Mem.stackPointer().Offset > Above))
    return createStringError("the frame is still on the stack");
  return Error::success();
}
