#include "Depfile.h"

#include "Files.h"

#include "clang/Basic/MakeSupport.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

namespace movenext::driver {
using namespace llvm;

std::string quoteForMake(StringRef Path) {
  SmallString<128> Quoted;
  clang::quoteMakeTarget(Path, Quoted);
  return std::string(Quoted);
}

static std::string escapeForMake(StringRef Path) {
  std::string Result;
  for (const char Next : quoteForMake(Path)) {
    if (Next == ':') Result += '\\';
    Result += Next;
  }
  return Result;
}

Error writeDepfile(StringRef Path, StringRef Target, StringRef Input,
                   ArrayRef<std::string> Dependencies) {
  const auto HasLineBreak = [](StringRef Name) { return Name.contains('\n'); };
  if (HasLineBreak(Target) || HasLineBreak(Input) || any_of(Dependencies, HasLineBreak))
    return createStringError("a depfile cannot name a file that has a line break in its name");

  std::string Rule = escapeForMake(Target) + ": " + escapeForMake(Input), EmptyRules;
  StringSet<> Seen;
  for (const std::string &Dependency : Dependencies) {
    const std::string Name = escapeForMake(resolveDotDots(Dependency));
    if (sys::fs::equivalent(Dependency, Input) || !Seen.insert(Name).second) continue;
    Rule += " \\\n  " + Name;
    EmptyRules += Name + ":\n";
  }
  return writeFile(Path, Rule + "\n" + EmptyRules);
}

} // namespace movenext::driver
