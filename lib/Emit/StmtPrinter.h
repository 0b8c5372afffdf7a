#pragma once

#include "TextPrinter.h"
#include "TraceProbes.h"

namespace movenext {

/// Prints the body of `move_next`.
class StmtPrinter {
public:
  /// `Probes` is null unless the machine is traced.
  StmtPrinter(Writer &Out, const ir::Function &Fn, std::string Turn, std::string Done,
              std::string At, TraceProbes *Probes);
  virtual ~StmtPrinter() = default;

  /// Prints the function's statements, without the braces.
  void printBody();
  /// Whether anything printed so far jumps to the end.
  bool jumpsToEnd() const { return UsesDone; }

protected:
  virtual void print(const ir::Stmt &Statement);
  /// Prints a statement that stands inside the text of another.
  virtual void printEmbedded(const ir::Stmt &Statement);
  virtual ir::Text spell(const ir::Expr &Node) const { return Node.written(); }

  void printBlock(const ir::Stmt &Block);
  void printWrittenThrow(const ir::Stmt &Throw);
  /// Prints the comment that stands before the statements of an await.
  virtual void quote(ir::TokenRange Await);
  ir::Text valueOf(const ir::Stmt &Statement) const;

  Writer &Out;
  const ir::Function &Fn;
  TextPrinter Code;

private:
  void printChildren(const ir::Stmt &Block);
  void printConstruction(const ir::Stmt &Statement);
  void printIf(const ir::Stmt &If);
  void printTry(const ir::Stmt &Try);
  void printLabel(const ir::Text &Label);
  void printDeclare(const ir::Stmt &Declare);
  std::string runningState() const;
  void printPause(const ir::Stmt &Await);
  void printAwait(const ir::Stmt &Await);
  void printDispatch(const ir::Stmt &Dispatch);
  void line(const ir::Text &Code);

  /// In two parts, between which a long line may break.
  std::pair<ir::Text, ir::Text> construction(const ir::Stmt &Statement) const;
  ir::Text handOver(const ir::Stmt &Return, const ir::Text &Receiver) const;
  ir::Text jumpToEnd();

  std::string Turn, Done, At;
  TraceProbes *Probes;
  const ir::Stmt *FinalReturn = nullptr;
  bool UsesDone = false;
};

} // namespace movenext
