// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/Circuit.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

using Kind = Node::Kind;

static uint8_t clampToByte(unsigned Value) {
  return std::min<unsigned>(Value, UINT8_MAX);
}

/// The node that a table merely repeats, if there is one.
static std::optional<NodeId> trivialNode(const std::optional<TruthTable> &T) {
  if (T && T->Bits.empty())
    return T->Values[0];
  if (T && T->Bits.size() == 1 && T->Values[0] == 0 && T->Values[1] == 1)
    return T->Bits[0];
  return std::nullopt;
}

Circuit::Circuit(bool GuessSigns) : Tables(1), GuessSigns(GuessSigns) {
  for (unsigned Value = 0; Value <= UINT8_MAX; ++Value)
    append({Kind::Constant, static_cast<uint8_t>(Value)});
}

NodeId Circuit::append(Node N) {
  N.IsBit = N.What != Kind::Integer && N.Max <= 1;
  N.Origin = Origin;
  Nodes.push_back(N);
  return Nodes.size() - 1;
}

NodeId Circuit::append(Node N, std::optional<TruthTable> Table) {
  if (Table) {
    N.Max = std::min(N.Max, *max_element(Table->Values));
    N.Table = Tables.size();
    Tables.push_back(std::move(*Table));
  }
  return append(N);
}

NodeId Circuit::atom(Kind What, uint8_t Max) {
  return Max ? append({What, Max}) : 0;
}

NodeId Circuit::formula(Polynomial P, unsigned Max) {
  Formulas.push_back(std::move(P));
  return append({Kind::Formula, clampToByte(Max), false,
                 static_cast<NodeId>(Formulas.size() - 1)});
}

void Circuit::forgetTable(NodeId Id) {
  Node &N = Nodes[Id];
  if (N.What == Kind::Tabulated && !N.IsBit)
    return;
  N.Table = 0;
  if (N.What == Kind::Tabulated)
    N.What = Kind::Part;
}

bool Circuit::hasTable(NodeId N) const {
  return isConstant(N) || Nodes[N].Table || Nodes[N].IsBit;
}

TruthTable Circuit::tableOf(NodeId N) const {
  if (isConstant(N))
    return {{}, {static_cast<uint8_t>(N)}};
  return Nodes[N].Table ? Tables[Nodes[N].Table] : TruthTable{{N}, {0, 1}};
}

std::optional<TruthTable> Circuit::tabulate(TruthTable::Function F, NodeId A,
                                            NodeId B, NodeId C) const {
  if (isConstant(A | B | C))
    return tableOf(F(A, B, C) & UINT8_MAX);
  if (!hasTable(A) || !hasTable(B) || !hasTable(C))
    return std::nullopt;
  return TruthTable::apply(F, tableOf(A), tableOf(B), tableOf(C));
}

std::optional<NodeId> Circuit::fold(TruthTable::Function F, NodeId A, NodeId B,
                                    NodeId C) {
  std::optional<TruthTable> T = tabulate(F, A, B, C);
  if (!T)
    return std::nullopt;
  if (std::optional<NodeId> Same = trivialNode(T))
    return Same;
  return append({Kind::Tabulated}, std::move(T));
}

/// A signed carry must keep its table, or its sign extension would not be known
/// as a mask. So when it meets a small count that has too many bits or no
/// table, the count is written anew in binary.
void Circuit::makeRoom(NodeId &A, NodeId &B, NodeId Carry) {
  constexpr unsigned MaxCount = 31;
  NodeId &Count = Nodes[A].Max < Nodes[B].Max ? A : B;
  NodeId Signed = &Count == &A ? B : A;
  unsigned Max = Nodes[Count].Max;
  if (!GuessSigns || !Nodes[Signed].Table || Nodes[Signed].Max < 0x80 ||
      isConstant(Count) || Max < 2 || Max > MaxCount)
    return;
  unsigned Width = Log2_32(Max) + 1;
  size_t Taken = tableOf(Signed).Bits.size() + tableOf(Carry).Bits.size();
  if (Taken + Width > TruthTable::MaxBits ||
      tabulate([](unsigned, unsigned, unsigned) { return 0; }, A, B, Carry))
    return;

  GuessedSigns = true;
  // The lowest digit is what the others leave, and so the newest.
  TruthTable Binary;
  Polynomial Lowest = value(Count);
  for (int Digit = 1; Digit != static_cast<int>(Width); ++Digit) {
    Binary.Bits.push_back(atom(Kind::Part, 1));
    Lowest -= value(Binary.Bits.back()).scaled(Digit);
  }
  Binary.Bits.push_back(formula(std::move(Lowest), 1));
  for (unsigned Row = 0; Row != 1U << Width; ++Row)
    Binary.Values.push_back((Row << 1 | Row >> (Width - 1)) % (1U << Width));
  Count = append({Kind::Tabulated}, std::move(Binary));
}

