// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The weight of each word is guessed from how it is made. Only the equation
// between the polynomials is trusted.

#include "MatchLoops/Induction/Balance.h"
#include "WordProof/WordForms.h"

#include "llvm/ADT/DenseSet.h"

using namespace karat;
using namespace karat::limbs;
using namespace llvm;
using Kind = Role::Kind;
using Op = Word::Op;

namespace {

struct Guess {
  std::optional<Index> Weight;
  /// If it is made from one limb alone, that limb; otherwise it is a sum.
  WordId Limb = NoWord;

  bool isSum() const { return Weight && Limb == NoWord; }
};

struct Weighted {
  Index Weight;
  Polynomial Value;
  bool IsMade;
};

class Balance {
public:
  Balance(const Claim &C, Path &P, WordGraph &G, MapVector<WordId, Role> Inputs,
          WordId Inverse)
      : C(C), P(P), G(G), Inputs(std::move(Inputs)), Inverse(Inverse) {}

  void run(MutableArrayRef<Kept> Values);

private:
  Guess guess(WordId W);
  Guess guessProduct(WordId W);
  bool isDoubled(WordId X, WordId Y);
  bool evaluate(ArrayRef<Kept> Values);
  void clearWithQuotient(WordId Product, WordId Limb);
  bool isCleared(const Polynomial &Value) const;

  WordId inputIn(Kept &Value);
  void addPart(Kept &Value);
  void consume(WordId W);
  void addProduct(WordId X, WordId Y);
  std::optional<Dyadic> growthOf(WordId W, WordId Old, unsigned Depth = 0);
  void pass(WordId Input, ArrayRef<Kept *> Holders);
  void settle(ArrayRef<Weighted> Group);

  const Claim &C;
  Path &P;
  WordGraph &G;
  MapVector<WordId, Role> Inputs;
  const WordId Inverse;
  std::vector<Guess> Guesses;
  std::optional<WordForms> F;
  /// The products that give limbs of a quotient, each with its limb.
  SmallVector<std::pair<WordId, WordId>, 1> NewLimbs;
  /// For each, a multiple of 2^LimbBits if the inverse fits the modulus.
  SmallVector<Polynomial, 1> Cleared;
  SmallVector<Kept *> Made;
  DenseSet<WordId> Consumed;
  DenseSet<std::pair<WordId, WordId>> Multiplied;
  std::vector<Weighted> Terms;
};

} // namespace

/// The greatest k for which 2^k divides all terms.
static int twosIn(Polynomial Value) {
  int Least = INT_MAX;
  for (const PolyTerm &T : Value.collect())
    Least = std::min(Least, T.Coefficient.exponent());
  return Least;
}

bool Balance::isDoubled(WordId X, WordId Y) {
  const Role &A = Inputs[X], &B = Inputs[Y];
  return C.Doubles && A.Operand == B.Operand && !P.Known.isEqual(A.At, B.At);
}

Guess Balance::guessProduct(WordId W) {
  const Guess X = Guesses[G[W].A], Y = Guesses[G[W].B];
  if (X.Limb != NoWord && Y.Limb != NoWord)
    return {*X.Weight + *Y.Weight + isDoubled(X.Limb, Y.Limb)};
  if (!C.Quotient || !G[W].IsStep || G.bits(W) < C.LimbBits ||
      bool(X.Weight) == bool(Y.Weight))
    return {};
  // The next limb of the quotient.
  const WordId Limb = G.resize(W, C.LimbBits);
  const Index Weight = P.State.QuotientBits;
  P.State.QuotientBits = Weight + C.LimbBits;
  Inputs[Limb] = {Kind::Limb, Weight, nullptr, 0, *C.Quotient};
  NewLimbs.emplace_back(W, Limb);
  return {Weight, Limb};
}

