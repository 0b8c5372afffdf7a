#include "MachinePrinter.h"

#include "DebugPrinter.h"
#include "ProloguePrinter.h"
#include "StmtPrinter.h"
#include "movenext/IR/Walk.h"

#include <optional>

namespace movenext {
using namespace ir;
namespace {

class MachinePrinter {
public:
  MachinePrinter(Writer &Out, const Function &Fn)
      : Out(Out), Fn(Fn), Namer(*Fn.Namer), Code(Out, &Fn),
        Machine(Namer.unique(Fn.withEdition(Fn.Name + "_machine"))), Turn(Namer.unique("turn")) {
    for (const Variable &Var : Fn.Variables)
      if (Var.IsPack || Var.Element) Packs.push_back(&Var);
    if (Out.options().Trace) Probes.emplace(Out, Fn, Namer);
  }

  void print() {
    const Text Construction = Machine + arguments(/*WithSelf=*/true);

    if (!Fn.Companion.IsUsed) {
      Code.print(Fn.Signature);
      printScope([&] { printStart(Fn.BuilderAlias, Construction); });
      return Code.print(Fn.Closing);
    }
    const std::string Companion = Fn.withEdition(Fn.Companion.Name);
    Code.print(Fn.Companion.BeforeName + Companion + Fn.Companion.AfterName);
    printScope([&] { line("return " + Construction + ";"); });
    Out.blankLine();
    Out.moveTo(Fn.Range.First);
    Code.print((Fn.Companion.StubMayBeUnused ? "[[maybe_unused]] " : "") + Fn.Signature);
    Out.open();
    printStart(Fn.Builder,
               Companion + Fn.Companion.TemplateArguments + arguments(/*WithSelf=*/false));
    Out.close();
  }

private:
  Writer &Out;
  const Function &Fn;
  /// A copy, so that printing leaves the function as it was. The names that it adds mean nothing
  /// to a nested function, which may use them again.
  Names Namer;
  TextPrinter Code;
  std::string Machine, Turn;
  std::optional<TraceProbes> Probes;
  bool IgnoresWarnings = false;
  /// The fields that are kept in tuples.
  std::vector<const Variable *> Packs;

  void line(const Text &Line) {
    Code.print(Line, Place::Field);
    Out.endLine();
  }

  static Text passed(const Variable &Input, const Text &Value, const Text &Type) {
    if (Input.Passing == Variable::AsIs) return Value;
    if (Input.Passing == Variable::Moved) return "std::move(" + Value + ")";
    return "movenext::gen::pass<" + Type + ">(" + Value + (Input.IsPack ? ")..." : ")");
  }

  Text arguments(bool WithSelf) const {
    Text List;
    for (const Variable *Input : Fn.Inputs) {
      Text Value = passed(*Input, Input->Meaning, "decltype(" + Input->Meaning + ")");
      if (WithSelf && Input->IsPack) Value = "std::forward_as_tuple(" + Value + ")";
      if (WithSelf || !Input->IsThis) List += (List.empty() ? "" : ", ") + Value;
    }
    return "(" + List + ")";
  }

  /// A lambda's symbols, and those of what is instantiated with it, name its parameters.
  void printStart(const Text &Builder, const Text &Construction) {
    const Text Start = Fn.HasIdentity ? "movenext::gen::start_once" : Builder + "::start";
    const std::string Edition = Fn.HasIdentity ? "0" : "0x" + Fn.Edition;
    Code.print("return " + Start + "(", Place::Field);
    Out.allowBreak();
    line((Fn.IsShared ? "[&](movenext::gen::edition<" + Edition + "> = {})" : "[&]") +
         (" { return " + Construction + "; });"));
  }

  /// The prologue and the fields repeat the user's words, outside the pragmas around them.
  void ignoreWarnings() {
    const auto &All = Out.source().Pragmas;
    for (const auto &[_, Found] : llvm::make_range(All.upper_bound(Fn.BodyRange.First),
                                                   All.upper_bound(Fn.BodyRange.Last))) {
      if (Found.Kind != Pragma::IgnoredWarning) continue;
      if (!std::exchange(IgnoresWarnings, true)) Out.line("MOVENEXT_BEGIN_IGNORING");
      Out.directive("#pragma GCC diagnostic ignored " + Found.Text);
    }
  }

