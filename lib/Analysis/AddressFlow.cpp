#include "AddressFlow.h"

#include "Borrowing.h"
#include "Calls.h"
#include "Expressions.h"
#include "Linkage.h"
#include "Parse/ParsedFile.h"
#include "StandardLibrary.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
using enum Exposure;
namespace {

constexpr Fate Dropped = {Read, Read}, Kept = {Stored, Stored};
/// Calls nested deeper than this count as unknown.
constexpr unsigned MaxCallDepth = 16;

Exposure atLeast(Exposure Floor, Exposure Found) { return std::max(Floor, Found); }

/// A call of any form, constructors included.
struct Invocation {
  const FunctionDecl *Callee = nullptr;
  const Expr *Object = nullptr;
  ArrayRef<const Expr *> Arguments;
  const Expr &Whole;

  explicit Invocation(const CXXConstructExpr &Construct)
      : Callee(Construct.getConstructor()), Arguments(Construct.getArgs(), Construct.getNumArgs()),
        Whole(Construct) {}
  explicit Invocation(const CallExpr &Call)
      : Callee(Call.getDirectCallee()), Object(Callee ? objectArgument(Call) : nullptr),
        Arguments(arguments(Call)), Whole(Call) {}

  bool calls(std::initializer_list<StringRef> Names) const {
    return llvm::is_contained(Names, Callee->getNameAsString());
  }
  /// For a member of a standard class: whether it puts its arguments in the object.
  bool changesObject() const {
    const std::string Name = Callee->getNameAsString();
    return calls({"operator=", "operator[]", "reset"}) ||
           llvm::any_of(std::array{"assign", "insert", "emplace", "push"},
                        [&](StringRef Verb) { return StringRef(Name).contains(Verb); });
  }
};

/// What becomes of a value of the type, given that it may hold an address.
Exposure carriedBy(QualType Type, Exposure Value) {
  return Value != Stored || canBorrow(Type) ? Value : Unknown;
}

/// Whether a call may run other code than the definition that the tool has.
bool isUncertain(const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  return (Method && Method->isVirtual()) || mayBeReplaced(Callee);
}

} // namespace

class AddressFlow::Tracer {
public:
  Tracer(AddressFlow &Flow, Fate Result) : Flow(Flow), Result(Result) {}

  Leaks Found;
  /// If it is set, the walk goes no further than from `Root` to this.
  const MaterializeTemporaryExpr *Wanted = nullptr;
  const Stmt *Root = nullptr;
  std::optional<Exposure> OfWanted;

  void visit(const Stmt *S, Fate Here) {
    if (!S) return;
    if (Flow.How == Shallow) Here.Value = Unknown;
    if (S == Wanted) OfWanted = Here.Address;
    const auto *E = dyn_cast<Expr>(S);
    if (Wanted && S != Root && !(E && stepInside(E))) return;
    if (!E) return visitStatement(*S);
    if (noteName(*E, Here)) return;
    if (hasDependentPart(*E) || !applyRule(*E, Here)) visitChildren(*E, {});
  }

private:
  AddressFlow &Flow;
  Fate Result;
  bool InLambda = false;

