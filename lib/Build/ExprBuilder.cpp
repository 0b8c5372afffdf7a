// The shape of an expression: which operands it has, and in what order they are evaluated.

#include "Analysis/Effects.h"
#include "Analysis/HeaderTemplates.h"
#include "Analysis/Order.h"
#include "Analysis/Types.h"
#include "Builders.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

ir::TokenRange ExprBuilder::rangeOf(const Expr &E) const {
  const Expr *Step = &E;
  while (!isa<ParenExpr>(Step) && stepInside(Step)) Step = stepInside(Step);
  return Uses.rangeOfCore(*Step);
}

void ExprBuilder::refuseDefaultTemporary(const Expr &E) const {
  const auto Binds = [](const Use &One) {
    return bindsDefaultTemporary(One.Outer, /*InArgumentsToo=*/true);
  };
  if (Flow.awaitsIn(Full) && llvm::any_of(usesOf(*writtenCore(&E)), Binds))
    C.File.error(Full.First, DefaultTemporaryRefusal);
}

ir::Expr &ExprBuilder::build(const Expr &E) {
  const llvm::SaveAndRestore Whole(Full, rangeOf(E));
  refuseDefaultTemporary(E);
  const llvm::SaveAndRestore Outside(InOpenCall, false);
  return operand(E, /*InSequence=*/true);
}

ir::Expr &ExprBuilder::buildIfNeeded(const Expr &E) {
  const TokenRange Range = rangeOf(E);
  return Flow.mustLower(Range) ? build(E) : C.Fn.addExpr(C.Code.text(Range), Range);
}

ir::Expr &ExprBuilder::buildArguments(const Expr &Init, TokenRange Range) {
  const Expr &Core = *writtenCore(&Init);
  const TokenRange Inner = Uses.rangeOfCore(Core);
  const bool IsList = Inner.First == Range.First && Inner.Last == Range.Last;
  const auto IsInitializerList = [](const Use &U) {
    return isa<CXXStdInitializerListExpr>(writtenCore(U.Outer)) && !isa<Expr>(U.Consumer);
  };
  if (IsList && llvm::any_of(usesOf(Core), IsInitializerList)) return build(Init);
  const llvm::SaveAndRestore Whole(Full, Range);
  refuseDefaultTemporary(Init);
  if (IsList && isWhole(Core)) return C.Fn.addExpr(C.Code.text(Range), Range);
  const bool HasArguments = IsList && !isa<ParenExpr>(Init);
  ir::PlainExpr &Node = HasArguments ? buildPlain(Core, Range) : C.Fn.addExpr({}, Range);
  Node.IsSequenced |= C.Source.is(Range.First, "{");
  if (!HasArguments) addOperands(Node, {&Init}, Node.IsSequenced);
  Node.summarise();
  // A constructor's list needs an array of its own if the elements are to be built in it.
  const auto TakesList = [](const Use &U) { return initializerList(*writtenCore(U.Outer)); };
  if (!IsList || !Node.Pauses || !llvm::all_of(usesOf(Core), TakesList) ||
      membersOf(Node, usesOf(Core)).empty())
    return Node;
  ir::Expr &List = asList(Node, usesOf(Core));
  if (List.members().empty() || &List == &Node) return Node;
  List.Under = Branches.Under;
  return C.Fn.addWrapper({}, List, {});
}

ir::Expr &ExprBuilder::operand(const Expr &E, bool InSequence) {
  const Expr &Core = *writtenCore(&E);
  const bool IsOpen = InOpenCall;
  ir::Expr &Node = core(Core, rangeOf(E));
  InOpenCall = IsOpen;
  // The instantiations that a header makes itself say nothing about those of other files.
  const bool IsUnknown = InOpenCall || (C.File.IsHeader && Core.isTypeDependent());
  const llvm::ArrayRef<Use> Known = IsUnknown ? llvm::ArrayRef<Use>() : usesOf(Core);
  Node.MayHideTemporary = C.File.IsHeader && !isa<ir::AwaitExpr>(Node) && mayHideTemporary(Core);
  describe(Node, Core, Known, InSequence);
  return addLayers(Node, Known, InSequence);
}

