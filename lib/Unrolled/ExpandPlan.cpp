// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unrolled/ExpandPlan.h"
#include "Unrolled/ExpandMontgomery.h"
#include "Unrolled/ExpandResidue.h"
#include "Unrolled/RowAdder.h"
#include "Unrolled/Schedule.h"
#include "Unrolled/Strategy.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace llvm;
using RowKind = SignedRow::Kind;

namespace {

/// Adds up the terms of a contract modulo 256^N.
class TermSum {
public:
  TermSum(Context &C, const Contract &Spec, Plan &Root)
      : C(C), B(C.B), Spec(Spec), Root(Root),
        N(divideCeil(Spec.Shift + Spec.Result.Bits, 8)) {}

  Number run();

private:
  ValueId signOf(ValueId TopByte);
  Number extended(const Operand &O, unsigned Length);
  void addAddends();
  bool subtractsBytes(const Term &T);
  Number product(const Term &T, Plan &Node, ColumnSum Addend,
                 bool Subtracts = false);

  Context &C;
  Builder &B;
  const Contract &Spec;
  Plan &Root;
  const unsigned N;
  ColumnSum Total;
  SmallVector<SignedRow, 2> Subtracted;
  SmallDenseMap<ValueId, ValueId> Signs;
};

} // namespace

ValueId TermSum::signOf(ValueId TopByte) {
  auto [At, IsNew] = Signs.try_emplace(TopByte);
  if (IsNew)
    At->second = B.signMask(TopByte);
  return At->second;
}

/// \p O, cut or sign-extended to \p Length bytes.
Number TermSum::extended(const Operand &O, unsigned Length) {
  Number Bytes = B.operand(O);
  if (Bytes.size() > Length)
    Bytes.resize(Length);
  else if (O.Signed && Bytes.size() < Length)
    Bytes.resize(Length, signOf(Bytes.back()));
  return Bytes;
}

void TermSum::addAddends() {
  APInt Constant(8 * N, 0);
  for (const Term &T : Spec.Terms) {
    if (T.B)
      continue;
    if (T.A.Where == Operand::Kind::Constant) {
      APInt Amount = T.A.Value.zextOrTrunc(8 * N);
      Constant += T.Negative ? -Amount : Amount;
    } else if (T.Negative) {
      Subtracted.push_back({RowKind::Subtract, 0, extended(T.A, N)});
    } else {
      Total.add(0, extended(T.A, N));
    }
  }
  Total.add(0, B.operand(Operand::constant(Constant)));
}

bool TermSum::subtractsBytes(const Term &T) {
  if (!Root[Knob::SubtractBytes] || std::max(T.A.bytes(), T.B->bytes()) > 8 ||
      ((T.A.Signed || T.B->Signed) && !Root[Knob::SignedMul]))
    return false;
  return all_of(seq(N), [&](unsigned Column) {
    ArrayRef<ValueId> Own = Total.at(Column);
    return Own.size() == 1 && B.max(Own[0]) == 255 && !B.isConstant(Own[0]) &&
           !is_contained(B.operand(T.A), Own[0]) &&
           !is_contained(B.operand(*T.B), Own[0]);
  });
}

Number TermSum::product(const Term &T, Plan &Node, ColumnSum Addend,
                        bool Subtracts) {
  Job J{B.operand(T.A), B.operand(*T.B), std::move(Addend), N};
  J.Subtracts = Subtracts;
  bool SignedA = T.A.Signed && J.A.size() < N,
       SignedB = T.B->Signed && J.B.size() < N;
  if ((SignedA || SignedB) && Root[Knob::SignedMul] &&
      std::max(J.A.size(), J.B.size()) <= 8) {
    J.SignedA = SignedA;
    J.SignedB = SignedB;
    RegMask Writable = Spec.Scratch;
    // These instructions need their operands in r16 to r23.
    for (Number *Bytes : {&J.A, &J.B})
      for (ValueId &V : *Bytes)
        if (const ByteValue &Input = B.value(V);
            Input.Origin == ByteValue::Kind::Register &&
            !(Writable & regMask(Input.Reg)) &&
            (Input.Reg < 16 || Input.Reg > 23))
          V = B.move(V);
    return multiply(C, Node, std::move(J), "product");
  }

  // With sign bits s and t, A B = a b - 256^|a| s B - 256^|b| t a.
  Number A = J.A;
  unsigned LengthB = J.B.size();
  ColumnSum Unsigned;
  Unsigned.add(0, multiply(C, Node, std::move(J), "product"));
  SmallVector<SignedRow, 2> Corrections;
  if (SignedA || SignedB)
    B.heading("corrections for the signs");
  if (SignedA)
    Corrections.push_back({RowKind::SubtractIf, unsigned(A.size()),
                           extended(*T.B, N - A.size()), signOf(A.back())});
  if (SignedB)
    Corrections.push_back(
        {RowKind::SubtractIf, LengthB, A, signOf(B.operand(*T.B).back())});
  return sumRows(B, Unsigned, N, Corrections);
}

Number TermSum::run() {
  addAddends();
  Root.Children.resize(
      count_if(Spec.Terms, [](const Term &T) { return T.B.has_value(); }));
  Plan *Node = Root.Children.data();
  for (const Term &T : Spec.Terms)
    if (T.B && !T.Negative)
      Total.add(0, product(T, *Node++, Total.take(0, N)));
  for (const Term &T : Spec.Terms)
    if (T.B && T.Negative && subtractsBytes(T)) {
      Total.add(0, product(T, *Node++, Total.take(0, N), /*Subtracts=*/true));
    } else if (T.B && T.Negative) {
      Subtracted.push_back(
          {RowKind::Subtract, 0, product(T, *Node++, ColumnSum())});
      sumRows(B, Total, N, Subtracted);
      Subtracted.clear();
    }
  Number Bytes = sumRows(B, Total, N, Subtracted);
  Bytes.resize(N, Zero);
  return Bytes;
}

