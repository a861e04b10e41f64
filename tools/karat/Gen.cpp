// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `karat gen`: writes proved kernels as assembly files.

#include "Bindings.h"
#include "Kernel/KernelFile.h"
#include "KernelOptions.h"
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
static cl::opt<std::string> LibraryPath(
    "library", cl::value_desc("folder"),
    cl::desc("Write an Arduino library of the listed operations, such as "
             "mul256 sqr128 my_name=mullo64"),
    Gen);
static cl::list<std::string> Operations(cl::Positional,
                                        cl::desc("[[name=]operation]..."), Gen);

/// Paths with their contents. Nothing is written until all are known.
using Files = std::vector<std::pair<std::string, std::string>>;

static Error addKernel(Files &All, const Twine &Path, const Contract &Spec,
                       StringRef Symbol) {
  if (Error E = checkIdentifier(Symbol))
    return E;
  Expected<Kernel> K = Wanted.kernel(Spec);
  if (!K)
    return K.takeError();
  raw_string_ostream OS(All.emplace_back(Path.str(), "").second);
  if (Spec.LengthReg)
    OS << "; The cycles below are for n = " << QuotedLength
       << ". The loop was proved for every n;\n; karat verify proves it "
          "again for the lengths of --length.\n";
  writeKernelFile(OS, *K, Symbol, Wanted.MCU);
  return Error::success();
}

static Error addOneKernel(Files &All) {
  if (!Operations.empty())
    return createStringError("a list of operations needs --library");
  Expected<Contract> Spec = Wanted.contract();
  if (!Spec)
    return Spec.takeError();
  std::string Symbol = Name.getNumOccurrences() ? Name : Wanted.defaultName();
  if (HeaderPath.getNumOccurrences()) {
    std::optional<SizedOperation> Task = expectedToOptional(Wanted.operation());
    if (!Task)
      return createStringError("--header is for the operations of --op");
    if (HeaderPath == Output.getValue())
      return createStringError("--header and -o name the same file");
    All.emplace_back(HeaderPath,
                     declareInC({{Symbol, *Task}}, Wanted.MCU, Spec->Target));
  }
  return addKernel(All, Output, *Spec, Symbol);
}

static Error addLibrary(Files &All) {
  if (Operations.empty() || Wanted.namesOperation() ||
      Wanted.Text.getNumOccurrences() || Name.getNumOccurrences() ||
      Output.getNumOccurrences() || HeaderPath.getNumOccurrences())
    return createStringError(
        "--library takes a list of operations, such as mul256 sqr256, in place "
        "of --op, --bits, --name, --header and -o");
  StringRef Folder = StringRef(LibraryPath).rtrim('/');
  StringRef Library = sys::path::filename(Folder);
  if (Error E = checkIdentifier(Library))
    return E;

  std::vector<Export> Functions;
  Core Target;
  for (StringRef Text : Operations) {
    auto [Symbol, Rest] = Text.split('=');
    bool Named = Text.contains('=');
    Expected<SizedOperation> Task = SizedOperation::parse(Named ? Rest : Text);
    if (!Task)
      return Task.takeError();
    Expected<Contract> Spec = Wanted.onDevice(Task->contract());
    if (!Spec)
      return Spec.takeError();
    Target = Spec->Target;
    Export F{Named ? Symbol.str() : "karat_" + Task->str(), *Task};
    // Some file systems ignore case.
    for (const Export &Other : Functions)
      if (StringRef(Other.Name).equals_insensitive(F.Name))
        return createStringError("the name '" + F.Name + "' is used twice");
    if (Error E =
            addKernel(All, Folder + "/src/" + F.Name + ".S", *Spec, F.Name))
      return E;
    Functions.push_back(std::move(F));
  }
  All.emplace_back((Folder + "/src/" + Library + ".h").str(),
                   declareInC(Functions, Wanted.MCU, Target));
  All.emplace_back((Folder + "/library.properties").str(),
                   describeToArduino(Library, Wanted.MCU));
  if (std::error_code EC = sys::fs::create_directories(
          Folder + "/src", /*IgnoreExisting=*/true, sys::fs::all_all))
    return createFileError(Folder, EC);
  return Error::success();
}

static Expected<int> generate() {
  Files All;
  if (Error E =
          LibraryPath.getNumOccurrences() ? addLibrary(All) : addOneKernel(All))
    return E;
  for (const auto &[Path, Text] : All)
    if (Error E = writeFile(Path, Text))
      return E;
  return 0;
}
