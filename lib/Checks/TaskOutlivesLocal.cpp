// A task that refers to a local or a temporary, and a path to the end of that on which nothing has
// waited for the task. Neither dropping a task, nor a timeout, nor losing a race stops it.

#include "Checks.h"
#include "Trail.h"

namespace movenext {
using namespace clang;
namespace {

/// A loan whose work can still be running when the loan ends, or the function does.
struct Overrun {
  Loan Lent;
  Escape Path;
};

class OutlivingCheck {
public:
  explicit OutlivingCheck(Program &P) : P(P), Waits(P) {}

  /// The overruns of what the function borrows are its callers' to report.
  const std::vector<Overrun> &overrunsOf(const Body &Function) {
    const auto [Entry, IsNew] = Overruns.try_emplace(&Function);
    if (!IsNew) return Entry->second;
    // The entry stays empty meanwhile, which is what a recursive call finds.
    std::vector<Overrun> Found;
    for (const Stmt *Node : Function.Nodes) {
      const auto *Call = dyn_cast<CallExpr>(Node);
      if (!Call || !Call->getDirectCallee() || Function.awaited(*Call)) continue;
      addOwn(Function, *Call, Found);
      addCallees(Function, *Call, Found);
    }
    return Entry->second = std::move(Found);
  }

  std::optional<Escape> operator()(const Body &Function, const ParmVarDecl &Task) {
    const auto [Entry, IsNew] = Parameters.try_emplace(&Task);
    const QualType Type = Task.getType().getNonReferenceType();
    const bool HoldsTasks = isTask(Type) || (isClass(Type, Library::Std, {"vector"}) &&
                                             isTask(firstTypeArgument(Type)));
    if (IsNew && HoldsTasks && !isCold(Type) && !Task.getType()->isLValueReferenceType())
      Entry->second = followParameter({P, Waits, *this}, Function, Task);
    return Entry->second;
  }

private:
  Program &P;
  Waiting Waits;
  std::map<const Body *, std::vector<Overrun>> Overruns;
  std::map<const ParmVarDecl *, std::optional<Escape>> Parameters;

  /// Keeps one overrun for each thing that an argument lends, and prefers one that is proved.
  void add(const Body &In, const CallExpr &Call, const Loan &Lent, const Escape &Inside,
           std::vector<Overrun> &To) {
    if (Lent.What.Kind == Referent::ThreadLocal) return;
    const std::optional<Escape> Path = followLoan({P, Waits, *this}, In, Call, Lent, Inside);
    // A task that is simply discarded has a warning of its own.
    if (!Path ||
        (!Path->IsProved && !Path->GivenUpAt && In.isDiscarded(Call) && isTask(Call.getType())))
      return;
    const auto Same = llvm::find_if(To, [&](const Overrun &Known) {
      return Known.Lent.Argument == Lent.Argument && Known.Lent.What.Var == Lent.What.Var &&
             Known.Lent.What.Via == Lent.What.Via;
    });
    if (Same == To.end())
      To.push_back({Lent, *Path});
    else if (Path->IsProved && !Same->Path.IsProved)
      *Same = {Lent, *Path};
  }

  void addOwn(const Body &In, const CallExpr &Call, std::vector<Overrun> &To) {
    const Stmt *User = In.consumer(Call);
    if (User && In.awaited(*User)) return;
    for (const Loan &Lent : P.loans().madeBy(In, Call, /*IsStarted=*/true))
      add(In, Call, Lent, {}, To);
    if (isCold(Call.getType()))
      for (const Loan &Lent : P.loans().madeBy(In, Call, /*IsStarted=*/false))
        add(In, Call, Lent, {}, To);
  }

  void addCallees(const Body &In, const CallExpr &Call, std::vector<Overrun> &To) {
    const Expr *Object = objectArgument(Call);
    const bool RunsLoop = Object && isClass(Object->getType(), Library::Runtime, {"event_loop"});
    for (const Body *Callee : P.loans().calleesOf(Call)) {
      for (const Overrun &Inner : overrunsOf(*Callee)) {
        if (Inner.Lent.What.Kind != Referent::Borrowed) continue;
        Escape Inside = Inner.Path;
        // A loop need never be run again.
        Inside.IsProved &= !RunsLoop;
        for (const Loan &Lent : P.loans().passedTo(In, Call, *Callee, Inner.Lent))
          if (!RunsLoop || outlasts(In, baseVariable(*Object), Lent.What))
            add(In, Call, Lent, Inside, To);
      }
    }
  }

  static bool outlasts(const Body &In, const ValueDecl *Loop, const Referent &What) {
    if (!Loop || !In.owns(*Loop) || Loop->getType()->isReferenceType()) return true;
    return What.Kind == Referent::Local && In.scope(*Loop).End > In.scope(*What.Var).End;
  }
};

std::string mendFor(const Escape &Path) {
  if (Path.LateHolder && !Path.GivenUpAt)
    return "declare it before " + quoted(*Path.LateHolder) +
           ", which waits for the work, or let the task own the value";
  if (calls(Path.GivenUpAt, Library::Runtime, {"with_timeout"}))
    return "give 'with_timeout' a function that takes a token, or let the task own the value";
  if (Path.GivenUpAt) return "wait for the tasks that lose, or let them own the value";
  return "wait for the work on every path out of the variable's scope, or let it own the value";
}

void reportOverrun(Program &P, const Loan &Lent, const Escape &Path) {
  const ValueDecl *Local = Lent.What.Var;
  Finding &Found =
      P.warn(Warning::TaskOutlivesLocal, Lent.Argument.getBegin(),
             quoted(*Lent.Borrower) + (Lent.IsIdle ? " can go on holding " : " can go on using ") +
                 (Local ? quoted(*Local)
                        : "this temporary " + P.quoted(Lent.What.Type.getUnqualifiedType())) +
                 " after it is destroyed; " + mendFor(Path));
  Found.IsProved = Path.IsProved;
  Found.mark(Lent.Argument);
  if (Path.GivenUpAt)
    Found.note(Path.GivenUpAt->getExprLoc(),
               calls(Path.GivenUpAt, Library::Runtime, {"with_timeout"})
                   ? "a task that is late here runs on"
                   : "a task that is not the first here runs on");
  if (Path.Exit) Found.note(Path.Exit->getBeginLoc(), "nothing has waited for it at this return");
  Lent.explain(Found);
  if (Local) Found.note(Local->getLocation(), quoted(*Local) + " is declared here");
}

} // namespace

void checkTaskOutlivesLocal(Program &P) {
  OutlivingCheck Check(P);
  P.forEachBody([&](const Body &Function) {
    for (const auto &[Lent, Path] : Check.overrunsOf(Function))
      if (Lent.What.Kind != Referent::Borrowed) reportOverrun(P, Lent, Path);
  });
}

} // namespace movenext
