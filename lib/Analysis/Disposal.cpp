#include "Disposal.h"

#include "Expressions.h"
#include "Types.h"

#include "clang/Sema/Lookup.h"

namespace movenext {
using namespace clang;

bool isDisposable(Sema &S, QualType Type) {
  CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isInvalidDecl()) return false;
  LookupResult Found(S, &S.Context.Idents.get("dispose_async"), Class->getLocation(),
                     Sema::LookupMemberName);
  Found.suppressDiagnostics();
  S.LookupQualifiedName(Found, Class->getDefinition());
  for (auto Member = Found.begin(); Member != Found.end(); ++Member)
    if (Member.getAccess() == AS_public && !isa<TypeDecl>(*Member)) return true;
  return false;
}

bool mayBeDisposed(const VarDecl &Var) {
  return Var.hasLocalStorage() && !Var.isConstexpr() && !Var.isInitCapture() && !Var.isImplicit() &&
         !Var.isInvalidDecl() && !Var.getType().getNonPackExpansionType()->isReferenceType();
}

static bool hasOpenType(const VarDecl &Var) {
  return Var.getType()->isDependentType() || Var.getType()->isUndeducedType();
}

/// Whether some instantiation could give the dependent type such a member.
static bool mayTurnDisposable(QualType Type) {
  const clang::Type &Element =
      *Type.getNonPackExpansionType().getCanonicalType()->getBaseElementTypeUnsafe();
  if (isa<PointerType, MemberPointerType, EnumType>(Element)) return false;
  const NamedDecl *Class = Element.getAsCXXRecordDecl();
  if (const auto *Closure = dyn_cast_or_null<CXXRecordDecl>(Class); Closure && Closure->isLambda())
    return false;
  if (const auto *Instance = dyn_cast<TemplateSpecializationType>(&Element))
    Class = Instance->getTemplateName().getAsTemplateDecl();
  if (const auto *Deduced = dyn_cast<DeducedTemplateSpecializationType>(&Element))
    Class = Deduced->getTemplateName().getAsTemplateDecl();
  if (!Class || isa<TemplateTemplateParmDecl>(Class)) return true;
  // A user may specialise any other template.
  return !isInStd(*Class) && !isRuntimeType(QualType(&Element, 0), "task");
}

/// As far as a template shows it.
static QualType apparentType(const VarDecl &Var) {
  if (!hasOpenType(Var)) return Var.getType();
  const AutoType *Auto = Var.getType()->getAs<AutoType>();
  const Expr *Init = Auto && Var.getInit() ? writtenCore(Var.getInit()) : nullptr;
  const bool HasTypeOfInit =
      isa_and_nonnull<LambdaExpr, CXXUnresolvedConstructExpr, ExplicitCastExpr, CXXNewExpr>(Init);
  return HasTypeOfInit ? Init->getType() : Var.getType();
}

bool mayTurnDisposable(const VarDecl &Var) {
  return mayBeDisposed(Var) && hasOpenType(Var) && mayTurnDisposable(apparentType(Var));
}

static bool isAwaited(QualType Type) {
  return isRuntimeType(Type, "channel") || isRuntimeType(Type, "task_source");
}

/// Whether its destructor ends such an object. A standard class owns those of its template
/// arguments, unless it shares them.
static bool holdsAwaited(QualType Type, llvm::SmallPtrSetImpl<const CXXRecordDecl *> &Seen) {
  const QualType Element(Type->getBaseElementTypeUnsafe(), 0);
  if (isAwaited(Element)) return true;
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || isInRuntime(*Class) || !Seen.insert(Class).second)
    return false;
  if (!hasDestructor(Element) || isStdClass(Element, {"shared_ptr", "weak_ptr"})) return false;
  const auto Holds = [&](QualType Part) { return holdsAwaited(Part, Seen); };
  return isInStd(*Class) ? llvm::any_of(typeArgumentsOf(*Class), Holds)
                         : llvm::any_of(partsOf(*Class), Holds);
}

