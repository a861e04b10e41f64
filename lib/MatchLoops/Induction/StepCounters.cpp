// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instructions that count and that move pointers. A number or a pointer
// that depends on the lengths or the rounds is an input of the graph, whose
// role is a linear expression. Comparing two gives a constant.

#include "MatchLoops/Induction/Step.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using namespace llvm::PatternMatch;
using Kind = Role::Kind;

/// Keeps expressions far from the limits of their own integers.
constexpr unsigned MaxConstantBits = 34, MaxFactorBits = 20;

static bool isModest(const Index &E) {
  return isIntN(MaxConstantBits + MaxFactorBits, E.constantPart()) &&
         all_of(E.multiples(), [](const Index::Multiple &M) {
           return isIntN(MaxFactorBits, M.Factor);
         });
}

std::optional<Role> Step::counterIn(const Content &Held) {
  if (Held.Pointer.Base) {
    Role Start{Kind::Pointer, Held.Pointer.Offset, Held.Pointer.Base};
    Start.InBounds = Held.InBounds;
    return Start;
  }
  if (Held.Word == NoWord)
    return std::nullopt;
  if (const APInt *Value = G.constantOf(Held.Word))
    return Value->isSignedIntN(MaxConstantBits)
               ? std::optional(Role{Kind::Number, Value->getSExtValue()})
               : std::nullopt;
  auto *Known = Inputs.find(Held.Word);
  if (Known == Inputs.end() || (Known->second.What != Kind::Number &&
                                Known->second.What != Kind::Pointer))
    return std::nullopt;
  return Known->second;
}

Content Step::counter(const Role &R, unsigned Bits) {
  if (std::optional<int64_t> Value = R.At.asConstant(); Value && !R.Base)
    return {G.constant(APInt(64, *Value).sextOrTrunc(Bits)), NoWord, {}};
  const WordId W = G.input(Bits);
  if (isModest(R.At))
    Inputs[W] = R;
  return {W, NoWord, {}};
}

namespace {

/// An operation on numbers of Bits bits.
struct Counting {
  Witness &Known;
  unsigned Bits;

  /// None for a wide number that is not near zero.
  std::optional<Index> read(const Index &E, bool IsSigned) const {
    const int64_t Size = int64_t{1} << std::min(Bits, MaxConstantBits);
    const Index Value = Known.wrapped(E, IsSigned ? -Size / 2 : 0, Size);
    return Bits <= MaxConstantBits || Value == E ? std::optional(Value)
                                                 : std::nullopt;
  }
  std::optional<Index> divide(const Index &E, int64_t Divisor,
                              bool IsSigned) const;
  std::optional<Index> binary(const Operator &I, const Index &X,
                              const Index &Y) const;
  bool compare(CmpInst::Predicate Test, const Index &X, const Index &Y) const;
};

} // namespace

/// Rounds down.
std::optional<Index> Counting::divide(const Index &E, int64_t Divisor,
                                      bool IsSigned) const {
  // A mask of a byte or more is taken to be a cast.
  constexpr int64_t MaxStride = 64;
  std::optional<Index> Value = read(E, IsSigned);
  if (!Value || Divisor <= 0)
    return std::nullopt;
  if (Divisor <= MaxStride || (*Value % Divisor).asConstant())
    return Known.quotient(*Value, Divisor);
  return (*Value - Known.wrapped(*Value, 0, Divisor)) / Divisor;
}

