// Makes Clang's preprocessor decide each `#if` as the user's compiler does. Most of the system's
// headers are the exception: what they choose for another compiler, Clang may not parse.
#pragma once

#include "Clang.h"
#include "movenext/Parse/ClangCall.h"

namespace movenext {

/// Call before the preprocessor starts. The view has to outlive it.
void imitate(clang::Preprocessor &PP, const CompilerView &View);

} // namespace movenext
