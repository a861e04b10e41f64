// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/Facts.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

using Kind = Node::Kind;

char BlameError::ID;

static int bitsIn(Bytes Number) { return static_cast<int>(8 * Number.size()); }

Polynomial Facts::spelledOut(Bytes Number) const {
  Polynomial Sum;
  for (auto [I, Byte] : enumerate(Number))
    Sum += Nodes.value(Byte).scaled(8 * static_cast<int>(I));
  return Sum.collect();
}

Polynomial Facts::sumOfTerms(const Contract &Spec, OperandReader Read) {
  auto ValueOf = [&](const Operand &O) -> Polynomial {
    if (O.Where == Operand::Kind::Constant)
      return Dyadic::fromUnsigned(O.Value);
    return O.Signed ? Words.signedValue(Read(O)) : Words.value(Read(O));
  };
  Polynomial Total;
  for (const Term &T : Spec.Terms)
    Total += ValueOf(T.A) * (T.B ? ValueOf(*T.B) : 1) * (T.Negative ? -1 : 1);
  return Total;
}

Expected<Reduced> Facts::reduce(const Polynomial &P,
                                std::optional<int> ModulusBits) {
  size_t Budget = 2'000'000 + 32 * Nodes.size();
  std::optional<Reduced> R = Rules.reduce(P, ModulusBits, Budget);
  // The table of a dropped carry may have only rows that cannot occur, as when
  // a one-bit factor fills a byte. That leaves a product of other carries.
  std::vector<NodeId> Dropped = Words.takeTabulatedCarries();
  auto IsProduct = [](const PolyTerm &T) { return T.Vars.size() > 1; };
  if (R && ModulusBits && any_of(R->Rest, IsProduct) && firstNonzero(R->Rest) &&
      boundAsAtoms(Dropped))
    return reduce(P, ModulusBits);
  if (R)
    return std::move(*R);
  return createStringError("the terms of the arithmetic do not cancel");
}

/// Drops the tables of those of the \p Dropped carries that a cut proves zero.
bool Facts::boundAsAtoms(ArrayRef<NodeId> Dropped) {
  constexpr size_t MaxTries = 16;
  bool Any = false;
  for (NodeId Carry : Dropped.take_front(MaxTries))
    if (Carries.proveZero(Carry)) {
      Nodes.forgetTable(Carry);
      Any = true;
    }
  return Any;
}

const PolyTerm *Facts::firstNonzero(const Polynomial &P) {
  for (const PolyTerm &T : P) {
    auto IsZero = [&](Variable V) { return !Nodes[Circuit::nodeOf(V)].Max; };
    auto ProveZero = [&](Variable V) {
      return Carries.proveZero(Circuit::nodeOf(V));
    };
    if (none_of(T.Vars, IsZero) && none_of(T.Vars, ProveZero))
      return &T;
  }
  return nullptr;
}

Error Facts::blame(const PolyTerm &Left, StringRef Subject) const {
  const Node &N = Nodes[Left.Vars.empty() ? 0 : Circuit::nodeOf(Left.Vars[0])];
  auto At = [&](const char *Cause) {
    return make_error<BlameError>(N.Origin,
                                  (Subject + " is not proved: " + Cause).str());
  };
  switch (N.What) {
  case Kind::Constant:
    return createStringError(Subject + " is off by a constant");
  case Kind::Input:
    return createStringError(Subject + " is not proved: an operand's byte is "
                                       "missing or has the wrong weight");
  case Kind::Opaque:
    return At("it depends on a value here that is undefined or not modelled");
  case Kind::Carry:
    return At("the carry from this instruction is lost or misused");
  default:
    return At("part of this instruction's result is lost or misused");
  }
}

/// Proves that \p P is a multiple of the modulus, and returns that multiple.
Expected<Polynomial> Facts::proveMultiple(const Polynomial &P,
                                          std::optional<int> ModulusBits,
                                          StringRef Subject) {
  Expected<Reduced> R = reduce(P, ModulusBits);
  if (!R)
    return R.takeError();
  if (const PolyTerm *Left = firstNonzero(R->Rest))
    return blame(*Left, Subject);
  return std::move(R->Multiple);
}

Error Facts::proveClaim(Bytes Number, ArrayRef<Polynomial> Forms) {
  if (Forms.empty())
    return createStringError("a claim has no right-hand side");
  Polynomial Value = Words.value(Number);
  Expected<Polynomial> Excess =
      proveMultiple(Value - Forms[0], bitsIn(Number), "a claimed value");
  if (!Excess)
    return Excess.takeError();

  Range Gap = Words.bound(Value - Forms[0]), Bounds = Words.bound(Forms[0]);
  for (const Polynomial &Form : Forms.drop_front()) {
    if (Error E = proveMultiple(Form - Forms[0], std::nullopt,
                                "another form of a claim")
                      .takeError())
      return E;
    Gap = Gap.intersect(Words.bound(Value - Form));
    Bounds = Bounds.intersect(Words.bound(Form));
  }

  // A dropped carry is easier to eliminate as one atom than as its table.
  for (const PolyTerm &T : *Excess)
    if (!T.Vars.empty() && isBitVariable(T.Vars.front()))
      Nodes.forgetTable(Circuit::nodeOf(T.Vars.front()));

  // The only multiple of the modulus that is nearer to zero than it, is zero.
  Expected<Reduced> Zero = reduce(*Excess, std::nullopt);
  if (!Zero)
    return Zero.takeError();
  Dyadic Modulus = Dyadic::powerOfTwo(bitsIn(Number));
  if (!(-Modulus < Gap.Min && Gap.Max < Modulus) && firstNonzero(Zero->Rest))
    return createStringError("a claimed value may not fit its %zu bytes",
                             Number.size());
  Rules.addIdentity(Zero->Rest);
  // A table has rows that cannot occur, so the new bound says more.
  if (!Number.empty() && Bounds.Max < Modulus.scaled(-1))
    Nodes.forgetTable(Number.back());
  Words.recordEquality(Number, Forms[0], Bounds.Max);
  return Error::success();
}

