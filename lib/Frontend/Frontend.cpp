#include "movenext/Frontend/Frontend.h"

#include "Build/UnitBuilder.h"
#include "Objections.h"
#include "Parse/Reading.h"
#include "movenext/Checks/Checker.h"

namespace movenext {
namespace {

struct Attempt {
  std::unique_ptr<ir::Unit> Unit = std::make_unique<ir::Unit>();
  std::string Messages;
  Reading Result = Reading::Failed;
  /// The errors have left the async functions whole.
  bool MayOverrule = false;
  std::vector<std::string> MisledDirectories;
};

/// With `Overrules`, Clang's own errors are dropped.
Attempt attempt(const ParseRequest &Request, clang::CompilerInvocation &Invocation,
                HeaderBodies Bodies, bool Overrules, llvm::function_ref<void(ir::Unit &)> Lower) {
  Attempt Made;
  ir::Unit &Unit = *Made.Unit;
  Unit.Path = Request.Input;
  Unit.UsesBacktraces = Request.UsesBacktraces;
  llvm::raw_string_ostream Stream(Made.Messages);
  Stream.enable_colors(Invocation.getDiagnosticOpts().ShowColors);
  Checker Checks(Request.Warnings, Invocation.getDiagnosticOpts(), Stream);
  Objections Clangs(Checks.consumer(), Overrules);

  const auto RunStages = [&](const ParsedFile &Parsed) {
    Clangs.endParse();
    AnalysedFile File(Parsed);
    Checks.checkLanguage(File);
    if (File.AST.getDiagnostics().hasFatalErrorOccurred()) return true;
    Made.MisledDirectories = Clangs.misledDirectories(File, Request.CommandLine.View);
    if (Overrules) Clangs.forget(File);
    buildUnit(File, Request.FindsFlow);
    if (Bodies == HeaderBodies::Skipped && File.Places.needsSkippedBodies()) return false;
    Made.MayOverrule = Clangs.spareAsyncFunctions(File);
    Lower(Unit);
    for (const ir::Function &Fn : Unit.Functions)
      for (const ir::Error &Problem : Fn.Errors) File.error(Problem.Where, Problem.Message);
    Checks.checkMistakes();
    return true;
  };
  Made.Result = readInput(Invocation, Request.CommandLine, Bodies, Unit, Clangs, Stream, RunStages);
  return Made;
}

} // namespace

std::unique_ptr<ir::Unit> parse(const ParseRequest &Request,
                                llvm::function_ref<void(ir::Unit &)> Lower) {
  const auto Invocation = makeInvocation(Request.CommandLine.Words);
  if (!Invocation) return nullptr;

  ParseRequest Current = Request;
  HeaderBodies Bodies = HeaderBodies::Skipped;
  // The units stay until the end, so that `Lower` never sees two at one address.
  std::deque<Attempt> Attempts;
  const auto Read = [&](bool Overrules) -> Attempt & {
    Attempt Made = attempt(Current, *Invocation, Bodies, Overrules, Lower);
    if (Made.Result == Reading::GaveUp) {
      Made = attempt(Current, *Invocation, Bodies = HeaderBodies::Read, Overrules, Lower);
    }
    return Attempts.emplace_back(std::move(Made));
  };

  Attempt &First = Read(/*Overrules=*/false), *Last = &First;
  if (!First.MayOverrule && !First.MisledDirectories.empty()) {
    Current.CommandLine.View.Exempt = First.MisledDirectories;
    Last = &Read(/*Overrules=*/false);
  }
  if (Last->MayOverrule) Last = &Read(/*Overrules=*/true);
  const bool IsOverruled = Last != &First && Last->Result == Reading::Succeeded &&
                           Request.CompilerAccepts && Request.CompilerAccepts(*Last->Unit);
  Attempt &Chosen = IsOverruled ? *Last : First;
  llvm::errs() << Chosen.Messages;
  return Chosen.Result == Reading::Succeeded ? std::move(Chosen.Unit) : nullptr;
}

} // namespace movenext
