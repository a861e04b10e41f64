// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/HintText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

static void print(raw_ostream &OS, ArrayRef<ByteName> Names) {
  ListSeparator Comma(",");
  OS << '[';
  while (!Names.empty()) {
    size_t Run = 1;
    while (Names[0] && Run != Names.size() && Names[Run] == Names[0] + Run)
      ++Run;
    OS << Comma << Names[0];
    if (Run > 1)
      OS << ".." << Names[Run - 1];
    Names = Names.drop_front(Run);
  }
  OS << ']';
}

static void print(raw_ostream &OS, const Binding &B) {
  NamedNumber Names;
  for (unsigned I = 0; I != B.Count; ++I)
    Names.push_back(B.First + I);
  print(OS << "bind ", Names);
  if (B.Where == Binding::Kind::Registers) {
    OS << " = r" << unsigned{B.Reg};
    return;
  }
  OS << " = [" << (B.Where == Binding::Kind::Stack ? "sp" : "r" + utostr(B.Reg))
     << (B.Offset < 0 ? "" : "+") << B.Offset << ']';
}

static void print(raw_ostream &OS, const Sum &Form) {
  if (Form.empty())
    OS << " 0";
  for (const Summand &S : Form) {
    OS << (S.Coefficient < 0 ? " - " : &S == Form.data() ? " " : " + ");
    ListSeparator Times(" * ");
    uint64_t Size = AbsoluteValue(S.Coefficient);
    if (Size != 1 || (!S.Shift && S.Factors.empty()))
      OS << Times << Size;
    if (S.Shift)
      OS << Times << "256^" << S.Shift;
    for (const Factor &F : S.Factors)
      print(OS << Times << (F.TopBit ? "top" : ""), F.Bytes);
  }
}

void karat::printHint(raw_ostream &OS, const Hint &H) {
  if (const auto *B = std::get_if<Binding>(&H.What)) {
    print(OS, *B);
  } else if (const auto *R = std::get_if<Remainder>(&H.What)) {
    print(OS << "remainder ", R->Bytes);
  } else if (const auto *Z = std::get_if<Cancellation>(&H.What)) {
    print(OS << "zero ", Z->Low);
    print(OS << " from ", Z->Before);
    print(OS << " by ", Z->Quotient);
  } else if (const auto *D = std::get_if<Subtraction>(&H.What)) {
    OS << "difference ";
    if (D->Pointer)
      OS << "at r" << unsigned{D->Pointer} << ", ";
    print(OS, D->Difference);
    print(OS << " by ", D->Quotient);
  } else if (const auto *C = std::get_if<Claim>(&H.What)) {
    print(OS << "claim ", C->Bytes);
    for (const Sum &Form : C->Forms)
      print(OS << " =", Form);
  } else if (const auto *M = std::get_if<Congruence>(&H.What)) {
    print(OS << "quotient", M->Quotient);
    if (M->Rest)
      print(OS << " leaves", *M->Rest);
  } else if (const auto *E = std::get_if<Estimate>(&H.What)) {
    print(OS << "estimate ", E->Bytes);
    print(OS << " point " << E->Point << " =", E->Form);
  }
}

static bool consume(StringRef &S, NamedNumber &Names) {
  constexpr uint64_t MaxNames = 4096;
  if (!S.consume_front("["))
    return false;
  if (S.consume_front("]"))
    return true;
  do {
    ByteName First = 0;
    if (S.consumeInteger(10, First))
      return false;
    ByteName Last = First;
    if ((S.consume_front("..") && S.consumeInteger(10, Last)) || Last < First ||
        Names.size() + (Last - First) >= MaxNames)
      return false;
    for (ByteName I = 0; I <= Last - First; ++I)
      Names.push_back(First + I);
  } while (S.consume_front(","));
  return S.consume_front("]");
}

