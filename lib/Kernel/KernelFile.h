// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels as assembly text. docs/kernel-files.md describes the format.

#ifndef KARAT_KERNEL_KERNELFILE_H
#define KARAT_KERNEL_KERNELFILE_H

#include "Kernel/Kernel.h"

#include "llvm/ADT/DenseMap.h"

namespace karat {

constexpr unsigned KernelFileVersion = 1;

/// A weak symbol gives way to any other of its name.
enum class SymbolBinding : uint8_t { Global, Weak };

/// Writes a file that defines the global function \p Name, with its callees as
/// local functions and the hints that prove them. \p Device, if given, is
/// recorded for the reader's information.
void writeKernelFile(llvm::raw_ostream &OS, const Kernel &K,
                     llvm::StringRef Name, llvm::StringRef Device = "",
                     SymbolBinding Binding = SymbolBinding::Global);

/// Writes a weak function that has no contract to prove, as a part of a bundle.
void writeRoutine(llvm::raw_ostream &OS, const Kernel &Routine,
                  llvm::StringRef Name);

/// Writes the instructions alone, one on each line, with numeric labels so that
/// the text may be inlined many times. \p CalleeNames parallels K.Callees.
/// With \p OmitReturn, a `ret` that is last and the only one is left out.
void writeKernelBody(llvm::raw_ostream &OS, const Kernel &K,
                     llvm::ArrayRef<std::string> CalleeNames = {},
                     bool OmitReturn = false);

struct KernelFile {
  std::string Name;
  std::string Device;
  /// Its Price is the one that the file states.
  std::shared_ptr<const Kernel> Main;
  /// For Main and every callee, the line of each instruction, from 1.
  llvm::DenseMap<const Kernel *, std::vector<unsigned>> Lines;
};

/// Reads what writeKernelFile wrote, perhaps edited since. Errors start with
/// "FileName:line: ".
llvm::Expected<KernelFile> readKernelFile(llvm::StringRef Text,
                                          llvm::StringRef FileName);

/// Kernel files between the preprocessor's conditions, or just one.
struct KernelBundle {
  std::vector<KernelFile> Kernels;
  /// The names of the parts that writeRoutine wrote.
  std::vector<std::string> Routines;
};

llvm::Expected<KernelBundle> readKernelBundle(llvm::StringRef Text,
                                              llvm::StringRef FileName);

} // namespace karat

#endif // KARAT_KERNEL_KERNELFILE_H
