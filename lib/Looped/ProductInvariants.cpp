// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Looped/ProductInvariants.h"

#include "llvm/ADT/Sequence.h"

using namespace karat;
using namespace llvm;

WordSpan::WordSpan(const ProductOp &P, int Width)
    : Width(Width), Words(symbols::length() / Width),
      Skipped(P.isLowHalf() ? symbols::length() % Width : 0),
      Result(symbols::pointer(ProductOp::ResultArg) + Skipped),
      First(symbols::pointer(ProductOp::FirstArg)),
      Second(symbols::pointer(P.secondArg()) + Skipped) {}

Region WordSpan::all() const {
  return below(symbols::i(), Width * Words) &
         within(symbols::j(), Skipped, Width * Words);
}

Invariant::Carry karat::carryIn(unsigned First, unsigned Count,
                                const Index &Offset, int Factor) {
  return {to_vector<12>(seq(First, First + Count)), Offset, Factor};
}
