#include "movenext/Frontend/Frontend.h"

#include "Build/UnitBuilder.h"
#include "Parse/Reading.h"
#include "movenext/Checks/Checker.h"

namespace movenext {

std::unique_ptr<ir::Unit> parse(const ParseRequest &Request,
                                llvm::function_ref<void(ir::Unit &)> Lower) {
  const auto Invocation = makeInvocation(Request.CommandLine);
  if (!Invocation) return nullptr;

  for (const HeaderBodies Bodies : {HeaderBodies::Skipped, HeaderBodies::Read}) {
    auto Unit = std::make_unique<ir::Unit>();
    Unit->Path = Request.Input;
    Unit->UsesBacktraces = Request.UsesBacktraces;
    std::string Messages;
    llvm::raw_string_ostream Stream(Messages);
    Stream.enable_colors(Invocation->getDiagnosticOpts().ShowColors);
    Checker Checks(Request.Warnings, Invocation->getDiagnosticOpts(), Stream);

    const auto RunStages = [&](const ParsedFile &Parsed) {
      AnalysedFile File(Parsed);
      Checks.checkLanguage(File);
      if (File.AST.getDiagnostics().hasFatalErrorOccurred()) return true;
      buildUnit(File, Request.FindsFlow);
      if (Bodies == HeaderBodies::Skipped && File.Places.needsSkippedBodies()) return false;
      Lower(*Unit);
      for (const ir::Function &Fn : Unit->Functions)
        for (const ir::Error &Problem : Fn.Errors) File.error(Problem.Where, Problem.Message);
      Checks.checkMistakes();
      return true;
    };
    const Reading Result =
        readInput(*Invocation, Bodies, *Unit, Checks.consumer(), Stream, RunStages);
    if (Result == Reading::GaveUp) continue;
    llvm::errs() << Messages;
    return Result == Reading::Succeeded ? std::move(Unit) : nullptr;
  }
  llvm_unreachable("a reading of every body has no reason to give up");
}

} // namespace movenext