std::optional<Index> Counting::binary(const Operator &I, const Index &X,
                                      const Index &Y) const {
  const auto *Or = dyn_cast<PossiblyDisjointInst>(&I);
  if (I.getOpcode() == Instruction::Add || (Or && Or->isDisjoint()))
    return X + Y;
  if (I.getOpcode() == Instruction::Sub)
    return X - Y;
  const std::optional<int64_t> K = Y.asConstant();
  if (!K || !isIntN(MaxFactorBits, *K) ||
      !isIntN(MaxConstantBits, X.constantPart()))
    return std::nullopt;
  const int64_t Power =
      *K >= 0 && *K < std::min(Bits, MaxFactorBits) ? int64_t{1} << *K : 0;
  unsigned Low = 0, Length = 0;
  switch (I.getOpcode()) {
  case Instruction::Mul:
    return *K * X;
  case Instruction::Shl:
    return Power ? std::optional(Power * X) : std::nullopt;
  case Instruction::Xor:
    return *K == -1 ? std::optional(-1 - X) : std::nullopt;
  case Instruction::LShr:
  case Instruction::AShr:
    return divide(X, Power, I.getOpcode() == Instruction::AShr);
  case Instruction::UDiv:
    return divide(X, *K, /*IsSigned=*/false);
  case Instruction::And: {
    if (!isShiftedMask_64(*K, Low, Length))
      return std::nullopt;
    auto From = [&](unsigned Bit) -> std::optional<Index> {
      if (Bit >= Bits || Bit == 64)
        return 0;
      std::optional<Index> Upper = divide(X, int64_t{1} << Bit, false);
      return Upper ? std::optional((int64_t{1} << Bit) * *Upper) : Upper;
    };
    const std::optional<Index> Whole = From(Low), Above = From(Low + Length);
    return Whole && Above ? std::optional(*Whole - *Above) : std::nullopt;
  }
  default:
    return std::nullopt;
  }
}

bool Counting::compare(CmpInst::Predicate Test, const Index &X,
                       const Index &Y) const {
  if (ICmpInst::isEquality(Test))
    return Known.isEqual(X, Y) == (Test == CmpInst::ICMP_EQ);
  if (ICmpInst::isGT(Test) || ICmpInst::isGE(Test))
    return compare(CmpInst::getSwappedPredicate(Test), Y, X);
  return Known.isAtMost(X + ICmpInst::isLT(Test), Y);
}

/// \p Of holds the operands.
static std::optional<Role> moved(const GEPOperator &GEP, ArrayRef<Role> Of,
                                 Witness &Known, const DataLayout &Layout) {
  Role Result = Of.front();
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    Of = Of.drop_front();
    const std::optional<Index> Steps =
        Counting{Known, It.getOperand()->getType()->getScalarSizeInBits()}.read(
            Of.front().At, /*IsSigned=*/true);
    if (Of.front().Base || !Steps || It.getIndexedType()->isScalableTy() ||
        Layout.getTypeAllocSize(It.getIndexedType()) > MaxOffset)
      return std::nullopt;
    if (StructType *Struct = It.getStructTypeOrNull())
      Result.At =
          Result.At + int64_t(Layout.getStructLayout(Struct)->getElementOffset(
                          *Steps->asConstant()));
    else
      Result.At =
          Result.At + int64_t(It.getSequentialElementStride(Layout)) * *Steps;
  }
  Result.InBounds &= GEP.hasNoUnsignedSignedWrap();
  if (!Result.Base || !GEP.getType()->isPointerTy() || !isModest(Result.At) ||
      !Known.isWithin(Result.At, 0, -MaxOffset, MaxOffset))
    return std::nullopt;
  return Result;
}