/// Shifts \p Bytes right by \p Bits, from 1 to 7, leaving one byte fewer.
static Number shiftBits(Builder &B, Number Bytes, unsigned Bits) {
  if (Bits >= 4) {
    for (; Bits < 8; ++Bits)
      Bytes = doubled(B, Bytes, Bytes.size());
    Bytes.erase(Bytes.begin());
    return Bytes;
  }
  for (; Bits; --Bits) {
    bool Carry = false;
    for (ValueId &V : reverse(Bytes))
      if (V != Zero || Carry)
        V = B.apply(std::exchange(Carry, true) ? Opcode::Ror : Opcode::Lsr, V);
  }
  Bytes.pop_back();
  return Bytes;
}

/// For each result byte, the operation after the last read of an input that
/// may lie in its place.
static std::vector<unsigned> afterLastReads(const Program &P,
                                            const Contract &Spec) {
  std::vector<unsigned> After(P.Result.size());
  unsigned AfterAny = 0;
  for (auto [I, Op] : enumerate(P.Ops))
    for (ValueId V : {Op.A, Op.B}) {
      if (V == NoValue || P.Values[V].Origin != ByteValue::Kind::Memory)
        continue;
      const ByteValue &Input = P.Values[V];
      if (const auto *R = Spec.as<Reduction>();
          R && Input.Reg == R->Modulus.Reg)
        continue;
      if (Spec.MayOverlap)
        AfterAny = I + 1;
      else if (unsigned Byte = Input.Offset - Spec.Result.Offset;
               (Spec.InPlace || Input.Reg == Spec.Result.Reg) &&
               Byte < After.size())
        After[Byte] = I + 1;
    }
  for (unsigned &Each : After)
    Each = std::max(Each, AfterAny);
  return After;
}

/// Stores each result byte as soon as it exists and its place is free. Returns
/// the operation from which all places are.
static unsigned insertStores(Program &P, const Contract &Spec) {
  std::vector<unsigned> Earliest = afterLastReads(P, Spec);
  std::vector<int> DefinedAt(P.Values.size(), int(P.Ops.size()) - 1);
  for (auto [I, Op] : enumerate(P.Ops))
    for (ValueId V : {Op.Def, Op.Def2})
      if (V != NoValue)
        DefinedAt[V] = int(I);
  SmallVector<std::pair<unsigned, unsigned>, 64> Stores;
  for (auto [I, V] : enumerate(P.Result))
    Stores.emplace_back(std::max<unsigned>(DefinedAt[V] + 1, Earliest[I]), I);
  sort(Stores);

  std::vector<ByteOp> Ops;
  Ops.reserve(P.Ops.size() + Stores.size());
  unsigned Copied = 0;
  for (auto [Before, Index] : Stores) {
    Ops.insert(Ops.end(), P.Ops.begin() + Copied, P.Ops.begin() + Before);
    Copied = Before;
    ByteOp Store{ByteOp::Kind::Store};
    Store.Policy = Ops.empty() ? 0 : Ops.back().Policy;
    Store.A = P.Result[Index];
    Store.Imm = int(Index);
    Ops.push_back(Store);
  }
  Ops.insert(Ops.end(), P.Ops.begin() + Copied, P.Ops.end());
  P.Ops = std::move(Ops);
  unsigned AllFree = *max_element(Earliest);
  return AllFree +
         count_if(Stores, [&](auto Store) { return Store.first < AllFree; });
}

Expansion karat::expand(const Contract &Spec, Plan &Root,
                        const Planner &Defaults, Tricks Allowed,
                        bool Annotate) {
  assert(canUnroll(Spec) && !Spec.LengthReg && "no plan expresses this");
  Expansion Out;
  Program &P = Out.Ops;
  Builder B(P, Annotate);
  Root.Kind = Form::Sum;
  P.Policies[0] = inherit(Policy(), Root);
  Context C{B, Defaults, Allowed, Spec.Time, false, {}};
  Number Total = Spec.as<Reduction>()
                     ? reduceMontgomery(C, Spec, *Spec.as<Reduction>(), Root)
                 : Spec.as<Residue>()
                     ? reduceToResidue(C, Spec, *Spec.as<Residue>(), Root)
                     : TermSum(C, Spec, Root).run();

  // A hint cannot name a constant.
  for (ValueId &V :
       MutableArrayRef(Total).take_front(divideCeil(Spec.Shift, 8)))
    if (V != Zero && B.isConstant(V))
      V = B.move(V);
  P.Remainder.assign(Total.begin(), Total.begin() + divideCeil(Spec.Shift, 8));
  P.Result.assign(Total.begin() + Spec.Shift / 8, Total.end());
  if (Spec.Shift % 8) {
    B.heading("shift");
    P.Result = shiftBits(B, P.Result, Spec.Shift % 8);
  }
  if (Spec.Result.Where == Operand::Kind::Memory) {
    // An input that is a result byte as it stands is read before any write too.
    for (ValueId &V : P.Result)
      if (B.value(V).Origin == ByteValue::Kind::Memory)
        V = B.move(V);
    Out.ScratchFrom = insertStores(P, Spec);
  }
  return Out;
}
