#include "HeaderTemplates.h"

#include "Effects.h"
#include "Order.h"
#include "Usage.h"

namespace movenext {
using namespace clang;

/// Whether a call binds no reference to a converted argument, whatever the arguments are.
static bool takesArgumentsAsTheyAre(const NamedDecl *Candidate, bool HasTemplateArguments) {
  const FunctionDecl *Function = Candidate->getUnderlyingDecl()->getAsFunction();
  const FunctionTemplateDecl *Template =
      Function ? Function->getDescribedFunctionTemplate() : nullptr;
  return Function && llvm::all_of(Function->parameters(), [&](const ParmVarDecl *Parameter) {
           const QualType Type = Parameter->getType().getNonPackExpansionType();
           if (!Type->isReferenceType())
             return !Parameter->hasDefaultArg() || Type->isScalarType() || Type->isRecordType();
           const auto *Deduced = Type.getNonReferenceType()->getAs<TemplateTypeParmType>();
           const bool IsDeduced =
               Deduced && Template && !HasTemplateArguments &&
               Deduced->getDepth() == Template->getTemplateParameters()->getDepth();
           return !Parameter->hasDefaultArg() &&
                  (IsDeduced ||
                   (Type->isLValueReferenceType() &&
                    !Type.getNonReferenceType().isConstQualified() && !Type->isDependentType()));
         });
}

bool mayHideTemporary(const Expr &Core) {
  if (!hasDependentPart(Core)) return false;
  if (isa<DeclRefExpr, DependentScopeDeclRefExpr, OverloadExpr, MemberExpr, CXXThisExpr, LambdaExpr,
          PackExpansionExpr, UnaryExprOrTypeTraitExpr>(Core))
    return false;
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(&Core))
    return Member->isArrow() && !Member->isImplicitAccess() &&
           !Member->getBaseType()->isPointerType();
  const auto *Call = dyn_cast<CallExpr>(&Core);
  const auto *Set =
      Call && !isa<CXXOperatorCallExpr>(Call) ? dyn_cast<OverloadExpr>(Call->getCallee()) : nullptr;
  const auto *Lookup = dyn_cast_or_null<UnresolvedLookupExpr>(Set);
  if (!Set || (Lookup && Lookup->requiresADL())) return true;
  return !llvm::all_of(Set->decls(), [&](const NamedDecl *Candidate) {
    return takesArgumentsAsTheyAre(Candidate, Set->hasExplicitTemplateArgs());
  });
}

namespace {

/// Looks at one instantiation.
class HiddenTemporaries {
public:
  HiddenTemporaries(AnalysedFile &File, const FunctionDecl &Instance, const FunctionDecl &Pattern)
      : File(File), Instance(Instance) {
    findUnknown(writtenBody(Pattern));
  }

  /// Returns whether the statement awaits.
  bool visit(const Stmt *Parent, bool IsOutlasted) {
    if (!Parent || isa<LambdaExpr>(Parent)) return false;
    const bool IsAwait = awaitOperand(*Parent, File.AST);
    const bool IsUnknown =
        !IsAwait && Unknown.contains({Parent->getBeginLoc(), Parent->getEndLoc()});
    llvm::SmallVector<const Stmt *, 4> Children = childrenInOrder(*Parent);
    if (const auto *Return = dyn_cast<CoreturnStmt>(Parent)) Children = {returnedValue(*Return)};

    bool Awaits = IsAwait;
    for (const Stmt *Child : llvm::reverse(Children)) {
      const auto *Outer = dyn_cast_or_null<Expr>(Child);
      const bool Outlasted = isa<Expr>(Parent) && (IsOutlasted || Awaits);
      if (Outer && IsUnknown) check(*Outer, *Parent, Outlasted);
      if (Outer && IsUnknown && Awaits) checkMoved(*Outer, *Parent);
      Awaits |= visit(Outer ? writtenCore(Outer) : Child, Outlasted);
    }
    if (Awaits && isa<Expr>(Parent) && IsUnknown && skipsTimelyMember(*cast<Expr>(Parent)))
      refuseSkipped(*Parent);
    return Awaits;
  }

private:
  AnalysedFile &File;
  const FunctionDecl &Instance;
  /// The expressions that the header's lowering knew nothing about.
  llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Unknown;

