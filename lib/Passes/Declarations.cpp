// Settles the words for each field's type in the three places that need them: its declaration, the
// `new` that builds it, and the constructor's parameter.

#include "Workarounds.h"
#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"
#include "movenext/Passes/Passes.h"

namespace movenext {
using namespace ir;

/// Appends the text as the class has to spell it.
static void spellInClass(const Function &Fn, const Text &Type, Text &Spelled) {
  for (const Piece &Part : Type.Pieces) {
    Variable *Var = Part.Kind == Piece::Use && Part.Var->Owner == &Fn ? Part.Var : nullptr;
    if (Part.Kind == Piece::Closure && !Part.Lam->Factory.empty())
      spellInClass(Fn, Part.Lam->Before + Part.Lam->After, Spelled);
    else if (Var && Var->Role == Variable::Binding)
      spellInClass(Fn, Var->Meaning, Spelled);
    else if (Var && Var->IsField && !Var->IsPack && !Var->Element)
      Spelled += workaround::fieldInType(Fn, Part, Spelled);
    else
      Spelled += Part;
  }
}

static void settleTypes(const Function &Fn, Variable &Var) {
  Text Type = Var.declaredType();
  if (Var.isInSlot()) Type = Var.SlotAlias.empty() ? Var.SlotType : Text(Var.SlotAlias);
  spellInClass(Fn, Type, Var.FieldType);
  spellInClass(Fn, std::exchange(Var.Alignment, {}), Var.Alignment);

  // After `new`, `struct S {` would start a definition.
  const bool IsWritten = isSelfContained(Var) && Var.SlotType.empty() && !Var.TypeIsElaborated &&
                         (Var.Type.Pieces.size() == 1 || Var.Type.Pieces[0].Kind == Piece::Token);
  Var.BuiltType = IsWritten ? Var.Type : "decltype(" + Text::name(Var) + ")";
  if (Var.Element) Var.BuiltType = runtime::CellType + "<decltype(" + Text::name(Var) + ")>";
  if (Var.isFromStub()) Var.BuiltType = workaround::parameterType(Fn, Var);
}

static void settleInitializers(Function &Fn, Stmt &Statement) {
  if (Statement.Kind == Stmt::Declare && Statement.Var->IsField)
    workaround::buildAsValue(Fn, Statement);
  for (Stmt *Child : Statement.Children) settleInitializers(Fn, *Child);
}

void settleDeclarations(Function &Fn) {
  workaround::revealAlignment(Fn);
  for (Variable &Var : Fn.Variables)
    if (Var.IsField || Var.Role == Variable::Temporary) settleTypes(Fn, Var);
  settleInitializers(Fn, *Fn.Body);
}

} // namespace movenext
