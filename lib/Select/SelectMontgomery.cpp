// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the kernels of a Montgomery operation.

#include "Looped/MontgomeryKernels.h"
#include "Select/SelectUnrolled.h"
#include "Select/Selector.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace karat;
using namespace llvm;
using namespace karat::tuning;
using Input = MontgomeryOp::Input;

/// The bytes that a round of the final subtraction does, unless flash is short.
constexpr unsigned PassStride = 4;

bool karat::isSpecialModulus(const APInt &Modulus, unsigned Bytes) {
  constexpr unsigned MaxBytes = 66, MinBytes = 8;
  if (!Modulus[0] || Bytes > MaxBytes || Bytes < MinBytes)
    return false;
  // A digit of 1 or -1 costs additions alone.
  unsigned Work = 0;
  for (int Digit : signedDigits(Modulus, 0))
    Work += Digit == 0 ? 0 : std::abs(Digit) == 1 ? 1 : 3;
  return Work <= 2 * std::min(Bytes, 1000 / Bytes);
}

namespace {

class MontgomeryBuilder {
public:
  MontgomeryBuilder(const MontgomeryOp &P, Selector &S) : P(P), S(S) {}

  /// With \p Deeper more levels of calls than straight-line code needs.
  KernelRef fastest(unsigned Deeper = 0);
  KernelRef looped(Goal ProductAim, bool ByWords) {
    return looped(product(P, ProductAim), ByWords, ByWords ? PassStride : 1);
  }
  KernelRef inOrder(MontgomeryOrder How, const KernelRef &First = nullptr,
                    unsigned Stride = PassStride);
  /// A product for \p Aim, and the arbitrary-degree reduction as a loop.
  KernelRef byDifferences(Goal Aim);
  /// With the word loop for the product, under no or one level of Karatsuba.
  void addLoopedTwice(SmallVectorImpl<KernelRef> &Found);

private:
  KernelRef product(const MontgomeryOp &For, Goal Aim);
  KernelRef callee(const KernelRef &K) { return Stock.callee(K, Bare); }
  KernelRef unrolled(const MontgomeryOp &For) {
    return expectedToOptional(Stock.unrolled(For.contract())).value_or(nullptr);
  }
  KernelRef product(const MontgomeryOp &For, unsigned Levels, unsigned Stride);
  KernelRef quotient(unsigned Length, unsigned Levels, unsigned Stride);
  KernelRef looped(const KernelRef &First, bool ByWords, unsigned Stride);

  const MontgomeryOp &P;
  Selector &S;
  const bool Bare = S.Shares != Sharing::Functions;
  KernelCache &Stock = S.Stock;
};

} // namespace

KernelRef MontgomeryBuilder::product(const MontgomeryOp &For, Goal Aim) {
  return For.Of == Input::Number
             ? nullptr
             : expectedToOptional(S.byGoal({For.product().contract(), Aim}))
                   .value_or(nullptr);
}

/// The blocks of this product are those of the quotient.
KernelRef MontgomeryBuilder::product(const MontgomeryOp &For, unsigned Levels,
                                     unsigned Stride) {
  Method How = Method().levels(Levels).stride(Stride);
  How.Bare = Bare;
  return For.Of == Input::Number
             ? nullptr
             : Stock.build(For.product().contract(), For.product(), How);
}

KernelRef MontgomeryBuilder::quotient(unsigned Length, unsigned Levels,
                                      unsigned Stride) {
  MontgomeryOp Step{Input::Number, Reduction::Kind::Quotient, Length, P.Target};
  if (!Levels)
    return unrolled(Step);
  KernelRef Half =
      Length % 2 ? nullptr : quotient(Length / 2, Levels - 1, Stride);
  KernelRef Product =
      Half ? product({Input::Product, P.What, Length / 2, P.Target}, Levels - 1,
                     Stride)
           : nullptr;
  return Product ? Stock.keep(
                       quotientOverCalls(Step, callee(Half), callee(Product)))
                 : nullptr;
}

/// Karatsuba, followed by a reduction that is unrolled as far as is wise.
KernelRef MontgomeryBuilder::fastest(unsigned Deeper) {

  if (!P.Length)
    return nullptr;
  unsigned Levels = levelsToUnroll(P.product()) + Deeper;
  if (Levels && *P.Length >> Levels < MinCalleeBytes)
    return nullptr;
  // With two levels of calls or more, shorter loops between them save a
  // kilobyte for about 1% of the time.
  unsigned Stride = Levels > 1 ? 4 : 8;
  if (P.What == Reduction::Kind::Quotient)
    return quotient(*P.Length, Levels, Stride);
  bool OverCalls = Levels && !P.Modulus;
  KernelRef First = OverCalls || Deeper ? product(P, Levels, Stride)
                                        : product(P, Goal::Speed);
  KernelRef Second =
      OverCalls ? quotient(alignTo(*P.Length, 1U << Levels), Levels, Stride)
                : unrolled(P.reduction());
  if (!Second || (!First && P.Of != Input::Number))
    return nullptr;
  if (OverCalls)
    return Stock.keep(montgomeryOverCalls(P, callee(First), callee(Second)));
  return First ? Stock.keep(
                     productThenReduction(P, callee(First), callee(Second)))
               : Second;
}

