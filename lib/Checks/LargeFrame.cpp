// A frame above the size that `-Rlarge-frame` gives. Only the compiler of the output knows its
// exact size, so this counts the parameters and locals that hoisting made fields.

#include "Checks.h"

namespace movenext {
using namespace clang;
namespace {

struct Field {
  const VarDecl *Decl = nullptr;
  const ir::Variable *Var = nullptr;
  uint64_t Size = 0;
};

uint64_t sizeOf(const ASTContext &AST, const VarDecl &Var) {
  QualType Type = Var.getType();
  if (Type->isReferenceType()) {
    const Expr *Init = isa<ParmVarDecl>(Var) ? nullptr : Var.getInit();
    const bool KeepsTemporary = Init && bare(*Init).isPRValue();
    Type = KeepsTemporary ? bare(*Init).getType() : QualType(AST.VoidPtrTy);
  }
  if (Type->isDependentType() || Type->isUndeducedType() || Type->isIncompleteType()) return 0;
  return Type->isConstantSizeType() ? AST.getTypeSizeInChars(Type).getQuantity() : 0;
}

/// The fields that decide the size: of those that share storage, the largest.
std::vector<Field> measure(Program &P, const Body &Function, const ir::Function &Lowered) {
  llvm::DenseMap<ir::TokenIndex, const VarDecl *> Declared;
  const auto Declare = [&](const VarDecl *Var) {
    Declared[P.File.Tokens.at(Var->getLocation())] = Var;
  };
  llvm::for_each(Function.Decl.parameters(), Declare);
  llvm::for_each(Function.Locals, Declare);
  std::vector<Field> Fields;
  const auto AddLargest = [&](ArrayRef<ir::Variable *> Group) {
    Field Largest;
    for (const ir::Variable *Var : Group)
      if (const VarDecl *Decl = Declared.lookup(Var->Where))
        if (const uint64_t Size = sizeOf(P.AST, *Decl); Size > Largest.Size)
          Largest = {Decl, Var, Size};
    if (Largest.Size) Fields.push_back(Largest);
  };
  for (ir::Variable *Input : Lowered.Inputs) AddLargest(Input);
  for (const std::vector<ir::Variable *> &Group : Lowered.Layout) AddLargest(Group);
  return Fields;
}

} // namespace

void checkLargeFrame(Program &P, const Body &Function) {
  const CheckOptions &Options = P.Findings.Options;
  if (!Function.IsAsync || Options.severity(Warning::LargeFrame) == CheckOptions::Ignored ||
      P.isFaulty(Function))
    return;
  const ir::Function *Lowered = P.File.Unit.ByBody.lookup(P.File.keyOf(Function.Decl));
  if (!Lowered) return;
  std::vector<Field> Fields = measure(P, Function, *Lowered);
  uint64_t Total = 0;
  for (const Field &One : Fields) Total += One.Size;
  if (Total <= Options.frameLimit()) return;

  Finding &Found =
      P.warn(Warning::LargeFrame, Function.Decl.getLocation(),
             "the frame of " + quoted(Function.Decl) + " takes at least " + Twine(Total) +
                 " bytes, above the limit of " + Twine(Options.frameLimit()) +
                 "; end large variables before the next await, or put them on the heap");
  llvm::sort(Fields, [](const Field &A, const Field &B) {
    return std::tie(B.Size, A.Var->Where) < std::tie(A.Size, B.Var->Where);
  });
  // The fields without which the frame would fit.
  for (const Field &One : Fields) {
    Found.note(One.Decl->getLocation(),
               quoted(*One.Decl) + " takes " + Twine(One.Size) + " bytes, and " + One.Var->Reason);
    if ((Total -= One.Size) <= Options.frameLimit()) break;
  }
}

} // namespace movenext
