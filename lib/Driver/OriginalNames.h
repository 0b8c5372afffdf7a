// The compiler reads copies, but all that it writes has to name the originals. `#line` sees to its
// messages, `__FILE__` and line tables. This does the rest.
#pragma once

#include "Copies.h"

#include "movenext/Launch/Launch.h"

namespace movenext::driver {

class OriginalNames {
public:
  explicit OriginalNames(const Launch &Call) : Call(Call) {}

  void add(const Copy &Made) { Renamings.emplace_back(Made.Path, Made.Original); }
  /// Flags for the debug information and `__BASE_FILE__`, to follow the user's. An old compiler has
  /// only those for the first.
  std::vector<std::string> flags(bool IsOld) const;
  /// Mends the line markers in what `-E` has made.
  std::string inPreprocessed(std::string Text) const;
  /// Mends the depfile that the compiler has written for a source, if any. The source's rule gets
  /// `More` prerequisites.
  llvm::Error mendDepfile(const Copy &Source, llvm::ArrayRef<std::string> More) const;

private:
  const Launch &Call;
  std::vector<std::pair<std::string, std::string>> Renamings = {{anchorOf(""), ""}};
};

} // namespace movenext::driver
