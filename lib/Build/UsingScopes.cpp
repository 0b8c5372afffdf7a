#include "UsingScopes.h"

namespace movenext {
using namespace clang;
using ir::TokenIndex, ir::TokenRange;

bool onlyImportsNames(const DeclStmt &Statement) {
  return llvm::all_of(Statement.decls(), [](const Decl *D) {
    const auto *Var = dyn_cast<VarDecl>(D);
    return isa<UsingDirectiveDecl, BaseUsingDecl, UsingShadowDecl, FunctionDecl>(D) ||
           (Var && Var->hasExternalStorage());
  });
}

/// A directive also brings in what its namespace has from other directives.
static bool declares(const DeclContext &Namespace, DeclarationName Name,
                     llvm::SmallPtrSetImpl<const DeclContext *> &Seen) {
  if (!Seen.insert(Namespace.getPrimaryContext()).second) return false;
  return !Namespace.lookup(Name).empty() ||
         llvm::any_of(Namespace.using_directives(), [&](const UsingDirectiveDecl *Further) {
           return declares(*Further->getNominatedNamespace(), Name, Seen);
         });
}

static bool imports(const DeclStmt &Import, DeclarationName Name) {
  return llvm::any_of(Import.decls(), [&](const Decl *D) {
    llvm::SmallPtrSet<const DeclContext *, 8> Seen;
    if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(D))
      return declares(*Directive->getNominatedNamespace(), Name, Seen);
    if (const auto *Using = dyn_cast<UsingEnumDecl>(D))
      return !Using->getEnumDecl()->lookup(Name).empty();
    return cast<NamedDecl>(D)->getDeclName() == Name;
  });
}

/// The names that the token may be looked up by.
static llvm::SmallVector<DeclarationName, 4> namesOf(ASTContext &AST, const ir::Token &Tok) {
  if (Tok.IsIdentifier) return {&AST.Idents.get(Tok.Spelling)};
  llvm::SmallVector<DeclarationName, 4> Names;
  const StringRef Spelling = Tok.Spelling;
  if (llvm::isDigit(Spelling.front()) || Spelling.contains('"') || Spelling.contains('\'') ||
      (Spelling.size() > 1 && llvm::isDigit(Spelling[1]))) {
    for (StringRef Suffix = Spelling.drop_front(Spelling.find_last_of("\"'.") + 1); !Suffix.empty();
         Suffix = Suffix.drop_front())
      if (const auto Known = AST.Idents.find(Suffix); Known != AST.Idents.end())
        Names.push_back(AST.DeclarationNames.getCXXLiteralOperatorName(Known->second));
    return Names;
  }
  // A comparison may be rewritten to another, and `for` uses operators that are not written.
  const bool IsAnyOperator =
      llvm::is_contained({"for", "!=", "<", ">", "<=", ">=", "and", "or", "not", "xor", "compl",
                          "bitand", "bitor", "and_eq", "or_eq", "xor_eq", "not_eq"},
                         Spelling);
  for (int Kind = OO_None + 1; Kind != NUM_OVERLOADED_OPERATORS; ++Kind) {
    const auto Operator = static_cast<OverloadedOperatorKind>(Kind);
    if (IsAnyOperator || Spelling == getOperatorSpelling(Operator))
      Names.push_back(AST.DeclarationNames.getCXXOperatorName(Operator));
  }
  return Names;
}

void BranchStack::enterIf(ir::Text Condition) {
  Under = &C.Fn.Branches.emplace_back(ir::Branch{Under, std::move(Condition)});
}

void BranchStack::enterImport(const DeclStmt &Import, ir::Text Code) {
  Under = &C.Fn.Branches.emplace_back(ir::Branch{Under, std::move(Code), /*IsDeclaration=*/true});
  Imports[Under] = &Import;
}

bool BranchStack::needsImports(TokenRange Range) const {
  for (const ir::Branch *Scope = Under; Scope && Range.Last != ir::NoToken; Scope = Scope->Outer)
    if (const DeclStmt *Import = Imports.lookup(Scope); Import && mayAffect(*Import, Range))
      return true;
  return false;
}

bool BranchStack::mayAffect(const DeclStmt &Import, TokenRange Range) const {
  // A variable hides what a directive brings in, and clashes with what a declaration does.
  llvm::DenseSet<TokenIndex> Declared;
  const bool IsDirective = isa<UsingDirectiveDecl>(*Import.decl_begin());
  for (const ParmVarDecl *Parameter : C.Decl.parameters())
    if (IsDirective) Declared.insert(C.at(Parameter->getLocation()));
  const auto IsVariable = [&](TokenIndex Index) {
    return IsDirective && (Declared.contains(Index) || Names.MentionsByToken.contains(Index));
  };

  llvm::StringSet<> Tried;
  for (TokenIndex Index = Range.First; Index <= Range.Last; ++Index) {
    const ir::Token &Tok = C.Source[Index];
    const bool IsMember = C.Source.is(Index - 1, ".") ||
                          (C.Source.is(Index - 1, "::") && C.Source[Index - 2].IsIdentifier);
    // Of the signature, the machine repeats only types.
    const bool IsLookedUp =
        Tok.IsIdentifier ? !IsMember && !IsVariable(Index) : Index > C.Fn.BodyRange.First;
    if (!IsLookedUp || !Tried.insert(Tok.Spelling).second) continue;
    if (llvm::any_of(namesOf(C.File.AST, Tok),
                     [&](DeclarationName Name) { return imports(Import, Name); }))
      return true;
  }
  return false;
}

} // namespace movenext
