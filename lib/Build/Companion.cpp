// A fused call needs the type of its callee's machine, which is a local class. So the callee's body
// moves into a companion function that returns the machine, declared just before the stub. Where
// none can be declared, the stub keeps the body, and offers a local class in its place.

#include "Analysis/Linkage.h"
#include "Analysis/Types.h"
#include "HeaderCallees.h"
#include "Placement.h"
#include "Signature.h"
#include "movenext/IR/Runtime.h"

#include "llvm/Support/xxhash.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenIndex, ir::TokenRange;

/// Whether the function, or an instantiation of it, would contain itself.
static bool isRecursive(const Definition &C, const Recursion &Own) {
  llvm::DenseMap<const FunctionDecl *, bool> Endless;
  const std::function<bool(const FunctionDecl *)> Visit = [&](const FunctionDecl *Caller) {
    if (const auto [Known, IsNew] = Endless.try_emplace(Caller, true); !IsNew) return Known->second;
    const bool Found = llvm::any_of(Own.Callees.lookup(Caller), Visit);
    return Endless[Caller] = Found;
  };
  return llvm::any_of(C.Instances, [&](const FunctionDecl *Instance) {
    return Visit(Instance->getCanonicalDecl());
  });
}

/// The companion comes first, so it can name the function only if that has been declared before.
static bool needsOwnDeclaration(const FunctionContext &C, const Recursion &Own) {
  if (C.Decl.getPreviousDecl() || C.Decl.isCXXClassMember()) return false;
  for (TokenIndex Index = C.Fn.BodyRange.First; Index <= C.Fn.BodyRange.Last; ++Index)
    if (C.Source.is(Index, C.Decl.getName()) && !C.Source.is(Index - 1, ".") &&
        !C.Source.is(Index - 1, "->") && llvm::none_of(Own.Calls, [&](const ir::CallSite *Call) {
          return Call->Name == Index && Call->Obstacle.empty();
        }))
      return true;
  return false;
}

static const char *templateObstacle(const FunctionTemplateDecl &Template) {
  if (llvm::any_of(Template.specializations(), [](const FunctionDecl *Instance) {
        return Instance->getTemplateSpecializationKind() != TSK_ImplicitInstantiation &&
               Instance->getTemplateSpecializationKind() != TSK_Undeclared;
      }))
    return "it has an explicit specialisation or instantiation";
  if (Template.getPreviousDecl()) return "it is a template that is declared twice";
  bool AfterPack = false;
  for (const NamedDecl *Parameter : *Template.getTemplateParameters()) {
    if (Parameter->isImplicit()) continue;
    if (AfterPack || !Parameter->getIdentifier())
      return "its stub cannot pass on its template arguments";
    AfterPack = Parameter->isParameterPack();
  }
  return nullptr;
}

/// The companion would repeat it, with a type and statics of its own.
static bool hasLambda(const ParmVarDecl *Parameter) {
  struct : ConstDynamicRecursiveASTVisitor {
    bool VisitLambdaExpr(const LambdaExpr *) override { return false; }
  } Finder;
  return !Finder.TraverseDecl(Parameter);
}

constexpr const char *LosesAttribute = "it has an attribute that a fused call would lose";

/// Whether the attribute makes no difference to what a call does, or the companion repeats it.
static bool isNeutral(const Attr *Attribute) {
  return isa<AnnotateAttr, HotAttr, AlwaysInlineAttr, UnusedAttr, UsedAttr, WarnUnusedResultAttr,
             NonNullAttr, NoThrowAttr, VisibilityAttr>(Attribute);
}

const char *whyNotFusible(const FunctionDecl &Decl) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Decl);
  if (isLambdaCallOperator(&Decl)) return "it is a lambda";
  if (!isRuntimeType(Decl.getReturnType(), "task")) return "it does not return a task";
  if (!Decl.getIdentifier()) return "it is an operator";
  if (Method && Method->isVirtual()) return "it is virtual";
  if (Method && Method->isExplicitObjectMemberFunction())
    return "it has an explicit object parameter";
  if (Decl.getQualifier() && (hasVagueLinkage(Decl) || Decl.isTemplated() ||
                              Decl.getTemplateSpecializationKind() != TSK_Undeclared))
    return "it is inline or a template, and is defined outside its class or namespace";
  if (llvm::any_of(Decl.redecls(), std::mem_fn(&Decl::getFriendObjectKind)))
    return "it is a friend";
  if (Decl.isFunctionTemplateSpecialization()) return "it is an explicit specialisation";
  if (Decl.isExternC() || mayBeReplaced(Decl)) return "another definition may take its place";
  if (hasVagueLinkage(Decl) && hasIdentity(Decl))
    return "other files share its statics, local types or lambdas";
  if (!llvm::all_of(Decl.getMostRecentDecl()->attrs(), isNeutral)) return LosesAttribute;
  if (llvm::any_of(Decl.parameters(), hasLambda)) return "a default argument has a lambda";
  const FunctionTemplateDecl *Template = Decl.getDescribedFunctionTemplate();
  return Template ? templateObstacle(*Template) : nullptr;
}

