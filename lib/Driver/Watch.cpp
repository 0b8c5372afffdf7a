// Each round runs in a process group of its own. So its messages can be kept, and the next save
// can end it, together with a traced program that hangs. page/watch.js is the other side.

#include "Watch.h"

#include "Command.h"
#include "Files.h"

#include "movenext/Explain/Views.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

#include <csignal>
#include <map>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

namespace movenext::driver {
using namespace llvm;
namespace {

constexpr std::chrono::milliseconds PollingPeriod{100};

volatile std::sig_atomic_t IsInterrupted = 0;

/// The files to watch, and what each was like when a round last read it.
class WatchedFiles {
public:
  void add(const std::string &Path) { Stamps.try_emplace(Path, stampOf(Path)); }

  /// A header that has an error is in no list of dependencies.
  void addThoseNamedIn(StringRef Messages) {
    const Regex Place("^([^:]+):[0-9]+:[0-9]+: ");
    for (const StringRef Line : split(Messages, '\n'))
      if (SmallVector<StringRef> Parts; Place.match(Line, &Parts)) add(Parts[1].str());
  }

  /// Whether any has changed since the last call.
  bool poll() {
    bool HasChanged = false;
    for (auto &[Path, Old] : Stamps) {
      const Stamp Now = stampOf(Path);
      HasChanged |= std::exchange(Old, Now) != Now;
    }
    return HasChanged;
  }

private:
  using Stamp = std::tuple<sys::TimePoint<>, uint64_t, sys::fs::UniqueID>;
  std::map<std::string, Stamp> Stamps;

  static Stamp stampOf(StringRef Path) {
    sys::fs::file_status Status;
    if (sys::fs::status(Path, Status)) return {{}, 0, {0, 0}};
    return {Status.getLastModificationTime(), Status.getSize(), Status.getUniqueID()};
  }
};

class Watcher {
public:
  Watcher(StringRef Input, StringRef Page, StringRef Scratch,
          function_ref<std::optional<PageData>()> Explain)
      : Input(Input), Page(Page), VersionScript(Page.str() + ".version.js"), Scratch(Scratch),
        Explain(Explain) {
    Files.add(this->Input);
  }

  Error run() {
    const scope_exit CleanUp([&] {
      endRound();
      std::ignore = sys::fs::remove(VersionScript);
    });
    for (bool IsStale = true; !IsInterrupted; IsStale = Files.poll()) {
      if (IsStale)
        if (Error Problem = startRound()) return Problem;
      std::this_thread::sleep_for(PollingPeriod);
      if (int Status = 0; Round && ::waitpid(Round, &Status, WNOHANG) == Round) {
        Round = 0;
        if (Error Problem = publish(Status)) return Problem;
      }
    }
    // What stays behind is a page like any other.
    return LastGood ? writeFile(Page, makePage(*LastGood)) : Error::success();
  }

private:
  std::string Input, Page, VersionScript, Scratch;
  function_ref<std::optional<PageData>()> Explain;
  WatchedFiles Files;
  std::optional<json::Value> LastGood;
  pid_t Round = 0;

  std::string scratchFile(StringRef Name) const { return joinPath(Scratch, Name); }

  /// Runs in the round's process.
  int explainIntoScratch() const {
    ::setpgid(0, 0);
    ::setenv("TMPDIR", Scratch.c_str(), /*overwrite=*/1);
    if (!std::freopen("/dev/null", "r", stdin) ||
        !std::freopen(scratchFile("messages").c_str(), "w", stderr))
      return Failed;
    std::optional<PageData> Data = Explain();
    if (!Data) return Failed;
    // Paths need not be UTF-8, and so cannot go into the JSON.
    return report(joinErrors(
        writeFile(scratchFile("json"), formatv("{0}", Data->Json).str()),
        writeFile(scratchFile("dependencies"), join(Data->Dependencies, StringRef("\0", 1)))));
  }

  Error startRound() {
    endRound();
    const pid_t Child = ::fork();
    if (Child < 0) return errorCodeToError(errnoAsErrorCode());
    if (Child == 0) ::_exit(explainIntoScratch());
    // On both sides, since either may run first.
    ::setpgid(Child, Child);
    Round = Child;
    return Error::success();
  }

  void endRound() {
    if (!Round) return;
    ::kill(-Round, SIGKILL);
    ::waitpid(std::exchange(Round, 0), nullptr, 0);
  }

  Error takeResult() {
    std::string Json, Dependencies;
    if (Error Problem = readFile(scratchFile("json")).moveInto(Json)) return Problem;
    if (Error Problem = readFile(scratchFile("dependencies")).moveInto(Dependencies))
      return Problem;
    for (const StringRef Path : split(Dependencies, '\0')) Files.add(Path.str());
    return json::parse(Json).moveInto(LastGood);
  }

  json::Value sourceAlone() const {
    return toJSON({Input, expectedToOptional(readFile(Input)).value_or(""), {}, {}}, nullptr);
  }

  Error publish(int Status) {
    std::string Messages, Errors;
    if (Error Problem = readFile(scratchFile("messages")).moveInto(Messages)) return Problem;
    if (WIFSIGNALED(Status)) Messages += "movenext: error: ended by a signal\n";
    errs() << Messages;
    if (Status != 0) {
      Errors = json::isUTF8(Messages) ? Messages : json::fixUTF8(Messages);
      Files.addThoseNamedIn(Messages);
    } else if (Error Problem = takeResult()) {
      return Problem;
    }

    json::Value Data = LastGood ? *LastGood : sourceAlone();
    const std::string Version = utohexstr(xxh3_64bits(formatv("{0}{1}", Data, Errors).str()));
    (*Data.getAsObject())["watch"] = json::Object{{"version", Version}, {"errors", Errors}};
    if (Error Problem = writeFile(Page, makePage(Data))) return Problem;
    if (Error Problem = writeFile(VersionScript, "pageIsAt(\"" + Version + "\");\n"))
      return Problem;
    errs() << "movenext: wrote '" << Page << (Status ? "', with the errors" : "'")
           << "; watching until Ctrl-C\n";
    return Error::success();
  }
};

} // namespace

Error watch(StringRef Input, StringRef Page, function_ref<std::optional<PageData>()> Explain) {
  if (Error Problem = checkReadable(Input)) return Problem;
  SmallString<128> Scratch;
  if (const std::error_code Reason = sys::fs::createUniqueDirectory("movenext", Scratch))
    return createStringError("cannot make a temporary directory: " + Reason.message());
  const scope_exit RemoveScratch([&] { std::ignore = sys::fs::remove_directories(Scratch); });
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(Signal, [](int) { IsInterrupted = 1; });
  return Watcher(Input, Page, Scratch, Explain).run();
}

} // namespace movenext::driver
