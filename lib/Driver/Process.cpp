#include "Process.h"

#include "Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

#include <array>
#include <unistd.h>

namespace movenext::driver {
using namespace llvm;
namespace {

/// A file that goes with this object, or with the program if a signal ends that.
class TemporaryFile {
public:
  TemporaryFile() {
    if (!sys::fs::createTemporaryFile("movenext", "txt", Path)) sys::RemoveFileOnSignal(Path);
  }
  TemporaryFile(const TemporaryFile &) = delete;
  TemporaryFile &operator=(const TemporaryFile &) = delete;
  ~TemporaryFile() {
    std::ignore = sys::fs::remove(Path);
    sys::DontRemoveFileOnSignal(Path);
  }

  SmallString<128> Path;
};

} // namespace

static Expected<int> spawn(ArrayRef<std::string> Words,
                           std::optional<ArrayRef<StringRef>> Environment,
                           ArrayRef<std::optional<StringRef>> Streams) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Words.front());
  if (!Program)
    return createStringError("cannot run '" + Words.front() + "': " + Program.getError().message());
  std::string Message;
  const int Status = sys::ExecuteAndWait(*Program, SmallVector<StringRef>(Words), Environment,
                                         Streams, /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Message);
  if (Status >= 0) return Status;
  return createStringError("'" + sys::path::filename(*Program) + "' failed: " + Message);
}

Expected<int> execute(ArrayRef<std::string> Words, std::optional<StringRef> Output) {
  return spawn(Words, std::nullopt, {std::nullopt, Output, std::nullopt});
}

std::optional<std::string> outputOf(ArrayRef<std::string> Words, StringRef Input,
                                    ArrayRef<StringRef> Hidden) {
  std::vector<StringRef> Environment = {"LC_ALL=C"};
  for (char **Next = environ; *Next; ++Next)
    if (const StringRef Name = StringRef(*Next).split('=').first;
        Name != "LC_ALL" && !is_contained(Hidden, Name))
      Environment.emplace_back(*Next);

  const std::array<TemporaryFile, 3> Streams;
  if (errorToBool(writeFile(Streams[0].Path, Input)) ||
      expectedToOptional(
          spawn(Words, Environment, {Streams[0].Path, Streams[1].Path, Streams[2].Path})) != 0)
    return std::nullopt;
  return expectedToOptional(readFile(Streams[1].Path)).value_or("") +
         expectedToOptional(readFile(Streams[2].Path)).value_or("");
}

} // namespace movenext::driver
