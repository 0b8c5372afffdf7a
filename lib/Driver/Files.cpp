#include "Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace movenext::driver {
using namespace llvm;

std::string joinPath(StringRef Directory, StringRef Name) {
  SmallString<128> Result(Directory);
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

static std::error_code writeInPlace(StringRef Path, StringRef Text) {
  std::error_code Reason;
  raw_fd_ostream Out(Path, Reason);
  if (Reason) return Reason;
  Out << Text;
  Out.flush();
  Reason = Out.error();
  Out.clear_error();
  return Reason;
}

static std::error_code replace(StringRef Path, StringRef Text) {
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(joinPath(sys::path::parent_path(Path), ".movenext-%%%%%%%%"));
  if (!Draft) return errorToErrorCode(Draft.takeError());
  if (const std::error_code Reason = writeInPlace(Draft->TmpName, Text)) {
    consumeError(Draft->discard());
    return Reason;
  }
  return errorToErrorCode(Draft->keep(Path));
}

Error writeFile(StringRef Path, StringRef Text) {
  // A device or a pipe must not be replaced, nor a symbolic link instead of its target.
  if (Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return failure("write", Path, writeInPlace(Path, Text));
  SmallString<128> Real;
  return failure("write", Path, replace(sys::fs::real_path(Path, Real) ? Path : Real.str(), Text));
}

Error updateFile(StringRef Path, StringRef Text) {
  if (Path != "-" && sys::fs::is_regular_file(Path))
    if (const auto Old = MemoryBuffer::getFile(Path); Old && (*Old)->getBuffer() == Text)
      return Error::success();
  return writeFile(Path, Text);
}

} // namespace movenext::driver
