// The compiler's macros are defined under other names, beside Clang's. Those that differ are
// swapped in and out as the preprocessor goes from file to file.

#include "Imitation.h"

#include "clang/Lex/MacroArgs.h"
#include "llvm/Support/Path.h"

namespace movenext {
using namespace clang;
namespace {

constexpr StringRef TheirPrefix = "__movenext_their_";
/// Each test expands to this macro, which is given the answer just before.
constexpr StringRef AnswerName = "__movenext_answer";

/// These say what the target's types are, and which libraries are in use, to any header.
bool holdsEverywhere(StringRef Name) {
  return Name.starts_with("__INT") || Name.starts_with("__UINT") || Name == "_OPENMP" ||
         Name == "_OPENACC";
}

class Imitator : public PPCallbacks {
public:
  Imitator(Preprocessor &PP, const CompilerView &View)
      : PP(PP), SM(PP.getSourceManager()), View(View) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason, SrcMgr::CharacteristicKind Kind,
                        FileID Previous, SourceLocation) override {
    // Both sets of macros are known once a file follows the predefined ones.
    if (!HasCompared) {
      if (Previous.isInvalid() || Previous != PP.getPredefinesFileID()) return;
      compare();
    }
    const bool Wanted =
        File == SM.getMainFileID() ||
        View.appliesTo(SM.getFilename(SM.getLocForStartOfFile(File)), SrcMgr::isSystem(Kind));
    if (Wanted != std::exchange(IsTheirs, Wanted))
      for (auto &[Name, Other] : Differences) Other = exchange(Name, Other);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Macro, SourceRange,
                    const MacroArgs *Arguments) override {
    if (!Arguments || !Tests.contains(Macro.getMacroInfo())) return;
    std::string Test = PP.getSpelling(Name) + "(";
    for (const Token *Next = Arguments->getUnexpArgument(0); Next->isNot(tok::eof); ++Next)
      Test += PP.getSpelling(*Next);
    const auto [Known, IsNew] = Answers.try_emplace(Test += ")");
    if (IsNew) Known->second = number(View.Evaluate(Test));
    exchange(PP.getIdentifierInfo(AnswerName), Known->second);
  }

private:
  Preprocessor &PP;
  const SourceManager &SM;
  const CompilerView &View;
  bool HasCompared = false, IsTheirs = false;
  /// Each with its meaning in the view that is not in force.
  llvm::MapVector<IdentifierInfo *, MacroInfo *> Differences;
  llvm::DenseSet<const MacroInfo *> Tests;
  llvm::StringMap<MacroInfo *> Answers;

  /// Returns the earlier meaning. Null stands for no macro.
  MacroInfo *exchange(IdentifierInfo *Name, MacroInfo *Meaning) {
    MacroInfo *Earlier = PP.getMacroInfo(Name);
    const SourceLocation Where = SM.getLocForStartOfFile(PP.getPredefinesFileID());
    if (Meaning)
      PP.appendDefMacroDirective(Name, Meaning, Where);
    else if (Earlier)
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(Where));
    return Earlier;
  }

  MacroInfo *number(long Value) {
    Token Digits;
    Digits.startToken();
    Digits.setKind(tok::numeric_constant);
    PP.CreateString(std::to_string(Value), Digits);
    MacroInfo *Macro = PP.AllocateMacroInfo(Digits.getLocation());
    Macro->setTokens(Digits, PP.getPreprocessorAllocator());
    Macro->setDefinitionEndLoc(Digits.getLocation());
    return Macro;
  }

  void compare() {
    HasCompared = true;
    std::vector<std::string> Names(std::begin(View.AllTests), std::end(View.AllTests));
    for (const auto &[Name, _] : PP.macros(/*IncludeExternalMacros=*/false))
      if (const MacroInfo *Macro = PP.getMacroInfo(Name); Macro && !Macro->isBuiltinMacro())
        Names.push_back(Name->getName()
                            .substr(Name->getName().starts_with(TheirPrefix) * TheirPrefix.size())
                            .str());
    for (const std::string &Spelling : Names) {
      IdentifierInfo *Name = PP.getIdentifierInfo(Spelling);
      MacroInfo *Theirs = PP.getMacroInfo(PP.getIdentifierInfo((TheirPrefix + Spelling).str()));
      const MacroInfo *Ours = PP.getMacroInfo(Name);
      const MacroDirective *Last = PP.getLocalMacroDirectiveHistory(Name);
      if (Last && Last->getLocation().isValid() &&
          SM.isWrittenInCommandLineFile(Last->getLocation()))
        continue;
      // Before GCC 10, `__has_include` is a macro for an operator that Clang lacks.
      if (Ours && Ours->isBuiltinMacro() && !llvm::is_contained(View.AllTests, Spelling)) continue;
      if (Ours && Theirs && Ours->isIdenticalTo(*Theirs, PP, /*Syntactically=*/true)) continue;
      if (Theirs && llvm::is_contained(View.Tests, Spelling)) Tests.insert(Theirs);
      if (!holdsEverywhere(Spelling))
        Differences[Name] = Theirs;
      else if (Theirs)
        exchange(Name, Theirs);
    }
  }
};

} // namespace

bool CompilerView::appliesTo(StringRef Path, bool IsSystem) const {
  const auto Holds = [&](StringRef Directory) {
    return Path.starts_with(Directory) && Path.substr(Directory.size()).starts_with("/");
  };
  if (Macros.empty() || (IsSystem && !Exempt.empty()) || llvm::any_of(Exempt, Holds)) return false;
  // Portable C++ libraries, such as Boost and Asio, may offer less to a Clang that is newer than
  // they are. Their names tell them from the headers of the C and C++ libraries.
  return llvm::none_of(Directories, Holds) ||
         llvm::is_contained({".hpp", ".ipp", ".hh", ".hxx"}, llvm::sys::path::extension(Path));
}

void imitate(Preprocessor &PP, const CompilerView &View) {
  if (View.Macros.empty()) return;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  for (const std::string &Macro : View.Macros) Out << "#define " << TheirPrefix << Macro << '\n';
  for (const std::string &Test : View.Tests)
    Out << "#define " << TheirPrefix << Test << "(...) " << AnswerName << '\n';
  PP.setPredefines(Text + PP.getPredefines());
  PP.addPPCallbacks(std::make_unique<Imitator>(PP, View));
}

} // namespace movenext
