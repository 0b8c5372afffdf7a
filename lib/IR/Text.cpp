#include "movenext/IR/Text.h"

namespace movenext::ir {

Text::Text(std::string Literal) {
  if (Literal.empty()) return;
  Pieces.emplace_back(Piece::Literal).String = std::move(Literal);
}

static Text variablePiece(enum Piece::Kind Kind, Variable &Var, TokenRange Written) {
  Piece Result(Kind, Written);
  Result.Var = &Var;
  return Result;
}

Text Text::tokens(TokenRange Range) {
  Text Result = token(Range.First);
  for (TokenIndex Index = Range.First + 1; Index <= Range.Last; ++Index)
    Result += gap(Index) + token(Index);
  return Result;
}

Text Text::use(Variable &Var, TokenIndex Written) {
  return variablePiece(Piece::Use, Var, {Written, Written});
}

Text Text::name(Variable &Var, TokenIndex Written) {
  return variablePiece(Piece::Name, Var, {Written, Written});
}

Text Text::typeOf(Variable &Var, TokenRange Written) {
  return variablePiece(Piece::TypeOf, Var, Written);
}

Text Text::operand(unsigned Index) {
  Piece Result(Piece::Operand);
  Result.Index = Index;
  return Result;
}

Text Text::closure(Lambda &Lam) {
  Piece Result(Piece::Closure);
  Result.Lam = &Lam;
  return Result;
}

Text Text::statement(Stmt &Child) {
  Piece Result(Piece::Statement);
  Result.Child = &Child;
  return Result;
}

Text Text::async(Function &Fn) {
  Piece Result(Piece::Async);
  Result.Fn = &Fn;
  return Result;
}

Text Text::companion(Function &Fn) {
  Piece Result(Piece::Companion);
  Result.Fn = &Fn;
  return Result;
}

TokenIndex Text::firstToken() const {
  for (const Piece &Part : Pieces)
    if (Part.Written.First != NoToken) return Part.Written.First;
  return NoToken;
}

Text Text::withOperands(const std::vector<Text> &Operands) const {
  Text Result;
  for (const Piece &Part : Pieces) {
    if (Part.Kind == Piece::Operand)
      Result += Operands[Part.Index];
    else
      Result.Pieces.push_back(Part);
  }
  return Result;
}

Text &Text::operator+=(const Text &More) {
  Pieces.insert(Pieces.end(), More.Pieces.begin(), More.Pieces.end());
  return *this;
}

} // namespace movenext::ir
