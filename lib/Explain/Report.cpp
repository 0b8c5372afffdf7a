#include "movenext/Explain/Report.h"

#include "movenext/Emit/Emit.h"
#include "movenext/IR/Purposes.h"
#include "movenext/IR/Walk.h"

#include "llvm/Support/FormatVariadic.h"

namespace movenext {
using namespace ir;

/// Null for a variable that is not on the stack, or not worth a mention.
static const char *whyOnStack(const Variable &Var) {
  if (Var.IsField || Var.Name.empty()) return nullptr;
  if (Var.Role == Variable::Caught) return "is bound again each time its handler resumes";
  if (Var.Role != Variable::Local && Var.Role != Variable::Temporary) return nullptr;
  return Var.Type.empty() || Var.FirstState == Var.EndState ? "leaves its scope before any await"
                                                            : "is not needed after the next await";
}

static std::string whyNotFused(const Stmt &Await, const LoweringOptions &Options) {
  const CallSite &Call = Await.awaited().Call;
  if (Await.IsFused) return {};
  if (Await.Range.First == Await.Range.Last) return "the await is implied by a variable";
  if (Call.Name == NoToken) return "the operand is not a call of a named function";
  if (!Call.Callee) return "the callee is not an async function of this file or its headers";
  const std::string &Obstacle =
      Call.Callee->Companion.Obstacle.empty() ? Call.Obstacle : Call.Callee->Companion.Obstacle;
  if (Obstacle.empty() && !Options.Fusion) return "--no-fusion was given";
  return Call.Callee->Name + ": " + Obstacle;
}

static std::string fieldName(const Variable &Var) {
  return Var.IsPack || Var.Element ? Var.PackName : Var.storageName();
}

static void describeVariables(const Function &Fn, FunctionReport &Into) {
  Into.Fields = {{"state", 0, "says where to resume", true},
                 {"builder", 0, "completes the task", true}};
  const auto Purposes = findPurposes(Fn);
  llvm::StringMap<unsigned> Namesakes;
  for (const Variable &Var : Fn.Variables) ++Namesakes[Var.Name];
  for (const Variable &Var : Fn.Variables) {
    const auto [Words, IsQuotation] = Purposes.lookup(&Var);
    const unsigned Line = Var.Where == NoToken ? 0 : (*Fn.File)[Var.Where].Line;
    std::string What = Words;
    if (Namesakes[Var.Name] > 1 && Line)
      What = llvm::formatv("is the {0} of line {1}", Var.Name, Line);
    const auto And = [&](const std::string &Why) {
      return What.empty() ? Why : What + ", and " + Why;
    };
    const bool SaysEnough = !Words.empty() && !IsQuotation;
    if (Var.IsField)
      Into.Fields.push_back(
          {fieldName(Var), Line, SaysEnough ? What : And(Var.Reason), Var.isFromStub()});
    if (const char *Reason = whyOnStack(Var)) Into.OnStack.push_back({Var.Name, Line, And(Reason)});
  }
}

static void classify(const Function &Fn, const Stmt &Await, FunctionReport::State &Into) {
  using Kind = enum FunctionReport::State::Kind;
  if (Await.IsFused) Into.CalleeId = traceId(*Await.awaited().Call.Callee);
  if (Await.awaited().Exit) Into.Kind = Kind::Yield;
  for (const Variable &Var : Fn.Variables) {
    if (!Var.isDisposed() || Var.Where != Await.Range.First) continue;
    Into.Kind = Kind::Disposal;
    Into.ScopeEnd = (*Fn.File)[Var.Scope.Last].Line;
  }
}

static void describeStates(const Function &Fn, const LoweringOptions &Options,
                           FunctionReport &Into) {
  using Node = FunctionReport::Transition;
  llvm::DenseMap<TokenIndex, int> Nodes = {{Fn.BodyRange.First, Node::Start},
                                           {Fn.BodyRange.Last, Node::Result},
                                           {NoToken, Node::Exception}};
  for (const Stmt *Await : awaitsOf(Fn)) {
    FunctionReport::State &State = Into.States.emplace_back();
    State.Line = (*Fn.File)[Await->Range.First].Line;
    if (Await->awaited().IsGroupWait) {
      State.Await = "await " + (*Fn.File)[Await->Range.First].Spelling.str() + ", if abandoned";
    } else {
      State.Await = Fn.File->quote(Await->Range);
      Nodes[Fn.File->withoutParentheses(Await->Range).First] = static_cast<int>(Await->State);
    }
    State.NotFused = whyNotFused(*Await, Options);
    classify(Fn, *Await, State);
    for (const Variable &Var : Fn.Variables)
      if (isAliveAt(Var, *Await)) State.Alive.push_back(fieldName(Var));
  }
  // An await has no state where the frontend has dropped it, as in an `if consteval`.
  for (const ir::FlowEdge &Step : Fn.Flow)
    if (Nodes.contains(Step.From) && Nodes.contains(Step.To))
      Into.Transitions.push_back({Nodes[Step.From], Nodes[Step.To], Step.NeedsException});
}

static unsigned &lineOf(const Landmark &Mark, FunctionReport &In) {
  switch (Mark.Kind) {
  case Landmark::Machine:
    return In.MachineLine;
  case Landmark::Start:
    return In.StartLine;
  case Landmark::Ready:
    return In.States[Mark.State].ReadyLine;
  case Landmark::Suspend:
    return In.States[Mark.State].SuspendLine;
  case Landmark::Resume:
    return In.States[Mark.State].ResumeLine;
  case Landmark::Result:
    return In.ResultLine;
  case Landmark::Exception:
    return In.ExceptionLine;
  }
  llvm_unreachable("every kind has a case");
}

std::optional<Explanation> explain(ParseRequest Request, const LoweringOptions &Options) {
  llvm::DenseMap<const Function *, FunctionReport> Reports;
  Request.FindsFlow = true;
  std::unique_ptr<Unit> Lowered = parse(Request, [&](Unit &Parsed) {
    lower(Parsed, Options, [&](llvm::StringRef Pass, const Function &Fn) {
      if (Fn.Errors.empty()) Reports[&Fn].Passes.push_back({Pass.str(), printBody(Fn)});
    });
  });
  if (!Lowered) return std::nullopt;

  const Source &File = Lowered->File;
  for (const Function &Fn : Lowered->Functions) {
    FunctionReport &Into = Reports[&Fn];
    Into.Name = Fn.Name;
    Into.IsDisposing = Fn.IsDisposing;
    Into.IsAlwaysFused = Fn.Memory.IsAlwaysFused;
    Into.TraceId = traceId(Fn);
    Into.FirstLine = File[Fn.Range.First].Line;
    Into.LastLine = File[Fn.Range.Last].Line;
    describeVariables(Fn, Into);
    describeStates(Fn, Options, Into);
  }

  Report Findings{Lowered->Path, File.Text, listUnit(*Lowered, {.LineDirectives = false}), {}};
  for (const Landmark &Mark : Findings.Lowered.Landmarks)
    lineOf(Mark, Reports[Mark.Fn]) = Mark.Line;
  const std::vector<ClassLayout> Layouts =
      measureLocalClasses(Request.CommandLine, Findings.Lowered.Text);
  for (const Function &Fn : Lowered->Functions) {
    FunctionReport &Done = Findings.Functions.emplace_back(std::move(Reports[&Fn]));
    llvm::copy_if(Layouts, std::back_inserter(Done.Layouts),
                  [&](const ClassLayout &Layout) { return Layout.Line == Done.MachineLine; });
  }
  return Explanation{std::move(Lowered), std::move(Findings)};
}

} // namespace movenext
