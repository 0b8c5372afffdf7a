#include "Race.h"

#include "Library.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
namespace {

/// The index, if the call picks an element of a container.
const Expr *pickedIndex(const Expr &E) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) return Element->getIdx();
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const bool Picks = Callee && (Callee->getOverloadedOperator() == OO_Subscript ||
                                calls(Call, Library::Std, {"at"}));
  return Picks && Call->getNumArgs() ? Call->getArg(Call->getNumArgs() - 1) : nullptr;
}

const Expr *assignedValue(const Expr &E) {
  if (isAssignment(&E)) return cast<CallExpr>(E).getArg(1);
  const auto *Store = dyn_cast<BinaryOperator>(&E);
  return Store && Store->getOpcode() == BO_Assign ? Store->getRHS() : nullptr;
}

class RaceEvaluator {
public:
  using Value = Race::Value;

  RaceEvaluator(const Race &Lost, const Body &In, const ValueDecl *Holder)
      : Lost(Lost), In(In), Holder(Holder) {}

  Value evaluate(const Expr &Whole) {
    const Expr &E = bare(Whole);
    if (Depth == MaxDepth) return {Value::Unknown};
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (const Expr *Operand = In.awaited(E)) return evaluate(*Operand);
    if (const Expr *Stored = assignedValue(E)) return evaluate(*Stored);
    // What the winner gave is no news of the others.
    if (pickedIndex(E)) return {Value::Unrelated};
    if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
      return evaluate(*Rewritten->getSemanticForm());
    if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) return variable(*Name->getDecl());
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&E)) return evaluate(*Cast->getSubExpr());
    if (const auto *Call = dyn_cast<CallExpr>(&E)) return call(*Call);
    if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) return binary(*Binary);
    if (const auto *Not = dyn_cast<UnaryOperator>(&E); Not && Not->getOpcode() == UO_LNot)
      if (const Value Inner = evaluate(*Not->getSubExpr()); Inner.Kind == Value::Known)
        return {Value::Known, !Inner.Number};
    return derived(E);
  }

