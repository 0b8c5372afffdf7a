#include "Waiting.h"

#include "Library.h"
#include "Program.h"

namespace movenext {
using namespace clang;

/// The variable that the node names, or null for `this`.
static std::optional<const ValueDecl *> variableAt(const Stmt *Node) {
  if (isa<CXXThisExpr>(Node)) return nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(Node);
  if (Name && isa<VarDecl, BindingDecl>(Name->getDecl())) return Name->getDecl();
  return {};
}

/// Tests the class's bases and members, or for one of the standard library, its type arguments.
static bool anyPart(const CXXRecordDecl &Class, llvm::function_ref<bool(QualType)> Test) {
  if (!isIn(Library::Std, Class))
    return llvm::any_of(Class.bases(), [&](const auto &Base) { return Test(Base.getType()); }) ||
           llvm::any_of(Class.fields(), [&](const auto *Field) { return Test(Field->getType()); });
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  const auto IsMatch = [&](const TemplateArgument &Argument) {
    return Argument.getKind() == TemplateArgument::Type && Test(Argument.getAsType());
  };
  return Instance && llvm::any_of(Instance->getTemplateArgs().asArray(), [&](const auto &Argument) {
           return Argument.getKind() == TemplateArgument::Pack
                      ? llvm::any_of(Argument.pack_elements(), IsMatch)
                      : IsMatch(Argument);
         });
}

bool Waiting::anyNode(const Body &Function, Answers &Known,
                      llvm::function_ref<bool(const Stmt &)> Test) {
  // A recursive call finds the answer false meanwhile.
  if (!Known.try_emplace(&Function, false).second) return Known[&Function];
  const bool Found = llvm::any_of(Function.Nodes, [&](const Stmt *Node) { return Test(*Node); });
  return Known[&Function] = Found;
}

bool Waiting::mayWait(const Body &In, const Stmt &Node) {
  if (const Expr *Operand = In.awaited(Node))
    return !calls(&bare(*Operand), Library::Runtime, {"delay", "emit", "yield_return"}) &&
           llvm::any_of(In.nodesIn(*Operand), variableAt);
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (!Call) return false;
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee) return true;
  if (isIn(Library::Runtime, *Callee))
    return isa<CXXMethodDecl>(Callee) && !addsToCollection(Call) &&
           !isNamed(Callee, {"forget", "detach", "token", "get_task"}) && !isAssignment(Call);
  if (P.AST.getSourceManager().isInSystemHeader(Callee->getLocation()))
    return Callee->getOverloadedOperator() == OO_Call ||
           isNamed(Callee, {"wait", "wait_for", "wait_until", "join", "acquire", "run", "poll",
                            "arrive_and_wait"}) ||
           (isNamed(Callee, {"get"}) && objectArgument(*Call) &&
            isClass(objectArgument(*Call)->getType(), Library::Std, {"future", "shared_future"}));
  if (isTask(Call->getType()) || P.isAsync(*Callee)) return false;
  const Body *Definition = P.bodyOf(Callee);
  return !Definition || anyNode(*Definition, Waiters,
                                [&](const Stmt &Inner) { return mayWait(*Definition, Inner); });
}

bool Waiting::takesTime(const Body &In, const Stmt &Node) {
  if (In.awaited(Node) || mayWait(In, Node)) return true;
  const FunctionDecl *Callee = nullptr;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Node))
    Callee = Construct->getConstructor();
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (Call) Callee = Call->getDirectCallee();
  if (!Callee || Callee->isDefaulted() || isIn(Library::Runtime, *Callee)) return false;
  // A task that is only started holds nothing up.
  if (Call && (isTask(Call->getType()) || P.isAsync(*Callee))) return false;
  // The standard library's iterators are in a namespace with a reserved name.
  const auto *Home = dyn_cast<NamespaceDecl>(Callee->getEnclosingNamespaceContext());
  if (isIn(Library::Std, *Callee) || Callee->isExternC() ||
      (Home && Home->getName().starts_with("__"))) {
    const StringRef Name = Callee->getIdentifier() ? Callee->getName() : "";
    const auto IsClosure = [](const Expr *Argument) {
      return closureOperator(Argument->getType());
    };
    return (Call && llvm::any_of(Call->arguments(), IsClosure)) ||
           llvm::any_of(NameList{"sleep", "wait", "join", "lock", "yield", "poll", "select"},
                        [&](StringRef Word) { return Name.contains(Word); });
  }
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const Body *Definition = Method && Method->isVirtual() ? nullptr : P.bodyOf(Callee);
  return !Definition || anyNode(*Definition, Sleepers,
                                [&](const Stmt &Inner) { return takesTime(*Definition, Inner); });
}

bool Waiting::destructorMayWait(const CXXRecordDecl &Class) {
  const CXXDestructorDecl *Destructor = Class.getDestructor();
  if (!Destructor || !Destructor->isUserProvided()) return false;
  const Body *Definition = P.bodyOf(Destructor);
  return !Definition || anyNode(*Definition, Sleepers,
                                [&](const Stmt &Inner) { return takesTime(*Definition, Inner); });
}

