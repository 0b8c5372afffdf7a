#include "WarningOptions.h"

namespace movenext::driver {
using namespace llvm;

WarningOptions::WarningOptions(cl::SubCommand &Sub)
    : Warnings("W", cl::sub(Sub), cl::AlwaysPrefix, cl::value_desc("warning"),
               cl::desc("Control warnings: -Wno-NAME, -Werror, -Werror=NAME")),
      Remarks("R", cl::sub(Sub), cl::AlwaysPrefix, cl::value_desc("remark"),
              cl::desc("Show remarks: -Rtail-await, -Rrun-wrapper, -Rlarge-frame=BYTES")),
      Quiet("w", cl::sub(Sub), cl::desc("Show no warnings")) {}

bool WarningOptions::FlagParser::parse(cl::Option &Owner, StringRef, StringRef Value,
                                       std::string &Flag) {
  Flag = ("-" + Owner.ArgStr + Value).str();
  return !CheckOptions().apply(Flag) &&
         Owner.error("'" + Flag + "' names no check; a compiler's flags go after '--'");
}

CheckOptions WarningOptions::after(ArrayRef<std::string> CompilerFlags) const {
  CheckOptions Result;
  for (const std::string &Flag : CompilerFlags) Result.apply(Flag);
  for (const std::string &Flag : Warnings) Result.apply(Flag);
  for (const std::string &Flag : Remarks) Result.apply(Flag);
  if (Quiet) Result.apply("-w");
  return Result;
}

} // namespace movenext::driver
