// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The back end has no register for an operand of more than 16 bits, and gives a
// 16-bit `register` variable only the byte that it names. This splits such an
// operand into pairs, and renumbers its bytes in the text:
//
//   asm("inc %B0 $ clr %D0" : "+r"(x32))
//   asm("inc %B0 $ clr %B1" : "+r"(low16), "+r"(high16))

#include "CodeGen/AsmStatement.h"
#include "CodeGen/Passes.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

namespace {

/// Some bytes of an operand, and the constraint for them.
struct Piece {
  unsigned Offset, Bytes;
  std::string Code;
};

/// What becomes of one operand.
struct Split {
  /// Empty if the operand stays as it is.
  SmallVector<Piece, 4> Pieces;
  /// The new number of the operand, or of its first piece.
  unsigned First = 0;
};

} // namespace

static SmallVector<Piece, 4> piecesOf(const AsmOperand &O, StringRef Code,
                                      const DataLayout &DL) {
  if (!O.ValueType || O.InMemory || O.ValueType->isAggregateType())
    return {};
  unsigned Bytes = DL.getTypeStoreSize(O.ValueType), Reg = 0;
  SmallVector<Piece, 4> Pieces;
  if (StringRef Name = Code; Name.consume_front("{r") &&
                             !Name.consumeInteger(10, Reg) && Name == "}") {
    for (unsigned At = 0; Bytes > 1 && At < Bytes; At += Pieces.back().Bytes) {
      bool Pair = (Reg + At) % 2 == 0 && At + 1 < Bytes;
      std::string High = Pair ? "r" + utostr(Reg + At + 1) : "";
      Pieces.push_back(
          {At, 1U + Pair, "{" + High + "r" + utostr(Reg + At) + "}"});
    }
    return Pieces;
  }
  size_t Class =
      Code.starts_with("{") ? StringRef::npos : Code.find_first_of("rdalw");
  bool Immediate = isa_and_present<Constant>(O.Argument) && !O.TiedTo &&
                   Code.find_first_of("in") != StringRef::npos;
  if (Bytes > 2 && Class != StringRef::npos && !Immediate)
    for (unsigned At = 0; At < Bytes; At += 2)
      Pieces.push_back(
          {At, std::min(2U, Bytes - At), Code.substr(Class, 1).str()});
  return Pieces;
}

static std::string referenceTo(const Split &S, StringRef Modifier) {
  bool NamesByte = Modifier.size() == 1 && isUpper(Modifier[0]);
  unsigned Byte = NamesByte ? Modifier[0] - 'A' : 0;
  for (auto [Index, P] : enumerate(S.Pieces))
    if (NamesByte && Byte < P.Offset + P.Bytes)
      return AsmStatement::reference(S.First + Index,
                                     Byte == P.Offset ? "A" : "B");
  return AsmStatement::reference(S.First, Modifier);
}

static Value *extractPiece(IRBuilderBase &B, Value *Whole, const Piece &P,
                           const DataLayout &DL) {
  Value *Bits = B.CreateBitOrPointerCast(
      Whole, B.getIntNTy(DL.getTypeSizeInBits(Whole->getType())));
  return B.CreateZExtOrTrunc(B.CreateLShr(Bits, 8 * P.Offset),
                             B.getIntNTy(8 * P.Bytes));
}

static Value *joinPieces(IRBuilderBase &B, Type *T, ArrayRef<Piece> Pieces,
                         ArrayRef<Value *> Values, const DataLayout &DL) {
  Type *Integer = B.getIntNTy(DL.getTypeSizeInBits(T));
  Value *Whole = ConstantInt::get(Integer, 0);
  for (auto [P, V] : zip(Pieces, Values))
    Whole = B.CreateOr(
        B.CreateShl(B.CreateZExtOrTrunc(V, Integer), 8 * P.Offset), Whole);
  return B.CreateBitOrPointerCast(Whole, T);
}

static void splitOperands(AsmStatement &S, const DataLayout &DL) {
  SmallVector<Split> Splits;
  unsigned Count = 0;
  for (const AsmOperand &O : S.Operands) {
    Splits.push_back({piecesOf(O, S.codeOf(O), DL), Count});
    Count += std::max<size_t>(1, Splits.back().Pieces.size());
  }
  if (all_of(Splits, [](const Split &Each) { return Each.Pieces.empty(); }))
    return;
  S.rewriteReferences([&](unsigned Index, StringRef Modifier) {
    return referenceTo(Splits[Index], Modifier);
  });

  IRBuilder<> B(&S.call());
  SmallVector<AsmOperand> Old = std::exchange(S.Operands, {});
  for (auto [O, Into] : zip_equal(Old, Splits)) {
    if (O.TiedTo)
      O.TiedTo = Splits[*O.TiedTo].First;
    if (Into.Pieces.empty())
      S.Operands.push_back(O);
    for (auto [Index, P] : enumerate(Into.Pieces)) {
      AsmOperand &New = S.Operands.emplace_back(O);
      New.Code = P.Code;
      New.ValueType = B.getIntNTy(8 * P.Bytes);
      New.Attributes = {};
      if (O.TiedTo)
        New.TiedTo = *O.TiedTo + Index;
      if (O.Argument)
        New.Argument = extractPiece(B, O.Argument, P, DL);
    }
  }
  S.commit([&](IRBuilderBase &After, ArrayRef<Value *> Outputs) {
    SmallVector<Value *> Joined;
    for (auto [O, From] : zip_equal(Old, Splits)) {
      if (!O.isResult())
        continue;
      Joined.push_back(
          From.Pieces.empty()
              ? Outputs.front()
              : joinPieces(After, O.ValueType, From.Pieces, Outputs, DL));
      Outputs = Outputs.drop_front(std::max<size_t>(1, From.Pieces.size()));
    }
    return Joined;
  });
}

/// For avr-gcc a constant address under "p" is an immediate, as in
/// pgm_get_far_address. clang turns "p" into "r", so only a use such as
/// `hi8(%1)` shows what was meant.
static void keepAddressesConstant(AsmStatement &S) {
  bool Changed = false;
  for (auto [Index, O] : enumerate(S.Operands))
    if (O.Code == "r" && isa_and_present<Constant>(O.Argument) &&
        StringRef(S.Text).contains("8($" + utostr(Index) + ")")) {
      O.Code = "i";
      Changed = true;
    }
  if (Changed)
    S.commit();
}

void karat::repairAsmOperands(Module &M, const BackEnd &) {
  for (CallBase *Call : AsmStatement::findAll(M)) {
    AsmStatement S(*Call);
    keepAddressesConstant(S);
    splitOperands(S, M.getDataLayout());
  }
}
