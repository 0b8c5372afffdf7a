#pragma once

#include "Writer.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace movenext {

/// Prints the calls into <movenext/gen/trace.hpp> that a traced machine makes.
class TraceProbes {
public:
  TraceProbes(Writer &Out, const ir::Function &Fn, ir::Names &Namer);

  void printField();
  void printEntry(const std::string &Turn);
  void printBefore(const ir::Stmt &Await);
  void printAfter();
  void printCaught();
  /// Goes before each statement, so that an exception can be traced to its line.
  void printPlace(const ir::Stmt &Statement);
  /// Goes before each token of a statement, and does the same for a `throw` inside it.
  static void printPlace(Writer &Out, ir::TokenIndex Token);

private:
  void findUnset(const ir::Stmt &Statement);
  bool isSafeToRead(const ir::Variable &Var) const;

  Writer &Out;
  const ir::Function &Fn;
  std::string Call, Step;
  /// Variables that are declared without a value.
  llvm::DenseSet<const ir::Variable *> Unset;
  /// For each exception that waits for a `[[finally]]`, the field that has the line it came from.
  llvm::MapVector<const ir::Variable *, std::string> ThrowLines;
};

} // namespace movenext
