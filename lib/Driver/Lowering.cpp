#include "Lowering.h"

#include "Command.h"
#include "Files.h"

#include "movenext/Frontend/Frontend.h"

#include "llvm/Support/Path.h"

namespace movenext::driver {
using namespace llvm;

Lowering::Lowering(cl::SubCommand &Sub)
    : BuildDirectory("p", cl::sub(Sub), cl::value_desc("dir"),
                     cl::desc("Take the flags from compile_commands.json in this directory")),
      NoFusion("no-fusion", cl::sub(Sub), cl::desc("Give every call a task of its own")) {}

Expected<CompileCommand> Lowering::commandFor(StringRef Input, ArrayRef<std::string> Flags) const {
  Expected<CompileCommand> Compile =
      BuildDirectory.empty() ? CompileCommand() : findCompileCommand(BuildDirectory, Input);
  if (Compile) append_range(Compile->Flags, Flags);
  return Compile;
}

std::unique_ptr<ir::Unit> Lowering::run(StringRef Input, ArrayRef<std::string> Flags,
                                        PassObserver AfterPass) const {
  Expected<CompileCommand> Compile = commandFor(Input, Flags);
  if (Compile) return run(Input, *Compile, AfterPass);
  report(Compile.takeError());
  return nullptr;
}

std::unique_ptr<ir::Unit> Lowering::run(StringRef Input, const CompileCommand &Compile,
                                        PassObserver AfterPass) const {
  if (report(checkReadable(Input)) != Done) return nullptr;
  Expected<std::vector<std::string>> CommandLine = clangCommandLine(Input, Compile);
  if (report(CommandLine.takeError()) != Done) return nullptr;

  std::unique_ptr<ir::Unit> Unit = parse({Input.str(), *CommandLine}, [&](ir::Unit &Parsed) {
    lower(Parsed, {.Fusion = !NoFusion}, AfterPass);
  });
  if (!Unit || Compile.Directory.empty()) return Unit;
  for (std::string &Path : Unit->Dependencies)
    if (sys::path::is_relative(Path)) Path = joinPath(Compile.Directory, Path);
  return Unit;
}

} // namespace movenext::driver
