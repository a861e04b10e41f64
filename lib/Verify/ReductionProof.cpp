// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/ReductionProof.h"
#include "Verify/ResultRules.h"

#include "llvm/ADT/STLExtras.h"

using namespace karat;
using namespace llvm;

/// A constant byte is its own node.
static std::vector<NodeId> modulusOf(const Contract &Spec, const Reduction &R,
                                     Facts::OperandReader Read) {
  if (R.Modulus.Where != Operand::Kind::Constant)
    return Read(R.Modulus);
  std::vector<NodeId> Digits(modulusBytes(Spec));
  APInt Whole = R.Modulus.Value.zext(8 * Digits.size());
  for (auto [I, Digit] : enumerate(Digits))
    Digit = Whole.extractBitsAsZExtValue(8, 8 * I);
  return Digits;
}

static std::vector<NodeId> inverseOf(const Reduction &R,
                                     Facts::OperandReader Read) {
  return R.Inverse ? Read(*R.Inverse) : std::vector<NodeId>();
}

ReductionProof::ReductionProof(const Contract &Spec, Polynomial Total,
                               Facts::OperandReader Read, Circuit &Nodes,
                               Facts &Known)
    : Goal(*Spec.as<Reduction>()), N(modulusBytes(Spec)),
      Total(std::move(Total)), Nodes(Nodes), Known(Known),
      Modulus(modulusOf(Spec, Goal, Read)), Inverse(inverseOf(Goal, Read)) {}

Error ReductionProof::cancel(Bytes Low, Bytes Before, Bytes Quotient) {
  // A first word may start with padding from below T.
  if (size_t Padding =
          std::min({lowZeros(Low), lowZeros(Before), lowZeros(Quotient)}))
    return cancel(Low.drop_front(Padding), Before.drop_front(Padding),
                  Quotient.drop_front(Padding));
  size_t Size = Low.size();
  int Bits = 8 * static_cast<int>(Size);
  if (Quotient.size() != Size || Zeros.size() + Size > N ||
      (Goal.Inverse && Size > Inverse.size()))
    return createStringError("a cancellation has the wrong size");
  Polynomial Value = Known.value(Low);
  if (Goal.Inverse) {
    // Then Low is Before (1 + Inverse M), which the contract makes zero.
    Polynomial Start = Known.value(Before), Q = Known.value(Quotient);
    if (Error E = Known.proveCongruent(
            Q - Start * Known.spelledOut(Bytes(Inverse).take_front(Size)), Bits,
            "a quotient"))
      return E;
    Value -= Start + Q * Known.spelledOut(Bytes(Modulus).take_front(Size));
  }
  if (Error E = Known.proveCongruent(Value, Bits, "a cancellation"))
    return E;
  // What is multiplied with this quotient has to be rewritten before it.
  Nodes.forgetDifferences();
  append_range(Zeros, Low);
  append_range(Quotients, Quotient);
  return Error::success();
}

Polynomial ReductionProof::multiple(Bytes Quotient) {
  // Callees multiply whole numbers, and the kernel's own code multiplies bytes.
  Polynomial M =
      Zeros.empty() ? Known.value(Modulus) : Known.spelledOut(Modulus);
  return Total + Known.value(Quotient) * M - Known.spelledOut(Zeros);
}

Error ReductionProof::compare(Bytes Difference, Bytes Quotient) {
  if (Quotient.empty())
    Quotient = Quotients;
  if (Goal.What == Reduction::Kind::Quotient || Difference.size() != N + 1 ||
      Quotient.size() > N)
    return createStringError("a final subtraction has the wrong size");
  Polynomial M = Known.value(Modulus),
             Below = Nodes.value(Nodes.bit(Difference.back(), 7));
  Polynomial Limit =
      Goal.What == Reduction::Kind::Full ? M : Dyadic::powerOfTwo(bits());
  Polynomial U = Known.value(Difference) + Limit;
  // U - K is within 2 R of zero, so the top bit of n + 1 bytes is its sign.
  if (Error E = Known.proveCongruent(multiple(Quotient) - U.scaled(bits()),
                                     2 * bits() + 8, "the reduced value"))
    return E;
  Due = U - M + Below * M;
  return Error::success();
}

Expected<std::vector<NodeId>>
ReductionProof::assumeResult(const Contract &Callee,
                             Facts::OperandReader Read) {
  const Reduction &Inner = *Callee.as<Reduction>();
  std::vector<NodeId> Theirs = modulusOf(Callee, Inner, Read);
  // Zeros may pad the modulus, unless the inverse need not hold for them.
  std::vector<NodeId> Ours = Modulus;
  if (Theirs.size() < N || Inverse.size() <= N)
    Ours.resize(Theirs.size());
  if (Ours != Theirs || inverseOf(Inner, Read) != Inverse)
    return createStringError(
        "the callee is not given the start of the modulus, and its inverse");
  if (Inner.What == Reduction::Kind::Quotient)
    return assumeQuotient(Read(Callee.Terms.front().A), Theirs);
  Polynomial Given = Known.sumOfTerms(Callee, Read);
  if (Inner.What != Goal.What || Theirs.size() != N)
    return createStringError("the callee does another reduction");
  if (Error E = Known.proveCongruent(Given - Total, 2 * bits(),
                                     "the callee's operand"))
    return E;
  Delegated.resize(N);
  for (NodeId &Byte : Delegated)
    Byte = Nodes.atom(Node::Kind::Part);
  return Delegated;
}

std::vector<NodeId> ReductionProof::assumeQuotient(Bytes Number, Bytes M) {
  // Q is a multiple of the number modulo R, so it starts with as many zeros.
  size_t Padding = lowZeros(Number);
  std::vector<NodeId> Result(M.size());
  for (NodeId &Byte : drop_begin(Result, Padding))
    Byte = Nodes.atom(Node::Kind::Part);
  Bytes Q = Bytes(Result).drop_front(Padding);
  Polynomial High = (Known.value(Number.drop_front(Padding)) +
                     Known.multipliedWhole(Q) * Known.multipliedWhole(M))
                        .scaled(-8 * static_cast<int>(Q.size()));
  Dyadic Max = Dyadic::powerOfTwo(8 * static_cast<int>(M.size())) - 1;
  append_range(Result, Known.assumeNumber(High, M.size(), Max));
  return Result;
}

Error ReductionProof::proveResult(Bytes Result) {
  // Both sides are below R^2.
  if (Goal.What == Reduction::Kind::Quotient)
    return Known.proveCongruent(
        multiple(Result.take_front(N)) -
            Known.value(Result.drop_front(N)).scaled(bits()),
        2 * bits(), "the result");
  if (Result == Bytes(Delegated))
    return Error::success();
  if (!Due)
    return createStringError("no hint shows the final subtraction");
  return Known.proveCongruent(Known.value(Result) - *Due, bits(), "the result");
}

Error karat::proveResult(const Reduction &, const Evidence &E,
                         const Returned &Found) {
  return E.Reducing->proveResult(Found.Outputs);
}

Expected<std::vector<NodeId>> karat::assumeResult(const Reduction &,
                                                  const Evidence &E) {
  if (!E.Reducing)
    return createStringError(
        "only a reduction may call one, and on every path");
  return E.Reducing->assumeResult(E.Spec, E.Input);
}
