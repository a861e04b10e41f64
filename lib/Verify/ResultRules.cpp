// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/ResultRules.h"

using namespace llvm;
using namespace karat;

Error karat::proveResult(const Truncated &, const Evidence &E,
                         const Returned &Found) {
  return E.Known.proveResult(Found.Outputs, Found.Total, E.Spec.Shift,
                             Found.Remainder);
}

Expected<std::vector<NodeId>> karat::assumeResult(const Truncated &,
                                                  const Evidence &E) {
  return E.Known.assumeResult(E.Spec, E.Input);
}

Error karat::proveResult(const WithCarry &Kind, const Evidence &E,
                         const Returned &Found) {
  if (!Kind.Borrows)
    return E.Known.proveResult(Found.Outputs, Found.Total, 0, {});
  // The result alone, with zeros above it, is the sum plus what is owed.
  Polynomial Owed = E.Known.value(Found.Outputs.take_back(Kind.High.bytes()))
                        .scaled(static_cast<int>(E.Spec.Result.Bits));
  std::vector<NodeId> Result = Found.Outputs.drop_back(Kind.High.bytes());
  Result.resize(Found.Outputs.size());
  return E.Known.proveResult(Result, Found.Total + Owed, 0, {});
}

Expected<std::vector<NodeId>> karat::assumeResult(const WithCarry &Kind,
                                                  const Evidence &E) {
  if (Kind.Borrows)
    return E.Known.assumeWithBorrow(E.Known.sumOfTerms(E.Spec, E.Input),
                                    E.Spec.Result.bytes(), Kind.High.bytes());
  Contract Whole = E.Spec;
  Whole.Result.Bits += Kind.High.Bits;
  return E.Known.assumeResult(Whole, E.Input);
}

/// Byte by byte, since no carry passes between the bytes of a swap.
Error karat::proveResult(const Swap &, const Evidence &E,
                         const Returned &Found) {
  std::vector<NodeId> Before = E.Input(E.Spec.Result);
  append_range(Before, E.Input(Swap::other(E.Spec)));
  Polynomial Bit = E.Known.value(E.Input(Swap::bit(E.Spec)));
  for (auto [Byte, Id] : enumerate(Found.Outputs)) {
    Polynomial Own = E.Nodes.value(Before[Byte]),
               Other = E.Nodes.value(
                   Before[(Byte + Before.size() / 2) % Before.size()]);
    if (Error Failure =
            E.Known.proveResult(Id, Own + Bit * (Other - Own), 0, {}))
      return Failure;
  }
  return Error::success();
}

Expected<std::vector<NodeId>> karat::assumeResult(const Swap &Kind,
                                                  const Evidence &E) {
  std::vector<NodeId> A = E.Input(E.Spec.Result),
                      B = E.Input(Swap::other(E.Spec));
  NodeId Bit = E.Input(Swap::bit(E.Spec)).front();
  for (auto [X, Y] : zip_equal(A, B))
    std::tie(X, Y) =
        std::pair(E.Nodes.select(Bit, Y, X), E.Nodes.select(Bit, X, Y));
  if (!Kind.OneWay)
    append_range(A, B);
  return A;
}

Error karat::proveResult(const Comparison &Kind, const Evidence &E,
                         const Returned &Found) {
  NodeId Borrow = cantFail(assumeResult(Kind, E)).front();
  return E.Known.proveResult(Found.Outputs, E.Nodes.value(Borrow), 0, {});
}

/// The last borrow of the subtraction. Code that does the same subtraction has
/// the same node for it.
Expected<std::vector<NodeId>> karat::assumeResult(const Comparison &,
                                                  const Evidence &E) {
  const Operand &Second = E.Spec.Terms.back().A;
  NodeId Borrow = Second.Where == Operand::Kind::Constant;
  std::vector<NodeId> A = E.Input(E.Spec.Terms.front().A),
                      B = Borrow ? std::vector<NodeId>(A.size())
                                 : E.Input(Second);
  for (auto [X, Y] : zip_equal(A, B))
    Borrow = E.Nodes.subtract(X, Y, Borrow).Out;
  return std::vector{Borrow};
}

Error karat::proveResult(const TableEntry &Kind, const Evidence &E,
                         const Returned &Found) {
  std::vector<Polynomial> Wanted(Found.Outputs.size());
  NodeId Position = E.Input(Kind.Position).front();
  for (auto [Index, Entry] : enumerate(E.Spec.Terms)) {
    NodeId Chosen = E.Nodes.isZero(E.Nodes.subtract(Position, Index, 0).Low);
    for (auto [Total, Byte] : zip_equal(Wanted, E.Input(Entry.A)))
      Total += E.Nodes.value(Chosen) * E.Nodes.value(Byte);
  }
  for (auto [Id, Total] : zip_equal(Found.Outputs, Wanted))
    if (Error Failure = E.Known.proveResult(Id, Total, 0, {}))
      return Failure;
  return Error::success();
}

Expected<std::vector<NodeId>> karat::assumeResult(const TableEntry &,
                                                  const Evidence &) {
  return createStringError("a callee cannot be a lookup in a table");
}
