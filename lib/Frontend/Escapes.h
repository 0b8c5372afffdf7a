// Whether anything can learn an object's address, and so reach it without naming it.
#pragma once

#include "Clang.h"

namespace movenext {

/// Finds the uses of a variable that cannot leak its address: reading it, writing it, or doing
/// either to a part of it. Parents are shown to it before their children.
class HarmlessUses {
public:
  void visit(const clang::Stmt *S);
  bool isHarmless(const clang::Expr *E) const { return Harmless.contains(E); }
  bool isRead(const clang::Expr *E) const { return Read.contains(E); }

private:
  void inherit(const clang::Expr *Parent, const clang::Expr *Child);
  void read(const clang::Expr *Operand);
  void visitExpr(const clang::Expr *E);
  void visitConversions(const clang::Expr *Outer);

  llvm::DenseSet<const clang::Stmt *> Harmless, Read;
};

/// Whether building the object can tell anyone its address.
bool constructionEscapes(const clang::ASTContext &AST, const clang::Expr *Init);

/// Whether nobody could tell if this awaiter were moved just before `on_completed`.
bool keepsAddressToItself(const clang::ASTContext &AST, const clang::Expr &Awaiter);

} // namespace movenext
