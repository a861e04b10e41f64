// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The tables of `karat tables`. Each lives in a file of its own:
//
//     static llvm::Error measureFoo(Report &R);
//     static Benchmark Foo("foo", measureFoo);
//
// Its text replaces what stands between `<!-- karat tables: foo -->` and
// `<!-- end -->` in the README and the pages of docs/.

#ifndef KARAT_KARAT_BENCH_H
#define KARAT_KARAT_BENCH_H

#include "Select/Select.h"
#include "Support/TextTable.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

namespace karat {

struct Report {
  /// Markdown.
  std::string Text;
  /// Files for docs/, such as plots, by name.
  llvm::StringMap<std::string> Files;

  /// Starts a table whose first \p Labels columns are text, and the rest
  /// numbers.
  void header(llvm::ArrayRef<std::string> Cells, unsigned Labels = 1);
  void row(llvm::ArrayRef<std::string> Cells);
};

/// A table, registered by being constructed.
struct Benchmark {
  using Action = llvm::Error (*)(Report &);
  Benchmark(llvm::StringRef Name, Action Measure);

  llvm::StringRef Name;
  Action Measure;
};

struct MeasuredKernel {
  /// Cycles and stack are simavr's.
  Cost Price;
  /// The cycles as papers count them: without `ret`, and without the `push` and
  /// `pop` of each callee-saved register.
  uint64_t Body;
};

/// Proves \p K, and runs it in simavr against the host's arithmetic.
llvm::Expected<MeasuredKernel> measureKernel(const Kernel &K);
llvm::Expected<MeasuredKernel> measureKernel(const Contract &Spec,
                                             const Preferences &Prefs = {});

} // namespace karat

#endif // KARAT_KARAT_BENCH_H
