// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Support/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace karat;
using namespace llvm;

/// Rust's older mangling is C++'s, with punctuation escaped as in `$LT$`.
static std::string unescapeRust(StringRef Path) {
  std::string Text;
  while (!Path.empty()) {
    if (Path.starts_with("_$") && (Text.empty() || Text.back() == ':'))
      Path = Path.drop_front();
    if (Path.consume_front("..")) {
      Text += "::";
    } else if (Path.consume_front("$")) {
      auto [Code, Rest] = Path.split('$');
      Path = Rest;
      uint8_t Byte = '?';
      if (Code.consume_front("u"))
        to_integer(Code, Byte, 16);
      Text += StringSwitch<char>(Code)
                  .Case("LT", '<')
                  .Case("GT", '>')
                  .Case("LP", '(')
                  .Case("RP", ')')
                  .Case("RF", '&')
                  .Case("BP", '*')
                  .Case("SP", '@')
                  .Case("C", ',')
                  .Default(char(Byte));
    } else {
      Text += Path.front();
      Path = Path.drop_front();
    }
  }
  return Text;
}

std::string karat::readableName(StringRef Symbol) {
  static const Regex RustHash("^(.*)::h[0-9a-f]{16}( \\(.*)?$");
  std::string Name = demangle(Symbol);
  SmallVector<StringRef> Parts;
  return RustHash.match(Name, &Parts) ? unescapeRust(Parts[1]) : Name;
}

std::string karat::shortName(StringRef Symbol) {
  std::string Name = readableName(Symbol), Bare = Symbol.split('.').first.str();
  if (Name == Symbol)
    return Bare;
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Bare.c_str()) || !Parts.isFunction())
    return Name;
  std::unique_ptr<char, decltype(&std::free)> Function(
      Parts.getFunctionName(nullptr, nullptr), std::free);
  return Function.get();
}
