#include "Outline.h"

#include "clang/AST/DeclFriend.h"

namespace movenext {
using namespace clang;
using ir::NoToken, ir::TokenIndex, ir::TokenRange;

Outline::Outline(const AnalysedFile &File) : File(File), Source(File.Unit.File) {
  for (const AsyncMark &Mark : File.Marks) Marked.insert(Mark.Declaration->getAsFunction());
  addScope(*File.AST.getTranslationUnitDecl());
  // No scope lists a function that is defined twice.
  for (const AsyncMark &Mark : File.Marks) addDeclaration(Mark.Declaration);
  addUnmarkedBodies();

  Owners[0] = {};
  for (const auto &[First, Rest] : Parts) {
    const auto &[Last, Owner] = Rest;
    Owners[Last + 1] = at(Last + 1);
    Owners[First] = Owner;
    if (!Definitions.empty() && Definitions.back().contains(First)) continue;
    TokenIndex Head = First;
    while (Head && !Source.is(Head - 1, ";") && !Source.is(Head - 1, "{") &&
           !Source.is(Head - 1, "}"))
      --Head;
    Definitions.push_back({Head, Last});
  }
}

Outline::Part Outline::at(TokenIndex Token) const {
  if (Token == NoToken) return {};
  return std::prev(Owners.upper_bound(Token))->second;
}

TokenRange Outline::definitionAround(TokenIndex Token) const {
  const auto Found =
      llvm::partition_point(Definitions, [&](TokenRange Whole) { return Whole.Last < Token; });
  return Found != Definitions.end() && Found->contains(Token) ? *Found : TokenRange();
}

void Outline::addScope(const DeclContext &Scope) {
  for (const Decl *D : Scope.noload_decls()) addDeclaration(D);
}

void Outline::addDeclaration(const Decl *D) {
  if (const auto *Friend = dyn_cast<FriendDecl>(D)) D = Friend->getFriendDecl();
  if (const auto *Template = dyn_cast_or_null<TemplateDecl>(D)) D = Template->getTemplatedDecl();
  if (!isa_and_nonnull<DeclContext>(D) || !File.Tokens.isInMainFile(D->getLocation())) return;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(D); Class && Class->isLocalClass())
    add(File.Tokens.range(Class->getBraceRange()), {});
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    if (Function->isImplicit() || Function->isDefaulted()) return;
    const bool IsLambda = isLambdaCallOperator(Function);
    const Stmt *Body = Function->doesThisDeclarationHaveABody() ? writtenBody(*Function) : nullptr;
    const Part Owner = {Function, Marked.contains(Function)};
    if (Body)
      add(File.Tokens.range(Body->getSourceRange()), Owner);
    else if (IsLambda || Function->isInvalidDecl())
      add(bracesAfter(File.Tokens.at(IsLambda ? cast<Decl>(Function->getParent())->getLocation()
                                              : D->getLocation())),
          Owner);
  }
  addScope(*cast<DeclContext>(D));
}

/// An `async` that has braces after it, yet marks no definition, has an error of its own.
void Outline::addUnmarkedBodies() {
  llvm::DenseSet<TokenIndex> Used;
  for (const AsyncMark &Mark : File.Marks)
    if (const FunctionDecl *Function = Mark.Declaration->getAsFunction();
        Function && Function->doesThisDeclarationHaveABody())
      Used.insert(File.Tokens.at(Mark.Attribute));
  const auto Add = [&](TokenIndex After) {
    const TokenRange Braces = bracesAfter(After);
    add(Braces, {});
    if (const auto Found = Parts.find(Braces.First); Found != Parts.end())
      Found->second.second.IsAsync = true;
  };
  for (const TokenIndex Attribute : File.Tokens.AsyncAttributes)
    if (!Used.contains(Attribute)) Add(File.attributeList(Attribute).Last);
  for (const TokenIndex Fault : File.Faults)
    if (Source.is(Fault, "async") && !Source.is(Fault - 1, "[") && !Source.is(Fault - 1, "::"))
      Add(Fault);
}

void Outline::add(TokenRange Braces, Part Owner) {
  if (Braces.First != NoToken && Braces.Last != NoToken)
    Parts.try_emplace(Braces.First, Braces.Last, Owner);
}

/// The next braces in the same declaration.
TokenRange Outline::bracesAfter(TokenIndex Token) const {
  for (; Token < Source.Tokens.size(); ++Token) {
    if (Source.is(Token, "{")) return {Token, Source.partner(Token)};
    if (Source.is(Token, ";") || Source.is(Token, "}")) break;
    if (Source.is(Token, "(") || Source.is(Token, "[")) Token = Source.partner(Token);
  }
  return {};
}

} // namespace movenext
