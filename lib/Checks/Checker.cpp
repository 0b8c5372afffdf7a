#include "movenext/Checks/Checker.h"

#include "Checks.h"

namespace movenext {
using namespace clang;

using Check = void (*)(Program &, const Body &);

Checker::Checker(const CheckOptions &Options, DiagnosticOptions &Format, raw_ostream &Out)
    : Findings(std::make_unique<FindingLog>(Options, Format, Out)) {}

Checker::~Checker() = default;

DiagnosticConsumer &Checker::consumer() { return *Findings; }

static void run(Program &P, std::initializer_list<Check> Checks) {
  P.forEachBody([&](const Body &Function) {
    for (const Check One : Checks) One(P, Function);
  });
}

/// Records which functions cannot be built. After an error in plain C++ that is all of them, since
/// Clang drops whatever depends on a broken declaration, and does not say so.
static void markFaults(Program &P) {
  bool SpoilsAll = false;
  for (const Finding &Found : P.Findings.All) {
    SpoilsAll |= Found.Kind == Finding::Clangs;
    P.File.Faults.insert(P.File.Tokens.at(Found.Where));
    for (const Message &Note : Found.Notes)
      if (Found.Kind == Finding::FollowOn) P.File.Faults.insert(P.File.Tokens.at(Note.Where));
  }
  if (P.File.Faults.empty()) return;
  for (const Body *Function : P.Bodies) {
    const auto IsBroken = [](const Stmt *Node) { return isa<RecoveryExpr>(Node); };
    if (SpoilsAll || Function->Decl.isInvalidDecl() || llvm::any_of(Function->Nodes, IsBroken))
      P.File.Faults.insert(P.tokensOf(*Function).First);
  }
}

void Checker::checkLanguage(FileContext &File, ArrayRef<AsyncMark> Marks,
                            ArrayRef<const FunctionDecl *> Instantiated) {
  Checked = std::make_unique<Program>(File, *Findings, Marks, Instantiated);
  rewordClangErrors(*Checked);
  // What follows a missing header means nothing.
  if (File.AST.getDiagnostics().hasFatalErrorOccurred()) return;
  checkPlacement(*Checked);
  run(*Checked, {checkAsyncSignature, checkMisplacedEmit});
  Findings->applyRefusals();
  markFaults(*Checked);
}

void Checker::checkMistakes() {
  run(*Checked, {checkDanglingReference, checkLockAcrossAwait, checkDiscardedTask, checkUnusedTask,
                 checkAsyncWithoutAwait, checkAsyncVoidLambda, checkCallbackDropsTask,
                 checkAsyncVoidException, checkBlockingCall, checkThreadLocalAcrossAwait,
                 checkTailAwait, checkRunWrapper, checkLargeFrame});
  checkTaskOutlivesLocal(*Checked);
}

} // namespace movenext
