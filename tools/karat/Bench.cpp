// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat bench`: measures in simavr, and brings the docs up to date.

#include "Bench.h"

#include "BenchProgram.h"
#include "Simulate/KernelRunner.h"
#include "Support/Files.h"
#include "Verify/Prover.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace karat;
using namespace llvm;

static Expected<int> runBenchmarks();
static Command Bench("bench",
                     "Measure a program's functions, or regenerate the tables",
                     runBenchmarks);

static cl::list<std::string>
    Wanted(cl::Positional, cl::desc("<program.elf> | [table]..."), Bench);
static cl::opt<std::string>
    Docs("docs", cl::value_desc("folder"), cl::init("docs"),
         cl::desc("The pages to update, with the README beside the folder "
                  "(default: docs)"),
         Bench);
static cl::opt<bool> PrintOnly("print", cl::desc("Change no file"), Bench);
static ProgramBench OfProgram(Bench);

static std::map<StringRef, const Benchmark *> &registry() {
  static std::map<StringRef, const Benchmark *> All;
  return All;
}

Benchmark::Benchmark(StringRef Name, Action Measure)
    : Name(Name), Measure(Measure) {
  registry()[Name] = this;
}

void Report::header(ArrayRef<std::string> Cells, unsigned Labels) {
  row(Cells);
  for (size_t I = 0; I != Cells.size(); ++I)
    Text += I < Labels ? "|---" : "|--:";
  Text += "|\n";
}

void Report::row(ArrayRef<std::string> Cells) {
  Text += "| " + join(Cells, " | ") + " |\n";
}

std::string karat::grouped(uint64_t Number) { return formatv("{0:N}", Number); }

Expected<MeasuredKernel> karat::measureKernel(const Kernel &K) {
  constexpr unsigned Runs = 20;
  Expected<Proof> P = prove(K);
  if (!P)
    return P.takeError();
  Expected<Measurement> M = check(K, Runs);
  if (!M)
    return M.takeError();
  RegMask Saved = 0;
  for (const Instr &I : K.Code)
    Saved |= writtenRegs(I) & ~(K.Spec.Scratch | regMask(1));
  auto Time = [&](Opcode Op) { return cycles({Op}, K.Spec.Target); };
  unsigned Overhead =
      Time(Opcode::Ret) +
      popcount(Saved) * (Time(Opcode::Push) + Time(Opcode::Pop));
  return MeasuredKernel{{M->Cycles, P->Price.Bytes, M->Stack},
                        M->Cycles - Overhead};
}

Expected<MeasuredKernel> karat::measureKernel(const Contract &Spec,
                                              const Preferences &Prefs) {
  Expected<Kernel> K = selectKernel(Spec, Prefs);
  if (!K)
    return K.takeError();
  return measureKernel(*K);
}

static std::vector<std::string> pages() {
  std::vector<std::string> Paths{Docs + "/../README.md"};
  std::error_code EC;
  for (sys::fs::directory_iterator It(Docs, EC), End; !EC && It != End;
       It.increment(EC))
    if (sys::path::extension(It->path()) == ".md")
      Paths.push_back(It->path());
  return Paths;
}

static Error updatePages(StringRef Name, const Report &R) {
  std::string Marker = ("<!-- karat bench: " + Name + " -->").str();
  bool Shown = false;
  for (const std::string &Path : pages()) {
    auto Buffer = MemoryBuffer::getFile(Path);
    StringRef Page = Buffer ? (*Buffer)->getBuffer() : "";
    size_t Begin = Page.find(Marker);
    if (Begin == StringRef::npos)
      continue;
    Begin += Marker.size();
    size_t End = Page.find("<!--", Begin);
    if (!Page.substr(End).starts_with("<!-- end -->"))
      return createStringError(Path + ": '<!-- end -->' is missing after '" +
                               Marker + "'");
    if (Error E = writeFile(Path, (Page.take_front(Begin) + "\n\n" + R.Text +
                                   "\n" + Page.drop_front(End))
                                      .str()))
      return E;
    errs() << "updated " << Path << '\n';
    Shown = true;
  }
  if (!Shown) {
    errs() << "no page in " << Docs << " has '" << Marker << "'\n";
    return Error::success();
  }
  for (const auto &File : R.Files)
    if (Error E = writeFile((Docs + "/" + File.first()).str(), File.second))
      return E;
  return Error::success();
}

static Expected<int> runBenchmarks() {
  if (OfProgram.isWanted(Wanted))
    return OfProgram.run(Wanted);
  std::vector<StringRef> Names(Wanted.begin(), Wanted.end());
  for (StringRef Name : Names)
    if (!registry().count(Name))
      return createStringError("there is no table '" + Name + "'; there are: " +
                               join(make_first_range(registry()), ", "));
  if (Names.empty())
    append_range(Names, make_first_range(registry()));
  for (StringRef Name : Names) {
    Report R;
    if (Error E = registry().at(Name)->Measure(R))
      return createStringError(Name + ": " + toString(std::move(E)));
    outs() << "## " << Name << "\n\n" << R.Text << '\n';
    outs().flush();
    if (!PrintOnly)
      if (Error E = updatePages(Name, R))
        return E;
  }
  return 0;
}
