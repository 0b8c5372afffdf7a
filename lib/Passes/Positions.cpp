#include "Positions.h"

#include "movenext/IR/Walk.h"

namespace movenext {
using namespace ir;

void Positions::noteUse(const Variable &Var, unsigned Position) {
  LastUses[&Var] = Position;
  if (Var.Role != Variable::Binding) return;
  for (const Piece &Part : Var.Meaning.Pieces)
    if (Part.Kind == Piece::Use) noteUse(*Part.Var, Position);
}

Positions::Span Positions::number(const Stmt &Statement) {
  Span Result{Next++, 0, Statement.Kind == Stmt::Await, Statement.HasLabel, Statement.HasCase};
  forEachChild(Statement, [&](const Stmt &Child) {
    const Span Inner = number(Child);
    Result.Resumes |= Inner.Resumes;
    Result.HasLabel |= Inner.HasLabel;
    Result.HasCase |= Inner.HasCase && Statement.Kind != Stmt::Switch;
  });
  Result.Last = Next - 1;

  // A loop's header runs again after its body, so a statement's own text counts as its end.
  forEachPiece(Statement, [&](const Piece &Part) {
    if (Part.Kind == Piece::Use || Part.Kind == Piece::TypeOf) noteUse(*Part.Var, Result.Last);
    if (Part.Kind == Piece::Closure)
      for (const Variable *Var : Part.Lam->Uses) noteUse(*Var, Result.Last);
  });
  if (Statement.Var) noteUse(*Statement.Var, Result.Last);
  if (Statement.Kind == Stmt::End) Ended.insert(Statement.Var);
  return Spans[&Statement] = Result;
}

} // namespace movenext
