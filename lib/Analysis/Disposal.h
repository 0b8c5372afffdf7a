// The variables for which an async function awaits `dispose_async()` when it leaves their scope.
#pragma once

#include "Definition.h"
#include "movenext/IR/Variable.h"

namespace movenext {

/// Whether the type, or that of its elements, is a class with a public member `dispose_async`.
bool isDisposable(clang::Sema &S, clang::QualType Type);

/// Whether the variable is of the kind that an async function disposes of, if its type has the
/// member: a by-value parameter, or an automatic object.
bool mayBeDisposed(const clang::VarDecl &Var);
/// Whether its type depends on a template parameter, and some instantiation could have the member.
bool mayTurnDisposable(const clang::VarDecl &Var);

/// What a variable is to the wait of an abandoned function, by its declaration and those in the
/// function's instantiations.
enum ir::Variable::Kind kindOf(const clang::VarDecl &Written,
                               llvm::ArrayRef<const clang::VarDecl *> Instances);

struct Disposal {
  const clang::VarDecl *Var;
  /// A jump to one of these tokens stays in the variable's scope.
  ir::TokenRange Scope;
  enum Reach : unsigned char {
    All, ///< Of the function's instantiations.
    Some,
    Unseen, ///< None that the header makes itself.
  } Reach;
};

/// Decides for each variable of one function, from all of its instantiations.
class DisposalFinder {
public:
  explicit DisposalFinder(const Definition &Function);

  /// `Owner` is the statement that the variable ends with, and is null for a parameter.
  std::optional<Disposal> find(const clang::VarDecl &Var, const clang::Stmt *Owner) const;

private:
  struct Tally {
    bool Has = false, Lacks = false;
  };

  ir::TokenRange scopeOf(const clang::VarDecl &Var, const clang::Stmt *Owner) const;

  const Definition &C;
  llvm::DenseMap<clang::SourceLocation, Tally> Instances;
};

} // namespace movenext
