// `emit` in a function that has no stream to emit into.

#include "Checks.h"

namespace movenext {
using namespace clang;

void checkMisplacedEmit(Program &P, const Body &Function) {
  const QualType Returned = Function.Decl.getReturnType();
  // A builder of the user's may make a stream.
  const bool MayEmit = !Returned->isVoidType() && !isMain(Function.Decl) &&
                       !isClass(Returned, Library::Runtime, {"task", "lazy_task"});
  if (!Function.IsAsync || MayEmit) return;
  for (const Expr *Await : Function.Awaits)
    if (const Expr &Operand = *Function.awaited(*Await);
        isClass(Operand.getType(), Library::Runtime, {"emission"}))
      P.error(Operand.getBeginLoc(),
              "'emit' can only be used in a function that returns a 'movenext::stream<T>'");
}

} // namespace movenext
