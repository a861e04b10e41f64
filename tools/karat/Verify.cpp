// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat verify`: proves kernel files.

#include "Command.h"
#include "Kernel/KernelFile.h"
#include "Kernel/SourceLines.h"
#include "Simulate/KernelRunner.h"
#include "Support/Files.h"
#include "Verify/Prover.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/WithColor.h"

using namespace karat;
using namespace llvm;

static Expected<int> verifyFiles();
static Command Verify("verify", "Prove kernel files", verifyFiles);

static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("<kernel.S>..."), Verify);
static cl::list<unsigned>
    Lengths("length",
            cl::desc("For a kernel with a run-time length, the lengths to "
                     "prove (default: 0 to 66)"),
            cl::value_desc("n"), cl::CommaSeparated, Verify);

/// What simavr has to say about a kernel that is not proved.
static std::string quickTest(Kernel K, unsigned Length) {
  constexpr unsigned Runs = 500;
  // Only a length that an `ldi` can set up.
  if (K.Spec.LengthReg && (Length == 0 || *K.Spec.LengthReg < 16))
    return "";
  K = withLengthSet(std::move(K), Length);
  if (errorToBool(K.Spec.validate()) ||
      errorToBool(KernelRunner::create(K).takeError()))
    return "";
  if (Error E = check(K, Runs).takeError())
    return "\nnote: in simavr, " + toString(std::move(E));
  return "\nnote: " + std::to_string(Runs) +
         " runs in simavr found no fault; a ';@' hint may be missing or "
         "out of place";
}

static Error verifyLength(const KernelFile &File, StringRef Path,
                          unsigned Length) {
  const Kernel &K = *File.Main;
  std::string Subject = File.Name;
  if (K.Spec.LengthReg)
    Subject += " for n = " + std::to_string(Length);
  Expected<Proof> P = prove(K, Length);
  if (!P)
    return handleErrors(P.takeError(), [&](const ProofError &E) {
      return errorAt(Path, File.Lines.at(E.Where)[E.Index],
                     Subject + ": " + E.Reason + quickTest(K, Length));
    });

  const Cost &C = P->Price;
  outs() << Path << ": proved " << Subject << ": " << K.Spec.str() << "; "
         << (K.Spec.Time == Timing::Balanced ? "balanced, " : "branch-free, ")
         << C.Cycles << " cycles, " << C.Bytes << " bytes of flash, " << C.Stack
         << " bytes of stack\n";
  if (!K.Spec.LengthReg && K.Price.Cycles &&
      std::tie(C.Cycles, C.Bytes, C.Stack) !=
          std::tie(K.Price.Cycles, K.Price.Bytes, K.Price.Stack))
    WithColor::warning(errs(), "karat")
        << Path << ": the cost that the file states is out of date\n";
  return Error::success();
}

static Error verifyKernel(const KernelFile &File, StringRef Path) {
  bool HasLength = File.Main->Spec.LengthReg.has_value();
  if (!HasLength && !Lengths.empty())
    return createStringError(Path + ": --length is for kernels with a "
                                    "run-time length, and this has none");
  constexpr unsigned LastDefaultLength = 66;
  std::vector<unsigned> Wanted(Lengths.begin(), Lengths.end());
  if (Wanted.empty())
    append_range(Wanted, seq_inclusive(0U, HasLength ? LastDefaultLength : 0));
  for (unsigned Length : Wanted)
    if (Error E = verifyLength(File, Path, Length))
      return E;
  return Error::success();
}

static Error verifyFile(StringRef Path) {
  Expected<std::string> Text =
      readTextFile(Path, "a kernel file from `karat gen`");
  if (!Text)
    return Text.takeError();
  Expected<KernelBundle> Bundle = readKernelBundle(*Text, Path);
  if (!Bundle)
    return Bundle.takeError();
  if (Bundle->Kernels.empty())
    return createStringError(Path + ": the file has no kernel to prove");
  for (const std::string &Routine : Bundle->Routines)
    WithColor::warning(errs(), "karat")
        << Path << ": " << Routine << " has no contract, and is not proved\n";
  for (const KernelFile &File : Bundle->Kernels)
    if (Error E = verifyKernel(File, Path))
      return E;
  return Error::success();
}

static Expected<int> verifyFiles() {
  int Status = 0;
  for (const std::string &Path : Inputs)
    if (Error E = verifyFile(Path)) {
      WithColor::error(errs(), "karat") << toString(std::move(E)) << '\n';
      Status = 1;
    }
  return Status;
}
