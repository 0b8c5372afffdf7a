// Finds which await can follow which. The walk carries the set of awaits that may have been the
// last one, and adds a transition from each of them when it meets the next.
//
// Clang's CFG would not do: it knows nothing of `[[finally]]`, whose block runs once for each way
// out and then carries on that way. Over the lowered code it would join those ways, and show paths
// that the machine's flags rule out.

#include "AwaitGraph.h"

#include "Calls.h"
#include "Order.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::TokenIndex, ir::TokenRange;
namespace {

/// The last await on a path, and whether an exception has been thrown since.
using Origin = std::pair<TokenIndex, bool>;
using Origins = std::set<Origin>;

/// Returns whether that added anything.
bool join(Origins &Into, const Origins &More) {
  const size_t Before = Into.size();
  Into.insert(More.begin(), More.end());
  return Into.size() != Before;
}

class FlowWalker {
public:
  FlowWalker(const Definition &Function, const Control &Flow) : C(Function), Awaits(Flow.Awaits) {
    for (const Disposal &Implied : Flow.Disposals) Disposals[Implied.Var] = &Implied;
  }

  std::vector<ir::FlowEdge> run() {
    const std::vector<const Decl *> Parameters(C.Decl.param_begin(), C.Decl.param_end());
    // A `goto` may go backwards, so the walk repeats until its labels have nothing new.
    for (bool Grew = true; std::exchange(Grew, false);) {
      Live = {{C.BodyRange.First, false}};
      declare(Parameters, [&] { visit(&C.Body); });
      join(Live, take({Way::Return}));
      connect(C.BodyRange.Last);
      Live = take({Way::Throw});
      connect(NoToken);
      for (const auto &[Goto, From] : std::exchange(Pending, {}))
        Grew |= join(Labels[Goto.second], From);
    }
    std::vector<ir::FlowEdge> Result;
    Result.reserve(Found.size());
    for (const auto &[Ends, IsOrdinary] : Found)
      Result.push_back({Ends.first, Ends.second, !IsOrdinary});
    return Result;
  }

private:
  using Action = llvm::function_ref<void()>;
  enum class Way : unsigned char { Break, Continue, Goto, Return, Throw };
  /// With the label of a `goto`.
  struct Exit : std::pair<Way, TokenIndex> {
    Exit(Way How, TokenIndex Label = NoToken) : pair(How, Label) {}
  };

  const Definition &C;
  ArrayRef<TokenIndex> Awaits;
  llvm::DenseMap<const Decl *, const Disposal *> Disposals;
  Origins Live;
  /// The paths that have left by a jump and not yet reached its target.
  std::map<Exit, Origins> Pending;
  std::map<TokenIndex, Origins> Labels;
  Origins AtSwitch;
  /// Whether some path between the two needs no exception.
  std::map<std::pair<TokenIndex, TokenIndex>, bool> Found;

  void connect(TokenIndex To) {
    for (const auto &[From, HasThrown] : Live) Found[{From, To}] |= !HasThrown;
  }
  Origins take(Exit How) {
    auto Node = Pending.extract(How);
    return Node ? std::move(Node.mapped()) : Origins();
  }
  void leave(Exit How) { join(Pending[How], std::exchange(Live, {})); }
  void raise() {
    if (!C.File.AST.getLangOpts().CXXExceptions) return;
    for (const Origin &From : Live) Pending[{Way::Throw}].emplace(From.first, true);
  }

  /// Runs `Inside`, and returns the paths that left it in that way.
  Origins catching(Exit How, Action Inside) {
    const Origins Outer = take(How);
    Inside();
    Origins Caught = take(How);
    if (!Outer.empty()) Pending[How] = Outer;
    return Caught;
  }

