// Finds the mistakes in one file, and prints them together with Clang's and the frontend's.
#pragma once

#include "movenext/Checks/Options.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace clang {
class DiagnosticConsumer;
class DiagnosticOptions;
} // namespace clang

namespace movenext {

struct AnalysedFile;
class Program;
class FindingLog;

class Checker {
public:
  Checker(const CheckOptions &Options, clang::DiagnosticOptions &Format, llvm::raw_ostream &Out);
  ~Checker();

  /// Takes the diagnostics of the parse, and prints everything when the source file ends.
  clang::DiagnosticConsumer &consumer();

  /// Call before building the unit. Rewords Clang's errors, reports what the language refuses, and
  /// fills `ParsedFile::Faults`.
  void checkLanguage(AnalysedFile &File);
  /// Call after lowering. Reports code that can be lowered, but will not do what was meant.
  void checkMistakes();

private:
  std::unique_ptr<FindingLog> Findings;
  std::unique_ptr<Program> Checked;
};

} // namespace movenext
