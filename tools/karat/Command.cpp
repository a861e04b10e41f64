// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Command.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace karat;
using namespace llvm;

static SmallVectorImpl<const Command *> &commands() {
  static SmallVector<const Command *> All;
  return All;
}

Command::Command(StringRef Name, StringRef Description, Action Run)
    : SubCommand(Name, Description), Run(Run) {
  commands().push_back(this);
}

void Command::apply(cl::Option &O) const {
  O.addSubCommand(const_cast<Command &>(*this));
  O.addCategory(toolOptions());
}

ArrayRef<const Command *> Command::all() { return commands(); }

const Command *Command::selected() {
  for (const Command *C : commands())
    if (*C)
      return C;
  return nullptr;
}

cl::OptionCategory &karat::toolOptions() {
  static cl::OptionCategory Category("Karat options");
  return Category;
}

std::string karat::inInstallation(const Twine &Path) {
  std::string Tool = sys::fs::getMainExecutable("karat", nullptr);
  return (sys::path::parent_path(sys::path::parent_path(Tool)) + "/" + Path)
      .str();
}