  /// Leaves the paths on which the condition holds in `Live`, and returns the others.
  Origins test(const Expr *Condition) {
    if (!Condition) return {};
    const Expr *Core = Condition->IgnoreParenImpCasts();
    if (const auto *Not = dyn_cast<UnaryOperator>(Core); Not && Not->getOpcode() == UO_LNot)
      return testNot(Not->getSubExpr());
    if (const auto *Both = dyn_cast<BinaryOperator>(Core); Both && Both->isLogicalOp()) {
      const bool IsAnd = Both->getOpcode() == BO_LAnd;
      Origins Decided = IsAnd ? test(Both->getLHS()) : testNot(Both->getLHS());
      Origins Failed = test(Both->getRHS());
      join(IsAnd ? Failed : Live, Decided);
      return Failed;
    }
    visit(Condition);
    bool Holds = false;
    if (Condition->isValueDependent() || !Condition->EvaluateAsBooleanCondition(Holds, C.File.AST))
      return Live;
    return Holds ? Origins() : std::exchange(Live, {});
  }

  Origins testNot(const Expr *Condition) {
    Origins Failed = test(Condition);
    return std::exchange(Live, std::move(Failed));
  }

  void choose(const Expr *Condition, const Stmt *Then, const Stmt *Else) {
    Origins Other = Condition ? test(Condition) : Live;
    visit(Then);
    std::swap(Live, Other);
    visit(Else);
    join(Live, Other);
  }

  /// `Round` runs one iteration, and returns the paths on which its test ends the loop.
  void repeat(const Stmt &Loop, llvm::function_ref<Origins()> Round) {
    Origins Entering = Live, Ended;
    const bool Pauses = C.range(Loop.getSourceRange()).containsAny(Awaits);
    const Origins Broken = catching({Way::Break}, [&] {
      do {
        Live = Entering;
        join(Ended, Round());
      } while (join(Entering, Live) && Pauses);
    });
    Live = std::move(Ended);
    join(Live, Broken);
  }

  void visitLoop(const Stmt &Loop, const Stmt *Declaration, const Expr *Condition, const Stmt *Body,
                 const Stmt *Step) {
    const bool TestsLast = isa<DoStmt>(Loop);
    repeat(Loop, [&] {
      const Origins Ended = isa<CXXForRangeStmt>(Loop) ? Live : Origins();
      declare(Declaration, [&] {
        if (!TestsLast) join(Pending[{Way::Break}], test(Condition));
        const Origins Continued = catching({Way::Continue}, [&] { visit(Body); });
        join(Live, Continued);
        visit(Step);
      });
      return TestsLast ? test(Condition) : Ended;
    });
  }

  void visitSwitch(const SwitchStmt &Switch) {
    visit(Switch.getCond());
    const llvm::SaveAndRestore Outer(AtSwitch, std::exchange(Live, {}));
    const Origins Broken = catching({Way::Break}, [&] { visit(Switch.getBody()); });
    join(Live, Broken);
    const SwitchCase *Case = Switch.getSwitchCaseList();
    while (Case && !isa<DefaultStmt>(Case)) Case = Case->getNextSwitchCase();
    if (!Case) join(Live, AtSwitch);
  }

  void visitTry(const CXXTryStmt &Try) {
    Origins Thrown = catching({Way::Throw}, [&] { visit(Try.getTryBlock()); });
    Origins After = std::move(Live);
    for (unsigned Index = 0; Index < Try.getNumHandlers(); ++Index) {
      const CXXCatchStmt &Catch = *Try.getHandler(Index);
      Live = Catch.getExceptionDecl() ? Thrown : std::exchange(Thrown, {});
      declare(llvm::ArrayRef<const Decl *>(Catch.getExceptionDecl()),
              [&] { visit(Catch.getHandlerBlock()); });
      join(After, Live);
    }
    join(Pending[{Way::Throw}], Thrown);
    Live = std::move(After);
  }

