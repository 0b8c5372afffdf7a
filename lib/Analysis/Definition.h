#pragma once

#include "AnalysedFile.h"

namespace movenext {

/// An async function or lambda, as it is written.
struct Definition {
  AnalysedFile &File;
  const clang::FunctionDecl &Decl;
  const clang::LambdaExpr *Lambda;
  ir::TokenIndex Attribute;
  ir::TokenRange Range, BodyRange;
  /// The function itself, or the instantiations of a template.
  std::vector<const clang::FunctionDecl *> Instances;

  const ir::Source &Source = File.Unit.File;
  const clang::Stmt &Body = *writtenBody(Decl);

  ir::TokenIndex at(clang::SourceLocation Loc) const { return File.Tokens.at(Loc); }
  ir::TokenRange range(clang::SourceRange Part) const { return File.Tokens.range(Part); }
  /// The tokens of a statement, with its semicolon.
  ir::TokenRange range(const clang::Stmt &Statement) const;

  /// Whether the expression is an `await`; if so, gives its operand.
  const clang::Expr *awaitOperand(const clang::Expr &E) const {
    return movenext::awaitOperand(E, File.AST);
  }
  /// Whether nothing is known about what the template may be instantiated with.
  bool isOpen() const { return Decl.isTemplated() && (File.IsHeader || Instances.empty()); }
  /// The functions that show all that it may do: its instances, or else the template itself.
  std::vector<const clang::FunctionDecl *> knownBodies() const {
    return isOpen() ? std::vector{&Decl} : Instances;
  }
};

} // namespace movenext
