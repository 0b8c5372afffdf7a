#include "Moves.h"

#include "Types.h"

namespace movenext {
using namespace clang;
namespace {

/// What becomes of an object's address, or of that of a part, while the object is built.
enum class Exposure : unsigned char { Hidden, Unknown, Stored };

class ExposureFinder {
public:
  explicit ExposureFinder(const CXXRecordDecl &Class) {
    for (const FieldDecl *Field : Class.fields())
      visit(Field->getInClassInitializer(), Exposure::Stored);
    for (const Decl *Member : Class.decls()) {
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Member)) follow(*Constructor);
      const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
      if (Template && isa<CXXConstructorDecl>(Template->getTemplatedDecl()))
        for (const FunctionDecl *Instance : Template->specializations()) follow(*Instance);
    }
  }

  Exposure Found = Exposure::Hidden;

private:
  llvm::SmallPtrSet<const FunctionDecl *, 8> Followed;

  void follow(const FunctionDecl &Method) {
    if (!Method.isUserProvided() || !Followed.insert(&Method).second) return;
    const FunctionDecl *Definition = Method.getDefinition();
    if (!Definition) {
      const FunctionDecl *Pattern = Method.getTemplateInstantiationPattern();
      const bool IsUnused = Pattern && Pattern->isDefined() && !Method.isUsed();
      if (!IsUnused) Found = std::max(Found, Exposure::Unknown);
      return;
    }
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        visit(Init->getInit(), Exposure::Stored);
    visit(Definition->getBody(), Exposure::Hidden);
  }

  /// A function may only fill in a member that it is handed, but `this` is handed over to be kept.
  static Exposure ofArgument(const Expr &Argument, const FunctionDecl *Callee) {
    if (Callee && Callee->isTrivial()) return Exposure::Hidden;
    const bool IsStandard = Callee && (Callee->getBuiltinID() || isInStd(*Callee));
    if (IsStandard && !isa<CXXMethodDecl>(Callee)) return Exposure::Unknown;
    const Expr *Value = Argument.IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
    const auto *Unary = dyn_cast<UnaryOperator>(Value);
    const bool IsKept = isa<CXXThisExpr, LambdaExpr>(Value) ||
                        (IsStandard && Unary && Unary->getOpcode() == UO_AddrOf);
    return IsKept ? Exposure::Stored : Exposure::Unknown;
  }

  void visitCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
    if (Member && Callee && isa<CXXThisExpr>(Member->getImplicitObjectArgument()->IgnoreImpCasts()))
      follow(*Callee);
    else
      visit(Call.getCallee(), Exposure::Unknown);
    for (const Expr *Argument : Call.arguments()) visit(Argument, ofArgument(*Argument, Callee));
  }

  /// `Fate` is what happens to the address, if the expression names the object or points into it.
  void visit(const Stmt *S, Exposure Fate) {
    if (!S) return;
    const auto *Cast = dyn_cast<CastExpr>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    if (isa<CXXThisExpr>(S)) {
      Found = std::max(Found, Fate);
    } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
      visitCall(*Call);
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
      for (const Expr *Argument : Construct->arguments())
        visit(Argument, ofArgument(*Argument, Construct->getConstructor()));
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      for (const Expr *Capture : Lambda->capture_inits()) visit(Capture, Fate);
    } else if (Binary && Binary->isAssignmentOp()) {
      visit(Binary->getLHS(), Fate);
      visit(Binary->getRHS(), Exposure::Stored);
    } else {
      if (isa<DeclStmt, ReturnStmt>(S))
        Fate = Exposure::Unknown;
      else if (!isa<Expr>(S) || isa<UnaryExprOrTypeTraitExpr>(S) ||
               (Cast && Cast->getCastKind() == CK_LValueToRValue) ||
               (Member && Member->getMemberDecl()->getType()->isReferenceType()) ||
               (Binary && Binary->isComparisonOp()))
        Fate = Exposure::Hidden;
      for (const Stmt *Child : S->children()) visit(Child, Fate);
    }
  }
};

const CXXRecordDecl *classOf(QualType Type) {
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class ? Class->getDefinition() : nullptr;
}

void addTypeArguments(llvm::ArrayRef<TemplateArgument> Arguments, std::vector<QualType> &Types) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Type) Types.push_back(Argument.getAsType());
    if (Argument.getKind() == TemplateArgument::Pack)
      addTypeArguments(Argument.pack_elements(), Types);
  }
}

/// The types of what lies in an object's own bytes. A standard class goes by its interface.
std::vector<QualType> partsOf(const CXXRecordDecl &Class) {
  std::vector<QualType> Parts;
  if (!isInStd(Class)) {
    for (const CXXBaseSpecifier &Base : Class.bases()) Parts.push_back(Base.getType());
    for (const FieldDecl *Field : Class.fields()) Parts.push_back(Field->getType());
    return Parts;
  }
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  if (!Instance) return Parts;
  const ASTContext &AST = Class.getASTContext();
  const llvm::ArrayRef<TemplateArgument> Arguments = Instance->getTemplateArgs().asArray();
  const StringRef Name = Class.getName();
  if (llvm::is_contained({"array", "pair", "tuple", "optional", "variant", "basic_string"}, Name))
    addTypeArguments(Arguments, Parts);
  if (llvm::is_contained({"basic_string_view", "span", "reference_wrapper"}, Name))
    Parts.push_back(AST.getPointerType(Arguments[0].getAsType()));
  if (Name.ends_with("function")) Parts.push_back(AST.VoidPtrTy);
  return Parts;
}

