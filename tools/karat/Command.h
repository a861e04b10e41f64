// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the subcommands of `karat` share. Each lives in a file of its own:
//
//     static llvm::Expected<int> runFoo();
//     static Command Foo("foo", "Do the foo", runFoo);
//     static cl::opt<int> Bar("bar", Foo);

#ifndef KARAT_KARAT_COMMAND_H
#define KARAT_KARAT_COMMAND_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace karat {

/// A subcommand, registered by being constructed.
class Command : public llvm::cl::SubCommand {
public:
  /// Returns the exit status. An error is printed, and gives status 1.
  using Action = llvm::Expected<int> (*)();

  Command(llvm::StringRef Name, llvm::StringRef Description, Action Run);

  static llvm::ArrayRef<const Command *> all();
  /// The one that the command line names, if any.
  static const Command *selected();
  /// Makes a command a modifier of its options.
  void apply(llvm::cl::Option &O) const;
  llvm::Expected<int> run() const { return Run(); }

private:
  Action Run;
};

/// --help shows the options of this category alone.
llvm::cl::OptionCategory &toolOptions();

/// A path from the folder that holds bin/karat.
std::string inInstallation(const llvm::Twine &Path);

} // namespace karat

#endif // KARAT_KARAT_COMMAND_H
