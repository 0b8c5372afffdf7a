#include "Lowering.h"

#include "Command.h"
#include "Files.h"
#include "Process.h"

#include "movenext/Emit/Emit.h"
#include "movenext/Launch/Launch.h"

namespace movenext::driver {
using namespace llvm;

/// Has the compiler check the output, with the flags that bear on what it means.
static bool compilerAccepts(const ir::Unit &Lowered, const CompileCommand &Compile,
                            const Toolchain &Theirs) {
  std::vector<std::string> Words = {"env", "-C", absolutePath(Compile.Directory),
                                    Compile.compiler()};
  if (Theirs.MissingStandard) Words.push_back(*Theirs.MissingStandard);
  for (const Argument &Flag : parseArguments(Compile.Flags))
    if (!Flag.isInput() && !Flag.is({"-c", "-E", "-S", "-o", "-x", "-include-pch"}) &&
        !Flag.startsWith({"-M", "-W", "-R", "-save-temps", "-fdump", "--coverage", "-ftest-cov"}))
      append_range(Words, Flag.Words);
  append_values(Words, "-w", "-idirafter", runtimeIncludeDirectory(), "-fsyntax-only", "-x", "c++",
                "-");
  const auto Text = expectedToOptional(anchorIncludes(emitUnit(Lowered, {}), Lowered.Path, ""));
  return Text && outputOf(Words, *Text);
}

Expected<ParseRequest> Lowering::requestFor(StringRef Input, const CompileCommand &Compile) const {
  if (Error Problem = checkReadable(Input)) return Problem;
  const Toolchain Theirs = askCompiler(Compile);
  Expected<ClangCall> Call = clangCommandLine(Input, Compile, Theirs);
  if (!Call) return Call.takeError();
  return ParseRequest{.Input = Input.str(),
                      .CommandLine = std::move(*Call),
                      .Warnings = Warnings.after(Compile.Flags),
                      .UsesBacktraces = Backtraces,
                      .CompilerAccepts = [=](const ir::Unit &Unit) {
                        return compilerAccepts(Unit, Compile, Theirs);
                      }};
}

Lowering::Lowering(cl::SubCommand &Sub)
    : BuildDirectory("p", cl::sub(Sub), cl::value_desc("dir"),
                     cl::desc("Take the flags from compile_commands.json in this directory")),
      NoFusion("no-fusion", cl::sub(Sub), cl::desc("Give every call a task of its own")),
      Compact("compact", cl::sub(Sub), cl::desc("Make the output quicker to compile, and slower")),
      Backtraces("backtraces", cl::sub(Sub),
                 cl::desc("Another file of the program calls async_backtrace")),
      Warnings(Sub) {}

Expected<CompileCommand> Lowering::commandFor(StringRef Input, ArrayRef<std::string> Flags) const {
  if (BuildDirectory.empty()) return defaultCompileCommand(Flags);
  Expected<CompileCommand> Compile = findCompileCommand(BuildDirectory, Input);
  if (Compile) append_range(Compile->Flags, Flags);
  return Compile;
}

std::unique_ptr<ir::Unit> Lowering::run(StringRef Input, ArrayRef<std::string> Flags) const {
  Expected<CompileCommand> Compile = commandFor(Input, Flags);
  if (Compile) return run(Input, *Compile);
  report(Compile.takeError());
  return nullptr;
}

std::unique_ptr<ir::Unit> Lowering::run(StringRef Input, const CompileCommand &Compile) const {
  Expected<ParseRequest> Request = requestFor(Input, Compile);
  return report(Request.takeError()) == Done ? run(*Request, Compile.Directory) : nullptr;
}

std::unique_ptr<ir::Unit> Lowering::run(const ParseRequest &Request, StringRef Directory) const {
  std::unique_ptr<ir::Unit> Unit =
      parse(Request, [&](ir::Unit &Parsed) { lower(Parsed, options()); });
  if (!Unit || Directory.empty()) return Unit;
  for (std::string &Path : Unit->Dependencies) Path = joinPath(Directory, Path);
  return Unit;
}

static void addHeaders(const Inclusion &File, StringRef Directory,
                       std::vector<std::string> &Paths) {
  for (const Inclusion::Directive &Include : File.Directives)
    for (const Inclusion &Header : Include.Inner) {
      Paths.push_back(joinPath(Directory, Header.Path));
      addHeaders(Header, Directory, Paths);
    }
}

std::unique_ptr<ir::Unit> Lowering::runJoined(ParseRequest Request, const Inclusion &Source,
                                              StringRef Directory) const {
  if (report(joinInclusions(Source, Directory).moveInto(Request.CommandLine.Text)) != Done)
    return nullptr;
  std::unique_ptr<ir::Unit> Unit = run(Request, Directory);
  if (Unit) addHeaders(Source, Directory, Unit->Dependencies);
  return Unit;
}

} // namespace movenext::driver
