#include "Control.h"

#include "Types.h"
#include "Usage.h"

#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::TokenIndex, ir::TokenRange;
namespace {

/// Whether an operand of the expression, at any depth, is a temporary that cannot end early.
bool makesTemporary(Addresses &Places, const Expr &Consumer) {
  return !isa<LambdaExpr>(Consumer) && llvm::any_of(Consumer.children(), [&](const Stmt *Child) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (const auto *Default = dyn_cast_or_null<CXXDefaultArgExpr>(Child))
      Operand = Default->getExpr();
    if (!Operand) return false;
    const Use One{&Places, nullptr, Operand, &Consumer};
    const bool IsLoudArgument = Operand->isPRValue() && !Operand->isTypeDependent() &&
                                Operand->getType()->isRecordType() &&
                                !endsQuietly(Operand->getType());
    return IsLoudArgument || llvm::any_of(One.layers(), std::mem_fn(&Layer::Lasts)) ||
           makesTemporary(Places, *writtenCore(Operand));
  });
}

/// As the whole of a branch or of a loop's body, a declaration is its own scope.
bool isBodyOf(const Stmt &Owner, const DeclStmt &Declaration) {
  const auto *If = dyn_cast<IfStmt>(&Owner);
  return If ? If->getThen() == &Declaration || If->getElse() == &Declaration
            : !isa<CompoundStmt>(Owner) && Owner.getEndLoc() == Declaration.getEndLoc();
}

class ControlScanner : public ConstDynamicRecursiveASTVisitor {
public:
  ControlScanner(const Definition &Function, bool WithUnseen)
      : C(Function), WithUnseen(WithUnseen) {}

  Control run() {
    for (const ParmVarDecl *Parameter : C.Decl.parameters()) addDisposal(*Parameter);
    TraverseStmt(&C.Body);
    llvm::sort(Found.Awaits);
    Found.Awaits.erase(llvm::unique(Found.Awaits), Found.Awaits.end());
    llvm::sort(Found.OtherReasons);
    for (const Control::Jump &Jump : Found.Jumps) check(Jump);
    for (const auto &[Reach, What] : StackBound)
      if (Found.awaitsIn(Reach) || disposesIn(Reach))
        C.File.error(Reach.First, What + " cannot be used across an await");
    for (const Disposal &Implied : Found.Disposals) checkEntries(Implied);
    checkAfterwards();
    return std::move(Found);
  }

  bool TraverseStmt(const Stmt *S) override {
    if (!S) return true;
    if (Depth == MaxDepth) {
      C.File.error(C.at(S->getBeginLoc()),
                   "an async function may nest at most " + Twine(MaxDepth) + " levels deep");
      Found.IsBroken = true;
      for (const TokenIndex Await : C.File.Tokens.Awaits)
        if (C.Range.contains(Await)) Found.Claimed.insert(Await);
      return false;
    }
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    const bool IsTarget = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchStmt>(S);
    if (IsTarget) Targets.push_back(S);
    const llvm::SaveAndRestore Quiet(IsEvaluated, IsEvaluated && !leavesOperandUnevaluated(*S));
    const bool EndsVariables = isa<CompoundStmt, IfStmt, CXXCatchStmt>(S) || IsTarget;
    const llvm::SaveAndRestore Inside(Owner, EndsVariables ? S : Owner);
    const bool Result = ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
    if (IsTarget) Targets.pop_back();
    return Result;
  }

