// What the variables that the tool makes are for, in words for a reader of the output.
#pragma once

#include "movenext/IR/Function.h"

namespace movenext::ir {

struct Purpose {
  /// They follow the variable's name, as in "holds an exception while its handler runs".
  std::string Words;
  /// They only quote the expression that it holds.
  bool IsQuotation = false;
};

/// Has no entry for the user's own variables, or for awaiters.
llvm::DenseMap<const Variable *, Purpose> findPurposes(const Function &Fn);

/// The start of some source text, on one line.
std::string excerpt(const Source &File, TokenRange Range);

/// Whether the variable holds an exception while a `[[finally]]` runs.
bool isPendingException(const Variable &Var);

} // namespace movenext::ir
