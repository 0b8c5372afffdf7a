// An await in a pack expansion or a fold has one state, however long the pack. The pattern runs in
// a loop, each of its temporaries is a pack too, and each statement acts on the current element:
//
//   f(await g(xs)...)      for (index0 = 0; index0 < sizeof...(xs); ++index0) {
//                            awaiter0[index0] = g(xs[index0]);  await awaiter0[index0];
//                            temp0[index0] = awaiter0[index0].get_result();
//                          }
//                          f(temp0...)

#include "FullExpression.h"

namespace movenext {
using namespace ir;

Text FullExpression::lowerExpansion(Expr &Node, bool Discarded) {
  if (Element) {
    Fn.Errors.push_back({Node.Range.First, "cannot lower a pack expansion that awaits, or makes a "
                                           "temporary that an await outlasts, inside another"});
    return {};
  }
  const TokenRange Where = Node.Range;
  const bool IsLogical = Node.Operator == "&&" || Node.Operator == "||";
  const bool IsSequence = Discarded && Node.Operator == ",";
  Expr &Pattern = *Node.Operands[Node.FoldsLeft ? Node.Operands.size() - 1 : 0];
  Expr *Init = Node.Operands.size() == 2 ? Node.Operands[Node.FoldsLeft ? 0 : 1] : nullptr;

  // `Going` is true for as long as a logical fold has to look further.
  const std::string Negation = Node.Operator == "||" ? "!" : "";
  Variable *Going = IsLogical ? &addFlag(Where, "going", "true") : nullptr;
  const auto Evaluate = [&](Expr &Operand) -> Text {
    if (IsSequence) {
      discard(Operand);
      return {};
    }
    if (!Going) return keep(Operand);
    const Text Test = lowerOperand(Operand, {/*Outlived=*/true});
    emit(Stmt::Verbatim, Where,
         Text::use(*Going) + " = " + Negation + "static_cast<bool>(" + Test + ");");
    return {};
  };

  std::vector<Text> Parts;
  if (Init && Node.FoldsLeft) Parts.push_back(Evaluate(*Init));

  Variable &Built = addTemporary(Node, "movenext::built_elements");
  Built.HasDestructor = true;
  Built.IsAssignable = Built.EndsQuietly = false;
  Built.Under = nullptr;
  build(Built, Where, InitStyle::Direct, "{}");
  markBuilt(Built, Where);
  Variable &Index = Fn.addScalar("index", "std::size_t");
  Temporaries.push_back(&Index);
  build(Index, Where, InitStyle::Copy, "0");

  Stmt &Loop =
      Fn.addStmt(Stmt::Loop, Where,
                 "for (; " + (Going ? Text::use(*Going) + " && " : Text()) + Text::use(Index) +
                     " != " + Node.Count + "; ++" + Text::use(Index) + ")");
  Element = &Fn.Expansions.emplace_back(Expansion{&Index, &Built, Node.Type});
  Loop.Children = {&Fn.addBlock(Where, branch([&] { Parts.push_back(Evaluate(Pattern)); }))};
  Element = nullptr;
  Out->push_back(&Loop);

  if (Init && !Node.FoldsLeft) {
    if (!Going)
      Parts.push_back(Evaluate(*Init));
    else {
      const std::vector<Stmt *> Last = branch([&] { Evaluate(*Init); });
      Out->push_back(&Fn.addIf(Where, Fn.addExpr(Text::use(*Going)), Last));
    }
  }
  if (Going) return "(" + Text(Negation) + "static_cast<bool>(" + Text::use(*Going) + "))";
  return IsSequence ? Text() : Node.Code.withOperands(Parts);
}

} // namespace movenext
