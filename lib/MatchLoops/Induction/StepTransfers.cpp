// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Fills and copies of memory, whose size may depend on the lengths. They change
// whole stretches of the state.

#include "MatchLoops/Induction/Step.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Kind = Role::Kind;

void Step::copyOrFill(MemIntrinsic &I) {
  auto *Copy = dyn_cast<MemTransferInst>(&I);
  auto *Fill = dyn_cast<MemSetInst>(&I);
  auto PlaceOf = [&](Value *Pointer) {
    Role At = counterIn(get(Pointer)).value_or(Role());
    if (P.require(At.What == Kind::Pointer && !At.IsLimit &&
                      !Pointer->getType()->getPointerAddressSpace(),
                  "an address is not linear in the lengths and the rounds")) {
      At.At = At.At + canonical(At.Base).Offset;
      At.Base = canonical(At.Base).Base;
    }
    return At;
  };
  const Role To = PlaceOf(I.getRawDest()),
             From = Copy ? PlaceOf(Copy->getRawSource()) : Role();
  const std::optional<Role> Size = counterIn(get(I.getLength())),
                            Byte = Fill ? counterIn(get(Fill->getValue()))
                                        : std::nullopt;
  if (!P.require(!I.isVolatile() && Size && Size->What == Kind::Number &&
                     I.getLength()->getType()->isIntegerTy(16) &&
                     (Copy || (Byte && Byte->isZero())),
                 "it fills or copies memory in an unknown way") ||
      !P.Failure.empty())
    return;
  const Index Bytes = P.Known.wrapped(Size->At, 0, 1 << 16);
  if (P.Known.isAtMost(Bytes, 0))
    return;

  // The parts of a copy move to its destination.
  SmallVector<Stretch, 1> Pieces{
      {To.Base, To.At, To.At + Bytes, Byte.value_or(Role())}};
  if (Copy) {
    C.noteAccess(P, From.Base, From.At, From.At + Bytes, /*Writes=*/false);
    auto Read = P.State.read(From.Base, From.At, From.At + Bytes, P.Known);
    if (!P.require(Read.has_value(), "it copies a limb in pieces"))
      return;
    Pieces = std::move(*Read);
    for (Stretch &S : Pieces) {
      if (Stretch Left = S; S.Holds.What == Kind::Part) {
        Left.Holds.What = Kind::Copy;
        P.State.write(std::move(Left), C.LimbBits, P.Known);
      }
      if (S.Holds.What == Kind::Fixed && !S.CellBytes)
        S.Holds = {};
      S.Base = To.Base;
      S.Low = S.Low + To.At - From.At;
      S.High = S.High + To.At - From.At;
    }
  }
  C.noteAccess(P, To.Base, To.At, To.At + Bytes, /*Writes=*/true);
  auto Lost = P.State.read(To.Base, To.At, To.At + Bytes, P.Known);
  if (!P.require(
          Lost &&
              none_of(*Lost,
                      [](auto &S) { return S.Holds.What == Kind::Part; }) &&
              none_of(P.State.Variables,
                      [&](const Role &R) {
                        return R.What == Kind::Alias && R.Base == To.Base;
                      }),
          "it overwrites a partial sum"))
    return;
  P.State.write({To.Base, To.At, To.At + Bytes}, C.LimbBits, P.Known);
  for (Stretch &S : Pieces) {
    S.Written = true;
    P.State.write(std::move(S), C.LimbBits, P.Known);
  }
}
