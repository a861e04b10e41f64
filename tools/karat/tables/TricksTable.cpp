// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What each technique is worth: the cycles of a product without it.

#include "Bench.h"

#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

static Preferences without(bool Tricks::*Trick) {
  Preferences Prefs;
  Prefs.Allowed.*Trick = false;
  return Prefs;
}

static Error measureTricks(Report &R) {
  Preferences Unsearched;
  Unsearched.Searched = false;
  const std::pair<const char *, Preferences> Variants[] = {
      {"nothing", {}},
      {"sign in the T flag", without(&Tricks::TFlag)},
      {"merged carries", without(&Tricks::MergedCarries)},
      {"refined sum", without(&Tricks::RefinedSum)},
      {"borrow masks", without(&Tricks::BorrowMasks)},
      {"search", Unsearched}};

  R.header({"Switched off", "64 bits", "128 bits", "256 bits"});
  SmallVector<double> Best;
  for (const auto &[Name, Prefs] : Variants) {
    std::vector<std::string> Cells{Name};
    for (auto [Column, N] : enumerate(std::array{8U, 16U, 32U})) {
      Expected<MeasuredKernel> M =
          measureKernel(Contract::product(2 * N, N, N), Prefs);
      if (!M)
        return M.takeError();
      auto Cycles = static_cast<double>(M->Price.Cycles);
      Cells.push_back(grouped(M->Price.Cycles));
      if (Column == Best.size())
        Best.push_back(Cycles);
      else
        Cells.back() +=
            formatv(" ({0}{1:P1})", Cycles < Best[Column] ? "" : "+",
                    Cycles / Best[Column] - 1);
    }
    R.row(Cells);
  }
  return Error::success();
}

static Benchmark TrickTable("tricks", measureTricks);