/// If there is no room, the carry out of \p Signed plus or minus \p Count is at
/// least known to be zero on the rows of the table where the largest count
/// gives none.
std::optional<NodeId> Circuit::guardedCarry(NodeId Signed, NodeId Count,
                                            NodeId Carry, bool Subtract) {
  unsigned Most = Nodes[Count].Max + Nodes[Carry].Max;
  if (!GuessSigns || !Nodes[Signed].Table || Nodes[Signed].Max < 0x80 ||
      Most >= 0x80)
    return std::nullopt;
  GuessedSigns = true;
  auto Possible = [&](unsigned X, unsigned Free, unsigned) {
    return Free && (Subtract ? X < Most : X + Most > UINT8_MAX);
  };
  return fold(Possible, Signed, atom(Kind::Part, 1));
}

NodePair Circuit::add(NodeId A, NodeId B, NodeId Carry) {
  if (!Carry && (!A || !B))
    return {A | B, 0};
  makeRoom(A, B, Carry);
  if (A != B || Carry)
    return makeSum(A, B, Carry);
  auto [It, IsNew] = Doubles.try_emplace(A);
  if (IsNew)
    It->second = makeSum(A, A, 0);
  return It->second;
}

NodePair Circuit::makeSum(NodeId A, NodeId B, NodeId Carry) {
  auto Total = [](unsigned X, unsigned Y, unsigned Z) { return X + Y + Z; };
  auto Overflow = [](unsigned X, unsigned Y, unsigned Z) {
    return (X + Y + Z) >> 8;
  };
  std::optional<TruthTable> Table = tabulate(Total, A, B, Carry);
  unsigned Max = Nodes[A].Max + Nodes[B].Max + Nodes[Carry].Max;
  if (std::optional<NodeId> Same = trivialNode(Table))
    if (std::optional<NodeId> Out = fold(Overflow, A, B, Carry))
      return {*Same, *Out};

  // A sum stays an adder even when it has a table, so that cuts pass through.
  NodeId Out = 0;
  if (Max > UINT8_MAX) {
    std::optional<TruthTable> OutTable = tabulate(Overflow, A, B, Carry);
    std::optional<NodeId> Known = trivialNode(OutTable);
    // A carry that runs on through 255 is the same bit, as sign extension
    // needs.
    if (Known && !isConstant(*Known) && A != B) {
      GuessedSigns = true;
      if (!GuessSigns) {
        Known.reset();
        OutTable.reset();
      }
    }
    if (!Known && A == B)
      Known = knownTopBit(A);
    for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)})
      if (!Known && !OutTable)
        Known = guardedCarry(X, Y, Carry, /*Subtract=*/false);
    Out = Known ? *Known : append({Kind::Carry, 1}, std::move(OutTable));
    if (A == B)
      TopBits[A] = Out;
  }
  if (A == B)
    Max = std::min(Max, 254U + Nodes[Carry].Max);
  return {append({Kind::Sum, clampToByte(Max), false, A, B, Carry, Out},
                 std::move(Table)),
          Out};
}

