#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// Whether the file has the whole runtime, just as any other source with its flags would. It does
/// not if its own text sets a macro that could configure the runtime or the standard library.
bool hasPlainRuntime(clang::Preprocessor &PP);

} // namespace movenext
