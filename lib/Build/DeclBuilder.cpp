// Splits a declaration into one Declare statement for each variable.

#include "Analysis/Expressions.h"
#include "Analysis/Types.h"
#include "Builders.h"
#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

namespace movenext {
using namespace clang;
using ir::InitStyle, ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

void DeclBuilder::build(const DeclStmt &Statement, TokenRange Range, TokenIndex ScopeEnd,
                        Statements &Out) {
  const auto IsVariable = [&](const Decl *D) {
    return isa<VarDecl>(D) && Names.Variables.contains(cast<VarDecl>(D));
  };
  if (isa<StaticAssertDecl>(*Statement.decl_begin()))
    return Out.push_back(&C.Fn.addStmt(ir::Stmt::Verbatim, Range, C.Code.text(Range)));
  if (onlyImportsNames(Statement)) return importNames(Statement, Range, ScopeEnd, Out);
  if (llvm::none_of(Statement.decls(), IsVariable)) return moveWhole(Statement, Range, ScopeEnd);

  std::optional<WrittenVariable> Previous;
  for (const Decl *D : Statement.decls()) {
    if (const auto *Tag = dyn_cast<TagDecl>(D)) {
      if (Tag->isThisDeclarationADefinition()) moveTag(*Tag, ScopeEnd);
      continue;
    }
    if (!IsVariable(D))
      return C.File.error(C.at(D->getLocation()),
                          "declare this in a statement of its own, since an await follows it");
    const auto &Var = *cast<VarDecl>(D);
    WrittenVariable Written{&Var, {Range.First, Range.Last - 1}, {}, {}, {}};
    if (Var.getIdentifier() || isa<DecompositionDecl>(Var))
      Written = locateVariable(C, Var, Range, Previous ? &*Previous : nullptr);
    Previous = Written;
    if (isConstant(Var))
      moveConstant(Written, ScopeEnd, Out);
    else if (movesToHolder(Written))
      moveToHolder(Written, Out);
    else
      declare(Written, buildInit(Written), Out);
  }
}

/// The one expression in `(e)` or `{e}`, if the brackets do no more than pass it on.
static const Expr *soleArgument(const VarDecl &Var) {
  const Expr *Core = writtenCore(Var.getInit());
  if (const auto *List = dyn_cast<ParenListExpr>(Core))
    return List->getNumExprs() == 1 && !isa<PackExpansionExpr>(List->getExpr(0)) ? List->getExpr(0)
                                                                                 : nullptr;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Core);
      Construct && !isa<CXXTemporaryObjectExpr>(Construct))
    return Construct->getConstructor()->isCopyOrMoveConstructor() ? Construct->getArg(0) : nullptr;
  const auto *List = dyn_cast<InitListExpr>(Core);
  if (!List)
    return isa<CXXStdInitializerListExpr, CXXParenListInitExpr>(Core) ? nullptr : Var.getInit();
  const bool PassesOn =
      List->getNumInits() == 1 &&
      (List->getType()->isVoidType() || List->getType()->isScalarType() || List->isTransparent());
  return PassesOn ? List->getInit(0) : nullptr;
}

ir::Expr *DeclBuilder::buildInit(WrittenVariable &Written) {
  const VarDecl &Var = *Written.Var;
  if (Written.Style == InitStyle::None) return nullptr;
  if (Var.isStaticLocal()) return &C.Fn.addExpr(C.Code.text(Written.Init), Written.Init);
  if (Written.Style == InitStyle::Copy) {
    const Expr *Init = Var.getInit();
    if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(Init->IgnoreImplicit()))
      Init = Loop->getCommonExpr()->getSourceExpr();
    ir::Expr &Value = Exprs.build(*Init);
    const auto IsArray = [](const VarDecl *Instance) { return Instance->getType()->isArrayType(); };
    if (isa<DecompositionDecl>(Var))
      return llvm::any_of(Uses.of(Var), IsArray)
                 ? &C.Fn.addWrapper(runtime::CopyOfArray + "(", Value, ")")
                 : &Value;
    if (!IsArray(&Var)) return &Value;
    Written.Style = InitStyle::CopyList; // A string literal.
    return &C.Fn.addExpr("{" + Value.written() + "}", Written.Init);
  }

  const bool IsAuto = Var.getTypeSourceInfo()->getType()->getContainedAutoType() &&
                      Written.Style == InitStyle::Direct;
  const bool IsReference = Var.getType()->isReferenceType();
  if (const Expr *Argument = IsAuto || IsReference ? soleArgument(Var) : nullptr) {
    Written.Style = InitStyle::Copy;
    return &Exprs.build(*Argument);
  }
  if (Written.Style == InitStyle::CopyList &&
      Var.getTypeSourceInfo()->getType()->getAs<AutoType>() &&
      Var.getInit()->isInstantiationDependent())
    return &Exprs.buildDeduced(*Var.getInit());
  if (!IsReference) return &Exprs.buildArguments(*Var.getInit(), Written.Init);
  Written.Style = InitStyle::Copy;
  return &Exprs.build(*Var.getInit());
}

