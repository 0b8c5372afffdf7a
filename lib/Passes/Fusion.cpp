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

/// Turns `object.f` into `companion<key>{&object}`, and the name of any other `f` into the same
/// with empty braces.
static void nameOffered(Text &Operand, const CallSite &Call, size_t Name) {
  std::vector<Piece> &Pieces = Operand.Pieces;
  const Source &File = *Call.Callee->File;
  const auto Begin = llvm::find_if(Pieces, [&](const Piece &Part) {
    return Part.Kind != Piece::Gap &&
           (Part.Kind != Piece::Token || Part.Written.First >= Call.First);
  });
  const auto End = Pieces.begin() + static_cast<ptrdiff_t>(Name);
  Text Object;
  if (Call.Callee->Companion.TakesObject) {
    // The last of these is the `.` or `->`, which the tool has added if the object is implicit.
    Object.Pieces.assign(Begin, End);
    while (Object.Pieces.back().Kind == Piece::Gap) Object.Pieces.pop_back();
    Object.Pieces.pop_back();
    if (Call.CallsArrow)
      Object = runtime::Arrow + "(" + Object + ")";
    else if (Call.First != Call.Name && File.is(Call.Name - 1, "."))
      Object = runtime::PointerTo + "(" + Object + ")";
  }
  const Text Named = Text::companion(*Call.Callee) + "{" + Object + "}";
  Pieces.insert(Pieces.erase(Begin, End + 1), Named.Pieces.begin(), Named.Pieces.end());
}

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
  if (Companion.Key.empty())
    *Name = Text::companion(*Call.Callee).Pieces[0];
  else
    nameOffered(Operand, Call, static_cast<size_t>(Name - Operand.Pieces.begin()));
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