static bool consume(StringRef &S, Binding &B) {
  NamedNumber Names;
  if (!consume(S, Names) || !S.consume_front("="))
    return false;
  B.First = Names.empty() ? 0 : Names[0];
  B.Count = Names.size();
  for (auto [I, Name] : enumerate(Names))
    if (Name != B.First + I)
      return false;
  if (S.consume_front("r"))
    return !S.consumeInteger(10, B.Reg);
  bool OnStack = S.consume_front("[sp");
  B.Where = OnStack ? Binding::Kind::Stack : Binding::Kind::Memory;
  if (!OnStack && (!S.consume_front("[r") || S.consumeInteger(10, B.Reg)))
    return false;
  if ((S.consume_front("+") || S.starts_with("-")) &&
      S.consumeInteger(10, B.Offset))
    return false;
  return S.consume_front("]");
}

static bool consume(StringRef &S, Summand &Part) {
  Part.Coefficient = S.consume_front("-") ? -1 : 1;
  do {
    if (S.consume_front("256^")) {
      if (Part.Shift || S.consumeInteger(10, Part.Shift))
        return false;
    } else if (!S.empty() && isDigit(S.front())) {
      int64_t Size = 0;
      if (S.consumeInteger(10, Size) ||
          MulOverflow(Part.Coefficient, Size, Part.Coefficient))
        return false;
    } else {
      Factor &F = Part.Factors.emplace_back();
      F.TopBit = S.consume_front("top");
      if (!consume(S, F.Bytes))
        return false;
    }
  } while (S.consume_front("*"));
  return true;
}

static bool consume(StringRef &S, Sum &Form) {
  do {
    if (!consume(S, Form.emplace_back()))
      return false;
  } while (S.consume_front("+") || S.starts_with("-"));
  return true;
}

static bool consume(StringRef &S, Claim &C) {
  if (!consume(S, C.Bytes))
    return false;
  while (S.consume_front("="))
    if (!consume(S, C.Forms.emplace_back()))
      return false;
  return !C.Forms.empty();
}

static bool consume(StringRef &S, Congruence &C) {
  return consume(S, C.Quotient) &&
         (!S.consume_front("leaves") || consume(S, C.Rest.emplace()));
}

static bool consume(StringRef &S, Estimate &E) {
  return consume(S, E.Bytes) && S.consume_front("point") &&
         !S.consumeInteger(10, E.Point) && S.consume_front("=") &&
         consume(S, E.Form);
}

static bool consume(StringRef &S, Cancellation &Z) {
  return consume(S, Z.Low) && S.consume_front("from") && consume(S, Z.Before) &&
         S.consume_front("by") && consume(S, Z.Quotient);
}

static bool consume(StringRef &S, Subtraction &D) {
  if (S.consume_front("atr") &&
      (S.consumeInteger(10, D.Pointer) || !S.consume_front(",")))
    return false;
  return consume(S, D.Difference) && S.consume_front("by") &&
         consume(S, D.Quotient);
}

Expected<Hint> karat::parseHint(StringRef Text) {
  std::string Packed = Text.lower();
  erase_if(Packed, isSpace);
  StringRef S = Packed;
  Hint H;
  bool Read = false;
  if (S.consume_front("bind"))
    Read = consume(S, H.What.emplace<Binding>());
  else if (S.consume_front("claim"))
    Read = consume(S, H.What.emplace<Claim>());
  else if (S.consume_front("zero"))
    Read = consume(S, H.What.emplace<Cancellation>());
  else if (S.consume_front("difference"))
    Read = consume(S, H.What.emplace<Subtraction>());
  else if (S.consume_front("quotient"))
    Read = consume(S, H.What.emplace<Congruence>());
  else if (S.consume_front("estimate"))
    Read = consume(S, H.What.emplace<Estimate>());
  else if (S.consume_front("remainder"))
    Read = consume(S, H.What.emplace<Remainder>().Bytes);
  if (Read && S.empty())
    return H;
  return createStringError(
      "cannot read the annotation at " +
      (S.empty() ? Twine("its end") : "'" + S.take_front(24) + "'"));
}
