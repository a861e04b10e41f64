// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options with which a subcommand is told which kernel to choose.

#ifndef KARAT_KARAT_KERNELOPTIONS_H
#define KARAT_KARAT_KERNELOPTIONS_H

#include "ContractOptions.h"
#include "Select/Select.h"

namespace karat {

struct KernelOptions : ContractOptions {
  explicit KernelOptions(Command &Owner);

  /// The kernel for \p Spec, proved, and priced by its proof.
  llvm::Expected<Kernel> select(const Contract &Spec) const;
  /// The same, with a warning if it does not fit the budget or the device.
  llvm::Expected<Kernel> kernel(const Contract &Spec) const;
  /// The same for the contract that the options state.
  llvm::Expected<Kernel> kernel() const;

  ChoiceOption<Goal> Aim;
  ChoiceOption<Algorithm> Forced;
  llvm::cl::opt<unsigned> FlashBudget;
  llvm::cl::opt<std::string> CatalogPath;
};

} // namespace karat

#endif // KARAT_KARAT_KERNELOPTIONS_H
