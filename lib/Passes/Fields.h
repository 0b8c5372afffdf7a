// The steps of hoisting that follow the choice of fields.
#pragma once

#include "movenext/IR/Function.h"

namespace movenext {

/// The statements, as Positions numbers them, during which a field holds an object.
struct Lifetime {
  ir::Variable *Var;
  unsigned First, Last;
};

/// Renames each variable whose own name would hide something, or be hidden.
void nameFields(ir::Function &Fn);

/// Decides which types and lambdas the prologue has to define. `Fields` is in order of declaration.
void nameTypes(ir::Function &Fn, llvm::ArrayRef<Lifetime> Fields);

/// Fills `Function::Layout`, so that fields that are never alive together share storage.
void layOutFields(ir::Function &Fn, llvm::ArrayRef<Lifetime> Fields);

} // namespace movenext