NodePair Circuit::subtract(NodeId A, NodeId B, NodeId Borrow) {
  if (!B && !Borrow)
    return {A, 0};
  if (A == B)
    return {select(Borrow, UINT8_MAX, 0), Borrow};
  makeRoom(A, B, Borrow);
  auto Rest = [](unsigned X, unsigned Y, unsigned Z) { return X - Y - Z; };
  auto Underflow = [](unsigned X, unsigned Y, unsigned Z) { return X < Y + Z; };
  std::optional<TruthTable> Table = tabulate(Rest, A, B, Borrow);
  if (std::optional<NodeId> Same = trivialNode(Table))
    if (std::optional<NodeId> Out = fold(Underflow, A, B, Borrow))
      return {*Same, *Out};

  auto [It, IsNew] = Differences.try_emplace({A, B, Borrow});
  if (IsNew) {
    bool Fits = isConstant(A) && A >= NodeId{Nodes[B].Max} + Nodes[Borrow].Max;
    std::optional<NodeId> Out = Fits ? 0 : fold(Underflow, A, B, Borrow);
    if (!Out)
      Out = guardedCarry(A, B, Borrow, /*Subtract=*/true);
    if (!Out)
      Out = atom(Kind::Part, 1);
    uint8_t Max = Fits ? A : UINT8_MAX;
    It->second = {append({Kind::Difference, Max, false, A, B, Borrow, *Out},
                         std::move(Table)),
                  *Out};
  }
  return It->second;
}

NodePair Circuit::multiply(NodeId A, bool ASigned, NodeId B, bool BSigned) {
  auto Product = [&](unsigned X, unsigned Y, unsigned) -> unsigned {
    return (ASigned ? SignExtend32<8>(X) : X) *
           (BSigned ? SignExtend32<8>(Y) : Y);
  };
  auto Upper = [&](unsigned X, unsigned Y, unsigned) {
    return Product(X, Y, 0) >> 8;
  };
  if (!A || !B)
    return {0, 0};
  if (std::optional<NodeId> Low = fold(Product, A, B))
    if (std::optional<NodeId> High = fold(Upper, A, B))
      return {*Low, *High};

  NodeId ASign = ASigned ? bit(A, 7) : 0, BSign = BSigned ? bit(B, 7) : 0;
  if (ASign || BSign) {
    // A signed square is at most 0x4000.
    bool Square = A == B && ASigned == BSigned;
    NodeId High = atom(Kind::Part, Square ? 0x40 : UINT8_MAX);
    NodeId Sign = bit(High, 7);
    Polynomial Whole = (value(A) - value(ASign).scaled(8)) *
                       (value(B) - value(BSign).scaled(8));
    return {formula(Whole - value(High).scaled(8) + value(Sign).scaled(16),
                    UINT8_MAX),
            High};
  }
  if (A == 1 || B == 1)
    return {A == 1 ? B : A, 0};
  // No square is above 249 modulo 256.
  unsigned Max = Nodes[A].Max * Nodes[B].Max;
  uint8_t LowMax = std::min(Max, A == B ? 249U : 255U);
  // The low zeros of a constant factor stay zeros.
  for (NodeId Factor : {A, B})
    if (isConstant(Factor))
      LowMax &= -(1U << countr_zero(Factor));
  NodeId High = atom(Kind::High, Max >> 8);
  return {append({Kind::Low, LowMax, false, A, B, 0, High}), High};
}

NodePair Circuit::halve(NodeId A) {
  if (std::optional<NodeId> Half =
          fold([](unsigned X, unsigned, unsigned) { return X >> 1; }, A))
    return {*Half, bit(A, 0)};
  // A byte that was doubled some times comes back without as many top bits.
  Polynomial Lost;
  for (NodeId Doubled = A, Even = A;
       !Halves.contains(Even) && Nodes[Doubled].What == Kind::Sum &&
       Nodes[Doubled].A == Nodes[Doubled].B && !Nodes[Doubled].C &&
       Nodes[Even].Max > 1;
       Doubled = Nodes[Doubled].A) {
    Lost = Lost.scaled(-1) + value(Nodes[Doubled].Out).scaled(7);
    const NodeId Half =
        formula(value(Nodes[Doubled].A) - Lost, Nodes[Even].Max / 2);
    Halves[std::exchange(Even, Half)] = {Half, 0};
  }
  auto [It, IsNew] = Halves.try_emplace(A);
  if (IsNew) {
    NodeId Half = atom(Kind::Part, Nodes[A].Max / 2);
    It->second = {Half, formula(value(A) - value(Half).scaled(1), 1)};
  }
  return It->second;
}

