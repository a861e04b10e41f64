// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat gen`: writes proved kernels as assembly files.

#include "Bindings.h"
#include "Bundles.h"
#include "Kernel/KernelFile.h"
#include "Support/Files.h"
#include "Verify/Prover.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace karat;
using namespace llvm;

static Expected<int> generate();
static Command Gen("gen", "Write kernels as assembly files", generate);

static KernelOptions Wanted(Gen);
static cl::opt<std::string>
    Name("name", cl::desc("The function's name (default: like karat_mul256)"),
         cl::value_desc("identifier"), Gen);
static cl::opt<std::string>
    Output("o", cl::desc("The output file (default: standard output)"),
           cl::value_desc("file"), cl::init("-"), Gen);
static cl::opt<std::string>
    HeaderPath("header", cl::desc("Also write a header for C and C++"),
               cl::value_desc("file"), Gen);
static cl::opt<std::string> Function(
    "function", cl::value_desc("signature"),
    cl::desc("Instead of --op, a function of values, such as q16_16 or "
             "'int16_t f(int16_t a, uint8_t b) = a * b >> 8'"),
    Gen);
static cl::opt<bool>
    Runtime("runtime",
            cl::desc("Write faster multiplication helpers for avr-gcc, alone "
                     "or into the library"),
            Gen);
static cl::opt<std::string> LibraryPath(
    "library", cl::value_desc("folder"),
    cl::desc("Write a library for Arduino and PlatformIO of the listed "
             "functions, such as mul256 q15 my_name=mullo64"),
    Gen);
static cl::list<std::string> Operations(cl::Positional,
                                        cl::desc("[[name=]function]..."), Gen);

/// Paths with their contents. Nothing is written until all are known.
using Files = std::vector<std::pair<std::string, std::string>>;

static std::string textOf(const Kernel &K, StringRef Symbol, StringRef Device) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (K.Spec.LengthReg)
    OS << "; The cycles below are for n = " << QuotedLength
       << ". The loop was proved for every n;\n"
          "; karat verify proves it for the lengths of --length.\n";
  writeKernelFile(OS, K, Symbol, Device);
  return Text;
}

static bool describesOneKernel() {
  return Wanted.namesOperation() || Wanted.Text.getNumOccurrences() ||
         Function.getNumOccurrences() || Name.getNumOccurrences() ||
         HeaderPath.getNumOccurrences();
}

/// The one function that the options describe. With --contract it has no
/// declaration.
static Expected<Export> oneFunction() {
  if (Function.getNumOccurrences()) {
    if (Wanted.namesOperation() || Wanted.Text.getNumOccurrences())
      return createStringError("--function takes the place of --op and --bits");
    return Export::parse(Function);
  }
  Expected<Contract> Spec = Wanted.contract();
  if (!Spec)
    return Spec.takeError();
  if (std::optional<SizedOperation> Task =
          expectedToOptional(Wanted.operation()))
    return Export::of(*Task, cantFail(Wanted.constants()));
  return Export{Wanted.defaultName(), "", "", "", *Spec};
}

static Error addOneKernel(Files &All) {
  Expected<Export> F = oneFunction();
  if (!F)
    return F.takeError();
  if (Name.getNumOccurrences())
    F->Name = Name;
  if (Error E = checkIdentifier(F->Name))
    return E;
  Expected<Contract> Spec = Wanted.onDevice(F->Spec);
  if (!Spec)
    return Spec.takeError();
  if (HeaderPath.getNumOccurrences()) {
    if (F->Returns.empty())
      return createStringError("--header is for the operations of --op");
    if (HeaderPath == Output.getValue())
      return createStringError("--header and -o name the same file");
    All.emplace_back(HeaderPath,
                     declareForOneCore(*F, Wanted.MCU, Spec->Target));
  }
  Expected<Kernel> K = Wanted.kernel(*Spec);
  if (!K)
    return K.takeError();
  All.emplace_back(Output, textOf(*K, F->Name, Wanted.MCU));
  return Error::success();
}

static Error addRuntime(Files &All, const Twine &Path) {
  if (Error E = Wanted.onDevice(Contract()).takeError())
    return E;
  return runtimeBundle(Wanted).moveInto(
      All.emplace_back(Path.str(), "").second);
}

static Error addToLibrary(Files &All, const Twine &Path, const Export &F) {
  Expected<Contract> Spec = Wanted.onDevice(F.Spec);
  if (!Spec)
    return Spec.takeError();
  // This gives the warnings that concern the device of --mcu.
  if (Error E = Wanted.kernel(*Spec).takeError())
    return E;
  auto Parts = [&](const Core &Target) -> Expected<std::vector<std::string>> {
    Spec->Target = Target;
    Expected<Kernel> K = Wanted.select(*Spec);
    if (!K)
      return K.takeError();
    return std::vector{textOf(*K, F.Name, "")};
  };
  return bundleForEveryCore(Parts).moveInto(
      All.emplace_back(Path.str(), "").second);
}

static Error addLibrary(Files &All) {
  if ((Operations.empty() && !Runtime) || describesOneKernel() ||
      Output.getNumOccurrences())
    return createStringError(
        "--library takes a list of operations, such as mul256 q15, or "
        "--runtime, in place of --op, --bits, --name, --header and -o");
  StringRef Folder = StringRef(LibraryPath).rtrim('/');
  StringRef Library = sys::path::filename(Folder);
  if (Error E = checkIdentifier(Library))
    return E;

  Expected<Constants> Given = Wanted.constants();
  if (!Given)
    return Given.takeError();
  std::vector<Export> Functions;
  for (StringRef Text : Operations) {
    Expected<Export> F = Export::parse(Text, *Given);
    if (!F)
      return F.takeError();
    // Some file systems ignore case.
    for (const Export &Other : Functions)
      if (StringRef(Other.Name).equals_insensitive(F->Name))
        return createStringError("the name '" + F->Name + "' is used twice");
    if (Error E = addToLibrary(All, Folder + "/src/" + F->Name + ".S", *F))
      return E;
    Functions.push_back(std::move(*F));
  }
  if (Runtime)
    if (Error E = addRuntime(All, Folder + "/src/karat-runtime.S"))
      return E;
  All.emplace_back((Folder + "/src/" + Library + ".h").str(),
                   declareLibrary(Functions, Library));
  All.emplace_back((Folder + "/library.properties").str(),
                   describeToArduino(Library));
  All.emplace_back((Folder + "/library.json").str(),
                   describeToPlatformIO(Library));
  if (std::error_code EC = sys::fs::create_directories(
          Folder + "/src", /*IgnoreExisting=*/true, sys::fs::all_all))
    return createFileError(Folder, EC);
  return Error::success();
}

static Error addFiles(Files &All) {
  if (LibraryPath.getNumOccurrences())
    return addLibrary(All);
  if (!Operations.empty())
    return createStringError("a list of operations needs --library");
  if (!Runtime)
    return addOneKernel(All);
  if (describesOneKernel())
    return createStringError(
        "--runtime takes no --op, --bits, --function, --name or --header");
  return addRuntime(All, Output);
}

static Expected<int> generate() {
  Files All;
  if (Error E = addFiles(All))
    return E;
  for (const auto &[Path, Text] : All)
    if (Error E = writeFile(Path, Text))
      return E;
  return 0;
}
