// movenext explain --watch
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/JSON.h"

#include <optional>
#include <string>
#include <vector>

namespace movenext::driver {

struct PageData {
  llvm::json::Value Json;
  /// The files that it was made from.
  std::vector<std::string> Dependencies;
};

/// Writes the page now and after each change to a file that it is made from, until a signal asks
/// the program to end. `Explain` prints its errors and gives nothing, and they go on the page.
llvm::Error watch(llvm::StringRef Input, llvm::StringRef Page,
                  llvm::function_ref<std::optional<PageData>()> Explain);

} // namespace movenext::driver
