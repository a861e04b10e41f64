// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The AVR back end is particular about inline assembly:
//  - Operands wider than 16 bits fail, so values travel in pairs.
//  - It keeps values in r0, and an interrupt handler saves and clears r1 only
//    if it is mentioned, so both are always clobbered.
//  - A pair of its own choice may be odd, which `movw` cannot encode.
//  - It may pass a zero byte in r1, which `mul` destroys.

#include "Lower/RegisterCall.h"
#include "AVR/CallingConv.h"
#include "CodeGen/Marks.h"
#include "Kernel/KernelFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"

using namespace karat;
using namespace llvm;

namespace {

/// An operand of the assembly: one register or a pair.
struct Piece {
  unsigned Reg, Size;
  /// Null for an output.
  Value *Input = nullptr;

  RegMask regs() const { return regMask(Reg, Size); }
};

struct Statement {
  std::string Text;
  /// The result's pieces come first.
  SmallVector<Piece> Outputs;
  SmallVector<Piece> Inputs;
  SmallVector<std::string> Constraints;
  Function *Callee = nullptr;
  /// What it does to the memory that its inputs point to.
  ModRefInfo Access = ModRefInfo::NoModRef;
};

} // namespace

static RegMask mentionedRegs(const Instr &I) {
  unsigned Size = I.Op == Opcode::Movw ? 2 : 1;
  switch (operandForm(I.Op)) {
  case OperandForm::RdRr:
    return regMask(I.Rd, Size) | regMask(I.Rr, Size);
  case OperandForm::Rd:
  case OperandForm::RdImm:
    return regMask(I.Rd);
  default:
    return 0;
  }
}

static bool canFloat(const Kernel &K) {
  RegMask Own = regMask(0, 2) | K.Spec.Scratch | K.Spec.Result.regs();
  for (const Term &T : K.Spec.Terms)
    Own |= T.A.regs() | (T.B ? T.B->regs() : 0);
  RegMask Writable = regMask(0, 2) | K.Spec.Scratch | K.Spec.Result.regs();
  return all_of(drop_end(K.Code), [&](const Instr &I) {
    return is_contained({OperandForm::None, OperandForm::Rd, OperandForm::RdRr,
                         OperandForm::RdImm},
                        operandForm(I.Op)) &&
           !is_contained({Opcode::Adiw, Opcode::Sbiw, Opcode::Sbrc,
                          Opcode::Sbrs, Opcode::Cpse},
                         I.Op) &&
           !(mentionedRegs(I) & ~Own) && !(writtenRegs(I) & ~Writable);
  });
}

Linkage karat::feasibleLinkage(const Kernel &K, Linkage Wanted) {
  bool Straight = K.Callees.empty() && K.Code.back().Op == Opcode::Ret &&
                  none_of(drop_end(K.Code), [](const Instr &I) {
                    return I.Op == Opcode::Ret || I.Op == Opcode::CallLabel;
                  });
  if (!Straight)
    return Linkage::Call;
  return Wanted == Linkage::Float && !canFloat(K) ? Linkage::Inline : Wanted;
}

static std::string bodyOf(const Kernel &K) {
  std::string Text;
  raw_string_ostream OS(Text);
  writeKernelBody(OS, K, {}, /*OmitReturn=*/true);
  return Text;
}

static void pinRegisters(Statement &S, RegMask Clobbers) {
  auto Name = [](const Piece &P) {
    return (P.Size == 2 ? "{r" + utostr(P.Reg + 1) + "r" : "{r") +
           utostr(P.Reg) + "}";
  };
  for (const Piece &P : S.Outputs) {
    S.Constraints.push_back("=" + Name(P));
    Clobbers &= ~P.regs();
  }
  for (const Piece &P : S.Inputs)
    S.Constraints.push_back(Name(P));
  if (S.Callee)
    S.Constraints.emplace_back("i");
  for (unsigned Reg = 2; Reg < NumRegs; ++Reg)
    if (Clobbers & regMask(Reg))
      S.Constraints.push_back("~{r" + utostr(Reg) + "}");
}