  bool TraverseDecl(const Decl *D) override {
    return isa_and_nonnull<TagDecl, ParmVarDecl>(D) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    return llvm::all_of(Lambda->explicit_captures(), [&](const LambdaCapture &Capture) {
      if (!Lambda->isInitCapture(&Capture)) return true;
      // The lambda may be wrapped in another, whose `return` would end the temporary too early.
      const auto *Var = cast<VarDecl>(Capture.getCapturedVar());
      if (IsEvaluated && makesTemporary(C.File.Places, *writtenCore(Var->getInit())))
        Found.OtherReasons.push_back(C.at(Var->getLocation()));
      return TraverseDecl(Var);
    });
  }

  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc Type, bool) override {
    const llvm::SaveAndRestore Quiet(IsEvaluated, false);
    return TraverseStmt(Type.getUnderlyingExpr());
  }

  bool VisitExpr(const Expr *E) override {
    const Expr *Operand = C.awaitOperand(*E);
    if (!Operand) return true;
    const TokenRange Range = C.range(E->getSourceRange());
    Found.Claimed.insert(Range.First);
    if (IsEvaluated) {
      Found.Awaits.push_back(Range.First);
    } else {
      Found.Unevaluated.push_back(Range);
    }
    return true;
  }

  bool VisitVarDecl(const VarDecl *Var) override {
    if (Var->isStaticLocal() && Var->getInit())
      StaticInits.push_back(C.range(Var->getInit()->getSourceRange()));
    return true;
  }

  bool VisitDeclStmt(const DeclStmt *Statement) override {
    const llvm::SaveAndRestore Inside(Owner, isBodyOf(*Owner, *Statement) ? Statement : Owner);
    for (const Decl *D : Statement->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D)) addDisposal(*Var);
    return true;
  }
  bool VisitCXXCatchStmt(const CXXCatchStmt *Catch) override {
    if (Catch->getExceptionDecl()) addDisposal(*Catch->getExceptionDecl());
    return true;
  }

  bool VisitCompoundStmt(const CompoundStmt *Block) override {
    TokenIndex Start = NoToken;
    const Stmt *Previous = nullptr;
    for (const Stmt *Child : Block->body()) {
      const TokenIndex Attribute = C.File.finallyOf(*Child);
      if (Attribute == NoToken) {
        Previous = Child;
        while (isa<LabelStmt, SwitchCase>(Previous))
          Previous = isa<LabelStmt>(Previous) ? cast<LabelStmt>(Previous)->getSubStmt()
                                              : cast<SwitchCase>(Previous)->getSubStmt();
        Start = C.at(Previous->getBeginLoc());
        continue;
      }
      const bool IsNew = Found.Claimed.insert(Attribute).second;
      if (!isa_and_nonnull<CompoundStmt, CXXTryStmt>(Previous)) {
        Found.IsBroken = true;
        // An error may have dropped the block.
        const bool IsWhole = !C.File.hasFault(C.Range) ||
                             (Previous && C.range(*Previous).Last + 1 == C.range(*Child).First);
        if (IsNew && IsWhole)
          C.File.error(Attribute, "[[finally]] must follow a try statement or a plain block");
        continue;
      }
      Found.OtherReasons.push_back(Attribute);
      Protected.push_back({Start, Attribute});
      Cleanups.push_back(C.range(Child->getSourceRange()));
    }
    return true;
  }

  bool VisitLabelStmt(const LabelStmt *Label) override {
    Found.Labels.push_back(C.at(Label->getBeginLoc()));
    return true;
  }
  bool VisitSwitchCase(const SwitchCase *Case) override {
    Found.Cases.emplace_back(C.at(Case->getBeginLoc()),
                             C.at(innermost<SwitchStmt>()->getBeginLoc()));
    return true;
  }

  bool VisitBreakStmt(const BreakStmt *Break) override { return addJump(*Break, Targets.back()); }
  bool VisitContinueStmt(const ContinueStmt *Continue) override {
    return addJump(*Continue, innermost<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>());
  }
  bool VisitGotoStmt(const GotoStmt *Goto) override {
    return addJump(*Goto, Goto->getLabel()->getStmt());
  }
  bool VisitReturnStmt(const ReturnStmt *Return) override { return addJump(*Return, nullptr); }
  bool VisitCoreturnStmt(const CoreturnStmt *Return) override { return addJump(*Return, nullptr); }

  bool VisitIndirectGotoStmt(const IndirectGotoStmt *Goto) override {
    Computed.push_back(C.at(Goto->getBeginLoc()));
    Found.NeedsOwnStackFrame = true;
    return true;
  }
  bool VisitAddrLabelExpr(const AddrLabelExpr *Address) override {
    Computed.push_back(C.at(Address->getLabel()->getLocation()));
    Found.NeedsOwnStackFrame = true;
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !Callee->getIdentifier()) return true;
    const bool IsAlloca = Callee->getBuiltinID() && Callee->getName().contains("alloca") &&
                          !Callee->getName().contains("allocat");
    if (!IsAlloca && !Callee->hasAttr<ReturnsTwiceAttr>()) return true;
    Found.NeedsOwnStackFrame = true;
    // In a loop, an await that is written earlier comes afterwards too.
    const TokenIndex First = C.at(Call->getBeginLoc());
    const char *What = IsAlloca ? "memory from alloca" : "setjmp";
    StackBound.emplace_back(TokenRange{First, C.BodyRange.Last}, What);
    if (!Targets.empty())
      StackBound.emplace_back(TokenRange{C.at(Targets.front()->getBeginLoc()), First}, What);
    return true;
  }

  void checkAfterwards() const {
    for (const TokenRange Init : StaticInits)
      if (Found.awaitsIn(Init))
        C.File.error(
            *llvm::lower_bound(Found.Awaits, Init.First),
            "'await' cannot be used in the initialiser of a static or thread_local variable");
    if (Computed.empty()) return;
    const auto [First, Last] = std::minmax_element(Computed.begin(), Computed.end());
    if (Found.mustLower({*First, *Last}) || disposesIn({*First, *Last - 1}))
      C.File.error(*First, "a computed goto cannot be used across an await or a [[finally]]");
  }

