// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Small multiplications, a byte product at a time. A product takes two cycles
// and its two bytes an addition each. The art is to spend only one cycle more:
// on parking it in a register pair, or on the `adc` that ends its carry chain.
// A chain may end where the bytes that can flow into its last addition are too
// small to overflow it, which the high byte of a parked product often is.

#include "Unrolled/RowAdder.h"
#include "Unrolled/Strategy.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

namespace {

/// Out = X + Y + Carry in one column.
struct Addition {
  unsigned Column;
  ValueId X, Y, Out;
  bool Carry;
};

/// A product whose bytes are Low and High, in Column and the next.
struct Product {
  unsigned Column;
  ValueId Low, High;
  unsigned Max;
};

class LeafSum {
public:
  LeafSum(Builder &B, ColumnSum Start, unsigned N, bool Subtracts);

  void step(ValueId X, bool SignedX, ValueId Y, bool SignedY, unsigned Column,
            unsigned Flags);
  Number finish();

private:
  ValueId add(ValueId X, ValueId Y, bool Carry);
  void subtractSign(unsigned Column);
  void park(Product P);
  void parkMasked(ValueId X, ValueId Bit, unsigned Column);
  unsigned reachDown(unsigned Column) const;
  bool mergeBelow(unsigned Begin, unsigned End);
  Product addThrough(Product P);
  void addProduct(Product P, unsigned Flags);
  void carryOn(unsigned Column, bool Carry, bool Merge);
  bool flushLowest();

  bool addInto(unsigned Column, unsigned Index, ValueId Y, bool Carry);
  bool mergeTwo(unsigned Column, bool Carry);
  bool mayCarry(unsigned Column, ValueId X, ValueId Y, bool Carry) const;
  bool boundedByAllSources(unsigned Column) const;
  bool boundedByOwnChains(const Addition &Last) const;
  void addSource(const Product &P);

  Builder &B;
  ColumnSum Bytes;
  const unsigned N;

  /// In c - p = ~(~c + p), the bytes that stand for their complements. To add
  /// to
  /// one is to subtract from it, with the same carry.
  SmallDenseSet<ValueId, 16> Minuends;
  /// All additions so far; the current chain starts at ChainBegin.
  SmallVector<Addition, 64> Additions;
  unsigned ChainBegin = 0;
  /// A chain [Begin, End) of Additions, and the byte that it has ended in.
  struct EndedChain {
    unsigned Begin, End;
    ValueId Top;
  };
  SmallVector<EndedChain, 24> Ended;
  SmallVector<Product, 24> Products;
  /// 255 times each operand byte that is a single bit.
  SmallDenseMap<ValueId, ValueId, 2> Masks;
  /// For each column, the most that came in as whole products, as their low
  /// bytes alone, and as single bytes.
  struct Sources {
    unsigned Whole = 0, LowBytes = 0, Single = 0;
  };
  SmallVector<Sources, 24> Inflow;
};

} // namespace

LeafSum::LeafSum(Builder &B, ColumnSum Start, unsigned N, bool Subtracts)
    : B(B), Bytes(std::move(Start)), N(N), Inflow(N) {
  Bytes[N];
  for (unsigned Column = 0; Column < N; ++Column)
    for (ValueId V : Bytes[Column]) {
      Inflow[Column].Single += B.max(V);
      if (Subtracts)
        Minuends.insert(V);
    }
}

ValueId LeafSum::add(ValueId X, ValueId Y, bool Carry) {
  if (Minuends.contains(Y))
    std::swap(X, Y);
  return Minuends.contains(X) ? *Minuends.insert(B.subtract(X, Y, Carry)).first
                              : B.add(X, Y, Carry);
}

/// Whether all that has entered up to \p Column is too little to carry out.
bool LeafSum::boundedByAllSources(unsigned Column) const {
  unsigned Own = Inflow[Column].LowBytes + Inflow[Column].Single;
  if (Own > 255)
    return false;
  uint64_t Carry = 0;
  for (const Sources &S : ArrayRef(Inflow).take_front(Column))
    Carry = (Carry + S.Whole + S.Single) >> 8;
  return Carry + Own <= 255;
}

