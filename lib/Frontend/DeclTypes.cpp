// The type of a local, in the user's own words: its declaration without the name, and with
// `decltype` of the initialiser in place of `auto`. An Operand piece stands for that initialiser.

#include "Builders.h"

namespace movenext {
using namespace clang;
using ir::InitStyle, ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

Text DeclBuilder::deducedType(const Declarator &Written, TypeLoc Placeholder) {
  const Text Init = Written.Var->isStaticLocal() ? C.Code.text(Written.Init) : Text::operand(0);
  const auto Auto = Placeholder.getAs<AutoTypeLoc>();
  if (!Auto) {
    const Text Template = C.Code.text(C.range(Placeholder.getSourceRange()));
    const bool HasBrackets =
        Written.Style == InitStyle::Direct || Written.Style == InitStyle::CopyList;
    return "decltype(" + Template +
           (HasBrackets                        ? Init
            : Written.Style == InitStyle::None ? "()"
                                               : "(" + Init + ")") +
           ")";
  }
  if (Auto.isDecltypeAuto()) {
    const auto *Name = dyn_cast<DeclRefExpr>(Written.Var->getInit()->IgnoreImplicit());
    ir::Variable *Named = Name ? C.Variables.lookup(Name->getDecl()) : nullptr;
    if (Named && Named->Role == ir::Variable::Capture &&
        !Name->getDecl()->getType()->isReferenceType())
      return "std::decay_t<decltype(" + Init + ")>";
    return Named ? Text::typeOf(*Named) : "decltype(" + Init + ")";
  }

  const QualType Declared = Written.Var->getTypeSourceInfo()->getType();
  const QualType Target = Declared.getNonReferenceType();
  const bool IsPointer = isa<PointerType>(Target.IgnoreParens());
  if (Declared->isReferenceType() && !IsPointer) {
    const bool IsForwarding = !cast<ReferenceType>(Declared.IgnoreParens())->isSpelledAsLValue() &&
                              !Target.hasLocalQualifiers();
    return IsForwarding ? "decltype((" + Init + "))"
                        : "std::remove_reference_t<decltype((" + Init + "))>";
  }
  Text Type = "std::decay_t<decltype(" + Init + ")>";
  for (QualType Level = Target.IgnoreParens(); isa<PointerType>(Level);
       Level = Level->getPointeeType().IgnoreParens())
    Type = "std::remove_pointer_t<" + Type + ">";
  return Type;
}

namespace {
struct PlaceholderFinder : ConstDynamicRecursiveASTVisitor {
  TypeLoc Found;
  bool VisitDeducedTypeLoc(DeducedTypeLoc Type) override {
    Found = Type;
    return false;
  }
  bool TraverseStmt(const Stmt *) override { return true; }
};
} // namespace

void DeclBuilder::spellType(ir::Variable &Var, const Declarator &Written) {
  const ir::Source &Source = C.Source;
  const VarDecl &Declared = *Written.Var;
  PlaceholderFinder Placeholder;
  Placeholder.TraverseTypeLoc(Declared.getTypeSourceInfo()->getTypeLoc());
  const TokenRange Deduced =
      Placeholder.Found ? C.range(Placeholder.Found.getSourceRange()) : TokenRange{};
  TokenRange Name = Written.Name;
  while (Source.is(Name.First - 1, "(") && Source.is(Name.Last + 1, ")") &&
         Written.Rest.contains(Name.Last + 1))
    Name = {Name.First - 1, Name.Last + 1};

  Var.Type = {};
  const auto Append = [&](TokenRange Range, bool IsSpaced) {
    for (TokenIndex First = Range.First, Index = First; First != NoToken && Index <= Range.Last + 1;
         ++Index) {
      const StringRef Word = Index <= Range.Last ? Source[Index].Spelling : "";
      const bool IsAttribute = Word == "alignas" || Word == "__attribute__" ||
                               (Word == "[" && Source.is(Index + 1, "["));
      const bool IsLeftOut =
          IsAttribute || Index == Name.First || Index == Deduced.First ||
          llvm::is_contained({"", "static", "thread_local", "register", "constinit", "constexpr"},
                             Word);
      if (!IsLeftOut && Word == "{") Index = Source.partner(Index);
      if (!IsLeftOut) continue;
      if (First < Index) {
        Var.Type += (Var.Type.empty() || !IsSpaced ? "" : " ") + C.Code.text({First, Index - 1});
        Var.TypeIsPrefix &= First < Name.First || Name.First == NoToken;
      }
      TokenIndex Last = Index;
      if (IsAttribute) Last = Source.partner(Word == "[" ? Index : Index + 1);
      if (Index == Name.First) Last = Name.Last;
      if (Index == Deduced.First) {
        Last = Deduced.Last;
        Var.Type += (Var.Type.empty() ? "" : " ") + deducedType(Written, Placeholder.Found);
      }
      if (IsAttribute && Declared.hasAttr<AlignedAttr>() && Word != "[")
        Var.Alignment += C.Code.text({Index, Last}) + " ";
      First = (Index = Last) + 1;
    }
  };
  Append(Written.Specifiers, /*IsSpaced=*/true);
  Append(Written.Rest, /*IsSpaced=*/false);

  // `char word[] = "hello"`: the bound is left out, so the declaration's own is taken from the AST.
  if (Name.First != NoToken && Source.is(Name.Last + 1, "[") && Source.is(Name.Last + 2, "]")) {
    std::set<uint64_t> Bounds;
    for (const VarDecl *Instance : Uses.of(Declared))
      if (const ConstantArrayType *Array = C.File.AST.getAsConstantArrayType(Instance->getType()))
        Bounds.insert(Array->getZExtSize());
    const auto *List = dyn_cast_or_null<InitListExpr>(Declared.getInit());
    if (List && Bounds.empty()) Bounds.insert(List->getNumInits());
    const auto Close = llvm::find_if(Var.Type.Pieces, [&](const ir::Piece &Part) {
      return Part.Written.First == Name.Last + 2;
    });
    const bool HasPack = List && llvm::any_of(List->inits(), llvm::IsaPred<PackExpansionExpr>);
    Text Bound = Bounds.empty() ? "" : std::to_string(*Bounds.begin());
    if (HasPack) {
      Bound = {};
      for (const Expr *Element : List->inits())
        Bound += (Bound.empty() ? "" : " + ") +
                 (isa<PackExpansionExpr>(Element)
                      ? "sizeof...(" +
                            C.firstPack(*cast<PackExpansionExpr>(Element)->getPattern()).Name + ")"
                      : "1");
    } else if (Bounds.size() != 1)
      Var.Refusal = "the length of this array depends on a template parameter; write it out, since "
                    "the array lives across an await";
    Var.Type.Pieces.insert(Close, Bound.Pieces.begin(), Bound.Pieces.end());
  }
  const Expr *Init = Declared.getInit();
  const bool IsDependent = Declared.getType()->isInstantiationDependentType() ||
                           (Init && Init->isInstantiationDependent() && Placeholder.Found);
  Var.Under = IsDependent ? C.Under : nullptr;
}

} // namespace movenext
