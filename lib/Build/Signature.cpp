// The stub: its signature, and what it hands to the machine.

#include "Analysis/Linkage.h"
#include "Analysis/Types.h"
#include "FunctionContext.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

void removeAsyncAttribute(const AnalysedFile &File, TokenIndex Name, Rewrites &From) {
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

static void addParameter(FunctionContext &C, const ParmVarDecl &Parameter, Rewrites &Signature) {
  ir::Variable &Var = *C.Variables.lookup(&Parameter);
  const bool IsNamed = !Var.Name.empty();
  if (!IsNamed) Var.Name = C.Fn.numbered("parameter");
  Var.IsPack = Parameter.isParameterPack();
  std::string StubName = Var.Name;

  // The body gets a pack under its own name. A name that hides a type in the signature gives way
  // too.
  if (IsNamed && (Var.IsPack || C.Identifiers[Var.Name].front() < Var.Where)) {
    StubName = C.Fn.Namer->unique(Var.Name + "_");
    for (const TokenIndex Index : C.Identifiers[Var.Name])
      if (Var.Where <= Index && Index < C.Fn.BodyRange.First)
        Signature.edit(Index).Instead = StubName;
  }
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
  if (Type->isReferenceType()) Var.Escapes = false; // Its address is not the field's.
  Var.IsRelocatable = !Var.IsPack && (Type->isReferenceType() || isRelocatable(C.File.AST, Type));
  if (!Var.IsPack) replaceConstantUses(C, Parameter);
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

/// The lambdas that go around a captured pack, or around one element, are generic too.
static bool isInstantiatedTwice(const FunctionContext &C) {
  if (!C.Lambda) return false;
  if (C.Lambda->containsUnexpandedParameterPack() || (C.Outer && C.Outer->Fn.IsInstantiatedTwice) ||
      llvm::any_of(C.Captures, [](const auto &Entry) { return Entry.second->IsPack; }))
    return true;
  for (const DeclContext *Scope = &C.Decl; Scope; Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
        Class && Class->isGenericLambda() && Class->getParent()->isDependentContext())
      return true;
  return false;
}

Rewrites buildSignature(FunctionContext &C) {
  Rewrites Signature(C.Outer ? &C.Outer->Code : nullptr);
  removeAsyncAttribute(C.File, C.Attribute, Signature);
  C.Wrapper.rename(Signature);
  for (const ParmVarDecl *Parameter : C.Decl.parameters()) addParameter(C, *Parameter, Signature);
  C.Fn.ReturnType = returnTypeOf(C, Signature);
  const Text Opening = addCaptures(C, Signature);
  C.Fn.ReturnsTask = isRuntimeType(C.Decl.getReturnType(), "task");
  C.Fn.Builder =
      C.Decl.isMain() ? "movenext::main_builder" : "movenext::builder_for<" + C.Fn.ReturnType + ">";
  C.Fn.Instantiations = C.Instances.size();
  // Even a private function of a header needs names that differ from those of its includers.
  C.Fn.IsShared = hasVagueLinkage(C.Decl) || C.File.IsHeader;
  C.Fn.HasIdentity = hasVagueLinkage(C.Decl) && hasIdentity(C.Decl);
  C.Fn.Attributes = bodyAttributes(C);
  C.Fn.NeedsOwnStackFrame |= !C.Fn.Attributes.empty() || C.Decl.hasAttr<TargetAttr>();
  C.Fn.MayBePacked = C.File.Unit.MayBePacked;
  C.Fn.IsMarkedHot = C.Decl.hasAttr<HotAttr>();
  const auto *Method = dyn_cast<CXXMethodDecl>(&C.Decl);
  C.Fn.IsConst = C.Lambda || (Method && Method->isConst());
  const DeclContext *Scope = &C.Decl;
  while (isLambdaCallOperator(Scope)) Scope = Scope->getParent()->getParent();
  C.Fn.IsInMemberInitializer = Scope->isRecord();
  C.Fn.IsInstantiatedTwice = isInstantiatedTwice(C);
  for (const FunctionDecl *Instance : C.Instances)
    C.Fn.InvitesWarnings |=
        C.Fn.IsShared && !isExternallyVisible(Instance->getType()->getLinkage());
  C.Fn.BuilderAlias = C.Fn.Namer->unique("builder_type");
  C.Fn.Signature =
      C.Wrapper.Before + Signature.text({C.Fn.Range.First, C.Fn.BodyRange.First - 1}) + Opening;
  C.Fn.Closing += C.Wrapper.After + C.Wrapper.Call;
  return Signature;
}

} // namespace movenext
