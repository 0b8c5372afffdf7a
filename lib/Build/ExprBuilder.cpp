// The shape of an expression: which operands it has, and in what order they are evaluated.

#include "Analysis/Effects.h"
#include "Analysis/HeaderTemplates.h"
#include "Analysis/Types.h"
#include "Builders.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

static OverloadedOperatorKind operatorOf(const Expr &Core) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Core))
    return Binary->isPtrMemOp() ? OO_ArrowStar
                                : BinaryOperator::getOverloadedOperator(Binary->getOpcode());
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Core)) return Operator->getOperator();
  return isa<ArraySubscriptExpr>(Core) ? OO_Subscript : OO_None;
}

ir::TokenRange ExprBuilder::rangeOf(const Expr &E) const {
  const Expr *Step = &E;
  while (!isa<ParenExpr>(Step) && stepInside(Step)) Step = stepInside(Step);
  return Uses.rangeOfCore(*Step);
}

ir::Expr &ExprBuilder::build(const Expr &E) {
  const llvm::SaveAndRestore Whole(Full, rangeOf(E));
  const llvm::SaveAndRestore Outside(InOpenCall, false);
  return operand(E, /*InSequence=*/true);
}

ir::Expr &ExprBuilder::buildArguments(const Expr &Init, TokenRange Range) {
  const Expr &Core = *writtenCore(&Init);
  const TokenRange Own = Uses.rangeOfCore(Core);
  const bool IsList = Own.First == Range.First && Own.Last == Range.Last;
  const auto IsInitializerList = [](const Use &U) {
    return isa<CXXStdInitializerListExpr>(writtenCore(U.Outer)) && !isa<Expr>(U.Consumer);
  };
  if (IsList && llvm::any_of(usesOf(Core), IsInitializerList)) return build(Init);
  const llvm::SaveAndRestore Whole(Full, Range);
  ir::Expr &Node = C.Fn.addExpr({}, Range);
  Node.IsSequenced = C.Source.is(Range.First, "{");
  if (IsList && isWhole(Core))
    Node.Code = C.Code.text(Range);
  else if (IsList && !isa<ParenExpr>(Init))
    buildPlain(Node, Core);
  else
    addOperands(Node, {&Init});
  Node.summarise();
  // A constructor's list needs an array of its own if the elements are to be built in it.
  const auto TakesList = [](const Use &U) { return initializerList(*writtenCore(U.Outer)); };
  if (!IsList || !Node.Pauses || !llvm::all_of(usesOf(Core), TakesList) ||
      membersOf(Node, usesOf(Core)).empty())
    return Node;
  ir::Expr &List = C.Fn.addExpr({}, Range) = Node;
  List.Under = C.Under;
  makeList(List, usesOf(Core));
  return List.Members.empty() ? Node : C.Fn.addWrapper({}, List, {});
}

ir::Expr &ExprBuilder::operand(const Expr &E, bool InSequence) {
  const Expr &Core = *writtenCore(&E);
  const bool IsOpen = InOpenCall;
  ir::Expr &Node = core(Core, rangeOf(E));
  InOpenCall = IsOpen;
  // The instantiations that a header makes itself say nothing about those of other files.
  const bool IsUnknown = InOpenCall || (C.File.IsHeader && Core.isTypeDependent());
  const llvm::ArrayRef<Use> Known = IsUnknown ? llvm::ArrayRef<Use>() : usesOf(Core);
  Node.MayHideTemporary = C.File.IsHeader && Node.Kind != ir::Expr::Await && mayHideTemporary(Core);
  describe(Node, Core, Known, InSequence);
  return addLayers(Node, Known, InSequence);
}

void ExprBuilder::addOperands(ir::Expr &Node, llvm::ArrayRef<const Expr *> Written) {
  std::vector<TokenRange> Ranges;
  for (const Expr *Operand : Written) {
    const TokenRange Range = rangeOf(*Operand);
    if (Range.First == NoToken || !Node.Range.contains(Range.First)) continue;
    Node.Operands.push_back(&operand(*Operand, Node.IsSequenced));
    Ranges.push_back(Range);
  }
  Node.Code = C.Code.text(Node.Range, Ranges);
}

