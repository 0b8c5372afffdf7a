#include "Table.h"
#include "movenext/Explain/Views.h"

#include "llvm/ADT/StringExtras.h"

namespace movenext {
using std::to_string;
using Transition = FunctionReport::Transition;

static std::string lineOrBlank(unsigned Line) { return Line ? to_string(Line) : ""; }

/// Every state may end in an exception, so only the handlers that catch one are worth listing.
static std::string successors(const FunctionReport &Fn, int From) {
  std::vector<std::string> Names;
  for (const Transition &Step : Fn.Transitions)
    if (Step.From == From && Step.To != Transition::Exception)
      Names.push_back((Step.To == Transition::Result ? "end" : to_string(Step.To)) +
                      (Step.NeedsException ? " (on throw)" : ""));
  return llvm::join(Names, ", ");
}

static void printStates(const FunctionReport &Fn, llvm::raw_ostream &Out) {
  Table States({"state", "line", "awaits", "then", "alive"});
  Table Calls({"state", "fused", "why not"});
  for (const auto &[Number, State] : llvm::enumerate(Fn.States)) {
    States.add({to_string(Number), to_string(State.Line),
                llvm::StringRef(State.Await).split(' ').second.str(),
                successors(Fn, static_cast<int>(Number)), llvm::join(State.Alive, ", ")});
    Calls.add({to_string(Number), State.NotFused.empty() ? "yes" : "no", State.NotFused});
  }
  States.print("States", Out);
  Calls.print("Fusion", Out);
}

static void printPlacements(const llvm::Twine &Title,
                            llvm::ArrayRef<FunctionReport::Placement> Variables,
                            llvm::raw_ostream &Out) {
  Table Rows({"name", "line", "because it"});
  for (const auto &Var : Variables) Rows.add({Var.Name, lineOrBlank(Var.Line), Var.Reason});
  Rows.print(Title, Out);
}

static void printLayout(const FunctionReport &Fn, const ClassLayout &Layout,
                        llvm::raw_ostream &Out) {
  Table Fields({"offset", "size", "name", "because it", "type"});
  for (const ClassLayout::Field &Field : Layout.Fields) {
    const auto Known = llvm::find_if(
        Fn.Fields, [&](const FunctionReport::Placement &Var) { return Var.Name == Field.Name; });
    Fields.add({to_string(Field.Offset), to_string(Field.Size), Field.Name,
                Known == Fn.Fields.end() ? "" : Known->Reason, Field.Type});
  }
  const std::string Of = Layout.Instantiation.empty() ? "" : " for " + Layout.Instantiation;
  Fields.print("Fields" + Of + ": " + to_string(Layout.Size) + " bytes", Out);
  if (!Layout.Frames) return;
  Out << "\n  Static memory" << Of << ": " << Layout.StaticSize << " bytes, for " << Layout.Frames
      << (Layout.Frames == 1 ? " frame" : " frames") << "\n";
  if (Fn.IsAlwaysFused)
    Out << "  This file only awaits it, inside its callers, so the linker can drop that.\n";
}

static void printPasses(const FunctionReport &Fn, llvm::raw_ostream &Out) {
  llvm::StringRef Previous;
  for (const FunctionReport::Pass &Pass : Fn.Passes) {
    Out << "\n  " << (Previous.empty() ? "Before the passes" : "After " + Pass.Name);
    if (std::exchange(Previous, Pass.Body.Text) == Pass.Body.Text) {
      Out << ": no change\n";
      continue;
    }
    Out << "\n";
    for (const llvm::StringRef Line : llvm::split(Pass.Body.Text, '\n'))
      Out << (Line.empty() ? "" : "    ") << Line << "\n";
  }
}

void writeText(const Report &Findings, llvm::raw_ostream &Out) {
  if (Findings.Functions.empty()) Out << Findings.Path << " defines no async function\n";
  llvm::ListSeparator BlankLine("\n");
  for (const FunctionReport &Fn : Findings.Functions) {
    Out << BlankLine << Fn.Name << " (" << Findings.Path << ":" << Fn.FirstLine << ")"
        << (Fn.IsDisposing ? ", for types with dispose_async\n" : "\n");
    if (Fn.States.empty()) Out << "\n  It has no await, and so never pauses.\n";
    printStates(Fn, Out);
    for (const ClassLayout &Layout : Fn.Layouts) printLayout(Fn, Layout, Out);
    if (Fn.Layouts.empty())
      printPlacements("Fields: no sizes, as this file has no instance of the machine", Fn.Fields,
                      Out);
    printPlacements("On the stack", Fn.OnStack, Out);
    printPasses(Fn, Out);
  }
}

} // namespace movenext
