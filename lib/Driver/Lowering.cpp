#include "Lowering.h"

#include "Command.h"
#include "Files.h"

namespace movenext::driver {
using namespace llvm;

Expected<ParseRequest> Lowering::requestFor(StringRef Input, const CompileCommand &Compile) const {
  if (Error Problem = checkReadable(Input)) return Problem;
  Expected<std::vector<std::string>> CommandLine = clangCommandLine(Input, Compile);
  if (!CommandLine) return CommandLine.takeError();
  return ParseRequest{.Input = Input.str(),
                      .CommandLine = std::move(*CommandLine),
                      .Warnings = Warnings.after(Compile.Flags),
                      .UsesBacktraces = Backtraces};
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
  Expected<CompileCommand> Compile =
      BuildDirectory.empty() ? CompileCommand() : findCompileCommand(BuildDirectory, Input);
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
  if (report(Request.takeError()) != Done) return nullptr;

  std::unique_ptr<ir::Unit> Unit =
      parse(*Request, [&](ir::Unit &Parsed) { lower(Parsed, options()); });
  if (!Unit || Compile.Directory.empty()) return Unit;
  for (std::string &Path : Unit->Dependencies) Path = joinPath(Compile.Directory, Path);
  return Unit;
}

} // namespace movenext::driver
