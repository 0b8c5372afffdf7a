#include "movenext/IR/Macros.h"

namespace movenext::ir {
using llvm::ArrayRef;

static bool isToken(const Piece &Part, TokenIndex Index) {
  return Part.Kind == Piece::Token && Part.Written.First == Index;
}

/// The pieces without white space, if the preprocessor would take them for one argument.
static std::optional<std::string> asArgument(const Source &File, ArrayRef<Piece> Pieces) {
  std::string Spelling;
  int Depth = 0;
  for (const Piece &Part : Pieces) {
    if (Part.Kind == Piece::Gap) continue;
    if (Part.Kind != Piece::Token && Part.Kind != Piece::Literal) return std::nullopt;
    const llvm::StringRef Words =
        Part.Kind == Piece::Token ? File[Part.Written.First].Spelling : Part.String;
    Spelling += Words;
    if (Part.Kind == Piece::Token && Words.size() > 1) continue;
    for (const char Next : Words) {
      Depth += (Next == '(') - (Next == ')');
      if (Depth < 0 || (Next == ',' && Depth == 0) || Next == '"' || Next == '\'')
        return std::nullopt;
    }
  }
  return Depth == 0 && !Spelling.empty() ? std::optional(Spelling) : std::nullopt;
}

static std::optional<MatchedCall> match(const Source &File, const MacroCall &Call,
                                        ArrayRef<Piece> Pieces) {
  MatchedCall Found{Call.Name, {}};
  ArrayRef<Piece> Rest = Pieces;
  ArrayRef<MacroCall::Argument> Ahead = Call.Arguments;
  const auto IsGap = [](const Piece &Part) { return Part.Kind == Piece::Gap; };
  for (TokenIndex Index = Call.Range.First; Index <= Call.Range.Last; ++Index) {
    Rest = Rest.drop_while(IsGap);
    // An await goes together with the parentheses around it.
    const bool LacksParentheses =
        !Ahead.empty() && Ahead.front().Range.First == Index + 1 && Index != Call.Range.First &&
        File.is(Index, "(") && File.partner(Index) == Ahead.front().Range.Last + 1 &&
        File.partner(Index) < Call.Range.Last &&
        llvm::none_of(Rest, [&](const Piece &Part) { return isToken(Part, Index); });
    if (LacksParentheses || (!Ahead.empty() && Ahead.front().Range.First == Index)) {
      const auto [Number, Range] = Ahead.consume_front();
      Index = Range.Last + 1 + LacksParentheses;
      ArrayRef<Piece> Given =
          Rest.take_until([&](const Piece &Part) { return isToken(Part, Index); });
      Rest = Rest.drop_front(Given.size());
      if (!Given.empty() && IsGap(Given.back())) Given = Given.drop_back();
      if (Found.Arguments.size() <= Number) Found.Arguments.resize(Number + 1);
      std::vector<Piece> &Kept = Found.Arguments[Number].Pieces;
      if (Kept.empty()) Kept = Given;
      const std::optional<std::string> Spelling = asArgument(File, Given);
      if (!Spelling || Spelling != asArgument(File, Kept)) return std::nullopt;
    }
    if (Rest.empty() || !isToken(Rest.consume_front(), Index) || File[Index].MustExpand)
      return std::nullopt;
  }
  Found.Count = Pieces.size() - Rest.size();
  return Found;
}

std::optional<MatchedCall> matchMacroCall(const Source &File, ArrayRef<Piece> Pieces) {
  std::optional<MatchedCall> Longest;
  for (const auto &[_, Call] :
       llvm::make_range(File.MacroCalls.equal_range(Pieces.front().Written.First)))
    if (auto Found = match(File, Call, Pieces);
        Found && (!Longest || Found->Count > Longest->Count))
      Longest = std::move(Found);
  return Longest;
}

} // namespace movenext::ir
