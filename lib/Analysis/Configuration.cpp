#include "Configuration.h"

namespace movenext {
using namespace clang;

bool hasPlainRuntime(Preprocessor &PP) {
  if (!PP.isMacroDefined("MOVENEXT_HAS_SHARED_FUNCTIONS")) return false;
  const SourceManager &Sources = PP.getSourceManager();
  for (const auto &[Name, State] : PP.macros()) {
    // These change layouts. Any other counts only where it is neither the system's nor a guard.
    const bool IsSure = Name->isStr("_GLIBCXX_DEBUG") || Name->isStr("MOVENEXT_NO_EXTENSIONS");
    if (!IsSure && !Name->getName().starts_with("_")) continue;
    const bool MayGuard = !Name->getName().starts_with("_GLIBCXX");
    for (const MacroDirective *Step = PP.getLocalMacroDirectiveHistory(Name); Step;
         Step = Step->getPrevious()) {
      const SourceLocation Where = Step->getLocation();
      if (Where.isInvalid() || Sources.getFileID(Where) == PP.getPredefinesFileID()) continue;
      const auto *Definition = dyn_cast<DefMacroDirective>(Step);
      const bool IsGuard = MayGuard && Definition && Definition->getInfo()->isUsedForHeaderGuard();
      if (IsSure || (!IsGuard && !Sources.isInSystemHeader(Where))) return false;
    }
  }
  return true;
}

} // namespace movenext
