#pragma once

#include "movenext/Explain/Report.h"
#include "movenext/Explain/Trace.h"

namespace movenext {

void writeText(const Report &Findings, llvm::raw_ostream &Out);

/// `Run` may be null.
llvm::json::Object toJSON(const Report &Findings, const Recording *Run);

/// One page that needs no other file, from what `toJSON` gives.
std::string makePage(const llvm::json::Value &Data);

} // namespace movenext
