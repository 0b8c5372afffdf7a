// A resume may jump into a loop's body, so a loop keeps its header unless the header itself awaits.
// Then it becomes `while (true)`, with the parts of the header as statements.

#include "Builders.h"

namespace movenext {
using namespace clang;
using ir::Text, ir::TokenIndex, ir::TokenRange;

void StmtBuilder::buildLoopTest(const Expr *Test, const DeclStmt *Var, TokenRange Whole,
                                Statements &Out) {
  if (!Test) return;
  buildHeader(Var, Whole, Out);
  ir::Expr &Holds = condition(*Test, Var ? cast<VarDecl>(Var->getSingleDecl()) : nullptr);
  // A class may have an `operator!` that is not the opposite of its conversion to bool.
  const bool IsScalar = writtenCore(Test)->getType()->isScalarType();
  ir::Expr &Fails = IsScalar && Var
                        ? C.Fn.addWrapper("!", Holds, "")
                        : C.Fn.addWrapper(IsScalar ? "!(" : "!static_cast<bool>(", Holds, ")");
  Out.push_back(
      &C.Fn.addIf(Holds.Range, Fails, {&C.Fn.addStmt(ir::Stmt::Verbatim, Holds.Range, "break;")}));
}

ir::Stmt &StmtBuilder::buildLoop(const Stmt &Loop, TokenRange Range) {
  const auto *For = dyn_cast<ForStmt>(&Loop);
  const auto *While = dyn_cast<WhileStmt>(&Loop);
  const auto *Do = dyn_cast<DoStmt>(&Loop);
  const Stmt &Body = *(For ? For->getBody() : While ? While->getBody() : Do->getBody());
  const auto Written = [&](const Expr *Part) {
    return Part ? " " + C.Code.text(Exprs.rangeOf(*Part)) : Text();
  };
  Statements Header;
  if (For) buildHeader(For->getInit(), Range, Header);
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::Loop, Range, "while (true)");

  if (!C.hasLoweredHeader(Loop)) {
    if (For)
      Statement.Code = "for (;" + Written(For->getCond()) + ";" + Written(For->getInc()) + ")";
    if (While)
      Statement.Code = C.Code.text({C.at(While->getWhileLoc()), C.at(While->getRParenLoc())});
    if (Do) Statement.Code = "do";
    Statement.Code = Text::hints(Range.First) + Statement.Code;
    Statement.Children = {&block(Body)};
    if (Do) Statement.Tail = " " + C.Code.text({C.at(Do->getWhileLoc()), Range.Last});
    return scoped(std::move(Header), Statement);
  }

  Statement.Code = Text::hints(Range.First) + Statement.Code;
  Statements Steps;
  if (For) buildLoopTest(For->getCond(), For->getConditionVariableDeclStmt(), Range, Steps);
  if (While) buildLoopTest(While->getCond(), While->getConditionVariableDeclStmt(), Range, Steps);
  Steps.push_back(&block(Body));
  if (const std::string Label = C.ContinueLabels.lookup(&Loop); !Label.empty())
    Steps.push_back(&C.Fn.addStmt(ir::Stmt::Label, Range, Label + ":"));
  if (For && For->getInc()) {
    Steps.push_back(&C.Fn.addStmt(ir::Stmt::Evaluate, Exprs.rangeOf(*For->getInc())));
    Steps.back()->Value = &Exprs.build(*For->getInc());
  }
  if (Do) buildLoopTest(Do->getCond(), nullptr, Range, Steps);
  Statement.Children = {&C.Fn.addBlock(Range, std::move(Steps))};
  return scoped(std::move(Header), Statement);
}

ir::Stmt &StmtBuilder::buildRangeFor(const CXXForRangeStmt &For, TokenRange Range) {
  Statements Header;
  buildHeader(For.getInit(), Range, Header);
  const auto Declared = [](const DeclStmt *Part) {
    return Part ? cast<VarDecl>(Part->getSingleDecl()) : nullptr;
  };
  const VarDecl *Whole = Declared(For.getRangeStmt());
  const Text Items = Text::use(Decls.buildHidden(Whole, "range", /*IsReference=*/true,
                                                 Exprs.build(*For.getRangeInit()), Header));

  const auto Iterator = [&](const VarDecl *Var, const std::string &End) {
    const auto *Call = Var ? dyn_cast<CXXMemberCallExpr>(writtenCore(Var->getInit())) : nullptr;
    const Text Init =
        Call ? Items + "." + End + "()" : "movenext::gen::" + End + "_of(" + Items + ")";
    return Text::use(Decls.buildHidden(Var, End == "begin" ? "position" : "end",
                                       /*IsReference=*/false, C.Fn.addExpr(Init, Range), Header));
  };
  const Text Position = Iterator(Declared(For.getBeginStmt()), "begin");
  const Text End = Iterator(Declared(For.getEndStmt()), "end");

  Statements Steps;

  const TokenRange Variable = {C.File.withAttributes(C.at(For.getLoopVariable()->getBeginLoc())),
                               C.at(For.getColonLoc()) - 1};
  Decls.buildImplied(*For.getLoopVariable(), Variable, "*" + Position, Steps);
  ir::Stmt &Body = block(*For.getBody());
  Body.Children.insert(Body.Children.begin(), Steps.begin(), Steps.end());
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::Loop, Range,
                                     Text::hints(Range.First) + "for (; " + Position +
                                         " != " + End + "; ++" + Position + ")");
  Statement.Children = {&Body};
  return scoped(std::move(Header), Statement);
}

} // namespace movenext
