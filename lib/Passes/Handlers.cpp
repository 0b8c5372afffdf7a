// No jump can enter a handler, so one that awaits moves out of its `try`:
//
//   try { A } catch (E &e) { B }       std::exception_ptr caught0;
//                                      try { A } catch (E &) { caught0 = current_exception(); }
//                                      if (caught0)
//                                        try { rethrow_exception(caught0); } catch (E &e) { B }
//
// Resuming B rethrows again, so the exception is current whenever B runs. A `[[finally]]` records
// how its block was left, and carries that out afterwards:
//
//   { A; break; } [[finally]] { F }    try { A; jump0 = 1; goto finally0; }
//                                      catch (...) { pending0 = current_exception(); }
//                                      finally0: F
//                                      if (pending0) rethrow_exception(pending0);
//                                      if (jump0 == 1) break;
//
// On bare metal without exceptions, an await in A that fails sets `pending0` and jumps there too.

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace movenext {
using namespace ir;
namespace {

class HandlerLowering {
public:
  explicit HandlerLowering(Function &Fn) : Fn(Fn) {}

  void visit(Stmt &Statement) {
    if (Statement.Kind == Stmt::Finally) return lowerFinally(Statement);
    if (Statement.Kind == Stmt::Catch && Statement.Var) bindException(Statement);
    const llvm::SaveAndRestore Inside(InSwitch, InSwitch || Statement.Kind == Stmt::Switch);
    forEachChild(Statement, [&](Stmt &Child) { visit(Child); });
    if (Statement.Kind == Stmt::Try) moveHandlers(Statement);
    if (Statement.Kind == Stmt::Return || Statement.Kind == Stmt::Jump) intercept(Statement);
  }

private:
  /// A `[[finally]]` whose protected block is being visited.
  struct Protection {
    TokenRange Range;
    const Variable *Disposed = nullptr;
    Variable *Jump = nullptr, *Pending = nullptr;
    bool MayFail = false; ///< By a jump.
    std::string Label;
    /// What to do afterwards, for `Jump` = 1, 2 and so on.
    std::vector<Stmt *> Exits;
    std::map<std::tuple<TokenIndex, enum Stmt::Way, bool, const Variable *>, size_t> ExitNumbers;
    /// In the outermost: where a `return` leaves its value.
    Variable *Result = nullptr;
  };

  Function &Fn;
  std::vector<Protection> Open;
  bool InSwitch = false;

  Stmt *verbatim(TokenRange Where, Text Code) {
    return &Fn.addStmt(Stmt::Verbatim, Where, std::move(Code));
  }

  Variable &addExceptionPointer(llvm::StringRef Stem) {
    Variable &Var = Fn.addVariable(Variable::Temporary, Fn.numbered(Stem));
    Var.Type = Fn.JumpsOnFailure ? runtime::ErrorPointer : "std::exception_ptr";
    return Var;
  }

  Stmt *recordingHandler(TokenRange Where, Text Type, Variable &Into) {
    Stmt &Catch = Fn.addStmt(Stmt::Catch, Where, std::move(Type));
    Stmt *Record = verbatim(Where, Text::use(Into) + " = std::current_exception();");
    Catch.Children = {&Fn.addBlock(Where, {Record})};
    return &Catch;
  }

  Stmt *rethrow(TokenRange Where, Variable &Exception) {
    return verbatim(Where, "std::rethrow_exception(" + Text::use(Exception) + ");");
  }

  /// The handler is entered again on each resume, so a copy of the exception must be made apart.
  void bindException(Stmt &Catch) {
    Variable &Declared = *std::exchange(Catch.Var, nullptr);
    if (!Catch.Copy) {
      Declared.Role = Variable::Caught;
      return;
    }
    if (!Catch.IsScalar) Catch.Tail += "&";
    Variable &Thrown = Fn.addVariable(Variable::Caught, Fn.numbered("thrown"));
    Thrown.Type = Catch.Tail;
    Thrown.Under = Declared.Under;
    Catch.Code = Catch.Tail + " " + Text::name(Thrown);
    Catch.Copy->Value->Code = Text::use(Thrown);
    std::vector<Stmt *> &Body = Catch.Children[0]->Children;
    Body.insert(Body.begin(), Catch.Copy);
    Fn.InvitesWarnings = true;
  }

  void moveHandlers(Stmt &Try) {
    Variable *Caught = nullptr;
    std::vector<Stmt *> Moved;
    for (Stmt *&Catch : llvm::drop_begin(Try.Children)) {
      if (!pauses(*Catch)) continue;
      if (!Caught) Caught = &addExceptionPointer("caught");
      Moved.push_back(Catch);
      Catch = recordingHandler(Catch->Range, Catch->Tail, *Caught);
    }
    if (!Caught) return;

    const TokenRange Where = Moved.front()->Range;
    Stmt &First = Fn.addStmt(Stmt::Try, Try.Range);
    First.Children = Try.Children;
    Stmt &Second = Fn.addStmt(Stmt::Try, Where);
    Second.Children = {&Fn.addBlock(Where, {rethrow(Where, *Caught)})};
    llvm::append_range(Second.Children, Moved);
    Try.Kind = Stmt::Block;
    Try.Children = {&Fn.addDeclare(Try.Range, *Caught, InitStyle::None, {}), &First,
                    &Fn.addIf(Where, Fn.addExpr(Text::use(*Caught)), {&Second})};
  }

  const std::string &labelOf(Protection &Target) {
    if (Target.Label.empty()) Target.Label = Fn.privateNumbered("finally");
    return Target.Label;
  }

  /// Where a failure that jumps to this finally waits for its end.
  Variable &failureIn(Protection &Target) {
    Target.MayFail = true;
    if (!Target.Pending) Target.Pending = &addExceptionPointer("pending");
    return *Target.Pending;
  }

  /// Takes the failure to the next finally, or else out of the function.
  std::vector<Stmt *> passOn(TokenRange Where, Variable &Failure) {
    if (!Open.empty())
      return {verbatim(Where, Text::use(failureIn(Open.back())) + " = " + Text::use(Failure) + ";"),
              verbatim(Where, "goto " + labelOf(Open.back()) + ";")};
    Stmt &Return = Fn.addStmt(Stmt::Return, Where);
    Return.Value = &Fn.addExpr(Text::use(Failure));
    Return.IsFailure = true;
    return {&Return};
  }

  /// Makes a `return` or jump that leaves the innermost protected block go through its finally.
  void intercept(Stmt &Exit) {
    if (Open.empty() || Open.back().Range.contains(Exit.Target)) return;
    Protection &Inner = Open.back();
    std::vector<Stmt *> Steps;
    Stmt &Later = Fn.addStmt(Exit.Kind, Exit.Range, Exit.Code);
    Later.Target = Exit.Target;
    Later.Way = Exit.Way;
    Later.MayBeVoid = Exit.MayBeVoid;
    // As under C++'s return value optimisation, the result has what a disposal writes into it.
    if (Exit.Subject && llvm::any_of(Open, [&](const Protection &Each) {
          return Each.Disposed && Exit.Subject->Where < Each.Disposed->Where;
        })) {
      Later.Value = Exit.Value;
      Later.Subject = Exit.Subject;
    } else if (Exit.Value) {
      storeResult(Exit, Later, Steps);
    }

    if (!Inner.Jump) Inner.Jump = &Fn.addScalar("jump", "int");
    const auto [Known, IsNew] = Inner.ExitNumbers.try_emplace(
        {Exit.Target, Exit.Way, Later.Value != nullptr, Later.Subject}, Inner.Exits.size() + 1);
    if (IsNew) Inner.Exits.push_back(&Later);

    Steps.push_back(
        verbatim(Exit.Range, Text::use(*Inner.Jump) + " = " + std::to_string(Known->second) + ";"));
    Steps.push_back(verbatim(Exit.Range, "goto " + labelOf(Inner) + ";"));
    Exit = Stmt(Stmt::Block, Exit.Range);
    Exit.Children = Steps;
  }

  /// The value is computed before the finally runs, and returned after it.
  void storeResult(const Stmt &Return, Stmt &Later, std::vector<Stmt *> &Steps) {
    Variable *&Result = Open.front().Result;
    if (!Result) {
      Result = &Fn.addVariable(Variable::Temporary, Fn.numbered("result"));
      Result->Type = runtime::PendingResult + "<" + Text(Fn.BuilderAlias) + ">";
    }
    Later.Value = &Fn.addExpr(Text::use(*Result) + ".take()");
    Later.Var = Result;
    if (Return.Var) return; // An inner finally has stored it.
    Stmt &Store = Fn.addStmt(Stmt::Store, Return.Range);
    Store.Value = Return.Value;
    Store.MayBeVoid = Return.MayBeVoid;
    Store.Var = Result;
    Steps.push_back(&Store);
  }

  void lowerFinally(Stmt &Finally) {
    Stmt *Protected = Finally.Children[0], *Cleanup = Finally.Children[1];
    const bool NeverEnds = Protected->NeverEnds;
    Open.emplace_back().Range = Finally.Range;
    Open.back().Pending = std::exchange(Finally.Var, nullptr);
    Open.back().Disposed = Finally.Subject;
    visit(*Protected);
    forEachAwait(*Protected, [&](AwaitExpr &Await) {
      if (!Fn.JumpsOnFailure || !Await.mayFail() || Await.Pending) return;
      Await.Pending = &failureIn(Open.back());
      Await.Finally = labelOf(Open.back());
    });
    const Protection Done = std::move(Open.back());
    Open.pop_back();
    visit(*Cleanup);

    const TokenRange Start = Finally.Range, End = {Cleanup->Range.Last, Cleanup->Range.Last};
    std::vector<Stmt *> Steps;
    if (Done.Result) Steps.push_back(&Fn.addDeclare(Start, *Done.Result, InitStyle::None, {}));
    if (Done.Jump) Steps.push_back(&Fn.addDeclare(Start, *Done.Jump, InitStyle::Copy, "0"));
    Variable *Pending = Done.Pending;
    if (!Pending && Fn.HasExceptions) Pending = &addExceptionPointer("pending");
    if (Pending) Steps.push_back(&Fn.addDeclare(Start, *Pending, InitStyle::None, {}));
    if (Fn.HasExceptions) {
      Stmt &Try = Fn.addStmt(Stmt::Try, Start);
      Try.Children = {Protected, recordingHandler(Cleanup->Range, "...", *Pending)};
      Protected = &Try;
    }
    Steps.push_back(Protected);
    if (!Done.Label.empty())
      Steps.push_back(&Fn.addStmt(Stmt::Label, Cleanup->Range, Done.Label + ":"));
    Steps.push_back(Cleanup);
    if (Fn.HasExceptions)
      Steps.push_back(&Fn.addIf(End, Fn.addExpr(Text::use(*Pending)), {rethrow(End, *Pending)}));
    if (Done.MayFail)
      Steps.push_back(&Fn.addIf(End, Fn.addExpr(Text::use(*Pending)), passOn(End, *Pending)));
    for (const auto &[Index, Exit] : llvm::enumerate(Done.Exits)) {
      Expr &Taken = Fn.addExpr(Text::use(*Done.Jump) + " == " + std::to_string(Index + 1));
      Exit->Range = End;
      intercept(*Exit);
      Steps.push_back(&Fn.addIf(End, Taken, {Exit}));
    }
    // Compilers cannot see that one of those is taken, and would warn of falling into a `case`.
    if (NeverEnds && InSwitch) Steps.push_back(verbatim(End, runtime::Unreachable + "();"));
    Finally.Kind = Stmt::Block;
    Finally.Children = Steps;
  }
};

} // namespace

void lowerHandlers(Function &Fn) { HandlerLowering(Fn).visit(*Fn.Body); }

} // namespace movenext
