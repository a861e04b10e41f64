// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A sum or a logical operation may as well end in its other operand:
//
//     add r18, r24                  add r24, r18
//     mov r24, r18       becomes

#include "ByteOpt/Dataflow.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

/// The instruction from which \p Copy's source could be its destination.
static Insn *findCommutable(Insn *First, Insn &Copy) {
  constexpr ptrdiff_t MaxDistance = 64;
  if (!isCopy(Copy) || isSlot(Copy.D) || isSlot(Copy.S) ||
      (Copy.LiveAfter & only(Copy.S)))
    return nullptr;
  for (Insn *I = &Copy; I != First && &Copy - I < MaxDistance;) {
    --I;
    if (I->is(Op::Add, Op::Adc, Op::And, Op::Or, Op::Eor) && I->D == Copy.S &&
        I->S == Copy.D)
      return I;
    bool InPair = (I->D2 != Nowhere && I->D / 2 == Copy.S / 2) ||
                  (I->S2 != Nowhere && I->S / 2 == Copy.S / 2);
    if (((reads(*I) | writes(*I)) & only(Copy.D)) ||
        ((fixedReads(*I) | fixedWrites(*I)) & only(Copy.S)) || InPair ||
        (I->D == Copy.S &&
         (useOfD(*I) == Written ||
          !(allowedRegs(*I, /*ForS=*/false) & only(Copy.D)))) ||
        (I->S == Copy.S && !(allowedRegs(*I, /*ForS=*/true) & only(Copy.D))))
      break;
  }
  return nullptr;
}

void bytes::commuteIntoCopies(Routine &F) {
  for (Block &B : F.Blocks)
    for (Insn &Copy : B.Code) {
      Insn *I = findCommutable(B.Code.data(), Copy);
      if (!I)
        continue;
      std::swap(I->D, I->S);
      while (++I != &Copy)
        for (Place *P : {&I->D, &I->S})
          *P = *P == Copy.S && !isDiscarded(*I) ? Copy.D : *P;
      discard(Copy);
    }
}
