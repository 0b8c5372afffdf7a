#include "Throws.h"

#include "Expressions.h"
#include "StandardLibrary.h"

namespace movenext {
using namespace clang;
namespace {

/// Finds a temporary whose destructor is the user's, in default arguments too.
class LoudTemporaries : public ConstDynamicRecursiveASTVisitor {
public:
  /// With `OnlyExtended`, just those count that last as long as a variable.
  static bool areIn(const Stmt *Part, bool OnlyExtended) {
    return !LoudTemporaries(OnlyExtended).TraverseStmt(Part);
  }

  bool VisitCXXBindTemporaryExpr(const CXXBindTemporaryExpr *Made) override {
    return OnlyExtended || endsUnaware(Made->getType());
  }
  bool VisitMaterializeTemporaryExpr(const MaterializeTemporaryExpr *Made) override {
    return (OnlyExtended && !Made->getExtendingDecl()) || endsUnaware(Made->getType());
  }
  bool VisitStmtExpr(const StmtExpr *) override { return false; }

private:
  explicit LoudTemporaries(bool OnlyExtended) : OnlyExtended(OnlyExtended) {
    ShouldVisitImplicitCode = true;
  }

  const bool OnlyExtended;
};

bool endsUnseen(const VarDecl &Var) {
  if (!Var.hasLocalStorage()) return true;
  if (Var.hasAttr<CleanupAttr>() || !endsUnaware(Var.getType())) return false;
  const Expr *Init = Var.getInit();
  if (!Init || Var.getType()->isScalarType()) return true;
  if (Init->isInstantiationDependent() || bindsDefaultTemporary(Init, /*InArgumentsToo=*/false) ||
      LoudTemporaries::areIn(Init, /*OnlyExtended=*/true))
    return false;
  const auto *Whole = dyn_cast<DecompositionDecl>(&Var);
  return !Whole || llvm::all_of(Whole->flat_bindings(), [](const BindingDecl *Binding) {
    return !Binding->getHoldingVar() || endsUnseen(*Binding->getHoldingVar());
  });
}

/// Whether the statement, which may be null, leaves nothing in scope that could see an exception.
bool declaresNoWitness(const Stmt *Statement) {
  while (Statement && isa<LabelStmt, SwitchCase, AttributedStmt>(Statement))
    Statement = llvm::to_vector(Statement->children()).back();
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(Statement);
  return !Declaration || llvm::all_of(Declaration->decls(), [](const Decl *Declared) {
    const auto *Var = dyn_cast<VarDecl>(Declared);
    return !Var || endsUnseen(*Var);
  });
}

/// Whether `new auto(operand)` makes the same object as the `throw` does, with nothing else to end.
bool canMakeInPlace(const Expr *Operand) {
  if (!Operand || Operand->isInstantiationDependent()) return false;
  const Expr *Made = writtenCore(Operand);
  const CXXRecordDecl *Class = Made->getType()->getAsCXXRecordDecl();
  if (!Class) return Made->getType()->isScalarType() && !LoudTemporaries::areIn(Operand, false);
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  if (!Made->isPRValue() || isStdClass(Made->getType(), {"initializer_list"}) ||
      (Destructor && Destructor->getAccess() != AS_public))
    return false;
  // These all stand for the exception object itself.
  while (isa<CXXBindTemporaryExpr, CastExpr, ParenExpr>(Made) && Made->isPRValue() &&
         Made->getType()->getAsCXXRecordDecl() == Class)
    Made = cast<Expr>(*Made->child_begin());
  return Made->isPRValue() && Made->getType()->getAsCXXRecordDecl() == Class &&
         !isa<StmtExpr>(Made) && !LoudTemporaries::areIn(Made, /*OnlyExtended=*/false);
}

/// Goes through the statements of one body. It enters no expression, and so no lambda.
class ThrowScanner {
public:
  explicit ThrowScanner(const Definition &Function) : C(Function) {}

  /// Each `throw` statement, or null if any body has a reason to keep it.
  std::map<SourceLocation, const CXXThrowExpr *> Found;

  void visit(const Stmt *Statement, bool IsUnseen) {
    if (const auto *E = dyn_cast_or_null<Expr>(Statement)) {
      if (const auto *Throw = dyn_cast<CXXThrowExpr>(E->IgnoreImplicit()))
        note(*Throw, IsUnseen && canMakeInPlace(Throw->getSubExpr()));
    } else if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Statement)) {
      visitBlock(*Block, IsUnseen);
    } else if (Statement) {
      // A variable in the header of a loop, an `if` or a `switch` lasts through the whole of it.
      IsUnseen &= llvm::all_of(Statement->children(), declaresNoWitness);
      for (const Stmt *Part : bodiesOf(*Statement)) visit(Part, IsUnseen);
    }
  }

private:
  const Definition &C;

  static llvm::SmallVector<const Stmt *, 2> bodiesOf(const Stmt &Statement) {
    if (const auto *If = dyn_cast<IfStmt>(&Statement)) return {If->getThen(), If->getElse()};
    if (const auto *Do = dyn_cast<DoStmt>(&Statement)) return {Do->getBody()};
    if (isa<ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt, LabelStmt, SwitchCase, AttributedStmt>(
            Statement))
      return {llvm::to_vector(Statement.children()).back()};
    return {};
  }

  void visitBlock(const CompoundStmt &Block, bool IsUnseen) {
    const auto IsFinally = [&](const Stmt *const *Place) {
      return Place != Block.body_end() && C.File.finallyOf(**Place) != ir::NoToken;
    };
    for (const auto *Child = Block.body_begin(); Child != Block.body_end(); ++Child) {
      visit(*Child, IsUnseen && !IsFinally(Child) && !IsFinally(Child + 1));
      IsUnseen = IsUnseen && declaresNoWitness(*Child);
    }
  }

  void note(const CXXThrowExpr &Throw, bool IsDirect) {
    const CXXThrowExpr *&Known = Found.try_emplace(Throw.getThrowLoc(), &Throw).first->second;
    if (!IsDirect) Known = nullptr;
  }
};

} // namespace

std::vector<DirectThrow> findDirectThrows(const Definition &Function, const Control &Flow) {
  // No `return` may leave the statement of an OpenMP pragma.
  const auto &Pragmas = Function.Source.Pragmas;
  if (Pragmas.upper_bound(Function.BodyRange.First) != Pragmas.upper_bound(Function.BodyRange.Last))
    return {};
  ThrowScanner Scanner(Function);
  for (const FunctionDecl *Known : Function.knownBodies()) Scanner.visit(writtenBody(*Known), true);

  std::vector<DirectThrow> Direct;
  for (const auto &[Where, Throw] : Scanner.Found) {
    if (!Throw || Where.isMacroID()) continue; // A macro stays as it is written.
    const ir::TokenRange Range = Function.range(*Throw);
    const auto Surrounds = [&](const Disposal &One) {
      return isa<ParmVarDecl>(One.Var) || One.Scope.contains(Range.First);
    };
    if (Function.Source.is(Range.Last, ";") && !Flow.mustLower(Range) &&
        llvm::none_of(Flow.Disposals, Surrounds))
      Direct.push_back({Range, {Range.First + 1, Range.Last - 1}});
  }
  return Direct;
}

} // namespace movenext
