// Types, constants and using-declarations that an await follows move to the prologue, where fields
// can see them. That widens their scope to the whole function, so a name may have to change.

#include "Builders.h"
#include "Types.h"

namespace movenext {
using namespace clang;
using ir::MovedDeclaration, ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

static bool isUsedOutside(FunctionContext &C, StringRef Name, TokenRange Scope) {
  return llvm::any_of(C.Identifiers[Name],
                      [&](TokenIndex Index) { return !Scope.contains(Index); });
}

std::string DeclBuilder::claimName(const NamedDecl &D, TokenRange Scope) {
  const StringRef Name = D.getName();
  if (!isUsedOutside(C, Name, Scope) && !ir::isMachineMember(Name)) return Name.str();
  // Renaming whatever else has the name in this scope too does no harm, except to a variable or
  // member.
  const std::string Renamed = C.Fn.Namer->unique(Name);
  for (const TokenIndex Index : C.Identifiers[Name]) {
    if (!Scope.contains(Index)) continue;
    const Text Current = C.Code.text({Index, Index});
    const enum ir::Piece::Kind Kind = Current.Pieces.front().Kind;
    if (Current.Pieces.size() == 1 && (Kind == ir::Piece::Token || Kind == ir::Piece::Literal))
      C.Code.edit(Index).Instead = Renamed;
  }
  for (const TokenIndex Index : C.EnumeratorUses.lookup(dyn_cast<ValueDecl>(&D)))
    C.Code.edit(Index).Instead = Renamed;
  return Renamed;
}

/// Whether the expression is made of constants, whatever the template's arguments are.
static bool isAlwaysConstant(const ASTContext &AST, const Stmt *S) {
  if (isa<UnaryExprOrTypeTraitExpr, SizeOfPackExpr>(S)) return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
    if (!Var) return isa<NonTypeTemplateParmDecl, EnumConstantDecl>(Name->getDecl());
    return Var->isConstexpr() ||
           (Var->mightBeUsableInConstantExpressions(AST) && !Var->getType()->isReferenceType() &&
            Var->getInit() && Var->getInit()->getEndLoc() < Name->getLocation() &&
            isAlwaysConstant(AST, Var->getInit()));
  }
  return isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr, ParenExpr, CastExpr,
             BinaryOperator, UnaryOperator, ConditionalOperator>(S) &&
         llvm::all_of(S->children(), [&](const Stmt *Part) { return isAlwaysConstant(AST, Part); });
}

bool DeclBuilder::isConstant(const VarDecl &Var) const {
  if (isa<DecompositionDecl>(Var) || !Var.getIdentifier()) return false;
  if (Var.isConstexpr()) return true;
  const llvm::ArrayRef<const VarDecl *> Known = Uses.of(Var);
  return !Known.empty() && llvm::all_of(Known, [&](const VarDecl *Instance) {
    const Expr *Init = Instance->getInit();
    // The template's own declaration has no value yet, so its instantiations decide if they can.
    if (!Instance->isStaticLocal() && Init && Init->isValueDependent())
      return Instance->mightBeUsableInConstantExpressions(C.File.AST) &&
             Instance->getType()->isIntegralOrEnumerationType() &&
             ((!C.isOpen() && Known.size() > 1) || isAlwaysConstant(C.File.AST, Init));
    if (!Instance->isStaticLocal())
      return Instance->getType()->isIntegralOrEnumerationType() &&
             Instance->isUsableInConstantExpressions(C.File.AST);
    if (C.Fn.IsInstantiatedTwice && !Instance->getType().isConstant(C.File.AST)) return false;
    // Nobody can tell when such a static is initialised.
    return !C.Under && !hasDestructor(Instance->getType()) &&
           (!Init ||
            (!Init->isValueDependent() &&
             Init->isConstantInitializer(C.File.AST, Instance->getType()->isReferenceType())));
  });
}

