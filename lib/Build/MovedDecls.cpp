// Types, constants and using-declarations that an await follows move to the prologue, where fields
// can see them. That widens their scope to the whole function, so a name may have to change.

#include "Analysis/Types.h"
#include "Builders.h"

namespace movenext {
using namespace clang;
using ir::MovedDeclaration, ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

bool DeclBuilder::isUsedOutside(StringRef Name, TokenRange Scope) const {
  return llvm::any_of(Names.Identifiers[Name],
                      [&](TokenIndex Index) { return !Scope.contains(Index); });
}

std::string DeclBuilder::claimName(const NamedDecl &D, TokenRange Scope) {
  const StringRef Name = D.getName();
  if (!isUsedOutside(Name, Scope) && !ir::isMachineMember(Name)) return Name.str();
  // Renaming whatever else has the name in this scope too does no harm, except to a variable or
  // member.
  const std::string Renamed = C.Fn.Namer->unique(Name);
  for (const TokenIndex Index : Names.Identifiers[Name]) {
    if (!Scope.contains(Index)) continue;
    const Text Current = C.Code.text({Index, Index});
    const enum ir::Piece::Kind Kind = Current.Pieces.front().Kind;
    if (Current.Pieces.size() == 1 && (Kind == ir::Piece::Token || Kind == ir::Piece::Literal))
      C.Code.edit(Index).Instead = Renamed;
  }
  for (const TokenIndex Index : Names.EnumeratorUses.lookup(dyn_cast<ValueDecl>(&D)))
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

/// Whether the tokens name no variable but `Declared` that the prologue lacks.
bool DeclBuilder::needsNoVariable(TokenRange Range, const VarDecl &Declared) const {
  return llvm::all_of(Names.mentionsIn(Range), [&](const ir::Variable *Var) {
    return Var == Names.Variables.lookup(&Declared) || MovedVariables.contains(Var);
  });
}

bool DeclBuilder::isConstant(const VarDecl &Var) const {
  if (isa<DecompositionDecl>(Var) || !Var.getIdentifier()) return false;
  if (Var.isConstexpr()) return true;
  // No other closure could stand in for this one in a constant expression.
  const auto *Lambda = Var.getInit() ? dyn_cast<LambdaExpr>(writtenCore(Var.getInit())) : nullptr;
  if (Lambda && Constants.contains(&Var) && Lambda->capture_size() == 0 &&
      needsNoVariable(C.range(Lambda->getSourceRange()), Var) &&
      Var.getTypeSourceInfo()->getType()->getAs<AutoType>())
    return true;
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
    // There the body may have to define it again.
    if (C.Fn.IsInstantiatedTwice && !Instance->getType().isConstant(C.File.AST)) return false;
    // Nobody can tell when such a static is initialised.
    return !Branches.Under && !hasDestructor(Instance->getType()) &&
           (!Init ||
            (!Init->isValueDependent() &&
             Init->isConstantInitializer(C.File.AST, Instance->getType()->isReferenceType())));
  });
}

/// The declaration of this variable alone.
static Text definitionOf(FunctionContext &C, const WrittenVariable &Written) {
  const bool HasEquals =
      Written.Style == ir::InitStyle::Copy || Written.Style == ir::InitStyle::CopyList;
  return C.Code.text(Written.Specifiers) + " " + C.Code.text(Written.Declarator) +
         (HasEquals ? " = " : "") + C.Code.text(Written.Init) + ";";
}

static TokenRange rangeOf(const WrittenVariable &Written) {
  return {Written.Specifiers.First,
          Written.Style == ir::InitStyle::None ? Written.Declarator.Last : Written.Init.Last};
}

