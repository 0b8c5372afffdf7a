// A variable that holds tasks, which nothing ever looks at: the forgotten await again.

#include "Checks.h"

namespace movenext {
using namespace clang;

/// Whether the use only puts a task in the variable, or makes room for one.
static bool onlyStores(const Body &Function, const DeclRefExpr &Use) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Function.consumer(Use));
  const Expr *Object = Call ? objectArgument(*Call) : nullptr;
  return Object && &bare(*Object) == &Use && Function.isDiscarded(*Call) &&
         (isAssignment(Call) || addsToCollection(Call) || calls(Call, Library::Std, {"reserve"}));
}

void checkUnusedTask(Program &P, const Body &Function) {
  for (const VarDecl *Var : Function.Locals) {
    const Expr *Init = Var->getInit();
    if (!Init || Var->isImplicit() || Var->hasAttr<UnusedAttr>()) continue;
    const QualType Type = Var->getType();
    const bool IsCollection =
        isClass(Type, Library::Std, {"vector", "deque", "list"}) && isTask(firstTypeArgument(Type));
    if (!IsCollection && !isTask(Type)) continue;

    const ArrayRef<const DeclRefExpr *> Uses = Function.uses(*Var);
    const auto *Construct = dyn_cast<CXXConstructExpr>(&bare(*Init));
    if (Uses.empty()) {
      const bool IsEmpty = Construct && !Construct->getConstructor()->isMoveConstructor();
      if (Var->isReferenced() || IsEmpty || isReadyTask(*Init)) continue;
    } else if (P.isFaulty(Function) || Function.Decl.isTemplateInstantiation() ||
               !llvm::all_of(Uses, [&](auto *Use) { return onlyStores(Function, *Use); })) {
      // In the first two cases, the use may be in code that is not in this tree.
      continue;
    }
    const StringRef Effect = isCold(Type) ? "so its function never runs"
                             : IsCollection
                                 ? "so nothing waits for them; await 'movenext::when_all' of them"
                                 : "so nothing waits for it; await it, or call '.forget()'";
    P.warn(Warning::UnusedTask, Var->getLocation(),
           (IsCollection ? "the tasks in " + quoted(*Var) + " are"
                         : "the task " + quoted(*Var) + " is") +
               " never awaited, " + Effect);
  }
}

} // namespace movenext
