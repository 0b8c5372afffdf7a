#include "Colours.h"

#include "movenext/Parse/RawText.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Basic/LangOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TargetParser/Triple.h"

#include <map>

namespace movenext::driver {
using namespace llvm;
using Colour = raw_ostream::Colors;

/// The pieces of the code that have a colour, by where they start.
static std::map<const char *, std::pair<StringRef, Colour>> findColours(const std::string &Code) {
  clang::LangOptions Language;
  std::vector<std::string> Includes;
  clang::LangOptions::setLangDefaults(Language, clang::Language::CXX, Triple(), Includes,
                                      clang::LangStandard::lang_cxx20);
  clang::IdentifierTable Names(Language);

  const RawText Lexed(Code);
  std::map<const char *, std::pair<StringRef, Colour>> Pieces;
  const auto Add = [&](StringRef Text, Colour Shade) { Pieces[Text.data()] = {Text, Shade}; };
  for (const RawToken &Token : Lexed.Tokens) {
    if (Token.Text.empty()) continue;
    if (isDigit(Token.Text.front()))
      Add(Token.Text, Colour::YELLOW);
    else if (Token.Text.find_first_of("\"'") != StringRef::npos)
      Add(Token.Text, Colour::GREEN);
    else if (Names.get(Token.Text).getTokenID() != clang::tok::identifier)
      Add(Token.Text, Colour::MAGENTA);
  }
  for (const StringRef Comment : Lexed.Comments) Add(Comment, Colour::CYAN);
  for (const StringRef Directive : Lexed.Directives) Add(Directive, Colour::BLUE);
  return Pieces;
}

std::string inColour(const std::string &Code) {
  if (!outs().has_colors() || !sys::Process::GetEnv("NO_COLOR").value_or("").empty()) return Code;
  std::string Result;
  raw_string_ostream Out(Result);
  Out.enable_colors(true);
  const char *Done = Code.data();
  for (const auto &[Start, Piece] : findColours(Code)) {
    const auto [Text, Shade] = Piece;
    if (Start < Done) continue; // It is inside a directive.
    Out << StringRef(Done, Start - Done) << Shade << Text << Colour::RESET;
    Done = Text.end();
  }
  Out << StringRef(Code).substr(Done - Code.data());
  return Result;
}

} // namespace movenext::driver