void DeclBuilder::moveConstant(const WrittenVariable &Written, TokenIndex ScopeEnd,
                               Statements &Out) {
  const VarDecl &Declared = *Written.Var;
  ir::Variable &Var = *Names.Variables.lookup(&Declared);
  MovedVariables.insert(&Var);
  Var.Role = ir::Variable::Binding;
  const bool MustRename =
      isUsedOutside(Var.Name, {Var.Where, ScopeEnd}) || ir::isMachineMember(Var.Name);
  const std::string Name = MustRename ? C.Fn.Namer->unique(Var.Name) : Var.Name;
  const auto Restore = [&](TokenIndex Index) {
    C.Code.edit(Index).Instead = MustRename ? Text(Name) : Text::token(Index);
  };
  Restore(Var.Where);
  for (const NameTable::Mention &Use : Names.Mentions[&Var]) {
    Restore(Use.Where);
    if (Use.IsTypeOnly) C.Code.undo(Use.Where - 2);
  }
  // A lambda cannot capture a static variable, but it can make a copy.
  for (const LambdaExpr *Lambda : Names.PlainLambdas)
    for (const LambdaCapture &Capture : Lambda->explicit_captures())
      if (Capture.capturesVariable() && Capture.getCapturedVar() == &Declared)
        C.Code.edit(C.at(Capture.getLocation())).Before = Name + " = ";

  const Text Code = definitionOf(C, Written);
  const Expr *Init = Declared.getInit();
  const bool IsDependent =
      Declared.getType()->isDependentType() || (Init && Init->isInstantiationDependent());
  // In a probe, which returns its value.
  const bool StaysLocal =
      (IsDependent && Branches.Under) || Branches.needsImports(rangeOf(Written));
  const Text Static = (Declared.isStaticLocal() ? "" : "static ") + Code;
  C.Fn.Moved.push_back({MovedDeclaration::Constant, StaysLocal ? Code : Static, Name,
                        StaysLocal ? Branches.Under : nullptr});
  Out.push_back(&C.Fn.addStmt(ir::Stmt::Constant, Written.Declarator, Static));
}

bool DeclBuilder::isUsedInLocalClass(const VarDecl &Var) const {
  return llvm::any_of(C.Decl.decls(), [&](const Decl *D) {
    const auto *Class = dyn_cast<CXXRecordDecl>(D);
    return Class && !Class->isLambda() &&
           llvm::is_contained(Names.mentionsIn(C.range(Class->getSourceRange())),
                              Names.Variables.lookup(&Var));
  });
}

bool DeclBuilder::movesToHolder(const WrittenVariable &Written) const {
  for (const ir::Branch *Scope = Branches.Under; Scope; Scope = Scope->Outer)
    if (!Scope->IsDeclaration) return false;
  const VarDecl &Var = *Written.Var;
  return Var.isStaticLocal() && Var.getIdentifier() &&
         (Var.getTLSKind() != VarDecl::TLS_None || isUsedInLocalClass(Var)) &&
         needsNoVariable(rangeOf(Written), Var);
}

/// A thread that resumes the function has not passed the declaration of a `thread_local`, and a
/// class in the prologue cannot see that of a static. So each use passes it:
///
///   struct cache_holder { static auto& get() { thread_local Cache cache; return cache; } };
void DeclBuilder::moveToHolder(const WrittenVariable &Written, Statements &Out) {
  ir::Variable &Var = *Names.Variables.lookup(Written.Var);
  MovedVariables.insert(&Var);
  Var.Role = ir::Variable::Binding;
  const std::string Holder = C.Fn.Namer->unique(StringRef(Var.Name).rtrim('_') + "_holder");
  const std::string Object = Holder + "::get()";
  C.Code.edit(Var.Where).Instead = Text::token(Var.Where);
  for (const NameTable::Mention &Use : Names.Mentions[&Var]) {
    C.Code.edit(Use.Where).Instead =
        rangeOf(Written).contains(Use.Where) ? Text::token(Use.Where) : Text(Object);
    if (Use.IsTypeOnly)
      C.Code.replace({Use.Where - 2, Use.Where + 1},
                     Written.Var->getType()->isReferenceType()
                         ? "decltype(" + Object + ")"
                         : "std::remove_reference_t<decltype(" + Object + ")>");
  }
  Text Body = definitionOf(C, Written) + " return " + Var.Name + ";";
  for (const ir::Branch *Scope = Branches.Under; Scope; Scope = Scope->Outer)
    Body = Scope->Condition + " { " + Body + " }";
  C.Fn.Moved.push_back(
      {MovedDeclaration::Other,
       "struct " + Holder + " {" + C.Fn.Attributes + " static auto& get() { " + Body + " } };",
       {}});
  Out.push_back(&C.Fn.addStmt(ir::Stmt::Verbatim, Written.Declarator, Object + ";"));
}

void DeclBuilder::importNames(const DeclStmt &Statement, TokenRange Range, TokenIndex ScopeEnd,
                              Statements &Out) {
  const Text Code = C.Code.text(Range);
  if (!Branches.needsImports(Range) &&
      !Branches.mayAffect(Statement, {C.Fn.Range.First, Range.First - 1}) &&
      !Branches.mayAffect(Statement, {ScopeEnd + 1, C.Fn.BodyRange.Last}))
    return C.Fn.Moved.push_back({MovedDeclaration::Other, Code, {}});
  Branches.enterImport(Statement, Code);
  Out.push_back(&C.Fn.addStmt(ir::Stmt::Verbatim, Range, Code));
  Out.back()->OpensScope = true;
}

