#include "BaseCases.h"

#include "Disposal.h"
#include "Effects.h"
#include "Expressions.h"
#include "Types.h"

namespace movenext {
using namespace clang;

/// The first use of a thread-local variable runs its initialiser.
static bool onlyReads(const Stmt *Node) {
  const auto *Value = dyn_cast_or_null<Expr>(Node);
  if (!Value || isa<LambdaExpr>(Value) || Value->getType().isVolatileQualified()) return false;
  const auto *Var = dyn_cast_or_null<VarDecl>(Value->getReferencedDeclOfCallee());
  if (Var && Var->getTLSKind() != VarDecl::TLS_None) return false;
  return (isa<ImplicitCastExpr>(Value) || !hasOwnEffects(*Value)) &&
         llvm::all_of(Value->children(), onlyReads);
}

/// Whether the tokens of the body, up to `Last`, mean the same just inside the stub.
static bool isPlainText(const Definition &Function, ir::TokenIndex Last) {
  const ir::Source &Source = Function.Source;
  const ir::TokenIndex First = Function.BodyRange.First;
  for (ir::TokenIndex Index = First; Index <= Last; ++Index)
    if (Source[Index].isFromMacro()) return false;
  return Source.Pragmas.upper_bound(First) == Source.Pragmas.upper_bound(Last) &&
         Source.Directives.lower_bound(Source[First].Begin) ==
             Source.Directives.lower_bound(Source[Last].End);
}

static std::optional<WrittenBaseCase> asBaseCase(const Definition &Function,
                                                 const Stmt &Statement) {
  const auto *If = dyn_cast<IfStmt>(&Statement);
  if (!If || If->getStatementKind() != IfStatementKind::Ordinary || If->getInit() ||
      If->getConditionVariable() || If->getElse() || !onlyReads(If->getCond()) ||
      !isPlainText(Function, Function.range(Statement).Last))
    return std::nullopt;
  const Stmt *Then = If->getThen();
  if (const auto *Block = dyn_cast<CompoundStmt>(Then); Block && Block->size() == 1)
    Then = Block->body_front();
  if (!isa<CoreturnStmt>(Then)) return std::nullopt;

  WrittenBaseCase Found{Function.range(If->getCond()->getSourceRange()), {}};
  const Expr *Value = returnedValue(*Then);
  if (!Value) return Found;
  const auto *Binary = dyn_cast<BinaryOperator>(writtenCore(Value));
  if (!Value->isPRValue() || !Value->getType()->isScalarType() || !onlyReads(Value) ||
      (Binary && Binary->isCommaOp()))
    return std::nullopt;
  const ir::TokenRange Return = Function.range(*Then);
  Found.Value = ir::TokenRange{Return.First + 1, Return.Last - 1};
  return Found;
}

static std::vector<WrittenBaseCase> findIn(const Definition &Function,
                                           const FunctionDecl &Instance) {
  const auto IsPlain = [&](const ParmVarDecl *Parameter) {
    const QualType Type = Parameter->getType();
    return Type->isLValueReferenceType() ||
           (isRelocatable(Function.File.AST, Type) && !isDisposable(Function.File.Sema, Type));
  };
  const auto *Body = dyn_cast<CompoundStmt>(writtenBody(Instance));
  std::vector<WrittenBaseCase> Found;
  if (!Body || !llvm::all_of(Instance.parameters(), IsPlain)) return Found;
  for (const Stmt *Statement : Body->body()) {
    std::optional<WrittenBaseCase> Next = asBaseCase(Function, *Statement);
    if (!Next) break;
    Found.push_back(*Next);
  }
  return Found;
}

std::vector<WrittenBaseCase> findBaseCases(const Definition &Function) {
  // The lowering of a function around it may rename what the statement mentions.
  if (Function.Lambda || Function.Decl.getParentFunctionOrMethod() || Function.isOpen()) return {};
  std::optional<std::vector<WrittenBaseCase>> Common;
  for (const FunctionDecl *Instance : Function.knownBodies())
    if (auto Own = findIn(Function, *Instance); !Common || Own.size() < Common->size())
      Common = std::move(Own);
  return Common.value_or(std::vector<WrittenBaseCase>());
}

} // namespace movenext
