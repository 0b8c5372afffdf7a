#pragma once

#include "movenext/Explain/Report.h"

#include "llvm/Support/JSON.h"

namespace movenext {

/// Has Graphviz place a function's states and route its transitions. Gives `width` and `height`; a
/// box for the start, each state, the result and the exception; and a curve for each transition.
/// Graphviz is given no text of the user's: the page writes the labels.
llvm::Expected<llvm::json::Object> layOutDiagram(const FunctionReport &Fn);

} // namespace movenext
