#include "ClangCommandLine.h"

#include "Files.h"

#include "movenext/Launch/Launch.h"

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

/// Whether a flag is known to Clang, and could change what a source means.
static bool bearsOnParsing(const opt::Arg &Flag) {
  const opt::Option &Option = Flag.getOption();
  if (Option.hasFlag(Unsupported)) return false;
  for (const ID Kind : {OPT_UNKNOWN, OPT_INPUT, OPT__DASH_DASH, OPT_o, OPT_x, OPT_Action_Group,
                        OPT_M_Group, OPT_g_Group, OPT_include_pch})
    if (Option.matches(Kind)) return false;
  // These only concern the compiler's output. Clang would also take OpenMP's pragmas apart.
  static constexpr StringLiteral Prefixes[] = {"-fauto-profile",
                                               "-fdiagnostics-format",
                                               "-fexec-charset",
                                               "-flto",
                                               "-fno-sanitize-",
                                               "-fopenacc",
                                               "-fopenmp",
                                               "-fplugin",
                                               "-fprofile-",
                                               "-fsanitize-",
                                               "-ftime-",
                                               "-pedantic",
                                               "-save-temps",
                                               "-v",
                                               "-H",
                                               "-Wa,"};
  return !Option.matches(OPT_W_Group) &&
         none_of(Prefixes, [&](StringRef Start) { return Flag.getSpelling().starts_with(Start); });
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

using Words = std::vector<std::string>;

/// The words of each flag that Clang should get.
static Expected<std::vector<Words>> translateFlags(ArrayRef<std::string> Flags) {
  std::vector<Argument> Given = parseArguments(Flags);
  erase_if(Given, [](const Argument &Flag) { return Flag.is({"-include-pch", "-MD", "-MMD"}); });
  const Words Kept = wordsOf(Given);
  const auto Strings = map_to_vector(Kept, [](const std::string &Flag) { return Flag.c_str(); });
  unsigned MissingAt = 0, Missing = 0;
  const opt::InputArgList All = clang::getDriverOptTable().ParseArgs(Strings, MissingAt, Missing,
                                                                     opt::Visibility(ClangOption));
  if (Missing) return createStringError("the flag '" + Kept[MissingAt] + "' needs a value");

  std::vector<Words> Result;
  for (const opt::Arg *Flag : All) {
    if (!bearsOnParsing(*Flag)) continue;
    const bool IsValue = Flag->getOption().matches(OPT_Xclang) && Flag->getValue()[0] != '-';
    appendFlag(*Flag, All, IsValue && !Result.empty() ? Result.back() : Result.emplace_back());
    if (Result.back().empty()) Result.pop_back();
  }
  return Result;
}

/// GCC counts the steps of a constant evaluation in its own way, and allows many more.
static std::string constantStepLimit(ArrayRef<std::string> Flags) {
  uint64_t Limit = uint64_t{1} << 25;
  for (StringRef Flag : Flags)
    if (uint64_t Given = 0;
        Flag.consume_front("-fconstexpr-ops-limit=") && !Flag.getAsInteger(0, Given))
      Limit = std::clamp<uint64_t>(Given, Limit, INT32_MAX);
  return "-fconstexpr-steps=" + std::to_string(Limit);
}

Expected<ClangCall> clangCommandLine(StringRef Input, const CompileCommand &Compile,
                                     const Toolchain &Theirs) {
  Expected<std::vector<Words>> Flags = translateFlags(Compile.Flags);
  if (!Flags) return Flags.takeError();
  const auto With = [&](ArrayRef<Words> Chosen) {
    // The program is never run. Clang's driver only looks for a toolchain beside it.
    Words Result = {MOVENEXT_CLANG_PROGRAM, "--driver-mode=g++", constantStepLimit(Compile.Flags)};
    append_range(Result, Theirs.Defaults);
    for (const Words &Flag : Chosen) append_range(Result, Flag);
    append_range(Result, Theirs.IncludePath);
    if (!Compile.Directory.empty())
      append_values(Result, "-Xclang", "-working-directory", "-Xclang", Compile.Directory);
    // Some of Clang's warnings are errors by default. The compiler has its own opinion of those.
    append_values(Result, "-Wno-everything", "-resource-dir", clangResourceDirectory(),
                  "-idirafter", runtimeIncludeDirectory(), "-fsyntax-only", "-x",
                  isSourceFile(Input) ? "c++" : "c++-header",
                  Compile.Directory.empty() ? Input.str() : absolutePath(Input));
    return Result;
  };

  ClangCall Call{With(*Flags), Theirs.View};
  if (objectionTo(Call.Words).empty() || !objectionTo(With({})).empty()) return Call;
  // Both compilers may have a flag, but take different values, or need different company for it.
  std::vector<Words> Accepted;
  for (const Words &Flag : *Flags) {
    Accepted.push_back(Flag);
    const bool IsMistake = !Theirs.AcceptsFlags && StringRef(Flag.front()).starts_with("-std=");
    if (!IsMistake && !objectionTo(With(Accepted)).empty()) Accepted.pop_back();
  }
  Call.Words = With(Accepted);
  return Call;
}

} // namespace movenext::driver
