// A call that is awaited where it stands needs no task. If the callee is certain, its machine is
// built inside the caller's awaiter by a companion function:
//
//   awaiter_for<decltype(f(x))> awaiter0{f(x)};
//   fused_awaiter<decltype(f_machine(x))> awaiter0([&] { return f_machine(x); });

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

static void fuse(Stmt &Build, Stmt &Await) {
  const CallSite &Call = Await.awaited().Call;
  if (!Call.Callee || !Call.Obstacle.empty()) return;
  auto &Companion = Call.Callee->Companion;
  if (!Companion.Obstacle.empty()) return;
  Text Operand = Await.Var->Meaning;
  const auto Name = llvm::find_if(Operand.Pieces, [&](const Piece &Part) {
    return Part.Kind == Piece::Token && Part.Written.First == Call.Name;
  });
  Companion.IsUsed = true;
  *Name = Text::companion(*Call.Callee).Pieces[0];
  Await.IsFused = true;
  Text Machine = "decltype(" + Operand + ")";
  if (Call.Callee->IsInHeader) Machine = runtime::MachineFor + "<" + Machine + ">";
  Await.Var->Type = runtime::FusedAwaiter + "<" + Machine + ">";
  Build.Value->Code = "([&] { return " + Operand + "; })";
}

static void visit(Stmt &Statement) {
  Stmt *Previous = nullptr;
  for (Stmt *Child : Statement.Children) {
    if (Child->Kind == Stmt::Await) fuse(*Previous, *Child);
    visit(*Child);
    Previous = Child;
  }
}

void fuseCalls(Function &Fn) {
  Fn.Companion.IsUsed |= !Fn.Companion.Macro.empty() && Fn.Companion.Obstacle.empty();
  visit(*Fn.Body);
}

} // namespace movenext
