// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ContractOptions.h"

using namespace karat;
using namespace llvm;

ContractOptions::ContractOptions(Command &Owner)
    : Op("op", cl::desc("The operation (default: mul)"),
         cl::init(OperationIndex::Default), Owner),
      Bits("bits", cl::desc("The width of each operand"), Owner),
      Count("count",
            cl::desc("The entries for lookup, the bits for shl and shr, or the "
                     "bytes of a for mul_mixed"),
            Owner),
      AnyLength(
          "any-length",
          cl::desc(
              "Instead of --bits, take the operands' bytes as a last argument"),
          Owner),
      Text("contract", cl::value_desc("text"),
           cl::desc("Instead of --op and --bits, any contract, such as "
                    "'r22:u32 = r24:s16 * r22:s16'"),
           Owner),
      Modulus(
          "modulus", cl::value_desc("hex"),
          cl::desc(
              "Builds in a modulus; Montgomery's m and minv are then ignored"),
          Owner),
      MCU("mcu", cl::value_desc("device"),
          cl::desc("The device (default: atmega328p)"), cl::init("atmega328p"),
          Owner),
      Time("timing",
           cl::desc("How time is kept constant (default: branch-free)"),
           cl::init(Timing::BranchFree),
           cl::values(clEnumValN(Timing::BranchFree, "branch-free",
                                 "One instruction sequence for all operands"),
                      clEnumValN(Timing::Balanced, "balanced",
                                 "Branches whose arms take equal time")),
           Owner) {
  for (auto [Index, Each] : enumerate(operations()))
    Op.getParser().addLiteralOption(Each.Name, OperationIndex(Index),
                                    Each.Description);
}

bool ContractOptions::namesOperation() const {
  return Op.getNumOccurrences() || Bits.getNumOccurrences() || AnyLength;
}

Expected<SizedOperation> ContractOptions::operation() const {
  const Operation &Chosen = operations()[size_t(Op.getValue())];
  if (AnyLength) {
    if (Bits.getNumOccurrences())
      return createStringError("--any-length takes the place of --bits");
    return SizedOperation{&Chosen, std::nullopt};
  }
  if (!Bits.getNumOccurrences())
    return createStringError("give the operands' width with --bits");
  return SizedOperation::ofWidth(Chosen, Bits);
}

Expected<Contract> ContractOptions::arithmetic() const {
  if (Text.getNumOccurrences()) {
    if (namesOperation())
      return createStringError("--contract takes the place of --op and --bits");
    return Contract::parse(Text);
  }
  Expected<SizedOperation> Task = operation();
  if (!Task)
    return Task.takeError();
  Expected<Constants> Given = constants();
  return Given ? Task->contract(*Given) : Given.takeError();
}

Expected<Constants> ContractOptions::constants() const {
  Constants Given;
  if (Count.getNumOccurrences())
    Given.Count = Count;
  StringRef Digits = Modulus;
  Digits.consume_front_insensitive("0x");
  if (Modulus.getNumOccurrences() &&
      (Digits.size() > MaxOperandBits ||
       Digits.getAsInteger(16, Given.Modulus.emplace())))
    return createStringError("--modulus takes a number in hexadecimal");
  return Given;
}

static Error fixModulus(Contract &Spec, Expected<Constants> Given) {
  if (!Given)
    return Given.takeError();
  Operand Modulus = Operand::constant(Given->Modulus.value_or(APInt()));
  if (auto *R = std::get_if<Reduction>(&Spec.Meaning)) {
    R->Modulus = Modulus;
    R->Inverse.reset();
  } else if (auto *Modular = std::get_if<Residue>(&Spec.Meaning)) {
    Modular->Modulus = Modulus;
  } else {
    return createStringError(
        "--modulus is for the Montgomery operations and the modular ones");
  }
  return Spec.validate();
}

Expected<Device> ContractOptions::device() const { return Device::find(MCU); }

Expected<Contract> ContractOptions::contract() const {
  Expected<Contract> Spec = arithmetic();
  if (!Spec)
    return Spec;
  return onDevice(std::move(*Spec));
}

Expected<Contract> ContractOptions::onDevice(Contract Spec) const {
  if (Modulus.getNumOccurrences())
    if (Error E = fixModulus(Spec, constants()))
      return E;
  Expected<Device> Target = device();
  if (!Target)
    return Target.takeError();
  if (!Target->HasMultiplier)
    return createStringError(MCU + " has no multiplier");
  Spec.Target = Target->Processor;
  Spec.Time = Time;
  return Spec;
}

std::string ContractOptions::defaultName() const {
  std::optional<SizedOperation> Task = expectedToOptional(operation());
  return "karat_" + (Task ? Task->str() : "kernel");
}