/// Sets the kernel's pointers, and returns their registers. Left to itself, the
/// back end would compute each address once and spill it.
static RegMask pointIntoTable(Statement &S, const KernelInputs &Inputs) {
  constexpr uint8_t TableReg = 6;
  if (Inputs.Pointers.empty())
    return 0;
  S.Access = ModRefInfo::Ref;
  S.Inputs.push_back({TableReg, 2, Inputs.Table});
  Kernel Setup;
  RegMask Written = 0;
  for (auto [Reg, Offset] : Inputs.Pointers) {
    Written |= regMask(Reg, 2);
    Setup.Code.push_back({Opcode::Movw, Reg, TableReg});
    if (Offset > MaxDisplacement) {
      Setup.Code.push_back({Opcode::Subi, Reg, 0, uint8_t(-Offset)});
      Setup.Code.push_back(
          {Opcode::Sbci, uint8_t(Reg + 1), 0, uint8_t(-Offset >> 8)});
    } else if (Offset) {
      Setup.Code.push_back({Opcode::Adiw, Reg, 0, int(Offset)});
    }
  }
  S.Text = bodyOf(Setup);
  return Written;
}

/// The class of registers that can stand for \p P in \p Code.
static std::string classOf(const Piece &P, ArrayRef<Instr> Code) {
  std::string Class = "r";
  bool R1Written = false;
  for (const Instr &I : Code) {
    if (mentionedRegs(I) & P.regs()) {
      if (I.Op == Opcode::Mulsu)
        return "a";
      bool TakesByte = operandForm(I.Op) == OperandForm::RdImm &&
                       I.Op != Opcode::Bst && I.Op != Opcode::Bld;
      if (TakesByte || I.Op == Opcode::Muls ||
          (P.Input && P.Size == 1 && R1Written))
        Class = "d";
    }
    R1Written |= (writtenRegs(I) & regMask(1)) != 0;
  }
  return Class;
}

/// Output \p P is written while another operand is still to be read.
static bool clobbersEarly(const Piece &P, const Statement &S,
                          ArrayRef<Instr> Code) {
  RegMask Others = 0;
  for (const Piece &Input : S.Inputs)
    Others |= Input.regs() & ~P.regs();
  Code = Code.drop_until(
      [&](const Instr &I) { return writtenRegs(I) & P.regs(); });
  return !Code.empty() && any_of(Code.drop_front(), [&](const Instr &I) {
    return mentionedRegs(I) & Others;
  });
}

/// Replaces each "rN" in \p Text that has a name in \p Names.
static std::string renameRegisters(StringRef Text,
                                   ArrayRef<std::string> Names) {
  std::string Renamed;
  while (!Text.empty()) {
    StringRef Word =
        isAlnum(Text[0]) ? Text.take_while(isAlnum) : Text.take_front();
    Text = Text.drop_front(Word.size());
    unsigned Reg = 0;
    bool IsRegister =
        Word[0] == 'r' && !Word.drop_front().getAsInteger(10, Reg);
    Renamed += IsRegister && !Names[Reg].empty() ? StringRef(Names[Reg]) : Word;
  }
  return Renamed;
}

static void floatRegisters(Statement &S, const Kernel &K) {
  Kernel Bytewise;
  RegMask Temporaries = 0;
  for (const Instr &I : K.Code) {
    Temporaries |= writtenRegs(I) & ~regMask(0, 2) & ~K.Spec.Result.regs();
    Bytewise.Code.push_back(I);
    if (I.Op != Opcode::Movw)
      continue;
    Bytewise.Code.back().Op = Opcode::Mov;
    Bytewise.Code.push_back(
        {Opcode::Mov, uint8_t(I.Rd + 1), uint8_t(I.Rr + 1)});
  }
  // An input that is overwritten shares its place with an output.
  for (const Piece &Input : S.Inputs) {
    for (Piece &Output : S.Outputs)
      if (Output.Reg == Input.Reg)
        Output.Size = std::max(Output.Size, Input.Size);
    Temporaries &= ~Input.regs();
  }
  for (unsigned Reg = 0; Reg < NumRegs; ++Reg)
    if (Temporaries & regMask(Reg))
      S.Outputs.push_back({Reg, 1});

  std::vector<std::string> Names(NumRegs);
  auto Declare = [&](const Piece &P, const std::string &Prefix) {
    std::string Index = utostr(S.Constraints.size());
    for (unsigned I = 0; I < P.Size; ++I)
      Names[P.Reg + I] = "${" + Index + (P.Size == 1 ? "}" : I ? ":B}" : ":A}");
    S.Constraints.push_back(Prefix + classOf(P, Bytewise.Code));
  };
  for (const Piece &P : S.Outputs)
    Declare(P, clobbersEarly(P, S, Bytewise.Code) ? "=&" : "=");
  for (const Piece &P : S.Inputs) {
    if (P.Reg == S.Outputs[0].Reg)
      S.Constraints.emplace_back("0");
    else
      Declare(P, "");
  }
  S.Text = renameRegisters(bodyOf(Bytewise), Names);
}

