// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The tables of the linear and the modular operations, and of their examples.

#include "Bench.h"
#include "Command.h"
#include "Operations/Operations.h"
#include "Simulate/Execution.h"
#include "tables/Toolchain.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace karat;
using namespace llvm;

static Error measureLinear(Report &R) {
  using Kind = LinearOp::Kind;
  constexpr unsigned N = 32;
  const std::pair<StringRef, LinearOp> Rows[] = {
      {"`add`, `sub`", {Kind::Add, N}},
      {"`addc`, `subc`, a bit for c", {Kind::Add, N, 1}},
      {"`addc`, `subc`", {Kind::Add, N, 8}},
      {"`addword`, `subword`", {Kind::AddWord, N, 32}},
      {"`muladd`, k of 8 bits", {Kind::MulAdd, N, 0, 1}},
      {"`muladd`, k of 16 bits", {Kind::MulAdd, N, 0, 2}},
      {"`muladd`, k of 32 bits", {Kind::MulAdd, N, 0, 4}},
      {"`mulsub`, k of 32 bits", {Kind::MulSubtract, N, 0, 4}},
      {"`cswap`", {Kind::Swap, N, 1}},
      {"`cmov`", {Kind::Move, N, 1}}};
  R.header(
      {"Operation", "Cycles: -O2", "-Os", "-Oz", "Flash: -O2", "-Os", "-Oz"});
  for (const auto &[Title, L] : Rows) {
    std::vector<std::string> Cells{Title.str()}, Flash;
    for (Goal Aim : {Goal::Speed, Goal::Size, Goal::Smallest}) {
      Preferences Prefs;
      Prefs.Aim = Aim;
      Expected<MeasuredKernel> M = measureKernel(L.contract(), Prefs);
      if (!M)
        return M.takeError();
      Cells.push_back(grouped(M->Price.Cycles));
      Flash.push_back(grouped(M->Price.Bytes));
    }
    append_range(Cells, Flash);
    R.row(Cells);
  }
  return Error::success();
}

static Error measureModular(Report &R) {
  using Input = ModularOp::Input;
  auto Power = [](unsigned Bits) { return APInt::getOneBitSet(264, Bits); };
  const std::tuple<StringRef, APInt, bool> Rows[] = {
      {"2^127 - 1, lazy", Power(127) - 1, true},
      {"2^130 - 5, lazy", Power(130) - 5, true},
      {"P-192, lazy", Power(192) - Power(64) - 1, true},
      {"2^255 - 19, lazy", Power(255) - 19, true},
      {"2^255 - 19", Power(255) - 19, false},
      {"secp256k1", Power(256) - Power(32) - 977, false},
      {"P-256", Power(256) - Power(224) + Power(192) + Power(96) - 1, false},
      {"The order of Curve25519",
       Power(252) + APInt(264, "14def9dea2f79cd65812631a5cf5d3ed", 16), false}};
  R.header({"Modulus", "`modmul`", "`modsqr`", "`modadd`", "`modsub`"});
  for (const auto &[Title, M, Lazy] : Rows) {
    std::vector<std::string> Cells{Title.str()};
    for (Input Of :
         {Input::Product, Input::Square, Input::Sum, Input::Difference}) {
      ModularOp Op{Of, Lazy, divideCeil(M.getActiveBits(), 8), {}, M};
      Expected<MeasuredKernel> K = measureKernel(Op.contract(), Preferences());
      if (!K)
        return K.takeError();
      Cells.push_back(grouped(K->Price.Cycles) + " / " +
                      grouped(K->Price.Bytes));
    }
    R.row(Cells);
  }
  return Error::success();
}

namespace {

struct Example {
  /// Name.c has the function Timed, and Name-check.c runs it on the vectors.
  StringLiteral Title, Name, Timed, Device;
};

constexpr Example Examples[] = {
    {"X25519", "x25519", "x25519", "atmega328p"},
    {"P-256 key agreement", "p256", "p256_agree", "atmega328p"},
    {"RSA-2048 signature check", "rsa", "rsa_verify", "atmega1284p"},
    {"RSA-2048, once for each key", "rsa", "rsa_prepare", "atmega1284p"},
    {"RSA-2048 private operation", "rsa-private", "rsa_private",
     "atmega1284p"}};

} // namespace

/// The bytes of .data and .bss.
static Expected<unsigned> staticRAM(const std::string &Linked) {
  std::string Printed = Linked + ".size";
  if (Error E = execute({"avr-size", Linked}, Printed))
    return E;
  auto Buffer = MemoryBuffer::getFile(Printed);
  if (!Buffer)
    return createFileError(Printed, Buffer.getError());
  SmallVector<StringRef> Columns;
  SplitString((*Buffer)->getBuffer().split('\n').second, Columns);
  unsigned Data = 0, Zeroed = 0;
  if (Columns.size() < 3 || !to_integer(Columns[1], Data) ||
      !to_integer(Columns[2], Zeroed))
    return createStringError("cannot read what avr-size printed");
  return Data + Zeroed;
}

static Error measureExample(Report &R, const Example &What, StringRef Level,
                            const std::string &Linked) {
  constexpr unsigned ReturnAddress = 2;
  std::string Stem =
      inInstallation("share/doc/karat/examples/modular/" + What.Name);
  if (Error E = execute({inInstallation("bin/karat-cc"),
                         ("-mmcu=" + What.Device).str(), Level, Stem + ".c",
                         Stem + "-check.c", "-o", Linked}))
    return E;
  Expected<Firmware> Image = Firmware::load(Linked);
  if (!Image)
    return Image.takeError();
  RunOptions Options;
  Options.Timed = {What.Timed.str(), "main"};
  Expected<RunResult> Result = run(*Image, Options);
  if (!Result)
    return Result.takeError();
  if (Result->ExitStatus)
    return createStringError(What.Title + " fails its check " +
                             Twine(Result->ExitStatus) + " at " + Level);
  Expected<unsigned> Static = staticRAM(Linked);
  if (!Static)
    return Static.takeError();
  R.row({Level == "-O2" ? What.Title.str() : "", Level.str(),
         grouped(Result->Profiles[0].MaxCycles), grouped(Image->Flash.size()),
         grouped(*Static + Result->Profiles[1].Stack + ReturnAddress)});
  return Error::success();
}

static Error measureExamples(Report &R) {
  R.header({"Example", "Level", "Cycles", "Flash", "RAM"}, 2);
  return inScratchFolder([&](StringRef Scratch) -> Error {
    for (const Example &What : Examples)
      for (StringRef Level : {"-O2", "-Os"})
        if (Error E =
                measureExample(R, What, Level, (Scratch + "/linked.elf").str()))
          return E;
    return Error::success();
  });
}

static Benchmark LinearTable("linear", measureLinear);
static Benchmark ModularTable("modular", measureModular);
static Benchmark ExamplesTable("examples", measureExamples);
