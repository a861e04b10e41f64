// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordProof/WordGraph.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;

WordId WordGraph::constant(const APInt &Value) {
  auto [Entry, IsNew] = Constants.try_emplace(Value, Words.size());
  if (IsNew) {
    Word W;
    W.Values.fill(Value);
    Words.push_back(std::move(W));
  }
  return Entry->second;
}

WordId WordGraph::input(unsigned Bits) {
  Word W;
  W.What = Op::Input;
  W.On = Word::Inputs;
  for (unsigned S = 0; S < SampleCount; ++S) {
    // The last sample is nearly all ones, which brings out lost carries.
    unsigned Forced = S + 1 == SampleCount ? 0xfe : 0;
    APInt Value(alignTo(Bits, 8), 0);
    for (unsigned Low = 0; Low < Bits; Low += 8)
      Value.insertBits((Random() >> 12 & 0xff) | Forced, Low, 8);
    W.Values[S] = Value.trunc(Bits);
  }
  Words.push_back(std::move(W));
  return Words.size() - 1;
}

APInt WordGraph::compute(const Word &W, unsigned Bits, unsigned Sample) const {
  const APInt &X = Words[W.A].Values[Sample];
  const APInt &Y = W.B == NoWord ? X : Words[W.B].Values[Sample];
  switch (W.What) {
  case Op::Add:
    return X + Y;
  case Op::Sub:
    return X - Y;
  case Op::Mul:
    return X * Y;
  case Op::And:
    return X & Y;
  case Op::Or:
    return X | Y;
  case Op::Xor:
    return X ^ Y;
  case Op::Shl:
    return X.shl(Y);
  case Op::LShr:
    return X.lshr(Y);
  case Op::AShr:
    return X.ashr(Y);
  case Op::ZExt:
    return X.zext(Bits);
  case Op::SExt:
    return X.sext(Bits);
  case Op::Trunc:
    return X.trunc(Bits);
  case Op::Less:
    return APInt(1, X.ult(Y));
  case Op::Equal:
    return APInt(1, X == Y);
  case Op::Select:
    return X.isOne() ? Y : Words[W.C].Values[Sample];
  case Op::Constant:
  case Op::Input:
    break;
  }
  llvm_unreachable("a word with no operands");
}

WordId WordGraph::make(Op What, unsigned Bits, WordId A, WordId B, WordId C) {
  Word W{What, Word::Nothing, /*IsStep=*/false, A, B, C, Samples()};
  for (WordId Operand : W.operands())
    if (Operand != NoWord)
      W.On = std::max(W.On, Words[Operand].On);
  if (W.On == Word::Nothing)
    return constant(compute(W, Bits, 0));
  for (unsigned S = 0; S < SampleCount; ++S)
    W.Values[S] = compute(W, Bits, S);
  Words.push_back(std::move(W));
  return Words.size() - 1;
}

WordId WordGraph::binary(Op What, WordId A, WordId B) {
  assert(bits(A) == bits(B) && "operands of different widths");
  if (What == Op::Less)
    return make(What, 1, A, B);
  if (What != Op::Sub && constantOf(A))
    std::swap(A, B);
  if (What == Op::Equal)
    return make(What, 1, A, B);
  if (const APInt *Value = constantOf(B); Value && Value->isZero())
    return What == Op::Mul || What == Op::And ? B : A;
  if (const APInt *Value = constantOf(B);
      Value && Value->isAllOnes() && What == Op::And)
    return A;
  return make(What, bits(A), A, B);
}

WordId WordGraph::shift(Op What, WordId A, unsigned By) {
  assert(By < bits(A) && "shifts out every bit");
  return By ? make(What, bits(A), A, constant(bits(A), By)) : A;
}

WordId WordGraph::resize(WordId A, unsigned Bits, bool Signed) {
  if (Bits == bits(A))
    return A;
  return make(Bits < bits(A) ? Op::Trunc
              : Signed       ? Op::SExt
                             : Op::ZExt,
              Bits, A);
}

WordId WordGraph::select(WordId Bit, WordId IfSet, WordId IfClear) {
  if (const APInt *Value = constantOf(Bit))
    return Value->isOne() ? IfSet : IfClear;
  return IfSet == IfClear ? IfSet
                          : make(Op::Select, bits(IfSet), Bit, IfSet, IfClear);
}

WordId WordGraph::complement(WordId A) {
  return binary(Op::Xor, A, constant(APInt::getAllOnes(bits(A))));
}

WordId WordGraph::extract(WordId A, unsigned Low, unsigned Bits) {
  return resize(shift(Op::LShr, A, Low), Bits);
}

WordId WordGraph::like(const Word &Model,
                       const std::array<WordId, 3> &Operands) {
  auto [A, B, C] = Operands;
  if (Model.What == Op::Constant)
    return constant(Model.Values[0]);
  if (is_contained({Op::Add, Op::Mul, Op::And}, Model.What))
    return binary(Model.What, A, B);
  return make(Model.What, Model.bits(), A, B, C);
}

std::optional<Slice> WordGraph::sliceOf(WordId W, Word::Dependence On) const {
  constexpr unsigned MaxDepth = 8;
  unsigned Low = 0, Bits = bits(W);
  for (unsigned Depth = 0; Depth < MaxDepth; ++Depth) {
    const Word &N = Words[W];
    if (N.On != On || Low >= N.bits())
      break;
    Bits = std::min(Bits, N.bits() - Low);
    if (N.What == Op::Input || N.IsStep)
      return Slice{W, Low, Bits};
    if (N.What == Op::LShr) {
      Low += shiftOf(N);
    } else if (N.What == Op::And) {
      const APInt *Mask = constantOf(N.B);
      if (!Mask || !Mask->isMask() || Mask->countr_one() <= Low)
        break;
      Bits = std::min(Bits, Mask->countr_one() - Low);
    } else if (N.What != Op::ZExt && N.What != Op::Trunc) {
      break;
    }
    W = N.A;
  }
  return std::nullopt;
}
