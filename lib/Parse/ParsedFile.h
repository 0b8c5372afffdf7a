#pragma once

#include "TokenMap.h"

namespace movenext {

/// The input as Clang has read it.
struct ParsedFile {
  clang::ASTContext &AST;
  clang::Sema &Sema;
  const TokenMap &Tokens;
  ir::Unit &Unit;
  /// A header's templates may be instantiated in files that the tool does not see.
  bool IsHeader;
  const std::vector<AsyncMark> &Marks;
  /// The instantiations of function templates, but for the plain ones of system headers.
  const std::vector<const clang::FunctionDecl *> &Instantiated;

  /// Where errors were found before building. The tree of a function with one may lack parts.
  std::set<ir::TokenIndex> Faults = {};
  /// A token, often the key, of each function that an error has left unfit to build.
  std::set<ir::TokenIndex> Broken = {};

  void error(ir::TokenIndex Where, const llvm::Twine &Message) const;
  /// The key of a function that is defined in the main file, or NoToken.
  ir::TokenIndex keyOf(const clang::FunctionDecl &Function) const;
  /// The brackets and contents of the attribute list that holds the token.
  ir::TokenRange attributeList(ir::TokenIndex Name) const;
  /// Steps back over any `[[...]]` that ends just before the token.
  ir::TokenIndex withAttributes(ir::TokenIndex First) const;
  /// The `[[finally]]` in front of a statement, or NoToken.
  ir::TokenIndex finallyOf(const clang::Stmt &Statement) const;
  bool hasFault(ir::TokenRange Range) const;
  bool isBroken(ir::TokenRange Range) const;
};

/// Whether the standard library itself declares it. A user's specialisation in `std` does not
/// count.
bool isInStd(const clang::Decl &D);

/// Whether it is `main`, even under -ffreestanding, where Clang takes that for any other function.
bool isMain(const clang::FunctionDecl &Function);

/// The body as it was written, without the coroutine that Clang wraps around it.
const clang::Stmt *writtenBody(const clang::FunctionDecl &Function);

} // namespace movenext
