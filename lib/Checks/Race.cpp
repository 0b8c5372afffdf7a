#include "Race.h"

#include "Library.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
namespace {

/// The index, if the call picks an element of a container.
const Expr *pickedIndex(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const bool Picks = Callee && (Callee->getOverloadedOperator() == OO_Subscript ||
                                calls(Call, Library::Std, {"at"}));
  return Picks && Call->getNumArgs() ? Call->getArg(Call->getNumArgs() - 1) : nullptr;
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
      const auto Kind = Part ? evaluate(*Part).Kind : Value::Unrelated;
      if (Kind != Value::Unrelated && Kind != Value::Item) return {Value::Unknown};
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
      const auto *Store = dyn_cast_or_null<BinaryOperator>(In.consumer(*Use));
      if (Store && Store->getOpcode() == BO_Assign && &bare(*Store->getLHS()) == Use &&
          In.span(*Store).contains(In.span(*Lost.Call)))
        return evaluate(*Store->getRHS());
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
    // What the winner gave is no news of the others.
    if (pickedIndex(Call)) return {Value::Unrelated};
    if (calls(&Call, Library::Std, {"move"})) return evaluate(*Call.getArg(0));
    const Expr *Object = objectArgument(Call);
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Object || !Callee) return derived(Call);
    if (Holder && baseVariable(*Object) == Holder) {
      if (isNamed(Callee, {"is_completed", "empty"})) return {Value::Known, 0};
      if (isNamed(Callee, {"size"})) return {Value::Unknown};
    }
    if (isIn(Library::Runtime, *Callee) && isNamed(Callee, {"is_completed", "status"}))
      return {Lost.Call ? Value::Unknown : Value::Unrelated};
    if (calls(&Call, Library::Runtime, {"get", "configure_await"})) return evaluate(*Object);
    if ((isa<CXXConversionDecl>(Callee) || isNamed(Callee, {"has_value"})) &&
        evaluate(*Object).Kind == Value::Item)
      return {Value::Known, 1};
    return derived(Call);
  }

  std::optional<int64_t> number(const Expr &E, Value Found) const {
    Expr::EvalResult Constant;
    if (Found.Kind == Value::Known) return Found.Number;
    if (E.isValueDependent() || !E.EvaluateAsInt(Constant, In.Decl.getASTContext())) return {};
    return Constant.Val.getInt().tryExtValue();
  }

  Value binary(const BinaryOperator &Operator) {
    const Value Left = evaluate(*Operator.getLHS()), Right = evaluate(*Operator.getRHS());
    if (Operator.getOpcode() == BO_Assign) return Right;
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
