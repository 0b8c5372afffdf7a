// One run of a program that was lowered with `EmitOptions::Trace`.
#pragma once

#include "movenext/IR/Function.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <map>
#include <string>
#include <vector>

namespace movenext {

/// The environment variables that <movenext/detail/trace_log.hpp> reads.
inline constexpr const char *TraceLogVariable = "MOVENEXT_TRACE_LOG",
                            *TraceLimitVariable = "MOVENEXT_TRACE_LIMIT";

struct TraceEvent {
  /// start, suspend, resume, ready (an await that did not pause), end, throw or forward.
  std::string Kind;
  int64_t Function = 0; ///< Its `traceId`.
  int64_t Call = 0, State = 0, Line = 0, Thread = 0;
  int64_t Depth = 0; ///< The calls of `move_next` below this one on the thread's stack.
  int64_t Nanoseconds = 0;
  int64_t Printed = 0;                       ///< The bytes on stdout so far, if that is a file.
  std::map<std::string, std::string> Values; ///< Of the fields that hold numbers.

  llvm::json::Object valuesAsJSON() const;
};

struct Recording {
  std::vector<TraceEvent> Events;
  bool IsTruncated = false;
  std::string Output; ///< Its stdout.
  int ExitStatus = 0;
};

/// Reads a log. A last line that is incomplete, as after a crash, is dropped.
llvm::Expected<std::vector<TraceEvent>> parseTraceLog(llvm::StringRef Log);

/// Writes Chrome's trace format, which Perfetto opens: a slice for each call of `move_next`, and an
/// arrow from each suspension to its resumption.
void writeChromeTrace(llvm::ArrayRef<TraceEvent> Events, const ir::Unit &Traced,
                      llvm::raw_ostream &Out);

} // namespace movenext