Guess Balance::guess(WordId W) {
  const Word N = G[W];
  if (N.What == Op::Input) {
    const Role Known = Inputs.lookup(W);
    if (Known.What == Kind::Limb || Known.What == Kind::Part)
      return {Known.At, Known.What == Kind::Limb ? W : NoWord};
  }
  if (N.A == NoWord)
    return {};
  if (N.What == Op::Mul)
    return guessProduct(W);
  // What is added to something heavier is added more than once.
  Guess Lightest;
  for (WordId Operand : N.operands()) {
    if (Operand == NoWord || !Guesses[Operand].Weight)
      continue;
    const Guess &Other = Guesses[Operand];
    if (!Lightest.Weight || (N.What == Op::Select && Operand != N.A) ||
        P.Known.valueOf(*Other.Weight - *Lightest.Weight) < 0)
      Lightest = Other;
  }
  if (!Lightest.Weight)
    return {};
  const int Up = N.What == Op::Shl                          ? -int(G.shiftOf(N))
                 : N.What == Op::LShr || N.What == Op::AShr ? int(G.shiftOf(N))
                 : N.What == Op::Less || N.What == Op::Equal ? int(G.bits(N.A))
                 : N.What == Op::Add && N.A == N.B           ? -1
                                                             : 0;
  Lightest.Weight = *Lightest.Weight + Up;
  if (N.What == Op::Select && G.constantOf(N.B) && G.constantOf(N.C))
    Lightest.Weight = *Lightest.Weight -
                      (*G.constantOf(N.B) ^ *G.constantOf(N.C)).countr_zero();
  return Lightest;
}

bool Balance::evaluate(ArrayRef<Kept> Values) {
  constexpr int64_t MaxTerms = 50'000;
  for (WordId W = 0; W < G.size(); ++W)
    Guesses.push_back(guess(W));
  F.emplace(G);
  SmallVector<WordId> Roots;
  for (const auto &[W, Known] : Inputs) {
    if (Known.What == Kind::Part || Known.What == Kind::Copy)
      F->limit(W, Known.Max);
    Roots.push_back(W);
  }
  for (WordId W = 0; W < G.size(); ++W)
    if (Guesses[W].Weight)
      Roots.push_back(W);
  for (const Kept &Each : Values)
    if (Each.Is != NoWord)
      Roots.push_back(Each.Is);
  Limbs Named;
  for (WordId Product : make_first_range(NewLimbs)) {
    Named.push_back({Product, 0, C.LimbBits});
    Roots.append({G[Product].A, G[Product].B, Inverse});
  }
  return P.require(F->evaluate(Roots, Named, MaxTerms),
                   "the proof of a round would take too long");
}

/// The limb is X * V, so X + limb * M = X * (1 + V * M) is zero modulo a limb.
void Balance::clearWithQuotient(WordId Product, WordId Limb) {
  WordId X = G[Product].A, V = G[Product].B;
  if (Guesses[V].Weight)
    std::swap(X, V);
  if (twosIn(F->exact(V).poly() - F->exact(Inverse).poly()) < int(C.LimbBits))
    return;
  for (const auto &[W, Known] : Inputs)
    if (Known.What == Kind::Limb && Known.Operand + 1 == C.Quotient &&
        Known.At == 0)
      Cleared.push_back(F->exact(X).poly() +
                        F->exact(Limb).poly() * F->exact(W).poly());
}

bool Balance::isCleared(const Polynomial &Value) const {
  return any_of(Cleared, [&](const Polynomial &Zero) {
    return twosIn(Value - Zero) >= int(C.LimbBits);
  });
}

/// The input that \p Value equals, if any. A limb may also be shifted up.
WordId Balance::inputIn(Kept &Value) {
  const Polynomial &Own = F->exact(Value.Is).poly();
  const int Shift = twosIn(Own);
  for (const auto &[W, Known] : Inputs)
    if (Known.hasWeight() || Known.What == Kind::Fixed)
      if (areEqual(Own, F->exact(W).poly()) ||
          (Known.What == Kind::Limb && Shift > 0 && Shift < 8 &&
           areEqual(Own, F->exact(W).poly().scaled(Shift).collect()))) {
        Value.Becomes = Known;
        Value.Becomes.Shift = Known.What == Kind::Limb ? Shift : 0;
        return W;
      }
  return NoWord;
}

