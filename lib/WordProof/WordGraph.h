// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The integers that a region computes, as a graph with no control flow and no
// memory. Each word also carries its value for a few sample inputs.

#ifndef KARAT_WORDPROOF_WORDGRAPH_H
#define KARAT_WORDPROOF_WORDGRAPH_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/DenseMap.h"

#include <array>
#include <optional>
#include <random>
#include <vector>

namespace karat::limbs {

/// A word's operands have lower numbers than the word.
using WordId = uint32_t;
constexpr WordId NoWord = ~0U;

constexpr unsigned SampleCount = 4;
using Samples = std::array<llvm::APInt, SampleCount>;

struct Word {
  /// As in LLVM, with no poison. Less is unsigned; shifts are by constants.
  enum class Op : uint8_t {
    Constant,
    Input,
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    ZExt,
    SExt,
    Trunc,
    Less,
    Equal,
    Select,
  };
  Op What = Op::Constant;
  /// What it depends on. Steps are the words that a loop idiom has marked.
  enum Dependence : uint8_t { Nothing, Inputs, Steps };
  Dependence On = Nothing;
  bool IsStep = false;
  WordId A = NoWord, B = NoWord, C = NoWord;
  Samples Values;

  unsigned bits() const { return Values[0].getBitWidth(); }
  std::array<WordId, 3> operands() const { return {A, B, C}; }
};

/// Adjacent bits of a word, read as an unsigned number.
struct Slice {
  WordId Of = NoWord;
  unsigned Low = 0, Bits = 0;
  /// The bit above them is a sign, which takes 2^Bits off that number.
  bool IsSigned = false;
};

class WordGraph {
public:
  using Op = Word::Op;

  const Word &operator[](WordId W) const { return Words[W]; }
  size_t size() const { return Words.size(); }
  unsigned bits(WordId W) const { return Words[W].bits(); }

  WordId constant(const llvm::APInt &Value);
  WordId constant(unsigned Bits, uint64_t Value) {
    return constant(llvm::APInt(Bits, Value));
  }
  WordId input(unsigned Bits);
  WordId binary(Op What, WordId A, WordId B);
  /// \p By is less than the width.
  WordId shift(Op What, WordId A, unsigned By);
  WordId resize(WordId A, unsigned Bits, bool Signed = false);
  WordId select(WordId Bit, WordId IfSet, WordId IfClear);
  WordId complement(WordId A);
  WordId extract(WordId A, unsigned Low, unsigned Bits);
  /// What \p Model, which is no input, does with other operands.
  WordId like(const Word &Model, const std::array<WordId, 3> &Operands);

  /// The value of a constant; it lasts until the next word is made.
  const llvm::APInt *constantOf(WordId W) const {
    return Words[W].What == Op::Constant ? Words[W].Values.data() : nullptr;
  }
  unsigned shiftOf(const Word &Shift) const {
    return constantOf(Shift.B)->getZExtValue();
  }
  /// Notes that \p W, which nothing uses yet, is one unit of an idiom's work.
  void markStep(WordId W) {
    assert(W + 1 == Words.size() && "newer words would not depend on it");
    Words[W].IsStep = true;
    Words[W].On = Word::Steps;
  }
  /// The bits of an input that \p W is, if that is all it is.
  std::optional<Slice> sliceOf(WordId W) const {
    return sliceOf(W, Word::Inputs);
  }
  /// The same for the bits of a step.
  std::optional<Slice> sliceOfStep(WordId W) const {
    return sliceOf(W, Word::Steps);
  }

private:
  std::optional<Slice> sliceOf(WordId W, Word::Dependence On) const;
  WordId make(Op What, unsigned Bits, WordId A, WordId B = NoWord,
              WordId C = NoWord);
  llvm::APInt compute(const Word &W, unsigned Bits, unsigned Sample) const;

  std::vector<Word> Words;
  llvm::DenseMap<llvm::APInt, WordId> Constants;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): builds must be repeatable.
  std::minstd_rand Random{1};
};

} // namespace karat::limbs

#endif // KARAT_WORDPROOF_WORDGRAPH_H
