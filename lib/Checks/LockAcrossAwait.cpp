// A lock that belongs to a thread, held at an await. The function may resume on another thread,
// which may not unlock it, and whatever this thread runs meanwhile may try to lock it again.

#include "Checks.h"

namespace movenext {
using namespace clang;
namespace {

/// Whether the type is, or wraps, a mutex of the standard library or the system.
bool belongsToThread(QualType Mutex) {
  if (Mutex.isNull()) return false;
  if (const auto *Alias = Mutex->getAs<TypedefType>();
      Alias && isNamed(Alias->getDecl(), {"pthread_mutex_t", "pthread_rwlock_t"}))
    return true;
  const CXXRecordDecl *Class = Mutex->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition()) return false;
  if (isIn(Library::Std, *Class))
    return Class->getIdentifier() && Class->getName().ends_with("mutex");
  // With a condition variable beside it, a mutex may only guard a lock that any thread can release.
  const auto Signals = [](const FieldDecl *Field) {
    return isClass(Field->getType(), Library::Std,
                   {"condition_variable", "condition_variable_any"});
  };
  return llvm::none_of(Class->fields(), Signals) &&
         (llvm::any_of(Class->bases(),
                       [](auto &Base) { return belongsToThread(Base.getType()); }) ||
          llvm::any_of(Class->fields(),
                       [](auto *Field) { return belongsToThread(Field->getType()); }));
}

bool isThreadsLock(QualType Type) {
  return isClass(Type, Library::Std, {"lock_guard", "unique_lock", "scoped_lock", "shared_lock"}) &&
         belongsToThread(firstTypeArgument(Type));
}

bool masksInterrupts(const VarDecl &Lock) {
  return isClass(Lock.getType(), Library::Runtime, {"interrupt_lock"});
}

/// The construction or call that makes the lock, if that locks it.
const Expr *initialAcquisition(const VarDecl &Lock) {
  const Expr *Init = &bare(*Lock.getInit());
  if (const auto *Cast = dyn_cast<CastExpr>(Init)) Init = &bare(*Cast->getSubExpr());
  const auto *Construct = dyn_cast<CXXConstructExpr>(Init);
  if (!Construct || masksInterrupts(Lock)) return Init;
  const bool IsDeferred = Construct->getNumArgs() > 1 &&
                          isClass(Construct->getArg(1)->getType(), Library::Std, {"defer_lock_t"});
  const bool MayBeEmpty =
      !Construct->getNumArgs() || Construct->getConstructor()->isMoveConstructor();
  return IsDeferred || MayBeEmpty ? nullptr : Init;
}

class LockCheck {
public:
  LockCheck(Program &P, const Body &Function, const VarDecl &Lock)
      : P(P), Function(Function), Lock(Lock), Scope(Function.scope(Lock)) {}

  void run() {
    const Expr *Initial = initialAcquisition(Lock);
    if (Initial) Acquisitions.push_back(Initial);
    for (const DeclRefExpr *Use : Function.uses(Lock)) {
      const Stmt *Consumer = Function.consumer(*Use);
      if (calls(Consumer, Library::Std, {"lock"}))
        Acquisitions.push_back(Consumer);
      else if (!calls(Consumer, Library::Std, {"wait", "wait_for", "wait_until"}) &&
               !isa<CStyleCastExpr, CXXStaticCastExpr>(Consumer))
        Doubts.insert(Use);
    }
    // An exception might come before or after the release.
    const Flow &Paths = Function.flow(/*FollowsExceptions=*/Doubts.empty());
    const Stmt *First = nullptr;
    llvm::SmallPtrSet<const Stmt *, 16> Holding(llvm::from_range, Acquisitions);
    Paths.walk(Acquisitions, [&](const Stmt &Node) {
      if (Function.isOutside(Node, Lock) || mayRelease(Node)) return false;
      Holding.insert(&Node);
      if (!Function.awaited(Node) || !Scope.contains(Function.span(Node))) return true;
      if (!First || Function.span(Node).Begin < Function.span(*First).Begin) First = &Node;
      return false;
    });
    if (First && !mayDependOnRelease(*First)) return report(First->getBeginLoc(), "this await");
    for (const VarDecl *Var : Function.Disposed)
      if (isHeldAtEndOf(*Var, Holding))
        return report(Var->getLocation(), "the await of this variable's 'dispose_async()'");
  }

private:
  Program &P;
  const Body &Function;
  const VarDecl &Lock;
  const Body::Span Scope;
  std::vector<const Stmt *> Acquisitions;
  /// The uses after which the lock may no longer be held.
  llvm::DenseSet<const Stmt *> Doubts;

  bool mayRelease(const Stmt &Node) const {
    const auto *Call = dyn_cast<CXXMemberCallExpr>(&Node);
    if (!Call || !isNamed(Call->getDirectCallee(), {"unlock", "unlock_shared"}))
      return Doubts.contains(&Node);
    // The mutex itself, behind the lock's back.
    return !isClass(Call->getObjectType(), Library::Std, {"unique_lock", "shared_lock"});
  }

  /// Whether the path that was found may be one that never runs. It passes by a release, and either
  /// that is in a `[[finally]]`, or a later branch may test the same thing.
  bool mayDependOnRelease(const Stmt &Await) const {
    const unsigned End = Function.span(Await).Begin;
    if (const std::optional<unsigned> CleanUp = Function.cleanedUpAt(Lock);
        CleanUp && *CleanUp <= End)
      return true;
    bool IsPassed = false;
    for (unsigned Index = Scope.Begin; Index < End; ++Index) {
      const Stmt &Node = *Function.Nodes[Index];
      if (IsPassed && isa<IfStmt, SwitchStmt, WhileStmt, ForStmt, ConditionalOperator>(Node))
        return true;
      IsPassed = mayRelease(Node) || (IsPassed && !llvm::is_contained(Acquisitions, &Node));
    }
    return false;
  }

  /// The lock is held at the nodes of `Holding`.
  bool isHeldAtEndOf(const VarDecl &Var, const llvm::SmallPtrSetImpl<const Stmt *> &Holding) const {
    const Body::Span Alive = Function.scope(Var);
    if (Alive.Begin <= Scope.Begin || Alive.End > Scope.End || !Var.getInit() ||
        !Function.waitsAtEndOf(Var))
      return false;
    // From the end of the scope back to the initialiser.
    for (unsigned Index = Alive.End; Index-- > Function.span(*Var.getInit()).Begin;) {
      const Stmt &Node = *Function.Nodes[Index];
      if (mayRelease(Node)) return false;
      if (Holding.contains(&Node)) return !mayDependOnRelease(Node);
    }
    return false;
  }

  void report(SourceLocation Where, const Twine &Await) const {
    P.error(Where, masksInterrupts(Lock)
                       ? quoted(Lock) + " masks interrupts across " + Await.str() +
                             ", so no handler can run meanwhile; end its scope first"
                       : quoted(Lock) + " holds a thread's lock across " + Await.str() +
                             ", and the function may resume on another thread; release it first, "
                             "or use 'movenext::async_mutex'")
        .note(Lock.getLocation(), quoted(Lock) + " is declared here");
  }
};

} // namespace

void checkLockAcrossAwait(Program &P, const Body &Function) {
  if (!Function.IsAsync || (Function.Awaits.empty() && Function.Disposed.empty())) return;
  for (const VarDecl *Var : Function.Locals)
    if (Var->getInit() && (masksInterrupts(*Var) || isThreadsLock(Var->getType())) &&
        !hasLostUse(P, Function, *Var))
      LockCheck(P, Function, *Var).run();
}

} // namespace movenext
