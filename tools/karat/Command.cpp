// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Command.h"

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
