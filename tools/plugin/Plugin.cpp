// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The entry point of Karat.so: its options, and its places in the pipeline.

#include "CodeGen/BackEnd.h"
#include "Lower/Inlining.h"
#include "Lower/LinkTime.h"
#include "Lower/Masks.h"
#include "Lower/Rewrites.h"
#include "Lower/RowLowering.h"
#include "Select/AlgorithmOption.h"
#include "Support/ChoiceOption.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"

using namespace karat;
using namespace llvm;

static ChoiceOption<Timing> TimingRule(
    "karat-timing", cl::desc("How Karat's kernels keep their time constant"),
    cl::init(Timing::BranchFree),
    cl::values(clEnumValN(Timing::BranchFree, "branch-free",
                          "One instruction sequence for all operands"),
               clEnumValN(Timing::Balanced, "balanced",
                          "Branches whose arms take equal time")));
static cl::opt<std::string>
    CatalogPath("karat-catalog", cl::value_desc("file"),
                cl::desc("Plans from `karat search` to consider as well"));
static ChoiceOption<Algorithm> Forced("karat-algorithm",
                                      cl::desc("How Karat makes wide products"),
                                      cl::init(Algorithm::Auto),
                                      algorithmValues());
static cl::opt<unsigned> FlashBudget(
    "karat-flash-budget", cl::value_desc("bytes"),
    cl::desc("Take the fastest kernels that fit in this much flash together"));
static cl::opt<std::string>
    MCU("karat-mcu", cl::value_desc("device"),
        cl::desc("The device of functions that have no target-cpu attribute"));
static cl::opt<bool>
    Summarize("karat-summary",
              cl::desc("Print the sites, kernels and flash of each function"));

namespace {
/// Takes the names of rewrites and passes, and lists them if it meets another.
struct PassNameParser : cl::parser<std::string> {
  using parser::parser;
  bool parse(cl::Option &O, StringRef, StringRef Name, std::string &Value) {
    Value = Name;
    auto Names = concat<const StringLiteral>(RewriteNames, backEndPassNames());
    return !is_contained(Names, Name) &&
           O.error("there is no '" + Name + "'; the choices are " +
                   join(to_vector_of<StringRef>(Names), ", "));
  }
};
} // namespace

static cl::list<std::string, bool, PassNameParser> Disabled(
    "karat-disable", cl::CommaSeparated, cl::value_desc("names"),
    cl::desc("Leave out these rewrites and passes, to find the one at fault"));

static PassOptions makeOptions(unsigned SizeLevel, bool SlideFrames) {
  PassOptions Options;
  Options.Time = TimingRule;
  Options.CatalogPath = CatalogPath;
  Options.Forced = Forced;
  if (FlashBudget.getNumOccurrences())
    Options.FlashBudget = FlashBudget;
  Options.DefaultDevice = MCU;
  Options.DefaultAim = SizeLevel == 0   ? Goal::Speed
                       : SizeLevel == 1 ? Goal::Size
                                        : Goal::Smallest;
  Options.SlideFrames = SlideFrames;
  Options.Disabled = Disabled;
  Options.Summarize = Summarize;
  return Options;
}

static RegisterTargetPassConfigCallback BackEndPasses(
    [](TargetMachine &Target, PassManagerBase &PM, TargetPassConfig *Config) {
      if (Target.getTargetTriple().getArch() == Triple::avr)
        PM.add(createLinkTimePass(makeOptions(0, /*SlideFrames=*/true)));
      addBackEndPasses(
          Target, PM, *Config,
          SmallVector<StringRef>(Disabled.begin(), Disabled.end()));
    });
[[maybe_unused]] static const bool HasPasses = (registerBackEndPasses(), true);

static void registerPasses(PassBuilder &PB) {
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &PM, OptimizationLevel) {
        PM.addPass(ProtectHeaderCallsPass());
      });
  // Masks are hidden before the optimizer first combines instructions, after
  // it inlines, and whenever it has combined them again.
  PB.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &PM, OptimizationLevel, ThinOrFullLTOPhase) {
        PM.addPass(createModuleToFunctionPassAdaptor(HideMasksPass()));
        PM.addPass(createModuleToFunctionPassAdaptor(LimitInliningPass()));
      });
  PB.registerCGSCCOptimizerLateEPCallback(
      [](CGSCCPassManager &PM, OptimizationLevel) {
        PM.addPass(createCGSCCToFunctionPassAdaptor(HideMasksPass()));
      });
  PB.registerPeepholeEPCallback([](FunctionPassManager &PM, OptimizationLevel) {
    PM.addPass(HideMasksPass());
  });
  PB.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &PM, OptimizationLevel) {
        PM.addPass(KeepRowsPass());
      });
  PB.registerOptimizerLastEPCallback([](ModulePassManager &PM,
                                        OptimizationLevel Level,
                                        ThinOrFullLTOPhase Phase) {
    // A debugger finds variables from Y, so Y stays still at -O0, -Og and -O1.
    PassOptions Options =
        makeOptions(Level.getSizeLevel(), Level.getSpeedupLevel() > 1);
    if (Phase == ThinOrFullLTOPhase::FullLTOPreLink ||
        Phase == ThinOrFullLTOPhase::ThinLTOPreLink)
      Options.When = Moment::BeforeLink;
    PM.addPass(KaratPass(std::move(Options)));
  });
  PB.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &PM,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "karat")
          PM.addPass(KaratPass(makeOptions(0, /*SlideFrames=*/false)));
        else if (Name == "print<karat>" || Name == "print<karat-loops>")
          PM.addPass(PrinterPass(outs(), /*OnlyLoops=*/Name.contains("loops")));
        else
          return false;
        return true;
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Karat", KARAT_VERSION, registerPasses};
}
