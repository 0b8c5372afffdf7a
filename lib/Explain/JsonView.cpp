#include "movenext/Explain/Views.h"

#include <array>

namespace movenext {
using llvm::json::Array, llvm::json::Object, llvm::json::Value;

/// A source file need not be UTF-8, and JSON must be.
static Value text(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

static Value lineOrNull(unsigned Line) { return Line ? Value(Line) : Value(nullptr); }

template <class Range, class Convert> static Array each(const Range &Items, Convert ToValue) {
  Array Result;
  for (const auto &Item : Items) Result.push_back(ToValue(Item));
  return Result;
}

static Value describeListing(const Listing &Code) {
  return Object{{"text", text(Code.Text)}, {"sourceLines", each(Code.SourceLines, lineOrNull)}};
}

static Value describeNode(int Node) {
  using Transition = FunctionReport::Transition;
  if (Node >= 0) return Node;
  return Node == Transition::Start ? "start" : Node == Transition::Result ? "result" : "exception";
}

static Value describeTransition(const FunctionReport::Transition &Step) {
  return Object{{"from", describeNode(Step.From)},
                {"to", describeNode(Step.To)},
                {"needsException", Step.NeedsException}};
}

static Value describeState(size_t Number, const FunctionReport::State &State) {
  constexpr std::array Kinds = {"await", "yield", "disposal"};
  return Object{{"number", Number},
                {"kind", Kinds[llvm::to_underlying(State.Kind)]},
                {"scopeEnd", lineOrNull(State.ScopeEnd)},
                {"callee", State.NotFused.empty() ? Value(State.CalleeId) : Value(nullptr)},
                {"line", State.Line},
                {"await", text(State.Await)},
                {"alive", each(State.Alive, text)},
                {"fused", State.NotFused.empty()},
                {"whyNotFused", State.NotFused.empty() ? Value(nullptr) : text(State.NotFused)},
                {"loweredLines", Object{{"ready", State.ReadyLine},
                                        {"suspend", State.SuspendLine},
                                        {"resume", State.ResumeLine}}}};
}

static Value describePlacement(const FunctionReport::Placement &Var) {
  return Object{{"name", text(Var.Name)},
                {"line", lineOrNull(Var.Line)},
                {"reason", text(Var.Reason)},
                {"wholeCall", Var.LastsWholeCall}};
}

static Value describeLayout(const ClassLayout &Layout) {
  const auto DescribeField = [](const ClassLayout::Field &Field) {
    return Object{{"name", text(Field.Name)},
                  {"type", text(Field.Type)},
                  {"offset", Field.Offset},
                  {"size", Field.Size}};
  };
  return Object{{"instantiation", text(Layout.Instantiation)},
                {"size", Layout.Size},
                {"alignment", Layout.Alignment},
                {"frames", Layout.Frames},
                {"staticSize", Layout.StaticSize},
                {"fields", each(Layout.Fields, DescribeField)}};
}

static Value describeFunction(const FunctionReport &Fn) {
  Array States, Passes;
  for (const auto &[Number, State] : llvm::enumerate(Fn.States))
    States.push_back(describeState(Number, State));
  for (const FunctionReport::Pass &Pass : Fn.Passes)
    Passes.push_back(Object{{"name", Pass.Name}, {"body", describeListing(Pass.Body)}});
  return Object{{"name", text(Fn.Name)},
                {"id", Fn.TraceId},
                {"forDisposableTypes", Fn.IsDisposing},
                {"firstLine", Fn.FirstLine},
                {"lastLine", Fn.LastLine},
                {"loweredLines", Object{{"machine", Fn.MachineLine},
                                        {"start", Fn.StartLine},
                                        {"result", Fn.ResultLine},
                                        {"exception", lineOrNull(Fn.ExceptionLine)}}},
                {"states", std::move(States)},
                {"transitions", each(Fn.Transitions, describeTransition)},
                {"fields", each(Fn.Fields, describePlacement)},
                {"onStack", each(Fn.OnStack, describePlacement)},
                {"layouts", each(Fn.Layouts, describeLayout)},
                {"passes", std::move(Passes)}};
}

/// Each event carries what the program printed since the one before.
static Value describeRun(const Recording &Run) {
  Array Events;
  size_t Shown = 0;
  for (const TraceEvent &Event : Run.Events) {
    const size_t Printed = std::max<int64_t>(Event.Printed, static_cast<int64_t>(Shown));
    Events.push_back(Object{{"kind", Event.Kind},
                            {"function", Event.Function},
                            {"call", Event.Call},
                            {"state", Event.State},
                            {"line", Event.Line},
                            {"thread", Event.Thread},
                            {"depth", Event.Depth},
                            {"values", Event.valuesAsJSON()},
                            {"output", text(llvm::StringRef(Run.Output).slice(Shown, Printed))}});
    Shown = Printed;
  }
  return Object{{"events", std::move(Events)},
                {"truncated", Run.IsTruncated},
                {"finalOutput", text(llvm::StringRef(Run.Output).substr(Shown))},
                {"exitStatus", Run.ExitStatus}};
}

Object toJSON(const Report &Findings, const Recording *Run) {
  return Object{{"file", text(Findings.Path)},
                {"source", text(Findings.Source)},
                {"lowered", describeListing(Findings.Lowered)},
                {"functions", each(Findings.Functions, describeFunction)},
                {"run", Run ? describeRun(*Run) : Value(nullptr)}};
}

} // namespace movenext
