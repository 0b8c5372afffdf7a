// Takes apart each statement that holds an await or a [[finally]]. Any other is a leaf of text.

#include "Builders.h"

#include "Analysis/Throws.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::Text, ir::TokenIndex, ir::TokenRange;

Recursion buildBody(FunctionContext &C, const Control &Flow, NameTable &Names,
                    CallerNames &Callers) {
  const Usage Uses(C);
  const ConstantUses Constants = findConstantUses(C);
  BranchStack Branches(C, Names);
  Recursion Own;
  llvm::DenseSet<const ir::Variable *> MovedVariables;
  C.Fn.Body =
      &StmtBuilder({C, Flow, Uses, Constants, Names, Callers, Branches, Own, MovedVariables})
           .buildBody();
  return Own;
}

ir::Lambda &BodyContext::addLambda(TokenRange Range) const {
  ir::Lambda &Added = C.Fn.Lambdas.emplace_back();
  Added.Code = C.Code.text(Range);
  Added.Under = Branches.Under;
  for (ir::Variable *Var : Names.mentionsIn(Range))
    if (!MovedVariables.contains(Var) && !llvm::is_contained(Added.Uses, Var))
      Added.Uses.push_back(Var);
  return Added;
}

ir::Stmt &StmtBuilder::buildBody() {
  for (const Disposal &Implied : Flow.Disposals) {
    ir::Variable &Var = *Names.Variables.lookup(Implied.Var);
    Var.Disposal = Implied.Reach == Disposal::All ? ir::Variable::Disposed::Always
                                                  : ir::Variable::Disposed::ByType;
    Var.Scope = Implied.Scope;
    Var.Escapes = true;
  }
  if (!Flow.Disposals.empty())
    for (const auto &[Declared, Var] : Names.Variables)
      if (const auto *Written = dyn_cast<VarDecl>(Declared);
          Written && Var->Owner == &C.Fn && Var->Role != ir::Variable::Capture)
        Var->Kind = kindOf(*Written, Uses.of(*Written));
  for (const ParmVarDecl *Parameter : C.Decl.parameters())
    if (!Parameter->isParameterPack())
      replaceConstantUses(C, *Names.Variables.lookup(Parameter), Constants.lookup(Parameter));
  for (const auto &[Range, Wrapper] : Names.Lambdas)
    C.Code.addHole(Range, [this, Range, &Wrapper] {
      ir::Lambda &Added = addLambda(Range);
      Added.Code = Wrapper.Before + Added.Code + Wrapper.After;
      return Text::closure(Added) + Wrapper.Call;
    });
  for (const Control::Jump &Jump : Flow.Jumps)
    C.Code.addHole(C.range(*Jump.Statement), [this, &Jump] {
      return Text::statement(Jump.Target ? buildJump(Jump) : buildReturn(*Jump.Statement));
    });
  if (C.Fn.ReturnsTask)
    for (const DirectThrow Throw : findDirectThrows(C, Flow))
      C.Code.addHole(Throw.Statement, [this, Throw] {
        return Text::statement(
            C.Fn.addStmt(ir::Stmt::Throw, Throw.Statement, C.Code.text(Throw.Operand)));
      });
  ir::Stmt &Body = isa<CXXTryStmt>(C.Body)
                       ? C.Fn.addBlock(C.Fn.BodyRange, {&buildTry(cast<CXXTryStmt>(C.Body))})
                       : block(C.Body);
  const auto *Block = dyn_cast<CompoundStmt>(&C.Body);
  if (isMain(C.Decl) && !(Block && isa_and_nonnull<ReturnStmt>(Block->body_back()))) {
    Body.Children.push_back(
        &C.Fn.addStmt(ir::Stmt::Return, {C.Fn.BodyRange.Last, C.Fn.BodyRange.Last}));
    Body.Children.back()->Value = &C.Fn.addExpr("0");
  }
  return Body;
}

