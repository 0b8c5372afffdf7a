#include "OriginalNames.h"

#include "Depfile.h"
#include "Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace movenext::driver {
using namespace llvm;

static void replaceAll(std::string &Text, StringRef Old, StringRef New) {
  std::string Result;
  StringRef Rest = Text;
  for (size_t At = 0; (At = Rest.find(Old)) != StringRef::npos; Rest = Rest.substr(At + Old.size()))
    (Result += Rest.take_front(At)) += New;
  Text = Result + Rest.str();
}

std::vector<std::string> OriginalNames::flags(bool IsOld) const {
  std::vector<std::string> Flags;
  for (const auto &[Path, Original] : Renamings) {
    // The compiler applies only one map to a name, and the last that fits.
    std::string Name = Original;
    for (const Argument &Flag : Call.Arguments)
      if (const auto [Old, New] = StringRef(Flag.Name).split('=').second.split('=');
          Flag.startsWith({"-ffile-prefix-map=", "-fdebug-prefix-map="}) &&
          StringRef(Original).starts_with(Old))
        Name = New.str() + Original.substr(Old.size());
    if (!StringRef(Path + Name).contains('='))
      Flags.push_back((IsOld ? "-fdebug-prefix-map=" : "-ffile-prefix-map=") + Path + "=" + Name);
  }
  return Flags;
}

std::string OriginalNames::inPreprocessed(std::string Text) const {
  const auto Quoted = [](std::string Path) {
    replaceAll(Path, "\\", "\\\\");
    return " \"" + Path;
  };
  for (const auto &[Path, Original] : Renamings) replaceAll(Text, Quoted(Path), Quoted(Original));
  return Text;
}

/// Where the compiler may have written the depfile of a source.
static std::vector<std::string> depfilesOf(const Launch &Call, StringRef Source) {
  std::string Named, Output;
  for (const Argument &Flag : Call.Arguments) {
    if (Flag.is({"-MF", "-MD", "-MMD"}) && !Flag.Value.empty()) Named = Flag.Value;
    if (Flag.is({"-o"})) Output = Flag.Value;
  }
  if (!Named.empty()) return {Named};
  for (const char *Variable : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"})
    if (const char *Value = std::getenv(Variable); Value && !Call.has({"-MD", "-MMD"}))
      return {StringRef(Value).split(' ').first.str()};
  SmallString<128> Beside(Output);
  sys::path::replace_extension(Beside, "d");
  const std::string Own = sys::path::stem(Source).str() + ".d";
  return {std::string(Beside), Own, (Output.empty() ? "a" : Output) + "-" + Own};
}

Error OriginalNames::mendDepfile(const Copy &Source, ArrayRef<std::string> More) const {
  for (const std::string &Depfile : depfilesOf(Call, Source.Original)) {
    if (!sys::fs::is_regular_file(Depfile)) continue;
    Expected<std::string> Text = readFile(Depfile);
    if (!Text) return Text.takeError();
    const std::string Own = quoteForMake(Source.Path);
    if (!StringRef(*Text).contains(Own)) continue;
    std::string List = Own;
    for (const std::string &Path : More) List += " " + quoteForMake(Path);
    // The copy's longer name has made the compiler break the line.
    replaceAll(*Text, ": \\\n " + Own, ": " + Own);
    replaceAll(*Text, Own, List);
    for (const auto &[Path, Original] : Renamings)
      replaceAll(*Text, quoteForMake(Path), quoteForMake(Original));
    if (Error Problem = writeFile(Depfile, *Text)) return Problem;
  }
  return Error::success();
}

} // namespace movenext::driver
