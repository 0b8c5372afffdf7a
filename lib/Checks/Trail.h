// Follows one running task through a function, to a place where something that it borrows ends.
#pragma once

#include "Custody.h"
#include "Loans.h"

namespace movenext {

/// Follows the work that a call starts. `Inside` is what the callee has done with that already.
std::optional<Escape> followLoan(const TrailContext &Context, const Body &In,
                                 const clang::CallExpr &Start, const Loan &Lent,
                                 const Escape &Inside = {});

/// Follows a task that the function is given.
std::optional<Escape> followParameter(const TrailContext &Context, const Body &In,
                                      const clang::ParmVarDecl &Task);

} // namespace movenext