  /// What becomes of a value that is put in this place.
  Exposure whenPutIn(const Expr &Place) const {
    const Expr *Whole = Place.IgnoreParenImpCasts();
    for (const MemberExpr *Member; (Member = dyn_cast<MemberExpr>(Whole)) && !Member->isArrow();)
      Whole = Member->getBase()->IgnoreParenImpCasts();
    const auto *Name = dyn_cast<DeclRefExpr>(Whole);
    const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Var || !Var->hasLocalStorage() || Var->getType()->isReferenceType()) return Stored;
    // A loop may lead back to uses that have not been visited.
    return atLeast(Unknown, Found.Variables.lookup(Var).Value);
  }

  void visitChildren(const Stmt &S, Fate Each) {
    for (const Stmt *Child : S.children()) visit(Child, Each);
  }

  /// A pointer operand, or an object operand, whose target has this fate.
  void visitTarget(const Expr &Operand, Fate Target) {
    visit(&Operand, Operand.getType()->isPointerType() ? Fate{Read, Target.Address} : Target);
  }

  bool noteName(const Expr &E, Fate Here) {
    if (InLambda) Here = {atLeast(Unknown, Here.Address), atLeast(Unknown, Here.Value)};
    const auto *Dependent = dyn_cast<CXXDependentScopeMemberExpr>(&E);
    const auto *Unresolved = dyn_cast<UnresolvedMemberExpr>(&E);
    if ((Dependent && Dependent->isImplicitAccess()) ||
        (Unresolved && Unresolved->isImplicitAccess()))
      Found.This = atLeast(Unknown, Found.This);
    if (isa<CXXThisExpr>(E)) Found.This = atLeast(Here.Value, Found.This);
    const auto *Name = dyn_cast<DeclRefExpr>(&E);
    if (!Name) return false;
    const auto *Binding = dyn_cast<BindingDecl>(Name->getDecl());
    const ValueDecl *Var = Binding ? Binding->getDecomposedDecl() : Name->getDecl();
    Fate &All = Found.Variables.try_emplace(Var, Dropped).first->second;
    All = {atLeast(Here.Address, All.Address), atLeast(Here.Value, All.Value)};
    Exposure &Mention = Found.Mentions[Name->getLocation()];
    Mention = atLeast(Here.Address, Mention);
    return true;
  }

  /// What becomes of the initialiser of a variable, or of the argument for a parameter.
  static Fate ofInitializer(const VarDecl &Var, const Leaks &Uses) {
    const auto Entry = Uses.Variables.find(&Var);
    const Fate Used = Entry == Uses.Variables.end() ? Dropped : Entry->second;
    if (Var.getType()->isDependentType() || !Var.hasLocalStorage() || Var.hasAttr<CleanupAttr>())
      return {};
    if (isa<DecompositionDecl>(Var))
      return {atLeast(Unknown, Used.Address), atLeast(Unknown, Used.Value)};
    if (Var.getType()->isReferenceType()) return Used;
    const bool IsReadElsewhere = leaks(Used.Address) || Var.getType().isDestructedType();
    return {Unknown, atLeast(IsReadElsewhere ? Unknown : Read, Used.Value)};
  }

  /// Goes backwards, so that a variable's uses are known when its initialiser is reached.
  void visitStatement(const Stmt &S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *D : llvm::reverse(Declaration->decls()))
        if (const auto *Var = dyn_cast<VarDecl>(D)) visitVariable(*Var);
      return;
    }
    if (isa<ReturnStmt, CoreturnStmt>(S)) return visit(returnedValue(S), Result);
    // The conditions of these are values, and the rest of their parts are statements.
    if (!isa<CompoundStmt, IfStmt, SwitchStmt, SwitchCase, WhileStmt, DoStmt, ForStmt,
             CXXForRangeStmt, LabelStmt, AttributedStmt, CXXTryStmt, CXXCatchStmt>(S))
      return visitChildren(S, {});
    const llvm::SmallVector<const Stmt *, 8> Children(S.children());
    for (const Stmt *Child : llvm::reverse(Children))
      visit(Child, isa_and_nonnull<Expr>(Child) && cast<Expr>(Child)->isTypeDependent() ? Fate{}
                                                                                        : Dropped);
  }

  void visitVariable(const VarDecl &Var) {
    if (Flow.How == Shallow) return visit(Var.getInit(), {});
    // The initialiser may name the variable too.
    for (std::optional<Fate> Done; Done != ofInitializer(Var, Found);) {
      Done = ofInitializer(Var, Found);
      visit(Var.getInit(), *Done);
    }
  }

  /// Returns false if there is no rule for the expression.
  bool applyRule(const Expr &E, Fate Here) {
    if (const auto *Cast = dyn_cast<CastExpr>(&E)) return visitCast(*Cast, Here);
    if (const auto *Unary = dyn_cast<UnaryOperator>(&E)) return visitUnary(*Unary, Here);
    if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) return visitBinary(*Binary, Here);
    if (const auto *Call = dyn_cast<CallExpr>(&E)) return visitCall(Invocation(*Call), Here);
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E))
      return visitCall(Invocation(*Construct), Here);

    if (isa<ParenExpr, FullExpr, CXXBindTemporaryExpr>(E)) {
      visitChildren(E, Here);
    } else if (isa<MaterializeTemporaryExpr>(E)) {
      visitChildren(E, {Unknown, atLeast(leaks(Here.Address) ? Unknown : Read, Here.Value)});
    } else if (leavesOperandUnevaluated(E)) {
      visitChildren(E, Dropped);
    } else if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
      if (!isa<FieldDecl>(Member->getMemberDecl())) return false;
      const bool IsReference = Member->getMemberDecl()->getType()->isReferenceType();
      visitTarget(*Member->getBase(), IsReference ? Fate{Read, Here.Address} : Here);
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) {
      const auto *Decay = dyn_cast<ImplicitCastExpr>(Element->getBase());
      const bool IsArray = Decay && Decay->getCastKind() == CK_ArrayToPointerDecay;
      visitTarget(IsArray ? *Decay->getSubExpr() : *Element->getBase(), Here);
      visit(Element->getIdx(), {});
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
      visit(Choice->getCond(), Dropped);
      visit(Choice->getTrueExpr(), Here);
      visit(Choice->getFalseExpr(), Here);
    } else if (const auto *List = dyn_cast<InitListExpr>(&E)) {
      if (List->getSemanticForm()) List = List->getSemanticForm();
      visitChildren(*List, List->isTransparent() ? Here : Fate{Here.Value, Here.Value});
      visit(List->getArrayFiller(), {});
    } else if (isa<CXXParenListInitExpr>(E)) {
      visitChildren(E, {Here.Value, Here.Value});
    } else if (isa<CXXStdInitializerListExpr, CXXNewExpr>(E)) {
      visitChildren(E, {Unknown, atLeast(Unknown, Here.Value)});
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&E)) {
      const Exposure Captured = atLeast(Unknown, Here.Value);
      for (const Expr *Capture : Lambda->capture_inits()) visit(Capture, {Captured, Captured});
      // In a template, only the body shows what the lambda will capture.
      const llvm::SaveAndRestore Inside(InLambda, true);
      const llvm::SaveAndRestore Returned(Result, Fate{});
      visit(Lambda->getBody(), {});
    } else if (const auto *Block = dyn_cast<StmtExpr>(&E)) {
      for (const Stmt *Child : llvm::reverse(Block->getSubStmt()->body())) visit(Child, {});
    } else if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&E)) {
      visit(Opaque->getSourceExpr(), {});
    } else {
      return false;
    }
    return true;
  }

  bool visitCast(const CastExpr &Cast, Fate Here) {
    switch (Cast.getCastKind()) {
    case CK_LValueToRValue:
      Here.Address = Read;
      break;
    case CK_ArrayToPointerDecay:
      Here = {Here.Value, Unknown};
      break;
    case CK_ToVoid:
    case CK_PointerToBoolean:
      Here = Dropped;
      break;
    case CK_NoOp:
    case CK_BitCast:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
    case CK_ConstructorConversion:
    case CK_UserDefinedConversion:
      break;
    default:
      return false;
    }
    visit(Cast.getSubExpr(), Here);
    return true;
  }

  bool visitUnary(const UnaryOperator &Unary, Fate Here) {
    if (Unary.getOpcode() == UO_AddrOf)
      Here = {Here.Value, Unknown};
    else if (Unary.getOpcode() == UO_Deref)
      Here = {Read, Here.Address};
    else if (Unary.isIncrementDecrementOp())
      Here.Address = Unary.isPostfix() ? Written : atLeast(Written, Here.Address);
    else
      return false;
    visit(Unary.getSubExpr(), Here);
    return true;
  }

  bool visitBinary(const BinaryOperator &Binary, Fate Here) {
    if (Binary.isAssignmentOp()) {
      visit(Binary.getLHS(), {atLeast(Written, Here.Address), Here.Value});
      visit(Binary.getRHS(), {Unknown, whenPutIn(*Binary.getLHS())});
    } else if (Binary.isCommaOp()) {
      visit(Binary.getLHS(), Dropped);
      visit(Binary.getRHS(), Here);
    } else if (Binary.isAdditiveOp() || Binary.isComparisonOp()) {
      visitChildren(Binary, {Unknown, Binary.getType()->isPointerType() ? Here.Value : Read});
    } else {
      return false;
    }
    return true;
  }

  bool visitCall(const Invocation &Call, Fate Here) {
    const FunctionDecl *Callee = Call.Callee;
    if (!Callee) return false;
    // `object.function()` evaluates the object of a static member too.
    if (const auto *Plain = dyn_cast<CallExpr>(&Call.Whole); Plain && !Call.Object)
      visit(Plain->getCallee(), {});

    if (Callee->isTrivial() && Call.Arguments.size() == 1) {
      if (Call.Object) visitTarget(*Call.Object, {atLeast(Written, Here.Address), Here.Value});
      visit(Call.Arguments[0], {Read, Call.Object ? whenPutIn(*Call.Object) : Here.Value});
    } else if (isReferenceCast(*Callee) && Call.Arguments.size() == 1) {
      visit(Call.Arguments[0], Here);
    } else if (onlyBorrowsPointers(*Callee)) {
      const bool ReturnsFirst = Callee->getReturnType()->isPointerType();
      for (const auto &[Index, Argument] : llvm::enumerate(Call.Arguments))
        visit(Argument, {Unknown, atLeast(Written, ReturnsFirst && !Index ? Here.Value : Read)});
    } else if (isInStd(*Callee)) {
      visitLibraryCall(Call, Here);
    } else {
      visitUserCall(Call, Here);
    }
    return true;
  }

  void visitUserCall(const Invocation &Call, Fate Here) {
    const auto MayHoldAddress = [](const Expr *Operand) {
      return Operand && (Operand->isGLValue() || !Operand->getType()->isArithmeticType());
    };
    const bool IsWorthFollowing =
        Flow.How != Shallow &&
        (MayHoldAddress(Call.Object) || llvm::any_of(Call.Arguments, MayHoldAddress));
    const Leaks *Inside = IsWorthFollowing ? Flow.inCallee(*Call.Callee, Here) : nullptr;
    const Exposure Best = Inside && !isUncertain(*Call.Callee) ? Written : Unknown;
    if (Call.Object)
      visitTarget(*Call.Object, {Inside ? atLeast(Best, Inside->This) : Best, Unknown});
    // A view that comes out of unseen code is most likely of what went in.
    const QualType Type = Call.Whole.getType();
    const bool IsBorrowed = !Inside && !isa<CXXConstructExpr>(Call.Whole) && Type->isRecordType();
    for (const auto &[Index, Argument] : llvm::enumerate(Call.Arguments)) {
      Fate Given;
      if (Inside && Index < Call.Callee->getNumParams())
        Given = ofInitializer(*Call.Callee->getDefinition()->getParamDecl(Index), *Inside);
      if (IsBorrowed && Here.Value == Stored && Type->getAsCXXRecordDecl() &&
          isInStd(*Type->getAsCXXRecordDecl()) && borrowsFrom(Type, *Argument))
        Given = Kept;
      visit(Argument, {atLeast(Best, Given.Address), atLeast(Best, Given.Value)});
    }
  }

  /// Whether the types let `Holder` point into the operand, or to what that points to.
  static bool borrowsFrom(QualType Holder, const Expr &Operand) {
    const QualType Type = Operand.getType();
    if (Type->isPointerType()) return canPointInto(Holder, Type->getPointeeType());
    if (!refersToOthers(Type)) return canPointInto(Holder, Type);
    return llvm::any_of(typeArgumentsOf(*Type->getAsCXXRecordDecl()),
                        [&](QualType Viewed) { return canPointInto(Holder, Viewed); });
  }

  /// What a member function's result makes of the address of a container that is on the heap.
  std::optional<Exposure> ofHeapOwner(const Invocation &Call, Exposure InResult) const {
    const ASTContext &AST = Call.Callee->getASTContext();
    const QualType Owner = AST.getCanonicalTagType(cast<CXXMethodDecl>(Call.Callee)->getParent());
    if (Flow.How != DeepButHeap || ASTContext::hasSameUnqualifiedType(Call.Whole.getType(), Owner))
      return std::nullopt;
    if (isStdClass(Owner, {"vector", "deque", "unique_ptr", "shared_ptr"})) return Written;
    if (!isStdClass(Owner, {"list", "set", "map", "unordered_set", "unordered_map"}))
      return std::nullopt;
    // The end of one of these lies in the container itself, and any iterator may be at the end.
    if (Call.Whole.isGLValue()) return Written;
    return Call.calls({"end", "cend"}) ? InResult : std::min(InResult, Unknown);
  }

  void visitLibraryCall(const Invocation &Call, Fate Here) {
    const QualType Type = Call.Whole.getType();
    const Exposure OfPlace = Call.Whole.isGLValue() ? atLeast(Written, Here.Address) : Written;
    const Exposure OfValue = isPlainData(Type) ? Written : carriedBy(Type, Here.Value);
    const bool IsPlain = takesPlainData(*Call.Callee);
    const Exposure Best = IsPlain ? Written : Unknown;

    // An argument can end up in the result, or in the object of a member function.
    QualType Holder = Type;
    Exposure InHolder = OfValue, InPlace = OfPlace;
    if (Call.Object) {
      const QualType Object = Call.Object->IgnoreImpCasts()->getType();
      const bool IsViewed =
          refersToOthers(Type) && (!Type->isPointerType() || borrowsFrom(Type, *Call.Object));
      const Exposure InResult = std::max(OfPlace, IsViewed ? OfValue : std::min(OfValue, Unknown));
      visitTarget(*Call.Object, {ofHeapOwner(Call, InResult).value_or(atLeast(Best, InResult)),
                                 atLeast(Unknown, OfValue)});
      Holder = Object->isPointerType() ? Object->getPointeeType() : Object;
      InPlace = Written;
      InHolder =
          !IsPlain && Call.changesObject() ? carriedBy(Holder, whenPutIn(*Call.Object)) : Written;
    }
    for (const Expr *Argument : Call.Arguments) {
      const bool IsBorrowed = InHolder == Stored && canPointInto(Holder, Argument->getType());
      const Fate Given = {
          std::max({Best, InPlace, IsBorrowed ? Stored : std::min(InHolder, Unknown)}),
          atLeast(Best, InHolder)};
      if (printsPlainData(*Call.Callee) && Argument == Call.Arguments.back())
        visit(Argument, {Written, Written});
      else if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(Argument->IgnoreImplicit());
               List && IsPlain)
        visit(List->getSubExpr(), Given);
      else
        visit(Argument, Given);
    }
  }
};

