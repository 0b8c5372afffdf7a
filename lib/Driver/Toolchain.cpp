#include "Toolchain.h"

#include "Files.h"
#include "Process.h"

#include "movenext/Launch/Launch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Host.h"

namespace movenext::driver {
using namespace llvm;
namespace {

constexpr StringLiteral OldestStandard = "-std=gnu++17";
constexpr StringLiteral OfferPrefix = "__movenext_offers_";

std::string digest(StringRef Text) { return utohexstr(xxh3_64bits(Text)); }

/// Changes whenever the file does.
std::string stampOf(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status)) return "missing";
  return std::to_string(Status.getSize()) + "@" +
         std::to_string(Status.getLastModificationTime().time_since_epoch().count());
}

/// A wrapper may stay the same when the compiler behind it changes. So this covers the program that
/// `-v` shows at work, and the directories that it found missing.
std::string stampOfMentions(StringRef Output) {
  std::string Stamps;
  for (StringRef Line : split(Output, '\n')) {
    if (Line.consume_front("ignoring nonexistent directory "))
      Stamps += stampOf(Line.trim('"'));
    else if (Line.starts_with(" ") && Line.contains(" -E "))
      Stamps += stampOf(Line.split(" -").first.trim(" \""));
  }
  return digest(Stamps);
}

/// Runs the compiler's preprocessor on short texts.
class Questioner {
public:
  Questioner(const std::string &Program, ArrayRef<std::string> Flags) : Words{Program} {
    append_range(Words, Flags);
    Key = stampOf(Program);
    for (const char *Name : {"PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"})
      Key += sys::Process::GetEnv(Name).value_or("") + '\0';
    for (const StringRef Flag : Flags) {
      if (Flag.ends_with("=native")) Key += sys::getHostCPUName();
      if (Flag.contains("specs=")) Key += stampOf(Flag.split('=').second);
    }
  }

  /// Its macros, tests, target and include path.
  std::optional<std::string> describe() {
    std::string Text;
    for (const StringRef Test : CompilerView::AllTests)
      Text += ("#ifdef " + Test + "\n#define " + OfferPrefix + Test + "\n#endif\n").str();
    std::optional<std::string> Answer = ask({"-dM", "-v"}, Text);
    if (Answer) Key += stampOfMentions(*Answer);
    return Answer;
  }

  long evaluate(StringRef Test) const {
    const std::string Answer = ask({"-P", "-w"}, Test.str() + "\n").value_or("");
    long Value = 0;
    return StringRef(Answer).ltrim().consumeInteger(10, Value) ? 0 : Value;
  }

private:
  std::vector<std::string> Words;
  std::string Key;

  std::optional<std::string> ask(ArrayRef<std::string> Flags, const std::string &Text) const {
    std::vector<std::string> Call = Words;
    append_range(Call, Flags);
    append_values(Call, "-E", "-x", "c++", "-");

    SmallString<128> Cache;
    if (sys::path::cache_directory(Cache))
      sys::path::append(Cache, "movenext", digest(Key + join(Call, StringRef("", 1)) + Text));
    if (const std::optional<std::string> Kept = expectedToOptional(readFile(Cache)))
      if (const auto [Stamp, Answer] = StringRef(*Kept).split('\n');
          Stamp == stampOfMentions(Answer))
        return Answer.str();

    // Clang reads the first two itself, and the others ask for a depfile.
    std::optional<std::string> Answer = outputOf(
        Call, Text, {"CPATH", "CPLUS_INCLUDE_PATH", "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"});
    // With no cache, the compiler is asked each time.
    if (Answer && !Cache.empty() && !sys::fs::create_directories(sys::path::parent_path(Cache)))
      consumeError(writeFile(Cache, stampOfMentions(*Answer) + "\n" + *Answer));
    return Answer;
  }
};

/// The flags that choose a target or a standard library.
std::vector<std::string> targetFlags(ArrayRef<Argument> Flags, StringRef Directory) {
  std::vector<std::string> Chosen;
  for (const Argument &Flag : Flags) {
    const std::string Path = absolutePath(joinPath(Directory, Flag.Value));
    if (Flag.is({"--sysroot", "--gcc-toolchain"}))
      Chosen.push_back(Flag.Name + "=" + Path);
    else if (Flag.is({"-isysroot", "-B"}))
      append_values(Chosen, Flag.Name, sys::fs::exists(Path) ? Path : Flag.Value);
    else if (Flag.is({"-target", "--target", "-arch", "--config"}) ||
             Flag.startsWith({"-stdlib", "-nostdinc", "-nostdlibinc", "--gcc-install-dir"}))
      append_range(Chosen, Flag.Words);
  }
  return Chosen;
}

