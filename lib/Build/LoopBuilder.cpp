// Loops that hold an await, part by part.

#include "Builders.h"
#include "movenext/IR/Runtime.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenRange;

ir::Stmt &StmtBuilder::addLoop(enum ir::Stmt::Kind Kind, const Stmt &Loop, TokenRange Range) {
  ir::Stmt &Added = C.Fn.addStmt(Kind, Range);
  Added.Target = C.at(Loop.getBeginLoc());
  Added.IsSealed =
      llvm::any_of(llvm::make_range(C.Source.Pragmas.equal_range(Added.Target)),
                   [](const auto &Entry) { return Entry.second.Kind == ir::Pragma::LoopHint; });
  Added.Children = {&C.Fn.addBlock(Range, {}), &C.Fn.addBlock(Range, {})};
  return Added;
}

void StmtBuilder::buildTest(ir::Stmt &Loop, const Expr *Test, const DeclStmt *Var) {
  if (!Test) return;
  buildHeader(Var, Loop.Range, Loop.Children[1]->Children);
  Loop.Value =
      Var ? &condition(*Test, cast<VarDecl>(Var->getSingleDecl())) : &Exprs.buildIfNeeded(*Test);
  Loop.IsScalar = writtenCore(Test)->getType()->isScalarType();
}

ir::Stmt &StmtBuilder::buildFor(const ForStmt &For, TokenRange Range) {
  ir::Stmt &Loop = addLoop(ir::Stmt::For, For, Range);
  buildHeader(For.getInit(), Range, Loop.Children[0]->Children);
  buildTest(Loop, For.getCond(), For.getConditionVariableDeclStmt());
  Loop.Children.push_back(&block(*For.getBody()));
  if (For.getInc()) Loop.Step = &Exprs.buildIfNeeded(*For.getInc());
  return Loop;
}

ir::Stmt &StmtBuilder::buildWhile(const WhileStmt &While, TokenRange Range) {
  ir::Stmt &Loop = addLoop(ir::Stmt::While, While, Range);
  buildTest(Loop, While.getCond(), While.getConditionVariableDeclStmt());
  const TokenRange Words = {Loop.Target, C.at(While.getRParenLoc())};
  if (!Flow.mustLower(Words) && !While.getConditionVariable()) Loop.Code = C.Code.text(Words);
  Loop.Children.push_back(&block(*While.getBody()));
  return Loop;
}

ir::Stmt &StmtBuilder::buildDo(const DoStmt &Do, TokenRange Range) {
  ir::Stmt &Loop = addLoop(ir::Stmt::Do, Do, Range);
  Loop.Children.push_back(&block(*Do.getBody()));
  buildTest(Loop, Do.getCond(), nullptr);
  const TokenRange Words = {C.at(Do.getWhileLoc()), Range.Last};
  Loop.Code = "do";
  if (!Flow.mustLower(Words)) Loop.Tail = " " + C.Code.text(Words);
  return Loop;
}

/// The variables are those that the standard defines the loop by.
ir::Stmt &StmtBuilder::buildRangeFor(const CXXForRangeStmt &For, TokenRange Range) {
  ir::Stmt &Loop = addLoop(ir::Stmt::RangeFor, For, Range);
  Statements &Header = Loop.Children[0]->Children;
  buildHeader(For.getInit(), Range, Header);
  const auto Declared = [](const DeclStmt *Part) {
    return Part ? cast<VarDecl>(Part->getSingleDecl()) : nullptr;
  };
  const Text Items =
      Text::use(Decls.buildHidden(Declared(For.getRangeStmt()), "range", /*IsReference=*/true,
                                  Exprs.buildDeduced(*For.getRangeInit()), Header));
  const auto Iterator = [&](const DeclStmt *Part, StringRef Name, const Text &Member,
                            const Text &Function) {
    const VarDecl *Var = Declared(Part);
    const bool IsMember = Var && isa<CXXMemberCallExpr>(writtenCore(Var->getInit()));
    const Text Init = IsMember ? Items + "." + Member + "()" : Function + "(" + Items + ")";
    return Text::use(
        Decls.buildHidden(Var, Name, /*IsReference=*/false, C.Fn.addExpr(Init, Range), Header));
  };
  const Text Position = Iterator(For.getBeginStmt(), "position", "begin", runtime::BeginOf);
  Iterator(For.getEndStmt(), "end", "end", runtime::EndOf);

  const TokenRange Variable = {C.File.withAttributes(C.at(For.getLoopVariable()->getBeginLoc())),
                               C.at(For.getColonLoc()) - 1};
  Decls.buildImplied(*For.getLoopVariable(), Variable, "*" + Position, Loop.Children[1]->Children);
  Loop.Children.push_back(&block(*For.getBody()));
  return Loop;
}

} // namespace movenext
