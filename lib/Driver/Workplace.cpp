#include "Workplace.h"

#include "Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

namespace movenext::driver {
using namespace llvm;

constexpr int EndingSignals[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
static std::atomic<int> PendingSignal = 0;
static std::atomic<pid_t> RunningChild = 0;

static void passOn(int Signal) {
  PendingSignal = Signal;
  if (const pid_t Child = RunningChild) ::kill(Child, Signal);
}

Workplace::Workplace() {
  for (const int Signal : EndingSignals) std::signal(Signal, passOn);
}

Workplace::~Workplace() {
  if (!Path.empty()) std::ignore = sys::fs::remove_directories(Path);
  for (const int Signal : EndingSignals) std::signal(Signal, SIG_DFL);
  if (PendingSignal) std::raise(PendingSignal);
}

Expected<std::unique_ptr<Workplace>> Workplace::create(StringRef Key) {
  std::unique_ptr<Workplace> Made(new Workplace);
  SmallString<128> Parent;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Parent);
  const std::string Stem =
      absolutePath(joinPath(Parent, "movenext-" + utohexstr(xxh3_64bits(Key))));
  for (unsigned Number = 0;; ++Number) {
    const std::string Path = Stem + "-" + std::to_string(Number);
    const std::error_code Reason =
        sys::fs::create_directory(Path, /*IgnoreExisting=*/false, sys::fs::owner_all);
    if (Reason == std::errc::file_exists) continue;
    if (Reason) return createStringError("cannot make '" + Path + "': " + Reason.message());
    Made->Path = Path;
    return Made;
  }
}

Expected<int> Workplace::run(ArrayRef<std::string> Words,
                             const std::optional<std::string> &Output) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Words.front());
  std::string Message = Program.getError().message();
  sys::ProcessInfo Child;
  if (Program)
    Child = sys::ExecuteNoWait(*Program, SmallVector<StringRef>(Words), std::nullopt,
                               {std::nullopt, Output, std::nullopt}, /*MemoryLimit=*/0, &Message);
  if (Child.Pid == sys::ProcessInfo::InvalidPid)
    return createStringError("cannot run '" + Words.front() + "': " + Message);

  RunningChild = Child.Pid;
  if (PendingSignal) passOn(PendingSignal);
  int Status = 0;
  while (::waitpid(Child.Pid, &Status, 0) < 0)
    if (errno != EINTR) return errorCodeToError(errnoAsErrorCode());
  RunningChild = 0;
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
}

} // namespace movenext::driver
