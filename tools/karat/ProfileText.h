// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What `karat profile` and `karat compare` print.

#ifndef KARAT_TOOLS_PROFILETEXT_H
#define KARAT_TOOLS_PROFILETEXT_H

#include "Simulate/Profile.h"

namespace karat {

/// Loads the file and runs it.
llvm::Expected<Profile> profileFile(llvm::StringRef Path,
                                    const RunOptions &Options);

/// Such as "12.5%".
std::string share(uint64_t Part, uint64_t Whole);

/// How the run ended, in a few words.
std::string describeEnd(const Profile &P);

/// The line below a table from which \p Count functions were left out.
void printOmitted(llvm::raw_ostream &OS, size_t Count);

} // namespace karat

#endif
