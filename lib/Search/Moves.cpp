// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Search/Moves.h"
#include "Catalog/DefaultPlanner.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace karat;
using namespace llvm;

static Shape leafShape(const Plan &Leaf) {
  Shape S = Leaf.Met;
  if (Leaf[Knob::Swap])
    std::swap(S.A, S.B);
  return S;
}

void karat::polishLeaves(Plan &Root, LeafLibrary &Leaves) {
  Root.forEach([&](Plan &Node) {
    if (Node.is(OnLeaf) && !Node.Steps.empty())
      Node.Steps = Leaves.get(leafShape(Node), 1);
  });
}

bool karat::proposeKaratsuba(const Shape &S, Random &Dice, Plan &Node) {
  if (S.shorter() < 6 || 2 * S.shorter() <= S.longer() + 1 ||
      !Dice.percent(S.N + 2 < S.A + S.B ? 15 : 70))
    return false;
  Node = karatsubaNode(
      Dice.percent(50) || S.Square ? Form::Absolute : Form::Masked, S);
  if (Dice.percent(15))
    Node.Split += 1 + Dice.below(2);
  return true;
}

bool karat::proposeLimbs(const Shape &S, Random &Dice, Plan &Node) {
  if (S.shorter() < 8 || !Dice.percent(20))
    return false;
  Node.Kind = S.Square || Dice.percent(30) ? Form::Hybrid : Form::Adk;
  Node.Split = divideCeil(S.longer(), 3 + Dice.below(S.longer() / 8));
  return true;
}

bool karat::proposeLeaf(const Shape &S, Random &Dice, Plan &) {
  return S.longer() < 4 ||
         (S.A * S.B <= (S.Square ? 200 : 100) && Dice.percent(60));
}

bool karat::proposeSplit(const Shape &S, Random &Dice, Plan &Node) {
  Node[Knob::Swap] =
      !S.Square && S.shorter() > 3 && Dice.percent(50) ? S.B <= S.A : S.B > S.A;
  unsigned Length = Node[Knob::Swap] ? S.B : S.A;
  Node.Split = Dice.percent(40) ? Length / 2 : 1 + Dice.below(Length - 1);
  return true;
}

Plan karat::randomNode(const Shape &S, Random &Dice) {
  Plan Node;
  // Neighbours in the table may share a function, which then has one turn.
  Proposal *Last = nullptr;
#define KARAT_FORM(Name, Text, Fits, Multiply, Propose, ...)                   \
  Node.Kind = Form::Name;                                                      \
  if (std::exchange(Last, Propose) != (Propose) && Propose(S, Dice, Node))     \
    return Node;
#include "Unrolled/Forms.def"
  llvm_unreachable("the last form is always proposed");
}

namespace {

class Mutator {
public:
  Mutator(Plan &Root, LeafLibrary &Leaves, Random &Dice, bool Fine)
      : Leaves(Leaves), Dice(Dice), Fine(Fine) {
    Root.forEach([&](Plan &Node) {
      if (Node.is(OnAll))
        Nodes.push_back(&Node);
    });
  }

  /// Each move returns whether it found something to change.
  bool turnKnob();
  bool reorderLeaf();
  bool takeLibraryLeaf();
  bool copyNode();
  bool replaceNode();

private:
  Plan *pick(FormSet Forms);
  /// \p Node, and now and then the others that are like it. New nodes have no
  /// shape yet and are all alike, so one may lie under an earlier one.
  SmallVector<Plan *, 32> withPeers(Plan *Node);

  LeafLibrary &Leaves;
  Random &Dice;
  bool Fine;
  SmallVector<Plan *, 64> Nodes;
};

} // namespace

static bool sameOperands(const Plan &X, const Plan &Y) {
  return X.Met.A == Y.Met.A && X.Met.B == Y.Met.B &&
         X.Met.Square == Y.Met.Square;
}

Plan *Mutator::pick(FormSet Forms) {
  SmallVector<Plan *, 64> Among;
  copy_if(Nodes, std::back_inserter(Among),
          [&](const Plan *Node) { return Node->is(Forms); });
  return Among.empty() ? nullptr : Dice.pick(Among);
}

SmallVector<Plan *, 32> Mutator::withPeers(Plan *Node) {
  if (Dice.percent(Fine ? 90 : 60))
    return {Node};
  bool Exactly = Node->is(OnLeaf) || Dice.percent(50);
  SmallVector<Plan *, 32> Peers;
  copy_if(Nodes, std::back_inserter(Peers), [&](const Plan *Other) {
    return Other->Kind == Node->Kind &&
           (Exactly ? Other->Met == Node->Met : sameOperands(*Other, *Node));
  });
  return Peers;
}

