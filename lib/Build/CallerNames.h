// `__func__`, `__builtin_FUNCTION()` and `std::source_location::current()` give the name of the
// function that evaluates them, the last two also from a default argument. That would be
// `move_next`, so the body gets a literal, or a constant of the prologue, in their place.
#pragma once

#include "FunctionContext.h"

namespace movenext {

/// Whether the expression, or a part of it, asks for the name of the function.
bool asksForFunctionName(const clang::Stmt &Code);

class CallerNames {
public:
  /// Edits each such node of the body, and spells out each default argument that holds one.
  explicit CallerNames(FunctionContext &Context);

  /// If the node itself asks for the name, gives the text that answers for a call at `Where`.
  std::optional<std::string> answer(const clang::Stmt &Node, ir::TokenIndex Where);
  /// Takes the default arguments that it has spelled out of the call that closes here. Returns
  /// whether there were any.
  bool takeBack(ir::TokenIndex Close);
  /// Whether the prologue has to be in the function itself.
  bool asksInPrologue() const { return !Locations.empty() || !PrettyName.empty(); }

private:
  class Scanner;

  FunctionContext &C;
  llvm::DenseSet<ir::TokenIndex> Spelled;
  /// The constants of the prologue.
  llvm::DenseMap<ir::TokenIndex, std::string> Locations;
  std::string PrettyName;
};

} // namespace movenext
