// movenext INPUT

#include "Colours.h"
#include "Command.h"
#include "Depfile.h"
#include "Files.h"
#include "Lowering.h"
#include "Output.h"

#include "movenext/Emit/Emit.h"
#include "movenext/IR/Runtime.h"
#include "movenext/Launch/Launch.h"

namespace movenext::driver {
using namespace llvm;
namespace {

class LowerCommand : public Command {
public:
  int run(ArrayRef<std::string> Flags) override {
    if (const std::string Mistake = usageMistake(); !Mistake.empty()) return reportUsage(Mistake);

    Expected<CompileCommand> Compile = Lower.commandFor(FlagsOf.empty() ? Input : FlagsOf, Flags);
    if (!Compile) return report(Compile.takeError());
    if (!HeaderDirectory.empty()) return runWithHeaders(*Compile);
    const std::unique_ptr<ir::Unit> Unit = Lower.run(Input, *Compile);
    return Unit ? report(write(*Unit, emit(*Unit))) : Failed;
  }

private:
  cl::opt<std::string> Input{cl::Positional, cl::desc("INPUT [-- FLAGS]")};
  Output Out{Sub};
  Lowering Lower{Sub};
  cl::opt<std::string> Depfile{"depfile", cl::value_desc("file"),
                               cl::desc("List the files that were read, for Make or Ninja")};
  cl::opt<bool> NoLineDirectives{"no-line-directives",
                                 cl::desc("Leave out #line, as in a terminal")};

  // For movenext_target_sources.
  cl::opt<std::string> FlagsOf{"flags-of", cl::Hidden, cl::value_desc("file"),
                               cl::desc("With -p, take the flags of this file")};
  cl::opt<std::string> HeaderDirectory{
      "headers", cl::Hidden, cl::value_desc("dir"),
      cl::desc("Lower the headers too, and keep their copies in this directory")};
  cl::opt<std::string> RuntimeRequest{
      "request-runtime", cl::Hidden, cl::value_desc("file"),
      cl::desc("With --headers, leave the shared functions to the source that includes this file")};

  bool isForReading() const { return Out.isStandardOutput() && outs().is_displayed(); }

  std::string emit(const ir::Unit &Unit) const {
    return emitUnit(Unit, {.LineDirectives = !NoLineDirectives && !isForReading()});
  }

  Error write(const ir::Unit &Unit, StringRef Text) const {
    if (!Depfile.empty())
      if (Error Problem = writeDepfile(Depfile, Out.buildTarget(), Input, Unit.Dependencies))
        return Problem;
    return isForReading() ? Out.write(inColour(Text.str())) : Out.write(Text);
  }

  int runWithHeaders(const CompileCommand &Compile) const {
    Expected<ParseRequest> Request = Lower.requestFor(Input, Compile);
    if (!Request) return report(Request.takeError());
    const std::optional<Inclusions> Files = findInclusions(Request->CommandLine);
    if (!Files) return Failed;
    const auto Unit = Lower.runJoined(*Request, Files->Source, Compile.Directory);
    if (!Unit) return Failed;
    Unit->Dependencies.push_back(programPath());
    Expected<std::vector<Copy>> Copies =
        splitInclusions(Files->Source, emit(*Unit), /*Path=*/"", HeaderDirectory);
    if (!Copies) return report(Copies.takeError());
    const ArrayRef<Copy> Headers = ArrayRef(*Copies).drop_back();
    removeOtherCopies(HeaderDirectory, Headers);
    if (Error Problem = writeCopies(Headers)) return report(std::move(Problem));
    const std::string &Text = Copies->back().Text;
    if (RuntimeRequest.empty()) return report(write(*Unit, Text));
    const std::string Line =
        Unit->HasPlainRuntime ? "#include " + runtime::CompiledElsewhereHeader + "\n" : "";
    if (Error Problem = updateFile(RuntimeRequest, Line)) return report(std::move(Problem));
    return report(write(*Unit, withPrelude(Line, Text, Input)));
  }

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
