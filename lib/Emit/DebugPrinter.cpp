#include "DebugPrinter.h"

#include "TextPrinter.h"

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

#include "llvm/ADT/StringSet.h"

namespace movenext {
using namespace ir;

namespace {

/// The declarations that gen/debug_notes.hpp explains.
class DebugNotes {
public:
  explicit DebugNotes(const Function &Fn) : File(*Fn.File) {
    for (const Variable *Input : Fn.Inputs)
      Input->IsThis ? add(Prefix + Input->storageName(), "") : addVariable(*Input, 0, Fn.BodyRange);
    visit(*Fn.Body, Fn.BodyRange);
    std::string Lines = runtime::FileKey + "(__FILE__)";
    for (const unsigned Line : AwaitLines) Lines += ", " + std::to_string(Line);
    add("state", Lines);
  }

  std::vector<std::string> Members;

private:
  /// Keeps a note from hiding a name that the type of a field uses.
  static inline const std::string Prefix = "movenext_";

  const Source &File;
  std::vector<unsigned> AwaitLines;
  llvm::StringSet<> Declared;

  void add(const std::string &Name, const std::string &Numbers) {
    if (Declared.insert(Name).second)
      Members.push_back("void " + Name + "(" + runtime::Note + "<" + Numbers + ">);");
  }

  void addVariable(const Variable &Var, unsigned FirstLine, TokenRange Scope) {
    if (!Var.IsField || Var.IsPack || Var.Element || !File.is(Var.Where, Var.Name)) return;
    std::string Numbers = std::to_string(FirstLine) + ", " + std::to_string(File[Scope.Last].Line);
    if (Var.storageName() != Var.Name) Numbers += ", " + std::to_string(Var.Name.size());
    // gdb takes a bare name for `this->name` only if it sees a member of that name, and does not
    // look inside anonymous unions for one. The union's member hides the note, in gdb as in C++.
    const bool IsInUnion = Var.Role == Variable::Local && !Var.IsAssignable;
    add((IsInUnion ? "" : Prefix) + Var.storageName(), Numbers);
  }

  void visit(const Stmt &Statement, TokenRange Scope) {
    if (Statement.Kind == Stmt::Await) {
      AwaitLines.resize(std::max<size_t>(AwaitLines.size(), Statement.State + 1));
      AwaitLines[Statement.State] = File[Statement.Range.First].Line;
    }
    if (const Variable *Var = Statement.Var;
        Statement.Kind == Stmt::Declare && Var->Role == Variable::Local && Var->Where != NoToken)
      addVariable(*Var, File[Var->Where].Line, Scope);
    if (Statement.Kind == Stmt::Block && Scope.contains(Statement.Range.Last))
      Scope.Last = Statement.Range.Last;
    forEachChild(Statement, [&](const Stmt &Child) { visit(Child, Scope); });
  }
};

} // namespace

std::string printDebuggerBase(Writer &Out, const Function &Fn, Names &Namer) {
  if (!Out.options().LineDirectives) return {};
  const std::string Base = Namer.unique(Fn.Name + "_notes");
  Out.write("struct " + Base);
  Out.remark("For gdb.");
  Out.open();
  for (const std::string &Member : DebugNotes(Fn).Members) Out.line(Member);
  Out.close();
  Out.line(";");
  return " : " + Base;
}

static void printPlaceCases(Writer &Out, const Function &Fn, const Stmt &Statement,
                            const std::string &Start) {
  forEachChild(Statement, [&](const Stmt &Child) { printPlaceCases(Out, Fn, Child, Start); });
  if (Statement.Kind != Stmt::Await) return;
  Text Arguments = std::to_string((*Fn.File)[Statement.Range.First].Line);
  if (Statement.IsFused) Arguments += ", " + Text::use(*Statement.Var);
  TextPrinter(Out, &Fn).print("case " + std::to_string(Statement.State) + ": return " + Start +
                              ".awaiting(" + Arguments + ");");
  Out.endLine();
}

void printPlaceFunction(Writer &Out, const Function &Fn, Names &Namer) {
  const auto LineOf = [&](TokenIndex Index) { return std::to_string((*Fn.File)[Index].Line); };
  const std::string Start = Namer.unique("start");
  Out.write(runtime::MachinePlace + " " + runtime::PlaceFunction + "() noexcept");
  Out.open();
  Out.line("const " + runtime::MachinePlace + " " + Start + "{{\"" + Fn.Name + "\", __FILE__, " +
           LineOf(Fn.BodyRange.First) + "}, " + LineOf(Fn.BodyRange.Last) + "};");
  Out.write("switch (state)");
  Out.open();
  printPlaceCases(Out, Fn, *Fn.Body, Start);
  Out.line("default: return " + Start + ";");
  Out.close();
  Out.close();
  Out.endLine();
}

} // namespace movenext
