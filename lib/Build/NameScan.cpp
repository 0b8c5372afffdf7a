#include "NameScan.h"

#include "Analysis/AsioTokens.h"
#include "Analysis/Expressions.h"
#include "movenext/IR/Runtime.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;
namespace {

/// `decltype(auto) copy = name;`, where `name` is not a reference.
bool copiesNamedObject(const VarDecl &Var) {
  const TypeSourceInfo *Written = Var.getTypeSourceInfo();
  const AutoType *Auto = Written ? Written->getType()->getContainedAutoType() : nullptr;
  if (!Auto || !Auto->isDecltypeAuto() || !Var.getInit()) return false;
  const auto *Name = dyn_cast<DeclRefExpr>(writtenCore(Var.getInit()));
  return Name && Name->getBeginLoc() == Var.getInit()->getBeginLoc() &&
         !Name->getDecl()->getType()->isReferenceType();
}

bool isCopied(const LambdaExpr &Lambda, const ValueDecl &Declared) {
  for (const LambdaCapture &Capture : Lambda.explicit_captures())
    if (Capture.capturesVariable() && Capture.getCapturedVar() == &Declared)
      return Capture.getCaptureKind() == LCK_ByCopy;
  return Lambda.getCaptureDefault() == LCD_ByCopy;
}

class NameScanner : public ConstDynamicRecursiveASTVisitor {
public:
  NameScanner(FunctionContext &Context, const Control &Flow, NameTable &Names)
      : C(Context), Flow(Flow), Names(Names) {}

  void run() {
    if (C.Lambda) Names.Wrapper = wrap(*C.Lambda);
    for (const ParmVarDecl *Parameter : C.Decl.parameters())
      addVariable(*Parameter, ir::Variable::Parameter);
    TraverseStmt(&C.Body);
  }

  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    const TokenRange Range = C.range(Lambda->getSourceRange());
    const bool IsAsync = C.File.Unit.ByBody.contains(C.File.keyOf(*Lambda->getCallOperator()));
    if (!IsAsync) Names.PlainLambdas.push_back(Lambda);
    for (const LambdaCapture &Capture : Lambda->explicit_captures())
      if (Capture.capturesVariable() && !Lambda->isInitCapture(&Capture))
        refer(*Capture.getCapturedVar(), C.at(Capture.getLocation()), nullptr);
    ++Nesting;
    ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(Lambda);
    if (--Nesting) return true;

    Names.Lambdas.emplace_back(Range, Flow.mustLower(Range) ? ElementWrapper() : wrap(*Lambda));
    return true;
  }

  bool TraverseLambdaCapture(const LambdaExpr *Lambda, const LambdaCapture *Capture,
                             const Expr *) override {
    if (!Lambda->isInitCapture(Capture)) return true;
    // An initialiser that is taken apart is evaluated by the function itself.
    const TokenRange Rest = {C.at(Capture->getLocation()),
                             C.at(Lambda->getIntroducerRange().getEnd())};
    const llvm::SaveAndRestore Outside(Nesting, Nesting - Flow.mustLower(Rest));
    return TraverseDecl(Capture->getCapturedVar());
  }

