// The sizes of machines, as Clang lays out the lowered code.
#pragma once

#include "movenext/Parse/ClangCall.h"

#include <cstdint>
#include <string>
#include <vector>

namespace movenext {

/// In bytes.
struct ClassLayout {
  struct Field {
    std::string Name, Type;
    uint64_t Offset, Size;
  };

  /// The line of the code on which the class starts.
  unsigned Line;
  /// For a class inside templates, their arguments, such as `<int>`.
  std::string Instantiation;
  uint64_t Size, Alignment;
  /// With the members of anonymous unions in place of those unions.
  std::vector<Field> Fields;
  /// For a machine that the file starts without a heap: its frames, and all that it takes.
  uint64_t Frames = 0, StaticSize = 0;
};

/// Parses `Code` in place of the input of the call, and measures each local class
/// that is defined or instantiated there. Nothing is reported: a class that Clang refuses is left
/// out.
std::vector<ClassLayout> measureLocalClasses(ClangCall Call, llvm::StringRef Code);

} // namespace movenext