  void printScope(llvm::function_ref<void()> PrintReturn) {
    Out.open();
    for (const std::string &Directive : Fn.Directives) Out.directive(Directive);
    Out.moveTo(Fn.BodyRange.First);
    line("using " + Fn.BuilderAlias + " = " + Fn.Builder + ";");
    Out.moveToNowhere();
    if (Fn.InvitesWarnings) Out.line("MOVENEXT_BEGIN_MACHINE");
    ignoreWarnings();
    ProloguePrinter(Out, Fn, Namer).print();
    printClass();
    if (Fn.InvitesWarnings) Out.line("MOVENEXT_END_MACHINE");
    Out.moveTo(Fn.Range.First);
    if (Fn.NeedsCheckedInstantiations) Out.line("MOVENEXT_REQUIRE_LOWERED_FILE(" + Machine + ");");
    Out.moveTo(Fn.BodyRange.First);
    PrintReturn();
    Out.moveTo(Fn.BodyRange.Last);
    Out.close();
  }

  void printClass() {
    Out.moveToNowhere();
    const std::string Base = printDebuggerBase(Out, Fn, Namer);
    if (Fn.MayBePacked) Out.line("MOVENEXT_BEGIN_UNPACKED");
    Out.moveTo(Fn.BodyRange.First);
    Out.mark({Landmark::Machine, &Fn});
    Out.write("struct " + Machine + Base);
    Out.open();
    Out.line("int state = -1;");
    Out.moveToNowhere();
    Out.line(Fn.BuilderAlias + " builder;");
    if (Probes) Probes->printField();
    bool HasUnion = false;
    for (const std::vector<Variable *> &Group : Fn.Layout)
      if (fitsAfterBuilder(Group)) HasUnion |= printGroup(Group);
    for (const Variable *Input : Fn.Inputs) printField(*Input);
    for (const std::vector<Variable *> &Group : Fn.Layout)
      if (!fitsAfterBuilder(Group)) HasUnion |= printGroup(Group);
    for (const Variable *Var : Packs)
      if (Var->Element) printCells(*Var);
    Out.blankLine();

    Out.moveTo(Fn.BodyRange.First);
    if (HasUnion || !Fn.Inputs.empty()) printConstructor();
    Out.moveTo(Fn.BodyRange.Last);
    if (HasUnion) Out.line("~" + Machine + "() {}");
    Out.blankLine();
    if (IgnoresWarnings) Out.line("MOVENEXT_END_IGNORING");
    if (Fn.HasBacktrace) printPlaceFunction(Out, Fn, Namer);
    printMoveNext();
    Out.moveToNowhere();
    Out.close();
    Out.line(";");
  }

  /// Whether the fields fit in the padding that follows `builder`, and can be declared there.
  static bool fitsAfterBuilder(const std::vector<Variable *> &Group) {
    return llvm::all_of(Group, [](const Variable *Var) {
      bool NamesField = false;
      forEachVariable(Var->Type, [&](const Variable &) { NamesField = true; });
      return Var->IsEmpty && !NamesField;
    });
  }

  Text field(const Variable &Var) const {
    if (Var.IsPack) return "std::tuple<" + Code.typeOf(Var) + "...> " + Var.PackName + ";";
    Text Type = Code.typeOf(Var);
    if (Var.isInSlot()) Type = Var.SlotAlias.empty() ? Var.SlotType : Text(Var.SlotAlias);
    return Var.Alignment + Code.declare(Type, Var.storageName()) + ";";
  }

  void printField(const Variable &Var, const Text &Before = {}, const Text &After = {}) {
    Out.moveNear(Var.Where);
    line(Before + field(Var) + After);
    Out.moveToNowhere();
  }

  static Text cell(const Variable &Var) {
    return "movenext::gen::cell<" + Var.Type + ", " + Var.Element->Anchor + ">";
  }

  void printCells(const Variable &Var) {
    Code.print("std::tuple<" + cell(Var) + "...> " + Var.PackName + ";", Place::Prologue);
    Out.endLine();
  }

  /// A member of an anonymous union is storage that has a name and a type, but no object yet.
  bool printGroup(const std::vector<Variable *> &Group) {
    if (Group.front()->IsAssignable) {
      printField(*Group.front());
      return false;
    }
    if (Group.size() == 1) {
      printField(*Group.front(), "union { ", " };");
      return true;
    }
    Out.write("union");
    Out.open();
    for (const Variable *Var : Group) printField(*Var);
    Out.close();
    Out.line(";");
    return true;
  }