void DeclBuilder::moveConstant(const Declarator &Written, TokenIndex ScopeEnd, Statements &Out) {
  const VarDecl &Declared = *Written.Var;
  ir::Variable &Var = *C.Variables.lookup(&Declared);
  C.MovedVariables.insert(&Var);
  Var.Role = ir::Variable::Binding;
  const bool MustRename =
      isUsedOutside(C, Var.Name, {Var.Where, ScopeEnd}) || ir::isMachineMember(Var.Name);
  const std::string Name = MustRename ? C.Fn.Namer->unique(Var.Name) : Var.Name;
  const auto Restore = [&](TokenIndex Index) {
    C.Code.edit(Index).Instead = MustRename ? Text(Name) : Text::token(Index);
  };
  Restore(Var.Where);
  for (const FunctionContext::Mention &Use : C.Mentions[&Var]) {
    Restore(Use.Where);
    if (Use.IsTypeOnly) C.Code.undo(Use.Where - 2);
  }
  // A lambda cannot capture a static variable, but it can make a copy.
  for (const LambdaExpr *Lambda : C.PlainLambdas)
    for (const LambdaCapture &Capture : Lambda->explicit_captures())
      if (Capture.capturesVariable() && Capture.getCapturedVar() == &Declared)
        C.Code.edit(C.at(Capture.getLocation())).Before = Name + " = ";

  const bool HasEquals =
      Written.Style == ir::InitStyle::Copy || Written.Style == ir::InitStyle::CopyList;
  Text Value = C.Code.text(Written.Init);
  // `std::size(array)` is a constant in the body, but the prologue has no array to name.
  const auto Used = C.MentionsByToken.lower_bound(Written.Init.First);
  const bool UsesVariable =
      llvm::any_of(llvm::make_range(Used, C.MentionsByToken.upper_bound(Written.Init.Last)),
                   [&](const auto &Entry) { return !C.MovedVariables.contains(Entry.second); });
  if (UsesVariable && HasEquals && !Declared.getInit()->isValueDependent() &&
      Declared.getType()->isIntegerType() && Declared.evaluateValue())
    Value = "static_cast<" +
            Declared.getType().getCanonicalType().getUnqualifiedType().getAsString(
                C.File.AST.getPrintingPolicy()) +
            ">(" + llvm::toString(Declared.evaluateValue()->getInt(), 10) + ")";

  const Text Code = C.Code.text(Written.Specifiers) + " " + C.Code.text(Written.Rest) +
                    (HasEquals ? " = " : "") + Value + ";";
  const Expr *Init = Declared.getInit();
  const bool IsDependent =
      Declared.getType()->isDependentType() || (Init && Init->isInstantiationDependent());
  const bool StaysLocal = IsDependent && C.Under; // In a probe, which returns its value.
  const Text Static = (Declared.isStaticLocal() ? "" : "static ") + Code;
  const char *Attribute = C.Fn.IsInstantiatedTwice ? "[[maybe_unused]] " : "";
  C.Fn.Moved.push_back({MovedDeclaration::Constant, Attribute + (StaysLocal ? Code : Static), Name,
                        StaysLocal ? C.Under : nullptr});
  // A second closure would have a type of its own.
  const auto IsClosure = [](const ir::Piece &Part) { return Part.Kind == ir::Piece::Closure; };
  if (!C.Fn.IsInstantiatedTwice || llvm::any_of(Code.Pieces, IsClosure)) return;
  C.Fn.InvitesWarnings = true;
  Out.push_back(&C.Fn.addStmt(ir::Stmt::Verbatim, Written.Rest, Attribute + Static));
}

void DeclBuilder::moveTag(const TagDecl &Tag, TokenIndex ScopeEnd) {
  const TokenRange Range = C.range(Tag.getSourceRange());
  std::string Name =
      Tag.getIdentifier() ? claimName(Tag, {Range.First, ScopeEnd}) : C.Fn.numbered("unnamed");
  if (!Tag.getIdentifier()) {
    const auto *Enum = dyn_cast<EnumDecl>(&Tag);
    const TypeSourceInfo *Base = Enum ? Enum->getIntegerTypeSourceInfo() : nullptr;
    C.Code
        .edit(Base ? C.at(Base->getTypeLoc().getBeginLoc()) - 1
                   : C.at(Tag.getBraceRange().getBegin()))
        .Before = " " + Name + " ";
  }
  if (const auto *Enum = dyn_cast<EnumDecl>(&Tag); Enum && !Enum->isScoped())
    for (const EnumConstantDecl *Enumerator : Enum->enumerators())
      claimName(*Enumerator, {Range.First, ScopeEnd});
  C.Fn.Moved.push_back({MovedDeclaration::Type, C.Code.text(Range) + ";", Name,
                        isa<EnumDecl>(Tag) ? nullptr : C.Under});
  C.Code.replace(Range, Name);
}

