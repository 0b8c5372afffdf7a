// The functions that a file's templates have become.
#pragma once

#include "Parse/ParsedFile.h"

namespace movenext {

/// A lambda's call operator does not lead back to its expression, so this looks for those.
struct LambdaFinder : clang::ConstDynamicRecursiveASTVisitor {
  std::vector<const clang::LambdaExpr *> Found;
  bool VisitLambdaExpr(const clang::LambdaExpr *Lambda) override {
    Found.push_back(Lambda);
    return true;
  }
};

/// `ParsedFile::Instantiated` and the lambdas inside those, where they have a body and no template
/// parameter is left.
llvm::SmallVector<const clang::FunctionDecl *, 0> instancesIn(const ParsedFile &File);

} // namespace movenext
