// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Catalog/DefaultPlanner.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

DefaultPlanner::DefaultPlanner(ArrayRef<const Catalog *> Sources) {
  for (const Catalog *Source : Sources) {
    const CatalogEntry *Previous = nullptr;
    for (const CatalogEntry &E : Source->entries()) {
      // Its products were tuned to what they leave for the reduction.
      if (E.Spec.as<Residue>())
        continue;
      // A front starts with its fastest plan.
      if (!Previous || !(Previous->Spec.Result == E.Spec.Result) ||
          frontKey(Previous->Spec) != frontKey(E.Spec))
        learn(E.Root, E.Spec.Result.Where == Operand::Kind::Memory ? 0 : 8);
      Previous = &E;
    }
  }
}

void DefaultPlanner::learn(const Plan &Node, unsigned Depth) {
  if (Node.is(OnProducts))
    Samples[{Node.Met.A, Node.Met.B, Node.Met.Square}].push_back(
        {&Node, Depth});
  for (const Plan &Child : Node.Children)
    learn(Child, Depth + 1);
}

std::vector<const Plan *> DefaultPlanner::similar(const Shape &S) const {
  auto Found = Samples.find({S.A, S.B, S.Square});
  if (Found == Samples.end())
    return {};
  unsigned Full = S.A + S.B;
  std::vector<std::tuple<int, bool, unsigned, size_t>> Ranks;
  for (auto [Index, Each] : enumerate(Found->second))
    if (const Shape &Met = Each.Node->Met;
        std::min(Met.N, Full) == std::min(S.N, Full))
      Ranks.emplace_back(std::abs(int(Met.Addend) - int(S.Addend)),
                         Met.N != S.N, Each.Depth, Index);
  sort(Ranks);
  std::vector<const Plan *> Nodes;
  Nodes.reserve(Ranks.size());
  for (const auto &Rank : Ranks)
    Nodes.push_back(Found->second[std::get<size_t>(Rank)].Node);
  return Nodes;
}

std::vector<LeafOrder> DefaultPlanner::leafOrders(const Shape &S) const {
  constexpr size_t MaxOrders = 12;
  std::vector<LeafOrder> Orders;
  for (bool Swapped : {false, true})
    for (const Plan *Node :
         similar(Swapped ? Shape{S.B, S.A, S.N, S.Addend, S.Square} : S)) {
      if (!Node->is(OnLeaf) || Orders.size() >= MaxOrders)
        continue;
      LeafOrder Order = Node->Steps;
      if (!S.Square && Swapped != bool((*Node)[Knob::Swap]))
        for (Step &Each : Order)
          std::swap(Each.I, Each.J);
      if (!is_contained(Orders, Order))
        Orders.push_back(std::move(Order));
    }
  return Orders;
}

static Plan leafNode() {
  Plan Node;
  Node.Kind = Form::Leaf;
  return Node;
}

static Plan splitNode(unsigned At, bool OfB) {
  Plan Node;
  Node.Kind = Form::Split;
  Node.Split = At;
  Node[Knob::Swap] = OfB;
  return Node;
}

Plan karat::karatsubaNode(Form Kind, const Shape &S) {
  Plan Node;
  Node.Kind = Kind;
  Node.Split = (S.longer() + 1) / 2;
  if (Kind == Form::Masked && !S.Square) {
    Node[Knob::SumFirst] = Node.Split <= 6;
    Node[Knob::Onto] = 2;
  }
  // Beyond this the three rows do not fit in registers together.
  if (Node.Split > 6)
    Node[Knob::Block] = Node.Split > 10 ? (Node.Split + 1) / 2 : Node.Split;
  Node[Knob::LoadHalf] = 3;
  Node[Knob::AddendFirst] = S.Addend > 0;
  return Node;
}

Plan karat::walkingNode(unsigned Length, unsigned Block) {
  if (Length <= Block)
    return leafNode();
  Plan Node = splitNode(Block, /*OfB=*/false);
  Node[Knob::Defer] = 1;
  Node.Children = {leafNode(), walkingNode(Length - Block, Block)};
  return Node;
}

static Plan byRule(const Shape &S) {
  unsigned Longer = S.longer(), Shorter = S.shorter();
  bool LongerIsB = S.B > S.A;
  if (S.Square) {
    if (Longer <= 10)
      return leafNode();
    return S.N < 2 * Longer - 1 ? splitNode((S.N + 1) / 2, false)
                                : karatsubaNode(Form::Absolute, S);
  }
  if (Longer > MaxLeafBytes && Shorter <= 6)
    return splitNode(MaxLeafBytes, LongerIsB);
  if (Shorter <= 6)
    return leafNode();
  if (S.N + 2 < S.A + S.B) {
    if (Longer <= 8)
      return leafNode();
    // The largest whole product that fits goes first; strips cover the rest.
    if (S.N >= 16 && Longer > S.N * 2 / 3)
      return splitNode(S.N > Shorter + 7 ? S.N - Shorter : S.N / 2, LongerIsB);
    return splitNode(std::min(6U, Shorter / 2), !LongerIsB);
  }
  if (Longer > Shorter + Shorter / 3)
    return splitNode(Shorter, LongerIsB);
  return karatsubaNode(Longer <= 8 ? Form::Masked : Form::Absolute, S);
}

Plan DefaultPlanner::plan(const Shape &S) const {
  Plan Node = byRule(S);
  // An open leaf tries all the searched orders on its own addend.
  if (std::vector<const Plan *> Known = similar(S);
      !Known.empty() && !(Node.is(OnLeaf) && Known.front()->is(OnLeaf)))
    return *Known.front();
  return Node;
}

std::vector<Plan> DefaultPlanner::alternatives(const Shape &S) const {
  constexpr size_t MaxKnown = 3;
  std::vector<Plan> Nodes{byRule(S)};
  for (const Plan *Known : similar(S))
    if (Nodes.size() <= MaxKnown)
      Nodes.push_back(*Known);
  unsigned Longer = S.longer(), Shorter = S.shorter();
  if (Longer <= 12 && !Nodes.front().is(OnLeaf))
    Nodes.push_back(leafNode());
  // Within one leaf, each carry would run the whole length of a long addend.
  if (Longer >= 12 && Longer > 2 * Shorter && S.Addend > Shorter)
    for (unsigned Block : {3, 4, 6})
      Nodes.emplace_back(walkingNode(Longer, Block))[Knob::Swap] = S.B > S.A;
  if (Shorter < 6)
    return Nodes;
  for (Form Kind : {Form::Absolute, Form::Masked})
    if (Kind != Nodes.front().Kind && 2 * Shorter > Longer + 1 &&
        !(S.Square && Kind == Form::Masked))
      Nodes.push_back(karatsubaNode(Kind, S));
  // Peeling a byte or two may leave a size that halves well.
  if (Shorter > 8)
    for (unsigned At : {Longer - 1, Longer / 4 * 4, Longer * 2 / 3})
      if (At < Longer)
        Nodes.push_back(splitNode(At, S.B > S.A));
  return Nodes;
}
