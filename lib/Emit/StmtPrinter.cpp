#include "StmtPrinter.h"

#include "Tidying.h"
#include "movenext/IR/Purposes.h"
#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

#include "llvm/ADT/StringExtras.h"

namespace movenext {
using namespace ir;

/// In a pack expansion, makes a fold that evaluates `Test` for the current element alone. A lambda
/// for each element would be more than GCC 7 can expand.
static Text ask(const Stmt &Statement, const Text &Test) {
  if (!Statement.Element) return Test;
  const Expansion &Loop = *Statement.Element;
  const Text Cursor = Text::use(*Loop.Built);
  return "(" + Cursor + ".seek(" + Text::use(*Loop.Index) + "), ((" + runtime::Reaches + "<" +
         Loop.Anchor + ">(" + Cursor + ") ? static_cast<bool>(" + Test + ") : false) || ...))";
}

/// `Action` is an expression statement.
static Text perform(const Stmt &Statement, Text Action) {
  if (!Statement.Element || Action.empty()) return Action;
  Action.Pieces.back().String.pop_back();
  return "static_cast<void>" + ask(Statement, "(static_cast<void>(" + Action + "), true)") + ";";
}

StmtPrinter::StmtPrinter(Writer &Out, const Function &Fn, std::string Turn, std::string Done,
                         std::string At, TraceProbes *Probes)
    : Out(Out), Fn(Fn), Code(Out, &Fn), Turn(std::move(Turn)), Done(std::move(Done)),
      At(std::move(At)), Probes(Probes) {
  Code.PrintStatement = [this](const Stmt &Statement) { printEmbedded(Statement); };
}

void StmtPrinter::printBody() {
  const auto Reversed = llvm::reverse(Fn.Body->Children);
  const auto Last = llvm::find_if(Reversed, [](const Stmt *Statement) {
    return Statement->Kind != Stmt::Comments && Statement->Kind != Stmt::End;
  });
  if (Last != Reversed.end()) FinalReturn = *Last;
  printChildren(*Fn.Body);
}

Text StmtPrinter::valueOf(const Stmt &Statement) const {
  return Statement.Value ? spell(*Statement.Value) : Text();
}

void StmtPrinter::line(const Text &Line) {
  Code.print(Line);
  Out.endLine();
}

void StmtPrinter::printChildren(const Stmt &Block) {
  const std::vector<const Stmt *> Children = withoutNeedlessBraces(Block);
  const llvm::DenseMap<const Stmt *, TokenRange> Quotes = findAwaitStarts(Children);
  bool Unreachable = false;
  for (const Stmt *Child : Children) {
    if (Unreachable && Child->Kind == Stmt::End) continue;
    Unreachable = Child->Kind == Stmt::Return;
    if (const auto Await = Quotes.find(Child); Await != Quotes.end()) quote(Await->second);
    isStep(*Child) ? Out.steps([&] { print(*Child); }) : print(*Child);
  }
}

void StmtPrinter::quote(TokenRange Await) {
  Out.moveTo(Await.First);
  Out.comment("// " + Out.source().quote(Await));
}

void StmtPrinter::printBlock(const Stmt &Block) {
  Out.open();
  printChildren(Block);
  if (Out.source().is(Block.Range.Last, "}")) Out.moveTo(Block.Range.Last);
  Out.close();
}

void StmtPrinter::printWrittenThrow(const Stmt &Throw) {
  const TokenIndex Keyword = Throw.Range.First;
  Code.print(Text::token(Keyword) + Text::gap(Keyword + 1) + Throw.Code + ";");
}

void StmtPrinter::printEmbedded(const Stmt &Statement) {
  if (Statement.Kind == Stmt::Throw && Probes) return printWrittenThrow(Statement);
  if (Statement.Kind == Stmt::Throw)
    return Code.print("return " + runtime::Throw + "(" + Turn + ")(" + Statement.Code + ");");
  if (Statement.Kind == Stmt::Return && !Statement.Value) return Code.print(jumpToEnd());
  if (Statement.Kind == Stmt::Return)
    return Code.print("{ " + handOver(Statement, Turn) + " " + jumpToEnd() + " }");
  const unsigned Outer = Out.nestInLine();
  printBlock(Statement);
  Out.setIndent(Outer);
}

Text StmtPrinter::jumpToEnd() {
  UsesDone = true;
  return "goto " + Done + ";";
}

Text StmtPrinter::handOver(const Stmt &Return, const Text &Receiver) const {
  const Text Value = valueOf(Return);
  if (Return.IsFailure) return "builder.set_exception(" + Value + ", " + Receiver + ");";
  Text Call = Receiver + ".return_value(" + Value + ");";
  if (!Return.MayBeVoid) return Call;
  return "if constexpr (std::is_void_v<typename " + Fn.BuilderAlias + "::result_type>) { " + Value +
         "; } else { " + Call + " }";
}

std::pair<Text, Text> StmtPrinter::construction(const Stmt &Statement) const {
  Variable &Var = *Statement.Var;
  const Text Value = valueOf(Statement), Name = Text::name(Var);
  if (Var.IsAssignable) return {{}, Statement.Value ? Name + " = " + Value + ";" : Text()};

  const Text &Type = Var.BuiltType;
  const Text New = "::new (" + At + "(" + ((Var.Element ? "*" : "") + Name) + ")) ";
  if (Var.isInSlot()) return {New, Type + "{" + Value + "};"};
  if (Statement.Style == InitStyle::Copy) return {New, Type + "(" + Value + ");"};
  if (Statement.Style == InitStyle::StrictCopy)
    return {New,
            Type + "([&]()" + Fn.Attributes + " -> " + Type + " { return " + Value + "; }());"};
  return {New, Type + Value + ";"};
}

void StmtPrinter::printConstruction(const Stmt &Statement) {
  const auto [New, Object] = construction(Statement);
  if (Statement.Element || New.empty()) return Code.print(perform(Statement, New + Object));
  Code.print(New);
  Out.allowBreak();
  Code.print(Object);

  bool HidesLambda = false;
  forEachPiece(Statement, [&](const Piece &Part) {
    HidesLambda |= Part.Kind == Piece::Closure && !Part.Lam->Factory.empty();
  });
  if (HidesLambda && Statement.Var->Role != Variable::Awaiter)
    Out.remark(excerpt(Out.source(), Statement.Range));
}

void StmtPrinter::printDeclare(const Stmt &Declare) {
  Variable &Var = *Declare.Var;
  if (Var.IsField) {
    if (!Declare.IsDeferred) printConstruction(Declare);
    return;
  }
  if (Declare.Code.empty()) Code.print(Var.FieldType + " " + Text::name(Var), Place::Field);
  const bool HasEquals = Declare.Style != InitStyle::None && Declare.Style != InitStyle::Direct;
  line(Declare.Code + (HasEquals ? " = " : "") + valueOf(Declare) + ";");
}

std::string StmtPrinter::runningState() const {
  return Fn.ResumedAt.empty() ? "state = -1;" : Fn.ResumedAt + " = state = -1;";
}

void StmtPrinter::printPause(const Stmt &Await) {
  const AwaitExpr &Written = Await.awaited();
  const Text Awaiter = Text::use(*Await.Var);
  const auto Mark = [&](enum Landmark::Kind Kind) { Out.mark({Kind, &Fn, Await.State}); };
  const std::string SaveState = "state = " + std::to_string(Await.State) + ";";
  if (Await.IsFused) {
    Out.line(SaveState);
    Mark(Landmark::Resume);
    printLabel(Await.Name + ":");
    if (Probes) Probes->printBefore(Await);
    Mark(Landmark::Ready);
    Mark(Landmark::Suspend);
    const std::string Leave =
        Written.Abandoned.empty()
            ? "return;"
            : "{ if (" + Turn + ".suspending) return; " + Written.wayOut() + " }";
    return line("if (!" + Awaiter + (Await.IsInlined ? ".is_completed_inline(" : ".is_completed(") +
                Turn + ")) " + Leave);
  }
  const std::string WithOwner = "(" + Turn + (Fn.Owner.Object ? ", " + Fn.Owner.Watch : "") + ");";
  if (Probes) Probes->printBefore(Await);
  Mark(Landmark::Ready);
  Code.print("if (!" + ask(Await, Awaiter + ".is_completed()") + ")");
  Out.open();
  Out.line(SaveState);
  Mark(Landmark::Suspend);
  if (Written.IsGroupWait)
    line(Awaiter + ".pause" + WithOwner);
  else
    line(perform(Await, "builder.await_on_completed(" + Awaiter + ", *this, " + Turn + ");"));
  Out.line("return;");
  // Inside the braces, so that an await that does not pause makes no test for abandonment.
  Mark(Landmark::Resume);
  printLabel(Await.Name + ":");
  Out.line(runningState());
  const std::string Test = Await.HasWitness ? ".abandons_or_throws(" : ".abandons(";
  if (Written.IsGroupWait)
    line(Awaiter + ".resume" + WithOwner);
  else
    line("if (" + ask(Await, Turn + Test + Awaiter + ")") + ") " + Written.wayOut());
  Out.close();
  Out.endLine();
}

void StmtPrinter::printAwait(const Stmt &Await) {
  const AwaitExpr &Written = Await.awaited();
  printPause(Await);
  if (Written.IsGroupWait) {
    if (Probes) Probes->printAfter();
    return Out.line(Written.wayOut());
  }
  if (Await.IsFused) Out.line(runningState());
  if (Fn.Owner.Object)
    line("if (" +
         ask(Await, Turn + ".outlives(" + Fn.Owner.Watch + ", " + Text::use(*Await.Var) + ")") +
         ") " + Written.wayOut());
  if (Probes) Probes->printAfter();
  if (Await.ThrowsInPlace) line(Turn + ".throw_if_failed(" + Text::use(*Await.Var) + ");");
  if (!Await.ForwardsException) return;
  if (Written.Pending)
    line("if (" + runtime::Fails + "(" + Text::use(*Await.Var) + ", " +
         Text::use(*Written.Pending) + ")) goto " + Written.Finally + ";");
  else
    line("if (builder.forward_exception(" + Text::use(*Await.Var) + ", " + Turn + ")) " +
         jumpToEnd());
}

/// A long run of states is the `default`, which keeps the output linear in the number of awaits.
void StmtPrinter::printDispatch(const Stmt &Dispatch) {
  const auto Width = [](const Stmt::Case &Case) { return Case.LastState - Case.FirstState + 1; };
  const Stmt::Case &Widest =
      *llvm::max_element(Dispatch.Cases, [&](const Stmt::Case &A, const Stmt::Case &B) {
        return Width(A) < Width(B);
      });
  const bool HasDefault = Width(Widest) > 3;
  std::vector<std::string> Arms;
  if (HasDefault) Arms.emplace_back("case -1: break;");
  for (const Stmt::Case &Case : Dispatch.Cases) {
    if (HasDefault && &Case == &Widest) continue;
    std::string &Arm = Arms.emplace_back();
    for (unsigned State = Case.FirstState; State <= Case.LastState; ++State)
      Arm += "case " + std::to_string(State) + ": ";
    Arm += "goto " + Case.Label + ";";
  }
  if (HasDefault) Arms.push_back("default: goto " + Widest.Label + ";");

  const std::string Switch = "switch (" + (Dispatch.Name.empty() ? "state" : Dispatch.Name) + ")";
  Out.refuseComment();
  if (Arms.size() <= 2) return Out.line(Switch + " { " + llvm::join(Arms, " ") + " }");
  Out.write(Switch);
  Out.open();
  for (const std::string &Arm : Arms) {
    Out.refuseComment();
    Out.line(Arm);
  }
  Out.close();
  Out.refuseComment();
}

void StmtPrinter::printLabel(const Text &Label) {
  Out.beginLabel();
  Code.print(Label);
  Out.endLabel();
}

void StmtPrinter::printIf(const Stmt &If) {
  if (const Stmt *Only = soleGeneratedStatement(If))
    return Code.print(If.Code + " (" + valueOf(If) + ") " + Only->Code);
  for (const Stmt *Link = &If;;) {
    Code.print(Link->Code + " (" + valueOf(*Link) + ")");
    printBlock(*Link->Children[0]);
    if (Link->Children.size() == 1) break;
    const Stmt &Else = *Link->Children[1];
    Out.write(" else ");
    if (Else.Children.size() != 1 || Else.Children[0]->Kind != Stmt::If) {
      printBlock(Else);
      break;
    }
    Link = Else.Children[0];
  }
}

void StmtPrinter::printTry(const Stmt &Try) {
  Out.write("try");
  printBlock(*Try.Children[0]);
  for (const Stmt *Catch : llvm::drop_begin(Try.Children)) {
    Out.continueOnLineOf(Catch->Code.firstToken());
    Code.print("catch (" + Catch->Code + ")");
    printBlock(*Catch->Children[0]);
  }
}

void StmtPrinter::print(const Stmt &Statement) {
  if (Statement.Kind == Stmt::Comments) return Out.writeComments(Statement.Range.First);
  Variable *Var = Statement.Var;
  Out.moveTo(Statement.Range.First);
  if (Probes) Probes->printPlace(Statement);

  switch (Statement.Kind) {
  case Stmt::Block:
    printBlock(Statement);
    break;
  case Stmt::Verbatim:
  case Stmt::Jump:
    Code.print(perform(Statement, Statement.Code));
    if (!isAddedAssertion(Statement)) break;
    Out.allowBreak();
    Code.print(Statement.Tail);
    break;
  case Stmt::Evaluate:
    Code.print(valueOf(Statement) + ";");
    break;
  case Stmt::Declare:
    printDeclare(Statement);
    break;
  case Stmt::Assign:
    printConstruction(Statement);
    break;
  case Stmt::If:
    printIf(Statement);
    break;
  case Stmt::Loop:
  case Stmt::Switch:
    Code.print(Statement.Value ? "switch (" + valueOf(Statement) + ")" : Statement.Code);
    printBlock(*Statement.Children[0]);
    Code.print(Statement.Tail);
    break;
  case Stmt::Label:
    printLabel(Statement.Code);
    break;
  case Stmt::Entry:
    printLabel(Statement.Name + ":");
    break;
  case Stmt::Try:
    printTry(Statement);
    break;
  case Stmt::Store:
    Code.print(handOver(Statement, Text::use(*Var)));
    break;
  case Stmt::Return:
    if (Statement.Value) line(handOver(Statement, Turn));
    if (&Statement != FinalReturn) Code.print(jumpToEnd());
    break;
  case Stmt::Await:
    printAwait(Statement);
    break;
  case Stmt::End:
    if (!Var->GuardName.empty()) Out.write(Var->GuardName + ".destroy_now();");
    break;
  case Stmt::Guard:
    Out.refuseComment();
    Code.print(runtime::ScopeGuard + " " + Var->GuardName + "(" + Text::name(*Var) + ", " + Turn +
               (Var->BuiltFlag ? ", " + Text::name(*Var->BuiltFlag) : Text()) + ");");
    break;
  case Stmt::Release:
    Out.write(Var->GuardName + ".release();");
    break;
  case Stmt::Dispatch:
    printDispatch(Statement);
    break;
  default:
    llvm_unreachable("printed above, or removed by a pass");
  }
  Out.endLine();
}

} // namespace movenext