void MontgomeryBuilder::addLoopedTwice(SmallVectorImpl<KernelRef> &Found) {
  if (P.Of == Input::Number)
    return;
  ProductOp Plain = P.product();
  auto Add = [&](const Method &How) {
    unsigned Stride = std::min(How.Stride, PassStride);
    if (KernelRef First = Stock.build(Plain.contract(), Plain, How))
      Found.append({looped(First, true, Stride),
                    inOrder(MontgomeryOrder::Sps, First, Stride)});
  };
  Add({Algorithm::Rows});
  unsigned N = P.nominalLength();
  if (N <= MaxUnrolledBytes)
    return;
  for (unsigned Stride : {4, 2, 1})
    for (unsigned Grain : {2U, 2 * WordBytes})
      Add(Method{Algorithm::Rows}.levels(1).stride(Stride).with<unsigned>(
          &Method::Padded, alignTo(N, Grain)));
}

KernelRef MontgomeryBuilder::inOrder(MontgomeryOrder How,
                                     const KernelRef &First, unsigned Stride) {
  if (!suitsOrder(P, How))
    return nullptr;
  return Stock.keep(montgomeryInOrder(P, How, First, loopBlock, Stride));
}

KernelRef MontgomeryBuilder::byDifferences(Goal Aim) {
  return inOrder(MontgomeryOrder::Adk,
                 Aim == Goal::Speed ? product(P, levelsToUnroll(P.product()), 8)
                                    : nullptr);
}

KernelRef MontgomeryBuilder::looped(const KernelRef &First, bool ByWords,
                                    unsigned Stride) {
  if (P.Modulus || P.What == Reduction::Kind::Quotient ||
      (!First && P.Of != Input::Number))
    return nullptr;
  return Stock.keep(montgomeryLoop(
      P, First, ByWords ? BlockSource(loopBlock) : nullptr, Stride));
}

/// The kernels that suit \p P and the goal of \p R. With \p Everything, smaller
/// ones too, for when flash is short.
static Kernels offers(const MontgomeryOp &P, const Request &R, Selector &S,
                      bool Everything) {
  MontgomeryBuilder Build(P, S);
  Algorithm Forced = S.Prefs.Forced;
  Kernels Found;
  if (std::optional<MontgomeryOrder> How = montgomeryOrder(Forced);
      How && !P.Modulus) {
    unsigned Unrolled = R.Aim == Goal::Speed ? MaxUnrolledBytes : WordBytes;
    if (P.Length && *P.Length <= Unrolled)
      Found.push_back(expectedToOptional(S.Stock.unrolled(R.Spec, Forced))
                          .value_or(nullptr));
    if (Found.empty() || Everything)
      Found.push_back(How == MontgomeryOrder::Adk ? Build.byDifferences(R.Aim)
                                                  : Build.inOrder(*How));
  } else if (isLooped(Forced) && !P.Modulus) {
    Found.push_back(Build.looped(Goal::Size, Forced != Algorithm::Bytewise));
  } else {
    if (R.Aim == Goal::Speed || Everything || P.Modulus)
      Found.append({Build.fastest(), Build.looped(Goal::Speed, true)});
    if ((R.Aim == Goal::Speed || Everything) && S.Shares == Sharing::None &&
        P.Length.value_or(~0U) <= MaxFusedBytes)
      Found.push_back(
          expectedToOptional(S.Stock.unrolled(R.Spec)).value_or(nullptr));
    if (Everything)
      Found.append({Build.fastest(1), Build.fastest(2)});
    if (R.Aim == Goal::Size || Everything) {
      Found.push_back(Build.looped(Goal::Size, true));
      Found.push_back(Build.inOrder(MontgomeryOrder::Sps));
      Build.addLoopedTwice(Found);
      Found.push_back(Build.looped(Goal::Smallest, true));
    }
    if (R.Aim == Goal::Smallest || Everything)
      Found.push_back(Build.looped(Goal::Smallest, false));
  }
  erase(Found, nullptr);
  return Found;
}

Expected<KernelRef> karat::kernelForGoal(const MontgomeryOp &P,
                                         const Request &R, Selector &S) {
  unsigned Room = R.Aim == Goal::Speed  ? S.roomOnDevice()
                  : R.Aim == Goal::Size ? SizeGoalFlash
                                        : 0;
  KernelRef K = fastestWithin(offers(P, R, S, /*Everything=*/false), Room);
  if (K && R.Aim == Goal::Speed && K->Price.Bytes > Room)
    K = fastestWithin(offers(P, R, S, /*Everything=*/true), Room);
  return K;
}

Kernels karat::kernelsForBudget(const MontgomeryOp &P, const Request &R,
                                Selector &S) {
  // Their callees can then serve other requests too.
  SaveAndRestore ForOthers(S.Shares, Sharing::Functions);
  return offers(P, R, S, /*Everything=*/true);
}
