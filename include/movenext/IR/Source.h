// The input file as the parser saw it: its tokens after macro expansion, each tied to the bytes
// that produced it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace movenext::ir {

using TokenIndex = unsigned;
/// After every real token, and not one of the values that DenseMap reserves.
inline constexpr TokenIndex NoToken = 1U << 30;

/// Both ends are included.
struct TokenRange {
  TokenIndex First = NoToken, Last = NoToken;

  bool contains(TokenIndex Index) const { return First <= Index && Index <= Last; }
  bool containsAny(llvm::ArrayRef<TokenIndex> Sorted) const {
    const auto *Next = llvm::lower_bound(Sorted, First);
    return Next != Sorted.end() && *Next <= Last;
  }
};

struct Token {
  llvm::StringRef Spelling;
  /// Byte offsets of the token, or of the whole macro invocation that it comes from.
  unsigned Begin = 0, End = 0;
  unsigned Line = 0;
  /// Every token of that invocation. Unset for a token written in the file itself.
  TokenRange Macro;
  bool IsIdentifier = false;
  bool SpaceBefore = false;
  /// Writing the invocation again, or elsewhere, could expand to something else.
  bool MustExpand = false;
  /// It names the macro that produced it, and so was not expanded.
  bool IsPainted = false;

  bool isFromMacro() const { return Macro.First != NoToken; }
};

/// One piece of what stands between two tokens.
struct Trivia {
  enum Kind : unsigned char { Space, Newline, Comment, Pragma, LoopHint } Kind;
  llvm::StringRef Text;
};

/// A `#pragma` or `_Pragma`.
struct Pragma {
  enum Kind : unsigned char { Other, Pack, LoopHint, IgnoredWarning, BlockStart } Kind;
  /// Where it starts, or the macro invocation that it comes from.
  unsigned Offset;
  /// What follows the word `pragma`; or only the warning's name, in quotes.
  std::string Text;
};

/// An invocation of a macro that neither quotes nor pastes, perhaps inside another's expansion.
struct MacroCall {
  struct Argument {
    unsigned Number;
    TokenRange Range;
  };
  std::string Name;
  /// The first and the last token are in no argument.
  TokenRange Range;
  /// Each place where one stands, in order. No two are neighbours.
  std::vector<Argument> Arguments;
};

class Source {
public:
  std::string Text;
  std::vector<Token> Tokens;
  /// Byte ranges, by their start, that `#if` left out.
  llvm::DenseMap<unsigned, unsigned> Skipped;
  /// Byte ranges, by their start, of macro invocations. Those met between tokens expand to nothing.
  llvm::DenseMap<unsigned, unsigned> Invocations;
  /// Byte ranges, by their start, of comments and of preprocessor directives.
  llvm::DenseMap<unsigned, unsigned> Comments;
  std::map<unsigned, unsigned> Directives;
  /// By the token that follows.
  std::multimap<TokenIndex, Pragma> Pragmas;
  /// By their first token.
  std::multimap<TokenIndex, MacroCall> MacroCalls;

  const Token &operator[](TokenIndex Index) const { return Tokens[Index]; }
  bool is(TokenIndex Index, llvm::StringRef Spelling) const {
    return Index < Tokens.size() && Tokens[Index].Spelling == Spelling;
  }
  llvm::StringRef bytes(unsigned Begin, unsigned End) const {
    return llvm::StringRef(Text).slice(Begin, End);
  }

  /// What stands before a token, without skipped text or any directive but `#pragma`.
  std::vector<Trivia> triviaBefore(TokenIndex Index) const;
  /// The pragmas of one kind before a token that come from a macro along with other tokens, and so
  /// are not trivia.
  std::vector<std::string> pragmasInMacroBefore(TokenIndex Index, enum Pragma::Kind Kind) const;
  /// The whole preprocessor directive that holds byte `Offset`.
  llvm::StringRef directiveAt(unsigned Offset) const;
  TokenRange withoutParentheses(TokenRange Range) const;
  /// An await on one line, as a person would cite it, with `...` for the rest of a long one. One
  /// that a variable implies has only the token of its name.
  std::string quote(TokenRange Await) const;
  /// The width of the white space that starts a token's line.
  unsigned indentation(TokenIndex Index) const;
  /// The bracket that pairs with the one at `Index`, in either direction.
  TokenIndex partner(TokenIndex Index) const;
};

} // namespace movenext::ir
