// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the families of Operations.def share when they choose their kernels;
// private to this library.

#ifndef KARAT_SELECT_SELECTOR_H
#define KARAT_SELECT_SELECTOR_H

#include "Operations/Operations.h"
#include "Select/KernelCache.h"

namespace karat {

using Kernels = llvm::SmallVector<KernelRef, 8>;

/// What the fastest kernels give up a few cycles for.
enum class Sharing : uint8_t {
  /// Nothing: a Montgomery product may be all of a piece.
  None,
  /// Callees that other kernels can call too.
  Kernels,
  /// Callees that are C functions, and so can serve requests of their own.
  Functions,
};

struct Selector {
  explicit Selector(const Preferences &Prefs) : Prefs(Prefs), Stock(Prefs) {}

  /// The kernel that the goal of \p R asks for.
  llvm::Expected<KernelRef> byGoal(const Request &R);
  /// The flash that one kernel may take without crowding out the program.
  unsigned roomOnDevice() const;

  const Preferences &Prefs;
  KernelCache Stock;
  Sharing Shares = Sharing::None;
  /// Where size matters, all lengths call the loop for a run-time length.
  bool OneLoop = false;
};

/// The fastest that has at most \p MaxBytes, or else the smallest.
KernelRef fastestWithin(llvm::ArrayRef<KernelRef> Found, unsigned MaxBytes);

#define KARAT_FAMILY(Type)                                                     \
  /* Null if the forced algorithm does not suit. */                            \
  llvm::Expected<KernelRef> kernelForGoal(const Type &, const Request &,       \
                                          Selector &);                         \
  /* What a flash budget may choose from, besides the fastest. */              \
  Kernels kernelsForBudget(const Type &, const Request &, Selector &);
#include "Operations/Operations.def"

/// A contract that is no operation has only straight-line code.
llvm::Expected<KernelRef> kernelForGoal(const OtherOp &, const Request &,
                                        Selector &);
inline Kernels kernelsForBudget(const OtherOp &, const Request &, Selector &) {
  return {};
}

} // namespace karat

#endif // KARAT_SELECT_SELECTOR_H