/// A class that leaves the pragmas around it behind takes their effect along.
static Text withPacking(const FunctionContext &C, const Decl *D, const Text &Definition) {
  if (!C.Fn.MayBePacked || !isa<RecordDecl>(D)) return Definition;
  const auto *Limit = D->getAttr<MaxFieldAlignmentAttr>();
  const std::string Bytes =
      Limit ? std::to_string(Limit->getAlignment() / C.File.AST.getCharWidth()) : "";
  return "_Pragma(\"pack(push)\") _Pragma(\"pack(" + Bytes + ")\") " + Definition +
         " _Pragma(\"pack(pop)\")";
}

/// For a declaration that cannot be made inside a probe.
void DeclBuilder::requireNoImports(TokenRange Range) const {
  if (Branches.needsImports(Range))
    C.File.error(Range.First, "this declaration, which an await follows, may depend on a 'using' "
                              "of its block; put it before that, and qualify its names");
}

void DeclBuilder::requireNoStatic(TokenRange Range) const {
  for (const ir::Variable *Var : Names.mentionsIn(Range))
    if (Var->Role == ir::Variable::Static)
      return C.File.error(Range.First,
                          "this class, which an await follows, cannot use the static variable '" +
                              Var->Name +
                              "', whose initialiser depends on the function; declare that outside");
}

void DeclBuilder::moveTag(const TagDecl &Tag, TokenIndex ScopeEnd) {
  TokenRange Range = C.range(Tag.getSourceRange());
  // An attribute after the brace is the class's own.
  while (C.Source.is(Range.Last + 1, "__attribute__"))
    Range.Last = C.Source.partner(Range.Last + 2);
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
  C.Fn.Moved.push_back({MovedDeclaration::Type, withPacking(C, &Tag, C.Code.text(Range) + ";"),
                        Name, isa<EnumDecl>(Tag) ? nullptr : Branches.Under});
  isa<EnumDecl>(Tag) ? requireNoImports(Range) : requireNoStatic(Range);
  C.Code.replace(Range, Name);
}

void DeclBuilder::moveWhole(const DeclStmt &Statement, TokenRange Range, TokenIndex ScopeEnd) {
  const TokenRange Scope = {Range.First, ScopeEnd};
  MovedDeclaration Moved;
  for (const Decl *D : Statement.decls()) {
    const auto *Named = dyn_cast<NamedDecl>(D);
    if (const auto *Enum = dyn_cast<EnumDecl>(D); Enum && !Enum->isScoped())
      for (const EnumConstantDecl *Enumerator : Enum->enumerators()) claimName(*Enumerator, Scope);
    if (!Named || !Named->getIdentifier()) continue;
    if (!isa<TypeDecl, NamespaceAliasDecl>(Named) || isa<UnresolvedUsingTypenameDecl>(Named))
      continue;
    Moved.Name = claimName(*Named, Scope);
    const auto *Alias = dyn_cast<TypedefNameDecl>(Named);
    const bool NeedsBranch = Alias ? Alias->getUnderlyingType()->isInstantiationDependentType() ||
                                         Branches.needsImports(Range)
                                   : isa<RecordDecl>(Named);
    if (NeedsBranch && Statement.isSingleDecl())
      Moved = {MovedDeclaration::Type, {}, Moved.Name, Branches.Under};
  }
  if (!Moved.Under) requireNoImports(Range);
  if (isa<RecordDecl>(*Statement.decl_begin())) requireNoStatic(Range);
  Moved.Code = withPacking(C, *Statement.decl_begin(), C.Code.text(Range));
  C.Fn.Moved.push_back(std::move(Moved));
}

/// A lambda may move to the prologue, which cannot see a static that is declared in the body.
void DeclBuilder::passStaticToLambdas(ir::Variable &Var, const VarDecl &Written) {
  for (const LambdaExpr *Lambda : Names.PlainLambdas) {
    const TokenRange List = C.range(Lambda->getIntroducerRange()),
                     Body = C.range(Lambda->getBody()->getSourceRange());
    if (llvm::none_of(Names.Mentions[&Var],
                      [&](const NameTable::Mention &Use) { return Body.contains(Use.Where); }))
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
