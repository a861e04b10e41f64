// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeGen/Optimize/ByteAssembly.h"
#include "CodeGen/Marks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Target/TargetMachine.h"

#include <numeric>

using namespace llvm;
using namespace karat;

bool karat::hasAllRegisters(const Function &F, const TargetMachine &Target) {
  return !Target.getSubtargetImpl(F)->checkFeatures("+tinyencoding");
}

ByteAssembly::Names ByteAssembly::declare(Value *V, StringRef Constraint) {
  Names Bytes;
  const unsigned Bits = V->getType()->getIntegerBitWidth();
  assert((Bits == 8 || Bits % 16 == 0) && "operands are bytes or pairs");
  for (unsigned At = 0; At < Bits; At += 16) {
    std::string Name = "${" + utostr(Constraints.size());
    Bytes.append(Bits == 8 ? Names{Name + "}"}
                           : Names{Name + ":A}", Name + ":B}"});
    Constraints.emplace_back(Constraint);
    (Constraint[0] == '=' ? Tied : Inputs)
        .push_back(B.CreateTrunc(At ? B.CreateLShr(V, At) : V,
                                 B.getIntNTy(std::min(Bits, 16U))));
  }
  return Bytes;
}

ByteAssembly::Names ByteAssembly::change(Value *V, StringRef Class) {
  assert(Inputs.empty() && Outputs.size() == Tied.size() &&
         "tied operands come first");
  ResultType = ResultType ? ResultType : V->getType();
  Names Bytes = declare(V, ("=" + Class).str());
  while (Outputs.size() < Tied.size())
    Outputs.push_back(Tied[Outputs.size()]->getType());
  return Bytes;
}

std::string ByteAssembly::writeByte() {
  ResultType = ResultType ? ResultType : B.getInt8Ty();
  Outputs.push_back(B.getInt8Ty());
  Constraints.emplace_back("=r");
  return "${" + utostr(Constraints.size() - 1) + "}";
}

ByteAssembly::Names ByteAssembly::read(Value *V) { return declare(V, "r"); }

void ByteAssembly::add(const Twine &Mnemonic, ArrayRef<std::string> Operands) {
  Text += Mnemonic.str() + (Operands.empty() ? "" : " ") +
          join(Operands, ", ") + "\n";
  UsesFixedRegs |= is_contained(Operands, "r0") || is_contained(Operands, "r1");
}

void ByteAssembly::shiftLeft(ArrayRef<std::string> Bytes, StringRef First) {
  for (const std::string &Byte : Bytes)
    add(std::exchange(First, "rol"), Byte);
}

void ByteAssembly::shiftRight(ArrayRef<std::string> Bytes, StringRef First) {
  for (const std::string &Byte : reverse(Bytes))
    add(std::exchange(First, "ror"), Byte);
}

void ByteAssembly::rotateBit(ArrayRef<std::string> Bytes, bool Left) {
  if (Left) {
    shiftLeft(Bytes);
    return add("adc", {Bytes.front(), "r1"});
  }
  add("bst", {Bytes.front(), "0"});
  shiftRight(Bytes, "lsr");
  add("bld", {Bytes.back(), "7"});
}

void ByteAssembly::rotateBytesLeft(ArrayRef<std::string> Bytes,
                                   unsigned Count) {
  const size_t Size = Bytes.size();
  for (size_t Start = 0; Count % Size && Start < std::gcd(Size, Count);
       ++Start) {
    add("mov", {"r0", Bytes[Start]});
    for (size_t To = Start;;) {
      size_t From = (To + Size - Count) % Size;
      add("mov", {Bytes[To], From == Start ? "r0" : Bytes[From]});
      if (From == Start)
        break;
      To = From;
    }
  }
}

Value *ByteAssembly::finish() {
  for (auto [Index, V] : enumerate(Tied)) {
    Constraints.push_back(utostr(Index));
    Inputs.push_back(V);
  }
  // An interrupt handler saves r0 and clears r1 only if they are mentioned.
  Constraints.emplace_back(UsesFixedRegs ? "~{r0},~{r1},~{sreg}" : "~{sreg}");
  SmallVector<Type *> Parameters;
  for (Value *V : Inputs)
    Parameters.push_back(V->getType());
  Type *Returned = Outputs.size() == 1
                       ? Outputs[0]
                       : StructType::get(B.getContext(), Outputs);
  CallInst *Call = B.CreateCall(
      InlineAsm::get(FunctionType::get(Returned, Parameters, false),
                     OwnAssemblyMark + Text, join(Constraints, ","),
                     /*hasSideEffects=*/false),
      Inputs);
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  Value *Result = nullptr;
  for (unsigned At = 0; At < ResultType->getIntegerBitWidth(); At += 16) {
    Value *Piece = B.CreateZExt(
        Outputs.size() == 1 ? Call : B.CreateExtractValue(Call, At / 16),
        ResultType);
    Result = At ? B.CreateOr(Result, B.CreateShl(Piece, At)) : Piece;
  }
  return Result;
}
