#include "Output.h"

#include "Files.h"

namespace movenext::driver {
using namespace llvm;

Output::Output(cl::SubCommand &Sub)
    : Path("o", cl::sub(Sub), cl::value_desc("file"), cl::init("-"),
           cl::desc("Write to this file instead of the standard output")),
      Stamp("stamp", cl::sub(Sub), cl::value_desc("file"),
            cl::desc("Renew this file on success, even if the output has not changed")) {}

bool Output::overwrites(StringRef File) const {
  return (!isStandardOutput() && isSameFile(Path, File)) ||
         (!Stamp.empty() && isSameFile(Stamp, File));
}

Error Output::write(StringRef Text) const {
  if (!Stamp.empty() && isSameFile(Stamp, Path))
    return createStringError("the output and the stamp are the same file");
  if (Error Problem = updateFile(Path, Text)) return Problem;
  return Stamp.empty() ? Error::success() : writeFile(Stamp, "");
}

} // namespace movenext::driver
