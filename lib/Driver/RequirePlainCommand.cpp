// movenext require-plain SOURCE...
//
// A compiler stops at an `await` that was not lowered, but ignores `[[async]]`. This finds the
// definitions that have it, in the sources that a target compiles as they are.

#include "Command.h"
#include "Files.h"

#include "movenext/Launch/TextScan.h"

namespace movenext::driver {
using namespace llvm;
namespace {

class RequirePlainCommand : public Command {
public:
  RequirePlainCommand()
      : Command("require-plain", "(For CMake) Fail if a source defines an async function") {}

  int run(ArrayRef<std::string> /*Flags*/) override {
    ExitStatus Status = Done;
    for (const std::string &Source : Sources) {
      Expected<std::string> Text = readFile(Source);
      if (!Text) return report(Text.takeError());
      const char *Found = AsyncSigns(*Text).Definition;
      if (!Found) continue;
      const StringRef Before(Text->data(), static_cast<size_t>(Found - Text->data()));
      errs() << Source << ':' << Before.count('\n') + 1 << ':' << Before.size() - Before.rfind('\n')
             << ": error: this file has not been lowered: list it in movenext_target_sources\n";
      Status = Failed;
    }
    return Status;
  }

private:
  cl::list<std::string> Sources{cl::Positional, cl::sub(Sub), cl::desc("SOURCE...")};
};

} // namespace

std::unique_ptr<Command> makeRequirePlainCommand() {
  return std::make_unique<RequirePlainCommand>();
}

} // namespace movenext::driver
