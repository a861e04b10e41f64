// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes a profile as JSON, and in callgrind's format.

#include "Simulate/Profile.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace karat;
using namespace llvm;

/// A symbol may be any bytes.
static std::string asText(StringRef Name) {
  return json::isUTF8(Name) ? Name.str() : json::fixUTF8(Name);
}

static void write(json::OStream &J, const FunctionProfile &F) {
  constexpr StringLiteral Kinds[] = {"program", "kernel", "helper"};
  J.attribute("name", asText(F.Name));
  J.attribute("symbol", asText(F.LinkerName));
  J.attribute("kind", Kinds[size_t(F.What)]);
  J.attribute("flash", F.Bytes);
  J.attribute("calls", F.Whole.Calls);
  J.attribute("cycles", F.OwnCycles);
  J.attribute("cycles_with_callees", F.Whole.Cycles);
}

std::string Profile::json() const {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS, 2);
  J.object([&] {
    J.attribute("format", "karat-profile");
    J.attribute("version", 1);
    J.attribute("device", asText(Device));
    J.attribute("flash", Flash);
    J.attribute("cycles", Result.Cycles);
    J.attribute("kernel_cycles", cyclesIn(Piece::Kind::Kernel));
    J.attribute("helper_cycles", cyclesIn(Piece::Kind::Helper));
    J.attribute("exit_status", Result.StoppedAt
                                   ? json::Value(nullptr)
                                   : json::Value(Result.ExitStatus));
    J.attribute("output", fromLatin1(Output));
    J.attributeArray("functions", [&] {
      for (const FunctionProfile &F : Functions)
        if (F.Bytes || F.OwnCycles)
          J.object([&] { write(J, F); });
    });
  });
  return Text + '\n';
}

std::string Profile::callgrind() const {
  std::string Text;
  raw_string_ostream OS(Text);
  // A number goes first, as a name in parentheses would be taken for one.
  auto Name = [&](size_t Index) {
    std::string Line = Functions[Index].Name;
    std::replace_if(
        Line.begin(), Line.end(), [](char C) { return C == '\n' || C == '\r'; },
        '?');
    return "(" + utostr(Index + 1) + ") " + Line + '\n';
  };
  OS << "# callgrind format\nversion: 1\ncreator: karat\n"
     << "events: Cycles\nsummary: " << Result.Cycles << "\n\nfl=???\n";
  for (auto [Index, F] : enumerate(Functions)) {
    if (F.Whole.Cycles == 0)
      continue;
    OS << "\nfn=" << Name(Index) << "0 " << F.OwnCycles << '\n';
    for (const auto &[Callee, Count] : F.Callees)
      OS << "cfn=" << Name(Callee) << "calls=" << Count.Calls << " 0\n0 "
         << Count.Cycles << '\n';
  }
  return Text;
}
