// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What sets one kind of loop over limbs apart from another. The tracing, the
// search for a start and an end, addends, outputs and overlap are common to
// all.

#ifndef KARAT_MATCHLOOPS_LOOPIDIOM_H
#define KARAT_MATCHLOOPS_LOOPIDIOM_H

#include "MatchLoops/Match.h"

namespace karat::limbs {

/// A function of some long numbers that programs compute limb by limb. Each
/// unit of that work is a step: an instruction with one opcode.
class LoopIdiom {
public:
  explicit LoopIdiom(unsigned StepOpcode) : StepOpcode(StepOpcode) {}
  virtual ~LoopIdiom() = default;

  /// Seed. Whether \p I, which has the opcode, looks like a step. It is asked
  /// of all code, so it must be quick.
  virtual bool isSeed(const llvm::Instruction &I) const = 0;
  /// Whether \p Made, which such an instruction has computed in a trace, is
  /// one. An error ends the trace.
  virtual llvm::Expected<bool> isStep(const WordGraph &G,
                                      const Word &Made) const = 0;

  /// Guess. The limbs of each operand, in any order, as \p Steps show them.
  virtual llvm::Expected<llvm::SmallVector<Limbs, 2>>
  findOperands(const WordGraph &G, llvm::ArrayRef<WordId> Steps,
               int64_t &Budget) const = 0;
  /// The values to try for a parameter of the function.
  virtual llvm::SmallVector<int, 4> variants(const WordGraph &) const {
    return {0};
  }
  /// The function on samples, which have room for the result.
  virtual llvm::APInt sample(const Match &M,
                             llvm::ArrayRef<llvm::APInt> Operands) const = 0;
  virtual unsigned resultBytes(llvm::ArrayRef<LimbNumber> Operands) const = 0;
  /// Words of the result start and end at multiples of this many bits, unless
  /// the limbs are short.
  virtual unsigned grain(const Match &) const { return 8; }

  /// Prove. The function on all values.
  virtual Polynomial exact(const Match &M, llvm::ArrayRef<Polynomial> Operands,
                           Quotients &Known) const = 0;
  /// Adds to \p M what the source takes for granted, and what follows from it.
  virtual llvm::Error addPremise(WordGraph &, Match &) const {
    return llvm::Error::success();
  }

  /// If the function is a sum of products of its \p Operands, their pairs. It
  /// can then be proved for every length.
  virtual llvm::SmallVector<std::pair<unsigned, unsigned>, 2>
  factors(unsigned /*Operands*/) const {
    return {};
  }

  /// The function in words, for remarks.
  virtual std::string describe(const Match &M,
                               llvm::ArrayRef<std::string> Operands) const = 0;

  const unsigned StepOpcode;
  /// A seed counts only if its top is added to something.
  bool SeedCarries = true;
  /// Where it is looked for.
  enum class Scope : uint8_t { AllCode, Loops, Nests } Within = Scope::AllCode;
  bool NeedsConstantLength = false;
  /// Its short limbs may be signed.
  bool TakesSigned = false;
  /// sample and exact are given each limb as a number of its own.
  bool TakesLimbs = false;
  /// They are given the addends too, which are then not added to their result.
  bool AddsItself = false;
  /// What addPremise tests, in words.
  llvm::StringRef Premise;
  /// What a user can do for code that is left alone.
  llvm::StringRef Advice;

  /// The numbers that sample and exact are given for \p M, and then those that
  /// are added. Returns how many are the former.
  size_t listNumbers(const Match &M,
                     llvm::SmallVectorImpl<Limbs> &Numbers) const {
    for (const LimbNumber &N :
         llvm::concat<const LimbNumber>(M.Operands, M.Addends))
      if (!TakesLimbs ||
          (!AddsItself &&
           llvm::is_contained(llvm::make_pointer_range(M.Addends), &N)))
        Numbers.push_back(N.Parts);
      else
        for (const Slice &Part : N.Parts)
          Numbers.push_back({Part});
    return Numbers.size() - (AddsItself ? 0 : M.Addends.size());
  }
};

#define KARAT_LOOP_IDIOM(Name, ...) extern const LoopIdiom &Name##Idiom;
#include "MatchLoops/Idioms.def"

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_LOOPIDIOM_H
