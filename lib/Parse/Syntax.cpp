#include "Syntax.h"

#include "AwaitParser.h"

#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/ParsedAttr.h"

namespace movenext {
using namespace clang;

/// Clang builds attribute plugins itself, so this is their only way to reach the current parse.
static thread_local AsyncMarks *CurrentMarks = nullptr;

AsyncMarks::AsyncMarks() { CurrentMarks = this; }
AsyncMarks::~AsyncMarks() { CurrentMarks = nullptr; }

static bool isAnnotated(const FunctionDecl *Function, StringRef Annotation) {
  return Function &&
         llvm::any_of(Function->specific_attrs<AnnotateAttr>(), [&](const AnnotateAttr *Mark) {
           return Mark->getAnnotation() == Annotation;
         });
}

bool isAsync(const FunctionDecl &Function) { return isAnnotated(&Function, "movenext::async"); }

static constexpr llvm::StringLiteral FramesAnnotation = "movenext::frames";

const Expr *writtenFrames(const FunctionDecl &Function) {
  const Expr *Count = nullptr;
  for (const AnnotateAttr *Mark : Function.specific_attrs<AnnotateAttr>())
    if (Mark->getAnnotation() == FramesAnnotation && Mark->args_size() == 1 &&
        (!Count || !Mark->isInherited()))
      Count = *Mark->args_begin();
  return Count;
}

bool isSpelled(SourceLocation Loc, StringRef Word, const ASTContext &AST) {
  const SourceManager &SM = AST.getSourceManager();
  SmallString<16> Buffer;
  return Loc.isValid() &&
         Lexer::getSpelling(SM.getSpellingLoc(Loc), Buffer, SM, AST.getLangOpts()) == Word;
}

const Expr *awaitOperand(const Stmt &Node, const ASTContext &) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (!Call || Call->getNumArgs() != 1) return nullptr;
  const NamedDecl *Callee = Call->getDirectCallee();
  if (const auto *Open = dyn_cast<UnresolvedLookupExpr>(Call->getCallee());
      Open && Open->getNumDecls())
    Callee = *Open->decls_begin();
  return Callee && isAnnotated(Callee->getAsFunction(), "movenext::await") ? Call->getArg(0)
                                                                           : nullptr;
}

bool leavesOperandUnevaluated(const Stmt &Node) {
  const auto *Typeid = dyn_cast<CXXTypeidExpr>(&Node);
  return isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr>(Node) ||
         (Typeid && !Typeid->isPotentiallyEvaluated());
}

void adoptCoroutineTraits(const Decl &D, Sema &S) {
  const auto *Scope = dyn_cast<NamespaceDecl>(&D);
  if (!Scope || Scope->getName() != "movenext") return;
  if (auto *Traits =
          Scope->lookup(&S.Context.Idents.get("parsing_traits")).find_first<ClassTemplateDecl>())
    S.StdCoroutineTraitsCache = Traits;
}

namespace {

struct AsyncAttribute : ParsedAttrInfo {
  AsyncAttribute() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_CXX11, "async"},
                                         {ParsedAttr::AS_CXX11, "movenext::async"}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D, const ParsedAttr &Attr) const override {
    CurrentMarks->All.push_back({D, Attr.getRange().getEnd()});
    D->addAttr(AnnotateAttr::CreateImplicit(S.Context, "movenext::async", nullptr, 0));
    return AttributeApplied;
  }
};

