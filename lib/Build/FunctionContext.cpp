#include "FunctionContext.h"

#include "UsingScopes.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::TokenIndex, ir::TokenRange;

bool FunctionContext::awaitsIn(TokenRange Range) const { return Range.containsAny(Awaits); }

bool FunctionContext::mustLower(TokenRange Range) const {
  return awaitsIn(Range) || Range.containsAny(OtherReasons);
}

bool FunctionContext::hasLoweredHeader(const Stmt &Loop) const {
  const auto Awaiting = [&](const Expr *Part) {
    return Part && mustLower(range(Part->getSourceRange()));
  };
  const bool IsLowered = mustLower(range(Loop.getSourceRange()));
  if (const auto *For = dyn_cast<ForStmt>(&Loop))
    return Awaiting(For->getCond()) || Awaiting(For->getInc()) ||
           (For->getConditionVariable() && IsLowered);
  if (const auto *While = dyn_cast<WhileStmt>(&Loop))
    return Awaiting(While->getCond()) || (While->getConditionVariable() && IsLowered);
  const auto *Do = dyn_cast<DoStmt>(&Loop);
  return Do && Awaiting(Do->getCond());
}

bool FunctionContext::needsImports(TokenRange Range) const {
  for (const ir::Branch *Scope = Under; Scope && Range.Last != NoToken; Scope = Scope->Outer)
    if (const DeclStmt *Import = Imports.lookup(Scope); Import && mayAffect(*this, *Import, Range))
      return true;
  return false;
}

std::string FunctionContext::nameLiteral() const {
  std::string Literal = "\"";
  llvm::raw_string_ostream(Literal).write_escaped(Decl.getNameAsString()) << '"';
  return Literal;
}

FunctionContext::Pack FunctionContext::firstPack(const Expr &Pattern) {
  llvm::SmallVector<UnexpandedParameterPack, 2> Packs;
  File.Sema.collectUnexpandedParameterPacks(const_cast<Expr *>(&Pattern), Packs);
  const TokenIndex Where = at(Packs.front().second);
  const auto Renamed = Unit.Elements.find(Where);
  return {Renamed == Unit.Elements.end() ? Code.text({Where, Where}) : Renamed->second.Pack,
          isa<const TemplateTypeParmType *>(Packs.front().first)};
}

void FunctionContext::mention(ir::Variable &Var, Mention How) {
  Mentions[&Var].push_back(How);
  if (!How.IsTypeOnly) MentionsByToken.emplace(How.Where, &Var);
}

ir::Lambda &FunctionContext::addLambda(TokenRange Range) {
  ir::Lambda &Added = Fn.Lambdas.emplace_back();
  Added.Code = Code.text(Range);
  Added.Under = Under;
  for (const auto &[Where, Var] : llvm::make_range(MentionsByToken.lower_bound(Range.First),
                                                   MentionsByToken.upper_bound(Range.Last)))
    if (!MovedVariables.contains(Var) && !llvm::is_contained(Added.Uses, Var))
      Added.Uses.push_back(Var);
  return Added;
}

} // namespace movenext
