#pragma once

#include "TextPrinter.h"

namespace movenext {

/// Prints the body of `move_next`.
class StmtPrinter {
public:
  StmtPrinter(Writer &Out, const ir::Function &Fn, std::string Turn, std::string Done);

  /// Prints the function's statements, without the braces.
  void printBody();
  /// Whether anything printed so far jumps to the end.
  bool jumpsToEnd() const { return UsesDone; }

private:
  void print(const ir::Stmt &Statement);
  void printChildren(const ir::Stmt &Block);
  void printBlock(const ir::Stmt &Block);
  void printEmbedded(const ir::Stmt &Statement);
  void printIf(const ir::Stmt &If);
  void printTry(const ir::Stmt &Try);
  void printLabel(const ir::Text &Label);
  void printDeclare(const ir::Stmt &Declare);
  void printAwait(const ir::Stmt &Await);
  void printDispatch(const ir::Stmt &Dispatch);
  void quoteSource(ir::TokenRange Range);
  void line(const ir::Text &Code);

  ir::Text construction(const ir::Stmt &Statement) const;
  ir::Text handOver(const ir::Stmt &Return, const ir::Text &Receiver) const;
  ir::Text jumpToEnd();

  Writer &Out;
  const ir::Function &Fn;
  TextPrinter Code;
  std::string Turn, Done;
  const ir::Stmt *FinalReturn = nullptr;
  bool UsesDone = false;
};

} // namespace movenext