/// The same for what enters the last few columns of the current chain, with
/// \p Last, and of the earlier chains that ended in the same byte.
bool LeafSum::boundedByOwnChains(const Addition &Last) const {
  constexpr unsigned MaxDepth = 5;
  SmallVector<const Addition *, 24> Group{&Last};
  auto Include = [&](unsigned Begin, unsigned End) {
    for (unsigned I = Begin; I < End; ++I)
      if (Additions[I].Column + MaxDepth >= Last.Column)
        Group.push_back(&Additions[I]);
  };
  for (const EndedChain &Chain : Ended)
    if (Chain.Top == Last.X)
      Include(Chain.Begin, Chain.End);
  if (Group.size() == 1)
    return false;
  Include(ChainBegin, Additions.size());

  uint64_t Total = 0;
  SmallVector<ValueId, 8> Above, Here;
  for (unsigned Depth = 0; Depth <= std::min(MaxDepth, Last.Column); ++Depth) {
    // Total is in units of this column.
    unsigned Column = Last.Column - Depth, Carries = 0;
    Total <<= 8;
    Here.clear();
    for (const Addition *A : Group) {
      if (A->Column != Column)
        continue;
      Carries += A->Carry;
      for (ValueId V : {A->X, A->Y})
        if (V != Zero &&
            none_of(Group, [&](const Addition *O) { return O->Out == V; })) {
          Total += B.max(V);
          Here.push_back(V);
        }
    }
    for (const Product &P : Products)
      if (P.Column == Column && is_contained(Here, P.Low) &&
          is_contained(Above, P.High))
        Total -= B.max(P.Low) + 256 * B.max(P.High) - P.Max;
    uint64_t Limit = uint64_t{256} << 8 * Depth;
    // Lower columns can only add to Total.
    if (Total + Carries < Limit || Total >= Limit)
      return Total < Limit;
    std::swap(Above, Here);
  }
  return false;
}

bool LeafSum::mayCarry(unsigned Column, ValueId X, ValueId Y,
                       bool Carry) const {
  // The prover follows such bounds through additions only.
  return Column + 1 < N && B.canOverflow(X, Y, Carry) &&
         (!Minuends.empty() ||
          (!boundedByAllSources(Column) &&
           !boundedByOwnChains({Column, X, Y, NoValue, Carry})));
}

/// Adds \p Y to byte \p Index of \p Column, or to zero if there is none.
/// Returns whether the chain goes on.
bool LeafSum::addInto(unsigned Column, unsigned Index, ValueId Y, bool Carry) {
  ColumnSum::Column &Waiting = Bytes[Column];
  if (Index >= Waiting.size())
    Index = Waiting.size(), Waiting.push_back(Zero);
  ValueId X = Waiting[Index];
  bool GoesOn = mayCarry(Column, X, Y, Carry);
  if (!Carry)
    ChainBegin = Additions.size();
  ValueId Out = Waiting[Index] =
      X == Zero && !Carry ? B.move(Y) : add(X, Y, Carry);
  Additions.push_back({Column, X, Y, Out, Carry});
  if (!GoesOn) {
    for (EndedChain &Chain : Ended)
      if (Chain.Top == X)
        Chain.Top = Out;
    Ended.push_back({ChainBegin, unsigned(Additions.size()), Out});
    ChainBegin = Additions.size();
  }
  return GoesOn;
}

/// Adds two bytes of \p Column: a pair that ends the chain, or the oldest.
bool LeafSum::mergeTwo(unsigned Column, bool Carry) {
  ColumnSum::Column &Waiting = Bytes[Column];
  unsigned Into = 0, From = 1;
  for (unsigned I = 0; I < Waiting.size(); ++I)
    for (unsigned J = I + 1; J < Waiting.size(); ++J)
      if (!B.canOverflow(Waiting[I], Waiting[J], Carry))
        Into = I, From = J;
  ValueId Y = Waiting[From];
  Waiting.erase(Waiting.begin() + From);
  return addInto(Column, Into, Y, Carry);
}

/// Takes a chain from \p Column to its end.
void LeafSum::carryOn(unsigned Column, bool Carry, bool Merge) {
  for (; Carry; ++Column) {
    ColumnSum::Column &Waiting = Bytes[Column];
    // The newest byte that can take the carry.
    unsigned Absorber = Waiting.size();
    while (Absorber && mayCarry(Column, Waiting[Absorber - 1], Zero, true))
      --Absorber;
    if (Waiting.size() >= 2 &&
        (Merge || !Absorber || !mayCarry(Column, Waiting[0], Waiting[1], true)))
      Carry = mergeTwo(Column, true);
    else
      Carry = addInto(Column, Absorber ? Absorber - 1 : 0, Zero, true);
  }
}

