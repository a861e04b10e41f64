// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unrolled/Strategy.h"
#include "Unrolled/Difference.h"
#include "Unrolled/RowAdder.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

Policy karat::inherit(Policy Outer, const Plan &Node) {
  auto Take = [&](uint8_t &Setting, Knob K) {
    Setting = Node[K] ? Node[K] : Setting;
  };
  Take(Outer.EvictDirty, Knob::EvictDirty);
  Take(Outer.EvictZero, Knob::EvictZero);
  Take(Outer.EvictInputPointer, Knob::EvictInputPointer);
  Take(Outer.EvictFramePointer, Knob::EvictFramePointer);
  Take(Outer.EvictResultPointer, Knob::EvictResultPointer);
  Take(Outer.KeepPointer, Knob::KeepPointer);
  Take(Outer.Stash, Knob::Stash);
  Take(Outer.InputPointer, Knob::InputPointer);
  Take(Outer.Reserve, Knob::Reserve);
  Take(Outer.Ties, Knob::Ties);
  return Outer;
}

/// Tells the prover that \p Result is \p J, if nothing was cut off.
static void claimProduct(Builder &B, const Job &J, NumberRef Result) {
  if (!J.Exact || !B.annotates())
    return;
  // Constant bytes have no names, and become coefficients.
  Sum Left, Right, Product;
  for (auto [Bytes, Form] : {std::pair(&J.A, &Left), std::pair(&J.B, &Right)}) {
    ColumnSum Row;
    Row.add(0, *Bytes);
    Row.describe(B, *Form);
  }
  for (const Summand &X : Left)
    for (const Summand &Y : Right) {
      Product.push_back(
          {X.Coefficient * Y.Coefficient, X.Shift + Y.Shift, X.Factors});
      Product.back().Factors.append(Y.Factors);
    }
  J.Addend.describe(B, Product);
  B.hint(Claim{asNames(Result), {Product}});
}

/// Drops the bytes of \p X that cannot reach the first \p N of a product.
static void trim(Number &X, bool &Signed, unsigned N) {
  if (X.size() >= N) {
    X.resize(N);
    Signed = false;
  }
  while (!Signed && !X.empty() && X.back() == Zero)
    X.pop_back();
}

const Strategy &karat::strategyOf(const Plan &Node) {
  static constexpr Strategy Table[] = {
#define KARAT_FORM(Name, Text, Fits, Multiply, Propose, ...)                   \
  {Fits, Multiply, __VA_ARGS__},
#include "Unrolled/Forms.def"
  };
  assert(Node.is(OnProducts) && "only products have strategies");
  return Table[unsigned(Node.Kind) - unsigned(Form::Sum) - 1];
}

static bool fits(const Context &C, const Plan &Node, const Job &J) {
  if (Node.is(OnComposite) && (J.needsLeaf() || Node.Split == 0))
    return false;
  return Node.is(OnProducts) && strategyOf(Node).Fits(C.B, Node, J);
}

/// A node that fits any job.
static Plan plainPlan(const Job &J) {
  Plan Node;
  unsigned Longer = J.longer();
  Node.Kind = Longer <= 8 || J.needsLeaf() ? Form::Leaf : Form::Split;
  if (Node.is(OnSplit)) {
    Node.Split = Longer / 2;
    Node[Knob::Swap] = J.B.size() > J.A.size();
  }
  return Node;
}

Number karat::multiply(Context &C, Plan &Node, Job J, StringRef Role) {
  Builder &B = C.B;
  trim(J.A, J.SignedA, J.N);
  trim(J.B, J.SignedB, J.N);
  J.Addend = J.Addend.take(0, J.N);
  if (J.A.empty() || J.B.empty()) {
    Node = Plan();
    return sumRows(B, J.Addend, J.N);
  }
  Bound Total = J.Addend.bound(B);
  Total.addProduct(B, J.A, J.B);
  J.Exact = !J.needsLeaf() && Total.bytes() <= J.N;
  if (J.Exact)
    J.N = Total.bytes();

  if (!fits(C, Node, J))
    Node = C.Defaults.plan(J.shape());
  if (!fits(C, Node, J))
    Node = plainPlan(J);
  const Strategy &How = strategyOf(Node);
  Node.Met = J.shape();
  if (!Node.is(OnLeaf))
    Node.Steps.clear();
  if (Node[Knob::Swap]) {
    std::swap(J.A, J.B);
    std::swap(J.SignedA, J.SignedB);
  }

  size_t PathLength = C.Path.size();
  if (B.annotates())
    C.Path += (Twine(C.Path.empty() ? "" : " > ") + Role).str();
  Policy Outer = B.policy();
  B.setPolicy(inherit(Outer, Node));
  B.heading(C.Path + ": " + Twine(J.A.size()) + " x " + Twine(J.B.size()) +
            " bytes" + How.Heading);
  if (Node[Knob::Preload] & 1)
    B.touch(J.A);
  if (Node[Knob::Preload] & 2)
    B.touch(J.B);

  Number Result = How.Multiply(C, Node, J);
  assert(Result.size() <= J.N && "a strategy made too many bytes");
  // Leaves need no claim. The others drop carries that only cancel as a whole.
  if (!Node.is(OnLeaf))
    claimProduct(B, J, Result);
  // The prover learns this bound from the node's claim.
  if (J.Exact && How.Wraps && Result.size() == J.N)
    B.setMax(Result.back(), Total.topByte());
  B.setPolicy(Outer);
  C.Path.resize(PathLength);
  return Result;
}