private:
  static constexpr unsigned MaxDepth = 16;

  const Race &Lost;
  const Body &In;
  const ValueDecl *Holder;
  unsigned Depth = 0;
  llvm::DenseMap<const ValueDecl *, Value> Variables;

  Value derived(const Expr &E) {
    for (const Stmt *Child : E.children()) {
      const auto *Part = isa<LambdaExpr>(E) ? nullptr : dyn_cast_or_null<Expr>(Child);
      if (Part && evaluate(*Part).Kind != Value::Unrelated) return {Value::Unknown};
    }
    return {Value::Unrelated};
  }

  Value variable(const ValueDecl &Named) {
    const auto [Entry, IsNew] = Variables.try_emplace(&Named, Value{Value::Unrelated});
    if (!IsNew) return Entry->second;
    const Value Found = definition(Named);
    return Variables[&Named] = Found;
  }

  Value definition(const ValueDecl &Named) {
    const auto *Var = dyn_cast<VarDecl>(&Named);
    if (!Var || !Lost.Call || !In.owns(*Var)) return {Value::Unrelated};
    for (const DeclRefExpr *Use : In.uses(*Var)) {
      const auto *Store = dyn_cast_or_null<Expr>(In.consumer(*Use));
      const Expr *Stored = Store ? assignedValue(*Store) : nullptr;
      if (Stored && In.contains(*Stored, Lost.Call)) return evaluate(*Stored);
    }
    if (isa<ParmVarDecl>(Var) || !Var->getInit()) return {Value::Unrelated};
    const Value First = evaluate(*Var->getInit());
    const bool MayDiffer = Var->getType()->isScalarType() && In.isRebound(*Var);
    return MayDiffer && First.Kind != Value::Unrelated ? Value{Value::Unknown} : First;
  }

  Value call(const CallExpr &Call) {
    const bool IsAny = calls(&Call, Library::Runtime, {"when_any"});
    if (&Call == Lost.Call && !IsAny) return {Value::Item};
    if (&Call == Lost.Call)
      return Lost.Winner ? Value{Value::Known, *Lost.Winner} : Value{Value::Index};
    if (IsAny) return {Value::Unknown};
    if (calls(&Call, Library::Std, {"move"})) return evaluate(*Call.getArg(0));
    const Expr *Object = objectArgument(Call);
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee) return derived(Call);
    const OverloadedOperatorKind Operator = Callee->getOverloadedOperator();
    if ((Operator == OO_EqualEqual || Operator == OO_ExclaimEqual) && Call.getNumArgs() == 2 &&
        isClass(Call.getArg(1)->getType(), Library::Std, {"nullopt_t"}) &&
        evaluate(*Call.getArg(0)).Kind == Value::Item)
      return {Value::Known, Operator == OO_ExclaimEqual};
    if (!Object) return derived(Call);
    if (Holder && baseVariable(*Object) == Holder) {
      if (isNamed(Callee, {"is_completed", "empty"})) return {Value::Known, 0};
      if (isNamed(Callee, {"size"})) return {Value::Unknown};
    }
    if (isIn(Library::Runtime, *Callee) && isNamed(Callee, {"is_completed", "status"}))
      return {Lost.Call ? Value::Unknown : Value::Unrelated};
    if (calls(&Call, Library::Runtime, {"get", "configure_await", "as_result"}))
      return evaluate(*Object);
    if (evaluate(*Object).Kind != Value::Item) return derived(Call);
    const bool IsTest = isa<CXXConversionDecl>(Callee) || isNamed(Callee, {"has_value"});
    return IsTest ? Value{Value::Known, 1} : Value{Value::Unrelated};
  }

  std::optional<int64_t> number(const Expr &E, Value Found) const {
    Expr::EvalResult Constant;
    if (Found.Kind == Value::Known) return Found.Number;
    if (E.isValueDependent() || !E.EvaluateAsInt(Constant, In.Decl.getASTContext())) return {};
    return Constant.Val.getInt().tryExtValue();
  }

  Value binary(const BinaryOperator &Operator) {
    const Value Left = evaluate(*Operator.getLHS()), Right = evaluate(*Operator.getRHS());
    if (Left.Kind == Value::Unrelated && Right.Kind == Value::Unrelated) return Left;
    const std::optional<int64_t> A = number(*Operator.getLHS(), Left);
    const std::optional<int64_t> B = number(*Operator.getRHS(), Right);
    if (!A || !B) return {Value::Unknown};
    switch (Operator.getOpcode()) {
    case BO_EQ:
      return {Value::Known, *A == *B};
    case BO_NE:
      return {Value::Known, *A != *B};
    case BO_LT:
      return {Value::Known, *A < *B};
    case BO_GT:
      return {Value::Known, *A > *B};
    case BO_LE:
      return {Value::Known, *A <= *B};
    case BO_GE:
      return {Value::Known, *A >= *B};
    default:
      return {Value::Unknown};
    }
  }
};

} // namespace

Race::Value Race::evaluate(const Body &In, const ValueDecl *Holder, const Expr &E) const {
  return RaceEvaluator(*this, In, Holder).evaluate(E);
}

bool Race::isDecided(const Body &In, const Expr &Task) const {
  if (!Call) return false;
  const Expr &Core = bare(Task);
  if (const CallExpr *Move = calls(&Core, Library::Std, {"move"}))
    return isDecided(In, *Move->getArg(0));
  if (const Expr *Index = pickedIndex(Core))
    return evaluate(In, nullptr, *Index).Kind == Value::Index;
  const ValueDecl *Var = baseVariable(Core);
  if (Winner && isa<DeclRefExpr>(Core) && Var == baseVariable(*Call->getArg(*Winner))) return true;
  // An item is a finished task in an `optional`.
  const auto *Part = dyn_cast<CallExpr>(&Core);
  const Expr *Whole = Part && Part->isGLValue() ? objectArgument(*Part) : nullptr;
  return isTask(Core.getType()) &&
         llvm::is_contained({Value::Known, Value::Index, Value::Item},
                            evaluate(In, nullptr, Whole ? *Whole : Core).Kind);
}

} // namespace movenext
