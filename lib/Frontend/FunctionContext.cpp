#include "FunctionContext.h"

#include "UsingScopes.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::TokenIndex, ir::TokenRange;

FunctionContext::FunctionContext(FileContext &File, const FunctionDecl &Decl, ir::Function &Fn,
                                 FunctionContext *Outer)
    : File(File), Source(File.Unit.File), Decl(Decl), Body(*writtenBody(Decl)), Fn(Fn),
      Outer(Outer), Code(Outer ? &Outer->Code : nullptr) {
  if (Decl.isTemplated())
    Instances = File.Instantiations.lookup(Fn.BodyRange.First);
  else
    Instances = {&Decl};
}

/// The statement that comes last in another, if its end is the other's end.
static const Stmt *trailingStatement(const Stmt &Statement) {
  if (const auto *If = dyn_cast<IfStmt>(&Statement))
    return If->getElse() ? If->getElse() : If->getThen();
  if (const auto *For = dyn_cast<ForStmt>(&Statement)) return For->getBody();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(&Statement)) return For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(&Statement)) return While->getBody();
  if (const auto *Switch = dyn_cast<SwitchStmt>(&Statement)) return Switch->getBody();
  if (const auto *Case = dyn_cast<SwitchCase>(&Statement)) return Case->getSubStmt();
  if (const auto *Label = dyn_cast<LabelStmt>(&Statement)) return Label->getSubStmt();
  if (const auto *Attributed = dyn_cast<AttributedStmt>(&Statement))
    return Attributed->getSubStmt();
  return nullptr;
}

TokenRange FunctionContext::range(const Stmt &Statement) const {
  const Stmt *Last = &Statement;
  while (const Stmt *Inner = trailingStatement(*Last)) Last = Inner;
  const auto *Attributed = dyn_cast<AttributedStmt>(&Statement);
  TokenRange Result = {at((Attributed ? Attributed->getSubStmt() : &Statement)->getBeginLoc()),
                       at(Last->getEndLoc())};
  Result.First = File.withAttributes(Result.First);
  // A label at the end of a block has an empty statement that is not written.
  if (isa<NullStmt>(Last) && Source.is(Result.Last, "}")) --Result.Last;
  if (isa<CompoundStmt, CXXTryStmt, DeclStmt, NullStmt>(Last)) return Result;
  while (!Source.is(Result.Last + 1, ";") && Result.Last < Fn.BodyRange.Last) ++Result.Last;
  ++Result.Last;
  return Result;
}

static bool anyIn(llvm::ArrayRef<TokenIndex> Sorted, TokenRange Range) {
  const auto *Next = llvm::lower_bound(Sorted, Range.First);
  return Next != Sorted.end() && *Next <= Range.Last;
}

bool FunctionContext::awaitsIn(TokenRange Range) const { return anyIn(Awaits, Range); }

bool FunctionContext::mustLower(TokenRange Range) const {
  return awaitsIn(Range) || anyIn(OtherReasons, Range);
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
  const auto Renamed = File.Elements.find(Where);
  return {Renamed == File.Elements.end() ? Code.text({Where, Where}) : Renamed->second.Pack,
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