  void findUnknown(const Stmt *S) {
    if (!S) return;
    if (isa<Expr>(S) && hasDependentPart(*cast<Expr>(S)))
      Unknown.insert({S->getBeginLoc(), S->getEndLoc()});
    for (const Stmt *Child : S->children()) findUnknown(Child);
  }

  void refuseSkipped(const Stmt &Braces) const {
    DiagnosticsEngine &Diags = File.AST.getDiagnostics();
    Diags.Report(Braces.getBeginLoc(),
                 Diags.getCustomDiagID(DiagnosticsEngine::Error,
                                       "in %0, these braces skip a member that a template in a "
                                       "header would build after the await; give it a value here"))
        << &Instance;
  }

  /// The header's lowering keeps such a value across the await, and then moves it.
  void checkMoved(const Expr &Value, const Stmt &Consumer) const {
    const auto Layers = Use{&File.Places, &Instance, &Value, &Consumer}.layers();
    if (!Value.isPRValue() || Layers.back().IsRead ||
        awaitOperand(*writtenCore(&Value), File.AST) || isa<CXXDefaultArgExpr>(Value) ||
        !File.Places.mayGoStale(Value.getType(), &Consumer))
      return;
    DiagnosticsEngine &Diags = File.AST.getDiagnostics();
    Diags.Report(Value.getBeginLoc(),
                 Diags.getCustomDiagID(DiagnosticsEngine::Error,
                                       "in %0, this %1 may hold its own address, and a template in "
                                       "a header would move it; await into a variable first"))
        << &Instance << Value.getType();
  }

  void check(const Expr &Outer, const Stmt &Consumer, bool IsOutlasted) const {
    const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Outer);
    const Use Operand{&File.Places, &Instance, Default ? Default->getExpr() : &Outer, &Consumer};
    const auto Layers = Operand.layers();
    const bool IsWritten =
        !Default && !isa<InitListExpr>(Layers[0].Value) &&
        (!isa<CXXConstructExpr>(Layers[0].Value) || isa<CXXTemporaryObjectExpr>(Layers[0].Value));
    const bool Lasts = Operand.listLasts() || llvm::any_of(llvm::drop_begin(Layers, IsWritten),
                                                           std::mem_fn(&Layer::Lasts));
    if (!(IsOutlasted && Lasts) && llvm::none_of(Layers, std::mem_fn(&Layer::isExtended))) return;
    DiagnosticsEngine &Diags = File.AST.getDiagnostics();
    Diags.Report(Default ? Default->getUsedLocation() : Outer.getBeginLoc(),
                 Diags.getCustomDiagID(
                     DiagnosticsEngine::Error,
                     "in %0, this makes a temporary of type %1 that has to outlast an await, which "
                     "a template in a header cannot provide for; put it in a variable first"))
        << &Instance << Outer.getType().getUnqualifiedType();
  }
};

} // namespace

void checkHeaderTemplates(AnalysedFile &File, llvm::ArrayRef<const FunctionDecl *> Instantiated) {
  for (const FunctionDecl *Instance : Instantiated) {
    const FunctionDecl *Pattern = Instance->getTemplateInstantiationPattern();
    if (!Pattern || !isAsync(*Instance)) continue;
    if (!File.IsHeader && File.Tokens.isInMainFile(Pattern->getLocation())) continue;
    File.Unit.ChecksHeaderTemplates = !File.IsHeader;
    HiddenTemporaries(File, *Instance, *Pattern)
        .visit(writtenBody(*Instance), /*IsOutlasted=*/false);
  }
}

} // namespace movenext
