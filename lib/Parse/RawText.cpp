#include "movenext/Parse/RawText.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/TargetParser/Triple.h"

#include <cstring>

namespace movenext {
using namespace clang;

RawText::RawText(StringRef Text) {
  LangOptions Options;
  std::vector<std::string> Implied;
  LangOptions::setLangDefaults(Options, Language::CXX, {}, Implied);
  Lexer Raw({}, Options, Text.begin(), Text.begin(), Text.end());
  Raw.SetCommentRetentionState(true);

  const char *Hash = nullptr;
  bool StartsLine = false;
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    // A token right after a spliced line break is taken to start with it.
    const StringRef Spelling =
        StringRef(Raw.getBufferLocation() - Next.getLength(), Next.getLength())
            .ltrim(Next.needsCleaning() ? "\\\r\n" : "");
    StartsLine |= Next.isAtStartOfLine();
    if (Next.is(tok::comment)) {
      Comments.push_back(Spelling);
      continue;
    }
    // The rest of this directive's line is free text, in which `/*` opens nothing.
    const bool IsMessage = Hash && Tokens.back().StartsDirective && Spelling == "warning";
    if (IsMessage) Raw.ReadToEndOfLine();
    if (IsMessage || Next.is(tok::eod)) {
      Directives.push_back(
          StringRef(Hash, static_cast<size_t>(Raw.getBufferLocation() - Hash)).rtrim("\r\n"));
      Hash = nullptr;
      continue;
    }
    const bool StartsDirective = std::exchange(StartsLine, false) && Next.is(tok::hash);
    if (StartsDirective) {
      Hash = Spelling.begin();
      Raw.setParsingPreprocessorDirective(true);
    }
    Tokens.push_back({Spelling, StartsDirective, Hash != nullptr});
  }
}

std::vector<RawText::Include> RawText::includes() const {
  std::vector<Include> Found;
  for (ArrayRef<RawToken> Rest = Tokens; Rest.size() > 2; Rest = Rest.drop_front()) {
    const bool IsInclude = Rest[0].StartsDirective && Rest[1].Text == "include";
    if (!IsInclude && Rest[0].Text != "__has_include") continue;
    const char *Open = Rest[2].Text.begin();
    const bool IsQuoted = *Open == '"';
    if (IsQuoted || *Open == '<')
      Found.push_back({{Open + 1, std::strcspn(Open + 1, IsQuoted ? "\"\n" : ">\n")}, IsQuoted});
  }
  return Found;
}

} // namespace movenext
