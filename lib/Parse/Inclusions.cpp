#include "movenext/Parse/Inclusions.h"

#include "Imitation.h"
#include "Reading.h"

#include "clang/Frontend/FrontendActions.h"
#include "llvm/Support/Path.h"

namespace movenext {
using namespace clang;
namespace {

class IncludeLog : public PPCallbacks {
public:
  explicit IncludeLog(Preprocessor &PP) : PP(PP), SM(PP.getSourceManager()) {}

  void InclusionDirective(SourceLocation Hash, const Token &Keyword, StringRef Name, bool IsAngled,
                          CharSourceRange NameRange, OptionalFileEntryRef File,
                          StringRef SearchPath, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    UsesRuntime |= Name.starts_with("movenext/");
    if (!File) return;
    const auto [From, Begin] = SM.getDecomposedLoc(Hash);
    const unsigned End = static_cast<Lexer *>(PP.getCurrentFileLexer())->getCurrentBufferOffset();
    const OptionalFileEntryRef Includer = SM.getFileEntryRefForID(From);
    const bool IsBeside = !IsAngled && Includer && SearchPath == Includer->getDir().getName();
    const bool DependsOnPlace = Keyword.getIdentifierInfo()->isStr("include_next") ||
                                (IsBeside && NameRange.getBegin().isMacroID());
    All.push_back({From, Begin, End, *File, DependsOnPlace});
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind,
                        FileID Previous, SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !All.empty() && All.back().From == Previous)
      All.back().Entered = File;
  }

  /// Finds the files in which `[[async]]` leads to a body, or that have an `await`.
  void watch(const Token &Tok) {
    const auto IsName = [&](StringRef Name) {
      return Tok.is(tok::identifier) && Tok.getIdentifierInfo()->getName() == Name;
    };
    const auto Place = [&] { return SM.getExpansionLoc(Tok.getLocation()); };
    if (Tok.is(Previous) && Tok.isOneOf(tok::l_square, tok::r_square))
      IsInAttribute = Tok.is(tok::l_square);
    Previous = Tok.getKind();
    if (IsInAttribute && IsName("async")) Marked = SM.getFileID(Place());
    if (UsesRuntime && IsName("await") && !SM.isInSystemHeader(Place()))
      Needed.insert(SM.getFileID(Place()));
    if (Marked.isValid() && Tok.is(tok::l_brace)) Needed.insert(Marked);
    if (Tok.isOneOf(tok::l_brace, tok::semi)) Marked = {};
  }

  Inclusions finish() {
    Inclusions Found;
    for (const FileID File : Needed)
      (isForced(File) ? Found.HasForcedAsync : Found.HasAsync) = true;
    Needed.remove_if([&](FileID File) { return isForced(File); });
    // A copy and its original would count as two files, so no include may reach both.
    for (size_t Known = 0; std::exchange(Known, Needed.size()) != Needed.size();)
      for (const Include &Next : llvm::reverse(All)) {
        if (enters(Next)) Copied.insert(&Next.File.getFileEntry());
        if ((enters(Next) || repeats(Next)) && !isForced(Next.From)) Needed.insert(Next.From);
      }
    Found.Source = describe(SM.getMainFileID());
    return Found;
  }

private:
  struct Include {
    FileID From;
    unsigned Begin, End;
    FileEntryRef File;
    bool DependsOnPlace;
    FileID Entered = {};
  };

  Preprocessor &PP;
  const SourceManager &SM;
  std::vector<Include> All;
  llvm::SetVector<FileID> Needed;
  llvm::DenseSet<const FileEntry *> Copied;
  tok::TokenKind Previous = tok::unknown;
  bool IsInAttribute = false, UsesRuntime = false;
  FileID Marked;

  bool isForced(FileID File) const {
    while (File.isValid() && File != SM.getMainFileID() && File != PP.getPredefinesFileID())
      File = SM.getFileID(SM.getExpansionLoc(SM.getIncludeLoc(File)));
    return File != SM.getMainFileID();
  }

  bool enters(const Include &Next) const {
    return Next.Entered.isValid() && Needed.contains(Next.Entered);
  }

  bool repeats(const Include &Next) const {
    return Next.Entered.isInvalid() && Copied.contains(&Next.File.getFileEntry());
  }

  Inclusion describe(FileID File) const {
    using Directive = Inclusion::Directive;
    const SourceLocation Start = SM.getLocForStartOfFile(File);
    // Unlike GCC, Clang puts `./` before the name of a header that is beside the source.
    const auto Tidy = [&](StringRef Path) {
      return (File == SM.getMainFileID() ? Path : llvm::sys::path::remove_leading_dotslash(Path))
          .str();
    };
    Inclusion Made{
        Tidy(SM.getFilename(Start)), SM.getBufferData(File).str(), SM.isInSystemHeader(Start), {}};
    for (const Include &Next : All) {
      const bool Enters = enters(Next);
      if (Next.From != File || !(Enters || repeats(Next) || Next.DependsOnPlace)) continue;
      const PresumedLoc After = SM.getPresumedLoc(SM.getComposedLoc(File, Next.End));
      Made.Directives.push_back({Enters          ? Directive::Enters
                                 : repeats(Next) ? Directive::Repeats
                                                 : Directive::Finds,
                                 Next.Begin, Next.End, Tidy(After.getFilename()), After.getLine(),
                                 Next.File.getName().str()});
      if (Enters) Made.Directives.back().Inner.push_back(describe(Next.Entered));
    }
    return Made;
  }
};

class FindInclusions : public PreprocessorFrontendAction {
public:
  explicit FindInclusions(const CompilerView &View) : View(View) {}

  std::optional<Inclusions> Found;

private:
  const CompilerView &View;

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    imitate(PP, View);
    auto Owned = std::make_unique<IncludeLog>(PP);
    IncludeLog &Log = *Owned;
    PP.addPPCallbacks(std::move(Owned));
    PP.IgnorePragmas();
    PP.EnterMainSourceFile();
    for (Token Next; PP.Lex(Next), Next.isNot(tok::eof);) Log.watch(Next);
    Found = Log.finish();
  }
};

} // namespace

std::optional<Inclusions> findInclusions(const ClangCall &Call) {
  const std::unique_ptr<CompilerInvocation> Options = makeInvocation(Call.Words);
  if (!Options) return std::nullopt;
  IgnoringDiagConsumer Silence;
  FindInclusions Action(Call.View);
  const std::unique_ptr<CompilerInstance> Compiler = makeCompiler(*Options, Call, Silence);
  allowAsyncSyntax(*Compiler);
  Compiler->ExecuteAction(Action);
  if (!Action.Found) llvm::errs() << "movenext: error: cannot read '" << Call.Words.back() << "'\n";
  return std::move(Action.Found);
}

} // namespace movenext