bool Mutator::turnKnob() {
  const KnobInfo &Chosen = Fine && Dice.percent(25)
                               ? AllKnobs[unsigned(Knob::Ties)]
                               : Dice.pick(ArrayRef(AllKnobs).take_front(
                                     unsigned(Knob::SubtractBytes)));
  Plan *Node =
      pick(Chosen.Forms == OnAll && Dice.percent(50) ? FormSet(OnAll & ~OnLeaf)
                                                     : Chosen.Forms);
  if (!Node || Chosen.Id == Knob::Beam || (Chosen.Id == Knob::Ties && !Fine))
    return false;
  uint8_t Value =
      Chosen.Values > 4 && Dice.percent(25) ? 0 : Dice.below(Chosen.Values);
  if (Value == (*Node)[Chosen.Id])
    return false;
  for (Plan *Each : withPeers(Node))
    (*Each)[Chosen.Id] = Value;
  return true;
}

bool Mutator::reorderLeaf() {
  Plan *Leaf = pick(OnLeaf);
  if (!Leaf || Leaf->Steps.empty())
    return false;
  LeafOrder Old = Leaf->Steps, New = Old;

  if (!varyLeaf(leafShape(*Leaf), New, Dice))
    return false;
  for (Plan *Each : withPeers(Leaf))
    if (Each->Steps == Old)
      Each->Steps = New;
  return !(New == Old);
}

bool Mutator::takeLibraryLeaf() {
  Plan *Leaf = pick(OnLeaf);
  if (!Leaf || Leaf->Steps.empty())
    return false;
  LeafOrder Order =
      Leaves.get(leafShape(*Leaf), Dice.below(LeafLibrary::NumVariants));
  if (Leaf->Met.A == Leaf->Met.B && !Leaf->Met.Square && Dice.percent(50))
    for (Step &Each : Order)
      std::swap(Each.I, Each.J);
  for (Plan *Each : withPeers(Leaf))
    Each->Steps = Order;
  return true;
}

bool Mutator::copyNode() {
  Plan *To = pick(OnProducts);
  SmallVector<Plan *, 32> Sources;
  copy_if(Nodes, std::back_inserter(Sources), [&](const Plan *Other) {
    return To && Other != To && sameOperands(*Other, *To);
  });
  if (Sources.empty())
    return false;
  *To = Plan(*Dice.pick(Sources));
  return true;
}

bool Mutator::replaceNode() {
  Plan *Node = pick(Dice.percent(70) ? OnComposite : OnProducts);
  if (!Node)
    return false;
  Plan New = randomNode(Node->Met, Dice);
  if (New.Kind == Node->Kind && New.Split == Node->Split)
    return false;
  SmallVector<Plan *, 32> Peers = withPeers(Node);
  for (Plan *Each : reverse(Peers)) {
    // The other form of Karatsuba has the same three products.
    bool SameParts = New.is(OnKaratsuba) && Each->is(OnKaratsuba) &&
                     New.Split == Each->Split;
    std::vector<Plan> Parts =
        SameParts ? std::move(Each->Children) : std::vector<Plan>();
    *Each = New;
    Each->Children = std::move(Parts);
  }
  return true;
}

void karat::mutate(Plan &Root, LeafLibrary &Leaves, Random &Dice, bool Fine) {
  struct Move {
    bool (Mutator::*Apply)();
    unsigned Percent, PercentIfFine;
  };
  constexpr Move Moves[] = {{&Mutator::turnKnob, 64, 50},
                            {&Mutator::reorderLeaf, 22, 42},
                            {&Mutator::takeLibraryLeaf, 5, 3},
                            {&Mutator::copyNode, 5, 3},
                            {&Mutator::replaceNode, 4, 2}};
  auto Share = [&](const Move *M) {
    return Fine ? M->PercentIfFine : M->Percent;
  };
  for (bool Changed = false; !Changed || Dice.percent(30);) {
    const Move *Chosen = Moves;
    for (unsigned Roll = Dice.below(100); Roll >= Share(Chosen); ++Chosen)
      Roll -= Share(Chosen);
    Mutator Changer(Root, Leaves, Dice, Fine);
    Changed |= (Changer.*Chosen->Apply)();
  }
}
