// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeGen/BackEnd.h"
#include "CodeGen/MachineNames.h"
#include "CodeGen/Marks.h"
#include "CodeGen/Passes.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

using namespace karat;
using namespace llvm;

static cl::opt<bool>
    RepairsOnly("karat-repairs-only",
                cl::desc("Repair the back end's code, but do not improve it"));

/// For each stage, the pass of LLVM's that it follows. Each of those runs
/// exactly once, at every level.
namespace after {
/// The IR as the optimizer left it. This stage comes before all of LLVM's.
constexpr StringLiteral Optimized = "";
/// The IR as instruction selection will see it.
constexpr StringLiteral Prepared = "safe-stack";
/// Machine instructions, before the back end completes shifts, products and the
/// like.
constexpr StringLiteral Emitted = "avr-isel";
/// Complete machine instructions on virtual registers.
constexpr StringLiteral Selected = "finalize-isel";
/// Real registers, but no frame yet.
constexpr StringLiteral Allocated = "removeredundantdebugvalues";
/// With prologue, epilogue and frame offsets, and still with 16-bit operations.
constexpr StringLiteral Framed = "prologepilog";
/// Real instructions, and blocks in their final order.
constexpr StringLiteral Placed = "patchable-function";
/// Every branch reaches its target, so code may shrink but not grow.
constexpr StringLiteral Relaxed = "funclet-layout";
} // namespace after

namespace {

/// The part of a pass that does not depend on what it works on.
template <class Base> class BackEndPass : public Base {
public:
  using Base::Base;

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<TargetPassConfig>();
    Base::getAnalysisUsage(Usage);
  }

protected:
  BackEnd backEnd() {
    const auto &Config = this->template getAnalysis<TargetPassConfig>();
    const auto &Target = Config.template getTM<TargetMachine>();
    // They point into tables that every target machine for AVR shares.
    static const MachineNames Names(Target);
    if (!Chip) {
      // With no device named, LLVM generates code for the plainest core.
      Chip = expectedToOptional(Device::find(Target.getTargetCPU()))
                 .value_or(Device());
    }
    return {Target, *Chip, Names};
  }

private:
  std::optional<Device> Chip;
};

/// Calls \p Work on each unit of the kind that it takes.
template <auto Work, class = decltype(Work)> struct PassFor;

template <auto Work>
struct PassFor<Work, void (*)(Module &, const BackEnd &)>
    : BackEndPass<ModulePass> {
  static inline char ID = 0;
  PassFor() : BackEndPass(ID) {}
  bool runOnModule(Module &M) override {
    Work(M, backEnd());
    return true;
  }
};

template <auto Work>
struct PassFor<Work, void (*)(Function &, const BackEnd &)>
    : BackEndPass<FunctionPass> {
  static inline char ID = 0;
  PassFor() : BackEndPass(ID) {}
  bool runOnFunction(Function &F) override {
    Work(F, backEnd());
    return true;
  }
};

template <auto Work>
struct PassFor<Work, void (*)(MachineFunction &, const BackEnd &)>
    : BackEndPass<MachineFunctionPass> {
  static inline char ID = 0;
  PassFor() : BackEndPass(ID) {}
  bool runOnMachineFunction(MachineFunction &MF) override {
    Work(MF, backEnd());
    return true;
  }
};

struct Entry {
  StringLiteral Name, After;
  PassInfo Info;
};

} // namespace

template <auto Work> static Pass *create() { return new PassFor<Work>; }

static ArrayRef<Entry> allPasses() {
  static const Entry All[] = {
#define KARAT_PASS(Name, Work, Stage)                                          \
  {Name, after::Stage,                                                         \
   PassInfo("Karat: " Name, "karat-" Name, &PassFor<Work>::ID, create<(Work)>, \
            /*isCFGOnly=*/false, /*is_analysis=*/false)},
#include "CodeGen/Passes.def"
  };
  return All;
}

ArrayRef<StringLiteral> karat::backEndPassNames() {
  static constexpr StringLiteral Names[] = {
#define KARAT_PASS(Name, Work, Stage) Name,
#include "CodeGen/Passes.def"
  };
  return Names;
}

bool karat::repairsOnly() { return RepairsOnly; }

bool karat::mayOptimize(const Function &F, const BackEnd &AVR, StringRef Name) {
  OptPassGate &Gate = F.getContext().getOptPassGate();
  return !RepairsOnly && !F.hasFnAttribute(LeaveAloneAttribute) &&
         AVR.Target.getOptLevel() >= CodeGenOptLevel::Default &&
         !F.isDeclaration() && !F.hasOptNone() &&
         !F.hasFnAttribute(Attribute::Naked) &&
         (!Gate.isEnabled() ||
          Gate.shouldRunPass(("karat-" + Name).str(), F.getName()));
}

void karat::registerBackEndPasses() {
  for (const Entry &Each : allPasses())
    PassRegistry::getPassRegistry()->registerPass(Each.Info);
}

void karat::addBackEndPasses(TargetMachine &Target,
                             legacy::PassManagerBase &Manager,
                             TargetPassConfig &Config,
                             ArrayRef<StringRef> Disabled) {
  if (Target.getTargetTriple().getArch() != Triple::avr)
    return;
  // Only clang knows that libgcc runs the constructors in .ctors, and not those
  // in .init_array. Under -flto, nobody tells the linker's code generator.
  Target.Options.UseInitArray = false;

  for (const Entry &Each : allPasses()) {
    if (is_contained(Disabled, Each.Name))
      continue;
    if (Each.After.empty()) {
      Manager.add(Each.Info.createPass());
      continue;
    }
    const PassInfo *Previous =
        PassRegistry::getPassRegistry()->getPassInfo(Each.After);
    if (!Previous)
      reportFatalUsageError("karat: this LLVM has no pass '" + Each.After +
                            "', so Karat cannot repair its code");
    Config.insertPass(Previous->getTypeInfo(), Each.Info.getTypeInfo());
  }
}
