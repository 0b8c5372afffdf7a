#include "MachinePrinter.h"

#include "DebugPrinter.h"
#include "ProloguePrinter.h"
#include "StmtPrinter.h"

#include "llvm/ADT/MapVector.h"

namespace movenext {
using namespace ir;
namespace {

class MachinePrinter {
public:
  MachinePrinter(Writer &Out, const Function &Fn)
      : Out(Out), Fn(Fn), Code(Out, &Fn), Machine(Fn.Namer->unique(Fn.Name + "_machine")),
        Turn(Fn.Namer->unique("turn")) {
    for (const Variable &Var : Fn.Variables)
      if (Var.IsPack || Var.Element) Packs[&Var] = Fn.Namer->unique(Var.Name + "_pack");
  }

  void print() {
    const auto Start = [](const Text &Builder, const Text &Machine) {
      return "return " + Builder + "::start([&] { return " + Machine + "; });";
    };
    const Text Construction = Machine + arguments(/*WithSelf=*/true);

    if (!Fn.Companion.IsUsed) {
      Code.print(Fn.Signature);
      return printScope(Start(Fn.BuilderAlias, Construction));
    }
    Code.print(Fn.Companion.BeforeName + Fn.Companion.Name + Fn.Companion.AfterName);
    printScope("return " + Construction + ";");
    Out.endLine();
    Out.moveTo(Fn.Range.First);
    Code.print((Fn.Companion.StubMayBeUnused ? "[[maybe_unused]] " : "") + Fn.Signature);
    Out.open();
    line(Start(Fn.Builder,
               Fn.Companion.Name + Fn.Companion.TemplateArguments + arguments(/*WithSelf=*/false)));
    Out.close();
  }

private:
  Writer &Out;
  const Function &Fn;
  TextPrinter Code;
  std::string Machine, Turn;
  /// The tuple in which each pack is kept.
  llvm::MapVector<const Variable *, std::string> Packs;

  void line(const Text &Line) {
    Code.print(Line, Place::Field);
    Out.endLine();
  }

  static Text passed(const Variable &Input, const Text &Value, const Text &Type) {
    if (Input.Passing == Variable::AsIs) return Value;
    if (Input.Passing == Variable::Moved) return "std::move(" + Value + ")";
    return "movenext::pass<" + Type + ">(" + Value + (Input.IsPack ? ")..." : ")");
  }

  Text arguments(bool WithSelf) const {
    Text List;
    for (const Variable *Input : Fn.Inputs)
      if (WithSelf || !Input->IsThis)
        List += (List.empty() ? "" : ", ") +
                passed(*Input, Input->Meaning, "decltype(" + Input->Meaning + ")");
    return "(" + List + ")";
  }

  void printScope(const Text &Return) {
    Out.open();
    for (const std::string &Directive : Fn.Directives) Out.directive(Directive);
    Out.moveTo(Fn.BodyRange.First);
    line("using " + Fn.BuilderAlias + " = " + Fn.Builder + ";");
    Out.moveToNowhere();
    if (Fn.InvitesWarnings) Out.line("MOVENEXT_BEGIN_MACHINE");
    ProloguePrinter(Out, Fn).print();
    printClass();
    if (Fn.InvitesWarnings) Out.line("MOVENEXT_END_MACHINE");
    Out.moveTo(Fn.Range.First);
    if (Fn.NeedsCheckedInstantiations) Out.line("MOVENEXT_REQUIRE_LOWERED_FILE(" + Machine + ");");
    Out.moveTo(Fn.BodyRange.First);
    line(Return);
    Out.moveTo(Fn.BodyRange.Last);
    Out.close();
  }

  void printClass() {
    Out.moveToNowhere();
    const std::string Base = printDebuggerBase(Out, Fn);
    Out.moveTo(Fn.BodyRange.First);
    Out.write("struct " + Machine + Base);
    Out.open();
    Out.line("int state = -1;");
    Out.moveToNowhere();
    Out.line(Fn.BuilderAlias + " builder;");
    for (const Variable *Input : Fn.Inputs) line(field(*Input));
    bool HasUnion = false;
    for (const std::vector<Variable *> &Group : Fn.Layout) HasUnion |= printGroup(Group);
    for (const auto &Entry : Packs)
      if (Entry.first->Element) printCells(*Entry.first);
    Out.blankLine();

    Out.moveTo(Fn.BodyRange.First);
    if (HasUnion || !Fn.Inputs.empty()) printConstructor();
    Out.moveTo(Fn.BodyRange.Last);
    if (HasUnion) Out.line("~" + Machine + "() {}");
    Out.blankLine();
    if (Fn.HasBacktrace) printPlaceFunction(Out, Fn);
    printMoveNext();
    Out.moveToNowhere();
    Out.close();
    Out.line(";");
  }

