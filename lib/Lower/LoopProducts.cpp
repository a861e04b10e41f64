// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the kernels for a region that computes a product.

#include "CodeGen/Quirks.h"
#include "Lower/LoopBuffers.h"
#include "Lower/SharedHelper.h"
#include "Lower/UnequalProduct.h"
#include "MatchLoops/Prefilter.h"
#include "Operations/Linear.h"
#include "Operations/Product.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;
using Input = Effect::Input;

static unsigned resultBytes(const Effect &E) {
  return divideCeil(E.EndBit.Value, 8);
}

/// The operation of karat.h that \p E is, apart from its addends.
static std::optional<ProductOp::Kind> kindOf(const Effect &E) {
  const Affine Bits = E.Operands.front().Bits;
  if (!(E.Operands.back().Bits == Bits))
    return std::nullopt;
  if (E.EndBit == Bits)
    return ProductOp::Kind::LowHalf;
  if (E.EndBit == Bits * 2)
    return E.Operands.size() == 1 ? ProductOp::Kind::Square
                                  : ProductOp::Kind::Product;
  return std::nullopt;
}

/// Whether anything but one store uses the result.
static bool readsResultAgain(const Effect &E) {
  return count_if(E.Stores, [](const Effect::Store &S) { return !S.Stored; }) >
             1 ||
         any_of(E.Scalars, [](const Effect::Scalar &N) {
           return N.From == Effect::Scalar::Kind::Result;
         });
}

/// The factors in the order in which a kernel takes them.
static SmallVector<Input, 4> argumentsOf(const Effect &E) {
  auto Rank = [](const Input &N) {
    return passingOrder(N.bytes(), N.Home ? N.Home->At.Base : nullptr);
  };
  SmallVector<Input, 4> Factors{E.Operands.front(), E.Operands.back()};
  if (Rank(Factors[1]) < Rank(Factors[0]))
    std::swap(Factors[0], Factors[1]);
  if (E.Operands.size() == 1 && kindOf(E) != ProductOp::Kind::LowHalf)
    Factors.pop_back();
  return Factors;
}

static Computed multiplyInRegisters(FastPathEmitter &Out) {
  const Effect &E = Out.E;
  const unsigned Bits = 8 * PowerOf2Ceil(resultBytes(E)),
                 Low = E.FirstBit.Value;
  Value *X = Out.integer(E.Operands.front(), Bits);
  Value *Total = Out.B.CreateMul(
      X, E.Operands.size() == 1 ? X : Out.integer(E.Operands.back(), Bits));
  markExamined(*cast<Instruction>(Total));
  for (const Input &Addend : E.Addends)
    Total = Out.B.CreateAdd(Total, Out.integer(Addend, Bits));
  return {Out.field(Total, Low, 8 * resultBytes(E) - Low), Low};
}

namespace {

/// Calls on numbers that mostly stay where they are.
struct KernelCalls {
  /// What the first kernel reads, in the order of its arguments.
  SmallVector<Input, 4> Arguments;
  /// A shorter one gets zeros on top, up to this size.
  unsigned PaddedBytes = 0;
  /// What the first kernel writes.
  unsigned ProductBytes = 0;
  /// Each has a kernel over its own length, and one for the carry if the result
  /// is longer.
  SmallVector<Input, 2> AddedLater{};
  /// The first of them lies in the result, so only its addition writes there.
  bool ResultApart = false;

  /// Makes the addends part of the first contract.
  void fuseAddends(FastPath &S);
  void addLater(FastPath &S);
  /// Makes the first kernel take each number in the order that it has.
  void takeOrders(FastPath &S);
  Computed operator()(FastPathEmitter &Out) const;
};

} // namespace

void KernelCalls::fuseAddends(FastPath &S) {
  Effect &E = S.What;
  for (const Input &Addend : E.Addends)
    if (Addend.Overwritten && !Addend.Accumulated)
      E.Direct.reset();
  for (const Input &Addend : E.Addends) {
    const bool InResult = E.Direct && Addend.Accumulated;
    if (!InResult)
      Arguments.push_back(Addend);
    S.Specs[0].Terms.push_back(
        {Operand::memory(pointerArgument(InResult ? 0 : Arguments.size()),
                         8 * Addend.bytes()),
         std::nullopt});
  }
}

