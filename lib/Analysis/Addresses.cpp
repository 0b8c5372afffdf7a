#include "Addresses.h"

#include "Expressions.h"
#include "Types.h"

namespace movenext {
using namespace clang;

static const CXXRecordDecl *classOf(QualType Type) {
  return Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

Exposure Addresses::ofMention(SourceLocation Name, ArrayRef<const FunctionDecl *> Instances) {
  std::optional<Exposure> Worst;
  for (const FunctionDecl *Instance : Instances) {
    const auto &Mentions = InBody.in(*Instance).Mentions;
    if (const auto Found = Mentions.find(Name); Found != Mentions.end())
      Worst = std::max(Worst.value_or(Exposure::Read), Found->second);
  }
  return Worst.value_or(Exposure::Unknown);
}

/// A template's own text says what all of its instantiations may do, but not what one does.
static Exposure inPattern(Exposure Found) { return std::min(Found, Exposure::Unknown); }

static Exposure ofThisIn(AddressFlow &Flow, const FunctionDecl &Constructor) {
  if (!Constructor.isUserProvided()) return Exposure::Read;
  const FunctionDecl *Pattern = Constructor.getTemplateInstantiationPattern();
  if (Pattern && !Constructor.isDefined()) return ofThisIn(Flow, *Pattern);
  const FunctionDecl *Definition = Constructor.getDefinition();
  if (Definition && Definition->isDefaulted()) return Exposure::Read;
  const Exposure Found = Flow.ofThisInCallee(Constructor, {Exposure::Stored, Exposure::Stored});
  return Constructor.isTemplated() ? inPattern(Found) : Found;
}

static Exposure ofThisIn(AddressFlow &Flow, const FieldDecl &Field) {
  if (!Field.hasInClassInitializer()) return Exposure::Read;
  if (const Expr *Init = Field.getInClassInitializer()) return Flow.ofThisIn(*Init);
  const CXXRecordDecl *Pattern =
      cast<CXXRecordDecl>(Field.getParent())->getTemplateInstantiationPattern();
  const FieldDecl *Written =
      Pattern ? Pattern->lookup(Field.getDeclName()).find_first<FieldDecl>() : nullptr;
  return Written ? inPattern(ofThisIn(Flow, *Written)) : Exposure::Unknown;
}

/// What the class's own constructors do with `this`. All of them count, so the answer holds for an
/// initialiser of any form, and for a factory in another file.
static Exposure ofThisIn(AddressFlow &Flow, const CXXRecordDecl &Class) {
  Exposure Worst = Exposure::Read;
  if (isInStd(Class)) return Worst;
  const auto Add = [&](const auto &Member) { Worst = std::max(Worst, ofThisIn(Flow, Member)); };
  for (const Decl *Member : Class.decls()) {
    if (const auto *Field = dyn_cast<FieldDecl>(Member)) Add(*Field);
    if (!isa_and_nonnull<CXXConstructorDecl>(Member->getAsFunction())) continue;
    Add(*Member->getAsFunction());
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      for (const FunctionDecl *Instance : Template->specializations()) Add(*Instance);
  }
  return Worst;
}

/// Whether a function that returns the type builds it in the caller's own place.
static bool isReturnedInPlace(const ASTContext &AST, QualType Type) {
  return classOf(Type) &&
         (!isRelocatable(AST, Type) || AST.getTypeSize(Type) > 2 * AST.getTypeSize(AST.VoidPtrTy));
}

/// Whether the class's own code may take a member from a function that has seen its address.
static bool mayAdoptPart(const CXXRecordDecl &Class) {
  const bool HasCode =
      Class.isLambda() || Class.hasInClassInitializer() || Class.hasUserDeclaredConstructor();
  return HasCode && !isInStd(Class) && llvm::any_of(partsOf(Class), [&](QualType Part) {
           return isReturnedInPlace(Class.getASTContext(), Part);
         });
}

Exposure Addresses::ofConstruction(QualType Type) {
  const CXXRecordDecl *Class = classOf(Type);
  if (Type->isDependentType() || (Class && !Class->hasDefinition())) return Exposure::Unknown;
  if (!Class) return Exposure::Read;
  Class = Class->getDefinition();
  if (const auto Known = Constructions.find(Class); Known != Constructions.end())
    return Known->second;
  Exposure Worst = mayAdoptPart(*Class) ? Exposure::Unknown : ofThisIn(ForBytes, *Class);
  for (const QualType Part : partsOf(*Class)) Worst = std::max(Worst, ofConstruction(Part));
  return Constructions[Class] = Worst;
}

/// Whether the user's code may have had a hand in the object, or in a part of it, beyond its
/// constructor. A function can build its result in a variable, unless that goes back in registers,
/// and memory on the heap goes along with a move.
static bool mayBeSecondHand(const ASTContext &AST, const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  if (!E || isa<LambdaExpr>(E)) return false;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return mayBeSecondHand(AST, Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return mayBeSecondHand(AST, Default->getExpr());
  const QualType Type = E->getType();
  if (!classOf(Type)) return false;

  const auto *Call = dyn_cast<CallExpr>(E);
  if (E->isGLValue() && !isa<MaterializeTemporaryExpr>(E) && !stepInside(E))
    return Type.isDestructedType() && !Type.isConstQualified();
  if (E->isLValue() && Type.isConstQualified()) return false; // It can only be copied.
  if (isa<StmtExpr>(E) || (Call && !(Call->getDirectCallee() && isInStd(*Call->getDirectCallee()) &&
                                     takesPlainData(*Call->getDirectCallee()))))
    return isReturnedInPlace(AST, Type);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(E);
  return (Member && mayBeSecondHand(AST, Member->getImplicitObjectArgument())) ||
         llvm::any_of(E->children(), [&](const Stmt *Part) { return mayBeSecondHand(AST, Part); });
}

bool Addresses::isBuiltInPrivate(const Expr &Init) {
  if (Init.isTypeDependent() || leaks(ofConstruction(Init.getType()))) return false;
  // A container's constructor hands the addresses of its elements to theirs.
  if (hasDestructor(Init.getType()) && !isPlainData(Init.getType())) return false;
  return !mayBeSecondHand(Sema.Context, &Init);
}

bool Addresses::canEndEarly(const Expr &Discarded) {
  return isEmptyStdClass(Discarded.getType()) ||
         (endsQuietly(Discarded.getType()) && isBuiltInPrivate(Discarded));
}

bool Addresses::canEndEarly(const MaterializeTemporaryExpr &Temporary, const Stmt *Consumer) {
  if (isEmptyStdClass(Temporary.getType())) return true;
  return Consumer && !leaks(InBody.ofOperand(*Consumer, Temporary)) &&
         canEndEarly(*Temporary.getSubExpr());
}

bool Addresses::canRelocateAwaiter(const Expr &Awaiter) {
  const Expr &Value = *Awaiter.IgnoreImplicit()->IgnoreParens();
  if (Value.isGLValue()) return true; // The machine holds only a reference.
  if (!isRelocatable(Sema.Context, Value.getType()) || !isBuiltInPrivate(Value)) return false;
  const DeclarationName Test(&Sema.Context.Idents.get("is_completed"));
  const auto IsDiscreet = [&](const CXXRecordDecl *Class) {
    return llvm::all_of(Class->lookup(Test), [&](const NamedDecl *Found) {
      const auto *Method = dyn_cast<CXXMethodDecl>(Found);
      return Method && !Method->isExplicitObjectMemberFunction() &&
             !leaks(ForBytes.ofThisInCallee(*Method));
    });
  };
  const CXXRecordDecl *Class = Value.getType()->getAsCXXRecordDecl();
  return IsDiscreet(Class) && Class->forallBases(IsDiscreet);
}

/// Whether moving an object of the class copies a member, and so ends what that owns on the heap.
static bool copiesMembers(const CXXConstructorDecl &Move) {
  return !Move.isMoveConstructor() ||
         llvm::any_of(Move.getParent()->fields(), [](const FieldDecl *Field) {
           return Field->getType().isConstQualified() && Field->getType().isDestructedType();
         });
}

MoveEffect Addresses::findEffectOfMove(const CXXRecordDecl &Class) {
  if (StringRef(Class.getQualifiedNameAsString()).starts_with("movenext::"))
    return MoveEffect::None;
  MoveEffect Effect = MoveEffect::None;
  if (!isInStd(Class)) {
    const CXXConstructorDecl *Move =
        Sema.LookupMovingConstructor(const_cast<CXXRecordDecl *>(&Class), 0);
    if (!Move || Move->isDeleted()) return MoveEffect::Visible;
    const FunctionDecl *Definition = Move->getDefinition();
    if (Move->isUserProvided() && !(Definition && Definition->isDefaulted()))
      return MoveEffect::Visible;
    const Exposure Address = ofThisIn(copiesMembers(*Move) ? ForCopy : ForMove, Class);
    if (Address == Exposure::Stored) return MoveEffect::Stale;
    if (Class.getDestructor() && Class.getDestructor()->isUserProvided())
      Effect = MoveEffect::Visible;
    if (leaks(Address)) Effect = MoveEffect::Unproved;
  }
  for (const QualType Part : partsOf(Class)) Effect = std::max(Effect, effectOfMove(Part));
  return Effect;
}

MoveEffect Addresses::effectOfMove(QualType Type) {
  const CXXRecordDecl *Class = Type->isDependentType() ? nullptr : classOf(Type);
  if (!Class || !Class->hasDefinition() || Class->getDefinition()->isInvalidDecl())
    return MoveEffect::None;
  Class = Class->getDefinition();
  if (const auto Known = Moves.find(Class); Known != Moves.end()) return Known->second;
  const MoveEffect Effect = findEffectOfMove(*Class);
  return Moves[Class] = Effect;
}

bool Addresses::mayGoStale(QualType Type, const Stmt *Consumer) {
  // C++ itself may copy a trivial argument.
  const bool StaysInPlace = isa_and_nonnull<InitListExpr, CXXParenListInitExpr>(Consumer) ||
                            !isRelocatable(Sema.Context, Type);
  return StaysInPlace && !Type->isArrayType() && effectOfMove(Type) >= MoveEffect::Unproved;
}

} // namespace movenext
