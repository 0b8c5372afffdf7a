// movenext find-backtraces SOURCES
//
// A plain source may call `async_backtrace` for async functions that are in other files. This
// searches a target's text, and writes a response file for the lowering of every file of the
// program.

#include "Command.h"
#include "Depfile.h"
#include "Files.h"
#include "Output.h"

#include "movenext/Parse/RawText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace movenext::driver {
using namespace llvm;
namespace {

class BacktraceSearch {
public:
  /// Each line is `source`, `generated` or `directory`, then a space and a path. With a line
  /// `simulations`, running one counts too, since a deadlock is reported with backtraces.
  explicit BacktraceSearch(StringRef Table) {
    for (const StringRef Line : split(Table, '\n')) {
      const auto [Kind, Path] = Line.split(' ');
      if (Kind == "directory") Directories.push_back(Path);
      if (Kind == "generated") Seen.insert(Path);
      if (Kind == "source") Sources.push_back(Path);
      CountsSimulations |= Kind == "simulations";
    }
    for (const StringRef Source : Sources) add(Source);
  }

  Expected<bool> run() {
    // The list grows meanwhile.
    for (size_t Index = 0; Index < Files.size(); ++Index) { // NOLINT(modernize-loop-convert)
      const std::string Path = Files[Index];
      Expected<std::string> Text = readFile(Path);
      if (!Text) return Text.takeError();
      const RawText Raw(*Text);
      if (any_of(Raw.Tokens, [](const RawToken &Next) { return Next.Text == "async_backtrace"; }))
        return true;
      for (const RawText::Include File : Raw.includes()) {
        if (CountsSimulations &&
            is_contained({"movenext/simulation.hpp", "movenext/gtest.hpp"}, File.Name))
          return true;
        add(File, sys::path::parent_path(Path));
      }
    }
    return false;
  }

  ArrayRef<std::string> files() const { return Files; }

private:
  std::vector<StringRef> Sources, Directories;
  std::vector<std::string> Files;
  StringSet<> Seen;
  bool CountsSimulations = false;

  /// Returns whether there is such a file.
  bool add(StringRef Path) {
    if (!sys::fs::is_regular_file(Path)) return false;
    SmallString<128> Name(resolveDotDots(Path));
    sys::path::remove_dots(Name);
    if (Seen.insert(Name).second) Files.emplace_back(Name);
    return true;
  }

  void add(RawText::Include File, StringRef Beside) {
    // The runtime only defines the function.
    if (File.Name.starts_with("movenext/")) return;
    if (File.IsQuoted && add(joinPath(Beside, File.Name))) return;
    for (const StringRef Directory : Directories)
      if (add(joinPath(Directory, File.Name))) return;
  }
};

class FindBacktracesCommand : public Command {
public:
  FindBacktracesCommand()
      : Command("find-backtraces", "(For CMake) See whether a target calls async_backtrace") {}

  int run(ArrayRef<std::string> /*Flags*/) override {
    if (Out.overwrites(Table) || isSameFile(Depfile, Table))
      return reportUsage("the output would overwrite the input, '" + Table + "'");
    Expected<std::string> Text = readFile(Table);
    if (!Text) return report(Text.takeError());
    BacktraceSearch Search(*Text);
    Expected<bool> IsFound = Search.run();
    if (!IsFound) return report(IsFound.takeError());
    if (Error Problem = writeDepfile(Depfile, Out.buildTarget(), Table, Search.files()))
      return report(std::move(Problem));
    return report(Out.write(*IsFound ? "--backtraces\n" : "\n"));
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
