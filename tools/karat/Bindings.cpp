// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"
#include "Operations/Signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace karat;
using namespace llvm;

constexpr StringLiteral Keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char class compl concept const const_cast consteval constexpr constinit "
    "continue decltype default delete do double dynamic_cast else enum "
    "explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq "
    "private protected public register reinterpret_cast requires restrict "
    "return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof "
    "union unsigned using virtual void volatile while xor xor_eq";

Error karat::checkIdentifier(StringRef Name) {
  if (Name.empty() || isDigit(Name[0]) ||
      !all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }))
    return createStringError("the name '" + Name + "' is not a C identifier");
  if (is_contained(split(Keywords, ' '), Name))
    return createStringError("the name '" + Name + "' is a keyword");
  return Error::success();
}

Expected<Export> Export::of(const SizedOperation &Task,
                            const Constants &Given) {
  const auto &[Op, Length] = Task;
  Expected<Contract> Spec = Task.contract(Given);
  if (!Spec)
    return Spec.takeError();
  SmallVector<StringRef> Parameters(split(Op->Parameters, ", "));
  erase_if(Parameters, [](StringRef InC) { return InC.starts_with('['); });
  if (!Length)
    Parameters.push_back("size_t n");
  std::string Description =
      formatv("{0}. Operands have {1} bytes.", Op->Description,
              Length ? utostr(*Length) : "n");
  if (Op->Parameters.contains("count"))
    Description += formatv(" count is {0}.", Given.Count.value_or(0));
  if (const auto *R = Spec->as<Residue>())
    Description += " m is 0x" + toString(R->Modulus.Value, 16, false) + ".";
  return Export{"karat_" + Task.str(), Op->Returns.str(),
                join(Parameters, ", "), Description, *Spec};
}

static Export exportOf(const Signature &S) {
  return {S.Name, S.Returns, S.Parameters,
          S.Value + ", computed exactly and then cut to the result's type.",
          S.Spec};
}

static Expected<Export> parseFunction(StringRef Text, const Constants &Given) {
  if (Text.contains('(') && Text.trim().contains(' ')) {
    Expected<Signature> S = Signature::parse(Text);
    if (!S)
      return S.takeError();
    for (StringRef Parameter : split(S->Parameters, ", "))
      if (Error E = checkIdentifier(Parameter.split(' ').second))
        return E;
    return exportOf(*S);
  }
  const bool Renamed = Text.contains('=');
  const StringRef Own = Renamed ? Text.split('=').second : Text;
  Export F;
  if (std::optional<Signature> S = Signature::named(Own))
    F = exportOf(*S);
  else if (Expected<SizedOperation> Task = SizedOperation::parse(Own); !Task)
    return Task.takeError();
  else if (Error E = Export::of(*Task, Given).moveInto(F))
    return E;
  if (Renamed)
    F.Name = Text.split('=').first;
  return F;
}

Expected<Export> Export::parse(StringRef Text, const Constants &Given) {
  Expected<Export> F = parseFunction(Text, Given);
  if (F)
    if (Error E = checkIdentifier(F->Name))
      return E;
  return F;
}

/// A condition for the preprocessor that holds on other cores than \p C.
static std::string otherCores(const Core &C) {
  // clang leaves out __AVR_XMEGA__, and __AVR_3_BYTE_PC__ on those cores.
  return formatv("!defined(__AVR_HAVE_MUL__) || {0}__AVR_ARCH__ {1} 100 || \\\n"
                 "    {2}(__AVR_ARCH__ == 6 || __AVR_ARCH__ >= 106)",
                 C.HasCall ? "!defined(__AVR_HAVE_JMP_CALL__) || " : "",
                 C.Family == CoreFamily::Classic ? ">=" : "<",
                 C.LongPC ? "!" : "");
}

static std::string declareInC(ArrayRef<Export> Functions, StringRef Guard,
                              StringRef Check) {
  std::string Declarations;
  for (const Export &F : Functions)
    Declarations += formatv("\n/* {0} */\n{1} {2}({3});\n", F.Description,
                            F.Returns, F.Name, F.Parameters);
  return formatv(
      R"(/* Written by karat gen. Numbers in memory are unsigned, and are stored as bytes,
 * lowest first. A product must not overlap an operand. */

#ifndef KARAT_GEN_{0}_H
#define KARAT_GEN_{0}_H

#include <stddef.h>
#include <stdint.h>
{1}
#ifdef __cplusplus
extern "C" {{
#endif
{2}
#ifdef __cplusplus
}
#endif

#endif
)",
      Guard, Check, Declarations);
}

static std::string refuseIf(const Twine &Condition, const Twine &Message) {
  return ("\n#if " + Condition + "\n#error \"" + Message + "\"\n#endif\n")
      .str();
}

std::string karat::declareForOneCore(const Export &F, StringRef Device,
                                     const Core &C) {
  return declareInC(F, F.Name,
                    refuseIf(otherCores(C),
                             "These kernels are for the core of the " + Device +
                                 ". Run karat gen with this device's --mcu."));
}

std::string karat::declareLibrary(ArrayRef<Export> Functions,
                                  StringRef Library) {
  return declareInC(
      Functions, Library,
      Functions.empty()
          ? ""
          : refuseIf("!defined(__AVR_HAVE_MUL__)",
                     "These kernels need an AVR with a hardware multiplier."));
}

constexpr StringLiteral Summary = "Fast, proved multiplication for 8-bit AVR.";

// The format requires an address, and a generated library has none.
std::string karat::describeToArduino(StringRef Library) {
  return formatv(R"(name={0}
version={1}
author=karat gen
maintainer=karat gen
sentence={2}
paragraph=Generated assembly for every core with a hardware multiplier.
category=Data Processing
url=about:blank
architectures=avr,megaavr
includes={0}.h
)",
                 Library, KARAT_VERSION, Summary);
}

// In an archive, the helpers would be searched before any code asks for them.
std::string karat::describeToPlatformIO(StringRef Library) {
  return formatv("{0:2}\n",
                 json::Value(json::Object{
                     {"name", Library},
                     {"version", KARAT_VERSION},
                     {"description", Summary},
                     {"keywords", "multiplication, fixed-point, bignum"},
                     {"frameworks", "*"},
                     {"platforms", json::Array{"atmelavr", "atmelmegaavr"}},
                     {"headers", (Library + ".h").str()},
                     {"build", json::Object{{"libArchive", false}}}}));
}