Error Facts::proveResult(Bytes Result, const Polynomial &Total, unsigned Shift,
                         Bytes Below) {
  int Point = static_cast<int>(Shift);
  Bytes Whole = Below.take_front(Shift / 8);
  Polynomial Fraction = Words.value(Whole);
  if (Shift % 8 != 0 && Below.size() > Whole.size())
    Fraction +=
        Nodes.lowBits(Below[Whole.size()], Point % 8).scaled(bitsIn(Whole));
  Expected<Reduced> R =
      reduce(Total - Fraction - Words.value(Result).scaled(Point),
             Point + bitsIn(Result));
  if (!R)
    return R.takeError();

  // What is left may be the part that a callee shifted out. The result is right
  // if that and the fraction come to less than its lowest bit.
  constexpr size_t MaxShiftedOut = 256;
  Polynomial Unnamed;
  for (const PolyTerm &T : R->Rest) {
    Polynomial Single;
    Single.add(T);
    if (!firstNonzero(Single))
      continue;
    Unnamed.add(T);
    if (T.Coefficient.isMultipleOfPowerOfTwo(Point) ||
        Unnamed.size() > MaxShiftedOut)
      return blame(T, "the result");
  }
  if (Words.bound(Fraction + Unnamed).fitsUnsigned(Point))
    return Error::success();
  if (Unnamed.empty())
    return createStringError("the remainder may reach into the result");
  return blame(*Unnamed.begin(), "the result");
}

std::vector<NodeId> Facts::assumeResult(const Contract &Spec,
                                        OperandReader Read) {
  // Zeros that pad the factors of a lone product from below stay below it.
  bool Lone = Spec.Terms.size() == 1 && Spec.Terms[0].B && !Spec.Shift;
  auto Unpadded = [&](const Operand &O) {
    std::vector<NodeId> Number = Read(O);
    return Bytes(Number).drop_front(Lone ? lowZeros(Number) : 0).vec();
  };
  size_t Padding = 0;
  for (const Term &T : Spec.Terms)
    if (T.B)
      for (const Operand *O : {&T.A, &*T.B})
        if (O->Where != Operand::Kind::Constant) {
          std::vector<NodeId> Factor = Unpadded(*O);
          Padding += O->bytes() - Factor.size();
          Words.markMultipliedWhole(Factor);
        }
  std::vector<NodeId> Result(std::min<size_t>(Padding, Spec.Result.bytes()));
  unsigned Size = Spec.Result.bytes() - Result.size();
  if (Size == 0)
    return Result;

  Polynomial Total = sumOfTerms(Spec, Unpadded);
  int Shift = static_cast<int>(Spec.Shift), Bits = static_cast<int>(8 * Size);
  Range Bounds = Words.bound(Total);
  std::vector<NodeId> Below;
  for (int Left = Shift; Left > 0; Left -= 8)
    Below.push_back(Nodes.atom(Kind::Part, (1U << std::min(Left, 8)) - 1));
  Polynomial Value = (Total - Words.value(Below)).scaled(-Shift);
  Dyadic Max = Bounds.Max.scaled(-Shift);
  if (!Bounds.fitsUnsigned(Shift + Bits)) {
    Value -= Nodes.value(Nodes.atom(Kind::Integer)).scaled(Bits);
    Max = Dyadic::powerOfTwo(Bits) - 1;
  }

  append_range(Result, assumeNumber(Value, Size, Max));
  return Result;
}

std::vector<NodeId> Facts::assumeWithBorrow(Polynomial Total, unsigned Size,
                                            unsigned Owed) {
  int Bits = static_cast<int>(8 * Size), OwedBits = static_cast<int>(8 * Owed);
  Dyadic Max = Dyadic::powerOfTwo(Bits) - 1;
  // Result - 2^Bits Borrow is congruent to the total, and equal if it can be.
  Range Bounds = Words.bound(Total);
  Dyadic MostOwed = (Max - Bounds.Min).scaled(-Bits).floor();
  if (Max < Bounds.Max || !(MostOwed < Dyadic::powerOfTwo(OwedBits))) {
    Total -= Nodes.value(Nodes.atom(Kind::Integer)).scaled(Bits + OwedBits);
    MostOwed = Dyadic::powerOfTwo(OwedBits);
  }
  std::vector<NodeId> Borrow;
  for (int Weight = 0; Weight != OwedBits; Weight += 8)
    Borrow.push_back(
        Nodes.atom(Kind::Part, MostOwed.scaled(-Weight).clampToByte()));
  std::vector<NodeId> Result =
      assumeNumber(Total + Words.value(Borrow).scaled(Bits), Size, Max);
  append_range(Result, Borrow);
  return Result;
}

std::vector<NodeId> Facts::assumeNumber(const Polynomial &Value, unsigned Size,
                                        const Dyadic &Max) {
  assert(Size && !Max.isNegative() && "no such number");
  // The upper bytes are atoms, and the lowest is what they leave of the value.
  std::vector<NodeId> Result(Size);
  Polynomial Lowest = Value;
  for (unsigned I = 1; I != Size; ++I) {
    int Weight = static_cast<int>(8 * I);
    Result[I] = Nodes.atom(Kind::Part, Max.scaled(-Weight).clampToByte());
    Lowest -= Nodes.value(Result[I]).scaled(Weight);
  }
  Result[0] = Nodes.formula(std::move(Lowest), Max.clampToByte());
  Words.recordEquality(Result, Value, Max);
  return Result;
}