NodePair Circuit::shiftRight(NodeId A, NodeId TopBit) {
  auto [Half, Out] = halve(A);
  std::optional<NodeId> Result = Half;
  if (TopBit)
    Result = fold([](unsigned X, unsigned Y, unsigned) { return X | Y << 7; },
                  Half, TopBit);
  if (!Result) {
    Result =
        formula(value(Half) + value(TopBit).scaled(7), Nodes[Half].Max + 128);
    TopBits[*Result] = TopBit;
  }
  ShiftedRight[A] = *Result;
  return {*Result, Out};
}

Polynomial Circuit::lowBits(NodeId A, int Count) {
  Polynomial Bits;
  if (ShiftedRight.contains(A)) {
    for (int I = 0; I != Count; ++I) {
      auto [Half, Out] = halve(A);
      Bits += value(Out).scaled(I);
      A = ShiftedRight.lookup_or(A, Half);
    }
    return Bits;
  }
  int Places = 8 - Count;
  for (int I = 0; I != Places; ++I)
    A = add(A, A, 0).Low;
  if (!isConstant(A))
    limit(A, 256 - (1 << Places));
  return value(A).scaled(-Places);
}

NodeId Circuit::select(NodeId Bit, NodeId IfSet, NodeId IfClear) {
  if (isConstant(Bit) || IfSet == IfClear)
    return Bit ? IfSet : IfClear;
  auto [It, IsNew] = Selects.try_emplace({Bit, IfSet, IfClear});
  if (!IsNew)
    return It->second;
  if (std::optional<NodeId> Folded =
          fold([](unsigned S, unsigned X, unsigned Y) { return S ? X : Y; },
               Bit, IfSet, IfClear))
    return It->second = *Folded;
  return It->second = formula(value(IfClear) +
                                  value(Bit) * (value(IfSet) - value(IfClear)),
                              std::max(Nodes[IfSet].Max, Nodes[IfClear].Max));
}

/// The bit s for which \p N is 255 s, if it is such a mask.
std::optional<NodeId> Circuit::maskBit(NodeId N) {
  if (!hasTable(N) || any_of(tableOf(N).Values, [](uint8_t Value) {
        return Value != 0 && Value != UINT8_MAX;
      }))
    return std::nullopt;
  return bit(N, 7);
}

NodeId Circuit::andConstant(NodeId A, uint8_t Mask) {
  // Name the low bits only: either those that stay or those that go.
  bool KeepsTop = Mask > 0x80;
  Polynomial Bits;
  for (unsigned Number = 0; Number != 8; ++Number)
    if (((Mask >> Number & 1) != 0) != KeepsTop)
      Bits += value(bit(A, Number)).scaled(static_cast<int>(Number));
  return formula(KeepsTop ? value(A) - Bits : Bits,
                 std::min(Mask, Nodes[A].Max));
}

NodeId Circuit::bitAnd(NodeId A, NodeId B) {
  if (A == B)
    return A;
  if (std::optional<NodeId> Folded =
          fold([](unsigned X, unsigned Y, unsigned) { return X & Y; }, A, B))
    return *Folded;
  for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)}) {
    if (std::optional<NodeId> Bit = maskBit(Y))
      return select(*Bit, X, 0);
    if (Y == 1 || Y == 0x80)
      return select(bit(X, Log2_32(Y)), Y, 0);
    if (Y == 0x7f)
      return formula(value(X) - value(bit(X, 7)).scaled(7), Y);
    if (isConstant(Y))
      return andConstant(X, Y);
  }
  return atom(Kind::Opaque, std::min(Nodes[A].Max, Nodes[B].Max));
}

