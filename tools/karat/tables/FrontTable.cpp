// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Cycles against flash for a 256-bit product, as a table and a plot.

#include "Bench.h"
#include "tables/StockCompilers.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace karat;
using namespace llvm;

namespace {

struct Point {
  enum class Series : uint8_t { Karat, Compiler, Published };
  Series From;
  std::string Name;
  Cost Price;
};

/// A logarithmic axis whose ticks are powers of two times a unit.
struct Axis {
  double Low, High, From, To;

  double place(double Value) const {
    return From + (To - From) * std::log(Value / Low) / std::log(High / Low);
  }
};

} // namespace

using Series = Point::Series;

template <typename Fn>
static Axis axisFor(ArrayRef<Point> Points, Fn Value, double Unit, double From,
                    double To) {
  Axis A{INFINITY, 0, From, To};
  for (const Point &P : Points) {
    double Octave = std::floor(std::log2(Value(P) / Unit));
    A.Low = std::min(A.Low, Unit * std::exp2(Octave));
    A.High = std::max(A.High, Unit * std::exp2(Octave + 1));
  }
  return A;
}

static std::string plot(ArrayRef<Point> Points) {
  static constexpr const char *Colours[] = {"#c2410c", "#57534e", "#1d4ed8"};
  auto Flash = [](const Point &P) { return double(P.Price.Bytes); };
  auto Cycles = [](const Point &P) { return double(P.Price.Cycles); };
  Axis X = axisFor(Points, Flash, 1, 80, 560);
  Axis Y = axisFor(Points, Cycles, 1000, 420, 20);
  std::string Text;
  raw_string_ostream OS(Text);
  auto Label = [&](double AtX, double AtY, StringRef Anchor,
                   const Twine &Words) {
    OS << formatv(R"(<text x="{0:F0}" y="{1:F0}" text-anchor="{2}">{3}</text>)",
                  AtX, AtY, Anchor, Words.str())
       << '\n';
  };
  auto Grid = [&](double X1, double Y1, double X2, double Y2) {
    OS << formatv(R"(<path d="M{0:F0} {1:F0}L{2:F0} {3:F0}" stroke="#ddd"/>)",
                  X1, Y1, X2, Y2)
       << '\n';
  };
  auto Dot = [&](double AtX, double AtY, const Point &P, size_t Number) {
    OS << formatv(R"(<circle cx="{0:F0}" cy="{1:F0}" r="7" fill="{2}"/>)"
                  R"(<text x="{0:F0}" y="{3:F0}" text-anchor="middle" )"
                  R"(font-size="9" fill="#fff">{4}</text>)",
                  AtX, AtY, Colours[static_cast<int>(P.From)], AtY + 3, Number)
       << '\n';
  };

  OS << R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 470" )"
     << R"(font-family="sans-serif" font-size="12">)" << '\n'
     << R"(<rect width="860" height="470" fill="#fff"/>)" << '\n';
  for (auto Tick = uint64_t(X.Low); Tick <= uint64_t(X.High); Tick *= 2) {
    Grid(X.place(Tick), Y.From, X.place(Tick), Y.To);
    Label(X.place(Tick), Y.From + 18, "middle", grouped(Tick));
  }
  for (auto Tick = uint64_t(Y.Low); Tick <= uint64_t(Y.High); Tick *= 2) {
    Grid(X.From, Y.place(Tick), X.To, Y.place(Tick));
    Label(X.From - 6, Y.place(Tick) + 4, "end", grouped(Tick));
  }
  Label((X.From + X.To) / 2, Y.From + 40, "middle", "bytes of flash");
  Label(8, (Y.From + Y.To) / 2 - 20, "start", "cycles");
  for (auto [Index, P] : enumerate(Points)) {
    Dot(X.place(Flash(P)), Y.place(Cycles(P)), P, Index + 1);
    double Line = Y.To + 10 + 22.0 * Index;
    Dot(X.To + 40, Line, P, Index + 1);
    Label(X.To + 54, Line + 4, "start", P.Name);
  }
  OS << "</svg>\n";
  return Text;
}

static Error measureFront(Report &R) {
  Contract Spec = Contract::product(64, 32, 32);
  std::vector<Point> Points;
  for (auto [Aim, Name] :
       {std::pair(Goal::Speed, "Karat -O2"), std::pair(Goal::Size, "Karat -Os"),
        std::pair(Goal::Smallest, "Karat -Oz")}) {
    Preferences Prefs;
    Prefs.Aim = Aim;
    Expected<MeasuredKernel> M = measureKernel(Spec, Prefs);
    if (!M)
      return M.takeError();
    Points.push_back({Series::Karat, Name, M->Price});
  }
  for (auto [Compiler, Name] : {std::pair(Stock::ClangIR, "clang, IR"),
                                std::pair(Stock::ClangC, "clang, C"),
                                std::pair(Stock::GccC, "avr-gcc, C")}) {
    Expected<Cost> C = measureStock(Compiler, Spec);
    if (!C)
      return C.takeError();
    Points.push_back({Series::Compiler, Name, *C});
  }
  // What a call adds to a paper's figure when every register is saved.
  constexpr unsigned Call = 80;
  Points.insert(
      Points.end(),
      {{Series::Published, "Hutter-Schwabe, branched †", {4797 + Call, 8022}},
       {Series::Published, "operand caching †", {6121 + Call, 9476}},
       {Series::Published, "Schoolderman †", {5114, 3538}},
       {Series::Published, "reverse product scanning †", {6707 + Call, 918}},
       {Series::Published, "Arduino Cryptography Library †", {14396, 204}}});

  R.header({"Code", "Cycles", "Flash"});
  for (const Point &P : Points)
    R.row({P.Name, grouped(P.Price.Cycles), grouped(P.Price.Bytes)});
  R.Files["cycles-and-flash.svg"] = plot(Points);
  return Error::success();
}

static Benchmark FrontTable("front", measureFront);
