// A resume may jump into a loop's body, so a loop keeps its header unless the header itself pauses.
// Then it becomes `while (true)`, with the parts of the header as statements:
//
//   for (A; await f(); C) { continue; }       { A;
//                                               while (true) {
//                                                 if (!(await f())) break;
//                                                 { goto next0; }
//                                               next0:
//                                                 C;
//                                               } }

#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

#include "llvm/ADT/DenseMap.h"

namespace movenext {
using namespace ir;
namespace {

class LoopLowering {
public:
  explicit LoopLowering(Function &Fn) : Fn(Fn) {}

  void visit(Stmt &Statement) {
    if (Statement.Kind == Stmt::RangeFor) makePlainFor(Statement);
    const bool IsLoop = llvm::is_contained({Stmt::For, Stmt::While, Stmt::Do}, Statement.Kind);
    // A compiler applies a pragma only to a loop that has one way in. So a resume enters such a
    // loop at the top, and must not meet its test there.
    if (IsLoop) Statement.IsSealed = Statement.IsSealed && pauses(Statement);
    // In a `while`, the top of the body is the right place to continue at.
    if (IsLoop && Statement.Kind != Stmt::While && losesHeader(Statement))
      Continuations[Statement.Target].HeaderEnd = Statement.Children[2]->Range.First - 1;
    forEachChild(Statement, [&](Stmt &Child) { visit(Child); });
    if (IsLoop) lowerLoop(Statement);
    if (Statement.Kind == Stmt::Jump && Statement.Way == Stmt::Continue) redirect(Statement);
  }

private:
  /// Where a loop that has lost its header goes on: outside its body, but in the scope of a
  /// variable that its condition declares.
  struct Continuation {
    TokenIndex HeaderEnd = NoToken;
    std::string Label; ///< Empty until a `continue` needs it.
  };

  Function &Fn;
  /// By the loop's first token.
  llvm::DenseMap<TokenIndex, Continuation> Continuations;

  void makePlainFor(Stmt &Loop) {
    const llvm::ArrayRef<Stmt *> Ends = llvm::ArrayRef(Loop.Children[0]->Children).take_back(2);
    Loop.Kind = Stmt::For;
    Loop.Value = &Fn.addExpr(Text::use(*Ends[0]->Var) + " != " + Text::use(*Ends[1]->Var));
    Loop.Step = &Fn.addExpr("++" + Text::use(*Ends[0]->Var));
    std::vector<Stmt *> &Body = Loop.Children[2]->Children;
    const std::vector<Stmt *> Element = std::exchange(Loop.Children[1]->Children, {});
    Body.insert(Body.begin(), Element.begin(), Element.end());
  }

  static bool losesHeader(const Stmt &Loop) {
    return (Loop.Value && Loop.Value->Pauses) || (Loop.Step && Loop.Step->Pauses) ||
           !Loop.Children[1]->Children.empty() || (Loop.Kind != Stmt::Do && Loop.IsSealed);
  }

  void redirect(Stmt &Continue) {
    const auto Found = Continuations.find(Continue.Target);
    if (Found == Continuations.end()) return;
    Continuation &Next = Found->second;
    if (Next.Label.empty()) Next.Label = Fn.numbered("next");
    Continue.Code = "goto " + Next.Label + ";";
    Continue.Target = Next.HeaderEnd;
  }

  void addTest(const Stmt &Loop, std::vector<Stmt *> &Steps) {
    if (!Loop.Value) return;
    const bool IsName = !Loop.Children[1]->Children.empty();
    llvm::append_range(Steps, Loop.Children[1]->Children);
    // A class may have an `operator!` that is not the opposite of its conversion to bool.
    Expr &Holds = *Loop.Value;
    Expr &Fails = Loop.IsScalar && IsName
                      ? Fn.addWrapper("!", Holds, "")
                      : Fn.addWrapper(Loop.IsScalar ? "!(" : "!static_cast<bool>(", Holds, ")");
    // Only a disposal of the condition's variable can stand in the way of this `break`.
    const bool Disposes =
        llvm::any_of(Steps, [](const Stmt *Step) { return Step->Var && Step->Var->isDisposed(); });
    Stmt &Break = Fn.addStmt(Disposes ? Stmt::Jump : Stmt::Verbatim, Holds.Range, "break;");
    Break.Way = Stmt::Break;
    Break.Target = Loop.Target;
    Steps.push_back(&Fn.addIf(Holds.Range, Fails, {&Break}));
  }

  Stmt &bodyWithHeader(const Stmt &Loop) {
    std::vector<Stmt *> Steps;
    if (Loop.Kind != Stmt::Do) addTest(Loop, Steps);
    Steps.push_back(Loop.Children[2]);
    if (const std::string Label = Continuations.lookup(Loop.Target).Label; !Label.empty())
      Steps.push_back(&Fn.addStmt(Stmt::Label, Loop.Range, Label + ":"));
    if (Loop.Step) {
      Steps.push_back(&Fn.addStmt(Stmt::Evaluate, Loop.Step->Range));
      Steps.back()->Value = Loop.Step;
    }
    if (Loop.Kind == Stmt::Do) addTest(Loop, Steps);
    return Fn.addBlock(Loop.Range, std::move(Steps));
  }

  static Text headerOf(const Stmt &Loop) {
    if (Loop.Kind != Stmt::For) return Loop.Code;
    const Text Test = Loop.Value ? Loop.Value->written() : Text();
    const Text Step = Loop.Step ? Loop.Step->written() : Text();
    return "for (;" + (Test.empty() ? "" : " " + Test) + ";" + (Step.empty() ? "" : " " + Step) +
           ")";
  }

  void lowerLoop(Stmt &Written) {
    Stmt Loop(Stmt::Loop, Written.Range);
    Loop.IsSealed = Written.IsSealed;
    if (losesHeader(Written)) {
      Loop.Code = "while (true)";
      Loop.Children = {&bodyWithHeader(Written)};
    } else {
      Loop.Code = headerOf(Written);
      Loop.Tail = Written.Tail;
      Loop.Children = {Written.Children[2]};
    }
    Loop.Code = Text::hints(Written.Target) + Loop.Code;

    std::vector<Stmt *> Before = Written.Children[0]->Children;
    if (Before.empty()) {
      Written = std::move(Loop);
      return;
    }
    Before.push_back(&(Fn.addStmt(Stmt::Loop, Loop.Range) = Loop));
    Written = Stmt(Stmt::Block, Loop.Range);
    Written.Children = std::move(Before);
  }
};

} // namespace

void lowerLoops(Function &Fn) { LoopLowering(Fn).visit(*Fn.Body); }

} // namespace movenext
