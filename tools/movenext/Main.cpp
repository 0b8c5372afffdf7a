#include "movenext/Driver/Driver.h"

#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

int main(int Count, const char **Arguments) {
  const llvm::InitLLVM Init(Count, Arguments);
  llvm::setBugReportMsg("movenext has crashed. Please report this, with the input file.\n");
  return movenext::runDriver({Arguments, Arguments + Count});
}
