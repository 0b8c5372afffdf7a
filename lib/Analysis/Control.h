// Where a function pauses and jumps.
#pragma once

#include "Disposal.h"

namespace movenext {

/// Of the function's own code: not the bodies of its lambdas and local classes. Each list of tokens
/// is in order.
struct Control {
  /// One that a variable implies is at its name. What comes before in an enclosing scope lives
  /// across it, and what comes after in the variable's own scope does not.
  std::vector<ir::TokenIndex> Awaits;
  std::vector<Disposal> Disposals;
  /// Each `[[finally]]`, and each init-capture that makes a temporary.
  std::vector<ir::TokenIndex> OtherReasons;
  /// The awaits in `sizeof`, `decltype` and the like.
  std::vector<ir::TokenRange> Unevaluated;
  /// Every `await` and `finally` token that is the function's, rightly or not.
  llvm::DenseSet<ir::TokenIndex> Claimed;

  std::vector<ir::TokenIndex> Labels;
  /// Each `case` and the `switch` that it belongs to.
  std::vector<std::pair<ir::TokenIndex, ir::TokenIndex>> Cases;
  struct Jump {
    const clang::Stmt *Statement;
    const clang::Stmt *Target; ///< Null for a `return`.
  };
  std::vector<Jump> Jumps;

  bool OmitsDisposals = false;     ///< Those that only an unseen instantiation could have.
  bool NeedsOwnStackFrame = false; ///< For `setjmp`, `alloca` or a computed `goto`.
  bool IsBroken = false;           ///< An error leaves it unfit to build.

  bool awaitsIn(ir::TokenRange Range) const { return Range.containsAny(Awaits); }
  /// Whether a statement over these tokens has to be taken apart.
  bool mustLower(ir::TokenRange Range) const {
    return awaitsIn(Range) || Range.containsAny(OtherReasons);
  }
};

/// Whether the statement plainly cannot go on to the one after it.
bool neverEnds(const ParsedFile &File, const clang::Stmt &Statement);

/// Also refuses what cannot cross an await or a `[[finally]]`.
Control findControl(const Definition &Function, bool WithUnseenDisposals);

} // namespace movenext
