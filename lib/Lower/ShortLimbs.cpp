// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The AVR shifts by one bit at a time, so a shift by a variable is a product
// with a power of two. That factor turns round as the limbs go by.

#include "Lower/ShortLimbs.h"
#include "Lower/SharedHelper.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

namespace {

/// The loop of `f(to, from, count, factor)`.
struct LimbLoop : IRBuilder<> {
  LimbLoop(Function &F, Radix Limb)
      : IRBuilder(&F.getEntryBlock()), Limb(Limb), Entry(GetInsertBlock()),
        Body(BasicBlock::Create(Context, "", &F)) {
    SetInsertPoint(CreateBr(Body));
  }

  void begin() {
    SetInsertPoint(Body);
    for (auto [Phi, Arg] : zip_equal(Phis, Body->getParent()->args()))
      Phi = variable(&Arg);
  }
  PHINode *variable(Value *First) {
    PHINode *Phi = CreatePHI(First->getType(), 2);
    Phi->addIncoming(First, Entry);
    return Phi;
  }
  Value *read(unsigned Index, Value *Base) {
    return CreateLoad(getInt8Ty(), CreatePtrAdd(Base, getInt16(Index)));
  }
  void write(unsigned Index, Value *Byte) {
    CreateStore(Byte, CreatePtrAdd(Phis[To], getInt16(Index)));
  }
  /// The low and the high byte of \p Byte times the factor.
  std::pair<Value *, Value *> shift(Value *Byte) {
    Value *Product = CreateMul(CreateZExt(Byte, getInt16Ty()),
                               CreateZExt(Phis[Factor], getInt16Ty()));
    return {CreateTrunc(Product, getInt8Ty()),
            CreateTrunc(CreateLShr(Product, 8), getInt8Ty())};
  }
  /// Moves on to the next limb, or else to a new block. \p Packed is the
  /// pointer into the bytes.
  void end(unsigned Packed);

  enum : uint8_t { To, From, Count, Factor };
  const Radix Limb;
  const unsigned Used = divideCeil(Limb.Bits, 8);
  /// The bits of a limb's highest byte in use.
  const uint8_t TopMask = 0xff >> (8 * Used - Limb.Bits);
  BasicBlock *Entry, *Body;
  std::array<PHINode *, 4> Phis{};
};

} // namespace

void LimbLoop::end(unsigned Packed) {
  std::array<Value *, 4> Next{};
  Value *Old = Phis[Factor];
  Next[Factor] =
      CreateIntrinsic(Packed == To ? Intrinsic::fshl : Intrinsic::fshr,
                      getInt8Ty(), {Old, Old, getInt8(Limb.Bits % 8)});
  Value *Wraps = Packed == To ? CreateICmpULT(Next[Factor], Old)
                              : CreateICmpULT(Old, Next[Factor]);
  Next[Packed] =
      CreatePtrAdd(Phis[Packed], CreateAdd(CreateZExt(Wraps, getInt16Ty()),
                                           getInt16(Limb.Bits / 8)));
  Next[1 - Packed] = CreatePtrAdd(Phis[1 - Packed], getInt16(Limb.Bytes));
  Next[Count] = CreateSub(Phis[Count], getInt16(1));
  for (auto [Phi, Then] : zip_equal(Phis, Next))
    Phi->addIncoming(Then, Body);
  BasicBlock *Exit = BasicBlock::Create(Context, "", Body->getParent());
  CreateCondBr(CreateIsNotNull(Next[Count]), Body, Exit);
  SetInsertPoint(Exit);
}

/// The factor is 2^k for k bits in use at the first byte. Returns stray bits.
static void definePack(Function &F, Radix Limb) {
  LimbLoop L(F, Limb);
  L.CreateStore(L.getInt8(0), F.getArg(LimbLoop::To));
  L.begin();
  // The highest byte in use, and those above it, of all limbs together.
  PHINode *Sums[] = {L.variable(L.getInt8(0)), L.variable(L.getInt8(0))};
  Value *Seen[] = {Sums[0], Sums[1]}, *Carried = L.read(0, L.Phis[L.To]);
  for (unsigned I = 0; I < Limb.Bytes; ++I) {
    Value *Byte = L.read(I, L.Phis[L.From]);
    if (I + 1 >= L.Used)
      Seen[I >= L.Used] = L.CreateOr(Seen[I >= L.Used], Byte);
    if (I >= L.Used)
      continue;
    auto [Low, High] = L.shift(Byte);
    L.write(I, L.CreateOr(Low, std::exchange(Carried, High)));
  }
  L.write(L.Used, Carried);
  for (auto [Phi, Then] : zip_equal(Sums, Seen))
    Phi->addIncoming(Then, L.Body);
  L.end(LimbLoop::To);
  L.CreateRet(L.CreateOr(L.CreateAnd(Seen[0], uint8_t(~L.TopMask)), Seen[1]));
}

