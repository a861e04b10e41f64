// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Puts Karat's passes into LLVM's AVR back end.
//
// Most of them repair a fault of that back end, and docs/compiler-faults.md
// shows each fault. They run on every function, wherever code is generated with
// the plugin loaded: in clang, llc or rustc, and in the linker under -flto.

#ifndef KARAT_CODEGEN_BACKEND_H
#define KARAT_CODEGEN_BACKEND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class TargetMachine;
class TargetPassConfig;
namespace legacy {
class PassManagerBase;
} // namespace legacy
} // namespace llvm

namespace karat {

/// Makes each pass known to LLVM as karat-NAME, for options like `-run-pass`.
void registerBackEndPasses();

llvm::ArrayRef<llvm::StringLiteral> backEndPassNames();

/// Adds all passes but the \p Disabled ones, if \p Target is AVR.
void addBackEndPasses(llvm::TargetMachine &Target,
                      llvm::legacy::PassManagerBase &Manager,
                      llvm::TargetPassConfig &Config,
                      llvm::ArrayRef<llvm::StringRef> Disabled);

} // namespace karat

#endif // KARAT_CODEGEN_BACKEND_H
