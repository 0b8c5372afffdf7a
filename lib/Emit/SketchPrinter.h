#pragma once

#include "StmtPrinter.h"
#include "movenext/IR/Purposes.h"

namespace movenext {

/// Prints a body at any point of the lowering. Deduced types are left out, and four words stand
/// for what only the finished machine can say in C++:
///
///   capture x = e;  the stub gives the machine `e` as `x`
///   field x = e;    builds the field `x`
///   await a;        pauses unless the awaiter `a` is complete
///   end x;          the full expression that the temporary `x` belongs to is over
class SketchPrinter : public StmtPrinter {
public:
  SketchPrinter(Writer &Out, const ir::Function &Fn);

  void printCaptures();

private:
  void print(const ir::Stmt &Statement) override;
  void printEmbedded(const ir::Stmt &Statement) override;
  ir::Text spell(const ir::Expr &Node) const override;
  void quote(ir::TokenRange) override {}

  void printBuild(const ir::Stmt &Build);
  void printWrittenLoop(const ir::Stmt &Loop);
  void printFinally(const ir::Stmt &Finally);

  llvm::DenseSet<const ir::Variable *> Fused;
  llvm::DenseMap<const ir::Variable *, ir::Purpose> Purposes;
};

} // namespace movenext
