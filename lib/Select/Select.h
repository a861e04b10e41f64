// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From contracts to the kernels that serve them: the one entry point of the
// pass and of `karat gen`.

#ifndef KARAT_SELECT_SELECT_H
#define KARAT_SELECT_SELECT_H

#include "Kernel/Kernel.h"
#include "Unrolled/MontgomeryOrder.h"
#include "Unrolled/Plan.h"

#include "llvm/ADT/ArrayRef.h"

namespace karat {

class Catalog;

enum class Goal : uint8_t {
  Speed,    ///< -O2
  Size,     ///< -Os
  Smallest, ///< -Oz
};

enum class Algorithm : uint8_t {
#define KARAT_ALGORITHM(Name, Text, Description) Name,
#include "Select/Algorithms.def"
};

inline bool isLooped(Algorithm A) {
#define KARAT_ALGORITHM(...)
#define KARAT_LOOP(Name, ...) A == Algorithm::Name ||
  return
#include "Select/Algorithms.def"
      false;
}

inline std::optional<MontgomeryOrder> montgomeryOrder(Algorithm A) {
#define KARAT_ALGORITHM(...)
#define KARAT_ORDER(Name, ...)                                                 \
  if (A == Algorithm::Name)                                                    \
    return MontgomeryOrder::Name;
#include "Select/Algorithms.def"
  return std::nullopt;
}

/// Whether \p A is a way to make a plain product. Only `adk` is that and an
/// order.
inline bool isForProducts(Algorithm A) {
  return A == Algorithm::Adk || (A != Algorithm::Auto && !montgomeryOrder(A));
}

struct Preferences {
  Goal Aim = Goal::Speed;
  /// Plans to consider besides the built-in ones.
  const Catalog *UserPlans = nullptr;
  /// Applies to the products and the Montgomery operations of karat.h, whatever
  /// the goal.
  Algorithm Forced = Algorithm::Auto;
  /// The device's flash in bytes, or 0 if it is not known.
  unsigned DeviceFlash = 0;
  /// Replaces the goals: the fastest kernels that fit in this much together.
  std::optional<unsigned> FlashBudget;
  /// For measuring what each technique is worth. Without Searched, the
  /// built-in plans and their leaves are not used.
  Tricks Allowed{};
  bool Searched = true;
};

struct Request {
  Contract Spec;
  Goal Aim = Goal::Speed;
};

struct Selection {
  /// For each request a kernel, or else null and the reason.
  std::vector<std::shared_ptr<const Kernel>> Kernels;
  std::vector<std::string> Failures;
  /// The flash of them all, each counted once. If that is over the budget, no
  /// set is smaller.
  unsigned Bytes = 0;
};

/// Chooses for a whole file, so that its kernels share what they can. The
/// result is the same on every run. It is not proved yet, and the cycles of
/// kernels with loops or calls are estimates until it is.
Selection selectKernels(llvm::ArrayRef<Request> Requests,
                        const Preferences &Prefs);

/// The same for one contract, with the goal in \p Prefs.
llvm::Expected<Kernel> selectKernel(const Contract &Spec,
                                    const Preferences &Prefs);

/// Whether a kernel for just this modulus of \p Bytes bytes beats the general
/// one.
bool isSpecialModulus(const llvm::APInt &Modulus, unsigned Bytes);

} // namespace karat

#endif // KARAT_SELECT_SELECT_H
