// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Products, squares and low halves, beside stock compilers and the records.

#include "Bench.h"
#include "tables/StockCompilers.h"
#include "tables/Toolchain.h"

#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

namespace {

/// Published cycles, or 0 where there are none.
struct Width {
  unsigned Bits, Paper, PaperBranched, Oseid;
};

struct Record {
  bool Square;
  unsigned Bits, Cycles;
  const char *Source;
};

} // namespace

constexpr Width Widths[] = {
    {48, 222, 217, 0}, {64, 368, 360, 0},      {80, 533, 522, 0},
    {96, 800, 780, 0}, {112, 0, 0, 0},         {128, 1369, 1325, 1301},
    {136, 0, 0, 0},    {160, 2030, 1976, 0},   {192, 2987, 2923, 2854},
    {224, 0, 0, 0},    {256, 4961, 4797, 4500}};

constexpr Record Records[] = {
    {true, 128, 0, ""},          {true, 160, 1479, "micro-ecc"},
    {true, 192, 1918, "OsEID"},  {true, 224, 2754, "micro-ecc"},
    {true, 256, 3160, "OsEID"},  {false, 128, 0, ""},
    {false, 192, 1713, "OsEID"}, {false, 256, 3241, "OsEID"}};

static std::string published(unsigned Cycles) {
  return Cycles ? grouped(Cycles) : "";
}

static Contract fullProduct(unsigned Bits, Timing Time = Timing::BranchFree) {
  Contract Spec = Contract::product(Bits / 4, Bits / 8, Bits / 8);
  Spec.Time = Time;
  return Spec;
}

/// Appends Karat's cycles, flash and stack, then each stock compiler's cycles.
static Error compare(const Contract &Spec, std::vector<std::string> &Cells) {
  Expected<MeasuredKernel> M = measureKernel(Spec);
  if (!M)
    return M.takeError();
  append_values(Cells, "**" + grouped(M->Price.Cycles) + "**",
                grouped(M->Price.Bytes), grouped(M->Price.Stack));
  for (Stock Compiler :
       {Stock::ClangIR, Stock::ClangC, Stock::GccC, Stock::NewerGccC}) {
    if (Compiler == Stock::NewerGccC && !hasNewerGcc()) {
      Cells.emplace_back();
      continue;
    }
    Expected<Cost> C = measureStock(Compiler, Spec);
    if (!C)
      return C.takeError();
    Cells.push_back(grouped(C->Cycles));
  }
  return Error::success();
}

static Error measureProducts(Report &R) {
  R.header({"Bits", "Karat", "Flash", "Stack", "clang, IR", "clang, C",
            "avr-gcc 5.4, C", "avr-gcc 14, C"});
  for (const Width &W : Widths) {
    std::vector<std::string> Cells{grouped(W.Bits)};
    if (Error E = compare(fullProduct(W.Bits), Cells))
      return E;
    R.row(Cells);
  }
  return Error::success();
}

static Error measureRecords(Report &R) {
  R.header({"Bits", "Karat, branch-free", "Hutter-Schwabe, branch-free †",
            "Karat, balanced", "Hutter-Schwabe, branched †",
            "OsEID, branched †"});
  for (const Width &W : Widths) {
    if (!W.Paper)
      continue;
    Expected<MeasuredKernel> Free = measureKernel(fullProduct(W.Bits));
    if (!Free)
      return Free.takeError();
    Expected<MeasuredKernel> Balanced =
        measureKernel(fullProduct(W.Bits, Timing::Balanced));
    if (!Balanced)
      return Balanced.takeError();
    R.row({grouped(W.Bits), "**" + grouped(Free->Body) + "**", grouped(W.Paper),
           "**" + grouped(Balanced->Body) + "**", grouped(W.PaperBranched),
           published(W.Oseid)});
  }
  return Error::success();
}

/// The README's table.
static Error measureHeadline(Report &R) {
  R.header({"Bits", "Stock clang", "Karat", "Speed-up", "Karat, body",
            "Hutter-Schwabe, body"});
  for (const Width &W : Widths) {
    if (!W.Paper)
      continue;
    Expected<MeasuredKernel> M = measureKernel(fullProduct(W.Bits));
    if (!M)
      return M.takeError();
    Expected<Cost> Plain = measureStock(Stock::ClangIR, fullProduct(W.Bits));
    if (!Plain)
      return Plain.takeError();
    R.row({grouped(W.Bits), grouped(Plain->Cycles),
           "**" + grouped(M->Price.Cycles) + "**",
           formatv("{0:F1}×", double(Plain->Cycles) / M->Price.Cycles),
           "**" + grouped(M->Body) + "**", grouped(W.Paper)});
  }
  return Error::success();
}

static Error measureSquaresAndHalves(Report &R) {
  R.header({"Operation", "Bits", "Karat", "Flash", "Stack", "clang, IR",
            "clang, C", "avr-gcc 5.4, C", "avr-gcc 14, C", "Record †"});
  for (const Record &Best : Records) {
    unsigned N = Best.Bits / 8;
    std::vector<std::string> Cells{Best.Square ? "square" : "low half",
                                   grouped(Best.Bits)};
    if (Error E = compare(Best.Square ? Contract::square(2 * N, N)
                                      : Contract::product(N, N, N),
                          Cells))
      return E;
    Cells.push_back(
        Best.Cycles ? grouped(Best.Cycles) + " (" + Best.Source + ")" : "");
    R.row(Cells);
  }
  return Error::success();
}

static Benchmark HeadlineTable("headline", measureHeadline);
static Benchmark ProductTable("products", measureProducts);
static Benchmark RecordTable("records", measureRecords);
static Benchmark SquareTable("squares", measureSquaresAndHalves);
