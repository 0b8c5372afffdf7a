// Follows one running task through a function, to a place where something that it borrows ends.
#pragma once

#include "Loans.h"
#include "Race.h"
#include "Waiting.h"

namespace movenext {

/// What waiting for a task says about the work that it stands for.
enum class Grip : unsigned char {
  Held,         ///< The work has ended.
  UntilTimeout, ///< It has, unless the task throws `timeout_error`.
  Lost,         ///< Nothing.
};

/// A path on which the work is still running when its loan ends, or when the function does.
struct Escape {
  /// What the function's own task then says about the work.
  Grip Left = Grip::Held;
  /// The `with_timeout`, `when_any` or `when_each` that stopped waiting for it, or null.
  const clang::CallExpr *GivenUpAt = nullptr;
  /// Nothing on the path could have let the work end, and nothing suggests that it cannot be taken.
  bool IsProved = true;
  /// The `return` that ends the path, or null.
  const clang::Stmt *Exit = nullptr;
};

/// What all the trails of a file share.
struct TrailContext {
  Program &P;
  Waiting &Waits;
  /// How the function leaves running the task that it takes as that parameter, if it can.
  llvm::function_ref<std::optional<Escape>(const Body &, const clang::ParmVarDecl &)> Abandons;
};

/// Follows the work that a call starts. `Inside` is what the callee has done with that already.
std::optional<Escape> followLoan(const TrailContext &Context, const Body &In,
                                 const clang::CallExpr &Start, const Loan &Lent,
                                 const Escape &Inside = {});

/// Follows a task that the function is given.
std::optional<Escape> followParameter(const TrailContext &Context, const Body &In,
                                      const clang::ParmVarDecl &Task);

} // namespace movenext
