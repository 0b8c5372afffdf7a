#include "movenext/Driver/Driver.h"

#include "Command.h"

#include "movenext/Launch/Launch.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/thread.h"

#include <array>

namespace movenext {
using namespace llvm;
using namespace driver;

constexpr StringLiteral Overview = R"(async/await for C++17

  Rewrites the [[async]] functions of a C++ file as state machines. The compiler's flags
  follow "--":

    movenext client.cpp -o client.lowered.cpp -- -std=c++20 -Iinclude

  Or it runs the compiler, and lowers whatever that needs:

    make CXX="movenext compile g++"
)";

/// Clang and the passes recurse as deeply as the input nests.
constexpr unsigned StackSize = 1U << 30;

/// The LLVM library registers some thousands of options, none of which mean anything here.
static void removeLibraryOptions() {
  cl::SubCommand &TopLevel = cl::SubCommand::getTopLevel();
  SmallPtrSet<cl::Option *, 32> Foreign;
  for (const auto &[Name, Option] : cl::getRegisteredOptions(TopLevel))
    if (!is_contained({"h", "help", "help-hidden", "version"}, Name)) Foreign.insert(Option);
  for (cl::Option *Option : Foreign) Option->removeArgument();
}

int runDriver(ArrayRef<const char *> Arguments) {
  removeLibraryOptions();
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "movenext " MOVENEXT_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
  });
  const std::array Commands = {
      makeLowerCommand(),          makeCheckCommand(),       makeRunCommand(),
      makeExplainCommand(),        makeLaunchCommand(),      makeSelectFlagsCommand(),
      makeFindBacktracesCommand(), makeRequirePlainCommand()};

  std::vector<std::string> Flags(Arguments.begin(), Arguments.end());
  const bool Launches = Flags.size() > 1 && Flags[1] == "compile";
  const size_t Own = Launches ? 2 + countOwnOptions(ArrayRef(Flags).drop_front(2))
                              : static_cast<size_t>(find(Flags, "--") - Flags.begin());
  if (!cl::ParseCommandLineOptions(static_cast<int>(Own), Arguments.data(), Overview, &errs()))
    return WrongUsage;
  Flags = ArrayRef(Flags).drop_front(std::min(Own + !Launches, Flags.size())).vec();
  if (!Launches)
    if (Error Problem = expandResponseFiles(Flags).moveInto(Flags))
      return report(std::move(Problem));

  Command &Chosen = **find_if(Commands, [](const auto &C) { return C->wasChosen(); });
  int Status = Failed;
  thread(std::optional(StackSize), [&] { Status = Chosen.run(Flags); }).join();
  return Status;
}

} // namespace movenext