struct FramesAttribute : ParsedAttrInfo {
  FramesAttribute() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_CXX11, "frames"},
                                         {ParsedAttr::AS_CXX11, "movenext::frames"}};
    Spellings = Names;
    HasCustomParsing = true;
  }

  /// Clang does not look up an argument that is only a name.
  static ExprResult soleArgument(Sema &S, const ParsedAttr &Attr) {
    if (Attr.getNumArgs() != 1) return ExprEmpty();
    if (Attr.isArgExpr(0)) return Attr.getArgAsExpr(0);
    const EnterExpressionEvaluationContext Constant(
        S, Sema::ExpressionEvaluationContext::ConstantEvaluated);
    CXXScopeSpec Unqualified;
    UnqualifiedId Name;
    Name.setIdentifier(Attr.getArgAsIdent(0)->getIdentifierInfo(), Attr.getArgAsIdent(0)->getLoc());
    return S.ActOnConstantExpression(S.ActOnIdExpression(S.getCurScope(), Unqualified, {}, Name,
                                                         /*HasTrailingLParen=*/false,
                                                         /*IsAddressOfOperand=*/false));
  }

  static const char *whyNotCount(const Expr *Count, const ASTContext &AST) {
    if (!Count) return "takes one number";
    if (Count->isValueDependent()) return nullptr;
    const std::optional<llvm::APSInt> Value = Count->getIntegerConstantExpr(AST);
    if (!Value) return "needs a constant integer";
    return *Value < 1 || *Value > 1'000'000 ? "needs a number from 1 to 1000000" : nullptr;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D, const ParsedAttr &Attr) const override {
    const ExprResult Argument = soleArgument(S, Attr);
    Expr *Count = Argument.get();
    if (Argument.isInvalid() || (Count && Count->containsErrors())) return AttributeNotApplied;
    const auto *Function = dyn_cast<FunctionDecl>(D);
    const char *Problem = !Attr.hasScope() ? "needs its namespace: write 'movenext::frames'"
                          : !Function      ? "belongs in front of an async function"
                          : writtenFrames(*Function) ? "is given twice"
                                                     : whyNotCount(Count, S.Context);
    if (Problem) {
      S.Diag(Attr.getLoc(), S.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error,
                                                               "[[movenext::frames(N)]] %0"))
          << Problem;
      return AttributeNotApplied;
    }
    D->addAttr(
        AnnotateAttr::CreateImplicit(S.Context, FramesAnnotation, &Count, 1, Attr.getRange()));
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<AsyncAttribute> Registration("async", "");
const ParsedAttrInfoRegistry::Add<FramesAttribute> FramesRegistration("frames", "");

} // namespace

TokenRewriter::TokenRewriter(Preprocessor &PP)
    : PP(PP), AwaitName(PP.getIdentifierInfo("await")), AsyncName(PP.getIdentifierInfo("async")),
      FinallyName(PP.getIdentifierInfo("finally")), MainName(PP.getIdentifierInfo("main")) {}

void TokenRewriter::changeKind(Token &Tok, tok::TokenKind Kind) {
  // While the parser tries one reading of an ambiguity, the preprocessor has kept a copy to replay.
  const bool IsCached = PP.isBacktrackEnabled() && PP.IsPreviousCachedToken(Tok);
  Tok.setKind(Kind);
  Tok.setIdentifierInfo(nullptr);
  if (IsCached) PP.ReplacePreviousCachedToken({Tok});
}

TokenRewriter::Role TokenRewriter::rewrite(Token &Tok) {
  if (Tok.is(tok::l_square) && Previous == tok::l_square && AttributeDepth == 0) {
    AttributeDepth = 2;
    Previous = BeforePrevious;
    Open.pop_back();
    return Ordinary;
  }
  if (AttributeDepth) return watchAttribute(Tok);

  Role Result = Ordinary;
  if (Open.back().IsTryBlock && Previous == tok::r_brace && Tok.isNot(tok::kw_catch))
    Open.pop_back();
  if (Open.back().AsyncAhead) watchAsyncHeader(Tok);
  watchBrackets(Tok);
  if (Tok.is(tok::kw_return) && Open.back().OwnsReturns) changeKind(Tok, tok::kw_co_return);
  if (Tok.is(tok::identifier) && Tok.getIdentifierInfo() == AwaitName &&
      (Open.back().IsInAsync || !PP.getSourceManager().isInSystemHeader(
                                    PP.getSourceManager().getExpansionLoc(Tok.getLocation())))) {
    if (!std::exchange(ParsesAwaits, true)) installAwaitParser(PP);
    changeKind(Tok, tok::kw_operator);
    markAwait(PP, Tok.getLocation());
    Result = Await;
  }
  BeforePrevious = std::exchange(Previous, Tok.getKind());
  return Result;
}

