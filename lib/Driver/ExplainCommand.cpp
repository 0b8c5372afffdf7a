// movenext explain INPUT [--function NAME] [--json | --html FILE [--watch]] [--trace]

#include "Command.h"
#include "Files.h"
#include "Lowering.h"
#include "Program.h"
#include "Watch.h"

#include "movenext/Explain/Views.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace movenext::driver {
using namespace llvm;
namespace {

/// More would make a page that is slow to open, and too long to step through.
constexpr size_t MaxEvents = 10000;

Error keepOnly(StringRef Name, Report &Findings) {
  SetVector<StringRef> Known;
  for (const FunctionReport &Fn : Findings.Functions) Known.insert(Fn.Name);
  if (!Known.contains(Name))
    return createStringError("'" + Findings.Path + "' has no async function named '" + Name + "'" +
                             (Known.empty() ? "" : "; it has " + join(Known, ", ")));
  erase_if(Findings.Functions, [&](const FunctionReport &Fn) { return Fn.Name != Name; });
  return Error::success();
}

/// Returns nothing after printing the errors.
std::optional<Recording> record(const Explanation &Explained, const CompileCommand &Compile) {
  const auto Built = Program::build(*Explained.Unit, Compile, /*Traced=*/true);
  if (!Built) return std::nullopt;
  Expected<Recording> Run = Built->record({.CapturesOutput = true, .MaxEvents = MaxEvents});
  if (report(Run.takeError()) != Done) return std::nullopt;
  erase_if(Run->Events, [&](const TraceEvent &Event) {
    return none_of(Explained.Findings.Functions,
                   [&](const FunctionReport &Fn) { return Fn.TraceId == Event.Function; });
  });
  return std::move(*Run);
}

class ExplainCommand : public Command {
public:
  ExplainCommand() : Command("explain", "Show how each async function is lowered, and why") {}

  int run(ArrayRef<std::string> Flags) override {
    if (const std::string Mistake = findUsageMistake(); !Mistake.empty())
      return reportUsage(Mistake);
    if (Watch) return report(watch(Input, Html, [&] { return pageData(Flags); }));
    const std::optional<Result> Found = examine(Flags);
    return Found ? report(writeFile(Html.empty() ? "-" : Html.getValue(), view(*Found))) : Failed;
  }

private:
  struct Result {
    Explanation Explained;
    std::optional<Recording> Run;

    json::Value asJSON() const { return toJSON(Explained.Findings, Run ? &*Run : nullptr); }
  };

  cl::opt<std::string> Input{cl::Positional, cl::sub(Sub), cl::desc("INPUT [-- FLAGS]")};
  cl::opt<std::string> Function{"function", cl::sub(Sub), cl::value_desc("name"),
                                cl::desc("Show only the functions of this unqualified name")};
  cl::opt<bool> Json{"json", cl::sub(Sub), cl::desc("Print JSON")};
  cl::opt<std::string> Html{"html", cl::sub(Sub), cl::value_desc("file"),
                            cl::desc("Write a page that works offline")};
  cl::opt<bool> Trace{"trace", cl::sub(Sub),
                      cl::desc("Also run the program, and put that run in the page or the JSON")};
  cl::opt<bool> Watch{"watch", cl::sub(Sub),
                      cl::desc("Write the page again on each save; an open page follows")};
  Lowering Lower{Sub};

  std::string findUsageMistake() const {
    if (Input.empty()) return "no input file; try 'movenext explain --help'";
    if (Html.getNumOccurrences() && Html.empty()) return "--html needs the name of a file";
    if (Watch && (Html.empty() || Html == "-")) return "--watch needs --html and a file";
    if (Json && !Html.empty()) return "give either --json or --html";
    if (!Html.empty() && isSameFile(Html, Input))
      return "the page would overwrite the input, '" + Input + "'";
    if (Trace && !Json && Html.empty())
      return "--trace needs --html or --json; 'movenext run --trace' prints a run as text";
    if (Trace && !Lower.buildDirectory().empty()) return "--trace takes no -p";
    return {};
  }

  /// Returns nothing after printing the errors.
  std::optional<Result> examine(ArrayRef<std::string> Flags) const {
    Expected<CompileCommand> Compile = Lower.commandFor(Input, Flags);
    if (report(Compile.takeError()) != Done) return std::nullopt;
    Expected<ParseRequest> Request = Lower.requestFor(Input, *Compile);
    if (report(Request.takeError()) != Done) return std::nullopt;

    std::optional<Explanation> Explained = explain(*Request, Lower.options());
    if (!Explained) return std::nullopt;
    if (Function.getNumOccurrences() && report(keepOnly(Function, Explained->Findings)) != Done)
      return std::nullopt;
    for (std::string &Path : Explained->Unit->Dependencies)
      Path = joinPath(Compile->Directory, Path);
    std::optional<Recording> Run;
    if (Trace) Run = record(*Explained, *Compile);
    if (Trace && !Run) return std::nullopt;
    return Result{std::move(*Explained), std::move(Run)};
  }

  std::optional<PageData> pageData(ArrayRef<std::string> Flags) const {
    const std::optional<Result> Found = examine(Flags);
    if (!Found) return std::nullopt;
    return PageData{Found->asJSON(), Found->Explained.Unit->Dependencies};
  }

  std::string view(const Result &Found) const {
    if (Json) return formatv("{0:2}\n", Found.asJSON());
    if (!Html.empty()) return makePage(Found.asJSON());
    std::string Text;
    raw_string_ostream Out(Text);
    writeText(Found.Explained.Findings, Out);
    return Text;
  }
};

} // namespace

std::unique_ptr<Command> makeExplainCommand() { return std::make_unique<ExplainCommand>(); }

} // namespace movenext::driver
