// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `double` has 32 bits, so LLVM turns a call of `floor` into one of `floorf`.
// avr-libc 2.0 has the second name only as a macro. This names the `double`
// function again, which every avr-libc has.

#include "CodeGen/Marks.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace karat;
using namespace llvm;

constexpr StringLiteral MathFunctions =
    "acos asin atan atan2 cbrt ceil copysign cos cosh exp fabs fdim floor fma "
    "fmax fmin fmod frexp hypot ldexp log log10 lrint lround modf pow round "
    "sin sinh sqrt tan tanh trunc";

/// The name of a callee that is not defined in this module.
static StringRef externalName(const MachineOperand &Callee) {
  if (Callee.isSymbol())
    return Callee.getSymbolName();
  return Callee.isGlobal() && Callee.getGlobal()->isDeclaration()
             ? Callee.getGlobal()->getName()
             : "";
}

void karat::renameMathCalls(MachineFunction &MF, const BackEnd &) {
  const Module &M = *MF.getFunction().getParent();
  if (!M.getModuleFlag(AVRLibcFlag) || !M.getModuleFlag(ShortDoubleFlag))
    return;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &I : Block) {
      StringRef Name = I.isCall() ? externalName(I.getOperand(0)) : "";
      if (!Name.consume_back("f") ||
          !is_contained(split(MathFunctions, ' '), Name))
        continue;
      // The program's own `floor` may call `floorf`, or mean something else.
      if (const GlobalValue *Own = M.getNamedValue(Name);
          !Own || Own->isDeclarationForLinker())
        I.getOperand(0).ChangeToES(MF.createExternalSymbolName(Name));
    }
}
