// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordProof/CarryLogic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Op = Word::Op;

/// The carry out of \p X + \p Y.
static WordId carryOf(WordGraph &G, WordId X, WordId Y) {
  return G.binary(Op::Less, G.binary(Op::Add, X, Y), Y);
}

WordId limbs::conjoin(WordGraph &G, WordId X, WordId Y) {
  for (auto [Carry, Test] : {std::pair(X, Y), std::pair(Y, X)}) {
    const APInt *Value =
        G[Test].What == Op::Equal ? G.constantOf(G[Test].B) : nullptr;
    if (!Value || !(Value->isZero() || Value->isAllOnes()))
      continue;
    bool IsFull = Value->isAllOnes();
    WordId Limb = G[Test].A;
    if (const Word &Sum = G[Limb]; !IsFull && Sum.What == Op::Add &&
                                   G.constantOf(Sum.B) &&
                                   G.constantOf(Sum.B)->isOne()) {
      IsFull = true;
      Limb = Sum.A;
    }
    WordId Wide = G.resize(Carry, G.bits(Limb));
    return IsFull ? carryOf(G, Limb, Wide) : G.binary(Op::Less, Limb, Wide);
  }
  return G.binary(Op::And, X, Y);
}

/// The bit by which \p Sum exceeds \p Base, or NoWord.
static WordId incrementOf(const WordGraph &G, WordId Sum, WordId Base) {
  auto Unwidened = [&](WordId W) {
    return G[W].What == Op::ZExt && G.bits(G[W].A) == 1 ? G[W].A : NoWord;
  };
  const Word &N = G[Sum];
  if (const APInt *Value = G.constantOf(Base); Value && Value->isZero())
    return Unwidened(Sum);
  if (N.What != Op::Add || (N.A != Base && N.B != Base))
    return NoWord;
  return Unwidened(N.A == Base ? N.B : N.A);
}

WordId limbs::choose(WordGraph &G, WordId Bit, WordId IfSet, WordId IfClear) {
  if (G[Bit].What == Op::Xor && G.constantOf(G[Bit].B))
    return choose(G, G[Bit].A, IfClear, IfSet);
  if (IfClear == G.constant(1, 0))
    return conjoin(G, Bit, IfSet);
  if (IfSet == G.constant(1, 0))
    return conjoin(G, G.complement(Bit), IfClear);
  if (IfSet == G.constant(1, 1))
    return G.binary(Op::Or, Bit, IfClear);
  WordId Step = incrementOf(G, IfSet, IfClear);
  if (Step == NoWord)
    return G.select(Bit, IfSet, IfClear);
  return G.binary(Op::Add, IfClear,
                  G.resize(conjoin(G, Bit, Step), G.bits(IfClear)));
}

/// The truth tables of three variables.
constexpr uint8_t Tables[] = {0xaa, 0xcc, 0xf0};

/// The top bit of \p W as a function of those of up to three \p Leaves.
static std::optional<uint8_t> tableOf(const WordGraph &G, WordId W,
                                      SmallVectorImpl<WordId> &Leaves,
                                      unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 5;
  const Word &N = G[W];
  if (const APInt *Value = G.constantOf(W))
    return Value->isNegative() ? 0xff : 0;
  if (!is_contained({Op::And, Op::Or, Op::Xor}, N.What) || Depth == MaxDepth) {
    if (!is_contained(Leaves, W))
      Leaves.push_back(W);
    if (Leaves.size() > std::size(Tables))
      return std::nullopt;
    return Tables[find(Leaves, W) - Leaves.begin()];
  }
  std::optional<uint8_t> X = tableOf(G, N.A, Leaves, Depth + 1),
                         Y = tableOf(G, N.B, Leaves, Depth + 1);
  if (!X || !Y)
    return std::nullopt;
  return N.What == Op::And ? *X & *Y : N.What == Op::Or ? *X | *Y : *X ^ *Y;
}

static uint8_t majority(uint8_t X, uint8_t Y, uint8_t Z) {
  return (X & Y) | (X & Z) | (Y & Z);
}

static bool isBit(const WordGraph &G, WordId W) {
  const Word &N = G[W];
  return N.bits() == 1 || (N.What == Op::ZExt && isBit(G, N.A));
}

/// The carry out of \p Sum, if it adds \p X, \p Y and at most one more bit.
static WordId carryOfSum(WordGraph &G, WordId Sum, WordId X, WordId Y) {
  auto Adds = [&](WordId W, WordId P, WordId Q) {
    const Word &N = G[W];
    return N.What == Op::Add && std::minmax(N.A, N.B) == std::minmax(P, Q);
  };
  if (Adds(Sum, X, Y))
    return G.binary(Op::Less, Sum, Y);
  if (G[Sum].What != Op::Add)
    return NoWord;
  WordId Left = G[Sum].A, Right = G[Sum].B;
  for (auto [Inner, Last] : {std::pair(Left, Right), std::pair(Right, Left)}) {
    if (G[Inner].What != Op::Add)
      continue;
    std::array Terms = {G[Inner].A, G[Inner].B, Last};
    for (WordId Bit : Terms) {
      std::array Wanted = {X, Y, Bit};
      if (!isBit(G, Bit) ||
          !std::is_permutation(Terms.begin(), Terms.end(), Wanted.begin()))
        continue;
      WordId First = G.binary(Op::Less, Inner, Terms[0]);
      return G.binary(Op::Or, First, G.binary(Op::Less, Sum, Last));
    }
  }
  return NoWord;
}

WordId limbs::carryInTopBit(WordGraph &G, WordId W) {
  SmallVector<WordId, 4> Leaves;
  std::optional<uint8_t> Table = tableOf(G, W, Leaves);
  // These are what adding zero leaves of the formula, and adding just a bit.
  if (Table == 0)
    return G.constant(1, 0);
  for (unsigned Z = 0; Leaves.size() == 2 && Z < 2; ++Z)
    if (Table == (Tables[1 - Z] & ~Tables[Z]) &&
        incrementOf(G, Leaves[Z], Leaves[1 - Z]) != NoWord)
      return G.binary(Op::Less, Leaves[Z], Leaves[1 - Z]);
  if (!Table || Leaves.size() != std::size(Tables))
    return NoWord;
  // Either is the majority of two leaves and the complement of the third.
  for (unsigned Z = 0; Z < 3; ++Z) {
    unsigned X = (Z + 1) % 3, Y = (Z + 2) % 3;
    if (Table != majority(Tables[X], Tables[Y], ~Tables[Z]))
      continue;
    for (auto [P, Q] : {std::pair(X, Y), std::pair(Y, X)})
      if (const Word &N = G[Leaves[P]];
          N.What == Op::Sub && N.A == Leaves[Z] && N.B == Leaves[Q])
        return G.binary(Op::Less, Leaves[Z], Leaves[Q]);
    return carryOfSum(G, Leaves[Z], Leaves[X], Leaves[Y]);
  }
  return NoWord;
}