ir::Stmt &StmtBuilder::block(const Stmt &Statement) {
  const TokenRange Range = C.range(Statement);
  const llvm::SaveAndRestore Scope(Branches.Under);
  Statements Children;
  if (const auto *Block = dyn_cast<CompoundStmt>(&Statement))
    buildChildren(*Block, Children);
  else if (!isa<NullStmt>(Statement))
    build(Statement, Range, Range.Last, Children);
  ir::Stmt &Built = C.Fn.addBlock(Range, std::move(Children));
  Built.NeverEnds = neverEnds(C.File, Statement);
  return Built;
}

ir::Stmt &StmtBuilder::buildValueBlock(const CompoundStmt &Block, bool HasValue) {
  const TokenRange Range = C.range(Block);
  llvm::SaveAndRestore Scope(Branches.Under);
  const llvm::SaveAndRestore Needed(NeededUntil, HasValue ? Range.Last : 0);
  const auto *Value = HasValue ? dyn_cast_or_null<Expr>(Block.body_back()) : nullptr;
  if (HasValue && !Value)
    C.File.error(Range.Last,
                 "cannot lower a statement expression whose value has a label or an attribute");
  Statements Children;
  buildChildren(Block, Children, Value);
  if (Value) {
    Children.push_back(&C.Fn.addStmt(ir::Stmt::Evaluate, C.range(*Value)));
    Children.back()->Value = &Exprs.build(*Value);
    if (Branches.Under != Scope.get() && Branches.needsImports(Children.back()->Range))
      C.File.error(Children.back()->Range.First, "the value of a statement expression that awaits "
                                                 "cannot depend on its 'using'; qualify the names");
  }
  return C.Fn.addBlock(Range, std::move(Children));
}

void StmtBuilder::buildChildren(const CompoundStmt &Block, Statements &Out, const Stmt *Stop) {
  const TokenIndex End = C.at(Block.getRBracLoc());
  TokenIndex Next = C.at(Block.getLBracLoc()) + 1;
  for (const auto *Child = Block.body_begin(); Child != Block.body_end() && *Child != Stop;
       ++Child) {
    const TokenRange Range = {Next, C.range(**Child).Last};
    Next = Range.Last + 1;
    if (C.File.finallyOf(**Child) != NoToken) {
      ir::Stmt &Finally = C.Fn.addStmt(ir::Stmt::Finally, {Out.back()->Range.First, Range.First});
      ir::Stmt *Protected = Out.back();
      if (Protected->Kind != ir::Stmt::Block) {
        Protected = &C.Fn.addBlock(Protected->Range, {Protected});
        Protected->NeverEnds = neverEnds(C.File, *Child[-1]);
      }
      Finally.Children = {Protected, &block(**Child)};
      Out.back() = &Finally;
      continue;
    }
    Out.push_back(&C.Fn.addStmt(ir::Stmt::Comments, Range));
    const bool IsProtected =
        Child + 1 != Block.body_end() && C.File.finallyOf(*Child[1]) != NoToken;
    if (IsProtected && isa<CompoundStmt>(*Child))
      Out.push_back(&block(**Child));
    else
      build(**Child, Range, End, Out);
  }
  Out.push_back(&C.Fn.addStmt(ir::Stmt::Comments, {Next, End}));
}

ir::Stmt &StmtBuilder::verbatim(TokenRange Range) {
  ir::Stmt &Statement =
      C.Fn.addStmt(ir::Stmt::Verbatim, Range, Text::hints(Range.First) + C.Code.text(Range));
  const auto Label = llvm::lower_bound(Flow.Labels, Range.First);
  Statement.HasLabel = Label != Flow.Labels.end() && *Label <= Range.Last;
  for (auto Case = llvm::lower_bound(Flow.Cases, std::pair(Range.First, 0U));
       Case != Flow.Cases.end() && Case->first <= Range.Last; ++Case)
    Statement.HasCase |= Case->second < Range.First;
  return Statement;
}

