// The return type of an async function needs a builder, and what passes through the machine has to
// survive a move.

#include "Analysis/Types.h"
#include "Checks.h"

namespace movenext {
using namespace clang;

static void refuseReturnType(Program &P, const FunctionDecl &Decl, SourceRange Written) {
  const QualType Type = Decl.getReturnType();
  const std::string Task = "movenext::task<" + Type.getAsString(P.AST.getPrintingPolicy()) + ">";
  Finding &Error =
      P.refuse(Written.getBegin(), "an async function cannot return " + P.quoted(Type) +
                                       ", which has no builder; return '" + Task +
                                       "', or specialise 'movenext::builder_traits'");
  Error.mark(Written);
  if (!Type.hasQualifiers() && !Type->isPointerType() && !Type->isReferenceType())
    Error.fix({FixItHint::CreateInsertion(Written.getBegin(), "movenext::task<"),
               FixItHint::CreateInsertion(P.endOf(Written), ">")});
}

/// Why a value of the type cannot pass through the machine, or null if it can.
static const char *whyNotMoved(Program &P, QualType Type) {
  if (isBroken(Type)) return nullptr;
  if (!isMovable(P.File.Sema, Type)) return " cannot be moved; ";
  return P.File.Places.effectOfMove(Type) == MoveEffect::Stale
             ? " keeps its own address, which no move constructor mends; give it one, or "
             : nullptr;
}

static void checkReturnType(Program &P, const Body &Function) {
  const FunctionDecl &Decl = Function.Decl;
  const QualType Type = Decl.getReturnType();
  if (Type->isVoidType() || isMain(Decl) || Type->isDependentType() || isBroken(Type) ||
      Decl.getDeclaredReturnType()->getContainedDeducedType())
    return;
  const FunctionTypeLoc Signature = Decl.getFunctionTypeLoc();
  SourceRange Written = Signature ? Signature.getReturnLoc().getSourceRange() : SourceRange();
  // Clang makes up `int` for a type that it has already complained of.
  if (Decl.isInvalidDecl() && Type->isSpecificBuiltinType(BuiltinType::Int) &&
      !isSpelled(Written.getBegin(), "int", P.AST))
    return;
  if (Written.isInvalid()) Written = Decl.getLocation();

  Sema &S = P.File.Sema;
  const SourceLocation Where = Written.getBegin();
  const QualType Builder =
      memberType(S, instantiateTraits(S, "builder_traits", Type, Where), "builder", Where);
  if (Builder.isNull()) return refuseReturnType(P, Decl, Written);
  // Fusion and the short cuts for exceptions take it for granted.
  if (isRuntimeType(Type, "task") && !isRuntimeType(Builder, "task_builder"))
    P.refuse(Where, "the builder of 'movenext::task' cannot be replaced; return a type of your own")
        .mark(Written);
  QualType Result = carriedBy(Type);
  if (Result.isNull()) Result = memberType(S, Builder, "result_type", Where);
  if (Result.isNull() || Result->isReferenceType() || !S.isCompleteType(Where, Result)) return;
  if (const char *Reason = whyNotMoved(P, Result))
    P.refuse(Where, "the result of an async function has to move into its task, and " +
                        P.quoted(Result.getCanonicalType()) + Reason +
                        "return it in a 'std::unique_ptr'")
        .mark(Written);
}

void checkAsyncSignature(Program &P, const Body &Function) {
  if (!Function.IsAsync) return;
  if (!findRuntimeTemplate(P.AST, "builder_traits")) {
    P.refuse(Function.Decl.getLocation(),
             "an async function needs '#include <movenext/async.hpp>'");
    return;
  }
  checkReturnType(P, Function);
  for (const ParmVarDecl *Parameter : Function.Decl.parameters())
    if (const char *Reason = Parameter->getType()->isDependentType()
                                 ? nullptr
                                 : whyNotMoved(P, Parameter->getType()))
      P.refuse(Parameter->getLocation(),
               "a by-value parameter has to move into the async function's frame, and " +
                   P.quoted(Parameter->getType()) + Reason + "take it by reference")
          .mark(Parameter->getSourceRange());
}

} // namespace movenext
