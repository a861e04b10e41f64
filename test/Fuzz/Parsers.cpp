// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fuzz/Parsers.h"

#include "Catalog/Catalog.h"
#include "Catalog/DefaultPlanner.h"
#include "Kernel/KernelFile.h"
#include "Simulate/Baseline.h"
#include "Simulate/KernelRunner.h"
#include "Unrolled/Schedule.h"
#include "Verify/Prover.h"

using namespace karat;
using namespace llvm;

constexpr StringLiteral FileName = "input";

static Expected<bool> refused(Error Why) {
  std::string Message = toString(std::move(Why));
  if (!StringRef(Message).starts_with(FileName))
    return createStringError("a refusal names no file: " + Message);
  return false;
}

/// Small enough to be quick, and to fit the simulator's RAM.
static bool isSmall(const Contract &Spec) {
  auto Fits = [](const Operand &O) { return O.Offset + O.bytes() <= 32; };
  return !Spec.LengthReg && !Spec.BlockZero && Spec.Terms.size() <= 2 &&
         Fits(Spec.Result) && all_of(inputsOf(Spec), Fits);
}

static Expected<bool> exerciseKernel(StringRef Bytes) {
  Expected<KernelFile> File = readKernelFile(Bytes, FileName);
  if (!File)
    return refused(File.takeError());
  const Kernel &K = *File->Main;
  std::optional<Proof> P =
      expectedToOptional(prove(K, K.Spec.LengthReg ? 3 : 0));
  if (P && isSmall(K.Spec) && P->Price.Stack < 1024)
    if (Error E = check(K, 4).takeError())
      return E;
  return true;
}

template <typename Format> static Error checkRoundTrip(const Format &Read) {
  Expected<Format> Again = Format::parse(Read.str(), FileName);
  if (!Again)
    return Again.takeError();
  if (Again->str() != Read.str())
    return createStringError("writing and reading changes: " + Read.str());
  return Error::success();
}

static Expected<bool> exerciseCatalog(StringRef Bytes) {
  Expected<Catalog> Plans = Catalog::parse(Bytes, FileName);
  if (!Plans)
    return refused(Plans.takeError());
  if (Error E = checkRoundTrip(*Plans))
    return E;
  for (CatalogEntry Entry : Plans->entries()) {
    if (errorToBool(Entry.Spec.validate()) || !isSmall(Entry.Spec))
      continue;
    const Catalog *Source = &*Plans;
    if (std::optional<Kernel> K =
            schedule(Entry.Spec, Entry.Root, DefaultPlanner(Source)))
      if (Error E = check(*K, 4).takeError())
        return E;
  }
  return true;
}

static Expected<bool> exerciseBaseline(StringRef Bytes) {
  Expected<Baseline> B = Baseline::parse(Bytes, FileName);
  if (!B)
    return refused(B.takeError());
  if (Error E = checkRoundTrip(*B))
    return E;
  if (!compare(*B, *B).empty())
    return createStringError("a baseline differs from itself");
  return true;
}

Expected<bool> karat::exerciseParsers(StringRef Bytes) {
  for (auto *Exercise : {exerciseKernel, exerciseCatalog, exerciseBaseline})
    if (Expected<bool> Accepted = Exercise(Bytes); !Accepted || *Accepted)
      return Accepted;
  return false;
}
