#include "MachinePrinter.h"

#include "DebugPrinter.h"
#include "ProloguePrinter.h"
#include "StmtPrinter.h"
#include "movenext/IR/Purposes.h"
#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

#include "llvm/Support/raw_ostream.h"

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

    if (!Fn.Macros.empty()) {
      Out.line("// For fusion between files:");
      for (const std::string &Directive : Fn.Macros) Out.directive(Directive);
    }
    const Text Unused = Fn.Companion.StubMayBeUnused ? "[[maybe_unused]] " : "";
    if (Fn.Companion.IsUsed && !Fn.Companion.Key.empty()) {
      Code.print(Unused + Fn.Signature);
      printScope([&] {
        printLocalCompanion();
        printStart(Fn.BuilderAlias, Construction);
      });
      return Code.print(Fn.Closing);
    }
    const std::string Companion = Fn.withEdition(Fn.Companion.Name);
    if (Fn.Companion.IsUsed) {
      const Names Before = Namer;
      Code.print(Fn.Companion.BeforeName + Companion + Fn.Companion.AfterName);
      printScope([&] { line("return " + Construction + ";"); });
      Out.blankLine();
      Out.moveTo(Fn.Range.First);
      Namer = Before;
    }
    if (!Fn.Companion.IsUsed || Fn.Companion.IsCopy) {
      Code.print(Fn.Signature);
      printScope([&] { printStart(Fn.BuilderAlias, Construction); });
      return Code.print(Fn.Closing);
    }
    Code.print(Unused + Fn.Signature);
    Out.open();
    printStart(builder(),
               Companion + Fn.Companion.TemplateArguments + arguments(/*WithSelf=*/false));
    Out.moveTo(Fn.BodyRange.Last);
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
  llvm::DenseMap<const Variable *, Purpose> Purposes = findPurposes(Fn);
  bool IgnoresWarnings = false;
  bool HasUnion = llvm::any_of(
      Fn.Layout, [](const std::vector<Variable *> &Group) { return !Group.front()->IsAssignable; });
  /// Whether the function leaves the name `at` free for the runtime's.
  bool ImportsAt = HasUnion && !Namer.isTaken("at");
  /// The fields that are kept in tuples.
  std::vector<const Variable *> Packs;

  void line(const Text &Line) {
    Code.print(Line, Place::Field);
    Out.endLine();
  }

  void step(const std::string &Line) {
    Out.steps([&] { Out.line(Line); });
  }

  Text builder() const {
    return Fn.IsMain ? runtime::MainBuilder : runtime::BuilderFor + "<" + Fn.ReturnType + ">";
  }

  static Text passed(const Variable &Input, const Text &Value, const Text &Type) {
    if (Input.Passing == Variable::AsIs) return Value;
    if (Input.Passing == Variable::Moved) return "std::move(" + Value + ")";
    return runtime::Pass + "<" + Type + ">(" + Value + (Input.IsPack ? ")..." : ")");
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

  void printLocalCompanion() {
    const std::string Class = Namer.unique(Fn.Name + "_companion"), Object = Namer.unique("object");
    Text ObjectType = "const volatile void*", Parameters, Arguments;
    for (const Variable *Input : Fn.Inputs) {
      Arguments += Arguments.empty() ? "" : ", ";
      if (Input->IsThis) {
        ObjectType = "decltype(" + Machine + "::" + Input->storageName() + ")";
        Arguments += Object;
        continue;
      }
      const std::string Name = Namer.unique(Input->Name + "_given");
      Parameters +=
          Text(Parameters.empty() ? "" : ", ") + "decltype(" + Input->Meaning + ") " + Name;
      Arguments += passed(*Input, Name, "decltype(" + Name + ")");
    }
    Out.comment("// For the callers below, which keep the machine inside their own:");
    Out.moveNear(Fn.BodyRange.First);
    Out.write("struct " + Class);
    Out.open();
    if (Fn.Companion.TakesObject) line(ObjectType + " " + Object + ";");
    Out.moveTo(Fn.BodyRange.First);
    line(Machine + " operator()(" + Parameters + ") const { return " + Machine + "(" + Arguments +
         "); }");
    Out.moveNear(Fn.BodyRange.First);
    Out.close();
    Out.line(";");
    Out.moveTo(Fn.BodyRange.First);
    Out.line(runtime::Offer + "<" + Fn.Companion.Key + ", " + Class + ">();");
  }

  /// A lambda's symbols, and those of what is instantiated with it, name its parameters.
  void printStart(const Text &Builder, const Text &Construction) {
    if (Fn.Disposing) {
      Out.comment("// Only for types with dispose_async:");
      printFunction(Out, *Fn.Disposing);
      Out.endLine();
      Out.moveTo(Fn.BodyRange.First);
    }
    const Text Start = Fn.HasIdentity ? runtime::StartOnce : Builder + "::start";
    const std::string Edition = Fn.HasIdentity ? "0" : Fn.editionNumber();
    Code.print("return " + Start + "(", Place::Field);
    Out.allowBreak();
    // `start_once` is never inlined, and gets copies in registers.
    Text Captures = "[&";
    for (const Variable *Input : Fn.Inputs)
      if (Fn.HasIdentity && Input->IsScalarParameter) Captures += ", " + Input->Meaning;
    line(Captures + (Fn.IsShared ? "](" + runtime::Edition + "<" + Edition + "> = {})" : "]") +
         (" { return " + Construction + "; });"));
  }

  /// The prologue and the fields repeat the user's words, outside the pragmas around them.
  void ignoreWarnings() {
    const auto &All = Out.source().Pragmas;
    for (const auto &[_, Found] : llvm::make_range(All.upper_bound(Fn.BodyRange.First),
                                                   All.upper_bound(Fn.BodyRange.Last))) {
      if (Found.Kind != Pragma::IgnoredWarning) continue;
      if (!std::exchange(IgnoresWarnings, true)) Out.line(runtime::BeginIgnoring);
      Out.directive("#pragma GCC diagnostic ignored " + Found.Text);
    }
  }

  /// Before the prologue, which could give their names another meaning.
  void printBaseCases() {
    const std::string Builder = "<" + Fn.BuilderAlias + ">";
    for (const BaseCase &Case : Fn.BaseCases) {
      Out.moveTo(Case.Where);
      Code.print("if constexpr (" + runtime::HasBaseCases + Builder + ") if (" + Case.Condition +
                 ")");
      Out.continueOnLineOf(Case.Value.firstToken());
      Code.print("return " + runtime::BaseCase + Builder + "(" + Case.Value + ");");
      Out.endLine();
    }
  }

  void printScope(llvm::function_ref<void()> PrintReturn) {
    Out.open();
    for (const std::string &Directive : Fn.Directives) Out.directive(Directive);
    Out.moveNear(Fn.BodyRange.First);
    line("using " + Fn.BuilderAlias + " = " + builder() + ";");
    if (!Probes) printBaseCases();
    Out.moveToNowhere();
    if (ImportsAt) Out.line("using " + runtime::At + ";");
    if (Fn.InvitesWarnings) Out.line(runtime::BeginMachine);
    ignoreWarnings();
    ProloguePrinter(Out, Fn, Namer).print();
    printClass();
    if (Fn.InvitesWarnings) Out.line(runtime::EndMachine);
    Out.moveTo(Fn.Range.First);
    if (Fn.NeedsCheckedInstantiations) Out.line(runtime::RequireLoweredFile + "(" + Machine + ");");
    Out.moveTo(Fn.BodyRange.First);
    PrintReturn();
    Out.moveTo(Fn.BodyRange.Last);
    if (Fn.IsDisposing) Out.close(); // The prologue has opened its `if`.
    Out.close();
  }

  void printClass() {
    Out.moveToNowhere();
    std::string Base = printDebuggerBase(Out, Fn, Namer);
    if (Fn.StartsOnStack)
      Base += (Base.empty() ? " : " : ", ") + runtime::StartsOnTheStack + "<" +
              std::to_string(awaitsOf(Fn).size()) + ">";
    if (Fn.MayBePacked) Out.line(runtime::BeginUnpacked);
    Out.moveTo(Fn.BodyRange.First);
    // An implicit destructor's code is on the line of its class.
    if (HasUnion) Out.moveNear(Fn.BodyRange.First);
    Out.mark({Landmark::Machine, &Fn});
    Out.write("struct " + Machine + Base);
    Out.open();
    Out.moveTo(Fn.BodyRange.First);
    line(Fn.StateAlignment + "int state = -1;");
    Out.moveToNowhere();
    Out.line(Fn.BuilderAlias + " builder;");
    if (Probes) Probes->printField();
    const llvm::ArrayRef<std::vector<Variable *>> Groups = Fn.Layout;
    printGroups(Groups.take_front(Fn.GroupsBeforeInputs));
    for (const Variable *Input : Fn.Inputs) printField(*Input);
    if (Fn.Owner.Object) printOwnerWatch();
    printGroups(Groups.drop_front(Fn.GroupsBeforeInputs));
    for (const Variable *Var : Packs)
      if (Var->Element) printCells(*Var);
    if (Fn.StartsOnStack && Fn.Copied.RestsOnHeader) printStartCondition();
    if (!Fn.Memory.Title.empty()) printStaticMemory();
    Out.blankLine();

    Out.moveTo(Fn.BodyRange.First);
    if (!Fn.Inputs.empty()) printConstructor();
    Out.steps([&] {
      if (HasUnion && Fn.Inputs.empty()) printConstructor();
      if (HasUnion) Out.line("~" + Machine + "() {}");
    });
    Out.blankLine();
    if (IgnoresWarnings) Out.line(runtime::EndIgnoring);
    if (Fn.HasBacktrace) Out.steps([&] { printPlaceFunction(Out, Fn, Namer); });
    printMoveNext();
    Out.moveToNowhere();
    Out.close();
    Out.line(";");
  }

  Text field(const Variable &Var) const {
    if (Var.IsPack) return "std::tuple<" + Var.FieldType + "...> " + Var.PackName + ";";
    return Var.Alignment + Code.declare(Var.FieldType, Var.storageName()) + ";";
  }

  void printField(const Variable &Var, const Text &Before = {}, const Text &After = {}) {
    Out.moveNear(Var.Where);
    Code.print(Before + field(Var) + After, Place::Field);
    if (Purposes.contains(&Var))
      Out.remark(Purposes.at(&Var).Words);
    else if (Var.storageName() != Var.Name && Var.Role == Variable::Local && Var.Where != NoToken)
      Out.remark("is the `" + Var.Name + "` of line " + llvm::Twine(Out.source()[Var.Where].Line));
    Out.endLine();
    Out.moveToNowhere();
  }

  void printStartCondition() {
    Text Awaiters;
    for (const Stmt *Await : awaitsOf(Fn))
      if (Await->IsFused) Awaiters += (Awaiters.empty() ? "" : ", ") + Text::typeOf(*Await->Var);
    line("using " + runtime::StartCondition + " [[maybe_unused]] = " + runtime::OnStackWith + "<" +
         Awaiters + ">;");
  }

  void printStaticMemory() {
    Text Numbers = Fn.Memory.DependentFrames.empty() ? Text(std::to_string(Fn.Memory.Frames))
                                                     : "(" + Fn.Memory.DependentFrames + ")";
    for (const uint64_t Room : Fn.Memory.Rooms) Numbers += ", " + std::to_string(Room);
    line("using " + runtime::FramesAlias + " [[maybe_unused]] = " +
         (Fn.Memory.IsCountWritten ? runtime::AtMostFrames : runtime::Frames) + "<" + Numbers +
         ">;");
    std::string Title;
    llvm::raw_string_ostream(Title).write_escaped(Fn.Memory.Title);
    Out.line("static const char* " + runtime::NameFunction + "() { return \"" + Title + "\"; }");
  }

  void printOwnerWatch() {
    const std::string &Object = Fn.Owner.Object->storageName();
    Out.moveTo(Fn.BodyRange.First);
    Out.line(runtime::OwnerWatch + "<decltype(" + Object + ")> " + Fn.Owner.Watch + "{" + Object +
             "};");
    Out.moveToNowhere();
  }

  static Text cell(const Variable &Var) {
    return runtime::Cell + "<" + Var.Type + ", " + Var.Element->Anchor + ">";
  }

  void printCells(const Variable &Var) {
    Code.print("std::tuple<" + cell(Var) + "...> " + Var.PackName + ";", Place::Prologue);
    Out.endLine();
  }

  /// A member of an anonymous union is storage that has a name and a type, but no object yet.
  void printGroup(const std::vector<Variable *> &Group) {
    if (Group.front()->IsAssignable) return printField(*Group.front());
    if (Group.size() == 1) return printField(*Group.front(), "union { ", " };");
    Out.write("union");
    Out.open();
    for (const Variable *Var : Group) printField(*Var);
    Out.close();
    Out.line(";");
  }

  void printGroups(llvm::ArrayRef<std::vector<Variable *>> Groups) {
    for (const std::vector<Variable *> &Group : Groups) printGroup(Group);
  }

  void printConstructor() {
    std::vector<Text> Parameters, Initialisers;
    for (const Variable *Input : Fn.Inputs) {
      const Text &Type = Input->BuiltType;
      const std::string Name = Namer.unique(llvm::StringRef(Input->Name).rtrim('_') + "_");
      const Text Taken = Input->Passing == Variable::ByType
                             ? runtime::Parameter + "<" + Type + ">"
                             : Type + (Input->Passing == Variable::Moved ? "&&" : "");
      Parameters.push_back(
          Code.declare(Input->IsPack ? "std::tuple<" + Taken + "...>" : Taken, Name));
      Initialisers.push_back(Input->IsPack
                                 ? Input->PackName + "(" + runtime::TakePack + "<decltype(" +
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
  /// lambda.
  void openBody() {
    const std::string Parameter = runtime::TurnFor + "<" + Fn.BuilderAlias + ">& " + Turn;
    Out.moveTo(Fn.BodyRange.First);
    Out.mark({Landmark::Start, &Fn});
    Code.print(Fn.Attributes + (Fn.Attributes.empty() ? "" : " "), Place::Field);
    Out.steps([&] {
      Out.write(llvm::Twine(Fn.NeedsOwnStackFrame ? "" : runtime::Inline + " ") +
                "void move_next(" + Parameter + ") noexcept");
    });
    Out.open();
    // Compilers read a member's body once they have laid out its class.
    if (Fn.MayBePacked) Out.line(runtime::EndUnpacked);
    if (Fn.HasBacktrace)
      step("const " + runtime::RunningMachine + " " + Namer.unique("running") + "(*this, " + Turn +
           ");");
    if (Packs.empty()) return;

    Text Parameters;
    for (const Variable *Var : Packs)
      Parameters += Text(Parameters.empty() ? "" : ", ") + "[[maybe_unused]] " +
                    (Var->Element ? cell(*Var) : Var->declaredType()) + "&... " + Var->Name;
    Code.print(runtime::Expand + "([&](" + Parameters + ")" + Fn.Attributes, Place::Prologue);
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
    StmtPrinter Body(Out, Fn, Turn, Done, ImportsAt ? "at" : runtime::At,
                     Probes ? &*Probes : nullptr);
    if (Probes) Probes->printEntry(Turn);
    if (!Fn.ResumedAt.empty()) step("int " + Fn.ResumedAt + " = state;");
    Out.moveToNowhere();
    if (Fn.HasExceptions) Out.write("try");
    Out.open();
    Out.moveTo(Fn.BodyRange.First);
    // Any other kind of function may be started long after it was called.
    if (Fn.Owner.Object && !Fn.ReturnsTask)
      step("if (state == -1 && " + Turn + ".outlives(" + Fn.Owner.Watch + ")) return;");
    Body.printBody();
    Out.moveTo(Fn.BodyRange.Last);
    Out.steps([&] {
      Out.close();
      if (Fn.HasExceptions) printCatch();
      Out.endLine();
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
