// What a call adds to its written operands: default arguments, and a callee that may be fused.

#include "Analysis/Linkage.h"
#include "Analysis/Names.h"
#include "Analysis/Types.h"
#include "Builders.h"
#include "HeaderCallees.h"
#include "Placement.h"
#include "Spelling.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenIndex;

/// A call spells out its default arguments if one of them makes a temporary that may have to be
/// kept, and always if `NamesCaller`.
void ExprBuilder::addDefaultArguments(ir::Expr &Node, const Expr &Core, bool NamesCaller) {
  std::vector<Use> Calls = usesOf(Core);
  if (Calls.empty()) Calls.push_back({&C.File.Places, &C.Decl, &Core, nullptr});
  std::vector<std::vector<Use>> Arguments;
  for (const Use &Call : Calls) {
    const Expr *Consumer = writtenCore(Call.Outer);
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Consumer))
      Consumer = Cast->getSubExpr()->IgnoreImplicit();
    for (const auto &[Index, Default] : llvm::enumerate(defaultArgumentsOf(*Consumer))) {
      Arguments.resize(std::max(Arguments.size(), Index + 1));
      Arguments[Index].push_back({Call.Places, Call.Instance, Default, Consumer});
    }
  }
  const auto Lasts = [](const Use &U) {
    return U.listLasts() || llvm::any_of(U.layers(), std::mem_fn(&Layer::Lasts));
  };
  const auto HasEffects = [&](const Use &U) {
    return Flow.awaitsIn(Node.Range) && U.Outer->HasSideEffects(C.File.AST) &&
           !isEmptyStdClass(U.Outer->getType());
  };
  while (!Arguments.empty() && llvm::none_of(Arguments.back(), Lasts) &&
         llvm::none_of(Arguments.back(), HasEffects) &&
         !(NamesCaller && asksForFunctionName(*Arguments.back().front().Outer)))
    Arguments.pop_back();
  if (Arguments.empty()) return;

  // They go before the bracket that closes the call, inside any parentheses around it.
  const TokenIndex Close = Uses.rangeOfCore(Core).Last;
  auto At = llvm::find_if(Node.Code.Pieces, [&](const ir::Piece &Part) {
    return Part.Kind == ir::Piece::Gap && Part.Written.First == Close;
  });
  for (const std::vector<Use> &Known : Arguments) {
    const Expr &Default = *writtenCore(Known.front().Outer);
    const auto Spell = [&](const Use &U) { return spellDefault(C, Callers, *U.Outer, Close); };
    const SpelledDefault Spelled = Spell(Known.front());
    ir::PlainExpr &Value = C.Fn.addExpr(Spelled.Code, Node.Range);
    Value.IsBraced = Spelled.IsBraced;
    describe(Value, Default, Known, /*InSequence=*/false);
    const bool IsFirst = &Known == &Arguments.front() && C.Source.partner(Close) + 1 == Close;
    auto &Added =
        C.Fn.addExpr<ir::DefaultExpr>((IsFirst ? "" : ", ") + Text::operand(0), Node.Range);
    Added.Operands = {&addLayers(Value, Known, /*InSequence=*/false)};
    Added.IsTemporary = llvm::any_of(Known, Lasts);
    if (Spelled.Code.empty() || Known.size() != Calls.size() || At == Node.Code.Pieces.end() ||
        llvm::any_of(Known, [&](const Use &U) { return Spell(U).Code != Spelled.Code; }))
      Added.Refusal =
          "a default argument of this call makes a temporary that has to outlast an await, "
          "and cannot be written here; pass the argument explicitly";
    Added.IsRequired = NamesCaller && Added.Refusal.empty();
    Added.summarise();
    if (At != Node.Code.Pieces.end())
      At = std::next(Node.Code.Pieces.insert(
          At, Text::operand(static_cast<unsigned>(Node.Operands.size())).Pieces[0]));
    Node.Operands.push_back(&Added);
  }
}

/// A user's builder is told of each pause, and a fused callee's would pass it by.
static bool hasRuntimesBuilder(const FunctionContext &C) {
  if (C.Fn.IsMain || (C.Lambda && !C.Lambda->hasExplicitResultType())) return true;
  return llvm::all_of(C.knownBodies(), [](const FunctionDecl *Body) {
    const QualType Type = Body->getReturnType();
    return Type->isVoidType() || isRuntimeType(Type, "task") || isRuntimeType(Type, "lazy_task") ||
           isRuntimeType(Type, "stream");
  });
}

static const CXXOperatorCallExpr *asArrowCall(const Expr &Value) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Value.IgnoreImplicit());
  return Operator && Operator->getOperator() == OO_Arrow ? Operator : nullptr;
}

/// A companion that is no member is handed the object. Returns false if that cannot be done.
static bool findObject(ir::CallSite &Site, const CallExpr &Call) {
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreImpCasts());
  if (!Member) return true;
  if (Member->hasQualifier() || !isa<CXXMemberCallExpr>(Call)) return false;
  const CXXOperatorCallExpr *Arrow = asArrowCall(*Member->getBase());
  if (!Arrow) return true;
  Site.CallsArrow = true;
  // The runtime calls the operator, so it must be public in the object's own class.
  const auto &Operator = cast<CXXMethodDecl>(*Arrow->getDirectCallee());
  const CXXRecordDecl *Class = Arrow->getArg(0)->IgnoreImpCasts()->getType()->getAsCXXRecordDecl();
  return Operator.getAccess() == AS_public && (Class == Operator.getParent() || isInStd(*Class)) &&
         !asArrowCall(*Arrow->getArg(0));
}

