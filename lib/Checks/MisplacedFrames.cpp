// `[[movenext::frames(N)]]` on a function that is not async. The parse has checked the number.

#include "Checks.h"

namespace movenext {
using namespace clang;

void checkMisplacedFrames(Program &P, const Body &Function) {
  if (const Expr *Count = writtenFrames(Function.Decl); Count && !Function.IsAsync)
    P.refuse(Count->getBeginLoc(), "[[movenext::frames(N)]] is for an async function, and " +
                                       quoted(Function.Decl) + " is not one");
}

} // namespace movenext
