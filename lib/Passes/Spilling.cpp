// Gives each await a statement of its own. The temporaries this takes are declared in the enclosing
// block like any local, and an End statement marks where their full expression finishes:
//
//   if (f(await g())) A        awaiter0 = g();  await awaiter0;
//                              condition0 = f(awaiter0.result());
//                              end awaiter0;
//                              if (condition0) A
//
// Afterwards no expression pauses.

#include "FullExpression.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

/// The temporaries of a condition end before either branch starts.
static void spillCondition(Function &Fn, Stmt &Statement, std::vector<Stmt *> &Out) {
  FullExpression Full(Fn, Out);
  const Expr &Condition = *Statement.Value;
  Text Value = Full.residue(*Statement.Value);
  Variable *Saved = nullptr;
  if (Full.hasDestructors()) {
    Saved = &Fn.addScalar("condition", "bool");
    if (Statement.Kind == Stmt::If) {
      Value = "static_cast<bool>(" + Value + ")";
    } else {
      Saved->Type = llvm::isa<ConversionExpr>(Condition)
                        ? llvm::cast<ConversionExpr>(Condition).Type
                        : "std::decay_t<decltype(" + Value + ")>";
      Saved->Under = Condition.Under;
      Fn.InvitesWarnings |= Condition.InvitesWarnings;
    }
    Out.push_back(&Fn.addDeclare(Condition.Range, *Saved, InitStyle::Copy, Value));
    Value = Text::use(*Saved);
  }
  Full.end();
  if (Saved) {
    Out.push_back(&Fn.addStmt(Stmt::End, {}));
    Out.back()->Var = Saved;
  }
  Statement.Value = &Fn.addExpr(Value, Condition.Range);
}

/// A deduced type is spelled with the initialiser.
static void completeType(Variable &Var, const Text &Init) {
  Var.Type = Var.Type.withOperands({Init});
  Var.SlotType = Var.SlotType.withOperands({Init});
}

static bool declaresAggregate(const Stmt &Statement) {
  return Statement.Kind == Stmt::Declare && Statement.Value->Pauses &&
         !Statement.Value->members().empty() && Statement.Var->SlotType.empty() &&
         Statement.Var->Refusal.empty();
}

static void spillValue(Function &Fn, Stmt &Statement, std::vector<Stmt *> &Out) {
  FullExpression Full(Fn, Out);
  if (declaresAggregate(Statement)) {
    completeType(*Statement.Var, Full.buildVariable(Statement));
    return Full.end();
  }
  Expr &Written = *Statement.Value;
  const bool IsDiscarded = Statement.Kind == Stmt::Evaluate;
  Text Value = IsDiscarded ? Full.discardedResidue(Written) : Full.residue(Written);
  if (Statement.Kind == Stmt::Declare) completeType(*Statement.Var, Value);
  // What is left of a discarded expression may do nothing, and compilers would point that out.
  if (IsDiscarded && !Value.empty() && Written.Pauses && !llvm::isa<AwaitExpr, PlainExpr>(Written))
    Value = "static_cast<void>(" + Value + ")";
  if (!Value.empty()) {
    Statement.Value = &Fn.addExpr(std::move(Value), Written.Range);
    Out.push_back(&Statement);
  }
  Full.end();
}

static void spillChildren(Function &Fn, Stmt &Statement) {
  if (Statement.Kind == Stmt::Block) return spillBlock(Fn, Statement);
  for (Stmt *Child : Statement.Children) spillChildren(Fn, *Child);
}

void spillBlock(Function &Fn, Stmt &Block) {
  std::vector<Stmt *> Out;
  for (Stmt *Statement : Block.Children) {
    const bool IsCondition = Statement->Kind == Stmt::If || Statement->Kind == Stmt::Switch;
    if (Statement->Value && !IsCondition) {
      spillValue(Fn, *Statement, Out);
      continue;
    }
    if (IsCondition) spillCondition(Fn, *Statement, Out);
    spillChildren(Fn, *Statement);
    Out.push_back(Statement);
  }
  Block.Children = std::move(Out);
}

void spillAwaits(Function &Fn) { spillBlock(Fn, *Fn.Body); }

} // namespace movenext
