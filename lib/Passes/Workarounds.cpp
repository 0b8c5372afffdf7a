#include "Workarounds.h"

#include "movenext/IR/Runtime.h"
#include "movenext/IR/Stmt.h"

namespace movenext::workaround {
using namespace ir;

static bool hasPiece(const Text &Code, enum Piece::Kind Kind) {
  return llvm::any_of(Code.Pieces, [&](const Piece &Part) { return Part.Kind == Kind; });
}

bool needsBlockForPack(llvm::ArrayRef<Variable *> Captured) {
  return Captured.size() > 1 && llvm::any_of(Captured, std::mem_fn(&Variable::IsPack));
}

Text captureBlockAgain(Function &Fn, std::string &Block) {
  const std::string Outer = std::exchange(Block, Fn.Namer->unique("captures"));
  return ", &" + Block + " = " + Outer;
}

void nameBlockInPrologue(Function &Fn, std::string &Block) {
  const std::string Capture = std::exchange(Block, Fn.Namer->unique("captures"));
  Fn.Moved.insert(Fn.Moved.begin(),
                  {MovedDeclaration::Other, "auto& " + Block + " = " + Capture + ";", {}});
}

bool needsSlot(const Stmt &Declare) {
  return Declare.Value && (llvm::isa<ListExpr>(Declare.Value) || Declare.Var->IsUnusualArray);
}

bool repeatConstant(Function &Fn, Stmt &Constant) {
  // A second closure would have a type of its own.
  if (!Fn.IsInstantiatedTwice || hasPiece(Constant.Code, Piece::Closure)) return false;
  Fn.InvitesWarnings = true;
  Constant.Kind = Stmt::Verbatim;
  Constant.Code = "[[maybe_unused]] " + Constant.Code;
  return true;
}

void excuseRepeatedConstants(Function &Fn) {
  for (MovedDeclaration &Moved : Fn.Moved)
    if ((Fn.IsInstantiatedTwice || Fn.IsDisposing) && Moved.Kind == MovedDeclaration::Constant)
      Moved.Code = "[[maybe_unused]] " + Moved.Code;
}

bool needsFactoryClass(const Function &Fn) { return Fn.IsInstantiatedTwice; }

bool deducesParameter(const Function &Fn, const Lambda &Lam, const Variable &Var) {
  return Fn.IsInstantiatedTwice && Var.Role == Variable::Capture && !Var.IsPack &&
         hasPiece(Lam.Code, Piece::Async);
}

Text factoryParameter(const Function &Fn, const Variable &Var) {
  return Fn.IsConst && Var.IsThis ? Var.declaredType() + " const&" : Var.referenceType();
}

bool spellsOutElvis(const ChoiceExpr &Choice) {
  return Choice.Form == ChoiceExpr::Elvis && Choice.Operands[0]->IsTemporary;
}

bool canNameFieldsInTypes(const Function &Fn) { return !Fn.IsInMemberInitializer; }

Text fieldInType(const Function &Fn, const Piece &Use, const Text &Before) {
  Variable &Field = *Use.Var;
  const auto IsBrace = [&](const Piece &Part) {
    return Part.Kind == Piece::Token && Fn.File->is(Part.Written.First, "{");
  };
  const bool IsMisread =
      (Fn.IsConst && Field.Role != Variable::Capture) ||
      (!Field.IsAssignable && !Field.IsThis && llvm::any_of(Before.Pieces, IsBrace));
  if (!IsMisread) return Use;
  const Text StandIn = "std::declval<decltype(" + Text::name(Field) + ")&>()";
  return Field.isInSlot() ? "(*" + StandIn + ")" : StandIn;
}

Text parameterType(const Function &Fn, Variable &Input) {
  return Input.Alias.empty() || !canNameFieldsInTypes(Fn) ? Input.declaredType()
                                                          : "decltype(" + Text::name(Input) + ")";
}

void buildAsValue(Function &Fn, Stmt &Declare) {
  Variable &Var = *Declare.Var;
  const bool IsRefused = Var.HoldsString || (Var.IsImmediateOrVector && !Var.isInSlot());
  if (!IsRefused || Declare.IsDeferred || Declare.Style == InitStyle::StrictCopy) return;
  Text Init = Declare.Value ? Declare.Value->written() : Text();
  if (Var.isInSlot()) Init = "{" + Init + "}";
  const bool HasBrackets = Var.isInSlot() || (Declare.Style != InitStyle::Copy && !Init.empty());
  Declare.Value =
      &Fn.addExpr("decltype(" + Text::name(Var) + ")" + (HasBrackets ? Init : "(" + Init + ")"));
  Declare.Style = InitStyle::Copy;
}

Text newMember(const Member &Part, const Text &Type, const Text &Init) {
  if (!Part.HoldsString || Part.Style != InitStyle::CopyList) return Type + Init;
  if (!Part.IsArray) return Type + "(" + Type + Init + ")";
  const Text Slot = runtime::Slot + "<" + Type + ">";
  return Slot + "(" + Slot + "{" + Init + "})";
}

Text captureOfLambda(Function &Fn, const std::string &Block, const Text &Value) {
  if (!Fn.IsTemplateForGcc7) return "[" + Block + " = " + Value + "]";
  const std::string Made = Fn.Namer->unique("made");
  Fn.Closing = "; }()" + Fn.Closing;
  return Text(Fn.Captures.MayHaveDefault ? "[&]" : "[]") + " { auto " + Made + " = " + Value +
         "; return [" + Block + " = std::move(" + Made + ")]";
}

void revealAlignment(Function &Fn) {
  if (!Fn.Attributes.empty()) Fn.StateAlignment = "alignas(int) ";
}

} // namespace movenext::workaround
