// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Catalog/Catalog.h"
#include "Catalog/DefaultPlanner.h"
#include "Inputs/Kernels.h"
#include "Unrolled/Schedule.h"

using namespace karat;
using namespace llvm;

constexpr StringLiteral Sample = R"(karat-catalog 1

plan [r24]:u32 = [r22]:u16 * [r20]:u16
for branch-free classic
cost cycles=41 bytes=52 stack=0
found seed=1 iterations=20000 flash-price=1
sum parts=1
  leaf 2x2+0:4 0.1r 1.0lh 0.0ptmlh 1.1rlh

end
)";

static std::string replaced(StringRef From, StringRef To) {
  std::string Text = Sample.str();
  for (size_t At = Text.find(From); At != std::string::npos;
       At = Text.find(From, At + To.size()))
    Text.replace(At, From.size(), To);
  return Text;
}

TEST(Catalog, SurvivesARoundTrip) {
  EXPECT_EQ(cantFail(Catalog::parse(Sample, "f")).str(), Sample);
  std::string Text = Catalog::builtIn().str();
  EXPECT_EQ(cantFail(Catalog::parse(Text, "f")).str(), Text);
}

TEST(Catalog, BuiltInPlansHaveTheirRecordedCosts) {
  ASSERT_GT(Catalog::builtIn().entries().size(), 30U);
  DefaultPlanner Rules({});
  for (CatalogEntry E : Catalog::builtIn().entries()) {
    SCOPED_TRACE(frontKey(E.Spec));
    std::optional<Kernel> K = schedule(E.Spec, E.Root, Rules);
    if (!K) {
      ADD_FAILURE() << "no kernel";
      continue;
    }
    // Blocks are proved in their loops.
    Cost Price = E.Spec.BlockZero ? K->Price : expectSound(*K);
    EXPECT_EQ(std::tie(Price.Cycles, Price.Bytes, Price.Stack),
              std::tie(E.Price.Cycles, E.Price.Bytes, E.Price.Stack));
  }
}

TEST(Catalog, ReadsWhatEditorsSave) {
  for (const std::string &Text :
       {replaced("\n", "\r\n"), replaced("\n", " # why\n\n"),
        replaced(" ", " \t"), "\xef\xbb\xbf" + Sample.str(), Sample.upper(),
        Sample.rtrim().str()}) {
    Expected<Catalog> Plans = Catalog::parse(Text, "f");
    ASSERT_EQ(messageOf(Plans), "") << Text;
    EXPECT_EQ(Plans->str(), Sample);
  }
}

TEST(Catalog, NamesTheDamage) {
  constexpr struct {
    const char *From, *To, *Message;
  } Cases[] = {{"catalog 1", "catalog 2", "f:1: catalog format 2 is newer"},
               {"karat-catalog", "hello", "f:1: not a catalog"},
               {"]:u32", "]:q32", "f:3: "},
               {"classic", "z80", "f:4: expected a timing rule and a core"},
               {"=41", "=many", "f:5: expected cycles=NUMBER"},
               {"found", "lost", "f:6: expected a 'found' line"},
               {"parts=1", "parts=1 spare=99", "f:7: 'spare' takes a number"},
               {"parts=1", "parts=2", "f:10: expected a node of a plan"},
               {"2x2", "two", "f:8: expected a shape"},
               {"0.1r", "0.1z", "f:8: '0.1z' is neither"},
               {"end", "end\nend", "f:11: text after the 'end' line"}};
  for (auto [From, To, Message] : Cases)
    EXPECT_TRUE(failsWith(Catalog::parse(replaced(From, To), "f"), Message));
}

TEST(Catalog, RefusesEveryTruncation) {
  for (size_t Size = 0; Size < Sample.rtrim().size(); ++Size)
    EXPECT_TRUE(failsWith(Catalog::parse(Sample.take_front(Size), "f"), "f:"));
}

TEST(Catalog, NoEditedPlanGivesAWrongKernel) {
  for (StringRef Node :
       {"leaf 2x2+0:4", "leaf 2x2+0:4 0.0 0.0 0.0 0.0",
        "leaf 2x2+0:4 0.1 1.0 0.0 9.9", "leaf 900x7+3:1 0.1", "open",
        "split 2x2+0:4 at=0", "split 2x2+0:4 at=512", "absolute 2x2+0:4 at=1",
        "masked 2^2+0:4 at=2", "adk 2x2+0:4 at=1", "hybrid 2x2+0:4 at=0"}) {
    SCOPED_TRACE(Node.str());
    Catalog Edited = cantFail(Catalog::parse(
        replaced("leaf 2x2+0:4 0.1r 1.0lh 0.0ptmlh 1.1rlh", Node), "f"));
    Preferences Prefs;
    Prefs.UserPlans = &Edited;
    for (bool Searched : {true, false}) {
      Prefs.Searched = Searched;
      expectSound(operation(Mul, 2), Prefs);
    }
  }
}

TEST(Catalog, KeepsTheFrontInAnyOrder) {
  const CatalogEntry Model = cantFail(Catalog::parse(Sample, "f")).entries()[0];
  std::vector<CatalogEntry> Entries(5, Model);
  Entries[1].Price = {45, 40, 0}; // Slower but smaller.
  Entries[2].Price = {46, 52, 0}; // Beaten.
  Entries[3].FlashPrice = 2;      // Ties.
  Entries[4].Root[Knob::Ties] = 1;
  std::array Order{0, 1, 2, 3, 4};
  std::string First;
  do {
    Catalog Merged;
    for (int Index : Order)
      Merged.add(Entries[Index]);
    ASSERT_EQ(Merged.entries().size(), 2U);
    if (First.empty())
      First = Merged.str();
    ASSERT_EQ(Merged.str(), First);
  } while (std::next_permutation(Order.begin(), Order.end()));
}
