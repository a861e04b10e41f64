// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From each multiplication, climbs through the additions and the shift that use
// nothing else of it, then flattens that tree into a formula.

#include "MatchScalar/Recognizer.h"
#include "CodeGen/Quirks.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace karat;
using namespace llvm;

static bool isMultiply(const Instruction &I) {
  return I.getOpcode() == Instruction::Mul;
}

static bool isSum(const Instruction &I) {
  const auto *Or = dyn_cast<PossiblyDisjointInst>(&I);
  return I.getOpcode() == Instruction::Add ||
         I.getOpcode() == Instruction::Sub || (Or && Or->isDisjoint());
}

/// The one user of \p I, if it is in the same block and so runs as often.
static Instruction *soleUser(Instruction &I) {
  auto *User = I.hasOneUse() ? cast<Instruction>(I.user_back()) : nullptr;
  return User && User->getParent() == I.getParent() ? User : nullptr;
}

/// Works out how many bits the quotient can have.
static void bound(Formula &F) {
  unsigned Width = F.Shift + F.Bits;
  Width = 2 * Width + Log2_32_Ceil(F.Products.size() + F.Addends.size()) + 2;
  auto RangeOf = [&](const IRNumber &N) {
    if (const APInt *C = N.constant())
      return ConstantRange(C->zextOrTrunc(Width));
    ConstantRange Full = ConstantRange::getFull(N.Bits);
    return N.Signed ? Full.signExtend(Width) : Full.zeroExtend(Width);
  };
  APInt Min(Width, 0), Max(Width, 0);
  for (const Product &P : concat<const Product>(F.Products, F.Addends)) {
    ConstantRange R =
        P.B ? RangeOf(P.A).smul_fast(RangeOf(*P.B)) : RangeOf(P.A);
    Min += P.Negative ? -R.getSignedMax() : R.getSignedMin();
    Max += P.Negative ? -R.getSignedMin() : R.getSignedMax();
  }
  Min.ashrInPlace(F.Shift);
  Max.ashrInPlace(F.Shift);
  bool Signed = Min.isNegative();
  unsigned Needed =
      Signed ? std::max(Min.getSignificantBits(), Max.getSignificantBits())
             : std::max(1U, Max.getActiveBits());
  F.Fits = Needed < F.Bits ||
           (Needed == F.Bits &&
            F.Above == (Signed ? Extension::Sign : Extension::Zero));
  // Where the back end cannot extend a sign, the kernel does it.
  F.Fits &= !Signed || canExtendSigns(*F.Root->getFunction());
  F.ResultBits = F.Fits ? Needed : F.Bits;
  F.MayBeNegative = F.Fits && Signed;
}

