// A field lies in a union, which cannot hold a reference. So this gives each variable that needs
// one the type of a slot, which it has if hoisting makes it a field:
//
//   const Name& a = name;        slot<const Name&> a;
//   const Name& b = make();      reference_slot<const Name&, decltype((make()))> b;

#include "Workarounds.h"
#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

/// The reference's own slot holds the temporary that it binds directly. Braces have no type to put
/// there, so their object is stored separately, as is one that is built piece by piece.
static void storeReference(Stmt &Declare) {
  Variable &Var = *Declare.Var;
  Expr *&Init = Declare.Value;
  const Expr *Innermost = Init;
  while (llvm::isa<ConversionExpr>(Innermost)) Innermost = Innermost->Operands[0];
  const bool IsApart = Innermost->isBraced() || (Init->IsExtended && !Init->members().empty());
  if (IsApart) Var.Escapes = Var.HasDestructor = false;
  if (!IsApart && llvm::isa<ConversionExpr>(Init))
    Init = Init->Operands[0];
  else
    Init->IsExtended = IsApart;
  Init->summarise();
  // Compilers do not call a reference unused if it extends a temporary, which may now be apart.
  if (Init->Pauses && Var.IsUnused) Declare.Code = "[[maybe_unused]] " + Declare.Code;

  const Text Bound = "decltype((" + Text::operand(0) + "))";
  if (Var.IsForwarding)
    Var.SlotType = runtime::Slot + "<" + Bound + ">";
  else if (Var.MayExtendTemporary && !IsApart)
    Var.SlotType = runtime::ReferenceSlot + "<" + Var.Type + ", " + Bound + ">";
  else
    Var.SlotType = runtime::Slot + "<" + Var.Type + ">";
}

static void chooseStorageIn(Function &Fn, Stmt &Statement) {
  if (Statement.Kind == Stmt::Declare && Statement.Var->IsReference)
    storeReference(Statement);
  else if (Statement.Kind == Stmt::Declare && workaround::needsSlot(Statement))
    Statement.Var->SlotType = runtime::Slot + "<" + Statement.Var->Type + ">";
  llvm::erase_if(Statement.Children, [&](Stmt *Child) {
    return Child->Kind == Stmt::Constant && !workaround::repeatConstant(Fn, *Child);
  });
  forEachChild(Statement, [&](Stmt &Child) { chooseStorageIn(Fn, Child); });
}

void chooseStorage(Function &Fn) {
  chooseStorageIn(Fn, *Fn.Body);
  workaround::excuseRepeatedConstants(Fn);
}

} // namespace movenext
