// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat merge`: joins catalogs, keeping each contract's front.

#include "Catalog/Catalog.h"
#include "Catalog/DefaultPlanner.h"
#include "Command.h"
#include "Support/Files.h"
#include "Unrolled/Schedule.h"

using namespace karat;
using namespace llvm;

static Expected<int> runMerge();
static Command Merge("merge", "Join catalogs, keeping the best plans",
                     runMerge);

static cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                                    cl::desc("<catalog>..."), Merge);
static cl::opt<std::string>
    Output("o", cl::desc("The output file (default: standard output)"),
           cl::value_desc("file"), cl::init("-"), Merge);

static Expected<int> runMerge() {
  Catalog All;
  DefaultPlanner Rules({});
  ScheduleOptions Options;
  Options.Annotate = false;
  for (const std::string &Path : Inputs) {
    Expected<Catalog> Plans = Catalog::load(Path);
    if (!Plans)
      return Plans.takeError();
    // The stated costs may be another release's.
    for (CatalogEntry Entry : Plans->entries()) {
      std::optional<Kernel> K =
          schedule(Entry.Spec, Entry.Root, Rules, Options);
      if (!K)
        return createStringError(Path + ": the plan for " + Entry.Spec.str() +
                                 " gives no kernel");
      Entry.Price = K->Price;
      All.add(std::move(Entry));
    }
  }
  if (Error E = writeFile(Output, All.str()))
    return E;
  return 0;
}
