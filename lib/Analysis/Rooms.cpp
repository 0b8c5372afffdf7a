#include "Rooms.h"

#include "Disposal.h"
#include "Parse/ParsedFile.h"
#include "Types.h"

namespace movenext {
using namespace clang;

template <class Counts> static void addAll(Counts &To, const Counts &More) {
  for (const auto &[Kind, Count] : More) To[Kind] += Count;
}

template <class Counts> static void raiseTo(Counts &To, const Counts &Other) {
  for (const auto &[Kind, Count] : Other) To[Kind] = std::max(To[Kind], Count);
}

static bool isMemberOf(const FunctionDecl *Function, StringRef Class) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  return Method && Method->getParent()->getIdentifier() &&
         Method->getParent()->getName() == Class && isInRuntime(*Method);
}

/// For a member that the lowering calls, and the source does not.
RoomCounter::Rooms RoomCounter::ofMember(QualType Type, StringRef Name) {
  Rooms Most;
  const auto Visit = [&](const CXXRecordDecl *Class) {
    for (const NamedDecl *Found : Class->lookup(&AST.Idents.get(Name)))
      if (const FunctionDecl *Member = Found->getAsFunction(); Member && !isAsync(*Member))
        raiseTo(Most, Member->hasBody() ? of(*Member) : Rooms{{Unknown, 1}});
    return true;
  };
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl(); Class && Class->hasDefinition()) {
    Visit(Class);
    Class->forallBases(Visit);
  }
  return Most;
}

void RoomCounter::readDisposal(const VarDecl &Var, Demand &Into) {
  const QualType Element = AST.getBaseElementType(Var.getType());
  if (!mayBeDisposed(Var) || !isDisposable(S, Element)) return;
  Rooms Taken = ofMember(Element, "dispose_async");
  // The runtime has a machine for each dimension.
  for (QualType Type = Var.getType(); Type->isArrayType();
       Type = AST.getAsArrayType(Type)->getElementType())
    ++Taken[Unknown];
  raiseTo(Into.Peak, Taken);
}

void RoomCounter::readCall(const CallExpr &Call, Demand &Into) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  Rooms Taken;
  if (Expr::EvalResult Size; isMemberOf(Callee, "frame_pool")) {
    if (Callee->getName() == "allocate" && !Call.getArg(0)->isValueDependent() &&
        Call.getArg(0)->EvaluateAsInt(Size, AST))
      Taken[{Size.Val.getInt().getZExtValue(), &Call}] = 1;
  } else if (Callee && Callee->hasBody()) {
    if (!isAsync(*Callee)) Taken = of(*Callee);
  } else if (Callee ? isInRuntime(*Callee) && isRuntimeType(Callee->getReturnType(), "task")
                    : Into.IsAwaited && Call.isTypeDependent()) {
    Taken[Unknown] = 1;
  }
  // Where a function of the runtime's makes one type twice, those are alternatives.
  Into.IsRuntime ? raiseTo(Into.Held, Taken) : addAll(Into.Held, Taken);
}

