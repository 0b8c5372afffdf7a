#include "movenext/IR/Expr.h"

namespace movenext::ir {
using llvm::dyn_cast, llvm::isa;

void Expr::summarise() {
  Pauses = isa<AwaitExpr, StatementsExpr, ClosureExpr>(this) || IsExtended;
  MakesTemporary = IsTemporary;
  for (const Expr *Operand : Operands) {
    Pauses |= Operand->Pauses;
    MakesTemporary |= Operand->MakesTemporary;
    MayHideTemporary |= Operand->MayHideTemporary;
    InvitesWarnings |= Operand->InvitesWarnings;
  }
}

Text Expr::written() const {
  if (const auto *Argument = dyn_cast<DefaultExpr>(this); Argument && !Argument->IsRequired)
    return {};
  if (Operands.empty()) return Code;
  std::vector<Text> Parts;
  Parts.reserve(Operands.size());
  for (const Expr *Operand : Operands) Parts.push_back(Operand->written());
  return Code.withOperands(Parts);
}

bool Expr::isBraced() const {
  const auto *Braces = dyn_cast<PlainExpr>(this);
  return Braces ? Braces->IsBraced : isa<ListExpr>(this);
}

llvm::ArrayRef<Member> Expr::members() const {
  const auto *Object = dyn_cast<ObjectExpr>(this);
  return Object ? llvm::ArrayRef(Object->Members) : llvm::ArrayRef<Member>();
}

Stmt *Expr::body() const {
  if (const auto *Block = dyn_cast<StatementsExpr>(this)) return Block->Body;
  return isa<AwaitExpr>(this) ? llvm::cast<AwaitExpr>(this)->Exit : nullptr;
}

} // namespace movenext::ir
