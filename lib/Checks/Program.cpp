#include "Program.h"

#include "Analysis/Instances.h"
#include "Loans.h"

namespace movenext {
using namespace clang;
using ir::TokenRange;
namespace {

struct FunctionFinder : ConstDynamicRecursiveASTVisitor {
  llvm::SetVector<const FunctionDecl *> Functions;
  std::vector<SourceRange> DefaultArguments;

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    Functions.insert(Function);
    return true;
  }
  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    return VisitFunctionDecl(Lambda->getCallOperator());
  }
  bool VisitParmVarDecl(const ParmVarDecl *Parameter) override {
    if (Parameter->hasDefaultArg()) DefaultArguments.push_back(Parameter->getDefaultArgRange());
    return true;
  }
};

} // namespace

Program::Program(AnalysedFile &File, FindingLog &Findings)
    : File(File), AST(File.AST), Findings(Findings), Parts(File),
      Lent(std::make_unique<Loans>(*this)) {
  FunctionFinder Finder;
  for (const Decl *D : AST.getTranslationUnitDecl()->noload_decls())
    if (File.Tokens.isInMainFile(D->getLocation())) Finder.TraverseDecl(D);
  for (const AsyncMark &Mark : File.Marks)
    if (const FunctionDecl *Function = Mark.Declaration->getAsFunction()) {
      AsyncNames.insert(Function->getLocation());
      // After an error, the tree may have lost the expression that holds a lambda.
      Finder.Functions.insert(Function);
    }
  for (const FunctionDecl *Instance : File.Instantiated) {
    if (!File.Tokens.isInMainFile(Instance->getLocation())) continue;
    Finder.Functions.insert(Instance);
    Finder.TraverseStmt(writtenBody(*Instance));
  }

  for (const FunctionDecl *Function : Finder.Functions) {
    if (!Function->doesThisDeclarationHaveABody() || Function->isDefaulted() ||
        !File.Tokens.isInMainFile(Function->getLocation()))
      continue;
    const Body *Found = bodyOf(Function);
    if (!Found) continue;
    Bodies.push_back(Found);
    if (!Function->isTemplated()) InstantiatedBodies.insert(Found->Root.getBeginLoc());
  }
  for (const SourceRange Range : Finder.DefaultArguments)
    DefaultArguments.push_back(File.Tokens.range(Range));
}

Program::~Program() = default;

bool Program::isAsync(const FunctionDecl &Function) const {
  if (const FunctionDecl *Definition = Function.getDefinition())
    return AsyncNames.contains(Definition->getLocation());
  return llvm::any_of(Function.redecls(), [&](const FunctionDecl *Declaration) {
    return AsyncNames.contains(Declaration->getLocation());
  });
}

const Body *Program::bodyOf(const FunctionDecl *Function) {
  if (!Function || !(Function = Function->getDefinition()) || !writtenBody(*Function))
    return nullptr;
  const bool IsAsync = isAsync(*Function);
  if (!IsAsync && !File.Tokens.isInMainFile(Function->getLocation())) return nullptr;
  std::unique_ptr<Body> &Known = Indexed[Function];
  if (!Known) Known = std::make_unique<Body>(File, *Function, IsAsync);
  return Known.get();
}

void Program::check(const Body &Function, llvm::function_ref<void(const Body &)> Check) {
  const size_t Before = Findings.All.size();
  Check(Function);
  const SourceLocation Request = Function.Decl.getPointOfInstantiation();
  if (Request.isInvalid()) return;
  for (Finding &Found : llvm::drop_begin(Findings.All, Before))
    if (!Found.Name || Found.IsProved)
      Found.note(Request,
                 "in the instantiation of " + movenext::quoted(Function.Decl) + " requested here");
}

void Program::forEachBody(llvm::function_ref<void(const Body &)> Check) {
  for (const Body *Function : Bodies)
    if (!Function->Decl.isTemplated() || !InstantiatedBodies.contains(Function->Root.getBeginLoc()))
      check(*Function, Check);
}

void Program::forEachHeaderInstance(llvm::function_ref<void(const Body &)> Check) {
  for (const FunctionDecl *Instance : instancesIn(File))
    if (!File.Tokens.isInMainFile(Instance->getLocation()) && !Instance->isInvalidDecl())
      if (const Body *Function = bodyOf(Instance)) check(*Function, Check);
}

TokenRange Program::tokensOf(const Body &Function) const {
  return File.Tokens.range(Function.Root.getSourceRange());
}

Finding &Program::refuse(SourceLocation Where, const Twine &Text) {
  return Findings.add(Finding::Refusal, Where, Text);
}

Finding &Program::error(SourceLocation Where, const Twine &Text) {
  return Findings.add(Finding::Mistake, Where, Text);
}

Finding &Program::warn(Warning Name, SourceLocation Where, const Twine &Text) {
  Finding &Added = error(Where, Text);
  Added.Name = Name;
  return Added;
}

std::string Program::quoted(QualType Type) const {
  const std::string Written = Type.getAsString(AST.getPrintingPolicy());
  if (!StringRef(Written).contains("await_result_t<")) return "'" + Written + "'";
  return "'" + Type.getCanonicalType().getAsString(AST.getPrintingPolicy()) + "'";
}

SourceLocation Program::endOf(SourceRange Range) const {
  return Lexer::getLocForEndOfToken(Range.getEnd(), 0, AST.getSourceManager(), AST.getLangOpts());
}

std::string quoted(const NamedDecl &Named) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Named);
  if (Method && Method->getParent()->isLambda()) return "the lambda";
  if (const auto *Whole = dyn_cast<DecompositionDecl>(&Named); Whole && !Whole->bindings().empty())
    return quoted(*Whole->bindings().front());
  return "'" + Named.getNameAsString() + "'";
}

} // namespace movenext
