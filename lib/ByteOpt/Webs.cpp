// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ByteOpt/Webs.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace karat;
using namespace karat::bytes;

namespace {

/// The part of a web that lies in one block, from one write on.
struct Piece {
  Place Home;
  RegMask Allowed;
  unsigned Begin, End;
  bool IsWritten = false;
};

} // namespace

static SmallVector<Place, 32> placesIn(const LiveSet &Live) {
  SmallVector<Place, 32> All;
  for (RegMask Left = Live.Fixed; Left; Left &= Left - 1)
    All.push_back(countr_zero(Left));
  for (unsigned Slot : Live.Slots.set_bits())
    All.push_back(FirstSlot + Slot);
  return All;
}

static bool areTwins(const Insn &A, const Insn &B) {
  auto Neighbours = [](Place X, Place Y) {
    return isSlot(X) ? std::abs(X - Y) == 1 : (X ^ Y) == 1;
  };
  return isCopy(A) && (Neighbours(A.D, B.D) || Neighbours(A.S, B.S));
}

Webs::Webs(Routine &F) {
  std::vector<Piece> Pieces;
  std::vector<std::pair<WebId, WebId>> Pairs, Joined;
  auto Start = [&](Place P, unsigned Time) {
    Pieces.push_back(
        {P, isSlot(P) || (F.Usable & only(P)) ? F.Usable : 0, Time, Time});
    return WebId(Pieces.size() - 1);
  };
  // The pieces that are live on entry to each block come first.
  std::vector<SmallVector<Place, 32>> LiveIn;
  std::vector<WebId> FirstPiece;
  for (auto [B, Live] : zip_equal(F.Blocks, findLiveness(F))) {
    FirstPiece.push_back(Pieces.size());
    for (Place P : LiveIn.emplace_back(placesIn(Live)))
      if (WebId Id = Start(P, Duration); &B == F.Blocks.data())
        Pieces[Id].Allowed = 0;
    Duration += 2 * B.Code.size() + 2;
  }

  std::vector<WebId> Current(FirstSlot + F.Private.size());
  unsigned Time = 0;
  for (auto [Index, B] : enumerate(F.Blocks)) {
    for (auto [Offset, P] : enumerate(LiveIn[Index]))
      Current[P] = FirstPiece[Index] + Offset;
    auto Touch = [&](Place P, Use How, RegMask Allowed) {
      if (How == Written)
        Current[P] = Start(P, Time + 1);
      Piece &Each = Pieces[Current[P]];
      Each.End = Time + (How != Read);
      Each.Allowed &= Allowed;
      Each.IsWritten |= How != Read;
      return Current[P];
    };
    auto Operand = [&](Place &Low, Place &High, Use How, RegMask Allowed) {
      for (Place *P : {&Low, &High})
        if (*P != Nowhere)
          Operands.emplace_back(P, Touch(*P, How, Allowed));
      if (High != Nowhere)
        Pairs.emplace_back(Current[Low], Current[High]);
    };
    for (Insn &I : B.Code) {
      for (RegMask Left = fixedReads(I); Left; Left &= Left - 1)
        Touch(countr_zero(Left), Read, 0);
      Operand(I.S, I.S2, movesPointer(I) ? Changed : Read,
              allowedRegs(I, /*ForS=*/true));
      WebId From = isCopy(I) ? Current[I.S] : NoWeb;
      Operand(I.D, I.D2, useOfD(I), allowedRegs(I, /*ForS=*/false));
      // A store may not take its data from the pointer that it moves.
      if (isStore(I) && movesPointer(I))
        Pieces[Current[I.D]].End = Time + 1;
      for (RegMask Left = fixedWrites(I); Left; Left &= Left - 1)
        Touch(countr_zero(Left), Written, 0);
      if (From != NoWeb)
        Copies.push_back({Current[I.D], From, unsigned(Index),
                          &I != B.Code.data() && areTwins((&I)[-1], I) &&
                              !Copies.back().Twin});
      Time += 2;
    }
    for (unsigned Next : B.Successors)
      for (auto [Offset, P] : enumerate(LiveIn[Next]))
        Joined.emplace_back(Touch(P, Read, ~0U), FirstPiece[Next] + Offset);
    Time += 2;
  }

  IntEqClasses Classes(Pieces.size());
  for (auto [A, B] : Joined)
    Classes.join(A, B);
  Classes.compress();
  All.resize(Classes.getNumClasses(), {Nowhere, ~0U});
  for (auto [Id, Each] : enumerate(Pieces)) {
    Web &W = All[Classes[Id]];
    W.Home = Each.Home;
    W.Allowed &= Each.Allowed;
    W.IsWritten |= Each.IsWritten;
    W.Spans.emplace_back(Each.Begin, Each.End);
    // Between blocks, r1 holds nothing but its zero.
    if (W.Spans.size() > 1)
      W.Allowed &= W.Home == 1 ? 0 : ~only(1);
  }
  for (auto &Each : Operands)
    Each.second = Classes[Each.second];
  for (WebCopy &Each : Copies)
    std::tie(Each.To, Each.From) =
        std::pair(Classes[Each.To], Classes[Each.From]);
  for (auto [Low, High] : Pairs) {
    auto Link = [&](WebId Own, WebId Other, RegMask Parity) {
      Web &W = All[Classes[Own]];
      W.Allowed &=
          W.Partner == NoWeb || W.Partner == Classes[Other] ? Parity : 0;
      W.Partner = Classes[Other];
    };
    Link(Low, High, 0x55555555);
    Link(High, Low, 0xaaaaaaaa);
  }
}
