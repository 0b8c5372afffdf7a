// The leaves of the tree: source text, with holes where the passes have something to decide.
#pragma once

#include "movenext/IR/Source.h"

#include <string>
#include <vector>

namespace movenext::ir {

struct Function;
struct Lambda;
struct Stmt;
struct Variable;

struct Piece {
  enum Kind : unsigned char {
    Token,     ///< A source token.
    Gap,       ///< The white space and comments before a source token.
    Hints,     ///< The pragmas that stand before a loop, and are about it.
    Literal,   ///< Generated text.
    Use,       ///< A variable as an lvalue, wherever it ends up being stored.
    Name,      ///< A variable's name where it is declared.
    TypeOf,    ///< The declared type of a variable.
    Operand,   ///< An operand of the enclosing Expr. None is left after spilling.
    Closure,   ///< A lambda expression.
    Statement, ///< A `return` or jump inside a statement that is otherwise left alone.
    Async,     ///< An async function or lambda.
    Companion, ///< The name of the function that returns an async function's machine.
  } Kind;
  /// The token, or the source tokens that the piece is spelled with if nothing changes.
  TokenRange Written;
  union {
    unsigned Index = 0;
    Variable *Var;
    Lambda *Lam;
    Stmt *Child;
    Function *Fn;
  };
  std::string String;

  explicit Piece(enum Kind Kind, TokenRange Written = {}) : Kind(Kind), Written(Written) {}
};

class Text {
public:
  Text() = default;
  Text(const char *Literal) : Text(std::string(Literal)) {}
  Text(llvm::StringRef Literal) : Text(Literal.str()) {}
  Text(std::string Literal);
  Text(Piece Only) { Pieces.push_back(std::move(Only)); }

  static Text token(TokenIndex Index) { return Piece(Piece::Token, {Index, Index}); }
  static Text gap(TokenIndex Index) { return Piece(Piece::Gap, {Index, Index}); }
  static Text hints(TokenIndex Loop) { return Piece(Piece::Hints, {Loop, Loop}); }
  /// The tokens as they are written, with no hole in them.
  static Text tokens(TokenRange Range);
  static Text use(Variable &Var, TokenIndex Written = NoToken);
  static Text name(Variable &Var, TokenIndex Written = NoToken);
  static Text typeOf(Variable &Var, TokenRange Written = {});
  static Text operand(unsigned Index);
  static Text closure(Lambda &Lam);
  static Text statement(Stmt &Child);
  static Text async(Function &Fn);
  static Text companion(Function &Fn);

  bool empty() const { return Pieces.empty(); }
  /// The first source token that the text is made from, or NoToken.
  TokenIndex firstToken() const;
  /// A copy with each Operand piece replaced.
  Text withOperands(const std::vector<Text> &Operands) const;

  Text &operator+=(const Text &More);
  friend Text operator+(Text Left, const Text &Right) {
    Left += Right;
    return Left;
  }

  std::vector<Piece> Pieces;
};

} // namespace movenext::ir
