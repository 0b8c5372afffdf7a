#include "CompileCommand.h"

#include "Files.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace movenext::driver {
using namespace llvm;
namespace tooling = clang::tooling;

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
  const std::vector<std::string> &Words = Found.front().CommandLine;
  return CompileCommand{Words.front(), {Words.begin() + 1, Words.end()}, Found.front().Directory};
}

} // namespace movenext::driver