  /// Runs `Cleanup` for each way out of `Protected`. A `goto` to a label in `Inside` is none.
  void protect(TokenRange Inside, Action Protected, Action Cleanup) {
    const std::map<Exit, Origins> Outer = std::exchange(Pending, {});
    Protected();
    const std::map<Exit, Origins> Leaving = std::exchange(Pending, Outer);
    Cleanup();
    const Origins After = Live;
    for (const auto &[How, From] : Leaving) {
      Live = From;
      if (!Inside.contains(How.second)) Cleanup();
      if (How.first == Way::Throw)
        raise();
      else
        leave(How);
    }
    Live = After;
  }

  /// A statement, then each `[[finally]]` that follows it.
  void visitProtected(llvm::ArrayRef<Stmt *> Statements) {
    if (Statements.size() == 1) return visit(Statements.front());
    protect(
        {C.at(Statements.front()->getBeginLoc()) + 1, C.at(Statements.back()->getBeginLoc())},
        [&] { visitProtected(Statements.drop_back()); }, [&] { visit(Statements.back()); });
  }

  /// Builds the variables, runs the rest of their scope, and awaits each `dispose_async`.
  void declare(llvm::ArrayRef<const Decl *> Variables, Action Rest) {
    while (!Variables.empty()) {
      const auto *Var = dyn_cast_or_null<VarDecl>(Variables.consume_front());
      if (Var && !isa<ParmVarDecl>(Var)) visit(Var->getInit());
      if (const Disposal *Implied = Disposals.lookup(Var))
        return protect(
            Implied->Scope, [&] { declare(Variables, Rest); },
            [&] { pause(C.at(Var->getLocation())), raise(); });
    }
    Rest();
  }

  void declare(const Stmt *Part, Action Rest) {
    const auto *Declaration = dyn_cast_or_null<DeclStmt>(Part);
    if (!Declaration) return visit(Part), Rest();
    declare(llvm::ArrayRef(Declaration->decl_begin(), Declaration->decl_end()), Rest);
  }

  /// Steps over the labels before a statement.
  const Stmt *enter(const Stmt *S) {
    while (isa<LabelStmt, SwitchCase>(S)) {
      const auto *Label = dyn_cast<LabelStmt>(S);
      join(Live, Label ? Labels[C.at(S->getBeginLoc())] : AtSwitch);
      S = Label ? Label->getSubStmt() : cast<SwitchCase>(S)->getSubStmt();
    }
    return S;
  }

  void visitBlock(llvm::ArrayRef<Stmt *> Rest) {
    const auto IsDisposed = [&](const Decl *D) { return Disposals.contains(D); };
    while (!Rest.empty()) {
      size_t Count = 1;
      while (Count < Rest.size() && C.File.finallyOf(*Rest[Count]) != NoToken) ++Count;
      const Stmt *First = Count == 1 ? enter(Rest.front()) : nullptr;
      if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(First);
          Declaration && llvm::any_of(Declaration->decls(), IsDisposed))
        return declare(Declaration, [&] { visitBlock(Rest.drop_front()); });
      visitProtected(Rest.take_front(Count));
      Rest = Rest.drop_front(Count);
    }
  }

  void pause(TokenIndex Await) {
    connect(Await);
    if (!Live.empty()) Live = {{Await, false}};
  }

  void visitAwait(const Expr &Await, const Expr &Operand) {
    const TokenIndex Where = C.at(Await.getBeginLoc());
    if (!llvm::binary_search(Awaits, Where)) return; // It is not evaluated.
    visit(&Operand);
    pause(Where);
    if (isEmit(*writtenCore(&Operand))) join(Pending[{Way::Return}], Live);
    raise();
  }