void StmtBuilder::buildLabel(const Stmt &Label, const Stmt &Inner, TokenRange Range,
                             TokenIndex ScopeEnd, Statements &Out) {
  const auto *Case = dyn_cast<SwitchCase>(&Label);
  TokenIndex Colon = C.at(Case ? Case->getColonLoc() : Label.getBeginLoc());
  if (!Case) ++Colon;
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::Label, Range, C.Code.text({Range.First, Colon}));
  (Case ? Statement.HasCase : Statement.HasLabel) = true;
  Out.push_back(&Statement);
  if (Colon == Range.Last) return;
  Out.push_back(&C.Fn.addStmt(ir::Stmt::Comments, {Colon + 1, Range.Last}));
  build(Inner, {Colon + 1, Range.Last}, ScopeEnd, Out);
}

void StmtBuilder::build(const Stmt &Statement, TokenRange Range, TokenIndex ScopeEnd,
                        Statements &Out) {
  if (const auto *Label = dyn_cast<LabelStmt>(&Statement))
    return buildLabel(*Label, *Label->getSubStmt(), Range, ScopeEnd, Out);
  if (const auto *Case = dyn_cast<SwitchCase>(&Statement))
    return buildLabel(*Case, *Case->getSubStmt(), Range, ScopeEnd, Out);
  if (const auto *Declaration = dyn_cast<DeclStmt>(&Statement);
      Declaration &&
      (Flow.awaitsIn({Range.First, ScopeEnd}) || Flow.mustLower(Range) || ScopeEnd == NeededUntil))
    return Decls.build(*Declaration, Range, ScopeEnd, Out);
  if (isa<ReturnStmt, CoreturnStmt>(Statement)) return Out.push_back(&buildReturn(Statement));
  if (!Flow.mustLower(Range)) return Out.push_back(&verbatim(Range));

  if (const auto *Attributed = dyn_cast<AttributedStmt>(&Statement)) {
    const Stmt &Inner = *Attributed->getSubStmt();
    build(Inner, {C.at(Inner.getBeginLoc()), Range.Last}, ScopeEnd, Out);
  } else if (const auto *E = dyn_cast<Expr>(&Statement)) {
    Out.push_back(&C.Fn.addStmt(ir::Stmt::Evaluate, Range));
    Out.back()->Value = &Exprs.build(*E);
  } else if (isa<CompoundStmt>(Statement)) {
    Out.push_back(&block(Statement));
  } else if (const auto *If = dyn_cast<IfStmt>(&Statement)) {
    Out.push_back(&buildIf(*If, Range));
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(&Statement)) {
    Out.push_back(&buildSwitch(*Switch, Range));
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(&Statement)) {
    Out.push_back(&buildTry(*Try));
  } else if (const auto *For = dyn_cast<CXXForRangeStmt>(&Statement)) {
    Out.push_back(&buildRangeFor(*For, Range));
  } else if (const auto *For = dyn_cast<ForStmt>(&Statement)) {
    Out.push_back(&buildFor(*For, Range));
  } else if (const auto *While = dyn_cast<WhileStmt>(&Statement)) {
    Out.push_back(&buildWhile(*While, Range));
  } else if (const auto *Do = dyn_cast<DoStmt>(&Statement)) {
    Out.push_back(&buildDo(*Do, Range));
  } else {
    C.File.error(Range.First, "cannot lower an await inside this kind of statement");
    Out.push_back(&verbatim(Range));
  }
}