NodeId Circuit::bitOr(NodeId A, NodeId B) {
  if (A == B)
    return A;
  if (std::optional<NodeId> Folded =
          fold([](unsigned X, unsigned Y, unsigned) { return X | Y; }, A, B))
    return *Folded;
  for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)})
    if (std::optional<NodeId> Bit = maskBit(Y))
      return select(*Bit, UINT8_MAX, X);
  NodeId Both = bitAnd(A, B);
  return formula(value(A) + value(B) - value(Both),
                 Nodes[A].Max + Nodes[B].Max);
}

NodeId Circuit::bitXor(NodeId A, NodeId B) {
  if (A == B)
    return 0;
  if (std::optional<NodeId> Folded =
          fold([](unsigned X, unsigned Y, unsigned) { return X ^ Y; }, A, B))
    return *Folded;
  for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)})
    if (std::optional<NodeId> Bit = maskBit(Y))
      return select(*Bit, complement(X), X);
  NodeId Both = bitAnd(A, B);
  return formula(value(A) + value(B) - value(Both).scaled(1),
                 Nodes[A].Max + Nodes[B].Max);
}

std::optional<NodeId> Circuit::knownTopBit(NodeId A) const {
  auto It = TopBits.find(A);
  return It == TopBits.end() ? std::nullopt : std::optional(It->second);
}

NodeId Circuit::bit(NodeId A, unsigned Number) {
  if (std::optional<NodeId> Folded = fold(
          [&](unsigned X, unsigned, unsigned) { return X >> Number & 1; }, A))
    return *Folded;
  if (std::optional<NodeId> Known = Number == 7 ? knownTopBit(A) : std::nullopt)
    return *Known;
  if (Nodes[A].Max >> Number == 0)
    return 0;
  if (Number == 7)
    return TopBits[A] = atom(Kind::Part, 1);
  return Number == 0 ? halve(A).Out : bit(halve(A).Low, Number - 1);
}

NodeId Circuit::withBit(NodeId A, unsigned Number, NodeId Bit) {
  auto Insert = [&](unsigned X, unsigned Y, unsigned) {
    return (X & ~(1U << Number)) | Y << Number;
  };
  if (std::optional<NodeId> Folded = fold(Insert, A, Bit))
    return *Folded;
  NodeId Old = bit(A, Number);
  NodeId Result = formula(
      value(A) + (value(Bit) - value(Old)).scaled(static_cast<int>(Number)),
      Nodes[A].Max + (1U << Number));
  if (Number == 7)
    TopBits[Result] = Bit;
  return Result;
}

NodeId Circuit::isZero(NodeId A) {
  std::optional<NodeId> Folded =
      fold([](unsigned X, unsigned, unsigned) { return X == 0; }, A);
  return Folded ? *Folded : atom(Kind::Opaque, 1);
}

Polynomial Circuit::value(NodeId N) const {
  return isConstant(N) ? Polynomial(N) : Polynomial::variable(variable(N));
}

bool Circuit::isDefined(NodeId N) const {
  return Nodes[N].What >= Kind::Sum || Nodes[N].Table;
}

Polynomial Circuit::definition(NodeId Id) const {
  const Node &N = Nodes[Id];
  Polynomial P;
  auto Add = [&](NodeId Part, int64_t Weight) {
    if (isConstant(Part))
      P.add({{}, Weight * Part});
    else
      P.add({{variable(Part)}, Weight});
  };
  switch (N.What) {
  case Kind::Sum:
  case Kind::Difference: {
    int64_t Sign = N.What == Kind::Sum ? 1 : -1;
    Add(N.A, 1);
    Add(N.B, Sign);
    Add(N.C, Sign);
    Add(N.Out, -256 * Sign);
    return P;
  }
  case Kind::Low:
    P = value(N.A) * value(N.B);
    Add(N.Out, -256);
    return P;
  case Kind::Formula:
    return Formulas[N.A];
  default:
    assert(N.Table && "an atom has no definition");
    const TruthTable &T = Tables[N.Table];
    for (auto [Subset, Coefficient] : enumerate(T.coefficients())) {
      Monomial M;
      for (unsigned I = T.Bits.size(); I-- != 0;)
        if (Subset >> I & 1)
          M.push_back(variable(T.Bits[I]));
      P.add({std::move(M), Coefficient});
    }
    return P;
  }
}
