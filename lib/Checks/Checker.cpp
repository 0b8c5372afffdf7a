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

void Checker::checkLanguage(AnalysedFile &File) {
  markErrors(File, *Findings);
  Checked = std::make_unique<Program>(File, *Findings);
  rewordClangErrors(*Checked);
  // What follows a missing header means nothing.
  if (File.AST.getDiagnostics().hasFatalErrorOccurred()) return;
  checkPlacement(*Checked);
  run(*Checked,
      {checkAsyncSignature, checkUnusableDisposal, checkMisplacedEmit, checkMisplacedFrames});
  Checked->forEachHeaderInstance([&](const Body &Instance) {
    checkAsyncSignature(*Checked, Instance);
    checkUnusableDisposal(*Checked, Instance);
  });
  Findings->applyRefusals();
  markDamage(*Checked);
  checkHiddenTemporary(File);
}

void Checker::checkMistakes() {
  run(*Checked, {checkDanglingReference, checkLockAcrossAwait, checkDiscardedTask, checkUnusedTask,
                 checkMissedDisposal, checkAsyncWithoutAwait, checkAsyncVoidLambda,
                 checkCallbackDropsTask, checkAsyncVoidException, checkBlockingCall,
                 checkThreadLocalAcrossAwait, checkTailAwait, checkRunWrapper, checkLargeFrame});
  checkTaskOutlivesLocal(*Checked);
  settleFollowOns(*Checked);
}

} // namespace movenext