/// The start of the run of columns with two bytes that ends below \p Column.
unsigned LeafSum::reachDown(unsigned Column) const {
  while (Column && Bytes.at(Column - 1).size() >= 2)
    --Column;
  return Column;
}

bool LeafSum::mergeBelow(unsigned Begin, unsigned End) {
  bool Carry = false;
  for (unsigned Column = Begin; Column < End; ++Column)
    Carry = mergeTwo(Column, Carry);
  return Carry;
}

bool LeafSum::flushLowest() {
  for (unsigned Column = 0; Column < N; ++Column)
    if (Bytes[Column].size() >= 2) {
      carryOn(Column + 1, mergeTwo(Column, false), /*Merge=*/true);
      return true;
    }
  return false;
}

void LeafSum::park(Product P) {
  if (P.High == Zero) {
    Bytes[P.Column].push_back(B.move(P.Low));
    return;
  }
  std::tie(P.Low, P.High) = B.movePair(P.Low, P.High);
  Bytes[P.Column].push_back(P.Low);
  Bytes[P.Column + 1].push_back(P.High);
  Products.push_back(P);
}

/// A product with a single bit needs no `mul`, and takes one register.
void LeafSum::parkMasked(ValueId X, ValueId Bit, unsigned Column) {
  auto [At, IsNew] = Masks.try_emplace(Bit);
  if (IsNew)
    At->second = B.apply(Opcode::Neg, Bit);
  ValueId Masked = B.apply(Opcode::And, X, At->second);
  Bytes[Column].push_back(Masked);
  Inflow[Column].Single += B.max(Masked);
}

/// Ends a chain of waiting bytes in the product itself, which cannot overflow.
Product LeafSum::addThrough(Product P) {
  if (P.High == Zero || B.max(P.High) == 255 || Bytes[P.Column].empty())
    return P;
  bool Carry = mergeBelow(reachDown(P.Column), P.Column);
  ValueId Waiting = Bytes[P.Column].pop_back_val();
  bool GoesOn = B.canOverflow(P.Low, Waiting, Carry);
  P.Low = B.add(P.Low, Waiting, Carry);
  if (GoesOn)
    P.High = B.add(P.High, Zero, true);
  P.Max = B.max(P.Low) + 256 * B.max(P.High);
  ChainBegin = Additions.size();
  return P;
}

void LeafSum::addProduct(Product P, unsigned Flags) {
  unsigned Column = P.Column;
  bool Carry = (Flags & Step::Reach) && mergeBelow(reachDown(Column), Column);
  if (!Carry && Bytes[Column].empty() && Bytes[Column + 1].empty()) {
    park(P);
    return;
  }
  Products.push_back(P);
  auto Pick = [&](Step::Flag Newer) {
    return (Flags & Newer) && !Bytes[Column].empty() ? Bytes[Column].size() - 1
                                                     : 0;
  };
  Carry = addInto(Column, Pick(Step::NewerLow), P.Low, Carry);
  ++Column;
  if (P.High != Zero) {
    Carry = addInto(Column, Pick(Step::NewerHigh), P.High, Carry);
    ++Column;
  }
  carryOn(Column, Carry, Flags & Step::Merge);
}

/// After a signed product the carry flag is its sign, worth -1 in \p Column.
void LeafSum::subtractSign(unsigned Column) {
  bool AllHeld = Minuends.empty();
  for (unsigned I = Column; I < N; ++I)
    AllHeld &= !Bytes[I].empty();
  ValueId Mask = AllHeld ? NoValue : B.carryMask();
  for (; Column < N; ++Column) {
    Inflow[Column].Single += 255;
    if (AllHeld)
      Bytes[Column].front() = B.subtract(Bytes[Column].front(), Zero, true);
    else
      Bytes[Column].push_back(Mask);
  }
}

void LeafSum::addSource(const Product &P) {
  Inflow[P.Column].Whole += P.Max;
  Inflow[P.Column].LowBytes += B.max(P.Low);
}

