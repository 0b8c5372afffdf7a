// Settles how many static frames each function has where there is no heap.
//
// That is one, or what `[[movenext::frames(N)]]` says. A direct await must never run out, though,
// even if it could not be fused. So its callee has one frame for each machine of this file that may
// be awaiting it. Where that count has no end, the user has to give one. A callee that is lowered
// elsewhere cannot count its callers, so the call says that it may borrow:
//
//   awaiter0{f(x)};        awaiter0{(void(direct_call()), f(x))};

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

#include "llvm/ADT/MapVector.h"

namespace movenext {
using namespace ir;
namespace {

class FrameCounter {
public:
  explicit FrameCounter(Unit &Input) {
    for (const Token &Word : Input.File.Tokens) Mentions[Word.Spelling] += Word.IsIdentifier;
    for (Function &Caller : Input.Functions) {
      if (!Caller.Body || Caller.IsDisposing) continue;
      for (const Stmt *Await : awaitsOf(Caller)) {
        const CallSite &Call = Await->awaited().Call;
        if (!Call.Callee) continue;
        Node &Callee = Nodes[Call.Callee];
        ++Callee.Awaits;
        // Otherwise one instantiation of a template calls another, which has frames of its own.
        if (Call.Callee != &Caller || Call.Obstacle == RecursiveCall)
          (Await->IsFused ? Callee.Holders : Callee.Callers).try_emplace(&Caller, Await);
      }
    }
  }

  /// Settles those of `Fn`. Returns how many of them may be in use at once.
  uint64_t framesInUse(Function &Fn) {
    auto &Memory = Fn.Memory;
    Node &Own = Nodes[&Fn];
    if (Memory.IsCountWritten) return Memory.Frames;
    if (Own.InUse) return *Own.InUse;
    if (std::exchange(Own.IsBeingCounted, true)) {
      Fn.Errors.push_back({Own.Followed->Range.First,
                           "'" + Fn.Name +
                               "' is recursive, which needs a heap, and MOVENEXT_NO_HEAP is "
                               "defined; limit its depth with [[movenext::frames(N)]]"});
      return *(Own.InUse = 1);
    }
    const bool IsOnlyAwaited =
        Own.Awaits && Mentions.lookup(Fn.Name) <= Own.Awaits + Memory.Declarations;
    uint64_t Count = IsOnlyAwaited ? 0 : 1;
    for (const auto &[Caller, Await] : Own.Callers) {
      Own.Followed = Await;
      Count += machines(*Caller);
    }
    Memory.IsAlwaysFused = IsOnlyAwaited && Own.Callers.empty();
    Memory.Frames = std::max<uint64_t>(Count, 1);
    return *(Own.InUse = Count);
  }

private:
  struct Node {
    /// Those that await it: with its machine inside theirs, and with a frame.
    llvm::MapVector<Function *, const Stmt *> Holders, Callers;
    unsigned Awaits = 0;
    bool IsBeingCounted = false;
    const Stmt *Followed = nullptr;
    std::optional<uint64_t> InUse, Machines;
  };

  std::map<const Function *, Node> Nodes;
  llvm::StringMap<unsigned> Mentions;

  /// How many machines of the function may exist at once.
  uint64_t machines(Function &Fn) {
    Node &Own = Nodes[&Fn];
    if (Own.Machines) return *Own.Machines;
    uint64_t Count = framesInUse(Fn);
    for (Function *Holder : llvm::make_first_range(Own.Holders)) Count += machines(*Holder);
    return *(Own.Machines = Count);
  }
};

Text asDirectCall(const Text &Call) {
  return "(void(" + runtime::DirectCall + "()), " + Call + ")";
}

void markDirectCalls(Stmt &Statement) {
  Stmt *Build = nullptr;
  // In `await f().as_result()`, one of these makes the call.
  llvm::DenseMap<TokenIndex, Expr *> Temporaries;
  for (Stmt *Child : Statement.Children) {
    if (Child->Kind == Stmt::Declare && Child->Var->Role == Variable::Temporary && Child->Value &&
        Child->Style == InitStyle::Copy)
      Temporaries[Child->Range.First] = Child->Value;
    if (Child->Kind == Stmt::Await && Child->awaited().Call.MayTakeFrame && !Child->IsFused &&
        !Child->Element) {
      Build->Value->Code = "{" + asDirectCall(Child->Var->Meaning) + "}";
      if (Expr *Object = Temporaries.lookup(Child->awaited().Operands[0]->Range.First))
        Object->Code = asDirectCall(Object->Code);
    }
    markDirectCalls(*Child);
    Build = Child;
  }
}

} // namespace

void letCalleesBorrow(Function &Fn) { markDirectCalls(*Fn.Body); }

void countFrames(Unit &Input) {
  if (Input.HasHeap) return;
  FrameCounter Counter(Input);
  for (Function &Fn : Input.Functions) Counter.framesInUse(Fn);
  for (Function &Fn : Input.Functions)
    if (Fn.Disposing) Fn.Disposing->Memory.Frames = Fn.Memory.Frames;
}

} // namespace movenext
