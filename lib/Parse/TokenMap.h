#pragma once

#include "MacroCalls.h"
#include "Pragmas.h"
#include "Syntax.h"
#include "movenext/IR/Function.h"

namespace movenext {

/// Records the main file's tokens and directives during the parse, and then finds the token that an
/// AST location refers to.
class TokenMap {
public:
  struct Directive {
    enum Kind : unsigned char { If, Else, Endif, Definition, Include, Counter } Kind;
    unsigned Offset;
    bool IsTaken = false; ///< If and Else, which covers `#elif`.
  };

  TokenMap(clang::Preprocessor &PP, ir::Unit &Output);
  /// Call when the parse is over.
  void finish();

  ir::TokenIndex at(clang::SourceLocation Loc) const;
  ir::TokenRange range(clang::SourceRange Range) const {
    return {at(Range.getBegin()), at(Range.getEnd())};
  }
  clang::SourceLocation location(ir::TokenIndex Index) const { return Locations[Index]; }
  bool isInMainFile(clang::SourceLocation Loc) const;

  /// In source order.
  std::vector<ir::TokenIndex> Awaits, AsyncAttributes, FinallyAttributes;
  std::vector<Directive> Directives;
  size_t AsyncAttributesInHeaders = 0;

private:
  class Callbacks;
  void record(const clang::Token &Tok, TokenRewriter::Role Role);
  unsigned offsetOf(clang::SourceLocation Loc) const {
    return SM.getFileOffset(SM.getExpansionLoc(Loc));
  }
  unsigned endOf(clang::SourceLocation LastToken) const;

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  ir::Unit &Output;
  TokenRewriter Rewriter;
  PragmaWatcher Pragmas;
  MacroCallFinder MacroCalls{SM};
  std::vector<clang::SourceLocation> Locations;
  llvm::DenseMap<clang::SourceLocation, ir::TokenIndex> Indices;
  /// Where the macro invocations begin that use `__COUNTER__` or `#pragma pack`.
  llvm::DenseSet<unsigned> Unrepeatable;
};

} // namespace movenext
