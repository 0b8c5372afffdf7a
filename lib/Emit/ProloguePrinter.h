#pragma once

#include "TextPrinter.h"

#include "llvm/ADT/DenseSet.h"

namespace movenext {

/// Prints what stands before the machine's class: moved declarations, type aliases and the
/// factories of lambdas, each after the others that it mentions.
class ProloguePrinter {
public:
  ProloguePrinter(Writer &Out, const ir::Function &Fn, ir::Names &Namer)
      : Out(Out), Fn(Fn), Namer(Namer), Code(Out, &Fn) {}

  void print();

private:
  /// An expression that is the value if its branch is taken.
  void printUnder(const ir::Branch *Under, llvm::function_ref<void()> Value,
                  const ir::Text &Definition = {});
  void printMoved(const ir::MovedDeclaration &Moved);
  void define(const ir::Variable &Var);
  void define(const ir::Lambda &Lam);
  void defineMentioned(const ir::Text &Mentioning, const ir::Branch *Under = nullptr);
  void printAlias(const std::string &Name, const ir::Text &Type, const ir::Branch *Under,
                  const ir::Text &Definition = {});
  void printValue(const std::string &Name, const ir::Branch *Under,
                  llvm::function_ref<void()> Value, const ir::Text &Definition = {});
  void printConditions(const ir::Branch *Under);
  void closeConditions(const ir::Branch *Under, const std::string &Otherwise);

  Writer &Out;
  const ir::Function &Fn;
  ir::Names &Namer;
  TextPrinter Code;
  llvm::DenseSet<const void *> Defined;
};

} // namespace movenext
