#include "Definition.h"

namespace movenext {
using namespace clang;
using ir::TokenRange;

/// The statement that comes last in another, if its end is the other's end.
static const Stmt *trailingStatement(const Stmt &Statement) {
  if (const auto *If = dyn_cast<IfStmt>(&Statement))
    return If->getElse() ? If->getElse() : If->getThen();
  if (const auto *For = dyn_cast<ForStmt>(&Statement)) return For->getBody();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(&Statement)) return For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(&Statement)) return While->getBody();
  if (const auto *Switch = dyn_cast<SwitchStmt>(&Statement)) return Switch->getBody();
  if (const auto *Case = dyn_cast<SwitchCase>(&Statement)) return Case->getSubStmt();
  if (const auto *Label = dyn_cast<LabelStmt>(&Statement)) return Label->getSubStmt();
  if (const auto *Attributed = dyn_cast<AttributedStmt>(&Statement))
    return Attributed->getSubStmt();
  return nullptr;
}

TokenRange Definition::range(const Stmt &Statement) const {
  const Stmt *Last = &Statement;
  while (const Stmt *Inner = trailingStatement(*Last)) Last = Inner;
  const auto *Attributed = dyn_cast<AttributedStmt>(&Statement);
  TokenRange Result = {at((Attributed ? Attributed->getSubStmt() : &Statement)->getBeginLoc()),
                       at(Last->getEndLoc())};
  Result.First = File.withAttributes(Result.First);
  // A label at the end of a block has an empty statement that is not written.
  if (isa<NullStmt>(Last) && Source.is(Result.Last, "}")) --Result.Last;
  if (isa<CompoundStmt, CXXTryStmt, DeclStmt, NullStmt>(Last)) return Result;
  while (!Source.is(Result.Last + 1, ";") && Result.Last < BodyRange.Last) ++Result.Last;
  ++Result.Last;
  return Result;
}

} // namespace movenext
