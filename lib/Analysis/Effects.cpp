#include "Effects.h"

#include "StandardLibrary.h"

namespace movenext {
using namespace clang;

/// The kinds that only compute a value from their operands, whatever those are.
static bool onlyComputes(const Stmt &S) {
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral, CXXBoolLiteralExpr,
             CXXNullPtrLiteralExpr, GNUNullExpr, PredefinedExpr, SourceLocExpr, ParenExpr, FullExpr,
             MaterializeTemporaryExpr, AbstractConditionalOperator, OpaqueValueExpr, InitListExpr,
             DesignatedInitExpr, ParenListExpr, CXXParenListInitExpr, CXXStdInitializerListExpr,
             ImplicitValueInitExpr, CXXScalarValueInitExpr, UnaryExprOrTypeTraitExpr, OffsetOfExpr,
             SizeOfPackExpr, CXXNoexceptExpr, TypeTraitExpr, RequiresExpr,
             ConceptSpecializationExpr, SubstNonTypeTemplateParmExpr, CXXThisExpr>(S);
}

bool hasOwnEffects(const Expr &Core) {
  if (isa<DeclRefExpr, OverloadExpr, DependentScopeDeclRefExpr, CXXDependentScopeMemberExpr,
          CXXThisExpr>(Core))
    return false;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Core))
    return !Construct->getConstructor()->isTrivial();
  if (const auto *Call = dyn_cast<CallExpr>(&Core)) return !Call->isCallToStdMove();
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Core))
    return Lambda->HasSideEffects(Lambda->getLambdaClass()->getASTContext());
  if (Core.isTypeDependent()) return true;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Core)) return Unary->isIncrementDecrementOp();
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Core)) return Binary->isAssignmentOp();
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Core))
    return isa<CXXDynamicCastExpr>(Cast) || !Core.getType()->isScalarType() ||
           Cast->getConversionFunction();
  // The members that braces leave out may have defaults and constructors.
  if (const auto *List = dyn_cast<InitListExpr>(&Core)) {
    const auto IsTimely = [](const Expr *Element) {
      return isa_and_nonnull<CXXDefaultInitExpr, CXXConstructExpr>(Element) &&
             !isTimeless(*Element);
    };
    return llvm::any_of(List->inits(), IsTimely) || IsTimely(List->getArrayFiller());
  }
  return !onlyComputes(Core) && !isa<MemberExpr, ArraySubscriptExpr>(Core);
}

static bool keepsToItself(const Stmt *S, unsigned Depth);

static bool runsUnseen(const CXXConstructorDecl &Constructor, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  const bool IsEmptyStd = isInStd(Constructor) && Constructor.getNumParams() == 0 &&
                          !isStdClass(Constructor.getFunctionObjectParameterType(),
                                      {"array", "pair", "tuple", "variant"});
  if (Constructor.isTrivial() || IsEmptyStd || takesPlainData(Constructor)) return true;
  const auto *Definition = cast_or_null<CXXConstructorDecl>(Constructor.getDefinition());
  return Definition && Definition->getBody() && Depth < MaxDepth &&
         keepsToItself(Definition->getBody(), Depth + 1) &&
         llvm::all_of(
             Definition->inits(),
             [&](const CXXCtorInitializer *Init) {
               return keepsToItself(Init->getInit(), Depth + 1);
             });
}

