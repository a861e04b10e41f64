// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Builds the kernels that could serve a contract. Each is built once, so that
// kernels with a callee in common share it.

#ifndef KARAT_SELECT_KERNELCACHE_H
#define KARAT_SELECT_KERNELCACHE_H

#include "Looped/Products.h"
#include "Select/Select.h"
#include "Support/Tuning.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace karat {

/// Levels of Karatsuba over calls, and what does the multiplying below them.
struct Method {
  Algorithm Base = Algorithm::Karatsuba;
  unsigned Levels = 0;
  /// The bytes that a round of a loop between calls does.
  unsigned Stride = 8;
  /// The base is the loop for every length, which all sizes can share.
  bool Shared = false;
  /// The length that the operands are padded to, for the levels to halve; 0 for
  /// the least that they can.
  unsigned Padded = 0;
  /// The top byte is left to rows, so that the rest needs no padding.
  bool Peeled = false;
  /// The callees save no registers, so that only kernels can share them.
  bool Bare = false;

  Method levels(unsigned N) const { return with(&Method::Levels, N); }
  Method stride(unsigned N) const { return with(&Method::Stride, N); }
  Method shared(bool Is) const { return with(&Method::Shared, Is); }

  template <class T> Method with(T Method::*Field, T Value) const {
    Method Copy = *this;
    Copy.*Field = Value;
    return Copy;
  }
};

/// The levels of calls that bring \p P down to straight-line code.
inline unsigned levelsToUnroll(const ProductOp &P) {
  unsigned Levels = 0;
  while (P.nominalLength() > tuning::MaxUnrolledBytes << Levels)
    ++Levels;
  return Levels;
}

class KernelCache {
public:
  explicit KernelCache(const Preferences &Prefs) : Prefs(Prefs) {}

  /// Straight-line code for any contract, with at most \p MaxBytes if it can.
  llvm::Expected<KernelRef> unrolled(const Contract &Spec,
                                     Algorithm Kind = Algorithm::Karatsuba,
                                     unsigned MaxBytes = ~0U);
  /// Null if \p How does not suit the length.
  KernelRef build(const Contract &Spec, const ProductOp &P, const Method &How);

  /// \p K, or the equal kernel that was kept before.
  KernelRef keep(Kernel K);
  /// \p K, which may be null, as a callee that saves no registers if \p Bare.
  KernelRef callee(const KernelRef &K, bool Bare);

private:
  KernelRef get(const ProductOp &P, Timing Time, Method How);
  KernelRef makePeeled(const ProductOp &P, Timing Time, Method How);
  KernelRef makeBase(const ProductOp &P, Timing Time, const Method &How);
  KernelRef makeLevel(const ProductOp &P, Timing Time, const Method &How);

  const Preferences &Prefs;
  llvm::StringMap<KernelRef> Kernels;
  std::map<KernelRef, KernelRef> BareForms;
};

} // namespace karat

#endif // KARAT_SELECT_KERNELCACHE_H