void DeclBuilder::buildImplied(const VarDecl &Var, TokenRange Range, Text Init, Statements &Out) {
  WrittenVariable Written = locateVariable(C, Var, Range);
  Written.Style = InitStyle::Copy;
  ir::Expr &Value = C.Fn.addExpr(std::move(Init), Range);
  Value.Under = Branches.Under;
  declare(Written, &Value, Out);
}

void DeclBuilder::buildCaught(const VarDecl &Var, TokenRange Range, ir::Stmt &Catch) {
  ir::Variable &Caught = *Names.Variables.lookup(&Var);
  Catch.Var = &Caught;
  Catch.IsScalar = Var.getType()->isScalarType();
  const bool IsCopy = !Var.getType()->isReferenceType();
  if (Var.getIdentifier() && IsCopy) {
    Statements Declared;
    buildImplied(Var, Range, {}, Declared);
    Catch.Copy = Declared.front();
    Catch.Copy->Code = "[[maybe_unused]] " + Catch.Copy->Code;
  } else if (Var.getIdentifier()) {
    spellType(Caught, locateVariable(C, Var, Range));
  } else if (IsCopy && !Catch.IsScalar) {
    Caught.Name = C.Fn.numbered("copy");
    Caught.Type = C.Code.text(Range);
    describeTypeWords(C.Source, Caught);
    Catch.Copy = &C.Fn.addDeclare(Range, Caught, InitStyle::Copy, {});
  }
  if (Var.getIdentifier()) Catch.Tail = Caught.Type;
}

ir::Variable &DeclBuilder::buildHidden(const VarDecl *Var, StringRef Name, bool IsReference,
                                       ir::Expr &Init, Statements &Out) {
  ir::Variable &Hidden = C.Fn.addVariable(ir::Variable::Local, C.Fn.numbered(Name));
  ir::Stmt &Declare = C.Fn.addDeclare(Init.Range, Hidden, InitStyle::Copy, {});
  Declare.Value = &Init;
  Declare.Code = (IsReference ? "auto&& " : "auto ") + Text::name(Hidden);
  Hidden.Type = IsReference ? "decltype((" + Text::operand(0) + "))&&"
                            : "std::decay_t<decltype(" + Text::operand(0) + ")>";
  Hidden.IsReference = Hidden.IsForwarding = IsReference;
  Hidden.Under = Branches.Under;
  if (Var) describe(Hidden, *Var, Declare);
  Hidden.Escapes = !IsReference || Hidden.Escapes;
  Out.push_back(&Declare);
  return Hidden;
}

