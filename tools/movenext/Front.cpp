// The installed `bin/movenext`. Loading LLVM takes as long as compiling a small file, so this
// program does without it: it hands the compiler a call that needs no lowering, and the tool all
// else.

#include "movenext/Launch/Launch.h"

int main(int Count, const char **Arguments) {
  using namespace movenext::driver;
  std::vector<std::string> Words(Arguments, Arguments + Count);
  if (Count > 1 && Words[1] == "compile") {
    llvm::ArrayRef<std::string> Call = llvm::ArrayRef(Words).drop_front(2);
    Call = Call.drop_front(countOwnOptions(Call));
    if (!Call.empty())
      if (const Launch Plan(Call); Plan.Suspects.empty()) return replaceProcess(Plan.PassThrough);
  }
  Words.front() = installPrefix() + "/libexec/movenext";
  return replaceProcess(Words);
}