namespace {

class Recognizer {
public:
  Recognizer(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), AC(FAM.getResult<AssumptionAnalysis>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        Demanded(FAM.getResult<DemandedBitsAnalysis>(F)) {}

  Recognized run();

private:
  StringRef reasonToLeave(Instruction &Multiply);
  IRNumber measure(Value *V, const Instruction &At, unsigned Window);
  Product product(Instruction &Multiply, bool Negative, unsigned Window);
  void flatten(Instruction &Sum, Formula &Into);
  Formula explain(Instruction &Sum);
  std::optional<Formula> explainRotation(Instruction &I);
  void noteRelianceOn(Instruction &Root);

  Function &F;
  FunctionAnalysisManager &FAM;
  AssumptionCache &AC;
  DominatorTree &DT;
  DemandedBits &Demanded;
  SmallPtrSet<Instruction *, 16> Candidates, Relying;
  Recognized Found;
};

} // namespace

StringRef Recognizer::reasonToLeave(Instruction &Multiply) {
  if (!Multiply.getType()->isIntegerTy())
    return "it multiplies vectors";
  // Far beyond any kernel, and the analyses below take quadratic time.
  if (Multiply.getType()->getIntegerBitWidth() > 65536)
    return "its type has more than 65536 bits";
  for (Value *V : Multiply.operands())
    if (auto *C = dyn_cast<ConstantInt>(V))
      if (C->isZero() || C->getValue().isPowerOf2() ||
          C->getValue().isNegatedPowerOf2())
        return "the back end makes it a shift";
  if (all_of(Multiply.operands(), IsaPred<ConstantInt>))
    return "its operands are constants";
  if (Demanded.getDemandedBits(&Multiply).isZero())
    return "its result is not used";
  // Loop strength reduction comes later, and takes only the native widths.
  if (!F.hasOptNone() && F.getDataLayout().isLegalInteger(
                             Multiply.getType()->getIntegerBitWidth()))
    if (Loop *L =
            FAM.getResult<LoopAnalysis>(F).getLoopFor(Multiply.getParent())) {
      const auto *Step = dyn_cast<SCEVAddRecExpr>(
          FAM.getResult<ScalarEvolutionAnalysis>(F).getSCEV(&Multiply));
      if (Step && Step->isAffine() && Step->getLoop() == L)
        return "the back end makes it an addition in each turn of the loop";
    }
  return "";
}

/// The shortest number that equals \p V modulo 2^Window.
IRNumber Recognizer::measure(Value *V, const Instruction &At, unsigned Window) {
  const DataLayout &DL = F.getDataLayout();
  unsigned Unsigned = std::clamp(
      computeKnownBits(V, DL, &AC, &At, &DT).countMaxActiveBits(), 1U, Window);
  unsigned Signed = ComputeMaxSignificantBits(V, DL, &AC, &At, &DT);
  if (bytesFor(Signed) < bytesFor(Unsigned))
    return {V, Signed, true};
  return {V, Unsigned, false};
}

/// \p C modulo 2^Window, negated, along with \p Negative, if that is shorter.
static IRNumber magnitude(LLVMContext &Context, const APInt &C, unsigned Window,
                          bool &Negative) {
  APInt Value = C.trunc(Window);
  if (bytesFor((-Value).getActiveBits()) < bytesFor(Value.getActiveBits())) {
    Value.negate();
    Negative = !Negative;
  }
  return {ConstantInt::get(Context, Value), std::max(1U, Value.getActiveBits()),
          false};
}

Product Recognizer::product(Instruction &Multiply, bool Negative,
                            unsigned Window) {
  Value *A = Multiply.getOperand(0), *B = Multiply.getOperand(1);
  if (isa<ConstantInt>(A))
    std::swap(A, B);
  Product P{measure(A, Multiply, Window), std::nullopt, Negative};
  if (auto *C = dyn_cast<ConstantInt>(B))
    P.B = magnitude(F.getContext(), C->getValue(), Window, P.Negative);
  else
    P.B = measure(B, Multiply, Window);
  return P;
}

void Recognizer::flatten(Instruction &Sum, Formula &Into) {
  unsigned Window = Into.Shift + Into.Bits;
  APInt Constant(Sum.getType()->getIntegerBitWidth(), 0);
  SmallVector<std::pair<Instruction *, bool>> Multiplies;
  SmallVector<std::pair<Value *, bool>> Work = {{&Sum, false}};
  while (!Work.empty()) {
    auto [V, Negative] = Work.pop_back_val();
    auto *I = dyn_cast<Instruction>(V);
    bool Inside = I && (I == &Sum || soleUser(*I));
    if (Inside && Candidates.contains(I)) {
      Multiplies.emplace_back(I, Negative);
    } else if (Inside && isSum(*I)) {
      Work.emplace_back(I->getOperand(1),
                        Negative != (I->getOpcode() == Instruction::Sub));
      Work.emplace_back(I->getOperand(0), Negative);
    } else if (auto *C = dyn_cast<ConstantInt>(V)) {
      Constant += Negative ? -C->getValue() : C->getValue();
    } else {
      Into.Addends.push_back({measure(V, Sum, Window), std::nullopt, Negative});
    }
  }
  sort(Multiplies,
       [](auto &L, auto &R) { return L.first->comesBefore(R.first); });
  Into.Multiply = Multiplies.front().first;
  for (auto [Multiply, Negative] : Multiplies)
    Into.Products.push_back(product(*Multiply, Negative, Window));
  if (!Constant.trunc(Window).isZero()) {
    Product &P = Into.Addends.emplace_back();
    P.A = magnitude(F.getContext(), Constant, Window, P.Negative);
  }
}

Formula Recognizer::explain(Instruction &Sum) {
  Formula Result;
  Result.Root = &Sum;
  unsigned Width = Sum.getType()->getIntegerBitWidth();
  Instruction *User = soleUser(Sum);
  if (User && User->isShift() && User->getOpcode() != Instruction::Shl)
    if (auto *Amount = dyn_cast<ConstantInt>(User->getOperand(1));
        Amount && Amount->getValue().ult(Width)) {
      Result.Root = User;
      Result.Shift = Amount->getZExtValue();
    }
  unsigned Used =
      std::max(1U, Demanded.getDemandedBits(Result.Root).getActiveBits());
  Result.Bits = std::min(Used, Width - Result.Shift);
  if (Used > Result.Bits)
    Result.Above =
        Result.Root->isArithmeticShift() ? Extension::Sign : Extension::Zero;
  flatten(Sum, Result);
  bound(Result);
  return Result;
}

/// Hash functions rotate between their products, and the back end takes half as
/// long again as a kernel when the distance is not whole bytes. If a `mul` is
/// its one use, `fshl i32 %x, %x, 13` is the formula `u32 = u32 * 0x100000001
/// >> 19`.
std::optional<Formula> Recognizer::explainRotation(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call || Call->getIntrinsicID() != Intrinsic::fshl ||
      !(I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(64)))
    return std::nullopt;
  Value *X = I.getOperand(0);
  auto *Distance = dyn_cast<ConstantInt>(I.getOperand(2));
  Instruction *User = soleUser(I);
  if (X != I.getOperand(1) || isa<Constant>(X) || !Distance ||
      Distance->getZExtValue() % 8 == 0 || !User || !isMultiply(*User) ||
      !Demanded.getDemandedBits(&I).isAllOnes())
    return std::nullopt;

