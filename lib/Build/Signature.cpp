#include "Signature.h"

#include "Analysis/BaseCases.h"
#include "Analysis/Linkage.h"
#include "Analysis/Types.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

void removeAsyncAttribute(const ParsedFile &File, TokenIndex Name, Rewrites &From) {
  const ir::Source &Source = File.Unit.File;
  const TokenRange List = File.attributeList(Name);
  TokenRange Removed = {Source.is(Name - 1, "::") ? Name - 2 : Name, Name};
  if (Source.is(Removed.Last + 1, ","))
    ++Removed.Last;
  else if (Source.is(Removed.First - 1, ","))
    --Removed.First;
  else
    Removed = List;
  From.replace(Removed, {});
}

void describeTypeWords(const ir::Source &Source, ir::Variable &Var) {
  using enum ir::Variable::Ending;
  for (const ir::Piece &Part : Var.Type.Pieces) {
    if (Part.Kind != ir::Piece::Token) {
      Var.TypeEnd = Other;
      continue;
    }
    const StringRef Word = Source[Part.Written.First].Spelling;
    Var.TypeIsElaborated |= llvm::is_contained({"struct", "class", "union", "enum"}, Word);
    Var.TypeEnd = Word == "&" || Word == "bitand" ? LValue
                  : Word == "&&" || Word == "and" ? RValue
                  : Word == ")"                   ? Other
                                                  : Name;
  }
}

static void addParameter(FunctionContext &C, const NameTable &Names, const ParmVarDecl &Parameter,
                         Rewrites &Signature) {
  ir::Variable &Var = *Names.Variables.lookup(&Parameter);
  const bool IsNamed = !Var.Name.empty();
  if (!IsNamed) Var.Name = C.Fn.numbered("parameter");
  Var.IsPack = Parameter.isParameterPack();
  std::string StubName = Var.Name;

  // The body gets a pack under its own name. A name that hides a type in the signature gives way
  // too.
  if (IsNamed && (Var.IsPack || Names.Identifiers.at(Var.Name).front() < Var.Where)) {
    StubName = C.Fn.Namer->unique(Var.Name + "_");
    for (const TokenIndex Index : Names.Identifiers.at(Var.Name))
      if (Var.Where <= Index && Index < C.Fn.BodyRange.First)
        Signature.edit(Index).Instead = StubName;
  }
  if (!IsNamed && Var.IsPack) StubName = C.Fn.Namer->unique(Var.Name + "_");
  // An unnamed parameter's location is that of the token that would follow its name.
  if (!IsNamed) Signature.edit(Var.Where).Before = " " + StubName;
  Var.Meaning = StubName;

  const QualType Type = Parameter.getType();
  const TokenIndex First = C.at(Parameter.getTypeSpecStartLoc()), Next = Var.Where + IsNamed;
  const bool EndsAtName = C.Source.is(Next, ",") || C.Source.is(Next, "=") ||
                          Next == C.at(C.Decl.getFunctionTypeLoc().getRParenLoc());
  TokenRange Written = {C.at(Parameter.getBeginLoc()), Var.Where - 1};
  while (Written.First < First && !C.Source.is(Written.First, "const") &&
         !C.Source.is(Written.First, "volatile"))
    Written.First =
        C.Source.is(Written.First, "[") ? C.Source.partner(Written.First) + 1 : Written.First + 1;
  Var.TypeIsPrefix = EndsAtName && !Var.IsPack && Parameter.getOriginalType() == Type;
  for (TokenIndex Index = Written.First; Index <= Written.Last; ++Index)
    Var.TypeIsPrefix &= !C.Source.is(Index, "auto") && !C.Source.is(Index, "decltype");
  Var.Type = Var.TypeIsPrefix ? Signature.text(Written) : Text("decltype(" + StubName + ")");

  if (Type->isLValueReferenceType() || (Type->isScalarType() && !Type.isVolatileQualified()))
    Var.Passing = ir::Variable::AsIs;
  else if (Type->isRecordType() && !Type.isConstQualified())
    Var.Passing = ir::Variable::Moved;
  else
    Var.Passing = ir::Variable::ByType;
  if (Var.IsPack) Var.Passing = ir::Variable::ByType;
  Var.IsScalarParameter = Var.Passing == ir::Variable::AsIs && Type->isScalarType();
  if (Type->isReferenceType()) Var.Escapes = false; // Its address is not the field's.
  Var.IsRelocatable = !Var.IsPack && (Type->isReferenceType() || isRelocatable(C.File.AST, Type));
  describeTypeWords(C.Source, Var);
  C.Fn.Inputs.push_back(&Var);
}

static Text returnTypeOf(const FunctionContext &C, Rewrites &Signature) {
  TypeLoc Written = C.Decl.getFunctionTypeLoc().getReturnLoc();
  if (isa<CXXConversionDecl>(C.Decl))
    Written = C.Decl.getNameInfo().getNamedTypeInfo()->getTypeLoc();
  const bool IsVoid =
      C.Decl.getReturnType()->isVoidType() || (C.Lambda && !C.Lambda->hasExplicitResultType());
  return IsVoid ? "void" : Signature.text(C.range(Written.getSourceRange()));
}

static bool isForGcc7(Preprocessor &PP) {
  const MacroInfo *Version = PP.getMacroInfo(PP.getIdentifierInfo("__GNUC__"));
  return Version && Version->getNumTokens() == 1 &&
         PP.getSpelling(Version->getReplacementToken(0)) == "7";
}

