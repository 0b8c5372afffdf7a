#pragma once

#include "movenext/IR/Function.h"

#include <string>
#include <vector>

namespace movenext {

/// A line of output at which a machine does one of its few visible things.
struct Landmark {
  enum Kind : unsigned char {
    Machine, ///< The head of its class.
    Start,
    Ready, ///< The test whether an awaiter is complete.
    Suspend,
    Resume,
    Result,
    Exception,
  } Kind;
  const ir::Function *Fn;
  unsigned State = 0; ///< For Ready, Suspend and Resume.
  unsigned Line = 0;
};

/// Printed code that knows where it came from. Lines count from 1.
struct Listing {
  std::string Text;
  /// For each line of `Text`, the source line that it stands for, or 0.
  std::vector<unsigned> SourceLines = {0};
  std::vector<Landmark> Landmarks;

  /// Adds text that stands for consecutive source lines, or for none if `SourceLine` is 0.
  void append(llvm::StringRef More, unsigned SourceLine = 0);
  unsigned lastLine() const { return static_cast<unsigned>(SourceLines.size()); }
};

} // namespace movenext
