#include "movenext/Launch/Launch.h"

#include "movenext/Launch/TextScan.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace movenext::driver {
using namespace llvm;

size_t countOwnOptions(ArrayRef<std::string> Words) {
  return Words
      .take_while([](StringRef Word) { return Word.starts_with("-") || Word.starts_with("@"); })
      .size();
}

std::string programPath() {
  static char Anchor;
  return sys::fs::getMainExecutable("movenext", &Anchor);
}

std::string installPrefix() {
  return sys::path::parent_path(sys::path::parent_path(programPath())).rtrim('/').str();
}

std::string runtimeIncludeDirectory() { return installPrefix() + "/include"; }

/// The compiler is not asked, so this has only the directories that most compilers search. The C++
/// library is not among them.
static std::vector<IncludeWalk::Directory> includePath(ArrayRef<Argument> Arguments) {
  using Directory = IncludeWalk::Directory;
  std::vector<Directory> Path;
  const auto Add = [&](StringRef Flag, const char *Variable, enum Directory::Kind Kind) {
    for (const Argument &Next : Arguments)
      if (Next.Name == Flag) Path.push_back({Next.Value, Kind});
    if (const char *List = Variable ? std::getenv(Variable) : nullptr)
      for (const StringRef Part : split(List, ':')) Path.push_back({Part.str(), Kind});
  };
  Add("-iquote", nullptr, Directory::QuotedOnly);
  Add("-I", "CPATH", Directory::Plain);
  Add("-isystem", "CPLUS_INCLUDE_PATH", Directory::System);
  Add("-cxx-isystem", nullptr, Directory::System);
  std::string Root;
  for (const Argument &Next : Arguments)
    if (Next.is({"--sysroot", "-isysroot"})) Root = Next.Value;
  for (const char *Usual : {"/usr/local/include", "/usr/include"})
    Path.push_back({Root + Usual, Directory::System});
  Add("-idirafter", nullptr, Directory::System);
  for (Directory &Next : Path)
    if (StringRef(Next.Path).starts_with("=")) Next.Path.replace(0, 1, Root);
  return Path;
}

/// Takes the last `-x` before the file.
static bool isCxxFile(StringRef Path, StringRef Language, StringRef Compiler) {
  if (Path == "-") return false;
  if (Language != "none") return Language == "c++" || Language == "c++-header";
  const StringRef Extension = sys::path::extension(Path);
  if (Extension == ".c" || Extension == ".h") return sys::path::filename(Compiler).contains("++");
  return isSourceFile(Path) || is_contained({".hpp", ".hh", ".hxx", ".h++"}, Extension);
}

namespace {
struct Look {
  bool IsSuspect = false, UsesRuntime = false;
};
} // namespace

static Look lookAt(StringRef Source, ArrayRef<Argument> Arguments,
                   std::vector<IncludeWalk::Directory> Path) {
  IncludeWalk Walk(std::move(Path));
  Walk.add(Source);
  bool HasAwait = false, MayDefine = false, UsesRuntime = false;
  const auto Examine = [&](StringRef Text, bool IsRuntime) {
    const AsyncSigns Signs(Text);
    UsesRuntime |= IsRuntime;
    HasAwait |= Signs.HasAwait && !IsRuntime;
    MayDefine |= Signs.MayDefine;
    return MayDefine || (HasAwait && UsesRuntime);
  };
  for (const Argument &Next : Arguments) {
    if (Next.is({"-include", "-imacros"})) Walk.add(Next.Value);
    if (const auto [Name, Meaning] = StringRef(Next.Value).split('='); Next.Name == "-D")
      Examine(("#define " + Name + " " + Meaning).str(), /*IsRuntime=*/false);
  }
  const bool IsFound = Walk.any([&](const IncludeWalk::File &Next, StringRef Text) {
    return Examine(Text, Next.isRuntime());
  });
  return {IsFound || Walk.HasComputedInclude, UsesRuntime};
}

Launch::Launch(ArrayRef<std::string> Words)
    : Program(Words.take_front(countProgramWords(Words))), PassThrough(Words) {
  // The compiler will say what is wrong with a response file.
  const auto Flags = expectedToOptional(expandResponseFiles(Words.drop_front(Program.size())));
  if (!Flags) return;
  Arguments = parseArguments(*Flags);
  // That macro is for the editors that read the same command line.
  const size_t Count = Arguments.size();
  erase_if(Arguments, [](const Argument &Next) {
    return Next.Name == "-D" && Next.Value == "MOVENEXT_EDITOR";
  });
  bool IsChanged = Arguments.size() != Count;

  std::vector<IncludeWalk::Directory> Path;
  StringRef Language = "none";
  bool UsesRuntime = false;
  for (const auto &[Index, Next] : enumerate(Arguments)) {
    if (Next.Name == "-x") Language = Next.Value;
    if (!Next.isInput() || !isCxxFile(Next.Value, Language, Program.back())) continue;
    if (Path.empty()) {
      Path = includePath(Arguments);
      Path.push_back({runtimeIncludeDirectory(), IncludeWalk::Directory::System});
    }
    const Look Found = lookAt(Next.Value, Arguments, Path);
    if (Found.IsSuspect) Suspects.push_back(Index);
    UsesRuntime |= Found.UsesRuntime || Found.IsSuspect;
  }

  const auto Add = [&](ArrayRef<std::string> More) {
    append_range(Arguments, parseArguments(More));
    IsChanged = true;
  };
  const auto HasRuntime = [](const IncludeWalk::Directory &Next) {
    return sys::fs::exists(Next.Path + "/movenext/async.hpp");
  };
  if (UsesRuntime && none_of(ArrayRef(Path).drop_back(), HasRuntime))
    Add({"-idirafter", Path.back().Path});
  // A list of dependencies needs no lowering, if `await` is left as a mere name.
  if (!Suspects.empty() && has({"-M", "-MM"})) {
    Add({"-D__MOVENEXT__"});
    Suspects.clear();
  }
  if (!IsChanged) return;
  PassThrough = Program;
  append_range(PassThrough, wordsOf(Arguments));
}

bool Launch::has(std::initializer_list<StringRef> Names) const {
  return any_of(Arguments, [&](const Argument &Next) { return Next.is(Names); });
}

int replaceProcess(ArrayRef<std::string> Words) {
  std::vector<char *> Pointers;
  for (const std::string &Word : Words) Pointers.push_back(const_cast<char *>(Word.c_str()));
  Pointers.push_back(nullptr);
  ::execvp(Pointers.front(), Pointers.data());
  const int Reason = errno;
  errs() << "movenext: error: cannot run '" << Words.front() << "': " << std::strerror(Reason)
         << '\n';
  return Reason == ENOENT ? 127 : 126;
}

} // namespace movenext::driver
