// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The entry points of Dialect.so, which clang loads both as a plugin of its own
// and as a pass plugin. It is apart from Karat.so, which must load without
// clang.

#include "CodeGen/Marks.h"
#include "Dialect/Dialect.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace karat;
using namespace llvm;

/// Comments in assembly, by which the first half tells the second that the IR
/// is fresh from clang. Under -save-temps the two run in different processes.
constexpr StringLiteral FreshComment = "; karat: fresh",
                        ShortDoubleComment = ", short double";

namespace {

class DialectAction : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &CI, StringRef) override {
    bool ShortDouble = CI.getTarget().getDoubleWidth() == 32;
    clang::Preprocessor &PP = CI.getPreprocessor();
    std::string Mark = "__asm__(\"" + FreshComment.str() +
                       (ShortDouble ? ShortDoubleComment.str() : "") + "\");\n";
    PP.setPredefines(Mark + builtinDeclarations(CI.getLangOpts().CPlusPlus) +
                     PP.getPredefines());
    // A function's address counts words, so its lowest bit cannot say that a
    // pointer to a member is virtual. avr-gcc says so in the adjustment, and
    // that is all in which the ABI of MIPS differs.
    CI.getLangOpts().CXXABI = clang::TargetCXXABI::GenericMIPS;
    std::vector<std::unique_ptr<clang::ASTConsumer>> Parts;
    Parts.push_back(placeProgmemTypes());
    Parts.push_back(allowCInNaked(CI));
    Parts.push_back(refuseOddStructs());
    if (UnsignedBitFields)
      Parts.push_back(makeBitFieldsUnsigned());
    return std::make_unique<clang::MultiplexConsumer>(std::move(Parts));
  }

  bool ParseArgs(const clang::CompilerInstance &,
                 const std::vector<std::string> &Arguments) override {
    UnsignedBitFields = is_contained(Arguments, "unsigned-bitfields");
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool UnsignedBitFields = false;
};

struct DialectPass : PassInfoMixin<DialectPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    auto [Comment, Assembly] = StringRef(M.getModuleInlineAsm()).split('\n');
    if (!Comment.consume_front(FreshComment))
      return PreservedAnalyses::all();
    M.addModuleFlag(Module::Max, AVRLibcFlag, 1);
    if (Comment == ShortDoubleComment)
      M.addModuleFlag(Module::Max, ShortDoubleFlag, 1);
    M.setModuleInlineAsm(Assembly.str());
    widenIntrinsicArguments(M);
    passStructsWhole(M);
    finishNakedFunctions(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

} // namespace

static clang::FrontendPluginRegistry::Add<DialectAction>
    Action("karat-dialect", "Read C and C++ as avr-gcc does");
[[maybe_unused]] static const bool HasAttributes = (registerAttributes(), true);

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Karat's dialect", LLVM_VERSION_STRING,
          [](PassBuilder &PB) {
            PB.registerPipelineStartEPCallback(
                [](ModulePassManager &PM, OptimizationLevel) {
                  PM.addPass(DialectPass());
                });
          }};
}
