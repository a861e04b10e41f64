// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Products too wide for registers: kernels that take pointers.

#include "CodeGen/Quirks.h"
#include "Lower/MemoryCall.h"
#include "Lower/Remarks.h"
#include "Lower/Rewrites.h"
#include "Lower/Sites.h"
#include "Lower/Values.h"
#include "MatchScalar/InPlaceAccess.h"
#include "Operations/Product.h"

using namespace karat;
using namespace llvm;

namespace {

/// A product as its kernel sees it.
struct Arrangement {
  IRNumber X, Y;
  OperandAccess XAccess, YAccess;
  /// Y is X again, or a constant in the kernel.
  bool OnePointer;
  Contract Spec;
  /// The kernel is a plain operation that does more than is asked: the operands
  /// are extended, and the formula's shift is applied to its result.
  bool Padded = false;
};

} // namespace

static Value *homeOf(const OperandAccess &Access) {
  return Access.InPlace ? Access.Load->getPointerOperand() : nullptr;
}

/// \p N, extended to \p Bytes bytes.
static MemoryOperand operandFor(IRBuilderBase &B, const IRNumber &N,
                                unsigned Bytes, const OperandAccess &Access) {
  if (Access.InPlace && Bytes <= N.bytes())
    return {Bytes, homeOf(Access)};
  Value *V = emitNumber(B, N, std::min(Bytes, N.bytes()));
  if (Bytes > N.bytes())
    V = B.CreateIntCast(B.CreateTrunc(V, B.getIntNTy(8 * N.bytes())),
                        B.getIntNTy(8 * safeSumBytes(Bytes)), N.Signed);
  return {safeSumBytes(Bytes), nullptr, 0, {V}};
}

/// Short constants belong in the kernel. Long ones are better off in memory,
/// where they get a Karatsuba kernel that other sites can share.
static bool isShortConstant(const IRNumber &N) {
  return N.constant() && N.bytes() <= 4;
}

static unsigned resultBytes(const Formula &F, const MemoryAccesses &Accesses) {
  return bytesFor(Accesses.Store
                      ? getLoadStoreType(Accesses.Store)->getIntegerBitWidth()
                      : F.ResultBits);
}

/// The cheapest operation of karat.h that gives the bits which \p Spec needs.
static ProductOp plainOperationFor(const Contract &Spec) {
  const Term &T = Spec.Terms.front();
  unsigned Needed = bytesFor(Spec.Shift + Spec.Result.Bits);
  unsigned Longer = std::max(T.A.bytes(), T.B->bytes());
  if (T.A.Signed || T.B->Signed || Needed <= Longer)
    return {ProductOp::Kind::LowHalf, Needed, Core()};
  return {T.A == *T.B ? ProductOp::Kind::Square : ProductOp::Kind::Product,
          Longer, Core()};
}

static Arrangement arrange(const Formula &F, const MemoryAccesses &Accesses,
                           KernelPool &Pool) {
  IRNumber X = F.Products[0].A, Y = *F.Products[0].B;
  OperandAccess XAccess = Accesses.A, YAccess = Accesses.B;
  auto Rank = [](const IRNumber &N, const OperandAccess &Access) {
    auto [Length, Position] = passingOrder(N.bytes(), homeOf(Access));
    return std::tuple(isShortConstant(N), Length, !N.Signed, Position);
  };
  if (Rank(Y, YAccess) < Rank(X, XAccess)) {
    std::swap(X, Y);
    std::swap(XAccess, YAccess);
  }

  Contract Spec =
      Contract::product(resultBytes(F, Accesses), X.bytes(), Y.bytes());
  Term &T = Spec.Terms[0];
  T.A.Signed = X.Signed;
  T.B->Signed = Y.Signed;
  T.Negative = F.Products[0].Negative;
  bool OnePointer = X.sameAs(Y) || isShortConstant(Y);
  if (OnePointer)
    T.B = Y.constant() ? constantOperand(Y) : T.A;
  Spec.Shift = F.Shift;
  Spec.MayOverlap = Accesses.MayOverlap;
  if (ProductOp::of(Spec) || isShortConstant(Y) || T.Negative ||
      Pool.mayUnroll(Spec, *F.Root->getFunction()))
    return {X, Y, XAccess, YAccess, OnePointer, std::move(Spec)};
  ProductOp P = plainOperationFor(Spec);
  return {X, Y, XAccess, YAccess, P.isSquare(), P.contract(), /*Padded=*/true};
}

Contract karat::wideContract(const Formula &F, const MemoryAccesses &Accesses,
                             KernelPool &Pool) {
  return arrange(F, Accesses, Pool).Spec;
}

void karat::lowerWide(const Formula &F, const MemoryAccesses &Accesses,
                      KernelPool &Pool, DeadValues &Dead) {
  Function &Caller = *F.Root->getFunction();
  StoreInst *Store = Accesses.Store;
  auto [X, Y, XAccess, YAccess, OnePointer, Spec, Padded] =
      arrange(F, Accesses, Pool);
  unsigned ResultBytes = Spec.Result.bytes(),
           Length = Spec.Terms.front().A.bytes();
  Expected<const ProvedKernel &> K = Pool.get(Spec, Caller);
  if (!K) {
    remarkMissed(*F.Multiply, F.str(), toString(K.takeError()));
    return;
  }
  if (!mayRewrite(Rewrite::Wide, *F.Multiply, Pool.options()))
    return;
  remarkLowered(*F.Multiply, F.str(), {&*K});

  IRBuilder<> B(Store ? Store : F.Root);
  B.SetCurrentDebugLocation(F.Multiply->getDebugLoc());
  {
    MemoryCall Call(B, Pool);
    bool Direct = Store && !Padded;
    SmallVector<Value *> Pointers = {
        Direct ? Store->getPointerOperand() : Call.slot(ResultBytes),
        Call.pointerTo(operandFor(B, X, Length, XAccess))};
    if (!OnePointer)
      Pointers.push_back(Call.pointerTo(
          operandFor(B, Y, Padded ? Length : Y.bytes(), YAccess)));
    Call.call(*K, Pointers);
    Value *Result = Direct ? nullptr : Call.load(Pointers[0], ResultBytes);
    if (unsigned Bits = 8 * resultBytes(F, Accesses); Padded)
      Result = Call.field(Call.field(Result, 0, alignTo(F.Shift + Bits, 16)),
                          F.Shift, Bits);
    if (!Store)
      F.Root->replaceAllUsesWith(emitRoot(B, F, Result, /*Whole=*/true));
    else if (!Direct)
      B.CreateAlignedStore(Result, Store->getPointerOperand(),
                           Store->getAlign());
  }
  Dead.emplace_back(Store ? Store->getValueOperand() : F.Root);
  if (Store)
    Store->eraseFromParent();
}
