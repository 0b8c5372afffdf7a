// The names of the warnings and remarks, and the flags that control them.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>

namespace movenext {

enum class Warning : unsigned char {
  DiscardedTask,
  UnusedTask,
  MissedDisposal,
  AsyncWithoutAwait,
  AsyncVoidLambda,
  CallbackDropsTask,
  AsyncVoidException,
  BlockingCall,
  TaskOutlivesLocal,
  UncheckedTemporary,
  ThreadLocalAcrossAwait,
  // Remarks, which are off until a flag names them.
  TailAwait,
  RunWrapper,
  LargeFrame,
};
inline constexpr size_t WarningCount = static_cast<size_t>(Warning::LargeFrame) + 1;

/// As written after `-W` or `-R`, and in `allow(...)`.
llvm::StringRef nameOf(Warning Which);

class CheckOptions {
public:
  enum Severity : unsigned char { Ignored, Remark, Warn, Error };

  /// Obeys a flag such as `-Wno-blocking-call`, `-Werror` or `-Rlarge-frame=512`. Returns false,
  /// and changes nothing, for any other argument.
  bool apply(llvm::StringRef Flag);
  /// Whether `apply` takes the flag and a C++ compiler would not.
  static bool isOwnFlag(llvm::StringRef Flag);

  /// What `IsProved` to be a fault is an error, unless a flag names the warning.
  Severity severity(Warning Which, bool IsProved = false) const;
  uint64_t frameLimit() const { return FrameLimit; }

private:
  struct Setting {
    std::optional<bool> IsEnabled, IsError;
  };

  bool applyToAll(llvm::StringRef Flag);
  bool applyNamed(llvm::StringRef Flag);

  std::array<Setting, WarningCount> Settings;
  bool IgnoresWarnings = false, WarningsAreErrors = false;
  uint64_t FrameLimit = 1024;
};

} // namespace movenext
