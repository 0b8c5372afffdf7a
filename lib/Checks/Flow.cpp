#include "Flow.h"

#include "clang/Analysis/CFG.h"

namespace movenext {
using namespace clang;

Flow::Flow(const FunctionDecl &Function, const Stmt &Root, bool FollowsExceptions) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd().AddEHEdges = FollowsExceptions;
  Graph = CFG::buildCFG(&Function, const_cast<Stmt *>(&Root), &Function.getASTContext(), Options);
  if (!Graph) return;
  for (const CFGBlock *Block : *Graph)
    for (unsigned Index = 0; Index < Block->size(); ++Index)
      if (const auto Element = (*Block)[Index].getAs<CFGStmt>())
        Positions[Element->getStmt()] = {Block, Index};
}

Flow::~Flow() = default;

/// The block that a branch leads to when its condition has the value. Null if it is never reached.
static const CFGBlock *successorFor(const CFGBlock &Branch, int64_t Value) {
  if (!isa<SwitchStmt>(Branch.getTerminatorStmt())) return Branch.succ_begin()[Value == 0];
  // The last is the default.
  for (const CFGBlock *Next : llvm::drop_end(Branch.succs())) {
    const auto *Case = Next ? dyn_cast_or_null<CaseStmt>(Next->getLabel()) : nullptr;
    const auto *Label = Case ? dyn_cast<ConstantExpr>(Case->getLHS()) : nullptr;
    if (Label && Label->hasAPValueResult() && Label->getResultAsAPSInt() == Value) return Next;
  }
  return *Branch.succ_rbegin();
}

bool Flow::walk(ArrayRef<const Stmt *> Starts, llvm::function_ref<bool(const Stmt &)> Visit,
                Chooser Choose) const {
  if (!Graph) return false;
  std::vector<Position> Pending;
  for (const Stmt *Start : Starts) {
    if (!Start) Pending.emplace_back(&Graph->getEntry(), 0);
    if (const auto Found = Positions.find(Start); Found != Positions.end())
      Pending.emplace_back(Found->second.first, Found->second.second + 1);
  }

  bool Leaves = false;
  llvm::DenseSet<Position> Seen;
  while (!Pending.empty()) {
    const auto [Block, Index] = Pending.back();
    Pending.pop_back();
    if (!Seen.insert({Block, Index}).second) continue;
    Leaves |= Block == &Graph->getExit();
    if (Index < Block->size()) {
      const auto Element = (*Block)[Index].getAs<CFGStmt>();
      if (!Element || Visit(*Element->getStmt())) Pending.emplace_back(Block, Index + 1);
    } else if (!Block->hasNoReturnElement()) {
      const Expr *Condition = Choose && !Block->empty() ? Block->getLastCondition() : nullptr;
      const Stmt *Branch = Block->getTerminatorStmt();
      const Turn Taken = Condition && Branch && Block->getTerminatorCondition()
                             ? Choose(*Branch, *Condition)
                             : Turn();
      for (const CFGBlock *Next : llvm::reverse(Block->succs()))
        if (Next && Taken.Continues && (!Taken.Value || Next == successorFor(*Block, *Taken.Value)))
          Pending.emplace_back(Next, 0);
    }
  }
  return Leaves;
}

} // namespace movenext