  Text field(const Variable &Var) const {
    if (Var.IsPack) return "std::tuple<" + Code.typeOf(Var) + "...> " + Packs.lookup(&Var) + ";";
    Text Type = Code.typeOf(Var);
    if (Var.isInSlot()) Type = Var.SlotAlias.empty() ? Var.SlotType : Text(Var.SlotAlias);
    return Var.Alignment + Type + " " + Var.storageName() + ";";
  }

  static Text cell(const Variable &Var) {
    return "movenext::cell<" + Var.Type + ", " + Var.Element->Anchor + ">";
  }

  void printCells(const Variable &Var) {
    Code.print("std::tuple<" + cell(Var) + "...> " + Packs[&Var] + ";", Place::Prologue);
    Out.endLine();
  }

  /// A member of an anonymous union is storage that has a name and a type, but no object yet.
  bool printGroup(const std::vector<Variable *> &Group) {
    if (Group.front()->IsAssignable) {
      line(field(*Group.front()));
      return false;
    }
    if (Group.size() == 1) {
      line("union { " + field(*Group.front()) + " };");
      return true;
    }
    Out.write("union");
    Out.open();
    for (const Variable *Var : Group) line(field(*Var));
    Out.close();
    Out.line(";");
    return true;
  }

  void printConstructor() {
    Text Parameters, Initialisers;
    for (const Variable *Input : Fn.Inputs) {
      // GCC 12 crashes on a local alias here, in a generic lambda inside a template.
      const Text Type =
          Input->Alias.empty() ? Code.typeOf(*Input) : "decltype(" + Input->storageName() + ")";
      const std::string Name = Fn.Namer->unique(llvm::StringRef(Input->Name).rtrim('_') + "_");
      Parameters += Parameters.empty() ? "" : ", ";
      if (Input->Passing == Variable::ByType)
        Parameters += "movenext::parameter<" + Type + ">";
      else
        Parameters += Type + (Input->Passing == Variable::Moved ? "&&" : "");
      Parameters += (Input->IsPack ? "... " : " ") + Name;
      Initialisers += (Initialisers.empty() ? " : " : ", ") +
                      (Input->IsPack ? Packs[Input] : Input->storageName()) + "(" +
                      passed(*Input, Name, Type) + ")";
    }
    line(Machine + "(" + Parameters + ")" + Initialisers + " {}");
  }

  /// A class cannot hold a pack, so `move_next` turns the tuples back into the parameters of a
  /// body.
  void openBody() {
    const std::string Parameter = "movenext::turn_for<" + Fn.BuilderAlias + ">& " + Turn;
    Out.moveTo(Fn.BodyRange.First);
    Out.write(llvm::Twine(Fn.InlinedSize ? "MOVENEXT_INLINE " : "") + "void move_next(" +
              Parameter + ") noexcept");
    Out.open();
    if (Fn.HasBacktrace)
      Out.line("const movenext::running_machine " + Fn.Namer->unique("running") + "(*this, " +
               Turn + ");");
    if (Packs.empty()) return;

    const std::string Body = Fn.Namer->unique("body"), All = Fn.Namer->unique("elements");
    std::string Tuples;
    Text Parameters;
    for (const auto &[Var, Tuple] : Packs) {
      Tuples += ", " + Tuple;
      Parameters += ", [[maybe_unused]] " + (Var->Element ? cell(*Var) : Code.typeOf(*Var)) +
                    "&... " + Var->Name;
    }
    Out.line("movenext::expand([&](auto&... " + All + ") { this->" + Body + "(" + Turn + ", " +
             All + "...); }" + Tuples + ");");
    Out.close();
    Out.endLine();
    Code.print("void " + Body + "(" + Parameter + Parameters + ")", Place::Prologue);
    Out.open();
  }

  void printMoveNext() {
    openBody();
    const std::string Done = Fn.Namer->unique("done");
    StmtPrinter Body(Out, Fn, Turn, Done);
    Out.moveToNowhere();
    if (Fn.HasExceptions) Out.write("try");
    Out.open();
    Body.printBody();
    Out.moveTo(Fn.BodyRange.Last);
    Out.close();
    if (Fn.HasExceptions) {
      Out.write(" catch (...)");
      Out.open();
      Out.line("state = -2;");
      Out.line("builder.set_exception(std::current_exception(), " + Turn + ");");
      Out.line("return;");
      Out.close();
    }
    Out.endLine();
    if (Body.jumpsToEnd()) {
      Out.beginLabel();
      Out.write(Done + ":");
      Out.endLabel();
    }
    Out.line("state = -2;");
    Out.line("builder.set_result(" + Turn + ");");
    Out.close();
  }
};

} // namespace

void printFunction(Writer &Out, const Function &Fn) {
  const unsigned Outer = Out.nestInLine();
  Out.moveTo(Fn.Range.First);
  MachinePrinter(Out, Fn).print();
  Out.setIndent(Outer);
}

} // namespace movenext
