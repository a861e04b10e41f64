// What the reader accepts must be what both assemblers make of the same text.

#include "AVR/Syntax.h"
#include "Inputs/Errors.h"
#include "Kernel/KernelFile.h"
#include "Simulate/Encoder.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace karat;
using namespace llvm;

static Expected<KernelFile> readBody(const std::string &Body) {
  return readKernelFile(";@ karat-kernel 1\n;@ core classic\n"
                        ";@ contract r24:u8 = r24:u8\nf:\n" +
                            Body,
                        "f.S");
}

static Expected<std::vector<uint8_t>> bytesOf(const std::string &Body) {
  Expected<KernelFile> File = readBody(Body);
  if (!File)
    return File.takeError();
  for (const Instr &I : File->Main->Code)
    if (Error E = checkEncodable(I, Core()))
      return E;
  return encode(*File->Main);
}

/// What \p Command, in which {0} is a file that holds \p Text, writes to {0}.out.
static std::string outputOf(const std::string &Command, StringRef Text) {
  SmallString<128> Path;
  EXPECT_FALSE(sys::fs::createTemporaryFile("kernel", "S", Path));
  FileRemover Source(Path), Object(Path + ".o"), Output(Path + ".out");
  cantFail(writeFile(Path, Text));
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are this file's own.
  EXPECT_EQ(std::system(formatv(Command.c_str(), Path).str().c_str()), 0);
  return expectedToOptional(readFile((Path + ".out").str())).value_or("");
}

constexpr const char *Compilers[] = {"avr-gcc", "clang-22 --target=avr"};

static std::vector<std::string> spellings() {
  const char *Mnemonics[] = {
#define KARAT_OPCODE(Name, Mnemonic, ...) Mnemonic,
#include "AVR/Opcodes.def"
      "ldd", "std", "clr", "ser", "tst", "lsl", "rol", "sbr", "brlo", "brsh"};
  const char *Operands[] = {
      "r0",   "R17",   "r24",  "r31",  "r024", "24",   "X",     "x+",  "-X",
      "X+0",  "Y",     "Y+",   "Y +",  "- Y",  "y+1",  "Y+ 07", "Z",   "Z+",
      "-z",   "Z+0",   "Z+63", "Z+64", "Z+-0", "Z++1", "-Z+1",  "0",   "7",
      "010",  "0x3F",  "0X10", "0b11", "0B1",  "0o7",  "-1",    "- 1", "+1",
      "-128", "-0x10", "255",  "256",  "1f",   "1b",   "0f",    "0b",  "1F"};
  std::vector<std::string> Lines;
  for (const std::string Name : Mnemonics) {
    Lines.push_back(StringRef(Name).upper());
    for (const char *First : Operands) {
      Lines.push_back(Name + " " + First);
      for (const char *Second : Operands)
        Lines.push_back(Name + "\t" + First + " ," + Second);
    }
  }
  for (const char *Label :
       {"a", "r1", "R16", "Z", "x", "ZL", "SP", "spl", "SREG", "r25r24", "lo8",
        "pm", "gs", "nop", ".La", "a.b", "_"})
    Lines.push_back(formatv("{0}: rjmp {0}\nbrne {0}", Label));
  for (const char *Comment :
       {"; it's", "; \"", "; $ inc r2", "; /* */ inc r2", "// $ inc r2",
        "/* ; */ ; #", "; R\"(", "; __LINE__", "\f", "\v"})
    Lines.push_back(std::string("nop ") + Comment);
  return Lines;
}

TEST(Assemblers, ProduceTheBytesThatWereRead) {
  std::string Text;
  std::vector<std::pair<std::string, std::string>> Accepted;
  for (const std::string &Line : spellings()) {
    std::string Body = "0:\n1:\n" + Line + "\nnop\n0:\n1:\n";
    if (auto Bytes = expectedToOptional(bytesOf(Body))) {
      Accepted.emplace_back(Line, toStringRef(*Bytes));
      Text += Body;
    }
  }
  EXPECT_GT(Accepted.size(), 900U);
  for (const std::string Compiler : Compilers) {
    std::string Flash =
        outputOf(Compiler + " -mmcu=atmega328p -w -c {0} -o {0}.o && "
                            "avr-ld -mavr5 {0}.o -o {0}.out && "
                            "avr-objcopy -O binary {0}.out",
                 Text);
    StringRef Rest = Flash;
    for (const auto &[Line, Bytes] : Accepted)
      ASSERT_TRUE(Rest.consume_front(Bytes)) << Compiler << ": " << Line;
  }
}

TEST(Assemblers, DefineNoMacroThatCanBeALabel) {
  for (const std::string Compiler : Compilers) {
    std::string Macros =
        outputOf(Compiler + " -mmcu=atmega2560 -dM -E {0} -o {0}.out", "");
    EXPECT_NE(Macros, "");
    for (StringRef Line : split(StringRef(Macros).rtrim(), '\n')) {
      StringRef Name = getToken(Line.split(' ').second, " (").first;
      EXPECT_TRUE(
          failsWith(readBody(Name.str() + ": ret"), "cannot be a label"))
          << Name.str();
    }
  }
}
