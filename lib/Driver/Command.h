// What the subcommands have in common. Each is a file of its own, listed in Driver.cpp.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace movenext::driver {

enum ExitStatus : unsigned char { Done = 0, Failed = 1, WrongUsage = 2 };

/// A subcommand, whose members are its options.
class Command {
public:
  Command(const Command &) = delete;
  Command &operator=(const Command &) = delete;
  virtual ~Command() = default;

  bool wasChosen() const { return static_cast<bool>(Sub); }

  /// Takes the arguments after `--`, or from the compiler on, and returns the exit status.
  virtual int run(llvm::ArrayRef<std::string> Flags) = 0;

protected:
  /// The command that runs when none is named.
  Command() : Sub(llvm::cl::SubCommand::getTopLevel()) {}
  Command(llvm::StringRef Name, llvm::StringRef Description)
      : Sub(Named.emplace(Name, Description)) {}

private:
  std::optional<llvm::cl::SubCommand> Named;

protected:
  llvm::cl::SubCommand &Sub;
};

std::unique_ptr<Command> makeLowerCommand();
std::unique_ptr<Command> makeLaunchCommand();
std::unique_ptr<Command> makeCheckCommand();
std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeExplainCommand();
std::unique_ptr<Command> makeSelectFlagsCommand();
std::unique_ptr<Command> makeFindBacktracesCommand();
std::unique_ptr<Command> makeRequirePlainCommand();

/// Prints the error, if there is one, and returns the exit status for it.
ExitStatus report(llvm::Error Problem);
ExitStatus reportUsage(const llvm::Twine &Message);

} // namespace movenext::driver
