// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// libgcc divides 32 bits with a remainder of four bytes throughout. But after k
// bytes of the dividend, the remainder has only k bytes; and if the divisor has
// more, that byte of the quotient is zero. This divides a byte at a time, which
// is faster and longer.

#include "CodeGen/HelperCalls.h"
#include "CodeGen/Marks.h"
#include "CodeGen/Optimize/ByteAssembly.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace karat;

constexpr unsigned Bytes = 4, Bits = 8 * Bytes;

/// Returns the quotient, with the remainder above it.
static void defineDivision(IRBuilderBase &B, Function &F) {
  ByteAssembly Asm(B);
  const ByteAssembly::Names Both =
      Asm.change(B.CreateZExt(F.getArg(0), F.getReturnType()));
  const std::string Count = Asm.change(B.getInt8(0), "d").front();
  const ByteAssembly::Names Divisor = Asm.read(F.getArg(1));
  for (unsigned K = 1; K <= Bytes; ++K) {
    auto Label = [&](StringRef Name) {
      return (".Ldivide${:uid}_" + Name + utostr(K)).str();
    };
    // The next byte of the dividend, which becomes one of the quotient, and
    // above it the remainder.
    ByteAssembly::Names Active{Both[Bytes - K]};
    append_range(Active, ArrayRef(Both).slice(Bytes, K));
    auto WithDivisor = [&](StringRef First, StringRef Rest) {
      for (auto [Own, Other] : zip(drop_begin(Active), Divisor))
        Asm.add(std::exchange(First, Rest), {Own, Other});
    };
    if (K < Bytes) {
      Asm.add("mov", {Count, Divisor[K]});
      for (const std::string &Byte :
           drop_begin(Divisor, std::min(K + 1, Bytes - 1)))
        Asm.add("or", {Count, Byte});
      Asm.add("breq", Label("fits"));
      for (unsigned I = K; I; --I)
        Asm.add("mov", {Active[I], Active[I - 1]});
      Asm.add("clr", Active[0]);
      Asm.add("rjmp", Label("done"));
      Asm.add(Label("fits") + ":");
    }
    Asm.add("ldi", {Count, "8"});
    Asm.add(Label("bit") + ":");
    Asm.shiftLeft(Active);
    WithDivisor("cp", "cpc");
    Asm.add("brlo", Label("less"));
    WithDivisor("sub", "sbc");
    Asm.add("inc", Active[0]);
    Asm.add(Label("less") + ":");
    Asm.add("dec", Count);
    Asm.add("brne", Label("bit"));
    Asm.add(Label("done") + ":");
  }
  B.CreateRet(Asm.finish());
}

static void lowerDivisionsIn(Function &F) {
  // A quotient and its remainder share a call.
  DenseMap<std::tuple<BasicBlock *, Value *, Value *>, Value *> Calls;
  SmallVector<std::pair<Instruction *, Value *>> Replacements;
  for (BinaryOperator *I : instructionsOf<BinaryOperator>(F)) {
    const bool IsRemainder = I->getOpcode() == Instruction::URem;
    Value *X = I->getOperand(0), *Y = I->getOperand(1);
    if ((!IsRemainder && I->getOpcode() != Instruction::UDiv) ||
        !I->getType()->isIntegerTy(Bits) || isa<Constant>(Y))
      continue;
    IRBuilder<> B(I);
    Value *&Both = Calls[{I->getParent(), X, Y}];
    if (!Both)
      Both = callHelper(B, "__avr_udivmod32", B.getIntNTy(2 * Bits), {X, Y},
                        defineDivision);
    Replacements.emplace_back(
        I, B.CreateTrunc(IsRemainder ? B.CreateLShr(Both, Bits) : Both,
                         I->getType()));
  }
  for (auto [Old, New] : Replacements)
    replace(*Old, New);
}

void karat::lowerDivisions(Module &M, const BackEnd &AVR) {
  for (Function &F : M)
    if (mayOptimize(F, AVR, "long-divisions") && !F.hasOptSize() &&
        hasAllRegisters(F, AVR.Target))
      lowerDivisionsIn(F);
}