/// The same for signed limbs, each of which borrows from the next. Returns the
/// last borrow, or a negative number if there are stray bits.
static void defineSignedPack(Function &F, Radix Limb) {
  LimbLoop L(F, Limb);
  L.CreateStore(L.getInt8(0), F.getArg(LimbLoop::To));
  L.begin();
  IntegerType *Ty = L.getIntNTy(8 * Limb.Bytes);
  const APInt Sign = APInt::getOneBitSet(8 * Limb.Bytes, Limb.Bits);
  auto ByteOf = [&](Value *V, unsigned Index) {
    return L.CreateTrunc(L.CreateLShr(V, 8 * Index), L.getInt8Ty());
  };
  auto SignOf = [&](Value *V) {
    return L.CreateAnd(L.CreateLShr(ByteOf(V, Limb.Bits / 8), Limb.Bits % 8),
                       1);
  };
  PHINode *Borrow = L.variable(L.getInt8(0)),
          *Strays = L.variable(L.getInt8(0));
  Value *Whole = L.CreateAlignedLoad(Ty, L.Phis[L.From], Align(1)),
        *Digit =
            L.CreateSub(L.CreateAnd(Whole, Sign - 1), L.CreateZExt(Borrow, Ty)),
        *NextBorrow = L.CreateAdd(SignOf(Whole), SignOf(Digit)),
        *Excess = L.CreateAnd(L.CreateAdd(Whole, L.getInt(Sign)), -Sign.shl(1)),
        *Seen = Strays, *Carried = L.read(0, L.Phis[L.To]);
  for (unsigned I = Limb.Bits / 8; I < Limb.Bytes; ++I)
    Seen = L.CreateOr(Seen, ByteOf(Excess, I));
  for (unsigned I = 0; I < L.Used; ++I) {
    auto [Low, High] = L.shift(
        L.CreateAnd(ByteOf(Digit, I), I + 1 < L.Used ? 0xff : L.TopMask));
    L.write(I, L.CreateOr(Low, std::exchange(Carried, High)));
  }
  L.write(L.Used, Carried);
  Borrow->addIncoming(NextBorrow, L.Body);
  Strays->addIncoming(Seen, L.Body);
  L.end(LimbLoop::To);
  L.CreateRet(
      L.CreateSelect(L.CreateIsNull(Seen), NextBorrow, L.getInt8(0xff)));
}

/// The factor is 2^k if the limb starts with the top k bits of the first byte.
static void defineUnpack(Function &F, Radix Limb) {
  LimbLoop L(F, Limb);
  L.begin();
  Value *Carried = L.shift(L.read(0, L.Phis[L.From])).second;
  for (unsigned I = 0; I < L.Used; ++I) {
    auto [Low, High] = L.shift(L.read(I + 1, L.Phis[L.From]));
    Value *Byte = L.CreateOr(Low, std::exchange(Carried, High));
    L.write(I, I + 1 < L.Used ? Byte : L.CreateAnd(Byte, L.TopMask));
  }
  for (unsigned I = L.Used; I < Limb.Bytes; ++I)
    L.write(I, L.getInt8(0));
  L.end(LimbLoop::From);
  L.CreateRetVoid();
}

static std::string nameOf(StringRef Job, Radix Limb) {
  return (Job + "_" + Twine(Limb.Bits) + "_of_" + Twine(8 * Limb.Bytes)).str();
}

PackedLimbs limbs::packLimbs(IRBuilderBase &B, Radix Limb, Value *To,
                             Value *From, Value *Count, Value *Shift) {
  Value *Factor =
      B.CreateShl(B.getInt8(1), B.CreateTrunc(Shift, B.getInt8Ty()));
  Value *Outcome = callSharedHelper(
      B, nameOf(Limb.IsSigned ? "pack_signed" : "pack", Limb), B.getInt8Ty(),
      {To, From, Count, Factor}, [&](IRBuilderBase &, Function &F) {
        (Limb.IsSigned ? defineSignedPack : definePack)(F, Limb);
      });
  if (Limb.IsSigned)
    return {B.CreateIsNotNeg(Outcome), Outcome};
  return {B.CreateIsNull(Outcome)};
}

void limbs::unpackLimbs(IRBuilderBase &B, Radix Limb, Value *To, Value *From,
                        Value *Count, Value *Position) {
  Value *Below = B.CreateSub(Position, B.getInt16(1));
  Value *Factor = B.CreateLShr(
      B.getInt8(0x80), B.CreateAnd(B.CreateTrunc(Below, B.getInt8Ty()), 7));
  callSharedHelper(
      B, nameOf("unpack", Limb), B.getVoidTy(),
      {To, B.CreatePtrAdd(From, B.CreateAShr(Below, 3)), Count, Factor},
      [&](IRBuilderBase &, Function &F) { defineUnpack(F, Limb); });
}