/// The lambdas that go around a captured pack, or around one element, are generic too.
static bool isInstantiatedTwice(const FunctionContext &C, const NameTable &Names) {
  if (!C.Lambda) return false;
  if (C.Lambda->containsUnexpandedParameterPack() || (C.Outer && C.Outer->Fn.IsInstantiatedTwice) ||
      llvm::any_of(Names.Captures, std::mem_fn(&ir::Variable::IsPack)))
    return true;
  for (const DeclContext *Scope = &C.Decl; Scope; Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
        Class && Class->isGenericLambda() && Class->getParent()->isDependentContext())
      return true;
  return false;
}

static bool isInMemberInitialiser(const FunctionDecl &Function) {
  const DeclContext *Around = &Function;
  while (isLambdaCallOperator(Around)) Around = Around->getParent()->getParent();
  return Around->isRecord();
}

static void describeFunction(FunctionContext &C, const NameTable &Names) {
  // There GCC hides a using-declaration from a local class, so the short name is not to be had.
  if (isInMemberInitialiser(C.Decl)) C.Fn.Namer->unique("at");
  C.Fn.ReturnsTask = isRuntimeType(C.Decl.getReturnType(), "task");
  C.Fn.IsMain = isMain(C.Decl);
  // Even a private function of a header needs names that differ from those of its includers.
  C.Fn.IsShared = hasVagueLinkage(C.Decl) || C.File.IsHeader;
  C.Fn.HasIdentity = hasVagueLinkage(C.Decl) && hasIdentity(C.Decl);
  C.Fn.Attributes = bodyAttributes(C);
  // Code for a newer processor cannot be inlined into the runtime's, which came before the pragma.
  C.Fn.NeedsOwnStackFrame |=
      !C.Fn.Attributes.empty() || C.Decl.hasAttr<TargetAttr>() || C.File.Unit.MayChangeTarget;
  C.Fn.MayBePacked = C.File.Unit.MayBePacked;
  C.Fn.IsMarkedHot = C.Decl.hasAttr<HotAttr>();
  const auto *Method = dyn_cast<CXXMethodDecl>(&C.Decl);
  C.Fn.IsConst = C.Lambda || (Method && Method->isConst());
  const DeclContext *Scope = &C.Decl;
  while (isLambdaCallOperator(Scope)) Scope = Scope->getParent()->getParent();
  C.Fn.IsInMemberInitializer = Scope->isRecord();
  C.Fn.IsInstantiatedTwice = isInstantiatedTwice(C, Names);
  C.Fn.IsTemplateForGcc7 = C.Decl.isTemplated() && isForGcc7(C.File.Sema.getPreprocessor());
  C.Fn.InvitesWarnings |= C.Fn.IsTemplateForGcc7;
  for (const FunctionDecl *Instance : C.Instances)
    C.Fn.InvitesWarnings |=
        C.Fn.IsShared && !isExternallyVisible(Instance->getType()->getLinkage());
}

static void describeCaptures(FunctionContext &C, const NameTable &Names, Rewrites &Signature) {
  const auto IsByValue = [](const LambdaCapture &Capture) {
    return Capture.getCaptureKind() == LCK_ByCopy || Capture.getCaptureKind() == LCK_StarThis;
  };
  const TokenRange List = C.range(C.Lambda->getIntroducerRange());
  C.Fn.Captures = {.List = Signature.text(List),
                   .AfterList = Text::gap(List.Last + 1) +
                                Signature.text({List.Last + 1, C.BodyRange.First - 1}),
                   .HasCopies = llvm::any_of(C.Lambda->captures(), IsByValue) ||
                                llvm::any_of(Names.Captures, std::mem_fn(&ir::Variable::IsCopied)),
                   .IsMutable = C.Lambda->isMutable(),
                   .HasExplicitObject = C.Decl.hasCXXExplicitFunctionObjectParameter(),
                   .MayHaveDefault = canCapture(*C.Lambda)};
}

/// In the stub, which may know a parameter by another name.
static void addBaseCases(FunctionContext &C, const NameTable &Names) {
  Rewrites Stub;
  for (const ParmVarDecl *Parameter : C.Decl.parameters()) {
    const ir::Variable *Var = Names.Variables.lookup(Parameter);
    for (const NameTable::Mention &Use : Names.Mentions.lookup(Var))
      Stub.edit(Use.Where).Instead = Var->Meaning;
  }
  for (const auto &[Condition, Value] : findBaseCases(C))
    C.Fn.BaseCases.push_back(
        {Condition.First, Stub.text(Condition), Value ? Stub.text(*Value) : Text()});
}

Rewrites buildSignature(FunctionContext &C, const NameTable &Names) {
  Rewrites Signature(C.Outer ? &C.Outer->Code : nullptr);
  removeAsyncAttribute(C.File, C.Attribute, Signature);
  Names.Wrapper.rename(Signature);
  C.Fn.Inputs = Names.Captures;
  for (const ParmVarDecl *Parameter : C.Decl.parameters())
    addParameter(C, Names, *Parameter, Signature);
  if (!Names.Forking.Jobs.empty()) addBaseCases(C, Names);
  C.Fn.ReturnType = returnTypeOf(C, Signature);
  describeFunction(C, Names);
  C.Fn.BuilderAlias = C.Fn.Namer->unique("builder_type");
  C.Fn.Signature =
      C.Lambda ? Names.Wrapper.Before : Signature.text({C.Range.First, C.BodyRange.First - 1});
  C.Fn.Closing = Names.Wrapper.After + Names.Wrapper.Call;
  if (C.Lambda) describeCaptures(C, Names, Signature);
  return Signature;
}

} // namespace movenext
