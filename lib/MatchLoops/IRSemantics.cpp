// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where an instruction may give poison, any value is right. So flags that
// promise no overflow are ignored, and `or disjoint` is a sum.

#include "MatchLoops/IRSemantics.h"
#include "WordProof/CarryLogic.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;
using Getter = function_ref<Content(Value *)>;

static Content word(WordId W, WordId Second = NoWord) {
  return {W, Second, {}};
}

static WordId topBit(WordId X, WordGraph &G) {
  WordId Carry = carryInTopBit(G, X);
  return Carry != NoWord ? Carry : G.extract(X, G.bits(X) - 1, 1);
}

static WordId compare(CmpInst::Predicate P, WordId X, WordId Y, WordGraph &G) {
  const APInt *Left = G.constantOf(X), *Right = G.constantOf(Y);
  if (Left && Right)
    return G.constant(1, ICmpInst::compare(*Left, *Right, P));
  if (P == CmpInst::ICMP_EQ)
    return G.binary(Op::Equal, X, Y);
  if (P == CmpInst::ICMP_NE || ICmpInst::isGE(P) || ICmpInst::isLE(P))
    return G.complement(compare(CmpInst::getInversePredicate(P), X, Y, G));
  unsigned Bits = G.bits(X);
  if (P == CmpInst::ICMP_SLT && Right && Right->isZero())
    return topBit(X, G);
  if (P == CmpInst::ICMP_SGT && Right && Right->isAllOnes())
    return G.complement(topBit(X, G));
  if (CmpInst::isSigned(P)) {
    WordId Bias = G.constant(APInt::getSignMask(Bits));
    X = G.binary(Op::Add, X, Bias);
    Y = G.binary(Op::Add, Y, Bias);
  }
  return ICmpInst::isLT(P) ? G.binary(Op::Less, X, Y)
                           : G.binary(Op::Less, Y, X);
}

static Content compareAddresses(CmpInst::Predicate P, const Content &X,
                                const Content &Y, WordGraph &G) {
  bool Ordered = X.InBounds && Y.InBounds && CmpInst::isUnsigned(P);
  if (!X.Pointer.Base || X.Pointer.Base != Y.Pointer.Base ||
      !(Ordered || ICmpInst::isEquality(P)))
    return {};
  auto Offset = [](const Content &C) {
    return APInt(32, C.Pointer.Offset, true);
  };
  return word(
      G.constant(1, ICmpInst::compare(Offset(X), Offset(Y),
                                      ICmpInst::getSignedPredicate(P))));
}

/// \p I has an operand that is no word.
static Content onAddresses(const Operator &I, const Content &X,
                           const Content &Y, WordGraph &G) {
  if (const auto *Cmp = dyn_cast<ICmpInst>(&I))
    return compareAddresses(Cmp->getPredicate(), X, Y, G);
  if (I.getOpcode() != Instruction::Sub || !X.Pointer.Base ||
      X.Pointer.Base != Y.Pointer.Base)
    return {};
  return word(G.constant(APInt(16, X.Pointer.Offset - Y.Pointer.Offset, true)));
}

static Content step(const GEPOperator &GEP, Getter Get, const WordGraph &G,
                    const DataLayout &Layout) {
  Content Result = Get(GEP.getOperand(0));
  if (!Result.Pointer.Base || !GEP.getType()->isPointerTy())
    return {};
  int64_t Offset = Result.Pointer.Offset;
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    WordId W = Get(It.getOperand()).Word;
    const APInt *Index = W == NoWord ? nullptr : G.constantOf(W);
    if (!Index || !Index->isSignedIntN(16) ||
        It.getIndexedType()->isScalableTy())
      return {};
    if (StructType *Struct = It.getStructTypeOrNull())
      Offset += Layout.getStructLayout(Struct)->getElementOffset(
          Index->getZExtValue());
    else
      Offset += Index->getSExtValue() *
                It.getSequentialElementStride(Layout).getFixedValue();
    if (Offset < -MaxOffset || Offset > MaxOffset)
      return {};
  }
  Result.Pointer.Offset = Offset;
  Result.InBounds &= GEP.hasNoUnsignedSignedWrap();
  return Result;
}

static Content intrinsic(const IntrinsicInst &I, Getter Get, WordGraph &G) {
  SmallVector<WordId, 3> Args;
  for (Value *Arg : I.args())
    Args.push_back(Get(Arg).Word);
  if (Args.empty() || is_contained(Args, NoWord))
    return {};
  WordId X = Args[0], Y = Args[Args.size() > 1];
  unsigned Bits = G.bits(X);
  if (const auto *MinMax = dyn_cast<MinMaxIntrinsic>(&I))
    return word(G.select(compare(MinMax->getPredicate(), X, Y, G), X, Y));
  switch (I.getIntrinsicID()) {
  case Intrinsic::uadd_with_overflow: {
    WordId Sum = G.binary(Op::Add, X, Y);
    return word(Sum, G.binary(Op::Less, Sum, Y));
  }
  case Intrinsic::usub_with_overflow:
    return word(G.binary(Op::Sub, X, Y), G.binary(Op::Less, X, Y));
  case Intrinsic::usub_sat: {
    WordId Difference = G.binary(Op::Sub, X, Y), Zero = G.constant(Bits, 0);
    return word(G.select(G.binary(Op::Less, X, Y), Zero, Difference));
  }
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    const APInt *Amount = G.constantOf(Args[2]);
    if (!Amount || Amount->urem(Bits) == 0)
      return {};
    unsigned Left = Amount->urem(Bits);
    if (I.getIntrinsicID() == Intrinsic::fshr)
      Left = Bits - Left;
    WordId Upper = G.shift(Op::Shl, X, Left);
    return word(G.binary(Op::Add, Upper, G.shift(Op::LShr, Y, Bits - Left)));
  }
  case Intrinsic::bswap: {
    WordId Result = G.constant(Bits, 0);
    for (unsigned Low = 0; Low < Bits; Low += 8) {
      WordId Byte = G.resize(G.extract(X, Low, 8), Bits);
      Result =
          G.binary(Op::Add, Result, G.shift(Op::Shl, Byte, Bits - 8 - Low));
    }
    return word(Result);
  }
  default:
    return {};
  }
}

