// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace karat;
using namespace llvm;

/// Reads in pieces, as the size of a pipe or a device is not known beforehand.
static Error readAll(sys::fs::file_t File, std::string &Bytes) {
  char Piece[1 << 14];
  while (Bytes.size() <= MaxFileBytes) {
    Expected<size_t> Count = sys::fs::readNativeFile(File, Piece);
    if (!Count || *Count == 0)
      return Count.takeError();
    Bytes.append(Piece, *Count);
  }
  return createStringError("the file is larger than the limit of %zu MB",
                           MaxFileBytes >> 20);
}

static Error readAll(StringRef Path, std::string &Bytes) {
  if (Path == "-")
    return readAll(sys::fs::getStdinHandle(), Bytes);
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  Error E = readAll(*File, Bytes);
  return joinErrors(std::move(E), errorCodeToError(sys::fs::closeFile(*File)));
}

Expected<std::string> karat::readFile(StringRef Path) {
  std::string Bytes;
  if (Error E = readAll(Path, Bytes))
    return createFileError(Path, std::move(E));
  return Bytes;
}

bool karat::isIntelHex(StringRef Bytes) {
  StringRef Line = Bytes.split('\n').first.rtrim();
  return Line.consume_front(":") && Line.size() >= 10 &&
         all_of(Line, isHexDigit);
}

Expected<std::string> karat::readTextFile(StringRef Path, StringRef Wanted) {
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes;
  bool IsELF = StringRef(*Bytes).starts_with("\177ELF");
  if (!IsELF && !isIntelHex(*Bytes))
    return Bytes;
  return createFileError(
      Path, createStringError(Twine("this is ") +
                              (IsELF ? "an ELF file" : "a .hex file") +
                              ", and not " + Wanted));
}

std::string karat::decodeText(StringRef Bytes) {
  // LLVM's converter needs its input aligned, which a fresh string is.
  const std::string Aligned = Bytes.str();
  std::string Text;
  if (ArrayRef Raw(Aligned.data(), Aligned.size());
      hasUTF16ByteOrderMark(Raw) && convertUTF16ToUTF8String(Raw, Text))
    return Text;
  Bytes.consume_front("\xef\xbb\xbf");
  return Bytes.str();
}

std::string karat::fromLatin1(StringRef Bytes) {
  std::string Text;
  for (uint8_t Byte : Bytes.bytes()) {
    if (Byte >= 0x80)
      Text += char(0xc0 | Byte >> 6);
    Text += char(Byte & 0x80 ? Byte & 0xbf : Byte);
  }
  return Text;
}

static Error writeAll(raw_fd_ostream &OS, StringRef Text) {
  OS << Text;
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return errorCodeToError(Failure);
}

static Error replaceFile(StringRef Path, StringRef Text) {
  // A pipe or a device is written to, never replaced.
  if (Path == "-" ||
      (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))) {
    std::error_code Failure;
    raw_fd_ostream OS(Path, Failure);
    return Failure ? errorCodeToError(Failure) : writeAll(OS, Text);
  }
  SmallString<128> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  Expected<sys::fs::TempFile> Temp =
      sys::fs::TempFile::create(Target + ".%%%%%%.tmp");
  if (!Temp)
    return Temp.takeError();
  raw_fd_ostream OS(Temp->FD, /*shouldClose=*/false);
  if (Error E = writeAll(OS, Text))
    return joinErrors(std::move(E), Temp->discard());
  return Temp->keep(Target);
}

Error karat::writeFile(StringRef Path, StringRef Text) {
  if (Error E = replaceFile(Path, Text))
    return createFileError(Path, std::move(E));
  return Error::success();
}
