// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The tables of existing libraries, compiled with and without the plugin.

#include "Bench.h"
#include "Command.h"
#include "Simulate/Execution.h"
#include "tables/Toolchain.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace karat;
using namespace llvm;

namespace {

struct Workload {
  /// The last two name C files in build/workloads.
  StringLiteral Title, Driver, Library;
};

constexpr Workload Workloads[] = {
    {"Monocypher X25519", "x25519", "monocypher"},
    {"Monocypher Poly1305, 1 KB", "poly1305", "monocypher"},
    {"poly1305-donna-32, 1 KB", "donna", "poly1305-donna"},
    {"XXH32, 1 KB", "xxh32", "xxhash"},
    {"XXH64, 1 KB", "xxh64", "xxhash"},
    {"SHA3-256, 64 bytes", "keccak", "fips202"},
    {"ML-KEM's transform", "mlkem", "mlkem-ntt"},
    {"ML-DSA's transform", "mldsa", "mldsa-ntt"}};

constexpr Workload LongNumbers[] = {
    {"micro-ecc, P-256", "p256", "uecc"},
    {"wolfSSL, RSA", "rsa-wolfssl", "sp"},
    {"BearSSL, RSA", "rsa-bearssl", "bearssl"},
    {"LibTomMath, RSA", "rsa-tommath", "tommath"}};

enum class Compiler : uint8_t { Karat, Clang, Gcc, Gcc14 };
constexpr StringLiteral CompilerNames[] = {"Karat", "clang", "avr-gcc 5.4",
                                           "avr-gcc 14"};

class WorkloadBuilder {
public:
  explicit WorkloadBuilder(StringRef Scratch) : Scratch(Scratch) {}

  Expected<std::string> hostOutput(const Workload &W) const;
  /// The cycles of the workload, and the flash of the whole program.
  Expected<Cost> measure(const Workload &W, Compiler With, StringRef Level,
                         StringRef RightOutput);

private:
  std::string source(StringRef Name) const {
    return (Sources + "/" + Name + ".c").str();
  }
  Error compile(SmallVector<StringRef> Command, ArrayRef<StringRef> Rest) const;

  const std::string Scratch, Sources = inInstallation("workloads");
  StringSet<> Compiled;
};

} // namespace

Error WorkloadBuilder::compile(SmallVector<StringRef> Command,
                               ArrayRef<StringRef> Rest) const {
  Command.append({"-w", "-std=gnu11", "-I", Sources, "-DNDEBUG",
                  "-DPOLY1305_32BIT", "-DXXH_NO_XXH3"});
  Command.append(Rest.begin(), Rest.end());
  return execute(Command);
}

