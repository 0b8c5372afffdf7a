// Clang refuses some code that GCC accepts. That need not stop the tool, if the lowering does not
// depend on the code.
#pragma once

#include "Parse/ParsedFile.h"
#include "movenext/Parse/ClangCall.h"

namespace movenext {

/// Stands in front of another consumer, and notes the errors that Clang finds during the parse.
class Objections : public clang::DiagnosticConsumer {
public:
  /// With `Overrules`, those errors go no further.
  Objections(clang::DiagnosticConsumer &Next, bool Overrules) : Next(Next), Overrules(Overrules) {}

  void endParse() { IsParsing = false; }
  /// Whether there were errors, and none bears on an async function. Call once the unit is built.
  bool spareAsyncFunctions(const ParsedFile &File) const;
  /// The directories of the headers that had errors while they took Clang for the user's compiler.
  std::vector<std::string> misledDirectories(const ParsedFile &File,
                                             const CompilerView &View) const;
  /// Lets the later stages run as for a file with no error.
  static void forget(ParsedFile &File);

  void BeginSourceFile(const clang::LangOptions &Options, const clang::Preprocessor *PP) override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  void EndSourceFile() override;

private:
  clang::DiagnosticConsumer &Next;
  const bool Overrules;
  bool IsParsing = true;
  std::vector<clang::SourceLocation> Places;
  /// Of the errors that leave the tree as it would be without them.
  llvm::DenseSet<clang::SourceLocation> Harmless;
};

} // namespace movenext
