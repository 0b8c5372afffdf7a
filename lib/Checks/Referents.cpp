#include "Referents.h"

#include "Library.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
namespace {

using Answer = std::optional<Referent>;

bool isOwner(QualType Type) {
  return isClass(Type, Library::Std,
                 {"basic_string", "vector", "array", "deque", "list", "map", "set", "unordered_map",
                  "unordered_set", "optional"}) ||
         // Another deleter may not delete.
         (isClass(Type, Library::Std, {"unique_ptr"}) &&
          isClass(cast<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl())
                      ->getTemplateArgs()[1]
                      .getAsType(),
                  Library::Std, {"default_delete"}));
}

const CallExpr *passesReferenceOn(const Stmt *Node) {
  const CallExpr *Call = calls(Node, Library::Std, {"move", "forward", "as_const"});
  return Call && Call->getNumArgs() == 1 ? Call : nullptr;
}

/// The object, if the call is of a standard method that gives access to its elements.
const Expr *accessedObject(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee) return nullptr;
  const bool IsAccess =
      llvm::is_contained({OO_Subscript, OO_Star, OO_Arrow}, Callee->getOverloadedOperator()) ||
      isa<CXXConversionDecl>(Callee) ||
      isNamed(Callee, {"at", "front", "back", "value", "get", "data", "c_str", "begin", "end",
                       "substr", "subspan", "first", "last"});
  return IsAccess ? objectArgument(Call) : nullptr;
}

/// Whether the expression is a `shared_ptr` that nothing else can share its object with.
bool isSoleSharedOwner(const Body &In, const Expr &Pointer) {
  const Expr *Made = &bare(Pointer);
  if (!isClass(Made->getType(), Library::Std, {"shared_ptr"})) return false;
  const auto CannotShare = [](const CXXRecordDecl *Base) {
    return !isNamed(Base, {"enable_shared_from_this"});
  };
  const CXXRecordDecl *Class = firstTypeArgument(Made->getType())->getAsCXXRecordDecl();
  if (Class && (!Class->hasDefinition() || !Class->forallBases(CannotShare))) return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Made)) {
    const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
    const auto IsAccess = [&](const DeclRefExpr *Use) {
      const auto *Call = dyn_cast_or_null<CallExpr>(In.consumer(*Use));
      return Call && accessedObject(*Call) && &bare(*accessedObject(*Call)) == Use;
    };
    if (!Var || !In.owns(*Var) || isa<ParmVarDecl>(Var) || !Var->getInit() ||
        !llvm::all_of(In.uses(*Var), IsAccess))
      return false;
    Made = &bare(*Var->getInit());
  }
  return calls(Made, Library::Std, {"make_shared", "allocate_shared"});
}

class Tracer {
public:
  explicit Tracer(const Body &In) : In(In) {}

