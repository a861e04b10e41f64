// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end keeps Y for the frame. It lets inline assembly take Y as an
// operand or clobber all the same, and then addresses the frame through what is
// left there. And it fails on assembly that needs all three pointers.
//
// This passes the operand in another pair, and lets the text itself save Y,
// load it and restore it.

#include "CodeGen/AsmStatement.h"
#include "CodeGen/Passes.h"

using namespace karat;
using namespace llvm;

static bool namesY(StringRef Code) {
  return is_contained<StringRef>({"y", "{r28}", "{r29}", "{r29r28}"}, Code);
}

/// Assigns Y to one pointer if X and Z are not enough. "b" means Y or Z, and
/// "e" any of the three.
static void assignThirdPointer(AsmStatement &S) {
  // An output may share a register with an input, unless it is written early.
  auto Demand = [&](ArrayRef<StringRef> Codes) {
    unsigned Inputs = 0, Outputs = 0;
    for (auto [Index, O] : enumerate(S.Operands)) {
      if (!is_contained(Codes, S.codeOf(O)))
        continue;
      bool Output = O.Kind == InlineAsm::isOutput;
      bool EarlyTie = O.TiedTo && S.Operands[*O.TiedTo].EarlyClobber;
      Inputs += Output ? O.EarlyClobber : !EarlyTie;
      Outputs += Output || O.Kind == InlineAsm::isClobber;
    }
    return std::max(Inputs, Outputs);
  };
  if (Demand({"b", "z", "{r30}", "{r31r30}"}) <= 1 &&
      Demand({"e", "b", "x", "z", "{r26}", "{r27r26}", "{r30}", "{r31r30}"}) <=
          2)
    return;
  for (StringRef Flexible : {"b", "e"})
    for (AsmOperand &O : S.Operands)
      if (O.Code == Flexible) {
        O.Code = "y";
        return;
      }
}

/// The register that a reference to an operand in Y stands for.
static std::string nameInY(StringRef Code, StringRef Modifier) {
  if (Modifier == "a")
    return "Y";
  return Code == "{r29}" || Modifier == "B" ? "r29" : "r28";
}

static void wrap(AsmStatement &S, const DataLayout &DL) {
  S.rewriteReferences([&](unsigned Index, StringRef Modifier) {
    StringRef Code = S.codeOf(S.Operands[Index]);
    return namesY(Code) ? nameInY(Code, Modifier)
                        : AsmStatement::reference(Index, Modifier);
  });
  std::string Before = "push r28\n\tpush r29\n\t", After = "\n\t";
  for (auto [Index, O] : enumerate(S.Operands)) {
    StringRef Code = S.codeOf(O);
    if (!namesY(Code) || !O.ValueType)
      continue;
    for (uint64_t At = 0; At < DL.getTypeStoreSize(O.ValueType); ++At) {
      StringRef Byte = At ? "B" : "A";
      std::string InY = nameInY(Code, Byte),
                  Outside = AsmStatement::reference(Index, Byte);
      if (O.Kind == InlineAsm::isOutput)
        After += "mov " + Outside + ", " + InY + "\n\t";
      else
        Before += "mov " + InY + ", " + Outside + "\n\t";
    }
  }
  S.Text = Before + S.Text + After + "pop r29\n\tpop r28";
  erase_if(S.Operands, [](const AsmOperand &O) {
    return O.Kind == InlineAsm::isClobber && namesY(O.Code);
  });
  for (AsmOperand &O : S.Operands)
    if (namesY(O.Code))
      O.Code = "r";
  S.commit();
}

void karat::protectFramePointer(Module &M, const BackEnd &) {
  for (CallBase *Call : AsmStatement::findAll(M)) {
    AsmStatement S(*Call);
    auto UsesY = [&] {
      return any_of(S.Operands,
                    [](const AsmOperand &O) { return namesY(O.Code); });
    };
    // A naked function has no frame, and its assembly may own the stack.
    if (Call->getFunction()->hasFnAttribute(Attribute::Naked))
      continue;
    if (!UsesY())
      assignThirdPointer(S);
    if (!UsesY())
      continue;
    if (isa<CallBrInst>(Call) || any_of(S.Operands, [](const AsmOperand &O) {
          return O.InMemory &&
                 isa<AllocaInst>(O.Argument->stripInBoundsOffsets());
        }))
      refuse(*Call->getFunction(),
             "inline assembly that uses Y cannot also have labels or a local "
             "variable in memory as operands; use X or Z instead",
             Call->getDebugLoc());
    else
      wrap(S, M.getDataLayout());
  }
}