/// Whether one of its pointers has a type that lets it point to the object or to a part.
bool canPointIntoItself(QualType Whole) {
  llvm::SmallPtrSet<const Type *, 16> Held, Targets;
  const auto Plain = [](QualType Type) {
    return Type->getBaseElementTypeUnsafe()->getCanonicalTypeUnqualified().getTypePtr();
  };
  for (std::vector<QualType> Pending = {Whole}; !Pending.empty();) {
    const Type *Part = Plain(Pending.back());
    Pending.pop_back();
    if (!Held.insert(Part).second) continue;
    if (Part->isPointerOrReferenceType()) Targets.insert(Plain(Part->getPointeeType()));
    if (const CXXRecordDecl *Class = classOf(QualType(Part, 0)))
      llvm::append_range(Pending, partsOf(*Class));
  }
  return llvm::any_of(
      Targets, [&](const Type *Target) { return Target->isVoidType() || Held.contains(Target); });
}

/// Whether the code calls nothing, and touches only its own variables and the members of `this`.
bool keepsToItself(const Stmt *S) {
  if (!S) return true;
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    return keepsToItself(Default->getExpr());
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
    return Name->isNonOdrUse() || !Var ||
           (Var->hasLocalStorage() && !Var->getType()->isReferenceType());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return !Member->getMemberDecl()->getType()->isReferenceType() &&
           isa<FieldDecl>(Member->getMemberDecl()) &&
           (Member->isArrow() ? isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
                              : keepsToItself(Member->getBase()));
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Element = dyn_cast<ArraySubscriptExpr>(S);
  const auto *Construct = dyn_cast<CXXConstructExpr>(S);
  if (isa<CallExpr, CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, CXXDynamicCastExpr, AtomicExpr,
          AsmStmt, CXXDefaultArgExpr>(S) ||
      (Unary && Unary->getOpcode() == UO_Deref) ||
      (Construct && !Construct->getConstructor()->isTrivial()) ||
      (Element && !Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()))
    return false;
  return llvm::all_of(S->children(), keepsToItself);
}

} // namespace

MoveEffect effectOfMove(Sema &S, QualType Type) {
  const CXXRecordDecl *Class = classOf(Type);
  if (!Class) return MoveEffect::None;
  const CXXConstructorDecl *Move = S.LookupMovingConstructor(const_cast<CXXRecordDecl *>(Class), 0);
  if (!Move || Move->isDeleted()) return MoveEffect::Visible;
  if (StringRef(Class->getQualifiedNameAsString()).starts_with("movenext::"))
    return MoveEffect::None;

  MoveEffect Effect = MoveEffect::None;
  if (!isInStd(*Class)) {
    if (Move->isUserProvided()) return MoveEffect::Visible;
    const Exposure Address = ExposureFinder(*Class).Found;
    if (Address == Exposure::Stored || (Address == Exposure::Unknown && canPointIntoItself(Type)))
      return MoveEffect::Stale;
    const CXXDestructorDecl *Destructor = Class->getDestructor();
    if (Address == Exposure::Unknown || (Destructor && Destructor->isUserProvided()))
      Effect = MoveEffect::Visible;
  }
  for (const QualType Part : partsOf(*Class)) Effect = std::max(Effect, effectOfMove(S, Part));
  return Effect;
}

bool goesStale(Sema &S, QualType Type, const Stmt *Consumer) {
  // C++ itself may copy a trivial argument.
  const bool StaysInPlace = isa_and_nonnull<InitListExpr, CXXParenListInitExpr>(Consumer) ||
                            !isRelocatable(S.getASTContext(), Type);
  return StaysInPlace && !Type->isArrayType() && effectOfMove(S, Type) == MoveEffect::Stale;
}

bool isBuiltUnseen(const Expr &Value) {
  const Expr *Core = Value.IgnoreImplicit();
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Core))
    Core = Cast->getSubExpr()->IgnoreImplicit();
  if (Value.getType().isDestructedType()) return false;
  const auto IsUnseen = [](const Expr *Element) {
    if (isa_and_nonnull<CXXDefaultInitExpr>(Element)) return keepsToItself(Element);
    return !Element || isa<ImplicitValueInitExpr>(Element) || Element->getType()->isScalarType() ||
           isBuiltUnseen(*Element);
  };
  if (const auto *List = dyn_cast<InitListExpr>(Core))
    return llvm::all_of(List->inits(), IsUnseen) && IsUnseen(List->getArrayFiller());
  const auto *Construct = dyn_cast<CXXConstructExpr>(Core);
  if (!Construct) return false;
  const auto *Definition =
      cast_or_null<CXXConstructorDecl>(Construct->getConstructor()->getDefinition());
  return Definition && llvm::none_of(Construct->arguments(), llvm::IsaPred<CXXDefaultArgExpr>) &&
         keepsToItself(Definition->getBody()) &&
         llvm::all_of(Definition->inits(), [](const CXXCtorInitializer *Init) {
           return keepsToItself(Init->getInit());
         });
}

} // namespace movenext
