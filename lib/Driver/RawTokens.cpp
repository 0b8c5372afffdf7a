#include "RawTokens.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/TargetParser/Triple.h"

namespace movenext::driver {

std::vector<RawToken> rawTokens(llvm::StringRef Text) {
  clang::LangOptions Language;
  std::vector<std::string> Includes;
  clang::LangOptions::setLangDefaults(Language, clang::Language::CXX, {}, Includes);
  clang::Lexer Lexer({}, Language, Text.begin(), Text.begin(), Text.end());

  std::vector<RawToken> Tokens;
  bool IsInDirective = false;
  for (clang::Token Next;;) {
    Lexer.LexFromRawLexer(Next);
    if (Next.is(clang::tok::eof)) return Tokens;
    if (Next.isAtStartOfLine()) IsInDirective = Next.is(clang::tok::hash);
    const llvm::StringRef Spelling(Lexer.getBufferLocation() - Next.getLength(), Next.getLength());
    Tokens.push_back({Spelling, Next.isAtStartOfLine(), IsInDirective});
  }
}

} // namespace movenext::driver
