// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat arduino`: makes Arduino's tools compile through karat-cc, or no
// longer. They read the file platform.local.txt after a board package's
// platform.txt, so a block in it can replace the package's commands.

#include "Command.h"
#include "Support/ChoiceOption.h"
#include "Support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

#include <map>

using namespace karat;
using namespace llvm;

static Expected<int> runArduino();
static Command Arduino("arduino",
                       "Make the Arduino IDE and arduino-cli compile through "
                       "Karat, or undo that",
                       runArduino);

static cl::opt<std::string> Action(cl::Positional, cl::Required,
                                   cl::desc("enable|disable"), Arduino);
static cl::list<std::string>
    Folders(cl::Positional, cl::desc("[folder with platform.txt]..."), Arduino);

constexpr StringLiteral
    Begin = "# Karat: from here on, written by `karat arduino enable`.",
    End = "# Karat: up to here, removed by `karat arduino disable`.";

static std::vector<std::string> subfolders(const Twine &Folder) {
  std::vector<std::string> Found;
  std::error_code EC;
  for (sys::fs::directory_iterator It(Folder, EC), Last; !EC && It != Last;
       It.increment(EC))
    Found.push_back(It->path());
  sort(Found);
  return Found;
}

/// The packages for AVR of the boards manager, the sketchbook and Debian.
static std::vector<std::string> findPlatforms() {
  SmallString<128> Home;
  sys::path::home_directory(Home);
  auto Folder = [&](StringRef Variable, StringRef Usual) {
    return sys::Process::GetEnv(Variable).value_or((Home + Usual).str());
  };
  std::vector<std::string> Found;
  for (StringRef Family : {"/avr", "/megaavr"}) {
    for (const std::string &Vendor : subfolders(
             Folder("ARDUINO_DIRECTORIES_DATA", "/.arduino15") + "/packages"))
      append_range(Found, subfolders(Vendor + "/hardware" + Family));
    for (const std::string &Root :
         {Folder("ARDUINO_DIRECTORIES_USER", "/Arduino"),
          std::string("/usr/share/arduino")})
      for (const std::string &Vendor : subfolders(Root + "/hardware"))
        Found.push_back(Vendor + Family.str());
  }
  erase_if(Found, [](const std::string &Path) {
    return !sys::fs::exists(Path + "/platform.txt");
  });
  return Found;
}

/// \p Text without the block, and without the line break that went before it.
static Expected<std::string> withoutBlock(StringRef Text) {
  size_t From = Text.find(Begin);
  if (From == StringRef::npos)
    return Text.str();
  size_t To = Text.find(End, From);
  if (To == StringRef::npos)
    return createStringError("Karat's block has lost its last line; remove "
                             "what is left of the block by hand");
  StringRef Before = Text.take_front(From),
            After = Text.substr(To).split('\n').second;
  if (After.empty() && Before.consume_back("\n"))
    Before.consume_back("\r");
  return (Before + After).str();
}

/// The block for a package with these \p Settings, of which later lines win.
static Expected<std::string> makeBlock(StringRef Settings) {
  std::string Driver = inInstallation("bin/karat-");
  if (Driver.find_first_of("\"{}\n") != std::string::npos)
    return createStringError("Arduino cannot run a program whose path has a "
                             "quote or a brace: " +
                             Driver + "cc");
  std::map<StringRef, StringRef> Values;
  for (StringRef Line : split(Settings, '\n'))
    Values[Line.split('=').first.trim()] = Line.split('=').second.trim();

  static const Regex Compiler(
      R"(^"\{compiler\.path\}\{compiler\.(c|cpp|c\.elf|ar)\.cmd\}"(.*))");
  std::string Recipes;
  for (auto [Key, Value] : Values) {
    SmallVector<StringRef> Parts;
    if (!Key.starts_with("recipe.") || !Compiler.match(Value, &Parts))
      continue;
    // Arduino finds a sketch's libraries in the messages about missing headers,
    // and expects the line of source there to have no number.
    Recipes +=
        (Key + "=\"" + Driver +
         (Parts[1] == "ar"    ? "ar"
          : Parts[1] == "cpp" ? "c++"
                              : "cc") +
         "\" \"--avr-gcc={compiler.path}{compiler.c.cmd}\"" +
         (Parts[1] == "ar" ? "" : " -fno-diagnostics-show-line-numbers") +
         Parts[2] + "\n")
            .str();
  }
  if (Recipes.empty() || !Values["compiler.c.cmd"].contains("avr-gcc"))
    return createStringError("this package does not compile with avr-gcc in "
                             "the usual way");
  return (Begin + "\n" + Recipes + End + "\n").str();
}

/// Arduino compiles again if a file of the package is newer than its objects.
static Error touch(const std::string &Path) {
  int File = -1;
  if (std::error_code EC = sys::fs::openFileForRead(Path, File))
    return createFileError(Path, EC);
  std::error_code EC = sys::fs::setLastAccessAndModificationTime(
      File, std::chrono::system_clock::now());
  if (std::error_code Closing = sys::fs::closeFile(File); !EC)
    EC = Closing;
  return EC ? createFileError(Path, EC) : Error::success();
}

static Error update(const std::string &Folder, bool Enable) {
  const std::string Stock = Folder + "/platform.txt",
                    Local = Folder + "/platform.local.txt";
  std::string Settings, Old, Own, Block;
  if (Error E = readFile(Stock).moveInto(Settings))
    return E;
  if (sys::fs::exists(Local))
    if (Error E = readFile(Local).moveInto(Old))
      return E;
  if (StringRef(Old).contains('\0'))
    return createStringError(Local + ": Arduino reads this file only as UTF-8");
  if (Error E = withoutBlock(Old).moveInto(Own))
    return createFileError(Local, std::move(E));
  if (Enable)
    if (Error E = makeBlock(decodeText(Settings) + '\n' + decodeText(Own))
                      .moveInto(Block))
      return createFileError(Stock, std::move(E));
  const std::string New = Own + (Enable && !Own.empty() ? "\n" : "") + Block;
  if (New == Old)
    return Error::success();
  if (!sys::fs::can_write(Folder))
    return createStringError("cannot write to " + Folder +
                             "; run `sudo karat arduino " + Action +
                             "` with that folder");
  if (!New.empty())
    return writeFile(Local, New);
  if (std::error_code EC = sys::fs::remove(Local))
    return createFileError(Local, EC);
  return touch(Stock);
}

static Expected<int> runArduino() {
  if (Action != "enable" && Action != "disable")
    return createStringError("there is no action '" + Action +
                             "'; the choices are enable, disable");
  std::vector<std::string> Platforms = Folders;
  if (Platforms.empty())
    Platforms = findPlatforms();
  if (Platforms.empty())
    return createStringError("found no Arduino package for AVR; name the "
                             "folder that holds its platform.txt");
  Error Failures = Error::success();
  for (const std::string &Folder : Platforms) {
    if (Error E = update(Folder, Action == "enable"))
      Failures = joinErrors(std::move(Failures), std::move(E));
    else
      outs() << "Karat is " << Action << "d for " << Folder << '\n';
  }
  if (Failures)
    return Failures;
  return 0;
}
