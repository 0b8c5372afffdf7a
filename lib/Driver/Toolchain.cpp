#include "Toolchain.h"

#include "Files.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace movenext::driver {
using namespace llvm;

/// What `Program Question` prints, or nothing if it fails.
static std::string ask(StringRef Program, StringRef Question) {
  SmallString<128> Path;
  if (sys::fs::createTemporaryFile("movenext", "txt", Path)) return {};
  const FileRemover Remover(Path);
  if (sys::ExecuteAndWait(Program, {Program, Question}, std::nullopt, {{""}, {Path}, {""}}) != 0)
    return {};
  const auto Answer = MemoryBuffer::getFile(Path);
  return Answer ? (*Answer)->getBuffer().trim().str() : "";
}

static bool isClang(StringRef Program) {
  SmallString<128> Real;
  return sys::path::filename(Program).contains("clang") ||
         (!sys::fs::real_path(Program, Real) && sys::path::filename(Real).contains("clang"));
}

std::vector<std::string> clangImitating(StringRef Compiler) {
  std::vector<std::string> Result = {MOVENEXT_CLANG_PROGRAM, "--driver-mode=g++"};
  if (Compiler.empty()) return Result;
  const ErrorOr<std::string> Program = sys::findProgramByName(Compiler);
  if (!Program) return Result;

  if (const std::string Target = ask(*Program, "-dumpmachine"); !Target.empty())
    Result.push_back("--target=" + Target);
  if (isClang(*Program)) {
    // Clang looks for its standard library from where it is installed.
    if (SmallString<128> Real; !sys::fs::real_path(*Program, Real)) Result.front() = Real.str();
    return Result;
  }
  if (const std::string Library = ask(*Program, "-print-libgcc-file-name");
      sys::path::filename(Library) == "libgcc.a" && sys::path::is_absolute(Library))
    Result.push_back("--gcc-install-dir=" + resolveDotDots(sys::path::parent_path(Library)));
  if (const std::string Root = ask(*Program, "-print-sysroot"); !Root.empty())
    Result.push_back("--sysroot=" + Root);
  return Result;
}

} // namespace movenext::driver