static const char *obstacle(const FunctionContext &C, const Recursion &Own, bool NamesItself) {
  if (const char *Reason = whyNotFusible(C.Decl)) return Reason;
  if (!C.Fn.Attributes.empty()) return LosesAttribute;
  if (NamesItself) return "it asks for its own name";
  return needsOwnDeclaration(C, Own) ? "it refers to itself" : nullptr;
}

static void addTemplateHeader(FunctionContext &C, Rewrites &Signature) {
  const FunctionTemplateDecl *Template = C.Decl.getDescribedFunctionTemplate();
  if (!Template || Template->getTemplateParameters()->getParam(0)->isImplicit()) return;
  const TemplateParameterList &Parameters = *Template->getTemplateParameters();
  TokenRange Header = {C.at(Parameters.getTemplateLoc()), C.at(Parameters.getRAngleLoc())};
  if (const Expr *Constraint = Parameters.getRequiresClause())
    Header.Last = C.at(Constraint->getEndLoc());
  C.Fn.Companion.BeforeName = Signature.text(Header) + " ";

  std::vector<std::string> Names;
  for (const NamedDecl *Parameter : Parameters)
    if (!Parameter->isImplicit())
      Names.push_back(Parameter->getName().str() + (Parameter->isParameterPack() ? "..." : ""));
  C.Fn.Companion.TemplateArguments = "<" + llvm::join(Names, ", ") + ">";
}

/// Sources may be compiled as one, so the number is not just one that is free in this file.
static std::string keyFor(FunctionContext &C) {
  std::string Text =
      C.Decl.getQualifiedNameAsString() + C.Decl.getType().getCanonicalType().getAsString();
  for (;; Text += '\'') {
    std::string Key =
        "0x" + llvm::utohexstr(static_cast<uint32_t>(llvm::xxh3_64bits(Text)), /*LowerCase=*/true);
    if (C.Unit.Globals.unique(Key) == Key) return Key;
  }
}

void buildCompanion(FunctionContext &C, Rewrites &Signature, const Recursion &Own,
                    bool NamesItself) {
  findScopes(C);
  auto &Companion = C.Fn.Companion;
  if (isRecursive(C, Own))
    for (ir::CallSite *Call : Own.Calls) Call->Obstacle = ir::RecursiveCall;
  if (const char *Reason = obstacle(C, Own, NamesItself)) {
    Companion.Obstacle = Reason;
    return;
  }

  const FunctionDecl &Decl = C.Decl;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Decl);
  Companion.StubMayBeUnused = !Decl.isExternallyVisible() && !Decl.isTemplated();
  if (Decl.getQualifier()) {
    Companion.Key = keyFor(C);
    Companion.TakesObject = Method && !Method->isStatic();
    Companion.Name = runtime::Companion + "<" + Companion.Key + ">";
    return;
  }
  do Companion.Name = C.Unit.Globals.unique("make_" + C.Fn.Name + "_machine");
  while (C.File.AST.Idents.find(Companion.Name) != C.File.AST.Idents.end());

  addTemplateHeader(C, Signature);
  const bool IsPrivate = !Method && !hasVagueLinkage(Decl);
  if (const auto *Visibility = Decl.getAttr<VisibilityAttr>(); Visibility && !IsPrivate)
    Companion.BeforeName +=
        "[[gnu::visibility(\"" +
        Text(VisibilityAttr::ConvertVisibilityTypeToStr(Visibility->getVisibility())) + "\")]] ";
  if (IsPrivate || (Method && Method->isStatic()))
    Companion.BeforeName += "static ";
  else if (!Method && !Decl.isTemplated())
    Companion.BeforeName += "inline ";
  Companion.BeforeName += "auto ";

  // It has no overloads, so it needs no `&` or `&&`, and the stub could not call it with one.
  TokenRange Parameters = C.range(Decl.getFunctionTypeLoc().getParensRange());
  while (llvm::is_contained({"const", "volatile"}, C.Source[Parameters.Last + 1].Spelling))
    ++Parameters.Last;
  Companion.AfterName = Signature.text(Parameters);
  offerCompanion(C);
}

} // namespace movenext
