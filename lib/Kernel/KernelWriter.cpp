// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes kernels as assembly; KernelFile.h has the interface.

#include "AVR/Syntax.h"
#include "Kernel/CallGraph.h"
#include "Kernel/HintText.h"
#include "Kernel/KernelFile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

using FunctionNames = MapVector<const Kernel *, std::string>;

void karat::writeKernelBody(raw_ostream &OS, const Kernel &K,
                            ArrayRef<std::string> CalleeNames,
                            bool OmitReturn) {
  ArrayRef<Instr> Code = K.Code;
  auto IsReturn = [](const Instr &I) { return I.Op == Opcode::Ret; };
  if (OmitReturn && count_if(Code, IsReturn) == 1 && IsReturn(Code.back()))
    Code = Code.drop_back();
  SmallDenseMap<int64_t, bool> Passed;
  for (const Instr &I : Code) {
    std::string Symbol;
    if (operandForm(I.Op) == OperandForm::Callee)
      Symbol = CalleeNames[I.Imm];
    else if (operandForm(I.Op) == OperandForm::Label)
      Symbol = itostr(int64_t{I.Imm} + 1);
    if (I.Op == Opcode::Label)
      Passed[I.Imm] = true;
    else if (operandForm(I.Op) == OperandForm::Label)
      Symbol += Passed.lookup(I.Imm) ? 'b' : 'f';
    printInstr(OS, I, Symbol);
    OS << '\n';
  }
}

static void writeCode(raw_ostream &OS, const Kernel &K,
                      const FunctionNames &Names) {
  ArrayRef<Hint> Hints = K.Hints;
  ArrayRef<Phase> Phases = K.Phases;
  for (auto [Index, I] : enumerate(K.Code)) {
    for (; !Hints.empty() && Hints[0].Position <= Index;
         Hints = Hints.drop_front()) {
      printHint(OS << "\t;@ ", Hints[0]);
      OS << '\n';
    }
    for (; !Phases.empty() && Phases[0].Position <= Index;
         Phases = Phases.drop_front())
      OS << "\n\t; " << Phases[0].Title << '\n';
    std::string Symbol;
    if (operandForm(I.Op) == OperandForm::Callee)
      Symbol = Names.lookup(K.Callees[I.Imm].get());
    else if (operandForm(I.Op) == OperandForm::Label)
      Symbol = ".L" + Names.lookup(&K) + "_" + itostr(I.Imm);
    printInstr(OS << (I.Op == Opcode::Label ? "" : "\t"), I, Symbol);
    OS << '\n';
  }
}

static void writeFunction(raw_ostream &OS, const Kernel &K,
                          const FunctionNames &Names, SymbolBinding Binding) {
  std::string Name = Names.lookup(&K);
  if (&K == Names.front().first)
    OS << "\t.section .text." << Name << ",\"ax\",@progbits\n\t.p2align 1\n"
       << (Binding == SymbolBinding::Weak ? "\t.weak " : "\t.global ") << Name
       << '\n';
  OS << "\t.type " << Name << ", @function\n" << Name << ":\n";
  writeCode(OS, K, Names);
  OS << "\t.size " << Name << ", .-" << Name << '\n';
}

static void writeContract(raw_ostream &OS, const Kernel &K) {
  OS << "\n;@ contract " << K.Spec.str() << "\n;@ timing "
     << (K.Spec.Time == Timing::Balanced ? "balanced" : "branch-free")
     << "\n;@ algorithm " << K.Algorithm << "\n;@ cost " << K.Price.Cycles
     << " cycles, " << K.Price.Bytes << " bytes of flash, " << K.Price.Stack
     << " bytes of stack\n\n";
}

void karat::writeRoutine(raw_ostream &OS, const Kernel &Routine,
                         StringRef Name) {
  assert(Routine.Callees.empty() && "a routine stands alone");
  OS << "; " << Name << ", a " << Routine.Algorithm
     << " from Karat. It is tested code around a proved kernel.\n\n"
     << ";@ karat-routine " << Name << "\n\n";
  FunctionNames Names;
  Names[&Routine] = Name;
  writeFunction(OS, Routine, Names, SymbolBinding::Weak);
}

void karat::writeKernelFile(raw_ostream &OS, const Kernel &K, StringRef Name,
                            StringRef Device, SymbolBinding Binding) {
  FunctionNames Names;
  for (auto [Index, Function] : enumerate(functionsOf(K)))
    Names[Function] =
        Index ? (Name + ".part" + Twine(Index)).str() : Name.str();

  const Core &C = K.Spec.Target;
  OS << "; " << Name
     << ", a kernel from Karat. To prove it, run karat verify,\n"
     << "; which needs the comments that start with an at sign.\n\n"
     << ";@ karat-kernel " << KernelFileVersion << '\n';
  if (!Device.empty())
    OS << ";@ device " << Device << '\n';
  OS << ";@ core "
     << (C.Family == CoreFamily::Classic ? "classic"
         : C.Family == CoreFamily::XMega ? "xmega"
                                         : "xt")
     << (C.LongPC ? " long-pc" : "") << (C.HasCall ? "" : " no-call") << '\n';
  for (const auto &Function : Names) {
    writeContract(OS, *Function.first);
    writeFunction(OS, *Function.first, Names, Binding);
  }
}
