#pragma once

#include "Analysis/Definition.h"
#include "Analysis/Rooms.h"
#include "Rewrites.h"

namespace movenext {

/// What the builders of all functions in a file share.
struct UnitContext {
  /// Each place where a lambda names one element of a pack; see ElementLambdas.h.
  struct Element {
    std::string Name;
    ir::Text Pack;
  };
  llvm::DenseMap<ir::TokenIndex, Element> Elements;
  /// What `this` has become inside each lambda that captures it.
  llvm::DenseMap<const clang::LambdaExpr *, ir::Text> SelfInLambda;
  /// Names that companion functions have taken.
  ir::Names Globals;
  /// Where in the file each name may first be called, or 0 if a header may call it; see
  /// Placement.cpp.
  std::map<std::pair<llvm::StringRef, bool>, size_t> FirstCalls;
  std::shared_ptr<RoomCounter> Rooms; ///< Made when it is first needed.
};

/// An async function, and the two things that are made of it: its tree, and the text of its leaves.
/// `UnitBuilder::build` has the steps.
struct FunctionContext : Definition {
  FunctionContext(const Definition &Written, UnitContext &Unit, ir::Function &Fn,
                  FunctionContext *Outer)
      : Definition(Written), Unit(Unit), Fn(Fn), Outer(Outer),
        Code(Outer ? &Outer->Code : nullptr) {}

  UnitContext &Unit;
  ir::Function &Fn;
  FunctionContext *Outer; ///< The async function that this one is written in.
  Rewrites Code;
  /// It is a function's second lowering, or is written in one; see `ir::Function::Disposing`.
  bool HasUnseenDisposals = Fn.IsDisposing || (Outer && Outer->HasUnseenDisposals);
};

} // namespace movenext
