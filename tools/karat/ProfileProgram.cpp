// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat profile`: a program's cycles and flash, function by function.

#include "ProfileText.h"
#include "ProgramOptions.h"
#include "Support/Files.h"
#include "Support/TextTable.h"

using namespace karat;
using namespace llvm;

static Expected<int> runProfile();
static Command Profiling("profile",
                         "Show a program's cycles and flash by function",
                         runProfile);

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::desc("<program.elf>"), Profiling);
static ProfileOptions Settings(Profiling);
static cl::opt<bool> ByFlash("by-flash",
                             cl::desc("Sort by flash, and not by cycles"),
                             Profiling);
static cl::opt<std::string> JSONPath("json", cl::value_desc("file"),
                                     cl::desc("Write all figures as JSON"),
                                     Profiling);
static cl::opt<std::string> CallgrindPath(
    "callgrind", cl::value_desc("file"),
    cl::desc("Write the calls for KCachegrind and callgrind_annotate"),
    Profiling);

static void print(raw_ostream &OS, const Profile &P) {
  std::vector<const FunctionProfile *> Shown;
  for (const FunctionProfile &F : P.Functions)
    if (F.Bytes || F.OwnCycles)
      Shown.push_back(&F);
  auto Weight = [](const FunctionProfile *F) {
    return std::tuple(ByFlash ? 0 : F->OwnCycles, F->Bytes, F->Address);
  };
  sort(Shown, [&](auto *A, auto *B) { return Weight(A) > Weight(B); });
  size_t Omitted = Settings.cut(Shown);

  constexpr StringLiteral Tags[] = {"", " [kernel]", " [helper]"};
  const uint64_t Cycles = P.Result.Cycles;
  std::vector<TextRow> Rows{
      {"Own cycles", "Share", "With callees", "Calls", "Flash", "Function"}};
  for (const FunctionProfile *F : Shown)
    Rows.push_back({grouped(F->OwnCycles), share(F->OwnCycles, Cycles),
                    grouped(F->Whole.Cycles), grouped(F->Whole.Calls),
                    grouped(F->Bytes), F->Name + Tags[size_t(F->What)].str()});
  printColumns(OS, Rows);
  printOmitted(OS, Omitted);

  OS << '\n'
     << P.Device << ": " << grouped(Cycles) << " cycles, " << grouped(P.Flash)
     << " bytes of flash, " << describeEnd(P) << '\n';
  for (auto [Title, What] : {std::pair("Karat's kernels", Piece::Kind::Kernel),
                             {"libgcc's helpers", Piece::Kind::Helper}})
    OS << Title << ": " << share(P.cyclesIn(What), Cycles) << " of the cycles, "
       << share(P.flashIn(What), P.Flash) << " of the flash\n";
}

static Expected<int> runProfile() {
  Expected<Profile> P = profileFile(Input, Settings.options());
  if (!P)
    return P.takeError();
  print(JSONPath == "-" || CallgrindPath == "-" ? errs() : outs(), *P);
  outs().flush();
  if (JSONPath.getNumOccurrences())
    if (Error E = writeFile(JSONPath, P->json()))
      return E;
  if (CallgrindPath.getNumOccurrences())
    if (Error E = writeFile(CallgrindPath, P->callgrind()))
      return E;
  return 0;
}
