#include "Command.h"

#include "llvm/Support/WithColor.h"

namespace movenext::driver {
using namespace llvm;

ExitStatus report(Error Problem) {
  if (!Problem) return Done;
  WithColor::error(errs(), "movenext") << toString(std::move(Problem)) << '\n';
  return Failed;
}

ExitStatus reportUsage(const Twine &Message) {
  report(createStringError(Message));
  return WrongUsage;
}

} // namespace movenext::driver
