// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lower/RowKernels.h"
#include "Operations/Choice.h"
#include "Operations/Linear.h"
#include "Operations/Product.h"
#include "Operations/Shift.h"
#include "Operations/ShortMultiple.h"
#include "Support/Tuning.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace karat;
using namespace karat::limbs;
using ByteCount = std::optional<unsigned>;

static std::string sized(const Twine &Name, ByteCount Bytes) {
  return (Name +
          (Bytes ? " of " + utostr(8 * *Bytes) + " bits" : " of any length"))
      .str();
}

static void planSum(RowKernel &K, const Row &What, ByteCount Bytes, Goal) {
  K.Description = sized("a sum", Bytes);
  K.Spec =
      What.Operands.size() == 1
          ? LinearOp{LinearOp::Kind::AddWord, Bytes, /*WordBits=*/8}.contract()
          : LinearOp{LinearOp::Kind::Add, Bytes, What.CarryBytes}.contract();
}

static void planDifference(RowKernel &K, const Row &What, ByteCount Bytes,
                           Goal) {
  K.Description = sized(What.Result ? "a difference" : "a comparison", Bytes);
  K.Spec = What.Operands.size() == 1
               ? LinearOp{LinearOp::Kind::SubtractWord, Bytes, /*WordBits=*/8}
                     .contract()
               : LinearOp{LinearOp::Kind::Subtract, Bytes, What.CarryBytes}
                     .contract();
  if (!What.Result && !What.CarryBytes)
    K.Spec = ChoiceOp{ChoiceOp::Kind::Less, Bytes}.contract();
  else if (!What.Result && Bytes.value_or(~0U) > tuning::MaxUnrolledLinearBytes)
    K.Obstacle = "with a borrow that comes in, its kernel would need a copy of "
                 "that length on the stack";
}

static void planShift(RowKernel &K, const Row &What, ByteCount Bytes,
                      Goal Aim) {
  K.Description = sized("a shift", Bytes);
  if (Bytes.value_or(~0U) > tuning::MaxUnrolledLinearBytes ||
      Aim != Goal::Speed) {
    K.Spec =
        ShiftOp{What.Distance > 0 ? ShiftOp::Kind::Left : ShiftOp::Kind::Right,
                std::nullopt, unsigned(std::abs(What.Distance))}
            .contract();
    return;
  }
  K.Spec.Result = Operand::memory(ProductOp::ResultArg, 8 * *Bytes);
  Term &Only = K.Spec.Terms.emplace_back(Term{K.Spec.Result, std::nullopt});
  if (What.Operands[0] != What.Result)
    Only.A.Reg = ProductOp::FirstArg;
  if (What.Distance > 0)
    Only.B = Operand::constant(APInt(8, 1U << What.Distance));
  else
    K.Spec.Shift = -What.Distance;
}

static void planMultiple(RowKernel &K, const Row &What, ByteCount Bytes, Goal) {
  using Kind = LinearOp::Kind;
  K.Description = sized(What.Operands.size() == 1 ? "a multiple"
                        : What.Subtracts          ? "a multiple subtracted"
                                                  : "a multiple added",
                        Bytes);
  K.Spec = LinearOp{What.Operands.size() == 1 ? Kind::Multiply
                    : What.Subtracts          ? Kind::MulSubtract
                                              : Kind::MulAdd,
                    Bytes, 8 * What.CarryBytes, What.FactorBytes}
               .contract();
}

static void planShortMultiple(RowKernel &K, const Row &What, ByteCount, Goal) {
  K.Description =
      "a multiple added in limbs of " + utostr(What.LimbBits) + " bits";
  if (What.LimbBits < ShortRowOp::MinBits)
    K.Obstacle = "limbs of fewer than " + utostr(ShortRowOp::MinBits) +
                 " bits have no kernel for a row";
  else
    K.Spec = ShortRowOp{What.LimbBits}.contract();
}

RowKernel karat::kernelFor(const Row &What, ByteCount Bytes, Goal Aim) {
  RowKernel K;
  switch (What.What) {
#define KARAT_ROW_IDIOM(Name, ...)                                             \
  case Row::Kind::Name:                                                        \
    K.Kind = Rewrite::Name##Loop;                                              \
    plan##Name(K, What, Bytes, Aim);                                           \
    break;
#include "MatchLoops/RowIdioms.def"
  }
  return K;
}
