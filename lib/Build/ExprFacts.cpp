// What spilling needs to know about an operand: whether it makes a temporary, whether it can wait,
// and how to store it. One answer has to hold for every instantiation.

#include "Analysis/Effects.h"
#include "Analysis/Types.h"
#include "Builders.h"
#include "Spelling.h"

namespace movenext {
using namespace clang;
using ir::Keeping, ir::Text;

/// Adds what one instantiation says about the object that would be stored.
static void addStorage(ir::Expr &Node, const Layer &Known, bool IsFirst) {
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
  if (Node.Kind == ir::Expr::Conditional) // Unless an arm throws.
    return Node.Operands[1]->Keep != Keeping::Effect && Node.Operands[2]->Keep != Keeping::Effect;
  return Node.Kind == ir::Expr::Plain || Node.Kind == ir::Expr::Conversion ||
         Node.Kind == ir::Expr::Comma;
}

/// A value that is passed on cannot be kept if it is immovable, or if a move would leave it
/// pointing at its old place. It is built last instead, where that is an order that C++ allows.
static void checkMovable(const FunctionContext &C, ir::Expr &Node, const Layer &Known,
                         const Use &Where, bool InSequence) {
  Addresses &Places = C.File.Places;
  const QualType Type = Known.Value->getType();
  const bool IsPassedOn =
      !Known.Temporary && !Known.IsDiscarded && (Known.Value->isPRValue() || Known.IsRead);
  if (!IsPassedOn || Node.AwaitsTask) return;
  const bool IsElement = isa_and_nonnull<InitListExpr, CXXParenListInitExpr>(Where.Consumer);
  const bool IsImmovable = !isMovable(C.File.Sema, Type);
  Node.MoveShows |= IsImmovable || Places.effectOfMove(Type) != MoveEffect::None;
  // An awaiter has had to hold its result somewhere else.
  if (!IsImmovable && Node.Kind == ir::Expr::Await &&
      Places.effectOfMove(Type) != MoveEffect::Stale)
    return;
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

/// Call once every instantiation has had its say.
static void refuseMixedKeeping(ir::Expr &Node) {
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
  if (Node.HasEffects || Node.Kind != ir::Expr::Plain ||
      !llvm::all_of(Node.Operands, std::mem_fn(&ir::Expr::IsDeferrable)))
    return false;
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
  const ir::Variable *Var = C.Variables.lookup(Name->getDecl());
  if (!Var || Var->Escapes ||
      (Var->Role != ir::Variable::Local && Var->Role != ir::Variable::Parameter))
    return false;
  return C.Writes.lower_bound({Var, Full.First}) == C.Writes.upper_bound({Var, Full.Last});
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
  const ir::Variable *Var = Name ? C.Variables.lookup(Name->getDecl()) : nullptr;
  if (Core.isInstantiationDependent() || isa<LambdaExpr, StmtExpr>(Core) || (Var && Var->Under) ||
      C.needsImports(Node.Range) || llvm::any_of(Node.Operands, std::mem_fn(&ir::Expr::Under)))
    Node.Under = C.Under;
  llvm::SmallVector<Layer, 2> Layers;
  for (const Use &One : Known) Layers.push_back(One.layers().front());
  Node.Keep = keepingOf(Layers);
  for (const auto &[One, Where] : llvm::zip(Layers, Known)) {
    addStorage(Node, One, &One == Layers.begin());
    if (Where.layers().size() == 1) checkMovable(C, Node, One, Where, InSequence);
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
  if (IsMethod || IsUnknownMember || Node.IsBraced || isa<DesignatedInitExpr>(Core) ||
      (Known.empty() && IsName && Node.Operands.empty())) {
    Node.Keep = Keeping::Operands;
    Node.IsTemporary = Node.IsExtended = false;
  }
  if (Node.Kind == ir::Expr::Expansion && Node.Operator.empty()) Node.IsTemporary = false;

  Node.HasEffects = Node.Kind == ir::Expr::Await || hasOwnEffects(Core) ||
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
      Node.Kind != ir::Expr::Await &&
      (!Node.IsBraced || Core.HasSideEffects(C.File.AST, /*IncludePossibleEffects=*/false));
  Node.InvitesWarnings = (IsWrite && !Core.isTypeDependent()) || Core.getType()->isVectorType() ||
                         (C.Fn.IsShared && llvm::any_of(Layers, IsFileLocal));
  Node.summarise();
}

/// The array behind an `initializer_list` is a temporary too.
void ExprBuilder::makeList(ir::Expr &Node, llvm::ArrayRef<Use> Known) {
  std::vector<TypeInInstance> Elements;
  std::set<uint64_t> Sizes;
  bool AreAlike = true; // The elements have the array's type before any conversion.
  for (const Use &One : Known) {
    const CXXStdInitializerListExpr *List = initializerList(*writtenCore(One.Outer));
    if (!List) continue;
    const auto *Array = cast<MaterializeTemporaryExpr>(List->getSubExpr());
    const ConstantArrayType *Type = C.File.AST.getAsConstantArrayType(Array->getType());
    addStorage(Node, {Layer::Written, Array->getSubExpr(), false, Array, One.listLasts()},
               Elements.empty());
    Elements.push_back({Type->getElementType().getUnqualifiedType(), One.Instance});
    Sizes.insert(Type->getZExtSize());
    AreAlike &= llvm::all_of(operandsOf(*List), [&](const Expr *Element) {
      const Expr *Core = writtenCore(Element);
      return !C.Source.is(Uses.rangeOfCore(*Core).First, "{") &&
             C.File.AST.hasSameType(C.File.AST.getSignatureParameterType(Core->getType()),
                                    Elements.back().Type);
    });
  }
  if (!Node.IsTemporary && !Node.IsExtended) return;
  Node.Kind = ir::Expr::List;
  Node.Keep = Keeping::Value;
  Node.Type = spellType(C, Elements, Node.Range.First);
  if (Elements.size() != Known.size() || (Node.Type.empty() && !AreAlike) || Sizes.contains(0))
    Node.Refusal = "the array behind this list has to outlast an await, and its type cannot be "
                   "written here; put the elements in a container first";
  if (Node.Type.empty() || Sizes.size() != 1)
    Node.Type = "typename decltype(movenext::gen::backing_array" +
                (Node.Type.empty() ? Text() : "<" + Node.Type + ">") + "(" + Text::operand(0) +
                "))::type";
  else
    Node.Type += "[" + std::to_string(*Sizes.begin()) + "]";
  if (Node.Refusal.empty()) Node.Members = membersOf(Node, Known);
  Node.summarise();
}

/// Some instantiations call `operator->` more often than others. The runtime's step passes a
/// pointer on.
static ir::Expr &addArrows(ir::Function &Fn, ir::Expr &Base,
                           llvm::ArrayRef<llvm::SmallVector<Layer, 2>> Chains) {
  ir::Expr *Top = &Base;
  for (size_t Level = 0;
       llvm::any_of(Chains, [&](const auto &Chain) { return Level < Chain.size(); }); ++Level) {
    Top = &Fn.addWrapper("movenext::gen::arrow(", *Top, ")");
    Top->Keep = Keeping::Value;
    Top->IsTemporary = llvm::any_of(
        Chains, [&](const auto &Chain) { return Level < Chain.size() && Chain[Level].Lasts; });
    Top->summarise();
  }
  return *Top;
}

/// For an argument that is converted to a temporary whose type has no one spelling.
static Text spellArgumentType(FunctionContext &C, llvm::ArrayRef<Use> Known) {
  std::vector<ConversionInInstance> Conversions;
  for (const Use &One : Known) {
    const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(One.Consumer);
    const llvm::SmallVector<Layer, 2> Layers = One.layers();
    if (!isa_and_nonnull<CallExpr>(One.Consumer) || Layers.size() > 2 ||
        (Operator && Operator->getOperator() != OO_Call))
      return {};
    const bool IsConverted = Layers.size() == 2 && Layers.back().Temporary;
    Conversions.push_back({Layers.front().Value->getType(),
                           IsConverted ? Layers.back().Value->getType() : QualType()});
  }
  return spellConversions(C, Conversions);
}

ir::Expr &ExprBuilder::addLayers(ir::Expr &Node, llvm::ArrayRef<Use> Known, bool InSequence) {
  if (Known.empty()) return Node;
  // Braces have no type of their own, so what they build counts as a conversion.
  std::vector<llvm::SmallVector<Layer, 2>> Above;
  for (const Use &One : Known) {
    llvm::SmallVector<Layer, 2> &Layers = Above.emplace_back(One.layers());
    const Expr *Core = Layers[0].Value;
    const bool BuildsObject = Node.IsBraced && initializerList(*Core) != Core &&
                              Core->isPRValue() && !Core->getType()->isArrayType() &&
                              !isa_and_nonnull<CXXFunctionalCastExpr>(One.Consumer);
    if (BuildsObject || (Node.IsBraced && Layers[0].Temporary && initializerList(*Core) != Core))
      Layers[0].Kind = Layer::Conversion;
    else
      Layers.erase(Layers.begin());
  }
  if (Node.IsBraced) makeList(Node, Known);

  // Where the instantiations take different ways, only the type that they arrive at is common.
  const auto SameShape = [&](llvm::ArrayRef<Layer> Layers) {
    return llvm::equal(Layers, Above.front(),
                       [](const Layer &A, const Layer &B) { return A.Kind == B.Kind; });
  };
  const bool IsUniform = llvm::all_of(Above, SameShape);
  const auto HasArrow = [](llvm::ArrayRef<Layer> Layers) {
    return !Layers.empty() && Layers.front().Kind == Layer::Arrow;
  };
  if (!IsUniform && llvm::any_of(Above, HasArrow)) return addArrows(C.Fn, Node, Above);
  if (!IsUniform) {
    for (const auto &[Layers, One] : llvm::zip(Above, Known)) {
      const bool Lasts = llvm::any_of(Layers, std::mem_fn(&Layer::Lasts));
      const Layer Last = Layers.empty() ? One.layers().back() : Layers.back();
      Layers = {{Layer::Conversion, Last.Value, false, Last.Temporary, Lasts}};
    }
  }

  ir::Expr *Top = &Node;
  for (size_t Level = 0; Level < Above.front().size(); ++Level) {
    ir::Expr &Next = C.Fn.addExpr(Text::operand(0), Node.Range);
    Next.Operands = {Top};
    Next.Keep = Keeping::Value;
    Next.Under = C.Under;
    Next.Kind = Above.front()[Level].Kind == Layer::Arrow ? ir::Expr::Plain : ir::Expr::Conversion;
    std::vector<TypeInInstance> Types;
    bool IsBound = true, IsStandard = true;
    for (const auto &[Layers, One] : llvm::zip(Above, Known)) {
      const Layer &Here = Layers[Level];
      const QualType Type = IsUniform ? Here.Value->getType() : One.Outer->getType();
      addStorage(Next, Here, Types.empty());
      if (Level + 1 == Layers.size()) checkMovable(C, Next, Here, One, InSequence);
      // A conversion function may return a reference.
      const bool Refers = Here.Value->isGLValue() && !Here.IsRead && IsUniform;
      if (Refers && Next.Kind == ir::Expr::Conversion) Next.Keep = Keeping::Identity;
      Types.push_back(
          {Refers ? C.File.AST.getReferenceQualifiedType(Here.Value) : Type.getUnqualifiedType(),
           One.Instance});
      IsBound &= One.Outer->isGLValue();
      IsStandard &= isPlainData(Type);
      if (hasExplicitConversion(writtenCore(One.Outer)->getType(), Type))
        Next.Style = ir::InitStyle::StrictCopy;
    }
    refuseMixedKeeping(Next);

    if (Next.Kind == ir::Expr::Plain) {
      Top->Code += std::exchange(Top->KeptSuffix, "");
      Next.KeptSuffix = ".operator->()";
    } else {
      if (Top->IsBraced) Next.Style = ir::InitStyle::CopyList;
      if (hasImmediateConstructor(Types.front().Type)) Next.Style = ir::InitStyle::StrictCopy;
      Next.Type = spellType(C, Types, Node.Range.First);
      Next.IsDeferrable = IsStandard && Top->IsDeferrable && Top->Keep != Keeping::Copy &&
                          llvm::all_of(Known, [](const Use &One) {
                            return isa<StringLiteral, IntegerLiteral>(writtenCore(One.Outer));
                          });
      Next.IsDeferrable |=
          Top->IsDeferrable && llvm::all_of(llvm::zip(Above, Known), [&](const auto &Entry) {
            const auto &[Layers, One] = Entry;
            return One.isImmediate() && hasImmediateConstructor(Layers[Level].Value->getType()) &&
                   !hasDestructor(Layers[Level].Value->getType());
          });
      Next.BindsReference = !IsUniform && IsBound && !Next.Type.empty();
      if (Next.BindsReference) Next.Type = "const " + Next.Type + "&";
      if (Next.Type.empty() && Next.IsTemporary && !Node.IsBraced && Above.front().size() == 1) {
        Next.Type = spellArgumentType(C, Known);
        Next.BindsReference = !Next.Type.empty();
      }
      if (Next.Type.empty() &&
          (Next.IsTemporary || Next.IsExtended || (InSequence && !Node.IsBraced)))
        Next.Refusal = "this operand is converted to a temporary that has to outlast an await, and "
                       "whose type cannot be written here; write the conversion out";
      else if (Next.Type.empty())
        Next.Keep = Keeping::Operands;
      if (Top->IsBraced && Top->Kind == ir::Expr::Plain && IsUniform) Next.Members = Top->Members;
    }
    Next.summarise();
    Top = &Next;
  }
  return *Top;
}

} // namespace movenext
