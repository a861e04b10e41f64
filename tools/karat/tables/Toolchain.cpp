// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "tables/Toolchain.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace karat;
using namespace llvm;

bool karat::hasNewerGcc() { return bool(sys::findProgramByName(NewerGcc)); }

Error karat::execute(ArrayRef<StringRef> Arguments,
                     std::optional<StringRef> Output) {
  ErrorOr<std::string> Path = sys::findProgramByName(Arguments[0]);
  if (!Path)
    return createStringError("cannot find " + Arguments[0] +
                             "; `utils/bootstrap build` installs it");
  if (sys::ExecuteAndWait(*Path, Arguments, std::nullopt,
                          {std::nullopt, Output, std::nullopt}) != 0)
    return createStringError("'" + join(Arguments, " ") + "' failed");
  return Error::success();
}

Error karat::inScratchFolder(function_ref<Error(StringRef)> Work) {
  SmallString<128> Folder;
  if (std::error_code EC =
          sys::fs::createUniqueDirectory("karat-bench", Folder))
    return errorCodeToError(EC);
  Error E = Work(Folder);
  return joinErrors(std::move(E),
                    errorCodeToError(sys::fs::remove_directories(Folder)));
}