  Formula Result;
  Result.Root = Result.Multiply = &I;
  Result.Rotates = true;
  unsigned Bits = Result.Bits = Result.ResultBits =
      I.getType()->getIntegerBitWidth();
  Result.Shift = Bits - Distance->getZExtValue() % Bits;
  Constant *Twice =
      ConstantInt::get(I.getContext(), APInt::getOneBitSet(Bits + 1, Bits) + 1);
  Result.Products.push_back(
      {{X, Bits, false}, IRNumber{Twice, Bits + 1, false}});
  return Result;
}

void Recognizer::noteRelianceOn(Instruction &Root) {
  SmallVector<Instruction *> Work = {&Root};
  while (!Work.empty()) {
    Instruction *I = Work.pop_back_val();
    if (!I->getType()->isIntOrIntVectorTy() ||
        Demanded.getDemandedBits(I).isAllOnes())
      continue;
    for (User *U : I->users())
      if (auto *Next = cast<Instruction>(U); Relying.insert(Next).second) {
        Found.RelyOnUnusedBits.push_back(Next);
        Work.push_back(Next);
      }
  }
}

Recognized Recognizer::run() {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    // The multiplications under each sum that is not part of a larger one.
    DenseMap<Instruction *, SmallVector<Instruction *, 1>> Under;
    for (Instruction &I : *Block) {
      if (std::optional<Formula> Rotation = explainRotation(I))
        Found.Formulas.push_back(std::move(*Rotation));
      if (isMultiply(I)) {
        if (StringRef Reason = reasonToLeave(I); !Reason.empty()) {
          Found.Refusals.push_back({&I, Reason});
          continue;
        }
        Candidates.insert(&I);
        Under[&I].push_back(&I);
      }
      SmallVector<Instruction *, 1> Multiplies = Under.lookup(&I);
      if (Multiplies.empty())
        continue;
      Under.erase(&I);
      if (Instruction *User = soleUser(I); User && isSum(*User)) {
        Under[User].append(Multiplies);
      } else if (Formula Whole = explain(I); Whole.isScalar()) {
        Found.Formulas.push_back(std::move(Whole));
      } else {
        for (Instruction *Multiply : Multiplies)
          Found.Formulas.push_back(explain(*Multiply));
      }
    }
  }
  for (const Formula &Each : Found.Formulas)
    noteRelianceOn(*Each.Root);
  return std::move(Found);
}

Recognized karat::recognizeProducts(Function &F, FunctionAnalysisManager &FAM) {
  if (none_of(instructions(F), isMultiply))
    return {};
  return Recognizer(F, FAM).run();
}
