#pragma once

#include "Body.h"
#include "FindingLog.h"
#include "Outline.h"

namespace movenext {

class Loans;

/// What every check is given: the functions of the file, and the way to report on them.
class Program {
public:
  Program(AnalysedFile &File, FindingLog &Findings);
  ~Program();

  AnalysedFile &File;
  clang::ASTContext &AST;
  FindingLog &Findings;
  const Outline Parts;
  /// The functions and lambdas that the main file defines, and their instantiations.
  std::vector<const Body *> Bodies;
  /// The tokens of each default argument.
  std::vector<ir::TokenRange> DefaultArguments;

  /// Whether the definition carries `[[async]]`, or with none in sight, a declaration does.
  bool isAsync(const clang::FunctionDecl &Function) const;
  /// Null unless the function is defined in the main file, or is async. The parse may have skipped
  /// any other body, and no check's answer should depend on whether it did.
  const Body *bodyOf(const clang::FunctionDecl *Function);
  /// Checks each of `Bodies` but the templates whose instantiations are there too.
  void forEachBody(llvm::function_ref<void(const Body &)> Check);
  /// Checks what the file has made of the async templates of its headers.
  void forEachHeaderInstance(llvm::function_ref<void(const Body &)> Check);
  /// The innermost function whose body is written around the token, or null.
  const Body *bodyAround(ir::TokenIndex Token) { return bodyOf(Parts.at(Token).Function); }
  ir::TokenRange tokensOf(const Body &Function) const;
  /// Whether Clang or an earlier check found an error in the function, so that parts of it may be
  /// missing from the tree.
  bool isFaulty(const Body &Function) const { return File.hasFault(tokensOf(Function)); }
  Loans &loans() { return *Lent; }

  /// An error in the use of the language.
  Finding &refuse(clang::SourceLocation Where, const llvm::Twine &Text);
  Finding &error(clang::SourceLocation Where, const llvm::Twine &Text);
  Finding &warn(Warning Name, clang::SourceLocation Where, const llvm::Twine &Text);

  std::string quoted(clang::QualType Type) const;
  /// The location just after the last token of the range.
  clang::SourceLocation endOf(clang::SourceRange Range) const;

private:
  void check(const Body &Function, llvm::function_ref<void(const Body &)> Check);

  /// Where each marked function is named. Its instantiations have the same location.
  llvm::DenseSet<clang::SourceLocation> AsyncNames;
  llvm::DenseSet<clang::SourceLocation> InstantiatedBodies;
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<Body>> Indexed;
  std::unique_ptr<Loans> Lent;
};

/// `'name'`, or a few words for a lambda.
std::string quoted(const clang::NamedDecl &Named);

} // namespace movenext
