// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Looped/MontgomeryInvariants.h"
#include "Looped/ProductInvariants.h"

using namespace karat;
using namespace llvm;

Invariant karat::passInvariant(ArrayRef<std::pair<unsigned, Index>> Pointers,
                               int Sign, const Index &Done) {
  const Index K = symbols::round(0);
  Invariant Holds{0, symbols::length(), {}};
  for (const auto &[Pair, Start] : Pointers)
    Holds.Counters.push_back({Pair, 2, Start + K});
  if (Sign)
    Holds.Carries.push_back({{Invariant::CarryFlag}, K, Sign});
  Holds.Done.Written = {{below(symbols::i(), Done + K)}};
  return Holds;
}

/// The frame, whose lowest \p Bytes bytes are cancelled.
static StepFunction cancelledBelow(const Index &Bytes) {
  return {{below(symbols::i(), Bytes), Progress::Cancelled},
          {atMost(Bytes, symbols::i())}};
}

Invariant QuotientRow::start(unsigned Depth, const Index &Rounds) const {
  Invariant Holds{Depth,
                  Rounds,
                  {{RegX, 2, symbols::pointer(P.modulusArg())},
                   {RegZ, 2, symbols::frame() + Offset}},
                  {carryIn(Carry, 1, Offset + symbols::length())},
                  {cancelledBelow(Offset), {{below(symbols::i(), Offset)}}}};
  Holds.Carries.front().Max = 1;
  return Holds;
}

Invariant QuotientRow::after(const Index &Bytes, unsigned Window,
                             unsigned Counter, unsigned CounterBytes,
                             const Index &Rounds) const {
  Invariant Holds = start(InnerDepth, Rounds);
  for (Invariant::Counter &Pointer : Holds.Counters)
    Pointer.Value = Pointer.Value + Bytes;
  Holds.Counters.push_back(
      {Counter, CounterBytes, Rounds - symbols::round(InnerDepth)});
  Holds.Carries.push_back(carryIn(Window, Width, Offset + Bytes));
  Holds.Done.Written = cancelledBelow(Offset + Width);
  Holds.Done.Products.push_back(
      {within(symbols::i(), Offset, Width) & below(symbols::j(), Bytes)});
  return Holds;
}
