// From a file's name to its lowered tree: the step that most subcommands start with.
#pragma once

#include "ClangCommandLine.h"
#include "Copies.h"
#include "WarningOptions.h"

#include "movenext/Frontend/Frontend.h"
#include "movenext/Passes/Passes.h"

#include "llvm/Support/CommandLine.h"

namespace movenext::driver {

/// Adds the options that steer this step to a subcommand.
class Lowering {
public:
  explicit Lowering(llvm::cl::SubCommand &Sub);

  /// The directory given with -p, if any.
  llvm::StringRef buildDirectory() const { return BuildDirectory; }
  LoweringOptions options() const { return {.Fusion = !NoFusion, .Compact = Compact}; }

  /// Returns null after printing the errors. The unit's dependencies are paths that can be opened
  /// from the current directory.
  std::unique_ptr<ir::Unit> run(llvm::StringRef Input, llvm::ArrayRef<std::string> Flags) const;
  std::unique_ptr<ir::Unit> run(llvm::StringRef Input, const CompileCommand &Compile) const;
  /// The same for a source together with its headers, which count among the dependencies.
  std::unique_ptr<ir::Unit> runJoined(ParseRequest Request, const Inclusion &Source,
                                      llvm::StringRef Directory) const;

  /// The entry for `Input` in the compilation database, if -p names one, followed by `Flags`.
  llvm::Expected<CompileCommand> commandFor(llvm::StringRef Input,
                                            llvm::ArrayRef<std::string> Flags) const;
  llvm::Expected<ParseRequest> requestFor(llvm::StringRef Input,
                                          const CompileCommand &Compile) const;

private:
  std::unique_ptr<ir::Unit> run(const ParseRequest &Request, llvm::StringRef Directory) const;

  llvm::cl::opt<std::string> BuildDirectory;
  llvm::cl::opt<bool> NoFusion, Compact, Backtraces;
  WarningOptions Warnings;
};

} // namespace movenext::driver
