// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/StockHelpers.h"
#include "Support/Tuning.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"

using namespace karat;
using namespace llvm;

// As avr-gcc 5.4 ships them. For 128 bits, that of CodeGen/WideHelpers.cpp.
constexpr StockHelper GccProducts[] = {{32, 84, 75}, {64, 180, 330}};
constexpr StockHelper GccDivisions[] = {{8, 24, 75},
                                        {16, 40, 200},
                                        {32, 68, 600},
                                        {64, 170, 1500},
                                        {128, 2000, 15000}};
// Those of Rust's compiler-builtins. It divides 8 and 16 bits as libgcc does.
constexpr StockHelper OwnProducts[] = {{32, 160, 150}, {64, 700, 900}};
constexpr StockHelper OwnDivisions[] = {{8, 24, 75},
                                        {16, 40, 200},
                                        {32, 500, 900},
                                        {64, 1500, 3000},
                                        {128, 4000, 15000}};

bool karat::usesLibgcc(const Module &M) {
  const NamedMDNode *Compilers = M.getNamedMetadata("llvm.ident");
  return !Compilers || none_of(Compilers->operands(), [](const MDNode *Each) {
    StringRef Name = cast<MDString>(Each->getOperand(0))->getString();
    return Name.starts_with("rustc") || Name.starts_with("zig");
  });
}

const StockHelper *karat::stockMultiplication(const Module &M, unsigned Bits) {
  for (const StockHelper &H : usesLibgcc(M) ? GccProducts : OwnProducts)
    if (H.Bits == Bits)
      return &H;
  return nullptr;
}

const StockHelper &karat::stockDivision(const Module &M, unsigned Bits) {
  ArrayRef<StockHelper> All = usesLibgcc(M) ? GccDivisions : OwnDivisions;
  return *find_if(All.drop_back(),
                  [&](const StockHelper &H) { return H.Bits >= Bits; });
}

uint64_t karat::cyclePrice(Goal Aim, unsigned Frequency) {
  if (Aim == Goal::Speed)
    return uint64_t{tuning::BytePrice} * Frequency;
  return Aim == Goal::Size ? tuning::CyclePricesForSize[Frequency > 1] : 0;
}

unsigned karat::frequency(const Instruction &I, const LoopInfo &Loops) {
  return tuning::RunsByLoopDepth[std::min(2U,
                                          Loops.getLoopDepth(I.getParent()))];
}