static SmallVector<Value *> emit(IRBuilderBase &B, Statement &S) {
  SmallVector<Type *> Results, Parameters;
  SmallVector<Value *> Arguments, Outputs;
  for (const Piece &P : S.Outputs)
    Results.push_back(B.getIntNTy(8 * P.Size));
  for (const Piece &P : S.Inputs)
    Arguments.push_back(P.Input);
  if (S.Callee)
    Arguments.push_back(S.Callee);
  for (Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());
  Type *Returned = Results.empty() ? B.getVoidTy()
                   : Results.size() == 1
                       ? Results[0]
                       : StructType::get(B.getContext(), Results);
  if (isModOrRefSet(S.Access))
    S.Constraints.emplace_back("~{memory}");
  auto *Asm = InlineAsm::get(FunctionType::get(Returned, Parameters, false),
                             OwnAssemblyMark + S.Text,
                             join(S.Constraints, ",") + ",~{r0},~{r1},~{sreg}",
                             /*hasSideEffects=*/Results.empty());
  CallInst *Call = B.CreateCall(Asm, Arguments);
  Call->setMemoryEffects(MemoryEffects::argMemOnly(S.Access));
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  for (unsigned I = 0; I < Results.size(); ++I)
    Outputs.push_back(Results.size() == 1 ? Call
                                          : B.CreateExtractValue(Call, I));
  return Outputs;
}

static void appendCall(Statement &S, IRBuilderBase &B, KernelPool &Pool,
                       const Kernel &K) {
  S.Callee = &Pool.functionFor(K, *B.GetInsertBlock()->getParent());
  S.Text += (K.Spec.Target.HasCall ? "call $" : "rcall $") +
            utostr(S.Outputs.size() + S.Inputs.size());
}

void karat::emitBareCall(IRBuilderBase &B, KernelPool &Pool,
                         const ProvedKernel &K, ArrayRef<Value *> Pointers) {
  assert(!(K.Clobbers & regMask(RegY, 2)) && "Y may be the frame pointer");
  Statement S;
  S.Access = ModRefInfo::ModRef;
  for (auto [Index, Pointer] : enumerate(Pointers))
    S.Inputs.push_back({pointerArgument(Index), 2, Pointer});
  appendCall(S, B, Pool, K);
  pinRegisters(S, K.Clobbers);
  emit(B, S);
}

Value *karat::emitRegisterCall(IRBuilderBase &B, KernelPool &Pool,
                               const ProvedKernel &K, Linkage How,
                               const KernelInputs &Inputs) {
  const Operand &Result = K.Spec.Result;
  assert(!(K.Clobbers & regMask(RegY, 2)) && "Y may be the frame pointer");
  Statement S;
  for (unsigned At = 0; At < Result.bytes(); At += 2)
    S.Outputs.push_back({Result.Reg + At, std::min(2U, Result.bytes())});
  size_t ResultPieces = S.Outputs.size();
  for (auto [Reg, V] : Inputs.Values) {
    assert(Reg % 2 == 0 && "the back end knows only even pairs");
    // Tied operands must have one type.
    if (How == Linkage::Float && Reg == Result.Reg && Result.Bits == 16)
      V = B.CreateZExt(V, B.getInt16Ty());
    unsigned Bytes = V->getType()->getIntegerBitWidth() / 8;
    V = B.CreateZExt(V, B.getIntNTy(8 * PowerOf2Ceil(Bytes)));
    for (unsigned At = 0; At < Bytes; At += 2) {
      unsigned Size = std::min(2U, Bytes - At);
      Value *Shifted = At ? B.CreateLShr(V, uint64_t{8} * At) : V;
      S.Inputs.push_back(
          {Reg + At, Size, B.CreateTrunc(Shifted, B.getIntNTy(8 * Size))});
    }
  }

  if (How == Linkage::Float) {
    floatRegisters(S, K);
  } else {
    RegMask Clobbers = K.Clobbers | pointIntoTable(S, Inputs);
    if (How == Linkage::Call)
      appendCall(S, B, Pool, K);
    else
      S.Text += bodyOf(K);
    pinRegisters(S, Clobbers);
  }

  SmallVector<Value *> Outputs = emit(B, S);
  Type *Wide = B.getIntNTy(PowerOf2Ceil(Result.Bits));
  Value *Joined = B.CreateZExtOrTrunc(Outputs[0], Wide);
  for (size_t I = 1; I < ResultPieces; ++I)
    Joined =
        B.CreateOr(Joined, B.CreateShl(B.CreateZExt(Outputs[I], Wide), 16 * I));
  return B.CreateTrunc(Joined,
                       B.getIntNTy(Result.Bits == 8 ? 8 : 16 * ResultPieces));
}
