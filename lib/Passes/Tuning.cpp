// Chooses between speed and size. No choice changes what a function does, and each depends only on
// that function and on what it calls.
//
// A body is compiled once, into the function behind its continuation. It is copied only where the
// call would be a large part of the work:
//
//   * into a caller that fuses it, if it is tiny or the call is in a loop;
//   * into its stub, if it can start on the stack.

#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;
namespace {

/// In tokens, of a callee with all that is copied into it. Its call takes as much code as a tiny
/// one. The other limit only keeps copies of copies from growing without end.
constexpr size_t TinySize = 96, MaxSizeInLoop = 4096;
/// With more awaits, a start on the stack saves little of the time and doubles much code.
constexpr size_t MaxAwaitsOnStack = 4;

bool canMove(const Variable &Var) {
  if (!Var.IsField) return true;
  if (Var.Role == Variable::Awaiter) return Var.IsRelocatable && !Var.Element;
  return (Var.IsRelocatable || Var.IsAssignable) && !Var.Escapes;
}

class Tuner {
public:
  Tuner(Function &Fn, bool MayCopy) : Fn(Fn), MayCopy(MayCopy && !Fn.NeedsOwnStackFrame) {}

  void run() {
    Fn.Copied.Tokens = Fn.BodyRange.Last - Fn.BodyRange.First;
    CanMove = !Fn.Owner.Object && llvm::all_of(Fn.Variables, canMove);
    visit(*Fn.Body, /*InLoop=*/false);
    Fn.StartsOnStack = MayCopy && Fn.ReturnsTask && CanMove && !Fn.HasBacktrace &&
                       Fn.Copied.Awaits <= MaxAwaitsOnStack;
  }

private:
  Function &Fn;
  bool MayCopy;
  bool CanMove = false; ///< A copy of the machine's bytes is as good.

  void visit(Stmt &Statement, bool InLoop) {
    for (Stmt *Child : Statement.Children) visit(*Child, InLoop || Statement.Kind == Stmt::Loop);
    if (Statement.Kind != Stmt::Await) return;
    if (!Statement.IsFused) return void(++Fn.Copied.Awaits);
    const Function &Callee = *Statement.awaited().Call.Callee;
    Statement.IsInlined = MayCopy && &Callee != &Fn && !Callee.NeedsOwnStackFrame &&
                          Callee.Copied.Tokens <= (InLoop ? MaxSizeInLoop : TinySize);
    // A machine whose address goes to a function gains nothing from being on the stack.
    CanMove &= Statement.IsInlined && Callee.StartsOnStack;
    Fn.Copied.RestsOnHeader |= Callee.Copied.RestsOnHeader;
    if (!Statement.IsInlined) return;
    Fn.Copied.Tokens += Callee.Copied.Tokens;
    Fn.Copied.Awaits += Callee.Copied.Awaits;
  }
};

} // namespace

void tuneMachine(Function &Fn, bool Compact) { Tuner(Fn, !Compact || Fn.IsMarkedHot).run(); }

} // namespace movenext
