#include "ParsedFile.h"

namespace movenext {
using namespace clang;

void ParsedFile::error(ir::TokenIndex Where, const llvm::Twine &Message) const {
  DiagnosticsEngine &Diags = AST.getDiagnostics();
  Diags.Report(Where == ir::NoToken ? SourceLocation() : Tokens.location(Where),
               Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Message.str();
}

ir::TokenIndex ParsedFile::keyOf(const FunctionDecl &Function) const {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const Stmt *Body = writtenBody(Pattern ? *Pattern : Function);
  return Body ? Tokens.at(Body->getBeginLoc()) : ir::NoToken;
}

ir::TokenRange ParsedFile::attributeList(ir::TokenIndex Name) const {
  ir::TokenIndex First = Name;
  while (!Unit.File.is(First, "[") || !Unit.File.is(First + 1, "[")) --First;
  return {First, Unit.File.partner(First)};
}

ir::TokenIndex ParsedFile::withAttributes(ir::TokenIndex First) const {
  const ir::Source &Source = Unit.File;
  while (Source.is(First - 1, "]") && Source.is(First - 2, "]") &&
         Source.is(Source.partner(First - 1) + 1, "["))
    First = Source.partner(First - 1);
  return First;
}

ir::TokenIndex ParsedFile::finallyOf(const Stmt &Statement) const {
  if (!isa<CompoundStmt>(Statement)) return ir::NoToken;
  const ir::TokenIndex Brace = Tokens.at(Statement.getBeginLoc());
  const auto Next = llvm::lower_bound(Tokens.FinallyAttributes, withAttributes(Brace));
  return Next != Tokens.FinallyAttributes.end() && *Next < Brace ? *Next : ir::NoToken;
}

static bool hasTokenIn(const std::set<ir::TokenIndex> &Tokens, ir::TokenRange Range) {
  const auto Next = Tokens.lower_bound(Range.First);
  return Next != Tokens.end() && *Next <= Range.Last;
}

bool ParsedFile::hasFault(ir::TokenRange Range) const { return hasTokenIn(Faults, Range); }
bool ParsedFile::isBroken(ir::TokenRange Range) const { return hasTokenIn(Broken, Range); }

bool isInStd(const Decl &D) {
  if (!D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation())) return false;
  for (const DeclContext *Scope = D.getDeclContext(); Scope; Scope = Scope->getParent())
    if (Scope->isStdNamespace() ||
        (Scope->isNamespace() && cast<NamespaceDecl>(Scope)->getName() == "__gnu_cxx"))
      return true;
  return false;
}

bool isMain(const FunctionDecl &Function) {
  return Function.getIdentifier() && Function.getName() == "main" &&
         Function.getDeclContext()->getRedeclContext()->isTranslationUnit();
}

const Stmt *writtenBody(const FunctionDecl &Function) {
  const Stmt *Body = Function.getBody();
  const auto *Coroutine = dyn_cast_or_null<CoroutineBodyStmt>(Body);
  if (!Coroutine) return Body;
  // Clang puts a function-try-block in a compound statement that has no braces.
  const CompoundStmt *Block = Coroutine->getBody();
  return Block->getLBracLoc().isValid() ? Block : Block->body_front();
}

} // namespace movenext
