// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordProof/BitProver.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace karat::limbs;
using Op = Word::Op;

namespace {

/// Equal functions have one number. 0 and 1 are the constants.
using Bit = uint32_t;
using Bits = SmallVector<Bit, 0>;

class Diagrams {
public:
  /// The variable with the highest \p Level is asked first.
  Bit variable(uint64_t Level) { return node(Level, 0, 1); }
  Bit choose(Bit If, Bit Then, Bit Else);
  Bit differ(Bit X, Bit Y) { return choose(X, choose(Y, 0, 1), Y); }
  /// From then on the results mean nothing.
  bool isExhausted() const { return Choices.size() > 100'000; }

private:
  struct Node {
    uint64_t Level;
    Bit Low, High;
  };
  Bit node(uint64_t Level, Bit Low, Bit High);

  std::vector<Node> Nodes{2, Node{0, 0, 0}};
  DenseMap<std::tuple<uint64_t, Bit, Bit>, Bit> Unique, Choices;
};

} // namespace

Bit Diagrams::node(uint64_t Level, Bit Low, Bit High) {
  if (Low == High)
    return Low;
  auto [Entry, IsNew] = Unique.try_emplace({Level, Low, High}, Nodes.size());
  if (IsNew)
    Nodes.push_back({Level, Low, High});
  return Entry->second;
}

Bit Diagrams::choose(Bit If, Bit Then, Bit Else) {
  if (If < 2 || Then == Else || isExhausted())
    return If ? Then : Else;
  if (auto Known = Choices.find({If, Then, Else}); Known != Choices.end())
    return Known->second;
  const uint64_t Level =
      std::max({Nodes[If].Level, Nodes[Then].Level, Nodes[Else].Level});
  auto Given = [&](bool Set) {
    auto Part = [&](Bit X) {
      return Nodes[X].Level != Level ? X : Set ? Nodes[X].High : Nodes[X].Low;
    };
    return choose(Part(If), Part(Then), Part(Else));
  };
  const Bit Low = Given(false), Result = node(Level, Low, Given(true));
  return Choices[{If, Then, Else}] = Result;
}

/// Bit \p At of \p N, which is no input. \p Carry passes from each bit to the
/// next.
static Bit bitOf(Diagrams &D, const WordGraph &G, const Word &N,
                 ArrayRef<Bits> Known, unsigned At, Bit &Carry) {
  if (N.What == Op::Constant)
    return N.Values[0][At];
  ArrayRef<Bit> X = Known[N.A], Y = Known[N.B == NoWord ? N.A : N.B];
  switch (N.What) {
  case Op::Add:
  case Op::Sub: {
    const Bit Odd = D.differ(X[At], Y[At]);
    return D.differ(Odd,
                    std::exchange(Carry, N.What == Op::Add
                                             ? D.choose(Odd, Carry, Y[At])
                                             : D.choose(Odd, Y[At], Carry)));
  }
  case Op::And:
    return D.choose(X[At], Y[At], 0);
  case Op::Or:
    return D.choose(X[At], 1, Y[At]);
  case Op::Xor:
    return D.differ(X[At], Y[At]);
  case Op::Shl:
    return At < G.shiftOf(N) ? 0 : X[At - G.shiftOf(N)];
  case Op::LShr:
  case Op::AShr:
    At += G.shiftOf(N);
    [[fallthrough]];
  case Op::ZExt:
  case Op::SExt:
  case Op::Trunc:
    return At < X.size()                              ? X[At]
           : N.What == Op::AShr || N.What == Op::SExt ? X.back()
                                                      : 0;
  case Op::Less:
  case Op::Equal:
    Carry = N.What == Op::Equal;
    for (auto [Left, Right] : zip_equal(X, Y))
      Carry = D.choose(D.differ(Left, Right), N.What == Op::Less ? Right : 0,
                       Carry);
    return Carry;
  case Op::Select:
    return D.choose(X[0], Y[At], Known[N.C][At]);
  default:
    llvm_unreachable("an input or a product");
  }
}

bool karat::limbs::proveByBits(const WordGraph &G,
                               ArrayRef<Equation> Equations) {
  std::vector<bool> Needed(G.size());
  for (auto [X, Y] : Equations) {
    if (G.bits(X) != G.bits(Y) || G[X].Values != G[Y].Values)
      return false;
    Needed[X] = Needed[Y] = true;
  }
  for (WordId W = G.size(); W--;)
    for (WordId Operand : G[W].operands())
      if (Needed[W] && Operand != NoWord)
        Needed[Operand] = true;

  Diagrams D;
  std::vector<Bits> Known(G.size());
  for (WordId W = 0; W != G.size(); ++W) {
    if (Needed[W] && G[W].What == Op::Mul)
      return false;
    Bit Carry = 0;
    for (unsigned At = 0; Needed[W] && At != G.bits(W); ++At)
      Known[W].push_back(G[W].What == Op::Input
                             ? D.variable(uint64_t{At + 1} << 32 | W)
                             : bitOf(D, G, G[W], Known, At, Carry));
  }
  return !D.isExhausted() && all_of(Equations, [&](Equation E) {
    return Known[E.first] == Known[E.second];
  });
}
