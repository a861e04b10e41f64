// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "Command.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/WithColor.h"

using namespace karat;
using namespace llvm;

static int fail(const Twine &Message) {
  outs().flush();
  WithColor::error(errs(), "karat") << Message << '\n';
  return 1;
}

static std::string listCommands() {
  SmallVector<StringRef> Names;
  for (const Command *C : Command::all())
    Names.push_back(C->getName());
  sort(Names);
  return join(Names, ", ");
}

static std::string listOptions(const Command &C) {
  SmallVector<std::string> Names;
  for (const auto &[Name, Option] : C.OptionsMap)
    if (is_contained(Option->Categories, &toolOptions()) &&
        Option->getOptionHiddenFlag() == cl::NotHidden)
      Names.push_back((Name.size() == 1 ? "-" : "--") + Name.str());
  sort(Names);
  return Names.empty() ? "none" : join(Names, ", ");
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  setBugReportMsg("This is a bug in Karat; please report it.\n");
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "karat " KARAT_VERSION "\n"; });
  cl::HideUnrelatedOptions(toolOptions());

  SmallVector<const char *> Arguments(Argv, Argv + Argc);
  if (Argc > 1 && Argv[1] == StringRef("help")) {
    Arguments.erase(&Arguments[1]);
    Arguments.push_back("--help");
  }
  StringRef First = Arguments.size() > 1 ? Arguments[1] : "-";
  if (!First.starts_with("-") && !First.starts_with("@") &&
      none_of(Command::all(),
              [&](const Command *C) { return C->getName() == First; }))
    return fail("there is no subcommand '" + First + "'; the choices are " +
                listCommands());

  std::string Complaints;
  raw_string_ostream OS(Complaints);
  bool Valid = cl::ParseCommandLineOptions(
      static_cast<int>(Arguments.size()), Arguments.data(),
      "Fast, proved multiplication for 8-bit AVR\n", &OS);
  errs() << Complaints;
  const Command *Selected = Command::selected();
  if (!Selected)
    return fail("name a subcommand first; the choices are " + listCommands());
  if (StringRef(Complaints).contains("Unknown command line argument"))
    return fail("the options of `karat " + Selected->getName() + "` are " +
                listOptions(*Selected));
  if (!Valid)
    return 1;
  Expected<int> Status = Selected->run();
  return Status ? *Status : fail(toString(Status.takeError()));
}