void Balance::addProduct(WordId X, WordId Y) {
  const Role *A = &Inputs[X], *B = &Inputs[Y];
  if (!is_contained(C.Factors, std::pair(A->Operand, B->Operand)))
    std::swap(A, B), std::swap(X, Y);
  const auto *Pair = find(C.Factors, std::pair(A->Operand, B->Operand));
  if (!P.require(Pair != C.Factors.end(), "it multiplies the wrong numbers") ||
      !Multiplied.insert({X, Y}).second)
    return;
  const bool Twice = isDoubled(X, Y);
  Terms.push_back({A->At + B->At + Twice,
                   F->exact(X).poly() * F->exact(Y).poly(), /*IsMade=*/false});
  if (!P.Known.isAtMost(C.of(C.E.EndBit), A->At + B->At))
    P.Products[Pair - C.Factors.begin()].add(A->At, B->At, 1 + Twice);
}

/// Counts the parts and the products that flow into \p W.
void Balance::consume(WordId W) {
  if (W == NoWord || !Guesses[W].isSum() || !Consumed.insert(W).second)
    return;
  const Word &N = G[W];
  if (N.What == Op::Input)
    Terms.push_back({Inputs[W].At, F->exact(W).poly(), /*IsMade=*/false});
  else if (N.What == Op::Mul)
    addProduct(Guesses[N.A].Limb, Guesses[N.B].Limb);
  else
    for (WordId Operand : N.operands())
      consume(Operand);
}

/// The most by which \p W exceeds \p Old, if it is that plus something.
std::optional<Dyadic> Balance::growthOf(WordId W, WordId Old, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  const Word &N = G[W];
  if (W == Old)
    return 0;
  if (Depth++ == MaxDepth)
    return std::nullopt;
  if (N.What == Op::ZExt || N.What == Op::Trunc)
    return growthOf(N.A, Old, Depth);
  if (N.What == Op::Select) {
    const std::optional<Dyadic> X = growthOf(N.B, Old, Depth),
                                Y = growthOf(N.C, Old, Depth);
    return X && Y ? std::max(X, Y) : std::nullopt;
  }
  for (auto [Inner, Other] : {std::pair(N.A, N.B), std::pair(N.B, N.A)})
    if (N.What == Op::Add && (Guesses[Other].Weight || G.constantOf(Other)))
      if (std::optional<Dyadic> SoFar = growthOf(Inner, Old, Depth))
        return *SoFar + (G.constantOf(Other)
                             ? Dyadic::fromUnsigned(*G.constantOf(Other))
                             : F->exact(Other).Bounds.Max);
  return std::nullopt;
}

/// The role of a second holder of the part that \p Owner has.
static Role secondOf(const Kept &Owner, const Kept &Second) {
  if (Owner.Place.Base && !Second.Place.Bytes && Second.Place.Base)
    return Owner.Place;
  Role Copy = Owner.Becomes;
  Copy.What = Kind::Copy;
  Copy.Bits = 8 * Second.Place.Bytes;
  Copy.Growth.reset();
  return Copy;
}

void Balance::addPart(Kept &Value) {
  const Form &Own = F->exact(Value.Is);
  for (const Kept *Earlier : Made)
    if (areEqual(Own.poly(), F->exact(Earlier->Is).poly())) {
      Value.Becomes = secondOf(*Earlier, Value);
      return;
    }
  consume(Value.Is);
  Role &Part = Value.Becomes = {Kind::Part, *Guesses[Value.Is].Weight};
  Part.Max = Own.Bounds.Max;
  Part.Bits = G.bits(Value.Is);
  if (Value.Was != NoWord)
    Part.Growth = growthOf(Value.Is, Value.Was);
  Terms.push_back({Part.At, Own.poly(), /*IsMade=*/true});
  Made.push_back(&Value);
}