  Answer object(const Expr &Glvalue) {
    const Expr *E = Glvalue.IgnoreParens();
    if (const auto *Full = dyn_cast<FullExpr>(E)) return object(*Full->getSubExpr());
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E)) return object(*Default->getExpr());
    if (!E->isGLValue()) return {};
    if (const auto *Made = dyn_cast<MaterializeTemporaryExpr>(E)) {
      const ValueDecl *Keeper = Made->getExtendingDecl();
      if (!Keeper) return Referent{Referent::Temporary, nullptr, Made->getType()};
      return In.owns(*Keeper) ? Answer({Referent::Local, Keeper, Made->getType()}) : Answer();
    }
    if (const auto *Name = dyn_cast<DeclRefExpr>(E)) return object(*Name->getDecl());
    if (const auto *Cast = dyn_cast<CastExpr>(E)) return object(*Cast->getSubExpr());
    if (const QualType Type = slotType(*E); !Type.isNull() && Type->isReferenceType())
      return inSlot(*E, Type);
    if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      const ValueDecl &Part = *Member->getMemberDecl();
      if (!isa<FieldDecl>(Part) || Part.getType()->isReferenceType()) return {};
      return Member->isArrow() ? target(*Member->getBase()) : object(*Member->getBase());
    }
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) return target(*Element->getBase());
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return Unary->getOpcode() == UO_Deref ? target(*Unary->getSubExpr()) : Answer();
    if (const CallExpr *Cast = passesReferenceOn(E)) return object(*Cast->getArg(0));
    const auto *Call = dyn_cast<CallExpr>(E);
    return Call ? result(*Call) : Answer();
  }

  Answer object(const ValueDecl &Named) {
    const auto *Var = dyn_cast<VarDecl>(&Named);
    if (!Var) return {};
    const QualType Type = Var->getType().getNonReferenceType();
    const bool IsReference = Var->getType()->isReferenceType();
    if (Var->getTLSKind() != VarDecl::TLS_None && !IsReference)
      return Referent{Referent::ThreadLocal, Var, Type};
    if (!In.owns(*Var))
      return capture(Var) == LCK_ByRef ? Answer({Referent::Borrowed, Var, Type}) : Answer();
    if (!IsReference) return Referent{Referent::Local, Var, Type};
    if (isa<ParmVarDecl>(Var)) return Referent{Referent::Borrowed, Var, Type};
    return initial(*Var);
  }

  Answer target(const Expr &Pointer) {
    const Expr *E = Pointer.IgnoreParens();
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E)) return target(*Default->getExpr());
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return Cast->getCastKind() == CK_ArrayToPointerDecay ? object(*Cast->getSubExpr())
                                                           : target(*Cast->getSubExpr());
    if (isa<FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(E))
      return target(*cast<Expr>(*E->child_begin()));
    if (isa<CXXThisExpr>(E))
      return capture(nullptr) == LCK_StarThis
                 ? Answer()
                 : Answer({Referent::Borrowed, nullptr, E->getType()->getPointeeType()});
    if (const auto *Name = dyn_cast<DeclRefExpr>(E)) return target(*Name->getDecl());
    if (const QualType Type = slotType(*E); !Type.isNull() && isView(Type)) return inSlot(*E, Type);
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return Unary->getOpcode() == UO_AddrOf ? object(*Unary->getSubExpr()) : Answer();
    if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
      return object(*List->getSubExpr());
    if (const auto *View = dyn_cast<CXXConstructExpr>(E))
      return isView(View->getType()) && View->getNumArgs() ? elements(*View->getArg(0)) : Answer();
    if (const CallExpr *Wrap = calls(E, Library::Std, {"ref", "cref", "addressof"}))
      return isView(Wrap->getArg(0)->getType()) ? Answer() : object(*Wrap->getArg(0));
    // A reference to a pointer says where the pointer is, and not where it points.
    const auto *Call = dyn_cast<CallExpr>(E);
    return Call && Call->isPRValue() ? result(*Call) : Answer();
  }

  Answer target(const ValueDecl &Named) {
    const auto *Var = dyn_cast<VarDecl>(&Named);
    if (!Var || In.isRebound(*Var)) return {};
    if (!In.owns(*Var))
      return capture(Var) == LCK_ByCopy && isView(Var->getType())
                 ? Answer({Referent::Borrowed, Var, Var->getType()})
                 : Answer();
    if (Var->getType()->isReferenceType())
      return Var->isImplicit() && Var->getInit() ? target(*Var->getInit()) : Answer();
    if (!isView(Var->getType()) && !Var->isImplicit()) return {};
    if (isa<ParmVarDecl>(Var)) return Referent{Referent::Borrowed, Var, Var->getType()};
    return initial(*Var);
  }

  Answer self() const {
    const DeclContext *Scope = &In.Decl;
    if (isLambdaCallOperator(Scope) && capture(nullptr) != LCK_This) return {};
    while (isLambdaCallOperator(Scope)) Scope = Scope->getParent()->getParent();
    const auto *Method = dyn_cast<CXXMethodDecl>(Scope);
    if (!Method || !Method->isImplicitObjectMemberFunction()) return {};
    return Referent{Referent::Borrowed, nullptr, Method->getFunctionObjectParameterType()};
  }

  Answer forwarded(QualType Type, const Expr &Value) {
    const auto IsWrapper = [](QualType Any) {
      return isClass(Any, Library::Std, {"reference_wrapper"});
    };
    const QualType Wanted = Type.getNonReferenceType(), Given = Value.getType();
    if (!Type->isReferenceType() && !IsWrapper(Type))
      return isView(Type) ? elements(Value) : Answer();
    if (IsWrapper(Given) && (!Type->isReferenceType() || !IsWrapper(Wanted))) return target(Value);
    const CXXRecordDecl *Base = Wanted->getAsCXXRecordDecl(), *Class = Given->getAsCXXRecordDecl();
    const bool Binds = IsWrapper(Type) || ASTContext::hasSameUnqualifiedType(Wanted, Given) ||
                       (Base && Class && Class->hasDefinition() && Class->isDerivedFrom(Base));
    return Binds ? object(Value) : Answer();
  }

  Answer held(QualType Type, const Origin &Source) {
    if (!Source.Value)
      return Referent{Referent::Borrowed, Source.Var, Type.getNonReferenceType(), Source.Within};
    if (Depth == MaxDepth) return {};
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    const Answer Found = Source.IsAddress ? object(*Source.Value) : forwarded(Type, *Source.Value);
    return Found && Found->Kind == Referent::Temporary && Source.IsEarlier ? Answer() : Found;
  }

