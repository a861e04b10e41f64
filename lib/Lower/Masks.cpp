// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/Masks.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace karat;
using namespace PatternMatch;

constexpr StringLiteral ZeroName = "__karat_zero";

/// It is a sign extension, so that no bit is known and nothing folds it.
static Value *makeZero(IRBuilderBase &B, Type *T) {
  Module &M = *B.GetInsertBlock()->getModule();
  GlobalVariable *Symbol = M.getOrInsertGlobal(ZeroName, B.getInt8Ty());
  Symbol->setLinkage(GlobalValue::ExternalWeakLinkage);
  return B.Insert(
      new SExtInst(ConstantExpr::getPtrToInt(Symbol, B.getIntNTy(7)), T));
}

bool karat::isHiddenZero(const Value *V) {
  const Value *Symbol = nullptr;
  return match(V, m_ZExtOrSExt(m_PtrToInt(m_Value(Symbol)))) &&
         Symbol->getName() == ZeroName;
}

static bool isHidden(const Value *V) {
  const Value *X = nullptr, *Y = nullptr;
  return isHiddenZero(V) || (match(V, m_Xor(m_Value(X), m_Value(Y))) &&
                             (isHiddenZero(X) || isHiddenZero(Y)));
}

/// Whether \p V plainly has only two possible values.
static bool isFlag(const Value *V, unsigned Depth = 8) {
  const auto *I = dyn_cast<Instruction>(V);
  const Value *Inner = nullptr;
  if (!I || !Depth)
    return false;
  const unsigned Bits = I->getType()->getScalarSizeInBits();
  if (Bits == 1 || match(I, m_c_And(m_Value(), m_Power2())) ||
      match(I, m_Select(m_Value(), m_ConstantInt(), m_ConstantInt())))
    return true;
  if (const APInt *By = nullptr; match(I, m_Shr(m_Value(Inner), m_APInt(By)))) {
    match(Inner, m_ZExtOrSExt(m_Value(Inner)));
    if (By->uge(Inner->getType()->getScalarSizeInBits() - 1))
      return true;
  }
  return (match(I, m_c_BinOp(m_Value(Inner), m_ConstantInt())) ||
          match(I, m_ZExtOrSExt(m_Value(Inner))) ||
          match(I, m_Trunc(m_Value(Inner)))) &&
         isFlag(Inner, Depth - 1);
}

/// Whether \p V is a port or a single bit, as in `PORTB & ~(1 << pin)`.
static bool isPortOrBit(const Value *V) {
  while (match(
      V, m_CombineOr(m_Not(m_Value(V)), m_CombineOr(m_ZExtOrSExt(m_Value(V)),
                                                    m_Trunc(m_Value(V))))))
    ;
  const auto *Load = dyn_cast<LoadInst>(V);
  return (Load && Load->isVolatile()) || match(V, m_Shl(m_One(), m_Value()));
}

/// Hides the narrow value under an extension, so that the optimizer can still
/// narrow the operation.
static bool hide(Use &Operand) {
  IRBuilder<> B(cast<Instruction>(Operand.getUser()));
  auto *Extension =
      isa<ZExtInst, SExtInst>(Operand) ? cast<CastInst>(Operand) : nullptr;
  Value *V = Extension ? Extension->getOperand(0) : Operand.get();
  if (isHidden(V))
    return false;
  const bool Signed = isa<SExtInst>(Operand);
  if (V->getType()->getIntegerBitWidth() < 8)
    V = B.CreateIntCast(V, B.getInt8Ty(), Signed);
  Operand = B.CreateIntCast(B.CreateXor(V, makeZero(B, V->getType())),
                            Operand->getType(), Signed);
  return true;
}

/// A mask may come from anywhere, even through memory, so an `and` of two
/// variables is always taken to have one.
static bool hideOperands(BinaryOperator &I) {
  if (!I.getType()->isIntegerTy() || I.getType()->getIntegerBitWidth() < 8 ||
      (!I.isBitwiseLogicOp() && I.getOpcode() != Instruction::Mul) ||
      isHidden(&I) || any_of(I.operands(), IsaPred<Constant>))
    return false;
  // Logic on comparisons stays logic.
  if (all_of(I.operands(), [](Value *V) { return match(V, m_ZExt(m_Cmp())); }))
    return false;
  const bool Masks =
      I.getOpcode() == Instruction::And && none_of(I.operands(), isPortOrBit);
  bool Changed = false;
  for (Use &Operand : I.operands())
    if (Masks || isFlag(Operand))
      Changed |= hide(Operand);
  return Changed;
}

bool karat::hideMasks(Function &F) {
  if (F.hasOptNone() ||
      F.getParent()->getTargetTriple().getArch() != Triple::avr)
    return false;
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    if (auto *Op = dyn_cast<BinaryOperator>(&I))
      Changed |= hideOperands(*Op);
    for (Use &Operand : I.operands())
      if (isHiddenZero(Operand) && (I.getOpcode() != Instruction::Xor ||
                                    any_of(I.operands(), IsaPred<Constant>))) {
        Operand = Constant::getNullValue(Operand->getType());
        Changed = true;
      }
  }
  return Changed;
}

bool karat::revealMasks(Module &M) {
  GlobalVariable *Symbol = M.getNamedGlobal(ZeroName);
  if (!Symbol)
    return false;
  SmallVector<WeakTrackingVH> Zeros;
  for (SmallVector<User *> Work(Symbol->users()); !Work.empty();)
    if (User *Next = Work.pop_back_val(); isa<Instruction>(Next))
      Zeros.emplace_back(Next);
    else if (!isa<GlobalValue>(Next))
      append_range(Work, Next->users());
  Symbol->replaceAllUsesWith(Constant::getNullValue(Symbol->getType()));
  Symbol->eraseFromParent();
  for (Value *V : Zeros)
    if (auto *I = dyn_cast_or_null<Instruction>(V))
      if (Value *Simpler = simplifyInstruction(I, M.getDataLayout()))
        replaceAndRecursivelySimplify(I, Simpler);
  return true;
}

PreservedAnalyses HideMasksPass::run(Function &F, FunctionAnalysisManager &) {
  return hideMasks(F) ? PreservedAnalyses::none().preserveSet<CFGAnalyses>()
                      : PreservedAnalyses::all();
}
