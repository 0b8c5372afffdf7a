// movenext run INPUT [--trace[=FILE]]

#include "Command.h"
#include "Files.h"
#include "Lowering.h"
#include "Program.h"

namespace movenext::driver {
using namespace llvm;
namespace {

class RunCommand : public Command {
public:
  RunCommand() : Command("run", "Lower a program, compile it with $CXX, and run it") {}

  int run(ArrayRef<std::string> Flags) override {
    if (Input.empty()) return reportUsage("no input file; try 'movenext run --help'");
    if (!Lower.buildDirectory().empty()) return reportUsage("'run' takes no -p");
    if (!Trace.empty() && isSameFile(Trace, Input))
      return reportUsage("the trace would overwrite the input, '" + Input + "'");

    const CompileCommand Compile = defaultCompileCommand(Flags);
    const std::unique_ptr<ir::Unit> Unit = Lower.run(Input, Compile);
    if (!Unit) return Failed;
    const auto Built = Program::build(*Unit, Compile, /*Traced=*/Trace.getNumOccurrences());
    if (!Built) return Failed;
    Expected<int> Status = Trace.empty() ? Built->run() : runIntoFile(*Built, *Unit);
    return Status ? *Status : report(Status.takeError());
  }

private:
  cl::opt<std::string> Input{cl::Positional, cl::sub(Sub), cl::desc("INPUT [-- FLAGS]")};
  cl::opt<std::string> Trace{
      "trace", cl::ValueOptional, cl::sub(Sub), cl::value_desc("file"),
      cl::desc(
          "Print each start, pause, resumption and end; or write them to a file for Perfetto")};
  Lowering Lower{Sub};

  Expected<int> runIntoFile(const Program &Built, const ir::Unit &Unit) const {
    Expected<Recording> Run = Built.record({});
    if (!Run) return Run.takeError();
    std::string Text;
    raw_string_ostream Stream(Text);
    writeChromeTrace(Run->Events, Unit, Stream);
    if (Error Problem = writeFile(Trace, Text)) return Problem;
    return Run->ExitStatus < 0 ? Failed : Run->ExitStatus;
  }
};

} // namespace

std::unique_ptr<Command> makeRunCommand() { return std::make_unique<RunCommand>(); }

} // namespace movenext::driver
