#include "Holders.h"

#include "Library.h"

namespace movenext {
using namespace clang;
namespace {

/// One level of a slot, as an expression names it.
struct Selection {
  const Expr *Whole;
  unsigned Index;
  QualType Type;
};

bool isStandardHolder(QualType Type) {
  return isClass(Type, Library::Std, {"optional", "pair", "tuple"});
}

/// The class of a holder, for which `this` may stand.
const RecordDecl *classOf(const Expr &Holder) {
  const QualType Type = Holder.getType();
  const bool IsThis = Type->isPointerType() && isa<CXXThisExpr>(bare(Holder));
  return (IsThis ? Type->getPointeeType() : Type)->getAsRecordDecl();
}

/// The arguments of a standard holder, which are the types of its elements.
ArrayRef<TemplateArgument> elementTypes(QualType Holder) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Holder->getAsRecordDecl());
  if (!Class || !isStandardHolder(Holder)) return {};
  const ArrayRef<TemplateArgument> All = Class->getTemplateArgs().asArray();
  return All.front().getKind() == TemplateArgument::Pack ? All.front().pack_elements() : All;
}

std::optional<Selection> selectionAt(const Stmt *Node) {
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Node)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    const Expr &Whole = bare(*Member->getBase());
    if (!Field || Field->isMutable() || Field->getParent()->isUnion() ||
        (Member->isArrow() && !isa<CXXThisExpr>(Whole)))
      return {};
    // The index of an inherited member is its base's.
    if (!declaresSameEntity(classOf(Whole), Field->getParent())) return {};
    return Selection{&Whole, Field->getFieldIndex(), Field->getType()};
  }
  const auto *Call = dyn_cast_or_null<CallExpr>(Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !isIn(Library::Std, *Callee)) return {};
  if (const Expr *Object = objectArgument(*Call)) {
    if (!isClass(Object->getType(), Library::Std, {"optional"}) ||
        (Callee->getOverloadedOperator() != OO_Star && !isNamed(Callee, {"value"})))
      return {};
    return Selection{&bare(*Object), 0, firstTypeArgument(Object->getType())};
  }
  const TemplateArgumentList *Which = Callee->getTemplateSpecializationArgs();
  if (!isNamed(Callee, {"get"}) || Call->getNumArgs() != 1 || !Which ||
      Which->get(0).getKind() != TemplateArgument::Integral)
    return {};
  const Expr &Whole = bare(*Call->getArg(0));
  const ArrayRef<TemplateArgument> Elements = elementTypes(Whole.getType());
  const auto Index = static_cast<unsigned>(Which->get(0).getAsIntegral().getZExtValue());
  if (Index >= Elements.size()) return {};
  return Selection{&Whole, Index, Elements[Index].getAsType()};
}

/// Whether this use of a holder may put something else in the slot.
bool mayChangeSlot(const Body &In, const Expr &Use, ArrayRef<unsigned> Path) {
  if (Use.getType().isConstQualified()) return false;
  const Stmt *Consumer = In.consumer(Use);
  if (const std::optional<Selection> Part = selectionAt(Consumer); Part && !Path.empty())
    return Part->Index == Path.front() && !Part->Type->isReferenceType() &&
           mayChangeSlot(In, *cast<Expr>(Consumer), Path.drop_front());
  if (calls(Consumer, Library::Std, {"move", "forward"}))
    return mayChangeSlot(In, *cast<Expr>(Consumer), Path);
  if (const auto *Copy = dyn_cast_or_null<CXXConstructExpr>(Consumer))
    if (Copy->getConstructor()->isCopyOrMoveConstructor()) return false;
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(Consumer);
  if (Call && Call->getOperator() == OO_Call && closureOperator(Use.getType())) return false;
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(In.parent(Use));
  const QualType Seen = Cast ? Cast->getType() : Use.getType();
  if (isa<CXXThisExpr>(Use)) return !Seen->getPointeeType().isConstQualified();
  return !Cast || (Cast->getCastKind() != CK_LValueToRValue && !Seen.isConstQualified());
}

class OriginFinder {
public:
  using Answer = std::optional<Origin>;

  OriginFinder(const Body &In, Slot Wanted) : In(In), Wanted(std::move(Wanted)) {}

