// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the tables of the manual share: their text, and measuring a kernel.

#include "Bench.h"

#include "Simulate/KernelRunner.h"
#include "Verify/Prover.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

void Report::header(ArrayRef<std::string> Cells, unsigned Labels) {
  row(Cells);
  for (size_t I = 0; I != Cells.size(); ++I)
    Text += I < Labels ? "|---" : "|--:";
  Text += "|\n";
}

void Report::row(ArrayRef<std::string> Cells) {
  Text += "| " + join(Cells, " | ") + " |\n";
}

Expected<MeasuredKernel> karat::measureKernel(const Kernel &K) {
  constexpr unsigned Runs = 20;
  Expected<Proof> P = prove(K);
  if (!P)
    return P.takeError();
  Expected<Measurement> M = check(K, Runs);
  if (!M)
    return M.takeError();
  RegMask Saved = 0;
  for (const Instr &I : K.Code)
    Saved |= writtenRegs(I) & ~(K.Spec.Scratch | regMask(1));
  auto Time = [&](Opcode Op) { return cycles({Op}, K.Spec.Target); };
  unsigned Overhead =
      Time(Opcode::Ret) +
      popcount(Saved) * (Time(Opcode::Push) + Time(Opcode::Pop));
  return MeasuredKernel{{M->Cycles, P->Price.Bytes, M->Stack},
                        M->Cycles - Overhead};
}

Expected<MeasuredKernel> karat::measureKernel(const Contract &Spec,
                                              const Preferences &Prefs) {
  Expected<Kernel> K = selectKernel(Spec, Prefs);
  if (!K)
    return K.takeError();
  return measureKernel(*K);
}
