// The movenext program: its command line, its files and its exit status.
#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace movenext {

/// Takes the arguments of `main` and returns its result. Call it once.
int runDriver(llvm::ArrayRef<const char *> Arguments);

} // namespace movenext
