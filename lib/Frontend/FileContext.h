#pragma once

#include "Addresses.h"
#include "TokenMap.h"

namespace movenext {

/// What the builders of all functions in a file share.
struct FileContext {
  FileContext(clang::Sema &Sema, const TokenMap &Tokens, ir::Unit &Unit, bool IsHeader)
      : AST(Sema.Context), Sema(Sema), Tokens(Tokens), Unit(Unit), IsHeader(IsHeader) {}

  clang::ASTContext &AST;
  clang::Sema &Sema;
  const TokenMap &Tokens;
  ir::Unit &Unit;
  /// A header's templates may be instantiated in files that the tool does not see.
  bool IsHeader;
  bool FindsFlow = false;
  Addresses Places{Sema};

  /// Both are keyed by the first token of a function's body, which its instantiations share.
  llvm::DenseMap<ir::TokenIndex, ir::Function *> Functions;
  llvm::DenseMap<ir::TokenIndex, std::vector<const clang::FunctionDecl *>> Instantiations;
  /// The `await` and `finally` tokens that belong to some async function.
  llvm::DenseSet<ir::TokenIndex> Claimed;
  /// Each place where a lambda names one element of a pack; see ElementLambdas.cpp.
  struct Element {
    std::string Name;
    ir::Text Pack;
  };
  llvm::DenseMap<ir::TokenIndex, Element> Elements;
  /// Names that companion functions have taken.
  ir::Names Globals;
  /// Where errors were found before building. The tree of a function with one may lack parts.
  std::set<ir::TokenIndex> Faults;
  /// A token, often the key, of each function that an error has left unfit to build.
  std::set<ir::TokenIndex> Broken;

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

/// The body as it was written, without the coroutine that Clang wraps around it.
const clang::Stmt *writtenBody(const clang::FunctionDecl &Function);

/// Whether the type is a specialisation of the class template `movenext::Name`.
bool isRuntimeType(clang::QualType Type, llvm::StringRef Name);

/// Builds the unit's functions and regions. A function that cannot be built has no body.
void buildUnit(FileContext &File, llvm::ArrayRef<AsyncMark> Marks,
               llvm::ArrayRef<const clang::FunctionDecl *> Instantiated);

} // namespace movenext