/// Hands a part that the step has not used up to one of its \p Holders.
void Balance::pass(WordId Input, ArrayRef<Kept *> Holders) {
  const Role &Part = Inputs[Input];
  if (Holders.empty()) {
    if (P.Known.isAtMost(C.of(C.E.EndBit), Part.At))
      return;
    P.require(P.Known.isEqual(Part.At, P.State.Floor) &&
                  Part.Max < Dyadic::powerOfTwo(int(C.LimbBits)),
              "a partial sum is lost");
    P.State.Floor = P.State.Floor + C.LimbBits;
    return;
  }
  // It moves along with a copy in memory.
  const auto *Stored = find_if(Holders, [](const Kept *Each) {
    return Each->Place.Bytes && !Each->IsUntouched;
  });
  Kept &Owner = Stored == Holders.end() ? *Holders.front() : **Stored;
  Owner.Becomes.Bits = G.bits(Owner.Is);
  Owner.Becomes.Growth.reset();
  for (Kept *Each : Holders)
    if (Each != &Owner)
      Each->Becomes = secondOf(Owner, *Each);
}

/// The weights in \p Group differ by constants.
void Balance::settle(ArrayRef<Weighted> Group) {
  int64_t Lowest = INT64_MAX, LowestMade = INT64_MAX;
  for (const Weighted &Each : Group) {
    Lowest = std::min(Lowest, Each.Weight.constantPart());
    if (Each.IsMade)
      LowestMade = std::min(LowestMade, Each.Weight.constantPart());
  }
  if (!P.require(LowestMade != INT64_MAX, "a partial sum has the wrong weight"))
    return;
  Polynomial Used, Left;
  for (const Weighted &Each : Group)
    (Each.IsMade ? Left : Used) += Each.Value.scaled(
        int(Each.Weight.constantPart() - (Each.IsMade ? LowestMade : Lowest)));

  // The bits below all that is left are dropped.
  const Index Base = Group[0].Weight - Group[0].Weight.constantPart();
  const int Dropped = int(LowestMade - Lowest);
  if (Dropped && (Dropped > int(C.LimbBits) || !isCleared(Used))) {
    P.require(P.Known.isEqual(Base + Lowest, P.State.Floor),
              "the low bits of a partial sum are lost");
    P.State.Floor = Base + LowestMade;
  }
  const int Right = twosIn(Left - F->floor(Used.collect(), Dropped));
  P.require(Right == INT_MAX ||
                P.Known.isAtMost(C.of(C.E.EndBit), Base + LowestMade + Right),
            "a round loses a carry, or adds something else");
}

void Balance::run(MutableArrayRef<Kept> Values) {
  if (!evaluate(Values))
    return;
  for (auto [Product, Limb] : NewLimbs)
    clearWithQuotient(Product, Limb);

  MapVector<WordId, SmallVector<Kept *, 2>> Holders;
  for (Kept &Each : Values) {
    if (Each.Is == NoWord)
      continue;
    const Form &Own = F->exact(Each.Is);
    if (Own.poly().empty() ||
        (Own.Bounds.fitsUnsigned(int(C.LimbBits)) && isCleared(Own.poly())))
      Each.Becomes = {Kind::Number};
    else if (const WordId Input = inputIn(Each); Input != NoWord)
      Holders[Input].push_back(&Each);
    else if (Guesses[Each.Is].isSum())
      addPart(Each);
  }

  const bool Changes = !Made.empty();
  if (Changes)
    P.State.forgetCopies();
  for (const auto &[W, Known] : Inputs)
    if (Consumed.contains(W) || (Known.What == Kind::Copy && Changes))
      for (Kept *Each : Holders[W])
        Each->Becomes = {};
    else if (Known.What == Kind::Part)
      pass(W, Holders[W]);

  auto Symbolic = [](const Weighted &Each) {
    return Each.Weight - Each.Weight.constantPart();
  };
  std::map<Index, std::vector<Weighted>, Index::FormOrder> Groups;
  for (Weighted &Each : Terms)
    Groups[Symbolic(Each)].push_back(std::move(Each));
  for (const auto &Group : make_second_range(Groups))
    settle(Group);
}

void limbs::balance(const Claim &C, Path &P, WordGraph &G,
                    MapVector<WordId, Role> Inputs, WordId Inverse,
                    MutableArrayRef<Kept> Values) {
  Balance(C, P, G, std::move(Inputs), Inverse).run(Values);
}
