#include "ProloguePrinter.h"

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

namespace movenext {
using namespace ir;

static bool spansLines(const Text &Code, const Source &File) {
  const TokenIndex First = Code.firstToken();
  return llvm::any_of(Code.Pieces, [&](const Piece &Part) {
    return Part.Kind == Piece::Async ||
           (Part.Kind == Piece::Token && File[Part.Written.First].Line != File[First].Line);
  });
}

void ProloguePrinter::print() {
  for (const MovedDeclaration &Moved : Fn.Moved) printMoved(Moved);
  if (Fn.IsDisposing) {
    defineMentioned(Fn.Condition);
    Code.print("if constexpr (" + Fn.Condition + ")", Place::Prologue);
    Out.open();
  }
  for (const Variable &Var : Fn.Variables) define(Var);
  for (const Lambda &Lam : Fn.Lambdas) define(Lam);
  for (const Variable &Var : Fn.Variables) {
    if (Var.SlotAlias.empty()) continue;
    Out.moveTo(Var.Where);
    printAlias(Var.SlotAlias, Var.SlotType, Var.Under);
  }
}

void ProloguePrinter::defineMentioned(const Text &Mentioning, const Branch *Under) {
  for (; Under; Under = Under->Outer) defineMentioned(Under->Condition);
  for (const Piece &Part : Mentioning.Pieces) {
    if (Part.Kind == Piece::Closure) define(*Part.Lam);
    if (Part.Kind == Piece::TypeOf) define(*Part.Var);
  }
  forEachVariable(Mentioning, [&](const Variable &Var) { define(Var); });
}

void ProloguePrinter::printConditions(const Branch *Under) {
  if (!Under) return;
  printConditions(Under->Outer);
  Code.print(Under->IsDeclaration ? "{ " + Under->Condition + " "
                                  : "if constexpr (" + Under->Condition + ") ",
             Place::Prologue);
}

void ProloguePrinter::closeConditions(const Branch *Under, const std::string &Otherwise) {
  for (; Under; Under = Under->Outer) Out.write(Under->IsDeclaration ? " }" : Otherwise);
}

void ProloguePrinter::printAlias(const std::string &Name, const Text &Type, const Branch *Under,
                                 const Text &Definition) {
  if (!Under) {
    Code.print("using " + Name + " = " + Type + ";", Place::Prologue);
    return Out.endLine();
  }
  const std::string Probe = Namer.unique(Name + "_probe");
  Out.write("const auto " + Probe + " = [&] { ");
  printConditions(Under);
  Code.print("{ " + Definition, Place::Moved);
  Code.print("return " + runtime::Found + "<" + Type + ">{}; }", Place::Prologue);
  closeConditions(Under, "");
  Out.line(" };");
  Out.line("using " + Name + " = " + runtime::Probed + "<decltype(" + Probe + "())>;");
}

void ProloguePrinter::printValue(const std::string &Name, const Branch *Under,
                                 llvm::function_ref<void()> Value, const Text &Definition) {
  Out.write((Under ? "[[maybe_unused]] " : "") + ("static constexpr auto " + Name) + " = ");
  printUnder(Under, Value, Definition);
  Out.line(";");
}

void ProloguePrinter::printUnder(const Branch *Under, llvm::function_ref<void()> Value,
                                 const Text &Definition) {
  if (!Under) return Value();
  Out.write("[] { ");
  printConditions(Under);
  Code.print("{ " + Definition + "return ", Place::Moved);
  Value();
  Out.write("; }");
  closeConditions(Under, " else return " + runtime::Absent + "{};");
  Out.write(" }()");
}

void ProloguePrinter::printMoved(const MovedDeclaration &Moved) {
  defineMentioned(Moved.Code, Moved.Under);
  Out.moveTo(Moved.Code.firstToken());
  if (!Moved.Under || Moved.Kind == MovedDeclaration::Other) {
    Code.print(Moved.Code, Place::Moved);
    return Out.endLine();
  }
  if (Moved.Kind == MovedDeclaration::Type)
    return printAlias(Moved.Name, Moved.Name, Moved.Under, Moved.Code + " ");
  printValue(Moved.Name, Moved.Under, [&] { Out.write(Moved.Name); }, Moved.Code + " ");
}

void ProloguePrinter::define(const Variable &Var) {
  if (Var.Owner != &Fn || (Var.Alias.empty() && !Var.Element) || !Defined.insert(&Var).second)
    return;
  defineMentioned(Var.Type, Var.Under);
  if (Var.Element) return;
  Out.moveTo(Var.Where);
  printAlias(Var.Alias, Var.Type, Var.Under);
}

void ProloguePrinter::define(const Lambda &Lam) {
  if (Lam.Factory.empty() || !Defined.insert(&Lam).second) return;
  Text Parameters;
  for (const auto &[Var, Type] : llvm::zip(Lam.Uses, Lam.ParameterTypes)) {
    define(*Var);
    Parameters += (Parameters.empty() ? "" : ", ") + Code.declare(Type, Var->Name);
  }
  for (const Piece &Part : Lam.Code.Pieces)
    if (Part.Kind == Piece::TypeOf) define(*Part.Var);
  defineMentioned({}, Lam.Under);

  Out.moveTo(Lam.Code.firstToken());
  Out.comment("// Moved out of the body, since the type of a field depends on it.");
  const auto PrintFactory = [&] {
    Code.print("[](" + Parameters + ")", Place::Prologue);
    if (Out.options().LineDirectives && !spansLines(Lam.Code, Out.source()))
      return Code.print(" { return " + Lam.Code + "; }", Place::Lambda);
    Out.open();
    Code.print("return " + Lam.Code + ";", Place::Lambda);
    Out.close();
  };
  if (!Lam.IsInClass) return printValue(Lam.Factory, Lam.Under, PrintFactory);
  Out.write("struct " + Lam.Factory + " { static auto factory() { return ");
  printUnder(Lam.Under, PrintFactory);
  Out.line("; } };");
}

} // namespace movenext
