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

/// The copy or the zero that starts \p Code may be made only to be changed.
/// Then the operation can change its other operand, if that dies, and the copy
/// follows it, where renaming may remove it.
static void delayCopy(MutableArrayRef<Insn> Code, RegMask Usable) {
  constexpr size_t MaxDistance = 12;
  Insn &Copy = Code.front();
  const bool Clears = Copy.is(Op::Clr) && (Copy.LiveAfter & only(1)) &&
                      Copy.D != 1 && !(Copy.LiveAfter & ResultFlags);
  if (!Clears && (!isCopy(Copy) || isSlot(Copy.D) || isSlot(Copy.S) ||
                  !(Copy.LiveAfter & only(Copy.S))))
    return;
  const Place Source = Clears ? 1 : Copy.S;
  for (Insn &I : Code.drop_front().take_front(MaxDistance)) {
    if (I.is(Op::Add, Op::Adc, Op::And, Op::Or, Op::Eor) && I.D == Copy.D &&
        (Usable & only(I.S)) && I.S > 1 && I.S != I.D && I.S != Source &&
        !(I.LiveAfter & only(I.S))) {
      become(Copy, Op::Mov, I.D, I.S);
      I.D = std::exchange(I.S, Source);
      Copy.LiveAfter = I.LiveAfter;
      for (Insn *Between = &Copy + 1; Between <= &I; ++Between)
        Between->LiveAfter |= only(Source) | only(I.D);
      std::rotate(&Copy, &Copy + 1, &I + 1);
      return;
    }
    if (((reads(I) | writes(I)) & only(Copy.D)) || (writes(I) & only(Source)))
      return;
  }
}

void bytes::commuteFromCopies(Routine &F) {
  for (Block &B : F.Blocks) {
    // Only then is a zero in r1 certain.
    bool HasZero = F.HasZero;
    std::vector<bool> ZeroAt;
    for (const Insn &I : B.Code) {
      ZeroAt.push_back(HasZero);
      HasZero = writes(I) & only(1) ? I.is(Op::Clr) : HasZero;
    }
    for (size_t At = B.Code.size(); At--;)
      if (ZeroAt[At] || !B.Code[At].is(Op::Clr))
        delayCopy(MutableArrayRef(B.Code).drop_front(At), F.Usable);
  }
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
