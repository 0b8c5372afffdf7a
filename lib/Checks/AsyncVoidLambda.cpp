// An async lambda with no return type returns `void`, which is seldom what its author expects.

#include "Checks.h"

namespace movenext {
using namespace clang;

bool lacksReturnType(const Body &Function) {
  return Function.IsAsync && isLambdaCallOperator(&Function.Decl) &&
         Function.Decl.getDeclaredReturnType()->getContainedDeducedType();
}

void checkAsyncVoidLambda(Program &P, const Body &Function) {
  if (!lacksReturnType(Function) || P.isFaulty(Function)) return;
  const ir::Source &Source = P.File.Unit.File;
  const ir::TokenIndex Brace = P.tokensOf(Function).First;
  if (Brace == ir::NoToken) return;
  Finding &Found =
      P.warn(Warning::AsyncVoidLambda, Function.Decl.getLocation(),
             "this async lambda returns no task, so nothing can wait for it or catch its "
             "exception; write '-> movenext::task<>', or '-> void' if that is meant");
  // Any other token before the body may have to come after the return type.
  const bool HasNoParameters = Source.is(Brace - 1, "]");
  if (HasNoParameters || Source.is(Brace - 1, "mutable") ||
      (Source.is(Brace - 1, ")") && !Function.Decl.getTrailingRequiresClause()))
    Found.fix({FixItHint::CreateInsertion(Function.Root.getBeginLoc(),
                                          HasNoParameters ? "() -> movenext::task<> "
                                                          : "-> movenext::task<> ")});
}

} // namespace movenext
