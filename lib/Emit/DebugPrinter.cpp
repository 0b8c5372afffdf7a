#include "DebugPrinter.h"

#include "TextPrinter.h"

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

namespace movenext {
using namespace ir;

/// gdb takes a bare name for `this->name` only if it sees a member of that name, and does not look
/// inside anonymous unions for one. A function of the base class will do, and takes no room. The
/// union's member then hides it, in gdb as in C++.
std::string printDebuggerBase(Writer &Out, const Function &Fn, Names &Namer) {
  std::string Members;
  for (const std::vector<Variable *> &Group : Fn.Layout)
    for (const Variable *Var : Group)
      if (Var->Role == Variable::Local && !Group.front()->IsAssignable)
        Members += " void " + Var->storageName() + "();";
  if (Members.empty() || !Out.options().LineDirectives) return {};
  const std::string Base = Namer.unique(Fn.Name + "_locals");
  Out.line("struct " + Base + " {" + Members + " }; // Lets gdb find these in the unions.");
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
