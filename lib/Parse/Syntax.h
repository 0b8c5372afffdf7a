// Teaches Clang the syntax of async functions. `runtime/include/movenext/detail/parsing.hpp` is the
// other half.
#pragma once

#include "Clang.h"

namespace movenext {

/// A declaration that carries `[[async]]`.
struct AsyncMark {
  clang::Decl *Declaration;
  clang::SourceLocation Attribute;
};

/// Collects the marks of the parse that this thread runs while the object exists.
class AsyncMarks {
public:
  AsyncMarks();
  AsyncMarks(const AsyncMarks &) = delete;
  AsyncMarks &operator=(const AsyncMarks &) = delete;
  ~AsyncMarks();

  std::vector<AsyncMark> All;
};

inline constexpr llvm::StringLiteral MisplacedAsync =
    "[[async]] belongs in front of a function, or after a lambda's captures";

/// Whether the function, or the template that it is made from, carries `[[async]]`, in any file.
bool isAsync(const clang::FunctionDecl &Function);

/// The N of the function's `[[movenext::frames(N)]]`, or null. Its own beats that of an earlier
/// declaration.
const clang::Expr *writtenFrames(const clang::FunctionDecl &Function);

/// Whether the user wrote this word at the location, whatever token the parser was handed.
bool isSpelled(clang::SourceLocation Loc, llvm::StringRef Word, const clang::ASTContext &AST);

/// Whether the node is an `await`; if so, gives its operand.
const clang::Expr *awaitOperand(const clang::Stmt &Node, const clang::ASTContext &AST);

/// Whether the node is `sizeof`, `noexcept` or another operator that does not run its operand.
bool leavesOperandUnevaluated(const clang::Stmt &Node);

/// Call with each top-level declaration. Makes Clang take the promise of a `co_return` from the
/// runtime's traits, once it has read them.
void adoptCoroutineTraits(const clang::Decl &D, clang::Sema &S);

/// Watches the tokens on their way to the parser, and turns
///
///   * each `await` into what AwaitParser.h reads;
///   * each `return` of an async function into `co_return`, for which Clang initialises a result of
///     the right type, from braces too.
///
/// That is after macros are expanded, so they still stringify what the user wrote. The parser may
/// be far behind, so the owner of a `return` has to be worked out from the tokens. Builders check
/// it against the AST afterwards.
class TokenRewriter {
public:
  enum Role : unsigned char { Ordinary, Await, AsyncAttribute, FinallyAttribute };

  explicit TokenRewriter(clang::Preprocessor &PP);
  Role rewrite(clang::Token &Tok);

private:
  struct Bracket {
    bool OwnsReturns = false; ///< A `return` here is that of a function that has a builder.
    bool IsInAsync = false;
    bool IsCondition = false; ///< The parentheses of `if`, `while` and the like.
    bool IsTryBlock = false;  ///< Stands for a function-try-block, which has no bracket of its own.
    bool BodyAhead = false;   ///< The next brace opens a plain function or a class.
    bool AsyncAhead = false;  ///< The next brace opens an async function.
    bool AsyncReturns = false; ///< That function is not `main`, nor a lambda without `->`.
  };

  Role watchAttribute(const clang::Token &Tok);
  void watchAsyncHeader(const clang::Token &Tok);
  void watchBrackets(const clang::Token &Tok);
  void changeKind(clang::Token &Tok, clang::tok::TokenKind Kind);
  bool followsDeclarator() const;

  clang::Preprocessor &PP;
  const clang::IdentifierInfo *AwaitName, *AsyncName, *FinallyName, *MainName;
  std::vector<Bracket> Open{1};
  /// The last two tokens outside attributes.
  clang::tok::TokenKind Previous = clang::tok::unknown, BeforePrevious = clang::tok::unknown;
  bool ClosedCondition = false, JustMarked = false, ParsesAwaits = false;
  unsigned AttributeDepth = 0;
};

} // namespace movenext
