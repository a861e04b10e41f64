// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "tables/StockCompilers.h"

#include "Command.h"

#include "Simulate/Execution.h"
#include "Simulate/Operands.h"
#include "Support/Files.h"
#include "tables/Toolchain.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

static bool isSquare(const Contract &Spec) {
  return Spec.Terms[0].A == *Spec.Terms[0].B;
}

static std::string sourceInIR(const Contract &Spec) {
  unsigned Bits = Spec.Terms[0].A.Bits;
  return formatv(R"(target triple = "avr"
define void @f(ptr %r, ptr %a, ptr %b) addrspace(1) {{
  %a.0 = load i{0}, ptr %a, align 1
  %b.0 = load i{0}, ptr {2}, align 1
  %a.1 = {3} i{0} %a.0 to i{1}
  %b.1 = {3} i{0} %b.0 to i{1}
  %p = mul i{1} %a.1, %b.1
  store i{1} %p, ptr %r, align 1
  ret void
}
)",
                 Bits, Spec.Result.Bits, isSquare(Spec) ? "%a" : "%b",
                 Bits == Spec.Result.Bits ? "bitcast" : "zext");
}

static std::string sourceInC(const Contract &Spec) {
  unsigned Size = Spec.Terms[0].A.bytes();
  return formatv(
      "#include <karat.h>\n"
      "void f(void *r, const void *a, const void *b) {{ {0}, {1}); }\n",
      isSquare(Spec)                ? "karat_sqr(r, a"
      : Spec.Result.bytes() == Size ? "karat_mullo(r, a, b"
                                    : "karat_mul(r, a, b",
      Size);
}

static std::string stringOfBytes(const APInt &Value) {
  std::string Text = "\"";
  for (unsigned Bit = 0; Bit != Value.getBitWidth(); Bit += 8)
    Text += "\\x" + utohexstr(Value.extractBitsAsZExtValue(8, Bit));
  return Text + '"';
}

/// A program that calls f, and exits with 1 on a wrong result.
static std::string driver(const Contract &Spec) {
  constexpr unsigned Calls = 4;
  const Operand &First = Spec.Terms[0].A;
  std::string Text = formatv("#include <string.h>\n"
                             "void f(void *, const void *, const void *);\n"
                             "char r[{0}];\nint main(void) {{\n",
                             Spec.Result.bytes());
  OperandSource Random(1);
  for (unsigned Call = 0; Call != Calls; ++Call) {
    APInt A = Call ? Random.next(First.Bits) : APInt::getAllOnes(First.Bits);
    APInt B = Call ? Random.next(First.Bits) : A;
    APInt R =
        Spec.evaluate([&](const Operand &O) { return O == First ? A : B; });
    Text += formatv("  f(r, {0}, {1});\n  if (memcmp(r, {2}, sizeof r))\n"
                    "    return 1;\n",
                    stringOfBytes(A), stringOfBytes(B), stringOfBytes(R));
  }
  return Text + "  return 0;\n}\n";
}

static Expected<Firmware> build(const Twine &Folder, Stock Compiler,
                                StringRef Source) {
  std::string Input =
      (Folder + (Compiler == Stock::ClangIR ? "/f.ll" : "/f.c")).str();
  std::string Object = (Folder + "/f.o").str(),
              Main = (Folder + "/main.c").str(),
              Linked = (Folder + "/main.elf").str();
  std::string Include = "-I" + inInstallation("include");
  std::string Driver = inInstallation("bin/karat-cc");
  SmallVector<StringRef> Compile{Driver, "--no-karat", "-w"};
  if (Compiler == Stock::GccC)
    Compile = {"avr-gcc"};
  if (Compiler == Stock::NewerGccC)
    Compile = {NewerGcc};
  Compile.append({BenchMCU, "-O2", Include, "-c", Input, "-o", Object});
  if (Error E = writeFile(Input, Source))
    return E;
  if (Error E = execute(Compile))
    return E;
  if (Error E =
          execute({"avr-gcc", BenchMCU, "-Os", Main, Object, "-o", Linked}))
    return E;
  return Firmware::load(Linked);
}

static Expected<Cost> measureIn(StringRef Folder, Stock Compiler,
                                const Contract &Spec) {
  if (Error E = writeFile((Folder + "/main.c").str(), driver(Spec)))
    return E;
  Expected<Firmware> Empty = build(Folder, Stock::GccC, "void f(void) {}\n");
  if (!Empty)
    return Empty.takeError();
  Expected<Firmware> Full =
      build(Folder, Compiler,
            Compiler == Stock::ClangIR ? sourceInIR(Spec) : sourceInC(Spec));
  if (!Full)
    return Full.takeError();

  RunOptions Options;
  Options.Timed = {"f"};
  Expected<RunResult> Result = run(*Full, Options);
  if (!Result)
    return Result.takeError();
  if (Result->ExitStatus != 0)
    return createStringError("a stock compiler's result is wrong for " +
                             Spec.str());
  const CallProfile &P = Result->Profiles[0];
  auto Bytes = static_cast<unsigned>(Full->Flash.size() - Empty->Flash.size());
  return Cost{P.MaxCycles, Bytes + sizeInBytes({Opcode::Ret}), P.Stack};
}

Expected<Cost> karat::measureStock(Stock Compiler, const Contract &Spec) {
  Cost Price;
  if (Error E = inScratchFolder([&](StringRef Folder) {
        return measureIn(Folder, Compiler, Spec).moveInto(Price);
      }))
    return E;
  return Price;
}
