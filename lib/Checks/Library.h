// Recognises the types and calls of the runtime and of the standard library.
#pragma once

#include "Analysis/Calls.h"
#include "Analysis/Names.h"
#include "Analysis/Traits.h"

namespace movenext {

/// Whether the type is a task or a stream: the runtime's, or a user's that has a builder.
bool isTask(clang::QualType Type);
/// Whether it is a task that does nothing until it is awaited.
bool isCold(clang::QualType Type);
/// Whether a value of the type points to objects that it does not own, as a `string_view` does.
bool isView(clang::QualType Type);
/// Whether the expression makes a task that has already finished.
bool isReadyTask(const clang::Expr &E);
/// Whether the node is a call that puts an argument in a container or a `task_group`.
bool addsToCollection(const clang::Stmt *Node);
/// Whether the node is a call of `operator=`.
bool isAssignment(const clang::Stmt *Node);
/// Whether the call keeps a task that it is given in its object: a collection, or another task.
bool storesTask(const clang::CallExpr &Call);
bool isLoop(const clang::Stmt *Node);

/// What a call runs, and with what. For `std::invoke` that is the function which it is given.
struct Invocation {
  const clang::FunctionDecl *Callee;
  const clang::Expr *Object;
  llvm::ArrayRef<const clang::Expr *> Arguments;
  /// The arguments are not yet converted to the parameters' types.
  bool IsForwarded = false;
};
Invocation invocationOf(const clang::CallExpr &Call);

/// Steps over parentheses, and implicit steps other than calls.
const clang::Expr &bare(const clang::Expr &E);
/// The variable or data member that the expression names, or is a part or an element of.
const clang::ValueDecl *baseVariable(const clang::Expr &E);
/// The call operator, if the type is a closure's.
const clang::CXXMethodDecl *closureOperator(clang::QualType Type);
/// Whether it is a closure's type, or a standard wrapper of one.
bool isCallable(clang::QualType Type);
/// How the function, if it is a lambda, captures the variable, or `this` for null.
std::optional<clang::LambdaCaptureKind> captureOf(const clang::FunctionDecl &Function,
                                                  const clang::ValueDecl *Var);
/// The method of that name in the class or in one of its bases, or null.
const clang::CXXMethodDecl *findMethod(const clang::CXXRecordDecl *Class, llvm::StringRef Name);
/// The first template argument of a class, if that is a type.
clang::QualType firstTypeArgument(clang::QualType Type);
/// The `T` of one of the runtime's tasks or streams, or null.
clang::QualType carriedBy(clang::QualType Type);

} // namespace movenext
