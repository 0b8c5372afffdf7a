// `__builtin_FUNCTION()` and `std::source_location::current()` give the name of the function that
// evaluates them, also from a default argument. That would be `move_next`, so the body gets a
// literal, or a constant of the prologue, in their place.
#pragma once

#include "FunctionContext.h"

namespace movenext {

/// Whether the expression, or a part of it, asks for the name of the function.
bool asksForFunctionName(const clang::Stmt &Code);

/// If the node itself asks for it, gives the text that answers for a call at `Where`.
std::optional<std::string> answerFunctionName(FunctionContext &Context, const clang::Stmt &Node,
                                              ir::TokenIndex Where);

/// Edits each such node of the body, and spells out each default argument that holds one.
void scanCallerNames(FunctionContext &Context);

} // namespace movenext