const Leaks &AddressFlow::in(const FunctionDecl &Function, Fate Result) {
  std::unique_ptr<Leaks> &Entry = Known[{&Function, Result}];
  if (Entry) return *Entry;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Tracer Trace(*this, Result);
  Trace.visit(writtenBody(Function), {});
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function)) {
    // A member's destructor may pass on what it was given.
    const Exposure Member = atLeast(Unknown, Result.Value);
    for (const CXXCtorInitializer *Init : Constructor->inits())
      Trace.visit(Init->getInit(), {Member, Member});
  }
  Entry = std::make_unique<Leaks>(std::move(Trace.Found));
  return *Entry;
}

const Leaks *AddressFlow::inCallee(const FunctionDecl &Callee, Fate Result) {
  const FunctionDecl *Definition = Callee.getDefinition();
  const FunctionDecl *Written = Definition ? Definition : Callee.getTemplateInstantiationPattern();
  MissedBody |= Written && Written->hasSkippedBody() &&
                !Callee.getASTContext().getSourceManager().isInSystemHeader(Written->getLocation());
  if (!Definition || !Definition->getBody() || Depth == MaxCallDepth) return nullptr;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
  // An async function and a coroutine keep their arguments in a frame.
  if ((Constructor && Constructor->isInheritingConstructor()) || isAsync(*Definition) ||
      isa<CoroutineBodyStmt>(Definition->getBody()))
    return nullptr;
  const auto Started = Known.find({Definition, Result});
  return Started == Known.end() ? &in(*Definition, Result) : Started->second.get();
}

Exposure AddressFlow::ofThisInCallee(const FunctionDecl &Callee, Fate Result) {
  const Leaks *Inside = inCallee(Callee, Result);
  return Inside ? atLeast(isUncertain(Callee) ? Unknown : Read, Inside->This) : Unknown;
}

Exposure AddressFlow::ofThisIn(const Expr &Initializer) {
  Tracer Trace(*this, {});
  Trace.visit(&Initializer, Kept);
  return Trace.Found.This;
}

Exposure AddressFlow::ofOperand(const Stmt &Consumer, const MaterializeTemporaryExpr &Temporary) {
  // Looking through a long list for each of its elements would take quadratic time.
  if (!isa<CallExpr, CXXConstructExpr>(Consumer)) return Unknown;
  Tracer Trace(*this, {});
  Trace.Wanted = &Temporary;
  Trace.Root = &Consumer;
  Trace.visit(&Consumer, {});
  return Trace.OfWanted.value_or(Unknown);
}

} // namespace movenext