private:
  /// Ends a chain of variables that is circular, or long enough to cost time.
  static constexpr unsigned MaxDepth = 12;

  const Body &In;
  unsigned Depth = 0;

  std::optional<LambdaCaptureKind> capture(const VarDecl *Var) const {
    return captureOf(In.Decl, Var);
  }

  Answer inSlot(const Expr &Part, QualType Type) {
    const std::optional<Origin> Source = originOf(In, Part, {{}, Type});
    return Source ? held(Type, *Source) : Answer();
  }

  Answer initial(const VarDecl &Var) {
    if (!Var.getInit() || Depth == MaxDepth) return {};
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    const Answer Found =
        Var.getType()->isReferenceType() ? object(*Var.getInit()) : target(*Var.getInit());
    // Such a temporary belongs to another statement, and is gone already.
    return Found && Found->Kind == Referent::Temporary ? Answer() : Found;
  }

  /// What holds the elements of a container, array or view.
  Answer elements(const Expr &Range) {
    const QualType Type = Range.getType();
    const auto *Name = dyn_cast<DeclRefExpr>(&bare(Range));
    const bool IsLoopIterator =
        Name && Name->getDecl()->isImplicit() && !Name->getDecl()->getType()->isReferenceType();
    if (isView(Type) || IsLoopIterator) return target(Range);
    if (!isOwner(Type) && !Type->isArrayType() && !isSoleSharedOwner(In, Range)) return {};
    const Answer Found = object(Range);
    return Found && Found->Var && In.isMoved(*Found->Var) ? Answer() : Found;
  }

  /// What the reference, pointer or view that a call returns leads to.
  Answer result(const CallExpr &Call) {
    if (const Expr *Object = accessedObject(Call)) {
      if (!Object->getType()->isPointerType()) return elements(*Object);
      return isOwner(Object->getType()->getPointeeType()) ? target(*Object) : Answer();
    }
    // The usual way to reach a thread_local is a function that returns it.
    const FunctionDecl *Callee = Call.getDirectCallee();
    const auto *Block = Callee ? dyn_cast_or_null<CompoundStmt>(Callee->getBody()) : nullptr;
    if (!Block || Block->body_empty() ||
        !Callee->getASTContext().getSourceManager().isInMainFile(Block->getBeginLoc()))
      return {};
    const Expr *Returned = returnedValue(*Block->body_back());
    if (const auto *Address = Returned ? dyn_cast<UnaryOperator>(Returned) : nullptr)
      Returned = Address->getOpcode() == UO_AddrOf ? Address->getSubExpr() : nullptr;
    if (!Returned || !Returned->isGLValue()) return {};
    const auto *Name = dyn_cast<DeclRefExpr>(&bare(*Returned));
    const Answer Found = Name && !In.owns(*Name->getDecl()) ? object(*Name->getDecl()) : Answer();
    return Found && Found->Kind == Referent::ThreadLocal ? Found : Answer();
  }
};

} // namespace