/// Whether the code touches only constants, its own variables and the members of `this`.
static bool keepsToItself(const Stmt *S, unsigned Depth) {
  if (!S) return true;
  const auto Keeps = [&](const Stmt *Part) { return keepsToItself(Part, Depth); };
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S)) return Keeps(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S)) return Keeps(Default->getExpr());
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    return Callee && Callee->isConstexpr() && !Call->isValueDependent() &&
           Call->isCXX11ConstantExpr(Callee->getASTContext());
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
    return Name->isNonOdrUse() || isa<EnumConstantDecl, FunctionDecl>(Name->getDecl()) ||
           (Var && (Var->isConstexpr() || Var->hasLocalStorage()) &&
            !Var->getType()->isReferenceType());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return isa<FieldDecl>(Member->getMemberDecl()) &&
           !Member->getMemberDecl()->getType()->isReferenceType() &&
           (Member->isArrow() ? isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
                              : Keeps(Member->getBase()));

  bool IsHarmless = onlyComputes(*S) || isa<CompoundStmt, NullStmt, IfStmt, ForStmt>(S);
  if (const auto *Unary = dyn_cast<UnaryOperator>(S)) IsHarmless = Unary->getOpcode() != UO_Deref;
  if (const auto *Binary = dyn_cast<BinaryOperator>(S)) IsHarmless = !Binary->isPtrMemOp();
  if (isa<CastExpr>(S)) IsHarmless = !isa<CXXDynamicCastExpr>(S);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
    IsHarmless = Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(S))
    IsHarmless = endsQuietly(Bound->getType());
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    IsHarmless = llvm::all_of(Declaration->decls(), [](const Decl *D) {
      const auto *Var = dyn_cast<VarDecl>(D);
      return Var && Var->hasLocalStorage() && Var->getType()->isScalarType();
    });
  if (const auto *List = dyn_cast<InitListExpr>(S)) IsHarmless = Keeps(List->getArrayFiller());
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    // A standard constructor reads through its pointers.
    const auto PointsElsewhere = [](const Expr *Argument) {
      return Argument->getType()->isPointerType() &&
             !isa<StringLiteral>(Argument->IgnoreParenImpCasts());
    };
    IsHarmless = runsUnseen(*Construct->getConstructor(), Depth) &&
                 !(isInStd(*Construct->getConstructor()) &&
                   llvm::any_of(Construct->arguments(), PointsElsewhere));
  }
  return IsHarmless && llvm::all_of(S->children(), Keeps);
}

bool isTimeless(const Expr &Initializer) { return keepsToItself(&Initializer, 0); }

bool skipsTimelyMember(const Expr &Braces) {
  const auto *List = dyn_cast<InitListExpr>(&Braces);
  const RecordDecl *Class = Braces.getType()->getAsRecordDecl();
  if (!List || !Class || Class->isUnion() || !List->getSyntacticForm()) return false;
  unsigned Next = 0;
  for (const Expr *Written : List->getSyntacticForm()->inits()) {
    const auto *Designated = dyn_cast<DesignatedInitExpr>(Written);
    const FieldDecl *Field = Designated && Designated->getDesignator(0)->isFieldDesignator()
                                 ? Designated->getDesignator(0)->getFieldDecl()
                                 : nullptr;
    if (!Field) {
      ++Next;
      continue;
    }
    // The list has an entry for each base, and none for padding.
    unsigned Index = cast<CXXRecordDecl>(Class)->getNumBases();
    for (const FieldDecl *Earlier : Class->fields())
      Index += Earlier->getFieldIndex() < Field->getFieldIndex() && !Earlier->isUnnamedBitField();
    for (; Next < Index; ++Next)
      if (!isTimeless(*List->getInit(Next))) return true;
    Next = Index + 1;
  }
  return false;
}

bool isBuiltUnseen(const Expr &Value) {
  const Expr *Core = Value.IgnoreImplicit();
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Core))
    Core = Cast->getSubExpr()->IgnoreImplicit();
  if (Value.getType().isDestructedType()) return false;
  const auto IsUnseen = [](const Expr *Element) {
    if (isa_and_nonnull<CXXDefaultInitExpr, CXXDefaultArgExpr>(Element))
      return isTimeless(*Element);
    return !Element || isa<ImplicitValueInitExpr>(Element) || Element->getType()->isScalarType() ||
           isBuiltUnseen(*Element);
  };
  if (const auto *List = dyn_cast<InitListExpr>(Core))
    return llvm::all_of(List->inits(), IsUnseen) && IsUnseen(List->getArrayFiller());
  const auto *Construct = dyn_cast<CXXConstructExpr>(Core);
  return Construct && !isInStd(*Construct->getConstructor()) &&
         runsUnseen(*Construct->getConstructor(), 0) &&
         llvm::all_of(Construct->arguments(), [](const Expr *Argument) {
           return !isa<CXXDefaultArgExpr>(Argument) || isTimeless(*Argument);
         });
}

} // namespace movenext
