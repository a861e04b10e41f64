// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat tables`: measures the manual's tables, and writes them into its pages.

#include "Tables.h"

#include "Bench.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace karat;
using namespace llvm;

static Expected<int> runTables();
static Command Tables("tables", "Regenerate the tables of Karat's manual",
                      runTables);

static cl::list<std::string> Wanted(cl::Positional, cl::desc("[table]..."),
                                    Tables);
static TableOptions Settings(Tables, cl::NotHidden);

static Expected<int> runTables() { return Settings.regenerate(Wanted); }

TableOptions::TableOptions(Command &Owner, cl::OptionHidden Visibility)
    : Docs("docs", cl::value_desc("folder"), cl::init("docs"),
           cl::desc("The pages to update, with the README beside the folder "
                    "(default: docs)"),
           Visibility, Owner),
      PrintOnly("print", cl::desc("Change no file"), Visibility, Owner) {}

static std::map<StringRef, const Benchmark *> &registry() {
  static std::map<StringRef, const Benchmark *> All;
  return All;
}

Benchmark::Benchmark(StringRef Name, Action Measure)
    : Name(Name), Measure(Measure) {
  registry()[Name] = this;
}

static std::vector<std::string> pages(StringRef Docs) {
  std::vector<std::string> Paths{(Docs + "/../README.md").str()};
  std::error_code EC;
  for (sys::fs::directory_iterator It(Docs, EC), End; !EC && It != End;
       It.increment(EC))
    if (sys::path::extension(It->path()) == ".md")
      Paths.push_back(It->path());
  return Paths;
}

static Error updatePages(StringRef Docs, StringRef Name, const Report &R) {
  std::string Marker = ("<!-- karat tables: " + Name + " -->").str();
  std::string OlderMarker = ("<!-- karat bench: " + Name + " -->").str();
  bool Shown = false;
  for (const std::string &Path : pages(Docs)) {
    auto Buffer = MemoryBuffer::getFile(Path);
    StringRef Page = Buffer ? (*Buffer)->getBuffer() : "";
    size_t Begin = std::min(Page.find(Marker), Page.find(OlderMarker));
    if (Begin == StringRef::npos)
      continue;
    Begin = Page.find('>', Begin) + 1;
    size_t End = Page.find("<!--", Begin);
    if (!Page.substr(End).starts_with("<!-- end -->"))
      return createStringError(Path + ": '<!-- end -->' is missing after '" +
                               Marker + "'");
    if (Error E = writeFile(Path, (Page.take_front(Begin) + "\n\n" + R.Text +
                                   "\n" + Page.drop_front(End))
                                      .str()))
      return E;
    errs() << "updated " << Path << '\n';
    Shown = true;
  }
  if (!Shown) {
    errs() << "no page in " << Docs << " has '" << Marker << "'\n";
    return Error::success();
  }
  for (const auto &File : R.Files)
    if (Error E = writeFile((Docs + "/" + File.first()).str(), File.second))
      return E;
  return Error::success();
}

Expected<int> TableOptions::regenerate(ArrayRef<std::string> Chosen) const {
  std::vector<StringRef> Names(Chosen.begin(), Chosen.end());
  for (StringRef Name : Names)
    if (!registry().count(Name))
      return createStringError("there is no table '" + Name + "'; there are: " +
                               join(make_first_range(registry()), ", "));
  if (Names.empty())
    append_range(Names, make_first_range(registry()));
  for (StringRef Name : Names) {
    Report R;
    if (Error E = registry().at(Name)->Measure(R))
      return createStringError(Name + ": " + toString(std::move(E)));
    outs() << "## " << Name << "\n\n" << R.Text << '\n';
    outs().flush();
    if (!PrintOnly)
      if (Error E = updatePages(Docs, Name, R))
        return E;
  }
  return 0;
}
