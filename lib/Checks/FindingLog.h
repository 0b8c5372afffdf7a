#pragma once

#include "Parse/Clang.h"
#include "movenext/Checks/Options.h"

#include <deque>

namespace movenext {

struct Message {
  clang::SourceLocation Where;
  std::string Text;
  std::vector<clang::CharSourceRange> Ranges = {};
  std::vector<clang::FixItHint> Fixes = {};
  std::vector<clang::QualType> Types = {}; ///< Those that a text of Clang's mentions.
};

/// An error, warning or remark, with its notes.
struct Finding : Message {
  enum Kind : unsigned char {
    Clangs,   ///< In Clang's words.
    FollowOn, ///< Comes of a mistake that another error names, so it is shown only if none does.
    Refusal,  ///< Stands for Clang's errors at its place.
    Mistake,
  } Kind = Mistake;
  /// Unset for an error that no flag can turn off.
  std::optional<Warning> Name;
  /// A named finding that is an error unless a flag names it.
  bool IsProved = false;
  std::vector<Message> Notes;

  // For an error from Clang.
  unsigned ID = 0;
  bool IsFatal = false;

  Finding &note(clang::SourceLocation At, const llvm::Twine &Note,
                std::vector<clang::FixItHint> NoteFixes = {});
  Finding &mark(clang::SourceRange Range);
  Finding &fix(std::vector<clang::FixItHint> Hints);
};

/// Holds a file's findings until all are known, and then prints them in source order: one error for
/// a place, and no warning on a line that has an error.
class FindingLog : public clang::DiagnosticConsumer {
public:
  FindingLog(const CheckOptions &Options, clang::DiagnosticOptions &Format, llvm::raw_ostream &Out)
      : Options(Options), Format(Format), Out(Out) {}

  Finding &add(enum Finding::Kind Kind, clang::SourceLocation Where, const llvm::Twine &Text);
  /// Makes follow-ons of Clang's errors where there is a refusal. One that Clang noticed itself has
  /// made it misread the rest of the line.
  void applyRefusals();

  void BeginSourceFile(const clang::LangOptions &, const clang::Preprocessor *Source) override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level, const clang::Diagnostic &) override;
  void EndSourceFile() override;

  const CheckOptions &Options;
  std::deque<Finding> All;

private:
  using Line = std::pair<clang::FileID, unsigned>;

  Line lineOf(const Finding &Found) const;
  std::vector<const Finding *> select() const;
  bool isAllowed(const Finding &Found) const;
  void print(llvm::ArrayRef<const Finding *> Chosen);

  clang::DiagnosticOptions &Format;
  llvm::raw_ostream &Out;
  const clang::Preprocessor *PP = nullptr;
  bool KeepsNotes = false;
};

} // namespace movenext
