#include "movenext/Emit/Listing.h"

namespace movenext {

void Listing::append(llvm::StringRef More, unsigned SourceLine) {
  Text += More;
  if (SourceLine) SourceLines.back() = SourceLine;
  for (size_t Breaks = More.count('\n'); Breaks > 0; --Breaks)
    SourceLines.push_back(SourceLine ? ++SourceLine : 0);
}

} // namespace movenext
