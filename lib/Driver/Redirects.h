// `#include "x.h"` looks beside the including file first. So a copy of that file in another
// directory would miss its neighbours, and a neighbour's original would win over its lowered copy.
// Writing out the whole path in the copy mends both.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace movenext::driver {

/// Returns `Text` with the whole path in each quoted include that names a file relative to
/// `Original`. The file `Table` has pairs of lines: a header, and the copy to include in its place.
llvm::Expected<std::string> redirectIncludes(llvm::StringRef Text, llvm::StringRef Original,
                                             llvm::StringRef Table);

} // namespace movenext::driver
