// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options with which a subcommand is told what to compute, and where.

#ifndef KARAT_KARAT_CONTRACTOPTIONS_H
#define KARAT_KARAT_CONTRACTOPTIONS_H

#include "AVR/Device.h"
#include "Command.h"
#include "SizedOperation.h"
#include "Support/ChoiceOption.h"

namespace karat {

/// An index into operations().
enum class OperationIndex : uint8_t { Default };

struct ContractOptions {
  explicit ContractOptions(Command &Owner);

  llvm::Expected<Contract> contract() const;
  /// What --op and its width say, and whether any of those was given.
  llvm::Expected<SizedOperation> operation() const;
  bool namesOperation() const;
  /// What --modulus and --count say.
  llvm::Expected<Constants> constants() const;
  /// \p Spec with the core and the timing rule of these options.
  llvm::Expected<Contract> onDevice(Contract Spec) const;
  llvm::Expected<Device> device() const;
  /// A name for the kernel, such as karat_mul256.
  std::string defaultName() const;

  ChoiceOption<OperationIndex> Op;
  llvm::cl::opt<unsigned> Bits, Count;
  llvm::cl::opt<bool> AnyLength;
  llvm::cl::opt<std::string> Text, Modulus, MCU;
  ChoiceOption<Timing> Time;

private:
  llvm::Expected<Contract> arithmetic() const;
};

} // namespace karat

#endif // KARAT_KARAT_CONTRACTOPTIONS_H
