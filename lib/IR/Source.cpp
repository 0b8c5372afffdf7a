#include "movenext/IR/Source.h"

#include <algorithm>

namespace movenext::ir {

using llvm::StringRef;

std::vector<Trivia> Source::triviaBefore(TokenIndex Index) const {
  std::vector<Trivia> Items;
  const unsigned End = Tokens[Index].Begin;
  const bool StartsLoop = is(Index, "for") || is(Index, "while") || is(Index, "do");
  for (unsigned At = Index ? Tokens[Index - 1].End : End; At < End;) {
    const StringRef Rest = bytes(At, End);
    size_t Length = 1;
    const auto Add = [&](enum Trivia::Kind Kind, size_t Size) {
      Items.push_back({Kind, Rest.take_front(Size)});
      Length = Size;
    };
    const auto PragmaOr = [&](enum Trivia::Kind Otherwise) {
      for (const auto &[_, Found] : llvm::make_range(Pragmas.equal_range(Index))) {
        if (Found.Offset != At) continue;
        if (Found.Kind != Pragma::LoopHint || !StartsLoop) return Trivia::Pragma;
        Otherwise = Trivia::LoopHint;
      }
      return Otherwise;
    };
    if (const unsigned SkippedEnd = Skipped.lookup(At))
      Length = SkippedEnd - At;
    else if (const unsigned MacroEnd = Invocations.lookup(At))
      Add(PragmaOr(Trivia::Comment), MacroEnd - At);
    else if (const unsigned CommentEnd = Comments.lookup(At))
      Add(Trivia::Comment, CommentEnd - At);
    else if (Rest.starts_with("\n"))
      Add(Trivia::Newline, 1);
    else if (Rest.starts_with(" ") || Rest.starts_with("\t"))
      Add(Trivia::Space, 1);
    else if (Rest.starts_with("#") && Rest.drop_front().ltrim().starts_with("pragma"))
      Add(PragmaOr(Trivia::Pragma), directiveAt(At).size());
    else if (Directives.contains(At))
      Length = directiveAt(At).size();
    At += static_cast<unsigned>(Length);
  }
  return Items;
}

std::vector<std::string> Source::pragmasInMacroBefore(TokenIndex Index,
                                                      enum Pragma::Kind Kind) const {
  std::vector<std::string> Lines;
  for (const auto &[_, Found] : llvm::make_range(Pragmas.equal_range(Index)))
    if (Found.Kind == Kind &&
        (Found.Offset == Tokens[Index].Begin || Found.Offset == Tokens[Index - 1].Begin))
      Lines.push_back("#pragma " + Found.Text);
  return Lines;
}

StringRef Source::directiveAt(unsigned Offset) const {
  const auto [Begin, End] = *std::prev(Directives.upper_bound(Offset));
  return bytes(Begin, End);
}

TokenRange Source::withoutParentheses(TokenRange Range) const {
  while (is(Range.First, "(") && partner(Range.First) == Range.Last)
    Range = {Range.First + 1, Range.Last - 1};
  return Range;
}

std::string Source::quote(TokenRange Await) const {
  constexpr size_t Limit = 80;
  if (Await.First == Await.Last) {
    const Token &Name = Tokens[Await.First];
    return "await " + (Name.IsIdentifier ? Name.Spelling.str() + "." : "") + "dispose_async()";
  }
  Await = withoutParentheses(Await);
  std::string Quote;
  for (TokenIndex Index = Await.First; Index <= Await.Last && Quote.size() <= Limit; ++Index) {
    if (Index != Await.First && (Tokens[Index].SpaceBefore || Index == Await.First + 1))
      Quote += ' ';
    const StringRef Spelling = Tokens[Index].Spelling;
    const bool Fits = Quote.size() + Spelling.size() <= Limit && !Spelling.contains('\n');
    Quote += Fits ? Spelling : "...";
    if (!Fits) break;
  }
  return Quote;
}

unsigned Source::indentation(TokenIndex Index) const {
  const StringRef Before = bytes(0, Tokens[Index].Begin);
  const StringRef Line = Before.substr(Before.rfind('\n') + 1);
  const StringRef Blank = Line.take_while([](char C) { return C == ' ' || C == '\t'; });
  return static_cast<unsigned>(Blank.size() + Blank.count('\t'));
}

TokenIndex Source::partner(TokenIndex Index) const {
  const auto Nesting = [&](TokenIndex At) {
    const StringRef Spelling = Tokens[At].Spelling;
    if (Spelling.size() != 1) return 0;
    return int{StringRef("([{").contains(Spelling)} - int{StringRef(")]}").contains(Spelling)};
  };
  const bool Forward = Nesting(Index) > 0;
  for (int Depth = 0; Index < Tokens.size(); Forward ? ++Index : --Index) {
    Depth += Nesting(Index);
    if (Depth == 0) return Index;
  }
  return NoToken;
}

} // namespace movenext::ir
