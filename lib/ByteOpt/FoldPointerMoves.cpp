// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Folds additions to a pointer into each other, and into the accesses through
// it.
//
//     ld   r24, Z                   ld r24, Z+
//     ldd  r25, Z+1      becomes    ld r25, Z+
//     adiw r30, 2

#include "ByteOpt/Dataflow.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

static bool isPlainMove(const Insn &I, Place Pair) {
  return I.is(Op::Adiw, Op::Sbiw) && I.D == Pair && !(I.LiveAfter & SumFlags);
}
static int distanceOf(const Insn &Move) {
  return Move.is(Op::Adiw) ? Move.Imm : -Move.Imm;
}

/// Whether \p I uses \p Pair as its pointer and for nothing else.
static bool accessesThrough(const Insn &I, Place Pair) {
  return I.is(Op::Ld, Op::St) && I.S == Pair &&
         (I.D / 2 != Pair / 2 || I.is(Op::Ld));
}

/// The accesses just before the move that ends \p Code may do its work.
static bool foldBackward(MutableArrayRef<Insn> Code) {
  Insn &Move = Code.back();
  SmallVector<Insn *> Accesses;
  int Left = distanceOf(Move);
  for (Insn &I : reverse(Code.drop_back())) {
    if (Left <= 0)
      break;
    if (!((reads(I) | writes(I)) & regMask(Move.D, 2)))
      continue;
    if (!accessesThrough(I, Move.D) || I.D / 2 == Move.D / 2 || I.Imm != --Left)
      return false;
    Accesses.push_back(&I);
  }
  if (Left)
    return false;
  for (Insn *I : Accesses) {
    I->Code = I->is(Op::Ld) ? Op::LdInc : Op::StInc;
    I->Imm = 0;
  }
  discard(Move);
  return true;
}

/// The move that starts \p Code may wait for the next one, or until its pointer
/// is dead, if the accesses between can take displacements.
static void foldForward(MutableArrayRef<Insn> Code) {
  Insn &Move = Code.front();
  const Place Pair = Move.D;
  const RegMask Regs = regMask(Pair, 2);
  const int Distance = distanceOf(Move);
  SmallVector<Insn *> Accesses;
  for (Insn &I : Code.drop_front()) {
    if (!((reads(I) | writes(I)) & Regs))
      continue;
    if (int Total = Distance + distanceOf(I);
        isPlainMove(I, Pair) && std::abs(Total) <= MaxDisplacement) {
      I.Code = Total > 0 ? Op::Adiw : Op::Sbiw;
      I.Imm = std::abs(Total);
      if (!Total)
        discard(I);
    } else if (Accesses.empty() && Distance == -1 && accessesThrough(I, Pair) &&
               !I.Imm && I.D / 2 != Pair / 2) {
      I.Code = I.is(Op::Ld) ? Op::LdDec : Op::StDec;
    } else if (Pair == RegX || !accessesThrough(I, Pair) ||
               !isUInt<6>(I.Imm + Distance)) {
      return;
    } else {
      Accesses.push_back(&I);
      if (I.LiveAfter & Regs & ~writes(I))
        continue;
    }
    for (Insn *Each : Accesses)
      Each->Imm += Distance;
    return discard(Move);
  }
}

void bytes::foldPointerMoves(Routine &F) {
  for (Block &B : F.Blocks) {
    MutableArrayRef<Insn> Code = B.Code;
    for (auto [At, I] : enumerate(Code))
      if (isPlainMove(I, I.D) && !foldBackward(Code.take_front(At + 1)))
        foldForward(Code.drop_front(At));
  }
}
