// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads a program from an ELF file.

#include "Simulate/Firmware.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Path.h"

using namespace karat;
using namespace llvm;
using ELFFile = object::ELF32LEFile;

/// The linker places RAM from here up, and then EEPROM and fuses.
constexpr uint32_t FlashSpace = 0x800000;
constexpr uint32_t EEPROMStart = 0x810000, EEPROMEnd = 0x820000;

static Error readMemories(const ELFFile &File, Firmware &P) {
  auto Segments = File.program_headers();
  if (!Segments)
    return Segments.takeError();
  for (const auto &Segment : *Segments) {
    uint32_t Address = Segment.p_paddr;
    bool InEEPROM = Address >= EEPROMStart && Address < EEPROMEnd;
    if (Segment.p_type != ELF::PT_LOAD || (Address >= FlashSpace && !InEEPROM))
      continue;
    Expected<ArrayRef<uint8_t>> Bytes = File.getSegmentContents(Segment);
    if (!Bytes)
      return Bytes.takeError();
    std::vector<uint8_t> &Memory = InEEPROM ? P.EEPROM : P.Flash;
    Address -= InEEPROM ? EEPROMStart : 0;
    Memory.resize(std::max(Memory.size(), Address + Bytes->size()), 0xff);
    copy(*Bytes, Memory.begin() + Address);
    if (!InEEPROM && (Segment.p_flags & ELF::PF_X))
      P.CodeEnd = std::max<uint32_t>(P.CodeEnd, Address + Bytes->size());
  }
  return Error::success();
}

static Error readSymbols(const ELFFile &File, const ELFFile::Elf_Shdr &Table,
                         Firmware &P) {
  Expected<StringRef> Names = File.getStringTableForSymtab(Table);
  if (!Names)
    return Names.takeError();
  auto Symbols = File.symbols(&Table);
  if (!Symbols)
    return Symbols.takeError();
  StringRef Source;
  for (const auto &Entry : *Symbols) {
    Expected<StringRef> Name = Entry.getName(*Names);
    if (!Name)
      return Name.takeError();
    bool IsLocal = Entry.getBinding() == ELF::STB_LOCAL;
    if (Entry.getType() == ELF::STT_FILE)
      Source = sys::path::filename(*Name);
    else if (Entry.isDefined() && !Entry.isAbsolute() && !Name->empty() &&
             Entry.st_value < FlashSpace)
      P.Symbols.push_back({Name->str(), IsLocal ? Source.str() : "",
                           Entry.st_value, Entry.st_size, IsLocal});
  }
  return Error::success();
}

static Error readDeviceName(const ELFFile &File, const ELFFile::Elf_Shdr &Note,
                            Firmware &P) {
  // The note's header, six sizes, a table of two words and an empty string.
  constexpr size_t NameOffset = 16 + 24 + 8 + 1;
  Expected<ArrayRef<uint8_t>> Bytes = File.getSectionContents(Note);
  if (!Bytes)
    return Bytes.takeError();
  P.DeviceName = toStringRef(*Bytes).substr(NameOffset).split('\0').first;
  return Error::success();
}

static Error readProgram(StringRef Bytes, Firmware &P) {
  if (isIntelHex(Bytes))
    return createStringError("this is a .hex file, which names no function and "
                             "no device; give the ELF file that it came from");
  if (!Bytes.starts_with(ELF::ElfMagic))
    return createStringError("not an ELF file");
  Expected<ELFFile> File = ELFFile::create(Bytes);
  if (!File)
    return File.takeError();
  if (File->getHeader().e_machine != ELF::EM_AVR)
    return createStringError("not a program for AVR");
  if (File->getHeader().e_type != ELF::ET_EXEC)
    return createStringError("not a linked program");
  auto Sections = File->sections();
  if (!Sections)
    return Sections.takeError();
  for (const auto &Section : *Sections) {
    Expected<StringRef> Name = File->getSectionName(Section);
    if (!Name)
      return Name.takeError();
    if (Section.sh_type == ELF::SHT_SYMTAB)
      if (Error E = readSymbols(*File, Section, P))
        return E;
    if (*Name == ".note.gnu.avr.deviceinfo")
      if (Error E = readDeviceName(*File, Section, P))
        return E;
  }
  return readMemories(*File, P);
}

Expected<Firmware> Firmware::load(StringRef Path) {
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  Firmware P;
  if (Error E = readProgram(*Bytes, P))
    return createFileError(Path, std::move(E));
  return P;
}
