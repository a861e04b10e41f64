// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/Wide.h"
#include "Lower/Remarks.h"
#include "Lower/Values.h"
#include "Operations/Product.h"

using namespace karat;
using namespace llvm;

namespace {

/// Stack slots for the values that the program does not keep in plain memory.
class Temporaries {
public:
  /// A slot that lives from where \p B stands until release().
  Value *create(IRBuilderBase &B, unsigned Bytes) {
    return Slots.emplace_back(emitTemporary(B, Bytes));
  }

  void release(IRBuilderBase &B) {
    for (AllocaInst *Slot : Slots)
      B.CreateLifetimeEnd(Slot);
  }

private:
  SmallVector<AllocaInst *, 3> Slots;
};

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

static Value *pointerTo(const IRNumber &N, unsigned Bytes,
                        const OperandAccess &Access, IRBuilderBase &B,
                        Temporaries &Temps) {
  if (Access.InPlace && Bytes <= N.bytes())
    return Access.Load->getPointerOperand();
  Value *Slot = Temps.create(B, alignTo(Bytes, 2));
  Value *V = emitNumber(B, N, std::min(Bytes, N.bytes()));
  if (Bytes > N.bytes())
    V = B.CreateIntCast(B.CreateTrunc(V, B.getIntNTy(8 * N.bytes())),
                        B.getIntNTy(8 * alignTo(Bytes, 2)), N.Signed);
  B.CreateAlignedStore(V, Slot, Align(1));
  return Slot;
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

/// The \p Bytes bytes that \p F asks for, from the \p Product of its operands.
static Value *unpad(IRBuilderBase &B, const Formula &F, Value *Product,
                    unsigned Bytes) {
  Product = B.CreateZExtOrTrunc(Product,
                                B.getIntNTy(alignTo(F.Shift + 8 * Bytes, 16)));
  if (F.Shift)
    Product = B.CreateLShr(Product, F.Shift);
  return B.CreateTrunc(Product, B.getIntNTy(8 * Bytes));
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
  // The optimizer commutes operands at will. Longer first shares kernels, and
  // the order of the arguments lets a wrapper become the kernel.
  auto Rank = [](const IRNumber &N, const OperandAccess &Access) {
    const auto *Arg = Access.InPlace
                          ? dyn_cast<Argument>(Access.Load->getPointerOperand())
                          : nullptr;
    return std::tuple(isShortConstant(N), -int(N.bytes()), !N.Signed,
                      Arg ? Arg->getArgNo() : 0);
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

void karat::requestWideKernel(const Formula &F, const MemoryAccesses &Accesses,
                              KernelPool &Pool) {
  Pool.request(arrange(F, Accesses, Pool).Spec, *F.Root->getFunction());
}

void karat::lowerWide(const Formula &F, const MemoryAccesses &Accesses,
                      KernelPool &Pool, SmallVectorImpl<WeakTrackingVH> &Dead) {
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
  remarkLowered(*F.Multiply, F.str(), {&*K});

  IRBuilder<> B(Store ? Store : F.Root);
  B.SetCurrentDebugLocation(F.Multiply->getDebugLoc());
  Temporaries Temps;
  bool Direct = Store && !Padded;
  SmallVector<Value *> Pointers = {Direct ? Store->getPointerOperand()
                                          : Temps.create(B, ResultBytes),
                                   pointerTo(X, Length, XAccess, B, Temps)};
  if (!OnePointer)
    Pointers.push_back(
        pointerTo(Y, Padded ? Length : Y.bytes(), YAccess, B, Temps));
  B.CreateCall(&Pool.functionFor(*K, Caller), Pointers);
  if (!Direct) {
    Value *Result = B.CreateAlignedLoad(B.getIntNTy(8 * ResultBytes),
                                        Pointers[0], Align(1));
    if (Padded)
      Result = unpad(B, F, Result, resultBytes(F, Accesses));
    if (Store)
      B.CreateAlignedStore(Result, Store->getPointerOperand(),
                           Store->getAlign());
    else
      F.Root->replaceAllUsesWith(emitRoot(B, F, Result, /*Whole=*/true));
  }
  Temps.release(B);
  Dead.emplace_back(Store ? Store->getValueOperand() : F.Root);
  if (Store)
    Store->eraseFromParent();
}
