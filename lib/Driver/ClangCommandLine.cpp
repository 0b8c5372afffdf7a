#include "ClangCommandLine.h"

#include "Files.h"
#include "Toolchain.h"

#include "clang/Basic/Sanitizers.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Arg.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace movenext::driver {
using namespace llvm;
using namespace clang::options;

std::string runtimeIncludeDirectory() {
  static char Anchor;
  const std::string Program = sys::fs::getMainExecutable("movenext", &Anchor);
  return resolveDotDots(joinPath(sys::path::parent_path(Program), "../include"));
}

/// Any other file may be included somewhere, and is taken for a header.
static bool isSourceFile(StringRef Path) {
  return is_contained(split(MOVENEXT_SOURCE_EXTENSIONS, ' '), sys::path::extension(Path).lower());
}

/// Whether a flag is known to Clang, and could change what a source means.
static bool bearsOnParsing(const opt::Arg &Flag) {
  const opt::Option &Option = Flag.getOption();
  if (Option.hasFlag(Unsupported)) return false;
  for (const ID Kind : {OPT_UNKNOWN, OPT_INPUT, OPT__DASH_DASH, OPT_o, OPT_x, OPT_Action_Group,
                        OPT_M_Group, OPT_g_Group, OPT_include_pch})
    if (Option.matches(Kind)) return false;
  // Both compilers have these, but GCC takes values that Clang refuses.
  static constexpr StringLiteral Prefixes[] = {
      "-fauto-profile", "-fdiagnostics-format", "-fexec-charset",
      "-flto",          "-fno-sanitize-",       "-fplugin",
      "-fprofile-",     "-fsanitize-",          "-mfpmath",
      "-mtune",         "-save-temps",          "-Wa,"};
  return none_of(Prefixes, [&](StringRef Start) { return Flag.getSpelling().starts_with(Start); });
}

static void appendFlag(const opt::Arg &Flag, const opt::ArgList &All,
                       std::vector<std::string> &Result) {
  const opt::Option &Option = Flag.getOption();
  if (Option.matches(OPT_include)) {
    // Given this flag itself, Clang's driver would load a precompiled form of the header.
    append_values(Result, "-Xclang", "-include", "-Xclang", Flag.getValue());
  } else if (Option.matches(OPT_fsanitize_EQ) || Option.matches(OPT_fno_sanitize_EQ)) {
    for (const char *Name : Flag.getValues())
      if (clang::parseSanitizerValue(Name, /*AllowGroups=*/true))
        Result.push_back((Flag.getSpelling() + Name).str());
  } else {
    opt::ArgStringList Words;
    Flag.render(All, Words);
    append_range(Result, Words);
  }
}

static Error appendUserFlags(ArrayRef<std::string> Flags, std::vector<std::string> &Result) {
  const auto Words = map_to_vector(Flags, [](const std::string &Flag) { return Flag.c_str(); });
  unsigned MissingAt = 0, Missing = 0;
  const opt::InputArgList All =
      clang::getDriverOptTable().ParseArgs(Words, MissingAt, Missing, opt::Visibility(ClangOption));
  if (Missing) return createStringError("the flag '" + Flags[MissingAt] + "' needs a value");

  bool NamesPrecompiledHeader = false;
  for (const opt::Arg *Flag : All) {
    if (std::exchange(NamesPrecompiledHeader, false)) continue;
    NamesPrecompiledHeader =
        Flag->getOption().matches(OPT_Xclang) && Flag->containsValue("-include-pch");
    if (!NamesPrecompiledHeader && bearsOnParsing(*Flag)) appendFlag(*Flag, All, Result);
  }
  return Error::success();
}

Expected<std::vector<std::string>> clangCommandLine(StringRef Input,
                                                    const CompileCommand &Compile) {
  std::vector<std::string> Result = clangImitating(Compile.Compiler);
  Result.emplace_back(DefaultStandard);
  if (Error Problem = appendUserFlags(Compile.Flags, Result)) return Problem;
  if (!Compile.Directory.empty())
    append_values(Result, "-Xclang", "-working-directory", "-Xclang", Compile.Directory);
  append_values(Result, "-resource-dir", MOVENEXT_CLANG_RESOURCE_DIR, "-idirafter",
                runtimeIncludeDirectory(), "-fsyntax-only", "-x",
                isSourceFile(Input) ? "c++" : "c++-header",
                Compile.Directory.empty() ? Input.str() : absolutePath(Input));
  return Result;
}

} // namespace movenext::driver