static bool mayTakeFrame(const Expr &Operand) {
  const Expr *Core = writtenCore(&Operand);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Core))
    return mayTakeFrame(*Choice->getTrueExpr()) || mayTakeFrame(*Choice->getFalseExpr());
  const auto *Call = dyn_cast<CallExpr>(Core);
  if (!Call) return false;
  if (calls(Call, Library::Runtime, {"as_result", "configure_await"}))
    return mayTakeFrame(*cast<CXXMemberCallExpr>(Call)->getImplicitObjectArgument());
  const Decl *Callee = Call->getDirectCallee();
  if (const auto *Open = dyn_cast<OverloadExpr>(Call->getCallee()); Open && Open->getNumDecls())
    Callee = (*Open->decls_begin())->getUnderlyingDecl();
  return (Call->isTypeDependent() || isRuntimeType(Call->getType(), "task")) &&
         !(Callee && isInRuntime(*Callee));
}

void ExprBuilder::findCallee(ir::CallSite &Site, const Expr &Operand) {
  const auto *Written = dyn_cast<CallExpr>(&Operand);
  Site.MayTakeFrame = mayTakeFrame(Operand);
  if (!Written || isa<CXXOperatorCallExpr>(Written)) return;
  const Expr *Named = Written->getCallee()->IgnoreImpCasts();
  const auto *Resolved = dyn_cast<DeclRefExpr>(Named);
  const auto *Overloads = dyn_cast<OverloadExpr>(Named);
  Site.Name = C.at(Resolved    ? Resolved->getLocation()
                   : Overloads ? Overloads->getNameLoc()
                               : Named->getExprLoc());
  Site.First = C.at(Written->getBeginLoc());
  const auto Block = [&](const char *Reason) {
    if (Site.Obstacle.empty()) Site.Obstacle = Reason;
  };
  for (const Use &Instance : usesOf(Operand)) {
    const auto *Call = dyn_cast<CallExpr>(writtenCore(Instance.Outer));
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    ir::Function *Target = Callee ? C.File.Unit.ByBody.lookup(C.File.keyOf(*Callee)) : nullptr;
    if (Callee && !Target) Target = findHeaderCallee(C, *Callee);
    if (!Target || (Site.Callee && Site.Callee != Target)) {
      Block("its instantiations call different functions");
      continue;
    }
    Site.Callee = Target;
    if (const char *Reason = Target->IsInHeader ? headerObstacle(C, *Callee) : nullptr)
      Block(Reason);
    C.Fn.InvitesWarnings |= C.Fn.IsShared && !hasVagueLinkage(*Callee);
    if (Target == &C.Fn)
      Own.Callees[Instance.Instance->getCanonicalDecl()].push_back(Callee->getCanonicalDecl());
    const Expr *Name = Call->getCallee()->IgnoreImpCasts();
    const NamedDecl *Found = nullptr;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(Name)) Found = Reference->getFoundDecl();
    if (const auto *Member = dyn_cast<MemberExpr>(Name)) Found = Member->getFoundDecl().getDecl();
    if (!Found || isa<UsingShadowDecl>(Found) || !C.Source.is(Site.Name, Target->Name))
      Block("it is not called by its own name");
    if (const FunctionDecl *Defined = Callee->getDefinition();
        Defined && Defined->getQualifier() && !findObject(Site, *Call))
      Block("it is defined outside its class, and the call names its object in an unusual way");
    if (Callee->getMostRecentDecl()->getPreviousDecl() &&
        llvm::any_of(Call->arguments(), llvm::IsaPred<CXXDefaultArgExpr>))
      Block("another declaration may have its default arguments");
    if (C.isOpen() && Instance.Instance == &C.Decl &&
        (Callee->isTemplated() || Callee->getTemplateInstantiationPattern()))
      Block("other files may specialise it");
  }
  if (!Site.Callee) return;
  C.Fn.Calls.push_back(&Site);
  FunctionContext *Outermost = &C;
  while (Outermost->Outer) Outermost = Outermost->Outer;
  if (Site.Callee == &C.Fn) {
    Own.Calls.push_back(&Site);
  } else if (Outermost->Range.contains(Site.Callee->Range.First)) {
    if (Site.Callee->Range.Last > C.Fn.Range.First) Block("it is defined around or in its caller");
  } else if (!Site.Callee->IsInHeader &&
             (Site.Callee->Range.First > C.Range.Last || Site.Callee->Place.IsKnown)) {
    findLimit(*Outermost);
  }
  if (!C.Fn.Attributes.empty()) Block("the caller is compiled in a way of its own");
  if (!hasRuntimesBuilder(C)) Block("the caller's builder has to see each pause");
  if (InExpansion) Block("the call is in a pack expansion");
  if (C.isOpen() && Operand.isTypeDependent())
    Block("other files may instantiate the call differently");
}

} // namespace movenext
