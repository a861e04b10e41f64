// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//

#include "ProfileText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

Expected<Profile> karat::profileFile(StringRef Path,
                                     const RunOptions &Options) {
  Expected<Firmware> Image = Firmware::load(Path);
  if (!Image)
    return Image.takeError();
  Expected<Profile> P = Profile::measure(*Image, Options);
  if (!P)
    return createFileError(Path, P.takeError());
  return P;
}

std::string karat::share(uint64_t Part, uint64_t Whole) {
  return formatv("{0:P1}", Whole ? double(Part) / double(Whole) : 0.0);
}

std::string karat::describeEnd(const Profile &P) {
  return P.Result.StoppedAt ? "stopped at --max-cycles"
                            : "exit status " + itostr(P.Result.ExitStatus);
}

void karat::printOmitted(raw_ostream &OS, size_t Count) {
  if (Count)
    OS << "... and " << Count << " more; --top=0 shows all\n";
}