private:
  static constexpr unsigned MaxDepth = 10000;

  const Definition &C;
  const bool WithUnseen;
  const DisposalFinder Disposals{C};
  Control Found;
  /// The statement that a variable which is declared here ends with.
  const Stmt *Owner = nullptr;
  unsigned Depth = 0;
  bool IsEvaluated = true;
  std::vector<const Stmt *> Targets;
  std::vector<TokenRange> Protected, Cleanups, StaticInits;
  std::vector<TokenIndex> Computed;
  std::vector<std::pair<TokenRange, std::string>> StackBound;

  template <class... Kinds> const Stmt *innermost() const {
    return *llvm::find_if(llvm::reverse(Targets), llvm::IsaPred<Kinds...>);
  }

  void addDisposal(const VarDecl &Var) {
    const std::optional<Disposal> Implied = IsEvaluated ? Disposals.find(Var, Owner) : std::nullopt;
    if (!Implied) return;
    if (Implied->Reach == Disposal::Unseen && !WithUnseen) {
      Found.OmitsDisposals = true;
      return;
    }
    Found.Disposals.push_back(*Implied);
    Found.Awaits.push_back(C.at(Var.getLocation()));
  }

  /// Whether the scope of a variable that is disposed of reaches into the range, and ends there.
  bool disposesIn(TokenRange Range) const {
    return llvm::any_of(Found.Disposals,
                        [&](const Disposal &One) { return Range.contains(One.Scope.Last); });
  }

  /// Only a variable with no initialiser and a trivial constructor lets a jump pass it.
  void checkEntries(const Disposal &Implied) const {
    const TokenRange Scope = Implied.Scope;
    const bool IsEntered =
        llvm::any_of(Found.Cases,
                     [&](const auto &Case) {
                       return Scope.contains(Case.first) && !Scope.contains(Case.second);
                     }) ||
        llvm::any_of(Found.Jumps, [&](const Control::Jump &Jump) {
          return Jump.Target && Scope.contains(C.at(Jump.Target->getBeginLoc())) &&
                 !Scope.contains(C.at(Jump.Statement->getBeginLoc()));
        });
    if (IsEntered)
      C.File.error(C.at(Implied.Var->getLocation()),
                   Twine("a jump cannot pass this variable, which ") +
                       (Implied.Reach == Disposal::Unseen ? "may have" : "has") +
                       " 'dispose_async'; put it and its uses in braces");
  }

  bool addJump(const Stmt &Statement, const Stmt *Target) {
    Found.Jumps.push_back({&Statement, Target});
    return true;
  }

  void check(const Control::Jump &Jump) const {
    const TokenIndex From = C.range(*Jump.Statement).First;
    const TokenIndex Target = Jump.Target ? C.at(Jump.Target->getBeginLoc()) : NoToken;
    const auto Leaves = [&](TokenRange Block) {
      return Block.contains(From) && !Block.contains(Target);
    };
    const auto Enters = [&](TokenRange Block) {
      return Block.First < Target && Target <= Block.Last && !Block.contains(From);
    };
    if (llvm::any_of(Cleanups, Leaves))
      C.File.error(From, "'" + C.Source[From].Spelling + "' cannot leave a [[finally]] block");
    if (isa<GotoStmt>(Jump.Statement) &&
        (llvm::any_of(Protected, Enters) || llvm::any_of(Cleanups, Enters)))
      C.File.error(From, "'goto' cannot enter a [[finally]] block, or the block that it follows");
  }
};

} // namespace

bool neverEnds(const ParsedFile &File, const Stmt &Statement) {
  const auto Never = [&](const Stmt *Part) { return Part && neverEnds(File, *Part); };
  if (const auto *Block = dyn_cast<CompoundStmt>(&Statement)) {
    for (const Stmt *Last : llvm::reverse(Block->body()))
      if (File.finallyOf(*Last) == NoToken) return Never(Last);
    return false;
  }
  if (const auto *If = dyn_cast<IfStmt>(&Statement))
    return Never(If->getThen()) && Never(If->getElse());
  if (const auto *Catch = dyn_cast<CXXCatchStmt>(&Statement))
    return Never(Catch->getHandlerBlock());
  if (const auto *Case = dyn_cast<SwitchCase>(&Statement)) return Never(Case->getSubStmt());
  if (isa<CXXTryStmt, LabelStmt, AttributedStmt, ExprWithCleanups>(Statement))
    return llvm::all_of(Statement.children(), Never);
  if (const auto *Call = dyn_cast<CallExpr>(&Statement)) {
    // An override need not keep the promise.
    const FunctionDecl *Callee = Call->getDirectCallee();
    return Callee && Callee->isNoReturn() && !isa<CXXMemberCallExpr, CXXOperatorCallExpr>(Call);
  }
  return isa<BreakStmt, ContinueStmt, GotoStmt, ReturnStmt, CoreturnStmt, CXXThrowExpr>(Statement);
}

Control findControl(const Definition &Function, bool WithUnseenDisposals) {
  return ControlScanner(Function, WithUnseenDisposals).run();
}

} // namespace movenext
