// The type of a local, in the user's own words: its declaration without the name, and with
// `decltype` of the initialiser in place of `auto`. An Operand piece stands for that initialiser.

#include "Builders.h"
#include "movenext/IR/Runtime.h"

namespace movenext {
using namespace clang;
using ir::InitStyle, ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

Text DeclBuilder::deducedType(const WrittenVariable &Written, TypeLoc Placeholder) {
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
    ir::Variable *Named = Name ? Names.Variables.lookup(Name->getDecl()) : nullptr;
    if (Named && Named->Role == ir::Variable::Capture &&
        !Name->getDecl()->getType()->isReferenceType())
      return "std::decay_t<decltype(" + Init + ")>";
    return Named ? Text::typeOf(*Named) : "decltype(" + Init + ")";
  }

  const QualType Declared = Written.Var->getTypeSourceInfo()->getType();
  const QualType Target = Declared.getNonReferenceType();
  const bool IsForwarding = Declared->isReferenceType() && isa<AutoType>(Target.IgnoreParens()) &&
                            !cast<ReferenceType>(Declared.IgnoreParens())->isSpelledAsLValue() &&
                            !Target.hasLocalQualifiers();
  if (IsForwarding) return "decltype((" + Init + "))";
  Text Type = Declared->isReferenceType() && !isa<PointerType>(Target.IgnoreParens())
                  ? "std::remove_reference_t<decltype((" + Init + "))>"
                  : "std::decay_t<decltype(" + Init + ")>";
  // The declarator puts back what is taken off here.
  for (QualType Level = Target.IgnoreParens(); !isa<AutoType>(Level);
       Level = Level.IgnoreParens()) {
    if (const auto *Array = dyn_cast<ArrayType>(Level)) {
      Type = "std::remove_extent_t<" + Type + ">";
      Level = Array->getElementType();
    } else if (const auto *Function = dyn_cast<FunctionType>(Level)) {
      Type = runtime::ReturnedBy + "<" + Type + ">";
      Level = Function->getReturnType();
    } else if (isa<PointerType, MemberPointerType>(Level)) {
      Type = (isa<PointerType>(Level) ? "std::remove_pointer_t<" : runtime::MemberOf + "<") + Type +
             ">";
      Level = Level->getPointeeType();
    } else {
      break;
    }
  }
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

/// Whether the attribute is about the variable, and no part of its type.
static bool concernsVariable(const ir::Source &Source, TokenRange Attribute) {
  const bool IsGnu = Source[Attribute.First].Spelling.starts_with("__attribute");
  if (!IsGnu && !Source.is(Attribute.First, "[")) return true;
  for (TokenIndex Index = Attribute.First + 2 + IsGnu; Index < Attribute.Last; ++Index) {
    const StringRef Name = Source[Index].Spelling.trim('_');
    if (Name == "(") Index = Source.partner(Index);
    const bool IsPartOfType = IsGnu
                                  ? !llvm::is_contained({"unused", "used", "aligned", "cleanup",
                                                         "deprecated", "uninitialized", "nonstring",
                                                         "annotate", "section", "tls_model"},
                                                        Name)
                                  : llvm::is_contained({"vector_size", "mode"}, Name);
    if (Source[Index].IsIdentifier && IsPartOfType) return false;
  }
  return true;
}

static bool setsAlignment(const ir::Source &Source, TokenRange Attribute) {
  return llvm::any_of(llvm::seq_inclusive(Attribute.First, Attribute.Last), [&](TokenIndex Index) {
    return llvm::is_contained({"alignas", "Alignas", "aligned"}, Source[Index].Spelling.trim('_'));
  });
}

void DeclBuilder::spellType(ir::Variable &Var, const WrittenVariable &Written) {
  const ir::Source &Source = C.Source;
  const VarDecl &Declared = *Written.Var;
  PlaceholderFinder Placeholder;
  Placeholder.TraverseTypeLoc(Declared.getTypeSourceInfo()->getTypeLoc());
  const TokenRange Deduced =
      Placeholder.Found ? C.range(Placeholder.Found.getSourceRange()) : TokenRange{};
  const TokenRange Name = Written.Name;

  // The last token of what starts here and is no part of the type, or NoToken.
  const auto EndOfOmitted = [&](TokenIndex Index) {
    if (Index == Name.First) return Name.Last;
    if (Index == Deduced.First) return Deduced.Last;
    if (llvm::is_contained(
            {"static", "thread_local", "__thread", "register", "constinit", "constexpr"},
            Source[Index].Spelling))
      return Index;
    // A field outlives the block that `restrict` makes its promise for.
    if (Index + 1 == Name.First && Source[Index].Spelling.starts_with("__restrict")) return Index;
    const TokenRange Attribute = {Index, endOfAttribute(Source, Index)};
    if (Attribute.Last == NoToken) return NoToken;
    if (setsAlignment(Source, Attribute)) Var.Alignment += C.Code.text(Attribute) + " ";
    if (concernsVariable(Source, Attribute)) return Attribute.Last;
    Var.TypeIsPrefix = false;
    return NoToken;
  };
  Var.Type = Var.Alignment = {};
  const auto Append = [&](TokenRange Range, bool IsSpaced) {
    for (TokenIndex First = Range.First, Index = First; First != NoToken && Index <= Range.Last + 1;
         ++Index) {
      const TokenIndex Last = Index > Range.Last ? Index : EndOfOmitted(Index);
      if (Last == NoToken) {
        if (Source.is(Index, "{")) Index = Source.partner(Index);
        continue;
      }
      if (First < Index) {
        const bool NeedsSpace = IsSpaced || Source[First].IsIdentifier || Source.is(First, "::") ||
                                Source[First].Spelling.starts_with("__attribute");
        Var.Type += (Var.Type.empty() || !NeedsSpace ? "" : " ") + C.Code.text({First, Index - 1});
        Var.TypeIsPrefix &= First < Name.First || Name.First == NoToken;
      }
      if (Index == Deduced.First)
        Var.Type += (Var.Type.empty() ? "" : " ") + deducedType(Written, Placeholder.Found);
      First = (Index = Last) + 1;
    }
  };
  Append(Written.Specifiers, /*IsSpaced=*/true);
  Append(Written.Declarator, /*IsSpaced=*/false);

  // `char word[] = "hello"`: the bound is left out, so the declaration's own is taken from the AST.
  if (Written.OpenBound != NoToken) {
    std::set<uint64_t> Bounds;
    for (const VarDecl *Instance : Uses.of(Declared))
      if (const ConstantArrayType *Array = C.File.AST.getAsConstantArrayType(Instance->getType()))
        Bounds.insert(Array->getZExtSize());
    const auto *List = dyn_cast_or_null<InitListExpr>(Declared.getInit());
    if (List && Bounds.empty()) Bounds.insert(List->getNumInits());
    const auto Close = llvm::find_if(Var.Type.Pieces, [&](const ir::Piece &Part) {
      return Part.Written.First == Written.OpenBound;
    });
    const bool HasPack = List && llvm::any_of(List->inits(), llvm::IsaPred<PackExpansionExpr>);
    Text Bound = Bounds.empty() ? "" : std::to_string(*Bounds.begin());
    if (HasPack) {
      Bound = {};
      for (const Expr *Element : List->inits())
        Bound += (Bound.empty() ? "" : " + ") +
                 (isa<PackExpansionExpr>(Element)
                      ? "sizeof...(" +
                            firstPack(C, *cast<PackExpansionExpr>(Element)->getPattern()).Name + ")"
                      : "1");
    } else if (Bounds.size() != 1)
      Var.Refusal = "the length of this array depends on a template parameter; write it out, since "
                    "the array lives across an await";
    Var.Type.Pieces.insert(Close, Bound.Pieces.begin(), Bound.Pieces.end());
  }
  describeTypeWords(Source, Var);
  const Expr *Init = Declared.getInit();
  const bool IsDependent = Declared.getType()->isInstantiationDependentType() ||
                           (Init && Init->isInstantiationDependent() && Placeholder.Found);
  const TokenIndex Last =
      Init && Placeholder.Found && Written.Style != InitStyle::None
          ? Written.Init.Last
          : std::max(Written.Specifiers.Last, Name.First == NoToken ? 0 : Written.Declarator.Last);
  Var.Under = IsDependent || Branches.needsImports({Written.Specifiers.First, Last})
                  ? Branches.Under
                  : nullptr;
}

} // namespace movenext