/// A statement expression leaves its value in a temporary. A copy points where its original does.
static bool makesStaleValue(const Use &Where) {
  const auto *Block = dyn_cast<StmtExpr>(writtenCore(Where.Outer));
  const auto *Last = Block ? dyn_cast_or_null<Expr>(Block->getSubStmt()->body_back()) : nullptr;
  return Last && !Use{Where.Places, Where.Instance, Last, Block}.layers().back().IsRead &&
         Where.Places->mayGoStale(Block->getType(), nullptr);
}

/// The parts of a `consteval` call are constants only while they stay together.
bool ExprBuilder::isWhole(const Expr &Core) const {
  const llvm::ArrayRef<Use> Known = usesOf(Core);
  return !Known.empty() && llvm::all_of(Known, std::mem_fn(&Use::isImmediate)) &&
         !C.awaitsIn(Uses.rangeOfCore(Core));
}

ir::Expr &ExprBuilder::core(const Expr &Core, TokenRange Range) {
  ir::Expr &Node = C.Fn.addExpr({}, Range);
  InOpenCall = C.File.IsHeader && hasDependentPart(Core);
  const auto *New = dyn_cast<CXXNewExpr>(&Core);
  if (isWhole(Core)) {
    Node.Code = C.Code.text(Range);
    Node.IsBraced = C.Source.is(Range.First, "{");
  } else if (C.awaitOperand(Core)) {
    buildAwait(Node, Core);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&Core)) {
    buildLambda(Node, *Lambda);
  } else if (const auto *Block = dyn_cast<StmtExpr>(&Core)) {
    Node.Kind = ir::Expr::Statements;
    Node.Code = "({ ... })";
    const bool HasValue =
        llvm::none_of(usesOf(Core), [](const Use &U) { return U.Outer->getType()->isVoidType(); });
    Node.Body =
        &Stmts.buildValueBlock(*Block->getSubStmt(), HasValue && !Core.getType()->isVoidType());
    if (llvm::any_of(usesOf(Core), makesStaleValue))
      C.File.error(Range.First, "the value of this statement expression may hold its own address, "
                                "and would be moved; await into a variable first");
  } else if (isa<PackExpansionExpr, CXXFoldExpr>(Core)) {
    buildExpansion(Node, Core);
  } else if (!New || !buildNew(Node, *New)) {
    buildPlain(Node, Core);
  }
  return Node;
}