void ExprBuilder::addOperands(ir::Expr &Node, llvm::ArrayRef<const Expr *> Written,
                              bool InSequence) {
  std::vector<TokenRange> Ranges;
  for (const Expr *Operand : Written) {
    const TokenRange Range = rangeOf(*Operand);
    if (Range.First == NoToken || !Node.Range.contains(Range.First)) continue;
    Node.Operands.push_back(&operand(*Operand, InSequence));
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
         !Flow.awaitsIn(Uses.rangeOfCore(Core));
}

ir::Expr &ExprBuilder::core(const Expr &Core, TokenRange Range) {
  InOpenCall = C.File.IsHeader && hasDependentPart(Core);
  if (isWhole(Core)) {
    ir::PlainExpr &Leaf = C.Fn.addExpr(C.Code.text(Range), Range);
    Leaf.IsBraced = C.Source.is(Range.First, "{");
    return Leaf;
  }
  if (C.awaitOperand(Core)) return buildAwait(Core, Range);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Core)) return buildLambda(*Lambda, Range);
  if (const auto *Block = dyn_cast<StmtExpr>(&Core)) return buildStatements(*Block, Range);
  if (isa<PackExpansionExpr, CXXFoldExpr>(Core)) return buildExpansion(Core, Range);
  const auto *New = dyn_cast<CXXNewExpr>(&Core);
  ir::Expr *Special = New ? buildNew(*New, Range) : buildControl(Core, Range);
  return Special ? *Special : buildPlain(Core, Range);
}

bool ExprBuilder::isOverloaded(const Expr &Core) const {
  const auto IsCall = [](const Use &U) { return isa<CallExpr>(writtenCore(U.Outer)); };
  return usesOf(Core).empty() ? isa<CallExpr>(Core) && !Core.isTypeDependent()
                              : llvm::any_of(usesOf(Core), IsCall);
}

/// `?:`, or a built-in `&&`, `||` or `,`. Returns null for anything else.
ir::Expr *ExprBuilder::buildControl(const Expr &Core, TokenRange Range) {
  using Form = enum ir::ChoiceExpr::Form;
  const OverloadedOperatorKind Operator = isOverloaded(Core) ? OO_None : operatorOf(Core);
  if (Operator == OO_Comma) {
    auto &Node = C.Fn.addExpr<ir::CommaExpr>({}, Range);
    addOperands(Node, operandsOf(Core), /*InSequence=*/true);
    Node.HasParentheses = Node.Operands[0]->Range.First != Range.First;
    return &Node;
  }
  if (!isa<AbstractConditionalOperator>(Core) && Operator != OO_AmpAmp && Operator != OO_PipePipe)
    return nullptr;
  auto &Node = C.Fn.addExpr<ir::ChoiceExpr>({}, Range);
  Node.Form = isa<ConditionalOperator>(Core)         ? Form::Conditional
              : isa<BinaryConditionalOperator>(Core) ? Form::Elvis
              : Operator == OO_AmpAmp                ? Form::And
                                                     : Form::Or;
  addOperands(Node, operandsOf(Core), /*InSequence=*/true);
  return &Node;
}