  bool TraverseDecl(const Decl *D) override {
    const llvm::SaveAndRestore Nested(Nesting, Nesting + isa_and_nonnull<TagDecl>(D));
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitDeclStmt(const DeclStmt *Statement) override {
    for (const Decl *D : Statement->decls()) declare(dyn_cast<VarDecl>(D));
    return true;
  }
  bool VisitCXXCatchStmt(const CXXCatchStmt *Catch) override {
    declare(Catch->getExceptionDecl());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Reference) override {
    const ValueDecl *Target = Reference->getDecl();
    const TokenIndex Where = C.at(Reference->getLocation());
    if (isa<EnumConstantDecl>(Target)) Names.EnumeratorUses[Target].push_back(Where);
    if (!refer(*Target, Where, Reference) && !Reference->hasQualifier())
      qualify(*Reference->getFoundDecl(), Where);
    return true;
  }
  bool VisitSizeOfPackExpr(const SizeOfPackExpr *Size) override {
    const auto *Pack = dyn_cast<VarDecl>(Size->getPack());
    if (Pack && C.Fn.Range.contains(C.at(Pack->getLocation())))
      refer(*Pack, C.at(Size->getPackLoc()), nullptr);
    return true;
  }
  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *Lookup) override {
    if (!Lookup->getQualifier() && Lookup->getNumDecls())
      qualify(**Lookup->decls_begin(), C.at(Lookup->getNameLoc()));
    return true;
  }
  bool VisitTagTypeLoc(TagTypeLoc Type) override {
    if (!Type.getQualifierLoc()) qualify(*Type.getDecl(), C.at(Type.getNameLoc()));
    return true;
  }
  bool VisitTemplateTypeParmTypeLoc(TemplateTypeParmTypeLoc Type) override {
    const TokenIndex Where = C.at(Type.getNameLoc());
    if (Type.getDecl() && !C.Fn.BodyRange.contains(C.at(Type.getDecl()->getLocation())) &&
        Where != NoToken && ir::isMachineMember(C.Source[Where].Spelling))
      refuseHidden(Where);
    return true;
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    if (!Type.getQualifierLoc()) qualify(*Type.getDecl(), C.at(Type.getNameLoc()));
    return true;
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Type) override {
    const TemplateDecl *Template = Type.getTypePtr()->getTemplateName().getAsTemplateDecl();
    if (Template && !Type.getQualifierLoc()) qualify(*Template, C.at(Type.getTemplateNameLoc()));
    return true;
  }

  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc Type, bool) override {
    const auto *Name = dyn_cast<DeclRefExpr>(Type.getUnderlyingExpr());
    ir::Variable *Var = Name ? Names.Variables.lookup(Name->getDecl()) : nullptr;
    if (Name && C.Unit.Elements.contains(C.at(Name->getLocation()))) return true;
    if (Name && isOwnInitCapture(*Name->getDecl()) &&
        !Name->getDecl()->getType()->isReferenceType()) {
      C.Code.edit(C.at(Name->getLocation()) - 2).Before = "std::decay_t<";
      C.Code.edit(C.at(Name->getLocation()) + 1).After = ">";
    }
    if (!Var || Var->Role == ir::Variable::Capture) return TraverseStmt(Type.getUnderlyingExpr());
    const TokenIndex Where = C.at(Name->getLocation());
    C.Code.replace({Where - 2, Where + 1}, Text::typeOf(*Var));
    C.Code.edit(Where).Instead = Text::use(*Var, Where);
    Names.mention(*Var, {Where, /*IsTypeOnly=*/true});
    return true;
  }

  /// A lambda reaches a variable through a reference, which `decltype(auto)` would repeat.
  bool VisitVarDecl(const VarDecl *Declared) override {
    if (!copiesNamedObject(*Declared)) return true;
    const ValueDecl *Named = cast<DeclRefExpr>(writtenCore(Declared->getInit()))->getDecl();
    const ir::Variable *Var = Names.Variables.lookup(Named);
    if (Var && Var->Role != ir::Variable::Capture ? Nesting > 0 : needsCapture(*Named, nullptr))
      C.Code.replace(C.range(Declared->getTypeSourceInfo()->getTypeLoc().getSourceRange()),
                     Named->getType().isConstQualified() ? "const auto" : "auto");
    return true;
  }

  /// A field is not moved from by itself, as a local that is thrown is.
  bool VisitCXXThrowExpr(const CXXThrowExpr *Throw) override {
    if (Nesting || !Throw->isThrownVariableInScope()) return true;
    const auto *Name = dyn_cast<DeclRefExpr>(Throw->getSubExpr()->IgnoreUnlessSpelledInSource());
    if (!Name || Name->getDecl()->getType()->isReferenceType() || Name->getType()->isScalarType())
      return true;
    Rewrites::Edit &Change = C.Code.edit(C.at(Name->getLocation()));
    Change.Before = "std::move(";
    Change.After = ")";
    return true;
  }