void ExprBuilder::buildPlain(ir::Expr &Node, const Expr &Core) {
  Operands Written = operandsOf(Core);
  const OverloadedOperatorKind Operator = operatorOf(Core);
  const auto IsCall = [](const Use &U) { return isa<CallExpr>(writtenCore(U.Outer)); };
  const bool IsOverloaded = usesOf(Core).empty() ? isa<CallExpr>(Core) && !Core.isTypeDependent()
                                                 : llvm::any_of(usesOf(Core), IsCall);
  const auto *Construct = dyn_cast<CXXConstructExpr>(&Core);
  const auto *New = dyn_cast<CXXNewExpr>(&Core);
  const bool IsAssignment = CXXOperatorCallExpr::isAssignmentOp(Operator);
  if (IsAssignment) std::reverse(Written.begin(), Written.end());

  if (isa<ConditionalOperator>(Core)) Node.Kind = ir::Expr::Conditional;
  if (isa<BinaryConditionalOperator>(Core)) Node.Kind = ir::Expr::Elvis;
  if (!IsOverloaded && Operator == OO_AmpAmp) Node.Kind = ir::Expr::And;
  if (!IsOverloaded && Operator == OO_PipePipe) Node.Kind = ir::Expr::Or;
  if (!IsOverloaded && Operator == OO_Comma) Node.Kind = ir::Expr::Comma;
  Node.IsBraced = C.Source.is(Node.Range.First, "{");
  Node.IsSequenced |= Node.IsBraced || Node.Kind != ir::Expr::Plain || IsAssignment ||
                      (Construct && Construct->isListInitialization()) ||
                      (New && New->getInitializationStyle() == CXXNewInitializationStyle::Braces) ||
                      llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_ArrowStar, OO_Comma,
                                          OO_AmpAmp, OO_PipePipe},
                                         Operator) ||
                      (Operator == OO_Subscript && Written.size() == 2);
  Node.IsBuiltin =
      Operator != OO_None && !IsOverloaded && !C.isOpen() && Node.Kind == ir::Expr::Plain;
  Node.ThrowsFirst = New != nullptr;
  // Here the default arguments become operands, since they may have to be kept.
  const TokenIndex Close = Uses.rangeOfCore(Core).Last;
  const bool NamesCaller =
      isa<CallExpr, CXXConstructExpr, CXXFunctionalCastExpr, CXXUnresolvedConstructExpr>(Core) &&
      (Written.empty() || rangeOf(*Written.back()).Last != Close) &&
      C.CallsThatNameCaller.erase(Close);
  if (NamesCaller) C.Code.edit(Close).Before = {};
  addOperands(Node, Written);
  if (!C.File.IsHeader || !hasDependentPart(Core)) addDefaultArguments(Node, Core, NamesCaller);

  Node.SkipsTimelyMember = llvm::any_of(
      usesOf(Core), [](const Use &U) { return skipsTimelyMember(*writtenCore(U.Outer)); });
  const auto IsAggregate = [](const Use &U) { return isa<InitListExpr>(writtenCore(U.Outer)); };
  if (Node.IsBraced && llvm::all_of(usesOf(Core), IsAggregate) &&
      !(C.File.IsHeader && Core.isInstantiationDependent()))
    Node.Members = membersOf(Node, usesOf(Core));
  if (isa<CXXFunctionalCastExpr, CXXUnresolvedConstructExpr>(Core) && Node.Operands.size() == 1 &&
      Node.Operands[0]->IsBraced && Node.Operands[0]->Kind == ir::Expr::Plain)
    Node.Members = Node.Operands[0]->Members;

  if (Node.Kind == ir::Expr::Comma) {
    const TokenIndex Parentheses = Node.Operands[0]->Range.First - Node.Range.First;
    Node.Type = Parentheses ? "(" + Text::operand(0) + ")" : Text::operand(0);
  }
  if (Node.Operands.empty() && C.awaitsIn(Node.Range))
    C.File.error(Node.Range.First, "cannot lower an await inside this kind of expression");
}

void ExprBuilder::buildAwait(ir::Expr &Node, const Expr &Await) {
  const Expr &Operand = *C.awaitOperand(Await);
  Node.Kind = ir::Expr::Await;
  addOperands(Node, {&Operand});
  // The awaiter holds a prvalue operand itself.
  ir::Expr &Held = *Node.Operands[0];
  Held.IsTemporary = Held.IsExtended = Held.IsDeferrable = false;
  Held.summarise();

  std::vector<Use> Known = usesOf(Await);
  Node.AwaitsTask = Node.AwaiterIsTrivial = Node.AwaiterIsEmpty = Node.AwaiterIsRelocatable =
      !Known.empty() && !(C.isOpen() && Operand.isTypeDependent());
  for (const Use &Instance : Known) {
    const Expr *Awaited = C.awaitOperand(*writtenCore(Instance.Outer));
    if (!Awaited) continue;
    const CXXRecordDecl *Class = Awaited->getType()->getAsCXXRecordDecl();
    const bool IsOwnAwaiter =
        Class && llvm::all_of(std::array{"is_completed", "on_completed", "get_result"},
                              [&](const char *Name) {
                                return Class->hasMemberName(&C.File.AST.Idents.get(Name));
                              });
    Node.AwaitsTask &= isRuntimeType(Awaited->getType(), "task");
    Node.AwaiterIsRelocatable &= isRuntimeType(Awaited->getType(), "task") ||
                                 (IsOwnAwaiter && C.File.Places.canRelocateAwaiter(*Awaited));
    Node.AwaiterIsEmpty &= IsOwnAwaiter && !Awaited->isLValue() && Class->isEmpty();
    Node.AwaiterIsTrivial &=
        IsOwnAwaiter && (Awaited->isLValue() || !hasDestructor(Awaited->getType()));
  }
  findCallee(Node.Call, *writtenCore(&Operand));

  if (isEmit(Operand)) Node.Body = &C.Fn.addStmt(ir::Stmt::Return, Node.Range);
}

