// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The product of two long numbers, or the square of one. A step multiplies two
// limbs, and the top of it is carried on:
//
//     %x = zext i8 (load %a.i) to i16
//     %y = zext i8 (load %b.j) to i16
//     %p = mul i16 %x, %y
//     %sum = add i16 %p, %carry
//     %carry.next = lshr i16 %sum, 8

#include "MatchLoops/LoopIdiom.h"
#include "MatchLoops/Prefilter.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;
using namespace llvm::PatternMatch;

static bool mayBeLimb(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 2;
  if (isa<ZExtInst, TruncInst, LoadInst, Argument, PHINode>(V) ||
      match(V, m_And(m_Value(), m_LowBitMask())) ||
      match(V, m_LShr(m_Value(), m_ConstantInt())))
    return true;
  Value *X = nullptr, *Y = nullptr;
  if (Depth == MaxDepth)
    return false;
  if (match(V, m_Shl(m_Value(X), m_One())))
    return mayBeLimb(X, Depth + 1);
  return match(V, m_Add(m_Value(X), m_Value(Y))) && mayBeLimb(X, Depth + 1) &&
         mayBeLimb(Y, Depth + 1);
}

/// The few slices that \p W is made from, or false.
static bool gatherSlices(const WordGraph &G, WordId W, Limbs &Found,
                         unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8, MaxSlices = 8;
  if (W == NoWord || G[W].On == Word::Nothing)
    return true;
  if (std::optional<Slice> S = G.sliceOf(W)) {
    Found.push_back(*S);
    return Found.size() <= MaxSlices && G.bits(S->Of) % 8 == 0;
  }
  return Depth < MaxDepth &&
         all_of(
             G[W].operands(),
             [&](WordId Operand) {
               return gatherSlices(G, Operand, Found, Depth + 1);
             });
}

namespace {

struct Products : LoopIdiom {
  Products() : LoopIdiom(Instruction::Mul) {
    TakesSigned = true;
    Advice = "karat_mul, karat_sqr and karat_muladd in karat.h multiply long "
             "numbers";
  }

  bool isSeed(const Instruction &I) const override {
    if (hasSignedFactor(I))
      return carries(I);
    return mayBeLimb(I.getOperand(0)) && mayBeLimb(I.getOperand(1));
  }
  Expected<bool> isStep(const WordGraph &G, const Word &Made) const override {
    if (Made.What != Word::Op::Mul || !G[Made.A].On || !G[Made.B].On)
      return false;
    if (Made.On != Word::Steps)
      return true;
    return createStringError(
        "a factor comes from an earlier product, as in a Montgomery reduction");
  }
  Expected<SmallVector<Limbs, 2>> findOperands(const WordGraph &G,
                                               ArrayRef<WordId> Steps,
                                               int64_t &Budget) const override;
  APInt sample(const Match &, ArrayRef<APInt> X) const override {
    return X.front() * X.back();
  }
  unsigned resultBytes(ArrayRef<LimbNumber> X) const override {
    return X.front().bytes() + X.back().bytes();
  }
  Polynomial exact(const Match &, ArrayRef<Polynomial> X,
                   Quotients &) const override {
    return X.front() * X.back();
  }
  SmallVector<std::pair<unsigned, unsigned>, 2>
  factors(unsigned Operands) const override {
    return {{0, Operands - 1}};
  }
  std::string describe(const Match &, ArrayRef<std::string> X) const override {
    return X[0] + (X.size() == 1 ? " squared" : " * " + X[1]);
  }
} const Idiom;

} // namespace

const LoopIdiom &limbs::ProductIdiom = Idiom;

Expected<SmallVector<Limbs, 2>> Products::findOperands(const WordGraph &G,
                                                       ArrayRef<WordId> Steps,
                                                       int64_t &Budget) const {
  Budget -= 4 * Steps.size();
  MapVector<WordId, Slice> Used;
  std::vector<std::array<Limbs, 2>> Pairs(Steps.size());
  for (auto [Pair, P] : zip_first(Pairs, Steps)) {
    if (!gatherSlices(G, G[P].A, Pair[0]) || !gatherSlices(G, G[P].B, Pair[1]))
      return createStringError("it multiplies something other than limbs");
    for (const Slice &S : concat<const Slice>(Pair[0], Pair[1]))
      cover(Used, S);
  }

  // Limbs that are multiplied together are in different factors, if they can
  // be.
  DenseMap<WordId, bool> IsRight = {{Pairs[0][0][0].Of, false}};
  bool Square = false;
  for (size_t Known = 0; Known != IsRight.size();) {
    Known = IsRight.size();
    Budget -= Steps.size();
    for (const auto &Pair : Pairs) {
      std::optional<bool> Swapped;
      for (bool Side : {false, true})
        for (const Slice &S : Pair[Side])
          if (auto It = IsRight.find(S.Of); It != IsRight.end())
            Swapped = It->second != Side;
      for (bool Side : {false, true})
        for (const Slice &S :
             Swapped ? ArrayRef(Pair[Side]) : ArrayRef<Slice>())
          Square |= IsRight.try_emplace(S.Of, Side != *Swapped).first->second !=
                    (Side != *Swapped);
    }
  }
  if (IsRight.size() != Used.size())
    return createStringError(
        "its limb products do not all belong to one pair of numbers");

  SmallVector<Limbs, 2> Sides(Square ? 1 : 2);
  for (const auto &[Input, S] : Used)
    Sides[!Square && IsRight[Input]].push_back(S);
  return Sides;
}