bool Waiting::endMayWait(QualType Type) {
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !(Class = Class->getDefinition()) || Class->hasTrivialDestructor()) return false;
  if (isIn(Library::Runtime, *Class))
    return isNamed(Class, {"event_loop", "thread_pool", "asio_scheduler", "scheduler_scope",
                           "channel", "task_source"});
  if (isClass(Type, Library::Std, {"jthread", "future", "shared_future"})) return true;
  if (!Endings.try_emplace(Class, false).second) return Endings[Class];
  const bool Waits = (!isIn(Library::Std, *Class) && destructorMayWait(*Class)) ||
                     anyPart(*Class, [&](QualType Part) { return endMayWait(Part); });
  return Endings[Class] = Waits;
}

bool Waiting::pauses(const CallExpr &Call) {
  const FunctionDecl *Callee = invocationOf(Call).Callee;
  if (!Callee) return false;
  if (isIn(Library::Runtime, *Callee))
    return isNamed(Callee, {"delay", "yield", "run", "switch_to", "from_callback"});
  if (!isTask(Call.getType()) && !P.isAsync(*Callee)) return false;
  const Body *Definition = P.bodyOf(Callee);
  return !Definition || anyNode(*Definition, Pausers, [&](const Stmt &Node) {
    const auto *Inner = dyn_cast<CallExpr>(&Node);
    return Inner && pauses(*Inner);
  });
}

/// Whether a value of the type can be more than data. That is assumed of whatever lies too deep.
static bool canSignal(QualType Type, unsigned Depth = 0) {
  if (Depth == 4 || Type->isBooleanType()) return true;
  if (Type->isPointerType() || Type->isReferenceType())
    return canSignal(Type->getPointeeType(), Depth + 1);
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class) return Type->isFunctionType();
  if (isClass(Type, Library::Std, {"basic_string", "basic_string_view", "duration", "allocator"}))
    return false;
  const bool IsPlainHolder =
      isIn(Library::Std, *Class)
          ? isNamed(Class, {"vector", "array", "deque", "list", "optional", "unique_ptr",
                            "default_delete", "shared_ptr", "pair", "tuple", "span"})
          : Class->hasDefinition() && !Class->isPolymorphic() && !isIn(Library::Runtime, *Class);
  return !IsPlainHolder ||
         anyPart(*Class, [&](QualType Part) { return canSignal(Part, Depth + 1); });
}

Signals::Signals(const Body &In, const Expr &Start, const Body *Borrower) : In(In) {
  for (const Stmt *Node : In.nodesIn(Start))
    if (const auto Var = variableAt(Node)) Shared.insert(*Var);
  for (const Stmt *Node : Borrower ? ArrayRef(Borrower->Nodes) : ArrayRef<const Stmt *>())
    if (const auto Var = variableAt(Node); Var && *Var && !Borrower->owns(**Var))
      Shared.insert(*Var);
  // Once up to a token's source, and once down to what else that gave.
  addRelatives();
  addRelatives();
}

void Signals::addRelatives() {
  for (const VarDecl *Var : In.Locals) {
    const Expr *Init = Var->getInit();
    if (!Init || !canSignal(Var->getType())) continue;
    // Another task that borrows the same things says nothing about this one.
    const auto *Call = dyn_cast<CallExpr>(&bare(*Init));
    if (Call && isTask(Call->getType()) && !objectArgument(*Call)) continue;
    if (appearIn(*Init)) Shared.insert(Var);
    if (!Shared.contains(Var)) continue;
    for (const Stmt *Node : In.nodesIn(*Init))
      if (const auto Source = variableAt(Node)) Shared.insert(*Source);
  }
}

bool Signals::isSignal(const Stmt *Node) const {
  const auto Var = variableAt(Node);
  return Var && Shared.contains(*Var) && canSignal(cast<Expr>(Node)->getType());
}

bool Signals::appearIn(const Stmt &Node) const {
  return llvm::any_of(In.nodesIn(Node), [&](const Stmt *Part) { return isSignal(Part); });
}

bool Signals::arePolledBy(const Stmt &Node) const {
  const auto Var = variableAt(&Node);
  if (!Var ||
      (!Shared.contains(*Var) && !isClass(cast<Expr>(Node).getType(), Library::Std, {"atomic"})))
    return false;
  const Stmt *Part = &Node;
  while (isa_and_nonnull<Expr>(In.parent(*Part))) Part = In.parent(*Part);
  const auto *While = dyn_cast_or_null<WhileStmt>(In.parent(*Part));
  const auto *Do = dyn_cast_or_null<DoStmt>(In.parent(*Part));
  return (While && While->getCond() == Part) || (Do && Do->getCond() == Part);
}

} // namespace movenext
