// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The passes that the plugin adds to a pipeline.

#ifndef KARAT_LOWER_PASS_H
#define KARAT_LOWER_PASS_H

#include "Select/Select.h"

#include "llvm/IR/PassManager.h"

namespace karat {

enum class Moment : uint8_t {
  /// Only the back end follows.
  Last,
  /// The optimizer will run again, in the linker.
  BeforeLink,
  /// It has, and the products that were deferred are left.
  AtLink,
};

struct PassOptions {
  Moment When = Moment::Last;
  Timing Time = Timing::BranchFree;
  /// A file of the user's own plans, or empty.
  std::string CatalogPath;
  Algorithm Forced = Algorithm::Auto;
  /// The most flash that a module's kernels may take together.
  std::optional<unsigned> FlashBudget;
  /// For functions that have no attribute of their own to say so.
  std::string DefaultDevice;
  Goal DefaultAim = Goal::Speed;
  /// The back end that follows has Karat's passes, and they may move Y.
  bool SlideFrames = false;
  /// The kinds of rewrite to leave out, as Rewrites.def names them.
  std::vector<std::string> Disabled;
  /// Prints a table of the rewrites on standard error.
  bool Summarize = false;
};

/// Runs first. It hides the fallbacks in karat.h from the optimizer, which
/// would inline or specialize them, and applies that header's per-function
/// settings.
class ProtectHeaderCallsPass
    : public llvm::PassInfoMixin<ProtectHeaderCallsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Runs last, and replaces multiplications by proved kernels.
class KaratPass : public llvm::PassInfoMixin<KaratPass> {
public:
  explicit KaratPass(PassOptions Options) : Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  PassOptions Options;
};

/// Lists all that the pass recognizes, and changes nothing.
struct PrinterPass : llvm::PassInfoMixin<PrinterPass> {
  PrinterPass(llvm::raw_ostream &OS, bool OnlyLoops)
      : OS(OS), OnlyLoops(OnlyLoops) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

  llvm::raw_ostream &OS;
  bool OnlyLoops;
};

} // namespace karat

#endif // KARAT_LOWER_PASS_H
