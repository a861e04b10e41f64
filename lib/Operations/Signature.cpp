// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Operations/Signature.h"
#include "AVR/CallingConv.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

namespace {

class SignatureReader {
public:
  explicit SignatureReader(StringRef Text) : Rest(Text) {}
  Expected<Signature> read();

private:
  bool accept(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }
  StringRef word();
  Error expected(const Twine &What) const;
  Error readType(std::string &Spelling, Operand &Type);
  Error readParameters();
  Error readFactor(Operand &Factor);
  Error readValue();

  StringRef Rest;
  Signature Found;
  StringMap<Operand> Arguments;
};

} // namespace

StringRef SignatureReader::word() {
  Rest = Rest.ltrim();
  StringRef Word =
      Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
  Rest = Rest.drop_front(Word.size());
  return Word;
}

Error SignatureReader::expected(const Twine &What) const {
  StringRef Next = Rest.ltrim();
  return createStringError(
      "expected " + What + " at " +
      (Next.empty() ? Twine("its end") : "'" + Next.take_front(24) + "'"));
}

Error SignatureReader::readType(std::string &Spelling, Operand &Type) {
  const StringRef Before = Rest, Word = word();
  for (unsigned Bits : {8, 16, 24, 32, 64})
    for (bool Signed : {false, true}) {
      Spelling = formatv(Bits == 24 ? "__{0}int{1}" : "{0}int{1}_t",
                         Signed ? "" : "u", Bits);
      Type = Operand::registers(0, Bits, Signed);
      if (Word == Spelling)
        return Error::success();
    }
  Rest = Before;
  return expected("a type, such as int16_t, uint64_t or __uint24,");
}

Error SignatureReader::readParameters() {
  ArgumentRegisters Next;
  do {
    std::string Spelling;
    Operand Type;
    if (Error E = readType(Spelling, Type))
      return E;
    StringRef Name = word();
    if (Name.empty() || isDigit(Name[0]))
      return expected("the name of a parameter");
    if (!Next.hasRoomFor(Type.bytes()))
      return createStringError("the parameters do not all fit in registers");
    Type.Reg = Next.take(Type.bytes());
    if (!Arguments.try_emplace(Name, Type).second)
      return createStringError("two parameters are named '" + Name + "'");
    Found.Parameters +=
        (Found.Parameters.empty() ? "" : ", ") + Spelling + " " + Name.str();
  } while (accept(","));
  return accept(")") ? Error::success() : expected("')'");
}

Error SignatureReader::readFactor(Operand &Factor) {
  const StringRef Before = Rest, Word = word();
  if (uint64_t Number = 0; !Word.getAsInteger(0, Number)) {
    Factor = Operand::constant(APInt(64, Number));
  } else if (Arguments.contains(Word)) {
    Factor = Arguments.lookup(Word);
  } else {
    Rest = Before;
    return expected("a parameter or a number");
  }
  return Error::success();
}

Error SignatureReader::readValue() {
  const bool Bracketed = accept("(");
  bool Negative = accept("-");
  do {
    Term &T = Found.Spec.Terms.emplace_back();
    T.Negative = Negative;
    if (Error E = readFactor(T.A))
      return E;
    if (accept("*"))
      if (Error E = readFactor(T.B.emplace()))
        return E;
    if (T.B && T.A.Where == Operand::Kind::Constant)
      std::swap(T.A, *T.B);
    Negative = accept("-");
  } while (Negative || accept("+"));
  if (Bracketed && !accept(")"))
    return expected("')'");
  if (accept(">>") && word().getAsInteger(10, Found.Spec.Shift))
    return createStringError("a shift needs a number of bits");
  return Rest.trim().empty() ? Error::success()
                             : expected("a sum of products of two factors");
}

Expected<Signature> SignatureReader::read() {
  Operand &Result = Found.Spec.Result;
  if (Error E = readType(Found.Returns, Result))
    return E;
  Result = Operand::registers(resultRegister(Result.bytes()), Result.Bits);
  Found.Name = word();
  if (!accept("("))
    return expected("'('");
  if (Error E = readParameters())
    return E;
  if (!accept("="))
    return expected("'=' and the function's value");
  Found.Value = Rest.trim();
  if (Error E = readValue())
    return E;
  if (Error E = Found.Spec.validate())
    return E;
  return std::move(Found);
}

Expected<Signature> Signature::parse(StringRef Text) {
  Expected<Signature> Found = SignatureReader(Text).read();
  if (!Found)
    return createStringError("cannot read the function '" +
                             Text.take_front(80) +
                             "': " + toString(Found.takeError()));
  return Found;
}

std::optional<Signature> Signature::named(StringRef Name) {
  std::optional<Signature> Found;
  auto Offer = [&](const Twine &Own, StringRef Sign, unsigned Bits,
                   unsigned ResultBits, const Twine &Tail) {
    if (Own.str() == Name)
      Found = cantFail(
          parse(formatv("{0}int{2}_t karat_{3}({0}int{1}_t a, {0}int{1}_t b) = "
                        "a * b{4}",
                        Sign, Bits, ResultBits, Name, Tail.str())
                    .str()));
  };
  for (unsigned Bits : {8, 16, 32, 64}) {
    const unsigned Half = Bits / 2;
    for (const auto &[Format, Point] :
         {std::pair("q" + utostr(Bits - 1), Bits - 1),
          std::pair("q" + utostr(Half) + "_" + utostr(Half), Half)}) {
      Offer(Format, "", Bits, Bits, " >> " + Twine(Point));
      Offer(Format + "_round", "", Bits, Bits,
            " + 0x" + utohexstr(uint64_t{1} << (Point - 1)) + " >> " +
                Twine(Point));
    }
    for (auto [Letter, Sign] : {std::pair("u", "u"), std::pair("s", "")}) {
      Offer(Letter + Twine("mulhi") + Twine(Bits), Sign, Bits, Bits,
            " >> " + Twine(Bits));
      if (Half >= 8)
        Offer(Letter + Twine("mul") + Twine(Half), Sign, Half, Bits, "");
    }
  }
  return Found;
}
