#include "Usage.h"

#include "Types.h"

namespace movenext {
using namespace clang;

static bool discards(const Stmt *Consumer, const Expr *Operand) {
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(Consumer))
    return Cast->getCastKind() == CK_ToVoid;
  const auto *Comma = dyn_cast_or_null<BinaryOperator>(Consumer);
  return Comma && Comma->isCommaOp() && Comma->getLHS() == Operand;
}

static bool isImmediateInvocation(const Expr *Step) {
  const auto *Constant = dyn_cast<ConstantExpr>(Step);
  return Constant && Constant->isImmediateInvocation();
}

llvm::SmallVector<Layer, 2> Use::layers() const {
  llvm::SmallVector<const Expr *, 8> Steps = {Outer};
  while (const Expr *Inner = stepInside(Steps.back())) Steps.push_back(Inner);
  llvm::SmallVector<Layer, 2> Result = {{Layer::Written, Steps.pop_back_val()}};
  const auto Settle = [&](const Stmt *Next) {
    Layer &Top = Result.back();
    Top.IsDiscarded = discards(Next, Outer);
    if (Top.Temporary)
      Top.Lasts = !Places->canEndEarly(*Top.Temporary, Next);
    else if (Top.Value->isPRValue() && Top.IsDiscarded)
      Top.Lasts = !Places->canEndEarly(*Top.Value);
  };
  const auto Add = [&](enum Layer::Kind Kind, const Expr *Value) {
    Settle(Value);
    Result.push_back({Kind, Value});
  };

  for (const Expr *Step : llvm::reverse(Steps)) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Step);
    const auto *Construct = dyn_cast<CXXConstructExpr>(Step);
    // A copy of a bit-field would lose the width that decides its promotion.
    const bool PromotesBitField =
        Cast && Cast->getCastKind() == CK_IntegralCast && Cast->getSubExpr()->getSourceBitField();
    const Layer &Top = Result.back();
    const bool IsSameType = Step->getType()->getCanonicalTypeUnqualified() ==
                            Top.Value->getType()->getCanonicalTypeUnqualified();
    if (isImmediateInvocation(Step)) {
      // What it is made from never exists at run time.
      for (Layer &Inner : Result) Inner.Lasts = false;
    } else if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Step)) {
      if (!Top.Value->isPRValue() || Top.Temporary || !IsSameType)
        Add(Layer::Conversion, Temporary->getSubExpr());
      Result.back().Temporary = Temporary;
    } else if ((Cast && Cast->getCastKind() == CK_LValueToRValue) ||
               (Construct && IsSameType &&
                Construct->getConstructor()->isCopyOrMoveConstructor())) {
      Result.back().IsRead = true;
    } else if (isa<CXXOperatorCallExpr>(Step)) {
      Add(Layer::Arrow, Step);
    } else if (Construct || PromotesBitField || isa<CallExpr>(Step)) {
      Add(Layer::Conversion, Step);
    }
  }
  Settle(Consumer);
  return Result;
}

bool Use::isImmediate() const {
  for (const Expr *Step = Outer; Step; Step = stepInside(Step))
    if (isImmediateInvocation(Step)) return true;
  const auto *Cast = dyn_cast<ExplicitCastExpr>(writtenCore(Outer));
  return Cast && Cast->getCastKind() == CK_ConstructorConversion &&
         Use{Places, Instance, Cast->getSubExpr(), Cast}.isImmediate();
}

bool Use::listLasts() const {
  const Expr *Core = writtenCore(Outer);
  const CXXStdInitializerListExpr *List = initializerList(*Core);
  return List && !Places->canEndEarly(*cast<MaterializeTemporaryExpr>(List->getSubExpr()),
                                      List == Core ? Consumer : Core);
}

Usage::Usage(const Definition &Function) : C(Function) {
  collect(C.Body, nullptr, C.Decl);
  if (!C.Decl.isTemplated()) return;
  for (const FunctionDecl *Instance : C.Instances) {
    for (const ParmVarDecl *Parameter : Instance->parameters()) collect(Parameter);
    collect(*writtenBody(*Instance), nullptr, *Instance);
  }
}

ir::TokenRange Usage::rangeOfCore(const Expr &Core) const {
  const auto *Construct = dyn_cast<CXXConstructExpr>(&Core);
  if (!Construct || isa<CXXTemporaryObjectExpr>(Construct)) return C.range(Core.getSourceRange());
  const Expr *List = initializerList(Core);
  return C.range(List ? List->getSourceRange() : Construct->getParenOrBraceRange());
}

