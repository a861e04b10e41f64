// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Compiled code takes r1 to be zero. Some libraries, FastLED among them, leave
// a product there after inline assembly, and clear it a few statements later.
// That works with avr-gcc, which happens not to read r1 meanwhile.
//
// This clears r1 after such assembly, if a zero is needed before the program's
// own clearing.

#include "CodeGen/MachineNames.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/Regex.h"

using namespace karat;
using namespace llvm;

namespace {

/// What an instruction, or a line of assembly, does with r1.
enum class Access : uint8_t { None, NeedsZero, Multiplies, Writes, Reads };

} // namespace

static Access accessIn(StringRef Line) {
  static const std::pair<Regex, Access> Patterns[] = {
      {Regex("(^|[ \t:])f?mul(s|su)?[ \t]", Regex::IgnoreCase),
       Access::Multiplies},
      {Regex("(clr|eor|sub|mov|pop)[ \t]+(r?1|__zero_reg__)([^0-9]|$)|movw[ "
             "\t]+r0",
             Regex::IgnoreCase),
       Access::Writes},
      {Regex("__zero_reg__|call", Regex::IgnoreCase), Access::NeedsZero},
      {Regex("r1([^0-9]|$)|movw.*r0", Regex::IgnoreCase), Access::Reads}};
  for (const auto &[Pattern, Meaning] : Patterns)
    if (Pattern.match(Line.split(';').first))
      return Meaning;
  return Access::None;
}

static auto linesOf(const MachineInstr &Asm) {
  return split(Asm.getOperand(InlineAsm::MIOp_AsmString).getSymbolName(), '\n');
}

static bool leavesProduct(const MachineInstr &Asm) {
  if (!StringRef(Asm.getOperand(InlineAsm::MIOp_AsmString).getSymbolName())
           .contains_insensitive("mul"))
    return false;
  SmallVector<StringRef> Lines(linesOf(Asm));
  for (StringRef Line : reverse(Lines))
    if (Access Last = accessIn(Line);
        Last == Access::Multiplies || Last == Access::Writes)
      return Last == Access::Multiplies;
  return false;
}

static Access firstAccess(const MachineInstr &I, MCRegister R1) {
  const TargetRegisterInfo *TRI = I.getMF()->getSubtarget().getRegisterInfo();
  if (I.isInlineAsm()) {
    for (StringRef Line : linesOf(I))
      if (Access First = accessIn(Line); First != Access::None)
        return First;
    return Access::None;
  }
  if (I.isDebugInstr())
    return Access::None;
  if (I.isCall() || I.isReturn() || I.readsRegister(R1, TRI))
    return Access::NeedsZero;
  return I.modifiesRegister(R1, TRI) ? Access::Writes : Access::None;
}

static bool needsZeroAfter(MachineInstr &Asm, MCRegister R1) {
  SmallVector<std::pair<MachineBasicBlock *, MachineBasicBlock::iterator>>
      Paths = {{Asm.getParent(), std::next(Asm.getIterator())}};
  SmallPtrSet<MachineBasicBlock *, 8> Seen;
  while (!Paths.empty()) {
    auto [Block, At] = Paths.pop_back_val();
    Access First = Access::None;
    for (; At != Block->end() && First == Access::None; ++At)
      First = firstAccess(*At, R1);
    if (First == Access::NeedsZero)
      return true;
    for (MachineBasicBlock *Next : Block->successors())
      if (First == Access::None && Seen.insert(Next).second)
        Paths.emplace_back(Next, Next->begin());
  }
  return false;
}

void karat::restoreZeroRegister(MachineFunction &MF, const BackEnd &AVR) {
  MCRegister R1 = AVR.Names.reg(MachineReg::R1);
  // A naked function's assembly may have returned already.
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    return;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block)
      if (I.isInlineAsm() && !I.isTerminator() && leavesProduct(I) &&
          needsZeroAfter(I, R1))
        BuildMI(Block, std::next(I.getIterator()), I.getDebugLoc(),
                AVR.Names.instr(MachineOp::EORRdRr), R1)
            .addReg(R1)
            .addReg(R1);
}
