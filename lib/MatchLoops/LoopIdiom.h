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
  explicit LoopIdiom(unsigned StepOpcode, unsigned Grain)
      : StepOpcode(StepOpcode), Grain(Grain) {}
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
  /// The function on samples, which have room for the result.
  virtual llvm::APInt sample(llvm::ArrayRef<llvm::APInt> Operands) const = 0;
  virtual unsigned resultBytes(llvm::ArrayRef<LimbNumber> Operands) const = 0;

  /// Prove. The function on all values.
  virtual Polynomial exact(llvm::ArrayRef<Polynomial> Operands) const = 0;
  /// Adds to \p M what the source takes for granted, and what follows from it.
  virtual llvm::Error addPremise(WordGraph &, Match &) const {
    return llvm::Error::success();
  }

  /// The function in words, for remarks.
  virtual std::string describe(llvm::ArrayRef<std::string> Operands) const = 0;

  const unsigned StepOpcode;
  /// Words of the result start and end at multiples of this many bits, unless
  /// the limbs are short.
  const unsigned Grain;
  /// A seed counts only if its top is added to something.
  bool SeedCarries = true;
  /// It is also looked for in code with no loop.
  bool HasStraightLine = true;
  /// What addPremise tests, in words.
  llvm::StringRef Premise;
  /// What a user can do for code that is left alone.
  llvm::StringRef Advice;
};

#define KARAT_LOOP_IDIOM(Name, ...) extern const LoopIdiom &Name##Idiom;
#include "MatchLoops/Idioms.def"

} // namespace karat::limbs

#endif // KARAT_MATCHLOOPS_LOOPIDIOM_H