private:
  FunctionContext &C;
  const Control &Flow;
  NameTable &Names;
  const std::vector<const FunctionDecl *> Bodies = C.knownBodies();
  unsigned Nesting = 0; ///< In lambdas and local classes.

  ElementWrapper wrap(const LambdaExpr &Lambda) {
    ElementWrapper Wrapper = wrapForElement(C, Lambda);
    for (const TokenIndex Pack : Wrapper.Packs) Names.MentionsByToken.erase(Pack);
    return Wrapper;
  }

  ir::Variable &addVariable(const ValueDecl &Declared, enum ir::Variable::Role Role) {
    ir::Variable &Var =
        C.Fn.addVariable(Role, Declared.getIdentifier() ? Declared.getName().str() : "");
    Var.Where = C.at(Declared.getLocation());
    Names.Variables[&Declared] = &Var;
    return Var;
  }

  void declare(const VarDecl *Declared) {
    if (!Declared || Nesting || Declared->hasExternalStorage() ||
        Names.Variables.contains(Declared))
      return;
    std::vector<const ValueDecl *> Names = {Declared};
    if (const auto *Whole = dyn_cast<DecompositionDecl>(Declared))
      llvm::append_range(Names, Whole->bindings());
    for (const ValueDecl *Name : Names) {
      ir::Variable &Var = addVariable(*Name, Declared->isStaticLocal() ? ir::Variable::Static
                                                                       : ir::Variable::Local);
      if (!Var.Name.empty()) C.Code.edit(Var.Where).Instead = Text::name(Var, Var.Where);
    }
  }

  /// The stub may not have such a name, so even a `decltype` has to go through the field.
  bool isOwnInitCapture(const ValueDecl &Target) const {
    return C.Lambda && Target.isInitCapture() &&
           C.range(C.Lambda->getIntroducerRange()).contains(C.at(Target.getLocation()));
  }

  /// Whether an async lambda has to capture the variable to use it as `Reference` does.
  bool needsCapture(const ValueDecl &Target, const DeclRefExpr *Reference) const {
    if (isOwnInitCapture(Target)) return true;
    const auto *Var = dyn_cast<VarDecl>(&Target);
    if (const auto *Binding = dyn_cast<BindingDecl>(&Target))
      Var = dyn_cast_or_null<VarDecl>(Binding->getDecomposedDecl());
    if (!C.Lambda || !Var || !Var->hasLocalStorage() || (Reference && Reference->isNonOdrUse()))
      return false;
    const TokenIndex Declared = C.at(Target.getLocation());
    if (Declared > C.at(C.Lambda->getIntroducerRange().getEnd()) && Declared < C.Fn.Range.Last)
      return false;
    return !Var->isUsableInConstantExpressions(C.File.AST) ||
           llvm::any_of(C.Lambda->captures(), [&](const LambdaCapture &Capture) {
             return Capture.capturesVariable() && Capture.getCapturedVar() == Var;
           });
  }

  ir::Variable &addCapture(const ValueDecl &Target, TokenIndex Where) {
    ir::Variable &Var = addVariable(Target, ir::Variable::Capture);
    Var.Meaning = C.Outer ? C.Outer->Code.text({Where, Where}) : Text(Var.Name);
    if (const auto Element = C.Unit.Elements.find(Where); Element != C.Unit.Elements.end()) {
      Var.Meaning = Var.Name = Element->second.Name;
    } else if (Target.isParameterPack()) {
      // `decltype` still has to find the outer pack, so the body's gets another name.
      Var.IsPack = true;
      Var.Name = C.Fn.Namer->unique("captured_" + StringRef(Var.Name).trim('_'));
    }
    Var.IsCopied = isCopied(*C.Lambda, Target);
    Names.Captures.push_back(&Var);
    return Var;
  }

  bool refer(const ValueDecl &Target, TokenIndex Where, const DeclRefExpr *Reference) {
    ir::Variable *Var = Names.Variables.lookup(&Target);
    if (!Var || Var->Role == ir::Variable::Capture) {
      if (!needsCapture(Target, Reference)) return false;
      if (!Var) Var = &addCapture(Target, Where);
      if (Target.isParameterPack() && Var->IsPack == C.Unit.Elements.contains(Where))
        C.File.error(Where, "an async lambda cannot use both a pack and one of its elements; pass "
                            "the element as an argument");
    }
    // The members of an anonymous union refer to a variable that has no name.
    if (!Var->Name.empty()) C.Code.edit(Where).Instead = Text::use(*Var, Where);
    const Exposure Address = Nesting || !Reference
                                 ? Exposure::Unknown
                                 : C.File.Places.ofMention(Reference->getLocation(), Bodies);
    Var->Escapes |= leaks(Address);
    Names.mention(*Var, {Where});
    if (Address != Exposure::Read) Names.Writes.emplace(Var, Where);
    return true;
  }

  void refuseHidden(TokenIndex Where) const {
    C.File.error(Where, "'" + C.Source[Where].Spelling +
                            "' is a member of every state machine, and hides this name; rename it");
  }

  /// The machine's own members hide any outer name that they share.
  void qualify(const NamedDecl &Target, TokenIndex Where) {
    if (Where == NoToken || !ir::isMachineMember(C.Source[Where].Spelling) ||
        C.Fn.Range.contains(C.at(Target.getLocation())))
      return;
    const DeclContext *Scope = Target.getDeclContext()->getRedeclContext();
    std::string Qualifier = "::";
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope)) {
      Qualifier = Class->getName().str() + "::";
    } else if (Scope->isFunctionOrMethod() || Target.isTemplateParameter()) {
      return refuseHidden(Where);
    }
    for (; Scope->isNamespace(); Scope = Scope->getParent()->getRedeclContext())
      if (const auto *Namespace = cast<NamespaceDecl>(Scope); !Namespace->isAnonymousNamespace())
        Qualifier.insert(0, "::" + Namespace->getName().str());
    C.Code.edit(Where).Before = Qualifier;
  }
};

} // namespace

