// movenext copy INPUT --redirects TABLE
//
// For a file with no async function that includes a lowered header from beside it.

#include "Command.h"
#include "Files.h"
#include "Output.h"
#include "Redirects.h"

#include "movenext/Emit/Emit.h"

namespace movenext::driver {
using namespace llvm;
namespace {

class CopyCommand : public Command {
public:
  CopyCommand() : Command("copy", "(For CMake) Copy a file so that it includes lowered headers") {}

  int run(ArrayRef<std::string> /*Flags*/) override {
    if (Out.overwrites(Input))
      return reportUsage("the output would overwrite the input, '" + Input + "'");
    Expected<std::string> Text = readFile(Input);
    if (!Text) return report(Text.takeError());
    ir::Unit Unit;
    Unit.Path = Input;
    Unit.File.Text = std::move(*Text);
    Text = redirectIncludes(emitUnit(Unit, {}), Input, Redirects);
    return report(Text ? Out.write(*Text) : Text.takeError());
  }

private:
  cl::opt<std::string> Input{cl::Positional, cl::Required, cl::sub(Sub), cl::desc("INPUT")};
  Output Out{Sub};
  cl::opt<std::string> Redirects{
      "redirects", cl::Required, cl::sub(Sub), cl::value_desc("file"),
      cl::desc("Pairs of lines: a header, and the copy to include in its place")};
};

} // namespace

std::unique_ptr<Command> makeCopyCommand() { return std::make_unique<CopyCommand>(); }

} // namespace movenext::driver
