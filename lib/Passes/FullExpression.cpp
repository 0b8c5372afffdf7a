// Three rules take an expression apart:
//
//   * An await becomes statements, and leaves `awaiter.get_result()` behind.
//   * Whatever is evaluated before those statements is evaluated first, and kept in a temporary.
//   * A temporary that the expression makes is kept too, if further statements follow it.
//
//   f(g(), await h("k"))      temp0 = g();
//                             temp1 = std::string("k");
//                             awaiter0 = h(temp1);  await awaiter0;
//                             f(temp0, awaiter0.get_result())
//
// `&&`, `||` and `?:` stay in the residue, with their test in a flag that also guards the
// statements of each arm, so C++ itself still picks the type and the conversions of the result.

#include "FullExpression.h"

#include "Workarounds.h"
#include "movenext/IR/Runtime.h"
#include "movenext/IR/Walk.h"

namespace movenext {
using namespace ir;
using llvm::cast, llvm::dyn_cast, llvm::isa;

Text FullExpression::residue(Expr &Root) { return lowerOperand(Root, {}); }

Text FullExpression::discardedResidue(Expr &Root) {
  auto *Fold = dyn_cast<ExpansionExpr>(&Root);
  return Fold ? lowerExpansion(*Fold, /*Discarded=*/true) : residue(Root);
}

bool FullExpression::hasDestructors() const {
  return llvm::any_of(Temporaries, [](const Variable *Var) { return Var->HasDestructor; });
}

void FullExpression::end() {
  for (Variable *Var : llvm::reverse(Temporaries)) emit(Stmt::End, {}).Var = Var;
  Temporaries.clear();
}

/// Whether the braces that make this value skip a member that cannot wait.
static bool skipsMember(const Expr &Node) {
  const auto *Braces = dyn_cast<PlainExpr>(&Node);
  return (Braces && Braces->SkipsTimelyMember) ||
         (Node.Operands.size() == 1 && skipsMember(*Node.Operands[0]));
}

Text FullExpression::lowerOperand(Expr &Node, Context Where) {
  const bool NeedsPlace = Where.Outlived || (Node.Pauses && buildsInPlace(Node));
  const bool NeedsOrder = needsStatements(Node, Where) && buildsInPlace(Node) && skipsMember(Node);
  return Node.IsExtended || (Node.IsTemporary && NeedsPlace) || NeedsOrder ? keep(Node)
                                                                           : lower(Node, Where);
}

static Text rightOf(const CommaExpr &Comma, const Text &Value) {
  return Comma.HasParentheses ? "(" + Value + ")" : Value;
}

Text FullExpression::lower(Expr &Node, Context Where) {
  Fn.NeedsCheckedInstantiations |= Where.Outlived && Node.MayHideTemporary;
  if (!needsStatements(Node, Where)) return Node.written();
  switch (Node.Kind) {
  case Expr::Await:
    return lowerAwait(cast<AwaitExpr>(Node), Where);
  case Expr::Choice:
    return lowerChoice(cast<ChoiceExpr>(Node), Where);
  case Expr::Comma:
    discard(*Node.Operands[0]);
    return rightOf(cast<CommaExpr>(Node), lowerOperand(*Node.Operands[1], Where));
  case Expr::New:
    return lowerNew(cast<NewExpr>(Node), Where);
  case Expr::Statements:
    return lowerStatements(cast<StatementsExpr>(Node));
  case Expr::Closure:
    return lowerClosure(cast<ClosureExpr>(Node));
  case Expr::Expansion:
    return lowerExpansion(cast<ExpansionExpr>(Node), /*Discarded=*/false);
  default:
    return lowerPlain(Node, Where);
  }
}

static bool isSequenced(const Expr &Node) {
  const auto *Plain = dyn_cast<PlainExpr>(&Node);
  return !Plain || Plain->IsSequenced;
}

/// The operand that is evaluated in the residue first. All before it have to be kept.
static size_t firstInResidue(const Expr &Node, llvm::function_ref<bool(const Expr &)> Emits) {
  size_t First = 0;
  for (const auto &[Index, Operand] : llvm::enumerate(Node.Operands))
    if (Emits(*Operand)) First = Index;
  // Once it is moved into a member or a parameter, unwinding would destroy a kept operand before
  // the temporaries that were made after it. So nothing that may throw is left in the residue.
  const auto IsLoud = [](const Expr *Member) {
    return !Member->IsTemporary && Member->HasDestructor && !Member->EndsQuietly;
  };
  if (Node.MakesTemporary && llvm::any_of(llvm::ArrayRef(Node.Operands).take_front(First), IsLoud))
    while (First < Node.Operands.size() && Node.Operands[First]->Refusal.empty()) ++First;
  if (isSequenced(Node) || First == Node.Operands.size() ||
      llvm::none_of(Node.Operands, std::mem_fn(&Expr::Pauses)))
    return First;
  // Compilers differ here, and the language promises left to right. A plain read may stay beside
  // a `get_result()`.
  for (size_t Index = First + 1; Index < Node.Operands.size(); ++Index) {
    const Expr &Later = *Node.Operands[Index], &Earlier = *Node.Operands[First];
    const bool MayCommute = isa<AwaitExpr>(Earlier) && !Later.HasEffects;
    if (!Later.IsDeferrable && !MayCommute) First = Index;
  }
  return First;
}

Text FullExpression::lowerPlain(Expr &Node, Context Where) {
  const auto *Plain = dyn_cast<PlainExpr>(&Node);
  if (Plain && Plain->SkipsTimelyMember)
    Fn.Errors.push_back({Node.Range.First, "a member that these braces skip cannot be built in its "
                                           "turn, before the await; give it a value here, or await "
                                           "into a variable first"});
  const size_t First =
      firstInResidue(Node, [&](const Expr &Operand) { return needsStatements(Operand, Where); });
  Where.Risky |= Plain && Plain->ThrowsFirst;
  const auto IsDeferred = [&](const Expr &Operand) {
    return Operand.IsDeferrable && !needsStatements(Operand, Where);
  };
  for (const auto &[Index, Operand] : llvm::enumerate(Node.Operands)) {
    const bool IsKept =
        Index < First && !IsDeferred(*Operand) && Operand->Keep != Keeping::Operands;
    const bool MayRunFirst = Index < First || (Index > First && !isSequenced(Node));
    Where.Risky |= MayRunFirst && !IsKept && Operand->HasEffects;
  }

  std::vector<Text> Parts;
  for (const auto &[Index, Operand] : llvm::enumerate(Node.Operands)) {
    // A built-in operator reads a scalar the same way whatever its value category.
    const Category Wanted =
        Plain && Plain->IsBuiltin && Operand->IsAssignable ? Category::Any : Category::Same;
    Parts.push_back(Index < First && !IsDeferred(*Operand) ? keep(*Operand, Wanted)
                                                           : lowerOperand(*Operand, Where));
  }
  return Node.Code.withOperands(Parts);
}

Text FullExpression::keepOperands(Expr &Node) {
  if (auto *Choice = dyn_cast<ChoiceExpr>(&Node))
    return lowerBranches(*Choice, [&](Expr &Arm) { return keep(Arm); });
  if (const auto *Comma = dyn_cast<CommaExpr>(&Node)) {
    discard(*Node.Operands[0]);
    return rightOf(*Comma, keep(*Node.Operands[1]));
  }
  std::vector<Text> Parts;
  Parts.reserve(Node.Operands.size());
  for (Expr *Operand : Node.Operands) Parts.push_back(keep(*Operand));
  return Node.Code.withOperands(Parts);
}

Text FullExpression::keep(Expr &Node, Category Wanted) {
  if (Node.IsDeferrable && !needsStatements(Node, {/*Outlived=*/true})) return Node.written();
  if (!Node.Refusal.empty()) {
    Fn.Errors.push_back({Node.Range.First, Node.Refusal});
    return {};
  }
  if (Node.Keep == Keeping::Operands || isa<DefaultExpr>(Node)) return keepOperands(Node);
  if (buildsInPlace(Node)) return keepInPlace(Node);
  if (auto *Block = dyn_cast<StatementsExpr>(&Node)) return lowerStatements(*Block);
  if (auto *Pack = dyn_cast<ExpansionExpr>(&Node); Pack && Pack->Fold == ExpansionExpr::None)
    return lowerExpansion(*Pack, /*Discarded=*/false);
  Text Value = lower(Node, {/*Outlived=*/true});
  if (const auto *Arrow = dyn_cast<ArrowExpr>(&Node); Arrow && Arrow->IsImplicit)
    Value += ".operator->()";
  if (Node.Keep != Keeping::Effect) return store(Node, Value, Wanted);
  emit(Stmt::Verbatim, Node.Range, Value + ";");
  return "void()";
}

Text FullExpression::store(Expr &Node, const Text &Value, Category Wanted) {
  const auto Store = [&](Text Type, InitStyle Style, const Text &Init) {
    Variable &Var = addTemporary(Node, std::move(Type));
    build(Var, Node.Range, Style, Init);
    markBuilt(Var, Node.Range);
    return Text::use(Var);
  };
  const auto StoreValue = [&](Text Type, InitStyle Style) {
    const Text Stored = Store(std::move(Type), Style, Value);
    return Wanted == Category::Any ? Stored : "std::move(" + Stored + ")";
  };
  const auto StoreInSlot = [&](const Text &Slot, const Text &Arguments) {
    Node.IsAssignable = false;
    // The slot may point into any variable that the expression names.
    forEachVariable(Value, [](Variable &Named) { Named.Escapes = true; });
    return Store(Slot + "<" + Arguments + ">", InitStyle::Direct, "{" + Value + "}") + ".forward()";
  };
  if (const auto *List = dyn_cast<ListExpr>(&Node))
    return "(" + runtime::ListOver + "(" +
           Store(List->ArrayType.withOperands({Value}), InitStyle::Direct, Value) + "))";
  const Text Type = declType(Node, Value);
  if (const auto *Conversion = dyn_cast<ConversionExpr>(&Node)) {
    if (Conversion->BindsReference)
      return StoreInSlot(runtime::ReferenceSlot,
                         Conversion->Type.withOperands({Type}) + ", " + Type);
    return Node.Keep == Keeping::Identity ? StoreInSlot(runtime::Slot, Conversion->Type)
                                          : StoreValue(Conversion->Type, Conversion->Style);
  }
  if (Node.Keep == Keeping::Value) return StoreValue(Type, InitStyle::Copy);
  if (Node.Keep == Keeping::Copy) return StoreValue("std::decay_t<" + Type + ">", InitStyle::Copy);
  return StoreInSlot(Node.Keep == Keeping::ScalarCopy ? runtime::ScalarSlot : runtime::Slot, Type);
}

void FullExpression::discard(Expr &Node) {
  if (Node.IsTemporary) {
    keep(Node);
    return;
  }
  auto *Fold = dyn_cast<ExpansionExpr>(&Node);
  const Text Value =
      Fold ? lowerExpansion(*Fold, /*Discarded=*/true) : lower(Node, {/*Outlived=*/true});
  if (Value.empty()) return;
  emit(Stmt::Verbatim, Node.Range,
       Node.Keep == Keeping::Effect ? Value + ";" : "static_cast<void>(" + Value + ");");
}

Text FullExpression::lowerAwait(AwaitExpr &Node, Context Where) {
  const Text Operand = lower(*Node.Operands[0], {/*Outlived=*/true});
  const Text Type = Node.IsGroupWait
                        ? Text(runtime::GroupWait)
                        : runtime::AwaiterFor + "<" + declType(*Node.Operands[0], Operand) + ">";
  Variable &Awaiter = addTemporary(Node, Type, Variable::Awaiter);
  Awaiter.Under = Node.Operands[0]->Under;
  Awaiter.Meaning = Operand;
  // `get_result()` ends the awaiter along with the statement it is in. That will do if the
  // statement is sure to get there, and is the last one or nobody could tell.
  const bool EndsItself = !Where.Risky && (!Where.Outlived || Node.AwaitsTask);
  Awaiter.HasDestructor = !EndsItself && !Node.AwaiterIsTrivial;
  Awaiter.EndsUnaware = false;
  Awaiter.IsEmpty = Node.AwaiterIsEmpty;
  Awaiter.IsRelocatable = Node.AwaiterIsRelocatable && EndsItself;
  build(Awaiter, Node.Range, InitStyle::Direct, "{" + Operand + "}");
  Stmt &Await = emit(Stmt::Await, Node.Range);
  Await.Var = &Awaiter;
  Await.Value = &Node;
  markBuilt(Awaiter, Node.Range);

  if (Node.IsGroupWait) return {};
  if (Node.Exit) {
    const char *Test = Awaiter.HasDestructor ? ".operand.ends_function()" : ".ends_function()";
    Out->push_back(&Fn.addIf(Node.Range, Fn.addExpr(Text::use(Awaiter) + Test), {Node.Exit}));
  }
  return Text::use(Awaiter) + (EndsItself ? ".get_result()" : ".result()");
}

Text FullExpression::lowerChoice(ChoiceExpr &Node, Context Where) {
  const auto Arms = llvm::drop_begin(Node.Operands);
  std::vector<Text> Parts;
  if (!workaround::spellsOutElvis(Node) &&
      llvm::none_of(Arms, [&](const Expr *Arm) { return needsStatements(*Arm, Where); })) {
    for (Expr *Operand : Node.Operands) Parts.push_back(lowerOperand(*Operand, Where));
    return Node.Code.withOperands(Parts);
  }
  return lowerBranches(Node, [&](Expr &Arm) { return lowerOperand(Arm, Where); });
}

Text FullExpression::lowerBranches(ChoiceExpr &Node, llvm::function_ref<Text(Expr &)> LowerArm) {
  const bool IsElvis = Node.Form == ChoiceExpr::Elvis;
  const Text Test =
      IsElvis ? keep(*Node.Operands[0]) : lowerOperand(*Node.Operands[0], {/*Outlived=*/true});
  const Text Flag = Text::use(addFlag(Node.Range, "condition", "static_cast<bool>(" + Test + ")"));
  std::vector<Text> Parts = {Flag};
  Stmt &If = Fn.addStmt(Stmt::If, Node.Range, "if");
  for (Expr *Arm : llvm::drop_begin(Node.Operands))
    If.Children.push_back(
        &Fn.addBlock(Arm->Range, branch([&] { Parts.push_back(LowerArm(*Arm)); })));
  const bool Inverted = Node.Form == ChoiceExpr::Or || IsElvis || If.Children[0]->Children.empty();
  llvm::erase_if(If.Children, [](const Stmt *Arm) { return Arm->Children.empty(); });
  If.Value = &Fn.addExpr(Inverted ? "!" + Flag : Flag);
  if (!If.Children.empty()) Out->push_back(&If);
  return IsElvis ? "(" + Flag + " ? " + Test + " : " + Parts[1] + ")"
                 : Node.Code.withOperands(Parts);
}

/// The memory is allocated before the initialiser is evaluated, and freed if that throws.
Text FullExpression::lowerNew(NewExpr &Node, Context Where) {
  Variable &Memory = addHelper(Node, runtime::Allocation + "<" + Node.Type + ">");
  return Text::use(Memory) + ".release(::new (" + Text::use(Memory) + ".address()) " + Node.Type +
         lower(*Node.Operands[0], Where) + ")";
}

static Stmt *blockEndingIn(const Stmt *Last, Stmt &Outer) {
  for (Stmt *Child : llvm::reverse(Outer.Children))
    if (Stmt *Found = Child == Last ? &Outer : blockEndingIn(Last, *Child)) return Found;
  return nullptr;
}

Text FullExpression::lowerStatements(StatementsExpr &Node) {
  Stmt *Last = Node.Keep == Keeping::Effect ? nullptr : Node.Value;
  std::vector<Stmt *> &Body = (Last ? blockEndingIn(Last, *Node.Body) : Node.Body)->Children;
  if (Last) Body.pop_back();
  spillBlock(Fn, *Node.Body);
  if (!Last) {
    Out->push_back(Node.Body);
    return "void()";
  }

  Variable &Result = addTemporary(Node, {});
  declareDeferred(Result, Node.Range);
  Out->push_back(Node.Body);
  FullExpression Inner(Fn, Body);
  const Text Value = Inner.residue(*Last->Value);
  Result.Type = "std::decay_t<" + declType(*Last->Value, Value) + ">";
  Inner.assign(Result, Last->Range, InitStyle::Copy, Value);
  Inner.markBuilt(Result, Last->Range);
  Inner.end();
  return runtime::Moved + "(" + Text::use(Result) + ")";
}

/// The lambda may move to the prologue, where it can reach temporaries only as it does variables.
Text FullExpression::lowerClosure(ClosureExpr &Node) {
  Fn.InvitesWarnings = true;
  std::vector<Text> Parts;
  for (Expr *Operand : Node.Operands) {
    Parts.push_back(keep(*Operand));
    const auto Add = [&](Variable *Var) {
      if (!llvm::is_contained(Node.Lam->Uses, Var)) Node.Lam->Uses.push_back(Var);
    };
    for (const Piece &Part : Parts.back().Pieces) {
      if (Part.Kind == Piece::Use) Add(Part.Var);
      if (Part.Kind == Piece::Closure) llvm::for_each(Part.Lam->Uses, Add);
    }
  }
  const Piece &Start = Node.Lam->Code.Pieces.front();
  Text &Captures = Start.Kind == Piece::Async ? Start.Fn->Captures.List : Node.Lam->Code;
  Captures = Captures.withOperands(Parts);
  return Node.Code;
}

Variable &FullExpression::addTemporary(const Expr &Node, Text Type, enum Variable::Role Role) {
  const bool IsAwaiter = Role == Variable::Awaiter;
  const bool IsLambda =
      Node.Code.Pieces.size() == 1 && Node.Code.Pieces.front().Kind == Piece::Closure;
  const char *Stem = IsAwaiter ? "awaiter" : IsLambda ? "lambda" : "temp";
  Variable &Var =
      Fn.addVariable(Role, IsAwaiter && !Element ? Fn.privateNumbered(Stem) : Fn.numbered(Stem));
  Var.Type = std::move(Type);
  Var.TypeIsPrefix = !isa<ListExpr>(Node);
  Var.Where = Node.Range.First;
  Var.Under = Node.Under;
  Var.Element = Element;
  Var.HasDestructor = Node.HasDestructor;
  Var.EndsUnaware = Node.EndsQuietly;
  Var.IsAssignable = Node.IsAssignable && !IsAwaiter && !Element;
  Var.Escapes = Node.IsTemporary || Node.IsExtended;
  Fn.InvitesWarnings |= Node.InvitesWarnings;
  if ((!Node.IsExtended || IsAwaiter) && !Element) Temporaries.push_back(&Var);
  return Var;
}

Variable &FullExpression::addHelper(const Expr &Node, Text Type, const Text &Argument) {
  Variable &Helper = addTemporary(Node, std::move(Type));
  Helper.HasDestructor = true;
  Helper.IsAssignable = Helper.EndsUnaware = false;
  build(Helper, Node.Range, InitStyle::Direct, "{" + Argument + "}");
  markBuilt(Helper, Node.Range);
  return Helper;
}

Variable &FullExpression::addFlag(TokenRange Where, llvm::StringRef Stem, Text Value) {
  Variable &Flag = Fn.addScalar(Stem, "bool");
  Temporaries.push_back(&Flag);
  build(Flag, Where, InitStyle::Copy, std::move(Value));
  return Flag;
}

/// Declares a temporary where it lasts to the end of the full expression, ahead of the branch that
/// may build it.
void FullExpression::declareDeferred(Variable &Var, TokenRange Where) {
  if (Var.HasDestructor) {
    Var.BuiltFlag = &Fn.addScalar("built", "bool");
    Var.BuiltFlag->Escapes = true;
    Outermost.push_back(&Fn.addDeclare(Where, *Var.BuiltFlag, InitStyle::Copy, "false"));
  }
  Outermost.push_back(&Fn.addDeclare(Where, Var, InitStyle::None, {}));
  Outermost.back()->IsDeferred = true;
}

void FullExpression::build(Variable &Var, TokenRange Where, InitStyle Style, Text Init) {
  if (Out == &Outermost) {
    Out->push_back(&Fn.addDeclare(Where, Var, Style, std::move(Init)));
    return;
  }
  if (!Var.Element) declareDeferred(Var, Where);
  assign(Var, Where, Style, std::move(Init));
}

void FullExpression::assign(Variable &Var, TokenRange Where, InitStyle Style, Text Init) {
  Stmt &Assign = emit(Stmt::Assign, Where);
  Assign.Var = &Var;
  Assign.Style = Style;
  Assign.Value = &Fn.addExpr(std::move(Init));
}

void FullExpression::markBuilt(Variable &Var, TokenRange Where) {
  if (Var.BuiltFlag) emit(Stmt::Verbatim, Where, Text::use(*Var.BuiltFlag) + " = true;");
  if (Var.Element && Var.HasDestructor)
    emit(Stmt::Verbatim, Where, Text::use(*Var.Element->Built) + ".push(" + Text::name(Var) + ");");
}

Stmt &FullExpression::emit(enum Stmt::Kind Kind, TokenRange Where, Text Code) {
  Stmt &Statement = Fn.addStmt(Kind, Where, std::move(Code));
  Statement.Element = Element;
  Out->push_back(&Statement);
  return Statement;
}

std::vector<Stmt *> FullExpression::branch(llvm::function_ref<void()> Lower) {
  std::vector<Stmt *> Statements;
  std::vector<Stmt *> *Before = std::exchange(Out, &Statements);
  Lower();
  Out = Before;
  return Statements;
}

/// Only a name or a member access needs a second pair of parentheses to show its value category.
static bool showsCategory(const Expr &Node) {
  if (const auto *Plain = dyn_cast<PlainExpr>(&Node)) return Plain->IsCall;
  if (isa<ConversionExpr>(Node)) return showsCategory(*Node.Operands[0]);
  return isa<AwaitExpr, ArrowExpr, NewExpr, StatementsExpr, ClosureExpr>(Node);
}

Text FullExpression::declType(const Expr &Node, const Text &Value) {
  return showsCategory(Node) ? "decltype(" + Value + ")" : "decltype((" + Value + "))";
}

} // namespace movenext