void StmtBuilder::buildHeader(const Stmt *Part, TokenRange Whole, Statements &Out) {
  if (!Part || isa<NullStmt>(Part)) return;
  TokenRange Range = C.range(*Part);
  const auto *Declaration = dyn_cast<DeclStmt>(Part);
  if (!Declaration) return build(*Part, Range, Whole.Last, Out);
  // A condition variable has no semicolon, and Clang's end for it may leave out a closing bracket.
  TokenIndex End = Range.First;
  for (; !C.Source.is(End, ";") && !C.Source.is(End, ")"); ++End)
    if (llvm::is_contained({"(", "[", "{"}, C.Source[End].Spelling)) End = C.Source.partner(End);
  Range.Last = C.Source.is(End, ";") ? End : End - 1;
  Decls.build(*Declaration, Range, Whole.Last, Out);
}

ir::Expr &StmtBuilder::condition(const Expr &Test, const VarDecl *Var) {
  if (!Var) return Exprs.build(Test);
  const ir::Variable &Declared = *Names.Variables.lookup(Var);
  const Text Name = MovedVariables.contains(&Declared)
                        ? C.Code.text({Declared.Where, Declared.Where})
                        : Text::use(*Names.Variables.lookup(Var));
  return C.Fn.addExpr(Name, {Declared.Where, Declared.Where});
}

ir::Stmt &StmtBuilder::scoped(Statements Header, ir::Stmt &Statement) {
  if (Header.empty()) return Statement;
  Header.push_back(&Statement);
  return C.Fn.addBlock(Statement.Range, std::move(Header));
}

ir::Stmt &StmtBuilder::buildIf(const IfStmt &If, TokenRange Range) {
  if (If.isConsteval()) { // An async function is never evaluated at compile time.
    const Stmt *Taken = If.isNegatedConsteval() ? If.getThen() : If.getElse();
    return Taken ? block(*Taken) : C.Fn.addBlock(Range, {});
  }
  Statements Header;
  buildHeader(If.getInit(), Range, Header);
  buildHeader(If.getConditionVariableDeclStmt(), Range, Header);
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::If, Range, If.isConstexpr() ? "if constexpr" : "if");
  Statement.IsSealed = If.isConstexpr();
  Statement.Value = &condition(*If.getCond(), If.getConditionVariable());
  for (const Stmt *Arm : {If.getThen(), If.getElse()}) {
    if (!Arm) continue;
    const llvm::SaveAndRestore Outer(Branches.Under);
    if (If.isConstexpr() && If.getCond()->isValueDependent()) {
      const Text Test = Statement.Value->written();
      Branches.enterIf(Arm == If.getThen() ? Test : "!(" + Test + ")");
    }
    Statement.Children.push_back(&block(*Arm));
  }
  return scoped(std::move(Header), Statement);
}

ir::Stmt &StmtBuilder::buildSwitch(const SwitchStmt &Switch, TokenRange Range) {
  Statements Header;
  buildHeader(Switch.getInit(), Range, Header);
  buildHeader(Switch.getConditionVariableDeclStmt(), Range, Header);
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::Switch, Range);
  Statement.Value = &condition(*Switch.getCond(), Switch.getConditionVariable());
  Statement.Children = {&block(*Switch.getBody())};
  return scoped(std::move(Header), Statement);
}

ir::Stmt &StmtBuilder::buildTry(const CXXTryStmt &Try) {
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::Try, C.range(Try));
  Statement.Children = {&block(*Try.getTryBlock())};
  for (unsigned Index = 0; Index < Try.getNumHandlers(); ++Index)
    Statement.Children.push_back(&buildCatch(*Try.getHandler(Index)));
  return Statement;
}

ir::Stmt &StmtBuilder::buildCatch(const CXXCatchStmt &Catch) {
  const TokenRange Range = C.range(Catch.getSourceRange());
  const TokenRange Parameter = {Range.First + 2, C.Source.partner(Range.First + 1) - 1};
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::Catch, Range, C.Code.text(Parameter));
  Statement.Tail = Statement.Code;
  if (Catch.getExceptionDecl() && Flow.awaitsIn(Range))
    Decls.buildCaught(*Catch.getExceptionDecl(), Parameter, Statement);
  Statement.Children = {&block(*Catch.getHandlerBlock())};
  return Statement;
}

