#include "Usage.h"

#include "Types.h"

namespace movenext {
using namespace clang;

static bool isImplicitConstruction(const CXXConstructExpr &Construct) {
  return !isa<CXXTemporaryObjectExpr>(Construct) && !Construct.isListInitialization() &&
         Construct.getParenOrBraceRange().isInvalid() && Construct.getNumArgs() > 0 &&
         !isa<CXXDefaultArgExpr>(Construct.getArg(0));
}

const Expr *stepInside(const Expr *E) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E)) return Cast->getSubExpr();
  if (const auto *Paren = dyn_cast<ParenExpr>(E)) return Paren->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E)) return Full->getSubExpr();
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) return Temporary->getSubExpr();
  if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(E)) return Bind->getSubExpr();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return isImplicitConstruction(*Construct) ? Construct->getArg(0) : nullptr;
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E))
    return Operator->getOperator() == OO_Arrow ? Operator->getArg(0) : nullptr;
  const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
  const auto *Member = Call ? dyn_cast<MemberExpr>(Call->getCallee()) : nullptr;
  if (!Member || !isa<CXXConversionDecl>(Member->getMemberDecl())) return nullptr;
  return Member->getMemberLoc().isInvalid() ? Member->getBase() : nullptr;
}

const Expr *writtenCore(const Expr *E) {
  while (const Expr *Inner = stepInside(E)) E = Inner;
  return E;
}

const Expr *returnedValue(const Stmt &Statement) {
  if (const auto *Plain = dyn_cast<ReturnStmt>(&Statement)) return Plain->getRetValue();
  const auto *Async = dyn_cast<CoreturnStmt>(&Statement);
  if (!Async) return nullptr;
  const Expr *Store = Async->getPromiseCall();
  const auto *Call = Store ? dyn_cast<CXXMemberCallExpr>(Store->IgnoreImplicit()) : nullptr;
  return Call && Call->getNumArgs() ? Call->getArg(0) : Async->getOperand();
}

llvm::SmallVector<const Expr *, 4> defaultArgumentsOf(const Expr &Call) {
  llvm::SmallVector<const Expr *, 4> Found;
  for (const Stmt *Child : Call.children())
    if (const auto *Default = dyn_cast_or_null<CXXDefaultArgExpr>(Child))
      Found.push_back(Default->getExpr());
  return Found;
}

const Expr *castOperand(const ExplicitCastExpr &Cast) {
  const Expr *Operand = Cast.getSubExpr();
  if (Cast.getCastKind() != CK_ConstructorConversion) return Operand;
  const auto *Construct = dyn_cast<CXXConstructExpr>(Operand->IgnoreImplicit());
  return Construct && !Construct->isListInitialization() && Construct->getNumArgs()
             ? Construct->getArg(0)
             : Operand;
}

const CXXStdInitializerListExpr *initializerList(const Expr &Core) {
  const auto *Construct = dyn_cast<CXXConstructExpr>(&Core);
  const bool IsBuiltFromList = Construct && !isa<CXXTemporaryObjectExpr>(Construct) &&
                               Construct->isStdInitListInitialization();
  return dyn_cast<CXXStdInitializerListExpr>(
      IsBuiltFromList ? Construct->getArg(0)->IgnoreImplicit() : &Core);
}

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

Usage::Usage(FunctionContext &Context) : C(Context) {
  collect(C.Body, nullptr, C.Decl);
  if (C.Decl.isTemplated())
    for (const FunctionDecl *Instance : C.Instances)
      collect(*writtenBody(*Instance), nullptr, *Instance);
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

bool hasDependentPart(const Expr &E) {
  return E.isTypeDependent() || llvm::any_of(E.children(), [](const Stmt *Child) {
           return isa_and_nonnull<Expr>(Child) && cast<Expr>(Child)->isTypeDependent();
         });
}

/// One operator of an instantiated fold. It has the range of its operands.
static bool isFoldStep(const FunctionContext &C, const Expr &E) {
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
