// Inside `move_next`, `this` is the machine. The user's object is the field `self`, and a lambda
// that captured `this` captures that pointer.

#include "Analysis/Traits.h"
#include "NameScan.h"
#include "movenext/IR/Runtime.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenIndex, ir::TokenRange;
namespace {

class SelfScanner : public ConstDynamicRecursiveASTVisitor {
public:
  SelfScanner(FunctionContext &Context, NameTable &Names) : C(Context), Names(Names) {}

  /// A local class has a `this` of its own.
  bool TraverseDecl(const Decl *D) override {
    return isa_and_nonnull<TagDecl>(D) || ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseLambdaExpr(const LambdaExpr *Lambda) override {
    for (const LambdaCapture &Capture : Lambda->explicit_captures())
      if (Lambda->isInitCapture(&Capture)) TraverseDecl(Capture.getCapturedVar());
    Lambdas.push_back(Lambda);
    if (explicitCapture(*Lambda)) self(C.at(Lambda->getBeginLoc()), Lambdas.size());
    TraverseStmt(Lambda->getBody());
    Lambdas.pop_back();
    return true;
  }

  bool VisitCXXThisExpr(const CXXThisExpr *This) override {
    const TokenIndex Where = C.at(This->getLocation());
    if (!This->isImplicit()) C.Code.edit(Where).Instead = self(Where, Lambdas.size());
    return true;
  }
  bool VisitMemberExpr(const MemberExpr *Member) override { return visitMember(*Member); }
  bool VisitUnresolvedMemberExpr(const UnresolvedMemberExpr *Member) override {
    return visitMember(*Member);
  }
  bool VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr *Member) override {
    return visitMember(*Member);
  }

  /// The field, which the body may have no use for.
  ir::Variable &field() {
    if (!Self) {
      Self = &C.Fn.addVariable(ir::Variable::Capture, C.Fn.Namer->unique("self"));
      Self->IsThis = true;
      Self->Meaning = C.Unit.SelfInLambda.lookup_or(C.Lambda, Text("this"));
      Names.Captures.insert(Names.Captures.begin(), Self);
    }
    return *Self;
  }

private:
  FunctionContext &C;
  NameTable &Names;
  ir::Variable *Self = nullptr;
  std::vector<const LambdaExpr *> Lambdas;

  template <class Member> bool visitMember(const Member &Access) {
    if (!Access.isImplicitAccess()) return true;
    const NestedNameSpecifierLoc Qualifier = Access.getQualifierLoc();
    SourceLocation Begin = Qualifier ? Qualifier.getBeginLoc() : Access.getMemberLoc();
    const TokenIndex Where = C.at(Begin.isValid() ? Begin : Access.getBeginLoc());
    // A dependent member template needs the keyword once it follows an arrow.
    const bool IsTemplate = !Qualifier && Access.hasExplicitTemplateArgs() && C.Decl.isTemplated();
    C.Code.edit(Where).Before = self(Where, Lambdas.size()) + (IsTemplate ? "->template " : "->");
    return true;
  }

  static const LambdaCapture *explicitCapture(const LambdaExpr &Lambda) {
    const auto *Found =
        llvm::find_if(Lambda.explicit_captures(), std::mem_fn(&LambdaCapture::capturesThis));
    return Found == Lambda.explicit_capture_end() ? nullptr : Found;
  }

  /// The pointer, as seen inside the first `Depth` lambdas, each of which is made to capture it.
  Text self(TokenIndex Where, size_t Depth) {
    field();
    if (Depth == 0) {
      Names.mention(*Self, {Where});
      return Text::use(*Self);
    }

    const LambdaExpr &Lambda = *Lambdas[Depth - 1];
    const TokenRange List = C.range(Lambda.getIntroducerRange());
    const Text Outer = self(List.First, Depth - 1), Name = Self->Name;
    const LambdaCapture *Capture = explicitCapture(Lambda);
    const bool IsCopy = Capture && Capture->getCaptureKind() == LCK_StarThis;
    if (Capture) {
      TokenIndex Last = C.at(Capture->getLocation());
      if (!C.Source.is(Last, "this")) ++Last;
      C.Code.replace({IsCopy ? Last - 1 : Last, Last},
                     Name + " = " + (IsCopy ? runtime::ObjectCopy + "(" + Outer + ")" : Outer));
    } else {
      C.Code.edit(List.Last).Before =
          (List.Last == List.First + 1 ? "" : ", ") + Name + " = " + Outer;
    }
    return C.Unit.SelfInLambda[&Lambda] = IsCopy ? Name + ".get()" : Name;
  }
};

/// Whether the function's object is an `async_owner`, or may be in some instantiation.
bool mayHaveOwner(const Definition &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&C.Decl);
  if (!Method || C.Lambda || Method->isStatic() ||
      !Method->getFunctionObjectParameterReferenceType()->isReferenceType())
    return false;
  return llvm::any_of(C.knownBodies(), [&](const FunctionDecl *Instance) {
    const QualType Object = cast<CXXMethodDecl>(Instance)->getFunctionObjectParameterType();
    if (!Object->isDependentType()) return isOwner(C.File.Sema, Object, Method->getLocation());
    return (Method->isExplicitObjectMemberFunction() || Method->getParent()->getNumBases() > 0) &&
           findRuntimeTemplate(C.File.AST, "owner_traits");
  });
}

} // namespace

void scanSelf(FunctionContext &C, NameTable &Names) {
  SelfScanner Scanner(C, Names);
  // Only an instantiation shows that a name in a dependent base is a member.
  if (C.Decl.isTemplated())
    for (const FunctionDecl *Instance : C.Instances) Scanner.TraverseStmt(writtenBody(*Instance));
  Scanner.TraverseStmt(&C.Body);
  if (!mayHaveOwner(C)) return;
  C.Fn.Owner.Object = C.Decl.hasCXXExplicitFunctionObjectParameter()
                          ? Names.Variables.lookup(C.Decl.getParamDecl(0))
                          : &Scanner.field();
  C.Fn.Owner.Watch = C.Fn.Namer->unique("owner");
}

} // namespace movenext