static WordId arithmetic(const Operator &I, WordId X, WordId Y, WordGraph &G) {
  const APInt *Left = G.constantOf(X), *Right = G.constantOf(Y);
  auto Shift = [&](Op What) {
    return Right && Right->ult(G.bits(X))
               ? G.shift(What, X, Right->getZExtValue())
               : NoWord;
  };
  bool Divides = Left && Right && Right->isStrictlyPositive();
  switch (I.getOpcode()) {
  case Instruction::Add:
    return G.binary(Op::Add, X, Y);
  case Instruction::Sub:
    return G.binary(Op::Sub, X, Y);
  case Instruction::Mul:
    return G.binary(Op::Mul, X, Y);
  case Instruction::And:
    return G.bits(X) == 1 ? conjoin(G, X, Y) : G.binary(Op::And, X, Y);
  case Instruction::Xor:
    return G.binary(Op::Xor, X, Y);
  case Instruction::Or: {
    const auto *Or = dyn_cast<PossiblyDisjointInst>(&I);
    return G.binary(Or && Or->isDisjoint() ? Op::Add : Op::Or, X, Y);
  }
  case Instruction::Shl:
    return Shift(Op::Shl);
  case Instruction::LShr:
    if (Right && *Right == G.bits(X) - 1)
      if (WordId Carry = carryInTopBit(G, X); Carry != NoWord)
        return G.resize(Carry, G.bits(X));
    return Shift(Op::LShr);
  case Instruction::AShr:
    return Shift(Op::AShr);
  case Instruction::UDiv:
    return Divides ? G.constant(Left->udiv(*Right)) : NoWord;
  case Instruction::SDiv:
    return Divides ? G.constant(Left->sdiv(*Right)) : NoWord;
  case Instruction::URem:
    return Divides ? G.constant(Left->urem(*Right)) : NoWord;
  case Instruction::SRem:
    return Divides ? G.constant(Left->srem(*Right)) : NoWord;
  default:
    return NoWord;
  }
}

/// Structures of two integers, as helpers return them.
static Content pairOperation(const Operator &I, Getter Get) {
  const auto *Type = dyn_cast<StructType>(I.getOperand(0)->getType());
  if (!Type || Type->getNumElements() != 2)
    return {};
  Content Pair = Get(I.getOperand(0));
  if (const auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return I.getType()->isIntegerTy() && Extract->getNumIndices() == 1
               ? word(Extract->getIndices()[0] ? Pair.Second : Pair.Word)
               : Content();
  const auto &Insert = cast<InsertValueInst>(I);
  if (Insert.getNumIndices() != 1 || !I.getOperand(1)->getType()->isIntegerTy())
    return {};
  (Insert.getIndices()[0] ? Pair.Second : Pair.Word) =
      Get(I.getOperand(1)).Word;
  return Pair;
}

Content limbs::evaluateOperation(const Operator &I, Getter Get, WordGraph &G,
                                 const DataLayout &Layout) {
  if (Instruction::isBinaryOp(I.getOpcode()) || isa<ICmpInst>(I)) {
    Content X = Get(I.getOperand(0)), Y = Get(I.getOperand(1));
    const auto *Cmp = dyn_cast<ICmpInst>(&I);
    if (X.Word == NoWord || Y.Word == NoWord)
      return onAddresses(I, X, Y, G);
    return word(Cmp ? compare(Cmp->getPredicate(), X.Word, Y.Word, G)
                    : arithmetic(I, X.Word, Y.Word, G));
  }
  switch (I.getOpcode()) {
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::Trunc: {
    WordId X = Get(I.getOperand(0)).Word;
    if (X == NoWord)
      return {};
    return word(G.resize(X, I.getType()->getIntegerBitWidth(),
                         I.getOpcode() == Instruction::SExt));
  }
  case Instruction::Select: {
    WordId Bit = Get(I.getOperand(0)).Word;
    if (Bit == NoWord)
      return {};
    if (const APInt *Value = G.constantOf(Bit))
      return Get(I.getOperand(Value->isOne() ? 1 : 2));
    WordId X = Get(I.getOperand(1)).Word, Y = Get(I.getOperand(2)).Word;
    if (X == NoWord || Y == NoWord || !I.getType()->isIntegerTy())
      return {};
    return word(choose(G, Bit, X, Y));
  }
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
    return I.getType()->isIntegerTy(16) ? Get(I.getOperand(0)) : Content();
  case Instruction::GetElementPtr:
    return step(cast<GEPOperator>(I), Get, G, Layout);
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return pairOperation(I, Get);
  case Instruction::Freeze: {
    Content X = Get(I.getOperand(0));
    bool Fixed =
        I.getType()->isIntegerTy() && X.Word != NoWord && G.constantOf(X.Word);
    return Fixed ? X : Content();
  }
  default:
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call ? intrinsic(*Call, Get, G) : Content();
  }
}
