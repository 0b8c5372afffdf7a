// movenext check INPUT...

#include "Command.h"
#include "Lowering.h"

namespace movenext::driver {
using namespace llvm;
namespace {

class CheckCommand : public Command {
public:
  CheckCommand() : Command("check", "Report the mistakes in files, and write nothing") {}

  int run(ArrayRef<std::string> Flags) override {
    if (Inputs.empty()) return reportUsage("no input file; try 'movenext check --help'");
    ExitStatus Status = Done;
    for (const std::string &Input : Inputs)
      if (!Lower.run(Input, Flags)) Status = Failed;
    return Status;
  }

private:
  cl::list<std::string> Inputs{cl::Positional, cl::sub(Sub), cl::desc("INPUT... [-- FLAGS]")};
  Lowering Lower{Sub};
};

} // namespace

std::unique_ptr<Command> makeCheckCommand() { return std::make_unique<CheckCommand>(); }

} // namespace movenext::driver
