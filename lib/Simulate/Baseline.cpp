// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulate/Baseline.h"
#include "Support/Files.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace karat;
using namespace llvm;

constexpr StringLiteral FormatName = "karat-baseline";

Expected<Baseline> Baseline::measure(const Firmware &P, RunOptions Options) {
  std::string Printed;
  raw_string_ostream UART(Printed);
  Options.UART = &UART;
  Expected<RunResult> Result = run(P, Options);
  if (!Result)
    return Result.takeError();
  Baseline B{Options.DeviceName.empty() ? P.DeviceName : Options.DeviceName,
             P.Flash.size(),
             Result->ExitStatus,
             fromLatin1(Printed),
             {}};
  for (auto [Name, Profile] : zip_equal(Options.Timed, Result->Profiles)) {
    if (Profile.Calls == 0)
      return createStringError("no call of '" + Name +
                               "' was completed; was it inlined?");
    B.Functions[Name] = Profile;
  }
  return B;
}

std::string Baseline::str() const {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS, 2);
  J.object([&] {
    J.attribute("format", FormatName);
    J.attribute("version", BaselineVersion);
    J.attribute("device", Device);
    J.attribute("flash", Flash);
    J.attribute("exit_status", ExitStatus);
    J.attribute("output", Output);
    J.attributeObject("functions", [&] {
      for (const auto &Function : Functions)
        J.attributeObject(Function.first, [&] {
          const CallProfile &P = Function.second;
          J.attribute("calls", P.Calls);
          J.attribute("min_cycles", P.MinCycles);
          J.attribute("max_cycles", P.MaxCycles);
          J.attribute("total_cycles", P.TotalCycles);
          J.attribute("stack", P.Stack);
        });
    });
  });
  return Text + '\n';
}

namespace karat {

// LLVM's JSON library finds this by the namespace of its argument.
static bool fromJSON(const json::Value &V, CallProfile &P, json::Path Path) {
  json::ObjectMapper M(V, Path);
  // Read as `unsigned`, a negative number would wrap around.
  uint64_t Stack = 0;
  bool Valid = M && M.map("calls", P.Calls) &&
               M.map("min_cycles", P.MinCycles) &&
               M.map("max_cycles", P.MaxCycles) &&
               M.map("total_cycles", P.TotalCycles) && M.map("stack", Stack);
  P.Stack = std::min<uint64_t>(Stack, UINT_MAX);
  return Valid;
}

} // namespace karat

/// LLVM's parser recurses, and would run out of stack.
static bool nestsTooDeeply(StringRef Text) {
  constexpr int MaxDepth = 16;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxDepth; ++I) {
    char C = Text[I];
    if (C == '\\')
      ++I;
    else if (C == '"')
      InString = !InString;
    else if (!InString)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxDepth;
}

static Error readBaseline(StringRef Text, Baseline &B) {
  if (nestsTooDeeply(Text))
    return createStringError("not a baseline: it nests too deeply");
  Expected<json::Value> V = json::parse(Text);
  if (!V)
    return createStringError("not JSON: " + toString(V.takeError()));
  const json::Object *Top = V->getAsObject();
  if (!Top || Top->getString("format") != FormatName)
    return createStringError("not a baseline: \"format\" must be \"" +
                             FormatName + "\"");
  if (Top->getInteger("version") != BaselineVersion)
    return createStringError(
        "this Karat reads only baselines whose \"version\" is %u",
        BaselineVersion);
  json::Path::Root Root("baseline");
  json::ObjectMapper M(*V, Root);
  if (M.map("device", B.Device) && M.map("flash", B.Flash) &&
      M.map("exit_status", B.ExitStatus) && M.map("output", B.Output) &&
      M.map("functions", B.Functions))
    return Error::success();
  return Root.getError();
}

Expected<Baseline> Baseline::parse(StringRef Text, StringRef Name) {
  Baseline B;
  if (Error E = readBaseline(decodeText(Text), B))
    return createStringError(Name + ": " + toString(std::move(E)));
  return B;
}

std::vector<Change> karat::compare(const Baseline &Old, const Baseline &New) {
  std::vector<Change> Changes;
  auto Same = [&](const Twine &What, const auto &Was, const auto &Is) {
    if (Was != Is)
      Changes.push_back(
          {true, formatv("{0} changed from {1} to {2}", What, Was, Is)});
  };
  auto NoMore = [&](const Twine &What, uint64_t Was, uint64_t Is) {
    if (Was != Is)
      Changes.push_back(
          {Is > Was, formatv("{0} {1} from {2} to {3}", What,
                             Is > Was ? "grew" : "fell", Was, Is)});
  };
  Same("the device", Old.Device, New.Device);
  Same("the exit status", Old.ExitStatus, New.ExitStatus);
  if (Old.Output != New.Output) {
    size_t Line = 1 + std::count(Old.Output.begin(),
                                 mismatch(Old.Output, New.Output).first, '\n');
    Changes.push_back({true, formatv("the output changed in line {0}", Line)});
  }
  NoMore("flash", Old.Flash, New.Flash);
  for (const auto &[Name, Was] : Old.Functions) {
    auto Found = New.Functions.find(Name);
    if (Found == New.Functions.end()) {
      Changes.push_back({true, Name + " was not measured"});
      continue;
    }
    const CallProfile &Is = Found->second;
    Same(Name + ": calls", Was.Calls, Is.Calls);
    NoMore(Name + ": cycles of the slowest call", Was.MaxCycles, Is.MaxCycles);
    if (Is.Calls > 1)
      NoMore(Name + ": cycles in all", Was.TotalCycles, Is.TotalCycles);
    NoMore(Name + ": stack", Was.Stack, Is.Stack);
  }
  for (const auto &Function : New.Functions)
    if (!Old.Functions.count(Function.first))
      Changes.push_back({false, Function.first + " is not in the baseline"});
  return Changes;
}
