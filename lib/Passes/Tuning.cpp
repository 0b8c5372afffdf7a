// Chooses, for each machine, between speed and the compiler's time. No choice changes what it does.
//
//   * A small `move_next` is inlined by force into the stub, into the function that resumes it, and
//     into fusing callers. Compilers decline by themselves, because of its `try`.
//   * If no address of a field can be known, such a machine also starts on the stack, and its bytes
//     move to a frame when it first pauses.
//   * Any other machine of a task is compact: its body is compiled once, and its driver is shared.
//
// Each copy of a body costs the compiler as much as a whole coroutine, so a file has a budget for
// them. The busy functions have one, and the others a smaller one. A group is inlined whole or not
// at all, since nothing tells which of its members matter more.

#include "movenext/Passes/Passes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace movenext {
using namespace ir;
namespace {

/// Sizes are in tokens. An await, and a function's start and end, each count for this many more.
constexpr size_t StepSize = 24;
/// Of a body that is inlined, as it is written. Keeping objects with destructors, it saves less and
/// costs more. Looping over an await, it saves a call for each resumption.
constexpr size_t MaxWrittenSize = 192, MaxSizeWithObjects = 96, MaxSizeWithLoop = 512;
/// Of a body with all that inlining it brings along. The first limit that fits the budget applies.
constexpr size_t InlinedSizeLimits[] = {4096, 512, 128};
/// What the stub and the resuming function cost, in inlined bodies.
constexpr size_t CopiesForEntry = 3;
constexpr size_t BusyBudget = 48000, QuietBudget = 12000;
/// In a larger file, only the busy functions are inlined, if they are few, and they have the
/// smaller budget.
constexpr size_t MaxFunctionsInSmallFile = 100, MaxBusyInLargeFile = 24;

struct Profile {
  size_t WrittenSize = 0, Awaits = 0;
  bool AwaitsInLoop = false;
  std::vector<Function *> Awaited, Fused;
};

void profile(const Stmt &Statement, bool InLoop, Profile &Found) {
  if (Statement.Kind == Stmt::Await) {
    ++Found.Awaits;
    Found.AwaitsInLoop |= InLoop;
    if (Function *Callee = Statement.awaited().Call.Callee) {
      Found.Awaited.push_back(Callee);
      if (Statement.IsFused) Found.Fused.push_back(Callee);
    }
  }
  for (const Stmt *Child : Statement.Children)
    profile(*Child, InLoop || Statement.Kind == Stmt::Loop, Found);
}

bool canMove(const Variable &Var) {
  if (!Var.IsField) return true;
  if (Var.Role == Variable::Awaiter) return Var.IsRelocatable && !Var.Element;
  return (Var.IsRelocatable || Var.IsAssignable) && !Var.Escapes;
}

bool keepsObjects(const Function &Fn) {
  return llvm::any_of(Fn.Variables, [](const Variable &Var) {
    return Var.IsField && Var.HasDestructor && Var.Role == Variable::Local;
  });
}

class Tuner {
public:
  explicit Tuner(Unit &Input) : MayChangeTarget(Input.MayChangeTarget) {
    for (Function &Fn : Input.Functions) {
      if (!Fn.Body) continue;
      Functions.push_back(&Fn);
      Profile &Own = Profiles[&Fn];
      Own.WrittenSize = Fn.BodyRange.Last - Fn.BodyRange.First;
      profile(*Fn.Body, /*InLoop=*/false, Own);
    }
  }

  void run(bool Compact) {
    const bool IsLarge = Compact || Functions.size() > MaxFunctionsInSmallFile;
    const Group Busy = withCallees(likelyBusy());
    inlineWithin(withCallees(markedHot()), SIZE_MAX);
    if (!IsLarge) {
      inlineWithin(Busy, BusyBudget);
      inlineWithin(Group(Functions.begin(), Functions.end()), QuietBudget);
    } else if (!Compact && Busy.size() <= MaxBusyInLargeFile) {
      inlineWithin(Busy, QuietBudget);
    }
    for (Function *Fn : Functions) chooseBuilder(*Fn);
  }

private:
  using Group = llvm::SetVector<Function *>;
  using Sizes = llvm::DenseMap<const Function *, size_t>;

