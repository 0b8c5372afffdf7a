// What spilling needs to know about an operand: whether it makes a temporary, whether it can wait,
// and how to store it. One answer has to hold for every instantiation.

#include "Analysis/Effects.h"
#include "Analysis/Types.h"
#include "Builders.h"

namespace movenext {
using namespace clang;
using ir::Keeping, ir::Text;

void addStorage(ir::Expr &Node, const Layer &Known, bool IsFirst) {
  const QualType Type = Known.Value->getType();
  const bool HoldsObject = Known.Value->isPRValue() || Known.IsRead;
  if (IsFirst) {
    Node.HasDestructor = false;
    Node.EndsQuietly = Node.IsAssignable = true;
  }
  Node.HasDestructor |= HoldsObject && hasDestructor(Type);
  Node.EndsQuietly &= !HoldsObject || endsQuietly(Type);
  Node.IsAssignable &= HoldsObject && Type->isScalarType();
  Node.IsTemporary |= Known.Lasts;
  Node.IsExtended |= Known.isExtended();
}

static bool canBeBuiltLast(const ir::Expr &Node) {
  if (const auto *Choice = dyn_cast<ir::ChoiceExpr>(&Node)) // Unless an arm throws.
    return Choice->Form == ir::ChoiceExpr::Conditional &&
           Node.Operands[1]->Keep != Keeping::Effect && Node.Operands[2]->Keep != Keeping::Effect;
  return isa<ir::PlainExpr, ir::ArrowExpr, ir::ConversionExpr, ir::CommaExpr>(Node);
}

/// A value that is passed on cannot be kept if it is immovable, or if a move would leave it
/// pointing at its old place. It is built last instead, where that is an order that C++ allows.
void checkMovable(AnalysedFile &File, ir::Expr &Node, const Layer &Known, const Use &Where,
                  bool InSequence) {
  Addresses &Places = File.Places;
  const QualType Type = Known.Value->getType();
  const bool IsPassedOn =
      !Known.Temporary && !Known.IsDiscarded && (Known.Value->isPRValue() || Known.IsRead);
  const auto *Await = dyn_cast<ir::AwaitExpr>(&Node);
  if (!IsPassedOn || (Await && Await->AwaitsTask)) return;
  const bool IsElement = isa_and_nonnull<InitListExpr, CXXParenListInitExpr>(Where.Consumer);
  const bool IsImmovable = !isMovable(File.Sema, Type);
  Node.MoveShows |= IsImmovable || Places.effectOfMove(Type) != MoveEffect::None;
  // An awaiter has had to hold its result somewhere else.
  if (!IsImmovable && Await && Places.effectOfMove(Type) != MoveEffect::Stale) return;
  // A copy points where its original does, and a result is moved in any case.
  if (!IsImmovable && (Known.IsRead || Where.IsResult || !Places.mayGoStale(Type, Where.Consumer)))
    return;

  const bool IsOrdered =
      IsElement || (!IsImmovable && InSequence &&
                    isa_and_nonnull<CXXConstructExpr, CXXOperatorCallExpr>(Where.Consumer));
  const std::string Fault = IsImmovable ? "cannot be moved" : "may hold its own address";
  if (IsOrdered && !isBuiltUnseen(*Known.Value))
    Node.Refusal = "this value " + Fault +
                   ", and cannot be built before an await in the place where it stays; await into "
                   "a variable first";
  else if (canBeBuiltLast(Node))
    Node.Keep = Keeping::Operands;
  else
    Node.Refusal = "this value " + Fault + ", so it cannot be kept across a later await";
}

void refuseMixedKeeping(ir::Expr &Node) {
  if (Node.Keep == Keeping::Operands && Node.IsTemporary)
    Node.Refusal =
        "some instantiations need this value to outlast an await, and others cannot move "
        "it; await into a variable first";
}

/// `std::move(x)` or `std::forward<T>(x)`, whatever the type of `x` turns out to be.
static bool onlyCastsReference(const Expr &Core) {
  const auto *Call = dyn_cast<CallExpr>(&Core);
  const auto *Callee = Call ? dyn_cast<UnresolvedLookupExpr>(Call->getCallee()) : nullptr;
  return Callee && Call->getNumArgs() == 1 && !Callee->requiresADL() && Callee->getNumDecls() &&
         isReferenceCast(**Callee->decls_begin());
}

bool ExprBuilder::isDeferrable(const ir::Expr &Node, const Expr &Core) const {
  if (Node.HasEffects || !isa<ir::PlainExpr>(Node) ||
      !llvm::all_of(Node.Operands, std::mem_fn(&ir::Expr::IsDeferrable)))
    return false;
  if (isa<StringLiteral>(Core)) return true;
  if (isa<LambdaExpr>(Core))
    return cast<LambdaExpr>(Core).capture_size() == 0 && !Core.isInstantiationDependent();
  // After a pause, the name of a thread_local may stand for another thread's object.
  const auto *Name = dyn_cast<DeclRefExpr>(&Core);
  const auto *Member = dyn_cast<MemberExpr>(&Core);
  const auto *Named = dyn_cast_or_null<VarDecl>(Name     ? Name->getDecl()
                                                : Member ? Member->getMemberDecl()
                                                         : nullptr);
  if (Named && Named->getTLSKind() != VarDecl::TLS_None) return false;
  if (Node.Keep != Keeping::Copy && Node.Keep != Keeping::ScalarCopy) return true;

  // A read can wait if nothing can change the variable meanwhile.
  if (!Name || !Core.getType()->isScalarType() || Core.getType().isVolatileQualified())
    return false;
  const QualType Declared = Name->getDecl()->getType();
  if (Declared->isReferenceType() || isa<BindingDecl>(Name->getDecl())) return false;
  if (Declared.isConstQualified()) return true;
  const ir::Variable *Var = Names.Variables.lookup(Name->getDecl());
  if (!Var || Var->Escapes ||
      (Var->Role != ir::Variable::Local && Var->Role != ir::Variable::Parameter))
    return false;
  return Names.Writes.lower_bound({Var, Full.First}) == Names.Writes.upper_bound({Var, Full.Last});
}

static Keeping keepingOf(llvm::ArrayRef<Layer> Known) {
  bool CopiesScalar = false, BindsScalar = false, CopiesClass = false, BindsClass = false,
       HasValue = false;
  for (const Layer &One : Known) {
    const bool IsScalar = One.Value->getType()->isScalarType();
    if (One.Value->getType()->isVoidType()) return Keeping::Effect;
    // A const prvalue that is passed on is stored without its const, so that it can be moved.
    const bool IsConstValue =
        One.Value->isPRValue() && One.Value->getType().isConstQualified() && !One.Temporary;
    if (IsConstValue)
      CopiesClass = true;
    else if (One.Value->isPRValue())
      HasValue = true;
    else if (One.IsRead)
      (IsScalar ? CopiesScalar : CopiesClass) = true;
    else
      (IsScalar ? BindsScalar : BindsClass) = true;
  }
  const bool Copies = CopiesScalar || CopiesClass, Binds = BindsScalar || BindsClass;
  if (!Binds && (Copies || HasValue)) return Copies ? Keeping::Copy : Keeping::Value;
  return CopiesScalar && !BindsScalar ? Keeping::ScalarCopy : Keeping::Identity;
}

void ExprBuilder::describe(ir::Expr &Node, const Expr &Core, llvm::ArrayRef<Use> Known,
                           bool InSequence) {
  const auto *Name = dyn_cast<DeclRefExpr>(&Core);
  const ir::Variable *Var = Name ? Names.Variables.lookup(Name->getDecl()) : nullptr;
  if (Core.isInstantiationDependent() || isa<LambdaExpr, StmtExpr>(Core) || (Var && Var->Under) ||
      Branches.needsImports(Node.Range) ||
      llvm::any_of(Node.Operands, std::mem_fn(&ir::Expr::Under)))
    Node.Under = Branches.Under;
  llvm::SmallVector<Layer, 2> Layers;
  for (const Use &One : Known) Layers.push_back(One.layers().front());
  Node.Keep = keepingOf(Layers);
  for (const auto &[One, Where] : llvm::zip(Layers, Known)) {
    addStorage(Node, One, &One == Layers.begin());
    if (Where.layers().size() == 1) checkMovable(C.File, Node, One, Where, InSequence);
  }
  refuseMixedKeeping(Node);
  const bool IsCopied = llvm::any_of(
      Layers, [](const Layer &One) { return One.IsRead && !One.Value->getType()->isScalarType(); });
  if (InSequence && IsCopied &&
      (Node.Keep == Keeping::Identity || Node.Keep == Keeping::ScalarCopy))
    Node.Refusal = "some instantiations copy this operand before the await and others bind it; "
                   "copy it into a variable first";
  // With no instantiation to go by, anything but a name may be a temporary.
  const bool IsName = isa<DeclRefExpr, OverloadExpr, DependentScopeDeclRefExpr,
                          CXXDependentScopeMemberExpr, MemberExpr, StringLiteral>(Core);
  if (Known.empty() && C.Decl.isTemplated())
    Node.IsTemporary = !IsName && !onlyCastsReference(Core) && !Core.getType()->isVoidType();
  if (Known.empty() && Core.getType()->isVoidType()) Node.Keep = Keeping::Effect;

  const bool IsMethod =
      Core.hasPlaceholderType() || llvm::any_of(Layers, [](const Layer &One) {
        return One.Value->hasPlaceholderType() || (One.Value->refersToBitField() && !One.IsRead);
      });
  const bool IsUnknownMember = Known.empty() && isa<CXXDependentScopeMemberExpr>(Core);
  if (IsMethod || IsUnknownMember || Node.isBraced() || isa<DesignatedInitExpr>(Core) ||
      (Known.empty() && IsName && Node.Operands.empty())) {
    Node.Keep = Keeping::Operands;
    Node.IsTemporary = Node.IsExtended = false;
  }
  if (isa<PackExpansionExpr>(Core)) Node.IsTemporary = false;

  Node.HasEffects = isa<ir::AwaitExpr>(Node) || hasOwnEffects(Core) ||
                    llvm::any_of(Node.Operands, std::mem_fn(&ir::Expr::HasEffects));
  Node.HasEffects |= IsCopied && llvm::any_of(Layers, [&](const Layer &One) {
                       return !One.Value->getType().isTriviallyCopyableType(C.File.AST);
                     });
  Node.HasEffects &= !isWhole(Core);
  Node.IsDeferrable = isWhole(Core) || isDeferrable(Node, Core);
  const auto IsFileLocal = [](const Layer &One) {
    return !isExternallyVisible(One.Value->getType()->getLinkage());
  };
  const bool IsWrite =
      hasOwnEffects(Core) && !isa<CallExpr, CXXConstructExpr, ExplicitCastExpr>(Core) &&
      !isa<ir::AwaitExpr>(Node) &&
      (!Node.isBraced() || Core.HasSideEffects(C.File.AST, /*IncludePossibleEffects=*/false));
  Node.InvitesWarnings = (IsWrite && !Core.isTypeDependent()) || Core.getType()->isVectorType() ||
                         (C.Fn.IsShared && llvm::any_of(Layers, IsFileLocal));
  Node.summarise();
}

} // namespace movenext
