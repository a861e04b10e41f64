// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every algorithm over the sizes, and the loops beside the published ones.

#include "Bench.h"
#include "Operations/Product.h"

#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

constexpr std::pair<Algorithm, const char *> Algorithms[] = {
#define KARAT_ALGORITHM(Name, Text, Description) {Algorithm::Name, Text},
#include "Select/Algorithms.def"
};

/// Those that apply to a plain product.
static auto plainAlgorithms() {
  return ArrayRef(Algorithms).take_front(size_t(Algorithm::Fips)).drop_front();
}

static Contract operation(ProductOp::Kind What, unsigned Bits) {
  return ProductOp{What, Bits / 8, Core()}.contract();
}

static std::string marked(uint64_t Number, bool IsBest) {
  return IsBest ? "**" + grouped(Number) + "**" : grouped(Number);
}

/// Cycles over bytes for each algorithm at one width, the best of each marked.
static Expected<std::vector<std::string>>
compareAlgorithms(const Contract &Spec) {
  std::vector<std::optional<Cost>> Prices;
  Cost Best{UINT64_MAX, ~0U};
  for (auto [Kind, Name] : plainAlgorithms()) {
    Preferences Prefs;
    Prefs.Forced = Kind;
    Prices.emplace_back();
    // Not every algorithm suits every width.
    std::optional<Kernel> K = expectedToOptional(selectKernel(Spec, Prefs));
    if (!K)
      continue;
    Expected<MeasuredKernel> M = measureKernel(*K);
    if (!M)
      return M.takeError();
    Prices.back() = M->Price;
    Best = {std::min(Best.Cycles, M->Price.Cycles),
            std::min(Best.Bytes, M->Price.Bytes)};
  }
  std::vector<std::string> Cells;
  Cells.reserve(Prices.size());
  for (const std::optional<Cost> &C : Prices)
    Cells.push_back(C ? marked(C->Cycles, C->Cycles == Best.Cycles) + " / " +
                            marked(C->Bytes, C->Bytes == Best.Bytes)
                      : "");
  return Cells;
}

template <ProductOp::Kind What> static Error measureAlgorithms(Report &R) {
  std::vector<std::string> Heading{"Algorithm"};
  std::vector<std::vector<std::string>> Rows;
  for (auto [Kind, Name] : plainAlgorithms())
    Rows.push_back({formatv("`{0}`", Name)});
  for (unsigned Bits : {64, 160, 256, 512, 1024, 2048}) {
    Heading.push_back(formatv("{0} bits", Bits));
    Expected<std::vector<std::string>> Cells =
        compareAlgorithms(operation(What, Bits));
    if (!Cells)
      return Cells.takeError();
    for (auto [Row, Cell] : zip_equal(Rows, *Cells))
      Row.push_back(Cell);
  }
  R.header(Heading);
  for (const std::vector<std::string> &Row : Rows)
    R.row(Row);
  return Error::success();
}

static Error measureGoals(Report &R) {
  R.header({"Bits", "-O2", "Flash", "Stack", "-Os", "Flash", "Stack", "-Oz",
            "Flash", "Stack"});
  for (unsigned Bits : {128, 256, 384, 512, 1024, 2048, 4096}) {
    std::vector<std::string> Cells{std::to_string(Bits)};
    for (Goal Aim : {Goal::Speed, Goal::Size, Goal::Smallest}) {
      Preferences Prefs;
      Prefs.Aim = Aim;
      Expected<MeasuredKernel> M =
          measureKernel(operation(ProductOp::Kind::Product, Bits), Prefs);
      if (!M)
        return M.takeError();
      append_values(Cells, grouped(M->Price.Cycles), grouped(M->Price.Bytes),
                    grouped(M->Price.Stack));
    }
    R.row(Cells);
  }
  return Error::success();
}

static Error measureLoops(Report &R) {
  // Table 2 of Liu, Seo, Grossschaedl and Kim.
  constexpr struct {
    unsigned Bits, Product, Square;
  } Published[] = {{160, 2690, 1795}, {192, 3831, 2457},  {224, 5170, 3218},
                   {256, 6707, 4078}, {384, 14835, 8508}, {512, 26131, 14522}};
  constexpr unsigned ProductBytes = 918, SquareBytes = 844;
  R.header({"Bits", "Product, `rows`", "Product, `rps`", "Product †",
            "Square, `rows`", "Square, `rps`", "Square †"});
  for (auto [Bits, Product, Square] : Published) {
    std::vector<std::string> Cells{std::to_string(Bits)};
    for (auto [What, Cycles, Bytes] :
         {std::tuple(ProductOp::Kind::Product, Product, ProductBytes),
          std::tuple(ProductOp::Kind::Square, Square, SquareBytes)}) {
      for (Algorithm Kind : {Algorithm::Rows, Algorithm::Rps}) {
        Preferences Prefs;
        Prefs.Forced = Kind;
        Expected<MeasuredKernel> M =
            measureKernel(operation(What, Bits), Prefs);
        if (!M)
          return M.takeError();
        Cells.push_back(grouped(M->Body) + " / " + grouped(M->Price.Bytes));
      }
      Cells.push_back(grouped(Cycles) + " / " + grouped(Bytes));
    }
    R.row(Cells);
  }
  return Error::success();
}

static Error measureLengths(Report &R) {
  constexpr unsigned Lengths[] = {28, 29, 31, 32, 33, 35, 36, 63, 64, 65, 66};
  std::vector<std::string> Heading{"Bytes"};
  for (unsigned Bytes : Lengths)
    Heading.push_back(std::to_string(Bytes));
  R.header(Heading);
  for (auto [Name, What, Aim] :
       {std::tuple("Product, -O2", ProductOp::Kind::Product, Goal::Speed),
        std::tuple("Product, -Os", ProductOp::Kind::Product, Goal::Size),
        std::tuple("Square, -O2", ProductOp::Kind::Square, Goal::Speed),
        std::tuple("Square, -Os", ProductOp::Kind::Square, Goal::Size)}) {
    Preferences Prefs;
    Prefs.Aim = Aim;
    std::vector<std::string> Cells{Name};
    for (unsigned Bytes : Lengths) {
      Expected<MeasuredKernel> M =
          measureKernel(operation(What, 8 * Bytes), Prefs);
      if (!M)
        return M.takeError();
      Cells.push_back(grouped(M->Price.Cycles));
    }
    R.row(Cells);
  }
  return Error::success();
}

static Benchmark ProductTable("algorithms",
                              measureAlgorithms<ProductOp::Kind::Product>);
static Benchmark SquareTable("algorithms-sqr",
                             measureAlgorithms<ProductOp::Kind::Square>);
static Benchmark GoalTable("goals", measureGoals);
static Benchmark LengthTable("lengths", measureLengths);
static Benchmark LoopTable("loops", measureLoops);
