// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// GoogleTest assertions on kernels.

#ifndef KARAT_TEST_INPUTS_KERNELS_H
#define KARAT_TEST_INPUTS_KERNELS_H

#include "Inputs/Errors.h"
#include "Operations/Product.h"
#include "Select/Select.h"
#include "Simulate/KernelRunner.h"
#include "Verify/Prover.h"

namespace karat {

constexpr ProductOp::Kind Mul = ProductOp::Kind::Product,
                          Sqr = ProductOp::Kind::Square,
                          MulLo = ProductOp::Kind::LowHalf;

inline Contract operation(ProductOp::Kind What, std::optional<unsigned> Bytes,
                          Core Target = {}) {
  return ProductOp{What, Bytes, Target}.contract();
}

inline Preferences forcing(Algorithm Forced) {
  Preferences Prefs;
  Prefs.Forced = Forced;
  return Prefs;
}

inline Preferences aiming(Goal Aim) {
  Preferences Prefs;
  Prefs.Aim = Aim;
  return Prefs;
}

/// Expects that \p K is proved, that simavr agrees with the host on its
/// results, and that the proof's costs are simavr's. Returns those costs.
inline Cost expectSound(const Kernel &K, unsigned Runs = 12) {
  SCOPED_TRACE(K.Spec.str() + " by " + K.Algorithm);
  llvm::Expected<Proof> P = prove(K);
  llvm::Expected<Measurement> M = check(K, Runs);
  std::string Failures = messageOf(P) + messageOf(M);
  EXPECT_EQ(Failures, "");
  if (!Failures.empty())
    return {};
  // simavr has the classic core's cycles only.
  if (K.Spec.Target.Family == CoreFamily::Classic)
    EXPECT_EQ(P->Price.Cycles, M->Cycles);
  EXPECT_EQ(P->Price.Stack, M->Stack);
  EXPECT_EQ(P->Price.Bytes, K.Price.Bytes);
  return P->Price;
}

/// The same for the kernel that is selected for \p Spec.
inline Cost expectSound(const Contract &Spec, const Preferences &Prefs = {},
                        unsigned Runs = 12) {
  llvm::Expected<Kernel> K = selectKernel(Spec, Prefs);
  if (K)
    return expectSound(*K, Runs);
  ADD_FAILURE() << Spec.str() << ": " << messageOf(K);
  return {};
}

/// Each instruction in turn is dropped, or given another register or carry.
inline unsigned expectMutantsRefusedOrRight(const Kernel &K) {
  unsigned Refused = 0;
  for (size_t At = 0; At + 1 < K.Code.size(); ++At)
    for (unsigned Change = 0; Change < 3; ++Change) {
      Kernel Mutant = K;
      Instr &I = Mutant.Code[At];
      if (I.Op == Opcode::Label ||
          (Change == 2 && I.Op != Opcode::Adc && I.Op != Opcode::Sbc))
        continue;
      if (Change == 0)
        I = Instr();
      else if (Change == 1)
        I.Rd ^= 1;
      else
        I.Op = I.Op == Opcode::Adc ? Opcode::Add : Opcode::Sub;
      if (!messageOf(prove(Mutant)).empty())
        ++Refused;
      else
        EXPECT_EQ(messageOf(check(Mutant, 300)), "")
            << K.Spec.str() << ", instruction " << At;
    }
  return Refused;
}

} // namespace karat

#endif // KARAT_TEST_INPUTS_KERNELS_H
