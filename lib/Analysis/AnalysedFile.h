#pragma once

#include "Addresses.h"
#include "Parse/ParsedFile.h"

namespace movenext {

/// The input, with what the checks and the builders both ask about it.
struct AnalysedFile : ParsedFile {
  explicit AnalysedFile(const ParsedFile &Parsed) : ParsedFile(Parsed) {}

  Addresses Places{Sema};
};

} // namespace movenext