  bool MayChangeTarget;
  std::vector<Function *> Functions; ///< In source order, in which fused callees come first.
  llvm::DenseMap<const Function *, Profile> Profiles;
  Sizes InlinedSizes;
  Group Decided, OnStack;

  Group markedHot() const {
    Group Found;
    for (Function *Fn : Functions)
      if (Fn->IsMarkedHot) Found.insert(Fn);
    return Found;
  }

  /// Those that loop over an await, and those that await themselves.
  Group likelyBusy() {
    Group Found;
    for (Function *Fn : Functions)
      if (Profiles[Fn].AwaitsInLoop || llvm::is_contained(Profiles[Fn].Awaited, Fn))
        Found.insert(Fn);
    return Found;
  }

  Group withCallees(Group Found) {
    for (size_t Next = 0; Next < Found.size(); ++Next)
      Found.insert_range(Profiles[Found[Next]].Awaited);
    return Found;
  }

  /// Code for a newer processor cannot be inlined into the runtime's, which came before the pragma.
  bool canInline(const Function &Fn) const { return !Fn.NeedsOwnStackFrame && !MayChangeTarget; }

  bool isWorthInlining(const Function &Fn) {
    const Profile &Own = Profiles[&Fn];
    const size_t Limit = Own.AwaitsInLoop   ? MaxSizeWithLoop
                         : keepsObjects(Fn) ? MaxSizeWithObjects
                                            : MaxWrittenSize;
    // A loop spreads the cost of a fused call, and a template that calls itself twice is a tree.
    return canInline(Fn) && Own.WrittenSize <= Limit &&
           !(Own.AwaitsInLoop && Fn.Companion.IsUsed) && llvm::count(Own.Fused, &Fn) <= 1;
  }

  /// Adds the undecided members that stay within `Limit` to `Planned`, and returns their cost.
  size_t plan(const Group &Members, size_t Limit, Sizes &Planned) {
    size_t Cost = 0;
    for (Function *Fn : Functions) {
      if (!Members.contains(Fn) || Decided.contains(Fn) || !isWorthInlining(*Fn)) continue;
      const Profile &Own = Profiles[Fn];
      size_t Size = Own.WrittenSize + StepSize * (Own.Awaits + 1);
      for (const Function *Callee : Own.Fused) Size += Planned.lookup(Callee);
      const size_t Levels = llvm::is_contained(Own.Fused, Fn) ? Fn->Companion.Levels : 1;
      if (Size * Levels > Limit) continue;
      Planned[Fn] = Size * Levels;
      const bool HasEntry = !Fn->Companion.IsUsed || Fn->Companion.StubIsExported;
      Cost += Fn->Instantiations * Size * (Levels + 1) / 2 * (1 + HasEntry * CopiesForEntry);
    }
    return Cost;
  }

  void inlineWithin(const Group &Members, size_t Budget) {
    for (const size_t Limit : InlinedSizeLimits) {
      Sizes Planned = InlinedSizes;
      if (plan(Members, Limit, Planned) > Budget) continue;
      InlinedSizes = std::move(Planned);
      Decided.insert_range(Members);
      return;
    }
  }

  bool canStartOnStack(Function &Fn) {
    return !Fn.Owner.Object && Profiles[&Fn].WrittenSize <= MaxWrittenSize &&
           llvm::all_of(Fn.Variables, canMove) &&
           llvm::all_of(Profiles[&Fn].Fused, [&](Function *Callee) {
             return Callee == &Fn || OnStack.contains(Callee);
           });
  }

  void chooseBuilder(Function &Fn) {
    Fn.IsInlined = InlinedSizes.contains(&Fn);
    if (!Fn.ReturnsTask) return;
    if (!Fn.IsInlined) {
      Fn.Builder = Function::BuilderKind::Compact;
      // With one caller, this makes no copy.
      Fn.IsInlined = !Fn.Companion.IsUsed && canInline(Fn);
    } else if (canStartOnStack(Fn)) {
      OnStack.insert(&Fn);
      Fn.Builder = Function::BuilderKind::OnStack;
    }
  }
};

} // namespace

void tuneMachines(Unit &Input, bool Compact) { Tuner(Input).run(Compact); }

} // namespace movenext