  Answer inValue(const Expr &Holder) {
    const Expr &E = bare(Holder);
    if (++Steps > MaxSteps || E.isTypeDependent()) return {};
    // A base class numbers its members by itself.
    if (!Wanted.Path.empty() && !declaresSameEntity(classOf(Holder), classOf(E))) return {};
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(&E)) return inValue(*Cast->getSubExpr());
    if (const CallExpr *Move = calls(&E, Library::Std, {"move", "forward", "as_const"}))
      return Move->getNumArgs() == 1 ? inValue(*Move->getArg(0)) : Answer();
    if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) return inVariable(*Name->getDecl());
    if (isa<CXXThisExpr>(E)) return inThis();
    if (const std::optional<Selection> Part = selectionAt(&E)) {
      // What a reference member leads to is no part of its holder.
      if (Part->Type->isReferenceType() && !Wanted.Path.empty()) return {};
      Wanted.Path.insert(Wanted.Path.begin(), Part->Index);
      return inValue(*Part->Whole);
    }
    const auto *Construct = dyn_cast<CXXConstructExpr>(&E);
    if (Construct && isPlainCopy(*Construct)) return inValue(*Construct->getArg(0));
    if (Wanted.Path.empty()) return found(E);
    if (Construct) return inConstruction(*Construct);
    if (const auto *List = dyn_cast<InitListExpr>(&E))
      return List->isTransparent() ? inValue(*List->getInit(0)) : inAggregate(E, List->inits());
    if (const auto *List = dyn_cast<CXXParenListInitExpr>(&E))
      return inAggregate(E, List->getInitExprs());
    const CallExpr *Make = calls(
        &E, Library::Std, {"make_pair", "make_tuple", "make_optional", "tie", "forward_as_tuple"});
    return Make ? inElements(E.getType(), arguments(*Make)) : Answer();
  }

  Answer inVariable(const ValueDecl &Named) {
    const auto *Var = dyn_cast<VarDecl>(&Named);
    if (!Var || llvm::any_of(In.uses(*Var), [&](const Expr *Use) { return mayChange(*Use); }))
      return {};
    if (!In.owns(*Var)) return captureOf(In.Decl, Var) == LCK_ByCopy ? callers(Var) : Answer();
    // Others can change what a reference leads to, while the function is paused.
    const bool IsReference = Var->getType()->isReferenceType();
    if (isa<ParmVarDecl>(Var)) return IsReference && In.IsAsync ? Answer() : callers(Var);
    IsEarlier = true;
    return Var->getInit() && !IsReference ? inValue(*Var->getInit()) : Answer();
  }

