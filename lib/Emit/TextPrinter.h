#pragma once

#include "Writer.h"
#include "movenext/IR/Function.h"

#include <functional>

namespace movenext {

/// Where a text is printed, which decides how it can reach the function's variables.
enum class Place : unsigned char {
  Body,     ///< In `move_next`.
  Lambda,   ///< In a lambda, where each variable has been bound to its own name.
  Field,    ///< In the type of a field. Stack variables are out of reach.
  Prologue, ///< In a type before the class. Only the stub's parameters are in reach.
  Moved,    ///< As Prologue, but in a declaration that keeps its layout.
};

/// Prints the leaves of one function's tree.
class TextPrinter {
public:
  /// `Fn` is null for text outside any async function.
  TextPrinter(Writer &Out, const ir::Function *Fn) : Out(Out), Fn(Fn) {}

  void print(const ir::Text &Code, Place Where = Place::Body);
  /// `Type Name`, keeping a `*` or `&` on the side where the user put it.
  ir::Text declare(const ir::Text &Type, const std::string &Name) const;

  /// Prints a statement that stands inside a text.
  std::function<void(const ir::Stmt &)> PrintStatement;
  /// Leaves each async lambda as it is written, for a function that is not fully lowered.
  bool KeepsLambdas = false;

private:
  void resolve(const ir::Text &Code, Place Where, ir::Text &Flat) const;
  void resolveUse(const ir::Piece &Use, Place Where, ir::Text &Flat) const;
  void appendName(const std::string &Name, ir::TokenIndex Written, ir::Text &Flat) const;
  size_t intactMacro(llvm::ArrayRef<ir::Piece> Pieces) const;

  Writer &Out;
  const ir::Function *Fn;
};

} // namespace movenext
