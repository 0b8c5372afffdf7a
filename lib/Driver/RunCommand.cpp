// movenext run INPUT

#include "Command.h"
#include "Files.h"
#include "Lowering.h"

#include "movenext/Emit/Emit.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

namespace movenext::driver {
using namespace llvm;
namespace {

/// Runs a program on this one's standard streams, and returns its exit status.
Expected<int> execute(ArrayRef<std::string> Words) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Words.front());
  if (!Program)
    return createStringError("cannot run '" + Words.front() + "': " + Program.getError().message());
  std::string Message;
  const int Status = sys::ExecuteAndWait(*Program, SmallVector<StringRef>(Words), std::nullopt, {},
                                         /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Message);
  if (Status >= 0) return Status;
  return createStringError("'" + sys::path::filename(*Program) + "' failed: " + Message);
}

/// The words of $CXX, which may include a launcher or flags.
std::vector<std::string> compilerWords() {
  BumpPtrAllocator Strings;
  StringSaver Saver(Strings);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(sys::Process::GetEnv("CXX").value_or(""), Saver, Words);
  if (Words.empty()) return {"c++"};
  return {Words.begin(), Words.end()};
}

class RunCommand : public Command {
public:
  RunCommand() : Command("run", "Lower a program, compile it with $CXX, and run it") {}

  int run(ArrayRef<std::string> Flags) override {
    if (Input.empty()) return reportUsage("no input file; try 'movenext run --help'");
    if (!Lower.buildDirectory().empty()) return reportUsage("'run' takes no -p");

    // The compiler is the last word before any flag.
    const std::vector<std::string> Compiler = compilerWords();
    const auto FirstFlag = std::find_if(Compiler.begin() + 1, Compiler.end(),
                                        [](StringRef Word) { return Word.starts_with("-"); });
    CompileCommand Compile{*std::prev(FirstFlag), {FirstFlag, Compiler.end()}, {}};
    append_range(Compile.Flags, Flags);
    const std::unique_ptr<ir::Unit> Unit = Lower.run(Input, Compile);
    if (!Unit) return Failed;

    Expected<int> Status =
        buildAndRun(emitUnit(*Unit, {}), {Compiler.begin(), FirstFlag}, Compile.Flags);
    return Status ? *Status : report(Status.takeError());
  }

private:
  cl::opt<std::string> Input{cl::Positional, cl::sub(Sub), cl::desc("INPUT [-- FLAGS]")};
  Lowering Lower{Sub};

  Expected<int> buildAndRun(StringRef Text, std::vector<std::string> Build,
                            ArrayRef<std::string> Flags) const {
    SmallString<128> Directory;
    if (const std::error_code Reason = sys::fs::createUniqueDirectory("movenext", Directory))
      return createStringError("cannot make a temporary directory: " + Reason.message());
    const scope_exit Remove([&] { std::ignore = sys::fs::remove_directories(Directory); });
    const std::string Program = joinPath(Directory, sys::path::stem(Input));
    const std::string Source = Program + ".lowered.cpp";
    for (const std::string &File : {Program, Source}) sys::RemoveFileOnSignal(File);
    if (Error Problem = writeFile(Source, Text)) return Problem;

    // The user's flags follow the source, since they may name libraries.
    append_values(Build, DefaultStandard.str(), "-pthread", "-iquote",
                  sys::path::parent_path(absolutePath(Input)).str(), Source);
    append_range(Build, Flags);
    append_values(Build, "-idirafter", runtimeIncludeDirectory(), "-o", Program);
    Expected<int> Built = execute(Build);
    if (!Built) return Built;
    if (*Built != 0) return static_cast<int>(Failed);
    return execute(Program);
  }
};

} // namespace

std::unique_ptr<Command> makeRunCommand() { return std::make_unique<RunCommand>(); }

} // namespace movenext::driver
