// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Makes one instruction on a pair out of two on its halves.

#include "ByteOpt/Dataflow.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

static bool copiesRegister(const Insn &I) {
  return isCopy(I) && I.D < NumRegs && I.S < NumRegs && I.D != I.S;
}

/// The other half of the copy that starts \p Code may come a little later.
static void joinCopies(MutableArrayRef<Insn> Code) {
  constexpr size_t MaxDistance = 12;
  Insn &First = Code.front();
  if (!copiesRegister(First) || (First.D ^ First.S) % 2)
    return;
  Places Reads = 0, Writes = 0;
  for (Insn &I : Code.drop_front().take_front(MaxDistance)) {
    auto CanPass = [&](const Insn &Copy) {
      return !((Reads | Writes) & only(Copy.D)) && !(Writes & only(Copy.S));
    };
    if (copiesRegister(I) && I.D == (First.D ^ 1) && I.S == (First.S ^ 1) &&
        (CanPass(I) || CanPass(First))) {
      Insn &Kept = CanPass(I) ? First : I, &Dropped = &Kept == &I ? First : I;
      become(Kept, Op::Movw, Kept.D & ~1, Kept.S & ~1);
      Kept.D2 = Kept.D + 1;
      Kept.S2 = Kept.S + 1;
      return discard(Dropped);
    }
    Reads |= isDiscarded(I) ? 0 : reads(I);
    Writes |= isDiscarded(I) ? 0 : writes(I);
  }
}

/// `subi` and `sbci`, or a comparison of a pair that dies, as `sbiw` or `adiw`.
static void joinConstants(Insn &Low, Insn &High, bool HasZero) {
  auto ConstantOf = [&](const Insn &I) {
    return I.S == Nowhere && !I.Symbolic ? I.Imm & 0xff
           : I.S == 1 && HasZero         ? 0
                                         : -1;
  };
  if (Low.D < 24 || Low.D % 2 || High.D != Low.D + 1 || ConstantOf(Low) < 0 ||
      ConstantOf(High) < 0)
    return;
  int Amount = SignExtend32<16>(ConstantOf(Low) + 256 * ConstantOf(High));
  bool Subtracts = Low.is(Op::Sub) && High.is(Op::Sbc);
  bool Compares = Low.is(Op::Cp) && High.is(Op::Cpc) &&
                  (!Amount || !(High.LiveAfter & regMask(Low.D, 2)));
  if ((!Subtracts && !Compares) || std::abs(Amount) > MaxDisplacement ||
      (Amount < 0 && (Compares || (High.LiveAfter & SumFlags))))
    return;
  become(High, Amount < 0 ? Op::Adiw : Op::Sbiw, Low.D, Nowhere,
         std::abs(Amount));
  High.D2 = High.D + 1;
  discard(Low);
}

void bytes::joinPairs(Routine &F) {

  for (Block &B : F.Blocks) {
    bool HasZero = F.HasZero;
    for (MutableArrayRef<Insn> Code = B.Code; Code.size() > 1;
         Code = Code.drop_front()) {
      if (writes(Code[0]) & only(1))
        HasZero = Code[0].is(Op::Clr);
      joinCopies(Code);
      joinConstants(Code[0], Code[1], HasZero);
    }
  }
}