  void visitExpr(const Expr &E) {
    if (const Expr *Operand = C.awaitOperand(E)) return visitAwait(E, *Operand);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
      return choose(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr());
    if (const auto *Choice = dyn_cast<BinaryConditionalOperator>(&E))
      return choose(Choice->getCommon(), nullptr, Choice->getFalseExpr());
    if (const auto *Both = dyn_cast<BinaryOperator>(&E); Both && Both->isLogicalOp())
      return choose(Both, nullptr, nullptr);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&E)) {
      for (const Expr *Capture : Lambda->capture_inits()) visit(Capture);
      return;
    }
    if (const auto *Fold = dyn_cast<CXXFoldExpr>(&E)) {
      visit(Fold->isLeftFold() ? Fold->getInit() : nullptr);
      visitPattern(*Fold->getPattern());
      return visit(Fold->isLeftFold() ? nullptr : Fold->getInit());
    }
    if (const auto *Pack = dyn_cast<PackExpansionExpr>(&E))
      return visitPattern(*Pack->getPattern());

    for (const Stmt *Operand : childrenInOrder(E)) visit(Operand);
    // The graph has every path that is not ruled out.
    if (E.isTypeDependent() || isa<CXXDynamicCastExpr>(E) ||
        mayThrow(E, [](const FunctionDecl &) { return true; }))
      raise();
    const auto *Call = dyn_cast<CallExpr>(&E);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (isa<CXXThrowExpr>(E) || (Callee && Callee->isNoReturn())) Live.clear();
  }

  void visitPattern(const Expr &Pattern) {
    repeat(Pattern, [&] {
      const Origins Ended = Live;
      visit(&Pattern);
      return Ended;
    });
  }

  void visitJump(const Stmt &Jump) {
    if (isa<BreakStmt>(Jump)) return leave({Way::Break});
    if (isa<ContinueStmt>(Jump)) return leave({Way::Continue});
    if (const auto *Goto = dyn_cast<GotoStmt>(&Jump))
      return leave({Way::Goto, C.at(Goto->getLabel()->getStmt()->getBeginLoc())});
    const auto *Plain = dyn_cast<ReturnStmt>(&Jump);
    visit(Plain ? Plain->getRetValue() : cast<CoreturnStmt>(Jump).getOperand());
    leave({Way::Return});
  }

  void visit(const Stmt *S) {
    if (!S) return;
    if (const auto *E = dyn_cast<Expr>(S)) return visitExpr(*E);
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      return visitBlock({Block->body_begin(), Block->size()});
    if (isa<DeclStmt>(S)) return declare(S, [] {});
    if (isa<LabelStmt, SwitchCase>(S)) return visit(enter(S));
    if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      return declare(Switch->getInit(), [&] {
        declare(Switch->getConditionVariableDeclStmt(), [&] { visitSwitch(*Switch); });
      });
    if (const auto *Try = dyn_cast<CXXTryStmt>(S)) return visitTry(*Try);
    if (isa<BreakStmt, ContinueStmt, GotoStmt, ReturnStmt, CoreturnStmt>(S)) return visitJump(*S);
    if (const auto *If = dyn_cast<IfStmt>(S))
      return declare(If->getInit(), [&] {
        declare(If->getConditionVariableDeclStmt(),
                [&] { choose(If->getCond(), If->getThen(), If->getElse()); });
      });
    if (const auto *While = dyn_cast<WhileStmt>(S))
      return visitLoop(*S, While->getConditionVariableDeclStmt(), While->getCond(),
                       While->getBody(), nullptr);
    if (const auto *Do = dyn_cast<DoStmt>(S))
      return visitLoop(*S, nullptr, Do->getCond(), Do->getBody(), nullptr);
    if (const auto *For = dyn_cast<ForStmt>(S))
      return declare(For->getInit(), [&] {
        visitLoop(*S, For->getConditionVariableDeclStmt(), For->getCond(), For->getBody(),
                  For->getInc());
      });
    if (const auto *For = dyn_cast<CXXForRangeStmt>(S))
      return declare(For->getInit(), [&] {
        visit(For->getRangeInit());
        visitLoop(*S, For->getLoopVarStmt(), nullptr, For->getBody(), For->getInc());
      });
    for (const Stmt *Child : S->children()) visit(Child);
  }
};

} // namespace

std::vector<ir::FlowEdge> findAwaitGraph(const Definition &Function, const Control &Flow) {
  return FlowWalker(Function, Flow).run();
}

} // namespace movenext