void DeclBuilder::declare(const WrittenVariable &Written, ir::Expr *Init, Statements &Out) {
  ir::Variable &Var = *Names.Variables.lookup(Written.Var);
  const auto *Whole = dyn_cast<DecompositionDecl>(Written.Var);
  replaceConstantUses(C, Var, Constants.lookup(Written.Var));
  bool IsUnused = Constants.contains(Written.Var);
  if (Whole) {
    std::vector<StringRef> Parts;
    for (const BindingDecl *Part : Whole->bindings()) Parts.push_back(Part->getName().trim('_'));
    Var.Name = C.Fn.Namer->unique(llvm::join(Parts, "_") + "_whole");
    C.Code.replace(Written.Name, Text::name(Var));
    IsUnused = llvm::none_of(Whole->bindings(), std::mem_fn(&Decl::isReferenced));
  } else if (Var.Name.empty()) {
    Var.Name = C.Fn.numbered("members");
    for (const NameTable::Mention &Member : Names.Mentions[&Var])
      C.Code.edit(Member.Where).Before = Text::use(Var) + ".";
  }

  ir::Stmt &Declare = C.Fn.addStmt(
      ir::Stmt::Declare,
      {Written.Declarator.First == NoToken ? Written.Specifiers.First : Written.Declarator.First,
       Written.Init.Last});
  Declare.Var = &Var;
  Declare.Value = Init;
  Declare.Style = Written.Style;
  const bool IsAdjacent = Written.Specifiers.Last + 1 == Written.Declarator.First;
  Declare.Code =
      (IsUnused ? "[[maybe_unused]] " : "") + C.Code.text(Written.Specifiers) +
      (IsAdjacent ? Text::gap(Written.Declarator.First) : " ") +
      (Written.Declarator.First == NoToken ? Text::name(Var) : C.Code.text(Written.Declarator));
  spellType(Var, Written);
  if (Init && Init->Under &&
      (!ir::isSelfContained(Var) || Written.Var->getType()->isReferenceType()))
    Var.Under = Branches.Under;
  describe(Var, *Written.Var, Declare);
  if (Var.Role == ir::Variable::Static) passStaticToLambdas(Var, *Written.Var);
  Out.push_back(&Declare);
  if (Whole) buildBindings(*Whole, Out);
}

/// Whether a header's variable needs a field that could hold a reference. The second lowering makes
/// fields of variables that no written await follows, and so has to allow for any dependent type.
static bool mayTurnReference(const FunctionContext &C, QualType Type) {
  if (const AutoType *Auto = Type->getAs<AutoType>()) return Auto->isDecltypeAuto();
  return C.HasUnseenDisposals &&
         isa<TemplateTypeParmType, DependentNameType, DecltypeType>(Type.getCanonicalType());
}

void DeclBuilder::describe(ir::Variable &Var, const VarDecl &Written, ir::Stmt &Declare) {
  const bool IsDependent = Written.getType()->isDependentType() ||
                           (Written.getInit() && Written.getInit()->isTypeDependent());
  const llvm::ArrayRef<const VarDecl *> Known =
      IsDependent && C.File.IsHeader ? llvm::ArrayRef<const VarDecl *>() : Uses.of(Written);
  const bool IsDeduced = Written.getTypeSourceInfo() &&
                         Written.getTypeSourceInfo()->getType()->getContainedDeducedType();
  bool IsReference = Written.getType()->isReferenceType(), HasTemporary = Known.empty(),
       IsStrict = Known.empty() && !IsDeduced;
  IsReference |= IsDependent && C.File.IsHeader && Declare.Style == InitStyle::Copy &&
                 Var.Role != ir::Variable::Static && mayTurnReference(C, Written.getType());
  Var.HasDestructor = Known.empty();
  Var.EndsUnaware = Var.IsRelocatable = !Known.empty();
  Var.Escapes |= Known.empty();
  for (const VarDecl *Instance : Known) {
    QualType Stored = Instance->getType();
    IsReference |= Stored->isReferenceType();
    if (const Expr *Init = Instance->getInit()) {
      const auto Layers = Use{&C.File.Places, &C.Decl, Init, nullptr}.layers();
      IsStrict |=
          Layers.size() > 1 && hasExplicitConversion(Layers.front().Value->getType(), Stored);
      Var.HoldsString |= !IsReference && fillsWithString(Stored, Init) &&
                         Stored->isArrayType() == Written.getType()->isArrayType();
      if (Instance->hasLocalStorage() && bindsDefaultTemporary(Init, /*InArgumentsToo=*/false)) {
        Var.Refusal = DefaultTemporaryRefusal;
        Var.HasDestructor = true;
      }
      HasTemporary |= Layers.back().isExtended();
      if (Layers.back().isExtended()) Stored = Layers.back().Temporary->getType();
      Var.Escapes |= !Stored->isReferenceType() && !C.File.Places.isBuiltInPrivate(*Init);
    }
    Var.HasDestructor |= hasDestructor(Stored);
    C.Fn.InvitesWarnings |= Stored->isVectorType();
    Var.IsImmediateOrVector |= hasImmediateConstructor(Stored) || Stored->isVectorType();
    Var.EndsUnaware &= endsUnaware(Stored);
    C.Fn.InvitesWarnings |= C.Fn.IsShared && !isExternallyVisible(Stored->getLinkage());
    Var.IsRelocatable &= Stored->isReferenceType() || isRelocatable(C.File.AST, Stored);
  }
  C.Fn.InvitesWarnings |=
      (IsDeduced || IsReference) && Declare.Value && Declare.Value->InvitesWarnings;
  Var.IsThreadLocal = Written.getTLSKind() != VarDecl::TLS_None;
  if (Written.getType()->isVariablyModifiedType())
    Var.Refusal = "a variable-length array cannot live across an await";
  if (Written.hasAttr<CleanupAttr>()) {
    Var.Refusal = "a variable with the 'cleanup' attribute cannot live across an await";
    Var.HasDestructor = true;
  }

  if (!IsReference) {
    const QualType Type = Written.getType();
    const clang::Type &Element = *Type->getBaseElementTypeUnsafe();
    Var.IsUnusualArray =
        Type->isArrayType() && C.File.AST.getAsArrayType(Type)->getElementType()->isArrayType() &&
        (Element.isAnyCharacterType() || (Declare.Value && !Declare.Value->Pauses &&
                                          lacksDefaultConstructor(C.File.Sema, Element)));
    Var.IsUnusualArray |= Type->isArrayType() && Var.HoldsString;
    const bool IsPlain = Declare.Style == InitStyle::None || Declare.Style == InitStyle::Copy;
    Var.IsAssignable = !IsDependent && IsPlain && Type->isScalarType() && !Type.hasQualifiers();
    if (IsStrict && Declare.Style == InitStyle::Copy && !Var.IsAssignable)
      Declare.Style = InitStyle::StrictCopy;
    return;
  }

  Var.IsReference = true;
  Var.Escapes = Var.MayExtendTemporary = HasTemporary;
  Var.IsUnused = !Written.isUsed();
  C.Fn.NeedsCheckedInstantiations |=
      C.File.IsHeader && IsDependent &&
      llvm::any_of(Declare.Value->Operands, std::mem_fn(&ir::Expr::MakesTemporary)) &&
      isa<MemberExpr, CXXDependentScopeMemberExpr, ArraySubscriptExpr, ExplicitCastExpr,
          AbstractConditionalOperator>(writtenCore(Written.getInit()));
}

