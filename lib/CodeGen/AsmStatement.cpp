// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeGen/AsmStatement.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace karat;
using namespace llvm;

AsmStatement::AsmStatement(CallBase &Call) : Call(&Call) {
  const auto *Asm = cast<InlineAsm>(Call.getCalledOperand());
  Text = Asm->getAsmString();
  InlineAsm::ConstraintInfoVector Parsed = Asm->ParseConstraints();
  bool OneResult =
      count_if(Parsed, [](const InlineAsm::ConstraintInfo &Info) {
        return Info.Type == InlineAsm::isOutput && !Info.isIndirect;
      }) == 1;
  unsigned Arguments = 0, Results = 0;
  for (auto [Info, Written] :
       zip(Parsed, to_vector(split(Asm->getConstraintString(), ',')))) {
    AsmOperand &O = Operands.emplace_back();
    O.Kind = Info.Type;
    O.Code = Written.ltrim("=~!&*%");
    O.EarlyClobber = Info.isEarlyClobber;
    O.InMemory = Info.isIndirect;
    if (unsigned Output = 0; to_integer(O.Code, Output, 10))
      O.TiedTo = Output;
    if (Info.hasArg()) {
      O.Attributes = Call.getAttributes().getParamAttrs(Arguments);
      O.Argument = Call.getArgOperand(Arguments++);
      O.ValueType = O.Argument->getType();
    } else if (O.isResult()) {
      O.ValueType = OneResult ? Call.getType()
                              : Call.getType()->getStructElementType(Results++);
    }
  }
}

SmallVector<CallBase *> AsmStatement::findAll(Module &M) {
  SmallVector<CallBase *> All = instructionsOf<CallBase>(M);
  erase_if(All, [](const CallBase *Each) { return !Each->isInlineAsm(); });
  return All;
}

std::string AsmStatement::reference(unsigned Index, StringRef Modifier) {
  return ("${" + Twine(Index) + (Modifier.empty() ? "" : ":") + Modifier + "}")
      .str();
}

void AsmStatement::rewriteReferences(
    function_ref<std::string(unsigned, StringRef)> Replacement) {
  std::string New;
  for (StringRef Rest = Text; !Rest.empty();) {
    StringRef After = Rest, Modifier;
    bool Braced = After.consume_front("${");
    unsigned Index = 0;
    if ((Braced || After.consume_front("$")) &&
        !After.consumeInteger(10, Index) && Index < Operands.size()) {
      if (Braced)
        std::tie(Modifier, After) = After.split('}');
      New += Replacement(Index, Modifier.ltrim(':'));
      Rest = After;
    } else {
      size_t Literal = Rest.starts_with("$$") ? 2 : 1;
      New += Rest.take_front(Literal);
      Rest = Rest.drop_front(Literal);
    }
  }
  Text = std::move(New);
}

std::string AsmStatement::constraints() const {
  SmallVector<std::string> Entries;
  for (const AsmOperand &O : Operands) {
    std::string Entry = O.Kind == InlineAsm::isOutput    ? "="
                        : O.Kind == InlineAsm::isClobber ? "~"
                        : O.Kind == InlineAsm::isLabel   ? "!"
                                                         : "";
    Entry += O.InMemory ? "*" : "";
    Entry += O.EarlyClobber ? "&" : "";
    Entries.push_back(Entry + (O.TiedTo ? utostr(*O.TiedTo) : O.Code));
  }
  return join(Entries, ",");
}

/// A statement like \p Old, with its labels if it is an `asm goto`.
static CallBase *createLike(CallBase &Old, InlineAsm *Asm,
                            ArrayRef<Value *> Arguments) {
  IRBuilder<> B(&Old);
  SmallVector<OperandBundleDef> Bundles;
  Old.getOperandBundlesAsDefs(Bundles);
  if (auto *Goto = dyn_cast<CallBrInst>(&Old))
    return B.CreateCallBr(Asm, Goto->getDefaultDest(), Goto->getIndirectDests(),
                          Arguments, Bundles);
  return B.CreateCall(Asm, Arguments, Bundles);
}

/// What \p Old returned, made of the outputs of \p New.
static Value *oldResult(IRBuilderBase &B, Type *Old, CallBase &New,
                        unsigned Count, AsmStatement::OutputMaker OldOutputs) {
  SmallVector<Value *> Outputs;
  for (unsigned Index = 0; Index < Count; ++Index)
    Outputs.push_back(Count == 1 ? &New : B.CreateExtractValue(&New, Index));
  Outputs = OldOutputs(B, Outputs);
  if (Outputs.size() == 1)
    return Outputs[0];
  Value *Result = PoisonValue::get(Old);
  for (auto [Index, Output] : enumerate(Outputs))
    Result = B.CreateInsertValue(Result, Output, Index);
  return Result;
}

void AsmStatement::commit(OutputMaker OldOutputs) {
  SmallVector<Type *> Results, Parameters;
  SmallVector<Value *> Arguments;
  SmallVector<AttributeSet> Attributes;
  for (const AsmOperand &O : Operands) {
    if (O.isResult())
      Results.push_back(O.ValueType);
    if (O.Argument) {
      Arguments.push_back(O.Argument);
      Parameters.push_back(O.Argument->getType());
      Attributes.push_back(O.Attributes);
    }
  }
  LLVMContext &Context = Call->getContext();
  Type *Result = Results.size() > 1 ? StructType::get(Context, Results)
                 : Results.empty()  ? Type::getVoidTy(Context)
                                    : Results[0];
  // A phi after an `asm goto` needs a block of its own to make its value in.
  if (Call->isTerminator() && Result != Call->getType())
    for (unsigned Edge = 0; Edge < Call->getNumSuccessors(); ++Edge)
      SplitKnownCriticalEdge(Call, Edge);
  const auto *Old = cast<InlineAsm>(Call->getCalledOperand());
  CallBase *New =
      createLike(*Call,
                 InlineAsm::get(FunctionType::get(Result, Parameters, false),
                                Text, constraints(), Old->hasSideEffects(),
                                Old->isAlignStack(), Old->getDialect()),
                 Arguments);
  New->setAttributes(AttributeList::get(
      Context, Call->getAttributes().getFnAttrs(), {}, Attributes));
  New->copyMetadata(*Call);

  if (Result == Call->getType()) {
    Call->replaceAllUsesWith(New);
  } else {
    // An `asm goto` ends its block, so the outputs are made at each use.
    for (Use &U : make_early_inc_range(Call->uses())) {
      auto *User = cast<Instruction>(U.getUser());
      auto *Phi = dyn_cast<PHINode>(User);
      IRBuilder<> B(!Call->isTerminator() ? Call
                    : Phi ? Phi->getIncomingBlock(U)->getTerminator()
                          : User);
      U.set(oldResult(B, Call->getType(), *New, Results.size(), OldOutputs));
    }
  }
  std::exchange(Call, New)->eraseFromParent();
}
