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

#include "llvm/ADT/SmallPtrSet.h"

namespace movenext {
using namespace ir;
namespace {

class GroupWaits {
public:
  explicit GroupWaits(Function &Fn) : Fn(Fn), InScope(Fn.Inputs) {
    if (Fn.Owner.Object) FromObject.insert(Fn.Owner.Object);
  }

  void visit(Stmt &Statement) {
    const bool HasGroup =
        Statement.Kind == Stmt::Finally && Statement.Subject && Statement.Subject->isGroup();
    if (HasGroup) Labels.push_back(Fn.privateNumbered("abandoned"));
    const size_t Outer = InScope.size();
    forEachChild(Statement, [&](Stmt &Child) {
      visit(Child);
      if (Child.Kind == Stmt::Declare) declare(Child);
    });
    InScope.resize(Outer);
    if (HasGroup) addWait(Statement);
  }

private:
  Function &Fn;
  std::vector<Variable *> InScope;
  llvm::SmallVector<std::string> Labels; ///< Of the groups among those.
  /// The object of an owner's member, and the variables that are initialised from one of these.
  llvm::SmallPtrSet<const Variable *, 8> FromObject;

  void declare(const Stmt &Declare) {
    if (Declare.Var->Role == Variable::Static) return;
    InScope.push_back(Declare.Var);
    forEachPiece(Declare, [&](const Piece &Part) {
      forEachVariable(Part, [&](const Variable &Used) {
        if (FromObject.contains(&Used)) FromObject.insert(Declare.Var);
      });
    });
  }

  /// As a guard on a member does.
  bool mayUseObjectAtEnd(const Variable &Var) const {
    return Var.Role == Variable::Local &&
           (Var.Kind == Variable::Kind::Other || Var.Kind == Variable::Kind::Holder) &&
           Var.HasDestructor && !Var.EndsUnaware && FromObject.contains(&Var);
  }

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
    // Such a variable can still end in time, and could not after the wait.
    if (llvm::any_of(InScope, [&](const Variable *Var) { return mayUseObjectAtEnd(*Var); }))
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