Expected<std::string> WorkloadBuilder::hostOutput(const Workload &W) const {
  std::string Host = (Scratch + "/" + W.Driver).str(), Printed = Host + ".txt";
  if (Error E = compile(
          {"clang-22", "-ffunction-sections", "-Wl,--gc-sections"},
          {source("main"), source(W.Driver), source(W.Library), "-o", Host}))
    return E;
  if (Error E = execute({Host}, Printed))
    return E;
  auto Buffer = MemoryBuffer::getFile(Printed);
  if (!Buffer)
    return createFileError(Printed, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Expected<Cost> WorkloadBuilder::measure(const Workload &W, Compiler With,
                                        StringRef Level,
                                        StringRef RightOutput) {
  std::string Object =
      formatv("{0}/{1}{2}{3}.o", Scratch, W.Library, int(With), Level);
  std::string Linked = Scratch + "/linked.elf";
  std::string Driver = inInstallation("bin/karat-cc");
  StringRef Gcc = With == Compiler::Gcc14 ? NewerGcc : "avr-gcc";
  SmallVector<StringRef> Command = {Driver};
  if (With == Compiler::Clang)
    Command.push_back("--no-karat");
  else if (With != Compiler::Karat)
    Command = {Gcc};
  if (Compiled.insert(Object).second)
    if (Error E = compile(Command, {BenchMCU, Level, "-ffunction-sections",
                                    "-fdata-sections", "-c", source(W.Library),
                                    "-o", Object}))
      return E;
  if (Error E =
          compile({Gcc, BenchMCU, "-Os", "-Wl,--gc-sections"},
                  {source("main"), source(W.Driver), Object, "-o", Linked}))
    return E;

  Expected<Firmware> Image = Firmware::load(Linked);
  if (!Image)
    return Image.takeError();
  std::string Printed;
  raw_string_ostream UART(Printed);
  RunOptions Options;
  Options.Timed = {"workload"};
  Options.UART = &UART;
  Expected<RunResult> Result = run(*Image, Options);
  if (!Result)
    return Result.takeError();
  if (Printed != RightOutput)
    return createStringError(W.Title + " differs from the host, as " + Object);
  const CallProfile &P = Result->Profiles[0];
  return Cost{P.TotalCycles, unsigned(Image->Flash.size()), P.Stack};
}

static Error measureWorkload(Report &R, WorkloadBuilder &Tools,
                             const Workload &W, ArrayRef<StringRef> Levels,
                             ArrayRef<Compiler> Compilers) {
  Expected<std::string> Right = Tools.hostOutput(W);
  if (!Right)
    return Right.takeError();
  for (StringRef Level : Levels) {
    std::vector<std::string> Cycles, Flash;
    for (Compiler With : Compilers) {
      Cost Price;
      bool Lacks = (With >= Compiler::Gcc && Level == "-Oz") ||
                   (With == Compiler::Gcc14 && !hasNewerGcc());
      if (Error E = Lacks
                        ? Error::success()
                        : Tools.measure(W, With, Level, *Right).moveInto(Price))
        return E;
      Cycles.push_back(Lacks ? "" : grouped(Price.Cycles));
      Flash.push_back(Lacks ? "" : grouped(Price.Bytes));
    }
    std::vector<std::string> Cells{Level == "-O2" ? W.Title.str() : "",
                                   Level.str()};
    Cycles.front() = "**" + Cycles.front() + "**";
    append_range(Cells, concat<std::string>(Cycles, Flash));
    R.row(Cells);
  }
  return Error::success();
}

static Error requireSources(ArrayRef<Workload> All) {
  for (const Workload &W : All)
    if (!sys::fs::exists(inInstallation("workloads/" + W.Library + ".c")))
      return createStringError("the libraries' sources are missing; "
                               "`utils/bootstrap bench` fetches them");
  return Error::success();
}

static Error measureAll(Report &R, ArrayRef<Workload> All,
                        ArrayRef<StringRef> Levels,
                        ArrayRef<Compiler> Compilers) {
  if (Error E = requireSources(All))
    return E;
  std::vector<std::string> Header{"Workload", "Level"};
  for (StringRef Prefix : {"", "Flash: "})
    for (Compiler With : Compilers)
      Header.push_back(
          (std::exchange(Prefix, "") + CompilerNames[size_t(With)]).str());
  R.header(Header, 2);
  return inScratchFolder([&](StringRef Scratch) -> Error {
    WorkloadBuilder Tools(Scratch);
    for (const Workload &W : All)
      if (Error E = measureWorkload(R, Tools, W, Levels, Compilers))
        return E;
    return Error::success();
  });
}

static Error measureLibraries(Report &R) {
  return measureAll(
      R, Workloads, {"-O2", "-Os", "-Oz"},
      {Compiler::Karat, Compiler::Clang, Compiler::Gcc, Compiler::Gcc14});
}

static Error measureLongNumbers(Report &R) {
  return measureAll(R, LongNumbers, {"-O2", "-Os"},
                    {Compiler::Karat, Compiler::Clang, Compiler::Gcc});
}

/// One library of each kind, as most users build.
static Error measureGains(Report &R) {
  const Workload Shown[] = {Workloads[0],   Workloads[1], LongNumbers[0],
                            LongNumbers[1], Workloads[3], Workloads[6]};
  if (Error E = requireSources(Shown))
    return E;
  R.header(
      {"Library", "avr-gcc", "Karat", "Speed-up", "Flash: avr-gcc", "Karat"});
  return inScratchFolder([&](StringRef Scratch) -> Error {
    WorkloadBuilder Tools(Scratch);
    for (const Workload &W : Shown) {
      Expected<std::string> Right = Tools.hostOutput(W);
      if (!Right)
        return Right.takeError();
      Cost Old, New;
      if (Error E =
              Tools.measure(W, Compiler::Gcc, "-Os", *Right).moveInto(Old))
        return E;
      if (Error E =
              Tools.measure(W, Compiler::Karat, "-Os", *Right).moveInto(New))
        return E;
      R.row({W.Title.str(), grouped(Old.Cycles), grouped(New.Cycles),
             formatv("**{0:F1}×**", double(Old.Cycles) / double(New.Cycles)),
             grouped(Old.Bytes), grouped(New.Bytes)});
    }
    return Error::success();
  });
}

static Benchmark Gains("gains", measureGains);
static Benchmark Libraries("libraries", measureLibraries);
static Benchmark Bignums("bignums", measureLongNumbers);
