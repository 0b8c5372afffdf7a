#include "Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualOutputBackends.h"

namespace movenext::driver {
using namespace llvm;

std::string joinPath(StringRef Directory, StringRef Name) {
  SmallString<128> Result(sys::path::is_absolute(Name) ? "" : Directory);
  sys::path::append(Result, Name);
  return std::string(Result);
}

std::string resolveDotDots(StringRef Path) {
  SmallString<128> Real;
  const bool HasDotDot =
      is_contained(make_range(sys::path::begin(Path), sys::path::end(Path)), "..");
  if (!HasDotDot || sys::fs::real_path(sys::path::parent_path(Path), Real)) return Path.str();
  return joinPath(Real, sys::path::filename(Path));
}

std::string absolutePath(StringRef Path) {
  SmallString<128> Result(Path);
  if (sys::fs::make_absolute(Result)) return Path.str();
  sys::path::remove_dots(Result);
  return resolveDotDots(Result);
}

bool isSameFile(StringRef First, StringRef Second) {
  return sys::fs::equivalent(First, Second) || absolutePath(First) == absolutePath(Second);
}

static Error failure(StringRef Action, StringRef Path, std::error_code Reason) {
  if (!Reason) return Error::success();
  return createStringError("cannot " + Action + " '" + Path + "': " + Reason.message());
}

Error checkReadable(StringRef Path) {
  if (sys::fs::is_directory(Path))
    return failure("read", Path, std::make_error_code(std::errc::is_a_directory));
  return failure("read", Path, sys::fs::access(Path, sys::fs::AccessMode::Exist));
}

Expected<std::string> readFile(StringRef Path) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer) return failure("read", Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Error writeFile(StringRef Path, StringRef Text) {
  // A symbolic link must not be replaced instead of its target.
  SmallString<128> Target;
  if (Path == "-" || sys::fs::real_path(Path, Target)) Target = Path;
  Expected<vfs::OutputFile> File = vfs::OnDiskOutputBackend().createFile(
      Target, vfs::OutputConfig().setText().setNoImplyCreateDirectories());
  if (!File) return failure("write", Path, errorToErrorCode(File.takeError()));
  // An error that shows only when `keep` closes the stream would be fatal.
  (*File << Text).flush();
  return failure("write", Path, errorToErrorCode(File->keep()));
}

Error updateFile(StringRef Path, StringRef Text) {
  if (Path != "-" && sys::fs::is_regular_file(Path))
    if (const auto Old = MemoryBuffer::getFile(Path); Old && (*Old)->getBuffer() == Text)
      return Error::success();
  return writeFile(Path, Text);
}

} // namespace movenext::driver
