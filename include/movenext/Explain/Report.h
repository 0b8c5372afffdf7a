// What the lowering decided, as plain data. Text, JSON and the page are views of it.
#pragma once

#include "movenext/Emit/Listing.h"
#include "movenext/Frontend/Frontend.h"
#include "movenext/Parse/Layouts.h"
#include "movenext/Passes/Passes.h"

#include <optional>
#include <string>
#include <vector>

namespace movenext {

struct FunctionReport {
  struct State {
    /// The awaits of `emit` and `yield_return`, and those that a variable implies, are set apart.
    enum class Kind : unsigned char { Await, Yield, Disposal } Kind = Kind::Await;
    unsigned Line;
    std::string Await;
    std::vector<std::string> Alive;
    /// Why the callee's machine is not embedded in this one. Empty if it is.
    std::string NotFused;
    unsigned CalleeId = 0; ///< The `TraceId` of a fused callee.
    unsigned ScopeEnd = 0; ///< For a disposal, the line at which the variable's scope ends.
    /// Lines of the lowered file.
    unsigned ReadyLine = 0, SuspendLine = 0, ResumeLine = 0;
  };

  /// Between two awaits, which are named by their states, or to or from one of these.
  struct Transition {
    static constexpr int Start = -1, Result = -2, Exception = -3;
    int From, To;
    bool NeedsException;
  };

  struct Placement {
    std::string Name;
    unsigned Line;
    std::string Reason;
    bool LastsWholeCall = false;
  };

  struct Pass {
    std::string Name;
    Listing Body;
  };

  std::string Name;
  /// It is the second lowering of a header's template, for types with `dispose_async`.
  bool IsDisposing = false;
  /// Without a heap: no call in the file takes one of its frames.
  bool IsAlwaysFused = false;
  unsigned TraceId = 0;
  unsigned FirstLine = 0, LastLine = 0;
  /// Lines of the lowered file.
  unsigned MachineLine = 0, StartLine = 0, ResultLine = 0, ExceptionLine = 0;
  /// By number.
  std::vector<State> States;
  std::vector<Transition> Transitions;
  std::vector<Placement> Fields, OnStack;
  /// One for each instantiation, and so none for a template that the file does not use.
  std::vector<ClassLayout> Layouts;
  std::vector<Pass> Passes;
};

struct Report {
  std::string Path, Source;
  Listing Lowered;
  std::vector<FunctionReport> Functions;
};

/// A file's report, and the unit that it describes.
struct Explanation {
  std::unique_ptr<ir::Unit> Unit;
  Report Findings;
};

/// Lowers a file and describes the result. If the file has errors, prints them and gives nothing.
std::optional<Explanation> explain(ParseRequest Request, const LoweringOptions &Options);

} // namespace movenext
