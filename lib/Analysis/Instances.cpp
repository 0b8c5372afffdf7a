#include "Instances.h"

namespace movenext {
using namespace clang;

llvm::SmallVector<const FunctionDecl *, 0> instancesIn(const ParsedFile &File) {
  llvm::SetVector<const FunctionDecl *> All(File.Instantiated.begin(), File.Instantiated.end());
  LambdaFinder Lambdas;
  for (const FunctionDecl *Instance : File.Instantiated)
    Lambdas.TraverseStmt(writtenBody(*Instance));
  for (const LambdaExpr *Lambda : Lambdas.Found) All.insert(Lambda->getCallOperator());
  All.remove_if(
      [](const FunctionDecl *Instance) { return Instance->isTemplated() || !Instance->hasBody(); });
  return All.takeVector();
}

} // namespace movenext