/// The other flags that may change a predefined macro, less those that read or write files.
std::vector<std::string> languageFlags(ArrayRef<Argument> Flags, StringRef Directory) {
  std::vector<std::string> Chosen;
  for (const Argument &Flag : Flags) {
    if (Flag.is({"-specs", "--specs"})) {
      const std::string Path = absolutePath(joinPath(Directory, Flag.Value));
      Chosen.push_back("-specs=" + (sys::fs::exists(Path) ? Path : Flag.Value));
    } else if (Flag.startsWith({"-std=", "--std=", "-O", "-f", "-m", "-pthread", "-undef"}) &&
               !Flag.startsWith({"-fauto-profile", "-fcallgraph", "-fdeps", "-fdiagnostics",
                                 "-fdirectives", "-fdump", "-fmodule-", "-fopt-info", "-fplugin",
                                 "-fpreprocessed", "-fprofile", "-frandom-seed", "-fstack-usage",
                                 "-fsyntax-only", "-ftest-coverage", "-ftime"}) &&
               !StringRef(Flag.Name).contains('/')) {
      append_range(Chosen, Flag.Words);
    }
  }
  return Chosen;
}

/// The value of a macro in a description, or nothing.
StringRef macroIn(StringRef Description, StringRef Name) {
  return Description.split(("#define " + Name + " ").str()).second.split('\n').first;
}

void readMacros(StringRef Description, CompilerView &View) {
  for (StringRef Line : split(Description, '\n')) {
    if (!Line.consume_front("#define ")) continue;
    if (Line.consume_front(OfferPrefix))
      View.Tests.push_back(Line.trim().str());
    else
      View.Macros.push_back(Line.str());
  }
}

/// Clang needs its own built-in headers. The compiler's go last, for those that only it has.
void readIncludePath(StringRef Description, Toolchain &Into) {
  const StringRef List =
      Description.split("#include <...> search starts here:\n").second.split("End of search").first;
  std::vector<std::string> &Path = Into.View.Directories;
  std::vector<std::string> BuiltIn;
  for (const StringRef Line : split(List, '\n')) {
    if (Line.empty() || Line.ends_with("(framework directory)")) continue;
    std::string Directory = resolveDotDots(Line.trim());
    const auto Has = [&](StringRef Name) { return sys::fs::exists(joinPath(Directory, Name)); };
    const bool IsBuiltIn = (Has("stdarg.h") && !Has("stdio.h")) || Has("syslimits.h");
    if (IsBuiltIn && BuiltIn.empty()) Path.push_back(clangResourceDirectory() + "/include");
    (IsBuiltIn ? BuiltIn : Path).push_back(std::move(Directory));
  }
  append_range(Path, BuiltIn);
  Into.IncludePath = {"-nostdinc"};
  for (const std::string &Directory : Path)
    append_values(Into.IncludePath, "-Xclang", "-internal-isystem", "-Xclang", Directory);
}

} // namespace

std::string clangResourceDirectory() {
  const std::string Own = installPrefix() + "/lib/movenext/clang";
  return sys::fs::is_directory(Own) ? Own : MOVENEXT_CLANG_RESOURCE_DIR;
}

Toolchain askCompiler(const CompileCommand &Compile) {
  Toolchain Found;
  Found.Defaults = {OldestStandard.str()};
  const StringRef Name = Compile.compiler();
  const ErrorOr<std::string> Program = sys::findProgramByName(
      Name.contains('/') ? absolutePath(joinPath(Compile.Directory, Name)) : Name.str());
  if (!Program) return Found;

  const std::vector<Argument> Given = parseArguments(Compile.Flags);
  const std::vector<std::string> Target = targetFlags(Given, Compile.Directory);
  std::vector<std::string> Flags = languageFlags(Given, Compile.Directory);
  append_range(Flags, Target);
  Questioner Compiler(*Program, Flags);
  std::optional<std::string> Description = Compiler.describe();
  if (Description && macroIn(*Description, "__cplusplus") < "2017" &&
      none_of(Given, [](const Argument &Flag) { return Flag.startsWith({"-std=", "--std="}); })) {
    Flags.push_back(*(Found.MissingStandard = OldestStandard.str()));
    Compiler = Questioner(*Program, Flags);
    Description = Compiler.describe();
  }
  Found.AcceptsFlags = Description.has_value();
  if (!Description) Description = Questioner(*Program, Target).describe();
  if (!Description || !StringRef(*Description).contains("End of search list")) return Found;

  readIncludePath(*Description, Found);
  if (const StringRef Triple = StringRef(*Description).split("\nTarget: ").second; !Triple.empty())
    Found.Defaults.push_back("--target=" + Triple.split('\n').first.str());
  if (!Found.AcceptsFlags) return Found;

  readMacros(*Description, Found.View);
  Found.View.Evaluate = [Compiler](StringRef Test) { return Compiler.evaluate(Test); };
  const StringRef Year = macroIn(*Description, "__cplusplus").take_front(4);
  if (Year > "2017")
    Found.Defaults.emplace_back(Year > "2023"   ? "-std=gnu++26"
                                : Year > "2020" ? "-std=gnu++23"
                                                : "-std=gnu++20");
  // GCC has coroutines in C++17 too.
  if (Year == "2017" && !macroIn(*Description, "__cpp_impl_coroutine").empty())
    append_values(Found.Defaults, "-Xclang", "-fcoroutines", "-D__cpp_impl_coroutine=201902L");
  if (macroIn(*Description, "__ARM_SIZEOF_MINIMAL_ENUM") == "1")
    Found.Defaults.emplace_back("-fshort-enums");
  return Found;
}

} // namespace movenext::driver
