// Which member of an aggregate each element of its braces builds.

#include "Analysis/Effects.h"
#include "Analysis/Types.h"
#include "Builders.h"
#include "Spelling.h"

namespace movenext {
using namespace clang;
namespace {

/// Past this, a statement for each element that an array's braces leave out would swamp the output.
constexpr uint64_t MaxOmittedElements = 32;

bool needsItsOwnContext(const Stmt *S) {
  return containsNode<CXXThisExpr, MaterializeTemporaryExpr, SourceLocExpr>(S);
}

/// Walks one instantiation's list, which has an entry for every member, beside the written
/// operands. Each step returns false if a member cannot be built by a statement of its own.
class MemberFinder {
public:
  MemberFinder(const ExprBuilder &Exprs, const ir::Expr &Braces)
      : C(Exprs.C), Exprs(Exprs), Braces(Braces), Unmatched(Braces.Operands) {}

  std::vector<ir::Member> run(const InitListExpr &List) {
    if (List.isTransparent() || !addMembers(List, "") || !Unmatched.empty()) return {};
    return std::move(Members);
  }

private:
  FunctionContext &C;
  const ExprBuilder &Exprs;
  const ir::Expr &Braces;
  llvm::ArrayRef<ir::Expr *> Unmatched;
  std::vector<ir::Member> Members;

  bool addElements(const InitListExpr &List, const ConstantArrayType &Array,
                   const std::string &Path) {
    if (Array.getZExtSize() > List.getNumInits() + MaxOmittedElements) return false;
    for (unsigned Index = 0; Index < Array.getZExtSize(); ++Index)
      if (!add(Index < List.getNumInits() ? List.getInit(Index) : nullptr, Array.getElementType(),
               Path + "[" + std::to_string(Index) + "]", /*IsElement=*/true))
        return false;
    return true;
  }

  bool addMembers(const InitListExpr &List, const std::string &Path) {
    if (const ConstantArrayType *Array = C.File.AST.getAsConstantArrayType(List.getType()))
      return addElements(List, *Array, Path);
    const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
    if (!Class || Class->isUnion() || Class->getNumBases() ||
        Class->getNumFields() != List.getNumInits())
      return false;
    // The member of a `std::array` has no name that another library would share.
    const bool IsArray = isInStd(*Class) && Class->getName() == "array";
    return llvm::all_of(Class->fields(), [&](const FieldDecl *Field) {
      return Field->getIdentifier() && !Field->isBitField() &&
             !Field->hasAttr<NoUniqueAddressAttr>() && !Field->getType()->isReferenceType() &&
             !C.File.Sema.isStdInitializerList(Field->getType(), nullptr) &&
             add(List.getInit(Field->getFieldIndex()), Field->getType(),
                 IsArray ? Path : Path + "." + Field->getName().str(), IsArray);
    });
  }

  /// The next operand, without its designator.
  ir::Expr *next() const {
    if (Unmatched.empty()) return nullptr;
    ir::Expr *Next = Unmatched.front();
    return C.Source.is(Next->Range.First, ".") && Next->Operands.size() == 1 ? Next->Operands[0]
                                                                             : Next;
  }

  ir::Expr &generated(const ir::Text &Code, bool IsBraced) const {
    ir::PlainExpr &Value = C.Fn.addExpr(Code, {Braces.Range.Last, Braces.Range.Last});
    Value.IsBraced = IsBraced;
    return Value;
  }