void Usage::collect(const VarDecl *Var) {
  if (Var && !Var->getType()->isDependentType() && !Var->getType()->isUndeducedType() &&
      !(Var->getInit() && Var->getInit()->isTypeDependent()))
    Declarations[{C.at(Var->getLocation()), Var->getName()}].push_back(Var);
}

/// One operator of an instantiated fold. It has the range of its operands.
static bool isFoldStep(const Definition &C, const Expr &E) {
  const auto *Builtin = dyn_cast<BinaryOperator>(&E);
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
  return (Builtin || Call) &&
         C.Source.is(C.at(Builtin ? Builtin->getOperatorLoc() : Call->getOperatorLoc()), "...");
}

void Usage::collect(const Stmt &Parent, const Stmt *Consumer, const FunctionDecl &Instance,
                    bool IsResult) {
  IsResult = isa<CoreturnStmt>(Parent) ||
             (IsResult && isa<InitListExpr, CXXFunctionalCastExpr, DesignatedInitExpr>(Parent));
  llvm::SmallVector<const Stmt *, 4> Children(Parent.children());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Parent))
    Children.assign(Lambda->capture_init_begin(), Lambda->capture_init_end());
  if (const auto *Return = dyn_cast<CoreturnStmt>(&Parent)) Children = {returnedValue(*Return)};
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(&Parent))
    Children = {Elvis->getCommon(), Elvis->getFalseExpr()};
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Parent);
      Cast && castOperand(*Cast) != Cast->getSubExpr()) {
    Consumer = Cast->getSubExpr()->IgnoreImplicit();
    Children = {castOperand(*Cast)};
  } else if (!isa<MemberExpr>(Parent) ||
             !isa<CXXMethodDecl>(cast<MemberExpr>(Parent).getMemberDecl())) {
    Consumer = &Parent; // A method's object goes to the call instead.
  }
  if (const auto *Declaration = dyn_cast<DeclStmt>(&Parent))
    for (const Decl *D : Declaration->decls()) collect(dyn_cast<VarDecl>(D));
  if (const auto *Catch = dyn_cast<CXXCatchStmt>(&Parent)) collect(Catch->getExceptionDecl());

  const bool IsKnown = !isa<Expr>(Parent) || !hasDependentPart(cast<Expr>(Parent));
  const ir::TokenRange Whole = isa<Expr>(Parent) && !isFoldStep(C, cast<Expr>(Parent))
                                   ? rangeOfCore(cast<Expr>(Parent))
                                   : ir::TokenRange{};
  for (const Stmt *Child : Children) {
    const auto *Outer = dyn_cast_or_null<Expr>(Child);
    if (Outer) Child = writtenCore(Outer);
    if (!Child) continue;
    if (Outer && IsKnown && !Outer->isTypeDependent() && !isFoldStep(C, *cast<Expr>(Child))) {
      const ir::TokenRange Range = rangeOfCore(*cast<Expr>(Child));
      // Clang adds nodes with the range of a written one, such as the lists of brace elision.
      const bool IsWritten =
          (Range.First != Whole.First || Range.Last != Whole.Last || isa<InitListExpr>(Parent)) &&
          (!isa<InitListExpr>(Child) ||
           (C.Source.is(Range.First, "{") && C.Source.partner(Range.First) == Range.Last));
      if (Range.First != ir::NoToken && IsWritten)
        Uses[{Range.First, Range.Last}].push_back(
            {&C.File.Places, &Instance, Outer, Consumer, IsResult});
    }
    // A conversion takes the value out of the result.
    collect(*Child, Consumer, Instance,
            IsResult && Outer &&
                ASTContext::hasSameUnqualifiedType(Outer->getType(), cast<Expr>(Child)->getType()));
  }
}

llvm::ArrayRef<Use> Usage::of(ir::TokenRange Core) const {
  const auto Found = Core.First == ir::NoToken ? Uses.end() : Uses.find({Core.First, Core.Last});
  if (Found == Uses.end()) return {};
  return Found->second;
}

llvm::ArrayRef<const VarDecl *> Usage::of(const VarDecl &Written) const {
  const auto Found = Declarations.find({C.at(Written.getLocation()), Written.getName()});
  if (Found == Declarations.end()) return {};
  return Found->second;
}

} // namespace movenext
