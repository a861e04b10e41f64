// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Verify/Prover.h"

#include "Verify/Executor.h"
#include "Verify/Induction.h"
#include "Verify/Layout.h"

#include <map>

using namespace karat;
using namespace llvm;

char ProofError::ID;

void ProofError::log(raw_ostream &OS) const {
  OS << "instruction " << Index << ": " << Reason;
}

std::error_code ProofError::convertToErrorCode() const {
  return inconvertibleErrorCode();
}

namespace {

/// Proves each kernel of a call graph once for each length.
class Session {
public:
  Expected<Proof> prove(const Kernel &K, unsigned Length);

private:
  /// Empty while the proof is under way.
  std::map<std::pair<const Kernel *, unsigned>, std::optional<Proof>> Proofs;
};

} // namespace

/// Turns any error into a ProofError, at \p Index unless it knows better.
static Error locate(Error E, const Kernel &K, unsigned Index) {
  return handleErrors(
      std::move(E),
      [&](const BlameError &B) {
        return make_error<ProofError>(&K, B.Index, B.Reason);
      },
      [&](const StringError &S) {
        return make_error<ProofError>(&K, Index, S.getMessage());
      });
}

Expected<Proof> Session::prove(const Kernel &K, unsigned Length) {
  auto [It, IsNew] = Proofs.try_emplace({&K, Length});
  std::optional<Proof> &Slot = It->second;
  if (Slot)
    return *Slot;
  if (!IsNew)
    return make_error<ProofError>(&K, 0, "the kernel calls itself");
  if (Error E = K.Spec.validate())
    return locate(std::move(E), K, 0);
  if (Length > MaxLength)
    return locate(createStringError("a length of %u is above the limit of %u",
                                    Length, MaxLength),
                  K, 0);
  Expected<std::vector<unsigned>> Targets = resolveTargets(K);
  if (!Targets)
    return Targets.takeError();

  auto ProveCallee = [&](const Kernel &Callee, unsigned N) {
    return prove(Callee, N);
  };
  Executor Machine(K, Length, *Targets, ProveCallee, /*GuessSigns=*/true);
  Expected<Proof> Result = Machine.run();
  if (!Result && Machine.hasGuessedSigns())
    if (std::optional<Proof> Plain = expectedToOptional(
            Executor(K, Length, *Targets, ProveCallee, /*GuessSigns=*/false)
                .run())) {
      consumeError(Result.takeError());
      Result = *Plain;
    }
  if (!Result)
    return locate(Result.takeError(), K, Machine.position());
  Result->Price.Bytes = flashBytes(K);
  Slot = *Result;
  return Result;
}

Expected<Proof> karat::prove(const Kernel &K) {
  if (K.Spec.LengthReg)
    return make_error<ProofError>(
        &K, 0,
        "a kernel with a run-time length is proved one length at a time");
  return Session().prove(K, 0);
}

Expected<Proof> karat::prove(const Kernel &K, unsigned N) {
  return Session().prove(K, N);
}

Expected<Proof> karat::proveForAllLengths(const Kernel &K) {
  if (Error E = K.Spec.validate())
    return locate(std::move(E), K, 0);
  Expected<std::vector<unsigned>> Targets = resolveTargets(K);
  if (!Targets)
    return Targets.takeError();
  unsigned Position = 0;
  Expected<Proof> All = proveByInduction(K, *Targets, Position);
  if (!All)
    return locate(All.takeError(), K, Position);
  All->Price.Bytes = flashBytes(K);
  return All;
}

Expected<Proof> karat::proveForUse(const Kernel &K) {
  if (!K.Spec.LengthReg)
    return prove(K);
  Expected<Proof> Quoted = prove(K, QuotedLength);
  if (!Quoted)
    return Quoted;
  Expected<Proof> All = proveForAllLengths(K);
  if (!All)
    return All;
  All->Price.Cycles = Quoted->Price.Cycles;
  if (K.Spec.as<Reduction>())
    All->Price.Stack += 2 * QuotedLength;
  return All;
}
