#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <string>

namespace movenext::driver {

/// A temporary directory for one run of the compiler. While it exists, a signal that would end this
/// program goes to the compiler, and takes effect here once the directory is gone.
class Workplace {
public:
  /// The same key gives the same name unless that is in use, so that ccache knows a call again.
  static llvm::Expected<std::unique_ptr<Workplace>> create(llvm::StringRef Key);
  Workplace(const Workplace &) = delete;
  Workplace &operator=(const Workplace &) = delete;
  ~Workplace();

  const std::string &path() const { return Path; }

  /// Returns the exit status, as a shell would give it. `Output` names a file for its stdout.
  llvm::Expected<int> run(llvm::ArrayRef<std::string> Words,
                          const std::optional<std::string> &Output);

private:
  Workplace();

  std::string Path;
};

} // namespace movenext::driver
