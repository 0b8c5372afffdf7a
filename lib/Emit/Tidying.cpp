#include "Tidying.h"

namespace movenext {
using namespace ir;

static bool isComments(const Stmt *Statement) { return Statement->Kind == Stmt::Comments; }

/// Only the braces that the user wrote have comments before their end, even if there are none.
static bool isAdded(const Stmt &Block) { return llvm::none_of(Block.Children, isComments); }

static bool isGenerated(const Stmt &Statement) {
  return Statement.Kind == Stmt::Verbatim && Statement.Code.firstToken() == NoToken;
}

/// The last block of a scope ends with that scope, so it matters only for the names that it hides.
static bool needsBraces(const Stmt &Block, bool IsLast) {
  return !isAdded(Block) || llvm::any_of(Block.Children, [&](const Stmt *Child) {
    if (Child->Kind == Stmt::Declare && !Child->Var->IsField)
      return !IsLast || Child->Var->Role != Variable::Temporary;
    const bool MayDeclare =
        Child->Kind == Stmt::Verbatim && !isGenerated(*Child) && !isAddedAssertion(*Child);
    return !IsLast && (MayDeclare || Child->Kind == Stmt::Guard);
  });
}

static void flatten(const Stmt &Block, bool EndsScope, std::vector<const Stmt *> &Out) {
  const auto Reversed = llvm::reverse(Block.Children);
  const auto Last = llvm::find_if_not(Reversed, isComments);
  for (const Stmt *Child : Block.Children) {
    const bool IsLast = EndsScope && Last != Reversed.end() && Child == *Last;
    if (Child->Kind == Stmt::Block && !needsBraces(*Child, IsLast))
      flatten(*Child, IsLast, Out);
    else
      Out.push_back(Child);
  }
}

std::vector<const Stmt *> withoutNeedlessBraces(const Stmt &Block) {
  std::vector<const Stmt *> Statements;
  flatten(Block, /*EndsScope=*/true, Statements);
  return Statements;
}

llvm::DenseMap<const Stmt *, TokenRange> findAwaitStarts(llvm::ArrayRef<const Stmt *> Statements) {
  llvm::DenseMap<const Stmt *, TokenRange> Starts;
  TokenRange Await;
  const Stmt *Start = nullptr;
  const Variable *GroupWait = nullptr; // Its label says enough.
  const auto Finish = [&] {
    if (Start) Starts[std::exchange(Start, nullptr)] = Await;
  };
  for (const Stmt *Statement : llvm::reverse(Statements)) {
    const bool Builds = Statement->Kind == Stmt::Assign ||
                        (Statement->Kind == Stmt::Declare && !Statement->IsDeferred);
    if (Statement->Kind == Stmt::Await && Statement->awaited().IsGroupWait)
      GroupWait = Statement->Var;
    if (Builds && Statement->Var->Role == Variable::Awaiter && Statement->Var != GroupWait) {
      Finish();
      Await = Statement->Range;
      Start = Statement;
    } else if (Start && Builds && Await.contains(Statement->Range.First)) {
      Start = Statement;
    } else if (!llvm::is_contained({Stmt::Guard, Stmt::Entry, Stmt::Dispatch}, Statement->Kind)) {
      Finish();
    }
  }
  Finish();
  return Starts;
}

bool isStep(const Stmt &Statement) {
  if (Statement.Kind == Stmt::Declare)
    return !Statement.Value && Statement.Var->Role == Variable::Temporary;
  return llvm::is_contained(
      {Stmt::Await, Stmt::End, Stmt::Guard, Stmt::Release, Stmt::Dispatch, Stmt::Entry},
      Statement.Kind);
}

bool isAddedAssertion(const Stmt &Statement) {
  return Statement.Kind == Stmt::Verbatim && !Statement.Tail.empty();
}

const Stmt *soleGeneratedStatement(const Stmt &If) {
  if (If.Children.size() != 1 || If.Children[0]->Children.size() != 1) return nullptr;
  const Stmt &Only = *If.Children[0]->Children[0];
  return isGenerated(Only) && !Only.Element ? &Only : nullptr;
}

} // namespace movenext