void ExprBuilder::buildLambda(ir::Expr &Node, const LambdaExpr &Lambda) {
  const TokenRange Range = C.range(Lambda.getSourceRange());
  if (!C.mustLower(Range)) {
    Node.Code = C.Code.text(Node.Range);
    return;
  }
  Node.Kind = ir::Expr::Closure;
  for (const LambdaCapture &Capture : Lambda.explicit_captures()) {
    if (!Lambda.isInitCapture(&Capture)) continue;
    if (!C.mustLower({C.at(Capture.getLocation()), Range.Last})) break;
    const Expr *Init = cast<VarDecl>(Capture.getCapturedVar())->getInit();
    Node.Operands.push_back(&operand(*Init, /*InSequence=*/true));
  }
  // An async lambda builds its own signature later, and sees these edits too.
  for (const auto &[Index, Operand] : llvm::enumerate(Node.Operands)) {
    C.Code.removeHole(Operand->Range.First);
    C.Code.edit(Operand->Range.First) = {
        {}, {}, Text::operand(static_cast<unsigned>(Index)), Operand->Range.Last};
  }
  C.Code.removeHole(Range.First);
  for (const ir::Expr *Operand : Node.Operands)
    C.MentionsByToken.erase(C.MentionsByToken.lower_bound(Operand->Range.First),
                            C.MentionsByToken.upper_bound(Operand->Range.Last));
  Node.Lam = &C.addLambda(Range);
  Node.Code = Text::closure(*Node.Lam);
}

/// Nobody can tell when the standard allocation functions are called, but a class's own ones can.
bool ExprBuilder::buildNew(ir::Expr &Node, const CXXNewExpr &New) {
  const auto IsObservable = [](const Use &U) {
    const auto *Instance = dyn_cast<CXXNewExpr>(writtenCore(U.Outer));
    const FunctionDecl *Allocator = Instance ? Instance->getOperatorNew() : nullptr;
    return Allocator && !Allocator->isReplaceableGlobalAllocationFunction() &&
           !Allocator->isReservedGlobalPlacementOperator();
  };
  const Expr *Init = New.getInitializer();
  const TokenRange Type = C.range(New.getAllocatedTypeSourceInfo()->getTypeLoc().getSourceRange());
  const TokenRange Arguments = {Type.Last + 1, C.at(New.getEndLoc())};
  if (!Init || !C.awaitsIn(Arguments) || llvm::none_of(usesOf(New), IsObservable)) return false;
  if (New.isArray() || New.getNumPlacementArgs() || New.passAlignment() || New.isParenTypeId()) {
    C.File.error(Node.Range.First, "cannot lower an await in the initialiser of this form of "
                                   "'new'; await it into a variable first");
    return false;
  }
  Node.Kind = ir::Expr::New;
  Node.Type = C.Code.text({C.at(New.getBeginLoc()) + 1, Type.Last});
  Node.Operands = {&buildArguments(*Init, Arguments)};
  Node.Code = C.Code.text(Node.Range, {Arguments});
  return true;
}

void ExprBuilder::buildExpansion(ir::Expr &Node, const Expr &Core) {
  const auto *Fold = dyn_cast<CXXFoldExpr>(&Core);
  const Expr *Pattern = Fold ? Fold->getPattern() : cast<PackExpansionExpr>(Core).getPattern();
  Node.Kind = ir::Expr::Expansion;
  Node.IsSequenced = true;
  Operands Written = {Pattern};
  if (Fold) {
    Node.Operator = BinaryOperator::getOpcodeStr(Fold->getOperator());
    Node.FoldsLeft = Fold->isLeftFold();
    if (Fold->getInit())
      Written.insert(Node.FoldsLeft ? Written.begin() : Written.end(), Fold->getInit());
  }
  const llvm::SaveAndRestore Inside(InExpansion, true);
  addOperands(Node, Written);

  const llvm::ArrayRef<Use> Known = usesOf(*writtenCore(Pattern));
  const bool IsControl = llvm::is_contained({"&&", "||", ","}, Node.Operator);
  Node.IsBuiltin =
      llvm::none_of(Known, [](const Use &U) { return isa<CXXOperatorCallExpr>(U.Consumer); }) &&
      (IsControl || !C.isOpen());

  const FunctionContext::Pack Expanded = C.firstPack(*Pattern);
  Node.Count = "sizeof...(" + Expanded.Name + ")";
  Node.Type = Expanded.IsType ? Expanded.Name : "decltype(" + Expanded.Name + ")";
}

} // namespace movenext
