#include "Linkage.h"

#include "Parse/ParsedFile.h"

namespace movenext {
using namespace clang;

bool hasVagueLinkage(const FunctionDecl &Function) {
  return Function.isExternallyVisible() &&
         (Function.isInlined() || Function.isTemplated() || Function.isTemplateInstantiation());
}

bool mayBeReplaced(const FunctionDecl &Function) {
  const FunctionDecl &Latest = *Function.getMostRecentDecl();
  if (Latest.isWeak() || Latest.isMultiVersion() || Latest.hasAttr<GNUInlineAttr>()) return true;
  // In a shared library, unless it is built with -fno-semantic-interposition.
  const LangOptions &Options = Function.getASTContext().getLangOpts();
  return (Options.SemanticInterposition || Options.HalfNoSemanticInterposition) &&
         Function.isExternallyVisible() && !hasVagueLinkage(Function) &&
         Latest.getVisibility() == DefaultVisibility;
}

namespace {
/// Stops at the first thing that has an identity.
struct IdentityFinder : ConstDynamicRecursiveASTVisitor {
  bool VisitLambdaExpr(const LambdaExpr *) override { return false; }
  bool VisitTagDecl(const TagDecl *) override { return false; }
  bool VisitVarDecl(const VarDecl *Var) override { return !Var->isStaticLocal(); }
};
} // namespace

bool hasIdentity(const FunctionDecl &Function) {
  return !IdentityFinder().TraverseStmt(writtenBody(Function));
}

} // namespace movenext
