#include "Diagram.h"

#include "movenext/Explain/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace movenext {
using namespace llvm;
using Transition = FunctionReport::Transition;

constexpr unsigned SecondsForLayout = 20;
constexpr double PointsPerInch = 72;

static void writeGraph(const FunctionReport &Fn, raw_ostream &Out) {
  Out << "digraph {\nranksep=0.3; nodesep=0.3;\n"
         "node [shape=box, fixedsize=true, label=\"\", width=1.3, height=0.36];\n"
         "edge [arrowhead=none];\n"
      << Transition::Start << ";\n";
  for (size_t State = 0; State < Fn.States.size(); ++State)
    Out << State << " [width=2.7, height=0.54, group=states];\n";
  for (const auto &[Index, Step] : enumerate(Fn.Transitions)) {
    // The ordinary path runs straight down, and loops and exceptions go around it.
    const bool GoesBack = Step.To >= 0 && Step.To <= Step.From;
    Out << formatv("{0} -> {1} [id={2}, weight={3}, constraint={4}];\n", Step.From, Step.To, Index,
                   Step.NeedsException ? 1 : 8, !GoesBack);
  }
  Out << "}\n";
}

static Expected<json::Value> runDot(const FunctionReport &Fn) {
  const ErrorOr<std::string> Dot = sys::findProgramByName("dot");
  if (!Dot) return createStringError("Graphviz's 'dot' is not on the PATH");
  SmallString<128> Graph, Layout;
  if (const std::error_code Failure = sys::fs::createTemporaryFile("movenext", "dot", Graph))
    return errorCodeToError(Failure);
  const FileRemover RemoveGraph(Graph);
  if (const std::error_code Failure = sys::fs::createTemporaryFile("movenext", "json", Layout))
    return errorCodeToError(Failure);
  const FileRemover RemoveLayout(Layout);
  if (Error Failure = writeToOutput(Graph, [&](raw_ostream &Out) {
        writeGraph(Fn, Out);
        return Error::success();
      }))
    return Failure;

  std::string Why;
  if (sys::ExecuteAndWait(*Dot, {"dot", "-Tjson0", "-y"}, std::nullopt,
                          {Graph.str(), Layout.str(), std::nullopt}, SecondsForLayout, 0, &Why))
    return createStringError("'dot' failed on " + Fn.Name + (Why.empty() ? "" : ": " + Why));
  const auto Text = MemoryBuffer::getFile(Layout);
  if (!Text) return errorCodeToError(Text.getError());
  return json::parse((*Text)->getBuffer());
}

/// Graphviz writes geometry as strings, such as "27,18 27,54".
static std::vector<double> numbers(const json::Value &Owner, StringRef Attribute) {
  const json::Object *Attributes = Owner.getAsObject();
  SmallVector<StringRef> Words;
  if (Attributes) SplitString(Attributes->getString(Attribute).value_or(""), Words, ", ");
  std::vector<double> Result;
  for (const StringRef Word : Words)
    if (double Number = 0; to_float(Word, Number)) Result.push_back(Number);
  return Result;
}

static const json::Array &items(const json::Value &Graph, StringRef Name) {
  static const json::Array None;
  const json::Array *Found = Graph.getAsObject()->getArray(Name);
  return Found ? *Found : None;
}

Expected<json::Object> layOutDiagram(const FunctionReport &Fn) {
  Expected<json::Value> Graph = runDot(Fn);
  if (!Graph) return Graph.takeError();
  const auto Malformed = [] { return createStringError("cannot read the output of 'dot'"); };
  const std::vector<double> Bounds = numbers(*Graph, "bb");
  if (Bounds.size() != 4) return Malformed();

  json::Array Boxes, Curves;
  for (const json::Value &Node : items(*Graph, "objects")) {
    const std::vector<double> Name = numbers(Node, "name"), Centre = numbers(Node, "pos"),
                              Width = numbers(Node, "width"), Height = numbers(Node, "height");
    if (Name.empty() || Centre.size() != 2 || Width.empty() || Height.empty()) return Malformed();
    Boxes.push_back(json::Object{{"node", describeNode(static_cast<int>(Name[0]))},
                                 {"x", Centre[0]},
                                 {"y", Centre[1]},
                                 {"width", Width[0] * PointsPerInch},
                                 {"height", Height[0] * PointsPerInch}});
  }
  for (const json::Value &Edge : items(*Graph, "edges")) {
    const std::vector<double> Index = numbers(Edge, "id");
    if (Index.empty()) return Malformed();
    Curves.push_back(json::Object{{"transition", Index[0]}, {"points", numbers(Edge, "pos")}});
  }
  return json::Object{{"width", Bounds[2]},
                      {"height", std::max(Bounds[1], Bounds[3])},
                      {"boxes", std::move(Boxes)},
                      {"curves", std::move(Curves)}};
}

} // namespace movenext