TokenRewriter::Role TokenRewriter::watchAttribute(const Token &Tok) {
  if (Tok.isOneOf(tok::l_square, tok::l_paren)) ++AttributeDepth;
  if (Tok.isOneOf(tok::r_square, tok::r_paren)) --AttributeDepth;
  if (AttributeDepth != 2 || Tok.isNot(tok::identifier)) return Ordinary;
  if (Tok.getIdentifierInfo() == FinallyName) return FinallyAttribute;
  if (Tok.getIdentifierInfo() != AsyncName) return Ordinary;
  Open.back().AsyncAhead = Open.back().AsyncReturns = JustMarked = true;
  return AsyncAttribute;
}

void TokenRewriter::watchAsyncHeader(const Token &Tok) {
  Bracket &Here = Open.back();
  const bool IsLambda = std::exchange(JustMarked, false) && Previous != tok::identifier &&
                        !(Previous == tok::r_paren && Tok.is(tok::l_brace)) &&
                        Tok.isOneOf(tok::l_paren, tok::l_brace, tok::kw_mutable, tok::kw_noexcept);
  const bool IsMain = Tok.is(tok::identifier) && Tok.getIdentifierInfo() == MainName &&
                      Previous != tok::coloncolon && Previous != tok::greater && Open.size() == 1;
  if (IsLambda || IsMain) Here.AsyncReturns = false;
  if (Tok.is(tok::arrow) || (Previous == tok::arrow && Tok.is(tok::kw_int)))
    Here.AsyncReturns = Tok.is(tok::arrow);
  if (Tok.is(tok::semi)) Here.AsyncAhead = false;
  if (Tok.is(tok::kw_try)) {
    Here.AsyncAhead = false;
    Bracket Handlers;
    Handlers.OwnsReturns = Here.AsyncReturns;
    Handlers.IsTryBlock = Handlers.IsInAsync = true;
    Open.push_back(Handlers);
  }
}

/// Whether the last token could end the parameters or captures of a function.
bool TokenRewriter::followsDeclarator() const {
  return (Previous == tok::r_paren && !ClosedCondition) || Previous == tok::r_square ||
         Previous == tok::kw_mutable || Previous == tok::kw_noexcept ||
         Previous == tok::kw_constexpr || Previous == tok::kw_static;
}

void TokenRewriter::watchBrackets(const Token &Tok) {
  Bracket &Here = Open.back();
  Bracket Next;
  Next.OwnsReturns = Here.OwnsReturns;
  Next.IsInAsync = Here.IsInAsync || Here.AsyncAhead;
  switch (Tok.getKind()) {
  case tok::kw_struct:
  case tok::kw_class:
  case tok::kw_union:
  case tok::kw_requires:
    Here.BodyAhead = true;
    return;
  case tok::arrow:
    Here.BodyAhead |= followsDeclarator();
    return;
  case tok::semi:
  case tok::equal:
    Here.BodyAhead = false;
    return;
  case tok::l_paren:
    Next.IsCondition =
        llvm::is_contained({tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_switch, tok::kw_catch},
                           Previous == tok::kw_constexpr ? BeforePrevious : Previous);
    break;
  case tok::l_square:
    break;
  case tok::l_brace:
    if (Here.AsyncAhead && Previous != tok::kw_requires) {
      Next.OwnsReturns = Here.AsyncReturns;
      Here.AsyncAhead = false;
    } else if (Here.BodyAhead || followsDeclarator()) {
      Next.OwnsReturns = false;
    }
    Here.BodyAhead = false;
    break;
  case tok::r_paren:
  case tok::r_square:
  case tok::r_brace:
    ClosedCondition = Here.IsCondition;
    if (Open.size() > 1) Open.pop_back();
    return;
  default:
    return;
  }
  Open.push_back(Next);
}

} // namespace movenext
