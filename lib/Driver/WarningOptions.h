#pragma once

#include "movenext/Checks/Options.h"

#include "llvm/Support/CommandLine.h"

namespace movenext::driver {

/// Adds -W, -R and -w to a subcommand.
class WarningOptions {
public:
  explicit WarningOptions(llvm::cl::SubCommand &Sub);

  /// What these options ask for, on top of what the compiler's flags do.
  CheckOptions after(llvm::ArrayRef<std::string> CompilerFlags) const;

private:
  /// Gives the whole flag, and refuses one that no check knows.
  struct FlagParser : llvm::cl::parser<std::string> {
    using parser::parser;
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
    bool parse(llvm::cl::Option &Owner, llvm::StringRef, llvm::StringRef Value, std::string &Flag);
  };

  llvm::cl::list<std::string, bool, FlagParser> Warnings, Remarks;
  llvm::cl::opt<bool> Quiet;
};

} // namespace movenext::driver
