// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's CodeExtractor hands results back through the stack, and a frame would
// cost the caller much of what this saves.

#include "Lower/RareLoop.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

constexpr StringLiteral RareAttribute = "karat-rare-loop";
/// Those of r18 to r25.
constexpr unsigned FreeBytes = 8;

bool karat::holdsRareLoop(const Function &F) {
  return F.hasFnAttribute(RareAttribute);
}

static Function &declareLike(Function &Caller, Type *Returned,
                             ArrayRef<Type *> Parameters) {
  Function &F = *Function::Create(
      FunctionType::get(Returned, Parameters, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Caller.getAddressSpace(),
      Caller.getName() + ".overlap", Caller.getParent());
  for (StringRef Kind : {"target-cpu", "target-features"})
    if (Caller.hasFnAttribute(Kind))
      F.addFnAttr(Caller.getFnAttribute(Kind));
  F.addFnAttr(RareAttribute);
  F.addFnAttr(Attribute::NoInline);
  F.setDoesNotThrow();
  return F;
}

void karat::moveOutRareLoop(BasicBlock &Body) {
  auto IsOutside = [&](const Value *V) {
    const auto *I = dyn_cast<Instruction>(V);
    return I ? I->getParent() != &Body : isa<Argument>(V);
  };
  SetVector<Value *> Inputs;
  SmallVector<Value *> Outputs;
  for (Instruction &I : Body) {
    Inputs.insert_range(make_filter_range(I.operand_values(), IsOutside));
    if (any_of(I.users(), IsOutside))
      Outputs.push_back(&I);
  }
  auto TypesOf = [](ArrayRef<Value *> Values) {
    return map_to_vector(Values, [](Value *V) { return V->getType(); });
  };
  auto Fit = [&](ArrayRef<Value *> Values) {
    uint64_t Bytes = 0;
    for (Type *Ty : TypesOf(Values))
      Bytes += alignTo(Body.getDataLayout().getTypeStoreSize(Ty), 2);
    return Bytes <= FreeBytes;
  };
  if (!Fit(Inputs.getArrayRef()) || !Fit(Outputs))
    return;

  auto IsOther = [&](BasicBlock *Block) { return Block != &Body; };
  BasicBlock *Before = *find_if(predecessors(&Body), IsOther),
             *After = *find_if(successors(&Body), IsOther);
  LLVMContext &Context = Body.getContext();
  Function &F =
      declareLike(*Body.getParent(), StructType::get(Context, TypesOf(Outputs)),
                  TypesOf(Inputs.getArrayRef()));
  IRBuilder<> B(Before->getTerminator());
  Value *Results = B.CreateCall(&F, Inputs.getArrayRef());
  for (auto [Number, V] : enumerate(Outputs))
    V->replaceUsesOutsideBlock(B.CreateExtractValue(Results, Number), &Body);
  Before->getTerminator()->replaceSuccessorWith(&Body, After);
  After->replacePhiUsesWith(&Body, Before);

  BasicBlock *Entry = BasicBlock::Create(Context, "", &F),
             *Exit = BasicBlock::Create(Context, "", &F);
  F.splice(Exit->getIterator(), Body.getParent(), Body.getIterator());
  Body.replacePhiUsesWith(Before, Entry);
  Body.getTerminator()->replaceSuccessorWith(After, Exit);
  for (auto [V, Parameter] : zip_equal(Inputs, F.args()))
    for (Instruction &I : Body)
      I.replaceUsesOfWith(V, &Parameter);
  B.SetInsertPoint(Entry);
  B.CreateBr(&Body);
  B.SetInsertPoint(Exit);
  B.CreateAggregateRet(Outputs.data(), Outputs.size());
  stripDebugInfo(F);
}
