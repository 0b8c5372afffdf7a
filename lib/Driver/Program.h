// Building a lowered file with the user's compiler, and running it.
#pragma once

#include "CompileCommand.h"

#include "movenext/Explain/Trace.h"

#include <memory>

namespace movenext::driver {

/// An executable in a temporary directory, which goes when this object does.
class Program {
public:
  /// Returns null after printing the errors.
  static std::unique_ptr<Program> build(const ir::Unit &Lowered, const CompileCommand &Compile,
                                        bool Traced);
  ~Program();

  /// Runs it on this program's standard streams, and returns its exit status.
  llvm::Expected<int> run() const;

  struct RecordingOptions {
    bool CapturesOutput = false;
    std::optional<size_t> MaxEvents;
  };
  /// Runs a traced program. If a signal ends it, that is printed, and the exit status is negative.
  llvm::Expected<Recording> record(const RecordingOptions &Options) const;

private:
  Program(llvm::StringRef Directory, llvm::StringRef Name);
  /// Names a file beside the executable.
  std::string scratchFile(llvm::StringRef Suffix) const;

  std::string Directory, Path;
};

} // namespace movenext::driver
