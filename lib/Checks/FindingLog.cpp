#include "FindingLog.h"

#include "clang/Frontend/TextDiagnostic.h"

namespace movenext {
using namespace clang;

Finding &Finding::note(SourceLocation At, const Twine &Note, std::vector<FixItHint> NoteFixes) {
  Notes.push_back({At, Note.str(), {}, std::move(NoteFixes)});
  return *this;
}

Finding &Finding::mark(SourceRange Range) {
  Ranges.push_back(CharSourceRange::getTokenRange(Range));
  return *this;
}

Finding &Finding::fix(std::vector<FixItHint> Hints) {
  Fixes = std::move(Hints);
  return *this;
}

Finding &FindingLog::add(enum Finding::Kind Kind, SourceLocation Where, const Twine &Text) {
  Finding &Added = All.emplace_back();
  Added.Kind = Kind;
  Added.Where = Where;
  Added.Text = Text.str();
  return Added;
}

void FindingLog::BeginSourceFile(const LangOptions &, const Preprocessor *Source) { PP = Source; }

void FindingLog::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  if (Level != DiagnosticsEngine::Note) KeepsNotes = Level >= DiagnosticsEngine::Error;
  if (!KeepsNotes) return;
  SmallString<128> Text;
  Info.FormatDiagnostic(Text);
  Message Said{Info.getLocation(), Text.str().str(), Info.getRanges(), Info.getFixItHints()};
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index)
    if (Info.getArgKind(Index) == DiagnosticsEngine::ak_qualtype)
      Said.Types.push_back(
          // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how Clang stores a type argument.
          QualType::getFromOpaquePtr(reinterpret_cast<void *>(Info.getRawArg(Index))));
  if (Level == DiagnosticsEngine::Note) {
    if (!All.empty()) All.back().Notes.push_back(std::move(Said));
    return;
  }

  Finding &Added = All.emplace_back();
  static_cast<Message &>(Added) = std::move(Said);
  Added.ID = Info.getID();
  Added.Kind = Added.ID < diag::DIAG_UPPER_LIMIT ? Finding::Clangs : Finding::Refusal;
  Added.IsFatal = Level == DiagnosticsEngine::Fatal;
  if (PP) return;
  // No source file is open, so none will end.
  print({&Added});
  All.clear();
}

void FindingLog::EndSourceFile() {
  if (!PP) return;
  applyRefusals();
  print(select());
  All.clear();
  PP = nullptr;
}

/// Whether the line has a comment such as `// movenext: allow(name, other-name)`.
bool FindingLog::isAllowed(const Finding &Found) const {
  const SourceManager &SM = PP->getSourceManager();
  for (const SourceLocation Loc : {SM.getFileLoc(Found.Where), SM.getExpansionLoc(Found.Where)}) {
    const auto [File, Offset] = SM.getDecomposedLoc(Loc);
    const StringRef Rest = SM.getBufferData(File).substr(Offset).split('\n').first;
    for (StringRef Comment = Rest.substr(std::min(Rest.find("//"), Rest.find("/*")));
         !(Comment = Comment.split("movenext:").second.ltrim()).empty();)
      if (Comment.consume_front("allow("))
        for (const StringRef Name : llvm::split(Comment.split(')').first, ','))
          if (Found.Name && Name.trim() == nameOf(*Found.Name)) return true;
  }
  return false;
}

FindingLog::Line FindingLog::lineOf(const Finding &Found) const {
  if (Found.Where.isInvalid()) return {};
  const SourceManager &SM = PP->getSourceManager();
  const auto [File, Offset] = SM.getDecomposedLoc(SM.getFileLoc(Found.Where));
  return {File, SM.getLineNumber(File, Offset)};
}

void FindingLog::applyRefusals() {
  llvm::DenseSet<SourceLocation> Places;
  llvm::DenseSet<Line> Misread;
  for (const Finding &Found : All) {
    if (Found.Kind != Finding::Refusal) continue;
    Places.insert(Found.Where);
    if (Found.ID && Found.ID < diag::DIAG_UPPER_LIMIT) Misread.insert(lineOf(Found));
  }
  for (Finding &Found : All)
    if (Found.Kind == Finding::Clangs && !Found.IsFatal &&
        (Places.contains(Found.Where) || Misread.contains(lineOf(Found))))
      Found.Kind = Finding::FollowOn;
}

