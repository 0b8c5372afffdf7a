#pragma once

#include "Writer.h"

#include "llvm/ADT/DenseSet.h"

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

private:
  void findUnset(const ir::Stmt &Statement);
  bool isSafeToRead(const ir::Variable &Var) const;

  Writer &Out;
  const ir::Function &Fn;
  std::string Call, Step;
  /// Variables that are declared without a value.
  llvm::DenseSet<const ir::Variable *> Unset;
};

} // namespace movenext
