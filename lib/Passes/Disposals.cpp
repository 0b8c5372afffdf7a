// A variable with `dispose_async` protects the rest of its scope with a `[[finally]]`:
//
//   { A; task_group group; B }       { A; task_group group;
//                                      { B } [[finally]] { await dispose(group, pending0); } }
//
// The variable is outside the protected block, so its destructor follows, and whatever B declares
// has been destroyed before. The handlers pass stores in `pending0` an exception that leaves B.

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

static Stmt &awaitDisposal(Function &Fn, Variable &Var, Variable &Pending) {
  const TokenRange Where = {Var.Where, Var.Where};
  const Text Dots = Var.IsPack ? "..." : "";
  PlainExpr &Call =
      Fn.addExpr(Var.Disposal == Variable::Disposed::Always
                     ? runtime::Dispose + "(" + Text::use(Var) + ", " + Text::use(Pending) + ")"
                     : runtime::DisposeIfAny + "<" + Text::typeOf(Var) + Dots + ">(" +
                           Text::use(Pending) + ", " + Text::use(Var) + Dots + ")",
                 Where);
  Call.IsCall = true;
  auto &Await = Fn.addExpr<AwaitExpr>("await " + Text::operand(0), Where);
  Await.Operands = {&Call};
  Await.Call.MayTakeFrame = true;
  Await.summarise();
  Stmt &Statement = Fn.addStmt(Stmt::Evaluate, Where);
  Statement.Value = &Fn.addWrapper("static_cast<void>(", Await, ")");
  return Statement;
}

/// Protects the statements of the block from `First` on.
static void protect(Function &Fn, Stmt &Block, size_t First, Variable &Var) {
  const auto Start = Block.Children.begin() + static_cast<ptrdiff_t>(First);
  const TokenRange Rest = {First ? Var.Where : Block.Range.First, Block.Range.Last};
  Stmt &Finally = Fn.addStmt(Stmt::Finally, Var.Scope);
  Finally.Subject = &Var;
  Finally.Var = &Fn.addVariable(Variable::Temporary, Fn.numbered("pending"));
  Finally.Var->Type = Fn.JumpsOnFailure ? runtime::ErrorPointer : "std::exception_ptr";
  Finally.Children = {
      &Fn.addBlock(Rest, {Start, Block.Children.end()}),
      &Fn.addBlock({Rest.Last, Rest.Last}, {&awaitDisposal(Fn, Var, *Finally.Var)})};
  Finally.Children[0]->NeverEnds = Block.NeverEnds;
  Block.Children.resize(First);
  Block.Children.push_back(&Finally);
  if (Fn.IsDisposing && Var.Disposal == Variable::Disposed::ByType)
    Fn.Condition = Text::typeOf(Var) + (Var.IsPack ? "..." : "") +
                   (Fn.Condition.empty() ? "" : ", ") + Fn.Condition;
}

static void protectIn(Function &Fn, Stmt &Statement) {
  forEachChild(Statement, [&](Stmt &Child) { protectIn(Fn, Child); });
  if (Statement.Copy && Statement.Var->isDisposed())
    protect(Fn, *Statement.Children[0], 0, *Statement.Var);
  for (size_t Index = Statement.Children.size(); Index-- > 0;)
    if (const Stmt &Child = *Statement.Children[Index];
        Child.Kind == Stmt::Declare && Child.Var->isDisposed())
      protect(Fn, Statement, Index + 1, *Child.Var);
}

void addDisposals(Function &Fn) {
  protectIn(Fn, *Fn.Body);
  for (Variable *Input : llvm::reverse(Fn.Inputs))
    if (Input->isDisposed()) protect(Fn, *Fn.Body, 0, *Input);
  if (Fn.IsDisposing) Fn.Condition = runtime::AnyDisposable + "<" + Fn.Condition + ">";
}

} // namespace movenext