Answer objectOf(const Body &In, const Expr &Glvalue) { return Tracer(In).object(Glvalue); }
Answer objectOf(const Body &In, const ValueDecl &Var) { return Tracer(In).object(Var); }
Answer targetOf(const Body &In, const Expr &Pointer) { return Tracer(In).target(Pointer); }

Answer capturedBy(const Body &In, const FunctionDecl &Lambda, const ValueDecl &Var) {
  const auto *Own = dyn_cast<VarDecl>(&Var);
  if (Own && Own->isInitCapture() && Own->getDeclContext() == &Lambda) {
    const Answer Found = Own->getInit() ? boundTo(In, Var.getType(), *Own->getInit()) : Answer();
    // The closure may be older than this statement.
    return Found && Found->Kind == Referent::Temporary ? Answer() : Found;
  }
  return captureOf(Lambda, &Var) == LCK_ByRef ? Tracer(In).object(Var) : Tracer(In).target(Var);
}

Answer thisOf(const Body &In) { return Tracer(In).self(); }

Answer boundTo(const Body &In, QualType Type, const Expr &Value) {
  if (Type->isReferenceType()) return objectOf(In, Value);
  return isView(Type) ? targetOf(In, Value) : Answer();
}

Answer forwardedTo(const Body &In, QualType Type, const Expr &Value) {
  return Tracer(In).forwarded(Type, Value);
}

Answer heldFrom(const Body &In, QualType Type, const Origin &Source) {
  return Tracer(In).held(Type, Source);
}

Answer borrowedAt(const Body &In, const Stmt &Node) {
  const auto *E = dyn_cast<Expr>(&Node);
  if (!E) return {};
  const bool IsName = isa<DeclRefExpr, CXXThisExpr>(E);
  const QualType Type = IsName ? QualType() : slotType(*E);
  if (!IsName && (Type.isNull() || (!Type->isReferenceType() && !isView(Type)))) return {};
  for (const Answer &Found :
       {IsName || !isView(Type) ? objectOf(In, *E) : Answer(), targetOf(In, *E)})
    if (Found && Found->Kind == Referent::Borrowed) return Found;
  return {};
}

/// Whether only the pointer or view itself is looked at, or nothing at all.
static bool leavesObjectAlone(const Body &In, const Expr &Name) {
  const Stmt *Consumer = In.consumer(Name);
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(Consumer))
    if (Cast->getCastKind() == CK_ToVoid) return true;
  if (const auto *Address = dyn_cast_or_null<UnaryOperator>(Consumer);
      Address && Address->getOpcode() == UO_AddrOf)
    return leavesObjectAlone(In, *Address);
  const auto *Named = dyn_cast<DeclRefExpr>(&Name);
  if (!isView(Named ? Named->getDecl()->getType() : Name.getType())) return false;
  if (!Name.getType()->isPointerType())
    return calls(Consumer, Library::Std, {"size", "length", "empty", "size_bytes"});
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Consumer);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(Consumer);
  return isa_and_nonnull<IfStmt, ConditionalOperator>(Consumer) ||
         (Binary && (Binary->isComparisonOp() || Binary->isLogicalOp())) ||
         (Unary && Unary->getOpcode() == UO_LNot);
}

const Stmt *pointOfUse(const Body &In, const Expr &Name) {
  if (leavesObjectAlone(In, Name)) return nullptr;
  const Stmt *Point = In.parent(Name);
  for (;; Point = In.parent(*Point)) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Point);
    const auto *Member = dyn_cast<MemberExpr>(Point);
    if (!isa<ParenExpr>(Point) && !passesReferenceOn(Point) &&
        !(Cast && Cast->getCastKind() != CK_LValueToRValue) &&
        !(Member && !Member->getMemberDecl()->getType()->isReferenceType()))
      break;
  }
  return isa<Expr>(Point) && !isa<FullExpr>(Point) ? Point : &Name;
}

} // namespace movenext
