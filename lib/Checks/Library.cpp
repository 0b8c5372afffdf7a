#include "Library.h"

#include "Analysis/Types.h"

namespace movenext {
using namespace clang;

/// Whether the file has specialised `builder_traits` for the class, and awaits on it can pause.
static bool isUsersTask(const CXXRecordDecl &Class) {
  if (!findMethod(&Class, "get_awaiter") && !findMethod(&Class, "on_completed")) return false;
  const ASTContext &AST = Class.getASTContext();
  ClassTemplateDecl *Traits = findRuntimeTemplate(AST, "builder_traits");
  if (!Traits) return false;
  void *Position = nullptr;
  const TemplateArgument Key[] = {QualType(AST.getCanonicalTagType(&Class)), QualType(AST.VoidTy)};
  const CXXRecordDecl *Found = Traits->findSpecialization(Key, Position);
  return Found && Found->hasDefinition() && Found->hasMemberName(&AST.Idents.get("builder"));
}

bool isTask(QualType Type) {
  const CXXRecordDecl *Class = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (!Class || isInStd(*Class)) return false;
  return isClass(Type, Library::Runtime, {"task", "shared_task"}) || isCold(Type) ||
         isUsersTask(*Class);
}

bool isCold(QualType Type) { return isClass(Type, Library::Runtime, {"lazy_task", "stream"}); }

bool isView(QualType Type) {
  return Type->isPointerType() ||
         isClass(Type, Library::Std,
                 {"basic_string_view", "span", "initializer_list", "reference_wrapper"});
}

bool isReadyTask(const Expr &E) {
  return calls(&bare(E), Library::Runtime,
               {"from_result", "from_exception", "from_canceled", "completed_task"});
}

bool addsToCollection(const Stmt *Node) {
  return isa_and_nonnull<CXXMemberCallExpr>(Node) &&
         (calls(Node, Library::Runtime, {"add"}) ||
          calls(Node, Library::Std,
                {"push_back", "emplace_back", "push_front", "emplace_front", "push", "emplace",
                 "try_emplace", "insert_or_assign", "insert"}));
}

bool isAssignment(const Stmt *Node) {
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(Node);
  return Call && Call->getOperator() == OO_Equal;
}

bool storesTask(const CallExpr &Call) {
  const Expr *Object = objectArgument(Call);
  return addsToCollection(&Call) ||
         (Object && isAssignment(&Call) &&
          (isTask(Object->getType()) || isIn(Library::Std, *Call.getCalleeDecl())));
}

bool isLoop(const Stmt *Node) {
  return isa_and_nonnull<WhileStmt, DoStmt, ForStmt, CXXForRangeStmt>(Node);
}

Invocation invocationOf(const CallExpr &Call) {
  const Invocation Plain{Call.getDirectCallee(), objectArgument(Call), arguments(Call)};
  if (!calls(&Call, Library::Std, {"invoke"}) || Plain.Arguments.empty()) return Plain;
  const Expr *Function = Plain.Arguments.front();
  const ArrayRef<const Expr *> Rest = Plain.Arguments.drop_front();
  if (const CXXMethodDecl *Lambda = closureOperator(Function->getType()))
    return Lambda->isTemplated() ? Plain : Invocation{Lambda, Function, Rest, true};
  if (const auto *Address = dyn_cast<UnaryOperator>(&bare(*Function)))
    Function = Address->getSubExpr();
  const auto *Name = dyn_cast<DeclRefExpr>(&bare(*Function));
  const auto *Callee = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Method && Method->isImplicitObjectMemberFunction() && !Rest.empty())
    return {Method, Rest.front(), Rest.drop_front(), true};
  return Callee ? Invocation{Callee, nullptr, Rest, true} : Plain;
}

const Expr &bare(const Expr &E) {
  const Expr *Inner = E.IgnoreImplicit()->IgnoreParens();
  return Inner == &E ? *Inner : bare(*Inner);
}

/// The expression of which this one is a part, an element or a copy.
static const Expr *wholeOf(const Expr &E) {
  if (const auto *Member = dyn_cast<MemberExpr>(&E)) return Member->getBase();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) return Element->getBase();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E)) return Unary->getSubExpr();
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(&E))
    return Copy->getConstructor()->isCopyOrMoveConstructor() ? Copy->getArg(0) : nullptr;
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (calls(Call, Library::Std, {"move", "forward", "as_const", "get"}) && Call->getNumArgs() == 1)
    return Call->getArg(0);
  return Call ? objectArgument(*Call) : nullptr;
}

const ValueDecl *baseVariable(const Expr &E) {
  const Expr &Core = bare(E);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Core)) {
    const auto *Binding = dyn_cast<BindingDecl>(Name->getDecl());
    return Binding ? Binding->getDecomposedDecl() : dyn_cast<VarDecl>(Name->getDecl());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(&Core);
      Member && isa<CXXThisExpr>(bare(*Member->getBase())))
    return dyn_cast<FieldDecl>(Member->getMemberDecl());
  const Expr *Whole = wholeOf(Core);
  return Whole ? baseVariable(*Whole) : nullptr;
}

const CXXMethodDecl *closureOperator(QualType Type) {
  const CXXRecordDecl *Class = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return Class && Class->isLambda() ? Class->getLambdaCallOperator() : nullptr;
}

bool isCallable(QualType Type) {
  return closureOperator(Type) || isClass(Type, Library::Std, {"function", "move_only_function"});
}

std::optional<LambdaCaptureKind> captureOf(const FunctionDecl &Function, const ValueDecl *Var) {
  const auto *Closure = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
  if (!Closure || !Closure->isLambda()) return {};
  for (const LambdaCapture &Capture : Closure->captures())
    if (Var ? Capture.capturesVariable() && Capture.getCapturedVar() == Var
            : Capture.capturesThis())
      return Capture.getCaptureKind();
  return {};
}

const CXXMethodDecl *findMethod(const CXXRecordDecl *Class, StringRef Name) {
  if (!Class || !(Class = Class->getDefinition())) return nullptr;
  for (const NamedDecl *Member : Class->lookup(&Class->getASTContext().Idents.get(Name)))
    if (const auto *Method =
            dyn_cast_or_null<CXXMethodDecl>(Member->getUnderlyingDecl()->getAsFunction()))
      return Method;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXMethodDecl *Method = findMethod(Base.getType()->getAsCXXRecordDecl(), Name))
      return Method;
  return nullptr;
}

QualType firstTypeArgument(QualType Type) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl());
  if (!Class || Class->getTemplateArgs().size() == 0) return {};
  const TemplateArgument *First = &Class->getTemplateArgs()[0];
  if (First->getKind() == TemplateArgument::Pack && First->pack_size()) First = First->pack_begin();
  return First->getKind() == TemplateArgument::Type ? First->getAsType() : QualType();
}

QualType carriedBy(QualType Type) {
  return isClass(Type, Library::Runtime, {"task", "lazy_task", "stream"}) ? firstTypeArgument(Type)
                                                                          : QualType();
}

} // namespace movenext
