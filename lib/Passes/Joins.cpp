// In a function that forks, an await first runs its job in place, if nobody has started that. The
// runtime has to be told which calls are last ones; see Analysis/Forks.h.
//
//   awaiter0{fib(n - 2)};          awaiter0{call_last(*this, [&] { return fib(n - 2); })};
//   awaiter1{std::move(left)};     awaiter1{std::move(left)};
//                                  join(*this, awaiter1);
//
// A handler is left alone, since a job must not see its exception.

#include "movenext/IR/Runtime.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

namespace {

class Joiner {
public:
  explicit Joiner(Function &Fn) : Fn(Fn) {}

  void visit(Stmt &Statement) {
    if (Statement.Kind == Stmt::Catch) return;
    std::vector<Stmt *> Children;
    for (Stmt *Child : Statement.Children) {
      if (Child->Kind == Stmt::Declare || Child->Kind == Stmt::Assign) Builds[Child->Var] = Child;
      if (Child->Kind == Stmt::Await) mark(*Child, Children);
      visit(*Child);
      Children.push_back(Child);
    }
    Statement.Children = std::move(Children);
  }

private:
  Function &Fn;
  llvm::DenseMap<const Variable *, Stmt *> Builds;

  void mark(const Stmt &Await, std::vector<Stmt *> &Before) {
    const auto Way = Await.awaited().Joining;
    if (Way == AwaitExpr::None || Await.IsFused || Await.Element) return;
    Variable &Awaiter = *Await.Var;
    Awaiter.IsRelocatable = false; // So the machine has a frame, which the runtime looks at.
    if (Way == AwaitExpr::LastCall)
      Builds.at(&Awaiter)->Value->Code =
          "{" + runtime::CallLast + "(*this, [&] { return " + Awaiter.Meaning + "; })}";
    else
      Before.push_back(&Fn.addStmt(Stmt::Verbatim, Await.Range,
                                   runtime::Join + "(*this, " + Text::use(Awaiter) + ");"));
  }
};

} // namespace

void addJoins(Function &Fn) { Joiner(Fn).visit(*Fn.Body); }

} // namespace movenext
