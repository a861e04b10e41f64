// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KernelOptions.h"

#include "Catalog/Catalog.h"
#include "Select/AlgorithmOption.h"
#include "Select/RAMCheck.h"
#include "Support/Tuning.h"
#include "Verify/Prover.h"

#include "llvm/Support/WithColor.h"

using namespace karat;
using namespace llvm;

KernelOptions::KernelOptions(Command &Owner)
    : ContractOptions(Owner),
      Aim("goal", cl::desc("What to optimize for (default: speed)"),
          cl::init(Goal::Speed),
          cl::values(clEnumValN(Goal::Speed, "speed", "As at -O2"),
                     clEnumValN(Goal::Size, "size", "As at -Os"),
                     clEnumValN(Goal::Smallest, "smallest", "As at -Oz")),
          Owner),
      Forced("algorithm", cl::desc("How to multiply (default: auto)"),
             cl::init(Algorithm::Auto), algorithmValues(), Owner),
      FlashBudget("flash-budget", cl::value_desc("bytes"),
                  cl::desc("Instead of --goal, the fastest kernel that fits in "
                           "this much flash"),
                  Owner),
      CatalogPath("catalog", cl::value_desc("file"),
                  cl::desc("Plans from `karat search` to consider as well"),
                  Owner) {}

Expected<Kernel> KernelOptions::kernel() const {
  Expected<Contract> Spec = contract();
  if (!Spec)
    return Spec.takeError();
  return kernel(*Spec);
}

/// The choice would pass over an algorithm that is for something else.
static Error checkAlgorithm(Algorithm Forced, const Contract &Spec) {
  if (Forced == Algorithm::Auto)
    return Error::success();

  if (std::optional<MontgomeryOp> P = MontgomeryOp::of(Spec)) {
    if (P->Modulus)
      return createStringError("--algorithm is not for a constant modulus");
    if (!montgomeryOrder(Forced) && !isLooped(Forced))
      return createStringError("that algorithm has no Montgomery reduction");
  } else if (!ProductOp::of(Spec)) {
    return createStringError("--algorithm is for the products of --op");
  } else if (!isForProducts(Forced)) {
    return createStringError("that algorithm is for the Montgomery operations");
  }
  return Error::success();
}

Expected<Kernel> KernelOptions::select(const Contract &Spec) const {
  Device Target;
  std::optional<Catalog> UserPlans;
  if (Error E = device().moveInto(Target))
    return E;
  if (Error E = checkAlgorithm(Forced, Spec))
    return E;
  if (!CatalogPath.empty())
    if (Error E = Catalog::load(CatalogPath).moveInto(UserPlans))
      return E;

  Preferences Prefs;
  Prefs.Aim = Aim;
  Prefs.Forced = Forced;
  Prefs.DeviceFlash = Target.Processor.HasCall && !Spec.Target.HasCall
                          ? tuning::SmallDeviceFlash
                          : Target.FlashBytes;
  if (FlashBudget.getNumOccurrences())
    Prefs.FlashBudget = FlashBudget;
  Prefs.UserPlans = UserPlans ? &*UserPlans : nullptr;
  Expected<Kernel> K = selectKernel(Spec, Prefs);
  if (!K)
    return K;
  Expected<Proof> P = proveForUse(*K);
  if (!P)
    return createStringError("the kernel's proof failed: " +
                             toString(P.takeError()));
  K->Price = P->Price;
  return K;
}

Expected<Kernel> KernelOptions::kernel(const Contract &Spec) const {
  Expected<Kernel> K = select(Spec);
  if (!K)
    return K;
  if (FlashBudget.getNumOccurrences() && K->Price.Bytes > FlashBudget)
    WithColor::warning(errs(), "karat")
        << "no kernel fits --flash-budget=" << FlashBudget
        << "; the smallest is written, which takes " << K->Price.Bytes
        << " bytes\n";
  if (Error E = checkRAM(*K, cantFail(device()), MCU))
    WithColor::warning(errs(), "karat") << toString(std::move(E)) << '\n';
  return K;
}