ir::Stmt &StmtBuilder::buildJump(const Control::Jump &Jump) {
  const TokenRange Range = C.range(*Jump.Statement);
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::Jump, Range, C.Code.text(Range));
  Statement.Target = C.at(Jump.Target->getBeginLoc());
  Statement.Way = isa<BreakStmt>(Jump.Statement)      ? ir::Stmt::Break
                  : isa<ContinueStmt>(Jump.Statement) ? ir::Stmt::Continue
                                                      : ir::Stmt::Goto;
  return Statement;
}

ir::Stmt &StmtBuilder::buildReturn(const Stmt &Return) {
  const TokenRange Range = C.range(Return);
  ir::Stmt &Statement = C.Fn.addStmt(ir::Stmt::Return, Range);
  const auto *Plain = dyn_cast<ReturnStmt>(&Return);
  const Expr *Value = Plain ? Plain->getRetValue() : cast<CoreturnStmt>(Return).getOperand();
  if (!Value) return Statement;

  const Expr &Core = *writtenCore(Value);
  const TokenRange Written = Exprs.rangeOf(*Value);
  ir::Expr &Result = Exprs.buildIfNeeded(*Value);
  const bool IsBraced = C.Source.is(Written.First, "{");
  const llvm::ArrayRef<Use> Known = Uses.of(Uses.rangeOfCore(Core));
  const auto IsVoid = [](const Use &One) { return One.Outer->getType()->isVoidType(); };
  if (!IsBraced && Value->getType()->isVoidType()) {
    ir::Stmt &Evaluate = C.Fn.addStmt(ir::Stmt::Evaluate, Range);
    Evaluate.Value = &Result;
    return C.Fn.addBlock(Range, {&Evaluate, &Statement});
  }
  Statement.MayBeVoid =
      !IsBraced && Value->isTypeDependent() && (C.isOpen() || llvm::any_of(Known, IsVoid));

  // The operand becomes an argument, and a field is not moved from by itself as a local is.
  Statement.Value = &Result;
  const auto *Comma = dyn_cast<BinaryOperator>(&Core);
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Core);
  if ((Comma && Comma->isCommaOp()) || (Call && Call->getOperator() == OO_Comma))
    Statement.Value = &C.Fn.addWrapper("(", Result, ")");
  const auto *Name = dyn_cast<DeclRefExpr>(&Core);
  ir::Variable *Var =
      Name && isa<VarDecl>(Name->getDecl()) ? Names.Variables.lookup(Name->getDecl()) : nullptr;
  if (Var && !MovedVariables.contains(Var) && Var->Role != ir::Variable::Static &&
      Var->Role != ir::Variable::Capture) {
    const QualType Type = Name->getDecl()->getType();
    const bool MovesReferences = C.File.AST.getLangOpts().CPlusPlus20;
    const bool IsMovable =
        !Name->getType()->isScalarType() && !Name->getType()->isArrayType() &&
        !Name->getType().hasQualifiers() &&
        (!Type->isReferenceType() || (MovesReferences && Type->isRValueReferenceType()));
    const bool MayBeReference =
        Type->isDependentType() &&
        (Var->Role == ir::Variable::Parameter || Type->isReferenceType() || Var->IsReference);
    if (IsMovable)
      Statement.Value = &C.Fn.addWrapper(
          MayBeReference ? "std::forward<" + Text::typeOf(*Var) + ">(" : "std::move(", Result, ")");
    const auto KeepsType = [](const Use &One) {
      return ASTContext::hasSameUnqualifiedType(One.Outer->getType(),
                                                writtenCore(One.Outer)->getType());
    };
    if (IsMovable && Var->Role == ir::Variable::Local && Var->Escapes && !Var->IsReference &&
        !Type->isReferenceType() && llvm::all_of(Known, KeepsType))
      Statement.Subject = Var;
  }
  return Statement;
}

} // namespace movenext
