#include "movenext/Checks/Options.h"

namespace movenext {

static constexpr llvm::StringLiteral Names[] = {"discarded-task",
                                                "unused-task",
                                                "missed-disposal",
                                                "async-without-await",
                                                "async-void-lambda",
                                                "callback-drops-task",
                                                "async-void-exception",
                                                "blocking-call",
                                                "task-outlives-local",
                                                "unchecked-temporary",
                                                "thread-local-across-await",
                                                "tail-await",
                                                "run-wrapper",
                                                "large-frame"};
static_assert(std::size(Names) == WarningCount);

llvm::StringRef nameOf(Warning Which) { return Names[static_cast<size_t>(Which)]; }

static bool isRemark(Warning Which) { return Which >= Warning::TailAwait; }

bool CheckOptions::apply(llvm::StringRef Flag) { return applyToAll(Flag) || applyNamed(Flag); }

bool CheckOptions::isOwnFlag(llvm::StringRef Flag) { return CheckOptions().applyNamed(Flag); }

bool CheckOptions::applyToAll(llvm::StringRef Flag) {
  if (Flag == "-w")
    IgnoresWarnings = true;
  else if (Flag == "-Werror" || Flag == "-Wno-error")
    WarningsAreErrors = Flag == "-Werror";
  else
    return false;
  return true;
}

bool CheckOptions::applyNamed(llvm::StringRef Flag) {
  const bool IsRemarkFlag = Flag.consume_front("-R");
  if (!IsRemarkFlag && !Flag.consume_front("-W")) return false;
  const bool IsOn = !Flag.consume_front("no-");
  const bool SetsError = !IsRemarkFlag && Flag.consume_front("error=");
  if (IsOn && Flag.consume_front("large-frame=")) {
    if (Flag.getAsInteger(10, FrameLimit)) return false;
    Flag = nameOf(Warning::LargeFrame);
  }

  bool IsKnown = false;
  for (size_t Index = 0; Index < WarningCount; ++Index) {
    const bool IsInGroup = Flag == "movenext" && isRemark(Warning(Index)) == IsRemarkFlag;
    if (!IsInGroup && Flag != Names[Index]) continue;
    IsKnown = true;
    if (SetsError) Settings[Index].IsError = IsOn;
    if (!SetsError || IsOn) Settings[Index].IsEnabled = IsOn;
  }
  return IsKnown;
}

CheckOptions::Severity CheckOptions::severity(Warning Which, bool IsProved) const {
  const Setting &Asked = Settings[static_cast<size_t>(Which)];
  if (!Asked.IsEnabled.value_or(!isRemark(Which))) return Ignored;
  if (isRemark(Which)) return Asked.IsError.value_or(false) ? Error : Remark;
  if (IsProved && Asked.IsError.value_or(true)) return Error;
  if (IgnoresWarnings) return Ignored;
  return Asked.IsError.value_or(WarningsAreErrors) ? Error : Warn;
}

} // namespace movenext