std::vector<const Finding *> FindingLog::select() const {
  const SourceManager &SM = PP->getSourceManager();
  llvm::DenseSet<Line> Faulty;
  for (const Finding &Found : All)
    if (!Found.Name && Found.Kind != Finding::FollowOn) Faulty.insert(lineOf(Found));

  const auto IsBefore = [&](const Finding *A, const Finding *B) {
    if (A->Where.isInvalid() || B->Where.isInvalid()) return A->Where.isValid();
    return SM.isBeforeInTranslationUnit(SM.getFileLoc(A->Where), SM.getFileLoc(B->Where));
  };
  std::multiset<const Finding *, decltype(IsBefore)> Chosen(IsBefore);
  std::set<std::pair<SourceLocation, std::optional<Warning>>> Seen;
  // A macro may repeat its argument.
  std::set<std::pair<SourceLocation, StringRef>> Said;
  for (const Finding &Found : All) {
    if (Found.Kind == Finding::FollowOn && !Faulty.empty()) continue;
    if (Found.Name && (Options.severity(*Found.Name, Found.IsProved) == CheckOptions::Ignored ||
                       Faulty.contains(lineOf(Found)) || isAllowed(Found) ||
                       (!Found.IsProved && SM.isInSystemHeader(Found.Where))))
      continue;
    if (Found.Where.isValid() && (!Seen.emplace(Found.Where, Found.Name).second ||
                                  !Said.emplace(SM.getFileLoc(Found.Where), Found.Text).second))
      continue;
    Chosen.insert(&Found);
  }
  return {Chosen.begin(), Chosen.end()};
}

/// The level of a finding, and the flag that Clang's form puts after its text.
static std::pair<DiagnosticsEngine::Level, std::string> classify(const Finding &Found,
                                                                 const CheckOptions &Options) {
  if (!Found.Name) return {Found.IsFatal ? DiagnosticsEngine::Fatal : DiagnosticsEngine::Error, ""};
  const std::string Name = nameOf(*Found.Name).str();
  switch (Options.severity(*Found.Name, Found.IsProved)) {
  case CheckOptions::Error:
    return {DiagnosticsEngine::Error, (Found.IsProved ? " [-W" : " [-Werror,-W") + Name + "]"};
  case CheckOptions::Remark:
    return {DiagnosticsEngine::Remark, " [-R" + Name + "]"};
  default:
    return {DiagnosticsEngine::Warning, " [-W" + Name + "]"};
  }
}

void FindingLog::print(ArrayRef<const Finding *> Chosen) {
  const LangOptions NoLanguage;
  TextDiagnostic Printer(Out, PP ? PP->getLangOpts() : NoLanguage, Format, PP);
  const auto Print = [&](const Message &Said, DiagnosticsEngine::Level Level, StringRef Flag) {
    // Half a mend is worse than none, and a macro's text serves other places too.
    const bool CanFix = llvm::all_of(Said.Fixes, [](const FixItHint &Hint) {
      return !Hint.isNull() && Hint.RemoveRange.getBegin().isFileID() &&
             Hint.RemoveRange.getEnd().isFileID();
    });
    Printer.emitDiagnostic(PP ? FullSourceLoc(Said.Where, PP->getSourceManager()) : FullSourceLoc(),
                           Level, Said.Text + Flag.str(), Said.Ranges,
                           CanFix ? ArrayRef(Said.Fixes) : ArrayRef<FixItHint>());
  };
  for (const Finding *Found : Chosen) {
    const auto [Level, Flag] = classify(*Found, Options);
    NumErrors += Level >= DiagnosticsEngine::Error;
    NumWarnings += Level == DiagnosticsEngine::Warning;
    Print(*Found, Level, Flag);
    for (const Message &Note : Found->Notes) Print(Note, DiagnosticsEngine::Note, "");
  }
}

} // namespace movenext
