// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The one-line form of a contract, in kernel files and catalogs.

#include "Kernel/Contract.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

std::string Contract::str() const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << Result;
  std::visit([&](auto &Kind) { Kind.print(OS, *this); }, Meaning);
  if (LengthReg)
    OS << ", length r" << unsigned(*LengthReg);
  if (MayOverlap)
    OS << ", overlap";
  if (InPlace)
    OS << ", in place";
  if (Scratch != CallClobbered)
    OS << ", scratch 0x" << utohexstr(Scratch, /*LowerCase=*/true);
  if (BlockZero)
    OS << ", block with zero r" << unsigned(*BlockZero);
  return Text;
}

static bool consumeSum(StringRef &S, Contract &C) {
  do {
    Term &T = C.Terms.emplace_back();
    T.Negative = S.consume_front("-");
    if (!consumeOperand(S, T.A) ||
        (S.consume_front("*") && !consumeOperand(S, T.B.emplace())))
      return false;
  } while (S.consume_front("+") || S.starts_with("-"));
  return !S.consume_front(">>") || !S.consumeInteger(10, C.Shift);
}

static bool consumeContract(StringRef &S, Contract &C) {
  if (!consumeOperand(S, C.Result) ||
      (S.consume_front("=") && !consumeSum(S, C)))
    return false;
#define KARAT_RESULT(Type)                                                     \
  if (C.as<Truncated>() && !Type::consume(S, C))                               \
    return false;
#include "Kernel/Results.def"
  if (C.Terms.empty())
    return false;
  if (S.consume_front(",lengthr") &&
      S.consumeInteger(10, C.LengthReg.emplace()))
    return false;
  C.MayOverlap = S.consume_front(",overlap");
  C.InPlace = S.consume_front(",inplace");
  if (S.consume_front(",scratch0x") && S.consumeInteger(16, C.Scratch))
    return false;
  if (S.consume_front(",blockwithzeror") &&
      S.consumeInteger(10, C.BlockZero.emplace()))
    return false;
  return S.empty();
}

Expected<Contract> Contract::parse(StringRef Text) {
  std::string Packed = Text.lower();
  erase_if(Packed, isSpace);
  StringRef Rest = Packed;
  Contract C;
  if (!consumeContract(Rest, C))
    return createStringError(
        "cannot read the contract at " +
        (Rest.empty() ? Twine("its end") : "'" + Rest.take_front(24) + "'"));
  if (Error E = C.validate())
    return E;
  return C;
}