ir::PlainExpr &ExprBuilder::buildPlain(const Expr &Core, TokenRange Range) {
  ir::PlainExpr &Node = C.Fn.addExpr({}, Range);
  const Operands Written = operandsInOrder(Core);
  const OverloadedOperatorKind Operator = operatorOf(Core);
  Node.IsBraced = C.Source.is(Range.First, "{");
  Node.IsSequenced = Node.IsBraced || isSequenced(Core);
  Node.IsBuiltin = Operator != OO_None && !isOverloaded(Core) && !C.isOpen();
  Node.IsCall = isa<CallExpr, CXXConstructExpr, CXXUnresolvedConstructExpr, CXXFunctionalCastExpr,
                    CXXNamedCastExpr, CXXNewExpr>(Core);
  Node.ThrowsFirst = isa<CXXNewExpr>(Core);
  // Here the default arguments become operands, since they may have to be kept.
  const TokenIndex Close = Uses.rangeOfCore(Core).Last;
  const bool NamesCaller = Node.IsCall &&
                           (Written.empty() || rangeOf(*Written.back()).Last != Close) &&
                           Callers.takeBack(Close);
  addOperands(Node, Written, Node.IsSequenced);
  if (!C.File.IsHeader || !hasDependentPart(Core)) addDefaultArguments(Node, Core, NamesCaller);

  Node.SkipsTimelyMember = llvm::any_of(
      usesOf(Core), [](const Use &U) { return skipsTimelyMember(*writtenCore(U.Outer)); });
  const auto IsAggregate = [](const Use &U) { return isa<InitListExpr>(writtenCore(U.Outer)); };
  if (Node.IsBraced && llvm::all_of(usesOf(Core), IsAggregate) &&
      !(C.File.IsHeader && Core.isInstantiationDependent()))
    Node.Members = membersOf(Node, usesOf(Core));
  if (isa<CXXFunctionalCastExpr, CXXUnresolvedConstructExpr>(Core) && Node.Operands.size() == 1 &&
      Node.Operands[0]->isBraced() && isa<ir::PlainExpr>(Node.Operands[0]))
    Node.Members = Node.Operands[0]->members();

  if (Node.Operands.empty() && Flow.awaitsIn(Range))
    C.File.error(Range.First, "cannot lower an await inside this kind of expression");
  return Node;
}

ir::Expr &ExprBuilder::buildStatements(const StmtExpr &Block, TokenRange Range) {
  auto &Node = C.Fn.addExpr<ir::StatementsExpr>("({ ... })", Range);
  const bool HasValue =
      !Block.getType()->isVoidType() &&
      llvm::none_of(usesOf(Block), [](const Use &U) { return U.Outer->getType()->isVoidType(); });
  Node.Body = &Stmts.buildValueBlock(*Block.getSubStmt(), HasValue);
  if (HasValue) Node.Value = Node.Body->Children.back();
  if (llvm::any_of(usesOf(Block), makesStaleValue))
    C.File.error(Range.First, "the value of this statement expression may hold its own address, "
                              "and would be moved; await into a variable first");
  return Node;
}

ir::Expr &ExprBuilder::buildAwait(const Expr &Await, TokenRange Range) {
  const Expr &Operand = *C.awaitOperand(Await);
  auto &Node = C.Fn.addExpr<ir::AwaitExpr>({}, Range);
  addOperands(Node, {&Operand}, /*InSequence=*/false);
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
    const auto Has = [&](const char *Name) {
      return Class && Class->hasMemberName(&C.File.AST.Idents.get(Name));
    };
    const bool IsOwnAwaiter = Has("is_completed") && Has("on_completed") && Has("get_result");
    Node.RefersToTask |= Has("wraps_task");
    Node.AwaitsTask &= isRuntimeType(Awaited->getType(), "task");
    Node.AwaiterIsRelocatable &= isRuntimeType(Awaited->getType(), "task") ||
                                 (IsOwnAwaiter && C.File.Places.canRelocateAwaiter(*Awaited));
    Node.AwaiterIsEmpty &= IsOwnAwaiter && !Awaited->isLValue() && Class->isEmpty();
    Node.AwaiterIsTrivial &=
        IsOwnAwaiter && (Awaited->isLValue() || !hasDestructor(Awaited->getType()));
  }
  findCallee(Node.Call, *writtenCore(&Operand));
  const TokenIndex Keyword = C.at(Await.getBeginLoc());
  if (Names.Forking.Joins.contains(Keyword)) Node.Joining = ir::AwaitExpr::OtherTask;
  if (Names.Forking.LastCalls.contains(Keyword) && C.Fn.Attributes.empty())
    Node.Joining = ir::AwaitExpr::LastCall;

  if (isEmit(Operand)) Node.Exit = &C.Fn.addStmt(ir::Stmt::Return, Range);
  return Node;
}

