// Follows addresses through code. Each expression is told what becomes of it, and a rule for its
// kind works out what that means for its operands. A kind without a rule gives them all away.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// What becomes of an address, from harmless to certain.
enum class Exposure : unsigned char {
  Read,    ///< It serves to load a value, and nothing else.
  Written, ///< The object may change, but nothing holds the address afterwards.
  Unknown, ///< It goes where the tool cannot follow.
  Stored,  ///< It is seen to be kept, in an object that outlives the function.
};

/// Whether something may go on holding the address.
inline bool leaks(Exposure Address) { return Address > Exposure::Written; }

/// What becomes of an expression or a variable.
struct Fate {
  Exposure Address = Exposure::Unknown; ///< Of the object itself, or of anything in it.
  Exposure Value = Exposure::Unknown;   ///< Of the addresses that its value holds.

  auto operator<=>(const Fate &) const = default;
};

/// What a function does with the addresses that it can name.
struct Leaks {
  Exposure This = Exposure::Read;
  llvm::DenseMap<const clang::ValueDecl *, Fate> Variables;
  /// By the place of each name. One that is missing stands where no rule looks.
  llvm::DenseMap<clang::SourceLocation, Exposure> Mentions;
};

class AddressFlow {
public:
  enum Reach : unsigned char {
    /// For the body of an async function. A pointer may wait there across a pause, so any is a
    /// leak, and so is a reference that is handed to the user's code.
    Shallow,
    /// Goes on through pointers, local variables and callees.
    Deep,
    /// The same, but not to a standard container's memory on the heap, which a move leaves alone.
    DeepButHeap,
  };
  explicit AddressFlow(enum Reach How) : How(How) {}

  /// `Result` is what becomes of the function's result, or of the object that it constructs.
  const Leaks &in(const clang::FunctionDecl &Function, Fate Result = {});
  /// What a call of a member function does with `this`.
  Exposure ofThisInCallee(const clang::FunctionDecl &Callee, Fate Result = {});
  /// What a member's default initialiser does with `this`.
  Exposure ofThisIn(const clang::Expr &Initializer);
  /// What one expression does with the address of a temporary that it is handed.
  Exposure ofOperand(const clang::Stmt &Consumer, const clang::MaterializeTemporaryExpr &Temporary);

  /// Set when a callee in one of the user's headers could not be followed, because the parse
  /// skipped its body.
  bool MissedBody = false;

private:
  class Tracer;

  /// Null if there is no code to read.
  const Leaks *inCallee(const clang::FunctionDecl &Callee, Fate Result);

  enum Reach How;
  /// Null while it is being worked out.
  std::map<std::pair<const clang::FunctionDecl *, Fate>, std::unique_ptr<Leaks>> Known;
  unsigned Depth = 0;
};

} // namespace movenext
