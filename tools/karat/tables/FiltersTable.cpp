// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The tables of the filters in examples/filters: built by karat-cc, and built
// by avr-gcc with Karat's library.

#include "Bench.h"
#include "Command.h"
#include "Simulate/Execution.h"
#include "Support/Files.h"
#include "tables/Toolchain.h"

using namespace karat;
using namespace llvm;

namespace {

struct Route {
  StringLiteral Title;
  /// The compiler and its options.
  std::vector<std::string> Command;
};

} // namespace

static std::string source(const Twine &Name) {
  return inInstallation("share/doc/karat/examples/filters/" + Name + ".c");
}

static Expected<std::string> hostOutput(StringRef Filter, StringRef Scratch) {
  const std::string Program = (Scratch + "/host").str(),
                    Printed = Program + ".out";
  if (Error E = execute({"cc", "-ffp-contract=off", source("main"),
                         source(Filter), "-o", Program}))
    return E;
  if (Error E = execute({Program}, Printed))
    return E;
  return readFile(Printed);
}

/// The cycles for a sample, and the flash of the whole program.
static Expected<Cost> measure(const Route &By, StringRef Filter,
                              StringRef Scratch) {
  constexpr unsigned Samples = 64;
  const std::string Linked = (Scratch + "/linked.elf").str(),
                    Main = source("main"), Own = source(Filter);
  SmallVector<StringRef> Command(By.Command.begin(), By.Command.end());
  Command.append(
      {"-mmcu=atmega328p", "-Wl,--gc-sections", Main, Own, "-o", Linked});
  if (Error E = execute(Command))
    return E;
  Expected<Firmware> Image = Firmware::load(Linked);
  if (!Image)
    return Image.takeError();
  std::string Printed, Right;
  raw_string_ostream UART(Printed);
  RunOptions Options;
  Options.Timed = {"filter"};
  Options.UART = &UART;
  Expected<RunResult> Result = run(*Image, Options);
  if (!Result)
    return Result.takeError();
  if (Error E = hostOutput(Filter, Scratch).moveInto(Right))
    return E;
  if (Printed != Right)
    return createStringError(By.Title + " and the host differ on " + Own);
  return Cost{Result->Profiles[0].MaxCycles / Samples,
              unsigned(Image->Flash.size())};
}

static Error tabulate(Report &R, ArrayRef<Route> Routes, StringRef Scratch) {
  R.header({"Build", "Float: cycles", "Flash", "Q16.16: cycles", "Flash"});
  for (const Route &By : Routes) {
    std::vector<std::string> Cells{By.Title.str()};
    for (StringRef Filter : {"float", "fixed"}) {
      Expected<Cost> Price = measure(By, Filter, Scratch);
      if (!Price)
        return Price.takeError();
      Cells.push_back(grouped(Price->Cycles));
      Cells.push_back(grouped(Price->Bytes));
    }
    R.row(Cells);
  }
  return Error::success();
}

static Error measureCompiled(Report &R) {
  const std::string Driver = inInstallation("bin/karat-cc");
  return inScratchFolder([&](StringRef Scratch) {
    return tabulate(R,
                    {{"avr-gcc -Os", {"avr-gcc", "-Os"}},
                     {"avr-gcc -O2", {"avr-gcc", "-O2"}},
                     {"karat-cc -Oz", {Driver, "-Oz"}},
                     {"karat-cc -Os", {Driver, "-Os"}},
                     {"karat-cc -O2", {Driver, "-O2"}}},
                    Scratch);
  });
}

static Error measureLinked(Report &R) {
  return inScratchFolder([&](StringRef Scratch) -> Error {
    const std::string Library = (Scratch + "/Fast").str(),
                      Runtime = Library + "/src/karat-runtime.S";
    if (Error E = execute({inInstallation("bin/karat"), "gen", "--runtime",
                           "--library=" + Library, "q16_16"}))
      return E;
    return tabulate(
        R,
        {{"avr-gcc -Os", {"avr-gcc", "-Os"}},
         {"With the runtime", {"avr-gcc", "-Os", Runtime}},
         {"With the runtime and `karat_q16_16`",
          {"avr-gcc", "-Os", "-DWITH_LIBRARY", "-I" + Library + "/src", Runtime,
           Library + "/src/karat_q16_16.S"}}},
        Scratch);
  });
}

static Benchmark CompiledTable("filters", measureCompiled);
static Benchmark LinkedTable("runtime", measureLinked);
