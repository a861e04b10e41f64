// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A command-line option that takes one of a list of words.

#ifndef KARAT_SUPPORT_CHOICEOPTION_H
#define KARAT_SUPPORT_CHOICEOPTION_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

namespace karat {

/// Lists the words if it meets another.
template <class T> struct ChoiceParser : llvm::cl::parser<T> {
  using llvm::cl::parser<T>::parser;

  bool parse(llvm::cl::Option &O, llvm::StringRef Name, llvm::StringRef Word,
             T &Value) {
    if (this->findOption(Word) != this->getNumOptions())
      return llvm::cl::parser<T>::parse(O, Name, Word, Value);
    llvm::SmallVector<llvm::StringRef> Words;
    for (unsigned I = 0; I != this->getNumOptions(); ++I)
      Words.push_back(this->getOption(I));
    return O.error("there is no '" + Word + "'; the choices are " +
                   llvm::join(Words, ", "));
  }
};

template <class T>
using ChoiceOption = llvm::cl::opt<T, false, ChoiceParser<T>>;

} // namespace karat

#endif
