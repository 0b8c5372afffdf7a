#include "movenext/IR/Verifier.h"
#include "movenext/Passes/Passes.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"

namespace movenext {
using ir::Stage;

void lower(ir::Unit &Input, const LoweringOptions &Options, PassObserver AfterPass) {
  const bool Verifies = llvm::sys::Process::GetEnv("MOVENEXT_VERIFY").has_value();
  std::vector<ir::Function *> Order;
  if (Options.Fusion)
    Order = arrangeFunctions(Input);
  else
    for (ir::Function &Fn : Input.Functions) Order.push_back(&Fn);
  for (ir::Function &Fn : llvm::make_pointee_range(Order)) {
    if (!Fn.Body) continue;
    const auto Run = [&](llvm::StringRef Name, Stage After, void (*Pass)(ir::Function &)) {
      if (Pass) Pass(Fn);
      const std::string Broken = Verifies && Fn.Errors.empty() ? ir::verify(Fn, After) : "";
      if (!Broken.empty())
        llvm::reportFatalInternalError("in '" + Fn.Name + "', after " + Name + ": " + Broken);
      if (AfterPass) AfterPass(Name, Fn);
    };
    Run("tree", Stage::Tree, nullptr);
    Run("loops", Stage::Loops, lowerLoops);
    Run("captures", Stage::Captures, lowerCaptures);
    if (llvm::any_of(Fn.Variables, std::mem_fn(&ir::Variable::isDisposed)))
      Run("disposals", Stage::Captures, addDisposals);
    // Bare metal has no context that could go.
    if ((!Input.IsBareMetal || Fn.Owner.Object) &&
        llvm::any_of(Fn.Variables, std::mem_fn(&ir::Variable::isGroup)))
      Run("abandonment", Stage::Captures, addGroupWaits);
    Run("handlers", Stage::Handlers, lowerHandlers);
    Run("storage", Stage::Storage, chooseStorage);
    Run("spilling", Stage::Spilling, spillAwaits);
    Run("hoisting", Stage::Hoisting, hoistVariables);
    Run("closures", Stage::Closures, bindClosures);
    if (Options.Fusion) Run("fusion", Stage::Fusion, fuseCalls);
    if (!Input.HasHeap) letCalleesBorrow(Fn);
    Run("declarations", Stage::Declarations, settleDeclarations);
    Run("states", Stage::States, buildStates);
    addJoins(Fn);
    tuneMachine(Fn, Options.Compact || Input.IsBareMetal);
  }
  countFrames(Input);
  nameEditions(Order);
  for (ir::Function *Fn : Order)
    if (Fn->Body) defineCompanionMacros(*Fn);
}

} // namespace movenext