/// A backtrace follows tasks through their shared states, which a job that runs in place skips.
static void markForks(FunctionContext &C, NameTable &Names) {
  if (C.Fn.HasBacktrace) return;
  Names.Forking = findForks(C);
  for (const ir::TokenRange Lambda : Names.Forking.Jobs) {
    C.Code.edit(Lambda.First - 1).After += runtime::Job + "(";
    C.Code.edit(Lambda.Last + 1).Before += ")";
    C.Fn.Companion.Obstacle = "it forks, and so needs a frame of its own";
  }
}

NameTable scanNames(FunctionContext &C, const Control &Flow) {
  for (const TokenRange Await : Flow.Unevaluated) {
    C.Code.edit(Await.First).Instead = runtime::UnevaluatedAwait + "(";
    C.Code.edit(Await.Last).After += ")";
  }
  NameTable Names;
  NameScanner(C, Flow, Names).run();
  scanSelf(C, Names);

  const ir::Source &Source = C.Source;
  for (TokenIndex Index = C.Fn.Range.First; Index <= C.Fn.Range.Last; ++Index)
    if (Source[Index].IsIdentifier && !Source.is(Index - 1, ".") && !Source.is(Index - 1, "::") &&
        (!Source.is(Index - 1, "->") || Index < C.Fn.BodyRange.First))
      Names.Identifiers[Source[Index].Spelling].push_back(Index);

  // A token that nothing has claimed as a variable or a member means something else.
  llvm::DenseSet<TokenIndex> Declarations;
  for (const ir::Variable &Var : C.Fn.Variables) Declarations.insert(Var.Where);
  const TokenIndex Start =
      C.Lambda ? C.at(C.Lambda->getIntroducerRange().getEnd()) : C.Fn.Range.First;
  const TokenIndex OwnName = C.at(C.Decl.getLocation());
  llvm::StringSet<> Shared;
  for (const auto &[Name, Places] : Names.Identifiers)
    if (llvm::any_of(Places, [&](TokenIndex Index) {
          return Index >= Start && Index != OwnName && !C.Code.isEdited(Index) &&
                 !Declarations.contains(Index) && !Source.is(Index + 1, "::");
        }))
      Shared.insert(Name);
  for (ir::Variable &Var : C.Fn.Variables) Var.NameIsShared = Shared.contains(Var.Name);
  markForks(C, Names);
  for (const TokenRange Token : findUncancellableTokens(C)) {
    C.Code.undo(Token.First); // It may have been given a qualifier.
    C.Code.replace(Token, runtime::UncancellableTask);
  }
  return Names;
}

} // namespace movenext