void KernelCalls::addLater(FastPath &S) {
  Effect &E = S.What;
  for (const Input &Addend : E.Addends) {
    const unsigned Bytes = resultBytes(E),
                   Own = std::min(Bytes, Addend.bytes());
    S.add(LinearOp{LinearOp::Kind::Add, Own}.contract());
    if (Own < Bytes)
      S.add(LinearOp{LinearOp::Kind::AddWord, Bytes - Own, /*WordBits=*/8}
                .contract());
    if (AddedLater.empty() && E.Direct && Addend.Accumulated)
      ResultApart = true;
    else if (Addend.Overwritten)
      E.Direct.reset();
    AddedLater.push_back(Addend);
  }
}

void KernelCalls::takeOrders(FastPath &S) {
  Term &Factors = S.Specs[0].Terms[0];
  auto OrderOf = [](const Input &N) {
    return N.Home ? N.Home->ReversedLimb : 0;
  };
  Factors.A.ReversedLimb = OrderOf(Arguments.front());
  Factors.B->ReversedLimb = OrderOf(Arguments.back());
  for (Input &N : Arguments)
    if (N.Home)
      N.Home->ReversedLimb = 0;
  if (S.What.Direct)
    S.Specs[0].Result.ReversedLimb =
        S.What.Stores[*S.What.Direct].To.ReversedLimb;
}

Computed KernelCalls::operator()(FastPathEmitter &Out) const {
  const Effect &E = Out.E;
  const unsigned Bytes = resultBytes(E);
  Value *Home = E.Direct ? Out.pointer(E.Stores[*E.Direct].To.At) : nullptr,
        *Total = Home && !ResultApart ? Home
                                      : Out.slot(std::max(Bytes, ProductBytes)),
        *Result = Home ? Home : Total;
  SmallVector<Value *> Pointers{Total}, Addends;
  for (const Input &N : Arguments)
    Pointers.push_back(Out.pointerTo(Out.operand(N), PaddedBytes));
  for (const Input &N : AddedLater)
    Addends.push_back(Out.pointerTo(Out.operand(N)));

  unsigned Next = 0;
  Out.callKernel(Next++, Pointers,
                 E.takesLength() ? Out.number(Arguments[0].Bits / 8) : nullptr);
  for (unsigned I = ProductBytes; !Addends.empty() && I < Bytes; ++I)
    Out.store(Out.B.getInt8(0), Out.offset(Total, int(I)));
  for (auto [N, Addend] : zip_equal(AddedLater, Addends)) {
    Value *Carry = Out.callKernel(Next++, {Result, Total, Addend});
    if (int Done = int(N.bytes()); N.bytes() < Bytes)
      Out.callKernel(
          Next++, {Out.offset(Result, Done), Out.offset(Total, Done), Carry});
    Total = Result;
  }
  return {Result};
}

static Error planBuffered(FastPath &S, const Function &F, KernelPool &Pool) {
  const Affine X = S.What.Operands.front().Bits,
               Y = S.What.Operands.back().Bits;
  BufferPlan Plan{unsigned(S.What.Operands.size()), X.Value < Y.Value ? Y : X};
  if (Error E = Plan.complete(S, F, Pool))
    return E;
  S.Compute = [Plan](FastPathEmitter &Out) {
    return Computed{Buffers(Out, Plan).Total};
  };
  return Error::success();
}

static Error planUnequal(FastPath &S, const Function &F, KernelPool &Pool) {
  S.Description = "product of two run-time lengths";
  for (const Contract &Spec : unequalProductContracts(S.What.FirstLimbBits / 8))
    S.add(Spec);
  S.GrowsStack = !S.What.Direct;
  S.Compute = [&Pool](FastPathEmitter &Out) {
    const Effect &E = Out.E;
    Value *To = E.Direct ? Out.pointer(E.Stores[*E.Direct].To.At)
                         : Out.B.CreateAlloca(Out.B.getInt8Ty(),
                                              Out.number(E.EndBit / 8));
    const Input &X = E.Operands[0], &Y = E.Operands[1];
    callSharedHelper(Out.B,
                     "unequal_product_" + std::to_string(E.FirstLimbBits),
                     Out.B.getVoidTy(),
                     {To, Out.pointer(X.Home->At), Out.pointer(Y.Home->At),
                      Out.number(X.Bits / 8), Out.number(Y.Bits / 8)},
                     [&](IRBuilderBase &Body, Function &Helper) {
                       emitUnequalProduct(Body, Helper, E.FirstLimbBits / 8,
                                          Out.kernels(), Pool);
                       Body.CreateRetVoid();
                     });
    return Computed{To};
  };
  return requireStack(S.GrowsStack ? resultBytes(S.What) : 0, F, Pool);
}

