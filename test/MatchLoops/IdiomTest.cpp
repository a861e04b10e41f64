// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An idiom that the library does not know needs nothing but its own class.

#include "Inputs/Errors.h"
#include "MatchLoops/LoopIdiom.h"
#include "MatchLoops/Regions.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;

namespace {

/// A + B, where a step adds a limb of each.
struct Sums : LoopIdiom {
  Sums() : LoopIdiom(Instruction::Add) {}

  bool isSeed(const Instruction &I) const override {
    return all_of(I.operands(), IsaPred<ZExtInst>);
  }
  Expected<bool> isStep(const WordGraph &G, const Word &Made) const override {
    return Made.What == Word::Op::Add && G.sliceOf(Made.A) && G.sliceOf(Made.B);
  }
  Expected<SmallVector<Limbs, 2>> findOperands(const WordGraph &G,
                                               ArrayRef<WordId> Steps,
                                               int64_t &) const override {
    SmallVector<Limbs, 2> Sides(2);
    for (WordId W : Steps) {
      Sides[0].push_back(*G.sliceOf(G[W].A));
      Sides[1].push_back(*G.sliceOf(G[W].B));
    }
    return Sides;
  }
  APInt sample(const Match &, ArrayRef<APInt> X) const override {
    return X[0] + X[1];
  }
  unsigned grain(const Match &) const override { return 1; }
  unsigned resultBytes(ArrayRef<LimbNumber> X) const override {
    return X[0].bytes() + 1;
  }
  Polynomial exact(const Match &, ArrayRef<Polynomial> X,
                   Quotients &) const override {
    return X[0] + X[1];
  }
  std::string describe(const Match &, ArrayRef<std::string> X) const override {
    return X[0] + " + " + X[1];
  }
};

/// What is proved of a loop that takes its carry from bit \p Shift.
std::string analyse(unsigned Shift) {
  std::string Text = formatv(R"(
    target datalayout = "e-p:16:8"
    define void @f(ptr noalias %r, ptr %a, ptr %b) {{
    entry:
      br label %loop
    loop:
      %i = phi i16 [0, %entry], [%next, %loop]
      %carry = phi i16 [0, %entry], [%top, %loop]
      %pa = getelementptr i8, ptr %a, i16 %i
      %pb = getelementptr i8, ptr %b, i16 %i
      %pr = getelementptr i8, ptr %r, i16 %i
      %x = load i8, ptr %pa
      %y = load i8, ptr %pb
      %wx = zext i8 %x to i16
      %wy = zext i8 %y to i16
      %pair = add i16 %wx, %wy
      %sum = add i16 %pair, %carry
      %low = trunc i16 %sum to i8
      store i8 %low, ptr %pr
      %top = lshr i16 %sum, {0}
      %next = add i16 %i, 1
      %done = icmp eq i16 %next, 40
      br i1 %done, label %exit, label %loop
    exit:
      ret void
    })",
                             Shift);
  LLVMContext Context;
  SMDiagnostic Failure;
  std::unique_ptr<Module> M = parseAssemblyString(Text, Failure, Context);
  FunctionAnalysisManager FAM;
  FAM.registerPass([] { return AAManager(); });
  PassBuilder().registerFunctionAnalyses(FAM);
  Sums Idiom;
  Prefilter Filter(Idiom);
  RegionFinder Finder(*M->getFunction("f"), FAM, Filter);
  std::optional<Candidate> C = Finder.next();
  if (!C)
    return "no candidate";
  Expected<Region> R = Finder.examine(*C);
  return R ? R->Instances.front().What.Description : messageOf(R);
}

TEST(LoopIdiom, ASumIsFoundAndProved) {
  EXPECT_EQ(analyse(8), "u320 = u320 + u320");
}

TEST(LoopIdiom, AWrongCarryIsRefused) {
  EXPECT_NE(analyse(0).find("looks like u320 + u320"), std::string::npos)
      << analyse(0);
}

} // namespace
