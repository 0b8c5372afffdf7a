#pragma once

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

#include <string>

namespace movenext::driver {

/// The options of a subcommand that a build system runs to make one file.
class Output {
public:
  explicit Output(llvm::cl::SubCommand &Sub);

  bool isStandardOutput() const { return Path == "-"; }
  /// The file whose time stamp tells the build system that the command is up to date.
  llvm::StringRef buildTarget() const { return Stamp.empty() ? Path : Stamp; }
  /// Whether the output or the stamp is this file.
  bool overwrites(llvm::StringRef File) const;

  llvm::Error write(llvm::StringRef Text) const;

private:
  llvm::cl::opt<std::string> Path, Stamp;
};

} // namespace movenext::driver
