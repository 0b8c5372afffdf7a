// What Clang made of each written expression: the conversions that it applied, and the temporaries
// that they need. A template's own body does not say, so its instantiations are consulted.
#pragma once

#include "Definition.h"
#include "Expressions.h"

namespace movenext {

/// A value on the way from a written expression to the place where it is used.
struct Layer {
  enum Kind : unsigned char { Written, Arrow, Conversion } Kind;
  const clang::Expr *Value;
  bool IsRead = false; ///< A glvalue that is loaded or copied.
  const clang::MaterializeTemporaryExpr *Temporary = nullptr;
  /// It makes an object whose early end could be noticed.
  bool Lasts = false;
  bool IsDiscarded = false;

  bool isExtended() const { return Temporary && Temporary->getExtendingDecl(); }
};

/// One expression in one instantiation.
struct Use {
  Addresses *Places;
  const clang::FunctionDecl *Instance;
  const clang::Expr *Outer;
  /// The call or other expression that receives the value.
  const clang::Stmt *Consumer;
  /// It is the result of the async function, or an element of the braces that make that.
  bool IsResult = false;

  /// From the written expression outwards.
  llvm::SmallVector<Layer, 2> layers() const;
  /// Whether a `consteval` function makes the value, or converts it.
  bool isImmediate() const;
  /// Whether the array behind an `initializer_list` has to outlast the consumer.
  bool listLasts() const;
};

class Usage {
public:
  explicit Usage(const Definition &Function);

  /// The uses of the expression that is written over these tokens, parentheses apart.
  llvm::ArrayRef<Use> of(ir::TokenRange Core) const;
  /// What a variable of the function has become in each instantiation.
  llvm::ArrayRef<const clang::VarDecl *> of(const clang::VarDecl &Written) const;
  ir::TokenRange rangeOfCore(const clang::Expr &Core) const;

private:
  void collect(const clang::Stmt &Parent, const clang::Stmt *Consumer,
               const clang::FunctionDecl &Instance, bool IsResult = false);
  void collect(const clang::VarDecl *Var);

  const Definition &C;
  llvm::DenseMap<std::pair<ir::TokenIndex, ir::TokenIndex>, std::vector<Use>> Uses;
  std::map<std::pair<ir::TokenIndex, llvm::StringRef>, std::vector<const clang::VarDecl *>>
      Declarations;
};

} // namespace movenext
