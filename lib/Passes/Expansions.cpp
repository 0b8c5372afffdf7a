// An await in a pack expansion or a fold has one state, however long the pack. The pattern runs in
// a loop, each of its temporaries is a pack too, and each statement acts on the current element:
//
//   f(await g(xs)...)      for (index0 = 0; index0 < sizeof...(xs); ++index0) {
//                            awaiter0[index0] = g(xs[index0]);  await awaiter0[index0];
//                            temp0[index0] = awaiter0[index0].get_result();
//                          }
//                          f(temp0...)

#include "FullExpression.h"
#include "movenext/IR/Runtime.h"

namespace movenext {
using namespace ir;

/// Evaluates an operand as it is written, before any conversion, and returns its slot.
Text FullExpression::keepInSlot(Expr &Node) {
  if (llvm::isa<ConversionExpr>(Node)) return keepInSlot(*Node.Operands[0]);
  Node.Keep = Keeping::Identity;
  Node.IsDeferrable = false;
  const Text Forwarded = keep(Node);
  return Forwarded.empty() ? Text() : Forwarded.Pieces.front();
}

/// In `(out << ... << await f(xs))`, each `<<` comes before the next await.
Text FullExpression::applyEachStep(const ExpansionExpr &Fold, Variable &Partial,
                                   const std::vector<Text> &Slots, Stmt &Body) {
  Lambda &Apply = Fn.Lambdas.emplace_back();
  const std::string Left = Fn.Namer->unique("left"), Right = Fn.Namer->unique("right");
  const auto Forward = [](const std::string &Name) {
    return "static_cast<decltype(" + Name + ")>(" + Name + ")";
  };
  Apply.Code = "[](auto&& " + Left + ", auto&& " + Right + ") -> decltype(auto) { return " +
               Forward(Left) + " " + Fold.Operator + " " + Forward(Right) + "; }";
  const bool HasInit = Slots.size() == 2;
  const Text Operands = (HasInit ? Slots.front() + ", " : Text()) + Slots.back() + "...";
  Partial.Type =
      "decltype(" + runtime::PartialResultsOf + "(" + Text::closure(Apply) + ", " + Operands + "))";

  const Expansion &Loop = Fn.Expansions.back();
  Body.Children.push_back(&Fn.addStmt(Stmt::Verbatim, Fold.Range,
                                      Text::use(Partial) + ".step(" + Text::use(*Loop.Index) +
                                          (HasInit ? " + 1, " : ", ") + Text::use(*Loop.Built) +
                                          ", " + Text::closure(Apply) + ", " + Operands + ");"));
  return Text::use(Partial) + ".result(" + Operands + ")";
}

Text FullExpression::lowerExpansion(ExpansionExpr &Node, bool Discarded) {
  if (Element) {
    Fn.Errors.push_back({Node.Range.First, "cannot lower a pack expansion that awaits, or makes a "
                                           "temporary that an await outlasts, inside another"});
    return {};
  }
  const TokenRange Where = Node.Range;
  const bool IsLogical =
      Node.IsBuiltin && (Node.Fold == ExpansionExpr::And || Node.Fold == ExpansionExpr::Or);
  const bool IsSequence = Node.IsBuiltin && Discarded && Node.Fold == ExpansionExpr::Sequence;
  const bool AppliesEachStep = !Node.IsBuiltin && Node.FoldsLeft;
  Expr &Pattern = *Node.Operands[Node.FoldsLeft ? Node.Operands.size() - 1 : 0];
  Expr *Init = Node.Operands.size() == 2 ? Node.Operands[Node.FoldsLeft ? 0 : 1] : nullptr;

  // Compilers warn if `std::move(x)` stands on the left of a comma.
  if (Node.Fold == ExpansionExpr::Sequence && Pattern.Keep == Keeping::Value)
    Pattern.Keep = Keeping::Identity;

  // `Going` is true for as long as a logical fold has to look further.
  const std::string Negation = Node.Fold == ExpansionExpr::Or ? "!" : "";
  Variable *Going = IsLogical ? &addFlag(Where, "going", "true") : nullptr;
  const auto Evaluate = [&](Expr &Operand) -> Text {
    if (IsSequence) {
      discard(Operand);
      return {};
    }
    if (AppliesEachStep) return keepInSlot(Operand);
    if (!Going) return keep(Operand);
    const Text Test = lowerOperand(Operand, {/*Outlived=*/true});
    emit(Stmt::Verbatim, Where,
         Text::use(*Going) + " = " + Negation + "static_cast<bool>(" + Test + ");");
    return {};
  };

  std::vector<Text> Parts;
  if (Init && Node.FoldsLeft) Parts.push_back(Evaluate(*Init));

  Variable *Partial = AppliesEachStep ? &addHelper(Node, {}) : nullptr;
  Variable &Built = addHelper(Node, runtime::BuiltElements);
  Built.Under = nullptr;
  Variable &Index = Fn.addScalar("index", "std::size_t");
  Temporaries.push_back(&Index);
  build(Index, Where, InitStyle::Copy, "0");

  Stmt &Loop =
      Fn.addStmt(Stmt::Loop, Where,
                 "for (; " + (Going ? Text::use(*Going) + " && " : Text()) + Text::use(Index) +
                     " != " + Node.Count + "; ++" + Text::use(Index) + ")");
  Element = &Fn.Expansions.emplace_back(Expansion{&Index, &Built, Node.Anchor});
  Loop.Children = {&Fn.addBlock(Where, branch([&] { Parts.push_back(Evaluate(Pattern)); }))};
  Element = nullptr;
  Out->push_back(&Loop);
  if (Partial) return applyEachStep(Node, *Partial, Parts, *Loop.Children[0]);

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