static enum ir::Variable::Kind kindOf(QualType Type) {
  using Kind = enum ir::Variable::Kind;
  const QualType Element(Type->getBaseElementTypeUnsafe(), 0);
  if (isRuntimeType(Element, "task_group")) return Kind::Group;
  if (isAwaited(Element)) return Kind::Awaited;
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition()) return Kind::Other;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (kindOf(Base.getType()) == Kind::Group) return Kind::Group;
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Seen;
  return holdsAwaited(Element, Seen) ? Kind::Holder : Kind::Other;
}

enum ir::Variable::Kind kindOf(const VarDecl &Written, llvm::ArrayRef<const VarDecl *> Instances) {
  using Kind = enum ir::Variable::Kind;
  if (!mayBeDisposed(Written)) return Kind::Other;
  Kind Highest = kindOf(apparentType(Written));
  bool CanBeNamed = !Written.isParameterPack();
  for (const VarDecl *Instance : Instances) {
    CanBeNamed &= !Instance->getType()->isReferenceType();
    Highest = std::max(Highest, kindOf(Instance->getType()));
  }
  if (CanBeNamed) return Highest;
  return Highest == Kind::Awaited || Highest == Kind::Holder ? Kind::Holder : Kind::Other;
}

DisposalFinder::DisposalFinder(const Definition &Function) : C(Function) {
  if (!C.Decl.isTemplated()) return;
  struct Collector : ConstDynamicRecursiveASTVisitor {
    std::vector<const VarDecl *> Found;
    bool VisitVarDecl(const VarDecl *Var) override {
      Found.push_back(Var);
      return true;
    }
  } Variables;
  for (const FunctionDecl *Instance : C.Instances) {
    llvm::append_range(Variables.Found, Instance->parameters());
    Variables.TraverseStmt(writtenBody(*Instance));
  }
  for (const VarDecl *Var : Variables.Found) {
    Tally &Seen = Instances[Var->getLocation()];
    (mayBeDisposed(*Var) && isDisposable(C.File.Sema, Var->getType()) ? Seen.Has : Seen.Lacks) =
        true;
  }
}

ir::TokenRange DisposalFinder::scopeOf(const VarDecl &Var, const Stmt *Owner) const {
  if (!Owner) return C.BodyRange;
  const ir::TokenRange Whole = C.range(*Owner);
  // `break` and `continue` go to a loop's first token, and so leave what each round declares.
  const auto *For = dyn_cast<ForStmt>(Owner);
  const auto *Each = dyn_cast<CXXForRangeStmt>(Owner);
  if (Each && Each->getLoopVariable() == &Var) return C.range(*Each->getBody());
  const Stmt *Body = nullptr;
  if (For) Body = For->getBody();
  if (Each) Body = Each->getBody();
  if (const auto *Switch = dyn_cast<SwitchStmt>(Owner)) Body = Switch->getBody();
  const ir::TokenIndex Name = C.at(Var.getLocation());
  const bool SurroundsOwner =
      Body && Name < C.range(*Body).First && !(For && For->getConditionVariable() == &Var);
  return {SurroundsOwner ? Whole.First : Name, Whole.Last};
}

std::optional<Disposal> DisposalFinder::find(const VarDecl &Var, const Stmt *Owner) const {
  if (!mayBeDisposed(Var)) return std::nullopt;
  const auto With = [&](enum Disposal::Reach Reach) {
    return std::optional(Disposal{&Var, scopeOf(Var, Owner), Reach});
  };
  if (!hasOpenType(Var))
    return isDisposable(C.File.Sema, Var.getType()) ? With(Disposal::All) : std::nullopt;
  if (isRuntimeType(Var.getType(), "stream")) return With(Disposal::All);
  const Tally Seen = Instances.lookup(Var.getLocation());
  if (Seen.Has)
    return With(Seen.Lacks || C.File.IsHeader || Var.isParameterPack() ? Disposal::Some
                                                                       : Disposal::All);
  return C.File.IsHeader && mayTurnDisposable(Var) ? With(Disposal::Unseen) : std::nullopt;
}

} // namespace movenext
