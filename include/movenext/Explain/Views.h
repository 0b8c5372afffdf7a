#pragma once

#include "movenext/Explain/Report.h"
#include "movenext/Explain/Trace.h"

namespace movenext {

void writeText(const Report &Findings, llvm::raw_ostream &Out);

/// One end of a transition: a state's number, "start", "result" or "exception".
llvm::json::Value describeNode(int Node);

/// `Run` may be null, here and below.
llvm::json::Object toJSON(const Report &Findings, const Recording *Run);

/// One page that needs no other file. Graphviz's `dot` lays out its diagrams; if that fails, `Warn`
/// is told why, and the page lists the transitions in words.
void writePage(const Report &Findings, const Recording *Run, llvm::raw_ostream &Out,
               llvm::function_ref<void(llvm::Error)> Warn);

} // namespace movenext
