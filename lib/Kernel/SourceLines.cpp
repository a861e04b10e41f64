// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernel/SourceLines.h"

#include "llvm/ADT/StringExtras.h"

using namespace karat;
using namespace llvm;

Error karat::errorAt(StringRef FileName, unsigned Line, const Twine &Message) {
  return createStringError(FileName + ":" + Twine(Line) + ": " + Message);
}

bool karat::isPredefined(StringRef Word) {
  constexpr StringLiteral Prefixes =
      "__AVR __ATOMIC_ __BUILTIN_ __CLANG_ __FLASH __FPCLASS_ __GCC_ __GXX_ "
      "__INT __MEMORY_SCOPE_ __MEMX __OBJC_ __OPENCL_ __PRAGMA_ __STDC_ __UINT "
      "__WITH_ "
      "__builtin_ __building_ __flash __has_ __is_";
  return Word == "AVR" || Word == "_Pragma" ||
         (Word.starts_with("__") && Word.ends_with("__")) ||
         any_of(split(Prefixes, ' '),
                [&](StringRef Prefix) { return Word.starts_with(Prefix); });
}

/// The preprocessor does not know `;` comments, and expands the macros in them.
/// _Pragma then ends the line, so that the rest of the comment becomes code.
/// The arguments of any other macro can swallow the following lines.
static std::optional<StringRef> findMacroCall(StringRef Comment) {
  auto InWord = [](char C) { return isAlnum(C) || C == '_'; };
  while (!(Comment = Comment.drop_until(InWord)).empty()) {
    StringRef Word = Comment.take_while(InWord);
    Comment = Comment.drop_front(Word.size()).ltrim();
    bool MayCall = Comment.starts_with("(") || Comment.starts_with("/*");
    if (Word == "_Pragma" || (MayCall && Word != "AVR" && isPredefined(Word)))
      return Word;
  }
  return std::nullopt;
}

/// The preprocessor would also take a `/*` in one as
/// the start of a comment that hides the following lines.
static bool opensBlockComment(StringRef Comment) {
  size_t Last = Comment.rfind("/*");
  return Last != StringRef::npos &&
         Comment.find("*/", Last + 2) == StringRef::npos;
}

Expected<std::vector<SourceLine>> karat::splitSource(StringRef Text,
                                                     StringRef FileName) {
  if (Text.contains('\0'))
    return errorAt(FileName, 1,
                   "not plain text; if this is UTF-16, save it as UTF-8");
  Text.consume_front("\xEF\xBB\xBF");
  std::vector<SourceLine> Lines;
  unsigned Number = 0;
  bool InBlock = false;
  std::string Code;
  for (StringRef Rest : split(Text, '\n')) {
    auto Refuse = [&](const char *Why) {
      return errorAt(FileName, Number, Why);
    };
    ++Number;
    Rest = Rest.rtrim();
    if (Rest.contains('\r'))
      return Refuse("a carriage return alone; end lines with LF or CRLF");
    if (Rest.ends_with("\\") || Rest.ends_with("?\?/"))
      return Refuse("a backslash would join this line to the next");

    StringRef Comment;
    while (!Rest.empty() && (InBlock || !Rest.starts_with("//"))) {
      if (Rest.consume_front(InBlock ? "*/" : "/*")) {
        InBlock = !InBlock;
        Code += ' ';
      } else if (InBlock) {
        Rest = Rest.drop_front();
      } else if (Rest.consume_front(";")) {
        Comment = std::exchange(Rest, "");
      } else {
        Code += Rest.front();
        Rest = Rest.drop_front();
      }
    }
    if (opensBlockComment(Comment))
      return Refuse("a '/*' in this comment would hide the following lines");
    if (Comment.contains("R\"") && Comment.split("R\"").second.contains('('))
      return Refuse("clang would take the 'R\"' in this comment for the start "
                    "of a string");
    if (std::optional<StringRef> Macro = findMacroCall(Comment))
      return errorAt(FileName, Number,
                     "the preprocessor would expand '" + Macro->take_front(40) +
                         "' in this comment; use a '//' comment instead");
    // A comment over several lines makes one line of them.
    if (InBlock)
      continue;
    StringRef Statement = StringRef(Code).trim();
    Comment = Comment.ltrim();
    if (!Statement.empty()) {
      Lines.push_back({Number, Statement.str(), false});
    } else if (Comment.consume_front("@")) {
      for (StringRef Marker : {";", "//", "/*"})
        Comment = Comment.split(Marker).first;
      Lines.push_back({Number, Comment.trim().str(), true});
    }
    Code.clear();
  }
  if (InBlock)
    return errorAt(FileName, Number, "a '/*' comment is not closed");
  return Lines;
}
