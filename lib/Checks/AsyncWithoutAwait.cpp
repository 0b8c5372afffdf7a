// An async function that cannot pause.

#include "Analysis/Disposal.h"
#include "Checks.h"

namespace movenext {
using namespace clang;

/// Whether text that `#if` left out of the function has an await.
static bool awaitsInSkippedText(const ir::Source &Source, ir::TokenRange Range) {
  for (ir::TokenIndex Index = Range.First; Index < Range.Last; ++Index) {
    const StringRef Gap = Source.bytes(Source[Index].End, Source[Index + 1].Begin);
    if (Gap.contains("#") && Gap.contains("await")) return true;
  }
  return false;
}

/// Whether the function as it is written has a variable that some instantiation disposes of.
static bool mayDispose(const Program &P, const Body &Written) {
  const auto IsOpen = [](const VarDecl *Var) { return mayTurnDisposable(*Var); };
  if (P.File.IsHeader &&
      (llvm::any_of(Written.Locals, IsOpen) || llvm::any_of(Written.Decl.parameters(), IsOpen)))
    return true;
  return llvm::any_of(P.Bodies, [&](const Body *Instance) {
    return !Instance->Disposed.empty() &&
           Instance->Root.getBeginLoc() == Written.Root.getBeginLoc();
  });
}

/// Whether `[[async]]` comes from a header's macro, such as ASYNC_TEST, and so cannot be removed.
static bool isMarkedByHeader(const Program &P, const FunctionDecl &Function) {
  const SourceManager &SM = P.AST.getSourceManager();
  return llvm::any_of(P.File.Marks, [&](const AsyncMark &Mark) {
    return Mark.Declaration->getLocation() == Function.getLocation() &&
           !SM.isWrittenInMainFile(SM.getSpellingLoc(Mark.Attribute));
  });
}

void checkAsyncWithoutAwait(Program &P, const Body &Function) {
  // Laziness and [[finally]] are reasons of their own to be async.
  if (!Function.IsAsync || !Function.Awaits.empty() || !Function.Finallys.empty() ||
      P.isFaulty(Function) || isRuntimeType(Function.Decl.getReturnType(), "lazy_task"))
    return;
  // An instantiation has lost its discarded branches, so the template has the say.
  const ir::TokenRange Tokens = P.tokensOf(Function);
  const Body *Written = P.bodyAround(Tokens.First);
  if (!Written || !Written->Awaits.empty() || !Written->Finallys.empty() ||
      mayDispose(P, *Written) || awaitsInSkippedText(P.File.Unit.File, Tokens) ||
      isMarkedByHeader(P, Function.Decl))
    return;

  const QualType Type = Function.Decl.getReturnType();
  StringRef Mend = "await something, or remove [[async]]";
  if (isRuntimeType(Type, "task"))
    Mend = "await something, or remove [[async]] and return a finished task";
  P.warn(Warning::AsyncWithoutAwait, Function.Decl.getLocation(),
         quoted(Function.Decl) +
             (isRuntimeType(Type, "stream")
                  ? " has no await, so its stream is empty; produce items with 'await "
                    "movenext::emit(value)'"
                  : " is async but has no await, so all of it runs before the call returns; " +
                        Mend.str()));
}

} // namespace movenext
