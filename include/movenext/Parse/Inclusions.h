// Which files of a translation unit define async functions, and how the source comes to include
// them.
#pragma once

#include "movenext/Parse/ClangCall.h"

namespace movenext {

/// One reading of a file that defines an async function, or includes such a file, or is the source.
struct Inclusion {
  /// A directive that would mean something else in a copy of the file, unless it is a plain one.
  struct Directive {
    enum Kind : unsigned char {
      Enters,  ///< `Inner` is the file.
      Repeats, ///< It names such a file, but one that is read only once.
      Finds,   ///< It finds `Path` by a macro's name for it, or as `#include_next`.
    } Kind;
    /// From the `#` to the start of the next line.
    unsigned Begin, End;
    /// What the compiler calls that next line.
    std::string File;
    unsigned Line;
    std::string Path;
    std::vector<Inclusion> Inner = {};
  };

  std::string Path, Text;
  bool IsSystem = false;
  std::vector<Directive> Directives;
};

struct Inclusions {
  Inclusion Source;
  bool HasAsync = false;
  /// A file that `-include` brings in has an async function. Such files are left out.
  bool HasForcedAsync = false;
};

/// Runs the preprocessor alone, and reports no error in the input. Returns nothing after printing
/// an error in the command line.
std::optional<Inclusions> findInclusions(const ClangCall &Call);

} // namespace movenext
