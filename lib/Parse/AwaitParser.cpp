// Clang has no hook for new syntax, but it does ask an external source for a name that it cannot
// find. So `await e` arrives as
//
//     operator""await(true) e
//
// which reads as an expression wherever the parser looks ahead, and is not looked up until it is
// really parsed. The source then parses `e` itself, and puts it between the parentheses.

#include "AwaitParser.h"

#include "clang/Parse/Parser.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/Lookup.h"

namespace movenext {
using namespace clang;
namespace {

using OperandParser = ExprResult (Parser::*)(CastParseKind, bool, TypoCorrectionTypeBehavior, bool,
                                             bool *);
OperandParser operandParser();

/// The parser's rule for the operand of a unary operator is private, but C++ lets an explicit
/// instantiation name it.
template <OperandParser Rule> struct ExposedRule {
  friend OperandParser operandParser() { return Rule; }
};
template struct ExposedRule<&Parser::ParseCastExpression>;

Token makeToken(tok::TokenKind Kind, SourceLocation Where) {
  Token Made;
  Made.startToken();
  Made.setKind(Kind);
  Made.setLocation(Where);
  return Made;
}

void enterTokens(Preprocessor &PP, ArrayRef<Token> Tokens) {
  auto Owned = std::make_unique<Token[]>(Tokens.size());
  llvm::copy(Tokens, Owned.get());
  PP.EnterTokenStream(std::move(Owned), Tokens.size(), /*DisableMacroExpansion=*/true,
                      /*IsReinject=*/true);
}

/// Where the added tokens stand. The parser finds a token that it has kept by its location, so they
/// must not share that of the first.
SourceLocation inside(SourceLocation Await) { return Await.getLocWithOffset(1); }

class AwaitSource : public ExternalSemaSource {
public:
  explicit AwaitSource(Parser &Reader) : Reader(Reader) {}

  bool LookupUnqualified(LookupResult &Result, Scope *) override {
    const IdentifierInfo *Suffix = Result.getLookupName().getCXXLiteralIdentifier();
    const Token Open = Reader.getCurToken();
    if (!Suffix || !Suffix->isStr("await") || Result.isForRedeclaration() ||
        Open.isNot(tok::l_paren) || Open.getLocation() != inside(Result.getNameLoc()))
      return false;
    parseOperand(Open);
    return findFunction(Result);
  }

private:
  Parser &Reader;

  /// Leaves the parser at `Open` again, with the operand and `)` to come.
  void parseOperand(const Token &Open) {
    for (int Skipped = 0; Skipped < 3; ++Skipped) Reader.ConsumeAnyToken();
    const ExprResult Operand =
        (Reader.*operandParser())(CastParseKind::AnyCastExpr, /*isAddressOfOperand=*/false,
                                  TypoCorrectionTypeBehavior::AllowNonTypes,
                                  /*isVectorLiteral=*/false, /*NotPrimaryExpression=*/nullptr);
    const SourceLocation End = Operand.isUsable() ? Operand.get()->getEndLoc() : Open.getLocation();
    Token Parsed = makeToken(tok::annot_primary_expr, Open.getLocation());
    Parsed.setAnnotationValue(Operand.getAsOpaquePointer());
    Parsed.setAnnotationEndLoc(End);
    auto &Current = const_cast<Token &>(Reader.getCurToken());
    enterTokens(Reader.getActions().PP, {Parsed, makeToken(tok::r_paren, End), Current});
    Current = Open;
  }

  /// Fails if the file has not included the runtime.
  bool findFunction(LookupResult &Result) const {
    const ASTContext &AST = Reader.getActions().Context;
    const DeclContext *Home = AST.getTranslationUnitDecl();
    for (const char *Name : {"movenext", "detail"})
      if (!(Home = Home->lookup(&AST.Idents.get(Name)).find_first<NamespaceDecl>())) return false;
    Result.setLookupNameInfo({&AST.Idents.get("parsing_await"), Result.getNameLoc()});
    for (NamedDecl *Overload : Home->lookup(Result.getLookupName())) Result.addDecl(Overload);
    Result.resolveKind();
    return !Result.empty();
  }
};

} // namespace

void installAwaitParser(Preprocessor &PP) {
  // A parser registers itself in this role.
  auto &Reader = *static_cast<Parser *>(PP.getCodeCompletionHandler());
  Reader.getActions().addExternalSource(llvm::makeIntrusiveRefCnt<AwaitSource>(Reader));
}

void markAwait(Preprocessor &PP, SourceLocation Await) {
  const SourceLocation Where = inside(Await);
  Token Quotes = makeToken(tok::string_literal, Where), Suffix = makeToken(tok::identifier, Where);
  Quotes.setLiteralData("\"\"");
  Quotes.setLength(2);
  Suffix.setIdentifierInfo(PP.getIdentifierInfo("await"));
  enterTokens(PP, {Quotes, Suffix, makeToken(tok::l_paren, Where), makeToken(tok::kw_true, Where),
                   makeToken(tok::r_paren, Where)});
}

} // namespace movenext
