// An element that is kept across an await has to be moved into its aggregate afterwards. Where a
// program could tell, the aggregate is a field from the start, and each member is built in it:
//
//   Order order{Name("x"), await price()};      new (&order.name) Name("x");
//                                               temp0 = part_owner(order.name);
//                                               awaiter0 = price();  await awaiter0;
//                                               new (&order.price) int(awaiter0.get_result());
//                                               temp0.release();
//
// The owners are temporaries, so an exception unwinds members and temporaries in one order.

#include "FullExpression.h"
#include "Workarounds.h"
#include "movenext/IR/Runtime.h"

namespace movenext {
using namespace ir;

bool FullExpression::buildsInPlace(const Expr &Node) const {
  return !Node.members().empty() && !Element && Node.Keep == Keeping::Value && Node.Refusal.empty();
}

Text FullExpression::buildVariable(Stmt &Declare) {
  Variable &Var = *Declare.Var;
  Var.Escapes = true;
  declareDeferred(Var, Declare.Range);
  buildMembers(*Declare.Value, Text::use(Var));
  markBuilt(Var, Declare.Range);
  return Declare.Value->written();
}

/// A temporary ends before those that its elements made, so it too gets an owner, behind them.
Text FullExpression::keepInPlace(Expr &Node) {
  Variable &Var = addTemporary(Node, {});
  Var.HasDestructor = false;
  Var.Escapes = true;
  declareDeferred(Var, Node.Range);
  const Text Place = Text::use(Var);
  buildMembers(Node, Place);
  const auto *List = llvm::dyn_cast<ListExpr>(&Node);
  const auto *Conversion = llvm::dyn_cast<ConversionExpr>(&Node);
  Var.Type = List         ? List->ArrayType.withOperands({Node.written()})
             : Conversion ? Conversion->Type
                          : declType(Node, Node.written());
  if (Node.HasDestructor) addOwner(Node, Place);
  return List ? "(" + runtime::ListOver + "(" + Place + "))" : "std::move(" + Place + ")";
}

void FullExpression::buildMembers(Expr &Aggregate, const Text &Place) {
  std::vector<Variable *> Owners;
  for (const Member &Part : Aggregate.members()) {
    buildMember(Part, Place + Part.Path);
    if (Part.HasDestructor && &Part != &Aggregate.members().back())
      Owners.push_back(&addOwner(Fn.addExpr({}, Part.Value->Range), Place + Part.Path));
  }
  for (Variable *Owner : Owners)
    emit(Stmt::Verbatim, {Aggregate.Range.Last, Aggregate.Range.Last},
         Text::use(*Owner) + ".release();");
}

/// Leaves the element's residue in its node, so that the braces can still be given to `decltype`.
void FullExpression::buildMember(const Member &Part, const Text &Place) {
  Expr &Value = *Part.Value;
  if (!Value.members().empty() && !llvm::isa<ListExpr>(Value)) return buildMembers(Value, Place);

  Text Init = lowerOperand(Value, {/*Outlived=*/true});
  Value.Code = Init;
  Value.Operands.clear();
  const Text Type = Part.IsElement ? "std::remove_reference_t<decltype((" + Place + "))>"
                                   : "decltype(" + Place + ")";
  if (Part.Style == InitStyle::StrictCopy)
    Init = "([&]()" + Fn.Attributes + " -> " + Type + " { return " + Init + "; }())";
  else if (Part.Style == InitStyle::Copy)
    Init = "(" + Init + ")";
  emit(Stmt::Verbatim, Value.Range,
       "::new (" + runtime::At + "(" + Place + ")) " + workaround::newMember(Part, Type, Init) +
           ";");
}

Variable &FullExpression::addOwner(const Expr &Node, const Text &Place) {
  Variable &Owner = addHelper(Node, runtime::PartOwner, Place);
  Owner.Under = nullptr;
  Owner.TypeIsPrefix = true;
  return Owner;
}

} // namespace movenext
