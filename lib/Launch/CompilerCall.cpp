#include "movenext/Launch/CompilerCall.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

namespace movenext::driver {
using namespace llvm;

/// The value of each follows in the same word or the next. A name comes before its own prefixes.
constexpr StringLiteral JoinedOrSeparate =
    "-I -D -U -MF -MT -MQ -MJ -include-pch -include -imacros -iquote -isystem-after -isystem "
    "-cxx-isystem -idirafter -isysroot -iprefix -iwithprefixbefore -iwithprefix -imultilib "
    "-ivfsoverlay -o -x -B -L -l -F";
/// The value of each is the next word, or follows `=`.
constexpr StringLiteral Separate =
    "--sysroot -specs --specs --param -target --target --gcc-toolchain --config -arch -Xclang "
    "-Xpreprocessor -Xassembler -Xlinker -mllvm -aux-info -dumpbase -dumpbase-ext -dumpdir "
    "-wrapper --serialize-diagnostics -T -u -z -e";

bool Argument::startsWith(std::initializer_list<StringRef> Prefixes) const {
  return any_of(Prefixes, [&](StringRef Prefix) { return StringRef(Name).starts_with(Prefix); });
}

/// Takes the first argument off the words.
static Argument takeArgument(ArrayRef<std::string> &Words) {
  const std::string &First = Words.consume_front();
  if (First == "-" || !StringRef(First).starts_with("-")) return {"", First, {First}};
  const auto WithNext = [&] {
    if (Words.empty()) return Argument{First, "", {First}};
    const std::string &Next = Words.consume_front();
    return Argument{First, Next, {First, Next}};
  };
  for (const StringRef Name : split(Separate, ' ')) {
    if (First == Name) return WithNext();
    if (const auto [Key, Value] = StringRef(First).split('='); Key == Name)
      return {Name.str(), Value.str(), {First}};
  }
  for (const StringRef Name : split(JoinedOrSeparate, ' ')) {
    if (First == Name) return WithNext();
    if (StringRef(First).starts_with(Name)) return {Name.str(), First.substr(Name.size()), {First}};
  }
  return {First, "", {First}};
}

/// Splits `-Wp,-DX,-MD,file`, in which `-MD` takes a value.
static void appendForPreprocessor(StringRef List, std::vector<Argument> &Result) {
  std::vector<std::string> Parts;
  for (const StringRef Part : split(List, ',')) Parts.push_back(Part.str());
  for (ArrayRef<std::string> Rest = Parts; !Rest.empty();) {
    Argument Next = takeArgument(Rest);
    if (Next.is({"-MD", "-MMD"}) && !Rest.empty())
      Next.Words.push_back(Next.Value = Rest.consume_front());
    Next.Words = {"-Wp," + join(Next.Words, ",")};
    if (Next.isInput()) Next.Name = "-Wp,";
    Result.push_back(std::move(Next));
  }
}

std::vector<Argument> parseArguments(ArrayRef<std::string> Words) {
  std::vector<Argument> Result;
  while (!Words.empty()) {
    Argument Next = takeArgument(Words);
    if (Next.startsWith({"-Wp,"})) {
      appendForPreprocessor(StringRef(Next.Name).drop_front(4), Result);
      continue;
    }
    if (Next.is({"-Xclang", "-Xpreprocessor"}) && Words.size() > 1 && Words[0] == Next.Name &&
        is_contained({"-include", "-include-pch", "-imacros", "-I", "-D", "-U"}, Next.Value)) {
      append_range(Next.Words, Words.take_front(2));
      Next.Name = std::exchange(Next.Value, Words[1]);
      Words = Words.drop_front(2);
    }
    Result.push_back(std::move(Next));
  }
  return Result;
}

std::vector<std::string> wordsOf(ArrayRef<Argument> Arguments) {
  std::vector<std::string> Words;
  for (const Argument &Next : Arguments) append_range(Words, Next.Words);
  return Words;
}

Expected<std::vector<std::string>> expandResponseFiles(ArrayRef<std::string> Words) {
  auto Expanded = map_to_vector(Words, [](const std::string &Word) { return Word.c_str(); });
  BumpPtrAllocator Strings;
  if (Error Problem =
          cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine).expandResponseFiles(Expanded))
    return Problem;
  return std::vector<std::string>(Expanded.begin(), Expanded.end());
}

/// Whether the word looks like the name of a GCC or a Clang, as `x86_64-linux-gnu-g++-12` does.
static bool namesCompiler(StringRef Word) {
  StringRef Name = sys::path::filename(Word).rtrim("0123456789.-");
  if (!Name.consume_back("-posix")) Name.consume_back("-win");
  Name = Name.substr(Name.rfind('-') + 1);
  return !Word.contains('=') && is_contained({"c++", "g++", "clang++", "cc", "gcc", "clang"}, Name);
}

size_t countProgramWords(ArrayRef<std::string> Words) {
  const auto IsFlag = [](StringRef Word) { return Word.starts_with("-") || Word.starts_with("@"); };
  const auto *Known = find_if(Words, namesCompiler);
  // A launcher may have flags of its own, but the value of a compiler's flag is no program.
  if (Known != Words.end() &&
      (Known == Words.begin() || !IsFlag(Known[-1]) || Known[-1].starts_with("--")))
    return static_cast<size_t>(Known - Words.begin()) + 1;
  const auto IsArgument = [&](StringRef Word) {
    return IsFlag(Word) || isSourceFile(Word) ||
           is_contained({".o", ".a", ".so", ".h", ".hpp", ".s", ".S"}, sys::path::extension(Word));
  };
  return Words.empty() ? 0 : 1 + Words.drop_front().take_until(IsArgument).size();
}

bool isSourceFile(StringRef Path) {
  return is_contained(split(MOVENEXT_SOURCE_EXTENSIONS, ' '), sys::path::extension(Path).lower());
}

} // namespace movenext::driver
