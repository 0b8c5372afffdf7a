// What Clang adds between a written expression and its use, where that makes an object: a
// conversion, a call of `operator->`, or the array behind a list.

#include "Analysis/Types.h"
#include "Builders.h"
#include "Spelling.h"
#include "movenext/IR/Runtime.h"

namespace movenext {
using namespace clang;
using ir::Keeping, ir::Text;
using Chain = llvm::SmallVector<Layer, 2>;

/// Returns the braces themselves, unless there is an array behind them that has to last.
static ir::ListExpr &addList(ir::Function &Fn, const ir::Expr &Braces) {
  auto &Node = Fn.addExpr<ir::ListExpr>(Braces.Code, Braces.Range);
  static_cast<ir::ValueFacts &>(Node) = Braces;
  static_cast<ir::SubtreeFacts &>(Node) = Braces;
  Node.Operands = Braces.Operands;
  Node.Keep = Keeping::Value;
  return Node;
}

/// With no `Element`, that is deduced as the length is.
static Text deducedArray(const Text &Element) {
  return "typename decltype(" + runtime::BackingArray +
         (Element.empty() ? Text() : "<" + Element + ">") + "(" + Text::operand(0) + "))::type";
}

ir::Expr &ExprBuilder::buildDeduced(const Expr &E) {
  ir::Expr &Value = build(E);
  if (!Value.isBraced() || isa<ir::ListExpr>(Value) || !E.isInstantiationDependent()) return Value;
  // No instantiation has shown the array, which the variable keeps alive.
  ir::ListExpr &List = addList(C.Fn, Value);
  List.IsTemporary = List.IsExtended = true;
  List.ArrayType = deducedArray({});
  List.summarise();
  return List;
}

ir::Expr &ExprBuilder::asList(ir::PlainExpr &Braces, llvm::ArrayRef<Use> Known) {
  ir::ListExpr &Node = addList(C.Fn, Braces);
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
  if (!Node.IsTemporary && !Node.IsExtended) return Braces;
  Node.ArrayType = spellType(C, Elements, Node.Range.First);
  if (Elements.size() != Known.size() || (Node.ArrayType.empty() && !AreAlike) || Sizes.contains(0))
    Node.Refusal = "the array behind this list has to outlast an await, and its type cannot be "
                   "written here; put the elements in a container first";
  if (Node.ArrayType.empty() || Sizes.size() != 1)
    Node.ArrayType = deducedArray(Node.ArrayType);
  else
    Node.ArrayType += "[" + std::to_string(*Sizes.begin()) + "]";
  if (Node.Refusal.empty()) Node.Members = membersOf(Braces, Known);
  Node.summarise();
  return Node;
}

/// Some instantiations call `operator->` more often than others. The runtime's step passes a
/// pointer on.
static ir::Expr &addArrows(ir::Function &Fn, ir::Expr &Base, llvm::ArrayRef<Chain> Chains) {
  ir::Expr *Top = &Base;
  for (size_t Level = 0; llvm::any_of(Chains, [&](const Chain &One) { return Level < One.size(); });
       ++Level) {
    Top = &Fn.addWrapper(runtime::Arrow + "(", *Top, ")");
    Top->Keep = Keeping::Value;
    Top->IsTemporary = llvm::any_of(
        Chains, [&](const Chain &One) { return Level < One.size() && One[Level].Lasts; });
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

namespace {

/// Puts the layers of one operand on it, from the inside out.
struct Layering {
  const ExprBuilder &Exprs;
  ir::Expr &Written;
  llvm::ArrayRef<Use> Known;
  llvm::ArrayRef<Chain> Chains; ///< One for each of `Known`, all of one length.
  bool IsUniform;               ///< Otherwise each has only the type that it arrives at.
  bool InSequence;

  template <class Node> Node &add(ir::Expr &Inner, size_t Level) const {
    Node &Added = Exprs.C.Fn.addExpr<Node>(Text::operand(0), Written.Range);
    Added.Operands = {&Inner};
    Added.Keep = Keeping::Value;
    Added.Under = Exprs.Branches.Under;
    for (const auto &[Layers, One] : llvm::zip(Chains, Known)) {
      addStorage(Added, Layers[Level], &One == Known.begin());
      if (Level + 1 == Layers.size())
        checkMovable(Exprs.C.File, Added, Layers[Level], One, InSequence);
    }
    refuseMixedKeeping(Added);
    return Added;
  }

  ir::Expr &addArrow(ir::Expr &Inner, size_t Level) const {
    if (auto *Earlier = dyn_cast<ir::ArrowExpr>(&Inner)) {
      Earlier->Code += ".operator->()";
      Earlier->IsImplicit = false;
    }
    return add<ir::ArrowExpr>(Inner, Level);
  }

  ir::Expr &addConversion(ir::Expr &Inner, size_t Level) const {
    FunctionContext &C = Exprs.C;
    auto &Node = add<ir::ConversionExpr>(Inner, Level);
    std::vector<TypeInInstance> Types;
    bool IsBound = true, IsFromLiteral = Inner.Keep != Keeping::Copy, IsImmediate = true;
    for (const auto &[Layers, One] : llvm::zip(Chains, Known)) {
      const Layer &Here = Layers[Level];
      const QualType Type = IsUniform ? Here.Value->getType() : One.Outer->getType();
      // A conversion function may return a reference.
      const bool Refers = Here.Value->isGLValue() && !Here.IsRead && IsUniform;
      if (Refers) Node.Keep = Keeping::Identity;
      Types.push_back(
          {Refers ? C.File.AST.getReferenceQualifiedType(Here.Value) : Type.getUnqualifiedType(),
           One.Instance});
      IsBound &= One.Outer->isGLValue();
      IsFromLiteral &=
          isPlainData(Type) && isa<StringLiteral, IntegerLiteral>(writtenCore(One.Outer));
      IsImmediate &= One.isImmediate() && hasImmediateConstructor(Type) && !hasDestructor(Type);
      if (hasExplicitConversion(writtenCore(One.Outer)->getType(), Type))
        Node.Style = ir::InitStyle::StrictCopy;
    }
    if (Inner.isBraced()) Node.Style = ir::InitStyle::CopyList;
    if (hasImmediateConstructor(Types.front().Type)) Node.Style = ir::InitStyle::StrictCopy;
    Node.IsDeferrable = Inner.IsDeferrable && (IsFromLiteral || IsImmediate);
    if (Inner.isBraced() && isa<ir::PlainExpr>(Inner) && IsUniform) Node.Members = Inner.members();

    Node.Type = spellType(C, Types, Written.Range.First);
    Node.BindsReference = !IsUniform && IsBound && !Node.Type.empty();
    if (Node.BindsReference) Node.Type = "const " + Node.Type + "&";
    if (Node.Type.empty() && Node.IsTemporary && !Written.isBraced() &&
        Chains.front().size() == 1) {
      Node.Type = spellArgumentType(C, Known);
      Node.BindsReference = !Node.Type.empty();
    }
    if (!Node.Type.empty()) return Node;
    if (Node.IsTemporary || Node.IsExtended || (InSequence && !Written.isBraced()))
      Node.Refusal = "this operand is converted to a temporary that has to outlast an await, and "
                     "whose type cannot be written here; write the conversion out";
    else
      Node.Keep = Keeping::Operands;
    return Node;
  }
};

} // namespace

ir::Expr &ExprBuilder::addLayers(ir::Expr &Node, llvm::ArrayRef<Use> Known, bool InSequence) {
  if (Known.empty()) return Node;
  // Braces have no type of their own, so what they build counts as a conversion.
  std::vector<Chain> Above;
  for (const Use &One : Known) {
    Chain &Layers = Above.emplace_back(One.layers());
    const Expr *Core = Layers[0].Value;
    const bool BuildsObject = Core->isPRValue() && !Core->getType()->isArrayType() &&
                              !Core->getType()->isVoidType() &&
                              !isa_and_nonnull<CXXFunctionalCastExpr>(One.Consumer);
    if (Node.isBraced() && initializerList(*Core) != Core && (BuildsObject || Layers[0].Temporary))
      Layers[0].Kind = Layer::Conversion;
    else
      Layers.erase(Layers.begin());
  }
  ir::Expr *Top = Node.isBraced() ? &asList(cast<ir::PlainExpr>(Node), Known) : &Node;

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

  const Layering Around{*this, *Top, Known, Above, IsUniform, InSequence};
  for (const auto &[Level, First] : llvm::enumerate(Above.front())) {
    Top = First.Kind == Layer::Arrow ? &Around.addArrow(*Top, Level)
                                     : &Around.addConversion(*Top, Level);
    Top->summarise();
  }
  return *Top;
}

} // namespace movenext