  bool add(const Expr *Init, QualType Type, const std::string &Path, bool IsElement) {
    const ir::TokenRange Range = Init ? Exprs.rangeOf(*Init) : ir::TokenRange{};
    ir::Expr *Value = next();
    const bool IsWritten =
        Value && !isa_and_nonnull<CXXDefaultInitExpr>(Init) && Range.First == Value->Range.First;
    const auto *List = dyn_cast_or_null<InitListExpr>(Init ? writtenCore(Init) : nullptr);
    const bool HoldsString = fillsWithString(Type, Init);
    bool IsStrict = hasImmediateConstructor(Type);
    if (const auto *Default = dyn_cast_or_null<CXXDefaultInitExpr>(Init)) {
      const Expr &Written = *writtenCore(Default->getExpr());
      const SpelledDefault Spelled = spellDefault(C, Exprs.Callers, Written, Braces.Range.Last);
      if (Spelled.Code.empty() || needsItsOwnContext(Default->getExpr()) ||
          (Type->isArrayType() && !isa<InitListExpr>(Written)))
        return false;
      Value = &generated(Spelled.Code, Spelled.IsBraced);
      IsStrict |= !Spelled.IsBraced && hasExplicitConversion(Written.getType(), Type);
    } else if (IsWritten && List && !C.Source.is(Range.First, "{")) {
      // Its braces are elided. Once it is complete, unwinding would have to run its destructor.
      const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      return !(Class && Class->hasUserDeclaredDestructor()) && addMembers(*List, Path);
    } else if (IsWritten && Range.Last == Value->Range.Last) {
      Unmatched = Unmatched.drop_front();
      if (Type->isArrayType() && !Value->isBraced()) // A string literal.
        Value = &generated("{" + Value->written() + "}", /*IsBraced=*/true);
    } else {
      Value = &generated("{}", /*IsBraced=*/true);
    }
    const auto *Conversion = dyn_cast<ir::ConversionExpr>(Value);
    const ir::InitStyle Style = IsStrict            ? ir::InitStyle::StrictCopy
                                : Conversion        ? Conversion->Style
                                : Value->isBraced() ? ir::InitStyle::CopyList
                                                    : ir::InitStyle::Copy;
    Members.push_back(
        {Path, IsElement, Value, Style, hasDestructor(Type), Type->isArrayType(), HoldsString});
    return true;
  }
};

/// Whether an element would be seen to move, or a member to be built late, because a later one
/// needs statements of its own.
bool showsMove(const ir::PlainExpr &Braces) {
  bool Shows = Braces.SkipsTimelyMember;
  for (const ir::Expr *Element : Braces.Operands) {
    const bool IsDesignated = Element->Keep == ir::Keeping::Operands && !Element->isBraced() &&
                              Element->Operands.size() == 1;
    const ir::Expr *Value = IsDesignated ? Element->Operands[0] : Element;
    if (!Element->members().empty() || !Value->members().empty() ||
        (Shows && (Element->Pauses || Element->MakesTemporary)))
      return true;
    Shows |= Element->MoveShows || Value->MoveShows;
  }
  return false;
}

} // namespace

std::vector<ir::Member> ExprBuilder::membersOf(const ir::PlainExpr &Braces,
                                               llvm::ArrayRef<Use> Known) {
  const auto IsExpansion = [](const ir::Expr *Element) {
    const auto *Pack = dyn_cast<ir::ExpansionExpr>(Element);
    return Pack && Pack->Fold == ir::ExpansionExpr::None;
  };
  if (!showsMove(Braces) || llvm::any_of(Braces.Operands, IsExpansion)) return {};
  const auto AreAlike = [&](const ir::Member &A, const ir::Member &B) {
    const auto Spelling = [](const ir::Expr &Value) { return Value.Code.Pieces.front().String; };
    return A.Path == B.Path && A.Value->Range.First == B.Value->Range.First &&
           Spelling(*A.Value) == Spelling(*B.Value);
  };
  std::vector<ir::Member> Common;
  bool IsFirst = true;
  for (const Use &One : Known) {
    const Expr *Core = writtenCore(One.Outer);
    if (const CXXStdInitializerListExpr *Backed = initializerList(*Core))
      Core = Backed->getSubExpr()->IgnoreImplicit();
    const auto *List = dyn_cast<InitListExpr>(Core);
    if (!List) return {};
    // The template's own braces have no type yet.
    if (List->getType()->isVoidType() && !C.isOpen()) continue;
    const std::vector<ir::Member> Members = MemberFinder(*this, Braces).run(*List);
    if (std::exchange(IsFirst, false)) Common = Members;
    if (!llvm::equal(Common, Members, AreAlike)) return {};
    for (const auto &[All, Here] : llvm::zip(Common, Members))
      All.HasDestructor |= Here.HasDestructor;
  }
  return Common;
}

} // namespace movenext
