#pragma once

#include "Addresses.h"
#include "Parse/ParsedFile.h"

namespace movenext {

/// The input, with what the checks and the builders both ask about it.
struct AnalysedFile : ParsedFile {
  using ParsedFile::ParsedFile;

  Addresses Places{Sema};
};

} // namespace movenext