/// A name that is declared elsewhere cannot change, so it must mean nothing else in the function.
static void checkScope(FunctionContext &C, const NamedDecl &Named, TokenRange Scope) {
  const auto *Using = dyn_cast<UsingDecl>(&Named);
  const auto MeansAnother = [&](TokenIndex Index) {
    if (Index < C.Fn.BodyRange.First || Scope.contains(Index) || Index == C.at(Named.getLocation()))
      return false;
    const auto Call = llvm::find_if(
        C.FunctionUses, [&](const DeclRefExpr *Use) { return C.at(Use->getLocation()) == Index; });
    return !Using || Call == C.FunctionUses.end() ||
           llvm::none_of(Using->shadows(), [&](const UsingShadowDecl *Shadow) {
             return declaresSameEntity(Shadow->getUnderlyingDecl(),
                                       (*Call)->getFoundDecl()->getUnderlyingDecl());
           });
  };
  if (llvm::any_of(C.Identifiers[Named.getName()], MeansAnother))
    C.File.error(Scope.First, "'" + Named.getName() +
                                  "' is also used outside the scope of this declaration, which an "
                                  "await follows; move the declaration to the top of the function, "
                                  "or qualify the name");
}

void DeclBuilder::moveWhole(const DeclStmt &Statement, TokenRange Range, TokenIndex ScopeEnd) {
  const TokenRange Scope = {Range.First, ScopeEnd};
  MovedDeclaration Moved;
  for (const Decl *D : Statement.decls()) {
    if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(D)) {
      for (const DeclRefExpr *Use : C.FunctionUses) {
        const auto Rivals =
            Directive->getNominatedNamespace()->lookup(Use->getDecl()->getDeclName());
        const auto IsSame = [&](const NamedDecl *Rival) {
          return declaresSameEntity(Rival->getUnderlyingDecl()->getAsFunction(),
                                    Use->getFoundDecl()->getUnderlyingDecl()->getAsFunction());
        };
        if (!Scope.contains(C.at(Use->getLocation())) && Use->getDecl()->getIdentifier() &&
            !Rivals.empty() && llvm::none_of(Rivals, IsSame))
          C.File.error(
              Range.First,
              "this directive would change the meaning of '" + Use->getDecl()->getName() +
                  "' outside its scope; move it to the top of the function, or qualify the names");
      }
      continue;
    }
    if (const auto *Using = dyn_cast<UsingEnumDecl>(D)) {
      for (const EnumConstantDecl *Enumerator : Using->getEnumDecl()->enumerators())
        checkScope(C, *Enumerator, Scope);
      continue;
    }
    const auto *Named = dyn_cast<NamedDecl>(D);
    if (const auto *Enum = dyn_cast<EnumDecl>(D); Enum && !Enum->isScoped())
      for (const EnumConstantDecl *Enumerator : Enum->enumerators()) claimName(*Enumerator, Scope);
    if (!Named || !Named->getIdentifier()) continue;
    if (isa<TypeDecl, NamespaceAliasDecl>(Named) && !isa<UnresolvedUsingTypenameDecl>(Named)) {
      Moved.Name = claimName(*Named, Scope);
      const auto *Alias = dyn_cast<TypedefNameDecl>(Named);
      const bool MayBeIllFormed = Alias ? Alias->getUnderlyingType()->isInstantiationDependentType()
                                        : isa<RecordDecl>(Named);
      if (MayBeIllFormed && Statement.isSingleDecl())
        Moved = {MovedDeclaration::Type, {}, Moved.Name, C.Under};
    } else {
      checkScope(C, *Named, Scope);
    }
  }
  Moved.Code = C.Code.text(Range);
  C.Fn.Moved.push_back(std::move(Moved));
}

/// A lambda may move to the prologue, which cannot see a static that is declared in the body.
void DeclBuilder::passStaticToLambdas(ir::Variable &Var, const VarDecl &Written) {
  for (const LambdaExpr *Lambda : C.PlainLambdas) {
    const TokenRange List = C.range(Lambda->getIntroducerRange()),
                     Body = C.range(Lambda->getBody()->getSourceRange());
    if (llvm::none_of(C.Mentions[&Var], [&](const FunctionContext::Mention &Use) {
          return Body.contains(Use.Where);
        }))
      continue;
    if (Written.getTLSKind() != VarDecl::TLS_None) {
      Var.Refusal = "a lambda that an await depends on cannot use this thread_local variable; "
                    "declare it outside the function";
      continue;
    }
    if (Lambda->getCaptureDefault() == LCD_ByRef) continue;
    Text &Captures = C.Code.edit(List.Last).Before;
    Captures += (List.Last == List.First + 1 && Captures.empty() ? "&" : ", &") + Var.Name + " = " +
                Var.Name;
  }
}

} // namespace movenext
