#include "Configuration.h"

namespace movenext {
using namespace clang;

static bool mayConfigure(StringRef Macro) {
  return Macro.starts_with("_") || Macro == "MOVENEXT_NO_EXTENSIONS";
}

bool hasPlainRuntime(Preprocessor &PP) {
  if (!PP.isMacroDefined("MOVENEXT_HAS_SHARED_FUNCTIONS")) return false;
  const SourceManager &Sources = PP.getSourceManager();
  const auto IsInOwnText = [&](SourceLocation Where) {
    return Where.isValid() && !Sources.isInSystemHeader(Where) &&
           Sources.getFileID(Where) != PP.getPredefinesFileID();
  };
  for (const auto &[Name, State] : PP.macros()) {
    if (!mayConfigure(Name->getName())) continue;
    for (const MacroDirective *Step = PP.getLocalMacroDirectiveHistory(Name); Step;
         Step = Step->getPrevious()) {
      const auto *Definition = dyn_cast<DefMacroDirective>(Step);
      const bool IsGuard = Definition && Definition->getInfo()->isUsedForHeaderGuard();
      if (!IsGuard && IsInOwnText(Step->getLocation())) return false;
    }
  }
  return true;
}

} // namespace movenext
