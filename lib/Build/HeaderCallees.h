#pragma once

#include "FunctionContext.h"

namespace movenext {

/// Lets the files that include this one fuse the function, if it is a header's and has a companion.
void offerCompanion(FunctionContext &Context);

/// The async function of a header that `Callee` is, or is made from; otherwise null.
ir::Function *findHeaderCallee(FunctionContext &Caller, const clang::FunctionDecl &Callee);

/// Why this call of such a function cannot be fused, or null.
const char *headerObstacle(const FunctionContext &Caller, const clang::FunctionDecl &Callee);

} // namespace movenext