/// `Lasting` takes what a statement makes and does not declare, which may outlive its block.
void RoomCounter::read(const Stmt *Node, Demand &Into, Rooms &Lasting) {
  if (!Node || leavesOperandUnevaluated(*Node)) return;
  if (const Expr *Operand = awaitOperand(*Node, AST)) {
    Demand Await{.Held = {}, .Peak = {}, .IsAwaited = true};
    read(Operand, Await, Lasting);
    addAll(Await.Held, ofMember(Operand->getType(), "get_awaiter"));
    const auto *Call = dyn_cast<CallExpr>(Operand->IgnoreUnlessSpelledInSource());
    if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
        Callee && Callee->hasBody() && isAsync(*Callee)) {
      const FunctionDecl *Pattern = Callee->getTemplateInstantiationPattern();
      if (!Obstacle(*(Pattern ? Pattern : Callee)->getDefinition()))
        raiseTo(Await.Peak, of(*Callee));
    }
    addAll(Await.Held, Await.Peak);
    return raiseTo(Into.Peak, Await.Held);
  }
  if (const auto *Block = dyn_cast<CompoundStmt>(Node); Block && !Into.IsRuntime) {
    Demand Inside;
    for (const Stmt *Statement : Block->body()) {
      Demand Own;
      read(Statement, Own, Lasting);
      addAll(isa<DeclStmt>(Statement) ? Inside.Held : Lasting, Own.Held);
      raiseTo(Inside.Peak, Own.Peak);
    }
    addAll(Inside.Held, Inside.Peak);
    return raiseTo(Into.Peak, Inside.Held);
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
    for (const Expr *Capture : Lambda->capture_inits()) read(Capture, Into, Lasting);
    return;
  }

  if (const auto *Call = dyn_cast<CallExpr>(Node)) readCall(*Call, Into);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node))
    read(Default->getExpr(), Into, Lasting);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
    read(Default->getExpr(), Into, Lasting);
  if (const auto *Declaration = dyn_cast<DeclStmt>(Node); Declaration && !Into.IsRuntime)
    for (const Decl *D : Declaration->decls())
      if (const auto *Var = dyn_cast<VarDecl>(D)) readDisposal(*Var, Into);
  Rooms Taken;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node)) {
    Taken = of(*Construct->getConstructor());
    if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Construct->getType()))
      for (unsigned &Count : llvm::make_second_range(Taken))
        Count *= AST.getConstantArrayElementCount(Array);
  }
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Node))
    Taken = of(*Inherited->getConstructor());
  if (const auto *New = dyn_cast<CXXNewExpr>(Node);
      New && isMemberOf(New->getOperatorNew(), "pooled") && !New->containsErrors()) {
    const Type *Made = New->getAllocatedType().getCanonicalType().getTypePtr();
    Taken[{AST.getTypeSizeInChars(Made).getQuantity(), Made}] = 1;
  }
  Into.IsRuntime ? raiseTo(Into.Held, Taken) : addAll(Into.Held, Taken);
  for (const Stmt *Child : Node->children()) read(Child, Into, Lasting);
}

const RoomCounter::Rooms &RoomCounter::of(const FunctionDecl &Function) {
  const FunctionDecl *Defined = Function.getDefinition();
  const auto [Entry, IsNew] = Known.try_emplace(Defined);
  if (!IsNew || !Defined || Defined->isInvalidDecl() || !Defined->getBody()) return Entry->second;
  Demand Whole{.Held = {}, .Peak = {}, .IsRuntime = isInRuntime(*Defined)};
  Rooms Lasting;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Defined))
    for (const CXXCtorInitializer *Part : Constructor->inits())
      read(Part->getInit(), Whole, Lasting);
  if (isAsync(*Defined)) {
    for (const ParmVarDecl *Parameter : Defined->parameters()) readDisposal(*Parameter, Whole);
    if (isRuntimeType(Defined->getReturnType(), "stream")) ++Whole.Held[Unknown]; // For `close`.
  }
  read(writtenBody(*Defined), Whole, Lasting);
  addAll(Whole.Held, Whole.Peak);
  addAll(Whole.Held, Lasting);
  return Entry->second = std::move(Whole.Held);
}

std::vector<uint64_t> RoomCounter::mostOf(ArrayRef<const FunctionDecl *> Functions) {
  std::map<uint64_t, unsigned> Most;
  for (const FunctionDecl *Function : Functions) {
    std::map<uint64_t, unsigned> BySize;
    for (const auto &[Kind, Count] : of(*Function)) BySize[Kind.first] += Count;
    raiseTo(Most, BySize);
  }
  std::vector<uint64_t> Sizes;
  for (const auto &[Size, Count] : Most) Sizes.insert(Sizes.end(), Count, Size);
  return Sizes;
}

} // namespace movenext