  void printConstructor() {
    std::vector<Text> Parameters, Initialisers;
    for (const Variable *Input : Fn.Inputs) {
      // GCC 12 crashes on a local alias here, in a generic lambda inside a template.
      const Text Type = Input->Alias.empty() || Fn.IsInMemberInitializer
                            ? Code.typeOf(*Input)
                            : "decltype(" + Input->storageName() + ")";
      const std::string Name = Namer.unique(llvm::StringRef(Input->Name).rtrim('_') + "_");
      const Text Taken = Input->Passing == Variable::ByType
                             ? "movenext::gen::parameter<" + Type + ">"
                             : Type + (Input->Passing == Variable::Moved ? "&&" : "");
      Parameters.push_back(
          Code.declare(Input->IsPack ? "std::tuple<" + Taken + "...>" : Taken, Name));
      Initialisers.push_back(Input->IsPack
                                 ? Input->PackName + "(movenext::gen::take_pack<decltype(" +
                                       Input->PackName + ")>(" + Name + "))"
                                 : Input->storageName() + "(" + passed(*Input, Name, Type) + ")");
    }
    Out.write(Machine + "(");
    for (const auto &[Index, Parameter] : llvm::enumerate(Parameters)) {
      if (Index) Out.write(", ");
      if (Index) Out.allowBreak();
      Code.print(Parameter, Place::Field);
    }
    Out.write(")");
    Out.allowBreak();
    for (const auto &[Index, Initialiser] : llvm::enumerate(Initialisers))
      Code.print((Index ? ", " : " : ") + Initialiser, Place::Field);
    Out.line(" {}");
  }

  /// A class cannot hold a pack, so `move_next` turns the tuples back into the parameters of a
  /// lambda. In a generic lambda in a template, Clang cannot expand a member function's pack.
  void openBody() {
    const std::string Parameter = "movenext::gen::turn_for<" + Fn.BuilderAlias + ">& " + Turn;
    Out.moveTo(Fn.BodyRange.First);
    Out.mark({Landmark::Start, &Fn});
    Code.print(Fn.Attributes + (Fn.Attributes.empty() ? "" : " "), Place::Field);
    Out.write(llvm::Twine(Fn.IsInlined ? "MOVENEXT_INLINE " : "") + "void move_next(" + Parameter +
              ") noexcept");
    Out.open();
    // Compilers read a member's body once they have laid out its class.
    if (Fn.MayBePacked) Out.line("MOVENEXT_END_UNPACKED");
    if (Fn.HasBacktrace)
      Out.line("const movenext::running_machine " + Namer.unique("running") + "(*this, " + Turn +
               ");");
    if (Packs.empty()) return;

    Text Parameters;
    for (const Variable *Var : Packs)
      Parameters += Text(Parameters.empty() ? "" : ", ") + "[[maybe_unused]] " +
                    (Var->Element ? cell(*Var) : Code.typeOf(*Var)) + "&... " + Var->Name;
    Code.print("movenext::gen::expand([&](" + Parameters + ")" + Fn.Attributes, Place::Prologue);
    Out.open();
  }

  void closeBody() {
    Out.close();
    if (Packs.empty()) return;
    for (const Variable *Var : Packs) Out.write(", " + Var->PackName);
    Out.line(");");
    Out.close();
  }

  void printMoveNext() {
    openBody();
    const std::string Done = Namer.unique("done");
    StmtPrinter Body(Out, Fn, Turn, Done, Probes ? &*Probes : nullptr);
    if (Probes) Probes->printEntry(Turn);
    Out.moveToNowhere();
    if (Fn.HasExceptions) Out.write("try");
    Out.open();
    Body.printBody();
    Out.moveTo(Fn.BodyRange.Last);
    Out.close();
    if (Fn.HasExceptions) Out.together([&] { printCatch(); });
    Out.endLine();
    Out.together([&] {
      if (Body.jumpsToEnd()) {
        Out.beginLabel();
        Out.write(Done + ":");
        Out.endLabel();
      }
      Out.line("state = -2;");
      Out.mark({Landmark::Result, &Fn});
      Out.line("builder.set_result(" + Turn + ");");
      closeBody();
    });
  }

  void printCatch() {
    Out.write(" catch (...)");
    Out.open();
    Out.line("state = -2;");
    if (Probes) Probes->printCaught();
    Out.mark({Landmark::Exception, &Fn});
    Out.line("builder.set_exception(std::current_exception(), " + Turn + ");");
    Out.line("return;");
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
