// movenext INPUT

#include "Command.h"
#include "Depfile.h"
#include "Files.h"
#include "Lowering.h"
#include "Output.h"
#include "Redirects.h"

#include "movenext/Emit/Emit.h"

namespace movenext::driver {
using namespace llvm;
namespace {

class LowerCommand : public Command {
public:
  int run(ArrayRef<std::string> Flags) override {
    if (const std::string Mistake = usageMistake(); !Mistake.empty()) return reportUsage(Mistake);

    Expected<CompileCommand> Compile = Lower.commandFor(FlagsOf.empty() ? Input : FlagsOf, Flags);
    if (!Compile) return report(Compile.takeError());
    for (const std::string &Flag : DroppedFlags) erase(Compile->Flags, Flag);
    const std::unique_ptr<ir::Unit> Unit = Lower.run(Input, *Compile);
    if (!Unit) return Failed;

    Expected<std::string> Text = emitUnit(*Unit, {.LineDirectives = !NoLineDirectives});
    if (Text && !Redirects.empty()) Text = redirectIncludes(*Text, Input, Redirects);
    if (!Text) return report(Text.takeError());
    if (!Depfile.empty())
      if (Error Problem = writeDepfile(Depfile, Out.buildTarget(), Input, Unit->Dependencies))
        return report(std::move(Problem));
    return report(Out.write(*Text));
  }

private:
  cl::opt<std::string> Input{cl::Positional, cl::desc("INPUT [-- FLAGS]")};
  Output Out{Sub};
  Lowering Lower{Sub};
  cl::opt<std::string> Depfile{"depfile", cl::value_desc("file"),
                               cl::desc("List the files that were read, for Make or Ninja")};
  cl::opt<bool> NoLineDirectives{"no-line-directives", cl::desc("Leave out #line")};

  // For movenext_target_sources.
  cl::opt<std::string> FlagsOf{"flags-of", cl::Hidden, cl::value_desc("file"),
                               cl::desc("With -p, take the flags of this file")};
  cl::list<std::string> DroppedFlags{"drop-flag", cl::Hidden, cl::value_desc("flag"),
                                     cl::desc("Parse without this flag")};
  cl::opt<std::string> Redirects{"redirects", cl::Hidden, cl::value_desc("file"),
                                 cl::desc("Redirect includes, as 'movenext copy' does")};

  std::string usageMistake() const {
    if (Input.empty()) return "no input file; try 'movenext --help'";
    if (Out.overwrites(Input) || (!Depfile.empty() && isSameFile(Depfile, Input)))
      return "the output would overwrite the input, '" + Input + "'";
    if (Depfile.empty()) return {};
    if (Out.isStandardOutput()) return "--depfile needs -o";
    return Out.overwrites(Depfile) ? "the output and the depfile are the same file" : "";
  }
};

} // namespace

std::unique_ptr<Command> makeLowerCommand() { return std::make_unique<LowerCommand>(); }

} // namespace movenext::driver
