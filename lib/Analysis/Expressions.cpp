#include "Expressions.h"

#include "StandardLibrary.h"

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

bool fillsWithString(QualType Type, const Expr *Init) {
  if (!Init) return false;
  Init = writtenCore(Init);
  const auto *List = dyn_cast<InitListExpr>(Init);
  if (!List) return Type->isArrayType() && isa<StringLiteral>(Init->IgnoreParens());
  if (!List->isSemanticForm()) List = List->getSemanticForm();
  return llvm::any_of(List->inits(), [](const Expr *Part) {
    return Part && fillsWithString(Part->getType(), Part);
  });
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

bool bindsDefaultTemporary(const Stmt *Part, bool InArgumentsToo) {
  if (!Part || isa<LambdaExpr>(Part)) return false;
  if (!InArgumentsToo && isa<CallExpr, CXXConstructExpr>(Part)) return false;
  const auto Binds = [&](const Stmt *Inner) {
    return bindsDefaultTemporary(Inner, InArgumentsToo);
  };
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Part)) {
    const QualType Type = Default->getField()->getType();
    const bool Refers = Type->isReferenceType() || isStdClass(Type, {"initializer_list"});
    const Expr *Value = Default->getExpr();
    return Refers ? containsNode<MaterializeTemporaryExpr>(Value) : Binds(Value);
  }
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Part)) return Binds(Default->getExpr());
  const auto *List = dyn_cast<InitListExpr>(Part);
  return (List && Binds(List->getArrayFiller())) || llvm::any_of(Part->children(), Binds);
}

const CXXStdInitializerListExpr *initializerList(const Expr &Core) {
  const auto *Construct = dyn_cast<CXXConstructExpr>(&Core);
  const bool IsBuiltFromList = Construct && !isa<CXXTemporaryObjectExpr>(Construct) &&
                               Construct->isStdInitListInitialization();
  return dyn_cast<CXXStdInitializerListExpr>(
      IsBuiltFromList ? Construct->getArg(0)->IgnoreImplicit() : &Core);
}

bool hasDependentPart(const Expr &E) {
  return E.isTypeDependent() || llvm::any_of(E.children(), [](const Stmt *Child) {
           return isa_and_nonnull<Expr>(Child) && cast<Expr>(Child)->isTypeDependent();
         });
}

Operands operandsOf(const Expr &Core) {
  Operands Result;
  const auto Add = [&](auto &&Children) {
    for (const Stmt *Child : Children) {
      const auto *Operand = dyn_cast_or_null<Expr>(Child);
      if (!Operand ||
          isa<CXXDefaultArgExpr, CXXDefaultInitExpr, ImplicitValueInitExpr, OpaqueValueExpr>(
              Operand))
        continue;
      const auto *This = dyn_cast<CXXThisExpr>(Operand->IgnoreImpCasts());
      if (!This || !This->isImplicit()) Result.push_back(Operand);
    }
  };
  const auto *Typeid = dyn_cast<CXXTypeidExpr>(&Core);
  const auto *Member = dyn_cast<MemberExpr>(&Core);
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr, UserDefinedLiteral,
          PredefinedExpr, SubstNonTypeTemplateParmExpr, GenericSelectionExpr, OffsetOfExpr>(Core) ||
      (Typeid && !Typeid->isPotentiallyEvaluated()) || (Member && Member->isImplicitAccess()))
    return Result;
  if (const CXXStdInitializerListExpr *List = initializerList(Core))
    return operandsOf(*List->getSubExpr()->IgnoreImplicit());
  if (const auto *List = dyn_cast<InitListExpr>(&Core))
    Add((List->getSyntacticForm() ? List->getSyntacticForm() : List)->inits());
  else if (const auto *List = dyn_cast<CXXParenListInitExpr>(&Core))
    Add(List->getUserSpecifiedInitExprs());
  else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Core))
    Add(llvm::drop_end(Operator->arguments(), Operator->getNumArgs() == 2 &&
                                                  llvm::is_contained({OO_PlusPlus, OO_MinusMinus},
                                                                     Operator->getOperator())));
  else if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&Core))
    Result = {Rewritten->getLHS(), Rewritten->getRHS()};
  else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Core))
    Result = {castOperand(*Cast)};
  else if (const auto *Designated = dyn_cast<DesignatedInitExpr>(&Core))
    Result = {Designated->getInit()};
  else if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(&Core))
    Result = {Elvis->getCommon(), Elvis->getFalseExpr()};
  else if (const auto *New = dyn_cast<CXXNewExpr>(&Core)) {
    Add(New->placement_arguments());
    if (const Expr *Size = New->getArraySize().value_or(nullptr);
        Size && !isa<IntegerLiteral>(Size->IgnoreImpCasts()))
      Result.push_back(Size);
    if (const Expr *Init = New->getInitializer()) {
      const Expr *Inner = writtenCore(Init);
      const bool HasArguments =
          isa<InitListExpr, ParenListExpr, CXXParenListInitExpr>(Inner) ||
          (isa<CXXConstructExpr>(Inner) && !isa<CXXTemporaryObjectExpr>(Inner));
      if (HasArguments)
        Result.append(operandsOf(*Inner));
      else
        Add(Operands{Init});
    }
  } else {
    Add(Core.children());
  }
  return Result;
}

bool isEmit(const Expr &Operand) {
  const auto *Call = dyn_cast<CallExpr>(writtenCore(&Operand));
  const NamedDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (const auto *Lookup = Call ? dyn_cast<UnresolvedLookupExpr>(Call->getCallee()) : nullptr;
      Lookup && Lookup->getNumDecls())
    Callee = Lookup->decls_begin()->getUnderlyingDecl();
  const std::string Name = Callee ? Callee->getQualifiedNameAsString() : "";
  return Name == "movenext::emit" || Name == "movenext::yield_return";
}

} // namespace movenext