/// The same for any instruction.
static std::optional<Role> count(const Operator &I, ArrayRef<Role> Of,
                                 Witness &Known, const DataLayout &Layout) {
  if (const auto *GEP = dyn_cast<GEPOperator>(&I))
    return moved(*GEP, Of, Known, Layout);
  const Role &X = Of.front(), &Y = Of.back();
  if (isa<FreezeInst>(I) || (isa<PtrToIntOperator, PtrToAddrOperator>(I) &&
                             I.getType()->isIntegerTy(16)))
    return X;
  const Counting On{Known, I.getOperand(0)->getType()->getScalarSizeInBits()};
  auto Number = [](const std::optional<Index> &Value) {
    return Value ? std::optional(Role{Kind::Number, *Value}) : std::nullopt;
  };
  const auto *Cmp = dyn_cast<ICmpInst>(&I);
  if (X.Base != Y.Base || Of.size() > 2)
    return std::nullopt;
  if (X.Base && Cmp &&
      (Cmp->isEquality() || (Cmp->isUnsigned() && X.InBounds && Y.InBounds)))
    return Number(On.compare(Cmp->getPredicate(), X.At, Y.At));
  if (X.Base)
    return I.getOpcode() == Instruction::Sub ? Number(X.At - Y.At)
                                             : std::nullopt;
  if (Instruction::isBinaryOp(I.getOpcode()))
    return Number(On.binary(I, X.At, Y.At));
  if (isa<TruncInst>(I))
    return I.getType()->isIntegerTy(1) ? std::nullopt : std::optional(X);
  if (isa<ZExtInst, SExtInst>(I))
    return Number(On.read(X.At, isa<SExtInst>(I)));

  const auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I);
  const auto *Saturates = dyn_cast<SaturatingInst>(&I);
  if (!Cmp && !MinMax &&
      (!Saturates || Saturates->getIntrinsicID() != Intrinsic::usub_sat))
    return std::nullopt;
  const CmpInst::Predicate Test = Cmp      ? Cmp->getPredicate()
                                  : MinMax ? MinMax->getPredicate()
                                           : CmpInst::ICMP_UGT;
  // Only the difference matters to an equation.
  const bool IsEquality = ICmpInst::isEquality(Test);
  const std::optional<Index> A = On.read(IsEquality ? X.At - Y.At : X.At,
                                         IsEquality || CmpInst::isSigned(Test)),
                             B = IsEquality
                                     ? Index(0)
                                     : On.read(Y.At, CmpInst::isSigned(Test));
  if (!A || !B)
    return std::nullopt;
  const bool Holds = On.compare(Test, *A, *B);
  return Number(Cmp      ? Index(Holds)
                : MinMax ? (Holds ? *A : *B)
                         : (Holds ? *A - *B : 0));
}

Content Step::evaluate(const Operator &I, Getter Get) {
  // Two tests for zero may have been joined into one.
  Value *X = nullptr, *Y = nullptr;
  if (const auto *Cmp = dyn_cast<ICmpInst>(&I);
      Cmp && Cmp->isEquality() &&
      match(Cmp, m_ICmp(m_Or(m_Value(X), m_Value(Y)), m_Zero()))) {
    const Counting On{P.Known, X->getType()->getScalarSizeInBits()};
    auto ValueOf = [&](Value *V) {
      const std::optional<Role> R = counterIn(Get(V));
      return R && !R->Base ? On.read(R->At, /*IsSigned=*/false) : std::nullopt;
    };
    if (auto A = ValueOf(X), B = ValueOf(Y); A && B)
      return counter(
          {Kind::Number, On.compare(Cmp->getPredicate(), *A + *B, 0)}, 1);
  }

  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  SmallVector<Role, 3> Operands;
  const bool Counts =
      (Instruction::isBinaryOp(I.getOpcode()) ||
       Instruction::isCast(I.getOpcode()) || Call ||
       isa<GEPOperator, ICmpInst, FreezeInst>(I)) &&
      I.getType()->isIntOrPtrTy() &&
      all_of(Call ? Call->args() : I.operands(), [&](Value *V) {
        std::optional<Role> Each = counterIn(Get(V));
        return Each && (Operands.push_back(std::move(*Each)), true);
      });
  if (Counts && any_of(Operands, [](const Role &R) {
        return R.Base || !R.At.asConstant();
      }))
    if (std::optional<Role> Result = count(I, Operands, P.Known, Layout))
      return counter(*Result,
                     Result->Base ? 16 : I.getType()->getIntegerBitWidth());
  return Tracer::evaluate(I, Get);
}