ir::Expr &ExprBuilder::buildLambda(const LambdaExpr &Lambda, TokenRange Whole) {
  const TokenRange Range = C.range(Lambda.getSourceRange());
  if (!Flow.mustLower(Range)) {
    ir::PlainExpr &Leaf = C.Fn.addExpr(C.Code.text(Whole), Whole);
    Leaf.IsCall = true;
    return Leaf;
  }
  auto &Node = C.Fn.addExpr<ir::ClosureExpr>({}, Whole);
  for (const LambdaCapture &Capture : Lambda.explicit_captures()) {
    if (!Lambda.isInitCapture(&Capture)) continue;
    if (!Flow.mustLower({C.at(Capture.getLocation()), Range.Last})) break;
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
    Names.MentionsByToken.erase(Names.MentionsByToken.lower_bound(Operand->Range.First),
                                Names.MentionsByToken.upper_bound(Operand->Range.Last));
  Node.Lam = &addLambda(Range);
  Node.Code = Text::closure(*Node.Lam);
  return Node;
}

/// Nobody can tell when the standard allocation functions are called, but a class's own ones can.
/// Returns null for a `new` that is like any other call.
ir::Expr *ExprBuilder::buildNew(const CXXNewExpr &New, TokenRange Range) {
  const auto IsObservable = [](const Use &U) {
    const auto *Instance = dyn_cast<CXXNewExpr>(writtenCore(U.Outer));
    const FunctionDecl *Allocator = Instance ? Instance->getOperatorNew() : nullptr;
    return Allocator && !Allocator->isReplaceableGlobalAllocationFunction() &&
           !Allocator->isReservedGlobalPlacementOperator();
  };
  const Expr *Init = New.getInitializer();
  const TokenRange Type = C.range(New.getAllocatedTypeSourceInfo()->getTypeLoc().getSourceRange());
  const TokenRange Arguments = {Type.Last + 1, C.at(New.getEndLoc())};
  if (!Init || !Flow.awaitsIn(Arguments) || llvm::none_of(usesOf(New), IsObservable))
    return nullptr;
  if (New.isArray() || New.getNumPlacementArgs() || New.passAlignment() || New.isParenTypeId()) {
    C.File.error(Range.First, "cannot lower an await in the initialiser of this form of "
                              "'new'; await it into a variable first");
    return nullptr;
  }
  auto &Node = C.Fn.addExpr<ir::NewExpr>({}, Range);
  Node.Type = C.Code.text({C.at(New.getBeginLoc()) + 1, Type.Last});
  Node.Operands = {&buildArguments(*Init, Arguments)};
  Node.Code = C.Code.text(Node.Range, {Arguments});
  return &Node;
}

ir::Expr &ExprBuilder::buildExpansion(const Expr &Core, TokenRange Range) {
  using Way = enum ir::ExpansionExpr::Fold;
  const auto *Fold = dyn_cast<CXXFoldExpr>(&Core);
  const Expr *Pattern = Fold ? Fold->getPattern() : cast<PackExpansionExpr>(Core).getPattern();
  auto &Node = C.Fn.addExpr<ir::ExpansionExpr>({}, Range);
  Operands Written = {Pattern};
  if (Fold) {
    Node.Operator = BinaryOperator::getOpcodeStr(Fold->getOperator());
    Node.Fold = Fold->getOperator() == BO_LAnd    ? Way::And
                : Fold->getOperator() == BO_LOr   ? Way::Or
                : Fold->getOperator() == BO_Comma ? Way::Sequence
                                                  : Way::Other;
    Node.FoldsLeft = Fold->isLeftFold();
    if (Fold->getInit())
      Written.insert(Node.FoldsLeft ? Written.begin() : Written.end(), Fold->getInit());
  }
  const llvm::SaveAndRestore Inside(InExpansion, true);
  addOperands(Node, Written, /*InSequence=*/true);

  const llvm::ArrayRef<Use> Known = usesOf(*writtenCore(Pattern));
  const bool IsControl = llvm::is_contained({Way::And, Way::Or, Way::Sequence}, Node.Fold);
  Node.IsBuiltin =
      llvm::none_of(Known, [](const Use &U) { return isa<CXXOperatorCallExpr>(U.Consumer); }) &&
      (IsControl || !C.isOpen());

  const Pack Expanded = firstPack(C, *Pattern);
  Node.Count = "sizeof...(" + Expanded.Name + ")";
  Node.Anchor = Expanded.IsType ? Expanded.Name : "decltype(" + Expanded.Name + ")";
  return Node;
}

} // namespace movenext
