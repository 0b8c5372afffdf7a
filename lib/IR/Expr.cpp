#include "movenext/IR/Expr.h"

namespace movenext::ir {

void Expr::summarise() {
  Pauses = Kind == Await || Kind == Statements || Kind == Closure || IsExtended;
  MakesTemporary = IsTemporary;
  for (const Expr *Operand : Operands) {
    Pauses |= Operand->Pauses;
    MakesTemporary |= Operand->MakesTemporary;
    MayHideTemporary |= Operand->MayHideTemporary;
    InvitesWarnings |= Operand->InvitesWarnings;
  }
}

Text Expr::written() const {
  if (Kind == Default) return {};
  if (Operands.empty()) return Code;
  std::vector<Text> Parts;
  Parts.reserve(Operands.size());
  for (const Expr *Operand : Operands) Parts.push_back(Operand->written());
  return Code.withOperands(Parts);
}

} // namespace movenext::ir