void LeafSum::step(ValueId X, bool SignedX, ValueId Y, bool SignedY,
                   unsigned Column, unsigned Flags) {
  if (X == Zero || Y == Zero)
    return;
  if (Column + 1 == N)
    SignedX = SignedY = false;
  if (B.isConstant(X)) {
    std::swap(X, Y);
    std::swap(SignedX, SignedY);
  }
  if (!SignedY && B.isConstant(Y) && B.max(Y) == 1) {
    const ValueId Sign = SignedX ? B.signMask(X) : NoValue;
    for (; Column < N && X != NoValue; X = Sign) {
      Bytes[Column].push_back(X);
      Inflow[Column++].Single += B.max(X);
    }
    return;
  }
  if (!SignedX && !SignedY && (B.max(X) == 1 || B.max(Y) == 1) &&
      (Flags & Step::Park)) {
    if (B.max(X) == 1)
      std::swap(X, Y);
    parkMasked(X, Y, Column);
    if (Flags & Step::Flush)
      flushLowest();
    return;
  }
  if (SignedY && !SignedX) {
    std::swap(X, Y);
    std::swap(SignedX, SignedY);
  }
  Opcode Code = !SignedX ? Opcode::Mul : SignedY ? Opcode::Muls : Opcode::Mulsu;
  auto [Low, High] = B.multiply(Code, X, Y);
  Product P{Column, Low, High, SignedX ? 0xffff : B.max(X) * B.max(Y)};
  if (Column + 1 == N || B.max(High) == 0)
    P.High = Zero;
  addSource(P);
  if (SignedX)
    subtractSign(Column + 2);
  if ((Flags & Step::Through) && Minuends.empty())
    P = addThrough(P);
  if ((Flags & Step::Park) && P.High != Zero)
    park(P);
  else
    addProduct(P, Flags);
  if (Flags & Step::Flush)
    flushLowest();
}

Number LeafSum::finish() {
  while (flushLowest()) {
  }
  return Bytes.number(N);
}

Number karat::runLeaf(Builder &B, const Job &J, ArrayRef<Step> Order,
                      bool InAddressOrder) {
  // X walks through memory in one direction only.
  unsigned LoadedA = 0, LoadedB = 0;
  auto LoadBelow = [&](NumberRef X, unsigned &Loaded, unsigned Index) {
    if (InAddressOrder && Loaded < Index)
      B.touch(X.slice(Loaded, Index + 1 - Loaded));
    Loaded = std::max(Loaded, Index + 1);
  };
  bool Square = J.isSquare();
  auto Run = [&](ColumnSum Start, bool Diagonal) {
    LeafSum Total(B, std::move(Start), J.N, J.Subtracts);
    for (const Step &S : Order) {
      if (Square && (S.I == S.J) != Diagonal)
        continue;
      LoadBelow(J.A, LoadedA, S.I);
      LoadBelow(J.B, Square ? LoadedA : LoadedB, S.J);
      Total.step(J.A[S.I], J.SignedA && S.I + 1U == J.A.size(), J.B[S.J],
                 J.SignedB && S.J + 1U == J.B.size(), S.I + S.J, S.Flags);
    }
    return Total.finish();
  };
  ColumnSum Start = J.Addend;
  // A square takes the products off the diagonal once, and doubles their sum.
  if (Square)
    Start.add(0, doubled(B, Run(ColumnSum(), false), J.N));
  return Run(std::move(Start), true);
}

bool karat::fitsLeaf(const Builder &, const Plan &, const Job &J) {
  return J.longer() <= MaxLeafBytes;
}

Number karat::multiplyLeaf(Context &C, Plan &Node, Job &J) {
  Builder &B = C.B;
  Shape S = J.shape();
  Node.Children.clear();
  if (!Node.Steps.empty()) {
    Node.Steps = fitLeafOrder(Node.Steps, S);
    return runLeaf(B, J, Node.Steps, !Node[Knob::Unordered]);
  }
  std::vector<LeafOrder> Orders = C.Defaults.leafOrders(S);
  append_range(Orders, regularLeafOrders(S));
  std::pair<unsigned, unsigned> Best{~0U, 0};
  for (const LeafOrder &Candidate : Orders) {
    LeafOrder Order = fitLeafOrder(Candidate, S);
    Builder::Mark Start = B.mark();
    Number Result = runLeaf(B, J, Order);
    unsigned Pressure = B.pressureSince(Start, Result);
    // A register that it takes is likely to cost a spill.
    std::pair<unsigned, unsigned> Price{B.cyclesSince(Start) + 2 * Pressure,
                                        Pressure};
    B.rewind(Start);
    if (Price < Best) {
      Best = Price;
      Node.Steps = std::move(Order);
    }
  }
  return runLeaf(B, J, Node.Steps, !Node[Knob::Unordered]);
}