static Error planAnyLength(FastPath &S, const Function &F, KernelPool &Pool) {
  const Effect &E = S.What;
  if (E.LeastUnequal)
    return planUnequal(S, F, Pool);
  const std::optional<ProductOp::Kind> Kind = kindOf(E);
  S.Description = Kind == ProductOp::Kind::LowHalf ? "low half"
                  : E.Operands.size() == 1         ? "square"
                                                   : "product";
  S.Description += " of run-time length";
  if (!Kind || !E.Direct || !E.Addends.empty() ||
      !all_of(E.Operands, std::mem_fn(&Input::IsPlain)))
    return planBuffered(S, F, Pool);
  S.add(ProductOp{*Kind}.contract());
  S.Compute = KernelCalls{argumentsOf(E)};
  return Error::success();
}

Error limbs::planProduct(FastPath &S, const Function &F, KernelPool &Pool) {
  constexpr unsigned ScalarBytes = 8;
  Effect &E = S.What;
  KernelCalls Calls{argumentsOf(E)};
  unsigned Bytes = resultBytes(E), Long = Calls.Arguments.front().bytes(),
           Short = Calls.Arguments.back().bytes();
  // Straight-line code can address its bytes in any order.
  const bool Turns = !E.takesLength() && E.Addends.empty() &&
                     Pool.mayUnroll(Contract::product(Bytes, Long, Short), F);
  if (E.Direct && E.Stores[*E.Direct].To.ReversedLimb &&
      (!Turns || readsResultAgain(E)))
    E.Direct.reset();
  const bool SumsSafely = E.Addends.empty() || Bytes == safeSumBytes(Bytes);
  if (!E.takesLength() && !E.Limb.isShort() && SumsSafely &&
      Long <= ScalarBytes && Bytes <= 2 * ScalarBytes + 1 &&
      !(E.IsPlain && E.Direct && Bytes > ScalarBytes)) {
    E.Direct.reset();
    S.Method = "one multiplication, proved";
    S.Compute = multiplyInRegisters;
    return Error::success();
  }
  // On four-byte limbs the byte loop is no faster, so it has to be smaller.
  if (Pool.aimOf(F) == Goal::Smallest && E.FirstLimbBits >= 32 &&
      (E.takesLength() || !E.MustBeApart.empty()))
    return createStringError("at -Oz a kernel would only add flash, since the "
                             "loop must stay for other lengths or for overlap");
  if (E.takesLength())
    return planAnyLength(S, F, Pool);
  if (E.Limb.isShort())
    return planBuffered(S, F, Pool);

  S.add(Calls.Arguments.size() == 1 ? Contract::square(Bytes, Long)
                                    : Contract::product(Bytes, Long, Short));
  // A long product is best left to the kernel that others share.
  const bool MayUnroll = Pool.mayUnroll(S.Specs[0], F),
             Fused = MayUnroll && Short <= ScalarBytes && !E.Addends.empty();
  if (Fused)
    Calls.fuseAddends(S);
  // The scalar kernels do well on limbs of two to four bytes.
  if (!E.Direct && Long > ScalarBytes && Short >= 2 && Short <= 4)
    return createStringError(
        "its result would go through a copy, which costs what a kernel saves");
  if (!Fused) {
    if (!MayUnroll && Short != Long) {
      // Padding pays unless most of it is zeros.
      if (3 * Short < 2 * Long)
        return createStringError("flash is too short for a kernel with factors "
                                 "of such unequal lengths");
      Short = Calls.PaddedBytes = Long;
      S.Specs[0] = Contract::product(Bytes, Long, Long);
    }
    if (Bytes > Long + Short || (!MayUnroll && !kindOf(E)))
      S.Specs[0].Result.Bits = 8 * (Long + Short);
    if (S.Specs[0].Result.bytes() > Bytes)
      E.Direct.reset();
    Calls.addLater(S);
  }
  if (Turns)
    Calls.takeOrders(S);
  Calls.ProductBytes = S.Specs[0].Result.bytes();
  S.Compute = std::move(Calls);
  return Error::success();
}