private:
  static constexpr unsigned MaxSteps = 32;

  const Body &In;
  Slot Wanted;
  bool IsEarlier = false;
  unsigned Steps = 0;

  Answer found(const Expr &Value, bool IsAddress = false) const {
    return Origin{&Value, IsAddress, IsEarlier, nullptr, {}};
  }
  Answer callers(const ValueDecl *Var) const { return Origin{nullptr, false, false, Var, Wanted}; }

  bool mayChange(const Expr &Use) const {
    const bool IsFixed = Wanted.Type->isReferenceType() && !isStandardHolder(Use.getType());
    return !IsFixed && mayChangeSlot(In, Use, Wanted.Path);
  }

  Answer inThis() const {
    const auto Changes = [&](const Stmt *Node) {
      return isa<CXXThisExpr>(Node) && mayChange(*cast<Expr>(Node));
    };
    if (In.IsAsync || isLambdaCallOperator(&In.Decl) || llvm::any_of(In.Nodes, Changes)) return {};
    return callers(nullptr);
  }

  static bool isPlainCopy(const CXXConstructExpr &Construct) {
    const CXXConstructorDecl *Constructor = Construct.getConstructor();
    if (isClass(Construct.getType(), Library::Std, {"function", "move_only_function"}))
      return Construct.getNumArgs() == 1;
    return Constructor->isCopyOrMoveConstructor() &&
           (!Constructor->isUserProvided() || isIn(Library::Std, *Constructor));
  }

  /// Goes one level in, to the part that has this type and initialiser.
  Answer inPart(QualType Type, const Expr *Init) {
    Wanted.Path.erase(Wanted.Path.begin());
    if (!Init || Type.isNull()) return {};
    if (Wanted.Path.empty() && (Type->isReferenceType() || isView(Type))) return found(*Init);
    const bool IsConverted = !ASTContext::hasSameUnqualifiedType(Type, Init->getType());
    return IsConverted && !Wanted.Path.empty() ? Answer() : inValue(*Init);
  }

  const FieldDecl *wantedField(QualType Type) const {
    if (const RecordDecl *Class = Type->getAsRecordDecl())
      for (const FieldDecl *Field : Class->fields())
        if (Field->getFieldIndex() == Wanted.Path.front()) return Field;
    return nullptr;
  }

  Answer inAggregate(const Expr &List, ArrayRef<const Expr *> Inits) {
    const FieldDecl *Field = wantedField(List.getType());
    if (!Field) return {};
    // The bases come first, and an unnamed bit-field has no initialiser.
    const auto *Class = cast<CXXRecordDecl>(Field->getParent());
    unsigned Index = Class->getNumBases();
    for (const FieldDecl *Other : Class->fields())
      Index += Other->getFieldIndex() < Field->getFieldIndex() && !Other->isUnnamedBitField();
    return Index < Inits.size() ? inPart(Field->getType(), Inits[Index]) : Answer();
  }

  Answer inElements(QualType Holder, ArrayRef<const Expr *> Values) {
    const ArrayRef<TemplateArgument> Types = elementTypes(Holder);
    const unsigned Index = Wanted.Path.front();
    if (Values.size() != Types.size() || Index >= Types.size() ||
        (Values.size() == 1 && isStandardHolder(Values.front()->getType())))
      return {};
    return inPart(Types[Index].getAsType(), Values[Index]);
  }

  Answer inConstruction(const CXXConstructExpr &Construct) {
    const ArrayRef<const Expr *> Values(Construct.getArgs(), Construct.getNumArgs());
    if (isStandardHolder(Construct.getType())) return inElements(Construct.getType(), Values);
    const auto *Constructor =
        cast_or_null<CXXConstructorDecl>(Construct.getConstructor()->getDefinition());
    const FieldDecl *Field = wantedField(Construct.getType());
    const auto *Block =
        Constructor ? dyn_cast_or_null<CompoundStmt>(Constructor->getBody()) : nullptr;
    if (!Field || !Block || (!Block->body_empty() && !Field->getType()->isReferenceType()))
      return {};
    for (const CXXCtorInitializer *Member : Constructor->inits())
      if (Member->getMember() == Field) return inMember(*Field, *Member->getInit(), Values);
    return {};
  }

  /// For a member that a constructor initialises with one of its parameters, or its address.
  Answer inMember(const FieldDecl &Field, const Expr &Init, ArrayRef<const Expr *> Values) {
    const Expr *Source = &bare(Init);
    if (const auto *List = dyn_cast<InitListExpr>(Source); List && List->isTransparent())
      Source = &bare(*List->getInit(0));
    if (const auto *Copy = dyn_cast<CXXConstructExpr>(Source); Copy && isPlainCopy(*Copy))
      Source = &bare(*Copy->getArg(0));
    if (const CallExpr *Move = calls(Source, Library::Std, {"move"}))
      Source = &bare(*Move->getArg(0));
    const auto *Address = dyn_cast<UnaryOperator>(Source);
    if (Address && Address->getOpcode() == UO_AddrOf) Source = &bare(*Address->getSubExpr());
    const auto *Name = dyn_cast<DeclRefExpr>(Source);
    const auto *Parameter = Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
    if (!Parameter || Parameter->getFunctionScopeIndex() >= Values.size()) return {};
    const Expr *Value = Values[Parameter->getFunctionScopeIndex()];
    if (!Address && !Field.getType()->isReferenceType()) return inPart(Field.getType(), Value);
    if (!Parameter->getType()->isReferenceType() || Wanted.Path.size() != 1) return {};
    return found(*Value, Address);
  }
};

} // namespace

QualType slotType(const Expr &Part) {
  const std::optional<Selection> Found = selectionAt(&Part);
  return Found ? Found->Type : QualType();
}

std::optional<Origin> originOf(const Body &In, const Expr &Holder, const Slot &Wanted) {
  return OriginFinder(In, Wanted).inValue(Holder);
}

std::optional<Origin> originOf(const Body &In, const ValueDecl &Holder, const Slot &Wanted) {
  return OriginFinder(In, Wanted).inVariable(Holder);
}

} // namespace movenext
