// Two choices that change a machine's speed, and nothing else:
//
//   * A small `move_next` is inlined by force into the stub, into the function that resumes it, and
//     into fusing callers. Compilers decline by themselves, because of its `try`.
//   * If no address of a field can be known, the machine starts on the stack, and its bytes move
//     to a frame when it first pauses.

#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

/// In tokens: of one body, and of all that inlining it brings along.
constexpr unsigned MaxOwnSize = 128, MaxInlinedSize = 1024;
/// Of a body that keeps objects with destructors, where inlining saves less and costs more.
constexpr unsigned MaxSizeWithObjects = 32;

static void findFused(const Stmt &Statement, std::vector<const Function *> &Callees) {
  if (Statement.IsFused) Callees.push_back(Statement.Value->Call.Callee);
  for (const Stmt *Child : Statement.Children) findFused(*Child, Callees);
}

static bool canMove(const Variable &Var) {
  if (!Var.IsField) return true;
  if (Var.Role == Variable::Awaiter) return Var.IsRelocatable && !Var.Element;
  return (Var.IsRelocatable || Var.IsAssignable) && !Var.Escapes;
}

void tuneMachine(Function &Fn) {
  std::vector<const Function *> Callees;
  findFused(*Fn.Body, Callees);
  const unsigned OwnSize = Fn.BodyRange.Last - Fn.BodyRange.First;
  const auto SelfCalls = llvm::count(Callees, &Fn);
  size_t Size = OwnSize;
  for (const Function *Callee : Callees) Size += Callee->InlinedSize.value_or(0);
  // A template that calls itself once is a chain. With more calls it is a tree of unbounded size.
  if (SelfCalls == 1) Size *= Fn.Instantiations;
  const bool KeepsObjects = llvm::any_of(Fn.Variables, [](const Variable &Var) {
    return Var.IsField && Var.HasDestructor && Var.Role == Variable::Local;
  });
  if (OwnSize > (KeepsObjects ? MaxSizeWithObjects : MaxOwnSize) || Size > MaxInlinedSize ||
      SelfCalls > 1)
    return;

  Fn.InlinedSize = Size;
  Fn.StartsOnStack = Fn.ReturnsTask && llvm::all_of(Fn.Variables, canMove) &&
                     llvm::all_of(Callees, [&](const Function *Callee) {
                       return Callee == &Fn || Callee->StartsOnStack;
                     });
  if (Fn.StartsOnStack) Fn.Builder = "movenext::stack_builder_for<" + Fn.ReturnType + ">";
}

} // namespace movenext
