#include "movenext/Passes/Passes.h"

namespace movenext {

void lower(ir::Unit &Input, const LoweringOptions &Options, PassObserver AfterPass) {
  for (ir::Function &Fn : Input.Functions) {
    if (!Fn.Body) continue;
    const auto Run = [&](llvm::StringRef Name, void (*Pass)(ir::Function &)) {
      Pass(Fn);
      if (AfterPass) AfterPass(Name, Fn);
    };
    if (AfterPass) AfterPass("tree", Fn);
    Run("handlers", lowerHandlers);
    Run("spilling", spillAwaits);
    Run("hoisting", hoistVariables);
    if (Options.Fusion) Run("fusion", fuseCalls);

    Run("states", buildStates);
  }
  tuneMachines(Input, Options.Compact);
  nameEditions(Input);
}

} // namespace movenext
