// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/Kernel.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace karat;

bool karat::dropSaves(Kernel &K, RegMask Regs) {
  std::vector<size_t> Dropped;
  for (size_t First = 0, Last = K.Code.size() - 2;
       First + 2 < K.Code.size() && First < Last; ++First, --Last) {
    const Instr &Push = K.Code[First], &Pop = K.Code[Last];
    if (Push.Op != Opcode::Push || Pop.Op != Opcode::Pop || Push.Rd != Pop.Rd)
      break;
    if (Regs & regMask(Push.Rd)) {
      K.Spec.Scratch |= regMask(Push.Rd);
      Dropped.insert(Dropped.end(), {First, Last});
    }
  }
  sort(Dropped, std::greater<>());
  for (size_t At : Dropped) {
    K.Code.erase(K.Code.begin() + ptrdiff_t(At));
    for (Hint &Each : K.Hints)
      Each.Position -= Each.Position > At;
    for (Phase &Each : K.Phases)
      Each.Position -= Each.Position > At;
  }
  return !Dropped.empty();
}
