// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Constructs on which the back end crashes, and which Karat does not supply.
// Each gets an error, and is removed so that the compiler ends normally.

#include "CodeGen/Passes.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace karat;
using namespace llvm;

void karat::refuse(const Function &F, const Twine &Message,
                   const DebugLoc &Where) {
  F.getContext().diagnose(DiagnosticInfoUnsupported(F, Message, Where));
}

static StringRef reasonToRefuse(const IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::returnaddress:
  case Intrinsic::addressofreturnaddress:
    return "__builtin_return_address is not supported on AVR; read the stack "
           "in a naked function, or pass the address as an argument";
  case Intrinsic::frameaddress:
  case Intrinsic::eh_dwarf_cfa:
    return "__builtin_frame_address and __builtin_dwarf_cfa are not supported "
           "on AVR; read SP, or take the address of a local variable";
  case Intrinsic::read_register:
  case Intrinsic::read_volatile_register:
  case Intrinsic::write_register:
    return "a global register variable is not supported on AVR, since LLVM "
           "cannot reserve a register; use an ordinary variable, or GPIOR0";
  case Intrinsic::readcyclecounter:
  case Intrinsic::readsteadycounter:
    return "AVR has no cycle counter; read a timer instead";
  case Intrinsic::eh_return_i32:
  case Intrinsic::eh_return_i64:
    return "__builtin_eh_return is not supported on AVR; use longjmp";
  default:
    return "";
  }
}

/// The address that \p I writes to, if any.
static const Value *destination(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getPointerOperand();
  const auto *Memory = dyn_cast<MemIntrinsic>(&I);
  return Memory ? Memory->getRawDest() : nullptr;
}

static StringRef reasonToRefuse(const Instruction &I) {
  if (const Value *To = destination(I);
      To && To->getType()->getPointerAddressSpace())
    return "a store cannot write to __flash; use the functions of <avr/boot.h>";
  if (const auto *Call = dyn_cast<CallInst>(&I); Call && Call->isMustTailCall())
    return "a guaranteed tail call is not supported on AVR; remove 'musttail', "
           "or use a loop";
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? reasonToRefuse(*Call) : "";
}

void karat::refuseUnsupported(Module &M, const BackEnd &) {
  for (const GlobalIFunc &Indirect : M.ifuncs())
    M.getContext().emitError("'" + Indirect.getName() +
                             "' is an ifunc, which needs a dynamic linker; use "
                             "a pointer to a function");
  for (Instruction *I : instructionsOf<Instruction>(M)) {
    StringRef Reason = reasonToRefuse(*I);
    if (Reason.empty())
      continue;
    refuse(*I->getFunction(), Reason, I->getDebugLoc());
    replace(*I, PoisonValue::get(I->getType()));
  }
}
