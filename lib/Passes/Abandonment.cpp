// An abandoned function leaves by a plain `return`, which passes every disposal by. In the scope of
// a task_group it jumps to a wait for that group instead, and from there to the next one:
//
//   { await a; } [[finally]] {         a's test for abandonment ends in `goto abandoned0;`
//     await dispose(group, pending0);
//     if (false) { abandoned0: await group_wait{group}; return; }
//   }
//
// The jump destroys what was declared after the group, as any other way out of its scope does.

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;
namespace {

class GroupWaits {
public:
  explicit GroupWaits(Function &Fn) : Fn(Fn), InScope(Fn.Inputs) {}

  void visit(Stmt &Statement) {
    const bool HasGroup =
        Statement.Kind == Stmt::Finally && Statement.Subject && Statement.Subject->isGroup();
    if (HasGroup) Labels.push_back(Fn.privateNumbered("abandoned"));
    const size_t Outer = InScope.size();
    forEachChild(Statement, [&](Stmt &Child) {
      visit(Child);
      if (Child.Kind == Stmt::Declare && Child.Var->Role != Variable::Static)
        InScope.push_back(Child.Var);
    });
    InScope.resize(Outer);
    if (HasGroup) addWait(Statement);
  }

private:
  Function &Fn;
  std::vector<Variable *> InScope;
  llvm::SmallVector<std::string> Labels; ///< Of the groups among those.

  void addWait(Stmt &Finally) {
    const std::string Label = Labels.pop_back_val();
    forEachAwait(Finally, [&](AwaitExpr &Inside) {
      if (Inside.Abandoned.empty()) Inside.Abandoned = Label;
    });

    Variable &Group = *Finally.Subject;
    const TokenRange Where = {Group.Where, Group.Where};
    Text Arguments = Text::use(Group);
    for (Variable *Var : llvm::reverse(InScope))
      if (Var != &Group && Var->Kind >= Variable::Kind::Awaited)
        Arguments += ", " + Text::use(*Var);
    if (llvm::any_of(InScope,
                     [](const Variable *Var) { return Var->Kind == Variable::Kind::Holder; }))
      Arguments += ", " + runtime::OutOfReach;
    auto &Await = Fn.addExpr<AwaitExpr>("await group_wait{" + Text::operand(0) + "}", Where);
    Await.Operands = {&Fn.addExpr(Arguments, Where)};
    Await.IsGroupWait = Await.AwaiterIsTrivial = true;
    if (!Labels.empty()) Await.Abandoned = Labels.back();
    Await.summarise();

    std::vector<Stmt *> Steps = {&Fn.addStmt(Stmt::Label, Where, Label + ":")};
    // A guard on a member, here or in a caller, can still end in time, and could not after the
    // wait.
    if (Fn.Owner.Object)
      Steps.push_back(&Fn.addStmt(Stmt::Verbatim, Where,
                                  "if (" + Fn.Owner.Watch + ".is_ending()) " + Await.wayOut()));
    Steps.push_back(&Fn.addStmt(Stmt::Evaluate, Where));
    Steps.back()->Value = &Await;
    Finally.Children[1]->Children.push_back(&Fn.addIf(Where, Fn.addExpr("false"), Steps));
  }
};

} // namespace

void addGroupWaits(Function &Fn) { GroupWaits(Fn).visit(*Fn.Body); }

} // namespace movenext
