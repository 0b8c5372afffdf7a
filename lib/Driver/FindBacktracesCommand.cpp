// movenext find-backtraces SOURCES
//
// A plain source may call `async_backtrace` for async functions that are in other files. This
// searches a target's text, and writes a response file for the lowering of every file of the
// program.

#include "Command.h"
#include "Depfile.h"
#include "Files.h"
#include "Output.h"

#include "movenext/Launch/TextScan.h"
#include "movenext/Parse/RawText.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace movenext::driver {
using namespace llvm;
namespace {

/// Each line of the table is `source`, `generated` or `directory`, then a space and a path.
IncludeWalk walkOf(StringRef Table) {
  std::map<StringRef, std::vector<StringRef>> Paths;
  for (const StringRef Line : split(Table, '\n'))
    Paths[Line.split(' ').first].push_back(Line.split(' ').second);
  std::vector<IncludeWalk::Directory> Directories;
  for (const StringRef Path : Paths["directory"]) Directories.push_back({Path.str()});
  IncludeWalk Walk(std::move(Directories));
  for (const StringRef Path : Paths["generated"]) Walk.skip(Path);
  for (const StringRef Path : Paths["source"]) Walk.add(Path);
  return Walk;
}

/// A simulation reports a deadlock with backtraces.
bool needsBacktraces(StringRef Text, bool CountsSimulations) {
  const RawText Raw(Text);
  return any_of(Raw.Tokens, [](const RawToken &Next) { return Next.Text == "async_backtrace"; }) ||
         (CountsSimulations && any_of(Raw.includes(), [](RawText::Include File) {
            return is_contained({"movenext/simulation.hpp", "movenext/gtest.hpp"}, File.Name);
          }));
}

class FindBacktracesCommand : public Command {
public:
  FindBacktracesCommand()
      : Command("find-backtraces", "(For CMake) See whether a target calls async_backtrace") {}

  int run(ArrayRef<std::string> /*Flags*/) override {
    if (Out.overwrites(Table) || isSameFile(Depfile, Table))
      return reportUsage("the output would overwrite the input, '" + Table + "'");
    Expected<std::string> Text = readFile(Table);
    if (!Text) return report(Text.takeError());
    const bool CountsSimulations = is_contained(split(*Text, '\n'), "simulations");
    IncludeWalk Walk = walkOf(*Text);
    // The runtime only defines the function.
    const bool IsFound = Walk.any([&](const IncludeWalk::File &Next, StringRef Source) {
      return !Next.isRuntime() && needsBacktraces(Source, CountsSimulations);
    });
    std::vector<std::string> Searched;
    Searched.reserve(Walk.Files.size());
    for (const IncludeWalk::File &Next : Walk.Files) Searched.push_back(absolutePath(Next.Path));
    if (Error Problem = writeDepfile(Depfile, Out.buildTarget(), Table, Searched))
      return report(std::move(Problem));
    return report(Out.write(IsFound ? "--backtraces\n" : "\n"));
  }

private:
  cl::opt<std::string> Table{cl::Positional, cl::Required, cl::sub(Sub), cl::desc("SOURCES")};
  Output Out{Sub};
  cl::opt<std::string> Depfile{"depfile", cl::Required, cl::sub(Sub), cl::value_desc("file"),
                               cl::desc("List the files that were searched")};
};

} // namespace

std::unique_ptr<Command> makeFindBacktracesCommand() {
  return std::make_unique<FindBacktracesCommand>();
}

} // namespace movenext::driver