void DeclBuilder::buildBindings(const DecompositionDecl &Whole, Statements &Out) {
  ir::Variable &Hidden = *Names.Variables.lookup(&Whole);
  const QualType Type = Whole.getType().getNonReferenceType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  for (const auto &[Index, Part] : llvm::enumerate(Whole.bindings())) {
    ir::Variable &Var = *Names.Variables.lookup(Part);
    const std::string Number = std::to_string(Index);
    const Text Arguments = "<" + Number + ", " + std::to_string(Whole.bindings().size()) + ", " +
                           Text::typeOf(Hidden) + ">";
    const auto *Member = dyn_cast_or_null<MemberExpr>(Part->getBinding());
    Hidden.Escapes |= Var.Escapes;
    Var.Under = Hidden.Under;
    Var.Type = runtime::ElementT + Arguments;
    if (Member) {
      Var.Meaning = Text::use(Hidden) + "." + Member->getMemberDecl()->getName();
      Var.Type = Member->getMemberDecl()->getType()->isReferenceType()
                     ? "decltype(" + Var.Meaning + ")"
                     : "std::remove_reference_t<decltype((" + Var.Meaning + "))>";
    } else if (Type->isArrayType()) {
      Var.Meaning = Text::use(Hidden) + "[" + Number + "]";
    } else if (Class && isInStd(*Class) && Class->getName() == "pair") {
      Var.Meaning = Text::use(Hidden) + (Index ? ".second" : ".first");
    }
    if (!Var.Meaning.empty()) {
      Var.Role = ir::Variable::Binding;
      continue;
    }

    // `get` runs once, here, and may return a value that the name then keeps alive.
    const Text Value = runtime::Element + Arguments + "(" + Text::use(Hidden) + ")";
    ir::Stmt &Declare = C.Fn.addDeclare({Var.Where, Var.Where}, Var, InitStyle::Copy, Value);
    Declare.Code = "[[maybe_unused]] auto&& " + Text::name(Var);
    Var.IsReference = Var.IsForwarding = true;
    Var.HasDestructor = !Class || !isInStd(*Class);
    Var.Escapes = Hidden.Escapes = true;
    Out.push_back(&Declare);
  }
}

} // namespace movenext
