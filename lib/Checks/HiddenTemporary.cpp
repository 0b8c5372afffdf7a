// What an instantiation of a header's async template needs, and the header's one lowering could not
// foresee. See Analysis/HeaderTemplates.h.

#include "Analysis/Effects.h"
#include "Analysis/Instances.h"
#include "Analysis/Order.h"
#include "Checks.h"

namespace movenext {
using namespace clang;
namespace {

/// The braces of `auto list = {a, b}` or of a range-based `for`, whose array the header provides.
bool isDeducedList(const Stmt &Node) {
  const auto *List = dyn_cast<CXXStdInitializerListExpr>(&Node);
  const auto *Array = List ? dyn_cast<MaterializeTemporaryExpr>(List->getSubExpr()) : nullptr;
  const auto *Var = Array ? dyn_cast_or_null<VarDecl>(Array->getExtendingDecl()) : nullptr;
  return Var && (Var->isImplicit() || Var->getTypeSourceInfo()->getType()->getAs<AutoType>());
}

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
    const bool IsUnknown = !IsAwait && !isDeducedList(*Parent) &&
                           Unknown.contains({Parent->getBeginLoc(), Parent->getEndLoc()});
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
      refuse(Parent->getBeginLoc(), "in %0, these braces skip a member that a template in a header "
                                    "would build after the await; give it a value here");
    return Awaits;
  }

private:
  AnalysedFile &File;
  const FunctionDecl &Instance;
  /// The expressions that the header's lowering knew nothing about.
  llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Unknown;

  void findUnknown(const Stmt *S) {
    if (!S) return;
    // Braces have no type while what they initialise has none.
    const auto *Value = dyn_cast<Expr>(S);
    if (Value &&
        (hasDependentPart(*Value) || (isa<InitListExpr>(Value) && Value->getType()->isVoidType())))
      Unknown.insert({S->getBeginLoc(), S->getEndLoc()});
    for (const Stmt *Child : S->children()) findUnknown(Child);
  }

  /// The text is a format of Clang's, in which `%0` is the instantiation.
  template <unsigned Size>
  DiagnosticBuilder refuse(SourceLocation Where, const char (&Text)[Size]) const {
    DiagnosticsEngine &Diags = File.AST.getDiagnostics();
    const DiagnosticBuilder Error =
        Diags.Report(Where, Diags.getCustomDiagID(DiagnosticsEngine::Error, Text));
    return Error << &Instance;
  }

  /// The header's lowering keeps such a value across the await, and then moves it.
  void checkMoved(const Expr &Value, const Stmt &Consumer) const {
    const auto Layers = Use{&File.Places, &Instance, &Value, &Consumer}.layers();
    if (!Value.isPRValue() || Layers.back().IsRead ||
        awaitOperand(*writtenCore(&Value), File.AST) || isa<CXXDefaultArgExpr>(Value) ||
        !File.Places.mayGoStale(Value.getType(), &Consumer))
      return;
    refuse(Value.getBeginLoc(), "in %0, this %1 may hold its own address, and a template in a "
                                "header would move it; await into a variable first")
        << Value.getType();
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
    refuse(Default ? Default->getUsedLocation() : Outer.getBeginLoc(),
           "in %0, this makes a temporary of type %1 that has to outlast an await, which a "
           "template in a header cannot provide for; put it in a variable first")
        << Outer.getType().getUnqualifiedType();
  }
};

} // namespace

void checkHiddenTemporary(AnalysedFile &File) {
  for (const FunctionDecl *Instance : instancesIn(File)) {
    if (Instance->isInvalidDecl() || File.Broken.contains(File.keyOf(*Instance))) continue;
    const FunctionDecl *Pattern = Instance->getTemplateInstantiationPattern();
    if (!Pattern || !isAsync(*Instance)) continue;
    if (!File.IsHeader && File.Tokens.isInMainFile(Pattern->getLocation())) continue;
    File.Unit.ChecksHeaderTemplates = !File.IsHeader;
    HiddenTemporaries(File, *Instance, *Pattern)
        .visit(writtenBody(*Instance), /*IsOutlasted=*/false);
  }
}

} // namespace movenext
