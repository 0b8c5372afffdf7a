#include "CompileCommand.h"

#include "Files.h"

#include "movenext/Launch/CompilerCall.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace movenext::driver {
using namespace llvm;
namespace tooling = clang::tooling;

CompileCommand::CompileCommand(ArrayRef<std::string> Words, std::string Directory)
    : Program(Words.take_front(countProgramWords(Words))), Flags(Words.drop_front(Program.size())),
      Directory(std::move(Directory)) {}

CompileCommand defaultCompileCommand(ArrayRef<std::string> Flags) {
  BumpPtrAllocator Strings;
  StringSaver Saver(Strings);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(sys::Process::GetEnv("CXX").value_or(""), Saver, Words);
  if (Words.empty()) Words.push_back("c++");
  CompileCommand Compile(std::vector<std::string>(Words.begin(), Words.end()));
  append_range(Compile.Flags, Flags);
  return Compile;
}

Expected<CompileCommand> findCompileCommand(StringRef BuildDirectory, StringRef File) {
  const std::string Path = joinPath(BuildDirectory, "compile_commands.json");
  if (Error Problem = checkReadable(Path)) return Problem;
  std::string Message;
  auto Database = tooling::JSONCompilationDatabase::loadFromFile(
      Path, Message, tooling::JSONCommandLineSyntax::Gnu);
  if (!Database) return createStringError("cannot read '" + Path + "': " + Message);

  const std::vector<tooling::CompileCommand> Found =
      tooling::inferMissingCompileCommands(
          tooling::expandResponseFiles(std::move(Database), vfs::getRealFileSystem()))
          ->getCompileCommands(absolutePath(File));
  if (Found.empty() || Found.front().CommandLine.empty())
    return createStringError("'" + Path + "' has no command for '" + File + "'");
  CompileCommand Compile(Found.front().CommandLine, Found.front().Directory);
  erase(Compile.Flags, "-DMOVENEXT_EDITOR");
  return Compile;
}

} // namespace movenext::driver
