#include "Program.h"

#include "Command.h"
#include "Files.h"
#include "Process.h"
#include "Toolchain.h"

#include "movenext/Checks/Options.h"
#include "movenext/Emit/Emit.h"
#include "movenext/Launch/Launch.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

#include <cstdlib>

namespace movenext::driver {
using namespace llvm;

Program::Program(StringRef Directory, StringRef Name)
    : Directory(Directory), Path(joinPath(Directory, Name)) {
  sys::RemoveFileOnSignal(Path);
}

Program::~Program() { std::ignore = sys::fs::remove_directories(Directory); }

std::string Program::scratchFile(StringRef Suffix) const {
  std::string File = Path + Suffix.str();
  sys::RemoveFileOnSignal(File);
  return File;
}

std::unique_ptr<Program> Program::build(const ir::Unit &Lowered, const CompileCommand &Compile,
                                        bool Traced) {
  SmallString<128> Directory;
  if (const std::error_code Reason = sys::fs::createUniqueDirectory("movenext", Directory)) {
    report(createStringError("cannot make a temporary directory: " + Reason.message()));
    return nullptr;
  }
  std::unique_ptr<Program> Result(new Program(Directory, sys::path::stem(Lowered.Path)));
  const std::string Source = Result->scratchFile(".lowered.cpp");
  if (report(writeFile(Source, emitUnit(Lowered, {.Trace = Traced}))) != Done) return nullptr;

  // The user's flags follow the source, since they may name libraries.
  std::vector<std::string> Build = Compile.Program;
  if (const auto Standard = askCompiler(Compile).MissingStandard) Build.push_back(*Standard);
  append_values(Build, "-pthread", "-iquote",
                sys::path::parent_path(absolutePath(Lowered.Path)).str(), Source);
  copy_if(Compile.Flags, std::back_inserter(Build), std::not_fn(CheckOptions::isOwnFlag));
  // With `-rdynamic`, a plug-in shares the program's runtime.
  append_values(Build, "-rdynamic", "-idirafter", runtimeIncludeDirectory(), "-o", Result->Path);
  Expected<int> Status = execute(Build);
  if (report(Status.takeError()) != Done || *Status != 0) return nullptr;
  return Result;
}

Expected<int> Program::run() const { return execute(Path); }

Expected<Recording> Program::record(const RecordingOptions &Options) const {
  const std::string Log = scratchFile(".trace"), Output = scratchFile(".output");
  for (const std::string &File : {Log, Output})
    if (Error Problem = writeFile(File, "")) return Problem;
  ::setenv(TraceLogVariable, Log.c_str(), /*overwrite=*/1);
  // One event more than is wanted shows whether there were more.
  if (Options.MaxEvents)
    ::setenv(TraceLimitVariable, std::to_string(*Options.MaxEvents + 1).c_str(), /*overwrite=*/1);

  Recording Run;
  Expected<int> Status =
      execute(Path, Options.CapturesOutput ? std::optional<StringRef>(Output) : std::nullopt);
  Run.ExitStatus = report(Status.takeError()) == Done ? *Status : -1;

  std::string Events;
  if (Error Problem = readFile(Output).moveInto(Run.Output)) return Problem;
  if (Error Problem = readFile(Log).moveInto(Events)) return Problem;
  if (Error Problem = parseTraceLog(Events).moveInto(Run.Events)) return Problem;
  Run.IsTruncated = Options.MaxEvents && Run.Events.size() > *Options.MaxEvents;
  if (Run.IsTruncated) Run.Events.resize(*Options.MaxEvents);
  return Run;
}

} // namespace movenext::driver
